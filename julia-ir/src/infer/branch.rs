//! Branches, the joins after them, and what a condition says about the unions that it tests.

use julia_program::{Action, ElementType, Label, Operand, Slot};

use super::Frame;
use super::frame::{Arrival, Checkpoint};
use super::variables::Variables;
use crate::budget;
use crate::limits;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::tree::{Expr, ExprKind, LocalId};
use crate::value::{Abstract, Kind, Origin, Value, leaves_of};

/// Works on one combination of union members.
pub(super) type Case<'f, 'a> = &'f mut dyn FnMut(&mut Frame<'a>, &[Value]) -> Value;

/// Infers what happens to one member of a union.
type OnMember<'a, F> = &'a mut dyn FnMut(&mut F, Value) -> Value;

/// What a value of the wrong type causes. An empty `[]` has no elements to read.
const MISFITS: [&str; 7] = [
    "BoundsError",
    "MethodError",
    "FieldError",
    "TypeError",
    "ArgumentError",
    "DimensionMismatch",
    "UndefRefError",
];

impl<'a> Frame<'a> {
    /// Runs `arm(true)` or `arm(false)` as `condition`, a `Bool`, decides.
    pub fn branch(
        &mut self,
        condition: &Value,
        arm: &mut dyn FnMut(&mut Self, bool) -> Value,
    ) -> Value {
        if let Some(truth) = condition.as_bool() {
            return arm(self, truth);
        }
        self.note_branching();
        let (label, first_new_slot, span) = (self.fresh_label(), self.slot_count, self.span);
        let before = self.variables.clone();
        let mut arrivals = Vec::new();
        self.branch_depth += 1;
        let [then_block, else_block] = [true, false].map(|truth| {
            self.variables.clone_from(&before);
            let (block, ()) = self.block(|frame| {
                let value = arm(frame, truth);
                frame.span = span;
                arrivals.extend((!value.is_never()).then(|| frame.jump(label, value)));
            });
            block
        });
        self.branch_depth -= 1;
        let (value, results) = self.merge(before, &arrivals, first_new_slot);
        let condition = condition.operand();
        self.push(results, Action::If { label, condition, then_block, else_block });
        value
    }

    /// A block that `fill` may leave early, by jumping to the label and returning those arrivals.
    pub(super) fn scope(
        &mut self,
        fill: impl FnOnce(&mut Self, Label) -> (Value, Vec<Arrival>),
    ) -> Value {
        let (label, first_new_slot) = (self.fresh_label(), self.slot_count);
        let before = self.variables.clone();
        let (body, arrivals) = self.block(|frame| {
            let (value, mut arrivals) = fill(frame, label);
            arrivals.extend((!value.is_never()).then(|| frame.jump(label, Value::nothing())));
            arrivals
        });
        let (value, results) = self.merge(before, &arrivals, first_new_slot);
        self.push(results, Action::Scope { label, body });
        value
    }

    /// Joins the paths that reach the end of a statement, and gives its value and result slots.
    pub(super) fn merge(
        &mut self,
        before: Variables,
        arrivals: &[Arrival],
        first_new_slot: u32,
    ) -> (Value, Vec<Slot>) {
        let mut results = Vec::new();
        let Some(first) = arrivals.first() else { return (Value::never(), results) };
        let is_old =
            |leaf: &Operand| !matches!(leaf, Operand::Slot(slot) if slot.0 >= first_new_slot);
        let mut meet = |frame: &mut Self, pick: &dyn Fn(&Arrival) -> &Value| {
            let ours = pick(first);
            if arrivals[1..].iter().all(|other| pick(other).is_same(ours))
                && ours.leaves.iter().all(is_old)
            {
                return ours.clone();
            }
            let known = frame.join_all(arrivals.iter().map(|a| (&pick(a).known, a.span)));
            let widened: Vec<_> = arrivals.iter().map(|a| pick(a).widen_to(&known)).collect();
            let leaf = |index: usize| {
                let shared = widened[0].leaves[index];
                if is_old(&shared) && widened.iter().all(|value| value.leaves[index] == shared) {
                    return shared;
                }
                for (arrival, value) in arrivals.iter().zip(&widened) {
                    frame.jumps[arrival.jump].push(value.leaves[index]);
                }
                results.extend(frame.fresh_slots(1));
                Operand::Slot(results[results.len() - 1])
            };
            let leaves = (0..known.leaf_count()).map(leaf).collect();
            let origin = if widened.iter().all(|v| v.origin == ours.origin) {
                ours.origin
            } else {
                Origin::Unknown
            };
            Value { known, leaves, origin }
        };
        let changed =
            before.changed_in(&arrivals.iter().map(|it| &it.variables).collect::<Vec<_>>());
        self.variables = before;
        for local in changed {
            let value = meet(self, &|arrival| &arrival.variables[local]);
            self.set_variable(local, value);
        }
        let value = meet(self, &|arrival| &arrival.value);
        (value, results)
    }

