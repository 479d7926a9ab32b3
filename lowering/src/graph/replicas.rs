//! Builds what replicas share.

use rustc_hash::FxHashSet;

use super::{Graph, Interval, Mark, Node, Op};
use crate::{BinaryOp, ElementType};

impl Graph {
    /// Counts from 0.
    pub fn replica_index(&mut self, replicas: usize) -> Node {
        let index = self.push(Op::ReplicaIndex, Vec::new(), ElementType::I64, &[]);
        self.assume(index, Interval { low: 0, high: replicas as i128 - 1 });
        index
    }

    pub fn all_reduce(&mut self, op: BinaryOp, x: Node) -> Node {
        if op != BinaryOp::Add && self.known(x).is_some() {
            return x;
        }
        self.push_like(Op::AllReduce(op), vec![x])
    }

    pub fn communicates_in_loop(&self, outputs: &[Node]) -> bool {
        let is_collective = |&node: &Node| matches!(self.op(node), Op::AllReduce(_));
        self.ancestors(outputs).into_iter().filter(is_collective).any(|it| self.loop_depth(it) > 0)
    }

    /// Whether the pullback of this node needs the cotangents of every replica.
    pub fn reverses_across_replicas(&self, node: Node) -> bool {
        let is_part = |other: Node| match *self.op(node) {
            Op::While(binder) => self.is_within(other, binder),
            Op::Marked(Mark::Custom) => other > self.operands(node)[1],
            _ => false,
        };
        let (mut pending, mut seen) = (vec![node], FxHashSet::default());
        while let Some(next) = pending.pop() {
            if matches!(self.op(next), Op::AllReduce(_)) {
                return true;
            }
            pending.extend(self.operands(next).iter().filter(|&&x| is_part(x) && seen.insert(x)));
        }
        false
    }
}
