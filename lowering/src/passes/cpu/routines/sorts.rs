//! Describes a sort as one of rows of `Int64`s.

use super::call;
use crate::graph::{Graph, Node};
use crate::{BinaryOp, ElementType, Routine};

/// XLA's own sort calls a function for each comparison, so it loses from a few dozen keys on.
const FEWEST_KEYS: usize = 32;

/// See [`Op::SortPermutation`](crate::graph::Op::SortPermutation).
pub(in crate::passes::cpu) fn sort_permutation(
    graph: &mut Graph,
    keys: Node,
    axis: usize,
) -> Option<Node> {
    let dims = graph.dims(keys).to_vec();
    (graph.count(keys) >= FEWEST_KEYS).then(|| {
        let mut signed = graph.convert(keys, ElementType::I64);
        if graph.element(keys) == ElementType::U64 {
            signed = graph.with_int(BinaryOp::Xor, signed, i64::MIN);
        }
        let order: Vec<_> = (0..dims.len()).filter(|&it| it != axis).chain([axis]).collect();
        let rows = graph.arrange(signed, &order);
        let routine = Routine::Sort { length: dims[axis] };
        let positions = call(graph, routine, &[rows], &graph.definition(rows).ty.dims);
        graph.place(positions, order, &dims)
    })
}
