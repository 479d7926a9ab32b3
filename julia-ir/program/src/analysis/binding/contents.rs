//! Follows a demand on a cell's contents back to the assignments that may have set them.
//!
//! A store that certainly hits the cell ends the search; one that only may is demanded along with
//! what came before. Contents that one trip of a loop leaves for the next are refused, so the
//! search only ever moves to earlier steps.

use super::{CellId, Fact, Input, Node, Question, Solver};
use crate::Reason;
use crate::analysis::alias::Place;
use crate::analysis::cells::{self, Cell};
use crate::analysis::control::{Arrival, deciding_conditions};
use crate::analysis::flow::{Kind, StepId};
use crate::{Operand, Primitive};

impl Solver<'_> {
    pub(super) fn cell_id(&mut self, fact: Fact, cell: Cell) -> CellId {
        let (flow, own) = (self.flow(fact), self.own_aliases(fact));
        *self.cell_ids.entry((fact.goal.function, cell.clone())).or_insert_with(|| {
            let versions = cells::versions(flow, own, self.aliases, &cell);
            self.cells.push((cell, versions));
            CellId(self.cells.len() - 1)
        })
    }

    /// Demands what the cell at `depth` loads from `operand` holds just before the step `before`.
    pub(super) fn need_contents(&mut self, by: Fact, operand: Operand, depth: u8, before: StepId) {
        let flow = self.flow(by);
        let places = self.own_aliases(by).places(operand, depth);
        let name = (depth == 0).then(|| flow.resolve(operand));
        let cell = self.cell_id(by, Cell { places, name });
        self.need_earlier_versions(by, cell, before);
    }

    pub(super) fn need_version(&mut self, by: Fact, cell: CellId, after: StepId) {
        if let Some(version) = self.cells[cell.0].1[after.index()] {
            self.need(by, Node::Version(cell, version));
        }
    }

    fn need_earlier_versions(&mut self, by: Fact, cell: CellId, before: StepId) {
        for &previous in &self.flow(by).step(before).previous {
            self.need_version(by, cell, previous);
        }
    }

    pub(super) fn follow_version(&mut self, fact: Fact, cell: CellId, id: StepId) {
        let (flow, own) = (self.flow(fact), self.own_aliases(fact));
        let step = flow.step(id);
        let Cell { places, name } = self.cells[cell.0].0.clone();
        let is_named = |operand| Some(flow.resolve(operand)) == name;
        // A step that made the very cell leaves nothing of what came before.
        let made_here = step.results.iter().any(|&slot| is_named(Operand::Slot(slot)))
            && places.iter().all(|place| matches!(*place, Place::Made { step, .. } if step == id));
        match step.kind {
            Kind::Entry => {
                for &place in &places {
                    if let Place::Input { parameter, depth } = place {
                        self.need(fact, Node::Input(Input::Contents { parameter, depth }));
                    }
                }
            }
            Kind::Head { .. } => self.refuse(fact, Reason::SizeFromMutableState),
            Kind::Join { start } => {
                let versions = &self.cells[cell.0].1;
                let arrivals = step.previous.iter().map(|&jump| {
                    (jump, versions[jump.index()].map_or(Arrival::Nothing, Arrival::Value))
                });
                let conditions = deciding_conditions(flow, start..id, arrivals);
                self.need_all(fact, &conditions);
                self.need_earlier_versions(fact, cell, id);
            }
            Kind::Call(callee) | Kind::Global(callee) => {
                // The callee's answer covers what it leaves as it was, if this is surely its cell.
                let mut covered = made_here;
                for place in cells::assigned_by_call(flow, own, self.aliases, id, &places) {
                    self.ask(fact, id, callee, Question::Contents(place));
                    if let Place::Input { parameter, depth } = place {
                        let argument = step.operands[parameter as usize];
                        if depth == 0 && is_named(argument) {
                            covered = true;
                            continue;
                        }
                        self.need_all(fact, &[argument]);
                        (0..depth).for_each(|level| self.need_contents(fact, argument, level, id));
                    }
                }
                if !covered {
                    self.need_earlier_versions(fact, cell, id);
                }
            }
            Kind::Primitive(Primitive::Store) if is_named(step.operands[0]) => {
                self.need_all(fact, &step.operands[1..]);
            }
            _ => {
                self.need_all(fact, &step.operands);
                if !made_here {
                    self.need_earlier_versions(fact, cell, id);
                }
            }
        }
    }
}
