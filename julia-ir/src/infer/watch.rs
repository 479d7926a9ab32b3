//! The copies that stand in for the arguments of a differentiated function.

use std::mem::replace;

use julia_program::{ElementType, Operand, Primitive};

use super::Frame;
use super::dependence::{Dependence, Port};
use crate::types::{Category, Type, builtins};
use crate::value::{Abstract, Kind, Place, Value, first_dead};

#[derive(Default)]
pub struct Watches {
    /// Each watched leaf, and what it was before the call could write to it.
    pub snapshots: Vec<(Operand, Operand)>,
    /// Each array and each cell, and its copy.
    arrays: Vec<(Operand, Operand)>,
    cells: Vec<(Operand, Operand)>,
    /// The same for each array that holds others.
    nested: Vec<(Value, Value)>,
    /// The copies whose lengths may change, each with the dimensions of its elements.
    resized: Vec<(Operand, usize)>,
    /// Whether the value that is being watched is an array's element.
    is_element: bool,
}

impl Watches {
    /// The copy, and the snapshots of its watched leaves, laid out as their cotangents will be.
    pub fn watch(&mut self, frame: &mut Frame, value: &Value, integers: bool) -> (Value, Value) {
        match value.kind() {
            Kind::Struct(julia_type, _) => {
                let integers = watches_integers(frame, julia_type, integers);
                let fields = value.parts().into_iter().map(|it| self.watch(frame, &it, integers));
                let (copies, tapes): (Vec<_>, Vec<_>) = fields.unzip();
                let tape = first_dead(&tapes).unwrap_or_else(|| tangent_struct(julia_type, &tapes));
                (Value::structure(julia_type, &copies), tape)
            }
            Kind::Cell { .. } => {
                let content = frame.load(value);
                let (copy, tape) = self.watch(frame, &content, integers);
                let cells = frame.each_leaf(Primitive::NewCell, &copy);
                self.cells.extend(value.leaves.iter().copied().zip(cells.iter().copied()));
                (Value::new(value.known.clone(), cells), tape)
            }
            Kind::Array { element, sizes } if element.leaf_count() > 0 => {
                // An element stands for its array here, as both have the same leaves.
                let columns = Value::new(element.clone(), value.leaves.clone());
                let (first, is_element) =
                    (self.snapshots.len(), replace(&mut self.is_element, true));
                let (copy, tape) = self.watch(frame, &columns, integers);
                self.is_element = is_element;
                let mut leaves = copy.leaves.to_vec();
                for (watched, snapshot) in
                    self.snapshots[first..].iter_mut().filter(|it| it.0 == it.1)
                {
                    if is_element {
                        // On the host, a copy would share the inner arrays with the call.
                        *watched = frame.primitive(Primitive::Watch, vec![*snapshot], 1)[0];
                        leaves
                            .iter_mut()
                            .filter(|it| *it == snapshot)
                            .for_each(|it| *it = *watched);
                    } else {
                        *snapshot = frame.primitive(Primitive::Copy, vec![*watched], 1)[0];
                    }
                }
                let copy = Value::new(value.known.clone(), leaves);
                if !is_element {
                    self.note_array(frame, value, &copy);
                }
                if tape.leaves.is_empty() {
                    return (copy, tape);
                }
                let known = Kind::Array { element: tape.known, sizes: sizes.clone() };
                let snapshots: Vec<_> = self.snapshots[first..].iter().map(|it| it.1).collect();
                (copy, Value::new(Abstract::new(known), snapshots))
            }
            Kind::Boxed { place, declared } if may_hold_numbers(frame, place, integers) => {
                let what =
                    format!("the gradient with respect to a {declared} that is held by reference");
                let instead = "pass its numbers as arrays, and build it inside the function";
                (value.clone(), frame.unsupported(what, instead))
            }
            Kind::Union(_) if value.known.contains(&|it| is_watched(it, integers)) => {
                let what = format!("the gradient with respect to a {}", value.julia_type());
                let instead = "test which type it has first, or capture it in the function";
                (value.clone(), frame.unsupported(what, instead))
            }
            _ => match value.known.element_type().filter(|_| is_watched(&value.known, integers)) {
                Some(element) => {
                    let watched = frame.primitive(Primitive::Watch, vec![value.operand()], 1)[0];
                    self.snapshots.push((watched, watched));
                    let tangent = if element.is_float() { element } else { ElementType::F64 };
                    (Value::scalar(element, watched), Value::scalar(tangent, watched))
                }
                None => (value.clone(), Value::nothing()),
            },
        }
    }

    fn note_array(&mut self, frame: &Frame, array: &Value, copy: &Value) {
        let pairs = array.leaves.iter().copied().zip(copy.leaves.iter().copied());
        self.arrays.extend(pairs.filter(|pair| pair.0 != pair.1));
        let columns = nested_columns(array).zip(nested_columns(copy));
        self.nested.extend(columns.filter(|(array, copy)| array.leaves != copy.leaves));
        if let Kind::Array { element, sizes } = array.kind()
            && frame.is_resized(element, sizes.len())
        {
            let ranks = element.leaf_types().into_iter().map(|leaf| leaf.rank.unwrap_or(0));
            self.resized.extend(copy.leaves.iter().copied().zip(ranks));
        }
    }

