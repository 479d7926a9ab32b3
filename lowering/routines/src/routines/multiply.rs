//! Cuts a product into strips of rows and panels of columns.

use super::epilogue::Epilogue;
use super::matrix::{Matrix, MatrixMut};
use super::registers::{Operands, STRIP_ROWS, TERMS_IN_A_STEP, Write};
use super::upcoming::Upcoming;
use super::vector::Vector;

/// A right factor, as a row of equal panels. Each has contiguous rows, which go on to the end of a
/// vector.
#[derive(Clone, Copy)]
pub(super) struct Panels<'a, T> {
    first: Matrix<'a, T>,
    count: usize,
    gap: usize,
    /// Where the first strip leaves each panel for the others, which costs it next to nothing.
    copies: Option<MatrixMut<'a, T>>,
}

impl<'a, T: Copy> Panels<'a, T> {
    /// Each is folded into a row.
    pub(super) fn packed<V: Vector>(rows: Matrix<'a, T>, terms: usize) -> Self {
        let first = rows.folded_row(0, [terms, V::PANEL], V::PANEL);
        Self { first, count: rows.rows(), gap: rows.steps()[0], copies: None }
    }

    /// The whole panels of a block, which get [packed](Self::packed) into any `room` on the way.
    pub(super) fn within<V: Vector>(block: Matrix<'a, T>, room: Option<MatrixMut<'a, T>>) -> Self {
        let (first, count) =
            (block.block(0..block.rows(), 0..V::PANEL), block.columns() / V::PANEL);
        let copies = room.map(|it| it.block(0..count, 0..block.rows() * V::PANEL));
        Self { first, count, gap: V::PANEL, copies }
    }

    pub(super) fn one(panel: Matrix<'a, T>) -> Self {
        Self { first: panel, count: 1, gap: 0, copies: None }
    }
}

/// How often a product of these rows, columns and terms fetches what is upcoming.
pub(super) fn steps<V: Vector>([rows, columns, terms]: [usize; 3]) -> usize {
    rows.div_ceil(STRIP_ROWS) * columns.div_ceil(V::PANEL) * (terms / TERMS_IN_A_STEP)
}

/// Writes `left * panel`.
pub(super) fn multiply<V: Vector>(
    left: Matrix<V::Element>,
    panel: Matrix<V::Element>,
    result: MatrixMut<V::Element>,
    write: Write,
) {
    multiply_panels::<V>(left, Panels::one(panel), result, write, &mut { Upcoming::NOTHING }, None);
}

/// Writes `left * right`, while what is `upcoming` comes from memory.
pub(super) fn multiply_panels<V: Vector>(
    left: Matrix<V::Element>,
    mut right: Panels<V::Element>,
    result: MatrixMut<V::Element>,
    write: Write,
    upcoming: &mut Upcoming,
    epilogue: Option<&Epilogue<V::Element>>,
) {
    let (terms, columns) = (left.columns(), result.columns());
    assert!(left.rows() >= result.rows() && terms == right.first.rows());
    assert!(right.first.has_contiguous_rows() && columns <= right.count * V::PANEL);
    assert!(right.first.columns() >= columns.min(V::PANEL).next_multiple_of(V::LANES));
    assert!(right.copies.is_none() || columns == right.count * V::PANEL);
    assert!(epilogue.is_none_or(|it| it.covers(*result)));
    let strips = result.rows().div_ceil(STRIP_ROWS);
    // As even as can be, with the taller ones first.
    let (height, taller) = (result.rows() / strips, result.rows() % strips);
    let mut strip = 0;
    while strip < strips {
        let copies = right.copies.filter(|_| strips > 1);
        let end = if copies.is_some() {
            1
        } else if strip < taller {
            taller
        } else {
            strips
        };
        let (row, rows) =
            (strip * height + strip.min(taller), height + usize::from(strip < taller));
        let whole = columns / V::PANEL;
        for (panels, columns) in [(0..whole, V::PANEL), (whole..whole + 1, columns % V::PANEL)] {
            if panels.len() * columns == 0 {
                continue;
            }
            let operands = Operands {
                left: left.address(row, 0),
                left_steps: left.steps(),
                panel: right.first.address(0, panels.start * right.gap),
                panel_steps: [right.gap, right.first.steps()[0]],
                copies: copies.map(|it| (it.address(0, 0).cast_mut(), it.steps()[0])),
                result: result.address(0, 0).cast_mut(),
                result_step: result.steps()[0],
                corner: [row, panels.start * V::PANEL],
                counts: [end - strip, panels.len()],
                columns,
                terms,
                write,
                epilogue,
            };
            // SAFETY: the assertions cover these strips and panels.
            unsafe { operands.multiply::<V>(rows, upcoming) };
        }
        if let Some(copies) = copies {
            right = Panels::packed::<V>(*copies, terms);
        }
        strip = end;
    }
}
