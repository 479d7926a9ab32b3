//! Products with weights of 4 to 16 bits, which are widened and scaled as they are read.

use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
use std::ops::Range;

use julia_lowering::{NarrowProduct, Scales, WeightFormat};

use super::blocked::{BLOCK_TERMS, Blocks, Left, Right};
use super::thin::RUNS;
use super::turned::{self, multiply_turned};
use super::{Method, split};
use crate::Pool;
use crate::routines::Outcome;
use crate::routines::copy::copy;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::multiply::Panels;
use crate::routines::registers::STRIP_ROWS;
use crate::routines::split::chunks;
use crate::routines::upcoming::{LINE_BYTES, Upcoming};
use crate::routines::vector::MOST_LANES;
use crate::routines::widening::{Widening, bytes_of};

/// How far ahead a line is fetched. The processor stops at the end of each page.
const PREFETCHED_BYTES: usize = 768;

pub(in crate::routines) fn multiply<V: Widening>(
    product: &NarrowProduct,
    left: &[f32],
    right: (&[u8], &[f32]),
    result: &mut [f32],
    pool: &dyn Pool,
) -> Outcome {
    let in_format = match product.format as usize {
        0 => in_format::<V, 0>,
        1 => in_format::<V, 1>,
        2 => in_format::<V, 2>,
        3 => in_format::<V, 3>,
        _ => in_format::<V, 4>,
    };
    in_format(product, left, right, result, pool)
}

fn in_format<V: Widening, const FORMAT: usize>(
    product: &NarrowProduct,
    left: &[f32],
    (bytes, scales): (&[u8], &[f32]),
    result: &mut [f32],
    pool: &dyn Pool,
) -> Outcome {
    let &NarrowProduct { rows, columns, depth, is_transposed, .. } = product;
    let Scales { block, steps } = product.scales.unwrap_or(Scales { block: depth, steps: [0, 0] });
    assert!(bytes.len() >= columns * depth * Weights::<FORMAT>::BYTES, "an array is too short");
    assert!(block == depth || block.is_multiple_of(Scales::GRAIN));
    let method = match (rows, is_transposed) {
        (1, false) => Method::ByRows,
        (1 | 2, true) => Method::ByColumns,
        (_, true) if turned::suits::<V>(rows, columns, depth) => Method::Turned,
        _ => Method::Blocked,
    };
    split::<V>(method, [1, rows, columns, depth], pool).run(result, pool, &|task, sums| {
        let scales = product.scales.map(|_| Matrix::new(scales, [depth / block, columns], steps));
        let line = if is_transposed { depth } else { columns };
        let weights = Weights::<FORMAT> { bytes, columns, line, is_transposed, scales, block };
        let left = Matrix::row_major(left, [rows, depth]);
        match method {
            Method::ByRows => weights.weighted_sum::<V>(left, [&task.depth, &task.columns], sums),
            Method::ByColumns => {
                weights.inner_products::<V>(left, [&task.depth, &task.columns], sums)
            }
            Method::Turned => return multiply_turned::<V>(left, &weights, task, sums),
            Method::Blocked => {
                return Blocks { left: &left, right: weights, is_symmetric: false, epilogue: None }
                    .multiply::<V>(task, sums);
            }
        }
        Ok(())
    })
}

/// `FORMAT` is an index into [`WeightFormat::ALL`].
#[derive(Clone, Copy)]
struct Weights<'a, const FORMAT: usize> {
    bytes: &'a [u8],
    columns: usize,
    /// How many weights lie in a row in memory: a column's if it is transposed, and else a term's.
    line: usize,
    is_transposed: bool,
    /// Of [blocks, columns].
    scales: Option<Matrix<'a, f32>>,
    block: usize,
}

