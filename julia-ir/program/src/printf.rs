//! The conversions of `@printf`. Where Julia's differ from C's, these follow Julia.

use crate::Scalar;
use crate::unicode::{character_width, text_width};

/// A wider field, or a greater precision, is taken to be a mistake.
const LONGEST: usize = 60_000;

/// A `%`, and what follows it up to the letter.
#[derive(Clone, Copy)]
pub struct Conversion<'a> {
    pub text: &'a str,
    pub letter: char,
    flags: &'a str,
    width: &'a str,
    precision: Option<&'a str>,
}

pub enum FormatPiece<'a> {
    Literal(&'a str),
    Conversion(Conversion<'a>),
}

/// What a conversion writes. Text under a numeric one is a number that no scalar can hold.
#[derive(Clone, Copy)]
pub enum Converted<'a> {
    Number(Scalar),
    Text(&'a str),
}

pub fn parse_format(mut format: &str) -> Result<Vec<FormatPiece<'_>>, String> {
    let mut pieces = Vec::new();
    while let Some(start) = format.find('%') {
        pieces.push(FormatPiece::Literal(&format[..start]));
        if let Some(rest) = format[start..].strip_prefix("%%") {
            pieces.push(FormatPiece::Literal("%"));
            format = rest;
        } else {
            let conversion = Conversion::parse(&format[start..])?;
            pieces.push(FormatPiece::Conversion(conversion));
            format = &format[start + conversion.text.len()..];
        }
    }
    pieces.push(FormatPiece::Literal(format));
    Ok(pieces)
}

fn take_while<'a>(rest: &mut &'a str, characters: &str) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|it| !characters.contains(it)).unwrap_or(rest.len()));
    taken
}

fn take_count<'a>(rest: &mut &'a str) -> &'a str {
    match rest.strip_prefix('*') {
        Some(after) => {
            *rest = after;
            "*"
        }
        None => take_while(rest, "0123456789"),
    }
}

impl<'a> Conversion<'a> {
    /// The one that `format` starts with.
    pub fn parse(format: &'a str) -> Result<Self, String> {
        let mut rest = format.strip_prefix('%').unwrap_or(format);
        let (flags, width) = (take_while(&mut rest, "-+ 0#"), take_count(&mut rest));
        let precision = rest.strip_prefix('.').map(|after| {
            rest = after;
            take_count(&mut rest)
        });
        take_while(&mut rest, "hlLjqtz");
        let Some(letter) = rest.chars().next() else {
            return Err(format!(
                "the format ends within `{format}`; write `%%` for a percent sign"
            ));
        };
        let text = &format[..format.len() - rest.len() + letter.len_utf8()];
        if !"diuxXoeEfFgGaAcCsS".contains(letter) {
            return Err(format!("`{text}` is not a conversion; write `%%` for a percent sign"));
        }
        let is_too_long = |count: &str| {
            !matches!(count, "" | "*") && !count.parse().is_ok_and(|it: usize| it <= LONGEST)
        };
        if is_too_long(width) || precision.is_some_and(is_too_long) {
            return Err(format!("`{text}` asks for more than {LONGEST} characters"));
        }
        Ok(Self { text, letter, flags, width, precision })
    }

    /// How many integers it takes before its value, one for each `*`.
    pub fn stars(&self) -> usize {
        self.text.matches('*').count()
    }

    pub fn has_flag(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    pub fn write(&self, stars: &[Scalar], value: Converted) -> String {
        let mut stars = stars.iter().map(|it| it.to_i128().min(LONGEST as i128));
        let mut count = |text: &str| match text {
            "*" => usize::try_from(stars.next()?).ok(),
            _ => Some(text.parse().unwrap_or(0)),
        };
        let (width, precision) = (count(self.width).unwrap_or(0), self.precision.map(count));
        let is_of_integers = "diuxXo".contains(self.letter);
        let float = |number, letter, precision| self.float(&number, letter, precision, width);
        let text = match value {
            Converted::Text(text) if "sS".contains(self.letter) => cut(text, precision.flatten()),
            Converted::Text(text) if "cC".contains(self.letter) => text.into(),
            Converted::Text(text) if is_of_integers => {
                self.integer(text, precision.flatten(), width)
            }
            Converted::Number(it) if is_of_integers && it.element.is_float() => {
                float(Float::Binary(it.to_f64()), 'f', Some(0))
            }
            Converted::Number(it) if is_of_integers => {
                let (sign, size) = (if it.to_i128() < 0 { "-" } else { "" }, it.to_i128().abs());
                let digits = match self.letter {
                    'x' | 'X' => format!("{sign}{size:x}"),
                    'o' => format!("{sign}{size:o}"),
                    _ => format!("{sign}{size}"),
                };
                self.integer(&digits, precision.flatten(), width)
            }
            _ => float(Float::of(value), self.letter, precision.map(Option::unwrap_or_default)),
        };
        let padding = " ".repeat(width.saturating_sub(text_width(&text)));
        if self.has_flag('-') { text + &padding } else { padding + &text }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.has_flag('+') => "+",
            false if self.has_flag(' ') => " ",
            false => "",
        }
    }

