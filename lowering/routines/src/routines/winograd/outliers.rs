//! Finds the tiles that would spoil the gradient of a kernel, and adds their terms directly.
//!
//! A value that dwarfs its neighbours belongs only in the taps that pair it with a factor other than
//! zero, but its rounding would reach all nine.

use super::survey::{Peaks, Survey};
use super::tiles::{Square, Tiling, gathered};
use super::{BLOCK_PIXELS, PLANES, TAPS, TILE};
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::multiply::multiply;
use crate::routines::registers::Write;
use crate::routines::vector::{Float, Vector};

/// More than a convolution allows, since each tap sums the terms of all tiles.
const CONTRAST: f64 = 1024.0;
/// The most that the transforms and the sums of a block magnify either factor by.
const GROWTH: f64 = 4096.0;
/// Fewer faint pixels come by chance, where most values are zero.
const FEWEST_FAINT_PIXELS: u32 = 3;

/// Among a block of tiles, of the images or of the cotangents.
#[derive(Default)]
pub(super) struct Outliers(Vec<Tile>);

enum Tile {
    Uneven,
    /// With its peak.
    Even(f64),
    /// Zeros are no measure, so its peak is compared with those of the other tiles.
    MostlyBlank(f64),
}

impl Outliers {
    #[inline(always)]
    pub(super) fn survey<V: Vector, const SIDE: usize>(&mut self, peaks: &Peaks<V, SIDE>) {
        let Survey { peak, faint, blank } = Survey::of_parts(peaks.as_flattened(), CONTRAST);
        let may_overflow = peak > V::Element::MAX.sqrt() / GROWTH;
        self.0.push(if may_overflow || faint.count_ones() >= FEWEST_FAINT_PIXELS {
            Tile::Uneven
        } else if 2 * (faint | blank).count_ones() as usize > SIDE * SIDE {
            Tile::MostlyBlank(peak)
        } else {
            Tile::Even(peak)
        });
    }

    /// Their places in the block.
    pub(super) fn rows(self) -> Vec<usize> {
        let peaks = self.0.iter().filter_map(|tile| match *tile {
            Tile::Even(peak) | Tile::MostlyBlank(peak) => (peak > 0.0).then_some(peak),
            Tile::Uneven => None,
        });
        let mut peaks: Vec<_> = peaks.collect();
        let lower_quartile = match peaks.len() {
            0 => 0.0,
            count => *peaks.select_nth_unstable_by((count - 1) / 4, f64::total_cmp).1,
        };
        let is_outlier = |&row: &usize| match self.0[row] {
            Tile::Uneven => true,
            Tile::Even(_) => false,
            Tile::MostlyBlank(peak) => peak > CONTRAST * lower_quartile,
        };
        (0..self.0.len()).filter(is_outlier).collect()
    }
}

/// Takes these tiles out of planes whose rows are `step` apart.
pub(super) fn clear<V: Vector>(planes: MatrixMut<V::Element>, rows: &[usize], step: usize) {
    V::enabled(
        #[inline(always)]
        || {
            for row in rows {
                for column in (row * step..(row + 1) * step).step_by(V::LANES) {
                    planes.store_rows(column, &[V::zero(); PLANES]);
                }
            }
        },
    );
}

/// Each pixel of some tiles, with its window.
pub(super) struct Terms(Vec<(usize, Square<3>)>);

impl Terms {
    pub(super) fn of(tiles: impl Iterator<Item = usize>, patches: Tiling, tiling: Tiling) -> Self {
        let of_tile = |tile| {
            let pixels = tiling.square::<TILE>(tile).into_iter().flatten().enumerate();
            pixels.filter_map(move |(place, row)| Some((row?, patches.square_from(tile, place))))
        };
        Self(tiles.flat_map(of_tile).collect())
    }

    /// `taps` has nine rows for each channel, and the room is for a block of pixels of each factor.
    pub(super) fn add<V: Vector>(
        &self,
        [images, cotangents]: [Matrix<V::Element>; 2],
        taps: MatrixMut<V::Element>,
        is_flipped: bool,
        [windows, seeds]: [MatrixMut<V::Element>; 2],
    ) {
        for pixels in self.0.chunks(BLOCK_PIXELS) {
            gathered::<V>(cotangents, pixels.iter().map(|&(row, _)| Some(row)), seeds);
            let seeds = *seeds.block(0..pixels.len(), 0..V::PANEL);
            for tap in 0..TAPS {
                let sources = pixels.iter().map(|(_, window)| window.as_flattened()[tap]);
                let sums = taps.spaced_rows(if is_flipped { TAPS - 1 - tap } else { tap }, TAPS);
                let values = gathered::<V>(images, sources, windows);
                multiply::<V>(values.transposed(), seeds, sums, Write::Add);
            }
        }
    }
}
