//! Recognises writes of a small part of an array, and makes them conditional.

use rustc_hash::FxHashSet;

use super::control::SMALL;
use super::{Graph, Node, Op};

impl Graph {
    /// Whether copying the array would cost far more than handling this many of its elements.
    pub fn dwarfs(&self, array: Node, count: usize) -> bool {
        self.count(array) > SMALL && self.count(array) / 4 >= count
    }

    pub fn is_small_write(&self, node: Node) -> bool {
        match self.op(node) {
            Op::DynamicUpdate => self.dwarfs(node, self.count(self.operands(node)[1])),
            Op::Put(..) => self.dwarfs(node, self.count(self.operands(node)[2])),
            _ => false,
        }
    }

    /// Whether `node` is `array` with one small window replaced.
    pub fn is_small_update_of(&self, node: Node, array: Node) -> bool {
        *self.op(node) == Op::DynamicUpdate
            && self.operands(node)[0] == array
            && self.is_small_write(node)
    }

    /// Makes the `DynamicUpdate` on another array, writing the old elements back unless
    /// `condition` holds. That stays in place, where XLA would copy through a conditional.
    pub fn update_if(&mut self, condition: Node, array: Node, write: Node) -> Node {
        let write = self.definition(write);
        let (new, starts) = (write.operands[1], &write.operands[2..]);
        let array = self.reshape(array, &write.ty.dims);
        let old = self.dynamic_slice(array, starts, &self.definition(new).ty.dims);
        let update = self.select(condition, new, old);
        self.dynamic_update(array, update, starts)
    }

    /// Whether what the nodes from `since` on do for this write costs far less than a copy of its
    /// array. Loops do not count: they make no trips where their results are not wanted.
    pub fn is_light_write(&self, write: Node, since: Node) -> bool {
        let (mut pending, mut seen) = (self.operands(write)[1..].to_vec(), FxHashSet::default());
        while let Some(node) = pending.pop() {
            if node < since || !seen.insert(node) {
                continue;
            }
            let operands = self.operands(node);
            match self.op(node) {
                Op::While(_) => {}
                _ if !self.dwarfs(write, self.count(node)) => return false,
                Op::Slice(_) | Op::DynamicSlice | Op::Take(_) => pending.extend(&operands[1..]),
                _ => pending.extend(operands),
            }
        }
        true
    }
}