    /// Lets a write to a copy reach the other copies of its array, from the statement at `call` on.
    /// Those with an `active` snapshot stay apart, since each name has a gradient of its own.
    pub fn keep_ties(
        &self,
        frame: &mut Frame,
        found: &Dependence,
        active: &[Operand],
        call: usize,
    ) {
        let is_written = |&(_, copy): &(_, Operand)| found.is_written(Port::Mutation, copy);
        if !self.arrays.iter().any(is_written) {
            return;
        }
        let apart = self.snapshots.iter().filter(|it| active.contains(&it.1));
        let apart: Vec<_> = apart.map(|it| it.0).collect();
        let arrays: Vec<_> = self.arrays.iter().filter(|it| !apart.contains(&it.1)).collect();
        if arrays.len() > 1 {
            let pairs = arrays.iter().flat_map(|&&(array, copy)| [array, copy]);
            frame.primitive(Primitive::CopyTies, pairs.collect(), 0);
            frame.statements[call..].rotate_right(1);
        }
    }

    /// Makes what the call wrote to the copies reach the arguments themselves.
    pub fn write_back(&self, frame: &mut Frame, dependence: &Dependence) {
        for (array, copy) in &self.nested {
            if !dependence.is_written_within(copy.operand()) {
                continue;
            }
            if dependence.is_written(Port::Mutation, copy.operand()) {
                let what = "a differentiated function that both replaces and changes the arrays in an argument";
                frame.unsupported(what, "assign each with `.=`");
                return;
            }
            frame.call_base("overwrite_within!", &[array.clone(), copy.clone()]);
        }
        for &(array, copy) in &self.arrays {
            if dependence.is_written(Port::Mutation, copy) {
                if let Some(&(_, inner)) = self.resized.iter().find(|it| it.0 == copy)
                    && dependence.is_written(Port::Resizing, copy)
                {
                    let length = frame.primitive(Primitive::Size(inner), vec![copy], 1)[0];
                    frame.primitive(Primitive::Resize { at_front: false }, vec![array, length], 0);
                }
                frame.primitive(Primitive::Overwrite, vec![array, copy], 0);
            }
        }
        for &(cell, copy) in &self.cells {
            if dependence.is_written(Port::Assignment, copy) {
                let content = frame.primitive(Primitive::Load, vec![copy], 1)[0];
                frame.primitive(Primitive::Store, vec![cell, content], 0);
            }
        }
    }
}

/// Those of an array's leaves that hold arrays, each as an array of its own.
pub(super) fn nested_columns(array: &Value) -> impl Iterator<Item = Value> {
    fn columns(known: &Abstract) -> Vec<Option<Abstract>> {
        match known.kind() {
            Kind::Struct(_, fields) => fields.iter().flat_map(columns).collect(),
            Kind::Array { element, sizes } if element.leaf_count() > 0 => {
                let column = |element| Abstract::new(Kind::Array { element, sizes: sizes.clone() });
                columns(element).into_iter().map(|it| it.map(column)).collect()
            }
            Kind::Scalar(_) => vec![Some(known.clone())],
            _ => vec![None; known.leaf_count()],
        }
    }
    let is_nested = |column: &Abstract| matches!(column.kind(), Kind::Array { element, .. } if matches!(element.kind(), Kind::Array { .. }));
    let column = move |(known, &leaf): (Option<Abstract>, _)| {
        Some(Value::new(known.filter(is_nested)?, vec![leaf]))
    };
    columns(&array.known).into_iter().zip(array.leaves.iter()).filter_map(column)
}

pub(super) fn may_hold_numbers(frame: &Frame, place: &Place, integers: bool) -> bool {
    let content = frame.cx.assumptions.box_of(place);
    content.is_some_and(|it| it.1.contains(&|part| part.is_boxed() || is_watched(part, integers)))
}

fn is_watched(known: &Abstract, integers: bool) -> bool {
    known.element_type().is_some_and(|it| it.is_float() || (integers && it.is_integer()))
}

/// The integers in a library's struct, such as a stride, are settings and have no gradient.
fn watches_integers(frame: &Frame, julia_type: &Type, outside: bool) -> bool {
    match julia_type.definition() {
        _ if julia_type.is_tuple() || julia_type.is_named_tuple() => outside,
        Some(definition) if definition.category == Category::Closure => true,
        _ => frame.cx.is_user_type(julia_type),
    }
}

/// A tuple and a complex number keep their types, and any other struct becomes a named tuple.
fn tangent_struct(julia_type: &Type, fields: &[Value]) -> Value {
    let is_complex = julia_type.is_subtype(&builtins().number) && julia_type.is_named("Complex");
    match fields {
        _ if fields.iter().all(|field| field.leaves.is_empty()) => Value::nothing(),
        _ if julia_type.is_tuple() || is_complex => Value::structure(julia_type, fields),
        _ => Value::named_tuple(&julia_type.field_names(), fields),
    }
}
