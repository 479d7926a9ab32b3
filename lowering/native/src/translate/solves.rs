//! Expands Cholesky's method, substitution and the Fourier transform into loops.

use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

use super::arrays::Array;
use super::builder::Builder;
use super::kernels::working_type;
use crate::code::{Input, int};

fn apply(builder: &mut Builder, op: UnaryOp, x: Input) -> Input {
    builder.elementwise(Elementwise::Unary(op), &[x], builder.class_of(x))
}

pub fn cholesky(builder: &mut Builder, given: Array) -> Array {
    let matrix = given.converted(builder, working_type(given.scalar_type()));
    let n = matrix.size(builder, 0);
    let factor = Array::allocate(builder, matrix.element, &[n, n]);
    builder.repeat(n, |builder, column| {
        let (rows, own) = (builder.add(column, int(1)), builder.multiply(column, n));
        builder.repeat(rows, |builder, row| {
            let (position, earlier) = (builder.add(own, row), builder.multiply(row, n));
            let start = vec![matrix.read(builder, position)];
            let rest = builder.fold_range([int(0), row], start, |builder, k, rest| {
                let [x, y] = [earlier, own].map(|first| {
                    let position = builder.add(first, k);
                    factor.read(builder, position)
                });
                let product = builder.multiply(x, y);
                vec![builder.subtract(rest[0], product)]
            })[0];
            let is_diagonal = builder.compare(Comparison::Equal, row, column);
            let entry = builder.either(is_diagonal, &[matrix.element], |builder, is_diagonal| {
                if is_diagonal {
                    return vec![apply(builder, UnaryOp::Sqrt, rest)];
                }
                let diagonal = builder.add(earlier, row);
                let pivot = factor.read(builder, diagonal);
                vec![builder.binary(BinaryOp::Divide, rest, pivot)]
            });
            factor.write(builder, position, entry[0]);
        });
    });
    factor.converted(builder, given.scalar_type())
}

pub fn substitute(
    builder: &mut Builder,
    given: [Array; 2],
    lower: bool,
    unit_diagonal: bool,
) -> Array {
    let [matrix, sides] = given.map(|it| it.converted(builder, working_type(it.scalar_type())));
    let (solution, sizes) = (sides.copy(builder), sides.sizes(builder));
    let (n, columns) = (sizes[0], builder.product(&sizes[1..]));
    let last = builder.subtract(n, int(1));
    builder.each_index(&[n, columns], |builder, at, _| {
        let k = if lower { at[0] } else { builder.subtract(last, at[0]) };
        let (side, column) = (builder.multiply(at[1], n), builder.multiply(k, n));
        let position = builder.add(side, k);
        let mut x = solution.read(builder, position);
        if !unit_diagonal {
            let diagonal = builder.add(column, k);
            let pivot = matrix.read(builder, diagonal);
            x = builder.binary(BinaryOp::Divide, x, pivot);
            solution.write(builder, position, x);
        }
        let rows = if lower { [builder.add(k, int(1)), n] } else { [int(0), k] };
        builder.fold_range(rows, Vec::new(), |builder, row, none| {
            let (source, target) = (builder.add(column, row), builder.add(side, row));
            let (entry, old) = (matrix.read(builder, source), solution.read(builder, target));
            let product = builder.multiply(entry, x);
            let new = builder.subtract(old, product);
            solution.write(builder, target, new);
            none
        });
    });
    solution.converted(builder, given[1].scalar_type())
}

/// By the definition. Only the tape needs it, since otherwise a transform is a region.
pub fn fourier(builder: &mut Builder, given: [Array; 2]) -> [Input; 2] {
    let float = |value| Input::Constant(Scalar::from_f64(ElementType::F64, value));
    let signal = given.map(|part| part.converted(builder, ElementType::F64));
    let sizes = signal[0].sizes(builder);
    let spectrum = signal.map(|part| Array::allocate(builder, part.element, &sizes));
    let (n, lanes) = (sizes[0], builder.product(&sizes[1..]));
    let count = builder.convert(n, ElementType::F64);
    let step = builder.binary(BinaryOp::Divide, float(-std::f64::consts::TAU), count);
    builder.each_index(&[n, lanes], |builder, at, position| {
        let sums = builder.fold_range([int(0), n], vec![float(0.0); 2], |builder, j, sums| {
            let turns = builder.multiply(j, at[0]);
            let turns = builder.binary(BinaryOp::Remainder, turns, n);
            let turns = builder.convert(turns, ElementType::F64);
            let (angle, source) = (builder.multiply(turns, step), builder.offset(at[1], n, j));
            let [cosine, sine] = [UnaryOp::Cos, UnaryOp::Sin].map(|op| apply(builder, op, angle));
            let [x, y] = signal.map(|part| part.read(builder, source));
            let (real, imaginary) =
                (builder.offset(x, cosine, sums[0]), builder.offset(x, sine, sums[1]));
            let crossed = builder.multiply(y, sine);
            vec![builder.subtract(real, crossed), builder.offset(y, cosine, imaginary)]
        });
        spectrum.iter().zip(sums).for_each(|(part, sum)| part.write(builder, position, sum));
    });
    spectrum.map(|part| part.converted(builder, given[0].scalar_type()).reference)
}
