//! The matrix that has the patch under a convolution's window in each row, a block at a time.

use std::ops::Range;

use julia_lowering::{Images, Taps};

use super::blocked::Left;
use crate::routines::copy::by_rows;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::vector::{Float, Vector};

pub(super) struct Patches<'a, T> {
    pub images: &'a [T],
    pub sizes: &'a Images,
    pub taps: &'a Taps,
}

impl<T: Float, V: Vector<Element = T>> Left<V> for Patches<'_, T> {
    fn fetch<'a>(
        &'a self,
        rows: Range<usize>,
        terms: Range<usize>,
        room: MatrixMut<'a, T>,
    ) -> Matrix<'a, T> {
        let Images { batch, input, channels, output, padding, .. } = *self.sizes;
        let Taps { size, stride, dilation } = *self.taps;
        if (size, stride, padding, input) == ([1, 1], [1, 1], [0, 0], output) {
            let pixels = Matrix::row_major(self.images, [batch * input[0] * input[1], channels]);
            return pixels.block(rows, terms);
        }
        let block = room.block(0..rows.len(), 0..terms.len());
        let lines = Matrix::row_major(self.images, [batch * input[0], input[1] * channels]);
        // A run is the part of a patch that is contiguous in the image.
        let taps_in_run = if dilation[1] == 1 { size[1] } else { 1 };
        let run_length = taps_in_run * channels;
        for run in terms.start / run_length..terms.end.div_ceil(run_length) {
            let (tap, first) = (run * taps_in_run, run * run_length);
            let own = first.max(terms.start)..terms.end.min(first + run_length);
            let part = room
                .block(0..rows.len(), own.start - terms.start..own.end - terms.start + V::LANES);
            let down = tap / size[1] * dilation[0];
            let across = tap % size[1] * dilation[1] * channels + own.start - first;
            V::enabled(
                #[inline(always)]
                || self.fill::<V>(lines, rows.start, [down, across], part),
            );
        }
        *block
    }
}

impl<T: Float> Patches<'_, T> {
    /// Copies a run of each patch from `first` on, which is `offset` from its corner in `lines`.
    /// The rows of `runs` have a vector to spare, which may be overwritten.
    #[inline(always)]
    fn fill<V: Vector<Element = T>>(
        &self,
        lines: Matrix<T>,
        first: usize,
        offset: [usize; 2],
        runs: MatrixMut<T>,
    ) {
        let (&Images { input, channels, output, padding, .. }, stride) =
            (self.sizes, self.taps.stride);
        let mut image = first / output[1] / output[0];
        let (mut row, mut column) = (first / output[1] % output[0], first % output[1]);
        let (length, mut patch) = (runs.columns() - V::LANES, 0);
        let (whole, step) = (length.next_multiple_of(V::LANES), stride[1] * channels);
        while patch < runs.rows() {
            let line = (row * stride[0] + offset[0]).checked_add_signed(-padding[0]);
            let line = line.filter(|&it| it < input[0]).map(|it| image * input[0] + it);
            let start =
                (column * step + offset[1]).cast_signed() - padding[1] * channels.cast_signed();
            let room = lines.columns().checked_sub(start.cast_unsigned().saturating_add(whole));
            let count = if let (Some(line), Some(room)) = (line, room) {
                let count = (room / step + 1).min(output[1] - column).min(runs.rows() - patch);
                let pixels = lines.block(line..line + 1, start.cast_unsigned()..lines.columns());
                let pixels = pixels.folded_row(0, [count, whole], step);
                by_rows::<V>(pixels, runs.block(patch..patch + count, 0..whole));
                count
            } else {
                let run = runs.block(patch..patch + 1, 0..length);
                fill_at_edge::<V>(
                    line.map(|it| lines.block(it..it + 1, 0..lines.columns())),
                    start,
                    run,
                );
                1
            };
            (patch, column) = (patch + count, column + count);
            if column == output[1] {
                (row, column) = (row + 1, 0);
            }
            if row == output[0] {
                (image, row) = (image + 1, 0);
            }
        }
    }
}

/// Copies from `start` on, with zeros for what is outside the line.
#[inline(always)]
fn fill_at_edge<V: Vector>(
    line: Option<Matrix<V::Element>>,
    start: isize,
    run: MatrixMut<V::Element>,
) {
    let length = run.columns().cast_signed();
    let inside =
        line.map_or(0..0, |it| (-start).max(0)..(it.columns().cast_signed() - start).min(length));
    if inside != (0..length) {
        for at in (0..run.columns()).step_by(V::LANES) {
            run.store(0, at, V::zero());
        }
    }
    if let Some(line) = line.filter(|_| !inside.is_empty()) {
        let [from, to] =
            [start, 0].map(|by| (inside.start + by) as usize..(inside.end + by) as usize);
        by_rows::<V>(line.block(0..1, from), run.block(0..1, to));
    }
}
