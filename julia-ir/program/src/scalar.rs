//! Scalars that are known before the device runs, and the elementwise operations.

use crate::ElementType;

/// A real scalar. `bits` is its little-endian representation, extended with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub element: ElementType,
    pub bits: u64,
}

impl std::hash::Hash for Scalar {
    /// Round floats differ only in their high bits, which a multiplying hasher would not spread.
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u8(self.element as u8);
        state.write_u64(self.bits ^ (self.bits >> 32) ^ (self.bits >> 48));
    }
}

impl Scalar {
    pub fn bool(value: bool) -> Self {
        Self { element: ElementType::Bool, bits: value.into() }
    }

    pub fn int(value: i64) -> Self {
        Self { element: ElementType::I64, bits: value as u64 }
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.element == ElementType::Bool).then_some(self.bits != 0)
    }

    /// The value of an `Int64`.
    pub fn as_int(self) -> Option<i64> {
        (self.element == ElementType::I64).then_some(self.bits as i64)
    }
}

/// Operations on one scalar. The result has the operand's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Abs,
    /// Bitwise on integers, logical on `Bool`.
    Not,
    CountOnes,
    LeadingZeros,
    Floor,
    Ceil,
    /// Ties go to even.
    Round,
    Sqrt,
    Cbrt,
    Exp,
    Expm1,
    Log,
    Log1p,
    Sin,
    Cos,
    Tan,
    Tanh,
    Erf,
}

/// Operations on two scalars of one type, which the result has too. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// Truncates integers. Division by zero gives an unspecified value, and never traps.
    Divide,
    /// Has the sign of the dividend.
    Remainder,
    /// Floats only.
    Power,
    Atan2,
    /// Propagates NaN, and puts `-0.0` below `0.0`.
    Max,
    Min,
    And,
    Or,
    Xor,
    /// Shifts read the count as unsigned, and saturate past the width.
    ShiftLeft,
    ShiftRightArithmetic,
    ShiftRightLogical,
}

/// IEEE comparisons of two scalars of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
}

/// An operation from scalars to a scalar. None of them can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Elementwise {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Compare(Comparison),
    /// `(condition, if_true, if_false)`.
    Select,
    /// Integers wrap; floats round to nearest; a float truncates and saturates into an integer.
    Convert(ElementType),
    /// Between types of equal width, `Bool` aside.
    Bitcast(ElementType),
}
