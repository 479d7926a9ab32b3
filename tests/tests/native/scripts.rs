//! Statements at top level, and globals that last between calls.

use std::thread;

use julia_xla::ndarray::array;
use julia_xla::{ErrorKind, Limits};

mod counting {
    julia_xla::julia! {
        const STARTS = Ref(0)
        const SCALES = [1.0, 2.0]
        history = Vector{Int}[]
        STARTS[] += 1

        function main()
            error("never called")
        end
        untyped_result(x::Int) = y -> x + y
        starts() = STARTS[]
        record(x::Int) = (push!(history, fill(x, 100)); div(sum(sum, history), 100))
        scaled(v::Vector{Float64}) = SCALES .* v
    }
}

#[test]
fn statements_run_once_and_threads_take_turns() {
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..500).for_each(|_| assert!(counting::record(1).unwrap() >= 1)));
        }
    });
    counting::run_top_level().unwrap();
    assert_eq!((counting::starts().unwrap(), counting::record(0).unwrap()), (1, 2000));
}

#[test]
fn an_entry_that_reads_only_constants_stays_one_module() {
    let ones = array![1.0, 1.0];
    assert_eq!(counting::scaled::placement(&ones).unwrap(), "one XLA module");
    assert_eq!(counting::scaled(&ones).unwrap().to_ndarray().unwrap(), array![1.0, 2.0]);
    assert!(counting::starts::placement().unwrap().contains("keeps its value between calls"));
    assert!(counting::starts::hlo().unwrap_err().message().contains("keeps its value"));
}

mod failing {
    pub const LINE: u32 = line!() + 3;
    julia_xla::julia! {
        v = [1, 2, 3]
        v[4] = 0
        double(x::Int) = 2x
    }
}

#[test]
fn an_error_at_top_level_has_its_line_and_fails_every_call() {
    let error = failing::run_top_level().unwrap_err();
    assert_eq!((error.kind(), error.trace()[0].line()), (ErrorKind::BoundsError, failing::LINE));
    assert_eq!(failing::double(1).unwrap_err().to_string(), error.to_string());
}

mod slow {
    julia_xla::julia! {
        total = 0
        for i in 1:10_000
            global total += i
        end
        answer() = total
    }
}

#[test]
fn one_callers_limits_do_not_fail_the_next() {
    let limited = Limits::new().budget(10).run(slow::answer);
    assert_eq!(limited.unwrap_err().kind(), ErrorKind::BudgetExceeded);
    assert_eq!(slow::answer().unwrap(), 50_005_000);
}

mod drawing {
    julia_xla::julia! {
        using Random
        build() = rand(3)
        const Weights = typeof(build())
        seed() = (Random.seed!(1); 0)
        draw(like::Weights) = rand() + 0sum(like)
    }
}

#[test]
fn a_constant_that_is_a_type_is_not_computed() {
    assert_eq!(drawing::draw::placement(&array![1.0]).unwrap(), "one XLA module");
    let seeded = || drawing::seed().and_then(|_| drawing::draw(&array![1.0])).unwrap();
    assert_eq!(seeded(), seeded());
}

#[test]
fn an_inline_block_starts_afresh() {
    let run = || {
        julia_xla::julia! {
            const CALLS = Ref(0)
            bump() = CALLS[] += 1
            bump() + bump()
        }
    };
    assert_eq!((run().unwrap(), run().unwrap()), (3, 3));
}

julia_xla::julia! {
    first_byte(path::String) = read(open(path), UInt8)
}

#[test]
fn a_file_that_is_left_open_is_closed_with_its_call() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [7]).unwrap();
    let count = || {
        let targets = std::fs::read_dir("/proc/self/fd").unwrap().flatten();
        targets.filter(|it| it.path().read_link().is_ok_and(|it| it == file.path())).count()
    };
    let before = count();
    assert_eq!(first_byte(file.path().to_str().unwrap()).unwrap(), 7);
    assert_eq!(count(), before);
}
