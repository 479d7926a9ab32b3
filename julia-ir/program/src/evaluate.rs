//! The types and values of elementwise operations.
//!
//! On `Bool`, as in StableHLO, `Add` and `Max` are `Or`, and `Multiply` and `Min` are `And`.

use crate::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

impl Elementwise {
    /// `None` if the operation does not apply to these types.
    pub fn result_type(self, operands: &[ElementType]) -> Option<ElementType> {
        use ElementType::Bool;
        if operands.iter().any(|operand| operand.is_complex()) {
            return None;
        }
        match (self, operands) {
            (Self::Unary(op), &[x]) => op.accepts(x).then_some(x),
            (Self::Binary(op), &[x, y]) => (x == y && op.accepts(x)).then_some(x),
            (Self::Compare(_), &[x, y]) => (x == y).then_some(Bool),
            (Self::Select, &[Bool, x, y]) => (x == y).then_some(x),
            (Self::Convert(to), &[_]) => (!to.is_complex()).then_some(to),
            (Self::Bitcast(to), &[from]) => {
                let allowed = from != Bool && to != Bool && !to.is_complex();
                (allowed && from.bits() == to.bits()).then_some(to)
            }
            _ => None,
        }
    }

    /// `None` for `Erf`, which Rust lacks, and for ill-typed operands.
    pub fn evaluate(self, operands: &[Scalar]) -> Option<Scalar> {
        let types: Vec<_> = operands.iter().map(|operand| operand.element).collect();
        let element = self.result_type(&types)?;
        let x = operands[0];
        Some(match self {
            Self::Unary(op) => op.evaluate(x)?,
            Self::Binary(op) if element.is_float() => {
                Scalar::from_f64(element, op.on_floats(x.to_f64(), operands[1].to_f64())?)
            }
            Self::Binary(op) => Scalar::from_i128(element, op.on_integers(x, operands[1])?),
            Self::Compare(op) if x.element.is_float() => {
                Scalar::bool(op.holds(x.to_f64(), operands[1].to_f64()))
            }
            Self::Compare(op) => Scalar::bool(op.holds(x.to_i128(), operands[1].to_i128())),
            Self::Select => operands[if x.bits != 0 { 1 } else { 2 }],
            Self::Convert(_) if x.element.is_float() => Scalar::from_f64(element, x.to_f64()),
            Self::Convert(_) => Scalar::from_i128(element, x.to_i128()),
            Self::Bitcast(_) => Scalar { element, bits: x.bits },
        })
    }
}

impl UnaryOp {
    fn accepts(self, element: ElementType) -> bool {
        match self {
            Self::Negate | Self::Abs => element != ElementType::Bool,
            Self::Not => !element.is_float(),
            Self::CountOnes | Self::LeadingZeros => element.is_integer(),
            _ => element.is_float(),
        }
    }

    fn evaluate(self, x: Scalar) -> Option<Scalar> {
        let element = x.element;
        let integer = |value: i128| Scalar::from_i128(element, value);
        let float = |function: fn(f64) -> f64| Scalar::from_f64(element, function(x.to_f64()));
        let sign_bit = 1 << (element.bits() - 1);
        Some(match self {
            Self::Negate if element.is_float() => Scalar { element, bits: x.bits ^ sign_bit },
            Self::Abs if element.is_float() => Scalar { element, bits: x.bits & !sign_bit },
            Self::Negate => integer(-x.to_i128()),
            Self::Abs => integer(x.to_i128().abs()),
            Self::Not if element == ElementType::Bool => Scalar::bool(x.bits == 0),
            Self::Not => integer(!x.to_i128()),
            Self::CountOnes => integer(x.bits.count_ones().into()),
            Self::LeadingZeros => integer((x.bits.leading_zeros() - (64 - element.bits())).into()),
            Self::Floor => float(f64::floor),
            Self::Ceil => float(f64::ceil),
            Self::Round => float(f64::round_ties_even),
            Self::Sqrt => float(f64::sqrt),
            Self::Cbrt => float(f64::cbrt),
            Self::Exp => float(f64::exp),
            Self::Expm1 => float(f64::exp_m1),
            Self::Log => float(f64::ln),
            Self::Log1p => float(f64::ln_1p),
            Self::Sin => float(f64::sin),
            Self::Cos => float(f64::cos),
            Self::Tan => float(f64::tan),
            Self::Tanh => float(f64::tanh),
            Self::Erf => return None,
        })
    }
}

