//! Compares the pixels of a square, whose largest value sets the rounding of the whole tile.

use super::{PATCH, TILE};
use crate::routines::vector::Vector;

/// The largest magnitude among the channels of each pixel, lane by lane.
pub(super) type Peaks<V, const SIDE: usize> = [[V; SIDE]; SIDE];

/// The masks have a bit for each part of the square, row by row.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// The largest magnitude. It is not finite if any value is not, and then all parts are faint.
    pub peak: f64,
    /// The parts that hold something, but nothing within the contrast of the peak.
    pub faint: u64,
    /// The parts that hold only zeros.
    pub blank: u64,
}

impl Survey {
    #[inline(always)]
    pub(super) fn of_parts<V: Vector>(parts: &[V], contrast: f64) -> Self {
        let mut peak = V::zero();
        for &part in parts {
            peak = peak.larger(part);
        }
        let peak = peak.largest();
        let mut survey = Self { peak: peak.lane(0), faint: 0, blank: 0 };
        if !survey.peak.is_finite() {
            return Self { faint: u64::MAX, ..survey };
        }
        let floor = peak.scaled(1.0 / contrast);
        for (at, &part) in parts.iter().enumerate() {
            if floor.lanes_below(part) == 0 {
                let is_blank = V::zero().lanes_below(part) == 0;
                survey.blank |= u64::from(is_blank) << at;
                survey.faint |= u64::from(!is_blank) << at;
            }
        }
        survey
    }

    /// The parts are the 3×3 windows of a patch.
    #[inline(always)]
    pub(super) fn of_windows<V: Vector>(peaks: &Peaks<V, PATCH>, contrast: f64) -> Self {
        let mut lines = [[V::zero(); TILE]; PATCH];
        for (line, peaks) in lines.iter_mut().zip(peaks) {
            for (at, three) in line.iter_mut().enumerate() {
                *three = peaks[at].larger(peaks[at + 1]).larger(peaks[at + 2]);
            }
        }
        let (lines, mut windows) = (lines.as_flattened(), [V::zero(); TILE * TILE]);
        for (at, window) in windows.iter_mut().enumerate() {
            *window = lines[at].larger(lines[at + TILE]).larger(lines[at + 2 * TILE]);
        }
        Self::of_parts(&windows, contrast)
    }
}
