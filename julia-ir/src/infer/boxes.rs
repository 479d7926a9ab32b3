//! Values that are held by reference, and arrays whose sizes can change.
//!
//! Values are taken apart wherever they can be, since only then can a device hold them. An element
//! or a field is boxed once a pass finds that it has to be: a mutable struct in an array, an element
//! whose type does not give its layout, or a field through which a struct keeps growing.

use julia_program::{Comparison, ElementType, Elementwise, Operand, Primitive, Scalar, ValueType};

use super::Frame;
use super::assumptions::Finding;
use crate::limits;
use crate::polynomial::Polynomial;
use crate::span::Span;
use crate::types::{Category, Type};
use crate::value::{Abstract, Extent, Kind, Place, TextPart, Value};

/// A struct that is nested this deep in itself, and is still growing, is taken to be recursive.
const RECURSIVE_DEPTH: usize = 3;

/// The same for one of this weight, even if constants decide its shape.
const RECURSIVE_WEIGHT: usize = 5000;

/// A value that keeps growing past this many strings is taken to grow for ever.
const MOST_TEXTS: usize = 4;

/// How many structs of this type enclose one another in the value.
fn depth_of(julia_type: &Type, known: &Abstract) -> usize {
    let inner = known.kind().parts().iter().map(|part| depth_of(julia_type, part)).max();
    let is_one = matches!(known.kind(), Kind::Struct(own, _) if own == julia_type);
    inner.unwrap_or(0) + usize::from(is_one)
}

/// Julia stores these in line, even as a union, so they are never unassigned.
pub(super) fn is_bits(julia_type: &Type) -> bool {
    let is_reference = |part: &Abstract| {
        !matches!(part.kind(), Kind::Scalar(_) | Kind::Struct(..) | Kind::Union(_))
    };
    Abstract::of_type(julia_type).is_some_and(|it| !it.contains(&is_reference))
}

/// What the boxes of an array of strings hold, whatever else a pass finds.
pub(super) fn text_content(place: &Place) -> Option<Abstract> {
    let Place::Element(element) = place else { return None };
    let text = Abstract::new(Kind::Text(vec![TextPart::Bytes { is_escaped: false }]));
    let is_substring = element.is_named("SubString") && element.is_concrete();
    match element == text.julia_type() {
        true => Some(text),
        false => is_substring.then(|| Abstract::structure(element, vec![text])),
    }
}

pub(super) fn boxed_element(declared: &Type) -> Abstract {
    Abstract::new(Kind::Boxed {
        place: Place::Element(declared.clone()),
        declared: declared.clone(),
    })
}

/// That vectors of such elements are resized.
pub(super) fn resizing(element: &Abstract) -> Finding {
    match element.kind() {
        Kind::Boxed { place: Place::ElementMadeAt(call), .. } => Finding::ResizedAt(*call),
        _ => Finding::Resized(element.julia_type().clone()),
    }
}

