//! Tests against the real plugin. Most pin a guard against a way in which it breaks.

use std::thread;
use std::time::Duration;

use julia_lowering::{Module, TensorType};
use julia_program::ElementType::{F32, F64, I32, I64};
use ndarray::{Array2, Ix2, array};

use super::*;
use crate::Config;
use crate::ErrorKind::{OutOfMemoryError, PluginError, XlaError};
use crate::testing::{assert_fails, backend, in_new_process};

fn tensor(element: ElementType, dims: &[usize]) -> TensorType {
    TensorType { element, dims: dims.to_vec() }
}

fn scalar<T: Element>(value: T) -> Buffer {
    backend().upload_scalar(T::TYPE, value.to_bit_pattern()).unwrap()
}

fn read<T: Element>(buffer: &Buffer) -> T {
    T::from_bit_pattern(buffer.read_scalar().unwrap())
}

/// Runs lines that compute the Float64 `%r` from `%x` and `%y`.
fn evaluate(lines: &str, x: f64, y: f64) -> f64 {
    let text = format!(
        "func.func @main(%x: tensor<f64>, %y: tensor<f64>) -> tensor<f64> {{
           {lines}
           return %r : tensor<f64> }}"
    );
    let program =
        backend().compile(&text, vec![tensor(F64, &[]); 2], vec![tensor(F64, &[])]).unwrap();
    read(&program.run(&[&scalar(x), &scalar(y)]).unwrap()[0])
}

const MAXIMUM: &str = "%r = stablehlo.maximum %x, %y : tensor<f64>";

const DOUBLE: &str = r#"
func.func @main(%x: tensor<3x2xf32> {tf.aliasing_output = 0 : i32}) -> (tensor<3x2xf32>, tensor<i32>) {
  %y = stablehlo.add %x, %x : tensor<3x2xf32> loc("double"("model.jl":12:3))
  %n = stablehlo.constant dense<7> : tensor<i32>
  return %y, %n : tensor<3x2xf32>, tensor<i32>
}"#;

fn double() -> Executable {
    let matrix = tensor(F32, &[3, 2]);
    backend().compile(DOUBLE, vec![matrix.clone()], vec![matrix, tensor(I32, &[])]).unwrap()
}

fn matrix() -> Array2<f32> {
    array![[1., 2., 3.], [4., 5., 6.]]
}

fn download(buffer: &Buffer) -> Result<Array2<f32>, Error> {
    backend().download::<f32, Ix2>(buffer)
}

/// A program that counts from its argument up to `limit`, in `depth` nested loops.
fn counter(depth: usize, limit: i64) -> Executable {
    let mut body = format!("%r{depth} = stablehlo.add %x{depth}, %one : tensor<i64>");
    for outer in (0..depth).rev() {
        let inner = outer + 1;
        body = format!(
            "%r{outer} = stablehlo.while(%x{inner} = %x{outer}) : tensor<i64> cond {{
               %go = stablehlo.compare LT, %x{inner}, %limit : (tensor<i64>, tensor<i64>) -> tensor<i1>
               stablehlo.return %go : tensor<i1>
             }} do {{ {body}
               stablehlo.return %r{inner} : tensor<i64> }}"
        );
    }
    let text = format!(
        "func.func @main(%x0: tensor<i64>) -> tensor<i64> {{
           %one = stablehlo.constant dense<1> : tensor<i64>
           %limit = stablehlo.constant dense<{limit}> : tensor<i64>
           {body}
           return %r0 : tensor<i64> }}"
    );
    backend().compile(&text, vec![tensor(I64, &[])], vec![tensor(I64, &[])]).unwrap()
}

#[test]
fn threads_share_a_program_and_its_argument() {
    let (program, x) = (double(), backend().upload(matrix().view()).unwrap());
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                for _ in 0..200 {
                    let results = program.run(&[&x]).unwrap();
                    assert_eq!(download(&results[0]).unwrap(), matrix() * 2.);
                    assert_eq!(read::<i32>(&results[1]), 7);
                }
            });
        }
    });
}

#[test]
fn a_program_may_have_no_results_or_empty_ones() {
    let nothing = backend().compile("func.func @main() { return }", vec![], vec![]).unwrap();
    assert!(nothing.run(&[]).unwrap().is_empty());

    let text =
        "func.func @main(%x: tensor<0x3xf32>) -> tensor<0x3xf32> { return %x : tensor<0x3xf32> }";
    let types = vec![tensor(F32, &[0, 3])];
    let identity = backend().compile(text, types.clone(), types).unwrap();
    let empty = backend().upload(Array2::<f32>::zeros((3, 0)).view()).unwrap();
    assert_eq!(download(&identity.run(&[&empty]).unwrap()[0]).unwrap().dim(), (3, 0));
}

