//! Ranges whose ends cancel: `i:i+2` has three elements whatever `i` is.

use julia_program::{BinaryOp, ElementType, Operand, SizeId, Slot};

use super::Frame;
use crate::polynomial::Polynomial;
use crate::value::Value;

/// How far back the arithmetic behind each end is followed.
const MAX_DEPTH: usize = 6;

impl Frame<'_> {
    /// The range, if this is a call of `:` whose length does not depend on where it starts.
    pub(super) fn window_range(&mut self, callee: &Value, arguments: &[Value]) -> Option<Value> {
        let ([start, stop] | [start, _, stop]) = arguments else { return None };
        let is_open = |end: &Value| end.known.as_extent().is_none();
        let is_integer = |value: &Value| value.known.element_type() == Some(ElementType::I64);
        if !is_open(start)
            || !arguments.iter().all(is_integer)
            || !callee.julia_type().is_named("Colon")
        {
            return None;
        }

        let (first, gap) = (0..=MAX_DEPTH).rev().find_map(|depth| {
            let first = self.as_polynomial(start.operand(), depth)?;
            let gap = self.as_polynomial(stop.operand(), depth)?.subtract(&first)?;
            Some((first, gap))
        })?;
        first.terms().flat_map(|(factors, _)| factors).find(|&&factor| !gap.mentions(factor))?;
        let gap = self.evaluate_polynomial(&gap, |variable| {
            let operand = match variable % 2 {
                0 => Operand::Slot(Slot(variable / 2)),
                _ => Operand::Size(SizeId(variable / 2)),
            };
            Value::scalar(ElementType::I64, operand)
        });
        Some(self.call_base("window", &[&arguments[..arguments.len() - 1], &[gap]].concat()))
    }

    /// Slots are the even variables, and argument sizes the odd ones.
    fn as_polynomial(&self, operand: Operand, depth: usize) -> Option<Polynomial> {
        let slot = match operand {
            Operand::Slot(slot) => slot,
            Operand::Constant(scalar) => return scalar.as_int().map(Polynomial::constant),
            Operand::Size(size) => return Some(Polynomial::variable(2 * size.0 + 1)),
            Operand::Undefined => return None,
        };
        let Some(&(op, left, right)) = self.arithmetic.get(&slot).filter(|_| depth > 0) else {
            return Some(Polynomial::variable(2 * slot.0));
        };
        let (left, right) =
            (self.as_polynomial(left, depth - 1)?, self.as_polynomial(right, depth - 1)?);
        match op {
            BinaryOp::Add => left.add(&right),
            BinaryOp::Subtract => left.subtract(&right),
            _ => left.multiply(&right),
        }
    }
}
