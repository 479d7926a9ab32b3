//! Rewrites a finished graph into the forms that XLA runs fastest on a CPU.
//!
//! It comes after differentiation, so the convolutions of a gradient are rewritten like any other.

mod batches;
mod convolution;
mod evenness;
mod hoisting;
mod reductions;
mod routines;
mod scans;
mod sources;
mod thin;
mod triangular;
mod winograd;

use super::Rewritten;
use crate::graph::{Graph, Node, Op, count};
use crate::{BinaryOp, Options, Pass};
pub use batches::split_batches;
pub use hoisting::{Hoisted, Hoister, steady_parameters};
pub use routines::{
    fuse_epilogues, mark_softmaxes, replace_products, replace_sines, replace_softmaxes,
};

/// Work on fewer elements takes no time, and is left as it is.
const FEWEST_ELEMENTS: usize = 16_384;

/// Rewrites convolutions, reductions, outer products, sorts and triangular solves.
pub fn tuned(old: &Graph, outputs: &[Node], hoister: &mut Hoister, options: &Options) -> Rewritten {
    let is_tuned = |&node: &Node| {
        matches!(
            old.op(node),
            Op::Convolution { .. }
                | Op::ReduceWindow(..)
                | Op::Reduce(..)
                | Op::Dot(_)
                | Op::SortPermutation(_)
        ) || triangular::applies(old, node)
    };
    if !old.ancestors(outputs).iter().any(is_tuned) {
        return None;
    }
    Some(old.rebuilt(outputs, |graph, node, copies| {
        let operand = |position: usize| copies[&old.operands(node)[position]];
        match old.op(node) {
            Op::Convolution { groups, windows } => {
                let (input, kernel) = (operand(0), operand(1));
                let convolution =
                    convolution::Convolution { input, kernel, groups: *groups, windows };
                Some(convolution.tuned(graph, old.dims(node), hoister, options))
            }
            Op::ReduceWindow(op, windows) if options.runs(Pass::Kernels) => {
                scans::by_rows(graph, operand(0), *op, windows)
                    .or_else(|| reductions::over_windows(graph, operand(0), *op, windows))
            }
            Op::Reduce(op, axes) if options.runs(Pass::Kernels) => {
                reductions::over_axes(graph, operand(0), *op, axes)
            }
            Op::Dot(labels) if options.runs(Pass::Kernels) => {
                reductions::outer_product(graph, [operand(0), operand(1)], labels, old.dims(node))
            }
            &Op::SortPermutation(axis) if options.runs(Pass::Routines) => {
                routines::sort_permutation(graph, operand(0), axis)
            }
            Op::Reverse(axes) => routines::flipped_gradient(graph, operand(0), axes),
            _ if !options.runs(Pass::Kernels) || !triangular::applies(old, node) => None,
            &Op::TriangularSolve { lower, unit_diagonal } => {
                Some(triangular::solve(graph, [operand(0), operand(1)], lower, unit_diagonal))
            }
            _ => Some(triangular::cholesky(graph, operand(0))),
        }
    }))
}

/// Each place in a box with these sizes, in row-major order.
fn places(sizes: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let index = |place: usize, axis: usize| place / count(&sizes[axis + 1..]) % sizes[axis];
    (0..count(sizes)).map(move |place| (0..sizes.len()).map(|axis| index(place, axis)).collect())
}

impl Graph {
    fn combined(&mut self, op: BinaryOp, terms: &[Node]) -> Node {
        terms[1..].iter().fold(terms[0], |all, &term| self.binary(op, all, term))
    }
}
