//! A handle has a leaf for each place that holds a mutable struct, so the places part between calls.
//! That would show once an entry assigns a field. Only then is such a handle an error.

use julia_program::{ElementType, Operand, Primitive};

use super::Frame;
use super::assumptions::Finding;
use crate::value::{CellKey, Kind, Place, Value};

/// The cells of one assigned field, in all the structs that a value holds.
type Cells = (Place, Vec<Operand>);

impl Frame<'_> {
    /// Is told of each handle that goes back into an argument.
    pub fn note_assignments_in(&mut self, handle: &Value) {
        for (place, _) in self.repeated_fields(handle) {
            if matches!(&place, Place::Field(owner, index) if self.assigned_fields.contains(&(owner.clone(), *index)))
            {
                self.cx.assumptions.need(Finding::AssignedInHandle(place));
            }
        }
    }

    /// Throws if a struct whose field some entry assigns is in the handle twice.
    pub fn check_structs_differ(&mut self, handle: &Value) {
        for (place, cells) in self.repeated_fields(handle) {
            let Place::Field(owner, index) = &place else { continue };
            if !self.cx.assumptions.holds(|| Finding::AssignedInHandle(place.clone())) {
                continue;
            }
            let message = Value::text(&format!(
                "a value that Rust holds cannot have one `{owner}` in two places, since its field `{}` \
                 is assigned; keep it in one place, or keep that field in an array",
                owner.field_names()[*index]
            ));
            let is_twice = self.primitive(Primitive::SameStorage, cells, 1)[0];
            self.branch(&Value::scalar(ElementType::Bool, is_twice), &mut |frame, is_twice| {
                if is_twice { frame.throw("ArgumentError", &message) } else { Value::nothing() }
            });
        }
    }

    fn repeated_fields(&mut self, value: &Value) -> Vec<Cells> {
        let mut found = Vec::new();
        self.gather_cells(value, &mut found);
        found.retain(|cells| cells.1.len() > 1);
        found
    }

    fn gather_cells(&mut self, value: &Value, found: &mut Vec<Cells>) {
        match value.kind() {
            Kind::Cell { key: CellKey { place, .. }, .. } => {
                match found.iter_mut().find(|cells| cells.0 == *place) {
                    Some(cells) => cells.1.extend(value.leaves.first()),
                    None => found
                        .push((place.clone(), value.leaves.first().into_iter().copied().collect())),
                }
                let content = self.load(value);
                self.gather_cells(&content, found);
            }
            // `update!` itself keeps the leaves of tied weights in step.
            Kind::Struct(own, _) if own.is_named("Leaf") && !self.cx.is_user_type(own) => {}
            Kind::Struct(..) => {
                value.parts().iter().for_each(|part| self.gather_cells(part, found))
            }
            _ => {}
        }
    }
}
