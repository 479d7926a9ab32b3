//! The general product. The right factor is taken a block at a time, as panels that stay in the
//! second cache while the rows of the left pass over them. The next block comes from memory meanwhile.

use std::ops::Range;

use crate::routines::copy::copy;
use crate::routines::epilogue::Epilogue;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::multiply::{Panels, multiply_panels, steps};
use crate::routines::registers::{STRIP_ROWS, Write};
use crate::routines::split::{Task, chunks, even_parts};
use crate::routines::upcoming::Upcoming;
use crate::routines::vector::{Float, MOST_LANES, Vector};
use crate::routines::{Outcome, scratch};

/// The cache also holds where it was copied from, and the next.
const BLOCK_BYTES: usize = 64 << 10;
pub(super) const BLOCK_TERMS: usize = 384;
const BLOCK_ROWS: usize = 40 * STRIP_ROWS;

/// A left factor.
pub(super) trait Left<V: Vector> {
    /// A block of it, which may be put in `room`.
    fn fetch<'a>(
        &'a self,
        rows: Range<usize>,
        terms: Range<usize>,
        room: MatrixMut<'a, V::Element>,
    ) -> Matrix<'a, V::Element>;
}

impl<T: Copy, V: Vector<Element = T>> Left<V> for Matrix<'_, T> {
    fn fetch<'a>(
        &'a self,
        rows: Range<usize>,
        terms: Range<usize>,
        room: MatrixMut<'a, T>,
    ) -> Matrix<'a, T> {
        let block = self.block(rows, terms);
        if block.has_contiguous_rows() {
            return block;
        }
        copy::<V>(block, room);
        *room.block(0..block.rows(), 0..block.columns())
    }
}

/// A right factor.
pub(super) trait Right<V: Vector> {
    fn columns(&self) -> usize;

    /// A block of it, whose panels may be put in the rows of `room`. It starts with a panel.
    fn panels<'a>(
        &'a self,
        terms: Range<usize>,
        columns: Range<usize>,
        room: MatrixMut<'a, V::Element>,
    ) -> Panels<'a, V::Element>;

    fn upcoming(&self, terms: Range<usize>, columns: Range<usize>) -> Upcoming;
}

pub(super) struct Blocks<'a, L, R, T> {
    pub left: &'a L,
    pub right: R,
    /// Whether what is below the diagonal may be left out.
    pub is_symmetric: bool,
    pub epilogue: Option<Epilogue<'a, T>>,
}

impl<L, R, T: Float> Blocks<'_, L, R, T> {
    pub(super) fn multiply<V: Vector<Element = T>>(
        &self,
        task: &Task,
        result: MatrixMut<T>,
    ) -> Outcome
    where
        L: Left<V>,
        R: Right<V>,
    {
        let length = task.depth.len().div_ceil(task.depth.len().div_ceil(BLOCK_TERMS));
        let width = (BLOCK_BYTES / size_of::<T>() / length / V::PANEL).max(1) * V::PANEL;
        let width = width.min(task.columns.len().next_multiple_of(V::PANEL));
        let height = task.rows.len().min(BLOCK_ROWS);
        let blocks = even_parts(task.rows.clone(), BLOCK_ROWS).flat_map(|rows| {
            even_parts(task.depth.clone(), BLOCK_TERMS).flat_map(move |terms| {
                let rows = rows.clone();
                chunks(task.columns.clone(), width).map(move |it| [rows.clone(), it, terms.clone()])
            })
        });
        let is_needed =
            |[rows, columns, _]: &[Range<usize>; 3]| !self.is_symmetric || columns.end > rows.start;
        // This thread's next task is likely to start there.
        let beyond = task.columns.end..self.right.columns().min(task.columns.end + width);
        let beyond = [0..0, beyond, task.depth.start..task.depth.start + length];

        let sizes = [[width / V::PANEL, length * V::PANEL], [height, length + MOST_LANES]];
        scratch::with(sizes, |[panels, room]| {
            let (mut blocks, mut left, mut fetched) =
                (blocks.filter(is_needed).peekable(), *room, None);
            while let Some([rows, columns, terms]) = blocks.next() {
                if fetched.replace([rows.start, terms.start]) != Some([rows.start, terms.start]) {
                    left = self.left.fetch(rows.clone(), terms.clone(), room);
                }
                let [_, next_columns, next_terms] = blocks.peek().unwrap_or(&beyond).clone();
                let steps = steps::<V>([rows.len(), columns.len(), terms.len()]);
                let mut upcoming = match next_columns.is_empty() {
                    true => Upcoming::NOTHING,
                    false => self.right.upcoming(next_terms, next_columns).within(steps),
                };
                let last_row = if self.is_symmetric { rows.end.min(columns.end) } else { rows.end };
                let sums = result.block(
                    rows.start - task.rows.start..last_row - task.rows.start,
                    columns.start - task.columns.start..columns.end - task.columns.start,
                );
                let epilogue = self.epilogue.filter(|_| terms.end == task.depth.end);
                let epilogue = epilogue.map(|it| it.block(rows, columns.clone()));
                let write = Write::first(terms.start == task.depth.start);
                let right = self.right.panels(terms, columns, panels);
                multiply_panels::<V>(left, right, sums, write, &mut upcoming, epilogue.as_ref());
            }
        })
    }
}

