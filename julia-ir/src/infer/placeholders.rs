//! First values, as in `x = 0` or `x = []`, that an array is meant to replace.
//!
//! Rust gets one type, so an entry returns the array's.

use super::Frame;
use crate::value::{Abstract, Kind, Place, Value};

impl Frame<'_> {
    /// Is told of a variable that was a number before a loop, and of the result of a function that
    /// sets a size of one apart.
    pub(super) fn note_replacement(&mut self, known: &Abstract) {
        let Kind::Union(members) = known.kind() else { return };
        let types = members.iter().map(Abstract::julia_type);
        self.cx.output.replacing_types.extend(types.filter(|it| it.is_array()).cloned());
    }

    fn is_never_filled(&self, known: &Abstract) -> bool {
        let Kind::Array { element, sizes } = known.kind() else { return false };
        matches!(element.kind(), Kind::Boxed { place: place @ Place::ElementMadeAt(_), .. }
            if sizes.len() == 1 && self.cx.assumptions.box_of(place).is_none())
    }

    /// For an entry's result. `[]` becomes an empty vector of the other type, or else throws, as a
    /// number does.
    pub fn without_placeholders(&mut self, value: &Value) -> Value {
        let members = value.known.members();
        let is_placeholder =
            |it: &Abstract| it.element_type().is_some() || self.is_never_filled(it);
        let meant: Vec<_> = members.iter().filter(|it| !is_placeholder(it)).collect();
        let ([meant], [_, _, ..]) = (&meant[..], members) else { return value.clone() };
        let replaces = self.cx.output.replacing_types.contains(meant.julia_type());
        if !replaces && members.iter().any(|it| it.element_type().is_some()) {
            return value.clone();
        }
        let target = Value::of_type(meant.julia_type().clone());
        self.split(value, &mut |frame, member| match member.known == **meant {
            true => member,
            false => frame.call_base("returned_placeholder", &[target.clone(), member]),
        })
    }
}
