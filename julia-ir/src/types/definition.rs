//! Named types and type variables, which are equal only to themselves.

use std::cell::{Cell, OnceCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use julia_program::ElementType;

use super::Type;
use crate::budget;
use crate::name::Name;

thread_local!(static NEXT_ID: Cell<u32> = const { Cell::new(0) });

fn fresh_id() -> u32 {
    NEXT_ID.replace(NEXT_ID.get() + 1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Abstract,
    Primitive(ElementType),
    Struct,
    MutableStruct,
    /// The type of one generic function.
    Function,
    Closure,
    /// Concrete, with a representation of its own: `Array`, `Symbol`, `NamedTuple`.
    Builtin,
}

pub struct Definition {
    pub id: u32,
    pub name: Name,
    pub category: Category,
    pub parameters: Vec<Rc<Variable>>,
    /// Set after creation, since it may mention the type itself. Unset means `Any`.
    pub supertype: OnceCell<Type>,
    /// Set after creation, likewise.
    pub fields: OnceCell<Vec<Field>>,
}

pub struct Field {
    pub name: Name,
    pub declared_type: Type,
    pub is_mutable: bool,
}

impl Definition {
    pub fn new(name: Name, category: Category, parameters: Vec<Rc<Variable>>) -> Rc<Self> {
        let (supertype, fields) = Default::default();
        Rc::new(Self { id: fresh_id(), name, category, parameters, supertype, fields })
    }

    pub fn with_supertype(self: Rc<Self>, supertype: Type) -> Rc<Self> {
        self.supertype.get_or_init(|| supertype);
        self
    }

    pub fn fields(&self) -> &[Field] {
        self.fields.get().map_or(&[], Vec::as_slice)
    }

    pub fn parent(&self) -> Option<&Rc<Definition>> {
        self.supertype.get()?.definition()
    }

    /// This definition, its supertype's, and so on up to `Any`, which has none.
    pub fn ancestry(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Definition>> {
        std::iter::successors(Some(self), |definition| {
            budget::spend(1);
            definition.parent()
        })
    }
}

pub struct Variable {
    id: u32,
    pub name: Name,
    pub lower: Type,
    pub upper: Type,
}

impl Variable {
    pub fn new(name: Name, lower: Type, upper: Type) -> Rc<Self> {
        Rc::new(Self { id: fresh_id(), name, lower, upper })
    }

    pub fn unbounded(name: &str) -> Rc<Self> {
        Self::new(Name::new(name), Type::bottom(), Type::any())
    }
}

macro_rules! compare_by_id {
    ($($type:ty),*) => {$(
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Eq for $type {}

        impl Hash for $type {
            fn hash<H: Hasher>(&self, state: &mut H) {
                state.write_u32(self.id);
            }
        }
    )*};
}

compare_by_id!(Definition, Variable);
