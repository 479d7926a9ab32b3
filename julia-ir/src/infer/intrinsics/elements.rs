//! Chooses the element type of a new array, and how it stores its elements.

use crate::infer::Frame;
use crate::infer::assumptions::Finding;
use crate::infer::boxes::boxed_element;
use crate::types::{Type, builtins};
use crate::value::{Abstract, Kind, Place, Value};

/// Whether an array that stores `element` can take `given` too. If not, the next pass's will, or else
/// this has reported why.
pub(super) fn can_hold(frame: &mut Frame, element: &Abstract, given: &Abstract) -> bool {
    let (covering, julia_type) = (element.join(given), element.julia_type());
    if covering == *element {
        return true;
    }
    let only_sizes_differ = covering.widen() == element.widen();
    let finding = match only_sizes_differ {
        true => Finding::Uneven(julia_type.clone()),
        false => Finding::Boxed(Place::Element(julia_type.clone())),
    };
    // An array from outside the pass keeps its layout.
    let is_number = element.element_type().is_some();
    if (is_number || frame.cx.assumptions.need(finding)) && !only_sizes_differ {
        let what = format!("an array whose {julia_type} elements hold different types");
        frame.unsupported(what, "give the struct's fields concrete types, or use a tuple");
    }
    only_sizes_differ
}

/// Like `can_hold`, for elements that are copied leaf by leaf.
pub(super) fn can_copy(frame: &mut Frame, element: &Abstract, given: &Abstract) -> bool {
    match element.widen() == given.widen() {
        true => can_hold(frame, element, given),
        false if frame.pool_boxes(element) | frame.pool_boxes(given) => false,
        false => can_hold(frame, element, &Abstract::new(Kind::Unset)),
    }
}

/// Whether an array that is declared with this abstract element type has to be ready for any value
/// of it. Otherwise it takes the type of its first elements, and a device can hold it.
pub(super) fn keeps_declared_type(frame: &Frame, declared: &Type) -> bool {
    let assumptions = &frame.cx.assumptions;
    !declared.is_concrete()
        && Abstract::of_type(declared).is_none()
        && (frame.cx.world.is_script
            || assumptions.has_resized_vectors()
            || assumptions.holds(|| Finding::Boxed(Place::Element(declared.representative()))))
}

pub(super) fn box_elements(frame: &mut Frame, declared: &Type) -> Abstract {
    let declared = declared.representative();
    frame.cx.assumptions.need(Finding::Boxed(Place::Element(declared.clone())));
    boxed_element(&declared)
}

/// How an array of this type stores any element.
pub(super) fn declared_element(frame: &mut Frame, declared: &Type) -> Abstract {
    match Abstract::of_type(declared) {
        Some(element) => frame.stored_element(element),
        None => box_elements(frame, declared),
    }
}

/// How an array stores elements like this one, with no type declared.
pub(super) fn inferred_element(frame: &mut Frame, element: Abstract) -> Abstract {
    let is_made_text =
        |part: &Abstract| matches!(part.kind(), Kind::Text(_)) && part.leaf_count() > 0;
    match element.contains(&is_made_text) {
        true => box_elements(frame, element.julia_type()),
        false => frame.stored_element(element),
    }
}

/// Julia gives an array of several types their nearest supertype. This is that type, once some code
/// could tell, or if its numbers would otherwise be promoted although other things are among them.
pub(super) fn kept_supertype(frame: &mut Frame, element: &Value) -> Option<Type> {
    let (actual, builtins) = (element.julia_type(), builtins());
    let members = actual.members();
    let numbers = members.iter().filter(|it| it.is_subtype(&builtins.number)).count();
    let is_absent = |it: &Type| *it == builtins.nothing || it.is_named("Missing");
    let (absent, members): (Vec<_>, Vec<_>) = members.iter().cloned().partition(is_absent);
    let present = members.len();
    let is_nested = |it: &Type| it.is_tuple() || it.is_named_tuple() || it.is_array();
    let is_own = |it: &Type| frame.cx.is_user_type(it) || it.is_subtype(&builtins.function);
    let has_mixed_numbers = numbers > 1 && present > numbers;
    let is_plain = !members.iter().any(is_nested) && numbers < present;
    if present < 2 || !has_mixed_numbers && !is_plain && !members.iter().all(is_own) {
        return None;
    }
    let mut joined = members[0].clone();
    for member in &members[1..] {
        let types = [joined, member.clone()].map(Value::of_type);
        joined = frame.call_base("typejoin", &types).as_type()?.clone();
    }
    let joined = Type::union(absent.into_iter().chain([joined])).representative();
    frame.note_narrowing(&joined, actual);
    let is_kept = frame.cx.assumptions.holds(|| Finding::Boxed(Place::Element(joined.clone())));
    (is_kept || has_mixed_numbers).then_some(joined)
}

/// The element type of the arrays that hold just this mixture of types, in boxes. A rearrangement of
/// such an array keeps that type.
pub(super) fn mixed_array_of(frame: &Frame, known: &Abstract) -> Option<Type> {
    let mut boxes = frame.cx.assumptions.boxes().iter().filter(|_| known.has_open_type());
    boxes.find_map(|(place, content)| match place {
        Place::Element(declared) if content == known => Some(declared.clone()),
        Place::ElementMadeAt(_) if content == known => Some(Type::any()),
        _ => None,
    })
}

/// Whether the numbers inside this element keep their types. Only a device gains by promoting them.
pub(super) fn keeps_parts(frame: &Frame, element: &Value) -> bool {
    let is_number = |it: &Abstract| it.julia_type().is_subtype(&builtins().number);
    (frame.cx.world.is_script || frame.cx.assumptions.stores_mixed_numbers)
        && !element.known.members().iter().any(is_number)
}

impl Frame<'_> {
    /// Converts a value that is one of several arrays of real numbers to their common type.
    pub fn promote_arrays(&mut self, value: &Value) -> Value {
        let form = |it: &Abstract| match it.kind() {
            Kind::Array { element, sizes } if element.element_type().is_some() => {
                Some((Value::of_type(element.julia_type().clone()), sizes.len()))
            }
            _ => None,
        };
        let (types, ranks): (Vec<_>, Vec<_>) =
            value.known.members().iter().filter_map(form).unzip();
        if types.len() < 2 || ranks.iter().any(|rank| *rank != ranks[0]) {
            return value.clone();
        }
        let target = self.call_base("promote_type", &types);
        self.split(value, &mut |frame, member| match form(&member.known) {
            Some(_) => frame.call_base("dense", &[target.clone(), member]),
            None => member,
        })
    }

    /// Converts a value that is one of several number types to their common type, also in tuples.
    pub fn promote_union(&mut self, value: &Value) -> Value {
        if !value.known.has_open_type() {
            return value.clone();
        }
        if let Kind::Struct(..) = value.kind() {
            return value.map_fields(|field| self.promote_union(field));
        }
        let is_number = |member: &Abstract| member.julia_type().is_subtype(&builtins().number);
        let numbers = value.known.members().iter().filter(|member| is_number(member));
        let types: Vec<_> =
            numbers.map(|member| Value::of_type(member.julia_type().clone())).collect();
        let Some(target) = self.call_base("promote_type", &types).as_type().cloned() else {
            return Value::failed();
        };
        self.split(value, &mut |frame, member| match is_number(&member.known) {
            true => frame.convert(target.clone(), &member),
            false => frame.promote_union(&member),
        })
    }
}
