//! Runs a loop backwards, whatever its trip count.
//!
//! A *step* leads from the cotangents after a trip to those before it, and needs a few of the trip's
//! values. A *block* of trips is reversed by running it again while a tape records those values, and
//! then running the step along the tape.
//!
//! A loop with a known bound and a small tape is one block. Any other keeps the state at the start
//! of block `q` in the slot numbered by the trailing zeros of `q`, and gets back to each block from
//! the nearest of those. So `n` blocks take about `n log₂(n) / 2` to recompute. When the slots run
//! out it starts again from the initial state, which is slower but still right.

use rustc_hash::FxHashSet;

use super::custom::takes_drift;
use super::{Derived, TOO_DEEP};
use crate::BinaryOp::{Add, And, Min, Subtract};
use crate::graph::{Binder, CONTINUE, Copies, Graph, Interval, Node, Op, WANTED};
use crate::{Comparison, ElementType, UnaryOp};

/// The most bytes in the tape of a loop whose length can be foreseen.
const LARGEST_TAPE: usize = 1 << 28;

/// The bytes in the tape of any other. It is cleared for each block, however few trips that has.
const USUAL_TAPE: usize = 1 << 12;
const FEWEST_TRIPS: usize = 4;

/// A state of up to this many bytes gets slots for more trips than any run can make.
const SMALL_STATE: usize = 1 << 12;
const MOST_SLOTS: usize = 48;
const SLOTS_OF_LARGE_STATE: usize = 20;

pub(super) struct Reversal {
    binder: Binder,
    initial: Vec<Node>,
    carried: Vec<Node>,
    next: Vec<Node>,
    /// The cotangents after a trip, and what the step makes of them.
    seeds: Vec<Node>,
    step: Vec<Node>,
    /// The values of a trip that the step needs.
    recorded: Vec<Node>,
    /// The trips in a block.
    capacity: usize,
}

impl Reversal {
    pub(super) fn new(
        graph: &mut Graph,
        node: Node,
        binder: Binder,
        seeds: Vec<Node>,
        step: Vec<Node>,
    ) -> Self {
        let [initial, next] = graph.halves(node).map(<[Node]>::to_vec);
        let carried =
            |(at, &first): (usize, &Node)| graph.carried(binder, at, &graph.definition(first).ty);
        let carried: Vec<_> = initial.iter().enumerate().map(carried).collect();

        // A drift follows every use of a result, which a tape would hide from it.
        let mut body = graph.ancestors(&next).into_iter().filter(|&it| graph.is_within(it, binder));
        let reads_end = body.find(|&it| takes_drift(graph, it)).unwrap_or(node);

        let (mut recorded, mut seen, mut pending) =
            (Vec::new(), FxHashSet::default(), step.clone());
        while let Some(value) = pending.pop() {
            if !graph.is_within(value, binder) || !seen.insert(value) {
                continue;
            }
            // Recording the few elements that a trip reads spares a copy of the whole array.
            let is_read = matches!(
                graph.op(value),
                Op::Slice(_) | Op::DynamicSlice | Op::Gather { .. } | Op::Take(_)
            );
            let is_small_read = is_read && value < reads_end && {
                let array = graph.operands(value)[0];
                graph.is_directly_within(value, binder)
                    && graph.is_within(array, binder)
                    && 4 * graph.count(value) <= graph.count(array)
            };
            match is_small_read || carried.contains(&value) {
                true => recorded.push(value),
                false => pending.extend(graph.operands(value)),
            }
        }
        Self { binder, initial, carried, next, seeds, step, recorded, capacity: 0 }
    }

    /// The cotangents before the first trip, from those after the last.
    pub(super) fn run(mut self, graph: &mut Graph, last: &[Node]) -> Derived<Vec<Node>> {
        let [per_trip, state] = [&self.recorded, &self.carried].map(|values| {
            values.iter().map(|&it| graph.count(it) * graph.element(it).bytes()).sum::<usize>()
        });
        let (per_trip, mut slots) =
            (per_trip.max(8), if state <= SMALL_STATE { MOST_SLOTS } else { SLOTS_OF_LARGE_STATE });
        self.capacity = (USUAL_TAPE.max(state) / per_trip).max(FEWEST_TRIPS);
        if let Some((trips, is_certain)) = self.foreseen_trips(graph) {
            self.capacity = trips.min((LARGEST_TAPE / per_trip).max(FEWEST_TRIPS));
            if is_certain && trips == self.capacity {
                return self.reverse_block(graph, &self.initial, last);
            }
            slots = slots.min(trips.div_ceil(self.capacity).ilog2() as usize + 1);
        }
        self.reverse_blocks(graph, slots, last)
    }

