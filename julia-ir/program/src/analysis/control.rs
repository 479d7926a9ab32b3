//! Finds the branches that really choose between different values.
//!
//! Given some steps that each arrive with a value, one backward pass works out the outcome of
//! going on from every other step. A branch decides only if its arms have different outcomes, and
//! is then an outcome of its own. An arm that throws or leaves has no outcome, so it agrees with
//! any. A loop whose exits all agree decides nothing, and is passed over whole.

use super::flow::{Flow, Kind, StepId};
use crate::Operand;
use crate::budget;
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Arrival<T> {
    /// An undefined value, which merges with any other.
    Nothing,
    Value(T),
    /// A value that may differ from one trip of a loop in the range to the next.
    Varying(T),
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome<T> {
    Arrives(Arrival<T>),
    /// Chosen by the branch at this step, or by further trips of the loop with this head.
    Chosen(StepId),
}

/// The conditions within `range` that choose between the `arrivals`.
pub fn deciding_conditions<T: Copy + PartialEq>(
    flow: &Flow,
    range: Range<StepId>,
    arrivals: impl IntoIterator<Item = (StepId, Arrival<T>)>,
) -> Vec<Operand> {
    budget::spend(budget::STATEMENT * (range.end.index() - range.start.index()));
    let first = range.start.index();
    let mut pass = Pass { flow, outcomes: vec![None; range.end.index() - first], range };
    for (id, arrival) in arrivals {
        pass.outcomes[id.index() - first] = Some(Outcome::Arrives(arrival));
    }
    let mut heads = FxHashMap::default();
    for id in (pass.range.start.0..pass.range.end.0).map(StepId) {
        if let Kind::Head { end, .. } = flow.step(id).kind {
            heads.insert(end, id);
        }
    }
    let mut settled = StepId::ENTRY..StepId::ENTRY;
    let mut conditions = Vec::new();
    for id in (pass.range.start.0..pass.range.end.0).rev().map(StepId) {
        let step = flow.step(id);
        if let Some(&head) = heads.get(&StepId(id.0 + 1))
            && !settled.contains(&id)
            && pass.pass_over_loop(head, StepId(id.0 + 1))
        {
            settled = head..StepId(id.0 + 1);
        }
        if pass.outcomes[id.index() - first].is_none() {
            let agreed = agree(step.next.iter().map(|&next| pass.along(id, next)));
            if agreed.is_none() {
                conditions.extend(step.operands.first());
            }
            pass.outcomes[id.index() - first] = Some(agreed.unwrap_or(Outcome::Chosen(id)));
        }
    }
    conditions
}

/// The one outcome that is not `Nothing`, unless there are several.
fn agree<T: Copy + PartialEq>(outcomes: impl Iterator<Item = Outcome<T>>) -> Option<Outcome<T>> {
    let nothing = Outcome::Arrives(Arrival::Nothing);
    let mut outcomes = outcomes.filter(|&outcome| outcome != nothing);
    let first = outcomes.next().unwrap_or(nothing);
    outcomes.all(|outcome| outcome == first).then_some(first)
}

struct Pass<'a, T> {
    flow: &'a Flow<'a>,
    range: Range<StepId>,
    /// `None` until it is known.
    outcomes: Vec<Option<Outcome<T>>>,
}

impl<T: Copy + PartialEq> Pass<'_, T> {
    fn along(&self, from: StepId, to: StepId) -> Outcome<T> {
        let nothing = Outcome::Arrives(Arrival::Nothing);
        if !self.range.contains(&to) {
            nothing
        } else if to <= from {
            Outcome::Chosen(to)
        } else {
            self.outcomes[to.index() - self.range.start.index()].unwrap_or(nothing)
        }
    }

    /// If the loop at `head` has one outcome however it ends, gives that to all its steps.
    fn pass_over_loop(&mut self, head: StepId, end: StepId) -> bool {
        let first = self.range.start.index();
        let mut exits = Vec::new();
        for id in (head.0..end.0).map(StepId) {
            match self.outcomes[id.index() - first] {
                Some(Outcome::Arrives(Arrival::Varying(_))) => return false,
                Some(outcome) => exits.push(outcome),
                None => {
                    let outside =
                        self.flow.step(id).next.iter().filter(|&&to| to < head || to >= end);
                    exits.extend(outside.map(|&to| self.along(id, to)));
                }
            }
        }
        let Some(outcome) = agree(exits.into_iter()) else { return false };
        self.outcomes[head.index() - first..end.index() - first].fill(Some(outcome));
        true
    }
}
