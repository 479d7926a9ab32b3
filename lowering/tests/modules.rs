//! Checks the shape of the modules that typical programs lower to.

mod builder;

use builder::{Builder, array, int, program, scalar, throw};
use julia_lowering::{Argument, Module, Options, Pass};
use julia_program::BinaryOp::{Add, Max, Subtract};
use julia_program::ElementType::{F32, I64};
use julia_program::encoding::Encoded;
use julia_program::{Action, End, Failure, FunctionId, Operand, Primitive, Program, Role, Scalar};

fn lower(program: &Program, arguments: &[Argument]) -> Result<Module, Failure> {
    // These tests are about the loops that staging makes.
    julia_lowering::lower(program, arguments, &Options::default().without(Pass::LoopVectorization))
}

fn lowered(program: &Program, sizes: &[&[usize]]) -> Module {
    let argument = |sizes: &&[usize]| match sizes {
        [] => Argument::Scalar,
        _ => Argument::Array(sizes.to_vec()),
    };
    lower(program, &sizes.iter().map(argument).collect::<Vec<_>>()).unwrap()
}

/// The names of the operations in order, leaving out constants.
fn operations(module: &Module) -> String {
    let after_prefix = module.stablehlo.split("stablehlo.").skip(1);
    let names = after_prefix.filter_map(|text| text.split([' ', '"', '(', '<']).next());
    names.filter(|name| !matches!(*name, "constant" | "return")).collect::<Vec<_>>().join(" ")
}

fn occurrences(module: &Module, operation: &str) -> usize {
    operations(module).split(' ').filter(|&name| name == operation).count()
}

#[test]
fn regular_reads_need_no_gather() {
    type Indices = fn(&mut Builder, &[Operand], Operand) -> [Operand; 2];
    let cases: [(Indices, &str); 5] = [
        (|_, i, _| [i[0], i[1]], ""),
        (|_, i, _| [i[1], i[0]], "transpose"),
        (|b, i, _| [b.binary(Subtract, int(5), i[0]), i[1]], "reverse"),
        (|_, i, k| [i[0], k], "add dynamic_slice reshape broadcast_in_dim"),
        (|b, i, _| [b.binary(Add, i[0], int(1)), i[1]], "slice pad"),
    ];
    for (indices, expected) in cases {
        let program = program(&[array(F32, 2), scalar(I64)], &[array(F32, 2)], |b, arguments| {
            vec![b.map(&[int(4), int(4)], scalar(F32), |b, i| {
                let indices = indices(b, i, arguments[1]);
                b.read(arguments[0], &indices)
            })]
        });
        assert_eq!(operations(&lowered(&program, &[&[4, 4], &[]])), expected);
    }
}

