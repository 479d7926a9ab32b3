//! Types as Julia prints them.

use std::fmt::{self, Display, Formatter};

use julia_program::ElementType;

use super::{Category, Type, TypeKind, Variable, builtins};
use crate::budget;
use crate::size_names;

/// A model's type can run to pages; deeper and longer parts print as `…`.
const MAX_DEPTH: usize = 5;
const MAX_PARTS: usize = 12;
/// Levels are left out, from the innermost, until the text is this short.
const MAX_LENGTH: usize = 120;

struct Printed<'a>(&'a Type, usize);

impl Display for Type {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let mut text = Printed(self, MAX_DEPTH - 1).to_string();
        for start in (0..MAX_DEPTH - 1).rev() {
            let deeper = text.contains('…').then(|| Printed(self, start).to_string());
            match deeper.filter(|deeper| deeper.len() <= MAX_LENGTH) {
                Some(deeper) => text = deeper,
                None => break,
            }
        }
        formatter.write_str(&text)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl Display for Variable {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.lower != Type::bottom() {
            write!(formatter, "{}<:", self.lower)?;
        }
        write!(formatter, "{}", self.name)?;
        if self.upper != Type::any() {
            write!(formatter, "<:{}", self.upper)?;
        }
        Ok(())
    }
}

impl Printed<'_> {
    fn list(&self, parts: &[Type]) -> String {
        budget::spend(budget::EXPRESSION * (1 + parts.len().min(MAX_PARTS)));
        if self.1 >= MAX_DEPTH && !parts.is_empty() {
            return "…".into();
        }
        let shown = parts.iter().take(MAX_PARTS).map(|part| Printed(part, self.1 + 1).to_string());
        let elided = (parts.len() > MAX_PARTS).then(|| "…".to_string());
        shown.chain(elided).collect::<Vec<_>>().join(", ")
    }

    /// Trailing parameters in `free` are left out, as in `Vector` for `Vector{T} where T`.
    fn named(&self, named: &Type, free: &mut Vec<Type>) -> String {
        let (Some(definition), mut parts) = (named.definition(), named.parameters()) else {
            return Printed(named, self.1).to_string();
        };
        let mut name = definition.name.to_string();
        match (definition.category, &name[..], parts) {
            (Category::Function, ..) => return format!("typeof({name})"),
            (Category::Closure, ..) => return format!("var\"{name}\""),
            (_, "Complex", [part]) => match part.as_element() {
                Some(ElementType::F32) => return "ComplexF32".into(),
                Some(ElementType::F64) => return "ComplexF64".into(),
                _ => {}
            },
            (_, "Array" | "AbstractArray", [_, rank]) if matches!(rank.as_int(), Some(1 | 2)) => {
                let alias = if rank.as_int() == Some(1) { "Vector" } else { "Matrix" };
                name = name.replace("Array", alias);
                parts = &parts[..1];
            }
            (_, "SArray" | "MArray" | "SizedArray", [sizes, element, ..])
                if named.is_concrete() && matches!(sizes.parameters().len(), 1 | 2) =>
            {
                let alias = if sizes.parameters().len() == 1 { "Vector" } else { "Matrix" };
                let parts = [sizes.parameters(), std::slice::from_ref(element)].concat();
                return format!("{}{{{}}}", name.replace("Array", alias), self.list(&parts));
            }
            _ if *definition == builtins().named_tuple && named.is_concrete() => {
                let fields = named.field_names().into_iter().zip(named.field_types());
                let fields = fields.map(|(name, field)| format!("{name}::{}", self.list(&[field])));
                return format!("@NamedTuple{{{}}}", fields.collect::<Vec<_>>().join(", "));
            }
            _ => {}
        }
        while let Some((last, rest)) = parts.split_last()
            && free.last() == Some(last)
            && !rest.contains(last)
        {
            free.pop();
            parts = rest;
        }
        if parts.is_empty() { name } else { format!("{name}{{{}}}", self.list(parts)) }
    }

    fn union_all(&self) -> String {
        let mut variables = self.0.bound_variables();
        let declared = self.0.definition().map_or(&[][..], |definition| &definition.parameters);
        let is_plain = |variable: &&std::rc::Rc<Variable>| {
            variable.upper == Type::any() || declared.iter().any(|d| d.upper == variable.upper)
        };
        let mut free: Vec<_> =
            variables.iter().rev().take_while(is_plain).map(Type::variable).collect();
        free.reverse();
        let before = free.len();
        let body = self.named(self.0.body(), &mut free);
        variables.truncate(variables.len() - (before - free.len()));
        let clauses: Vec<_> = variables.iter().map(ToString::to_string).collect();
        match &clauses[..] {
            [] => body,
            [only] => format!("{body} where {only}"),
            _ => format!("{body} where {{{}}}", clauses.join(", ")),
        }
    }
}

impl Display for Printed<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let text = match self.0.kind() {
            TypeKind::Any => "Any".into(),
            TypeKind::Union(members) => {
                let mut members = members.clone();
                let text = |member: &Type| self.list(std::slice::from_ref(member));
                members.sort_by_cached_key(|m| {
                    (!m.is_named("Missing"), *m != builtins().nothing, text(m))
                });
                format!("Union{{{}}}", self.list(&members))
            }
            TypeKind::Named(_, element) if self.0.is_named("LongTuple") && element.len() == 1 => {
                format!("Tuple{{Vararg{{{}}}}}", self.list(element))
            }
            TypeKind::Named(..) => self.named(self.0, &mut Vec::new()),
            TypeKind::Tuple(parts) => match &parts[..] {
                [only] if *only == Type::vararg(Type::any(), None) => "Tuple".into(),
                [first, ..] if parts.len() > 3 && parts.iter().all(|part| part == first) => {
                    format!("NTuple{{{}, {}}}", parts.len(), self.list(&parts[..1]))
                }
                _ => format!("Tuple{{{}}}", self.list(parts)),
            },
            TypeKind::Vararg { element, count } => {
                let parts: Vec<_> = std::iter::once(element).chain(count).cloned().collect();
                format!("Vararg{{{}}}", self.list(&parts))
            }
            TypeKind::Variable(variable) => variable.name.to_string(),
            TypeKind::Where(..) => self.union_all(),
            TypeKind::Number(number) => number.to_string(),
            TypeKind::Size(size) => size_names::describe(size),
            TypeKind::Symbol(name) => format!(":{name}"),
            TypeKind::Values(parts) if parts.len() == 1 => format!("({},)", self.list(parts)),
            TypeKind::Values(parts) => format!("({})", self.list(parts)),
        };
        formatter.write_str(&text)
    }
}
