//! Recognises a loop that goes on while a counter is within a bound.

use super::Loop;
use crate::graph::{CONTINUE, Graph, Node, Op, WANTED};
use crate::{BinaryOp, Comparison, ElementType, Elementwise};

/// A carried `Int64` that rises by 1.
pub(super) struct Counter {
    pub position: usize,
    /// `Less` or `LessOrEqual`.
    pub comparison: Comparison,
    pub bound: Node,
    /// What else has to hold for another trip.
    pub other_tests: Vec<Node>,
}

impl Counter {
    /// Whether the counter rises after a `break` is for the caller to see.
    pub fn of(graph: &Graph, source: &Loop) -> Option<Self> {
        let tests = graph.conjuncts(source.next[CONTINUE]);
        tests.iter().find_map(|&test| {
            use Comparison::{Less, LessOrEqual};
            let Op::Elementwise(Elementwise::Compare(comparison @ (Less | LessOrEqual))) =
                *graph.op(test)
            else {
                return None;
            };
            let &[risen, bound] = graph.operands(test) else { return None };
            let (counter, step) = graph.as_binary(risen, BinaryOp::Add)?.into();
            let position = source.carried.iter().position(|&carried| carried == counter)?;
            let other_tests = tests.iter().copied().filter(|&other| other != test).collect();
            (graph.element(counter) == ElementType::I64
                && graph.known_int(step) == Some(1)
                && !graph.is_within(bound, source.binder))
            .then_some(Self { position, comparison, bound, other_tests })
        })
    }

    /// How many trips the counter allows if the loop runs, where that is known.
    pub fn trips(&self, graph: &mut Graph, source: &Loop) -> Option<usize> {
        let first = source.initial[self.position];
        let distance = graph.known_int(self.bound)?.checked_sub(graph.known_int(first)?)?;
        distance.checked_add((self.comparison == Comparison::LessOrEqual).into())?.try_into().ok()
    }

    /// Whether it allows this many trips, from the value `first`.
    pub fn allows(&self, graph: &mut Graph, first: Node, trips: usize) -> Node {
        let is_within = graph.compare(Comparison::LessOrEqual, first, self.bound);
        let distance = graph.binary(BinaryOp::Subtract, self.bound, first);
        let needed = graph.int(trips as i64 - 1);
        let is_far_enough = graph.compare(self.comparison, needed, distance);
        graph.and(is_within, is_far_enough)
    }
}

impl Graph {
    pub(super) fn as_binary(&self, node: Node, op: BinaryOp) -> Option<[Node; 2]> {
        let matches = *self.op(node) == Op::Elementwise(Elementwise::Binary(op));
        self.operands(node).try_into().ok().filter(|_| matches)
    }

    /// The `Bool`s that all hold exactly when this one does.
    pub(super) fn conjuncts(&self, condition: Node) -> Vec<Node> {
        let (mut pending, mut seen, mut found) = (vec![condition], Vec::new(), Vec::new());
        while let Some(node) = pending.pop() {
            if seen.contains(&node) || self.known_bool(node) == Some(true) {
                continue;
            }
            seen.push(node);
            match self.as_binary(node, BinaryOp::And) {
                Some(both) => pending.extend(both),
                None => found.push(node),
            }
        }
        found
    }

    /// Whether it only says that the enclosing loops are running.
    pub(super) fn always_holds(&self, condition: Node) -> bool {
        let is_flag = |&node: &Node| matches!(self.op(node), Op::Carried(_, CONTINUE | WANTED));
        self.conjuncts(condition).iter().all(is_flag)
    }
}
