//! How MLIR spells types, constants and the names of elementwise operations.

use std::fmt::Write;

use crate::ElementType::{self, *};
use crate::text::list;
use crate::{BinaryOp, Comparison, Scalar, TensorType, UnaryOp};

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        if character.is_ascii_control() || matches!(character, '"' | '\\') {
            let _ = write!(quoted, "\\{:02X}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}

pub fn element_name(element: ElementType) -> &'static str {
    match element {
        Bool => "i1",
        I8 => "i8",
        I16 => "i16",
        I32 => "i32",
        I64 => "i64",
        U8 => "ui8",
        U16 => "ui16",
        U32 => "ui32",
        U64 => "ui64",
        F16 => "f16",
        BF16 => "bf16",
        F32 => "f32",
        F64 => "f64",
        C64 => "complex<f32>",
        C128 => "complex<f64>",
    }
}

pub fn shaped_type(element: ElementType, dims: &[usize]) -> String {
    let mut text = String::from("tensor<");
    for size in dims {
        let _ = write!(text, "{size}x");
    }
    text + element_name(element) + ">"
}

pub fn tensor_type(ty: &TensorType) -> String {
    shaped_type(ty.element, &ty.dims)
}

pub fn scalar_type(element: ElementType) -> String {
    shaped_type(element, &[])
}

pub fn literal(scalar: Scalar) -> String {
    match scalar.element {
        C64 | C128 => "(0.0, 0.0)".into(),
        element if !element.is_float() => scalar.to_string(),
        element if !scalar.to_f64().is_finite() => {
            format!("0x{:0width$X}", scalar.bits, width = 2 * element.bytes())
        }
        // MLIR reads a double and then narrows it, so only the double's digits are exact.
        _ => Scalar::from_f64(F64, scalar.to_f64()).to_string(),
    }
}

/// Long ones are in hexadecimal, which parses faster.
pub fn vector_literal(element: ElementType, elements: &[u64]) -> String {
    if elements.len() <= 16 || element == Bool {
        return format!(
            "[{}]",
            list(elements.iter().map(|&bits| literal(Scalar { element, bits })))
        );
    }
    let mut text = String::from("\"0x");
    for byte in
        elements.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(element.bytes()))
    {
        let _ = write!(text, "{byte:02X}");
    }
    text + "\""
}

pub fn unary_name(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Negate => "stablehlo.negate",
        UnaryOp::Abs => "stablehlo.abs",
        UnaryOp::Not => "stablehlo.not",
        UnaryOp::CountOnes => "stablehlo.popcnt",
        UnaryOp::LeadingZeros => "stablehlo.count_leading_zeros",
        UnaryOp::Floor => "stablehlo.floor",
        UnaryOp::Ceil => "stablehlo.ceil",
        UnaryOp::Round => "stablehlo.round_nearest_even",
        UnaryOp::Sqrt => "stablehlo.sqrt",
        UnaryOp::Cbrt => "stablehlo.cbrt",
        UnaryOp::Exp => "stablehlo.exponential",
        UnaryOp::Expm1 => "stablehlo.exponential_minus_one",
        UnaryOp::Log => "stablehlo.log",
        UnaryOp::Log1p => "stablehlo.log_plus_one",
        UnaryOp::Sin => "stablehlo.sine",
        UnaryOp::Cos => "stablehlo.cosine",
        UnaryOp::Tan => "stablehlo.tan",
        UnaryOp::Tanh => "stablehlo.tanh",
        UnaryOp::Erf => "chlo.erf",
    }
}

pub fn binary_name(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "stablehlo.add",
        BinaryOp::Subtract => "stablehlo.subtract",
        BinaryOp::Multiply => "stablehlo.multiply",
        BinaryOp::Divide => "stablehlo.divide",
        BinaryOp::Remainder => "stablehlo.remainder",
        BinaryOp::Power => "stablehlo.power",
        BinaryOp::Atan2 => "stablehlo.atan2",
        BinaryOp::Max => "stablehlo.maximum",
        BinaryOp::Min => "stablehlo.minimum",
        BinaryOp::And => "stablehlo.and",
        BinaryOp::Or => "stablehlo.or",
        BinaryOp::Xor => "stablehlo.xor",
        BinaryOp::ShiftLeft => "stablehlo.shift_left",
        BinaryOp::ShiftRightArithmetic => "stablehlo.shift_right_arithmetic",
        BinaryOp::ShiftRightLogical => "stablehlo.shift_right_logical",
    }
}

pub fn comparison_name(op: Comparison) -> &'static str {
    match op {
        Comparison::Equal => "EQ",
        Comparison::NotEqual => "NE",
        Comparison::Less => "LT",
        Comparison::LessOrEqual => "LE",
    }
}
