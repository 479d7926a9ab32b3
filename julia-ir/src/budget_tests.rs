//! Each source takes exponential time in another part of the compiler. So that the tests are
//! quick, most of the budget is gone before they start.

use crate::budget::{GRACE, spend};
use crate::{Mode, STACK_BYTES, Source, compile_here, limits};

const STEPS_LEFT: usize = 2_000_000;

/// `head_start` is how far past the limit the count would be with no steps left.
#[track_caller]
fn assert_stopped(text: &str, head_start: usize) -> String {
    let source = Source::new("case.jl", &format!("{text}\nf(x::Int) = g(x)"));
    let compile = move || {
        spend(limits::STEPS + head_start - STEPS_LEFT);
        compile_here(source, Mode::File, None).diagnostics
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(compile).unwrap();
    let diagnostics = thread.join().unwrap();
    let [only] = &diagnostics[..] else { panic!("not one error: {diagnostics:?}") };
    assert!(only.message.contains("million steps") && only.message.contains("--> case.jl:"));
    only.message.clone()
}

#[test]
fn inference_stops_with_the_calls_that_led_there() {
    let specialisations = "g(x) = h(Val(0), Val(0))
        h(::Val{N}, ::Val{K}) where {N,K} = N > 40 ? 1 : h(Val(N+1), Val(2K)) + h(Val(N+1), Val(2K+1))";
    let constants = "g(x) = h(0, 1)\nh(n, k) = n > 60 ? k : h(n + 1, 2k) + h(n + 1, 2k + 1)";
    let unrolling =
        "g(x) = (t = ntuple(Val, 90); for a in t, b in t, c in t; x += a == b == c end; x)";
    for text in [specialisations, constants, unrolling] {
        assert!(assert_stopped(text, 0).contains("in f(::Int64)"), "{text}");
    }
}

#[test]
fn types_and_strings_that_double() {
    assert_stopped("g(x) = g(Int)\ng(T::Type) = isconcretetype(T) ? g(Tuple{T,T}) : 0", 0);
    assert_stopped("g(x) = g(\"a\")\ng(s::String) = g(string(s, s))", 0);
    let structs: String =
        (0..30).map(|i| format!("struct A{} a::A{i}; b::A{i} end\n", i + 1)).collect();
    assert_stopped(&format!("struct A0 end\n{structs}g(x) = length(Vector{{A30}}(undef, x))"), 0);
}

#[test]
fn macros_that_never_end() {
    let looping = "macro m() while true end end\ng(x) = @m";
    assert!(assert_stopped(looping, 0).contains("in the expansion of `@m` at case.jl:2"));
    assert_stopped("macro m() e = 1; for _ in 1:60 e = :($e + $e) end; e end\ng(x) = @m", 0);
    assert_stopped(&format!("for {}b in (1,) @eval 1 end", "a in (1, 2), ".repeat(40)), 0);
    assert_stopped("@generated g(x) = while true end", 0);
}

#[test]
fn syntax_that_multiplies() {
    let defaults = (0..40).fold("1".to_owned(), |inner, _| format!("((a = 1, b = {inner}) -> 1)"));
    assert_stopped(&format!("g(x) = {defaults}"), GRACE);
}
