//! The values of code that runs during the build.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use julia_program::Scalar;
use rustc_hash::FxHashSet;

use crate::budget;
use crate::name::Name;
use crate::span::Span;
use crate::syntax::node::Node;
use crate::syntax::tree;
use crate::types::{Category, Type, TypeKind, builtins};
use crate::world::ModuleId;

#[derive(Clone)]
pub enum Value {
    Number(Scalar),
    /// With the place where it was written or made.
    Symbol(Name, Span),
    Text(Rc<str>),
    Type(Type),
    Module(ModuleId),
    /// A struct, a tuple, a named tuple or a function.
    Object(Rc<Object>),
    Array(Rc<Array>),
    Closure(Rc<Closure>),
    /// A function or a module of Base that the evaluator has its own version of.
    Library(Name),
    /// A function of `Core`.
    Intrinsic(Name),
    /// A piece of code that has no `Expr`, and can only be passed on.
    Syntax(Rc<Node>),
    /// What the build cannot know, described. It can be stored, but not looked at.
    Unknown(&'static str),
}

pub struct Object {
    pub julia_type: Type,
    pub fields: RefCell<Vec<Value>>,
    pub span: Span,
}

pub struct Array {
    pub element: Type,
    /// A vector has none, since its length may change.
    pub shape: Option<Vec<usize>>,
    /// Reshaped arrays share these.
    pub items: Rc<RefCell<Vec<Value>>>,
}

pub type Variable = Rc<RefCell<Option<Value>>>;

pub struct Closure {
    pub source: Rc<tree::Closure>,
    pub captures: Vec<Variable>,
    pub module: ModuleId,
}

impl Object {
    pub fn field(&self, index: usize) -> Option<Value> {
        self.fields.borrow().get(index).cloned()
    }

    pub fn position_of(&self, name: Name) -> Option<usize> {
        self.julia_type.field_names().iter().position(|&it| it == name)
    }
}

impl Array {
    pub fn sizes(&self) -> Vec<usize> {
        self.shape.clone().unwrap_or_else(|| vec![self.items.borrow().len()])
    }

    pub fn to_vec(&self) -> Vec<Value> {
        let items = self.items.borrow();
        budget::spend(items.len());
        items.clone()
    }
}

impl Value {
    pub fn nothing() -> Self {
        Self::object(builtins().nothing.clone(), Vec::new(), Span::default())
    }

    pub fn int(value: i64) -> Self {
        Self::Number(Scalar::int(value))
    }

    pub fn bool(value: bool) -> Self {
        Self::Number(Scalar::bool(value))
    }

    pub fn object(julia_type: Type, fields: Vec<Self>, span: Span) -> Self {
        Self::Object(Rc::new(Object { julia_type, fields: RefCell::new(fields), span }))
    }

    pub fn vector(element: Type, items: Vec<Self>) -> Self {
        Self::array(element, &[items.len()], Rc::new(RefCell::new(items)))
    }

    pub fn array(element: Type, sizes: &[usize], items: Rc<RefCell<Vec<Self>>>) -> Self {
        let shape = (sizes.len() != 1).then(|| sizes.to_vec());
        Self::Array(Rc::new(Array { element, shape, items }))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Number(number) = self { number.as_bool() } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Number(number) = self { number.as_int() } else { None }
    }

    pub fn as_type(&self) -> Option<&Type> {
        if let Self::Type(julia_type) = self { Some(julia_type) } else { None }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Object(object) if object.julia_type == builtins().nothing)
    }

    /// The elements of a tuple, or the values of a named one.
    pub fn as_tuple(&self) -> Option<Vec<Self>> {
        let Self::Object(object) = self else { return None };
        let is_tuple = object.julia_type.is_tuple() || object.julia_type.is_named_tuple();
        is_tuple.then(|| object.fields.borrow().clone())
    }

    /// Whether it can itself be changed.
    pub fn has_identity(&self) -> bool {
        match self {
            Self::Object(object) => object
                .julia_type
                .definition()
                .is_some_and(|it| it.category == Category::MutableStruct),
            _ => matches!(self, Self::Array(_)),
        }
    }

    /// Whether it, or anything in it, can be changed.
    pub fn is_mutable(&self) -> bool {
        budget::spend(budget::PART);
        self.has_identity()
            || matches!(self, Self::Object(it) if it.fields.borrow().iter().any(Self::is_mutable))
    }

    /// `===`, where a function of Base has one form.
    pub fn is(&self, other: &Self) -> bool {
        budget::spend(budget::PART);
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Symbol(a, _), Self::Symbol(b, _))
            | (Self::Library(a), Self::Library(b))
            | (Self::Intrinsic(a), Self::Intrinsic(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Type(a), Self::Type(b)) => a == b || a.is_equivalent(b),
            (Self::Module(a), Self::Module(b)) => a == b,
            (Self::Object(a), Self::Object(b)) if self.has_identity() => Rc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => {
                let (ours, theirs) = (a.fields.borrow(), b.fields.borrow());
                a.julia_type == b.julia_type && ours.iter().zip(&*theirs).all(|(a, b)| a.is(b))
            }
            (Self::Array(a), Self::Array(b)) => Rc::ptr_eq(a, b),
            (Self::Closure(a), Self::Closure(b)) => Rc::ptr_eq(a, b),
            (Self::Syntax(a), Self::Syntax(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// It changes when anything in the value does.
    pub fn fingerprint(&self) -> u64 {
        let (mut hasher, mut seen) = (DefaultHasher::new(), FxHashSet::default());
        let mut pending = vec![self.clone()];
        while let Some(value) = pending.pop() {
            budget::spend(budget::PART);
            let parts = match &value {
                Self::Object(object) => &object.fields,
                Self::Array(array) => &*array.items,
                Self::Number(number) => {
                    number.hash(&mut hasher);
                    continue;
                }
                Self::Symbol(name, _) | Self::Library(name) => {
                    name.hash(&mut hasher);
                    continue;
                }
                Self::Text(text) => {
                    text.hash(&mut hasher);
                    continue;
                }
                _ => {
                    value.as_type().hash(&mut hasher);
                    continue;
                }
            };
            if seen.insert(std::ptr::from_ref(parts)) {
                parts.borrow().len().hash(&mut hasher);
                pending.extend(parts.borrow().iter().cloned());
            }
        }
        hasher.finish()
    }

    /// As the parameter of a type.
    pub fn as_parameter(&self) -> Option<Type> {
        Some(match self {
            Self::Type(julia_type) => julia_type.clone(),
            &Self::Number(number) => Type::new(TypeKind::Number(number)),
            &Self::Symbol(name, _) => Type::new(TypeKind::Symbol(name)),
            _ => {
                let parts = self.as_tuple()?;
                Type::new(TypeKind::Values(
                    parts.iter().map(Self::as_parameter).collect::<Option<_>>()?,
                ))
            }
        })
    }
}
