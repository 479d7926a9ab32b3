//! Takes a large batch through convolutions a few images at a time, so that they stay in the cache.
//!
//! A *run* is a node with all the work that leads to it alone and treats each image apart. It ends
//! where images shrink, since smaller ones go in larger parts.

use rustc_hash::FxHashMap;

use crate::BinaryOp;
use crate::graph::{Copies, Graph, Node, Op, Window, count};
use crate::passes::Rewritten;

/// A part needs this many pixels for its products to be efficient.
const FEWEST_PIXELS: usize = 6144;
/// And this many elements in and out, to hide the cost of a trip.
const FEWEST_ELEMENTS: usize = 750_000;

/// The images in a part, for a convolution between these dimensions.
fn part_size(input: &[usize], output: &[usize]) -> usize {
    let (pixels, elements) = (output[1] * output[2], count(&input[1..]) + count(&output[1..]));
    FEWEST_PIXELS.div_ceil(pixels).max(FEWEST_ELEMENTS.div_ceil(elements))
}

/// The operands that the node takes image by image, if it has no other use for them.
fn batched_operands(graph: &Graph, node: Node) -> Option<&[Node]> {
    let operands = graph.operands(node);
    match graph.op(node) {
        _ if graph.dims(node).len() != 4 => None,
        Op::Elementwise(_) => Some(operands),
        Op::Convolution { .. } => Some(&operands[..1]),
        Op::ReduceWindow(_, windows) if windows[0] == Window::UNIT => Some(operands),
        _ => None,
    }
}

/// The nodes of each run in order, by its last.
fn runs(graph: &Graph, outputs: &[Node]) -> FxHashMap<Node, Vec<Node>> {
    let mut runs: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
    // The one run that uses each node, or `None` if it has other uses.
    let mut users: FxHashMap<_, _> = outputs.iter().map(|&output| (output, None)).collect();
    for node in graph.ancestors(outputs).into_iter().rev() {
        let batched = batched_operands(graph, node);
        let is_pooling = matches!(graph.op(node), Op::ReduceWindow(..));
        let joins = |&end: &Node| !is_pooling && graph.loop_depth(end) == graph.loop_depth(node);
        let end = batched.map(|_| users[&node].filter(joins).unwrap_or(node));
        if let Some(end) = end {
            runs.entry(end).or_default().push(node);
        }
        let is_strided = matches!(graph.op(node), Op::Convolution { windows, .. }
            if windows.iter().any(|window| window.stride > 1));
        for (position, &operand) in graph.operands(node).iter().enumerate() {
            let user = end.filter(|_| !is_strided && position < batched.unwrap_or_default().len());
            let known = users.entry(operand).or_insert(user);
            *known = user.filter(|_| *known == user);
        }
    }
    runs.values_mut().for_each(|run| run.reverse());
    runs
}

/// The size of the parts that a run goes in, if it is split. The last overlaps the one before.
fn chosen_size(graph: &Graph, run: &[Node]) -> Option<usize> {
    let convolutions = run.iter().filter(|&&node| matches!(graph.op(node), Op::Convolution { .. }));
    let sizes =
        convolutions.map(|&it| part_size(graph.dims(graph.operands(it)[0]), graph.dims(it)));
    let (least, batch) = (sizes.max()?, graph.dims(run[0])[0]);
    let size = (least..=(2 * least).min(batch / 2)).min_by_key(|&it| batch.next_multiple_of(it))?;
    (graph.loop_depth(run[0]) < u64::BITS - 1).then_some(size)
}

/// `None` if no batch is large enough.
pub fn split_batches(old: &Graph, outputs: &[Node]) -> Rewritten {
    let sized = |(end, run): (Node, Vec<Node>)| Some((end, (chosen_size(old, &run)?, run)));
    let runs: FxHashMap<_, _> = runs(old, outputs).into_iter().filter_map(sized).collect();
    (!runs.is_empty()).then(|| {
        old.rebuilt(outputs, |graph, end, copies| {
            let (size, run) = runs.get(&end)?;
            let (dims, depth) = (old.dims(end), old.loop_depth(end));
            let blank = graph.zeros(old.element(end), dims);
            Some(graph.fold_trips(depth, dims[0].div_ceil(*size), blank, |graph, trip, whole| {
                let starts = starts(graph, trip, *size);
                let result = run_on_part(graph, old, run, copies, &starts, *size)[&end];
                graph.dynamic_update(whole, result, &starts)
            }))
        })
    })
}

fn run_on_part(
    graph: &mut Graph,
    old: &Graph,
    run: &[Node],
    copies: &Copies,
    starts: &[Node],
    size: usize,
) -> Copies {
    let mut parts = Copies::default();
    for &node in run {
        graph.location = old.location_of(node);
        let mut operands: Vec<_> = old.operands(node).iter().map(|it| copies[it]).collect();
        for (new, operand) in operands.iter_mut().zip(batched_operands(old, node).unwrap_or(&[])) {
            *new = parts.get(operand).copied().unwrap_or_else(|| part(graph, *new, starts, size));
        }
        let dims = [&[size], &old.dims(node)[1..]].concat();
        parts.insert(node, graph.imitate(old, node, operands, &dims));
    }
    parts
}

fn starts(graph: &mut Graph, trip: Node, size: usize) -> [Node; 4] {
    let (first, zero) = (graph.with_int(BinaryOp::Multiply, trip, size as i64), graph.int(0));
    [first, zero, zero, zero]
}

fn part(graph: &mut Graph, images: Node, starts: &[Node], size: usize) -> Node {
    let dims = [&[size], &graph.dims(images)[1..]].concat();
    match graph.op(images) {
        Op::View(axes) if !axes.contains(&Some(0)) => graph.cut(images, 0, (0, 1), size),
        _ => graph.dynamic_slice(images, starts, &dims),
    }
}

/// What `work` gives for a convolution's input and result, if that is a sum over their batch.
pub(super) fn sum(
    graph: &mut Graph,
    pair: [Node; 2],
    work: impl Fn(&mut Graph, [Node; 2]) -> Node,
) -> Node {
    let (batch, size) =
        (graph.dims(pair[0])[0], part_size(graph.dims(pair[0]), graph.dims(pair[1])));
    let (trips, depth) = (batch / size, graph.loop_depth(pair[0]).max(graph.loop_depth(pair[1])));
    let whole = work(graph, pair);
    if trips < 2 || depth == u64::BITS {
        return whole;
    }
    let (size, done) = (batch / trips, batch / trips * trips);
    let rest = match done < batch {
        true => {
            let rest = pair.map(|images| graph.cut(images, 0, (done, 1), batch - done));
            work(graph, rest)
        }
        false => graph.zeros(graph.element(whole), &graph.definition(whole).ty.dims),
    };
    graph.fold_trips(depth, trips, rest, |graph, trip, sum| {
        let starts = starts(graph, trip, size);
        let parts = pair.map(|images| part(graph, images, &starts, size));
        let term = work(graph, parts);
        graph.binary(BinaryOp::Add, sum, term)
    })
}