    /// How many values a counter can take, and whether it is sure to take a new one on each trip.
    fn foreseen_trips(&self, graph: &Graph) -> Option<(usize, bool)> {
        let counters = self.carried.iter().zip(&self.next);
        let counters = counters.filter(|it| graph.element(*it.0) == ElementType::I64);
        let bounds = counters.filter_map(|(&counter, &next)| {
            let Interval { low, high } = graph.interval(counter);
            let rises = graph.rises(counter, next);
            let is_scalar = graph.dims(counter).is_empty();
            (is_scalar && high - low < 1 << 40).then_some(((high - low + 1) as usize, rises))
        });
        bounds.min_by_key(|&(trips, is_certain)| (!is_certain, trips))
    }

    fn instance(&self, graph: &mut Graph, roots: &[Node], mut given: Copies) -> Derived<Vec<Node>> {
        let copies =
            graph.copy(roots, &mut given, &|graph, node| graph.is_within(node, self.binder));
        copies.ok_or(TOO_DEEP)
    }

    /// Runs one block. Gives the number of trips, the state after them, and a tape for each value.
    fn run_block(&self, graph: &mut Graph, state: &[Node], values: &[Node]) -> Derived<Vec<Node>> {
        let (mut initial, limit) = (vec![graph.int(0)], graph.int(self.capacity as i64));
        initial.extend(state);
        initial.extend(values.iter().map(|&value| rows_like(graph, self.capacity, value)));
        let goes_on = |graph: &mut Graph, all: &[Node]| is_running(graph, all, limit);
        repeat(graph, &initial, goes_on, |graph, all| {
            let (trip, (now, tapes)) = (all[0], all[1..].split_at(state.len()));
            graph.assume(trip, Interval { low: 0, high: self.capacity as i128 - 1 });
            let given = self.carried.iter().copied().zip(now.iter().copied()).collect();
            let mut next = self.instance(graph, &[&self.next, values].concat(), given)?;
            for (value, &tape) in next[state.len()..].iter_mut().zip(tapes) {
                *value = with_row(graph, tape, trip, *value);
            }
            Ok([vec![graph.with_int(Add, trip, 1)], next].concat())
        })
    }

    /// The cotangents before the block that starts from `state`, from those after it.
    fn reverse_block(
        &self,
        graph: &mut Graph,
        state: &[Node],
        last: &[Node],
    ) -> Derived<Vec<Node>> {
        let block = self.run_block(graph, state, &self.recorded)?;
        let (trips, tapes) = (block[0], &block[1 + state.len()..]);
        let (initial, last_trip) =
            ([&[graph.int(0)], last].concat(), graph.with_int(Add, trips, -1));
        let goes_on =
            |graph: &mut Graph, all: &[Node]| graph.compare(Comparison::Less, all[0], trips);
        let first = repeat(graph, &initial, goes_on, |graph, all| {
            graph.assume(all[0], Interval { low: 0, high: self.capacity as i128 - 1 });
            let trip = graph.binary(Subtract, last_trip, all[0]);
            let mut given: Copies = self.seeds.iter().copied().zip(all[1..].to_vec()).collect();
            let values = tapes.iter().map(|&tape| row(graph, tape, trip));
            given.extend(self.recorded.iter().copied().zip(values));
            let before = self.instance(graph, &self.step, given)?;
            Ok([vec![graph.with_int(Add, all[0], 1)], before].concat())
        })?;
        Ok(first[1..].to_vec())
    }

    /// Runs up to block `end`, saving the state before each. `from` and the result are a block's
    /// number, its state, and the slots.
    fn advance(
        &self,
        graph: &mut Graph,
        slots: usize,
        from: &[Node],
        end: Node,
    ) -> Derived<Vec<Node>> {
        let goes_on = |graph: &mut Graph, all: &[Node]| is_running(graph, all, end);
        repeat(graph, from, goes_on, |graph, all| {
            let (state, saved) = all[1..].split_at(self.carried.len());
            let slot = slot_of(graph, all[0], slots);
            let mut next = self.run_block(graph, state, &[])?;
            next[0] = graph.with_int(Add, all[0], 1);
            next.extend(saved.iter().zip(state).map(|(&it, &now)| with_row(graph, it, slot, now)));
            Ok(next)
        })
    }