    /// Also remembers where a union arose, in case it turns out to be an error.
    pub(super) fn join_all<'v>(
        &mut self,
        values: impl Iterator<Item = (&'v Abstract, Span)>,
    ) -> Abstract {
        values.fold(Abstract::new(Kind::Never), |joined, (known, span)| {
            let wider = joined.join(known);
            if self.is_user && wider != joined && wider != *known && wider.has_open_type() {
                self.record_unions(&wider, span);
            }
            wider
        })
    }

    fn record_unions(&mut self, known: &Abstract, span: Span) {
        match known.kind() {
            Kind::Struct(_, fields) => fields.iter().for_each(|f| self.record_unions(f, span)),
            Kind::Union(_) => {
                self.cx.output.union_origins.insert(known.julia_type().clone(), span);
            }
            _ => {}
        }
    }

    /// Runs `case` for each member that a union may hold, or once for anything else.
    pub fn split(
        &mut self,
        value: &Value,
        case: &mut dyn FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        match value.kind() {
            Kind::Union(_) => {
                let result = self.split_members(value.leaves[0], &value.parts(), case);
                self.with_fresh_sizes(result)
            }
            _ => case(self, value.clone()),
        }
    }

    /// A size that all the members agree on must not seem to depend on which of them it came from.
    fn with_fresh_sizes(&mut self, value: Value) -> Value {
        let fresh = match value.kind() {
            Kind::Size(size) => self.size_value(size),
            Kind::Struct(..) => {
                let fields: Vec<_> =
                    value.parts().into_iter().map(|field| self.with_fresh_sizes(field)).collect();
                Value::new(value.known.clone(), leaves_of(&fields))
            }
            _ => return value,
        };
        if fresh.known == value.known { Value { origin: value.origin, ..fresh } } else { value }
    }

    fn split_members(
        &mut self,
        tag: Operand,
        members: &[Value],
        case: &mut dyn FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        let [first, rest @ ..] = members else { return Value::never() };
        if rest.is_empty() {
            return case(self, first.clone());
        }
        let expected = Value::of(Kind::Constant(first.known.tag()));
        let holds_first = self.equals(Value::scalar(ElementType::I64, tag), expected);
        self.branch(&holds_first, &mut |frame, holds| match holds {
            true => case(frame, first.clone()),
            false => frame.split_members(tag, rest, case),
        })
    }

    /// Runs `case` on `values` once those that `is_wanted` picks have concrete types.
    pub(super) fn split_all(
        &mut self,
        values: &[Value],
        is_wanted: &dyn Fn(usize, &Value) -> bool,
        case: Case<'_, 'a>,
    ) -> Value {
        budget::spend(values.len());
        let is_open = |&(index, value): &(usize, &Value)| {
            value.known.has_open_type() && is_wanted(index, value)
        };
        let open: Vec<_> = values.iter().enumerate().filter(is_open).collect();
        let Some(&(index, value)) = open.first() else { return case(self, values) };
        let cases =
            open.iter().fold(1, |n: usize, (_, v)| n.saturating_mul(v.known.members().len()));
        // Where types are growing, a refusal lets a loop be unrolled instead.
        let is_pairwise = open.len() == 2 && self.cx.widenings == 0;
        if cases > if is_pairwise { limits::PAIRS_OF_TYPES } else { limits::UNION_CASES } {
            let what = format!("a call with {cases} combinations of argument types");
            return self.unsupported(what, "give each variable one type, as in `total = 0.0`");
        }
        self.split_leniently(value, Self::split_outermost, &mut |frame, member| {
            let mut narrowed = values.to_vec();
            narrowed[index] = member;
            frame.split_all(&narrowed, is_wanted, case)
        })
    }

