//! Julia's types. Each is interned in a normal form, so equal concrete types are one object.

mod builtin;
mod definition;
mod display;
#[cfg(test)]
mod laws;
mod rivalry;
mod specificity;
mod subtype;

use std::cell::RefCell;
use std::rc::Rc;

pub use builtin::builtins;
pub use definition::{Category, Definition, Field, Variable};
use julia_program::{ElementType, Scalar};
pub use rivalry::outranks;
pub use specificity::is_more_specific;
pub use subtype::{Match, match_signature, split_vararg};

use crate::budget;
use crate::intern::{Interned, Table};
use crate::name::Name;
use crate::polynomial::Polynomial;

/// A type, or a value in the place of a type parameter.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Type(Interned<TypeKind, Facts>);

#[derive(PartialEq, Eq, Hash)]
pub enum TypeKind {
    Any,
    /// With no members, `Union{}`.
    Union(Vec<Type>),
    Named(Rc<Definition>, Vec<Type>),
    /// Only the last element may be a `Vararg`.
    Tuple(Vec<Type>),
    Vararg {
        element: Type,
        count: Option<Type>,
    },
    Variable(Rc<Variable>),
    Where(Rc<Variable>, Type),
    Number(Scalar),
    /// An `Int64` that follows from the sizes of the entry's arguments.
    Size(Polynomial),
    Symbol(Name),
    /// A tuple of values, as in `XRTArray{Float32,(2,3),2}`.
    Values(Vec<Type>),
}

struct Facts {
    /// Free or bound.
    has_variables: bool,
    /// Equality of such types is identity.
    is_canonical: bool,
}

/// Longer `NTuple`s keep their `Vararg`.
const MAX_EXPANDED_TUPLE: i64 = 100_000;

thread_local!(static TABLE: RefCell<Table<TypeKind, Facts>> = RefCell::default());

impl TypeKind {
    fn parts(&self) -> &[Type] {
        match self {
            Self::Union(parts)
            | Self::Named(_, parts)
            | Self::Tuple(parts)
            | Self::Values(parts) => parts,
            _ => &[],
        }
    }

    fn children(&self) -> Vec<&Type> {
        budget::spend(budget::PART + self.parts().len());
        match self {
            Self::Vararg { element, count } => std::iter::once(element).chain(count).collect(),
            Self::Where(variable, body) => vec![&variable.lower, &variable.upper, body],
            _ => self.parts().iter().collect(),
        }
    }
}

impl Type {
    pub fn new(kind: TypeKind) -> Self {
        budget::spend(budget::PART + kind.parts().len());
        TABLE.with_borrow_mut(|table| {
            if let Some(found) = table.get(&kind) {
                return Self(found);
            }
            let children = kind.children();
            let has_variables = matches!(kind, TypeKind::Variable(_) | TypeKind::Where(..))
                || children.iter().any(|child| child.has_variables());
            let is_canonical = !has_variables
                && !matches!(kind, TypeKind::Size(_) | TypeKind::Union(_))
                && children.iter().all(|child| child.0.facts.is_canonical);
            Self(table.insert(kind, Facts { has_variables, is_canonical }))
        })
    }

    pub fn kind(&self) -> &TypeKind {
        &self.0.key
    }

    /// Whether `test` holds for this type, or for any in its parameters and bounds.
    pub fn has_part(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        let parts = match self.kind() {
            TypeKind::Variable(variable) => vec![&variable.upper],
            kind => kind.children(),
        };
        test(self) || parts.into_iter().any(|part| part.has_part(test))
    }

    pub fn has_variables(&self) -> bool {
        self.0.facts.has_variables
    }

    pub fn any() -> Self {
        Self::new(TypeKind::Any)
    }

    pub fn bottom() -> Self {
        Self::new(TypeKind::Union(Vec::new()))
    }

    pub fn named(definition: Rc<Definition>, parameters: Vec<Type>) -> Self {
        Self::new(TypeKind::Named(definition, parameters))
    }