    fn reverse_blocks(&self, graph: &mut Graph, slots: usize, last: &[Node]) -> Derived<Vec<Node>> {
        let (width, zero, never) = (self.carried.len(), graph.int(0), graph.int(i64::MAX));
        // One more slot takes the states that are not kept.
        let mut start = [&[zero], &self.initial[..]].concat();
        start.extend(self.initial.iter().map(|&value| rows_like(graph, slots + 1, value)));
        let end = self.advance(graph, slots, &start, never)?;
        let initial = [&end[..1], &end[1 + width..], last].concat();
        let goes_on =
            |graph: &mut Graph, all: &[Node]| graph.compare(Comparison::Less, zero, all[0]);
        let first = repeat(graph, &initial, goes_on, |graph, all| {
            let (block, (saved, after)) =
                (graph.with_int(Add, all[0], -1), all[1..].split_at(width));
            let nearest = graph.binary(And, all[0], block);
            let (slot, spare) = (slot_of(graph, nearest, slots), graph.int(slots as i64));
            let is_kept = graph.compare(Comparison::Less, slot, spare);
            let mut from = vec![graph.select(is_kept, nearest, zero)];
            for (&saved, &initial) in saved.iter().zip(&self.initial) {
                let kept = row(graph, saved, slot);
                from.push(graph.select(is_kept, kept, initial));
            }
            let reached = self.advance(graph, slots, &[&from, saved].concat(), block)?;
            let (state, saved) = reached[1..].split_at(width);
            Ok([vec![block], saved.to_vec(), self.reverse_block(graph, state, after)?].concat())
        })?;
        Ok(first[1 + width..].to_vec())
    }
}

/// The last values of a new loop, which makes a trip for as long as `goes_on` holds of them.
fn repeat(
    graph: &mut Graph,
    initial: &[Node],
    goes_on: impl Fn(&mut Graph, &[Node]) -> Node,
    trip: impl FnOnce(&mut Graph, &[Node]) -> Derived<Vec<Node>>,
) -> Derived<Vec<Node>> {
    let with_flags = |graph: &mut Graph, values: &[Node]| {
        [&[goes_on(graph, values), graph.bool(true)], values].concat()
    };
    let (first, binder) = (with_flags(graph, initial), graph.open_loop().ok_or(TOO_DEEP)?);
    let flags = first.len() - initial.len();
    let carried = |at: usize| graph.carried(binder, at, &graph.definition(first[at]).ty);
    let carried: Vec<_> = (flags..first.len()).map(carried).collect();
    let next = trip(graph, &carried)?;
    let next = with_flags(graph, &next);
    graph.close(binder);
    Ok(graph.repeat(binder, &first, &next).split_off(flags))
}

/// Whether a count is below `limit`, and the state that follows it is of a loop that goes on.
fn is_running(graph: &mut Graph, values: &[Node], limit: Node) -> Node {
    let is_early = graph.compare(Comparison::Less, values[0], limit);
    let goes_on = graph.and(values[1 + CONTINUE], values[1 + WANTED]);
    graph.and(is_early, goes_on)
}

/// The trailing zeros of a block's number, up to `slots`.
fn slot_of(graph: &mut Graph, block: Node, slots: usize) -> Node {
    let (below, others) = (graph.with_int(Add, block, -1), graph.not(block));
    let trailing = graph.binary(And, below, others);
    let count = graph.apply(UnaryOp::CountOnes, trailing);
    graph.with_int(Min, count, slots as i64)
}

fn rows_like(graph: &mut Graph, count: usize, value: Node) -> Node {
    graph.zeros(graph.element(value), &[&[count], graph.dims(value)].concat())
}

fn row_indices(graph: &mut Graph, index: Node, dims: &[usize]) -> Vec<Node> {
    let mut indices = vec![graph.spread(index, dims)];
    indices.extend((0..dims.len()).map(|axis| graph.iota(dims, axis)));
    indices
}

fn row(graph: &mut Graph, rows: Node, index: Node) -> Node {
    let dims = graph.dims(rows)[1..].to_vec();
    let indices = row_indices(graph, index, &dims);
    graph.gather(rows, &indices, &dims, true)
}

fn with_row(graph: &mut Graph, rows: Node, index: Node, value: Node) -> Node {
    let indices = row_indices(graph, index, &graph.definition(value).ty.dims);
    graph.scatter(rows, value, &indices, None)
}