#[test]
fn another_client_reads_a_buffer_where_it_is_and_never_uses_it_up() {
    let other = &*Box::leak(Box::new(backend().plugin("").unwrap().sibling().unwrap()));
    let program = backend().compile_with(DOUBLE, &backend().options).unwrap();
    let (copy, mut x) =
        (program.copy_to(other).unwrap(), backend().upload(matrix().view()).unwrap());
    for program in [&copy, &copy, &program] {
        let doubled =
            program.run(&[Argument::Donated(&mut x)], Buffer::of_plugin).unwrap().swap_remove(0);
        assert_eq!(download(&Buffer::from(doubled)).unwrap(), matrix() * 2.);
    }
    // Its own client has taken the memory, so nothing may still point there.
    assert_fails(copy.run(&[Argument::Borrowed(&x)], Buffer::of_plugin), XlaError, "donated");
}

#[test]
fn only_a_donated_argument_is_used_up() {
    let (program, mut x) = (double(), backend().upload(matrix().view()).unwrap());
    program.run(&[&x]).unwrap();
    assert_eq!(download(&x).unwrap(), matrix());

    let results = program.run_donating(&[Argument::Donated(&mut x)]).unwrap();
    assert_eq!(download(&results[0]).unwrap(), matrix() * 2.);
    assert_fails(download(&x), XlaError, "donated");
    assert_fails(program.run(&[&x]), XlaError, "donated");
}

#[test]
fn a_donated_scalar_cannot_be_read() {
    let text = "func.func @main(%x: tensor<f64> {tf.aliasing_output = 0 : i32}) -> tensor<f64> {
        %y = stablehlo.add %x, %x : tensor<f64>
        return %y : tensor<f64> }";
    let program = backend().compile(text, vec![tensor(F64, &[])], vec![tensor(F64, &[])]).unwrap();
    let mut x = scalar(2.);
    assert_eq!(read::<f64>(&program.run_donating(&[Argument::Donated(&mut x)]).unwrap()[0]), 4.);
    assert_fails(x.read_scalar(), XlaError, "");
}

#[test]
fn arguments_of_the_right_byte_size_but_the_wrong_type_are_refused() {
    let program = double();
    let transposed = backend().upload(matrix().t()).unwrap();
    let integers = backend().upload(matrix().mapv(|x| x as i32).view()).unwrap();
    assert_fails(
        program.run(&[&transposed]),
        XlaError,
        "takes (Float32[3, 2]), not (Float32[2, 3])",
    );
    assert_fails(program.run(&[&integers]), XlaError, "not (Int32[3, 2])");
    assert_fails(program.run(&[]), XlaError, "not ()");
    assert_fails(integers.to_vec::<f32>(), XlaError, "as Float32");
    assert_fails(integers.read_scalar(), XlaError, "as a scalar");
}

#[test]
fn bad_programs_are_errors() {
    assert_fails(backend().compile("func.func @main( {", vec![], vec![]), XlaError, "");
    assert_fails(
        backend().compile(DOUBLE, vec![], vec![]),
        XlaError,
        "returns (Float32[3, 2], Int32[]), not ()",
    );
}

#[test]
fn floats_follow_ieee() {
    assert!(evaluate(MAXIMUM, 1., f64::NAN).is_nan());
    assert!(evaluate(MAXIMUM, f64::NAN, 1.).is_nan());
    assert!(evaluate(MAXIMUM, -0., 0.).is_sign_positive());
    let log_exp =
        "%e = stablehlo.exponential %x : tensor<f64>\n%r = stablehlo.log %e : tensor<f64>";
    assert_eq!(evaluate(log_exp, 1000., 0.), f64::INFINITY);
}

#[test]
fn absurd_temporaries_are_errors() {
    let sorted = |len: u64| {
        let text = format!(
            r#"func.func @main() -> tensor<1xf64> {{
              %a = stablehlo.iota dim = 0 : tensor<{len}xf64>
              %b = "stablehlo.sort"(%a) <{{dimension = 0 : i64}}> ({{ ^bb0(%x: tensor<f64>, %y: tensor<f64>):
                %c = stablehlo.compare GT, %x, %y : (tensor<f64>, tensor<f64>) -> tensor<i1>
                stablehlo.return %c : tensor<i1> }}) : (tensor<{len}xf64>) -> tensor<{len}xf64>
              %r = stablehlo.slice %b [0:1] : (tensor<{len}xf64>) -> tensor<1xf64>
              return %r : tensor<1xf64> }}"#
        );
        backend().compile(&text, vec![], vec![tensor(F64, &[1])])
    };
    assert_fails(sorted(1 << 62), OutOfMemoryError, "too large for any device");
    assert_fails(sorted(1 << 42).unwrap().run(&[]), OutOfMemoryError, "MiB are available");
}

