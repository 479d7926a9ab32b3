//! Converts scalars to and from Rust's numbers, and prints them as Julia does.

use std::fmt;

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
        decimal_text(self, &digits, exponent, is_scientific)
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
        match self.as_bool() {
            Some(value) => write!(f, "{value}"),
            None if self.element.is_integer() => write!(f, "{}", self.to_i128()),
            None => f.write_str(&float_text(*self)),
        }
    }
}

fn float_text(scalar: Scalar) -> String {
    let value = scalar.to_f64();
    if value.is_nan() {
        return "NaN".into();
    }
    if value.is_infinite() {
        return if value < 0.0 { "-Inf" } else { "Inf" }.into();
    }
    let (digits, exponent) = shortest_digits(scalar.element, value.abs());
    decimal_text(scalar, &digits, exponent, false)
}

/// The digits, and the power of ten that the first counts.
fn shortest_digits(element: ElementType, value: f64) -> (String, i32) {
    let shortest = shortest_scientific(element, value);
    let (mantissa, exponent) = shortest.split_once('e').expect("scientific notation");
    (mantissa.replace('.', ""), exponent.parse().expect("an integer exponent"))
}

fn decimal_text(scalar: Scalar, digits: &str, exponent: i32, is_scientific: bool) -> String {
    let sign = if scalar.to_f64().is_sign_negative() { "-" } else { "" };
    let with_point = |whole: usize| {
        let padded = format!("{digits:0<width$}", width = whole + 1);
        format!("{sign}{}.{}", &padded[..whole], &padded[whole..])
    };
    let most_whole_digits = if scalar.element == ElementType::F16 { 3 } else { 6 };
    match exponent {
        -4..=-1 => format!("{sign}0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
        0.. if exponent < most_whole_digits && !is_scientific => with_point(exponent as usize + 1),
        _ => format!("{}e{exponent}", with_point(1)),
    }
}

/// The fewest digits that read back as the same value of this type, and of those the nearest.
fn shortest_scientific(element: ElementType, value: f64) -> String {
    let reads_back = |text: &String| match element {
        ElementType::F32 => text.parse() == Ok(value as f32),
        _ => text.parse().is_ok_and(|parsed| Scalar::from_f64(element, parsed).to_f64() == value),
    };
    let rusts = match element {
        ElementType::F32 => format!("{:e}", value as f32),
        _ => format!("{value:e}"),
    };
    // Rust's own shortest form rounds a tie up, where Julia first tries the even digit. With
    // more binary places, a number has too many decimal ones to be a tie.
    if element.bits() > 16 && (value * f64::from(1 << 26)).fract() != 0.0 {
        return rusts;
    }
    let most = rusts.find('e').unwrap_or(0).saturating_sub(2);
    let fewest = if element.bits() == 16 { 0 } else { most };
    let rounded = |precision| [value, value.next_up()].map(|it| format!("{it:.precision$e}"));
    (fewest..=most).flat_map(rounded).find(reads_back).unwrap_or(rusts)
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
