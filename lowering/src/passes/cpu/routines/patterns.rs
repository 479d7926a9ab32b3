//! What the searches for expressions share.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::Elementwise;
use crate::graph::{Graph, Node, Op};

/// How often each of these nodes is an operand or an output.
pub(super) fn uses(
    graph: &Graph,
    nodes: &BTreeSet<Node>,
    outputs: &[Node],
) -> FxHashMap<Node, usize> {
    let mut uses = FxHashMap::default();
    for &used in nodes.iter().flat_map(|&node| graph.operands(node)).chain(outputs) {
        *uses.entry(used).or_default() += 1;
    }
    uses
}

/// If the node is this operation.
pub(super) fn operands_of<const N: usize>(
    graph: &Graph,
    node: Node,
    op: Elementwise,
) -> Option<[Node; N]> {
    graph.operands(node).try_into().ok().filter(|_| *graph.op(node) == Op::Elementwise(op))
}
