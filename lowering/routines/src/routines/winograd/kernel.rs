//! Reads a kernel as it is stored.

use std::ops::Range;

use julia_lowering::KernelOrder;

use super::TAPS;
use super::transforms::{FromKernel, Transform};
use crate::routines::copy::copy;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::vector::Vector;

pub(super) struct Kernel<'a, T> {
    pub weights: &'a [T],
    pub channels: usize,
    pub outputs: usize,
    pub order: KernelOrder,
}

/// The largest and the sum of the magnitudes of each output's weights.
#[derive(Clone, Copy)]
pub(super) struct WeightSizes<V> {
    pub peak: V,
    pub total: V,
}

impl<T: Copy> Kernel<'_, T> {
    /// Where a window's tap is among the nine that are stored.
    pub(super) fn place(&self, tap: usize) -> usize {
        if self.order.is_flipped { TAPS - 1 - tap } else { tap }
    }

    pub(super) fn taps(&self, channel: usize, output: usize) -> &[T; TAPS] {
        &self.weights.as_chunks().0[match self.order.is_transposed {
            true => channel * self.outputs + output,
            false => output * self.channels + channel,
        }]
    }

    /// Some weights, with a row for each output, or each channel if the kernel is transposed.
    pub(super) fn block(&self, channels: Range<usize>, outputs: Range<usize>) -> Matrix<'_, T> {
        let (sizes, rows, pairs) = match self.order.is_transposed {
            true => ([self.channels, TAPS * self.outputs], channels, outputs),
            false => ([self.outputs, TAPS * self.channels], outputs, channels),
        };
        Matrix::row_major(self.weights, sizes).block(rows, TAPS * pairs.start..TAPS * pairs.end)
    }

    /// Gives `taps` nine rows for each channel, and a column for each output.
    pub(super) fn gather<V: Vector<Element = T>>(
        &self,
        channels: Range<usize>,
        outputs: Range<usize>,
        taps: MatrixMut<T>,
    ) {
        if !self.order.is_transposed {
            return copy::<V>(self.block(channels, outputs).transposed(), taps);
        }
        let all = Matrix::row_major(self.weights, [self.channels * self.outputs, TAPS]);
        for (at, channel) in channels.enumerate() {
            let first = channel * self.outputs;
            let block = all.block(first + outputs.start..first + outputs.end, 0..TAPS);
            copy::<V>(block.transposed(), taps.block(TAPS * at..TAPS * (at + 1), 0..V::PANEL));
        }
    }

    /// Also takes the weights into the `sizes` of their vector of outputs.
    pub(super) fn transform<V: Vector<Element = T>>(
        &self,
        taps: Matrix<T>,
        planes: MatrixMut<T>,
        sizes: &mut [WeightSizes<V>],
    ) {
        let is_flipped = self.order.is_flipped;
        V::enabled(
            #[inline(always)]
            move || {
                for channel in 0..taps.rows() / TAPS {
                    let taps = taps.block(TAPS * channel..taps.rows(), 0..taps.columns());
                    for (output, sizes) in (0..taps.columns()).step_by(V::LANES).zip(&mut *sizes) {
                        let mut square = [[V::zero(); 3]; 3];
                        taps.load_rows(output, square.as_flattened_mut());
                        for [a, b, c] in square {
                            let (a, b, c) = (a.abs(), b.abs(), c.abs());
                            sizes.peak = sizes.peak.larger(a.larger(b).larger(c));
                            sizes.total = sizes.total.add(a.add(b).add(c));
                        }
                        if is_flipped {
                            square = super::flipped(square);
                        }
                        let points = FromKernel::of_square(&square);
                        planes.store_rows(channel * V::PANEL + output, points.as_flattened());
                    }
                }
            },
        );
    }
}
