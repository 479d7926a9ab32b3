//! Stages loops: trip by trip where a size depends on them, and otherwise as one `While`.
//!
//! A loop is rotated: its condition is staged once before it, and once at the end of the body, so
//! the device only tests a carried flag. A jump out of the body clears that flag, and carries its
//! values, and a flag of its own, to the end of the loop.

use std::ptr::from_ref;

use super::carry::{Plan, Source, State};
use super::errors::{STATUS_WORDS, Staged, Stop};
use super::in_place::Arms;
use super::{Exit, Flow, Stager, Value};
use crate::graph::{Binder, CONTINUE, Interval, Node, WANTED};
use crate::program::{Action, End, Label, Loop, Operand, Primitive};
use crate::{BinaryOp, Comparison, ElementType, Elementwise, Pass, Scalar};

/// After this many trips, an unrolled loop goes on as a loop.
pub const MOST_TRIPS: usize = 10_000;

/// The same for a loop that resizes an array, which may well be one that only the data ends.
const MOST_RESIZING_TRIPS: usize = 1_000;

/// Only a linked structure that grows on each trip needs more.
const MOST_ATTEMPTS: usize = 200;

/// Stages one trip. It jumps to `test` with the carried values and whether to go on, to `leave`
/// with the carried values, or out of the loop.
pub type Trip<'a, 'p> = &'a dyn Fn(&mut Stager<'p>, Vec<Value>) -> Staged<Flow>;

pub struct DeviceLoop<'a, 'p> {
    pub trip: Trip<'a, 'p>,
    pub test: Label,
    pub leave: Label,
    /// A carried value, and a bound on it whenever a trip starts.
    pub counter: Option<(usize, Node)>,
    pub initial: Vec<Value>,
    pub first_trip_runs: Node,
}

/// A trip that fits its plan.
struct Body {
    state: State,
    next: Vec<Node>,
    /// Whether the condition or a `break` can end the loop.
    can_finish: bool,
}

impl<'p> Stager<'p> {
    pub(super) fn while_loop(&mut self, source: &'p Loop, is_users: bool) -> Staged<Flow> {
        let (since, path) = (self.graph.mark(), self.path);
        let initial = self.values(&source.initial);
        let mut flow = self.test(source, initial)?;
        let most_trips = match source.unroll {
            true => MOST_TRIPS,
            false if self.unrolled.contains(&from_ref(source)) => MOST_RESIZING_TRIPS,
            false => 0,
        };
        for trip in 0..most_trips {
            let flag =
                flow.iter().find(|exit| exit.label == source.test).and_then(|it| it.values.last());
            if flag != Some(&self.constant(Scalar::bool(true))) {
                break;
            }
            if is_users {
                self.note_unrolled(1, trip + 1)?;
            }
            self.path = path.then(1 + trip as u64);
            flow = self.resume(flow, source.test, self.graph.mark(), |stager, mut values| {
                values.pop();
                stager.trip(source, values)
            })?;
        }
        self.path = path.then(0);
        self.resume(flow, source.test, since, |stager, mut initial| {
            let first_trip_runs = initial.pop().ok_or(Stop::Diverged)?.scalar()?;
            if stager.graph.known_bool(first_trip_runs) == Some(false) {
                return Ok(stager.jump(source.leave, initial));
            }
            let counter = stager.counter(source);
            stager.has_users_loop |= is_users;
            let (test, leave) = (source.test, source.leave);
            let ration = if is_users && counter.is_none() { stager.ration() } else { None };
            let trip = &|stager: &mut Self, values| {
                ration.map_or(Ok(()), |ration| stager.draw_on(ration))?;
                stager.trip(source, values)
            };
            let spec = DeviceLoop { trip, test, leave, counter, initial, first_trip_runs };
            let flow = stager.device_loop(&spec);
            if stager.plans.get(&path.then(0)).is_some_and(Plan::resizes) {
                stager.resizing.push(from_ref(source));
            }
            flow
        })
    }

    /// Jumps to the loop's `test` with the carried values, then the condition.
    fn test(&mut self, source: &'p Loop, carried: Vec<Value>) -> Staged<Flow> {
        self.bind(&source.carried, carried.clone());
        let mut flow = self.block(&source.condition)?;
        flow.iter_mut().for_each(|exit| exit.values = [&carried[..], &exit.values].concat());
        Ok(flow)
    }

    fn trip(&mut self, source: &'p Loop, carried: Vec<Value>) -> Staged<Flow> {
        let since = self.graph.mark();
        self.bind(&source.carried, carried);
        let flow = self.block(&source.body)?;
        self.resume(flow, source.repeat, since, |stager, values| stager.test(source, values))
    }

