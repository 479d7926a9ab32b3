//! The core language: Julia with its sugar removed and its variables resolved.

use std::rc::Rc;

use julia_program::Scalar;

use super::Deferred;
use super::node::Node;
pub use super::statement::Statement;
use crate::name::Name;
use crate::span::Span;

/// A top-level definition.
#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    pub documentation: Option<String>,
}

#[derive(Debug)]
pub enum ItemKind {
    /// One method. Each default argument adds another, which calls the function again.
    Method {
        owner: Owner,
        function: Rc<Function>,
    },
    /// `function f end`.
    Function(Name),
    /// `struct`, `mutable struct` or `abstract type`.
    Type(Rc<TypeDefinition>),
    /// Anything that is no definition, such as `const name = value` or a loop.
    Statement(Rc<Statement>),
    /// A global that some function assigns.
    Shared(Name),
    /// One module path of a `using` or an `import`.
    Import(Import),
    Export(Vec<(Name, Span)>),
    Module {
        name: Name,
        items: Vec<Item>,
    },
}

/// Whose method this is.
#[derive(Debug)]
pub enum Owner {
    /// `f(x)` or `Base.:+(a, b)`: the modules, then the name of a function or of a type.
    Path(Vec<Name>),
    /// `(layer::Dense)(x)` or `Point{T}(x)`: `Function::callee` has the type, here `Dense` or
    /// `Type{Point{T}}`.
    Callee,
}

#[derive(Clone, Debug)]
pub struct Import {
    /// `using`, as against `import`.
    pub is_using: bool,
    /// The number of leading dots.
    pub dots: usize,
    pub path: Vec<Name>,
    /// `import A as B`.
    pub alias: Option<Name>,
    /// What follows the colon: each name, and the name that it gets here.
    pub names: Option<Vec<(Name, Name)>>,
}

#[derive(Debug)]
pub struct TypeDefinition {
    pub name: Name,
    pub kind: TypeKind,
    /// The scope of the expressions below.
    pub locals: Vec<Local>,
    pub parameters: Vec<TypeVariable>,
    pub supertype: Option<Expr>,
    pub fields: Vec<Field>,
    /// If so there are no default constructors, and the inner ones follow as methods.
    pub has_inner_constructors: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Abstract,
    Struct,
    MutableStruct,
}

#[derive(Debug)]
pub struct Field {
    pub name: Name,
    pub declared_type: Option<Expr>,
    pub is_const: bool,
}

/// `lower <: T <: upper`. Each variable's bounds may mention those before it.
#[derive(Debug)]
pub struct TypeVariable {
    pub local: LocalId,
    pub lower: Option<Expr>,
    pub upper: Option<Expr>,
}

/// An index into the `locals` of the enclosing function or type definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

#[derive(Debug)]
pub struct Local {
    /// Temporaries start with `#`.
    pub name: Name,
    pub span: Span,
    /// Closures share this variable by reference. Set in the owner and in each closure.
    pub is_boxed: bool,
}

#[derive(Debug)]
pub struct Function {
    /// For messages. Anonymous functions are `#anonymous`, and generators `#generator`.
    pub name: Name,
    /// The signature.
    pub span: Span,
    pub locals: Vec<Local>,
    /// The called object itself.
    pub callee: Parameter,
    pub parameters: Vec<Parameter>,
    /// The last parameter is `rest...`; its declared type is that of each element.
    pub is_variadic: bool,
    pub keywords: Vec<KeywordParameter>,
    /// `; rest...`.
    pub other_keywords: Option<LocalId>,
    /// The `where` clauses, outermost first.
    pub type_variables: Vec<TypeVariable>,
    /// In a closure, the locals that receive `Closure::captures`, in that order.
    pub captured: Vec<LocalId>,
    /// Dispatch needs the signature of every method of a name, and then runs few of them.
    pub body: Deferred<Expr>,
}

#[derive(Debug)]
pub struct Parameter {
    pub local: LocalId,
    pub declared_type: Option<Expr>,
}

#[derive(Debug)]
pub struct KeywordParameter {
    pub name: Name,
    pub parameter: Parameter,
    /// May read the parameters before it.
    pub default: Option<Expr>,
}

