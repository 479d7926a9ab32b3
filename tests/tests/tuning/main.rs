//! Each pass for products, convolutions, reductions and sorts fires, and gives what the program
//! gives without it.

mod routines;

use std::path::Path;
use std::sync::LazyLock;

use julia_ir::{Compiled, Mode};
use julia_lowering::{Argument, Module, Options};
use julia_program::encoding::Encoded;
use julia_program::{ElementType, Program, Scalar};
use julia_xla::__private::{Entry, Value};
use julia_xla::Pass;

static CASES: LazyLock<Compiled> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tuning/cases.jl");
    let source = julia_ir::read_source(&path, "cases.jl").unwrap();
    let compiled = julia_ir::compile(source, Mode::File, None);
    assert_eq!(compiled.diagnostics.first().map(|it| &it.message), None);
    compiled
});

fn program(name: &str) -> &'static Program {
    &CASES.interface.entries.iter().find(|entry| entry.name == name).unwrap().program
}

fn entry(name: &str) -> Entry {
    Entry::new(program(name).encode().leak(), "").without(Pass::HostLoops)
}

fn filled(filler: &str, size: [usize; 4]) -> Value {
    let mut sizes = size.map(|length| Value::scalar(ElementType::I64, length as u128));
    entry(filler).call_dynamic(&mut sizes).unwrap().remove(0)
}

fn noise(size: [usize; 4]) -> Value {
    filled("noise", size)
}

fn numbers(value: &Value) -> Vec<f64> {
    let element = value.element().unwrap();
    let number = |bits| match element.is_float() {
        true => Scalar { element, bits: bits as u64 }.to_f64(),
        false => bits as f64,
    };
    value.to_bits().unwrap().into_iter().map(number).collect()
}

fn module(name: &str, arguments: &[Value], options: Options) -> Module {
    let key: Vec<_> = arguments.iter().map(|it| Argument::Array(it.size().unwrap())).collect();
    julia_lowering::lower(program(name), &key, &options).unwrap()
}

fn options(has_routines: bool) -> Options {
    Options { routines: has_routines.then_some(64), ..Options::default() }
}

fn fires_with(has_routines: bool, pass: Pass, name: &str, arguments: &[Value]) -> bool {
    let options = options(has_routines);
    module(name, arguments, options.clone()) != module(name, arguments, options.without(pass))
}

fn fires(pass: Pass, name: &str, arguments: &[Value]) -> bool {
    [false, true].into_iter().any(|has_routines| fires_with(has_routines, pass, name, arguments))
}

/// Without routines, and with them if the pass still has work then. `tolerance` is relative to the
/// largest element of each result.
#[track_caller]
fn compare(pass: Pass, name: &str, arguments: &mut [Value], tolerance: f64) {
    let fires = |&has_routines: &bool| fires_with(has_routines, pass, name, arguments);
    assert!(fires(&(pass == Pass::Routines)), "{pass} leaves {name} as it is");
    let modes: Vec<_> = [false, true].into_iter().filter(fires).collect();
    for has_routines in modes {
        let entry = || if has_routines { entry(name) } else { entry(name).without(Pass::Routines) };
        let on = entry().call_dynamic(arguments).unwrap();
        let off = entry().without(pass).call_dynamic(arguments).unwrap();
        for (result, (on, off)) in on.iter().zip(&off).enumerate() {
            assert_close(on, off, tolerance, &format!("result {result} of {name}"));
        }
    }
}

#[track_caller]
fn assert_close(found: &Value, expected: &Value, tolerance: f64, what: &str) {
    assert_eq!(found.size(), expected.size());
    let (found, expected) = (numbers(found), numbers(expected));
    let scale = expected.iter().fold(0.0, |most, x| x.abs().max(most));
    assert!(scale > 0.0 && scale.is_finite(), "{what} has the scale {scale}");
    for (index, (x, y)) in found.iter().zip(&expected).enumerate() {
        assert!((x - y).abs() <= tolerance * scale, "{what}: element {index} is {x}, not {y}");
    }
}

#[test]
fn winograd_convolves_at_any_size_and_padding() {
    for (name, size) in [("same", [32, 32]), ("lopsided", [29, 34]), ("unpadded", [35, 21])] {
        let mut arguments = [noise([size[0], size[1], 64, 2]), noise([3, 3, 64, 72])];
        compare(Pass::Winograd, name, &mut arguments, 5e-6);
    }
}

#[test]
fn winograd_keeps_the_precision_of_float64() {
    let mut arguments = [[30, 30, 64, 1], [3, 3, 64, 64]].map(|size| filled("noise64", size));
    compare(Pass::Winograd, "double", &mut arguments, 1e-14);
}

#[test]
fn winograd_gives_both_gradients() {
    // The second batch is summed in parts, with one image left over.
    for size in [[31, 30, 64, 2], [55, 56, 64, 5]] {
        let mut arguments = [noise(size), noise([3, 3, 64, 80])];
        let text = module("gradients", &arguments, Options::default()).stablehlo;
        // Those that remain are for values that do not suit the method, each in a branch.
        let count = |name| text.matches(name).count();
        assert_eq!(count("stablehlo.convolution"), count("stablehlo.if"));
        compare(Pass::Winograd, "gradients", &mut arguments, 1e-5);
    }
}

