//! Writes numbers and arrays as Julia's `print` and `show` do.

use std::fmt::Write as _;
use std::io::Write as _;

use crate::unicode::escaped;
use crate::{Conversion, Converted, ElementType, Operand, Scalar};

/// One piece of a text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Text(String),
    Number(Style),
    /// Takes the real part, then the imaginary.
    Complex,
    /// Takes the upper half of an integer of 128 bits, which has its sign, then the lower.
    Wide(Style),
    /// Takes a vector with the bytes of a string.
    Bytes {
        is_escaped: bool,
    },
    /// A conversion of `@printf`. Takes an integer for each `*`, and then a number, or else what
    /// the formats of a text take.
    Converted {
        conversion: String,
        text: Option<Vec<Format>>,
    },
    /// Takes one array for each operand that its element takes.
    Array {
        rank: usize,
        element: Vec<Format>,
        /// What precedes the bracket, unless the array is empty.
        prefix: String,
        /// All of an empty vector, or the type of any other empty array.
        empty: String,
    },
}

/// How much a number says of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// `1.5`, `255`, `true`
    Printed,
    /// `1.5f0`, `0xff`, `true`
    Shown,
    /// In an array whose type has been named: `1.5`, `0xff`, `1`.
    Element,
    /// Likewise, with at most six digits of a float.
    Compact,
}

/// A real scalar or an array of any depth, in the host's memory.
pub trait Printable: Copy {
    fn scalar(self) -> Scalar;
    /// In Julia's order.
    fn sizes(self, rank: usize) -> Vec<usize>;
    /// The element at a position in storage.
    fn at(self, rank: usize, position: usize) -> Self;
    /// Adds the elements of a vector of bytes.
    fn append_to(self, text: &mut Vec<u8>);
}

/// What a device sends, in which the elements of an array of arrays have equal sizes.
#[derive(Clone, Copy)]
pub struct Tensor<'a> {
    pub element: ElementType,
    /// In XLA's order.
    pub dims: &'a [usize],
    pub bytes: &'a [u8],
}

impl Format {
    pub fn operand_count(&self) -> usize {
        match self {
            Self::Text(_) => 0,
            Self::Number(_) | Self::Bytes { .. } => 1,
            Self::Complex | Self::Wide(_) => 2,
            Self::Converted { conversion, text } => {
                let value = text.as_ref().map_or(1, |it| it.iter().map(Self::operand_count).sum());
                conversion.matches('*').count() + value
            }
            Self::Array { element, .. } => element.iter().map(Self::operand_count).sum(),
        }
    }
}

impl Printable for Tensor<'_> {
    fn scalar(self) -> Scalar {
        let bits = self.bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Scalar { element: self.element, bits }
    }

    fn sizes(self, rank: usize) -> Vec<usize> {
        self.dims[..rank].iter().rev().copied().collect()
    }

    fn at(self, rank: usize, position: usize) -> Self {
        let dims = &self.dims[rank..];
        let length = dims.iter().product::<usize>() * self.element.bytes();
        Self { dims, bytes: &self.bytes[position * length..][..length], ..self }
    }

    fn append_to(self, text: &mut Vec<u8>) {
        text.extend_from_slice(self.bytes);
    }
}

/// `operands` are those that the formats take, in order.
pub fn write_formatted(text: &mut String, formats: &[Format], mut operands: &[impl Printable]) {
    for format in formats {
        let own;
        (own, operands) = operands.split_at(format.operand_count());
        match format {
            Format::Text(literal) => *text += literal,
            Format::Number(style) => *text += &number(own[0].scalar(), *style),
            Format::Complex => *text += &complex(own[0].scalar(), own[1].scalar()),
            Format::Wide(style) => *text += &wide(own[0].scalar(), own[1].scalar(), *style),
            Format::Bytes { is_escaped: true } => *text += &escaped(bytes_of(own[0])),
            Format::Bytes { .. } => *text += &String::from_utf8_lossy(&bytes_of(own[0])),
            Format::Converted { conversion, text: inner } => {
                *text += &converted(conversion, inner.as_deref(), own);
            }
            Format::Array { rank, element, prefix, empty } => {
                let sizes = own[0].sizes(*rank);
                let item = |text: &mut String, position| {
                    let parts: Vec<_> = own.iter().map(|it| it.at(*rank, position)).collect();
                    write_formatted(text, element, &parts);
                };
                write_array(text, &sizes, prefix, empty, item);
            }
        }
    }
}

/// Like `write_formatted`, but a string that is not valid UTF-8 keeps its bytes.
pub fn write_formatted_bytes(
    bytes: &mut Vec<u8>,
    formats: &[Format],
    mut operands: &[impl Printable],
) {
    for format in formats {
        let own;
        (own, operands) = operands.split_at(format.operand_count());
        match format {
            Format::Text(literal) => bytes.extend_from_slice(literal.as_bytes()),
            Format::Bytes { is_escaped: false } => own[0].append_to(bytes),
            Format::Number(_) if let Some(integer) = own[0].scalar().as_int() => {
                _ = write!(bytes, "{integer}");
            }
            _ => {
                let mut text = String::new();
                write_formatted(&mut text, std::slice::from_ref(format), own);
                bytes.extend_from_slice(text.as_bytes());
            }
        }
    }
}

