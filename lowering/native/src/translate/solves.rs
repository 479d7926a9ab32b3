//! Expands Cholesky's method and substitution into loops.

use julia_program::{BinaryOp, Comparison, UnaryOp};

use super::arrays::Array;
use super::builder::Builder;
use super::kernels::working_type;
use crate::code::int;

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
                    return vec![builder.unary(UnaryOp::Sqrt, rest)];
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