#[test]
fn a_name_that_looks_like_a_huge_type_is_only_a_name() {
    let line = format!(r#"{MAXIMUM} loc("\" tensor<9999999999x9999999999xf32> \\")"#);
    assert_eq!(evaluate(&line, 1., 2.), 2.);
    let text = format!("{line} tensor<9999999999x9999999999xf32>");
    assert_fails(pjrt::check_sizes_in(&text).map_err(Error::from), OutOfMemoryError, "too large");
}

#[test]
fn deeply_nested_loops_compile_from_a_small_stack() {
    let compile = thread::Builder::new().stack_size(128 << 10).spawn(|| counter(40, 3));
    let program = compile.unwrap().join().unwrap();
    assert_eq!(read::<i64>(&program.run(&[&scalar(0i64)]).unwrap()[0]), 3);
}

#[test]
fn a_loop_over_many_scalars_is_one_kernel() {
    let each = |item: &dyn Fn(usize) -> String, separator| {
        (0..64).map(item).collect::<Vec<_>>().join(separator)
    };
    let types = each(&|_| "tensor<i64>".into(), ", ");
    let text = format!(
        "func.func @main(%n: tensor<i64>) -> tensor<i64> {{
           %r:64 = stablehlo.while({}) : {types} cond {{
             %go = stablehlo.compare LT, %x0, %n : (tensor<i64>, tensor<i64>) -> tensor<i1>
             stablehlo.return %go : tensor<i1>
           }} do {{ {}
             stablehlo.return {} : {types} }}
           return %r#0 : tensor<i64> }}",
        each(&|i| format!("%x{i} = %n"), ", "),
        each(&|i| format!("%y{i} = stablehlo.add %x{i}, %x{} : tensor<i64>", (i + 1) % 64), "\n"),
        each(&|i| format!("%y{i}"), ", "),
    );
    assert!(hlo_text(&text).after.contains("xla_cpu_small_call"));
}

fn hlo_text(stablehlo: &str) -> HloText {
    backend().hlo_text(&Module { stablehlo: stablehlo.into(), ..Module::default() }).unwrap()
}

#[test]
fn hlo_text_shows_julia_lines() {
    let HloText { before, after } = hlo_text(DOUBLE);
    for text in [&before, &after] {
        assert!(
            text.contains(r#"op_name="double" source_file="model.jl" source_line=12"#),
            "{text}"
        );
    }
    assert!(!before.contains("is_scheduled") && after.contains("is_scheduled"));
}

#[test]
fn starting_is_silent_and_leaves_the_environment_alone() {
    let stderr = in_new_process(&[], 0, || {
        let variables = || env::vars_os().collect::<std::collections::BTreeSet<_>>();
        let before = variables();
        assert_eq!(evaluate(MAXIMUM, 1., 2.), 2.);
        assert_eq!(variables(), before);
    });
    assert_eq!(stderr.unwrap_or_default(), "");
}

#[test]
fn bad_xla_flags_are_skipped_and_good_ones_apply() {
    let flags =
        "--xla_nonsense=1 --xla_cpu_enable_fast_math=maybe stray --xla_cpu_enable_fast_min_max";
    let stderr = in_new_process(&[("XLA_FLAGS", flags)], 0, || {
        assert_eq!(evaluate(MAXIMUM, 1., f64::NAN), 1.);
        assert_eq!(env::var("XLA_FLAGS").unwrap(), flags);
    });
    if let Some(stderr) = stderr {
        assert!(stderr.contains("ignoring `--xla_nonsense=1` in XLA_FLAGS"), "{stderr}");
        assert_eq!(stderr.lines().count(), 3, "{stderr}");
    }
}

/// Leaves one thread in an endless run, and another compiling.
fn start_endless_work() {
    let endless = counter(2, i64::MAX);
    thread::spawn(move || endless.run(&[&scalar(0i64)]).map(drop));
    thread::spawn(|| {
        loop {
            evaluate(MAXIMUM, 1., 2.);
        }
    });
    thread::sleep(Duration::from_millis(30));
}

#[test]
fn main_can_exit_while_other_threads_work() {
    in_new_process(&[], 0, start_endless_work);
}

#[test]
fn any_thread_can_exit_while_others_work() {
    in_new_process(&[], 42, || {
        start_endless_work();
        std::process::exit(42);
    });
}

#[test]
fn a_missing_device_is_an_error_and_a_failed_start_can_be_repeated() {
    in_new_process(&[("JULIA_XLA_DEVICE", "cuda"), ("JULIA_XLA_CUDA_PLUGIN", "")], 0, || {
        assert_fails(Backend::global(), PluginError, "JULIA_XLA_CUDA_PLUGIN");
        let cpu_plugin = env::var_os("JULIA_XLA_CPU_PLUGIN").unwrap();
        Config::new().plugin(Device::Cuda, cpu_plugin).apply().unwrap();
        assert_fails(Backend::global(), PluginError, "it is a plugin for `cpu`");
        Config::new().device(Device::Cpu).apply().unwrap();
        assert_eq!(evaluate(MAXIMUM, 1., 2.), 2.);
    });
}
