//! Reverses a value that has a rule of its own.
//!
//! The rule's pullback was staged beside the value, on a chain of watched nodes, each a copy of the
//! last. Reversing builds it again with these in their places:
//!
//! 1. the result, which has the rule, so that the pullback can be differentiated in turn;
//! 2. its cotangent;
//! 3. the *drift*: the derivative of that cotangent as the result moves in a given direction. A
//!    rule that comes to 0 / 0, as for equal eigenvalues, takes the limit with it;
//! 4. the *leak*: the cotangent if arbitrary ones came from the later trips of a loop, plus its
//!    change if other results moved in their own directions. The drift cannot follow those.
//!
//! A rule that wants the last two lists them as its last arguments, paired with the direction. One
//! that only has a direction lists its seed there.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Cotangent, Derived, Gaps, Reverser, TOO_DEEP, is_watched};
use crate::graph::{Copies, Graph, Mark, Node, Op};
use crate::{BinaryOp, UnaryOp};

/// The nodes for the drift and the leak, and the direction.
fn drift_request(graph: &Graph, node: Node) -> Option<[Node; 3]> {
    let operands = graph.operands(node);
    let (arguments, templates) = operands[2..].split_at(operands.len() / 2 - 1);
    let &[.., drift, leak] = arguments else { return None };
    let is_asked = is_watched(graph, drift) && graph.operands(drift)[0] == operands[1];
    is_asked.then(|| [drift, leak, templates[templates.len() - 1]])
}

fn direction_of(graph: &Graph, node: Node) -> Option<Node> {
    if *graph.op(node) != Op::Marked(Mark::Custom) {
        return None;
    }
    let operands = graph.operands(node);
    let has_one = operands.len() > 2
        && (operands[operands.len() / 2] == operands[1] || takes_drift(graph, node));
    operands.last().copied().filter(|_| has_one)
}

pub(super) fn takes_drift(graph: &Graph, node: Node) -> bool {
    *graph.op(node) == Op::Marked(Mark::Custom) && drift_request(graph, node).is_some()
}

/// Drops the pullbacks from a finished graph, in which they would keep needless values alive.
pub fn forget_rules(graph: &mut Graph, outputs: &mut Vec<Node>) {
    let is_ruled = |node: Node| *graph.op(node) == Op::Marked(Mark::Custom);
    if !graph.ancestors(outputs).into_iter().any(is_ruled) {
        return;
    }
    (*graph, *outputs) = graph.rebuilt(outputs, |_, node, copies| {
        let result = *graph.operands(node).first().filter(|_| is_ruled(node))?;
        Some(copies[if is_watched(graph, result) { &graph.operands(result)[0] } else { &result }])
    });
}

impl Graph {
    /// Builds `roots` again with some nodes replaced, sharing all that does not depend on those.
    fn substituted(&mut self, roots: &[Node], mut copies: Copies) -> Derived<Vec<Node>> {
        let Some(&first) = copies.keys().min() else { return Ok(roots.to_vec()) };
        let (mut pending, mut later) = (roots.to_vec(), BTreeSet::new());
        while let Some(node) = pending.pop() {
            if node > first && later.insert(node) && !copies.contains_key(&node) {
                pending.extend(self.operands(node));
            }
        }
        let mut changed: FxHashSet<_> = copies.keys().copied().collect();
        for node in later {
            if self.operands(node).iter().any(|operand| changed.contains(operand)) {
                changed.insert(node);
            }
        }
        // A loop is copied whole.
        let depth = roots.iter().map(|&root| self.loop_depth(root)).max().unwrap_or(0);
        let is_copied =
            |graph: &Self, node| changed.contains(&node) || graph.loop_depth(node) > depth;
        self.copy(roots, &mut copies, &is_copied).ok_or(TOO_DEEP)
    }

    /// `value`, with a slope of NaN along `x` where `is_singular` holds and the value is used.
    pub(super) fn with_singularity(&mut self, value: Node, x: Node, is_singular: Node) -> Node {
        let result = self.watch(value);
        let seed = self.watch(result);
        let (is_unused, nan) = (self.is_zero(seed), self.number(seed, f64::NAN));
        let is_used = self.not(is_unused);
        let is_met = self.and(is_singular, is_used);
        let along_x = self.only_where(is_met, nan);
        self.push_like(Op::Marked(Mark::Custom), vec![result, seed, value, x, seed, along_x])
    }

