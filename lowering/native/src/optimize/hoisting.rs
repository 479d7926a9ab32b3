//! Moves out of a loop what is the same at every trip.

use super::arrays::{Arrays, changes};
use super::branches::is_cheap;
use super::effects::Effects;
use super::flow::Flow;
use super::graph::{Graph, Sources};
use crate::code::Op;

pub fn hoist_invariants(graph: &mut Graph, effects: &Effects) {
    let flow = Flow::new(graph);
    let (arrays, mut sources) = (Arrays::new(graph, effects), Sources::new(graph));
    for found in flow.loops(graph) {
        let Some(entry) = found.entry else { continue };
        let changes = changes(graph, effects, &found.blocks);
        for &at in &found.blocks {
            let always_runs = found.latch.is_some_and(|latch| flow.dominates(at, latch));
            for step in std::mem::take(&mut graph.blocks[at].steps) {
                let is_invariant = step.inputs.iter().all(|&it| !found.contains(sources.home(it)))
                    && effects.reads(graph, &step).is_some_and(|memory| {
                        !changes.iter().any(|&change| arrays.disturbs(change, &step, memory))
                    });
                // In an outer loop, what is seldom needed would only take a register.
                let is_quick = || !matches!(step.op, Op::Elementwise(_)) || is_cheap(graph, &step);
                let pays = is_invariant && (always_runs || found.is_innermost && is_quick());
                let movable = || match step.op {
                    // The head runs whenever the entry does.
                    Op::Field(_) if at == found.head() => Some(step.clone()),
                    _ => effects.unguarded(graph, &step),
                };
                match pays.then(movable).flatten() {
                    Some(moved) => {
                        sources.homes[moved.results[0].0] = entry;
                        graph.blocks[entry].steps.push(moved);
                    }
                    None => graph.blocks[at].steps.push(step),
                }
            }
        }
    }
}
