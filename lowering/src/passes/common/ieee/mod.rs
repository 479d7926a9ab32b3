//! Rewrites the float operations of a finished graph whose code from XLA would depart from Julia's
//! answer by more than rounding.

mod products;
mod subnormals;

use crate::Target;
use crate::graph::{Graph, Node};
use crate::passes::Rewritten;

pub fn repaired(old: &Graph, outputs: &[Node], target: Target) -> Rewritten {
    let nodes = old.ancestors(outputs);
    let sums = products::sums_near_an_edge(old, &nodes);
    let needs_tail = |node: Node| target == Target::Cpu && subnormals::needs_tail(old, node);
    if sums.is_empty() && !nodes.iter().any(|&node| needs_tail(node)) {
        return None;
    }
    Some(old.rebuilt(outputs, |graph, node, copies| {
        if sums.contains(&node) {
            return Some(products::of_rounded_products(graph, old, node, copies));
        }
        needs_tail(node)
            .then(|| subnormals::with_tail(graph, old.op(node), copies[&old.operands(node)[0]]))
    }))
}