    /// Numbers that follow no pattern, in the type of `like`.
    fn arbitrary(&mut self, like: Node) -> Node {
        let dims = self.dims(like).to_vec();
        let positions = self.positions(&dims, &Vec::from_iter(0..dims.len()));
        let shifted = self.with_int(BinaryOp::Add, positions, like.index() as i64);
        let squares = self.binary(BinaryOp::Multiply, shifted, shifted);
        let angles = self.with_int(BinaryOp::Remainder, squares, 8191);
        let angles = self.convert(angles, self.element(like));
        self.apply(UnaryOp::Sin, angles)
    }
}

impl Reverser<'_> {
    pub(super) fn reverse_custom(&mut self, node: Node, g: Cotangent) -> Derived<()> {
        let operands = self.graph.operands(node).to_vec();
        let (result, seed) = (operands[0], operands[1]);
        let (arguments, templates) = operands[2..].split_at(operands.len() / 2 - 1);
        if !is_watched(self.graph, seed) && templates.iter().any(|&template| template != seed) {
            return Err("the value of an `rrule` in a broadcast must depend on each element");
        }
        if self.loop_seeds.is_empty() {
            self.calls.push((seed, g.node));
        }
        let mut copies = Copies::from_iter([(result, node), (seed, g.node)]);
        if let Some([drift, leak, direction]) = drift_request(self.graph, node) {
            let values = self.drift_and_leak(node, g.node, direction)?;
            copies.extend([drift, leak].into_iter().zip(values));
        }
        let cotangents = self.graph.substituted(templates, copies)?;
        for (&argument, cotangent) in arguments.iter().zip(cotangents).filter(|it| *it.0 != seed) {
            let sizes = self.graph.dims(cotangent).iter().zip(self.graph.dims(g.node));
            let shared = sizes.take_while(|(ours, theirs)| ours == theirs).count();
            self.pass(argument, |it| it.without_strays(cotangent, g, shared));
        }
        Ok(())
    }

    /// The cotangent `g` is a gradient, so its own derivative is symmetric, and a sweep gives it.
    fn drift_and_leak(&mut self, node: Node, g: Node, direction: Node) -> Derived<Vec<Node>> {
        let (since, location, zeros) =
            (self.graph.mark(), self.graph.location, self.zero_cotangent(node));
        let mut drift = None;
        // One drift within another would double the graph for each rule.
        if !self.is_finding_drift {
            let mut inner = Reverser::new(self.graph, &[g], &[node]);
            inner.is_finding_drift = true;
            inner.accumulate(g, Cotangent { node: direction, gaps: Gaps::Elements });
            drift = inner.sweep_scope(&[g], None).ok().map(|()| inner.take_or_zero(node).node);
            self.graph.location = location;
        }
        let change = if self.is_finding_drift { None } else { self.change_with_others(g, node)? };
        let graph = &mut *self.graph;
        let drift = drift.unwrap_or_else(|| {
            let nan = graph.number(g, f64::NAN);
            graph.spread(nan, &graph.definition(g).ty.dims)
        });
        let seeds: Copies = self.loop_seeds.iter().map(|&it| (it, graph.arbitrary(it))).collect();
        let mut leak = if seeds.is_empty() { zeros } else { graph.substituted(&[g], seeds)?[0] };
        if let Some(change) = change {
            leak = graph.binary(BinaryOp::Add, leak, change);
        }
        let is_still = graph.is_zero(direction);
        let is_still = graph.reduce_all(is_still, BinaryOp::And);
        let chosen = graph.choose(is_still, &[[zeros, drift], [zeros, leak]], since);
        Ok(chosen.into_iter().map(|it| graph.detach(it)).collect())
    }

    /// How `g` changes if each result that has a direction takes a step in it, apart from `own`.
    fn change_with_others(&mut self, g: Node, own: Node) -> Derived<Option<Node>> {
        let graph = &mut *self.graph;
        let (mut moved, mut is_still) = (Copies::default(), graph.bool(true));
        for other in graph.ancestors(&[g]) {
            let is_in_sight = other != own
                && self.activity.contains(other)
                && graph.loop_depth(other) <= graph.loop_depth(g);
            let Some(direction) = direction_of(graph, other).filter(|_| is_in_sight) else {
                continue;
            };
            let (plain, is_zero) = (graph.detach(other), graph.is_zero(direction));
            moved.insert(other, graph.binary(BinaryOp::Add, plain, direction));
            let is_zero = graph.reduce_all(is_zero, BinaryOp::And);
            is_still = graph.and(is_still, is_zero);
        }
        if moved.is_empty() {
            return Ok(None);
        }
        let after = graph.substituted(&[g], moved)?[0];
        let (change, moves) = (graph.binary(BinaryOp::Subtract, after, g), graph.not(is_still));
        // Two copies of one computation may round differently.
        let moves = graph.spread(moves, &graph.definition(g).ty.dims);
        Ok(Some(graph.only_where(moves, change)))
    }
}
