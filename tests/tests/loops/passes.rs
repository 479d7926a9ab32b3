//! Each pass on loops fires where it should, and changes no result.

use julia_lowering::{Argument, Options, Target, lower};
use julia_program::ElementType;
use julia_xla::__private::{Entry, Value};
use julia_xla::Pass;

use crate::{compiled, entries, floats, hlo, int, stablehlo};

/// The bits of each result, or the error.
pub fn outcome(entry: &Entry, values: &[Value]) -> Result<Vec<Vec<u128>>, String> {
    let results = entry.call_dynamic(&mut values.to_vec()).map_err(|error| error.to_string())?;
    Ok(results.iter().map(|result| result.to_bits().unwrap()).collect())
}

fn arguments(n: i64) -> [Value; 3] {
    let matrix = Value::array(ElementType::F64, &[40, 40], &floats(1600).to_bits().unwrap());
    [floats(200), matrix.unwrap(), int(n as u64)]
}

/// The StableHLO with the pass and without it, once both have given the same outcomes.
fn compared(name: &str, entry: &Entry, pass: Pass) -> [String; 2] {
    let plain = entry.without(pass);
    for n in [-12, -3, -1, 0, 1, 4, 15] {
        let values = arguments(n);
        assert!(outcome(entry, &values) == outcome(&plain, &values), "{name} differs for n = {n}");
    }
    [entry, &plain].map(|entry| stablehlo(entry, &arguments(0)))
}

fn starting_with(prefix: &str) -> Vec<(String, Entry)> {
    let mut found = entries("passes.jl");
    found.retain(|entry| entry.0.starts_with(prefix));
    assert!(!found.is_empty());
    found
}

#[test]
fn independent_trips_become_array_operations() {
    for (name, entry) in entries("vectorized.jl") {
        let [on, off] = compared(&name, &entry, Pass::LoopVectorization);
        let found = match on.contains("stablehlo.while") {
            false => "whole",
            true if on != off => "partly",
            true => "kept",
        };
        assert!(name.starts_with(found), "{name} is {found}");
    }
}

#[test]
fn a_sum_of_floats_is_a_reduction_only_on_an_accelerator() {
    let file = tempfile::Builder::new().suffix(".jl").tempfile().unwrap();
    let source = "inner(v::Vector{Float32}) = (s = 0f0; for x in v; s += x * x; end; s)";
    std::fs::write(&file, source).unwrap();
    let program = compiled(file.path()).remove(0).1;
    let has_loop = [Target::Cpu, Target::Cuda, Target::Tpu].map(|target| {
        let options = Options { target, ..Options::default() };
        let module = lower(&program, &[Argument::Array(vec![1000])], &options).unwrap();
        module.stablehlo.contains("stablehlo.while")
    });
    assert_eq!(has_loop, [true, false, false]);
}

#[test]
fn a_map_with_a_loop_runs_in_tiles() {
    for (name, entry) in starting_with("tiled") {
        let entry = entry.without(Pass::LoopVectorization);
        let has_tiles = compared(&name, &entry, Pass::MapTiling).map(|it| it.contains("<32xi1>"));
        assert_eq!(has_tiles, [true, false], "{name}");
    }
}

#[test]
fn a_small_map_with_a_while_loop_runs_one_element_at_a_time() {
    for (name, entry) in starting_with("single") {
        let has_masks = |text: String| ["<35xi1>", "<5x7xi1>"].iter().any(|it| text.contains(it));
        assert_eq!(
            compared(&name, &entry, Pass::MapTiling).map(has_masks),
            [false, true],
            "{name}"
        );
    }
}

#[test]
fn a_loop_of_short_operations_is_one_native_function() {
    for (name, entry) in starting_with("native") {
        compared(&name, &entry, Pass::NativeLoops);
        let is_native = [&entry, &entry.without(Pass::NativeLoops)]
            .map(|it| hlo(it, &arguments(0)).after_optimization().contains("xla_cpu_small_call"));
        assert_eq!(is_native, [true, false], "{name}");
    }
}

#[test]
fn the_rest_of_the_program_proves_checks_away() {
    // Only a function that can throw returns a status.
    let can_throw = |text: String| !text.contains("-> (tensor<f64>) {");
    for (prefix, expected) in
        [("proved", [false, true]), ("bounded", [false, false]), ("unproved", [true, true])]
    {
        for (name, entry) in starting_with(prefix) {
            let entry = entry.without(Pass::LoopVectorization);
            assert_eq!(
                compared(&name, &entry, Pass::RangeProofs).map(can_throw),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn a_large_broadcast_reports_its_first_bad_element() {
    for (name, entry) in starting_with("searched") {
        let errors = [0, -1, -700, -39_999].map(|n| outcome(&entry, &arguments(n)).err());
        assert_eq!(errors[0], None, "{name}");
        for (error, first) in errors[1..].iter().zip(["-40000.0", "-39301.0", "-2.0"]) {
            assert!(error.as_ref().is_some_and(|it| it.contains(first)), "{name}: {error:?}");
        }
    }
}

#[test]
fn substitution_in_blocks_agrees_with_xla() {
    for (name, entry) in starting_with("blocked") {
        let plain = entry.without(Pass::Kernels);
        assert!(!stablehlo(&entry, &arguments(0)).contains("triangular_solve"), "{name}");
        let [ours, theirs] =
            [&entry, &plain].map(|it| outcome(it, &arguments(0)).unwrap().concat());
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            let [x, y] = [ours, theirs].map(|bits| f64::from_bits(bits as u64));
            assert!((x - y).abs() <= 1e-12 * (1.0 + y.abs()), "{name}: {x} and {y}");
        }
        assert_eq!(outcome(&entry, &arguments(-3)).err(), outcome(&plain, &arguments(-3)).err());
    }
}