fn converted(conversion: &str, inner: Option<&[Format]>, operands: &[impl Printable]) -> String {
    let Ok(conversion) = Conversion::parse(conversion) else { return conversion.into() };
    let (stars, value) = operands.split_at(conversion.stars());
    let stars: Vec<_> = stars.iter().map(|it| it.scalar()).collect();
    let Some(formats) = inner else {
        return conversion.write(&stars, Converted::Number(value[0].scalar()));
    };
    let mut text = String::new();
    write_formatted(&mut text, formats, value);
    conversion.write(&stars, Converted::Text(&text))
}

fn bytes_of(vector: impl Printable) -> Vec<u8> {
    let mut bytes = Vec::new();
    vector.append_to(&mut bytes);
    bytes
}

fn number(scalar: Scalar, style: Style) -> String {
    use ElementType::*;
    let plain = if style == Style::Compact { scalar.to_compact() } else { scalar.to_string() };
    let is_finite = scalar.element.is_float() && scalar.to_f64().is_finite();
    match (scalar.element, style) {
        (_, Style::Printed) => plain,
        (Bool, Style::Element | Style::Compact) => scalar.bits.to_string(),
        (U8 | U16 | U32 | U64, _) => {
            format!("0x{:01$x}", scalar.bits, 2 * scalar.element.bytes())
        }
        (F32, _) if plain.contains('e') => plain.replace('e', "f"),
        (F32, Style::Shown) => plain + if is_finite { "f0" } else { "32" },
        (F16, Style::Shown) if !is_finite => plain + "16",
        (BF16, Style::Shown) if !is_finite => plain + "B16",
        (F16 | BF16, Style::Shown) => format!("{}({plain})", scalar.element.julia_name()),
        _ => plain,
    }
}

fn wide(high: Scalar, low: Scalar, style: Style) -> String {
    let bits = u128::from(high.bits) << 64 | u128::from(low.bits);
    match (high.element, style) {
        (ElementType::I64, _) => (bits as i128).to_string(),
        (_, Style::Printed) => bits.to_string(),
        _ => format!("0x{bits:032x}"),
    }
}

fn complex(real: Scalar, imaginary: Scalar) -> String {
    let [first, second] = [real, imaginary].map(|part| number(part, Style::Shown));
    if real.element == ElementType::Bool {
        let is_unit = (real.bits, imaginary.bits) == (0, 1);
        return if is_unit { "im".into() } else { format!("Complex({first},{second})") };
    }
    let sign = if imaginary.to_string().starts_with('-') { '-' } else { '+' };
    let magnitude = if sign == '-' { second.replacen('-', "", 1) } else { second };
    let times = if imaginary.to_f64().is_finite() { "" } else { "*" };
    format!("{first} {sign} {magnitude}{times}im")
}

/// `sizes` are in Julia's order, and `item` writes the element at a position in storage.
fn write_array(
    text: &mut String,
    sizes: &[usize],
    prefix: &str,
    empty: &str,
    item: impl Fn(&mut String, usize),
) {
    match *sizes {
        [] => {
            *text += "fill(";
            item(text, 0);
            return text.push(')');
        }
        [0] => return *text += empty,
        _ if sizes.contains(&0) => {
            let sizes: String = sizes.iter().map(|size| format!(", {size}")).collect();
            let _ = write!(text, "{empty}(undef{sizes})");
            return;
        }
        _ => {}
    }
    let _ = write!(text, "{prefix}[");
    let (rows, columns) = (sizes[0], sizes.get(1).copied().unwrap_or(1));
    for page in 0..sizes.iter().skip(2).product() {
        if page > 0 {
            // One semicolon for each dimension up to the last whose index changes.
            let spans = |rank: &usize| page % sizes[2..*rank].iter().product::<usize>() == 0;
            let _ = write!(text, "{} ", ";".repeat(1 + (2..sizes.len()).rfind(spans).unwrap_or(2)));
        }
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |it| (row, it))) {
            *text += match (row, column) {
                (0, 0) => "",
                _ if sizes.len() == 1 => ", ",
                (_, 0) => "; ",
                _ => " ",
            };
            item(text, (page * columns + column) * rows + row);
        }
    }
    if let [_, .., 1] = sizes {
        *text += &";".repeat(sizes.len());
    }
    text.push(']');
}

/// `None` unless the operands are all constants.
pub fn formatted_constants(formats: &[Format], operands: &[Operand]) -> Option<String> {
    let encode = |operand: &Operand| match operand {
        Operand::Constant(scalar) => Some((scalar.element, scalar.bits.to_le_bytes())),
        _ => None,
    };
    let encoded: Vec<_> = operands.iter().map(encode).collect::<Option<_>>()?;
    let tensors: Vec<_> = (encoded.iter())
        .map(|(element, bytes)| Tensor { element: *element, dims: &[], bytes })
        .collect();
    let mut text = String::new();
    write_formatted(&mut text, formats, &tensors);
    Some(text)
}
