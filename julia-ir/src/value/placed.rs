//! An abstract value together with the operands that hold its leaves.

use super::{Abstract, Kind, TextPart, types_of};
use crate::budget;
use crate::name::Name;
use crate::span::Span;
use crate::types::{Type, builtins};
use julia_program::{ElementType, Operand, Scalar};
use std::rc::Rc;

/// Where a value's sizes were decided, for messages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Unknown,
    At(Span),
    /// Wherever the caller's argument at this position came from. The callee is at 0.
    Argument(usize),
}

#[derive(Clone)]
pub struct Value {
    pub known: Abstract,
    pub leaves: Rc<[Operand]>,
    pub origin: Origin,
}

impl Value {
    pub fn new(known: Abstract, leaves: impl Into<Rc<[Operand]>>) -> Self {
        Self { known, leaves: leaves.into(), origin: Origin::Unknown }
    }

    /// A value without leaves.
    pub fn of(kind: Kind) -> Self {
        Self::new(Abstract::new(kind), [])
    }

    pub fn never() -> Self {
        Self::of(Kind::Never)
    }

    pub fn failed() -> Self {
        Self::of(Kind::Failed)
    }

    pub fn nothing() -> Self {
        Self::singleton(builtins().nothing.clone())
    }

    pub fn singleton(julia_type: Type) -> Self {
        Self::of(Kind::Struct(julia_type, Vec::new()))
    }

    pub fn bool(value: bool) -> Self {
        Self::of(Kind::Constant(Scalar::bool(value)))
    }

    pub fn int(value: i64) -> Self {
        Self::of(Kind::Constant(Scalar::int(value)))
    }

    pub fn text(text: &str) -> Self {
        Self::of(Kind::Text(vec![TextPart::Literal(text.into())]))
    }

    pub fn of_type(julia_type: Type) -> Self {
        Self::of(Kind::Type(julia_type))
    }

    /// The scalar in `operand`.
    pub fn scalar(element: ElementType, operand: Operand) -> Self {
        match operand {
            Operand::Constant(scalar) => Self::of(Kind::Constant(scalar)),
            _ => Self::new(Abstract::scalar(element), [operand]),
        }
    }

    pub fn tuple(fields: &[Value]) -> Self {
        Self::new(Abstract::tuple(knowns_of(fields)), leaves_of(fields))
    }

    pub fn named_tuple(names: &[Name], fields: &[Value]) -> Self {
        let known = knowns_of(fields);
        let julia_type = Type::named_tuple(names, types_of(&known));
        Self::new(Abstract::new(Kind::Struct(julia_type, known)), leaves_of(fields))
    }

    pub fn structure(template: &Type, fields: &[Value]) -> Self {
        Self::new(Abstract::structure(template, knowns_of(fields)), leaves_of(fields))
    }

    pub fn kind(&self) -> &Kind {
        self.known.kind()
    }

    pub fn julia_type(&self) -> &Type {
        self.known.julia_type()
    }

    pub fn is_never(&self) -> bool {
        matches!(self.kind(), Kind::Never)
    }

    pub fn is_failed(&self) -> bool {
        matches!(self.kind(), Kind::Failed)
    }

    /// Nothing can be computed from it.
    pub fn is_dead(&self) -> bool {
        matches!(self.kind(), Kind::Never | Kind::Failed)
    }

    pub fn is_same(&self, other: &Value) -> bool {
        self.known == other.known
            && (Rc::ptr_eq(&self.leaves, &other.leaves) || self.leaves == other.leaves)
    }

    pub fn as_constant(&self) -> Option<Scalar> {
        match self.kind() {
            Kind::Constant(scalar) => Some(*scalar),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.as_constant()?.as_bool()
    }

    pub fn as_int(&self) -> Option<i64> {
        self.as_constant()?.as_int()
    }

    pub fn as_type(&self) -> Option<&Type> {
        match self.kind() {
            Kind::Type(value) => Some(value),
            _ => None,
        }
    }

    /// This struct with `f` of each field, or the first of those that is dead.
    pub fn map_fields(&self, f: impl FnMut(&Value) -> Value) -> Value {
        let fields: Vec<_> = self.parts().iter().map(f).collect();
        first_dead(&fields).unwrap_or_else(|| Value::structure(self.julia_type(), &fields))
    }

    /// Only the run knows its name, which is its first part.
    pub fn is_made_symbol(&self) -> bool {
        matches!(self.kind(), Kind::Struct(julia_type, _) if *julia_type == builtins().symbol)
    }

    pub fn as_symbol(&self) -> Option<Name> {
        match self.kind() {
            Kind::Symbol(name) => Some(*name),
            _ => None,
        }
    }

    /// The one operand of a scalar or of an array of scalars.
    pub fn operand(&self) -> Operand {
        match self.kind() {
            Kind::Constant(scalar) => Operand::Constant(*scalar),
            _ => self.leaves.first().copied().unwrap_or(Operand::Undefined),
        }
    }

    /// The fields of a struct, or the members of a union, each with its own leaves.
    pub fn parts(&self) -> Vec<Value> {
        let (parts, mut start) = match self.kind() {
            Kind::Struct(_, fields) => (&fields[..], 0),
            Kind::Union(members) => (&members[..], 1),
            _ => (&[][..], 0),
        };
        let part = |known: &Abstract| {
            start += known.leaf_count();
            self.slice(known, start - known.leaf_count())
        };
        parts.iter().map(part).collect()
    }

    pub fn field_count(&self) -> usize {
        match self.kind() {
            Kind::Struct(_, fields) => fields.len(),
            _ => 0,
        }
    }

    pub fn field(&self, index: usize) -> Option<Value> {
        let Kind::Struct(_, fields) = self.kind() else { return None };
        let field = fields.get(index)?;
        budget::spend(index / 4);
        Some(self.slice(field, fields[..index].iter().map(Abstract::leaf_count).sum()))
    }

    fn slice(&self, known: &Abstract, start: usize) -> Value {
        budget::spend(budget::PART + known.leaf_count() / 16);
        let leaves = self.leaves[start..start + known.leaf_count()].into();
        Value { known: known.clone(), leaves, origin: self.origin }
    }
}

pub fn knowns_of(values: &[Value]) -> Vec<Abstract> {
    values.iter().map(|value| value.known.clone()).collect()
}

pub fn leaves_of(values: &[Value]) -> Vec<Operand> {
    let mut leaves = Vec::new();
    for value in values {
        budget::spend(1 + value.leaves.len() / 4);
        leaves.extend_from_slice(&value.leaves);
    }
    leaves
}

/// The first of `values` from which nothing can be computed.
pub fn first_dead(values: &[Value]) -> Option<Value> {
    values.iter().find(|value| value.is_dead()).cloned()
}