    /// Splits a union, and lets a member that `case` does not suit throw instead: valid Julia has
    /// such members. A mistake inside the user's own method stays an error, unless the member is
    /// `nothing`, the complex form of another, or could stem from a container of several types.
    fn split_leniently(
        &mut self,
        value: &Value,
        split: fn(&mut Self, &Value, OnMember<Self>) -> Value,
        case: OnMember<Self>,
    ) -> Value {
        let (mut has_served, mut deferred) = (false, Vec::new());
        let result = split(self, value, &mut |frame, member| {
            let is_nothing = member.known == Value::nothing().known;
            let is_complex = value.known.has_real_form_of(&member.known);
            let is_splat = frame.is_library_value(member.julia_type(), "Splat");
            let items = if is_splat { &member.known.kind().parts()[0] } else { &member.known };
            let (is_mixed, attempt) = (frame.cx.assumptions.mixes(items), frame.checkpoint());
            let result = case(frame, member);
            let problems = frame.problems_since(&attempt).to_vec();
            has_served |= problems.is_empty();
            let is_misfit =
                |problem: &Problem| problem.calls.is_empty() && problem.exception() != "FieldError";
            let is_excused = is_nothing
                || is_mixed
                || frame.cx.assumptions.stores_mixed_numbers
                || is_complex
                || problems.iter().all(is_misfit);
            let thrown =
                (!problems.is_empty() && is_excused).then(|| frame.defer_to_run_time(&attempt));
            let refused = || is_mixed.then(|| frame.defer_refusal(&attempt))?;
            let Some(thrown) = thrown.flatten().or_else(refused) else { return result };
            deferred.extend(problems.into_iter().filter(|_| !is_nothing));
            thrown
        });
        if has_served || deferred.is_empty() {
            return result;
        }
        self.problems.extend(deferred);
        Value::failed()
    }

    pub(super) fn split_object(
        &mut self,
        value: &Value,
        case: &mut dyn FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        match value.kind() {
            Kind::Union(_) => self.split_leniently(value, Self::split, case),
            _ => case(self, value.clone()),
        }
    }

    /// Splits the first union in `value`, which may be inside tuples.
    fn split_outermost(
        &mut self,
        value: &Value,
        case: &mut dyn FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        let Kind::Struct(julia_type, _) = value.kind() else { return self.split(value, case) };
        let fields = value.parts();
        let index = fields.iter().position(|field| field.known.has_open_type()).unwrap_or(0);
        self.split_outermost(&fields[index], &mut |frame, member| {
            let mut fields = fields.clone();
            fields[index] = member;
            case(frame, Value::structure(julia_type, &fields))
        })
    }

    /// Using a value that may be `nothing` is valid Julia, which throws only if it is.
    fn defer_to_run_time(&mut self, attempt: &Checkpoint) -> Option<Value> {
        let problem = self.problems.last()?.clone();
        let (exception, message) = problem.message.split_once(": ")?;
        MISFITS.contains(&exception).then(|| {
            self.rewind(attempt);
            self.throw(exception, &Value::text(message))
        })
    }

    /// Containers of one type share a list of what they may hold, so this member may never get here.
    fn defer_refusal(&mut self, attempt: &Checkpoint) -> Option<Value> {
        let problems = self.problems_since(attempt);
        let is_own = |it: &Problem| it.calls.is_empty() && it.is_unsupported();
        let problem =
            problems.first().filter(|_| problems.iter().all(is_own) && !self.cx.is_exhausted)?;
        let place = self.cx.world.sources.position(self.cx.world.focus);
        let message = Value::text(&format!("{}, at {place}", problem.message));
        self.rewind(attempt);
        Some(self.call_base("refuse_when_reached", &[message]))
    }

    /// One routine may serve numbers and arrays, and tell them apart by their sizes.
    fn defer_missing_method(&mut self, attempt: &Checkpoint) -> Option<Value> {
        let problems = self.problems_since(attempt);
        let is_missing = problems.iter().all(|problem| problem.exception() == "MethodError");
        let message =
            problems.first().filter(|_| is_missing)?.message.split_once(": ")?.1.to_owned();
        self.rewind(attempt);
        Some(self.throw("MethodError", &Value::text(&message)))
    }

    /// Whether a condition has a `length` or a `size`, and a literal that sets a number apart.
    fn tests_sizes(&self, condition: &Expr) -> bool {
        let (mut has_size, mut has_one) = (false, false);
        condition.walk(&mut |part| match &part.kind {
            ExprKind::Global(name) => has_size |= is_measure(&name.text()),
            ExprKind::Local(local) => has_size |= self.is_size(self.variable(*local)),
            ExprKind::Number(number) => has_one |= matches!(number.as_int(), Some(1 | 2)),
            ExprKind::Tuple(items) => has_one |= items.is_empty(),
            _ => {}
        });
        has_size && has_one
    }

    fn is_size(&self, value: &Value) -> bool {
        match value.origin {
            _ if matches!(value.kind(), Kind::Size(_)) => true,
            Origin::At(call) => {
                self.cx.world.sources.text(call).split('(').next().is_some_and(is_measure)
            }
            _ => false,
        }
    }

