//! `while` and `for`, as loops of the typed program or, where types need it, trip by trip.

use julia_program::{
    Action, BinaryOp, Comparison, ElementType, Elementwise, Label, Loop as DeviceLoop, Operand,
};

use super::Frame;
use super::exceptions::Exit;
use super::frame::{Arrival, LoopTargets};
use super::variables::Variables;
use crate::limits;
use crate::problem::Problem;
use crate::syntax::tree::{Expr, ExprKind, LocalId, Loop, LoopHead};
use crate::value::{Abstract, Kind, Value, leaves_of};

/// How a loop advances. Each kind but `While` carries a hidden state from trip to trip.
enum Driver<'e> {
    While {
        condition: &'e Expr,
        is_entered: bool,
    },
    /// The state counts from 1 to `count`, or without one to the length at each trip.
    Counted {
        element: LocalId,
        iterable: Value,
        count: Option<Value>,
        /// The loop's value is then whether it has made all its trips.
        reports_end: bool,
    },
    /// The state counts from 1 to `count`, and each trip is a loop over one of the rows.
    Rows {
        element: LocalId,
        rows: Value,
        count: Value,
    },
    /// The state is the last answer of `iterate`.
    Iterated {
        element: LocalId,
        iterable: Value,
    },
}

impl Driver<'_> {
    /// Whether the first trip is certain.
    fn is_entered(&self) -> bool {
        match self {
            Self::While { is_entered, .. } => *is_entered,
            Self::Counted { count, .. } => count.as_ref().and_then(Value::as_int) > Some(0),
            Self::Rows { .. } | Self::Iterated { .. } => false,
        }
    }
}

fn is_among(member: &Value, known: &Abstract) -> bool {
    known.members().iter().any(|it| it.tag() == member.known.tag())
}

/// Most of the prelude's loops are over one, so they skip the protocol of iteration.
fn is_short_tuple(iterable: &Value) -> bool {
    iterable.julia_type().is_tuple() && iterable.field_count() <= 16
}

/// `@threads` wraps the iterable in this call.
fn asks_for_threads(source: &Loop) -> bool {
    let LoopHead::For { iterable: Expr { kind: ExprKind::Call(call), .. }, .. } = &source.head
    else {
        return false;
    };
    matches!(call.callee.kind, ExprKind::Base(name) if &*name.text() == "threaded")
}

/// One run of a loop's body, with given types for what it carries.
struct Trial {
    device_loop: DeviceLoop,
    /// For each jump to `repeat` or `leave`, the carried values. The state comes last.
    repeats: Vec<(usize, Vec<Value>)>,
    leaves: Vec<(usize, Vec<Value>)>,
    /// Only a `break` or a `return` ends the loop.
    is_endless: bool,
}

