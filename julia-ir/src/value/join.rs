//! The lattice of abstract values.
//!
//! Values of one *family* (one scalar type, one struct type, tuples of one length) join part by
//! part. Values of different families form a union, whose tag at run time is the family's number.
//! That number is the same in every union, so widening a value only rearranges its leaves.

use julia_program::{Operand, Scalar};

use super::{Abstract, Kind, TextPart, Value};
use crate::budget;
use crate::types::Type;

impl Abstract {
    fn family(&self) -> Abstract {
        match self.kind() {
            Kind::Constant(_) | Kind::Size(_) | Kind::Array { .. } | Kind::Text(_) => self.widen(),
            Kind::Struct(julia_type, fields) => {
                Self::structure(julia_type, vec![Self::new(Kind::Unset); fields.len()])
            }
            _ => self.clone(),
        }
    }

    /// The tag of a union while it holds this member.
    pub fn tag(&self) -> Scalar {
        Scalar::int(self.family().0.id.into())
    }

    /// Forgets constants and sizes.
    pub fn widen(&self) -> Abstract {
        self.forget(false)
    }

    /// Forgets constants, but not the sizes of arrays.
    pub fn widen_scalars(&self) -> Abstract {
        self.forget(true)
    }

    fn forget(&self, keeps_sizes: bool) -> Abstract {
        budget::spend(1);
        let each = |parts: &[Abstract]| parts.iter().map(|p| p.forget(keeps_sizes)).collect();
        Self::new(match self.kind() {
            Kind::Constant(scalar) => Kind::Scalar(scalar.element),
            Kind::Size(_) => return Self::from_extent(None),
            Kind::Struct(julia_type, fields) => Kind::Struct(julia_type.clone(), each(fields)),
            Kind::Union(members) => Kind::Union(each(members)),
            Kind::Array { element, sizes } if !keeps_sizes => {
                Kind::Array { element: element.widen(), sizes: vec![None; sizes.len()] }
            }
            Kind::Text(parts) => {
                let widen = |part: &TextPart| match part {
                    TextPart::Number(number) => TextPart::Number(number.widen()),
                    literal => literal.clone(),
                };
                Kind::Text(parts.iter().map(widen).collect())
            }
            _ => return self.clone(),
        })
    }

    pub fn join(&self, other: &Abstract) -> Abstract {
        match (self.kind(), other.kind()) {
            _ if self == other => return self.clone(),
            (_, Kind::Never) => return self.clone(),
            (Kind::Never | Kind::Failed, _) => return other.clone(),
            (_, Kind::Failed) => return self.clone(),
            _ => {}
        }
        let mut members = self.members().to_vec();
        for added in other.members() {
            let family = added.family();
            match members.iter_mut().find(|member| member.family() == family) {
                Some(member) => *member = member.join_within_family(added),
                None => members.push(added.clone()),
            }
        }
        members.sort_by_cached_key(|member| member.family().0.id);
        if members.len() == 1 { members.remove(0) } else { Self::new(Kind::Union(members)) }
    }

    fn join_within_family(&self, other: &Abstract) -> Abstract {
        match (self.kind(), other.kind()) {
            _ if self == other => self.clone(),
            (Kind::Struct(julia_type, ours), Kind::Struct(_, theirs)) => Self::structure(
                julia_type,
                ours.iter().zip(theirs).map(|(a, b)| a.join(b)).collect(),
            ),
            (Kind::Array { element, sizes }, Kind::Array { element: other, sizes: others }) => {
                let shared = sizes.iter().zip(others).map(|(a, b)| a.clone().filter(|_| a == b));
                Self::new(Kind::Array { element: element.join(other), sizes: shared.collect() })
            }
            _ => self.widen(),
        }
    }

    /// What holds every value of a type, if that takes no guess at a size or at a field's type.
    pub fn of_type(julia_type: &Type) -> Option<Abstract> {
        if let Some(element) = julia_type.as_element() {
            return Some(Self::scalar(element));
        }
        if let [first, rest @ ..] = julia_type.members()
            && !rest.is_empty()
        {
            let join = |all: Abstract, member| Some(all.join(&Self::of_type(member)?));
            return rest.iter().try_fold(Self::of_type(first)?, join);
        }
        if !julia_type.is_plain_data(0) {
            return None;
        }
        let fields = julia_type.field_types().iter().map(Self::of_type).collect::<Option<_>>()?;
        Some(Self::new(Kind::Struct(julia_type.clone(), fields)))
    }
}

impl Type {
    /// A concrete immutable type that does not contain itself.
    fn is_plain_data(&self, depth: usize) -> bool {
        use crate::types::Category::{Function, Primitive, Struct};
        budget::spend(budget::PART);
        let is_immutable = self.is_named_tuple()
            || self
                .definition()
                .is_none_or(|d| matches!(d.category, Struct | Function | Primitive(_)));
        let is_plain = |field: &Type| field.members().iter().all(|m| m.is_plain_data(depth + 1));
        depth < 32 && self.is_concrete() && is_immutable && self.field_types().iter().all(is_plain)
    }
}

impl Value {
    /// The same value in the layout of `target`, which must cover it.
    pub fn widen_to(&self, target: &Abstract) -> Value {
        if self.known == *target {
            return self.clone();
        }
        let mut leaves = Vec::with_capacity(target.leaf_count());
        self.write_leaves(target, &mut leaves);
        Value { known: target.clone(), leaves: leaves.into(), origin: self.origin }
    }

    fn write_leaves(&self, target: &Abstract, leaves: &mut Vec<Operand>) {
        let undefined =
            |known: &Abstract| std::iter::repeat_n(Operand::Undefined, known.leaf_count());
        match (self.kind(), target.kind()) {
            _ if self.known == *target => leaves.extend_from_slice(&self.leaves),
            (Kind::Never | Kind::Failed, _) => leaves.extend(undefined(target)),
            (kind, Kind::Union(members)) => {
                let present = if let Kind::Union(_) = kind {
                    leaves.push(self.leaves[0]);
                    self.parts()
                } else {
                    leaves.push(Operand::Constant(self.known.tag()));
                    vec![self.clone()]
                };
                for member in members {
                    match present.iter().find(|part| part.known.tag() == member.tag()) {
                        Some(part) => part.write_leaves(member, leaves),
                        None => leaves.extend(undefined(member)),
                    }
                }
            }
            (Kind::Struct(..), Kind::Struct(_, fields)) => {
                for (part, field) in self.parts().iter().zip(fields) {
                    part.write_leaves(field, leaves);
                }
            }
            (Kind::Constant(scalar), _) => leaves.push(Operand::Constant(*scalar)),
            _ => leaves.extend_from_slice(&self.leaves),
        }
    }

    /// A union without the members that `keep` rejects.
    pub fn narrow(&self, mut keep: impl FnMut(&Value) -> bool) -> Value {
        if !matches!(self.kind(), Kind::Union(_)) {
            return self.clone();
        }
        let mut kept: Vec<_> = self.parts().into_iter().filter(|member| keep(member)).collect();
        match kept.len() {
            0 => self.clone(),
            1 => kept.remove(0),
            _ => {
                let leaves = [&self.leaves[..1], &super::leaves_of(&kept)].concat();
                Value::new(Abstract::new(Kind::Union(super::knowns_of(&kept))), leaves)
            }
        }
    }
}