#[test]
fn winograd_leaves_what_it_would_slow_down() {
    assert!(!fires(Pass::Winograd, "same", &[noise([32, 32, 3, 1]), noise([3, 3, 3, 64])]));
    assert!(!fires(Pass::Winograd, "same", &[noise([5, 5, 64, 1]), noise([3, 3, 64, 64])]));
    assert!(!fires(Pass::Winograd, "strided", &[noise([64, 64, 64, 1]), noise([3, 3, 64, 64])]));
}

#[test]
fn winograd_keeps_an_extreme_value_to_the_sums_that_hold_it() {
    let entries = [
        entry("pulled_back"),
        entry("pulled_back").without(Pass::Routines),
        entry("pulled_back").without(Pass::Winograd),
    ];
    let (image, kernel) = ([32, 30, 64, 2], [3, 3, 64, 64]);
    let ordinary = [filled("sparse_noise", image), noise(kernel), filled("sparse_noise", image)];
    assert!(fires_with(false, Pass::Winograd, "pulled_back", &ordinary));
    for (argument, place) in [(0, 0), (0, 32 * 9 + 8), (1, 0), (2, 32 * 30 - 1), (2, 32 * 9 + 8)] {
        for value in [1.0, -1e9, f32::INFINITY, f32::NAN] {
            let mut arguments = ordinary.clone();
            let mut bits = arguments[argument].to_bits().unwrap();
            bits[place] = value.to_bits().into();
            let size = arguments[argument].size().unwrap();
            arguments[argument] = Value::array(ElementType::F32, &size, &bits).unwrap();
            let [routines, plain, direct] = entries.each_ref().map(|entry| {
                entry.call_dynamic(&mut arguments).unwrap().iter().flat_map(numbers).collect()
            });
            for found in [routines, plain] as [Vec<_>; 2] {
                for (index, (x, y)) in found.iter().zip(&direct).enumerate() {
                    // Ordinary results are about 20.
                    let is_close = y.is_finite() && (x - y).abs() <= 1e-3 + 1e-5 * y.abs();
                    let is_same = x == y || x.is_nan() && y.is_nan();
                    assert!(is_close || is_same, "{value} in {argument}: {x}, not {y}, at {index}");
                }
            }
        }
    }
}

#[test]
fn hoisting_changes_nothing() {
    let image = noise([32, 32, 64, 1]);
    for (name, width) in [("same", 3), ("strided", 3), ("pointwise", 1), ("in_a_loop", 3)] {
        let outputs = if width == 1 { 256 } else { 64 };
        compare(
            Pass::Hoisting,
            name,
            &mut [image.clone(), noise([width, width, 64, outputs])],
            1e-6,
        );
    }
}

#[test]
fn hoisted_work_follows_the_weights() {
    let (layer, mut arguments) =
        (entry("strided"), [noise([32, 32, 64, 1]), noise([3, 3, 64, 64])]);
    assert!(fires_with(true, Pass::Hoisting, "strided", &arguments));
    let mut expected = numbers(&layer.call_dynamic(&mut arguments).unwrap()[0]);
    for _ in 0..2 {
        assert_eq!(numbers(&layer.call_dynamic(&mut arguments).unwrap()[0]), expected);
        entry("scale!").call_dynamic(&mut arguments[1..]).unwrap();
        expected.iter_mut().for_each(|x| *x *= 2.0);
    }
    assert_eq!(numbers(&layer.call_dynamic(&mut arguments).unwrap()[0]), expected);
    assert_eq!(layer.compilations(), 1);
}

#[test]
fn weights_that_are_differentiated_are_not_hoisted() {
    for name in ["gradients", "gradients_after_a_loop"] {
        assert!(!fires(Pass::Hoisting, name, &[noise([32, 32, 64, 1]), noise([3, 3, 64, 64])]));
    }
}

#[test]
fn a_split_batch_gives_every_image() {
    // A prime number of images makes the last part overlap.
    for (name, batch) in [("stack_of_layers", 7), ("in_a_loop", 5)] {
        let mut arguments = [noise([56, 56, 64, batch]), noise([3, 3, 64, 64])];
        compare(Pass::BatchSplitting, name, &mut arguments, 1e-5);
    }
}

#[test]
fn vectorised_kernels_give_the_same_results() {
    compare(Pass::Kernels, "pointwise", &mut [noise([9, 11, 24, 3]), noise([1, 1, 24, 40])], 1e-6);
    compare(Pass::Kernels, "depthwise", &mut [noise([41, 44, 24, 2]), noise([3, 5, 1, 24])], 1e-6);
    compare(Pass::Kernels, "thin", &mut [noise([90, 101, 3, 4]), noise([3, 2, 3, 5])], 1e-5);
    compare(Pass::Kernels, "pools", &mut [noise([23, 37, 9, 3])], 1e-6);
    compare(Pass::Kernels, "reductions", &mut [noise([9, 17, 35, 19])], 1e-6);
    compare(Pass::Kernels, "outer", &mut [noise([5, 6, 7, 1]), noise([9, 8, 3, 1])], 0.0);
}

#[test]
fn folded_rows_count_every_element_once() {
    for size in [[9, 500, 1, 1], [23, 5, 7, 6], [64, 3, 25, 1], [1001, 3, 2, 1], [70_001, 1, 1, 1]]
    {
        compare(Pass::Kernels, "row_reductions", &mut [noise(size)], 0.0);
    }
}

#[test]
fn scans_go_row_by_row() {
    compare(Pass::Kernels, "scans", &mut [noise([20, 15, 33, 4])], 0.0);
}
