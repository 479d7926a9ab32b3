//! Emits the division of integers.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};
use julia_program::ElementType;

use super::function::Emitter;

impl Emitter<'_> {
    /// The processor would trap on a divisor of 0, and may on one of -1.
    pub fn divide(
        &mut self,
        wants_quotient: bool,
        [x, y]: [Value; 2],
        element: ElementType,
    ) -> Value {
        let (ty, is_signed) = (self.builder.func.dfg.value_type(x), element.is_signed());
        let shifted = self.builder.ins().iadd_imm_s(y, i64::from(is_signed));
        let is_awkward = self.builder.ins().icmp_imm_s(
            IntCC::UnsignedLessThanOrEqual,
            shifted,
            i64::from(is_signed),
        );
        let (usual, done) = (self.rarely(is_awkward, &[], &[]), self.builder.create_block());
        self.builder.append_block_param(done, ty);
        let zero = self.builder.ins().iconst(ty, 0);
        let (by_minus_one, by_zero) = match wants_quotient {
            true => (self.builder.ins().ineg(x), self.builder.ins().bnot(zero)),
            false => (zero, x),
        };
        let awkward = self.builder.ins().select(y, by_minus_one, by_zero);
        self.builder.ins().jump(done, &[awkward.into()]);
        self.builder.switch_to_block(usual);
        let builder = self.builder.ins();
        let result = match (wants_quotient, is_signed) {
            (true, true) => builder.sdiv(x, y),
            (true, false) => builder.udiv(x, y),
            (false, true) => builder.srem(x, y),
            (false, false) => builder.urem(x, y),
        };
        self.join(done, &[result])[0]
    }

    /// Multiplies by the inverse of a positive divisor.
    pub fn divide_by(
        &mut self,
        wants_quotient: bool,
        x: Value,
        divisor: u64,
        element: ElementType,
    ) -> Value {
        let ty = self.builder.func.dfg.value_type(x);
        let wide = self.convert(x, element, ElementType::I64);
        let result = if element == ElementType::U64 {
            self.unsigned_quotient(wide, divisor)
        } else {
            self.signed_quotient(wide, divisor)
        };
        let product = self.times(result, divisor as i64);
        let result = if wants_quotient { result } else { self.builder.ins().isub(wide, product) };
        self.word_as(result, ty)
    }

    pub fn times(&mut self, x: Value, factor: i64) -> Value {
        match factor {
            _ if (factor as u64).is_power_of_two() => {
                self.builder.ins().ishl_imm_u(x, i64::from(factor.trailing_zeros()))
            }
            3 | 5 | 9 => {
                let most = self.times(x, factor - 1);
                self.builder.ins().iadd(x, most)
            }
            _ => self.builder.ins().imul_imm_s(x, factor),
        }
    }

    fn signed_quotient(&mut self, x: Value, divisor: u64) -> Value {
        let (bits, sign) = (bits_for(divisor), self.builder.ins().sshr_imm_u(x, 63));
        if divisor.is_power_of_two() {
            let bias = match divisor {
                2 => self.builder.ins().ushr_imm_u(x, 63),
                _ => self.builder.ins().band_imm_s(sign, divisor as i64 - 1),
            };
            let biased = self.builder.ins().iadd(x, bias);
            return self.builder.ins().sshr_imm_u(biased, bits);
        }
        // It is 2^64 more than its bits say as a signed number, hence the sum.
        let inverse = self
            .builder
            .ins()
            .iconst(types::I64, ((1_u128 << (63 + bits)) / u128::from(divisor) + 1) as i64);
        let high = self.builder.ins().smulhi(x, inverse);
        let high = self.builder.ins().iadd(high, x);
        let floor = self.builder.ins().sshr_imm_u(high, bits - 1);
        self.builder.ins().isub(floor, sign)
    }

    fn unsigned_quotient(&mut self, x: Value, divisor: u64) -> Value {
        let bits = bits_for(divisor);
        if divisor.is_power_of_two() {
            return self.builder.ins().ushr_imm_u(x, bits);
        }
        // The inverse has 65 bits. Its top one adds `x`, in halves so as not to overflow.
        let inverse = self
            .builder
            .ins()
            .iconst(types::I64, ((1_u128 << (64 + bits)) / u128::from(divisor) + 1) as i64);
        let high = self.builder.ins().umulhi(x, inverse);
        let rest = self.builder.ins().isub(x, high);
        let half = self.builder.ins().ushr_imm_u(rest, 1);
        let sum = self.builder.ins().iadd(half, high);
        self.builder.ins().ushr_imm_u(sum, bits - 1)
    }
}

/// The exponent of the least power of two that is no smaller.
fn bits_for(divisor: u64) -> i64 {
    divisor.next_power_of_two().trailing_zeros().into()
}
