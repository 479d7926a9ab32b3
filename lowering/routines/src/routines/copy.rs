//! Copies a matrix into contiguous rows.

use super::matrix::{Matrix, MatrixMut};
use super::vector::{MOST_LANES, Vector};

/// `from` has contiguous rows or columns, and goes to the corner of `to`.
pub(super) fn copy<V: Vector>(from: Matrix<V::Element>, to: MatrixMut<V::Element>) {
    let to = to.block(0..from.rows(), 0..from.columns());
    V::enabled(
        #[inline(always)]
        || match from.has_contiguous_rows() {
            true => by_rows::<V>(from, to),
            false => by_squares::<V>(from.transposed(), to),
        },
    );
}

#[inline(always)]
fn by_rows<V: Vector>(from: Matrix<V::Element>, to: MatrixMut<V::Element>) {
    for row in 0..from.rows() {
        for column in (0..from.columns()).step_by(V::LANES) {
            to.store(row, column, from.load::<V>(row, column));
        }
    }
}

/// Copies the transpose.
#[inline(always)]
fn by_squares<V: Vector>(from: Matrix<V::Element>, to: MatrixMut<V::Element>) {
    for row in (0..from.rows()).step_by(V::LANES) {
        let height = V::LANES.min(from.rows() - row);
        for column in (0..from.columns()).step_by(V::LANES) {
            let width = V::LANES.min(from.columns() - column);
            // The same call, but with constant sizes it has no branches.
            match (height, width) == (V::LANES, V::LANES) {
                true => square::<V>(from, to, [row, column], [V::LANES; 2]),
                false => square::<V>(from, to, [row, column], [height, width]),
            }
        }
    }
}

#[inline(always)]
fn square<V: Vector>(
    from: Matrix<V::Element>,
    to: MatrixMut<V::Element>,
    [row, column]: [usize; 2],
    [height, width]: [usize; 2],
) {
    let (rows, columns) = (row..row + height, column..column + width);
    let (from, to) = (from.block(rows.clone(), columns.clone()), to.block(columns, rows));
    let mut lines = [V::zero(); MOST_LANES];
    for (at, line) in lines[..V::LANES].iter_mut().enumerate() {
        *line = from.load(at.min(height - 1), 0);
    }
    // Each round moves one bit of a line's number into the lane's, and one the other way.
    for _ in 0..V::LANES.ilog2() {
        let old = lines;
        for at in 0..V::LANES / 2 {
            [lines[2 * at], lines[2 * at + 1]] = old[at].zip(old[at + V::LANES / 2]);
        }
    }
    for (at, &line) in lines[..V::LANES].iter().enumerate() {
        if at < width {
            to.store(at, 0, line);
        }
    }
}
