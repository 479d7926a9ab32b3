use julia_ir::{Mode, Source};
use julia_xla::ndarray::array;
use julia_xla::{Error, ErrorKind, Streams, julia};

julia_xla::include_julia!("printing.jl");

julia! {
    using Printf, Zygote

    struct Reading
        value::Float64
    end

    function table(v::Vector{Float64}, digits::Int)
        println("-"^3, Reading(v[1]), lpad(digits, 3))
        for (i, x) in enumerate(v)
            @printf("%-3d%s %8.*f%%\n", i, x > 0 ? "up" : "down", digits, x)
        end
    end

    function checked(v::Vector{Int}, count::Int)
        for i in 1:count
            print("before ", i)
            v[i] < 0 && (println(" is negative"); error("negative"))
            println(" after ", v[i])
        end
        println("done")
    end

    function mismatched(a::Vector{Int}, b::Vector{Int})
        println("adding")
        println(a + b)
    end

    quotients(v::Vector{Int}) = map(x -> (println(x); div(6, x)), v)

    function power(x, count)
        y = x
        while count > 0
            y *= x
            count -= 1
            count < 3 && @show count
        end
        y
    end

    slope(x::Float64, count::Int) = gradient(x -> power(x, count), x)[1]
    curvature(x::Float64, count::Int) = hessian(x -> power(x, count), x)
}

fn captured<T>(call: impl FnOnce() -> Result<T, Error>) -> (String, Result<T, ErrorKind>) {
    let mut output = Vec::new();
    let outcome = Streams::new().print_to(&mut output).run(call);
    (String::from_utf8(output).unwrap(), outcome.map_err(|error| error.kind()))
}

#[track_caller]
fn assert_prints(call: fn(i64) -> Result<(), Error>, recorded: &str) {
    let (output, outcome) = captured(|| call(1));
    assert_eq!(outcome, Ok(()));
    output.lines().zip(recorded.lines()).for_each(|(ours, julias)| assert_eq!(ours, julias));
    assert_eq!(output, recorded);
}

#[test]
fn numbers_print_as_in_julia() {
    assert_prints(numbers, include_str!("numbers.txt"));
}

#[test]
fn arrays_print_as_in_julia() {
    assert_prints(arrays, include_str!("arrays.txt"));
}

#[test]
fn effects_happen_once_and_in_order() {
    assert_prints(order, include_str!("order.txt"));
}

#[test]
fn a_module_prints_a_formatted_table() {
    let v = array![1.255, -20.];
    assert!(table::hlo(&v, 1).unwrap().before_optimization().contains("custom-call"));
    let expected = "---Reading(1.255)  1\n1  up      1.3%\n2  down    -20.0%\n";
    assert_eq!(captured(|| table(&v, 1)), (expected.into(), Ok(())));
}

#[test]
fn output_stops_at_the_first_error() {
    let run = |v, count| captured(|| checked(&v, count));
    assert_eq!(run(array![5, 6], 1), ("before 1 after 5\ndone\n".into(), Ok(())));
    let thrown = "before 1 after 5\nbefore 2 is negative\n";
    assert_eq!(run(array![5, -6], 9), (thrown.into(), Err(ErrorKind::ErrorException)));
    let outside = "before 1 after 5\nbefore 2 after 6\nbefore 3";
    assert_eq!(run(array![5, 6], 9), (outside.into(), Err(ErrorKind::BoundsError)));
    let (output, outcome) = captured(|| quotients(&array![3, 0, 1]).map(drop));
    assert_eq!((&*output, outcome), ("3\n0\n", Err(ErrorKind::DivideError)));
}

#[test]
fn output_comes_before_an_error_that_the_sizes_decide() {
    let expected = ("adding\n".into(), Err(ErrorKind::DimensionMismatch));
    assert_eq!(captured(|| mismatched(&array![1], &array![1, 2])), expected);
}

#[test]
fn a_gradient_does_not_repeat_what_its_loops_print() {
    let once = "count = 2\ncount = 1\ncount = 0\n".to_owned();
    assert_eq!(captured(|| slope(1., 5000)), (once.clone(), Ok(5001.)));
    assert_eq!(captured(|| curvature(1., 9)), (once, Ok(90.)));
}

#[test]
fn printing_needs_no_streams() {
    assert_eq!(slope(1., 3).unwrap(), 4.);
}

#[test]
fn a_failed_write_ends_the_call() {
    let mut room = [0; 12];
    let error = Streams::new().print_to(&mut room[..]).run(|| slope(1., 3)).unwrap_err();
    assert_eq!((error.kind(), error.trace()[0].function()), (ErrorKind::StreamError, "power"));
}

#[test]
fn what_cannot_be_done_right_is_a_compile_error() {
    let refused = [
        ("f(x::Int) = println(y for y in 1:x)", "printing `(::Generator{"),
        ("f(x::Int) = @printf(\"%d %d\", x)", "takes 2 values, but is given 1"),
        ("f(x::Int) = @printf(\"%d%\", x)", "write `%%` for a percent sign"),
        ("f(x::Int) = @printf(\"%f\", \"a\")", "wants a number, not a String"),
        ("f(x::Float64) = gradient(y -> Zygote.hook(d -> @show(d), y), x)", "custom pullback"),
        ("f(x::Float64) = gradient(y -> y * infeed(Float64), x)", "`infeed` inside a gradient"),
        ("f(x::Int) = infeed(Vector{Int})", "a batch like Vector{Int64}"),
        ("f(x::Int) = outfeed(x // 2)", "streaming a Rational{Int64}"),
    ];
    for (text, reason) in refused {
        let source = Source::new("case.jl", &format!("using Printf, XLA, Zygote\n{text}"));
        let diagnostics = julia_ir::compile(source, Mode::File, None).diagnostics;
        assert!(
            matches!(&diagnostics[..], [it] if it.message.contains(reason)),
            "{text}: {diagnostics:?}"
        );
    }
}
