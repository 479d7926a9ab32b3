//! What loops cost, judged from the HLO that runs rather than from a clock.

mod generated;
mod passes;

use std::collections::HashMap;
use std::path::Path;

use julia_ir::Mode;
use julia_program::encoding::Encoded;
use julia_program::{ElementType, Program};
use julia_xla::__private::{Arguments, Entry, Value};
use julia_xla::{ErrorKind, Hlo, Pass};

const LENGTH: usize = 1_000_000;

/// The functions of a file in `julia/`, as modules with no call of LAPACK.
fn entries(file: &str) -> Vec<(String, Entry)> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/julia").join(file);
    entries_at(&path)
}

fn entries_at(path: &Path) -> Vec<(String, Entry)> {
    let entry = |program: Program| {
        Entry::new(program.encode().leak(), "").without(Pass::HostLoops).without(Pass::Lapack)
    };
    compiled(path).into_iter().map(|(name, program)| (name, entry(program))).collect()
}

fn compiled(path: &Path) -> Vec<(String, Program)> {
    let source = julia_ir::read_source(path, &path.file_name().unwrap().to_string_lossy());
    let compiled = julia_ir::compile(source.unwrap(), Mode::File, None);
    let messages: Vec<_> = compiled.diagnostics.iter().map(|it| &*it.message).collect();
    assert!(messages.is_empty(), "{}", messages.join("\n"));
    compiled.interface.entries.into_iter().map(|entry| (entry.name, entry.program)).collect()
}

fn floats(length: usize) -> Value {
    let elements: Vec<_> =
        (0..length).map(|at| ((at * 37 % 101) as f64).to_bits().into()).collect();
    Value::array(ElementType::F64, &[length], &elements).unwrap()
}

fn int(value: u64) -> Value {
    Value::scalar(ElementType::I64, value.into())
}

fn hlo(entry: &Entry, values: &[Value]) -> Hlo {
    let mut arguments = Arguments::default();
    arguments.values(values);
    entry.hlo(arguments).unwrap()
}

/// Without compiling it.
fn stablehlo(entry: &Entry, values: &[Value]) -> String {
    let mut arguments = Arguments::default();
    arguments.values(values);
    entry.export(arguments).unwrap().stablehlo().into()
}

/// The instructions of each computation, by its name.
fn computations(hlo: &str) -> HashMap<&str, Vec<&str>> {
    let (mut computations, mut name) = (HashMap::<_, Vec<_>>::new(), "");
    for line in hlo.lines() {
        match line.strip_prefix("  ") {
            Some(line) => computations.entry(name).or_default().push(line),
            None => name = line.split(' ').next().unwrap_or_default(),
        }
    }
    computations
}

/// The names after the instruction's own, of values and of computations.
fn mentions(instruction: &str) -> impl Iterator<Item = &str> {
    let words = instruction.split([' ', ',', '=', '(', ')', '{', '}']);
    words.filter(|word| word.starts_with('%')).skip(1)
}

/// The operation of an instruction that gives one array of `LENGTH` elements.
fn whole_array_operation(instruction: &str) -> Option<&str> {
    let (shape, rest) = instruction.split_once(" = ")?.1.split_once(' ')?;
    let sizes = shape.get(1..)?.strip_prefix("64[")?.split_once(']')?.0.split(',');
    let count: usize = sizes.filter_map(|size| size.parse::<usize>().ok()).product();
    rest.split('(').next().filter(|_| count == LENGTH)
}

/// The instructions, anywhere within a loop, that write a whole array.
fn whole_array_work_in_loops(hlo: &str) -> Vec<&str> {
    const FREE: [&str; 7] = [
        "parameter",
        "get-tuple-element",
        "bitcast",
        "dynamic-update-slice",
        "fusion",
        "conditional",
        "call",
    ];
    let computations = computations(hlo);
    let mut pending: Vec<_> = hlo.lines().filter(|line| line.contains(" while(")).collect();
    let mut found = Vec::new();
    while let Some(instruction) = pending.pop() {
        if whole_array_operation(instruction).is_some_and(|it| !FREE.contains(&it)) {
            found.push(instruction.split(", metadata").next().unwrap_or_default());
        }
        pending.extend(mentions(instruction).filter_map(|name| computations.get(name)).flatten());
    }
    found
}

#[test]
fn updates_in_loops_happen_in_place() {
    let values = [floats(LENGTH), floats(LENGTH), int(10)];
    let mut faults = Vec::new();
    for (name, entry) in entries("in_place.jl") {
        let hlo = hlo(&entry, &values);
        assert!(hlo.after_optimization().contains(" while("), "{name} has no loop");
        let work = whole_array_work_in_loops(hlo.after_optimization());
        faults.extend(work.into_iter().map(|instruction| format!("{name}: {instruction}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn control(name: &str) -> Entry {
    entries("control.jl").into_iter().find(|entry| entry.0 == name).expect("a function").1
}

#[test]
fn a_million_trips_compile_to_as_much_code_as_ten() {
    let size = |name| hlo(&control(name), &[floats(100)]).instructions_after_optimization();
    assert_eq!(size("ten_trips"), size("million_trips"));
}

#[test]
fn a_loop_stops_at_its_first_error() {
    let error = control("runs_off_the_end").call_dynamic(&mut [floats(100)]).err().unwrap();
    assert!(error.kind() == ErrorKind::BoundsError && error.message().contains("101"), "{error}");
}

#[test]
fn only_an_argument_that_chooses_a_size_causes_a_compilation() {
    let entry = control("either");
    for (which, shift, length) in [(1, 5, 2), (2, 6, 3), (1, 7, 2), (2, 8, 3)] {
        let results = entry.call_dynamic(&mut [floats(2), floats(3), int(which), int(shift)]);
        assert_eq!(results.unwrap()[0].size(), Some(vec![length]));
    }
    assert_eq!(entry.compilations(), 2);
}

#[test]
fn a_write_that_a_break_skips_adds_nothing_to_a_gradient() {
    control("skipped_write").call_dynamic(&mut [floats(100)]).unwrap();
}
