//! Products with few rows, which wait for memory. They read the right factor once, where it lies.
//!
//! Memory is fastest when read in a few long runs. So the rows that are taken together lie far
//! apart, and each continues where one of the group before ended.

use crate::routines::copy::copy;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::multiply::{Panels, multiply, multiply_panels};
use crate::routines::registers::Write;
use crate::routines::upcoming::Upcoming;
use crate::routines::vector::Vector;
use crate::routines::{Outcome, scratch};

pub(super) const MOST_ROWS_BY_ROWS: usize = 4;
/// So that the sums stay in the cache.
pub(super) const MOST_COLUMNS_BY_ROWS: usize = 4096;
pub(super) const MOST_ROWS_BY_COLUMNS: usize = 4;

pub(super) const RUNS: usize = 4;
/// With several rows of sums, it pays to load and store them less often.
const RUNS_FOR_A_PANEL: usize = 8;

/// Adds up multiples of the contiguous rows of `right`.
pub(super) fn by_rows<V: Vector>(
    left: Matrix<V::Element>,
    right: Matrix<V::Element>,
    result: MatrixMut<V::Element>,
) -> Outcome {
    if left.rows() == 1 {
        weighted_sum::<V>(left.transposed(), right, result);
        return Ok(());
    }
    let gap = right.rows().div_ceil(RUNS_FOR_A_PANEL);
    scratch::with([[RUNS_FOR_A_PANEL, V::PANEL]], |[edge]| {
        for first in 0..gap {
            let weights = left.transposed().spaced_rows(first, gap).transposed();
            let terms = right.spaced_rows(first, gap);
            let (write, whole) = (Write::first(first == 0), right.columns() / V::PANEL * V::PANEL);
            if whole > 0 {
                let (panels, sums) =
                    (Panels::within::<V>(terms, None), result.block(0..left.rows(), 0..whole));
                multiply_panels::<V>(
                    weights,
                    panels,
                    sums,
                    write,
                    &mut { Upcoming::NOTHING },
                    None,
                );
            }
            if whole < right.columns() {
                copy::<V>(terms.block(0..terms.rows(), whole..right.columns()), edge);
                let sums = result.block(0..left.rows(), whole..right.columns());
                multiply::<V>(weights, *edge.block(0..terms.rows(), 0..V::PANEL), sums, write);
            }
        }
    })
}

/// `weights` is one column, and `result` one row.
fn weighted_sum<V: Vector>(
    weights: Matrix<V::Element>,
    rows: Matrix<V::Element>,
    result: MatrixMut<V::Element>,
) {
    V::enabled(
        #[inline(always)]
        move || {
            for column in (0..rows.columns()).step_by(V::LANES) {
                result.store(0, column, V::zero());
            }
            let gap = rows.rows() / RUNS;
            for first in 0..gap {
                add_rows::<V, RUNS>(weights, rows, [first, gap], result);
            }
            for row in gap * RUNS..rows.rows() {
                add_rows::<V, 1>(weights, rows, [row, 1], result);
            }
        },
    );
}

#[inline(always)]
fn add_rows<V: Vector, const COUNT: usize>(
    weights: Matrix<V::Element>,
    rows: Matrix<V::Element>,
    [first, gap]: [usize; 2],
    result: MatrixMut<V::Element>,
) {
    let rows = rows.spaced_rows(first, gap).block(0..COUNT, 0..result.columns());
    let mut factors = [V::zero(); COUNT];
    for (at, factor) in factors.iter_mut().enumerate() {
        *factor = V::splat(weights.get(first + at * gap, 0));
    }
    for column in (0..result.columns()).step_by(V::LANES) {
        let mut sum = V::zero();
        for (at, factor) in factors.iter().enumerate() {
            sum = factor.mul_add(rows.load(at, column), sum);
        }
        result.store(0, column, sum.add(result.load(0, column)));
    }
}

/// Takes inner products with the right factor's columns, the contiguous rows of `columns`.
pub(super) fn by_columns<V: Vector>(
    left: Matrix<V::Element>,
    columns: Matrix<V::Element>,
    result: MatrixMut<V::Element>,
) -> Outcome {
    if left.has_contiguous_rows() {
        inner_products::<V>(left, columns, result);
        return Ok(());
    }
    scratch::with([[left.rows(), left.columns()]], |[rows]| {
        copy::<V>(left, rows);
        inner_products::<V>(*rows, columns, result);
    })
}

fn inner_products<V: Vector>(
    left: Matrix<V::Element>,
    columns: Matrix<V::Element>,
    result: MatrixMut<V::Element>,
) {
    V::enabled(
        #[inline(always)]
        move || {
            let gap = columns.rows().div_ceil(RUNS);
            for first in 0..gap {
                let group = columns.spaced_rows(first, gap);
                let group = group.block(0..group.rows(), 0..left.columns());
                for row in 0..left.rows() {
                    let mut sums = [V::zero(); RUNS];
                    for term in (0..left.columns()).step_by(V::LANES) {
                        let weights: V = left.load(row, term);
                        for (at, sum) in sums.iter_mut().enumerate() {
                            *sum =
                                weights.mul_add(group.load(at.min(group.rows() - 1), term), *sum);
                        }
                    }
                    for (column, sum) in (first..columns.rows()).step_by(gap).zip(sums) {
                        result.block(row..row + 1, column..column + 1).store(0, 0, sum.total());
                    }
                }
            }
        },
    );
}
