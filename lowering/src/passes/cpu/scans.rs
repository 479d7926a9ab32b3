//! Running totals along a leading axis, as a loop over rows. XLA makes several passes for them.

use super::FEWEST_ELEMENTS;
use crate::BinaryOp;
use crate::graph::{Graph, Node, Window, count};

/// A trip needs this many contiguous elements to hide its cost.
const SHORTEST_ROW: usize = 128;

/// `None` unless the windows reach from one end of a single axis to each element.
pub(super) fn by_rows(
    graph: &mut Graph,
    x: Node,
    op: BinaryOp,
    windows: &[Window],
) -> Option<Node> {
    let (dims, depth) = (graph.dims(x).to_vec(), graph.loop_depth(x));
    let axis = windows.iter().position(|&window| window != Window::UNIT)?;
    let (length, last) = (dims[axis], dims[axis] as i64 - 1);
    let reaching = |padding| Window { size: length, padding, ..Window::UNIT };
    let (first, step) = match windows[axis] {
        window if window == reaching([last, 0]) => (0, 1),
        window if window == reaching([0, last]) => (last, -1),
        _ => return None,
    };
    let is_large = count(&dims) >= FEWEST_ELEMENTS && count(&dims[axis + 1..]) >= SHORTEST_ROW;
    let is_single = windows[axis + 1..].iter().all(|&window| window == Window::UNIT);
    (is_large && is_single && depth < u64::BITS).then(|| {
        let mut row = dims.clone();
        row[axis] = 1;
        graph.fold_trips(depth, length - 1, x, |graph, trip, totals| {
            let distance = graph.with_int(BinaryOp::Multiply, trip, step);
            let [before, here] = [first, first + step].map(|start| {
                let mut starts = vec![graph.int(0); dims.len()];
                starts[axis] = graph.with_int(BinaryOp::Add, distance, start);
                starts
            });
            let [total, term] = [&before, &here].map(|at| graph.dynamic_slice(totals, at, &row));
            let total = graph.binary(op, total, term);
            graph.dynamic_update(totals, total, &here)
        })
    })
}