    /// Recognises the condition `counter <= bound`, with a bound from outside the loop.
    fn counter(&mut self, source: &Loop) -> Option<(usize, Node)> {
        let [statement] = &source.condition.statements[..] else { return None };
        let Action::Primitive(primitive, operands) = &statement.action else { return None };
        let tested = vec![Operand::Slot(*statement.results.first()?)];
        let is_at_most =
            *primitive == Primitive::Elementwise(Elementwise::Compare(Comparison::LessOrEqual));
        let position = |operand| source.carried.iter().position(|&it| Operand::Slot(it) == operand);
        if !is_at_most
            || source.condition.end != End::Jump(source.test, tested)
            || position(operands[1]).is_some()
        {
            return None;
        }
        Some((position(operands[0])?, self.value(operands[1]).scalar().ok()?))
    }

    pub(super) fn open(&mut self, binder: Option<Binder>) -> Staged<Binder> {
        binder.ok_or_else(|| self.needs_host("StackOverflowError", "loops are nested too deeply"))
    }

    /// Jumps to `leave` with the carried values, or wherever the body jumps.
    pub(super) fn device_loop(&mut self, spec: &DeviceLoop<'_, 'p>) -> Staged<Flow> {
        let path = self.path;
        let mut plan = self.plans.remove(&path).unwrap_or_default();
        let (guard, status, has_not_failed) = (self.guard, self.status, self.has_not_failed());
        let (wanted, arms) = (self.graph.and(guard, has_not_failed), self.arms);
        for _ in 0..MOST_ATTEMPTS {
            let binder = self.graph.open_loop();
            let (binder, before) = (self.open(binder)?, self.heap.checkpoint());
            let exits = plan.exits.iter().map(|exit| exit.0).chain([spec.leave]).collect();
            let outer_exits = std::mem::replace(&mut self.frame.loop_exits, exits);
            let body = self.attempt(spec, &mut plan, binder, wanted);
            self.frame.loop_exits = outer_exits;
            let body = body.inspect_err(|_| {
                // The plan tells the caller whether unrolling would help.
                self.plans.insert(path, std::mem::take(&mut plan));
            })?;
            self.graph.close(binder);
            self.heap.discard(before);
            (self.guard, self.status, self.arms) = (guard, status, arms);
            let Some(body) = body else { continue };

            let bystanders = self.bystanders(&body.state, before);
            let results = self.graph.repeat(binder, &body.state.initial, &body.next);
            if self.open_arms().is_some() {
                for (&result, &initial) in results.iter().zip(&body.state.initial) {
                    self.note_guarded(result, initial);
                }
            }
            let last = self.start(spec, &mut plan, Source::Results(&results), wanted);
            self.catch_up(&last, &bystanders);
            let flow = self.exits(spec, &plan, last.values(), body.can_finish);
            self.plans.insert(self.path, plan);
            return self.join_phases(flow?, spec.leave, self.graph.mark());
        }
        Err(self
            .needs_host("ErrorException", "the data that this loop builds grows with each trip"))
    }

    /// The slots are the carried values, the status, then each exit's flag and values.
    fn start(&mut self, spec: &DeviceLoop, plan: &mut Plan, source: Source, wanted: Node) -> State {
        let mut slots = spec.initial.clone();
        slots.extend(self.status.map(Value::Tensor));
        for &(_, count) in &plan.exits {
            slots.push(self.constant(Scalar::bool(false)));
            slots.extend(vec![Value::Undefined; count]);
        }
        let mut state = State::default();
        let flags = [spec.first_trip_runs, wanted].map(|flag| self.carry(&mut state, source, flag));
        debug_assert_eq!(flags, [CONTINUE, WANTED]);
        self.enter(plan, &mut state, source, &slots);
        state
    }

    /// Takes the status out of the slots, and gives the carried values and the exits' slots.
    fn unpack(&mut self, spec: &DeviceLoop, mut slots: Vec<Value>) -> Staged<[Vec<Value>; 2]> {
        let exits = slots.split_off(spec.initial.len() + STATUS_WORDS);
        for (word, value) in self.status.iter_mut().zip(slots.drain(spec.initial.len()..)) {
            *word = value.scalar()?;
        }
        Ok([slots, exits])
    }

    /// The values that the counter can have when a trip starts, provided that it does not stray.
    fn counter_interval(&self, spec: &DeviceLoop) -> Option<(usize, Node, Interval)> {
        let (slot, bound) = spec.counter?;
        let first = spec.initial[slot].scalar().ok()?;
        let Interval { low, high: highest_first } = self.graph.interval(first);
        // No run lasts long enough to count from there to the top of the range.
        let is_far_from_top = highest_first < 1 << 62;
        let high = match self.options.runs(Pass::RangeProofs) {
            true => self.graph.highest_given(bound, low),
            false => self.graph.interval(bound).high,
        };
        let high = high.min(i128::from(i64::MAX) - 1);
        let is_usable = self.graph.element(first) == ElementType::I64 && is_far_from_top;
        (is_usable && low <= high).then_some((slot, first, Interval { low, high }))
    }