impl Frame<'_> {
    pub(super) fn eval_loop(&mut self, source: &Loop) -> Value {
        let (element, iterable) = match &source.head {
            LoopHead::While(condition) => {
                let at_first = self.probe(|frame| frame.eval(condition)).as_bool();
                if at_first == Some(false) {
                    self.eval(condition);
                    return Value::nothing();
                }
                let driver = Driver::While { condition, is_entered: at_first.is_some() };
                return self.device_loop(source, &driver, Value::nothing());
            }
            LoopHead::For { element, iterable } => (*element, iterable),
        };
        let value = self.eval(iterable);
        if value.is_never() {
            return value;
        }
        self.split_object(&value, &mut |frame, value| {
            frame.span = iterable.span;
            frame.eval_for(source, element, value)
        })
    }

    fn eval_for(&mut self, source: &Loop, element: LocalId, iterable: Value) -> Value {
        if is_short_tuple(&iterable) {
            return self.unroll(source, element, &iterable, iterable.field_count() as i64);
        }
        let argument = std::slice::from_ref(&iterable);
        if self.call_base("is_indexed", argument).as_bool() != Some(true) {
            let stretches = self.call_base("stretches", argument);
            if stretches.is_never() {
                return stretches;
            } else if stretches.julia_type().is_tuple() {
                return self.eval_stretches(source, element, &stretches.parts());
            }
            let first = self.call_base("iterate", argument);
            if first.is_never() || first.known == Value::nothing().known {
                return first;
            }
            return self.device_loop(source, &Driver::Iterated { element, iterable }, first);
        }
        let count = self.call_base("length", argument);
        let trips = count.as_int();
        let is_tuple_like = self.call_base("is_unrolled", argument).as_bool() == Some(true);
        if let Some(trips) = trips.filter(|&trips| trips == 0 || is_tuple_like) {
            return self.unroll(source, element, &iterable, trips);
        }
        let checkpoint = self.checkpoint();
        let wanted_before = std::mem::take(&mut self.wants_constants);
        let is_resized = |part: &Abstract| match part.kind() {
            Kind::Array { element, sizes } => self.is_resized(element, sizes.len()),
            _ => false,
        };
        let count =
            Some(count).filter(|_| trips.is_some() || !iterable.known.contains(&is_resized));
        let rows = (count.is_some() && !asks_for_threads(source))
            .then(|| self.call_base("rows_of", argument))
            .filter(|rows| rows.julia_type().is_named("Generator"));
        let driver = match rows {
            Some(rows) => {
                let count = self.call_base("length", std::slice::from_ref(&rows));
                Driver::Rows { element, rows, count }
            }
            None => {
                Driver::Counted { element, iterable: iterable.clone(), count, reports_end: false }
            }
        };
        let mut result = self.device_loop(source, &driver, Value::int(1));
        if let Some(trips @ ..=limits::UNROLLED_TRIPS) = trips
            && (self.wants_constants || self.has_failed_since(&checkpoint))
            && !self.cx.is_exhausted
        {
            self.rewind(&checkpoint);
            self.wants_constants = false;
            result = self.unroll(source, element, &iterable, trips);
        }
        self.wants_constants |= wanted_before;
        result
    }

    /// One loop after another, until a `break`.
    fn eval_stretches(&mut self, source: &Loop, element: LocalId, stretches: &[Value]) -> Value {
        let Some((first, rest)) = stretches.split_first() else { return Value::nothing() };
        let has_ended = self.eval_stretch(source, element, first.clone());
        if has_ended.is_dead() {
            return has_ended;
        }
        self.branch(&has_ended, &mut |frame, has_ended| match has_ended {
            true => frame.eval_stretches(source, element, rest),
            false => Value::nothing(),
        })
    }

    /// A loop over some of the items. Its value is whether it has made all its trips.
    fn eval_stretch(&mut self, source: &Loop, element: LocalId, iterable: Value) -> Value {
        let count = self.call_base("length", std::slice::from_ref(&iterable));
        if count.as_int() == Some(0) {
            return Value::bool(true);
        }
        let driver = Driver::Counted { element, iterable, count: Some(count), reports_end: true };
        self.device_loop(source, &driver, Value::int(1))
    }

    fn leave_unless(&mut self, stays: &Value, leave: Label, breaks: &mut Vec<Arrival>) -> Value {
        if stays.is_dead() {
            return stays.clone();
        }
        self.branch(stays, &mut |frame, stays| {
            if stays {
                return Value::nothing();
            }
            breaks.push(frame.jump(leave, Value::nothing()));
            Value::never()
        })
    }

    fn unroll(&mut self, source: &Loop, element: LocalId, iterable: &Value, trips: i64) -> Value {
        let (span, start) = (self.span, self.checkpoint());
        self.scope(|frame, leave| {
            let mut breaks = Vec::new();
            for trip in 1..=trips {
                frame.span = span;
                let value = match is_short_tuple(iterable) {
                    true => frame.get_field(iterable, &Value::int(trip)),
                    false => frame.call_base("nth", &[iterable.clone(), Value::int(trip)]),
                };
                frame.set_variable(element, value.clone());
                if value.is_never() || frame.trip(source, leave, &mut breaks).is_never() {
                    return (Value::never(), breaks);
                }
                frame.set_variable(element, Value::of(Kind::Unset));
                if frame.has_failed_since(&start) {
                    break;
                }
            }
            (Value::nothing(), breaks)
        })
    }

    /// The body, up to where `continue` goes on.
    fn trip(&mut self, source: &Loop, leave: Label, breaks: &mut Vec<Arrival>) -> Value {
        let span = self.span;
        self.scope(|frame, next| {
            frame.loops.push(LoopTargets {
                next,
                leave,
                continues: Vec::new(),
                breaks: Vec::new(),
            });
            let value = frame.execute(&source.body);
            frame.span = span;
            let targets = frame.loops.pop();
            let (continues, left) = targets.map(|t| (t.continues, t.breaks)).unwrap_or_default();
            breaks.extend(left);
            (value, continues)
        })
    }

    pub(super) fn leave_trip(&mut self, is_break: bool) -> Value {
        let exit = if is_break { Exit::Break } else { Exit::Continue };
        if self.pass_through_cleanup(exit, &Value::nothing()) {
            return Value::never();
        }
        let Some(targets) = self.loops.last() else {
            return self.error("syntax: `break` and `continue` need a loop around them");
        };
        let arrival =
            self.jump(if is_break { targets.leave } else { targets.next }, Value::nothing());
        if let Some(targets) = self.loops.last_mut() {
            if is_break { &mut targets.breaks } else { &mut targets.continues }.push(arrival);
        }
        Value::never()
    }

    fn device_loop(&mut self, source: &Loop, driver: &Driver, state: Value) -> Value {
        self.note_branching();
        let span = self.span;
        let carried = |variables: &Variables, state: Value| -> Vec<Value> {
            source.assigned.iter().map(|&local| variables[local].clone()).chain([state]).collect()
        };
        let initial = carried(&self.variables, state);
        let mut types: Vec<_> = initial.iter().map(|value| value.known.widen_scalars()).collect();
        // A type that only a `break` brings is carried, but no trip starts with it.
        let mut at_start = types.clone();
        let checkpoint = self.checkpoint();
        let mut growing = 0;
        for round in 0..limits::WIDENINGS {
            self.cx.widenings += usize::from(round > 2);
            let trial = self.try_loop(source, driver, &types, &at_start, &carried);
            self.cx.widenings -= usize::from(round > 2);
            self.span = span;
            let arrivals = || trial.repeats.iter().chain(&trial.leaves);
            let join = |(index, current): (usize, &Abstract)| {
                let arriving = arrivals().map(|(_, values)| (&values[index].known, span));
                self.join_all(std::iter::once((current, span)).chain(arriving)).widen_scalars()
            };
            let wider: Vec<_> = types.iter().enumerate().map(join).collect();
            let mut changed = types.iter().zip(&wider).position(|(old, new)| old != new);
            for (index, known) in at_start.iter_mut().enumerate() {
                for (_, values) in trial.repeats.iter().filter(|_| wider[index].has_open_type()) {
                    let joined = known.join(&values[index].known);
                    if joined.members().len() > known.members().len() {
                        changed = changed.or(Some(index));
                    }
                    *known = joined;
                }
            }
            match changed {
                None => {
                    self.rewind_variables(&checkpoint);
                    return self.emit_loop(source, driver, trial, &initial, &types);
                }
                Some(index) => growing = index,
            }
            types = wider;
            types.iter().filter(|_| round > 2).for_each(|known| self.watch_text(known));
            self.rewind(&checkpoint);
            if self.cx.assumptions.has_found_growth() {
                return Value::failed();
            }
        }
        let name = source.assigned.get(growing).map(|&local| self.local(local).name.to_string());
        let message = format!(
            "type-unstable loop: `{}` takes a new type on every trip",
            name.unwrap_or("the iterator's state".into())
        );
        self.fail(
            Problem::new(span, message)
                .with_help("keep one type, such as an array of a fixed size"),
        )
    }

    fn try_loop(
        &mut self,
        source: &Loop,
        driver: &Driver,
        types: &[Abstract],
        at_start: &[Abstract],
        carried: &dyn Fn(&Variables, Value) -> Vec<Value>,
    ) -> Trial {
        let (values, slots): (Vec<_>, Vec<_>) = types.iter().map(|t| self.fresh_value(t)).unzip();
        for ((&local, value), known) in source.assigned.iter().zip(&values).zip(at_start) {
            self.set_variable(local, value.narrow(|member| is_among(member, known)));
        }
        let state = &values[values.len() - 1];
        let [test, repeat, leave] = [(); 3].map(|()| self.fresh_label());
        let (span, at_head) = (self.span, self.variables.clone());
        let (condition, verdict) = self.block(|frame| {
            let verdict = frame.test(driver, state);
            if !verdict.is_never() {
                frame.jump_with(test, vec![verdict.operand()]);
            }
            verdict
        });
        self.variables = at_head;
        let mut breaks = Vec::new();
        self.branch_depth += 1;
        let (body, repeats) = self.block(|frame| {
            frame.span = span;
            if verdict.is_never() || verdict.as_bool() == Some(false) {
                return None;
            }
            let next = frame.run_trip(driver, state, &mut |frame| match driver {
                Driver::Rows { element, rows, .. } => {
                    let row = frame.call_base("nth", &[rows.clone(), state.clone()]);
                    let has_ended = frame.eval_stretch(source, *element, row);
                    frame.leave_unless(&has_ended, leave, &mut breaks)
                }
                _ => frame.trip(source, leave, &mut breaks),
            })?;
            let arrival = frame.jump(repeat, Value::nothing());
            Some((arrival.jump, carried(&arrival.variables, next)))
        });
        self.branch_depth -= 1;
        let leaves =
            breaks.iter().map(|b| (b.jump, carried(&b.variables, state.clone()))).collect();
        let (carried, initial) = (slots.concat(), Vec::new());
        Trial {
            device_loop: DeviceLoop {
                carried,
                initial,
                condition,
                body,
                test,
                repeat,
                leave,
                unroll: false,
                is_threaded: false,
            },
            repeats: repeats.into_iter().collect(),
            leaves,
            is_endless: verdict.is_never() || verdict.as_bool() == Some(true),
        }
    }

    fn test(&mut self, driver: &Driver, state: &Value) -> Value {
        match driver {
            Driver::While { condition, .. } => self.eval_condition(condition),
            Driver::Counted { count, iterable, .. } => {
                let current = || self.call_base("length", std::slice::from_ref(iterable));
                let count = count.clone().unwrap_or_else(current);
                let at_most = Elementwise::Compare(Comparison::LessOrEqual);
                if count.is_dead() {
                    count
                } else {
                    self.elementwise(at_most, &[state.clone(), count])
                }
            }
            Driver::Rows { count, .. } => {
                let at_most = Elementwise::Compare(Comparison::LessOrEqual);
                self.elementwise(at_most, &[state.clone(), count.clone()])
            }
            Driver::Iterated { .. } if state.is_failed() => state.clone(),
            Driver::Iterated { .. } => self
                .split(state, &mut |_, member| Value::bool(member.known != Value::nothing().known)),
        }
    }

    /// Sets a trip up, runs `body`, and gives the next state, if the trip can end.
    fn run_trip(
        &mut self,
        driver: &Driver,
        state: &Value,
        body: &mut dyn FnMut(&mut Self) -> Value,
    ) -> Option<Value> {
        let alive = |value: Value| (!value.is_never()).then_some(value);
        match driver {
            Driver::While { condition, .. } => {
                self.assume(condition, true);
                alive(body(self))
            }
            Driver::Counted { .. } | Driver::Rows { .. } => {
                if let Driver::Counted { element, iterable, .. } = driver {
                    let value = alive(self.call_base("nth", &[iterable.clone(), state.clone()]))?;
                    self.set_variable(*element, value);
                }
                alive(body(self))?;
                let counter = Value::scalar(ElementType::I64, state.operand());
                Some(
                    self.elementwise(Elementwise::Binary(BinaryOp::Add), &[counter, Value::int(1)]),
                )
            }
            Driver::Iterated { element, iterable } => {
                let pair = state.narrow(|member| member.known != Value::nothing().known);
                let [value, rest] =
                    [1, 2].map(|k| self.call_base("getindex", &[pair.clone(), Value::int(k)]));
                self.set_variable(*element, alive(value)?);
                alive(body(self))?;
                alive(self.call_base("iterate", &[iterable.clone(), rest]))
            }
        }
    }

    fn emit_loop(
        &mut self,
        source: &Loop,
        driver: &Driver,
        mut trial: Trial,
        initial: &[Value],
        types: &[Abstract],
    ) -> Value {
        let widened = |values: &[Value]| -> Vec<Operand> {
            leaves_of(&values.iter().zip(types).map(|(v, t)| v.widen_to(t)).collect::<Vec<_>>())
        };
        for (jump, values) in trial.repeats.iter().chain(&trial.leaves) {
            self.jumps[*jump] = widened(values);
        }
        // Nothing uses the state after a `break`, and without it a counter rises on every path.
        let state = types.len() - 1;
        let state = leaves_of(&[initial[state].widen_to(&types[state])]).len();
        let reports_end = matches!(driver, Driver::Counted { reports_end: true, .. });
        for (jump, _) in trial.leaves.iter().filter(|_| !reports_end) {
            self.jumps[*jump].iter_mut().rev().take(state).for_each(|it| *it = Operand::Undefined);
        }
        trial.device_loop.initial = widened(initial);
        trial.device_loop.is_threaded = asks_for_threads(source)
            && matches!(driver, Driver::Counted { count: Some(_), .. })
            && trial.device_loop.carried.len() == 1;
        let (values, slots): (Vec<_>, Vec<_>) = types.iter().map(|t| self.fresh_value(t)).unzip();
        self.push(slots.concat(), Action::Loop(Box::new(trial.device_loop)));
        if trial.is_endless && trial.leaves.is_empty() {
            return Value::never();
        }
        let last_state = values[values.len() - 1].clone();
        for (index, (&local, value)) in source.assigned.iter().zip(values).enumerate() {
            let repeats = trial.repeats.iter().filter(|_| !trial.is_endless);
            let exits = trial.leaves.iter().chain(repeats).map(|(_, values)| &values[index]);
            // A placeholder for an array is gone after one trip. Other first values stay, so that
            // the type of an entry's result does not hang on a count.
            let has_array = |exit: &Value| exit.julia_type().is_array();
            let left_with = |member: &Value| {
                let is_gone = trial.is_endless
                    || driver.is_entered()
                        && member.known != Value::nothing().known
                        && exits.clone().any(has_array);
                !is_gone || exits.clone().any(|exit| is_among(member, &exit.known))
            };
            self.set_variable(local, value.narrow(left_with));
            if initial[index].known.element_type().is_some() {
                self.note_replacement(&value.known);
            }
        }
        if let LoopHead::While(condition) = &source.head
            && trial.leaves.is_empty()
        {
            self.assume(condition, false);
        }
        match driver {
            _ if !reports_end => Value::nothing(),
            Driver::Counted { count: Some(count), .. } if !trial.leaves.is_empty() => {
                let is_past = Elementwise::Compare(Comparison::Less);
                self.elementwise(is_past, &[count.clone(), last_state])
            }
            _ => Value::bool(true),
        }
    }
}
