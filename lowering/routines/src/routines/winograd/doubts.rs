//! Finds the elements of a convolution that rounding may have spoilt, and computes them directly.
//!
//! An element's error is a few units in the last place of its *scale*: the peak of its patch, times
//! that of its output's weights, times the root of the number of channels. It stands if no window
//! of its tile is faint, and it is not tiny beside that scale. A few are tiny by chance, and stand as
//! soon as their first terms prove to be of ordinary size, since a direct sum would round as much.

use std::ops::Range;

use super::forward::block_channels;
use super::kernel::{Kernel, WeightSizes};
use super::survey::Survey;
use super::tiles::{Square, Tiling, gathered};
use super::{BLOCK_PIXELS, TAPS, TILE};
use crate::routines::copy::copy;
use crate::routines::epilogue::Epilogue;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::multiply::multiply;
use crate::routines::registers::Write;
use crate::routines::split::chunks;
use crate::routines::vector::{Float, MOST_LANES, MOST_VECTORS_IN_PANEL, Vector};

/// As a share of the scale. About one element in 2,000 is below it by chance.
const TINY: f64 = 1.0 / 8192.0;
/// Where the peak of the weights is over this many times their mean, more elements count as tiny.
const WEIGHT_CONTRAST: f64 = 16.0;
/// As a share of the scale, for a sum of the terms' magnitudes.
const ORDINARY: f64 = 1.0 / 64.0;
/// With more of a vector in doubt, a product for the whole panel is faster than a sum for each.
const MOST_SINGLE_ELEMENTS: u32 = 2;

/// For one panel of outputs.
pub(super) struct Doubts<'a, V: Vector> {
    /// The scale of each output, and what is tiny for it, for a patch whose peak is 1.
    scales: [f64; MOST_VECTORS_IN_PANEL * MOST_LANES],
    floors: [V; MOST_VECTORS_IN_PANEL],
    result: MatrixMut<'a, V::Element>,
    epilogue: Option<Epilogue<'a, V::Element>>,
    pixels: Vec<Pixel>,
    /// Each with its column, and the size of terms from which it stands.
    elements: Vec<(Pixel, usize, f64)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pixel {
    row: usize,
    tile: usize,
    place_in_tile: usize,
}

impl<'a, V: Vector> Doubts<'a, V> {
    pub(super) fn new(
        weights: &[WeightSizes<V>],
        channels: usize,
        result: MatrixMut<'a, V::Element>,
        epilogue: Option<Epilogue<'a, V::Element>>,
    ) -> Self {
        let mut scales = [0.0; MOST_VECTORS_IN_PANEL * MOST_LANES];
        let mut floors = [V::zero(); MOST_VECTORS_IN_PANEL];
        V::enabled(
            #[inline(always)]
            || {
                let vectors = scales.chunks_mut(V::LANES).zip(&mut floors).zip(weights);
                for ((scales, floors), WeightSizes { peak, total }) in vectors {
                    let mut lanes = [0.0; MOST_LANES];
                    for (lane, (scale, floor)) in scales.iter_mut().zip(&mut lanes).enumerate() {
                        let contrast =
                            peak.lane(lane) * (TAPS * channels) as f64 / total.lane(lane);
                        *scale = peak.lane(lane) * (channels as f64).sqrt();
                        *floor = *scale * TINY * (contrast / WEIGHT_CONTRAST).max(1.0);
                    }
                    *floors = V::of_lanes(lanes);
                }
            },
        );
        Self { scales, floors, result, epilogue, pixels: Vec::new(), elements: Vec::new() }
    }

    /// Looks over the sums that have been written for a tile, from this column on.
    #[inline(always)]
    pub(super) fn check(
        &mut self,
        tile: usize,
        survey: &Survey,
        column: usize,
        pixels: &Square<TILE>,
        values: &[[V; TILE]; TILE],
    ) {
        let floor = self.floors[column / V::LANES].scaled(survey.peak);
        let is_even = survey.faint | survey.blank == 0;
        let lanes = (1 << V::LANES.min(self.result.columns() - column)) - 1;
        let mut any = 0;
        for &value in values.as_flattened() {
            any |= doubted_lanes(value, floor);
        }
        if any & lanes == 0 && is_even {
            return;
        }
        for (place, (pixel, &value)) in
            pixels.as_flattened().iter().zip(values.as_flattened()).enumerate()
        {
            let Some(row) = *pixel else { continue };
            let mut doubted = doubted_lanes(value, floor) & lanes;
            if survey.blank >> place & 1 == 1 {
                // Zero is right unless a weight is not finite.
                self.clear(row, column);
                doubted = V::zero().lanes_below(floor.mul(V::zero())) & lanes;
            } else if survey.faint != 0 {
                doubted = u64::MAX;
            }
            if doubted != 0 {
                let not_finite = V::zero().lanes_below(value.mul(V::zero()));
                let pixel = Pixel { row, tile, place_in_tile: place };
                self.note(pixel, survey.peak, column, [doubted, not_finite]);
            }
        }
    }

