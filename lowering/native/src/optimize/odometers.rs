//! Counts in the place of dividing, where a loop splits its counter into the indices of an array.

use julia_program::{BinaryOp, Comparison, Elementwise, Scalar};
use rustc_hash::FxHashMap;

use super::flow::{Flow, Loop};
use super::graph::{End, Graph, Sources};
use super::prologue::{Prologue, signed};
use crate::algebra::{Definitions, Formula};
use crate::code::{Class, Input, Register, Step, int, known};

/// An integer that is zero at the first trip, and moves away from there.
#[derive(Clone, Copy)]
struct Counter {
    /// 1 or -1, the same at every trip.
    step: Input,
    /// Whether it moves at the end of this trip.
    moves: Input,
}

pub fn count_for_divisions(graph: &mut Graph) {
    let (flow, mut sources) = (Flow::new(graph), Sources::new(graph));
    let mut replacements = Vec::new();
    for looped in flow.loops(graph) {
        let (Some(entry), Some(latch)) = (looped.entry, looped.latch) else { continue };
        let mut odometer = Odometer { looped: &looped, entry, latch, counters: Default::default() };
        odometer.find_counters(graph, &sources);
        // A division that few trips make is cheaper than counting.
        let blocks = looped.blocks.iter().filter(|&&block| flow.dominates(block, latch));
        let steps = blocks.flat_map(|&block| &graph.blocks[block].steps);
        let results: Vec<_> = steps.filter_map(|step| step.results.first().copied()).collect();
        let mut parts = FxHashMap::default();
        for result in results {
            let Some(Formula(Elementwise::Binary(op), [x, divisor, _])) =
                sources.formula(Input::Register(result))
            else {
                continue;
            };
            let is_division = matches!(op, BinaryOp::Divide | BinaryOp::Remainder);
            let is_fixed = known(divisor).is_none() && !looped.contains(sources.home(divisor));
            if is_division
                && is_fixed
                && let Some(&counter) = odometer.counters.get(&sources.as_shifted(x))
            {
                let [quotient, remainder] = *parts
                    .entry((x, divisor))
                    .or_insert_with(|| odometer.split(graph, &mut sources, counter, divisor));
                let (part, counter) = if op == BinaryOp::Divide { quotient } else { remainder };
                odometer.counters.extend(counter.map(|it| ((Input::Register(result), 0), it)));
                replacements.resize(graph.registers.len(), None);
                replacements[result.0] = Some(part);
            }
        }
    }
    graph.substitute(&replacements);
}

struct Odometer<'a> {
    looped: &'a Loop,
    entry: usize,
    latch: usize,
    /// By a value and an offset, whose sum is the counter.
    counters: FxHashMap<(Input, i64), Counter>,
}

impl Odometer<'_> {
    fn find_counters(&mut self, graph: &Graph, sources: &Sources) {
        let [End::Jump(first), End::Jump(next)] =
            [self.entry, self.latch].map(|it| &graph.blocks[it].end)
        else {
            return;
        };
        let parameters = &graph.blocks[self.looped.head()].parameters;
        for ((&parameter, &first), &next) in parameters.iter().zip(&first.values).zip(&next.values)
        {
            let own = Input::Register(parameter);
            if graph.class_of(own) == Class::INT
                && sources.as_shifted(next) == (own, 1)
                && let Some(start) = known(first)
            {
                let counter = Counter { step: int(1), moves: Input::Constant(Scalar::bool(true)) };
                self.counters.insert((own, (start.bits as i64).wrapping_neg()), counter);
            }
        }
    }

    /// The quotient, which is a counter too, and the remainder.
    fn split(
        &self,
        graph: &mut Graph,
        sources: &mut Sources,
        counter: Counter,
        divisor: Input,
    ) -> [(Input, Option<Counter>); 2] {
        let select = |steps: &mut Prologue, inputs: [Input; 3]| {
            steps.elementwise(Elementwise::Select, &inputs, Class::INT)
        };
        let compare = |steps: &mut Prologue, comparison, inputs: [Input; 2]| {
            steps.elementwise(Elementwise::Compare(comparison), &inputs, Class::BOOL)
        };
        let mut before = Prologue::new(graph, sources);
        let is_negative = compare(&mut before, Comparison::Less, [divisor, int(0)]);
        let sign = select(&mut before, [is_negative, signed(-1), int(1)]);
        let step = before.binary(BinaryOp::Multiply, counter.step, sign);
        let limit = before.binary(BinaryOp::Multiply, step, divisor);
        let steps = before.steps;
        append(graph, sources, self.entry, steps);

        let parameters = [(); 2].map(|()| graph.register(Class::INT));
        sources.catch_up(graph, self.looped.head());
        let [quotient, remainder] = parameters.map(Input::Register);
        let mut after = Prologue::new(graph, sources);
        let change = select(&mut after, [counter.moves, counter.step, int(0)]);
        let moved = after.binary(BinaryOp::Add, remainder, change);
        let wraps = compare(&mut after, Comparison::Equal, [moved, limit]);
        let carry = select(&mut after, [wraps, step, int(0)]);
        let next = [
            after.binary(BinaryOp::Add, quotient, carry),
            select(&mut after, [wraps, int(0), moved]),
        ];
        let steps = after.steps;
        append(graph, sources, self.latch, steps);

        graph.blocks[self.looped.head()].parameters.extend(parameters);
        graph.blocks[self.entry].end.edges_mut()[0].values.extend([int(0); 2]);
        graph.blocks[self.latch].end.edges_mut()[0].values.extend(next);
        [(quotient, Some(Counter { step, moves: wraps })), (remainder, None)]
    }
}

fn append(graph: &mut Graph, sources: &mut Sources, block: usize, steps: Vec<Step>) {
    for &Register(result) in steps.iter().flat_map(|step| &step.results) {
        sources.homes[result] = block;
    }
    graph.blocks[block].steps.extend(steps);
}
