//! Carries cotangents back along the tape.

use std::collections::BTreeMap;

use julia_program::{BinaryOp, Elementwise};
use rustc_hash::FxHashMap;

use super::Interpreter;
use super::tape::{IGNORED, Node, Number, numbers, tangent_type};
use crate::code::Shape;
use crate::run::{Attempt, Word};

/// A node that nothing has reached has no cotangent, so it passes on no NaN.
pub struct Cotangents {
    /// A pullback adds nodes that lead back to its arguments, so the order is not known ahead.
    pending: BTreeMap<u64, Number>,
    /// No node before the first watched one matters.
    first: u64,
}

impl Interpreter<'_, '_> {
    pub(super) fn backward(
        &mut self,
        outputs: usize,
        values: &[Word],
        shapes: &[Shape],
    ) -> Attempt<Vec<Word>> {
        let watched = || values.iter().zip(shapes).skip(2 * outputs);
        let nodes = watched().flat_map(|(&value, &shape)| numbers(value, shape)).map(|it| it.node);
        if nodes.clone().any(|node| (IGNORED + 1..self.run.first_node).contains(&node)) {
            let message =
                "a pullback cannot be called after the call from Rust that made it has returned";
            return Err(self.run.throw("ErrorException", message));
        }
        let first = nodes.filter(|&node| self.tape.has(node)).min().unwrap_or(u64::MAX);
        let (mut cotangents, mut found) =
            (Cotangents { pending: BTreeMap::new(), first }, FxHashMap::default());
        self.pass_all(&mut cotangents, &values[..2 * outputs], &shapes[..2 * outputs])?;
        while let Some((node, cotangent)) = cotangents.pending.pop_last() {
            match self.tape.get(node) {
                Node::Watched(outer) => {
                    found.insert(node, cotangent);
                    self.pass(&mut cotangents, outer, cotangent)?;
                }
                Node::Computed { op, operands, result } => {
                    let result = Number { value: result, node };
                    for side in 0..if matches!(op, Elementwise::Binary(_)) { 2 } else { 1 } {
                        if operands[side].node >= first
                            && let Some(share) =
                                self.share(op, side, operands, result, cotangent)?
                        {
                            self.pass(&mut cotangents, operands[side].node, share)?;
                        }
                    }
                }
                Node::Ruled(rule) => {
                    cotangents.pending.insert(node, cotangent);
                    self.pull_back(&mut cotangents, rule)?;
                }
            }
        }
        let gradient = |(&value, &shape): (&Word, &Shape)| {
            let zero = Number::constant(tangent_type(shape.element), 0.0);
            self.mapped(value, (shape, zero.value.element), &mut |_, it| {
                Ok(*found.get(&it.node).unwrap_or(&zero))
            })
        };
        watched().map(gradient).collect()
    }

    fn pass(&mut self, cotangents: &mut Cotangents, node: u64, share: Number) -> Attempt<()> {
        if node >= cotangents.first {
            let total = match cotangents.pending.get(&node) {
                Some(&earlier) => {
                    self.apply(Elementwise::Binary(BinaryOp::Add), &[earlier, share])?
                }
                None => share,
            };
            cotangents.pending.insert(node, total);
        }
        Ok(())
    }

    /// `values` has some values, and then their cotangents. A constant zero is no cotangent.
    fn pass_all(
        &mut self,
        cotangents: &mut Cotangents,
        values: &[Word],
        shapes: &[Shape],
    ) -> Attempt<()> {
        let half = values.len() / 2;
        for at in 0..half {
            let [targets, shares] = [at, half + at].map(|at| numbers(values[at], shapes[at]));
            if targets.len() != shares.len() {
                return Err(self.run.throw(
                    "DimensionMismatch",
                    "a value and its cotangent must have equal sizes",
                ));
            }
            for (target, share) in targets.into_iter().zip(shares) {
                if share.float() != 0.0 || self.tape.has(share.node) {
                    self.pass(cotangents, target.node, share)?;
                }
            }
        }
        Ok(())
    }

    fn pull_back(&mut self, cotangents: &mut Cotangents, rule: usize) -> Attempt<()> {
        let rule = self.tape.rules[rule].clone();
        let given = cotangents.pending.split_off(&rule.nodes.start);
        let mut arguments = self.run.captures[rule.captures].to_vec();
        let zero = Number::constant(tangent_type(rule.shape.element), 0.0);
        let shape = (rule.shape, zero.value.element);
        let seed = self
            .mapped(arguments[0], shape, &mut |_, it| Ok(*given.get(&it.node).unwrap_or(&zero)))?;
        arguments.insert(1, seed);
        let pairs = self.call(rule.pullback, arguments)?;
        self.pass_all(cotangents, &pairs, &rule.shapes)
    }
}