impl<const FORMAT: usize> Weights<'_, FORMAT> {
    const BYTES: usize = bytes_of(WeightFormat::ALL[FORMAT]);

    /// Some weights of one line.
    #[inline(always)]
    fn part(&self, line: usize, range: &Range<usize>) -> &[u8] {
        &self.bytes[(line * self.line + range.start) * Self::BYTES..][..range.len() * Self::BYTES]
    }

    /// As many as a vector holds, from this one on. Any other lanes are zero.
    #[inline(always)]
    fn load<V: Widening>(part: &[u8], first: usize) -> V {
        let (rest, mut padded) = (&part[first * Self::BYTES..], [0; 2 * MOST_LANES]);
        if rest.len() >= V::LANES * Self::BYTES {
            // SAFETY: it has that many.
            return unsafe { Self::load_whole(rest, 0) };
        }
        padded[..rest.len()].copy_from_slice(rest);
        // SAFETY: likewise.
        unsafe { Self::load_whole(&padded, 0) }
    }

    /// # Safety
    /// The part has a whole vector from there on.
    #[inline(always)]
    unsafe fn load_whole<V: Widening>(part: &[u8], first: usize) -> V {
        // SAFETY: the caller's promise.
        unsafe { V::widened(WeightFormat::ALL[FORMAT], part.as_ptr().add(first * Self::BYTES)) }
    }

    #[inline(always)]
    fn prefetch<const CACHE: i32>(part: &[u8], byte: usize) {
        // SAFETY: a prefetch may have any address.
        unsafe { _mm_prefetch::<CACHE>(part.as_ptr().wrapping_add(byte).cast()) }
    }

    /// The parts of a range that share a scale, each with the number of its block.
    #[inline(always)]
    fn blocks(&self, terms: &Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (block, Range { start, end }) = (self.block, terms.clone());
        let numbers = start / block..end.div_ceil(block);
        numbers
            .map(move |number| (number, start.max(number * block)..end.min((number + 1) * block)))
    }

    /// For one row, and weights that are not transposed.
    fn weighted_sum<V: Widening>(
        self,
        left: Matrix<f32>,
        [terms, columns]: [&Range<usize>; 2],
        result: MatrixMut<f32>,
    ) {
        V::enabled(
            #[inline(always)]
            || {
                for column in (0..columns.len()).step_by(V::LANES) {
                    result.store(0, column, V::zero());
                }
                for (number, terms) in self.blocks(terms) {
                    let scales =
                        self.scales.map(|it| it.block(number..number + 1, columns.clone()));
                    // As in `thin`, the lines that are taken together lie far apart.
                    let gap = terms.len() / RUNS;
                    for first in terms.start..terms.start + gap {
                        self.add_lines::<V, RUNS>(left, [first, gap], columns, scales, result);
                    }
                    for term in terms.start + gap * RUNS..terms.end {
                        self.add_lines::<V, 1>(left, [term, 1], columns, scales, result);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_lines<V: Widening, const COUNT: usize>(
        &self,
        left: Matrix<f32>,
        [first, gap]: [usize; 2],
        columns: &Range<usize>,
        scales: Option<Matrix<f32>>,
        result: MatrixMut<f32>,
    ) {
        let (mut lines, mut factors) = ([&[][..]; COUNT], [V::zero(); COUNT]);
        for at in 0..COUNT {
            let term = first + at * gap;
            (lines[at], factors[at]) = (self.part(term, columns), V::splat(left.get(0, term)));
        }
        let at_once = LINE_BYTES / Self::BYTES;
        let whole = columns.len() / at_once * at_once;
        for start in (0..whole).step_by(at_once) {
            for line in lines {
                Self::prefetch::<_MM_HINT_T1>(line, (self.line + start) * Self::BYTES);
            }
            let scales = scales.map(|it| it.block(0..1, start..start + at_once));
            let result = result.block(0..1, start..start + at_once);
            for vector in 0..at_once / V::LANES {
                let (mut sum, column) = (V::zero(), vector * V::LANES);
                for (line, factor) in lines.iter().zip(factors) {
                    // SAFETY: each line is as long as the columns.
                    sum = factor.mul_add(unsafe { Self::load_whole(line, start + column) }, sum);
                }
                add_scaled(sum, scales, result, column);
            }
        }
        for column in (whole..columns.len()).step_by(V::LANES) {
            let mut sum = V::zero();
            for (line, factor) in lines.iter().zip(factors) {
                sum = factor.mul_add(Self::load(line, column), sum);
            }
            add_scaled(sum, scales, result, column);
        }
    }

    /// For transposed weights.
    fn inner_products<V: Widening>(
        self,
        left: Matrix<f32>,
        [terms, columns]: [&Range<usize>; 2],
        result: MatrixMut<f32>,
    ) {
        V::enabled(
            #[inline(always)]
            || {
                // The columns that are taken together lie far apart, so each is one long run.
                let gap = columns.len().div_ceil(RUNS);
                for first in 0..gap {
                    let mut group = [0; RUNS];
                    for (at, column) in group.iter_mut().enumerate() {
                        *column = (columns.start + first + at * gap).min(columns.end - 1);
                    }
                    for row in 0..left.rows() {
                        let sums =
                            self.sums::<V>(left.block(row..row + 1, 0..terms.end), terms, group);
                        for (column, sum) in (first..columns.len()).step_by(gap).zip(sums) {
                            result.block(row..row + 1, column..column + 1).store(0, 0, sum.total());
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn sums<V: Widening>(
        &self,
        row: Matrix<f32>,
        terms: &Range<usize>,
        columns: [usize; RUNS],
    ) -> [V; RUNS] {
        let (mut lines, mut totals) = ([&[][..]; RUNS], [V::zero(); RUNS]);
        for (line, &column) in lines.iter_mut().zip(&columns) {
            *line = self.part(column, &(0..terms.end));
        }
        for (number, terms) in self.blocks(terms) {
            let (mut sums, mut term) = ([V::zero(); RUNS], terms.start);
            while term + V::LANES <= terms.end {
                // SAFETY: the row and the lines go on to the end of the terms.
                let factors = unsafe { V::load(row.address(0, term), V::LANES) };
                for (sum, line) in sums.iter_mut().zip(lines) {
                    // SAFETY: likewise.
                    *sum = factors.mul_add(unsafe { Self::load_whole(line, term) }, *sum);
                }
                Self::prefetch::<_MM_HINT_T0>(
                    lines[term / V::LANES % RUNS],
                    term * Self::BYTES + PREFETCHED_BYTES,
                );
                term += V::LANES;
            }
            // Only the last block can end within a vector.
            for (sum, line) in sums.iter_mut().zip(lines).filter(|_| term < terms.end) {
                *sum = row.load::<V>(0, term).mul_add(Self::load(line, term), *sum);
            }
            for ((total, sum), column) in totals.iter_mut().zip(sums).zip(columns) {
                let scale = self.scales.map_or(1., |it| it.get(number, column));
                *total = sum.mul_add(V::splat(scale), *total);
            }
        }
        totals
    }

    /// Writes some columns, each into a row. The terms start at the start of a vector.
    fn widen_columns<V: Widening>(
        self,
        terms: &Range<usize>,
        columns: Range<usize>,
        rows: MatrixMut<f32>,
    ) {
        const AHEAD: usize = 2 * STRIP_ROWS;
        assert!(rows.rows() >= columns.len() && rows.columns() >= terms.len());
        V::enabled(
            #[inline(always)]
            || {
                for (row, column) in columns.enumerate() {
                    let line = self.part(column, terms);
                    for (number, part) in self.blocks(terms) {
                        let scale = V::splat(self.scales.map_or(1., |it| it.get(number, column)));
                        let (mut at, end) = (part.start - terms.start, part.end - terms.start);
                        Self::prefetch::<_MM_HINT_T1>(line, (AHEAD * self.line + at) * Self::BYTES);
                        while at + V::LANES <= end {
                            // SAFETY: the line and the row go on to the end of the terms.
                            unsafe {
                                let weights = Self::load_whole::<V>(line, at).mul(scale);
                                weights.store(rows.address(row, at).cast_mut(), V::LANES);
                            }
                            at += V::LANES;
                        }
                        if at < end {
                            rows.store(row, at, Self::load::<V>(line, at).mul(scale));
                        }
                    }
                }
            },
        );
    }

    /// For weights that are not transposed.
    fn widen_terms<V: Widening>(
        self,
        terms: &Range<usize>,
        columns: &Range<usize>,
        panels: MatrixMut<f32>,
    ) {
        V::enabled(
            #[inline(always)]
            || {
                for (number, part) in self.blocks(terms) {
                    let scales =
                        self.scales.map(|it| it.block(number..number + 1, columns.clone()));
                    for term in part {
                        let (line, start) =
                            (self.part(term, columns), (term - terms.start) * V::PANEL);
                        for column in (0..columns.len()).step_by(V::LANES) {
                            let mut weights = Self::load::<V>(line, column);
                            if let Some(scales) = scales {
                                weights = weights.mul(scales.load(0, column));
                            }
                            panels.store(column / V::PANEL, start + column % V::PANEL, weights);
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn add_scaled<V: Widening>(
    sum: V,
    scales: Option<Matrix<f32>>,
    result: MatrixMut<f32>,
    column: usize,
) {
    let before = result.load(0, column);
    let total = match scales {
        Some(scales) => sum.mul_add(scales.load(0, column), before),
        None => sum.add(before),
    };
    result.store(0, column, total);
}

impl<V: Widening, const FORMAT: usize> Right<V> for Weights<'_, FORMAT> {
    fn columns(&self) -> usize {
        self.columns
    }

    fn upcoming(&self, terms: Range<usize>, columns: Range<usize>) -> Upcoming {
        let (lines, part) = if self.is_transposed { (columns, terms) } else { (terms, columns) };
        let all = Matrix::row_major(self.bytes, [lines.end, self.line * Self::BYTES]);
        Upcoming::of(all.block(lines, part.start * Self::BYTES..part.end * Self::BYTES))
    }

    fn panels<'a>(
        &'a self,
        terms: Range<usize>,
        columns: Range<usize>,
        panels: MatrixMut<'a, f32>,
    ) -> Panels<'a, f32> {
        let packed = Panels::packed::<V>(*panels, terms.len());
        if !self.is_transposed {
            self.widen_terms::<V>(&terms, &columns, panels);
            return packed;
        }
        const WIDTH: usize = BLOCK_TERMS + MOST_LANES;
        let mut room = [0.; MOST_LANES * WIDTH];
        let rows = MatrixMut::new(&mut room, [MOST_LANES, WIDTH], WIDTH);
        let skipped = terms.start % V::LANES;
        for group in chunks(0..columns.len(), V::LANES) {
            let own = columns.start + group.start..columns.start + group.end;
            self.widen_columns::<V>(&(terms.start - skipped..terms.end), own, rows);
            let panel =
                panels.folded_row(group.start / V::PANEL, [terms.len(), V::PANEL], V::PANEL);
            let target = panel.block(0..terms.len(), group.start % V::PANEL..V::PANEL);
            copy::<V>(
                rows.block(0..group.len(), skipped..skipped + terms.len()).transposed(),
                target,
            );
        }
        packed
    }
}

/// For transposed weights, whose columns are then the rows.
impl<V: Widening, const FORMAT: usize> Left<V> for Weights<'_, FORMAT> {
    fn fetch<'a>(
        &'a self,
        rows: Range<usize>,
        terms: Range<usize>,
        room: MatrixMut<'a, f32>,
    ) -> Matrix<'a, f32> {
        let widened = room.block(0..rows.len(), 0..terms.len());
        self.widen_columns::<V>(&terms, rows, widened);
        *widened
    }
}
