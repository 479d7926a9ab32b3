//! Replaces reductions, which XLA leaves as scalar loops, with elementwise operations on slices.

use super::sources::at_sources;
use super::{FEWEST_ELEMENTS, places};
use crate::graph::{Graph, Node, Window, count};
use crate::{BinaryOp, ElementType, Scalar};

/// The last axis has to fill a vector register.
const FEWEST_LANES: usize = 8;
/// The most elements of one reduction that are spelled out.
const MOST_TERMS: usize = 16;
/// The most parts of a row that are read at once.
const MOST_PARTS: usize = 8;
const SHORTEST_LONG_ROW: usize = 128;
/// Julia too adds this many floats in the lanes of a vector, where like signs may pile up.
const LONGEST_ROW_IN_LANES: usize = 1024;
/// XLA's code along a row is slow enough to matter sooner than that of other work.
const FEWEST_IN_ROWS: usize = 4096;
/// A search, as for the first element that fails a check, computes this much anew for each part,
/// so that nothing of the array's size is stored.
const MOST_REPEATED_STEPS: usize = 24;

fn is_wide(graph: &Graph, x: Node) -> bool {
    graph.count(x) >= FEWEST_ELEMENTS && graph.dims(x).last() >= Some(&FEWEST_LANES)
}

/// A small window, as an elementwise operation on shifted slices.
pub(super) fn over_windows(
    graph: &mut Graph,
    mut x: Node,
    op: BinaryOp,
    windows: &[Window],
) -> Option<Node> {
    let sizes: Vec<_> = windows.iter().map(|window| window.size).collect();
    let is_dense = windows.iter().all(|it| (it.dilation, it.input_dilation) == (1, 1));
    if !is_wide(graph, x) || !is_dense || count(&sizes) > MOST_TERMS {
        return None;
    }
    let lengths = graph.dims(x).to_vec();
    let dims: Vec<_> = windows.iter().zip(&lengths).map(|(it, &size)| it.positions(size)).collect();
    for (axis, window) in windows.iter().enumerate().filter(|it| it.1.padding != [0, 0]) {
        let length = (dims[axis] - 1) * window.stride + window.size;
        let is_inside = graph.filled(Scalar::bool(true), &[lengths[axis]]);
        let is_inside = graph.shifted(is_inside, 0, window.padding[0], length);
        x = graph.shifted(x, axis, window.padding[0], length);
        let is_inside = graph.place(is_inside, [axis], &graph.definition(x).ty.dims);
        let identity = graph.constant(op.identity(graph.element(x)));
        x = graph.select(is_inside, x, identity);
    }
    let strides: Vec<_> = windows.iter().map(|window| window.stride).collect();
    Some(combined_slices(graph, x, op, &sizes, &strides, &dims))
}

/// Whole axes, as a tree of elementwise operations on slices.
pub(super) fn over_axes(graph: &mut Graph, x: Node, op: BinaryOp, axes: &[usize]) -> Option<Node> {
    let lengths = graph.dims(x).to_vec();
    // Only short rows are joined, since it takes divisions to find a broadcast's index after that.
    let joins =
        |axis: &usize| axes.contains(axis) && count(&lengths[axis + 1..]) < SHORTEST_LONG_ROW;
    let Some(first) = (0..lengths.len()).rev().take_while(joins).last() else {
        return is_wide(graph, x).then(|| over_leading_axes(graph, x, op, axes));
    };
    let length = count(&lengths[first..]);
    let suits = is_foldable(length, op) && !needs_neighbours(graph.element(x), op);
    (suits && graph.count(x) >= FEWEST_IN_ROWS).then(|| {
        let is_search = op.ignores_repeats() && !graph.element(x).is_float();
        let steps = if is_search { MOST_REPEATED_STEPS } else { 0 };
        let dims = [&lengths[..first], &[length]].concat();
        let rows = at_sources(graph, x, steps, &|graph, source| graph.reshape(source, &dims));
        let reduced = over_rows(graph, rows, op, steps);
        let others = &axes[..axes.partition_point(|&axis| axis < first)];
        let further = (!others.is_empty()).then(|| over_axes(graph, reduced, op, others)).flatten();
        further.unwrap_or_else(|| graph.reduce(reduced, op, others))
    })
}

/// Whether terms that alternate, and so cancel in Julia, would overflow if taken far apart.
fn needs_neighbours(element: ElementType, op: BinaryOp) -> bool {
    element.is_float() && (op == BinaryOp::Multiply || op == BinaryOp::Add && element.bits() < 32)
}

fn is_foldable(length: usize, op: BinaryOp) -> bool {
    if op.ignores_repeats() { length > FEWEST_LANES } else { length >= 2 * FEWEST_LANES }
}

