//! Finds what each function writes to, and the writes whose meaning the device would lose.
//!
//! A summary lists the inputs that a function writes to, and the places visible to callers that it
//! stores as elements. A write is judged in the function that knows where its target came from.
//! An identity test travels as a write does, since it too tells a copy from the original.
//! Summaries only grow, by at most one entry for each place and line, so the iteration ends.

use super::alias::{Aliases, Origin, Place, Places};
use super::call_graph::CallGraph;
use super::flow::{Flow, Kind, StepId};
use super::refusal::{Finding, Refusal};
use super::stored::{Path, Stores};
use crate::Reason;
use crate::budget;
use crate::{FunctionId, Primitive, SiteId};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

pub struct Mutation {
    /// The globals whose own arrays or cells are written to, once they have been computed.
    pub written_globals: FxHashSet<FunctionId>,
    /// Those with one that becomes an element of an array or a part of a box.
    pub stored_globals: FxHashSet<FunctionId>,
    /// Slots of the entry.
    pub mutated_parameters: FxHashSet<u32>,
    /// Those of them that become an element of an array or a part of a box.
    pub stored_parameters: FxHashSet<u32>,
    /// Where an element or a part of a box is itself written to.
    pub element_writes: Vec<(FunctionId, Path)>,
    pub findings: Vec<Finding>,
}

#[derive(Default)]
struct Summary {
    /// By parameter, depth, offending line and `Write::only_compares`, the trace down to that line.
    writes: BTreeMap<(u32, u8, Option<SiteId>, bool), Vec<SiteId>>,
    stored: Places,
}

/// A write to an array or a cell, by a step or by something that it calls.
struct Write {
    step: StepId,
    target: Path,
    /// For a call, the callee's name for the target.
    input: Option<Place>,
    trace: Vec<SiteId>,
    only_compares: bool,
}

/// With `has_references`, any cell may be in a box, so what it holds counts as stored.
pub fn analyse(
    flows: &[Flow],
    all: &[Aliases],
    graph: &CallGraph,
    entry: FunctionId,
    has_references: bool,
) -> Mutation {
    let mut summaries: Vec<_> = flows.iter().map(|_| Summary::default()).collect();
    let mut refusals = vec![Vec::new(); flows.len()];
    let (mut written_globals, mut stored_globals) = (FxHashSet::default(), FxHashSet::default());
    graph.settle(|id| {
        let (flow, own) = (&flows[id.index()], &all[id.index()]);
        let (writes, stores) = effects(flow, own, all, &summaries, has_references);
        let summary = &mut summaries[id.index()];
        let before = summary.writes.len() + summary.stored.len();
        for store in stores.iter() {
            stored_globals.extend(store.places.iter().filter_map(global_of));
            for place in &store.places {
                let is_input = matches!(place, Place::Input { .. });
                if let Some(&name) = if is_input { Some(place) } else { own.exported.get(place) } {
                    summary.stored.insert(name);
                }
            }
        }
        refusals[id.index()].clear();
        for write in writes {
            budget::spend(budget::STATEMENT + write.trace.len());
            let places = own.places(write.target.operand, write.target.depth);
            for place in &places {
                if let Place::Input { parameter, depth } = *place {
                    let key = (parameter, depth, write.trace.last().copied(), write.only_compares);
                    summary.writes.entry(key).or_insert_with(|| write.trace.clone());
                }
            }
            written_globals
                .extend(places.iter().filter_map(global_of).filter(|_| !write.only_compares));
            let is_of_element =
                |it: &Place| matches!(it, Place::Made { origin: Origin::Element, .. });
            let element =
                (!write.only_compares && places.iter().any(is_of_element)).then_some(write.target);
            if let Some(kind) = judge(&write, &places, &stores) {
                refusals[id.index()].push((element, Refusal { kind, trace: write.trace }));
            }
        }
        summary.writes.len() + summary.stored.len() > before
    });
    let mutated_parameters =
        summaries[entry.index()].writes.keys().filter(|key| !key.3).map(|key| key.0).collect();
    let stored = summaries[entry.index()].stored.iter().filter_map(|place| match *place {
        Place::Input { parameter, .. } => Some(parameter),
        Place::Made { .. } => None,
    });
    let (mut element_writes, mut findings) = (Vec::new(), Vec::new());
    for (function, refusals) in (0..).map(FunctionId).zip(refusals) {
        for (element, refusal) in refusals {
            element_writes.extend(element.map(|path| (function, path)));
            findings.push(Finding { function, refusal });
        }
    }
    let stored_parameters = stored.collect();
    Mutation {
        written_globals,
        stored_globals,
        mutated_parameters,
        stored_parameters,
        element_writes,
        findings,
    }
}

