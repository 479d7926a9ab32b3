//! What inference knows about a value, and where the rest of it lives in the typed program.
//!
//! A value is taken apart into *leaves*: the scalars, arrays and cells that exist at run time. A
//! constant, a type or a function has none, and a struct has those of its fields.

mod describe;
pub mod format;
mod join;
mod placed;

use std::cell::RefCell;
use std::rc::Rc;

use julia_program::{ElementType, Scalar, Style, ValueType};

pub use self::describe::describe_size_tuple;
pub use self::placed::{Origin, Value, first_dead, knowns_of, leaves_of};
use crate::budget;
use crate::intern::{Interned, Table};
use crate::name::Name;
use crate::polynomial::Polynomial;
use crate::span::Span;
use crate::types::{Type, builtins};
use crate::world::ModuleId;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Abstract(Interned<Kind, Facts>);

/// One size of an array, if it is known.
pub type Extent = Option<Polynomial>;

#[derive(PartialEq, Eq, Hash)]
pub enum Kind {
    /// The result of what never returns.
    Never,
    /// The result of an error that has been reported. It lets inference go on to find more.
    Failed,
    /// A variable that has not been assigned.
    Unset,
    Constant(Scalar),
    /// An `Int64` that follows from the sizes of the entry's arguments. One leaf.
    Size(Polynomial),
    /// One leaf.
    Scalar(ElementType),
    Type(Type),
    Symbol(Name),
    Module(ModuleId),
    /// A string, with the leaves of the run-time values in it.
    Text(Vec<TextPart>),
    /// Also a tuple, a named tuple, a function or a closure.
    Struct(Type, Vec<Abstract>),
    /// One array for each leaf of the element, and at least one.
    Array {
        element: Abstract,
        sizes: Vec<Extent>,
    },
    /// A mutable field or a boxed variable: one cell for each leaf of the content.
    Cell {
        key: CellKey,
        content: Abstract,
    },
    /// An element or a field that is held by reference. Its one leaf is a box, and what boxes of
    /// this place hold is an assumption. So a value can contain others of its own type.
    Boxed {
        place: Place,
        declared: Type,
    },
    /// A tag, then the leaves of every member.
    Union(Vec<Abstract>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum TextPart {
    Literal(Rc<str>),
    Number(Abstract),
    /// A number or an array as `show` writes it, with all its leaves.
    Shown(Abstract),
    /// Likewise a number, as in the columns of a matrix.
    Styled(Abstract, Style),
    /// A conversion of `@printf`, and a tuple of what it takes, with all its leaves.
    Converted(Rc<str>, Abstract),
    /// Text that only the run knows. Its one leaf is a vector of bytes that nothing writes to.
    Bytes {
        is_escaped: bool,
    },
    /// Stands for a value in an error's message, but is not what Julia would print.
    Unprintable(Rc<str>),
}

impl TextPart {
    pub fn leaf_count(&self) -> usize {
        match self {
            Self::Number(value)
            | Self::Shown(value)
            | Self::Styled(value, _)
            | Self::Converted(_, value) => value.leaf_count(),
            Self::Bytes { .. } => 1,
            Self::Literal(_) | Self::Unprintable(_) => 0,
        }
    }
}

/// Cells with one key hold one kind of content.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CellKey {
    pub place: Place,
    pub first_content: Abstract,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Field(Type, usize),
    Variable(Span),
    /// Of a variable that a closure shares before it has a value, in calls with these argument types.
    CapturedEarly(Span, Vec<Type>),
    /// By its index among the world's variables.
    Global(usize),
    /// Of any array with this element type.
    Element(Type),
    /// Of the arrays of `Any` that this call makes.
    ElementMadeAt(Span),
    Exception,
    RandomState,
}

struct Facts {
    julia_type: Type,
    leaf_count: usize,
    /// The size of the value written out in full, which sharing can make exponential.
    weight: usize,
    has_open_type: bool,
}

thread_local!(static TABLE: RefCell<Table<Kind, Facts>> = RefCell::default());

impl Kind {
    pub fn parts(&self) -> &[Abstract] {
        match self {
            Self::Struct(_, parts) | Self::Union(parts) => parts,
            Self::Array { element: part, .. } | Self::Cell { content: part, .. } => {
                std::slice::from_ref(part)
            }
            _ => &[],
        }
    }