/// An anonymous function, or a local function with all its methods.
#[derive(Debug)]
pub struct Closure {
    pub name: Name,
    pub span: Span,
    /// Locals of the enclosing function. A local function reaches itself through `callee`.
    pub captures: Vec<LocalId>,
    /// Variables that are assigned later, and that this closure copies all the same because it is
    /// written directly as an argument. Inference shares them if the call keeps the closure.
    pub borrowed: Vec<LocalId>,
    pub methods: Vec<Rc<Function>>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Nothing,
    Number(Scalar),
    Symbol(Name),
    Text(Rc<str>),
    Local(LocalId),
    /// A name in the enclosing module.
    Global(Name),
    /// A name in `Base`, whatever the user has defined.
    Base(Name),
    /// Its value is the assigned one.
    Assign(LocalId, Box<Expr>),
    /// Likewise, for a name in the enclosing module.
    AssignGlobal(Name, Box<Expr>),
    /// Whether the local has a value.
    IsDefined(LocalId),
    IsGlobalDefined(Name),
    Call(Box<Call>),
    Tuple(Vec<Argument>),
    NamedTuple(Vec<Keyword>),
    /// `object.name`, where the object may be a module.
    Property(Box<Expr>, Name),
    /// `head{parameters...}`.
    Curly(Box<Expr>, Vec<Argument>),
    /// `body where variables`, outermost first. `Vector{<:Real}` becomes one too.
    Where(Vec<TypeVariable>, Box<Expr>),
    /// `new(arguments...)`, with the type that it builds: `Point`, or `Point{T}` for `new{T}`.
    New(Box<Expr>, Vec<Argument>),
    Closure(Rc<Closure>),
    /// Its value is the last expression's, or `nothing`.
    Block(Vec<Expr>),
    /// The locals start undefined each time that `body` is entered, and are dead after it.
    Scope(Vec<LocalId>, Box<Expr>),
    /// Also `?:`, `a && b` (`if a; b else false end`), `||` and chained comparisons.
    If {
        condition: Box<Expr>,
        then_branch: Box<Expr>,
        else_branch: Box<Expr>,
    },
    Loop(Box<Loop>),
    /// The variables that `body` assigns are boxed, so the handler sees every assignment.
    Catch {
        body: Box<Expr>,
        /// Gets what `Core.caught` and `Core.rethrow` take.
        token: LocalId,
        handler: Box<Expr>,
    },
    /// Likewise. The cleanup runs however the body is left.
    Finally(Box<Expr>, Box<Expr>),
    Break,
    Continue,
    Return(Box<Expr>),
    /// Quoted code, and what fills its holes.
    Quote(Rc<Node>, Vec<Argument>),
    /// The body of a `@generated` method: the signature, and the code that gives the real body.
    Generated(Rc<Node>, Box<Expr>),
    /// Valid Julia outside the subset: an error if inference reaches it.
    Unsupported {
        what: String,
        instead: String,
    },
}

#[derive(Debug)]
pub struct Loop {
    pub head: LoopHead,
    pub body: Expr,
    /// The locals declared outside the loop that it assigns, in ascending order.
    pub assigned: Vec<LocalId>,
}

#[derive(Debug)]
pub enum LoopHead {
    /// The condition assigns only temporaries in a `Scope` of its own, and never jumps. Any other
    /// moves into the body of a `while true`.
    While(Expr),
    /// `element` is a fresh temporary, which the body assigns to the loop's variables.
    For { element: LocalId, iterable: Expr },
}

#[derive(Debug)]
pub struct Call {
    pub callee: Expr,
    pub arguments: Vec<Argument>,
    pub keywords: Vec<Keyword>,
}

#[derive(Debug)]
pub struct Argument {
    pub value: Expr,
    pub is_splat: bool,
}

#[derive(Debug)]
pub enum Keyword {
    Named(Name, Expr),
    Splat(Expr),
}

/// What a `julia!` block that ends in an expression computes.
#[derive(Debug)]
pub struct Inline {
    /// Has one parameter for each Rust variable.
    pub function: Rc<Function>,
    /// Each `$name`, at its first use, spelled as in the source.
    pub variables: Vec<(String, Span)>,
}
