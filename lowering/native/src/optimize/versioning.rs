//! Gives a counted inner loop a second version, without the checks that one test before it can make.
//!
//! The loop as it was remains for when that test fails, so an error still comes at its own trip. The
//! new version has one counter, from 0, and reaches the elements through addresses.

use julia_program::{BinaryOp, Comparison, Elementwise, Scalar, UnaryOp};

use super::effects::Effects;
use super::flow::{Flow, Loop};
use super::graph::{Block, Edge, End, Graph, Sources};
use super::induction::{Affine, Induction, Order};
use super::prologue::{Prologue, signed};
use crate::algebra::{Definitions, Formula};
use crate::code::{Class, Input, MachineOp, Op, Register, Step, int};

const MOST_STEPS: usize = 600;

/// Within these limits, no index can wrap all the way round.
const MOST_TRIPS: i64 = (1 << 31) - 1;
const MOST_STRIDE: i64 = 1 << 30;
const MOST_OFFSET: i64 = 1 << 20;

/// An index that has to stay on one side of a bound, at each offset from `index` up to `highest`.
struct Limit {
    index: Affine,
    highest: i64,
    bound: Input,
    is_upper: bool,
    comparison: Comparison,
    class: Class,
}

/// The elements that one address leads to, at constant distances.
struct Stream {
    array: Input,
    position: Affine,
    address: Input,
    index: Input,
}

struct Version<'a> {
    induction: Induction<'a>,
    last_trip: Input,
    trip: Register,
    limits: Vec<Limit>,
    streams: Vec<Stream>,
    /// Each address that moves on by itself, with its first value and the bytes of a trip.
    cursors: Vec<(Register, [Input; 2])>,
    backwards: Register,
}

pub fn add_fast_version(
    graph: &mut Graph,
    effects: &Effects,
    flow: &Flow,
    sources: &mut Sources,
    looped: &Loop,
) -> Option<()> {
    let is_plain = |step: &Step| {
        matches!(
            step.op,
            Op::Write { .. } | Op::Store | Op::Accumulate | Op::Tick | Op::ConstantBox(_)
        ) || effects.reads(graph, step).is_some()
    };
    let mut steps = looped.blocks.iter().flat_map(|&block| &graph.blocks[block].steps);
    let tests_only =
        graph.blocks[looped.head()].steps.iter().all(|it| matches!(it.op, Op::Elementwise(_)));
    (looped.is_innermost
        && tests_only
        && looped.step_count(graph) <= MOST_STEPS
        && steps.all(is_plain))
    .then_some(())?;
    let (trip, backwards) = (graph.register(Class::INT), graph.register(Class::INT));
    sources.catch_up(graph, 0);
    let mut induction = Induction::new(looped, Prologue::new(graph, sources))?;
    let last_trip = induction.last_trip()?;
    let (limits, streams, cursors) = Default::default();
    let mut version = Version { induction, last_trip, trip, limits, streams, cursors, backwards };
    let first = version.induction.prologue.graph.duplicate(&looped.blocks);
    version.remove_checks(flow, first);
    version.require_limits();
    version.connect(first)
}