    /// What hashing or copying it costs.
    pub fn length(&self) -> usize {
        let length = |part: &TextPart| match part {
            TextPart::Literal(text) | TextPart::Unprintable(text) => 1 + text.len() / 8,
            _ => 1,
        };
        match self {
            Self::Text(parts) => budget::PART * parts.iter().map(length).sum::<usize>(),
            _ => self.parts().len(),
        }
    }

    fn facts(&self) -> Facts {
        let total = |measure: fn(&Abstract) -> usize| {
            self.parts().iter().map(measure).fold(0, usize::saturating_add)
        };
        let inner = total(Abstract::leaf_count);
        let (julia_type, leaf_count) = match self {
            Self::Never | Self::Failed | Self::Unset => (Type::bottom(), 0),
            Self::Constant(scalar) => (builtins().primitive(scalar.element), 0),
            Self::Size(_) => (builtins().primitive(ElementType::I64), 1),
            Self::Scalar(element) => (builtins().primitive(*element), 1),
            Self::Type(value) => (value.singleton(), 0),
            Self::Symbol(_) => (builtins().symbol.clone(), 0),
            Self::Module(_) => (builtins().module.clone(), 0),
            Self::Text(parts) => {
                (builtins().string.clone(), parts.iter().map(TextPart::leaf_count).sum())
            }
            Self::Struct(julia_type, _) => (julia_type.clone(), inner),
            Self::Array { element, sizes } => {
                (Type::array(element.julia_type().clone(), sizes.len()), inner.max(1))
            }
            Self::Cell { content, .. } => (content.julia_type().clone(), inner),
            Self::Boxed { declared, .. } => (declared.clone(), 1),
            Self::Union(members) => {
                (Type::union(members.iter().map(|m| m.julia_type().clone())), inner + 1)
            }
        };
        let has_open_type = match self {
            Self::Union(_) => true,
            Self::Struct(julia_type, fields) => {
                fields.iter().any(Abstract::has_open_type)
                    && (julia_type.is_tuple() || julia_type.is_named_tuple())
            }
            _ => false,
        };
        Facts { julia_type, leaf_count, weight: total(Abstract::weight) + 1, has_open_type }
    }
}

impl Abstract {
    pub fn new(kind: Kind) -> Self {
        budget::spend(budget::PART + kind.length());
        if let Some(found) = TABLE.with_borrow(|table| table.get(&kind)) {
            return Self(found);
        }
        let facts = kind.facts();
        Self(TABLE.with_borrow_mut(|table| table.insert(kind, facts)))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.key
    }

    pub fn julia_type(&self) -> &Type {
        &self.0.facts.julia_type
    }

    pub fn leaf_count(&self) -> usize {
        self.0.facts.leaf_count
    }

    pub fn weight(&self) -> usize {
        self.0.facts.weight
    }

    /// A union, or a tuple with one inside: only a run-time test tells its Julia type.
    pub fn has_open_type(&self) -> bool {
        self.0.facts.has_open_type
    }

    pub fn scalar(element: ElementType) -> Self {
        Self::new(Kind::Scalar(element))
    }

    pub fn tuple(fields: Vec<Abstract>) -> Self {
        Self::new(Kind::Struct(Type::tuple(types_of(&fields)), fields))
    }

    /// A struct like `template`. The type of a tuple follows its new fields.
    pub fn structure(template: &Type, fields: Vec<Abstract>) -> Self {
        if template.is_tuple() {
            return Self::tuple(fields);
        }
        let julia_type = match template.is_named_tuple() {
            true => Type::named_tuple(&template.field_names(), types_of(&fields)),
            false => template.clone(),
        };
        Self::new(Kind::Struct(julia_type, fields))
    }

