//! `BigInt` and `BigFloat`, on top of `dashu`.
//!
//! A number is a vector of words: its flags, a binary exponent, and the limbs of its magnitude, with
//! the lowest first. Zero has no limbs, an integer has the exponent 0, and a float has an odd
//! magnitude. `julia-ir/prelude/base/big_integer.jl` reads the same words.

mod floats;
mod integers;
mod rounding;

use dashu_int::{IBig, Sign};

type Float = dashu_float::Repr<2>;

const NEGATIVE: u64 = 1;
const INFINITE: u64 = 2;
const NOT_A_NUMBER: u64 = 4;

/// A longer number is refused, since `dashu` would abort the process if it found no room.
const MOST_BITS: usize = 1 << 33;

pub const MOST_ARGUMENTS: usize = 5;

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Words(&'a [u64]),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
}

pub enum Fault {
    TooLong,
    /// The library could not tell which way to round.
    Unsettled,
}

type Outcome = Result<Vec<u64>, Fault>;

/// It trusts the prelude to check its arguments.
type Operation = fn(&[Argument]) -> Outcome;

/// The number by which `apply` knows an operation.
pub fn position_of(name: &str) -> Option<usize> {
    integers::OPERATIONS.iter().chain(floats::OPERATIONS).position(|known| known.0 == name)
}

pub fn apply(position: usize, arguments: &[Argument]) -> Outcome {
    match position.checked_sub(integers::OPERATIONS.len()) {
        None => integers::OPERATIONS[position].1(arguments),
        Some(position) => floats::OPERATIONS[position].1(arguments),
    }
}

impl Argument<'_> {
    /// Of a float, its significand.
    fn integer(self) -> IBig {
        match self {
            Self::Words([flags, _, limbs @ ..]) => {
                let sign = if flags & NEGATIVE == 0 { Sign::Positive } else { Sign::Negative };
                IBig::from_sign_words(sign, limbs)
            }
            Self::Signed(value) => value.into(),
            Self::Unsigned(value) => value.into(),
            Self::Words(_) | Self::Float(_) => IBig::ZERO,
        }
    }

    /// Exact. `None` stands for NaN.
    fn float(self) -> Option<Float> {
        match self {
            Self::Words(&[flags, _]) => {
                (flags & NOT_A_NUMBER == 0).then(|| match (flags & INFINITE, flags & NEGATIVE) {
                    (0, 0) => Float::zero(),
                    (0, _) => Float::neg_zero(),
                    (_, 0) => Float::infinity(),
                    _ => Float::neg_infinity(),
                })
            }
            Self::Words(&[_, exponent, ..]) => Some(Float::new(self.integer(), exponent as isize)),
            Self::Float(value) if value == 0.0 && value.is_sign_negative() => {
                Some(Float::neg_zero())
            }
            Self::Float(value) => Float::try_from(value).ok(),
            _ => Some(Float::new(self.integer(), 0)),
        }
    }

    /// Of an `Int64`.
    fn int(self) -> isize {
        if let Self::Signed(value) = self { value as isize } else { 0 }
    }

    fn count(self) -> usize {
        self.int() as usize
    }
}

fn require_room(bits: usize) -> Result<(), Fault> {
    if bits <= MOST_BITS { Ok(()) } else { Err(Fault::TooLong) }
}

fn words(flags: u64, exponent: isize, limbs: &[u64]) -> Vec<u64> {
    let mut words = Vec::with_capacity(limbs.len() + 2);
    words.extend_from_slice(&[flags, exponent as u64]);
    words.extend_from_slice(limbs);
    words
}

fn from_integer(value: IBig) -> Outcome {
    let (sign, limbs) = value.as_sign_words();
    Ok(words(u64::from(sign == Sign::Negative), 0, limbs))
}

fn from_float(value: Option<Float>) -> Outcome {
    let Some(value) = value else { return Ok(words(NOT_A_NUMBER, 0, &[])) };
    let flags = u64::from(value.sign() == Sign::Negative);
    Ok(match value.significand().as_sign_words().1 {
        [] => words(flags | if value.is_infinite() { INFINITE } else { 0 }, 0, &[]),
        limbs => words(flags, value.exponent(), limbs),
    })
}
