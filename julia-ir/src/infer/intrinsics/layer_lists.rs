//! Finds the vectors of layers that a gradient has to take one by one. See `packages/layer_lists.jl`.

use super::Intrinsic::{self, Generic};
use crate::infer::watch::may_hold_numbers;
use crate::infer::{Finding, Frame};
use crate::limits;
use crate::value::{Abstract, Kind, Value};

pub fn named(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "has_layer_lists" => {
            Generic(|frame, a| Some(Value::bool(has_lists(frame, &a.first()?.known))))
        }
        "map_layer_lists" => Generic(|frame, a| Some(map_lists(frame, a.first()?, a.get(1)?))),
        _ => return None,
    })
}

fn is_list(frame: &Frame, known: &Abstract) -> bool {
    let Kind::Array { element, sizes } = known.kind() else { return false };
    let [Some(length)] = &sizes[..] else { return false };
    let is_array = |part: &Abstract| matches!(part.kind(), Kind::Array { .. });
    let is_host_code =
        frame.cx.world.is_script || frame.cx.assumptions.holds(|| Finding::LayersOnHost);
    length.as_constant().is_some_and(|it| (1..=limits::LISTED_LAYERS).contains(&it))
        && match element.kind() {
            Kind::Boxed { place, .. } => may_hold_numbers(frame, place, true),
            // A module takes such a vector as it is.
            Kind::Struct(..) => is_host_code && element.contains(&is_array),
            _ => false,
        }
}

fn has_lists(frame: &Frame, known: &Abstract) -> bool {
    match known.kind() {
        Kind::Struct(_, fields) => fields.iter().any(|field| has_lists(frame, field)),
        _ => is_list(frame, known),
    }
}

/// The structs around each list keep their types.
fn map_lists(frame: &mut Frame, function: &Value, value: &Value) -> Value {
    match value.kind() {
        _ if !has_lists(frame, &value.known) => value.clone(),
        Kind::Struct(..) => value.map_fields(|it| map_lists(frame, function, it)),
        _ => frame.call(function, std::slice::from_ref(value)),
    }
}