#[test]
fn a_convolutional_net_stays_channels_last() {
    let parameters = [array(F32, 4), array(F32, 4), array(F32, 1)];
    let program = program(&parameters, &[array(F32, 4)], |b, arguments| {
        let mut x = arguments[0];
        for _ in 0..2 {
            let y =
                b.apply(Primitive::Convolution, &[&[x, arguments[1]], &[int(1); 11][..]].concat());
            let sizes = [0, 1, 2, 3].map(|dimension| b.apply(Primitive::Size(dimension), &[y]));
            let activated = b.map(&sizes, scalar(F32), |b, i| {
                let (y, bias) = (b.read(y, i), b.read(arguments[2], &[i[2]]));
                let sum = b.binary(Add, y, bias);
                b.binary(Max, sum, Operand::Constant(Scalar::zero(F32)))
            });
            let windows = [2, 2, 0, 0, 2, 2, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0].map(int);
            x = b.apply(Primitive::ReduceWindow(Max), &[&[activated], &windows[..]].concat());
        }
        vec![x]
    });
    // Only the kernel is transposed in each layer.
    let layer =
        "transpose convolution broadcast_in_dim add broadcast_in_dim maximum reduce_window maximum";
    for batch in [1, 2] {
        let module = lowered(&program, &[&[8, 8, 3, batch], &[3, 3, 3, 3], &[3]]);
        assert_eq!(operations(&module), format!("transpose {layer} {layer} transpose"));
        assert!(module.stablehlo.contains(r#""test!"("model.jl":7:0)"#));
    }
}

#[test]
fn swapped_buffers_are_written_in_place_and_unchecked() {
    let mut program = program(&[array(F32, 1), scalar(I64)], &[], |b, arguments| {
        let spare = b.apply(Primitive::Copy, &[arguments[0]]);
        b.count_to(arguments[1], &[arguments[0], spare], |b, buffers, _| {
            b.count_to(int(100), &[], |b, counter, _| {
                b.check_bounds(counter[0], 100);
                let old = b.read(buffers[1], counter);
                let new = b.binary(Add, old, old);
                b.write(&[buffers[2], new, counter[0]]);
                Vec::new()
            });
            vec![buffers[2], buffers[1]]
        });
        Vec::new()
    });
    program.parameters[0].role = Role::Mutated;
    let module = lowered(&program, &[&[100], &[]]);
    assert_eq!((&module.status, &module.donated[..]), (&None, &[0][..]));
    let inner_loop =
        module.stablehlo.lines().filter(|line| line.contains("while(")).nth(1).unwrap();
    assert_eq!(inner_loop.matches("100xf32").count(), 1, "{inner_loop}");
    assert_eq!(Program::decode(&program.encode()), Some(program));
}

#[test]
fn a_guarded_element_write_needs_no_conditional() {
    let program = program(&[array(I64, 1), scalar(I64)], &[array(I64, 1)], |b, arguments| {
        let is_small = b.at_most(arguments[1], int(9));
        b.branch(is_small, 0, |b, taken, label| {
            if taken {
                b.write(&[arguments[0], int(0), arguments[1]]);
            }
            End::Jump(label, Vec::new())
        });
        vec![arguments[0]]
    });
    let module = lowered(&program, &[&[1000], &[]]);
    assert_eq!([occurrences(&module, "if"), occurrences(&module, "dynamic_update_slice")], [0, 1]);
}

#[test]
fn a_certain_failure_waits_for_earlier_checks_on_the_device() {
    let program = program(&[scalar(I64)], &[], |b, arguments| {
        b.check_bounds(arguments[0], 3);
        b.branch(Operand::Constant(Scalar::bool(true)), 0, |_, _, _| throw("DomainError", int(0)));
        Vec::new()
    });
    let failure = lower(&program, &[Argument::Static(Scalar::int(2))]).unwrap_err();
    assert_eq!(failure.to_string(), "DomainError: at 0\n  in test! at model.jl:7");

    let status = lowered(&program, &[&[]]).status.unwrap();
    assert_eq!(status.failure(&[1, -4]).unwrap().message, "at -4");
    assert_eq!(status.failure(&[2, 0]), Some(failure));
    assert_eq!(status.failure(&[0, 0]), None);
    assert!(status.failure(&[-1, 0]).unwrap().message.contains("unknown status -1"));
}

#[test]
fn a_growing_array_unrolls_its_loop() {
    let doubling = |unroll| {
        let program = program(&[array(F32, 1)], &[array(F32, 1)], |b, arguments| {
            b.unroll = unroll;
            let join = Primitive::Concatenate { inner: 0, dimension: 0 };
            vec![b.count_to(int(3), arguments, |b, it, _| vec![b.apply(join, &[it[1], it[1]])])[1]]
        });
        lower(&program, &[Argument::Array(vec![2])])
    };
    assert_eq!(doubling(true).unwrap().outputs[0].dims, [16]);
    assert_eq!(doubling(false).unwrap().outputs[0].dims, [16]);
}

#[test]
fn a_growing_array_needs_a_known_trip_count() {
    let program = program(&[array(F32, 1), scalar(I64)], &[array(F32, 1)], |b, arguments| {
        let join = Primitive::Concatenate { inner: 0, dimension: 0 };
        let (count, initial) = (arguments[1], &arguments[..1]);
        vec![b.count_to(count, initial, |b, it, _| vec![b.apply(join, &[it[1], it[1]])])[1]]
    });
    let failure = lower(&program, &[Argument::Array(vec![2]), Argument::Scalar]).unwrap_err();
    assert_eq!(failure.exception, "DimensionMismatch");
    assert!(failure.message.ends_with("(2,) and (4,)"), "{failure}");
}

#[test]
fn deeply_nested_loops_are_not_staged_exponentially_often() {
    fn nest(b: &mut Builder, depth: usize, count: Operand, sum: Operand) -> Operand {
        match depth {
            0 => b.binary(Add, sum, int(1)),
            _ => b.count_to(count, &[sum], |b, it, _| vec![nest(b, depth - 1, count, it[1])])[1],
        }
    }
    let program = program(&[scalar(I64)], &[scalar(I64)], |b, n| vec![nest(b, 30, n[0], int(0))]);
    assert_eq!(occurrences(&lowered(&program, &[&[]]), "while"), 30);
}

#[test]
fn recursion_that_ends_only_on_the_device_is_refused() {
    let program = program(&[scalar(I64)], &[], |b, n| {
        b.check_bounds(n[0], 1000);
        let (is_done, next) = (b.at_most(n[0], int(1)), b.binary(Subtract, n[0], int(1)));
        b.branch(is_done, 0, |b, is_done, label| {
            if !is_done {
                b.statement(Action::Call(FunctionId(0), vec![next]), 0);
            }
            End::Jump(label, Vec::new())
        })
    });
    let thread = std::thread::Builder::new().stack_size(128 << 20);
    let outcome = thread.spawn(move || lower(&program, &[Argument::Scalar])).unwrap().join();
    assert_eq!(outcome.unwrap().unwrap_err().exception, "StackOverflowError");
}