    /// Whether a trip that starts with `count` in `interval` may start the next one outside it.
    fn strays(&self, [count, next]: [Node; 2], interval: Interval, bound: Node) -> bool {
        let can_be_top = |node| self.graph.interval(node).high == i64::MAX.into();
        let may_jump = can_be_top(bound) && can_be_top(next) && !self.graph.follows(next, count);
        self.graph.interval(next).low < interval.low || may_jump
    }

    /// `None` if the plan had to be widened.
    fn attempt(
        &mut self,
        spec: &DeviceLoop<'_, 'p>,
        plan: &mut Plan,
        binder: Binder,
        wanted: Node,
    ) -> Staged<Option<Body>> {
        let before = self.heap.checkpoint();
        let counter = self.counter_interval(spec).filter(|_| !plan.counter_strays);
        if let Some((slot, first, _)) = counter {
            plan.expect_change(slot, self.graph.ty(first).clone());
        }
        let mut state = self.start(spec, plan, Source::Trip(binder), wanted);
        let [carried, _] = self.unpack(spec, state.values())?;
        if let Some((slot, _, interval)) = counter {
            self.graph.assume(carried[slot].scalar()?, interval);
        }
        self.guard = self.graph.and(state.current[CONTINUE], state.current[WANTED]);
        self.arms =
            Some(Arms { taken: self.graph.bool(true), since: None, trip: self.graph.mark() });

        let (since, code) = (self.graph.mark(), self.status[0]);
        let outer_facts = self.facts.len();
        let count = spec.counter.and_then(|(slot, _)| carried[slot].scalar().ok());
        if let (Some(count), Some((_, bound))) = (count, spec.counter) {
            self.facts.push(self.graph.compare(Comparison::LessOrEqual, count, bound));
        }
        let flow = self.trips(spec, carried, 0, plan.period.unwrap_or(1));
        self.facts.truncate(outer_facts);
        let flow = self.settle(flow)?;
        if plan.period.is_none() && *plan.period.insert(self.period(spec, &flow)) > 1 {
            return Ok(None);
        }
        let mut flow = self.resume(flow, spec.leave, since, |stager, mut values| {
            values.push(stager.constant(Scalar::bool(false)));
            Ok(stager.jump(spec.test, values))
        })?;
        let mut slots = vec![Value::Undefined; spec.initial.len()];
        let (mut goes_on, mut can_finish) = (self.graph.bool(false), false);
        if let Some(position) = flow.iter().position(|exit| exit.label == spec.test) {
            let Exit { mut values, when, .. } = flow.remove(position);
            let condition = values.pop().and_then(|it| it.scalar().ok()).unwrap_or(goes_on);
            can_finish = self.graph.known_bool(condition) != Some(true);
            (slots, goes_on) = (values, self.graph.and(when, condition));
        }

        self.keep_in_step(since)?;
        let mut fits = true;
        if let Some((slot, _, interval)) = counter
            && let Some(count) = count
            && let Value::Tensor(next) = slots[slot]
            && let Some((_, bound)) = spec.counter
            && self.strays([count, next], interval, bound)
        {
            (plan.counter_strays, fits) = (true, false);
        }
        slots.extend(self.status.map(Value::Tensor));
        for &(label, count) in &plan.exits {
            match flow.iter().position(|exit| exit.label == label).map(|at| flow.remove(at)) {
                Some(exit) => {
                    slots.extend([Value::Tensor(exit.when)].into_iter().chain(exit.values))
                }
                None => slots.extend(vec![Value::Undefined; 1 + count]),
            }
        }
        fits &= flow.is_empty();
        plan.exits.extend(flow.iter().map(|exit| (exit.label, exit.values.len())));

        let next = self.close(plan, &mut state, &slots, before).filter(|_| fits);
        let Some(mut next) = next else { return Ok(None) };
        next[CONTINUE] = goes_on;
        if self.status[0] != code {
            let has_not_failed = self.has_not_failed();
            next[WANTED] = self.graph.and(state.current[WANTED], has_not_failed);
        }
        Ok(Some(Body { state, next, can_finish }))
    }

    fn exits(
        &mut self,
        spec: &DeviceLoop,
        plan: &Plan,
        slots: Vec<Value>,
        can_finish: bool,
    ) -> Staged<Flow> {
        let [carried, exit_slots] = self.unpack(spec, slots)?;
        let (mut flow, mut jumped) = (Flow::new(), self.graph.bool(false));
        let mut rest = &exit_slots[..];
        for &(label, count) in &plan.exits {
            let when = rest[0].scalar()?;
            if self.graph.known_bool(when) != Some(false) {
                flow.push(Exit { label, values: rest[1..=count].to_vec(), when });
                jumped = self.graph.binary(BinaryOp::Or, jumped, when);
            }
            rest = &rest[1 + count..];
        }
        if can_finish || self.graph.known_bool(spec.first_trip_runs) != Some(true) {
            flow.push(Exit { label: spec.leave, values: carried, when: self.graph.not(jumped) });
        }
        if let [only] = &mut flow[..] {
            only.when = self.graph.bool(true);
        }
        Ok(flow)
    }
}
