//! Finds the first lane of a vectorised map that has failed, and makes its status the program's.
//!
//! This passes over all lanes at each run, so that pass reads one `Bool` for each, and counts in the
//! narrowest type that will do. The words of the status are computed for one lane only.

use rustc_hash::FxHashMap;

use super::Stager;
use super::errors::{ORDER, STATUS_WORDS};
use crate::graph::{Node, Op, count};
use crate::{BinaryOp, ElementType, Elementwise, Scalar};

/// The status of a lane, and then whether it has not failed.
pub const OUTCOME_WORDS: usize = STATUS_WORDS + 1;

impl Stager<'_> {
    /// The outcome of the lane whose body starts at `body`. The status goes back to `before`.
    pub(super) fn take_outcome(&mut self, before: [Node; STATUS_WORDS], body: Node) -> Vec<Node> {
        let status = std::mem::replace(&mut self.status, before);
        // After an earlier failure all lanes have its status, so the search need not wait for that.
        let mut known = FxHashMap::from_iter([(before[0], self.graph.bool(true))]);
        let is_fine = self.is_clear(status[0], body, &mut known);
        [&status[..], &[is_fine]].concat()
    }

    /// Whether a code is zero, from the conditions under which the nodes from `body` on set it.
    fn is_clear(&mut self, code: Node, body: Node, known: &mut FxHashMap<Node, Node>) -> Node {
        if let Some(&is_clear) = known.get(&code) {
            return is_clear;
        }
        let (graph, operands) = (&self.graph, self.graph.operands(code));
        let [condition, first, second] = match *graph.op(code) {
            _ if code < body => return self.graph.is_zero(code),
            Op::Elementwise(Elementwise::Select) => [operands[0], operands[1], operands[2]],
            Op::Result(at) if *graph.op(operands[0]) == Op::If => {
                let [first, second] = graph.halves(operands[0]).map(|arm| arm[at]);
                [graph.operands(operands[0])[0], first, second]
            }
            _ => return self.graph.is_zero(code),
        };
        let arms = [first, second].map(|arm| self.is_clear(arm, body, known));
        // A throw keeps an earlier code.
        let condition = if condition == self.graph.is_zero(second) { arms[1] } else { condition };
        let is_clear = self.graph.select(condition, arms[0], arms[1]);
        known.insert(code, is_clear);
        is_clear
    }

    /// `outcomes` are those of all lanes.
    pub(super) fn adopt_first_failure(&mut self, outcomes: &[Node], dims: &[usize]) {
        let fits = i32::try_from(count(dims)).is_ok();
        let element = if fits { ElementType::I32 } else { ElementType::I64 };
        let graph = &mut self.graph;
        let mut position = graph.zeros(element, dims);
        // A check of one operand of a broadcast costs only as much as that operand.
        for axis in graph.varying_axes(&[outcomes[STATUS_WORDS]]) {
            let index = graph.iota(dims, axis);
            let index = graph.convert(index, element);
            let stride =
                graph.constant(Scalar::from_i128(element, count(&dims[axis + 1..]) as i128));
            let offset = graph.binary(BinaryOp::Multiply, index, stride);
            position = graph.binary(BinaryOp::Add, position, offset);
        }
        let last = graph.constant(Scalar::from_i128(element, count(dims) as i128 - 1));
        let failed_at = graph.select(outcomes[STATUS_WORDS], last, position);
        let first = graph.reduce_all(failed_at, BinaryOp::Min);
        let first = graph.convert(first, ElementType::I64);
        let indices = self.indices_at(first, dims);
        for (word, &lanes) in self.status[..ORDER].iter_mut().zip(outcomes) {
            *word = self.graph.gather(lanes, &indices, &[], false);
        }
    }
}
