//! Turns what an analysis found in one function into refusals on the user's lines.
//!
//! A finding inside the prelude has no line of its own, so it climbs to every line that reaches
//! it, through each function at most once. A shortest chain of calls then completes its trace.

use super::call_graph::{CallGraph, Edge};
use crate::{FunctionId, Reason, SiteId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub kind: Reason,
    /// The user's sites from the entry, or from a global's initialiser, down to the offending
    /// statement.
    pub trace: Vec<SiteId>,
}

/// A refusal that holds for every call of `function`, where its trace starts.
#[derive(Clone)]
pub struct Finding {
    pub function: FunctionId,
    pub refusal: Refusal,
}

pub fn report(graph: &CallGraph, findings: impl Iterator<Item = Finding>) -> Vec<Refusal> {
    let mut pending: VecDeque<_> = findings.collect();
    if pending.is_empty() {
        return Vec::new();
    }
    let first_callers = first_callers(graph);
    let (mut climbed, mut reported) = (FxHashSet::default(), FxHashSet::default());
    let mut refusals = Vec::new();
    while let Some(Finding { mut function, mut refusal }) = pending.pop_front() {
        if refusal.trace.is_empty() && !graph.roots.contains(&function) {
            if climbed.insert(function) {
                pending.extend(graph.callers[function.index()].iter().map(|caller| Finding {
                    function: caller.function,
                    refusal: Refusal {
                        kind: refusal.kind,
                        trace: caller.site.into_iter().collect(),
                    },
                }));
            }
        } else if reported.insert(refusal.trace.last().copied()) {
            let mut above = Vec::new();
            while let Some(caller) = first_callers.get(&function) {
                above.extend(caller.site);
                function = caller.function;
            }
            refusal.trace.splice(..0, above.into_iter().rev());
            refusals.push(refusal);
        }
    }
    refusals.sort_by_key(|refusal| refusal.trace.last().copied());
    refusals
}

/// For each function but the roots, the last call of a shortest chain from a root.
fn first_callers(graph: &CallGraph) -> FxHashMap<FunctionId, Edge> {
    let mut callers = FxHashMap::default();
    let mut seen: FxHashSet<_> = graph.roots.iter().copied().collect();
    let mut queue: VecDeque<_> = graph.roots.iter().rev().copied().collect();
    while let Some(function) = queue.pop_front() {
        for edge in &graph.callees[function.index()] {
            if seen.insert(edge.function) {
                callers.insert(edge.function, Edge { function, site: edge.site });
                queue.push_back(edge.function);
            }
        }
    }
    callers
}
