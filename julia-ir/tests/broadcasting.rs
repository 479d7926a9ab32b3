//! The sizes of broadcasts over seeded random arrays, against the rule that Julia's manual gives.

use fastrand::Rng;
use julia_ir::{Compiled, Mode, Source};
use julia_lowering::{Argument, Options, Output, lower};
use julia_program::Scalar;

const MAX_RANK: usize = 3;
const SEEDS: u64 = 24;
/// All must have the same size, since the rule is commutative and associative.
const BROADCASTS: [&str; 3] = ["a .+ b .* c", "(c .- b) .+ a", "broadcast(max, b, a, c)"];

type Sizes = Vec<usize>;

/// Each dimension is mostly 1 or a size that the three share, and sometimes another.
fn random_sizes(random: &mut Rng, ranks: [usize; 3]) -> [Sizes; 3] {
    let shared: Sizes = (0..MAX_RANK).map(|_| random.usize(0..5)).collect();
    let mut size = |dimension: usize| match random.usize(..6) {
        0 => random.usize(0..5),
        1 | 2 => 1,
        _ => shared[dimension],
    };
    ranks.map(|rank| (0..rank).map(&mut size).collect())
}

/// A missing dimension counts as 1, and 1 gives way to any other size, 0 included.
fn expected(all: &[Sizes; 3]) -> Option<Sizes> {
    let common = |dimension| {
        let mut sizes = all.iter().filter_map(|sizes| sizes.get(dimension)).filter(|&&it| it != 1);
        let first = sizes.next().unwrap_or(&1);
        sizes.all(|size| size == first).then_some(*first)
    };
    (0..all.iter().map(Vec::len).max()?).map(common).collect()
}

fn compile(text: &str) -> Compiled {
    julia_ir::compile(Source::new("case.jl", text), Mode::File, None)
}

fn random_ranks(random: &mut Rng) -> [usize; 3] {
    [(); 3].map(|()| random.usize(0..=MAX_RANK))
}

fn listed(sizes: &Sizes) -> String {
    sizes.iter().map(|size| format!("{size},")).collect()
}

#[test]
fn sizes_that_are_known_at_expansion() {
    for seed in 0..SEEDS {
        let mut random = Rng::with_seed(seed);
        let ranks = random_ranks(&mut random);
        let all = random_sizes(&mut random, ranks);
        let [a, b, c] = all.each_ref().map(listed);
        let broadcast = BROADCASTS[seed as usize % BROADCASTS.len()];
        // The only method of `check` takes the expected size, so inference has to prove it.
        let text = format!(
            "check(::Val{{({})}}) = 0
            g(a, b, c) = check(Val(size({broadcast})))
            f() = g(zeros({a}), zeros({b}), zeros({c}))",
            listed(&expected(&all).unwrap_or_default())
        );
        let diagnostics = compile(&text).diagnostics;
        let exceptions: Vec<_> =
            diagnostics.iter().filter_map(|it| it.message.split(':').next()).collect();
        let refusal = Vec::from_iter(expected(&all).is_none().then_some("DimensionMismatch"));
        assert_eq!(exceptions, refusal, "{text}\n{diagnostics:?}");
    }
}

#[test]
fn sizes_that_are_known_at_the_call() {
    for seed in 0..SEEDS / 2 {
        let mut random = Rng::with_seed(seed);
        let ranks @ [a, b, c] = random_ranks(&mut random);
        let broadcast = BROADCASTS[seed as usize % BROADCASTS.len()];
        let compiled = compile(&format!(
            "f(a::Array{{Int,{a}}}, b::Array{{Int,{b}}}, c::Array{{Int,{c}}}) = size({broadcast})"
        ));
        assert_eq!(compiled.diagnostics, []);
        for _ in 0..20 {
            let all = random_sizes(&mut random, ranks);
            let arguments = all.clone().map(Argument::Array);
            let found =
                lower(&compiled.interface.entries[0].program, &arguments, &Options::default());
            let known = |size| Output::Known(Scalar::int(size as i64));
            let sizes = expected(&all).map(|sizes| sizes.into_iter().map(known).collect());
            assert_eq!(
                found.map(|module| module.results).map_err(|failure| failure.exception),
                sizes.ok_or("DimensionMismatch".to_owned()),
                "{broadcast} for {all:?}"
            );
        }
    }
}