impl Frame<'_> {
    /// Puts a value in a box, which `boxed` describes.
    pub(super) fn make_box(&mut self, boxed: &Abstract, value: &Value) -> Value {
        let Kind::Boxed { place, .. } = boxed.kind() else { return value.widen_to(boxed) };
        if value.is_dead() || value.known == *boxed {
            return value.clone();
        }
        let is_text = |member: &Abstract| matches!(member.kind(), Kind::Text(_));
        let value = &match value.known.members().iter().any(is_text) && *place != Place::Exception {
            true => self.split(value, &mut |frame, member| frame.as_made_text(&member)),
            false => value.clone(),
        };
        let (known, given) = (self.cx.assumptions.box_of(place), value.known.widen());
        let needed = known.as_ref().map_or(given.clone(), |known| known.1.join(&given));
        match known.filter(|known| known.1 == needed) {
            Some((layout, _)) => {
                let parts = value.widen_to(&needed).leaves.to_vec();
                Value::new(boxed.clone(), self.primitive(Primitive::Box { layout }, parts, 1))
            }
            None if needed.members().len() > limits::UNION_CASES
                || needed.weight() > limits::VALUE_WEIGHT =>
            {
                self.give_up(format!(
                    "a container of {} that keeps taking new types",
                    boxed.julia_type()
                ))
            }
            None => {
                self.box_recursive_fields(&needed);
                self.watch_text(&needed);
                self.cx.assumptions.need_box(place, &needed);
                self.fresh_value(boxed).0
            }
        }
    }

    /// What a box holds. Anything else is its own content.
    pub fn unbox(&mut self, value: &Value) -> Value {
        let Kind::Boxed { place, .. } = value.kind() else { return value.clone() };
        let Some((layout, content)) = self.cx.assumptions.box_of(place) else {
            // What follows need not wait for a pass that begins with this box.
            if let Some(content) = self.cx.assumptions.needed_box(place).or(text_content(place)) {
                self.cx.assumptions.need_box(place, &content);
                return self.fresh_value(&content).0;
            }
            return self.throw("UndefRefError", &Value::text("nothing is ever stored here"));
        };
        let parts = content.leaf_count();
        Value::new(
            content,
            self.primitive(Primitive::Unbox { layout, parts }, value.leaves.to_vec(), parts),
        )
    }

    pub(super) fn has_box(&mut self, boxed: &Value) -> Value {
        let none = Value::of(Kind::Constant(Scalar::zero(ElementType::U64)));
        let address = Value::scalar(ElementType::U64, boxed.leaves[0]);
        self.elementwise(Elementwise::Compare(Comparison::NotEqual), &[address, none])
    }

    /// Whether what a field or an element stores has been given a value. Only a box can tell, so a
    /// mutable struct gets one, and so does any reference in a vector that may have grown.
    pub(super) fn is_assigned(&mut self, stored: &Value, place: Place, has_grown: bool) -> Value {
        if stored.known.is_boxed() {
            return self.has_box(stored);
        }
        let is_mutable = |part: &Abstract| {
            let definition = part.julia_type().definition();
            matches!(part.kind(), Kind::Struct(..))
                && definition.is_some_and(|it| it.category == Category::MutableStruct)
        };
        if has_grown || stored.known.contains(&is_mutable) {
            self.cx.assumptions.need(Finding::Boxed(place));
        }
        Value::bool(true)
    }

    /// The value as a field holds it, but for the cell.
    pub(super) fn as_field(&mut self, owner: &Type, index: usize, value: &Value) -> Value {
        let place = || Place::Field(owner.clone(), index);
        if !self.cx.assumptions.holds(|| Finding::Boxed(place())) {
            return value.clone();
        }
        let declared = owner.field_types()[index].representative();
        self.make_box(&Abstract::new(Kind::Boxed { place: place(), declared }), value)
    }

    /// What `new` leaves in a field that it is not given: zeros, or no box.
    pub(super) fn unassigned_field(&mut self, owner: &Type, index: usize, declared: Type) -> Value {
        let is_union = |part: &Abstract| part.members().len() > 1;
        let place = Place::Field(owner.clone(), index);
        let is_boxed = self.cx.assumptions.holds(|| Finding::Boxed(place.clone()));
        let known = Abstract::of_type(&declared)
            .filter(|it| !is_boxed && !it.contains(&is_union))
            .unwrap_or_else(|| {
                self.cx.assumptions.need(Finding::Boxed(place.clone()));
                Abstract::new(Kind::Boxed { place, declared: declared.representative() })
            });
        let zero = |leaf: ValueType| Operand::Constant(Scalar::zero(leaf.element));
        let leaves: Vec<_> = known.leaf_types().into_iter().map(zero).collect();
        Value::new(known, leaves)
    }

    /// Is told of each new struct.
    pub(super) fn watch_growth(&mut self, known: &Abstract) {
        if self.cx.widenings > 0 || known.weight() > RECURSIVE_WEIGHT {
            self.box_own_fields(known);
        }
    }

    /// Has the next pass box the fields through which any struct in a growing value holds itself.
    pub(super) fn box_recursive_fields(&mut self, known: &Abstract) {
        self.box_own_fields(known);
        known.kind().parts().iter().for_each(|part| self.box_recursive_fields(part));
    }

    /// Is told of what a loop, a recursion or a cell has to hold, once that has grown several times.
    pub(super) fn watch_text(&mut self, known: &Abstract) {
        let is_text = |member: &&Abstract| matches!(member.kind(), Kind::Text(_));
        if known.contains(&|part| part.members().iter().filter(is_text).count() > MOST_TEXTS) {
            self.cx.assumptions.need(Finding::GrowingText);
        }
    }

    fn box_own_fields(&mut self, known: &Abstract) {
        let Kind::Struct(owner, fields) = known.kind() else { return };
        let is_closure = owner.definition().is_some_and(|it| self.cx.user_closures.contains(it));
        if (is_closure || self.cx.is_user_type(owner)) && depth_of(owner, known) >= RECURSIVE_DEPTH
        {
            for index in (0..fields.len()).filter(|&index| depth_of(owner, &fields[index]) > 0) {
                self.cx.assumptions.need(Finding::Boxed(Place::Field(owner.clone(), index)));
            }
        }
    }

    /// How an array stores elements like this one.
    pub(super) fn stored_element(&mut self, element: Abstract) -> Abstract {
        let (julia_type, assumptions) = (element.julia_type().clone(), &mut self.cx.assumptions);
        let boxed = || Finding::Boxed(Place::Element(julia_type.clone()));
        if element.is_boxed() {
            return element;
        }
        if element.has_cells() {
            assumptions.need(boxed());
        } else if !assumptions.holds(boxed) {
            let is_uneven = assumptions.holds(|| Finding::Uneven(julia_type.clone()));
            return if is_uneven { element.widen() } else { element };
        }
        boxed_element(&julia_type)
    }

    /// Gives a new `[]` or `Vector{Any}(undef, n)` boxes of its own, so that what comes out of it is
    /// only what went in.
    pub(super) fn with_own_boxes(&self, callee: &Value, arguments: &[Value], made: Value) -> Value {
        let Kind::Array { element, sizes } = made.kind() else { return made };
        if !element.is_boxed() || *element != boxed_element(&Type::any()) {
            return made;
        }
        let is_unfilled = match (callee.as_type(), arguments) {
            (Some(built), []) => built.is_array(),
            (Some(built), [first, ..]) => {
                built.is_array() && first.julia_type().is_named("UndefInitializer")
            }
            (None, _) => matches!(self.cx.world.sources.text(self.span), "[]" | "Any[]"),
        };
        if !is_unfilled {
            return made;
        }
        let sizes = match arguments {
            [] | [_] if sizes.len() == 1 => vec![Some(Polynomial::constant(0))],
            _ => sizes.clone(),
        };
        Value { known: self.array_of(&self.own_element(), sizes), ..made }
    }

    /// The user's call of `Dict` or `Set`, which gives its keys and its values boxes of their own.
    pub(super) fn make_table(&mut self, callee: &Value, arguments: &[Value]) -> Option<Value> {
        let built = callee.as_type()?;
        ["Dict", "Set"].iter().find(|name| self.is_library_value(built, name))?;
        let keys = Span { end: self.span.start, ..self.span };
        let models = [keys, self.span].map(|span| {
            let model = self.array_of(&self.element_made_at(span), vec![None]);
            Value::new(model, [Operand::Undefined])
        });
        let given = [std::slice::from_ref(callee), &models, arguments].concat();
        Some(self.call_base("with_own_boxes", &given))
    }

    /// How an array of `Any` that is made here stores its elements.
    pub(super) fn own_element(&self) -> Abstract {
        self.element_made_at(self.span)
    }

    fn element_made_at(&self, call: Span) -> Abstract {
        if self.cx.assumptions.holds(|| Finding::Pooled(call)) {
            return boxed_element(&Type::any());
        }
        Abstract::new(Kind::Boxed { place: Place::ElementMadeAt(call), declared: Type::any() })
    }

    /// Has the next pass give these elements the boxes that all arrays of `Any` share. False if they
    /// have no others.
    pub(super) fn pool_boxes(&mut self, element: &Abstract) -> bool {
        if let Kind::Boxed { place: Place::ElementMadeAt(call), .. } = element.kind() {
            return !self.cx.assumptions.need(Finding::Pooled(*call));
        }
        element.kind().parts().iter().fold(false, |found, part| self.pool_boxes(part) | found)
    }

    pub(super) fn is_resized(&self, element: &Abstract, rank: usize) -> bool {
        rank == 1 && self.cx.assumptions.holds(|| resizing(element))
    }

    pub(super) fn array_of(&self, element: &Abstract, mut sizes: Vec<Extent>) -> Abstract {
        if self.is_resized(element, sizes.len()) {
            sizes[0] = None;
        }
        Abstract::new(Kind::Array { element: element.clone(), sizes })
    }

    /// For a value that no intrinsic of this pass has made.
    pub fn without_stale_lengths(&self, value: &Value) -> Value {
        fn forget(frame: &Frame, known: &Abstract) -> Abstract {
            let each = |parts: &[Abstract]| parts.iter().map(|part| forget(frame, part)).collect();
            match known.kind() {
                Kind::Array { element, sizes } => {
                    frame.array_of(&forget(frame, element), sizes.clone())
                }
                Kind::Struct(julia_type, fields) => {
                    Abstract::new(Kind::Struct(julia_type.clone(), each(fields)))
                }
                Kind::Union(members) => Abstract::new(Kind::Union(each(members))),
                _ => known.clone(),
            }
        }
        match self.cx.assumptions.has_resized_vectors() {
            true => Value { known: forget(self, &value.known), ..value.clone() },
            false => value.clone(),
        }
    }
}
