//! Lets the host stop the loops of a module that runs under limits.
//!
//! Two counters pass through every loop: the trips that are left of the budget, and the work done
//! since the host was last asked. A call of the host would keep XLA from making a loop one native
//! kernel, so a loop pauses when a poll is due, and another around it polls and resumes it. A
//! short loop inside another only counts.
//!
//! It comes last, when the loops of gradients and of vectorised maps are all in sight.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::schedule::{Region, Schedule};
use crate::graph::{Graph, Interval, Node, Op};
use crate::{Input, Module, Options};

/// The work between polls, in elements computed: a millisecond or so.
pub const WORK_BETWEEN_POLLS: i64 = 1 << 21;

/// The most work in a loop that does not poll.
const SHORT_LOOP: usize = 1 << 24;

pub struct Polling {
    /// The position of the input that names the run.
    pub run: usize,
    /// The loops, and the branches that hold one. The counters pass through these.
    pub carriers: FxHashSet<Node>,
    pub loops: FxHashMap<Node, Metering>,
}

#[derive(Clone, Copy)]
pub struct Metering {
    /// What each trip adds to the work.
    pub work: i64,
    /// Otherwise it only counts.
    pub polls: bool,
}

pub fn plan(
    graph: &Graph,
    schedule: &Schedule,
    module: &Module,
    options: &Options,
) -> Option<Polling> {
    let run = module.inputs.iter().position(|input| input.0 == Input::Host);
    let run = run.filter(|_| options.limited)?;
    let (mut carriers, mut loops) = (FxHashSet::default(), FxHashMap::default());
    let mut pending = vec![(Region::ENTRY, false)];
    while let Some((region, is_in_loop)) = pending.pop() {
        for &node in schedule.nodes(region).iter().filter(|&&it| schedule.is_or_has_loop(graph, it))
        {
            carriers.insert(node);
            let is_loop = matches!(graph.op(node), Op::While(_));
            if is_loop {
                let work = work_of_trip(graph, schedule, node).min(SHORT_LOOP) as i64;
                let polls = !is_in_loop || most_work(graph, schedule, node) > SHORT_LOOP;
                loops.insert(node, Metering { work, polls });
            }
            pending
                .extend(schedule.inner_regions(node).iter().map(|&it| (it, is_in_loop || is_loop)));
        }
    }
    Some(Polling { run, carriers, loops })
}

/// Inner loops count their own.
fn work_of_trip(graph: &Graph, schedule: &Schedule, node: Node) -> usize {
    let work = |inner| match graph.op(inner) {
        Op::While(_) => 0,
        Op::If => work_of_trip(graph, schedule, inner),
        _ => work_of_operation(graph, inner),
    };
    schedule.nodes_within(node).map(work).fold(1, usize::saturating_add)
}

/// An upper bound for any node, inner loops included.
fn most_work(graph: &Graph, schedule: &Schedule, node: Node) -> usize {
    let within = || {
        schedule
            .nodes_within(node)
            .map(|it| most_work(graph, schedule, it))
            .fold(1, usize::saturating_add)
    };
    match graph.op(node) {
        Op::While(_) => most_trips(graph, node).saturating_mul(within()),
        Op::If => within(),
        _ => work_of_operation(graph, node),
    }
}

fn work_of_operation(graph: &Graph, node: Node) -> usize {
    let operands = graph.operands(node);
    let largest = |nodes: &[Node]| nodes.iter().map(|&it| graph.count(it)).max().unwrap_or(0);
    match graph.op(node) {
        Op::Carried(..) | Op::Result(_) | Op::Reshape => 0,
        Op::Slice(_) | Op::DynamicSlice | Op::Take(_) => graph.count(node),
        Op::DynamicUpdate | Op::Put(..) => largest(&operands[1..]),
        _ => largest(operands).max(graph.count(node)),
    }
}

/// What the range of a counter that rises on each trip allows.
fn most_trips(graph: &Graph, node: Node) -> usize {
    let Op::While(binder) = *graph.op(node) else { return 1 };
    let trips = |(position, &next): (usize, &Node)| {
        let &counter = graph.operands(next).first()?;
        let Interval { low, high } = graph.interval(counter);
        let rises =
            *graph.op(counter) == Op::Carried(binder, position) && graph.rises(counter, next);
        rises.then(|| usize::try_from(high - low + 1).ok())?
    };
    graph.halves(node)[1].iter().enumerate().filter_map(trips).min().unwrap_or(usize::MAX)
}
