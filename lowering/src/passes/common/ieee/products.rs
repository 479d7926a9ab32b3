//! Keeps a product from being fused with a sum, where the sum's sign decides an error.
//!
//! At `x == r`, Julia's `sqrt(r^2 - x^2)` is zero. Fused, the difference is the rounding error of
//! one square, which is negative half the time.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::BinaryOp::{Add, Multiply, Power, Subtract};
use crate::Elementwise::{Binary, Compare, Unary};
use crate::UnaryOp::{Log, Log1p, Negate, Sqrt};
use crate::graph::{Copies, Graph, Node, Op};
use crate::{Comparison, Elementwise};

/// How many operations may lie between the sum and the function whose domain has an edge.
const MOST_DISTANCE: usize = 8;

/// The sums of products that may cancel, and that a root, a logarithm or a power is taken of.
pub(super) fn sums_near_an_edge(graph: &Graph, nodes: &BTreeSet<Node>) -> FxHashSet<Node> {
    let has_edge = |&&node: &&Node| {
        matches!(elementwise(graph, node), Some(Unary(Sqrt | Log | Log1p) | Binary(Power)))
    };
    let mut level: Vec<_> =
        nodes.iter().filter(has_edge).map(|&it| graph.operands(it)[0]).collect();
    let mut near = FxHashSet::default();
    for _ in 0..MOST_DISTANCE {
        level.retain(|&node| near.insert(node));
        level = level.iter().flat_map(|&node| sources_of_sign(graph, node)).copied().collect();
    }
    near.retain(|&node| may_cancel(graph, node));
    near
}

fn sources_of_sign(graph: &Graph, node: Node) -> &[Node] {
    match graph.op(node) {
        Op::Elementwise(Compare(_)) => &[],
        Op::Elementwise(_) => graph.operands(node),
        Op::View(_) | Op::Reshape | Op::Slice(_) | Op::Marked(_) => &graph.operands(node)[..1],
        _ => &[],
    }
}

fn may_cancel(graph: &Graph, node: Node) -> bool {
    let (op, terms) = (elementwise(graph, node), graph.operands(node));
    matches!(op, Some(Binary(Add | Subtract)))
        && graph.element(node).is_float()
        && terms.iter().any(|&term| is_product(graph, term))
        && (op == Some(Binary(Subtract)) || !terms.iter().all(|&term| graph.is_positive(term)))
}

fn is_product(graph: &Graph, node: Node) -> bool {
    match graph.op(node) {
        Op::Elementwise(Unary(Negate))
        | Op::View(_)
        | Op::Reshape
        | Op::Slice(_)
        | Op::Marked(_) => is_product(graph, graph.operands(node)[0]),
        op => *op == Op::Elementwise(Binary(Multiply)),
    }
}

fn elementwise(graph: &Graph, node: Node) -> Option<Elementwise> {
    match *graph.op(node) {
        Op::Elementwise(op) => Some(op),
        _ => None,
    }
}

/// The copy of a sum. No option or barrier stops the fusing, but a choice between the two does.
pub(super) fn of_rounded_products(
    graph: &mut Graph,
    old: &Graph,
    sum: Node,
    copies: &Copies,
) -> Node {
    let term = |term: &Node| {
        let copy = copies[term];
        if !is_product(old, *term) {
            return copy;
        }
        let (is_number, nan) =
            (graph.compare(Comparison::Equal, copy, copy), graph.number(copy, f64::NAN));
        graph.select(is_number, copy, nan)
    };
    let terms = old.operands(sum).iter().map(term).collect();
    graph.imitate(old, sum, terms, old.dims(sum))
}
