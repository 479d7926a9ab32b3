//! The typed program that expansion hands to the back ends.
//!
//! Inference has resolved every call and taken every struct, tuple, closure and union apart, so
//! nothing here knows Julia's types. A slot holds one of four things:
//!
//! - a real scalar (a complex number is two);
//! - an array: a reference to mutable storage, and the sizes through which it is seen;
//! - a cell: a mutable reference to one of these four, for a mutable field or a boxed variable;
//! - nothing defined, as the payload of a union's inactive member. It may be passed around and
//!   merged with anything, and is used only on paths that never run.
//!
//! Sizes and dimensions are in Julia's column-major order. Dimension numbers count from 0, but
//! array indices are `Int64`s that count from 1.

use crate::{ElementType, Primitive, Scalar};

macro_rules! index_types {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

index_types! {
    /// An index into [`Program::functions`].
    FunctionId,
    /// An index into [`Program::sites`].
    SiteId,
    /// An index into [`Program::sizes`].
    SizeId,
    /// A value of one function, defined once.
    Slot,
    /// A place to jump to, unique within one function.
    Label,
}

impl Label {
    /// A jump here returns from the function.
    pub const RETURN: Self = Self(0);
}

/// One entry point with all that it calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// The entry's Julia name.
    pub name: String,
    pub functions: Vec<Function>,
    pub entry: FunctionId,
    /// Each fills one slot of the entry, or two if complex: the real part, then the imaginary.
    pub parameters: Vec<Parameter>,
    /// Each takes one value that the entry returns, or two if complex.
    pub results: Vec<ValueType>,
    pub handles: Vec<ReturnedHandle>,
    pub nestings: Nestings,
    pub sizes: Vec<ArgumentSize>,
    /// Functions without parameters: the constants, and the other statements at top level. They run
    /// in this order, once, before the entry.
    pub globals: Vec<FunctionId>,
    pub state: StateUse,
    pub sites: Vec<Site>,
    /// If there are none, the program is one module on the device, for as long as its sizes allow.
    pub host_needs: Vec<HostNeed>,
}

/// Where a program's globals come from. All programs of a block that share them have the same
/// functions and globals, so that they agree on the types of what they share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StateUse {
    /// Nothing could tell if they were computed again, even by a region.
    #[default]
    None,
    /// It computes them, and leaves them to later calls.
    Starts,
    /// It finds them as the last call left them.
    Resumes,
}

/// Why a line cannot be part of one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostNeed {
    pub reason: Reason,
    pub site: Option<SiteId>,
}

/// What the analyses find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    SizeDependsOnValues,
    SizeFromMutableState,
    RecursionDependsOnValues,
    KeepsState,
    MutatesElement,
    ComparesElement,
    MutatesStoredArray,
    MayTieElements,
    Resizes,
    References,
    Catches,
    Strings,
    BigNumbers,
    System,
}

/// The parameters and results that are arrays of arrays, as those of a handle may be. Each crosses as
/// one array, whose inner dimensions come first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nestings {
    pub parameters: Vec<Nested>,
    pub results: Vec<Nested>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nested {
    pub position: usize,
    /// Of each level, from the outermost.
    pub ranks: Vec<usize>,
}

impl Nested {
    /// The ranks of the levels at this position, if there are several.
    pub fn at(all: &[Self], position: usize) -> Option<&[usize]> {
        all.iter().find(|it| it.position == position).map(|it| &it.ranks[..])
    }

    /// The same for any value of this type. A scalar has none.
    pub fn levels<'a>(all: &'a [Self], position: usize, ty: &'a ValueType) -> &'a [usize] {
        Self::at(all, position).unwrap_or(ty.rank.as_slice())
    }
}

/// The results that make up one handle, which remembers those of them that are one array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReturnedHandle {
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueType {
    pub element: ElementType,
    /// `None` for a scalar.
    pub rank: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub value_type: ValueType,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Only the device sees the value.
    Plain,
    /// A scalar that decides a size: graph building reads it, so it joins the cache key.
    Static,
    /// An array that the entry writes to.
    Mutated,
}

/// One dimension of one of [`Program::parameters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArgumentSize {
    pub parameter: usize,
    pub dimension: usize,
}

/// A line of the user's own Julia.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: String,
    pub line: u32,
    pub function: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// The arguments arrive in the slots below this number.
    pub parameter_count: u32,
    pub slot_count: u32,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Slot(Slot),
    Constant(Scalar),
    /// An `Int64`, readable in every function.
    Size(SizeId),
    Undefined,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub end: End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    /// Leaves every construct up to the enclosing one that has this label.
    Jump(Label, Vec<Operand>),
    Throw(Throw),
    /// Control never gets here: the last statement always throws or jumps further out.
    Unreachable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Throw {
    /// The name of the exception's type.
    pub exception: String,
    pub message: Vec<Piece>,
    pub site: Option<SiteId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// A scalar, printed as Julia prints it. On the host, also the bytes of a string.
    Value(Operand),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub results: Vec<Slot>,
    pub action: Action,
    /// `None` in the prelude, whose work is credited to the user's line that called it.
    pub site: Option<SiteId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Primitive(Primitive, Vec<Operand>),
    Call(FunctionId, Vec<Operand>),
    /// What the function at this index of [`Program::globals`] returned.
    Global(u32),
    /// A jump to `label` from either arm gives the statement's results.
    If {
        label: Label,
        condition: Operand,
        then_block: Block,
        else_block: Block,
    },
    /// A jump to `label` from the body gives the statement's results.
    Scope {
        label: Label,
        body: Block,
    },
    /// Like `Scope`, but goes on in `handler` if `body` throws.
    Try {
        label: Label,
        body: Block,
        handler: Block,
    },
    Loop(Box<Loop>),
    Map(Box<Map>),
}

/// `while condition; body; end`. Its results are the last values of the carried slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    /// Visible in `condition` and in `body`.
    pub carried: Vec<Slot>,
    pub initial: Vec<Operand>,
    /// Ends by jumping to `test` with one `Bool`, and jumps nowhere else outside itself. It may
    /// throw and mutate. The slots that it defines are not visible in `body`.
    pub condition: Block,
    /// May also jump to a label outside the loop.
    pub body: Block,
    pub test: Label,
    /// A jump here, with the carried values, tests the condition again.
    pub repeat: Label,
    /// A jump here, with the carried values, leaves the loop.
    pub leave: Label,
    /// A size depends on this loop, so graph building runs it trip by trip for as long as it
    /// knows the condition.
    pub unroll: bool,
    /// The user has asked for threads. It carries only a counter, which goes from 1 by 1 for as long
    /// as the condition's one statement finds it `LessOrEqual` to a fixed count.
    pub is_threaded: bool,
}

/// Builds fresh arrays from the value of `body` at every index, as if in column-major order.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// No size is negative. There may be none, for an array of rank 0.
    pub sizes: Vec<Operand>,
    /// One for each size.
    pub indices: Vec<Slot>,
    /// Ends by jumping to `label` with one value for each result, and jumps nowhere else outside
    /// itself. It may throw, and may mutate what was made outside it.
    pub body: Block,
    pub label: Label,
    /// What the body gives. An array's sizes come before `sizes` in the result.
    pub elements: Vec<ValueType>,
    /// A size inside the body depends on the indices, so graph building visits each one in turn.
    pub unroll: bool,
}