    /// The type with all its parameters free, as `Array` is.
    pub fn generic(definition: &Rc<Definition>) -> Self {
        let parameters = definition.parameters.iter().map(Self::variable).collect();
        Self::named(definition.clone(), parameters).for_all(&definition.parameters)
    }

    pub fn variable(variable: &Rc<Variable>) -> Self {
        Self::new(TypeKind::Variable(variable.clone()))
    }

    pub fn int(value: i64) -> Self {
        Self::new(TypeKind::Number(Scalar::int(value)))
    }

    pub fn size(size: Polynomial) -> Self {
        size.as_constant().map_or_else(|| Self::new(TypeKind::Size(size)), Self::int)
    }

    pub fn array(element: Type, rank: usize) -> Self {
        Self::named(builtins().array.clone(), vec![element, Self::int(rank as i64)])
    }

    pub fn named_tuple(names: &[Name], fields: Vec<Type>) -> Self {
        let names = names.iter().map(|&name| Self::new(TypeKind::Symbol(name))).collect();
        let parameters = vec![Self::new(TypeKind::Values(names)), Self::tuple(fields)];
        Self::named(builtins().named_tuple.clone(), parameters)
    }

    /// `Type{self}`.
    pub fn singleton(&self) -> Self {
        Self::named(builtins().type_of_type.clone(), vec![self.clone()])
    }

    /// `typeof(self)`.
    pub fn own_type(&self) -> Self {
        let [data_type, union, union_all, of_bottom] = &builtins().kinds;
        match self.kind() {
            TypeKind::Union(members) if members.is_empty() => of_bottom.clone(),
            TypeKind::Union(_) => union.clone(),
            TypeKind::Where(..) => union_all.clone(),
            _ => data_type.clone(),
        }
    }

    /// Whether this is what `typeof` gives for some type.
    pub fn is_type_of_types(&self) -> bool {
        builtins().kinds.contains(self)
    }

    pub fn vararg(element: Type, count: Option<Type>) -> Self {
        Self::new(TypeKind::Vararg { element, count })
    }

    pub fn tuple(mut elements: Vec<Type>) -> Self {
        if let Some(last) = elements.last().cloned()
            && let TypeKind::Vararg { element, count: Some(count) } = last.kind()
            && let Some(count @ 0..=MAX_EXPANDED_TUPLE) = count.as_int()
        {
            elements.pop();
            elements.extend(std::iter::repeat_n(element.clone(), count as usize));
        }
        Self::new(TypeKind::Tuple(elements))
    }

    pub fn union(members: impl IntoIterator<Item = Type>) -> Self {
        let mut kept: Vec<Type> = Vec::new();
        let covers = |a: &Type, b: &Type| a == b || (!a.is_open() && b.is_subtype(a));
        for member in members.into_iter().flat_map(|member| member.members().to_vec()) {
            budget::spend(kept.len());
            if !kept.iter().any(|old| covers(old, &member)) {
                kept.retain(|old| !covers(&member, old));
                kept.push(member);
            }
        }
        kept.sort_by_key(|member| member.0.id);
        if kept.len() == 1 { kept.remove(0) } else { Self::new(TypeKind::Union(kept)) }
    }

    /// `self where {variables...}`, leaving out those that it does not mention.
    pub fn for_all(self, variables: &[Rc<Variable>]) -> Self {
        variables.iter().rev().fold(self, |body, variable| match body.kind() {
            TypeKind::Variable(inner) if inner == variable => variable.upper.clone(),
            _ if body.mentions(variable) => Self::new(TypeKind::Where(variable.clone(), body)),
            _ => body,
        })
    }

    /// The first type equal to this one that was asked about. Each evaluation of a `where` makes
    /// new variables, and so another object, which a later pass would not recognise.
    pub fn representative(&self) -> Self {
        thread_local!(static KNOWN: RefCell<Vec<Type>> = RefCell::default());
        if !self.has_variables() {
            return self.clone();
        }
        let is_equal = |known: &&Type| known.is_subtype(self) && self.is_subtype(known);
        KNOWN.with_borrow(|known| known.iter().find(is_equal).cloned()).unwrap_or_else(|| {
            KNOWN.with_borrow_mut(|known| known.push(self.clone()));
            self.clone()
        })
    }

