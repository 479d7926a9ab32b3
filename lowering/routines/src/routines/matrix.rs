//! Views of memory as matrices. Every element of a view is inside the slice that it came from.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use super::vector::Vector;

#[derive(Clone, Copy)]
pub(super) struct Matrix<'a, T> {
    start: *const T,
    sizes: [usize; 2],
    steps: [usize; 2],
    elements: PhantomData<&'a [T]>,
}

/// Has contiguous rows, and like a slice of `Cell`s may be written through any copy in one thread.
#[derive(Clone, Copy)]
pub(super) struct MatrixMut<'a, T>(Matrix<'a, T>);

impl<'a, T: Copy> Matrix<'a, T> {
    pub(super) fn new(elements: &'a [T], sizes: [usize; 2], steps: [usize; 2]) -> Self {
        Self::over(elements, sizes, steps)
    }

    pub(super) fn row_major(elements: &'a [T], sizes: [usize; 2]) -> Self {
        Self::new(elements, sizes, [sizes[1], 1])
    }

    #[inline(always)]
    fn over(elements: *const [T], sizes: [usize; 2], steps: [usize; 2]) -> Self {
        let reach = |axis: usize| sizes[axis].saturating_sub(1).saturating_mul(steps[axis]);
        assert!(reach(0).saturating_add(reach(1)) < elements.len(), "an array is too short");
        Self { start: elements.cast(), sizes, steps, elements: PhantomData }
    }

    pub(super) fn rows(self) -> usize {
        self.sizes[0]
    }

    pub(super) fn columns(self) -> usize {
        self.sizes[1]
    }

    pub(super) fn steps(self) -> [usize; 2] {
        self.steps
    }

    pub(super) fn has_contiguous_rows(self) -> bool {
        self.steps[1] == 1
    }

    pub(super) fn transposed(mut self) -> Self {
        self.sizes.reverse();
        self.steps.reverse();
        self
    }

    #[inline(always)]
    pub(super) fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= self.rows() && columns.end <= self.columns());
        let start = self.address(rows.start, columns.start);
        Self { start, sizes: [rows.len(), columns.len()], ..self }
    }

    /// The rows `first`, `first + gap`, and so on.
    #[inline(always)]
    pub(super) fn spaced_rows(self, first: usize, gap: usize) -> Self {
        let rest = self.block(first..self.rows(), 0..self.columns());
        let sizes = [rest.rows().div_ceil(gap), self.columns()];
        Self { sizes, steps: [self.steps[0] * gap, self.steps[1]], ..rest }
    }

    /// The start of one contiguous row, as a matrix with rows that are `step` apart.
    #[inline(always)]
    pub(super) fn folded_row(self, row: usize, sizes: [usize; 2], step: usize) -> Self {
        assert!(row < self.rows() && self.has_contiguous_rows());
        let row = std::ptr::slice_from_raw_parts(self.address(row, 0), self.columns());
        Self::over(row, sizes, [step, 1])
    }

    #[inline(always)]
    pub(super) fn address(self, row: usize, column: usize) -> *const T {
        self.start.wrapping_add(row * self.steps[0] + column * self.steps[1])
    }

    #[inline(always)]
    pub(super) fn get(self, row: usize, column: usize) -> T {
        assert!(row < self.rows() && column < self.columns());
        // SAFETY: it is in the view.
        unsafe { *self.address(row, column) }
    }

    /// Starts bringing an element into the cache. It need not be in the view.
    #[inline(always)]
    pub(super) fn prefetch(self, row: usize, column: usize) {
        // SAFETY: a prefetch may have any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(self.address(row, column).cast()) }
    }

    /// As much of a contiguous row as a vector holds, from this column on.
    #[inline(always)]
    pub(super) fn load<V: Vector<Element = T>>(self, row: usize, column: usize) -> V {
        assert!(row < self.rows() && column < self.columns() && self.has_contiguous_rows());
        // SAFETY: the rest of the row is in the view.
        unsafe { V::load(self.address(row, column), self.columns() - column) }
    }

    /// A whole vector from each of the first rows.
    #[inline(always)]
    pub(super) fn load_rows<V: Vector<Element = T>>(self, column: usize, vectors: &mut [V]) {
        let block = self.block(0..vectors.len(), column..column + V::LANES);
        assert!(block.has_contiguous_rows() && block.columns() == V::LANES);
        for (row, vector) in vectors.iter_mut().enumerate() {
            // SAFETY: the block has this row.
            *vector = unsafe { V::load(block.address(row, 0), V::LANES) };
        }
    }
}

impl<'a, T: Copy> MatrixMut<'a, T> {
    pub(super) fn new(elements: &'a mut [T], sizes: [usize; 2], step: usize) -> Self {
        Self(Matrix::over(std::ptr::from_mut(elements), sizes, [step, 1]))
    }

    #[inline(always)]
    pub(super) fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        Self(self.0.block(rows, columns))
    }

    /// See [`Matrix::spaced_rows`].
    pub(super) fn spaced_rows(self, first: usize, gap: usize) -> Self {
        Self(self.0.spaced_rows(first, gap))
    }

    /// See [`Matrix::folded_row`].
    #[inline(always)]
    pub(super) fn folded_row(self, row: usize, sizes: [usize; 2], step: usize) -> Self {
        Self(self.0.folded_row(row, sizes, step))
    }

    /// Writes as much of a vector as the row has room for.
    #[inline(always)]
    pub(super) fn store<V: Vector<Element = T>>(self, row: usize, column: usize, vector: V) {
        assert!(row < self.rows() && column < self.columns());
        // SAFETY: the rest of the row is in the view.
        unsafe { vector.store(self.address(row, column).cast_mut(), self.columns() - column) }
    }

    /// The inverse of [`Matrix::load_rows`].
    #[inline(always)]
    pub(super) fn store_rows<V: Vector<Element = T>>(self, column: usize, vectors: &[V]) {
        let block = self.block(0..vectors.len(), column..column + V::LANES);
        assert!(block.columns() == V::LANES);
        for (row, vector) in vectors.iter().enumerate() {
            // SAFETY: the block has this row.
            unsafe { vector.store(block.address(row, 0).cast_mut(), V::LANES) }
        }
    }
}

impl<'a, T> Deref for MatrixMut<'a, T> {
    type Target = Matrix<'a, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// A result of which several threads write a part each.
pub(super) struct Shared<'a, T>(MatrixMut<'a, T>);

// SAFETY: see `Shared::get`.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<'a, T: Copy> Shared<'a, T> {
    pub(super) fn row_major(elements: &'a mut [T], sizes: [usize; 2]) -> Self {
        Self(MatrixMut::new(elements, sizes, sizes[1]))
    }

    /// # Safety
    /// No two threads may touch the same element.
    pub(super) unsafe fn get(&self) -> MatrixMut<'a, T> {
        self.0
    }
}