    /// With zeros between the two, if the flags ask for those.
    fn filled(&self, prefix: &str, digits: &str, width: usize) -> String {
        let width = if self.has_flag('0') && !self.has_flag('-') { width } else { 0 };
        let zeros = "0".repeat(width.saturating_sub(prefix.len() + digits.len()));
        let text = format!("{prefix}{zeros}{digits}");
        if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
    }

    fn integer(&self, text: &str, precision: Option<usize>, width: usize) -> String {
        let base = match self.letter {
            'x' | 'X' if self.has_flag('#') => "0x",
            'o' if self.has_flag('#') => "0",
            _ => "",
        };
        let prefix = format!("{}{base}", self.sign(text.starts_with('-')));
        let digits = format!("{:0>1$}", text.trim_start_matches('-'), precision.unwrap_or(0));
        self.filled(&prefix, &digits, if precision.is_some() { 0 } else { width })
    }

    fn float(&self, number: &Float, letter: char, given: Option<usize>, width: usize) -> String {
        let (sign, keeps_point) = (self.sign(number.is_negative()), self.has_flag('#'));
        let (letter, precision) = (letter.to_ascii_lowercase(), given.unwrap_or(6));
        let scientific = |precision| {
            let (digits, exponent) = number.scientific(precision);
            (digits, format!("e{exponent:+03}"))
        };
        let (mut digits, exponent) = match (letter, number) {
            (_, Float::Binary(x)) if x.is_nan() => return format!("{}NaN", self.sign(false)),
            (_, Float::Binary(x)) if x.is_infinite() => return format!("{sign}Inf"),
            ('a', Float::Binary(x)) => hexadecimal(x.abs(), given),
            ('f', _) => (number.fixed(precision), String::new()),
            ('g', _) => {
                let count = precision.max(1);
                match number.scientific(count).1 {
                    power @ -4.. if power < count as i64 => {
                        (number.fixed((count as i64 - 1 - power) as usize), String::new())
                    }
                    _ => scientific(count - 1),
                }
            }
            _ => scientific(precision),
        };
        match digits.contains('.') {
            false if keeps_point => digits.push('.'),
            true if letter == 'g' && !keeps_point => {
                digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
            }
            _ => {}
        }
        let prefix = format!("{sign}{}", if letter == 'a' { "0x" } else { "" });
        self.filled(&prefix, &(digits + &exponent), width)
    }
}

/// As much as fits in that many columns.
fn cut(text: &str, columns: Option<usize>) -> String {
    let mut used = 0;
    let fits = |character: &char| {
        used += character_width(*character);
        columns.is_none_or(|columns| used <= columns)
    };
    text.chars().take_while(fits).collect()
}

enum Float {
    Binary(f64),
    /// The first digit is not zero, and counts ten to the power of `exponent`.
    Decimal {
        is_negative: bool,
        digits: Vec<u8>,
        exponent: i64,
    },
}

impl Float {
    fn of(value: Converted) -> Self {
        let text = match value {
            Converted::Number(scalar) => return Self::Binary(scalar.to_f64()),
            Converted::Text(text) => text,
        };
        let (mantissa, power) = text.split_once('e').unwrap_or((text, "0"));
        let all: Vec<_> = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        let Some(first) = all.iter().position(|&digit| digit != b'0') else {
            return Self::Binary(text.parse().unwrap_or(f64::NAN));
        };
        let whole = all.len() - mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let exponent = whole as i64 - 1 - first as i64 + power.parse::<i64>().unwrap_or(0);
        Self::Decimal { is_negative: text.starts_with('-'), digits: all[first..].into(), exponent }
    }

