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
pub(super) fn by_rows<V: Vector>(from: Matrix<V::Element>, to: MatrixMut<V::Element>) {
    assert!(
        from.has_contiguous_rows() && from.rows() <= to.rows() && from.columns() <= to.columns()
    );
    let whole = from.columns() / V::LANES * V::LANES;
    for row in 0..from.rows() {
        let (source, target) = (from.address(row, 0), to.address(row, 0).cast_mut());
        // SAFETY: the assertion covers this row of both.
        unsafe {
            for column in (0..whole).step_by(V::LANES) {
                V::load(source.add(column), V::LANES).pinned().store(target.add(column), V::LANES);
            }
            if whole < from.columns() {
                let rest = from.columns() - whole;
                V::load(source.add(whole), rest).store(target.add(whole), rest);
            }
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
    V::transpose(&mut lines);
    for (at, &line) in lines[..V::LANES].iter().enumerate() {
        if at < width {
            to.store(at, 0, line);
        }
    }
}
