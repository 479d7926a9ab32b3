//! Makes the writes and checks of a user's pullback happen when it is called.
//!
//! A pullback is staged beside its value, before there is a cotangent. What it does there is
//! undone, and the backward pass stages it again with the real one.
//!
//! In a loop or a map inside the gradient, the cotangent does not outlive its trip. There, a write
//! that ignores the cotangent stays where it is, and one that needs it is refused. A check that
//! needs it counts its failures, as the cotangent of one more watched number.

use rustc_hash::FxHashMap;

use super::errors::{STATUS_WORDS, Staged, Stop};
use super::heap::Checkpoint;
use super::{Frame, Stager, Value};
use crate::differentiate::backward;
use crate::graph::{Mark, Node, Op};
use crate::program::{Action, End, Label, Operand, Primitive, Slot, Statement};
use crate::{Comparison, ElementType};

static RETURN: End = End::Jump(Label::RETURN, Vec::new());

const LOST_WRITE: &str = "a pullback or a `hook` that stores its cotangent cannot be inside a loop \
                          or a broadcast of the differentiated function";
const FAILED_CHECK: &str = "a pullback or a `hook` inside a loop or a broadcast threw an exception";

#[derive(Default)]
pub struct Pullbacks<'p> {
    /// How many loops and maps are open around the latest differentiated call.
    pub gradient_depth: u32,
    /// Each is filed under its seed.
    begun: FxHashMap<Node, Begun<'p>>,
    deferred: FxHashMap<Node, Deferred<'p>>,
    /// Every pullback with effects has this among its arguments.
    failures: Option<Node>,
}

struct Begun<'p> {
    seed: Slot,
    statements: &'p [Statement],
    heap: Checkpoint,
    status: [Node; STATUS_WORDS],
}

struct Deferred<'p> {
    seed: Slot,
    statements: &'p [Statement],
    slots: Vec<Value>,
    guard: Node,
    /// A watched node of the gradient that calls it. An outer one only differentiates that call.
    caller: Option<Node>,
}

impl<'p> Stager<'p> {
    /// After each statement, with those that follow it.
    pub(super) fn note_pullback(&mut self, statement: &Statement, rest: &'p [Statement]) {
        let Action::Primitive(Primitive::Seed, _) = statement.action else { return };
        let seed = statement.results[0];
        let end = rest.iter().position(|later| {
            matches!(&later.action, Action::Primitive(Primitive::CustomRule, operands)
                if operands[1] == Operand::Slot(seed))
        });
        let value = self.value(Operand::Slot(seed));
        if let (Some(end), Ok(node)) = (end, self.tensor(&value)) {
            let (heap, status) = (self.heap.checkpoint(), self.status);
            let begun = Begun { seed, statements: &rest[..end], heap, status };
            self.pullbacks.begun.insert(node, begun);
        }
    }

    /// Gives one more argument for the rule and its cotangent, if the pullback has effects.
    pub(super) fn end_pullback(&mut self, seed: Node) -> Staged<Option<(Node, Node)>> {
        let Some(begun) = self.pullbacks.begun.remove(&seed) else { return Ok(None) };
        let written = self.heap.changed_since(begun.heap);
        if written.is_empty() && self.status == begun.status {
            return Ok(None);
        }
        let mut has_failed = self.graph.bool(false);
        if self.graph.open_depth() <= self.pullbacks.gradient_depth {
            self.heap.undo(begun.heap);
            let Begun { seed: slot, statements, .. } = begun;
            let (slots, guard) = (self.frame.slots.clone(), self.guard);
            let deferred = Deferred { seed: slot, statements, slots, guard, caller: None };
            self.pullbacks.deferred.insert(seed, deferred);
        } else {
            if written.iter().any(|&(cell, _)| self.needs_seed(self.heap.content(cell), seed)) {
                return Err(self.limit("ErrorException", LOST_WRITE));
            }
            if !self.needs_seed(&Value::Tensor(self.status[0]), seed) {
                return Ok(None);
            }
            let is_new = self.graph.compare(Comparison::NotEqual, self.status[0], begun.status[0]);
            has_failed = self.graph.and(self.guard, is_new);
        }
        self.status = begun.status;
        let zero = self.graph.zeros(ElementType::F32, &[]);
        let failures = *self.pullbacks.failures.get_or_insert_with(|| self.graph.watch(zero));
        Ok(Some((failures, self.graph.convert(has_failed, ElementType::F32))))
    }

    fn needs_seed(&self, value: &Value, seed: Node) -> bool {
        match value {
            Value::Tensor(node) => self.graph.ancestors(&[*node]).contains(&seed),
            Value::Reference(inner) => self.needs_seed(self.heap.content(inner.cell), seed),
            Value::Undefined | Value::Conflict(_) => false,
        }
    }

    /// The cotangents of the watched nodes, after the effects of the pullbacks on the way.
    pub(super) fn backward(
        &mut self,
        seeds: &[(Node, Node)],
        watched: &[Node],
    ) -> Staged<Vec<Node>> {
        let all = [watched, self.pullbacks.failures.as_slice()].concat();
        let outcome = backward(&mut self.graph, seeds, &all);
        let (mut cotangents, mut calls) =
            outcome.map_err(|why| self.limit("ErrorException", why))?;
        let is_watched =
            |node: &&Node| matches!(self.graph.op(**node), Op::Marked(Mark::Watched(_)));
        let caller = watched.iter().find(is_watched).copied();
        calls.sort_unstable();
        for (seed, cotangent) in calls.into_iter().rev() {
            self.call_pullback(seed, cotangent, caller)?;
        }
        if let Some(&failures) = cotangents.split_off(watched.len()).first() {
            let is_fine = self.graph.is_zero(failures);
            let has_failed = self.graph.not(is_fine);
            self.only_if(has_failed, |it| Err(it.error("ErrorException", FAILED_CHECK)))?;
        }
        Ok(cotangents)
    }

    fn call_pullback(&mut self, seed: Node, cotangent: Node, caller: Option<Node>) -> Staged<()> {
        let Some(deferred) = self.pullbacks.deferred.get_mut(&seed) else { return Ok(()) };
        deferred.caller = deferred.caller.or(caller);
        if deferred.caller != caller {
            return Ok(());
        }
        let Deferred { seed, statements, guard, .. } = *deferred;
        let mut slots = deferred.slots.clone();
        let is_taken = if guard == self.guard { self.graph.bool(true) } else { guard };
        self.only_if(is_taken, |stager| {
            slots[seed.index()] = match slots[seed.index()] {
                Value::Reference(_) => stager.new_array(cotangent),
                _ => Value::Tensor(cotangent),
            };
            let frame = Frame { slots, caller: stager.graph.location, loop_exits: Vec::new() };
            let outer = std::mem::replace(&mut stager.frame, frame);
            let flow = stager.statements(statements, &RETURN);
            stager.frame = outer;
            flow?.pop().map(drop).ok_or(Stop::Diverged)
        })
    }

    fn only_if(
        &mut self,
        condition: Node,
        body: impl FnOnce(&mut Self) -> Staged<()>,
    ) -> Staged<()> {
        let done = |stager: &mut Self| Ok(stager.jump(Label::RETURN, Vec::new()));
        let since = self.graph.mark();
        let flow = self.branch(condition, since, |it| body(it).and_then(|()| done(it)), done);
        flow?.pop().map(drop).ok_or(Stop::Diverged)
    }
}
