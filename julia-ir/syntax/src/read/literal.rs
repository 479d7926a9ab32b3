//! Reads identifiers, symbols and numbers.

use fatou_parser::syntax::{SyntaxElement as Element, SyntaxKind as K};
use julia_program::{ElementType, Scalar};
use unicode_normalization::UnicodeNormalization;

use super::{Read, Reader, significant};
use crate::big_literals;
use crate::name::Name;
use crate::node::{Head, Node};
use crate::span::Span;
use crate::{SyntaxError, quoted};

/// Julia gives one spelling to characters that look alike.
pub(super) fn identifier(text: &str) -> Name {
    if text.is_ascii() {
        return Name::new(text);
    }
    let characters = text.chars().map(|character| match character {
        '\u{b5}' => '\u{3bc}',
        '\u{25b}' => '\u{3b5}',
        '\u{b7}' | '\u{387}' => '\u{22c5}',
        '\u{2212}' => '-',
        '\u{210f}' => '\u{127}',
        other => other,
    });
    Name::new(&characters.nfc().collect::<String>())
}

impl Reader<'_> {
    /// `:a`, `:(==)`, `:(a + b)`
    pub(super) fn symbol(&self, code: &Element, span: Span) -> Read {
        let head = match (code.kind(), &significant(code)[..]) {
            (K::PAREN_EXPR, [_, inner, _]) => return self.symbol(inner, span),
            (K::TRUE_KW | K::FALSE_KW, _) => Head::Number(Scalar::bool(code.kind() == K::TRUE_KW)),
            (K::NAME | K::OPERATOR_ATOM, _) | (K::INTERPOLATION, [_]) | (_, []) => {
                Head::Symbol(identifier(self.text(code)))
            }
            _ => return Ok(quoted(self.expression(code)?, span)),
        };
        Ok(Node::leaf(head, span))
    }

    /// `true`, `-1`, `0xff`, `1_000.5f0`, `0x1.8p1`
    pub(super) fn literal(&self, element: &Element, parts: &[Element]) -> Read {
        let span = self.span(element);
        let kind = parts.last().map_or(K::ERROR, Element::kind);
        let text = self.text(element).replace('_', "").replace('\u{2212}', "-");
        let invalid = || SyntaxError::parse(span, "this is not a number");
        let number = match kind {
            K::TRUE_KW | K::FALSE_KW => Some(Scalar::bool(kind == K::TRUE_KW)),
            K::CHAR => {
                let text = self.text(element);
                let unescaped = text.get(1..text.len() - 1).and_then(super::string::unescape);
                let bytes = unescaped.unwrap_or_default();
                let characters = str::from_utf8(&bytes).map(|it| Vec::from_iter(it.chars()));
                let code = match (characters.as_deref(), &bytes[..]) {
                    (Ok(&[only]), _) => Node::int(only as usize, span),
                    (_, &[byte]) => {
                        let byte = Node::int(byte.into(), span);
                        return Ok(Node::base_call("broken_character", vec![byte], span));
                    }
                    _ => return Err(SyntaxError::parse(span, "this is not one character")),
                };
                return Ok(Node::base_call("Char", vec![code], span));
            }
            K::INTEGER => text.parse().ok().map(Scalar::int),
            K::BIN_INT => unsigned(&text, 1),
            K::OCT_INT => unsigned(&text, 3),
            K::HEX_INT => unsigned(&text, 4),
            K::FLOAT => {
                let value =
                    if text.contains('x') { hexadecimal_float(&text) } else { text.parse().ok() };
                let bits =
                    value.filter(|value: &f64| value.is_finite()).ok_or_else(invalid)?.to_bits();
                Some(Scalar { element: ElementType::F64, bits })
            }
            K::FLOAT32 => {
                let value: f32 = text.replace('f', "e").parse().map_err(|_| invalid())?;
                Some(Scalar { element: ElementType::F32, bits: value.to_bits().into() })
            }
            _ => return Err(invalid()),
        };
        Ok(match number {
            Some(number) => Node::leaf(Head::Number(number), span),
            None => long_integer(&text, span),
        })
    }
}

/// An integer of more than 64 bits.
fn long_integer(text: &str, span: Span) -> Node {
    let bits_per_digit = match text.trim_start_matches('+').get(..2) {
        Some("0b") => Some(1),
        Some("0o") => Some(3),
        Some("0x") => Some(4),
        _ => None,
    };
    let wide = match bits_per_digit {
        Some(each) => unsigned_bits(text, each).map(|(bits, _)| ("UInt128", bits)),
        None => text.parse::<i128>().ok().map(|value| ("Int128", value as u128)),
    };
    let Some((name, bits)) = wide else { return big_number(text, span) };
    let half = |bits| Node::leaf(Head::Number(Scalar { element: ElementType::U64, bits }), span);
    let arguments = vec![Node::base(name, span), half((bits >> 64) as u64), half(bits as u64)];
    Node::base_call("from_halves", arguments, span)
}

/// `big"12"`, `big"0.1"`
pub(super) fn big_number(text: &str, span: Span) -> Node {
    let text = text.replace('_', "");
    let digits = text.trim().trim_start_matches(['+', '-']);
    let is_integer = digits.bytes().all(|it| it.is_ascii_digit())
        || ["0x", "0o", "0b"].iter().any(|it| digits.starts_with(it))
            && !digits.contains(['.', 'p']);
    let reader = if is_integer { "parse_big_integer" } else { big_literals::READER };
    Node::base_call(reader, vec![Node::leaf(Head::Text(text.into()), span)], span)
}

/// With its width, which follows the number of digits. A leading octal digit counts only the bits that
/// it uses.
fn unsigned_bits(text: &str, bits_per_digit: u32) -> Option<(u128, usize)> {
    let digits = text.trim_start_matches('+').get(2..)?;
    let bits = u128::from_str_radix(digits, 1 << bits_per_digit).ok()?;
    let least = (digits.len() - 1) * bits_per_digit as usize + 1;
    (least <= 128).then(|| (bits, least.max(128 - bits.leading_zeros() as usize)))
}

fn unsigned(text: &str, bits_per_digit: u32) -> Option<Scalar> {
    let (bits, width) = unsigned_bits(text, bits_per_digit)?;
    let element = match width {
        ..=8 => ElementType::U8,
        9..=16 => ElementType::U16,
        17..=32 => ElementType::U32,
        33..=64 => ElementType::U64,
        _ => return None,
    };
    Some(Scalar { element, bits: bits as u64 })
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (sign, rest) = text.split_once("0x")?;
    let (digits, exponent) = rest.split_once(['p', 'P'])?;
    let fraction = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction as i64;
    let mut mantissa = 0u128;
    for digit in digits.chars().filter_map(|digit| digit.to_digit(16)) {
        if mantissa >> 100 == 0 {
            mantissa = mantissa << 4 | u128::from(digit);
        } else {
            // Digits this far down can only break a tie.
            mantissa |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    // Round a subnormal here, so that scaling does not round it a second time.
    let lost = (-1074 - exponent).min(120);
    if lost > 0 && mantissa >> lost < 1 << 53 {
        mantissa = (mantissa + (1 << (lost - 1)) - 1 + (mantissa >> lost & 1)) >> lost;
        exponent = -1074;
    }
    let factor = if exponent < 0 { 0.5 } else { 2.0 };
    let value = (0..exponent.abs().min(2200)).fold(mantissa as f64, |value, _| value * factor);
    Some(if sign == "-" { -value } else { value })
}