fn global_of(place: &Place) -> Option<FunctionId> {
    if let Place::Made { origin: Origin::Global(global), .. } = *place {
        Some(global)
    } else {
        None
    }
}

fn judge(write: &Write, places: &Places, stores: &Stores) -> Option<Reason> {
    let reason = |place: &Place| match *place {
        Place::Made { origin: Origin::Element, .. } if write.only_compares => {
            Some(Reason::ComparesElement)
        }
        _ if write.only_compares => None,
        Place::Made { origin: Origin::Global(_), .. } => Some(Reason::KeepsState),
        Place::Made { origin: Origin::Element, .. } => Some(Reason::MutatesElement),
        _ => None,
    };
    places.iter().find_map(reason).or_else(|| {
        let is_stored = !write.only_compares
            && stores.before(write.step, write.target, write.input, places).is_some();
        is_stored.then_some(Reason::MutatesStoredArray)
    })
}

fn effects<'a>(
    flow: &'a Flow,
    own: &'a Aliases,
    all: &'a [Aliases],
    summaries: &[Summary],
    has_references: bool,
) -> (Vec<Write>, Stores<'a>) {
    let (mut writes, mut stores) = (Vec::new(), Stores::new(flow, own, all));
    for (id, step) in flow.iter() {
        let operands = &step.operands[..];
        let direct = |operand, only_compares| Write {
            step: id,
            target: Path { operand, depth: 0 },
            input: None,
            trace: step.site.into_iter().collect(),
            only_compares,
        };
        let (written, elements) = match step.kind {
            Kind::Primitive(Primitive::Store) if has_references => {
                (operands.first(), &operands[1..])
            }
            Kind::Primitive(Primitive::NewCell) if has_references => (None, operands),
            Kind::Primitive(Primitive::Write { inner: 1.. }) => (operands.first(), &operands[1..2]),
            Kind::Primitive(
                Primitive::Write { .. }
                | Primitive::Overwrite
                | Primitive::Scatter { .. }
                | Primitive::Resize { .. }
                | Primitive::Store,
            ) => (operands.first(), &[][..]),
            Kind::Primitive(Primitive::Pack | Primitive::Box { .. }) | Kind::MapElements { .. } => {
                (None, operands)
            }
            Kind::Primitive(Primitive::Identical) => {
                writes.extend(operands.iter().map(|&operand| direct(operand, true)));
                continue;
            }
            Kind::Call(callee) => {
                let summary = &summaries[callee.index()];
                for (&(parameter, depth, _, only_compares), below) in &summary.writes {
                    writes.push(Write {
                        step: id,
                        target: Path { operand: operands[parameter as usize], depth },
                        input: Some(Place::Input { parameter, depth }),
                        trace: step.site.iter().chain(below).copied().collect(),
                        only_compares,
                    });
                }
                for &place in &summary.stored {
                    stores.add_in_call(id, place);
                }
                continue;
            }
            _ => continue,
        };
        writes.extend(written.map(|&operand| direct(operand, false)));
        for &element in elements {
            stores.add(id, element);
        }
    }
    (writes, stores)
}
