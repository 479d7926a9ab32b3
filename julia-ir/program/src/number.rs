//! Converts scalars to and from Rust's numbers, and prints them as Julia does.

use std::fmt::{self, Write};

use half::{bf16, f16};

use crate::{ElementType, Scalar};

impl Scalar {
    pub fn zero(element: ElementType) -> Self {
        Self { element, bits: 0 }
    }

    /// Rounds to the nearest float, or truncates and saturates into an integer.
    pub fn from_f64(element: ElementType, value: f64) -> Self {
        let bits = match element {
            ElementType::Bool => (value != 0.0).into(),
            ElementType::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            ElementType::BF16 => bf16::from_f32(round_to_odd(value)).to_bits().into(),
            ElementType::F32 | ElementType::C64 => (value as f32).to_bits().into(),
            ElementType::F64 | ElementType::C128 => value.to_bits(),
            _ => {
                let (low, high) = element.integer_range();
                return Self::from_i128(element, (value as i128).clamp(low, high));
            }
        };
        Self { element, bits }
    }

    /// Wraps into an integer, or rounds to the nearest float. Any value but 0 is `true`.
    pub fn from_i128(element: ElementType, value: i128) -> Self {
        match element {
            ElementType::Bool => Self::bool(value != 0),
            // Going through `f64` would round twice.
            ElementType::F32 => Self { element, bits: (value as f32).to_bits().into() },
            _ if element.is_integer() => {
                Self { element, bits: value as u64 & (u64::MAX >> (64 - element.bits())) }
            }
            _ => Self::from_f64(element, value as f64),
        }
    }

    pub fn to_f64(self) -> f64 {
        match self.element {
            ElementType::F16 => f16::from_bits(self.bits as u16).to_f64(),
            ElementType::BF16 => bf16::from_bits(self.bits as u16).to_f64(),
            ElementType::F32 | ElementType::C64 => f32::from_bits(self.bits as u32).into(),
            ElementType::F64 | ElementType::C128 => f64::from_bits(self.bits),
            _ => self.to_i128() as f64,
        }
    }

    /// Its text, with at most six digits if it is a float.
    pub(crate) fn to_compact(self) -> String {
        let value = self.to_f64();
        if !self.element.is_float() || !value.is_finite() {
            return self.to_string();
        }
        let (mut digits, mut exponent) = shortest_digits(self.element, value.abs());
        if digits.len() > 6 {
            let rounded = (digits[..7].parse::<u32>().unwrap_or(0) + 5) / 10;
            exponent += i32::from(rounded == 1_000_000);
            digits = rounded.to_string().trim_end_matches('0').into();
        }
        // Digits that stop at the point would claim that the number is whole.
        let looks_whole = exponent + 1 >= digits.len() as i32;
        let shown = format!("0.{digits}e{}", exponent + 1).parse().unwrap_or(0.0);
        let is_scientific = looks_whole && (value.abs() - shown).abs() > 0.05;
        decimal_text(self, digits, exponent, is_scientific)
    }

    /// Truncates a float.
    pub fn to_i128(self) -> i128 {
        if self.element.is_float() {
            self.to_f64() as i128
        } else if self.element.is_signed() {
            let unused = 64 - self.element.bits();
            (((self.bits << unused) as i64) >> unused).into()
        } else {
            self.bits.into()
        }
    }
}

impl ElementType {
    /// The least and greatest values of an integer type or of `Bool`.
    pub fn integer_range(self) -> (i128, i128) {
        match self {
            Self::Bool => (0, 1),
            _ if self.is_signed() => (-(1 << (self.bits() - 1)), (1 << (self.bits() - 1)) - 1),
            _ => (0, (1 << self.bits().min(64)) - 1),
        }
    }
}

/// Narrows so that a second rounding, to 16 bits, gives what a single one would have.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return nearest;
    }
    let overshot = f64::from(nearest).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(overshot)) | 1)
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_f64();
        match self.as_bool() {
            Some(value) => write!(f, "{value}"),
            None if self.element.is_integer() => write!(f, "{}", self.to_i128()),
            None if value.is_nan() => f.write_str("NaN"),
            None if value.is_infinite() => f.write_str(if value < 0.0 { "-Inf" } else { "Inf" }),
            None => {
                let (digits, exponent) = shortest_digits(self.element, value.abs());
                f.write_str(&decimal_text(*self, digits, exponent, false))
            }
        }
    }
}

/// The fewest digits that read back as the same value of this type, and of those the nearest. With
/// them comes the power of ten that the first counts.
fn shortest_digits(element: ElementType, value: f64) -> (String, i32) {
    match element {
        _ if value == 0.0 => ("0".into(), 0),
        ElementType::F16 | ElementType::BF16 => {
            let reads_back = |text: &String| {
                text.parse().is_ok_and(|it| Scalar::from_f64(element, it).to_f64() == value)
            };
            let rounded = |places| [value, value.next_up()].map(|it| format!("{it:.places$e}"));
            digits_of(&(0..).flat_map(rounded).find(reads_back).unwrap_or_default())
        }
        ElementType::F32 => digits_of(zmij::Buffer::new().format_finite(value as f32)),
        _ => digits_of(zmij::Buffer::new().format_finite(value)),
    }
}

/// Of a positive number in either notation.
fn digits_of(text: &str) -> (String, i32) {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // With room for the rest of its text.
    let mut digits = String::with_capacity(32) + whole + fraction;
    let zeros = digits.drain(..digits.len() - digits.trim_start_matches('0').len()).count();
    digits.truncate(digits.trim_end_matches('0').len());
    let exponent: i32 = exponent.parse().expect("an integer exponent");
    (digits, exponent + whole.len() as i32 - 1 - zeros as i32)
}

fn decimal_text(scalar: Scalar, mut text: String, exponent: i32, is_scientific: bool) -> String {
    let mut put_point = |whole: usize| {
        text.extend(std::iter::repeat_n('0', (whole + 1).saturating_sub(text.len())));
        text.insert(whole, '.');
    };
    let most_whole_digits = if scalar.element == ElementType::F16 { 3 } else { 6 };
    match exponent {
        -4..=-1 => text.insert_str(0, &"0.000"[..(1 - exponent) as usize]),
        0.. if exponent < most_whole_digits && !is_scientific => put_point(exponent as usize + 1),
        _ => {
            put_point(1);
            _ = write!(text, "e{exponent}");
        }
    }
    if scalar.to_f64().is_sign_negative() {
        text.insert(0, '-');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use ElementType::*;

    #[test]
    fn floats_print_as_in_julia() {
        let cases = [
            (F64, -0.0, "-0.0"),
            (F64, 100000.0, "100000.0"),
            (F64, 1e6, "1.0e6"),
            (F64, 0.0001, "0.0001"),
            (F64, 1.25e-5, "1.25e-5"),
            (F32, 0.1, "0.1"),
            (F32, 319453.125, "319453.12"),
            (F16, 12.3, "12.3"),
            (F16, 1000.0, "1.0e3"),
            (F16, 0.015625, "0.01563"),
            (F16, -1e9, "-Inf"),
        ];
        for (element, value, text) in cases {
            assert_eq!(Scalar::from_f64(element, value).to_string(), text);
        }
    }

    #[test]
    fn half_precision_rounds_once() {
        let just_above_a_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-40);
        assert_eq!(Scalar::from_f64(F16, just_above_a_tie).to_f64(), 1.0 + 2f64.powi(-10));
    }
}
