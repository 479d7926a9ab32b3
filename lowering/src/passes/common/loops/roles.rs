//! What each carried value of a loop does from trip to trip.

use rustc_hash::FxHashMap;

use super::Plain;
use crate::graph::{Graph, Node, Op};
use crate::{BinaryOp, ElementType, Elementwise};

/// The deepest expression that is searched for an accumulator.
const MOST_DEPTH: usize = 8;

#[derive(Clone, PartialEq)]
pub(super) enum Role {
    Unchanged,
    /// An integer that gains this on each trip.
    Stepped(Node),
    /// An array, with its versions within a trip. Each but the first is a `DynamicUpdate`.
    Written(Vec<Node>),
    /// A scalar that nothing else uses, and that is combined with terms in any order.
    Reduced(BinaryOp),
    /// A word of the status, which is assumed not to change.
    Steady,
    /// A scalar that no trip uses.
    Overwritten,
    /// Any other scalar. Its trips are made in order.
    Recurrent,
}

/// For each node, one bit for each carried value that it depends on and that changes.
pub(super) struct Dependence(FxHashMap<Node, u64>);

impl Dependence {
    pub fn of(graph: &Graph, body: &Plain) -> Option<Self> {
        let mut masks = Self(FxHashMap::default());
        for &node in &body.nodes {
            let mask = match *graph.op(node) {
                Op::Carried(binder, at) if binder == body.binder && body.next[at] != node => {
                    1u64.checked_shl(at as u32)?
                }
                _ => masks.on(graph.operands(node)),
            };
            masks.0.insert(node, mask);
        }
        (body.next.len() <= u64::BITS as usize).then_some(masks)
    }

    pub fn on(&self, nodes: &[Node]) -> u64 {
        nodes.iter().filter_map(|node| self.0.get(node)).fold(0, |all, mask| all | mask)
    }
}

/// The bits of the values that have such a role.
pub(super) fn mask(roles: &[Role], has_role: impl Fn(&Role) -> bool) -> u64 {
    roles.iter().enumerate().map(|(at, role)| u64::from(has_role(role)) << at).sum()
}

/// `None` if an array changes other than by writes to its parts.
pub(super) fn roles(
    graph: &Graph,
    body: &Plain,
    dependence: &Dependence,
    reorders_floats: bool,
) -> Option<Vec<Role>> {
    let role = |at: usize| {
        let (carried, next, bit) = (body.carried[at], body.next[at], 1 << at);
        if next == carried {
            return Some(Role::Unchanged);
        }
        if !graph.dims(carried).is_empty() {
            return versions(graph, carried, next).map(Role::Written);
        }
        let element = graph.element(carried);
        if let Some([base, step]) = graph.as_binary(next, BinaryOp::Add)
            && base == carried
            && element.is_integer()
            && !graph.is_within(step, body.binder)
        {
            return Some(Role::Stepped(step));
        }
        let others = [&body.next[..at], &body.next[at + 1..], &body.conditions, &body.guards];
        let is_private = dependence.on(&others.concat()) & bit == 0;
        let uses = |node: Node| dependence.on(&[node]) & bit != 0;
        let is_exact = |&op: &BinaryOp| match op {
            BinaryOp::Add => !element.is_float() || reorders_floats,
            BinaryOp::Multiply => !element.is_float(),
            _ => true,
        };
        let accumulates = |op: &BinaryOp| accumulates(graph, next, carried, *op, &uses, MOST_DEPTH);
        Some(match COMBINERS.into_iter().filter(is_exact).find(accumulates) {
            Some(op) if is_private => Role::Reduced(op),
            _ if is_private && !uses(next) => Role::Overwritten,
            None if body.may_throw
                && element == ElementType::I64
                && keeps(graph, next, carried) =>
            {
                Role::Steady
            }
            _ => Role::Recurrent,
        })
    };
    let mut roles: Vec<_> = (0..body.next.len()).map(role).collect::<Option<_>>()?;
    let recurrent = mask(&roles, |role| *role == Role::Recurrent);
    for (role, &next) in roles.iter_mut().zip(&body.next) {
        if matches!(role, Role::Reduced(_)) && dependence.on(&[next]) & recurrent != 0 {
            *role = Role::Recurrent;
        }
    }
    Some(roles)
}

const COMBINERS: [BinaryOp; 7] = {
    use BinaryOp::*;
    [Add, Multiply, Max, Min, And, Or, Xor]
};

fn versions(graph: &Graph, first: Node, last: Node) -> Option<Vec<Node>> {
    let earlier =
        |&node: &Node| (*graph.op(node) == Op::DynamicUpdate).then(|| graph.operands(node)[0]);
    let mut versions: Vec<_> = std::iter::successors(Some(last), earlier).collect();
    versions.reverse();
    (versions[0] == first && !graph.element(first).is_complex()).then_some(versions)
}

/// Whether `node` is `total` combined with terms, which selects may leave out.
fn accumulates(
    graph: &Graph,
    node: Node,
    total: Node,
    op: BinaryOp,
    uses_total: &dyn Fn(Node) -> bool,
    depth: usize,
) -> bool {
    let inner = |node| depth > 0 && accumulates(graph, node, total, op, uses_total, depth - 1);
    match (graph.op(node), graph.operands(node)) {
        (Op::Elementwise(Elementwise::Select), &[condition, x, y]) => {
            !uses_total(condition) && inner(x) && inner(y)
        }
        (&Op::Elementwise(Elementwise::Binary(BinaryOp::Subtract)), &[x, y]) => {
            op == BinaryOp::Add && !uses_total(y) && inner(x)
        }
        (&Op::Elementwise(Elementwise::Binary(found)), &[x, y]) if found == op => {
            if uses_total(x) {
                !uses_total(y) && inner(x)
            } else {
                inner(y)
            }
        }
        _ => node == total,
    }
}

/// Whether `node` is `word` on some path through selects and loops.
fn keeps(graph: &Graph, node: Node, word: Node) -> bool {
    let (mut pending, mut seen) = (vec![node], Vec::new());
    while let Some(node) = pending.pop().filter(|_| !seen.contains(&word)) {
        let operands = graph.operands(node);
        match *graph.op(node) {
            _ if seen.contains(&node) => continue,
            Op::Elementwise(Elementwise::Select) => pending.extend(&operands[1..]),
            Op::Result(position) => pending.push(graph.halves(operands[0])[0][position]),
            _ => {}
        }
        seen.push(node);
    }
    seen.contains(&word)
}
