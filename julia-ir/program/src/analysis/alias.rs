//! Finds the storage that each slot may name, and that each cell may hold.
//!
//! Within a function, a [`Place`] stands for what came in through a parameter or was made at a
//! step. A cell holds all that is ever stored in it, in any order. That keeps a summary right
//! when a caller passes one cell twice, since the caller applies the stores and the loads alike.
//!
//! A summary names the storage that the function made by the first exit where it was seen, so its
//! size follows the function's signature and not the calls below it. Sets only grow, and there are
//! finitely many steps, exits and depths, so the iteration ends.

use super::call_graph::CallGraph;
use super::flow::{Flow, Kind, Step, StepId};
use crate::budget;
use crate::{FunctionId, Operand, Primitive, Slot};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// This depth stands for all greater ones too. Types are flattened, so real ones stay far below.
pub const MAX_DEPTH: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// What `depth` loads from a parameter would give on entry. It may well be a scalar.
    Input { parameter: u32, depth: u8 },
    /// In a summary, `step` is always the entry.
    Made { step: StepId, part: u32, origin: Origin },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    Fresh,
    /// Belongs to the global that this function computes.
    Global(FunctionId),
    /// Belongs to an element of an array of arrays, or to a box.
    Element,
}

pub type Places = BTreeSet<Place>;

#[derive(Clone, Default, PartialEq)]
pub struct Summary {
    pub results: Vec<Places>,
    /// The cells that a caller can see and the function fills, with what they may then hold.
    pub assigned: BTreeMap<Place, Places>,
}

#[derive(Default)]
pub struct Aliases {
    slots: Vec<Places>,
    contents: BTreeMap<Place, Places>,
    /// The summary's name for each place that is made here and escapes.
    pub exported: BTreeMap<Place, Place>,
    /// Numbers each way out: a result or an input cell, and a number of loads from it.
    exits: FxHashMap<(Exit, u8), u32>,
    pub summary: Summary,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Exit {
    Result(usize),
    Cell(Place),
}

pub fn analyse(flows: &[Flow], graph: &CallGraph) -> Vec<Aliases> {
    settle(flows, graph, None)
}

/// Says whether what is read into a slot is worth following.
type Matters<'a> = &'a dyn Fn(FunctionId, Slot) -> bool;

/// Treats arrays and boxes as cells too, so that an element is known by what it was read from. Only
/// what a caught exception holds is then an `Origin::Element`.
pub fn analyse_elements(flows: &[Flow], graph: &CallGraph, matters: Matters) -> Vec<Aliases> {
    settle(flows, graph, Some(matters))
}

fn settle(flows: &[Flow], graph: &CallGraph, matters: Option<Matters>) -> Vec<Aliases> {
    let mut all: Vec<_> = flows.iter().map(|_| Aliases::default()).collect();
    graph.settle(|id| {
        let flow = &flows[id.index()];
        let mut aliases = std::mem::take(&mut all[id.index()]);
        // A function that calls itself reads its own summary.
        all[id.index()].summary = std::mem::take(&mut aliases.summary);
        aliases.slots.resize(flow.definitions.len(), Places::new());
        let has_loops = flow.steps.iter().any(|step| step.depth > 0);
        // Without loops or cells, nothing flows backwards and one pass is enough.
        let elements = matters.map(|matters| (matters, id));
        while aliases.pass(flow, &all, elements) && (has_loops || !aliases.contents.is_empty()) {}
        aliases.summarise(flow);
        let changed = aliases.summary != all[id.index()].summary;
        all[id.index()] = aliases;
        changed
    });
    all
}

impl Aliases {
    /// What `depth` loads from the operand may give.
    pub fn places(&self, operand: Operand, depth: u8) -> Places {
        let Operand::Slot(slot) = operand else { return Places::new() };
        let mut places = self.slots[slot.index()].clone();
        budget::spend(budget::PART * (1 + places.len()));
        for _ in 0..depth {
            places = self.load(&places);
        }
        while depth >= MAX_DEPTH && {
            let deeper = self.load(&places);
            grow(&mut places, deeper)
        } {}
        places
    }

    /// What a place in the summary of the function that `step` calls is to this function.
    pub fn import(&self, id: StepId, step: &Step, place: Place) -> Places {
        match place {
            Place::Input { parameter, depth } => {
                self.places(step.operands[parameter as usize], depth)
            }
            Place::Made { part, origin, .. } => {
                let origin = match (step.kind, origin) {
                    (Kind::Global(global), Origin::Fresh) => Origin::Global(global),
                    _ => origin,
                };
                Places::from([Place::Made { step: id, part, origin }])
            }
        }
    }