/// Lays parts of each row over one another, until it is as short as a vector. The last `steps`
/// operations of `x` are made on each part.
fn over_rows(graph: &mut Graph, x: Node, op: BinaryOp, steps: usize) -> Node {
    let axis = graph.dims(x).len() - 1;
    let length = graph.dims(x)[axis];
    if !is_foldable(length, op) {
        return graph.reduce(x, op, &[axis]);
    }
    let (parts, width) = parts_of_row(length, op, graph.element(x));
    let part = |at: usize| {
        let start = (at * width).min(length - width);
        at_sources(graph, x, steps, &|graph, source| graph.cut(source, axis, (start, 1), width))
    };
    let parts: Vec<_> = (0..parts).map(part).collect();
    let (folded, done) = (graph.combined(op, &parts), parts.len() * width);
    // An odd width would leave a rest at each level, for which XLA computes the level again.
    let reduced = if width % 2 == 1 {
        graph.reduce(folded, op, &[axis])
    } else {
        over_rows(graph, folded, op, 0)
    };
    if done >= length {
        return reduced;
    }
    let rest = graph.cut(x, axis, (done, 1), length - done);
    let rest = over_rows(graph, rest, op, 0);
    graph.binary(op, reduced, rest)
}

/// Their number and width. They overlap, or else may leave a rest.
fn parts_of_row(length: usize, op: BinaryOp, element: ElementType) -> (usize, usize) {
    if op.ignores_repeats() {
        let width = length.div_ceil(MOST_PARTS).next_multiple_of(FEWEST_LANES);
        return (length.div_ceil(width), width);
    }
    let parts = MOST_PARTS.min(length / FEWEST_LANES);
    let widest = length / parts;
    if element.is_float() && length > LONGEST_ROW_IN_LANES {
        // Terms whose signs repeat with a short period then meet their opposites at once.
        let is_out_of_step =
            |width: &usize| [2, 3, 5].iter().all(|&period| !width.is_multiple_of(period));
        return (parts, (1..=widest).rfind(is_out_of_step).unwrap_or(1));
    }
    (parts, widest / FEWEST_LANES * FEWEST_LANES)
}

fn over_leading_axes(graph: &mut Graph, mut x: Node, op: BinaryOp, axes: &[usize]) -> Node {
    let lengths = graph.dims(x).to_vec();
    for adjacent in axes.chunk_by(|&axis, &next| next == axis + 1) {
        let (mut dims, span) = (graph.dims(x).to_vec(), adjacent[0]..adjacent[0] + adjacent.len());
        let merged = [&dims[..span.start], &[count(&dims[span.clone()])], &dims[span.end..]];
        x = graph.reshape(x, &merged.concat());
        while graph.dims(x)[span.start] > 1 {
            x = shortened(graph, x, op, span.start);
        }
        dims[span].fill(1);
        x = graph.reshape(x, &dims);
    }
    let kept = (0..lengths.len()).filter(|axis| !axes.contains(axis));
    graph.reshape(x, &kept.map(|axis| lengths[axis]).collect::<Vec<_>>())
}

/// Combines neighbours along an axis, and leaves the last few for the next round.
fn shortened(graph: &mut Graph, x: Node, op: BinaryOp, axis: usize) -> Node {
    let mut dims = graph.dims(x).to_vec();
    let (length, mut sizes) = (dims[axis], vec![1; dims.len()]);
    sizes[axis] = length.min(MOST_TERMS);
    dims[axis] = length / sizes[axis];
    let done = dims[axis] * sizes[axis];
    let combined = combined_slices(graph, x, op, &sizes, &sizes, &dims);
    if done == length {
        return combined;
    }
    let rest = graph.cut(x, axis, (done, 1), length - done);
    graph.concatenate(&[combined, rest], axis)
}

/// A product that sums over nothing, as an elementwise one.
pub(super) fn outer_product(
    graph: &mut Graph,
    factors: [Node; 2],
    labels: &[Vec<Option<usize>>; 2],
    dims: &[usize],
) -> Option<Node> {
    let summed = labels[0].iter().position(Option::is_none)?;
    (graph.dims(factors[0])[summed] == 1 && count(dims) >= FEWEST_ELEMENTS).then(|| {
        let [left, right] = [0, 1].map(|side| graph.view(factors[side], &labels[side], dims));
        let product = graph.binary(BinaryOp::Multiply, left, right);
        from_zero(graph, product)
    })
}

/// A sum of products starts at `0.0`, and so is never `-0.0`.
pub(super) fn from_zero(graph: &mut Graph, sum: Node) -> Node {
    let zero = graph.zeros(graph.element(sum), &[]);
    graph.binary(BinaryOp::Add, sum, zero)
}

/// Combines the slices with these dimensions that start at each place in a box of `sizes`.
fn combined_slices(
    graph: &mut Graph,
    x: Node,
    op: BinaryOp,
    sizes: &[usize],
    strides: &[usize],
    dims: &[usize],
) -> Node {
    let slice = |place: Vec<usize>| {
        let steps: Vec<_> = place.into_iter().zip(strides.iter().copied()).collect();
        graph.slice(x, &steps, dims)
    };
    let slices: Vec<_> = places(sizes).map(slice).collect();
    graph.combined(op, &slices)
}
