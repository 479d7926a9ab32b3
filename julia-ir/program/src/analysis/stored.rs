//! Decides whether an array may have been stored as an element before it is written to.
//!
//! Most writes are cleared at once, because nothing that they may reach is ever stored. For the
//! rest, a search walks backwards from the write and follows the array through jumps, reshapes,
//! calls and cells, until it meets a store or the step that made the array. Stopping there is what
//! tells this trip's array from the last trip's. Each step is visited once for each path.

use super::alias::{Aliases, MAX_DEPTH, Place, Places};
use super::cells;
use super::flow::{Flow, Kind, StepId};
use crate::budget;
use crate::{Operand, Primitive};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// What `depth` loads from `operand` give.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Path {
    pub operand: Operand,
    pub depth: u8,
}

/// An array becoming an element of an array of arrays.
pub struct Store {
    pub places: Places,
    /// The array, if a slot names it.
    operand: Option<Operand>,
    /// For a call, the callee's name for the array.
    name: Option<Place>,
}

/// The stores of one function.
pub struct Stores<'a> {
    flow: &'a Flow<'a>,
    own: &'a Aliases,
    all: &'a [Aliases],
    by_step: BTreeMap<StepId, Vec<Store>>,
    places: Places,
}

impl<'a> Stores<'a> {
    pub fn new(flow: &'a Flow, own: &'a Aliases, all: &'a [Aliases]) -> Self {
        Self { flow, own, all, by_step: BTreeMap::new(), places: Places::new() }
    }

    pub fn add(&mut self, id: StepId, element: Operand) {
        let places = self.own.places(element, 0);
        self.insert(id, Store { places, operand: Some(element), name: None });
    }

    pub fn add_in_call(&mut self, id: StepId, name: Place) {
        let step = self.flow.step(id);
        let operand = match name {
            Place::Input { parameter, depth: 0 } => Some(step.operands[parameter as usize]),
            _ => None,
        };
        let places = self.own.import(id, step, name);
        self.insert(id, Store { places, operand, name: Some(name) });
    }

    fn insert(&mut self, id: StepId, store: Store) {
        self.places.extend(&store.places);
        self.by_step.entry(id).or_default().push(store);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Store> {
        self.by_step.values().flatten()
    }

    fn at(&self, id: StepId) -> impl Iterator<Item = &Store> {
        self.by_step.get(&id).into_iter().flatten()
    }

    /// A store of `target`, which is one of `places`, that may precede its write at `write`.
    /// If that step is a call, `input` is the callee's name for the target.
    pub fn before(
        &self,
        write: StepId,
        target: Path,
        input: Option<Place>,
        places: &Places,
    ) -> Option<&Store> {
        if places.is_disjoint(&self.places) {
            return None;
        }
        // The callee checked the order for each input, but not for one array passed as two.
        let twice = self.at(write).find(|store| {
            matches!(store.name, Some(Place::Input { .. }))
                && store.name != input
                && self.may_be(store, Some(target), places)
        });
        if twice.is_some() {
            return twice;
        }
        // Each entry says where the array is just before a step. `None` means that it is lost.
        let mut pending = vec![(write, Some(target))];
        let mut visited = FxHashSet::default();
        while let Some((later, path)) = pending.pop() {
            for &id in &self.flow.step(later).previous {
                let path = path.map(|path| self.before_jump(id, later, path));
                if !visited.insert((id, path)) {
                    continue;
                }
                if let Some(store) = self.at(id).find(|store| self.may_be(store, path, places)) {
                    return Some(store);
                }
                match path {
                    Some(path) => {
                        pending.extend(self.undo(id, path).into_iter().map(|it| (id, it)))
                    }
                    None => pending.push((id, None)),
                }
            }
        }
        None
    }

    fn may_be(&self, store: &Store, path: Option<Path>, places: &Places) -> bool {
        budget::spend(budget::PART);
        if store.places.is_disjoint(places) {
            return false;
        }
        let Some(Path { operand, depth }) = path else { return true };
        let one_is_newer = depth == 0
            && store.operand.is_some_and(|stored| {
                self.is_made_after(operand, stored) || self.is_made_after(stored, operand)
            });
        !one_is_newer && !store.places.is_disjoint(&self.own.places(operand, depth))
    }

    /// Whether `new` is storage that was made when `old` already had its value.
    fn is_made_after(&self, new: Operand, old: Operand) -> bool {
        let (Operand::Slot(new_slot), Operand::Slot(old_slot)) = (new, old) else { return false };
        let made = self.flow.definitions[new_slot.index()].0;
        self.flow.definitions[old_slot.index()].0 < made
            && (self.own.places(new, 0).iter())
                .all(|place| matches!(*place, Place::Made { step, .. } if step == made))
    }

    /// If `path` starts at a result of `target`, the same path from what `jump` passes.
    fn before_jump(&self, jump: StepId, target: StepId, path: Path) -> Path {
        budget::spend(budget::STATEMENT);
        let step = self.flow.step(jump);
        if let (Kind::Jump, Operand::Slot(slot)) = (step.kind, path.operand)
            && let (definition, position) = self.flow.definitions[slot.index()]
            && definition == target
            && matches!(self.flow.step(target).kind, Kind::Join { .. } | Kind::Head { .. })
        {
            let operand = step.operands.get(position).copied().unwrap_or(Operand::Undefined);
            return Path { operand, ..path };
        }
        path
    }

    /// Where the array may be before a step, if it is at `path` afterwards.
    fn undo(&self, id: StepId, path: Path) -> Vec<Option<Path>> {
        let Path { operand: Operand::Slot(slot), depth } = path else { return Vec::new() };
        let step = self.flow.step(id);
        let at = |operand, depth| (depth < MAX_DEPTH).then_some(Path { operand, depth });
        let (definition, position) = self.flow.definitions[slot.index()];
        match step.kind {
            Kind::Primitive(Primitive::NewCell) if definition == id && depth > 0 => {
                vec![at(step.operands[0], depth - 1)]
            }
            Kind::Primitive(Primitive::Store)
                if depth == 1
                    && self.flow.resolve(step.operands[0]) == self.flow.resolve(path.operand) =>
            {
                vec![at(step.operands[1], 0)]
            }
            _ if (0..depth).any(|level| {
                let cells = self.own.places(path.operand, level);
                cells::may_assign(self.flow, self.own, self.all, id, &cells)
            }) =>
            {
                vec![None]
            }
            _ if definition != id => vec![Some(path)],
            Kind::Join { .. } | Kind::Head { .. } => vec![Some(path)],
            Kind::Primitive(Primitive::Reshape { .. } | Primitive::Ignore) => {
                vec![at(step.operands[0], depth)]
            }
            Kind::Primitive(Primitive::Load) => vec![at(step.operands[0], depth + 1)],
            Kind::Call(callee) => {
                let summary = &self.all[callee.index()].summary;
                let sources = summary.results.get(position).into_iter().flatten();
                let inputs = sources.filter_map(|source| match *source {
                    Place::Input { parameter, depth: 0 } => {
                        Some(at(step.operands[parameter as usize], depth))
                    }
                    Place::Input { parameter, depth: loads } if summary.assigned.is_empty() => {
                        Some(at(step.operands[parameter as usize], depth + loads))
                    }
                    Place::Input { .. } => Some(None),
                    Place::Made { .. } => None,
                });
                inputs.collect()
            }
            _ => Vec::new(),
        }
    }
}