    fn load(&self, cells: &Places) -> Places {
        let mut loaded = Places::new();
        for cell in cells {
            if let Place::Input { parameter, depth } = *cell {
                loaded.insert(Place::Input { parameter, depth: MAX_DEPTH.min(depth + 1) });
            }
            if let Place::Made { origin: Origin::Element, .. } = cell {
                loaded.insert(*cell);
            }
            loaded.extend(self.contents.get(cell).into_iter().flatten());
        }
        loaded
    }

    fn store(&mut self, cells: Places, values: &Places) -> bool {
        let mut changed = false;
        for cell in cells {
            changed |= grow(self.contents.entry(cell).or_default(), values.iter().copied());
        }
        changed
    }

    fn define(
        &mut self,
        step: &Step,
        position: usize,
        places: impl IntoIterator<Item = Place>,
    ) -> bool {
        step.results.get(position).is_some_and(|slot| grow(&mut self.slots[slot.index()], places))
    }

    /// Returns whether any set grew.
    fn pass(
        &mut self,
        flow: &Flow,
        all: &[Aliases],
        elements: Option<(Matters, FunctionId)>,
    ) -> bool {
        budget::spend(budget::STATEMENT * flow.steps.len());
        let mut changed = false;
        for (id, step) in flow.iter() {
            match step.kind {
                Kind::Entry => {
                    for (parameter, slot) in (0..).zip(&mut self.slots[..step.results.len()]) {
                        slot.insert(Place::Input { parameter, depth: 0 });
                    }
                }
                Kind::Primitive(primitive) => {
                    changed |= match elements {
                        Some(it) => self.primitive_on_elements(id, step, primitive, it),
                        None => self.primitive(id, step, primitive),
                    }
                }
                Kind::MapElements { start } if elements.is_some() => {
                    let given = &flow.step(StepId(id.0 - 1)).results;
                    for (part, &element) in (0..).zip(given.iter()) {
                        let array = Place::Made { step: start, part, origin: Origin::Fresh };
                        let elements = self.places(Operand::Slot(element), 0);
                        changed |= self.store(Places::from([array]), &elements);
                    }
                }
                Kind::Call(callee) | Kind::Global(callee) => {
                    changed |= self.call(id, step, &all[callee.index()].summary);
                }
                Kind::Jump => {
                    for (position, &operand) in step.operands.iter().enumerate() {
                        let places = self.places(operand, 0);
                        changed |= self.define(flow.step(step.next[0]), position, places);
                    }
                }
                Kind::MapStart => changed |= self.make(id, step, Origin::Fresh),
                Kind::Branch
                | Kind::Join { .. }
                | Kind::Head { .. }
                | Kind::MapElements { .. }
                | Kind::Stop => {}
            }
        }
        changed
    }

    fn make(&mut self, id: StepId, step: &Step, origin: Origin) -> bool {
        let mut changed = false;
        for part in 0..step.results.len() {
            changed |=
                self.define(step, part, [Place::Made { step: id, part: part as u32, origin }]);
        }
        changed
    }

    fn primitive(&mut self, id: StepId, step: &Step, primitive: &Primitive) -> bool {
        let operands = &step.operands;
        match primitive {
            // The generator's cell holds a scalar that is never known, and anyone may write to it.
            Primitive::RandomState
            | Primitive::Entropy
            | Primitive::Thrown
            | Primitive::Elementwise(_)
            | Primitive::Accumulate
            | Primitive::HighProduct
            | Primitive::WideQuotient
            | Primitive::Size(_)
            | Primitive::SameStorage
            | Primitive::Identical
            | Primitive::Address
            | Primitive::IsNew
            | Primitive::IsDebugging
            | Primitive::IsHost
            | Primitive::Read { inner: 0 } => false,
            Primitive::Read { .. } | Primitive::Unbox { .. } => {
                self.make(id, step, Origin::Element)
            }
            Primitive::Reshape { .. } | Primitive::Ignore => {
                self.define(step, 0, self.places(operands[0], 0))
            }
            Primitive::Load => self.define(step, 0, self.places(operands[0], 1)),
            Primitive::Store => {
                self.store(self.places(operands[0], 0), &self.places(operands[1], 0))
            }
            Primitive::NewCell => {
                let cell = Place::Made { step: id, part: 0, origin: Origin::Fresh };
                self.store(Places::from([cell]), &self.places(operands[0], 0))
                    | self.define(step, 0, [cell])
            }
            _ => self.make(id, step, Origin::Fresh),
        }
    }

