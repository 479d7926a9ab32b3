//! Hands over sines and cosines, for which XLA calls the C library once for each element.

use super::call;
use crate::graph::{Graph, Node, Op};
use crate::passes::Rewritten;
use crate::passes::cpu::FEWEST_ELEMENTS;
use crate::{ElementType, Elementwise, Routine, UnaryOp};

/// A routine's operand and result are stored, where fused code might store neither.
const MOST_ELEMENTS: usize = 1 << 23;

/// `None` if nothing changes.
pub fn replace_sines(old: &Graph, outputs: &[Node]) -> Rewritten {
    old.ancestors(outputs).iter().any(|&node| routine_for(old, node).is_some()).then(|| {
        old.rebuilt(outputs, |graph, node, copies| {
            let routine = routine_for(old, node)?;
            Some(call(graph, routine, &[copies[&old.operands(node)[0]]], old.dims(node)))
        })
    })
}

fn routine_for(graph: &Graph, node: Node) -> Option<Routine> {
    let is_cosine = match graph.op(node) {
        Op::Elementwise(Elementwise::Unary(UnaryOp::Sin)) => false,
        Op::Elementwise(Elementwise::Unary(UnaryOp::Cos)) => true,
        _ => return None,
    };
    let pays = graph.element(node) == ElementType::F64
        && (FEWEST_ELEMENTS + 1..=MOST_ELEMENTS).contains(&graph.count(node))
        // A call in an inner loop would keep the outer one from becoming a native function.
        && graph.loop_depth(node) <= 1;
    pays.then_some(Routine::Sine { is_cosine })
}
