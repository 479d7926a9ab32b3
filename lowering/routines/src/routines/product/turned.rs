//! Products of some rows with many contiguous columns. Copying those into panels would transpose
//! them all, so the transposed product is computed: the rows go into panels, and each column is
//! read once, in order.

use super::blocked::{Left, pack};
use crate::routines::copy::copy;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::multiply::multiply_panels;
use crate::routines::registers::{STRIP_ROWS, Write};
use crate::routines::split::{Task, chunks};
use crate::routines::upcoming::Upcoming;
use crate::routines::vector::{MOST_LANES, Vector};
use crate::routines::{Outcome, scratch};

const MOST_ROWS: usize = 128;
pub(super) const MOST_COLUMNS: usize = 2048;
/// The panels stay in the second cache.
const PANELS_BYTES: usize = 256 << 10;
const MOST_TERMS: usize = 1024;

/// Rows that fill their vectors badly waste more than the transposition costs.
pub(super) fn suits<V: Vector>(rows: usize, columns: usize, depth: usize) -> bool {
    let is_full = 8 * rows >= 7 * rows.next_multiple_of(V::LANES);
    is_full && rows <= MOST_ROWS && columns >= 4 * rows && depth >= 8 * V::LANES
}

/// `columns` has one of the right factor's in each row.
pub(super) fn multiply_turned<V: Vector>(
    left: Matrix<V::Element>,
    columns: &impl Left<V>,
    task: &Task,
    result: MatrixMut<V::Element>,
) -> Outcome {
    let (rows, width) = (left.rows(), left.rows().next_multiple_of(V::PANEL));
    let longest = MOST_TERMS.min(PANELS_BYTES / size_of::<V::Element>() / width);
    let parts = task.depth.len().div_ceil(longest);
    let length = task.depth.len().div_ceil(parts).next_multiple_of(MOST_LANES);
    let sizes =
        [[width / V::PANEL, length * V::PANEL], [STRIP_ROWS, length], [task.columns.len(), rows]];
    scratch::with(sizes, |[panels, room, sums]| {
        for terms in chunks(task.depth.clone(), length) {
            let write = Write::first(terms.start == task.depth.start);
            let right = pack::<V>(left.block(0..rows, terms.clone()).transposed(), panels);
            for strip in chunks(task.columns.clone(), STRIP_ROWS) {
                let factors = columns.fetch(strip.clone(), terms.clone(), room);
                let own = strip.start - task.columns.start..strip.end - task.columns.start;
                let sums = sums.block(own, 0..rows);
                multiply_panels::<V>(factors, right, sums, write, &mut { Upcoming::NOTHING }, None);
            }
        }
        copy::<V>(sums.transposed(), result);
    })
}