    pub(super) fn eval_if(&mut self, condition: &Expr, arms: [&Expr; 2], is_used: bool) -> Value {
        let span = self.span;
        let test = self.eval_condition(condition);
        if test.is_never() {
            return test;
        }
        self.span = span;
        let is_guarded = self.is_user && test.as_bool().is_none() && self.tests_sizes(condition);
        self.has_size_guard |= is_guarded;
        let value = self.branch(&test, &mut |frame, truth| {
            frame.assume(condition, truth);
            let arm = arms[usize::from(!truth)];
            let attempt = is_guarded.then(|| frame.checkpoint());
            let value = frame.eval_or_execute(arm, is_used);
            attempt.and_then(|attempt| frame.defer_missing_method(&attempt)).unwrap_or(value)
        });
        if test.is_failed() && !value.is_never() { test } else { value }
    }

    pub(super) fn eval_condition(&mut self, condition: &Expr) -> Value {
        let value = self.eval(condition);
        self.span = condition.span;
        self.split_all(&[value], &|_, _| true, &mut |frame, values| {
            let value = &values[0];
            if value.is_dead() || value.known.element_type() == Some(ElementType::Bool) {
                return value.clone();
            }
            let message = format!(
                "TypeError: a condition must have the type Bool, not {}",
                value.julia_type()
            );
            let help = match value.kind() {
                Kind::Array { .. } => {
                    "use `any` or `all` for one answer, or `ifelse.` for one per element"
                }
                _ => "compare it with something, as in `x != 0`",
            };
            frame.fail(Problem::new(frame.span, message).with_help(help))
        })
    }

    /// Drops from each union in `condition` the members for which it could not be `truth`.
    pub(super) fn assume(&mut self, condition: &Expr, truth: bool) {
        let literal = |expr: &Expr| match expr.kind {
            ExprKind::Number(number) => number.as_bool(),
            _ => None,
        };
        if let ExprKind::If { condition: first, then_branch, else_branch } = &condition.kind {
            for (taken, arm, other) in
                [(true, then_branch, else_branch), (false, else_branch, then_branch)]
            {
                if literal(other) == Some(!truth) {
                    // What `first` showed of a variable is void once `arm` has assigned it.
                    let before = self.variables.clone();
                    self.assume(first, taken);
                    arm.walk(&mut |part| {
                        if let ExprKind::Assign(local, _) = part.kind {
                            self.set_variable(local, before[local].clone());
                        }
                    });
                    return self.assume(arm, truth);
                }
            }
        }
        let mut tested = Vec::new();
        if !collect_tested(condition, &mut tested) {
            return;
        }
        tested.retain(|&local| matches!(self.variable(local).kind(), Kind::Union(_)));
        // A constant rules nothing out, though one about the union itself may differ for a member.
        if tested.is_empty() || self.probe(|frame| frame.eval(condition)).as_bool().is_some() {
            return;
        }
        for local in tested {
            let value = self.variable(local).clone();
            let narrowed = value.narrow(|member| {
                let outcome = self.probe(|frame| {
                    frame.set_variable(local, member.clone());
                    frame.eval(condition)
                });
                !outcome.is_dead() && outcome.as_bool() != Some(!truth)
            });
            self.set_variable(local, narrowed);
        }
    }
}

fn is_measure(function: &str) -> bool {
    matches!(function, "length" | "size")
}

/// Lists the locals that `expr` reads. False if it may do more than call and branch.
fn collect_tested(expr: &Expr, tested: &mut Vec<LocalId>) -> bool {
    budget::spend(budget::PART + tested.len());
    match &expr.kind {
        ExprKind::Local(local) | ExprKind::IsDefined(local) => {
            tested.extend((!tested.contains(local)).then_some(*local));
            true
        }
        ExprKind::Call(call) => {
            call.keywords.is_empty()
                && collect_tested(&call.callee, tested)
                && call.arguments.iter().all(|argument| collect_tested(&argument.value, tested))
        }
        ExprKind::If { condition, then_branch, else_branch } => {
            [condition, then_branch, else_branch].iter().all(|part| collect_tested(part, tested))
        }
        ExprKind::Property(object, _) => collect_tested(object, tested),
        ExprKind::Nothing
        | ExprKind::Number(_)
        | ExprKind::Symbol(_)
        | ExprKind::Global(_)
        | ExprKind::Base(_)
        | ExprKind::Curly(..) => true,
        _ => false,
    }
}
