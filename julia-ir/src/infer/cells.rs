//! Mutable fields and boxed variables.
//!
//! A cell holds one layout for its whole life: at first that of its initial value, with constants
//! and sizes forgotten. Storing something else widens that layout for the next pass.

use julia_program::{Operand, Primitive};

use super::Frame;
use super::assumptions::Finding;
use crate::limits;
use crate::types::Type;
use crate::value::{Abstract, CellKey, Kind, Place, Value, first_dead};

impl Frame<'_> {
    pub fn new_cell(&mut self, place: Place, initial: &Value) -> Value {
        if initial.is_dead() {
            return initial.clone();
        }
        let key = CellKey { place, first_content: initial.known.widen() };
        let content = self.cx.assumptions.content(&key);
        let cells = self.each_leaf(Primitive::NewCell, &initial.widen_to(&content));
        Value::new(Abstract::new(Kind::Cell { key, content }), cells)
    }

    pub(super) fn each_leaf(&mut self, primitive: Primitive, value: &Value) -> Vec<Operand> {
        value
            .leaves
            .iter()
            .map(|&leaf| self.primitive(primitive.clone(), vec![leaf], 1)[0])
            .collect()
    }

    /// What a cell holds. Anything else is its own content.
    pub fn load(&mut self, value: &Value) -> Value {
        match value.kind() {
            Kind::Cell { content, .. } => {
                Value::new(content.clone(), self.each_leaf(Primitive::Load, value))
            }
            Kind::Union(members) if matches!(members[0].kind(), Kind::Cell { .. }) => {
                self.split(value, &mut |frame, cell| frame.load(&cell))
            }
            _ => value.clone(),
        }
    }

    pub(super) fn store(&mut self, cell: &Value, value: &Value) -> Value {
        let Kind::Cell { key, content } = cell.kind() else { return Value::failed() };
        if let Place::Field(owner, index) = &key.place {
            self.assigned_fields.insert((owner.clone(), *index));
        }
        let needed = content.join(&value.known.widen());
        // Strings are of one type, and `watch_text` ends their growth.
        let types = needed.members().iter().filter(|it| !matches!(it.kind(), Kind::Text(_)));
        if types.count() > limits::WIDENINGS || needed.weight() > limits::VALUE_WEIGHT {
            return self.give_up("a field or captured variable that keeps taking new types".into());
        }
        if needed != *content {
            self.box_recursive_fields(&needed);
            self.watch_text(&needed);
            self.cx.assumptions.need_content(key, &needed);
            return Value::nothing();
        }
        for (&target, &leaf) in cell.leaves.iter().zip(value.widen_to(content).leaves.iter()) {
            self.primitive(Primitive::Store, vec![target, leaf], 0);
        }
        Value::nothing()
    }

    /// Builds a struct from fields that already have their types, as a caller's argument does.
    pub fn assemble(&mut self, julia_type: &Type, fields: &[Value]) -> Value {
        let field = |(index, field): (usize, &Value)| {
            let field = self.as_field(julia_type, index, field);
            match self.cx.assumptions.assigned_fields.contains(&(julia_type.clone(), index)) {
                true => self.new_cell(Place::Field(julia_type.clone(), index), &field),
                false => field,
            }
        };
        let fields: Vec<_> = fields.iter().enumerate().map(field).collect();
        let assembled =
            first_dead(&fields).unwrap_or_else(|| Value::structure(julia_type, &fields));
        self.watch_growth(&assembled.known);
        assembled
    }

    /// Has the next pass keep a field of this mutable struct in a cell, whose storage then tells
    /// instances apart. False if no field can be.
    pub(super) fn give_identity(&mut self, object: &Value) -> bool {
        let fields = object.parts();
        // A number is stored alike in every instance, where a literal string is not stored at all.
        let number = fields.iter().position(|field| field.julia_type().as_element().is_some());
        let stored = number.or(fields.iter().position(|it| it.known.widen().leaf_count() > 0));
        stored.is_some_and(|index| !self.cx.assumptions.need_cell(object.julia_type(), index))
            || !fields.is_empty() && self.box_first_field(object.julia_type())
    }

    /// A box takes room in its cell, whatever it holds. False if this pass has one already.
    pub(super) fn box_first_field(&mut self, owner: &Type) -> bool {
        let has_cell = self.cx.assumptions.need_cell(owner, 0);
        !(self.cx.assumptions.need(Finding::Boxed(Place::Field(owner.clone(), 0))) && has_cell)
    }

    /// A snapshot of a struct, with no cell in it.
    pub fn read_cells(&mut self, value: &Value) -> Value {
        let value = self.load(value);
        let Kind::Struct(julia_type, _) = value.kind() else { return value };
        Value::structure(
            julia_type,
            &value.parts().iter().map(|f| self.read_cells(f)).collect::<Vec<_>>(),
        )
    }

    /// The reverse of `read_cells`.
    pub fn restore_cells(&mut self, value: &Value) -> Value {
        let Kind::Struct(julia_type, _) = value.kind() else { return value.clone() };
        let fields: Vec<_> = value.parts().iter().map(|field| self.restore_cells(field)).collect();
        self.assemble(julia_type, &fields)
    }
}