    fn primitive_on_elements(
        &mut self,
        id: StepId,
        step: &Step,
        primitive: &Primitive,
        (matters, function): (Matters, FunctionId),
    ) -> bool {
        use Primitive::*;
        let operands = &step.operands[..];
        let inside = |operands: &[Operand], depth| -> Places {
            operands.iter().flat_map(|&operand| self.places(operand, depth)).collect()
        };
        let made = |origin| Places::from([Place::Made { step: id, part: 0, origin }]);
        let (is_new, places) = match primitive {
            Read { .. } | Unbox { .. } | Load => (false, inside(&operands[..1], 1)),
            Elementwise(crate::Elementwise::Select) => (false, inside(&operands[1..], 0)),
            Write { .. } | Overwrite | Scatter { .. } => {
                let depth = u8::from(!matches!(primitive, Write { .. }));
                return self.store(self.places(operands[0], 0), &self.places(operands[1], depth));
            }
            Pack | Box { .. } => (true, inside(operands, 0)),
            Copy | Concatenate { .. } | Watch | Detach | CustomRule => (true, inside(operands, 1)),
            Join { .. } => (true, inside(operands, 2)),
            Thrown => (true, made(Origin::Element)),
            _ => return self.primitive(id, step, primitive),
        };
        if is_new {
            return self.make(id, step, Origin::Fresh) | self.store(made(Origin::Fresh), &places);
        }
        let mut changed = false;
        for (position, &slot) in step.results.iter().enumerate() {
            if matters(function, slot) {
                changed |= self.define(step, position, places.iter().copied());
            }
        }
        changed
    }

    fn call(&mut self, id: StepId, step: &Step, summary: &Summary) -> bool {
        let import = |this: &Self, places: &Places| -> Places {
            places.iter().flat_map(|&place| this.import(id, step, place)).collect()
        };
        let mut changed = false;
        for (&cell, values) in &summary.assigned {
            changed |= self.store(self.import(id, step, cell), &import(self, values));
        }
        for (position, places) in summary.results.iter().enumerate() {
            if !places.is_empty() {
                changed |= self.define(step, position, import(self, places));
            }
        }
        changed
    }

    fn summarise(&mut self, flow: &Flow) {
        let mut summary = Summary::default();
        let mut seen = Places::new();
        for (position, &slot) in flow.step(flow.exit()).results.iter().enumerate() {
            let places = self.places(Operand::Slot(slot), 0);
            let exit = (Exit::Result(position), 0);
            let names = self.export(&places, exit, &mut seen, &mut summary.assigned);
            summary.results.push(names);
        }
        let inputs = self.contents.iter().filter(|(cell, _)| matches!(cell, Place::Input { .. }));
        for (cell, values) in inputs.map(|(&cell, it)| (cell, it.clone())).collect::<Vec<_>>() {
            let names =
                self.export(&values, (Exit::Cell(cell), 0), &mut seen, &mut summary.assigned);
            summary.assigned.insert(cell, names);
        }
        self.summary = summary;
    }

    /// Names `places` for callers, and adds the cells among them to `assigned`.
    fn export(
        &mut self,
        places: &Places,
        (exit, depth): (Exit, u8),
        seen: &mut Places,
        assigned: &mut BTreeMap<Place, Places>,
    ) -> Places {
        let mut names = Places::new();
        for &place in places {
            let Place::Made { origin, .. } = place else {
                names.insert(place);
                continue;
            };
            let count = self.exits.len() as u32;
            let part = *self.exits.entry((exit, depth)).or_insert(count);
            let name = Place::Made { step: StepId::ENTRY, part, origin };
            let name = *self.exported.entry(place).or_insert(name);
            names.insert(name);
            if seen.insert(place)
                && let Some(values) = self.contents.get(&place).cloned()
            {
                let held = self.export(&values, (exit, MAX_DEPTH.min(depth + 1)), seen, assigned);
                assigned.entry(name).or_default().extend(held);
            }
        }
        names
    }
}

fn grow(set: &mut Places, more: impl IntoIterator<Item = Place>) -> bool {
    let before = set.len();
    set.extend(more.into_iter().inspect(|_| budget::spend(budget::STATEMENT)));
    set.len() > before
}
