//! The derivatives of elementwise operations on the tape. They make the choices that
//! `julia-lowering` makes at corners.

use std::f64::consts::FRAC_2_SQRT_PI;

use julia_program::BinaryOp::{self, Add, Atan2, Divide, Multiply, Power, Remainder, Subtract};
use julia_program::{Elementwise, UnaryOp};

use super::Interpreter;
use super::tape::{Number, tangent_type};
use crate::run::Attempt;

impl Interpreter<'_, '_> {
    fn unary(&mut self, op: UnaryOp, x: Number) -> Attempt<Number> {
        self.apply(Elementwise::Unary(op), &[x])
    }

    fn binary(&mut self, op: BinaryOp, x: Number, y: Number) -> Attempt<Number> {
        self.apply(Elementwise::Binary(op), &[x, y])
    }

    fn as_tangent(&mut self, x: Number, like: Number) -> Attempt<Number> {
        let element = tangent_type(like.value.element);
        if x.value.element == element {
            Ok(x)
        } else {
            self.apply(Elementwise::Convert(element), &[x])
        }
    }

    /// What the operand at `side` gets of the cotangent of `result`. `None` if it is flat there.
    pub(super) fn share(
        &mut self,
        op: Elementwise,
        side: usize,
        operands: [Number; 2],
        result: Number,
        cotangent: Number,
    ) -> Attempt<Option<Number>> {
        if matches!(op, Elementwise::Convert(_)) {
            return self.as_tangent(cotangent, operands[0]).map(Some);
        }
        let [x, y, z] = [operands[0], operands[1], result].map(|it| self.as_tangent(it, result));
        let (x, y, z) = (x?, y?, z?);
        let slope = match op {
            Elementwise::Binary(Add) => return Ok(Some(cotangent)),
            Elementwise::Binary(op) => self.partial(op, side, [x, y, z])?,
            Elementwise::Unary(op) => self.slope(op, x, z)?,
            _ => None,
        };
        let Some(slope) = slope else { return Ok(None) };
        // As in Zygote, a power passes on zero where it is flat, even from the infinite slope of a
        // root. So a distance has slope zero at zero.
        let is_square = op == Elementwise::Binary(Multiply) && operands[0].node == operands[1].node;
        let is_power = is_square || op == Elementwise::Binary(Power) && side == 0;
        if is_power && slope.float() == 0.0 && !cotangent.float().is_finite() {
            return self.singular_zero(x).map(Some);
        }
        self.binary(Multiply, cotangent, slope).map(Some)
    }

    /// Zero, with a slope of NaN along `x`, since the curvature there is lost.
    fn singular_zero(&mut self, x: Number) -> Attempt<Number> {
        let product = self.binary(Multiply, x, Number::constant(x.value.element, f64::NAN))?;
        Ok(Number { node: product.node, ..Number::constant(x.value.element, 0.0) })
    }

    /// The slope of `op` at `x`, where its value is `y`.
    fn slope(&mut self, op: UnaryOp, x: Number, y: Number) -> Attempt<Option<Number>> {
        let number = |value| Number::constant(x.value.element, value);
        let slope = match op {
            UnaryOp::Negate => number(-1.0),
            UnaryOp::Abs => number(if x.float() == 0.0 { 0.0 } else { x.float().signum() }),
            UnaryOp::Sqrt => self.binary(Divide, number(0.5), y)?,
            UnaryOp::Cbrt => {
                let square = self.binary(Multiply, y, y)?;
                self.binary(Divide, number(1.0 / 3.0), square)?
            }
            UnaryOp::Exp => y,
            UnaryOp::Expm1 => self.unary(UnaryOp::Exp, x)?,
            UnaryOp::Log => self.binary(Divide, number(1.0), x)?,
            UnaryOp::Log1p => {
                let sum = self.binary(Add, number(1.0), x)?;
                self.binary(Divide, number(1.0), sum)?
            }
            UnaryOp::Sin => self.unary(UnaryOp::Cos, x)?,
            UnaryOp::Cos => {
                let sine = self.unary(UnaryOp::Sin, x)?;
                self.unary(UnaryOp::Negate, sine)?
            }
            UnaryOp::Tan | UnaryOp::Tanh => {
                let square = self.binary(Multiply, y, y)?;
                self.binary(if op == UnaryOp::Tan { Add } else { Subtract }, number(1.0), square)?
            }
            UnaryOp::Erf => {
                let square = self.binary(Multiply, x, x)?;
                let exponent = self.unary(UnaryOp::Negate, square)?;
                let bell = self.unary(UnaryOp::Exp, exponent)?;
                self.binary(Multiply, number(FRAC_2_SQRT_PI), bell)?
            }
            UnaryOp::Floor | UnaryOp::Ceil | UnaryOp::Round => return Ok(None),
            UnaryOp::Not | UnaryOp::CountOnes | UnaryOp::LeadingZeros => return Ok(None),
        };
        Ok(Some(slope))
    }

    /// The slope of `z = op(x, y)` along the operand at `side`.
    fn partial(
        &mut self,
        op: BinaryOp,
        side: usize,
        [x, y, z]: [Number; 3],
    ) -> Attempt<Option<Number>> {
        let number = |value| Number::constant(x.value.element, value);
        let slope = match (op, side) {
            (Subtract | Remainder, 0) => number(1.0),
            (Subtract, _) => number(-1.0),
            (Multiply, _) => [y, x][side],
            (Divide, 0) => self.binary(Divide, number(1.0), y)?,
            (Divide, _) => {
                let ratio = self.binary(Divide, z, y)?;
                self.unary(UnaryOp::Negate, ratio)?
            }
            (Remainder, _) => number(((z.float() - x.float()) / y.float()).round()),
            (Power, 0) => {
                let is_pole = x.float() == 0.0 && y.float() == 0.0;
                let exponent =
                    if is_pole { number(1.0) } else { self.binary(Subtract, y, number(1.0))? };
                let power = self.binary(Power, x, exponent)?;
                self.binary(Multiply, y, power)?
            }
            (Power, _) => {
                let base =
                    if x.float() == 0.0 { number(1.0) } else { self.unary(UnaryOp::Abs, x)? };
                let logarithm = self.unary(UnaryOp::Log, base)?;
                self.binary(Multiply, z, logarithm)?
            }
            (Atan2, _) => {
                let (first, second) = (self.binary(Multiply, x, x)?, self.binary(Multiply, y, y)?);
                let sum = self.binary(Add, first, second)?;
                let across = if side == 0 { y } else { self.unary(UnaryOp::Negate, x)? };
                self.binary(Divide, across, sum)?
            }
            _ => return Ok(None),
        };
        Ok(Some(slope))
    }
}
