//! Finds which assignment a cell's contents come from, at every step of a function.
//!
//! This is SSA form for one cell, built only when a size depends on it. One forward pass is
//! enough, because a loop that may assign the cell starts a new version at its head.

use super::alias::{Aliases, Place, Places};
use super::flow::{Flow, Kind, StepId};
use crate::budget;
use crate::{Operand, Primitive};

/// One cell, as well as it is known.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cell {
    pub places: Places,
    /// A resolved operand that names it. A store through that operand certainly replaces it.
    pub name: Option<Operand>,
}

/// For each step, the step that last set the contents once it has run: the entry, an assignment,
/// a join or a head. `None` where the cell does not exist yet.
pub fn versions(flow: &Flow, own: &Aliases, all: &[Aliases], cell: &Cell) -> Vec<Option<StepId>> {
    let assignments: Vec<_> = (flow.iter().map(|(id, _)| id))
        .filter(|&id| may_assign(flow, own, all, id, &cell.places))
        .collect();
    let assigned_within = |start: StepId, end: StepId| {
        let first = assignments.partition_point(|&id| id < start);
        assignments.get(first).is_some_and(|&id| id < end)
    };
    let is_input = cell.places.iter().any(|place| matches!(place, Place::Input { .. }));
    let mut versions: Vec<Option<StepId>> = Vec::with_capacity(flow.steps.len());
    for (id, step) in flow.iter() {
        let version = match step.kind {
            Kind::Entry => is_input.then_some(id),
            Kind::Head { end, .. } if assigned_within(id, end) => Some(id),
            _ if assigned_within(id, StepId(id.0 + 1)) => Some(id),
            _ => {
                let mut incoming =
                    step.previous.iter().filter_map(|it| *versions.get(it.index())?);
                let first = incoming.next();
                if incoming.all(|other| Some(other) == first) { first } else { Some(id) }
            }
        };
        versions.push(version);
    }
    versions
}

/// Whether a step may make or assign one of `cells`.
pub fn may_assign(flow: &Flow, own: &Aliases, all: &[Aliases], id: StepId, cells: &Places) -> bool {
    budget::spend(budget::STATEMENT);
    let step = flow.step(id);
    let overlaps = |operand| !own.places(operand, 0).is_disjoint(cells);
    match step.kind {
        Kind::Primitive(Primitive::Store) => overlaps(step.operands[0]),
        Kind::Primitive(Primitive::NewCell) => overlaps(Operand::Slot(step.results[0])),
        _ => !assigned_by_call(flow, own, all, id, cells).is_empty(),
    }
}

/// The callee's names for those of `cells` that the step, if it is a call, may make or assign.
pub fn assigned_by_call(
    flow: &Flow,
    own: &Aliases,
    all: &[Aliases],
    id: StepId,
    cells: &Places,
) -> Vec<Place> {
    let step = flow.step(id);
    let (Kind::Call(callee) | Kind::Global(callee)) = step.kind else { return Vec::new() };
    let assigned = all[callee.index()].summary.assigned.keys().copied();
    assigned.filter(|&place| !own.import(id, step, place).is_disjoint(cells)).collect()
}
