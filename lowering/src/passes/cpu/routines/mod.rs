//! Hands the heaviest operations to [routines](crate::interface::routine) of our own.

mod convolutions;
mod epilogues;
mod narrow;
mod patterns;
mod products;
mod sines;
mod softmax;
mod sorts;

use crate::graph::{Graph, Node, Op};
use crate::{ElementType, Routine};

pub(super) use convolutions::flipped_gradient;
pub use epilogues::fuse_epilogues;
pub use products::replace_products;
pub use sines::replace_sines;
pub use softmax::{mark_softmaxes, replace_softmaxes};
pub(super) use sorts::sort_permutation;

/// With fewer multiplications, XLA's inline code is done before a call would be.
const FEWEST_MULTIPLICATIONS: usize = 1 << 16;

fn is_supported(element: ElementType) -> bool {
    matches!(element, ElementType::F32 | ElementType::F64)
}

fn call(graph: &mut Graph, routine: Routine, operands: &[Node], dims: &[usize]) -> Node {
    graph.push(Op::Routine(Box::new(routine)), operands.into(), graph.element(operands[0]), dims)
}