impl Version<'_> {
    fn graph(&mut self) -> &mut Graph {
        self.induction.prologue.graph
    }

    /// In the copy of the loop, which starts at block `first`.
    fn remove_checks(&mut self, flow: &Flow, first: usize) {
        let looped = self.induction.looped;
        // What a test of an index guards may well be out of bounds at the other trips.
        let mut guarding = Vec::new();
        for (copy, &original) in (first..).zip(&looped.blocks).skip(1) {
            let always_runs = looped.latch.is_some_and(|latch| flow.dominates(original, latch));
            let is_regular =
                always_runs || !guarding.iter().any(|&it| flow.dominates(it, original));
            let mut steps = std::mem::take(&mut self.graph().blocks[copy].steps);
            for step in &mut steps {
                self.induction.follow(step);
                if is_regular {
                    self.settle_select(step).or_else(|| self.address(step));
                }
            }
            self.graph().blocks[copy].steps = steps;
            let End::Branch(condition, edges) = self.graph().blocks[copy].end.clone() else {
                continue;
            };
            let safe_side = (0..2).find(|side| self.graph().blocks[edges[1 - side].to].is_doomed);
            match safe_side
                .filter(|&side| is_regular && self.assume(condition, side == 0).is_some())
            {
                Some(side) => self.graph().blocks[copy].end.decide(side),
                None if safe_side.is_none() && self.tests_an_index(condition) => {
                    guarding.push(original)
                }
                None => {}
            }
        }
    }

    fn tests_an_index(&mut self, condition: Input) -> bool {
        match self.induction.prologue.sources.formula(condition) {
            Some(Formula(Elementwise::Compare(_), [x, y, _])) => [x, y]
                .iter()
                .any(|&it| self.induction.affine(it).is_some_and(|it| !it.is_invariant())),
            Some(Formula(Elementwise::Binary(_), [x, y, _])) => {
                self.tests_an_index(x) || self.tests_an_index(y)
            }
            _ => false,
        }
    }

    /// Expects a broadcast's size not to be 1, and a scatter's index to be within bounds.
    fn settle_select(&mut self, step: &mut Step) -> Option<()> {
        let (Op::Elementwise(Elementwise::Select), &[condition, yes, no]) =
            (&step.op, &step.inputs[..])
        else {
            return None;
        };
        let Formula(Elementwise::Compare(comparison), [_, limit, _]) =
            self.induction.prologue.sources.formula(condition)?
        else {
            return None;
        };
        let (truth, usual) = match comparison {
            Comparison::Equal if yes == int(1) && limit == int(1) => (false, no),
            Comparison::Less if no == signed(-1) && self.graph().class_of(limit) == Class::WORD => {
                (true, yes)
            }
            _ => return None,
        };
        let value = self.induction.affine(usual)?;
        self.assume(condition, truth)?;
        self.induction.equate(step.results[0], value);
        step.inputs[0] = Input::Constant(Scalar::bool(truth));
        Some(())
    }

    /// Makes the test before the loop show that the condition has this value at every trip.
    fn assume(&mut self, condition: Input, truth: bool) -> Option<()> {
        if self.induction.is_outside(condition) {
            self.induction.prologue.require_truth(condition, truth);
            return Some(());
        }
        let both = if truth { BinaryOp::And } else { BinaryOp::Or };
        if let Some([x, y]) = self.induction.prologue.sources.operands_of(both, condition) {
            return self.assume(x, truth).and_then(|()| self.assume(y, truth));
        }
        let Order { low, high, comparison, class } = self.induction.order(condition, truth)?;
        let (low, high) = (self.induction.affine(low)?, self.induction.affine(high)?);
        let is_upper = high.is_invariant();
        let (index, bound) =
            if is_upper { (low, high) } else { low.is_invariant().then_some((high, low))? };
        let bound = self.induction.at(bound, int(0));
        self.limit(Limit { index, highest: index.offset, bound, is_upper, comparison, class })
    }

    fn limit(&mut self, new: Limit) -> Option<()> {
        let is_moderate = |value: i64, most: i64| (-most..=most).contains(&value);
        let has_moderate_stride =
            new.index.constant_stride().is_none_or(|it| is_moderate(it, MOST_STRIDE));
        (has_moderate_stride && is_moderate(new.index.offset, MOST_OFFSET)).then_some(())?;
        let kind = |it: &Limit| {
            (it.index.base, it.index.stride, it.bound, it.is_upper, it.comparison, it.class)
        };
        match self.limits.iter_mut().find(|known| kind(known) == kind(&new)) {
            Some(known) => {
                known.index.offset = known.index.offset.min(new.index.offset);
                known.highest = known.highest.max(new.highest);
            }
            None => self.limits.push(new),
        }
        Some(())
    }

    fn require_limits(&mut self) {
        for Limit { index, highest, bound, is_upper, comparison, class } in
            std::mem::take(&mut self.limits)
        {
            let (stride, last) = (index.constant_stride(), self.last_trip);
            let trips =
                if stride.is_some_and(|it| it < 0) { [last, int(0)] } else { [int(0), last] };
            let least = self.induction.at(index, trips[0]);
            let most = self.induction.at(Affine { offset: highest, ..index }, trips[1]);
            let prologue = &mut self.induction.prologue;
            if stride.is_none() {
                prologue.require(
                    Comparison::Less,
                    [index.stride, signed(MOST_STRIDE)],
                    Class::WORD,
                );
            }
            if stride.is_none_or(|it| it.abs() > 1) || highest != index.offset {
                prologue.require(Comparison::Less, [last, signed(MOST_TRIPS)], Class::WORD);
            }
            prologue.require(Comparison::LessOrEqual, [least, most], class);
            prologue.require(
                comparison,
                if is_upper { [most, bound] } else { [bound, least] },
                class,
            );
        }
    }

    /// Turns a read or a write at an affine position into a load or a store.
    fn address(&mut self, step: &mut Step) -> Option<()> {
        let (is_fixed, is_within, element) = match step.op {
            Op::Read { is_fixed, is_within } => {
                (is_fixed, is_within, Input::Register(step.results[0]))
            }
            Op::Write { is_fixed, is_within } => (is_fixed, is_within, step.inputs[2]),
            _ => return None,
        };
        let (array, width) = (step.inputs[0], self.graph().class_of(element).bytes() as i64);
        let position =
            self.induction.affine(step.inputs[1]).filter(|_| self.induction.is_outside(array))?;
        if !is_within {
            let bound =
                self.induction.prologue.value(Op::Length { is_fixed }, vec![array], Class::INT);
            let (highest, comparison, class) = (position.offset, Comparison::Less, Class::WORD);
            self.limit(Limit {
                index: position,
                highest,
                bound,
                is_upper: true,
                comparison,
                class,
            })?;
        }
        let serves = |it: &Stream| {
            it.array == array
                && it.position == Affine { offset: it.position.offset, ..position }
                && it.position.offset.abs_diff(position.offset) < MOST_OFFSET as u64
        };
        let at = self.streams.iter().position(serves).unwrap_or_else(|| {
            let stream = self.stream(array, is_fixed, position, width);
            self.streams.push(stream);
            self.streams.len() - 1
        });
        let stream = &self.streams[at];
        let offset = ((position.offset - stream.position.offset) * width) as i32;
        let is_read = matches!(step.op, Op::Read { .. });
        step.op = Op::Machine(if is_read {
            MachineOp::Load { offset }
        } else {
            MachineOp::Store { offset }
        });
        (step.inputs[0], step.inputs[1]) = (stream.address, stream.index);
        Some(())
    }

    /// Its address is that of an element, so the collector sees the array through it.
    fn stream(&mut self, array: Input, is_fixed: bool, position: Affine, width: i64) -> Stream {
        let start = self.induction.at(position, int(0));
        let prologue = &mut self.induction.prologue;
        let data =
            prologue.value(Op::Machine(MachineOp::Data { is_fixed }), vec![array], Class::INT);
        let address = prologue.offset(data, start, signed(width));
        let (address, index) = match position.constant_stride() {
            Some(0) => (address, int(0)),
            Some(1) => (address, Input::Register(self.trip)),
            Some(-1) => (address, Input::Register(self.backwards)),
            _ => {
                let bytes = prologue.binary(BinaryOp::Multiply, position.stride, signed(width));
                let cursor = prologue.graph.register(Class::INT);
                self.cursors.push((cursor, [address, bytes]));
                (Input::Register(cursor), int(0))
            }
        };
        Stream { array, position, address, index }
    }

    /// Adds a step to a block of the new version.
    fn append(&mut self, block: usize, op: Elementwise, inputs: Vec<Input>, class: Class) -> Input {
        let result = self.graph().register(class);
        self.graph().blocks[block].steps.push(Step::new(Op::Elementwise(op), inputs, result));
        Input::Register(result)
    }

    /// Puts the counter in place, and leads control through the tests to either version.
    fn connect(&mut self, first: usize) -> Option<()> {
        use BinaryOp::{Add, Multiply};
        let looped = self.induction.looped;
        let (head, trip) = (self.graph().blocks[looped.head()].clone(), Input::Register(self.trip));
        let side = looped.staying_side(self.graph(), looped.head())?;
        let latch = first + looped.blocks.binary_search(&looped.latch?).ok()?;
        let count = self.induction.prologue.binary(Add, self.last_trip, int(1));
        let (low, high, comparison) = self.induction.test()?;
        let has_unit_stride =
            [low, high].iter().all(|it| it.constant_stride().is_some_and(|it| it.abs() <= 1));
        let starts_small = low.base == int(0)
            && !low.is_invariant()
            && low.offset.abs_diff(0) < MOST_OFFSET as u64;
        // Otherwise the counter may wrap, and the loop go on.
        let is_count_exact = has_unit_stride && (comparison == Comparison::Less || starts_small);

        let mut repeat = self.graph().blocks[latch].end.edges()[0].clone();
        let (mut start, mut leave) =
            (Edge::to(first), Edge { to: 0, values: repeat.values.clone() });
        let own_steps = std::mem::take(&mut self.graph().blocks[first].steps);
        let (mut parameters, nexts) = (Vec::new(), std::mem::take(&mut repeat.values));
        let finish = self.graph().add(Block::default());
        for (at, (&parameter, next)) in head.parameters.iter().zip(nexts).enumerate() {
            let counter = self.induction.affine(Input::Register(parameter));
            let Some(counter) = counter.filter(|it| it.constant_stride().is_some()) else {
                parameters.push(parameter);
                start.values.push(Input::Register(parameter));
                repeat.values.push(next);
                continue;
            };
            let initial = self.induction.at(counter, int(0));
            let [now, after] = [(first, trip), (finish, count)].map(|(block, trips)| {
                let moved = self.append(
                    block,
                    Elementwise::Binary(Multiply),
                    vec![trips, counter.stride],
                    Class::INT,
                );
                self.append(block, Elementwise::Binary(Add), vec![moved, initial], Class::INT)
            });
            self.graph().blocks[first].steps.push(Step::new(
                Op::Machine(MachineOp::Same),
                vec![now],
                parameter,
            ));
            leave.values[at] = after;
        }
        for (register, [initial, change]) in
            [(self.trip, [int(0), int(1)])].into_iter().chain(self.cursors.clone())
        {
            let next = self.append(
                latch,
                Elementwise::Binary(Add),
                vec![Input::Register(register), change],
                Class::INT,
            );
            parameters.push(register);
            start.values.push(initial);
            repeat.values.push(next);
        }
        let next_trip = repeat.values[repeat.values.len() - 1 - self.cursors.len()];
        let goes_on = self.append(
            latch,
            Elementwise::Compare(Comparison::NotEqual),
            vec![next_trip, count],
            Class::BOOL,
        );
        let negation = Step::new(
            Op::Elementwise(Elementwise::Unary(UnaryOp::Negate)),
            vec![trip],
            self.backwards,
        );
        let Prologue { graph, steps, conditions, .. } = &mut self.induction.prologue;
        graph.blocks[first].parameters = parameters;
        graph.blocks[first].steps.extend([negation].into_iter().chain(own_steps));
        graph.blocks[first].end.decide(side);
        graph.blocks[latch].end = End::Branch(goes_on, [repeat, Edge::to(finish)]);

        let slow = graph.add(Block {
            end: End::Jump(head.end.edges()[side].clone()),
            is_cold: true,
            ..Block::default()
        });
        looped.blocks.iter().for_each(|&block| graph.blocks[block].is_cold = true);
        let mut next = graph.add(Block { end: End::Jump(start), ..Block::default() });
        for &condition in conditions.iter().rev() {
            next = graph.add(Block {
                end: End::Branch(condition, [next, slow].map(Edge::to)),
                ..Block::default()
            });
        }
        let tests = graph.add(Block {
            steps: std::mem::take(steps),
            end: End::Jump(Edge::to(next)),
            ..Block::default()
        });
        let [guard, again] = [tests, slow].map(|onward| {
            let mut copy = head.clone();
            copy.end.edges_mut()[side] = Edge::to(onward);
            graph.add(copy)
        });
        if is_count_exact {
            graph.blocks[again].end.decide(1 - side);
        }
        graph.blocks[finish].end = End::Jump(Edge { to: again, ..leave });
        graph.blocks[looped.entry?].end.redirect(looped.head(), guard);
        Some(())
    }
}
