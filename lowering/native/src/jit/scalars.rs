//! Emits the elementwise operations, with the meaning that `Elementwise::evaluate` gives them.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Type, Value, types};
use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

use super::function::Emitter;
use super::{calls, machine_type};
use crate::code::{Class, Input};

// The C library's are fast in any build of the program.
unsafe extern "C" {
    safe fn cbrt(x: f64) -> f64;
    safe fn exp(x: f64) -> f64;
    safe fn expm1(x: f64) -> f64;
    safe fn log(x: f64) -> f64;
    safe fn log1p(x: f64) -> f64;
    safe fn sin(x: f64) -> f64;
    safe fn cos(x: f64) -> f64;
    safe fn tan(x: f64) -> f64;
    safe fn tanh(x: f64) -> f64;
    safe fn erf(x: f64) -> f64;
    safe fn fmod(x: f64, y: f64) -> f64;
    safe fn pow(x: f64, y: f64) -> f64;
    safe fn atan2(y: f64, x: f64) -> f64;
}

fn type_of(element: ElementType) -> Type {
    machine_type(Class::Scalar(element))
}

impl Emitter<'_> {
    /// `op` must be part of the code. `from` is the type of the last input, and `to` of the result.
    pub fn elementwise(
        &mut self,
        op: &Elementwise,
        inputs: &[Value],
        [from, to]: [ElementType; 2],
    ) -> Value {
        let (x, y) = (inputs[0], inputs[inputs.len() - 1]);
        let is_half = |element: ElementType| element.is_float() && element.bits() == 16;
        match *op {
            Elementwise::Select => self.builder.ins().select(x, inputs[1], y),
            Elementwise::Bitcast(_) => {
                let word = self.as_word(x);
                self.word_as(word, type_of(to))
            }
            _ if is_half(from) || is_half(to) => self.evaluate_in_rust(op, [x, y], [from, to]),
            Elementwise::Unary(op) if from.is_float() => self.unary_float(op, x, from),
            Elementwise::Unary(op) => self.unary_integer(op, x, from),
            Elementwise::Binary(op) if from.is_float() => self.binary_float(op, [x, y], from),
            Elementwise::Binary(op) => self.binary_integer(op, [x, y], from),
            Elementwise::Compare(comparison) => self.compare(comparison, [x, y], from),
            Elementwise::Convert(_) => self.convert(x, from, to),
        }
    }

    /// `op` must outlast the code.
    pub fn evaluate_in_rust(
        &mut self,
        op: &Elementwise,
        [x, y]: [Value; 2],
        [from, to]: [ElementType; 2],
    ) -> Value {
        let operands =
            [self.address_of(op), self.word(from as usize), self.as_word(x), self.as_word(y)];
        let word = self.call_rust(calls::evaluate as *const (), &operands, Some(types::I64))[0];
        self.word_as(word, type_of(to))
    }

    /// A product, a power, a division or a shift whose `last` input is known to need no care.
    pub fn by_constant(&mut self, op: Elementwise, inputs: &[Value], last: Input) -> Option<Value> {
        use BinaryOp::*;
        let (Elementwise::Binary(op), Input::Constant(Scalar { element, bits })) = (op, last)
        else {
            return None;
        };
        if op == Power {
            return self.whole_power([inputs[0], inputs[1]], Scalar { element, bits });
        }
        let width = u64::from(element.bits());
        if element.is_float() || bits == 0 || bits >> (width - 1) != 0 {
            return None;
        }
        let (x, y) = (inputs[0], inputs[1]);
        match op {
            Divide | Remainder => return Some(self.divide_by(op == Divide, x, bits, element)),
            Multiply if width == 64 => return Some(self.times(x, bits as i64)),
            _ => {}
        }
        let builder = self.builder.ins();
        Some(match op {
            ShiftLeft if bits < width => builder.ishl(x, y),
            ShiftRightLogical if bits < width => builder.ushr(x, y),
            ShiftRightArithmetic if bits < width => builder.sshr(x, y),
            _ => return None,
        })
    }

    fn in_library(&mut self, function: *const (), inputs: &[Value], element: ElementType) -> Value {
        let wide: Vec<_> =
            inputs.iter().map(|&it| self.convert(it, element, ElementType::F64)).collect();
        let result = self.call_rust(function, &wide, Some(types::F64))[0];
        self.convert(result, ElementType::F64, element)
    }

    fn unary_float(&mut self, op: UnaryOp, x: Value, element: ElementType) -> Value {
        let function = match op {
            UnaryOp::Negate => return self.builder.ins().fneg(x),
            UnaryOp::Abs => return self.builder.ins().fabs(x),
            UnaryOp::Floor => return self.builder.ins().floor(x),
            UnaryOp::Ceil => return self.builder.ins().ceil(x),
            UnaryOp::Round => return self.builder.ins().nearest(x),
            UnaryOp::Sqrt => return self.builder.ins().sqrt(x),
            UnaryOp::Cbrt => cbrt,
            UnaryOp::Exp => exp,
            UnaryOp::Expm1 => expm1,
            UnaryOp::Log => log,
            UnaryOp::Log1p => log1p,
            UnaryOp::Sin => sin,
            UnaryOp::Cos => cos,
            UnaryOp::Tan => tan,
            UnaryOp::Tanh => tanh,
            UnaryOp::Erf => erf,
            UnaryOp::Not | UnaryOp::CountOnes | UnaryOp::LeadingZeros => {
                unreachable!("{op:?} of a float")
            }
        };
        self.in_library(function as *const (), &[x], element)
    }

    fn unary_integer(&mut self, op: UnaryOp, x: Value, element: ElementType) -> Value {
        let builder = self.builder.ins();
        match op {
            UnaryOp::Negate => builder.ineg(x),
            UnaryOp::Abs if element.is_signed() => builder.iabs(x),
            UnaryOp::Abs => x,
            UnaryOp::Not if element == ElementType::Bool => builder.icmp_imm_s(IntCC::Equal, x, 0),
            UnaryOp::Not => builder.bnot(x),
            UnaryOp::CountOnes => builder.popcnt(x),
            UnaryOp::LeadingZeros => builder.clz(x),
            _ => unreachable!("{op:?} of an integer"),
        }
    }

    fn binary_float(&mut self, op: BinaryOp, [x, y]: [Value; 2], element: ElementType) -> Value {
        let function = match op {
            BinaryOp::Add => return self.builder.ins().fadd(x, y),
            BinaryOp::Subtract => return self.builder.ins().fsub(x, y),
            BinaryOp::Multiply => return self.builder.ins().fmul(x, y),
            BinaryOp::Divide => return self.builder.ins().fdiv(x, y),
            BinaryOp::Max => return self.builder.ins().fmax(x, y),
            BinaryOp::Min => return self.builder.ins().fmin(x, y),
            BinaryOp::Remainder => fmod,
            BinaryOp::Power => pow,
            BinaryOp::Atan2 => atan2,
            _ => unreachable!("{op:?} of floats"),
        };
        self.in_library(function as *const (), &[x, y], element)
    }

    fn binary_integer(&mut self, op: BinaryOp, [x, y]: [Value; 2], element: ElementType) -> Value {
        use BinaryOp::*;
        let builder = self.builder.ins();
        match op {
            Add if element == ElementType::Bool => builder.bor(x, y),
            Add => builder.iadd(x, y),
            Subtract => builder.isub(x, y),
            Multiply => builder.imul(x, y),
            Max if element.is_signed() => builder.smax(x, y),
            Max => builder.umax(x, y),
            Min if element.is_signed() => builder.smin(x, y),
            Min => builder.umin(x, y),
            And => builder.band(x, y),
            Or => builder.bor(x, y),
            Xor => builder.bxor(x, y),
            Divide | Remainder => self.divide(op == Divide, [x, y], element),
            ShiftLeft | ShiftRightLogical | ShiftRightArithmetic => self.shift(op, [x, y], element),
            Power | Atan2 => unreachable!("{op:?} of integers"),
        }
    }

    /// The processor would take the count modulo the width.
    fn shift(&mut self, op: BinaryOp, [x, count]: [Value; 2], element: ElementType) -> Value {
        let (ty, most) = (type_of(element), i64::from(element.bits()) - 1);
        let is_past = self.builder.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, count, most);
        let (usual, past) = match op {
            BinaryOp::ShiftLeft => {
                (self.builder.ins().ishl(x, count), self.builder.ins().iconst(ty, 0))
            }
            BinaryOp::ShiftRightLogical => {
                (self.builder.ins().ushr(x, count), self.builder.ins().iconst(ty, 0))
            }
            _ => (self.builder.ins().sshr(x, count), self.builder.ins().sshr_imm_u(x, most)),
        };
        self.builder.ins().select(is_past, past, usual)
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        [x, y]: [Value; 2],
        element: ElementType,
    ) -> Value {
        let (float, signed) = match comparison {
            Comparison::Equal => (FloatCC::Equal, IntCC::Equal),
            Comparison::NotEqual => (FloatCC::NotEqual, IntCC::NotEqual),
            Comparison::Less => (FloatCC::LessThan, IntCC::SignedLessThan),
            Comparison::LessOrEqual => (FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual),
        };
        match element.is_float() {
            true => self.builder.ins().fcmp(float, x, y),
            false => self.builder.ins().icmp(
                if element.is_signed() { signed } else { signed.unsigned() },
                x,
                y,
            ),
        }
    }

    pub fn convert(&mut self, x: Value, from: ElementType, to: ElementType) -> Value {
        let ty = type_of(to);
        match (from, to) {
            _ if from == to => x,
            (_, ElementType::Bool) => {
                let zero = self.word(0);
                let zero = self.word_as(zero, type_of(from));
                self.compare(Comparison::NotEqual, [x, zero], from)
            }
            (ElementType::F32, ElementType::F64) => self.builder.ins().fpromote(ty, x),
            (ElementType::F64, ElementType::F32) => self.builder.ins().fdemote(ty, x),
            (_, ElementType::U64) if from.is_float() => self.builder.ins().fcvt_to_uint_sat(ty, x),
            (_, ElementType::I64) if from.is_float() => self.builder.ins().fcvt_to_sint_sat(ty, x),
            _ if from.is_float() => {
                let wide = self.builder.ins().fcvt_to_sint_sat(types::I64, x);
                let (low, high) = to.integer_range();
                let [low, high] =
                    [low, high].map(|bound| self.builder.ins().iconst(types::I64, bound as i64));
                let raised = self.builder.ins().smax(wide, low);
                let clamped = self.builder.ins().smin(raised, high);
                self.word_as(clamped, ty)
            }
            (ElementType::U64, _) if to.is_float() => self.builder.ins().fcvt_from_uint(ty, x),
            _ => {
                let is_narrow_and_signed = from.is_signed() && from.bits() < 64;
                let wide = if is_narrow_and_signed {
                    self.builder.ins().sextend(types::I64, x)
                } else {
                    self.as_word(x)
                };
                if to.is_float() {
                    self.builder.ins().fcvt_from_sint(ty, wide)
                } else {
                    self.word_as(wide, ty)
                }
            }
        }
    }
}