    fn is_negative(&self) -> bool {
        match self {
            Self::Binary(x) => x.is_sign_negative(),
            Self::Decimal { is_negative, .. } => *is_negative,
        }
    }

    /// Of its magnitude, with this many digits after the point.
    fn fixed(&self, precision: usize) -> String {
        match self {
            Self::Binary(x) => format!("{:.precision$}", x.abs()),
            Self::Decimal { digits, exponent, .. } => {
                let kept = rounded(digits, exponent + 1 + precision as i64);
                with_point(format!("{kept:0>0$}", precision + 1), precision)
            }
        }
    }

    /// Likewise with one digit before the point, and the power of ten.
    fn scientific(&self, precision: usize) -> (String, i64) {
        match self {
            Self::Binary(x) => {
                let text = format!("{:.precision$e}", x.abs());
                let (digits, exponent) = text.split_once('e').unwrap_or_default();
                (digits.into(), exponent.parse().unwrap_or(0))
            }
            Self::Decimal { digits, exponent, .. } => {
                let kept = rounded(digits, precision as i64 + 1);
                let carry = i64::from(kept.len() > precision + 1);
                (with_point(kept[..=precision].into(), precision), exponent + carry)
            }
        }
    }
}

fn with_point(mut digits: String, precision: usize) -> String {
    if precision > 0 {
        digits.insert(digits.len() - precision, '.');
    }
    digits
}

/// The first `count` digits, or one more after a carry. A tie goes to the even one.
fn rounded(digits: &[u8], count: i64) -> String {
    let Ok(count) = usize::try_from(count) else { return String::new() };
    let mut kept: Vec<_> = digits.iter().copied().chain([b'0'].repeat(count)).take(count).collect();
    let is_odd = kept.last().is_some_and(|digit| digit % 2 == 1);
    let goes_up = match digits.get(count..).unwrap_or_default() {
        [b'5', rest @ ..] => is_odd || rest.iter().any(|&digit| digit != b'0'),
        dropped => dropped.first() > Some(&b'5'),
    };
    if goes_up {
        let nines = kept.iter().rposition(|&digit| digit != b'9').map_or(0, |at| at + 1);
        kept[nines..].fill(b'0');
        match nines {
            0 => kept.insert(0, b'1'),
            _ => kept[nines - 1] += 1,
        }
    }
    kept.into_iter().map(char::from).collect()
}

/// The digits of `%a`, and its power of two.
fn hexadecimal(x: f64, precision: Option<usize>) -> (String, String) {
    const DIGITS: usize = 13;
    let (x, scale) = if x.is_subnormal() { (x * 2f64.powi(64), 64) } else { (x, 0) };
    let (mut mantissa, exponent) = match x.to_bits() {
        0 => (0, 0),
        bits => ((bits & ((1 << 52) - 1)) | (1 << 52), (bits >> 52) as i64 - 1023 - scale),
    };
    let dropped = 4 * DIGITS.saturating_sub(precision.unwrap_or(DIGITS));
    let unit = (1u64 << dropped) as f64;
    mantissa = ((mantissa as f64 / unit).round_ties_even() * unit) as u64;
    let all = format!("{mantissa:014x}");
    let count = precision.unwrap_or_else(|| all[1..].trim_end_matches('0').len());
    let digits = format!("{all:0<0$}", count + 1)[..=count].into();
    (with_point(digits, count), format!("p{exponent:+}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_text_keep_all_their_digits() {
        let cases = [
            ("%+025d", "12345678901234567890123", "+012345678901234567890123"),
            ("%.22f", "3.14159265358979323846264338", "3.1415926535897932384626"),
            ("%.1f", "-9.96", "-10.0"),
            ("%.2f", "6.0e-3", "0.01"),
            ("%.2f", "6.0e-4", "0.00"),
            ("%.0f", "2.5", "2"),
            ("%.2e", "9.999e+400", "1.00e+401"),
            ("%g", "0.00125", "0.00125"),
            ("%5f", "Inf", "  Inf"),
        ];
        for (format, number, text) in cases {
            let conversion = Conversion::parse(format).unwrap();
            assert_eq!(conversion.write(&[], Converted::Text(number)), text);
        }
    }
}
