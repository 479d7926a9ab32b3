//! Rounds floats in any of Julia's modes.
//!
//! `dashu` takes its mode as a type, so each further mode would compile all its functions again. It
//! only truncates here, with bits to spare, and says whether anything was lost.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign};

use super::Float;

/// Julia's floats lie below two to this power, and not under half its inverse.
const EXPONENT_LIMIT: isize = (1 << 62) - 1;

/// In the order of `mode_number` in the prelude.
#[derive(Clone, Copy)]
pub enum Mode {
    Nearest,
    ToZero,
    Up,
    Down,
    FromZero,
    TiesAway,
    TiesUp,
}

impl Mode {
    pub fn numbered(number: usize) -> Self {
        use Mode::*;
        [Nearest, ToZero, Up, Down, FromZero, TiesAway, TiesUp][number]
    }
}

/// The least power of two above a finite number.
pub fn ceiling_exponent(x: &Float) -> isize {
    let limbs = x.significand().as_sign_words().1;
    let unused = limbs.last().map_or(0, |top| top.leading_zeros() as usize);
    x.exponent().saturating_add((64 * limbs.len() - unused) as isize)
}

/// A number that rounds as any does which truncates to `x` at this precision, but is not `x`.
pub fn just_beyond(x: Float, precision: usize) -> Float {
    let lowest = ceiling_exponent(&x).saturating_sub(precision as isize + 1);
    let (significand, exponent) = x.into_parts();
    let nudge = significand.signum();
    Float::new((significand << (exponent - lowest) as usize) + nudge, lowest)
}

/// To a multiple of two to the power `lowest`.
pub fn to_multiple(x: Float, lowest: isize, mode: Mode) -> Float {
    if x.significand().is_zero() || x.exponent() >= lowest {
        return x;
    }
    let (sign, lost) = (x.sign(), lowest.abs_diff(x.exponent()));
    let magnitude = x.into_parts().0.unsigned_abs();
    // The magnitude is odd, so its lowest bit is always among those that are lost.
    let (has_half, is_tie, is_positive) =
        (magnitude.bit(lost - 1), lost == 1, sign == Sign::Positive);
    let grows = match mode {
        Mode::Nearest => has_half && (!is_tie || magnitude.bit(lost)),
        Mode::ToZero => false,
        Mode::Up => is_positive,
        Mode::Down => !is_positive,
        Mode::FromZero => true,
        Mode::TiesAway => has_half,
        Mode::TiesUp => has_half && (!is_tie || is_positive),
    };
    let kept = (magnitude >> lost) + u8::from(grows);
    match kept.is_zero() {
        true => Float::zero_with_sign(sign),
        false => Float::new(IBig::from_parts(sign, kept), lowest),
    }
}

pub fn to_precision(x: Float, precision: usize, mode: Mode) -> Float {
    if x.significand().is_zero() {
        return x;
    }
    let lowest = ceiling_exponent(&x).saturating_sub(precision as isize);
    let rounded = to_multiple(x, lowest, mode);
    match ceiling_exponent(&rounded) {
        top if top > EXPONENT_LIMIT => infinity(rounded.sign()),
        top if top < -EXPONENT_LIMIT => Float::zero_with_sign(rounded.sign()),
        _ => rounded,
    }
}

pub fn infinity(sign: Sign) -> Float {
    if sign == Sign::Positive { Float::infinity() } else { Float::neg_infinity() }
}

/// `lowest` is the exponent of the type's least subnormal number.
pub fn to_hardware(x: Float, precision: usize, lowest: isize, mode: Mode) -> f64 {
    let unit = if x.sign() == Sign::Positive { 1.0 } else { -1.0 };
    if x.is_infinite() {
        return unit * f64::INFINITY;
    }
    let lowest = lowest.max(ceiling_exponent(&x).saturating_sub(precision as isize));
    let (significand, exponent) = to_multiple(x, lowest, mode).into_parts();
    let magnitude = significand.as_sign_words().1.first().map_or(0.0, |&limb| limb as f64);
    unit * libm::ldexp(magnitude, exponent.clamp(-2000, 2000) as i32)
}
