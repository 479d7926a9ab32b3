//! Sines and cosines with the C library's bits, in code without branches that is vectorised.
//!
//! A program may compare a result with one that XLA or constant folding got from the library, so
//! the last bit matters. A Taylor series gives each value to within 0.07 ulp. Where that leaves no
//! doubt about what the library returns, which is three times in four, the library is not asked.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use super::vector::Vector;
use super::{Outcome, tasks};
use crate::Pool;

/// Angles and results of one task stay in the cache, for the pass over the doubtful ones.
const TASK: usize = 4096;

/// What is left of π/2 after `FRAC_PI_2`, as a sum.
const QUARTER_TURN_REST: [f64; 2] = [6.123233995736766e-17, -1.4973849048591698e-33];

/// A larger angle needs more digits of π.
const LARGEST_ANGLE: f64 = (1 << 30) as f64;

/// Adding it rounds a smaller number to an integer, which is then in the lowest bits.
const ROUNDER: f64 = (3u64 << (f64::MANTISSA_DIGITS - 2)) as f64;

/// A series within 3/8 ulp of a float puts every other float over 0.55 ulp from the true value,
/// which is more than glibc errs by. Scaled by this, such a remainder still rounds away.
const MARGIN: f64 = 4.0 / 3.0;

pub(super) fn of_angles<V: Vector>(
    is_cosine: bool,
    angles: &[f64],
    result: &mut [f64],
    pool: &dyn Pool,
) -> Outcome {
    assert_eq!(angles.len(), result.len());
    let library = if is_cosine { f64::cos } else { f64::sin };
    tasks::share_out(angles.chunks(TASK).zip(result.chunks_mut(TASK)), pool, |(angles, result)| {
        V::enabled(
            #[inline(always)]
            || {
                for (&angle, value) in angles.iter().zip(&mut *result) {
                    *value = sine_or_nan(angle, is_cosine);
                }
            },
        );
        // A branch for each element would be mispredicted too often.
        let (mut doubtful, mut count) = ([0; TASK], 0);
        for (value, at) in result.iter().zip(0u16..) {
            doubtful[count] = at;
            count += usize::from(value.is_nan());
        }
        for at in doubtful[..count].iter().map(|&at| usize::from(at)) {
            result[at] = library(angles[at]);
        }
        Ok(())
    })
}

/// NaN where the library has to be asked.
#[inline(always)]
fn sine_or_nan(angle: f64, is_cosine: bool) -> f64 {
    // Taking the sign off keeps that of a zero.
    let (size, sign) = (angle.abs(), if is_cosine { 1.0 } else { 1f64.copysign(angle) });
    let rounded = size.mul_add(FRAC_2_PI, ROUNDER);
    let (turns, quadrant) = (ROUNDER - rounded, rounded.to_bits().wrapping_add(is_cosine.into()));
    // The first remainder is exact, and has no bits below those of the correction.
    let (correction, correction_rest) = product(turns, QUARTER_TURN_REST[0]);
    let (x, x_rest) = sum(turns.mul_add(FRAC_PI_2, size), correction);
    let x_rest = x_rest + turns.mul_add(QUARTER_TURN_REST[1], correction_rest);

    let (sine, cosine) = (small_sine(x, x_rest), small_cosine(x, x_rest));
    let (head, tail) = if quadrant & 1 == 0 { sine } else { cosine };
    let (value, remainder) = sum(head, tail);
    let is_certain = (remainder.mul_add(MARGIN, value) == value) & (size <= LARGEST_ANGLE);
    let signed = value * if quadrant & 2 == 0 { sign } else { -sign };
    if is_certain { signed } else { f64::NAN }
}

/// Of `x + x_rest`, within π/4 of zero, as a sum.
#[inline(always)]
fn small_sine(x: f64, x_rest: f64) -> (f64, f64) {
    const FACTOR: f64 = -1.0 / 6.0;
    let (square, square_rest) = product(x, x);
    let (cube, cube_rest) = product(square, x);
    let term = cube * FACTOR;
    let term_rest = (term.mul_add(6.0, cube) + square_rest.mul_add(x, cube_rest)) * FACTOR;
    let (head, head_rest) = sum(x, term);
    let rest = x_rest.mul_add(square.mul_add(-0.5, 1.0), head_rest + term_rest);
    (head, (cube * square).mul_add(polynomial(square, const { alternating_series(5) }), rest))
}

#[inline(always)]
fn small_cosine(x: f64, x_rest: f64) -> (f64, f64) {
    let (square, square_rest) = product(x, x);
    let (head, head_rest) = sum(1.0, -0.5 * square);
    let rest = x_rest.mul_add(-x, square_rest.mul_add(-0.5, head_rest));
    (head, (square * square).mul_add(polynomial(square, const { alternating_series(4) }), rest))
}

/// `1/first!`, `-1/(first + 2)!` and so on.
const fn alternating_series(first: usize) -> [f64; 8] {
    let (mut coefficients, mut factorial, mut n) = ([0.0; 8], 1.0, 1);
    while n < first + 2 * coefficients.len() {
        factorial *= n as f64;
        if n >= first && (n - first).is_multiple_of(2) {
            coefficients[(n - first) / 2] = 1.0 / factorial;
            factorial = -factorial;
        }
        n += 1;
    }
    coefficients
}

/// The constant coefficient comes first.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let mut value = coefficients[N - 1];
    for &coefficient in coefficients[..N - 1].iter().rev() {
        value = value.mul_add(x, coefficient);
    }
    value
}

/// Rounded, and what rounding lost.
#[inline(always)]
fn product(x: f64, y: f64) -> (f64, f64) {
    (x * y, x.mul_add(y, -(x * y)))
}

/// Rounded, and what rounding lost. `x` must have no bits below the last place of `y`.
#[inline(always)]
fn sum(x: f64, y: f64) -> (f64, f64) {
    (x + y, (x - (x + y)) + y)
}
