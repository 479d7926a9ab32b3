//! Values that are real or complex according to the numbers, as eigenvalues are.

use julia_program::{Action, ElementType, Primitive};

use super::Frame;
use crate::value::{Abstract, Kind, Value};

/// How many complex numbers, or arrays of them, it has.
fn complex_parts(known: &Abstract) -> usize {
    match known.kind() {
        _ if known.julia_type().as_number().is_some_and(|it| it.is_complex()) => 1,
        Kind::Array { element, .. } => complex_parts(element),
        Kind::Struct(_, fields) => fields.iter().map(complex_parts).sum(),
        _ => 0,
    }
}

/// The type of a number or of an array's numbers, and the array's rank.
fn numbers_of(known: &Abstract) -> Option<(ElementType, Option<usize>)> {
    match known.kind() {
        Kind::Array { element, sizes } => {
            Some((element.julia_type().as_number()?, Some(sizes.len())))
        }
        _ => Some((known.julia_type().as_number()?, None)),
    }
}

/// Whether a vector of these is real or complex as they are.
pub(super) fn are_real_or_complex(items: &[Value]) -> bool {
    let is_open = |it: &Value| it.known.is_real_or_complex();
    items.iter().any(is_open)
        && items.iter().all(|it| is_open(it) || numbers_of(&it.known).is_some())
}

impl Abstract {
    /// Whether this union has a member of the same form as `member`, with fewer complex parts.
    pub(super) fn has_real_form_of(&self, member: &Self) -> bool {
        let is_alike = |other: &Self| match (other.kind(), member.kind()) {
            (Kind::Array { sizes: a, .. }, Kind::Array { sizes: b, .. }) => a.len() == b.len(),
            (Kind::Struct(a, _), Kind::Struct(b, _)) => a.definition() == b.definition(),
            _ => [other, member].iter().all(|it| it.julia_type().as_number().is_some()),
        };
        self.members().iter().any(|it| complex_parts(it) < complex_parts(member) && is_alike(it))
    }

    /// Whether it is a float or its complex counterpart, or else an array of the one or the other.
    pub(super) fn is_real_or_complex(&self) -> bool {
        let [first, second] = self.members() else { return false };
        numbers_of(first).zip(numbers_of(second)).is_some_and(|((a, rank), (b, other_rank))| {
            a != b && a.real() == b.real() && rank == other_rank
        })
    }
}

impl Frame<'_> {
    /// For an entry's result, since Rust gets one type. That is the complex one, unless the entry
    /// calls a function that expects the real one. A complex value is then an error.
    pub fn as_real_or_as_complex(&mut self, value: &Value) -> Value {
        if !value.known.has_open_type() {
            return value.clone();
        }
        if let Kind::Struct(..) = value.kind() {
            return value.map_fields(|field| self.as_real_or_as_complex(field));
        }
        if !value.known.members().iter().any(|it| value.known.has_real_form_of(it)) {
            return value.clone();
        }
        if self.expects_real() {
            return self.split(value, &mut |frame, member| match value
                .known
                .has_real_form_of(&member.known)
            {
                true => frame.call_base("unexpected_complex_result", &[]),
                false => member,
            });
        }
        match value.known.is_real_or_complex() {
            true => self.call_base("complex", std::slice::from_ref(value)),
            false => value.clone(),
        }
    }

    fn expects_real(&self) -> bool {
        let is_mark = |it: &Action| matches!(it, Action::Primitive(Primitive::ExpectsReal, _));
        let output = &self.cx.output;
        let mut initialisers = output.globals.iter().map(|it| &output.functions[it.index()].body);
        self.reaches(&self.statements, is_mark)
            || self.reaches(&self.statements, |it| matches!(it, Action::Global(_)))
                && initialisers.any(|body| self.reaches(&body.statements, is_mark))
    }
}