impl<V: Vector> Right<V> for Matrix<'_, V::Element> {
    fn columns(&self) -> usize {
        Matrix::columns(*self)
    }

    fn panels<'a>(
        &'a self,
        terms: Range<usize>,
        columns: Range<usize>,
        room: MatrixMut<'a, V::Element>,
    ) -> Panels<'a, V::Element> {
        let block = self.block(terms, columns);
        match block.has_contiguous_rows() && block.columns().is_multiple_of(V::PANEL) {
            true => Panels::within::<V>(block, Some(room)),
            false => pack::<V>(block, room),
        }
    }

    fn upcoming(&self, terms: Range<usize>, columns: Range<usize>) -> Upcoming {
        Upcoming::of(self.block(terms, columns))
    }
}

/// A right factor that has each of its panels in a row already.
pub(super) struct Packed<'a, T>(Matrix<'a, T>);

impl<'a, T: Copy> Packed<'a, T> {
    pub(super) fn new<V: Vector>(elements: &'a [T], depth: usize, columns: usize) -> Self {
        Self(Matrix::row_major(elements, [columns.div_ceil(V::PANEL), depth * V::PANEL]))
    }

    fn block<V: Vector>(&self, terms: Range<usize>, columns: Range<usize>) -> Matrix<'_, T> {
        let panels = columns.start / V::PANEL..columns.end.div_ceil(V::PANEL);
        self.0.block(panels, terms.start * V::PANEL..terms.end * V::PANEL)
    }
}

impl<V: Vector> Right<V> for Packed<'_, V::Element> {
    fn columns(&self) -> usize {
        self.0.rows() * V::PANEL
    }

    fn panels<'a>(
        &'a self,
        terms: Range<usize>,
        columns: Range<usize>,
        _: MatrixMut<'a, V::Element>,
    ) -> Panels<'a, V::Element> {
        Panels::packed::<V>(self.block::<V>(terms.clone(), columns), terms.len())
    }

    fn upcoming(&self, terms: Range<usize>, columns: Range<usize>) -> Upcoming {
        Upcoming::of(self.block::<V>(terms, columns))
    }
}

/// Puts each panel of a block in a row of `room`.
pub(super) fn pack<'a, V: Vector>(
    block: Matrix<V::Element>,
    room: MatrixMut<'a, V::Element>,
) -> Panels<'a, V::Element> {
    for (at, columns) in chunks(0..block.columns(), V::PANEL).enumerate() {
        let panel = room.folded_row(at, [block.rows(), V::PANEL], V::PANEL);
        copy::<V>(block.block(0..block.rows(), columns), panel);
    }
    Panels::packed::<V>(*room, block.rows())
}
