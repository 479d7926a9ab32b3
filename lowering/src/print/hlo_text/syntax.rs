//! How HLO spells shapes, constants and locations.

use std::fmt::{Display, Write};

use super::tokens::{Token, tokens};
use super::{Translated, Untranslatable};
use crate::ElementType::{self, *};
use crate::Scalar;
use crate::print::stablehlo;
use crate::text::list;

fn element_name(element: ElementType) -> &'static str {
    match element {
        Bool => "pred",
        I8 => "s8",
        I16 => "s16",
        I32 => "s32",
        I64 => "s64",
        U8 => "u8",
        U16 => "u16",
        U32 => "u32",
        U64 => "u64",
        F16 => "f16",
        BF16 => "bf16",
        F32 => "f32",
        F64 => "f64",
        C64 => "c64",
        C128 => "c128",
    }
}

/// The element type and the dimensions of `tensor<2x3xf32>`.
fn read_tensor(ty: &str) -> Translated<(ElementType, Vec<usize>)> {
    let inside = ty.strip_prefix("tensor<").and_then(|it| it.strip_suffix('>')).unwrap_or(ty);
    let dims: Vec<usize> = inside.split('x').map_while(|size| size.parse().ok()).collect();
    let name = inside.splitn(dims.len() + 1, 'x').last();
    let element =
        ElementType::ALL.into_iter().find(|&it| Some(stablehlo::element_name(it)) == name);
    Ok((element.ok_or_else(|| Untranslatable(format!("the type `{ty}`")))?, dims))
}

pub fn dims(ty: &str) -> Translated<Vec<usize>> {
    Ok(read_tensor(ty)?.1)
}

pub fn shape(ty: &str) -> Translated<String> {
    let Some(members) = ty.strip_prefix("tuple<") else {
        let (element, dims) = read_tensor(ty)?;
        return Ok(format!("{}[{}]", element_name(element), list(dims)));
    };
    let shapes = tokens(members).into_iter().map(|member| match member {
        Token::Type(member) => shape(member),
        _ => Err(Untranslatable(format!("the type `{ty}`"))),
    });
    Ok(format!("({})", list(shapes.collect::<Translated<Vec<_>>>()?)))
}

/// The contents of a constant, from the words of MLIR's `dense<…>`.
pub fn literal(ty: &str, words: &[&str]) -> Translated<String> {
    let (element, dims) = read_tensor(ty)?;
    let spelt = |word: &&str| match word.strip_prefix("0x").map(|it| u64::from_str_radix(it, 16)) {
        Some(Ok(bits)) => number(Scalar { element, bits }),
        _ => word.to_string(),
    };
    match (&dims[..], words) {
        ([], [word]) => Ok(spelt(word)),
        ([], [real, imaginary]) if element.is_complex() => Ok(format!("({real}, {imaginary})")),
        (&[length], _) if words.len() == length => Ok(braced(words.iter().map(spelt))),
        (&[length], [bytes]) if bytes.len() == 2 + 2 * length * element.bytes() => {
            let digits = bytes.as_bytes()[2..].chunks(2 * element.bytes());
            Ok(braced(digits.map(|it| number(Scalar { element, bits: little_endian(it) }))))
        }
        _ => Err(Untranslatable(format!("a constant of the type `{ty}`"))),
    }
}

fn little_endian(digits: &[u8]) -> u64 {
    let value = |digit: u8| u64::from(char::from(digit).to_digit(16).unwrap_or(0));
    digits.chunks(2).rev().fold(0, |bits, pair| bits << 8 | value(pair[0]) << 4 | value(pair[1]))
}

/// Keeps every bit, of a NaN too.
fn number(scalar: Scalar) -> String {
    let fraction_bits = match scalar.element {
        F16 => 10,
        BF16 => 7,
        F32 => 23,
        F64 => 52,
        _ => return scalar.to_string(),
    };
    let sign = if scalar.bits >> (scalar.element.bits() - 1) == 1 { "-" } else { "" };
    match scalar.to_f64() {
        value if value.is_nan() => {
            format!("{sign}nan({:#x})", scalar.bits & ((1 << fraction_bits) - 1))
        }
        value => format!("{value:e}"),
    }
}

pub fn braced<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("{{{}}}", list(items))
}

/// The alias and the metadata of `#loc1 = loc("f/g"(callsite("g"("model.jl":3:0) at …)))`.
pub fn metadata(line: &str) -> Option<(&str, String)> {
    let alias = line.split_once(' ')?.0;
    let [_, calls, _, _, _, file, position] = line.splitn(7, '"').collect::<Vec<_>>()[..] else {
        return None;
    };
    let (calls, file, line) = (quoted(calls), quoted(file), position.split(':').nth(1)?);
    Some((alias, format!(", metadata={{op_name={calls} source_file={file} source_line={line}}}")))
}

/// MLIR's escapes are two hexadecimal digits, and HLO has those of C.
fn quoted(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut quoted = format!("\"{}", pieces.next().unwrap_or_default());
    for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        let _ = write!(quoted, "\\{:03o}{rest}", little_endian(digits.as_bytes()));
    }
    quoted + "\""
}
