//! Traces each culprit back to the statements that demanded it.
//!
//! A culprit under a result spoils that result for every call that asked, so it first climbs until
//! it is in a function's own demands. From there the recorded reasons lead to the static operands
//! and guards, down through calls if need be. A goal is climbed from once, and a fact is visited
//! once for each line that it could be blamed on.

use super::{Culprit, Fact, Goal, Node, Question, Solver};
use crate::Reason;
use crate::analysis::flow::Kind;
use crate::analysis::refusal::{Finding, Refusal};
use crate::budget;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

pub(super) fn findings(solver: &Solver) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut visited = FxHashSet::default();
    for culprit in climb(solver) {
        let function = culprit.fact.goal.function;
        let mut pending = VecDeque::from([(culprit.fact, Vec::new())]);
        while let Some((fact, mut trace)) = pending.pop_front() {
            // With no line yet, the blame will fall on the callers of `function`.
            if !visited.insert((fact, trace.last().copied().ok_or(function))) {
                continue;
            }
            budget::spend(budget::STATEMENT + trace.len());
            let flow = solver.flow(fact);
            match fact.node {
                Node::Sizes(id) | Node::Guards(id) => {
                    trace.extend(flow.step(id).site);
                    let kind = match fact.node {
                        Node::Guards(_) => Reason::RecursionDependsOnValues,
                        _ => culprit.kind,
                    };
                    let refusal = Refusal { kind, trace };
                    findings.push(Finding { function, refusal });
                }
                Node::Argument(call, input) => {
                    if let Kind::Call(callee) = flow.step(call).kind {
                        trace.extend(flow.step(call).site);
                        let inside = Fact { goal: Goal::run(callee), node: Node::Input(input) };
                        pending.push_back((inside, trace));
                    }
                }
                _ => {
                    let reasons = solver.needed_by.get(&fact).into_iter().flatten();
                    pending.extend(reasons.map(|&reason| (reason, trace.clone())));
                }
            }
        }
    }
    findings
}

/// The culprits as they appear under `Question::Run`.
fn climb(solver: &Solver) -> Vec<Culprit> {
    let mut pending = VecDeque::from(solver.culprits.clone());
    let mut spoiled = FxHashSet::default();
    let mut culprits = Vec::new();
    while let Some(culprit) = pending.pop_front() {
        let goal = culprit.fact.goal;
        if goal.question == Question::Run {
            culprits.push(culprit);
        } else if spoiled.insert(goal) {
            for &(fact, _) in solver.answers.get(&goal).into_iter().flat_map(|it| &it.askers) {
                pending.push_back(Culprit { fact, ..culprit });
            }
        }
    }
    // Where both apply, no rewrite of the mutable state would help.
    culprits.sort_by_key(|culprit| culprit.kind != Reason::SizeDependsOnValues);
    culprits
}
