use std::thread;
use std::time::{Duration, Instant};

use julia_program::ElementType::{F64, I64};
use julia_xla::__private::Value;
use julia_xla::ndarray::{Array2, array};
use julia_xla::{Cancellation, DeviceArray, Error, ErrorKind, Limits, Pass, Streams, julia};

use crate::without_hanging;

julia! {
    using XLA, Zygote

    function halvings(x::Float64)
        count = 0
        while x > 1
            x /= 2
            count += 1
        end
        count
    end

    each_halvings(v::Vector{Float64}) = halvings.(v)

    function nested(outer::Int, x::Float64)
        total = 0
        for i in 1:outer
            for j in 1:100
                total = xor(3total, i * j)
            end
            isodd(i) && (total += halvings(x * i))
        end
        total
    end

    function decay!(A::Matrix{Float64}, B::Matrix{Float64})
        while sum(A) > 1
            A .= A * B
        end
    end

    function root(x)
        while x > 2
            x = sqrt(x)
        end
        x
    end

    root_slope(x::Float64) = gradient(root, x)[1]
    announced(x::Float64) = (outfeed(x); halvings(x))
    doubled(x::Int) = 2x
}

fn kind<T>(outcome: Result<T, Error>) -> Result<T, ErrorKind> {
    outcome.map_err(|error| error.kind())
}

#[test]
fn a_budget_counts_the_trips_of_all_loops() {
    // That pass makes several of the source's trips in one.
    let entry = nested::__entry().without(Pass::LoopVectorization).without(Pass::HostLoops);
    let call = || {
        let mut arguments = [Value::scalar(I64, 3), Value::scalar(F64, 8_f64.to_bits().into())];
        entry.call_dynamic(&mut arguments)?[0].to_bits()
    };
    let within = |budget| kind(Limits::new().budget(budget).run(call));
    // Three outer trips, 100 inner ones in each, and the halvings of 8 and of 24.
    let trips = 3 + 3 * 100 + 3 + 5;
    assert_eq!(within(trips), Ok(call().unwrap()));
    assert_eq!(within(trips - 1), Err(ErrorKind::BudgetExceeded));
    assert_eq!(within(u64::MAX), within(trips));
    assert_eq!(entry.compilations(), 2);
    let many = || nested(100_000, 1.).unwrap();
    assert_eq!(Limits::new().run(many), many());
}

#[test]
fn a_budget_stops_a_runaway_loop_wherever_it_is() {
    without_hanging(|| {
        let (limits, infinity) = (Limits::new().budget(3_000_000), f64::INFINITY);
        let error = limits.run(|| halvings(infinity)).unwrap_err();
        assert_eq!(
            error.to_string(),
            "BudgetExceeded: the call's loops made more than 3000000 trips"
        );
        let lanes = limits.run(|| each_halvings(&array![4., infinity]).map(drop));
        assert_eq!(kind(lanes), Err(ErrorKind::BudgetExceeded));
        assert_eq!(kind(limits.run(|| root_slope(infinity))), Err(ErrorKind::BudgetExceeded));
        assert_eq!(limits.run(|| root_slope(4.)).unwrap(), 0.25);
    });
}

#[test]
fn a_deadline_stops_a_loop_and_leaves_its_arguments_alone() {
    without_hanging(|| {
        let ones = Array2::from_elem((50, 50), 1.);
        let (mut a, identity) = (DeviceArray::from_ndarray(&ones).unwrap(), Array2::eye(50));
        Limits::new().run(|| decay_mut::compile(&a, &identity)).unwrap();
        let limits = Limits::new().deadline(Instant::now() + Duration::from_millis(100));
        let outcome = limits.run(|| decay_mut(&mut a, &identity));
        assert_eq!(
            (kind(outcome), a.to_ndarray().unwrap()),
            (Err(ErrorKind::DeadlineExceeded), ones)
        );
    });
}

#[test]
fn another_thread_cancels_a_running_call() {
    without_hanging(|| {
        let cancellation = Cancellation::new();
        let limits = Limits::new().cancellation(&cancellation);
        let mut streams = Streams::new().outfeed(|_: f64| {
            let cancellation = cancellation.clone();
            thread::spawn(move || cancellation.cancel());
        });
        let outcome = limits.run(|| streams.run(|| announced(f64::INFINITY)));
        assert_eq!(kind(outcome), Err(ErrorKind::Cancelled));
        assert_eq!(kind(limits.run(|| doubled(1))), Err(ErrorKind::Cancelled));
        assert_eq!(kind(doubled(1)), Ok(2));
    });
}

#[test]
fn enclosing_limits_go_on_applying() {
    let inner = || Limits::new().budget(100).run(|| halvings(1000.));
    assert_eq!(kind(Limits::new().budget(5).run(inner)), Err(ErrorKind::BudgetExceeded));
    assert_eq!(kind(inner()), Ok(10));
}

#[test]
fn only_a_loop_under_limits_polls() {
    let polls = |hlo: julia_xla::Hlo| hlo.before_optimization().contains("custom-call");
    assert!(!polls(halvings::hlo(1.).unwrap()));
    assert!(polls(Limits::new().run(|| halvings::hlo(1.)).unwrap()));
    assert!(!polls(Limits::new().run(|| doubled::hlo(1)).unwrap()));
}
