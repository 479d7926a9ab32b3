//! Turns loops whose trips are independent into array operations.
//!
//! It works on the finished graph, where aliasing is resolved and gradients are taken, from the
//! innermost loops outwards. `counted` finds the counter, `roles` what each carried value does,
//! and `accesses` which elements the trips share. `batch` then computes many trips at once.
//!
//! What cannot be proved is assumed, and tested on the device: that no trip throws or leaves, and
//! that no trip changes what another reads. If the test fails nothing is written, and the loop runs
//! as it stands. So errors and dependences always get the source's order.
//!
//! A loop with a known number of trips is one batch. On the CPU, any other takes a short batch at a
//! time, and makes the last few trips one by one.

mod accesses;
mod batch;
mod counted;
mod plain;
mod promote;
mod rebuild;
mod roles;
mod trip;
mod workload;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Binder, CONTINUE, Copies, Graph, Interval, Node, Op, WANTED};
use crate::{BinaryOp, Comparison, Options, Pass, Target};
use batch::{Batch, Sums};
use counted::Counter;
use plain::{Assumed, Plain};
use rebuild::Loop;
use workload::Workload;

/// The trips in a short batch. LLVM unrolls a shorter operation, and then does not vectorise it.
const STRIP: usize = 32;

/// Fewer trips do not pay for a test.
const FEWEST_TESTED_TRIPS: usize = 16;

/// Replaces the outputs by equal ones with faster loops, and gives the work that they take.
pub fn restructure(graph: &mut Graph, outputs: &mut Vec<Node>, options: &Options) -> Workload {
    let mut pass = Vectorization {
        sums: if options.target == Target::Cpu { Sums::InOrder } else { Sums::InAnyOrder },
        assumed: FxHashMap::default(),
        finished: FxHashSet::default(),
        strips: FxHashSet::default(),
    };
    if options.runs(Pass::LoopVectorization) {
        *outputs = graph.replace_loops(outputs, &mut promote::promote);
        *outputs = graph.replace_loops(outputs, &mut |graph, source| pass.whole(graph, source));
        if options.target == Target::Cpu {
            *outputs = graph.replace_loops(outputs, &mut |graph, it| pass.in_strips(graph, it));
        }
    }
    Workload::of(graph, outputs, &pass)
}

struct Vectorization {
    sums: Sums,
    /// By the results of what has replaced a loop.
    assumed: FxHashMap<Node, Assumed>,
    /// The loops that only make the trips that batches have left.
    finished: FxHashSet<Binder>,
    /// The loops over short batches.
    strips: FxHashSet<Binder>,
}

impl Vectorization {
    fn whole(&mut self, graph: &mut Graph, source: &Loop) -> Option<Vec<Node>> {
        let counter = Counter::of(graph, source)?;
        let trips = counter.trips(graph, source).filter(|&trips| trips > 1)?;
        // All the work would be wasted by an early exit.
        if !counter.other_tests.is_empty() {
            return None;
        }
        let plain = Plain::of(graph, source, &counter, &self.assumed)?;
        let since = graph.mark();
        let batch = Batch::new(graph, &plain, &source.initial, trips, self.sums)?;
        let is_tested = graph.known_bool(batch.is_valid).is_none();
        if is_tested && trips < FEWEST_TESTED_TRIPS {
            return None;
        }

        let runs = graph.and(source.initial[CONTINUE], source.initial[WANTED]);
        let mut values = batch.applied(graph, &source.initial, batch.is_valid);
        if !graph.always_holds(runs) {
            values = only_if(graph, source, &values, since)?;
        } else if !is_tested {
            return Some(values);
        }
        if is_tested {
            values = finish(graph, source, &counter, values);
            self.finished.insert(source.binder);
        }
        let always = graph.bool(true);
        for (&result, value) in values.iter().zip(batch.applied(graph, &source.initial, always)) {
            if result >= since && matches!(graph.op(result), Op::Result(_)) && result != value {
                self.assumed.insert(result, Assumed { value, runs, is_valid: batch.is_valid });
            }
        }
        Some(values)
    }

    fn in_strips(&mut self, graph: &mut Graph, source: &Loop) -> Option<Vec<Node>> {
        if self.finished.contains(&source.original) {
            self.finished.insert(source.binder);
            return None;
        }
        let counter = Counter::of(graph, source)?;
        let Interval { low, .. } = graph.interval(source.carried[counter.position]);
        let high = graph.interval(counter.bound).high - (STRIP as i128 - 1);
        if high - low < STRIP as i128 {
            return None;
        }
        let plain = Plain::of(graph, source, &counter, &FxHashMap::default())?;
        if !plain.is_scalar(graph) {
            return None;
        }
        let binder = graph.new_binder(source.binder.depth);
        let carried = graph.carried_like(binder, &source.initial);
        graph.assume(carried[counter.position], Interval { low, high });
        let batch = Batch::new(graph, &plain, &carried, STRIP, Sums::InOrder)?;

        let mut initial = source.initial.clone();
        let mut next = batch.applied(graph, &carried, batch.is_valid);
        for (values, may_run) in
            [(&mut initial, source.initial[CONTINUE]), (&mut next, batch.is_valid)]
        {
            let has_room = counter.allows(graph, values[counter.position], STRIP);
            values[CONTINUE] = graph.and(may_run, has_room);
        }
        let values = graph.repeat(binder, &initial, &next);
        self.strips.insert(binder);
        self.finished.insert(source.binder);
        Some(finish(graph, source, &counter, values))
    }
}

/// Makes the trips that are left once the loop has got to `values`.
fn finish(graph: &mut Graph, source: &Loop, counter: &Counter, mut values: Vec<Node>) -> Vec<Node> {
    let (first, reached) = (source.initial[counter.position], values[counter.position]);
    let has_not_moved = graph.compare(Comparison::Equal, reached, first);
    let is_within = graph.compare(counter.comparison, reached, counter.bound);
    let goes_on = graph.binary(BinaryOp::Or, has_not_moved, is_within);
    values[CONTINUE] = graph.and(source.initial[CONTINUE], goes_on);
    graph.repeat(source.binder, &values, &source.next)
}

/// Computes `values` only if the loop runs at all, from the nodes before `since`.
///
/// It takes a loop of one trip, since XLA would copy arrays through a conditional. That carries
/// whatever it uses, so that none of its work is hoisted out.
fn only_if(graph: &mut Graph, source: &Loop, values: &[Node], since: Node) -> Option<Vec<Node>> {
    let is_own = move |graph: &Graph, node: Node| node >= since || graph.is_free(node);
    let (mut initial, mut pending) = (source.initial.clone(), values.to_vec());
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop() {
        match is_own(graph, node) {
            _ if !seen.insert(node) => {}
            true => pending.extend(graph.operands(node)),
            false if initial[WANTED + 1..].contains(&node) => {}
            false => initial.push(node),
        }
    }
    let binder = graph.new_binder(source.binder.depth);
    let carried = graph.carried_like(binder, &initial);
    let pairs = initial.iter().copied().zip(carried.iter().copied());
    let mut copies: Copies = pairs.filter(|&(first, _)| !is_own(graph, first)).collect();
    let close = graph.reopen(binder);
    let next = graph.copy(values, &mut copies, &is_own);
    close(graph);
    let mut next = [&next?, &carried[values.len()..]].concat();
    (next[CONTINUE], next[WANTED]) = (graph.bool(false), carried[WANTED]);
    for at in (WANTED + 1..values.len()).filter(|&at| values[at] == initial[at]) {
        next[at] = carried[at];
    }
    Some(graph.repeat(binder, &initial, &next)[..values.len()].to_vec())
}
