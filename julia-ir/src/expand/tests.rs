//! What a program with macros offers to Rust. Its answers are checked by the conformance cases.

use crate::{Compiled, Mode, Source, compile};

#[track_caller]
fn compiled(text: &str, mode: Mode) -> Compiled {
    let compiled = compile(Source::new("case.jl", text), mode, None);
    assert_eq!(compiled.diagnostics, []);
    compiled
}

fn entries(text: &str) -> Vec<String> {
    compiled(text, Mode::File).interface.entries.into_iter().map(|entry| entry.name).collect()
}

#[test]
fn what_only_macros_use_is_no_part_of_the_program() {
    let text = "export @sum_of
        const TERMS = [:(1 + 1)]
        push!(TERMS, :(2 + 2))
        shared(k::Int) = 2k
        only_built(k::Int) = 3k
        terms(k::Int) = :(+($(TERMS...), $(only_built(k)), $(shared(k))))
        macro sum_of(f) terms(f) end
        f(x::Int) = shared(x) + @sum_of 2";
    assert_eq!(entries(text), ["shared", "f"]);
    assert!(!compiled(text, Mode::File).interface.is_script);
}

#[test]
fn methods_from_one_eval_are_several() {
    let text = "for T in (:Int, :Float64) @eval f(x::$T) = x end\ng(x::Int, by::Int=1) = f(x) * by";
    assert_eq!(entries(text), ["g"]);
}

#[test]
fn a_dollar_in_quoted_code_is_no_rust_variable() {
    let text = "macro twice(x) :(2 * $(esc(x))) end
        for n in (3,) @eval scaled(x) = $n * x end
        scaled(@twice $y::Int)";
    let variables = compiled(text, Mode::String).inline.unwrap();
    assert_eq!(variables.iter().map(|it| &it.0[..]).collect::<Vec<_>>(), ["y"]);
}

#[test]
fn a_variable_named_eval_is_only_a_variable() {
    assert_eq!(
        entries("apply(eval, x) = eval(x)\nconst N = apply(abs, -1)\nf(x::Int) = N * x"),
        ["f"]
    );
}

#[test]
fn a_script_with_macros_is_still_the_program_file() {
    let text = "macro one() 1 end
        const N = @one
        abspath(PROGRAM_FILE) == @__FILE__() && @eval f(x::Int) = N * x";
    let source = Source { directory: Some("/a/b/../c".into()), ..Source::new("case.jl", text) };
    let compiled = compile(source, Mode::File, None);
    assert_eq!((compiled.diagnostics, compiled.interface.entries.len()), (Vec::new(), 1));
}

#[test]
fn a_generator_that_calls_itself_is_stopped() {
    let text = "@generated g(x) = g(1)\nf(x::Int) = g(x)";
    let diagnostics = compile(Source::new("case.jl", text), Mode::File, None).diagnostics;
    assert!(diagnostics[0].message.contains("nested more than"), "{diagnostics:?}");
}

#[test]
fn a_change_that_the_program_would_miss_is_refused() {
    for (build, name) in [
        ("for v in (A,) push!(v, 2); @eval g(x) = x end", "A"),
        ("macro m() global n += 1 end\ng(x) = @m", "n"),
        ("@generated g(x) = (A[1] += 1; :x)", "A"),
    ] {
        let text = format!("const A = [1]\nn = 0\n{build}\nf(x::Int) = g(x) + sum(A) + n");
        let diagnostics = compile(Source::new("case.jl", &text), Mode::File, None).diagnostics;
        let expected = format!("changing `{name}` during the build");
        assert!(diagnostics.iter().any(|it| it.message.contains(&expected)), "{build}");
    }
}