impl BinaryOp {
    /// Whether combining an element twice is the same as once.
    pub fn ignores_repeats(self) -> bool {
        matches!(self, Self::Max | Self::Min | Self::And | Self::Or)
    }

    fn accepts(self, element: ElementType) -> bool {
        use BinaryOp::*;
        match self {
            Add | Multiply | Max | Min => true,
            Subtract | Divide | Remainder => element != ElementType::Bool,
            Power | Atan2 => element.is_float(),
            And | Or | Xor => !element.is_float(),
            ShiftLeft | ShiftRightArithmetic | ShiftRightLogical => element.is_integer(),
        }
    }

    /// The value that a reduction starts from.
    pub fn identity(self, element: ElementType) -> Scalar {
        match self {
            // Adding `0.0` would turn a sum of negative zeros positive.
            Self::Add if element.is_float() => Scalar::from_f64(element, -0.0),
            Self::Multiply => Scalar::from_i128(element, 1),
            Self::And => Scalar::from_i128(element, -1),
            Self::Max if element == ElementType::Bool => Scalar::bool(false),
            Self::Max => Scalar::from_f64(element, f64::NEG_INFINITY),
            Self::Min => Scalar::from_f64(element, f64::INFINITY),
            _ => Scalar::zero(element),
        }
    }

    /// The value of a reduction of no elements.
    pub fn of_nothing(self, element: ElementType) -> Scalar {
        if self == Self::Add { Scalar::zero(element) } else { self.identity(element) }
    }

    /// `f64` is wide enough that rounding these results again to a narrower type is harmless.
    fn on_floats(self, x: f64, y: f64) -> Option<f64> {
        Some(match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Remainder => x % y,
            Self::Power => x.powf(y),
            Self::Atan2 => x.atan2(y),
            Self::Max | Self::Min if x.is_nan() || y.is_nan() => f64::NAN,
            Self::Max => std::cmp::max_by(x, y, f64::total_cmp),
            Self::Min => std::cmp::min_by(x, y, f64::total_cmp),
            _ => return None,
        })
    }

    fn on_integers(self, left: Scalar, right: Scalar) -> Option<i128> {
        let (x, y) = (left.to_i128(), right.to_i128());
        let width = left.element.bits();
        let count = right.bits.min(width.into()) as u32;
        Some(match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x.wrapping_mul(y),
            // By zero, these answer as XLA does.
            Self::Divide => x.checked_div(y).unwrap_or(-1),
            Self::Remainder => x.checked_rem(y).unwrap_or(x),
            Self::Max => x.max(y),
            Self::Min => x.min(y),
            Self::And => x & y,
            Self::Or => x | y,
            Self::Xor => x ^ y,
            Self::ShiftLeft => x << count,
            Self::ShiftRightArithmetic => (x << (128 - width)) >> (128 - width) >> count,
            Self::ShiftRightLogical => i128::from(left.bits) >> count,
            Self::Power | Self::Atan2 => return None,
        })
    }
}

impl Comparison {
    fn holds<T: PartialOrd>(self, x: T, y: T) -> bool {
        match self {
            Self::Equal => x == y,
            Self::NotEqual => x != y,
            Self::Less => x < y,
            Self::LessOrEqual => x <= y,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ElementType::*;

    #[test]
    fn integers_wrap_and_shifts_saturate() {
        let cases = [
            (BinaryOp::Add, I8, 127, 1, -128),
            (BinaryOp::Multiply, U64, u64::MAX as i128, u64::MAX as i128, 1),
            (BinaryOp::Divide, I64, i64::MIN as i128, -1, i64::MIN as i128),
            (BinaryOp::ShiftLeft, I64, 1, -1, 0),
            (BinaryOp::ShiftRightArithmetic, U8, 128, 200, 255),
            (BinaryOp::ShiftRightLogical, I8, -128, 7, 1),
        ];
        for (op, element, x, y, expected) in cases {
            let operands = [x, y].map(|value| Scalar::from_i128(element, value));
            let result = Elementwise::Binary(op).evaluate(&operands);
            assert_eq!(result.map(Scalar::to_i128), Some(expected), "{op:?}");
        }
    }
}
