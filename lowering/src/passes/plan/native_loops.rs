//! Has XLA's CPU compiler make one native function of a loop whose operations are all short.
//!
//! Otherwise each operation is a task of its own, which costs more than working on a hundred
//! elements. XLA does this by itself for a loop that touches a few kilobytes, by marking a call. Its
//! threshold cannot be raised, since matrix products get naive code in such a function. So we make
//! the call ourselves.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::schedule::{Region, Schedule};
use crate::graph::{Graph, Node, Op};
use crate::{Module, Options, Pass, Target};

/// XLA takes a loop that works on fewer elements without being asked.
const FEWEST_ELEMENTS: usize = 200;

/// A larger operation gains from several threads, which a native function does not use.
const LARGEST_OPERATION: usize = 1 << 14;

/// Some plugins hand a larger reduction to a library, which such a function cannot call.
const LARGEST_REDUCTION: usize = 1 << 11;

/// Each loop that becomes a function, with the values from outside that its trips use. None is
/// within another.
pub type NativeLoops = FxHashMap<Node, Vec<Node>>;

pub fn plan(graph: &Graph, schedule: &Schedule, module: &Module, options: &Options) -> NativeLoops {
    let mut loops = NativeLoops::default();
    let applies = options.target == Target::Cpu
        && options.runs(Pass::NativeLoops)
        && !options.limited
        && module.distribution.is_none();
    let mut pending = if applies { schedule.nodes(Region::ENTRY).to_vec() } else { Vec::new() };
    while let Some(node) = pending.pop() {
        match graph.op(node) {
            Op::While(_)
                if work(graph, schedule, node, LARGEST_OPERATION) >= Some(FEWEST_ELEMENTS) =>
            {
                loops.insert(node, captured(graph, schedule, node));
            }
            Op::If | Op::While(_) => pending.extend(schedule.nodes_within(node)),
            _ => {}
        }
    }
    loops
}

/// The elements that a node works on, with one trip of each loop. `None` if it holds an
/// operation on more than `limit`, or one that has no native code.
fn work(graph: &Graph, schedule: &Schedule, node: Node, limit: usize) -> Option<usize> {
    let operands = graph.operands(node);
    let elements = match graph.op(node) {
        Op::If | Op::While(_) => {
            // A loop of one trip guards work that may be rare.
            let is_guard = graph.is_loop_of_one_trip(node) && graph.loop_depth(node) > 0;
            let limit = if is_guard { usize::MAX } else { limit };
            return schedule.nodes_within(node).try_fold(0, |all, it| {
                Some(work(graph, schedule, it, limit)?.saturating_add(all))
            });
        }
        Op::Carried(..) | Op::Result(_) | Op::Reshape | Op::Marked(_) => 0,
        Op::DynamicUpdate => graph.count(operands[1]),
        Op::Reduce(..) => Some(graph.count(operands[0])).filter(|&it| it <= LARGEST_REDUCTION)?,
        Op::Elementwise(_)
        | Op::View(_)
        | Op::Concatenate(_)
        | Op::Slice(_)
        | Op::Reverse(_)
        | Op::Pad(_)
        | Op::DynamicSlice
        | Op::Take(_) => graph.count(node),
        _ => return None,
    };
    (elements <= limit).then_some(elements)
}

/// What the trips of a loop use, but do not compute.
fn captured(graph: &Graph, schedule: &Schedule, repetition: Node) -> Vec<Node> {
    let [_, mut used] = schedule.live_halves(graph, repetition);
    let mut pending = Vec::from_iter(schedule.nodes_within(repetition));
    let mut known = FxHashSet::default();
    while let Some(node) = pending.pop() {
        known.insert(node);
        if matches!(graph.op(node), Op::If | Op::While(_)) {
            used.push(graph.operands(node)[0]);
            used.extend(schedule.live_halves(graph, node).concat());
            pending.extend(schedule.nodes_within(node));
        } else {
            used.extend(graph.operands(node));
        }
    }
    let mut captured = Vec::new();
    while let Some(node) = used.pop() {
        match graph.is_free(node) {
            _ if !known.insert(node) => {}
            true => used.extend(graph.operands(node)),
            false => captured.push(node),
        }
    }
    captured
}
