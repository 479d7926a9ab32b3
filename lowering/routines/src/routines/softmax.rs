//! The softmax of each row, which stays in the first cache for all three passes.

use std::arch::x86_64::*;
use std::f64::consts::{LN_2, LOG2_E};

use julia_lowering::Softmax;

use super::vector::{F32x8, F32x16, MOST_LANES, Vector};
use super::{Outcome, tasks};
use crate::Pool;

const TASK_ELEMENTS: usize = 8192;
/// A sum in one vector would round too often for a long row.
const TERMS_AT_ONCE: usize = 1024;
/// The exponential of anything lower is zero.
const LOWEST: f64 = -104.0;

pub(super) trait Exponents: Vector<Element = f32> {
    /// The float whose exponent field holds the lowest bits of this one.
    fn shifted_to_exponent(self) -> Self;
    /// Zero in the lanes where `x` is below the floor.
    fn unless_below(self, x: Self, floor: Self) -> Self;
    fn div(self, other: Self) -> Self;
}

// SAFETY: for both, see `available`.
impl Exponents for F32x8 {
    #[inline(always)]
    fn shifted_to_exponent(self) -> Self {
        Self(unsafe { _mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(self.0))) })
    }

    #[inline(always)]
    fn unless_below(self, x: Self, floor: Self) -> Self {
        Self(unsafe { _mm256_and_ps(_mm256_cmp_ps::<_CMP_NLT_UQ>(x.0, floor.0), self.0) })
    }

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self(unsafe { _mm256_div_ps(self.0, other.0) })
    }
}

impl Exponents for F32x16 {
    #[inline(always)]
    fn shifted_to_exponent(self) -> Self {
        Self(unsafe { _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(self.0))) })
    }

    #[inline(always)]
    fn unless_below(self, x: Self, floor: Self) -> Self {
        Self(unsafe {
            _mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_NLT_UQ>(x.0, floor.0), self.0)
        })
    }

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self(unsafe { _mm512_div_ps(self.0, other.0) })
    }
}

pub(super) fn of_rows<V: Exponents>(
    softmax: &Softmax,
    x: &[f32],
    result: &mut [f32],
    pool: &dyn Pool,
) -> Outcome {
    let &Softmax { length, shares_infinities, needed } = softmax;
    let (needed, at_once) =
        (needed.unwrap_or(length).clamp(1, length), TASK_ELEMENTS.next_multiple_of(length));
    let parts = x[..result.len()].chunks(at_once).zip(result.chunks_mut(at_once));
    tasks::share_out(parts, pool, |(x, result)| {
        V::enabled(
            #[inline(always)]
            || {
                for (row, result) in x.chunks(length).zip(result.chunks_mut(length)) {
                    let (row, (result, beyond)) = (&row[..needed], result.split_at_mut(needed));
                    let peak = peak::<V>(row);
                    match shares_infinities && peak.lane(0) == f64::INFINITY {
                        true => among_infinities(row, result),
                        false => below_peak(row, peak, result),
                    }
                    if !beyond.is_empty() {
                        beyond.fill(0.0);
                    }
                }
            },
        );
        Ok(())
    })
}

/// The last lanes of a row, and then minus infinity.
#[inline(always)]
fn rest<V: Exponents>(row: &[f32]) -> V {
    const FILLERS: [[f32; MOST_LANES]; 2] = [[0.0; MOST_LANES], [f32::NEG_INFINITY; MOST_LANES]];
    let count = row.len() % V::LANES;
    let fillers = &FILLERS.as_flattened()[MOST_LANES - count..];
    // SAFETY: the row has that many, and the fillers a whole vector.
    unsafe {
        V::load(row[row.len() - count..].as_ptr(), count).add(V::load(fillers.as_ptr(), V::LANES))
    }
}

#[inline(always)]
fn whole<V: Exponents>(lanes: &[f32]) -> V {
    assert!(lanes.len() >= V::LANES);
    // SAFETY: it has that many.
    unsafe { V::load(lanes.as_ptr(), V::LANES) }
}

/// In every lane. It may miss a NaN, which spoils the sum anyway.
#[inline(always)]
fn peak<V: Exponents>(row: &[f32]) -> V {
    let mut peak = rest::<V>(row);
    for lanes in row.chunks_exact(V::LANES) {
        peak = peak.at_least(whole(lanes));
    }
    for _ in 0..V::LANES.ilog2() {
        let [low, high] = peak.zip(peak);
        peak = low.at_least(high);
    }
    peak
}

#[inline(always)]
fn below_peak<V: Exponents>(row: &[f32], peak: V, result: &mut [f32]) {
    let last = exponential(rest::<V>(row).sub(peak));
    let mut total = last;
    for (part, weights) in row.chunks(TERMS_AT_ONCE).zip(result.chunks_mut(TERMS_AT_ONCE)) {
        let mut sum = V::zero();
        for (lanes, weights) in part.chunks_exact(V::LANES).zip(weights.chunks_exact_mut(V::LANES))
        {
            let weight = exponential(whole::<V>(lanes).sub(peak));
            // SAFETY: it has that many.
            unsafe { weight.store(weights.as_mut_ptr(), V::LANES) };
            sum = sum.add(weight);
        }
        total = total.add(sum);
    }
    let (total, mut vectors) = (total.total(), result.chunks_exact_mut(V::LANES));
    // SAFETY: each has that many.
    unsafe {
        for weights in &mut vectors {
            whole::<V>(weights).div(total).store(weights.as_mut_ptr(), V::LANES);
        }
        let rest = vectors.into_remainder();
        if !rest.is_empty() {
            last.div(total).store(rest.as_mut_ptr(), rest.len());
        }
    }
}

#[cold]
fn among_infinities(row: &[f32], result: &mut [f32]) {
    let weight = |x: f32| if x.is_nan() { x } else { f32::from(x == f32::INFINITY) };
    let total = row.iter().map(|&x| f64::from(weight(x))).sum::<f64>() as f32;
    result.iter_mut().zip(row).for_each(|(share, &x)| *share = weight(x) / total);
}

/// For numbers that are not positive, as `2ⁿ exp(r)`. It is within one unit in the last place.
#[inline(always)]
fn exponential<V: Exponents>(x: V) -> V {
    /// Keeps `2ⁿ` normal, so that only the last product rounds to a subnormal number.
    const LIFT: u32 = 64;
    /// Adding it rounds to an integer, and leaves that with the exponent's bias in the lowest bits.
    const SHIFTER: f64 = ((3 << 22) + 127 + LIFT) as f64;
    /// Its product with `n` is exact.
    const HEAD_OF_LOG: f64 = 355.0 / 512.0;

    let lowest = V::constant(LOWEST);
    let clamped = x.at_least(lowest);
    let shifted = clamped.scaled_onto(LOG2_E, V::constant(SHIFTER));
    let n = shifted.sub(V::constant(SHIFTER));
    let r = n.scaled_onto(HEAD_OF_LOG - LN_2, n.scaled_onto(-HEAD_OF_LOG, clamped));
    let mut series = V::constant(1.0 / 5040.0);
    for factorial in [720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
        series = series.mul_add(r, V::constant(1.0 / factorial));
    }
    // Some processors are slow to underflow, as a masked score would.
    let lowering = V::constant(1.0 / (1u128 << LIFT) as f64).unless_below(x, lowest);
    series.mul(shifted.shifted_to_exponent()).mul(lowering)
}