    /// The members of a union; anything else is its own only member.
    pub fn members(&self) -> &[Abstract] {
        match self.kind() {
            Kind::Union(members) => members,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether `test` holds for this value or for anything inside it.
    pub fn contains(&self, test: &dyn Fn(&Abstract) -> bool) -> bool {
        budget::spend(budget::PART);
        test(self) || self.kind().parts().iter().any(|part| part.contains(test))
    }

    /// Whether it, or anything inside it, may be a number of several types.
    pub fn has_several_number_types(&self) -> bool {
        let is_number = |it: &&Abstract| it.julia_type().is_subtype(&builtins().number);
        self.contains(&|part| {
            matches!(part.kind(), Kind::Union(members) if members.iter().filter(is_number).count() > 1)
        })
    }

    pub fn has_cells(&self) -> bool {
        self.contains(&|part| matches!(part.kind(), Kind::Cell { .. }))
    }

    pub fn is_boxed(&self) -> bool {
        matches!(self.kind(), Kind::Boxed { .. })
    }

    pub fn element_type(&self) -> Option<ElementType> {
        match self.kind() {
            Kind::Constant(scalar) => Some(scalar.element),
            Kind::Size(_) => Some(ElementType::I64),
            Kind::Scalar(element) => Some(*element),
            _ => None,
        }
    }

    pub fn as_extent(&self) -> Extent {
        match self.kind() {
            Kind::Constant(scalar) => scalar.as_int().map(Polynomial::constant),
            Kind::Size(size) => Some(size.clone()),
            _ => None,
        }
    }

    /// An `Int64`.
    pub fn from_extent(extent: Extent) -> Self {
        match extent {
            None => Self::scalar(ElementType::I64),
            Some(size) => Self::new(match size.as_constant() {
                Some(constant) => Kind::Constant(Scalar::int(constant)),
                None => Kind::Size(size),
            }),
        }
    }

    /// The type of each leaf. A cell counts as what it holds.
    pub fn leaf_types(&self) -> Vec<ValueType> {
        budget::spend(budget::PART);
        let scalar = |element| ValueType { element, rank: None };
        let inner = || self.kind().parts().iter().flat_map(Self::leaf_types);
        match self.kind() {
            Kind::Size(_) => vec![scalar(ElementType::I64)],
            Kind::Scalar(element) => vec![scalar(*element)],
            Kind::Boxed { .. } => vec![scalar(ElementType::U64)],
            Kind::Union(_) => std::iter::once(scalar(ElementType::I64)).chain(inner()).collect(),
            Kind::Array { element, sizes } => {
                let extend = |leaf: ValueType| ValueType {
                    rank: Some(leaf.rank.unwrap_or(0) + sizes.len()),
                    ..leaf
                };
                element.stored_types().into_iter().map(extend).collect()
            }
            _ => inner().collect(),
        }
    }

    /// For each leaf, the ranks of the arrays that it lies in, from the outermost.
    pub fn leaf_ranks(&self) -> Vec<Vec<usize>> {
        match self.kind() {
            Kind::Array { element, sizes } => {
                let mut leaves = element.leaf_ranks();
                leaves.resize(leaves.len().max(1), Vec::new());
                leaves.iter_mut().for_each(|ranks| ranks.insert(0, sizes.len()));
                leaves
            }
            Kind::Struct(_, fields) => fields.iter().flat_map(Self::leaf_ranks).collect(),
            _ => self.leaf_types().iter().map(|it| Vec::from_iter(it.rank)).collect(),
        }
    }

    /// What an array stores for such an element. One with no leaves still needs its sizes kept.
    pub fn stored_types(&self) -> Vec<ValueType> {
        match self.leaf_count() {
            0 => vec![ValueType { element: ElementType::Bool, rank: None }],
            _ => self.leaf_types(),
        }
    }
}

fn types_of(values: &[Abstract]) -> Vec<Type> {
    values.iter().map(|value| value.julia_type().clone()).collect()
}
