//! Hands over a softmax along the last axis, for which XLA passes over memory six times.
//!
//! It is marked before padding, which then tells the mark how much of each row counts.

use super::call;
use super::patterns::{operands_of, uses};
use crate::graph::{Graph, Mark, Node, Op};
use crate::passes::Rewritten;
use crate::passes::cpu::FEWEST_ELEMENTS;
use crate::{BinaryOp, Comparison, ElementType, Elementwise, Routine, Softmax, UnaryOp};

const SHORTEST_ROW: usize = 8;
const FEWEST_OUTSIDE_LOOPS: usize = 1024;

/// `None` if there is none.
pub fn mark_softmaxes(old: &Graph, outputs: &[Node]) -> Rewritten {
    let nodes = old.ancestors(outputs);
    nodes.iter().find_map(|&node| Found::at(old, node))?;
    let uses = uses(old, &nodes, outputs);
    Some(old.rebuilt(outputs, |graph, node, copies| {
        // A gradient needs the weights too.
        let Found { x, shares_infinities, .. } =
            Found::at(old, node).filter(|it| uses[&it.weights] == 2)?;
        let result = graph.copied(old, node, copies);
        Some(
            graph.push_like(
                Op::Marked(Mark::Softmax { shares_infinities }),
                vec![result, copies[&x]],
            ),
        )
    }))
}

/// Drops the marks of those that are too small.
pub fn replace_softmaxes(old: &Graph, outputs: &[Node]) -> Rewritten {
    let is_marked = |&node: &Node| matches!(old.op(node), Op::Marked(Mark::Softmax { .. }));
    old.ancestors(outputs).iter().any(is_marked).then(|| {
        old.rebuilt(outputs, |graph, node, copies| {
            let &Op::Marked(Mark::Softmax { shares_infinities }) = old.op(node) else {
                return None;
            };
            let operands: Vec<_> = old.operands(node).iter().map(|it| copies[it]).collect();
            let length = *old.dims(node).last()?;
            // A call would keep a small loop from becoming a native function.
            let fewest =
                if old.loop_depth(node) == 0 { FEWEST_OUTSIDE_LOOPS } else { FEWEST_ELEMENTS + 1 };
            if length < SHORTEST_ROW || old.count(node) < fewest {
                return Some(operands[0]);
            }
            let routine = Routine::Softmax(Softmax { length, shares_infinities, needed: None });
            Some(call(graph, routine, &operands[1..], old.dims(node)))
        })
    })
}

struct Found {
    x: Node,
    weights: Node,
    shares_infinities: bool,
}

impl Found {
    /// `weights ./ sum(weights; dims=1)`, where `weights = exp.(x .- maximum(x; dims=1))`.
    fn at(graph: &Graph, node: Node) -> Option<Self> {
        let [weights, sums] = operands_of(graph, node, Elementwise::Binary(BinaryOp::Divide))?;
        let [gaps] = operands_of(graph, weights, Elementwise::Unary(UnaryOp::Exp))?;
        let guard = operands_of(graph, gaps, Elementwise::Select);
        let differences = guard.map_or(gaps, |[_, _, otherwise]| otherwise);
        let [x, peaks] = operands_of(graph, differences, Elementwise::Binary(BinaryOp::Subtract))?;
        let peaks = spread_along_rows(graph, peaks)?;
        let is_match = graph.element(node) == ElementType::F32
            && reduced_rows(graph, spread_along_rows(graph, sums)?, BinaryOp::Add, 0.0)? == weights
            && reduced_rows(graph, peaks, BinaryOp::Max, f64::NEG_INFINITY)? == x
            && guard.is_none_or(|[test, gap, _]| {
                is_for_infinities(graph, [test, gap], x, peaks) == Some(true)
            });
        is_match.then_some(Self { x, weights, shares_infinities: guard.is_some() })
    }
}

/// Whether the test is `peaks .== Inf`, and the gap `ifelse.(x .== Inf, 0, -Inf)`.
fn is_for_infinities(graph: &Graph, [test, gap]: [Node; 2], x: Node, peaks: Node) -> Option<bool> {
    let compared = |test: Node| {
        let [value, bound] = operands_of(graph, test, Elementwise::Compare(Comparison::Equal))?;
        let widened = operands_of(graph, value, Elementwise::Convert(ElementType::F64));
        is_constant(graph, bound, f64::INFINITY).then_some(widened.map_or(value, |[it]| it))
    };
    let [own_test, if_true, if_false] = operands_of(graph, gap, Elementwise::Select)?;
    Some(
        in_same_order(graph, compared(spread_along_rows(graph, test)?)?) == peaks
            && compared(own_test)? == x
            && is_constant(graph, if_true, 0.0)
            && is_constant(graph, if_false, f64::NEG_INFINITY),
    )
}

fn is_constant(graph: &Graph, node: Node, value: f64) -> bool {
    graph.known(node).is_some_and(|it| it.to_f64() == value)
}

/// The array that gives each of the node's rows one value, in their order.
fn spread_along_rows(graph: &Graph, node: Node) -> Option<Node> {
    let Op::View(axes) = graph.op(node) else { return None };
    let (source, (length, leading)) = (graph.operands(node)[0], graph.dims(node).split_last()?);
    let is_match = axes.iter().flatten().is_sorted()
        && !axes.contains(&Some(leading.len()))
        && graph.count(source) * length == graph.count(node);
    is_match.then(|| in_same_order(graph, source))
}

/// What the node copies its elements from, each to the same place in memory.
fn in_same_order(graph: &Graph, node: Node) -> Node {
    let is_copy = match graph.op(node) {
        Op::View(axes) => axes.iter().flatten().is_sorted() && !graph.repeats(node),
        op => matches!(op, Op::Reshape | Op::Marked(Mark::Detached)),
    };
    if is_copy { in_same_order(graph, graph.operands(node)[0]) } else { node }
}

/// The array whose rows the node combines, perhaps from a start that changes nothing here.
fn reduced_rows(graph: &Graph, node: Node, op: BinaryOp, start: f64) -> Option<Node> {
    let operands = operands_of(graph, node, Elementwise::Binary(op));
    let mut ways = operands.into_iter().flat_map(|[x, y]| [[x, y], [y, x]]);
    let started = ways.find(|&[_, other]| is_constant(graph, other, start));
    let node = started.map_or(node, |[reduced, _]| in_same_order(graph, reduced));
    let is_match = *graph.op(node) == Op::Reduce(op, vec![graph.dims(node).len()]);
    is_match.then(|| graph.operands(node)[0])
}
