//! The fields of a handle that hold a number or `nothing`, as a layer's `active` does.
//!
//! A union's tag means nothing to another compilation, so such a field crosses as two leaves: whether
//! it is set, and the number or else zero.

use julia_program::{ElementType, Scalar};

use crate::infer::Frame;
use crate::value::{Abstract, Kind, Value, first_dead};

/// The type of the number, if this is such a field.
pub fn element(known: &Abstract) -> Option<ElementType> {
    let Kind::Union(members) = known.kind() else { return None };
    let nothing = Value::nothing().known;
    match &members[..] {
        [number, other] | [other, number] if *other == nothing => number.element_type(),
        _ => None,
    }
}

pub fn are_in(known: &Abstract) -> bool {
    known.contains(&|part| element(part).is_some())
}

/// With no constants in such fields, so that each has two leaves.
pub fn widened(known: &Abstract) -> Abstract {
    match known.kind() {
        Kind::Struct(julia_type, fields) if are_in(known) => {
            Abstract::new(Kind::Struct(julia_type.clone(), fields.iter().map(widened).collect()))
        }
        _ if element(known).is_some() => known.widen(),
        _ => known.clone(),
    }
}

/// Whether a layout has text or a union that cannot cross.
pub fn is_unfit(known: &Abstract) -> bool {
    match known.kind() {
        Kind::Struct(_, fields) => fields.iter().any(is_unfit),
        _ if element(known).is_some() => false,
        _ => known.contains(&|part| {
            matches!(part.kind(), Kind::Union(_) | Kind::Text(_)) && part.leaf_count() > 0
        }),
    }
}

/// The leaves of a value that has its layout exactly.
pub fn leaves(frame: &mut Frame, value: &Value) -> Value {
    if let Some(element) = element(&value.known) {
        let pair = frame.split(value, &mut |_, member| {
            let is_set = member.known != Value::nothing().known;
            let number =
                if is_set { member } else { Value::of(Kind::Constant(Scalar::zero(element))) };
            Value::tuple(&[Value::of(Kind::Constant(Scalar::bool(is_set))), number])
        });
        return pair
            .widen_to(&Abstract::tuple([ElementType::Bool, element].map(Abstract::scalar).into()));
    }
    if !are_in(&value.known) {
        return value.clone();
    }
    let parts: Vec<_> = value.parts().iter().map(|part| leaves(frame, part)).collect();
    first_dead(&parts).unwrap_or_else(|| Value::tuple(&parts))
}
