//! Emits a float's small whole powers as products, which carry their rounding errors along.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_module::Module;
use julia_program::{BinaryOp, ElementType, Elementwise, Scalar};

use super::function::Emitter;

/// The products of a larger one take as long as the C library.
const LARGEST_EXPONENT: f64 = 32.;

/// Between this and its inverse, no product overflows, and no rounding error underflows.
const LARGEST_POWER: f64 = 1e250;

static POWER: Elementwise = Elementwise::Binary(BinaryOp::Power);

impl Emitter<'_> {
    /// `y` is the value of `exponent`.
    pub fn whole_power(&mut self, [x, y]: [Value; 2], exponent: Scalar) -> Option<Value> {
        let (element, exponent) = (exponent.element, exponent.to_f64());
        let suits = exponent.fract() == 0. && (1.0..=LARGEST_EXPONENT).contains(&exponent.abs());
        if !suits || element.bits() < 32 || !self.module.isa().has_native_fma() {
            return None;
        }
        let base = self.convert(x, element, ElementType::F64);
        let (count, zero) = (exponent.abs() as u32, self.builder.ins().f64const(0.));
        let (mut high, mut low) = (base, zero);
        for bit in (0..count.ilog2()).rev() {
            let twice = self.builder.ins().fadd(high, high);
            (high, low) = self.exact_product([high, high], [low, twice]);
            if count >> bit & 1 == 1 {
                (high, low) = self.exact_product([high, base], [low, base]);
            }
        }
        let size = self.builder.ins().fabs(high);
        let [least, most] =
            [1. / LARGEST_POWER, LARGEST_POWER].map(|it| self.builder.ins().f64const(it));
        let (slow, done) = (self.builder.create_block(), self.builder.create_block());
        for (small, large) in [(least, size), (size, most)] {
            let (holds, rest) = (
                self.builder.ins().fcmp(FloatCC::GreaterThan, large, small),
                self.builder.create_block(),
            );
            self.builder.ins().brif(holds, rest, &[], slow, &[]);
            self.builder.switch_to_block(rest);
        }
        let power = match exponent > 0. {
            true => self.builder.ins().fadd(high, low),
            false => self.inverse(high, low),
        };
        let power = self.convert(power, ElementType::F64, element);
        self.builder.append_block_param(done, self.builder.func.dfg.value_type(x));
        self.builder.ins().jump(done, &[power.into()]);
        self.builder.switch_to_block(slow);
        self.builder.set_cold_block(slow);
        let power = self.evaluate_in_rust(&POWER, [x, y], [element; 2]);
        Some(self.join(done, &[power])[0])
    }

    /// The rounded product, and its error plus the product of the two small terms.
    fn exact_product(&mut self, [x, y]: [Value; 2], [a, b]: [Value; 2]) -> (Value, Value) {
        let product = self.builder.ins().fmul(x, y);
        let negated = self.builder.ins().fneg(product);
        let error = self.builder.ins().fma(x, y, negated);
        (product, self.builder.ins().fma(a, b, error))
    }

    /// Of `high + low`, by one of Newton's steps.
    fn inverse(&mut self, high: Value, low: Value) -> Value {
        let one = self.builder.ins().f64const(1.);
        let guess = self.builder.ins().fdiv(one, high);
        let negated = self.builder.ins().fneg(guess);
        let residue = self.builder.ins().fma(high, negated, one);
        let residue = self.builder.ins().fma(low, negated, residue);
        self.builder.ins().fma(guess, residue, guess)
    }
}
