//! The matrix that has the patch under a convolution's window in each row, a block at a time.

use std::ops::Range;

use julia_lowering::{Images, Taps};

use super::blocked::Left;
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
        let block = room.folded_row(0, [rows.len(), terms.len()], terms.len());
        let (Images { input, channels, .. }, Taps { size, dilation, .. }) = (self.sizes, self.taps);
        let lines =
            Matrix::row_major(self.images, [self.sizes.batch * input[0], input[1] * channels]);
        // A run is the part of a patch that is contiguous in the image.
        let taps_in_run = if dilation[1] == 1 { size[1] } else { 1 };
        let run_length = taps_in_run * channels;
        for run in terms.start / run_length..terms.end.div_ceil(run_length) {
            let (tap, first) = (run * taps_in_run, run * run_length);
            let own = first.max(terms.start)..terms.end.min(first + run_length);
            let part = block.block(0..rows.len(), own.start - terms.start..own.end - terms.start);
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
        let length = runs.columns() as isize;
        for patch in 0..runs.rows() {
            let line = (row * stride[0] + offset[0]) as isize - padding[0];
            let start = ((column * stride[1]) as isize - padding[1]) * channels as isize;
            let start = start + offset[1] as isize;
            let inside = match (0..input[0] as isize).contains(&line) {
                true => (-start).max(0)..(lines.columns() as isize - start).min(length),
                false => 0..0,
            };
            if inside != (0..length) {
                for at in (0..runs.columns()).step_by(V::LANES) {
                    runs.store(patch, at, V::zero());
                }
            }
            let run = runs.block(patch..patch + 1, 0..inside.end.max(0) as usize);
            for at in inside.step_by(V::LANES) {
                let pixels: V = lines.load(image * input[0] + line as usize, (start + at) as usize);
                run.store(0, at as usize, pixels);
            }
            column += 1;
            if column == output[1] {
                (row, column) = (row + 1, 0);
            }
            if row == output[0] {
                (image, row) = (image + 1, 0);
            }
        }
    }
}
