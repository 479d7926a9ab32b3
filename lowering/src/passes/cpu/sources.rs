//! Moves a slice or a reshape from an elementwise expression to the arrays that it reads.
//!
//! XLA stores an expression that several slices use. One expression for each slice fuses.

use std::collections::BTreeSet;

use crate::graph::{Copies, Graph, Node, Op};
use crate::{BinaryOp, Elementwise, UnaryOp};

/// Equals `moved(x)`. Up to `most_steps` cheap operations come after the move.
pub(super) fn at_sources(
    graph: &mut Graph,
    x: Node,
    most_steps: usize,
    moved: &dyn Fn(&mut Graph, Node) -> Node,
) -> Node {
    let (mut sources, mut steps) = (BTreeSet::from([x]), Vec::new());
    let mut copies = Copies::default();
    // Users come before their operands.
    while let Some(node) = sources.pop_last() {
        match *graph.op(node) {
            Op::Elementwise(op) if is_cheap(op) && steps.len() < most_steps => {
                sources.extend(graph.operands(node));
                steps.push((node, op));
            }
            _ => drop(copies.insert(node, moved(graph, node))),
        }
    }
    for (node, op) in steps.into_iter().rev() {
        let operands: Vec<_> = graph.operands(node).iter().map(|it| copies[it]).collect();
        copies.insert(node, graph.elementwise(op, &operands));
    }
    copies[&x]
}

fn is_cheap(op: Elementwise) -> bool {
    use BinaryOp::{Atan2, Divide, Power, Remainder};
    match op {
        Elementwise::Unary(op) => matches!(op, UnaryOp::Negate | UnaryOp::Abs | UnaryOp::Not),
        Elementwise::Binary(op) => !matches!(op, Divide | Remainder | Power | Atan2),
        _ => true,
    }
}
