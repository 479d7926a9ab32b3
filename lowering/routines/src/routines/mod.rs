//! Every routine cuts its work into independent tasks. Products and convolutions end in
//! [`multiply`].

#![allow(unsafe_code)]

mod copy;
mod cores;
mod epilogue;
mod matrix;
mod multiply;
mod product;
mod registers;
mod scratch;
mod sines;
mod softmax;
mod sort;
mod split;
mod tasks;
mod upcoming;
mod vector;
mod widening;
mod winograd;

use julia_lowering::Routine;

use crate::{Arrays, Instructions, OutOfMemory, Pool};
pub(crate) use scratch::release;
use softmax::Exponents;
use vector::{F32x8, F32x16, F64x4, F64x8, Vector};
use widening::Widening;

type Outcome = Result<(), OutOfMemory>;

/// The only place that names a [`Vector`], and so what makes its methods safe.
pub(crate) fn available() -> impl Iterator<Item = Instructions> {
    let has_avx2 = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c");
    let has_avx512 = has_avx2 && is_x86_feature_detected!("avx512f");
    let avx512 = has_avx512.then_some(instructions::<F32x16, F64x8>());
    avx512.into_iter().chain(has_avx2.then_some(instructions::<F32x8, F64x4>()))
}

fn instructions<Single: Widening + Exponents, Double: Vector<Element = f64>>() -> Instructions {
    Instructions { run: run::<Single, Double>, panel_bytes: Single::PANEL * size_of::<f32>() }
}

fn run<Single: Widening + Exponents, Double: Vector<Element = f64>>(
    routine: &Routine,
    arrays: Arrays,
    pool: &dyn Pool,
) -> Outcome {
    match arrays {
        Arrays::F32(operands, result) => match routine {
            Routine::Softmax(rows) => softmax::of_rows::<Single>(rows, operands[0], result, pool),
            _ => run_with::<Single>(routine, operands, result, pool),
        },
        Arrays::F64(operands, result) => match *routine {
            Routine::Sine { is_cosine } => {
                sines::of_angles::<Double>(is_cosine, operands[0], result, pool)
            }
            _ => run_with::<Double>(routine, operands, result, pool),
        },
        Arrays::Narrow { left, weights, scales, result } => match routine {
            Routine::NarrowProduct(sizes) => {
                product::narrow::multiply::<Single>(sizes, left, (weights, scales), result, pool)
            }
            _ => panic!("only a narrow product takes narrow weights"),
        },
        Arrays::I64(keys, result) => match *routine {
            Routine::Sort { length } => sort::orders(length, keys, result, pool),
            _ => panic!("only a sort takes integers"),
        },
    }
}

fn run_with<V: Vector>(
    routine: &Routine,
    operands: &[&[V::Element]],
    result: &mut [V::Element],
    pool: &dyn Pool,
) -> Outcome {
    match routine {
        Routine::Product(sizes) => product::of_matrices::<V>(sizes, operands, result, pool),
        Routine::Convolution { images, taps, panel } => {
            assert!(*panel == V::PANEL, "the kernel is laid out for other instructions");
            product::of_patches::<V>(images, taps, operands, result, pool)
        }
        Routine::Winograd(images, order) => {
            winograd::convolve::<V>(images, *order, operands, result, pool)
        }
        Routine::KernelGradient { images, is_flipped } => winograd::kernel_gradient::<V>(
            images,
            *is_flipped,
            [operands[0], operands[1]],
            result,
            pool,
        ),
        Routine::NarrowProduct(_) => panic!("a narrow product takes narrow weights"),
        Routine::Softmax(_) => panic!("a softmax takes `Float32`s"),
        Routine::Sort { .. } => panic!("a sort takes integers"),
        Routine::Sine { .. } => panic!("a sine takes `Float64`s"),
    }
}
