//! The elementwise work that follows a convolution, done while its sums are in registers.

use std::ops::Range;

use super::matrix::{Matrix, MatrixMut};
use super::vector::Vector;

/// See [`julia_lowering::Routine::Convolution`].
#[derive(Clone, Copy)]
pub(super) struct Epilogue<'a, T> {
    factors: Matrix<'a, T>,
    addend: Option<Matrix<'a, T>>,
}

impl<'a, T: Copy> Epilogue<'a, T> {
    /// `operands` are those after the kernel, and `sizes` the result's.
    pub(super) fn of(operands: &[&'a [T]], sizes: [usize; 2]) -> Option<Self> {
        let factors = Matrix::row_major(operands.first()?, [4, sizes[1]]);
        Some(Self { factors, addend: operands.get(1).map(|it| Matrix::row_major(it, sizes)) })
    }

    #[inline(always)]
    pub(super) fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let factors = self.factors.block(0..4, columns.clone());
        Self { factors, addend: self.addend.map(|it| it.block(rows, columns)) }
    }

    pub(super) fn covers(&self, result: Matrix<T>) -> bool {
        self.factors.columns() >= result.columns()
            && self.addend.is_none_or(|it| it.rows() >= result.rows())
    }

    #[inline(always)]
    pub(super) fn addend(&self) -> Option<Matrix<'a, T>> {
        self.addend
    }

    /// For a vector of sums in each of some rows, of which this many lanes count.
    ///
    /// # Safety
    /// It has those elements.
    #[inline(always)]
    pub(super) unsafe fn finish<V: Vector<Element = T>, const COUNT: usize>(
        &self,
        mut sums: [V; COUNT],
        rows: impl Fn(usize) -> usize,
        column: usize,
        lanes: usize,
    ) -> [V; COUNT] {
        // SAFETY: the caller's promise.
        unsafe {
            let mut factors = [V::zero(); 4];
            for (row, factor) in factors.iter_mut().enumerate() {
                *factor = V::load(self.factors.address(row, 0).add(column), lanes);
            }
            let [before, scale, after, floor] = factors;
            for sum in &mut sums {
                *sum = sum.add(before).mul(scale).add(after);
            }
            if let Some(addend) = self.addend {
                for (at, sum) in sums.iter_mut().enumerate() {
                    *sum = sum.add(V::load(addend.address(rows(at), 0).add(column), lanes));
                }
            }
            for sum in &mut sums {
                *sum = sum.at_least(floor);
            }
        }
        sums
    }

    /// For sums that are stored already.
    pub(super) fn apply<V: Vector<Element = T>>(self, result: MatrixMut<T>) {
        assert!(self.covers(*result));
        V::enabled(
            #[inline(always)]
            move || {
                for row in 0..result.rows() {
                    for column in (0..result.columns()).step_by(V::LANES) {
                        let (sums, lanes) =
                            ([result.load::<V>(row, column)], result.columns() - column);
                        // SAFETY: it covers the result.
                        let [value] = unsafe { self.finish(sums, |_| row, column, lanes) };
                        result.store(row, column, value);
                    }
                }
            },
        );
    }
}