    /// The members of a union; any other type is its own only member.
    pub fn members(&self) -> &[Type] {
        match self.kind() {
            TypeKind::Union(members) => members,
            _ => std::slice::from_ref(self),
        }
    }

    /// What is under the `where`s.
    pub fn body(&self) -> &Type {
        match self.kind() {
            TypeKind::Where(_, body) => body.body(),
            _ => self,
        }
    }

    /// The variables of the `where`s, outermost first.
    pub fn bound_variables(&self) -> Vec<Rc<Variable>> {
        let mut variables = Vec::new();
        let mut current = self;
        while let TypeKind::Where(variable, body) = current.kind() {
            variables.push(variable.clone());
            current = body;
        }
        variables
    }

    pub fn definition(&self) -> Option<&Rc<Definition>> {
        match self.body().kind() {
            TypeKind::Named(definition, _) => Some(definition),
            _ => None,
        }
    }

    pub fn parameters(&self) -> &[Type] {
        match self.body().kind() {
            TypeKind::Named(_, parts) | TypeKind::Tuple(parts) | TypeKind::Values(parts) => parts,
            _ => &[],
        }
    }

    pub fn is_tuple(&self) -> bool {
        matches!(self.body().kind(), TypeKind::Tuple(_))
    }

    pub fn is_named_tuple(&self) -> bool {
        self.definition() == Some(&builtins().named_tuple)
    }

    pub fn is_array(&self) -> bool {
        self.is_subtype(&Self::generic(&builtins().abstract_array))
    }

    /// Whether this is the library's type of that name, or a namesake of the user's.
    pub fn is_named(&self, name: &str) -> bool {
        self.definition().is_some_and(|definition| *definition.name.text() == *name)
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.kind() {
            TypeKind::Number(number) => number.as_int(),
            _ => None,
        }
    }

    pub fn as_size(&self) -> Option<Polynomial> {
        match self.kind() {
            TypeKind::Size(size) => Some(size.clone()),
            _ => self.as_int().map(Polynomial::constant),
        }
    }

    pub fn as_element(&self) -> Option<ElementType> {
        match self.definition()?.category {
            Category::Primitive(element) => Some(element),
            _ => None,
        }
    }

    /// The element type of a real or complex number.
    pub fn as_number(&self) -> Option<ElementType> {
        match self.parameters() {
            [part] if self.is_named("Complex") => match part.as_element()? {
                ElementType::F32 => Some(ElementType::C64),
                ElementType::F64 => Some(ElementType::C128),
                _ => None,
            },
            _ => self.as_element(),
        }
    }

    /// A value standing as a parameter, as against a type.
    pub fn is_value(&self) -> bool {
        use TypeKind::{Number, Size, Symbol, Values};
        matches!(self.kind(), Number(_) | Size(_) | Symbol(_) | Values(_))
    }

    pub fn is_concrete(&self) -> bool {
        budget::spend(1);
        match self.kind() {
            TypeKind::Named(definition, _) => {
                definition.category != Category::Abstract && !self.is_open()
            }
            TypeKind::Tuple(elements) => elements.iter().all(Self::is_concrete),
            _ => false,
        }
    }

    pub fn mentions(&self, variable: &Rc<Variable>) -> bool {
        self.has_variables()
            && match self.kind() {
                TypeKind::Variable(found) => found == variable,
                TypeKind::Where(bound, _) if bound == variable => false,
                kind => kind.children().iter().any(|child| child.mentions(variable)),
            }
    }

    /// Whether it has a variable that none of its own `where`s binds.
    pub fn is_open(&self) -> bool {
        fn visit(part: &Type, bound: &mut Vec<Rc<Variable>>) -> bool {
            if !part.has_variables() {
                return false;
            }
            if let TypeKind::Variable(variable) = part.kind() {
                return !bound.contains(variable);
            }
            let depth = bound.len();
            if let TypeKind::Where(variable, _) = part.kind() {
                bound.push(variable.clone());
            }
            let found = part.kind().children().into_iter().any(|child| visit(child, bound));
            bound.truncate(depth);
            found
        }
        visit(self, &mut Vec::new())
    }