    #[inline(always)]
    fn clear(&self, row: usize, column: usize) {
        self.result.store(row, column, V::zero());
        self.finish(row, column..self.result.columns().min(column + V::LANES));
    }

    /// For sums that have been written anew.
    fn finish(&self, row: usize, columns: Range<usize>) {
        if let Some(epilogue) = self.epilogue {
            let sums = self.result.block(row..row + 1, columns.clone());
            epilogue.block(row..row + 1, columns).apply::<V>(sums);
        }
    }

    #[cold]
    fn note(&mut self, pixel: Pixel, peak: f64, first: usize, [mut doubted, not_finite]: [u64; 2]) {
        if doubted.count_ones() > MOST_SINGLE_ELEMENTS {
            return self.pixels.push(pixel);
        }
        while doubted != 0 {
            let lane = doubted.trailing_zeros() as usize;
            let ordinary = ORDINARY * peak * self.scales[first + lane];
            let enough = if not_finite >> lane & 1 == 1 { f64::INFINITY } else { ordinary };
            self.elements.push((pixel, first + lane, enough));
            doubted &= doubted - 1;
        }
    }

    /// `room` is for the taps of a block of channels, and the inputs and sums of a block of pixels.
    pub(super) fn settle(
        mut self,
        exact: &Exact<V::Element>,
        outputs: Range<usize>,
        room: [MatrixMut<V::Element>; 3],
    ) {
        let window = |pixel: Pixel| exact.patches.square_from(pixel.tile, pixel.place_in_tile);
        for &(pixel, column, enough) in &self.elements {
            if let Some(sum) = exact.element(&window(pixel), outputs.start + column, enough) {
                let element = self.result.block(pixel.row..pixel.row + 1, column..column + 1);
                element.store(0, 0, V::constant(sum));
                self.finish(pixel.row, column..column + 1);
            }
        }
        self.pixels.sort_unstable();
        self.pixels.dedup();
        let pixels: Vec<_> = self.pixels.iter().map(|&pixel| (pixel.row, window(pixel))).collect();
        for block in pixels.chunks(BLOCK_PIXELS) {
            exact.pixels::<V>(block, outputs.clone(), self.result, room);
            block.iter().for_each(|&(row, _)| self.finish(row, 0..outputs.len()));
        }
    }
}

#[inline(always)]
fn doubted_lanes<V: Vector>(value: V, floor: V) -> u64 {
    // An infinity, which may be an overflow on the way, becomes NaN.
    value.mul_add(V::zero(), value.abs()).lanes_below(floor)
}

/// The convolution by its definition.
pub(super) struct Exact<'a, T> {
    pub images: Matrix<'a, T>,
    pub patches: Tiling,
    pub kernel: &'a Kernel<'a, T>,
}

impl<T: Float> Exact<'_, T> {
    /// `None` as soon as the magnitudes of the terms add up to more than `enough`.
    fn element(&self, window: &Square<3>, output: usize, enough: f64) -> Option<f64> {
        let (mut sum, mut size) = (0.0, 0.0);
        for channel in 0..self.kernel.channels {
            let weights = self.kernel.taps(channel, output);
            let (mut own_sum, mut own_size) = (0.0, 0.0);
            for (tap, pixel) in window.as_flattened().iter().enumerate() {
                let value = pixel.map_or(0.0, |pixel| self.images.get(pixel, channel).into());
                let term = value * weights[self.kernel.place(tap)].into();
                (own_sum, own_size) = (own_sum + term, own_size + term.abs());
            }
            (sum, size) = (sum + own_sum, size + own_size);
            if size > enough {
                return None;
            }
        }
        Some(sum)
    }

    /// Writes a panel of the result's rows that have these windows.
    fn pixels<V: Vector<Element = T>>(
        &self,
        pixels: &[(usize, Square<3>)],
        outputs: Range<usize>,
        result: MatrixMut<T>,
        [taps, windows, sums]: [MatrixMut<T>; 3],
    ) {
        let sums = sums.block(0..pixels.len(), 0..outputs.len());
        for channels in chunks(0..self.kernel.channels, block_channels::<V>()) {
            self.kernel.gather::<V>(channels.clone(), outputs.clone(), taps);
            let taps = taps.block(0..TAPS * channels.len(), 0..V::PANEL);
            let images = self.images.block(0..self.images.rows(), channels.clone());
            for tap in 0..TAPS {
                let sources = pixels.iter().map(|(_, window)| window.as_flattened()[tap]);
                multiply::<V>(
                    gathered::<V>(images, sources, windows),
                    *taps.spaced_rows(self.kernel.place(tap), TAPS),
                    sums,
                    Write::first(channels.start == 0 && tap == 0),
                );
            }
        }
        for (at, &(row, _)) in pixels.iter().enumerate() {
            let [from, to] = [(sums, at), (result, row)]
                .map(|(matrix, row)| matrix.block(row..row + 1, 0..outputs.len()));
            copy::<V>(*from, to);
        }
    }
}