    pub fn substitute(&self, bindings: &[(Rc<Variable>, Type)]) -> Type {
        if !self.has_variables() {
            return self.clone();
        }
        let each = |parts: &[Type]| -> Vec<Type> {
            parts.iter().map(|part| part.substitute(bindings)).collect()
        };
        match self.kind() {
            TypeKind::Variable(variable) => {
                let binding = bindings.iter().rev().find(|(bound, _)| bound == variable);
                binding.map_or(self, |(_, value)| value).clone()
            }
            TypeKind::Where(variable, body) => {
                let (renamed, body) = rebind(variable, body, bindings);
                body.for_all(&[renamed])
            }
            TypeKind::Named(definition, parts) => Self::named(definition.clone(), each(parts)),
            TypeKind::Tuple(parts) => Self::tuple(each(parts)),
            TypeKind::Values(parts) => Self::new(TypeKind::Values(each(parts))),
            TypeKind::Union(parts) => Self::union(each(parts)),
            TypeKind::Vararg { element, count } => Self::new(TypeKind::Vararg {
                element: element.substitute(bindings),
                count: count.as_ref().map(|count| count.substitute(bindings)),
            }),
            _ => self.clone(),
        }
    }

    /// `declared`, written in terms of this type's definition, with this type's parameters.
    pub fn instantiate(&self, declared: &Type) -> Type {
        match self.kind() {
            TypeKind::Named(definition, parameters) if declared.has_variables() => {
                let pairs = definition.parameters.iter().cloned().zip(parameters.iter().cloned());
                declared.substitute(&pairs.collect::<Vec<_>>())
            }
            _ => declared.clone(),
        }
    }

    pub fn supertype(&self) -> Type {
        let declared = self.definition().and_then(|definition| definition.supertype.get());
        declared.map_or_else(Self::any, |declared| {
            self.body().instantiate(declared).for_all(&self.bound_variables())
        })
    }

    /// This type or the supertype of it that `target` defines.
    pub fn as_instance_of(&self, target: &Rc<Definition>) -> Option<Type> {
        let steps = self.definition()?.ancestry().position(|ancestor| ancestor == target)?;
        Some((0..steps).fold(self.clone(), |current, _| current.supertype()))
    }

    pub fn field_names(&self) -> Vec<Name> {
        if self.is_named_tuple() {
            let symbol = |name: &Type| match name.kind() {
                TypeKind::Symbol(name) => Some(*name),
                _ => None,
            };
            return self.parameters()[0].parameters().iter().filter_map(symbol).collect();
        }
        let fields = self.definition().map_or(&[][..], |definition| definition.fields());
        fields.iter().map(|field| field.name).collect()
    }

    pub fn field_types(&self) -> Vec<Type> {
        budget::spend(budget::PART);
        match self.kind() {
            TypeKind::Tuple(elements) => elements.clone(),
            TypeKind::Named(_, parts) if self.is_named_tuple() => parts[1].parameters().to_vec(),
            TypeKind::Named(definition, _) => {
                let fields = definition.fields().iter();
                fields.map(|field| self.instantiate(&field.declared_type)).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Gives `body where variable` a fresh variable, so that nothing in `bindings` is captured.
fn rebind(
    variable: &Rc<Variable>,
    body: &Type,
    bindings: &[(Rc<Variable>, Type)],
) -> (Rc<Variable>, Type) {
    let (lower, upper) = (variable.lower.substitute(bindings), variable.upper.substitute(bindings));
    let is_untouched = lower == variable.lower
        && upper == variable.upper
        && bindings.iter().all(|(bound, value)| bound != variable && !value.mentions(variable));
    if is_untouched && !bindings.is_empty() {
        return (variable.clone(), body.substitute(bindings));
    }
    let renamed = Variable::new(variable.name, lower, upper);
    let mut inner = bindings.to_vec();
    inner.push((variable.clone(), Type::variable(&renamed)));
    (renamed, body.substitute(&inner))
}
