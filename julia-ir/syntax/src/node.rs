//! The surface tree: Julia as written, in one uniform shape so that macros can rewrite it.

use std::rc::Rc;

use julia_program::Scalar;

use super::tree::{Import, TypeKind};
use crate::budget;
use crate::name::Name;
use crate::span::Span;

#[derive(Debug)]
pub struct Node {
    pub head: Head,
    pub parts: Vec<Node>,
    pub span: Span,
}

// Copies of what holds copies grow exponentially.
impl Clone for Node {
    fn clone(&self) -> Self {
        budget::spend(budget::EXPRESSION);
        Self::new(self.head.clone(), self.parts.clone(), self.span)
    }
}

/// Each comment lists the node's parts.
#[derive(Clone, Debug)]
pub enum Head {
    Nothing,
    Number(Scalar),
    Symbol(Name),
    Text(Rc<str>),
    Name(Name),
    Base(Name),
    /// A name that no local hides.
    Global(Name),
    /// A value that lowering has already computed.
    Temporary(VariableId),
    /// `end` in an index.
    Last,
    /// `begin` in an index.
    First,
    /// What it is, and the way round.
    Unsupported(Rc<(String, String)>),
    /// `pieces...`
    Interpolation,
    /// `operand`
    Dollar,
    /// `arguments...`, with a name such as `twice` or `M.twice`.
    Macro(Name),
    /// `signature, body`
    MacroDefinition,
    /// `operands...`: what `$` puts in each hole of the quoted code.
    Quote(Rc<Node>),
    Hole(usize),
    /// `signature, generator`: the body of a `@generated` method.
    Generated,
    /// `text, target`
    Documented,

    /// `callee, arguments...`
    Call,
    /// `callee, arguments...`
    DotCall,
    /// `operator`
    DotOperator,
    /// `type, arguments...`
    New,
    /// `name, value`
    Keyword,
    /// What follows the semicolon in a list.
    Parameters,
    /// `value`
    Splat,
    Tuple,
    /// `array, indices...`
    Index(Access),
    /// `object`
    Property(Name),
    /// `object, name`, as in `object.$name`.
    Field,
    /// `head, parameters...`
    Curly,
    /// `value, type`, or `type` alone.
    Annotation,
    /// `body, variables...`
    Where,
    /// `operand, operator, operand, ...`
    Comparison,
    And,
    Or,
    IsDefined(Name),

    /// `arguments...` of a function of `Base` that builds one layer of a generator.
    Lazy(Name),
    /// `tuple of parameters, body`: a closure of a generator.
    Stage,
    /// `generator`: what the stage of an outer `for` returns.
    Inner,
    /// `generator`, or `type, generator`.
    Comprehension,

    /// `target, value`
    Assign,
    /// `target, value`
    DotAssign,
    /// `target, value`, with the operator.
    Update(Name),
    /// `target, value`, with the operator.
    DotUpdate(Name),
    /// `signature, body`, or `name` alone.
    Method,
    /// `signature, body`, where the signature has a tuple in place of a call.
    Lambda,

    Block,
    /// `condition, then, else`
    If,
    /// `condition, body`
    While,
    /// `bindings..., body`
    For,
    /// `target, iterable`
    Binding,
    /// `name`
    Outer,
    /// `bindings..., body`
    Let,
    /// `body, name or nothing, handler`
    Catch,
    /// `body, cleanup`
    Finally,
    /// `value`
    Return,
    Break,
    Continue,
    Goto(Name),
    Label(Name),
    /// `body`: a loop that only `break` ends, and that is no scope.
    Repeat,
    /// `declarations...`
    Declare(Declaration),

    /// `signature, members...`
    Type(TypeKind),
    /// `statements...`
    Module(Name),
    /// `statements...` of an included file.
    Included,
    /// `names...`: one for each name that starts with `$`.
    Import(Rc<Import>),
    /// `names...`
    Export,
    /// A definition that means nothing to us, such as `public f`.
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Get,
    View,
    MaybeView,
    DotView,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declaration {
    Local,
    Global,
    Const,
}

/// A variable of one definition, the same in its owner and in the closures that capture it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub usize);

impl Node {
    pub fn new(head: Head, parts: Vec<Node>, span: Span) -> Self {
        Self { head, parts, span }
    }

    pub fn leaf(head: Head, span: Span) -> Self {
        Self::new(head, Vec::new(), span)
    }

    pub fn named(name: &str, span: Span) -> Self {
        Self::leaf(Head::Name(Name::new(name)), span)
    }

    pub fn base(name: &str, span: Span) -> Self {
        Self::leaf(Head::Base(Name::new(name)), span)
    }

    pub fn int(value: usize, span: Span) -> Self {
        Self::leaf(Head::Number(Scalar::int(value as i64)), span)
    }

    pub fn unsupported(what: &str, instead: &str, span: Span) -> Self {
        Self::leaf(Head::Unsupported(Rc::new((what.into(), instead.into()))), span)
    }

    pub fn prefixed(head: Head, first: Node, mut rest: Vec<Node>, span: Span) -> Self {
        rest.insert(0, first);
        Self::new(head, rest, span)
    }

    pub fn base_call(name: &str, arguments: Vec<Node>, span: Span) -> Self {
        Self::prefixed(Head::Call, Self::base(name, span), arguments, span)
    }

    /// `Val{value}()`
    pub fn val(value: Node) -> Self {
        let span = value.span;
        let curly = Self::new(Head::Curly, vec![Self::base("Val", span), value], span);
        Self::new(Head::Call, vec![curly], span)
    }

    pub fn take(&mut self) -> Self {
        let nothing = Self::leaf(Head::Nothing, self.span);
        std::mem::replace(self, nothing)
    }

    pub fn view(&self) -> (&Head, &[Node]) {
        (&self.head, &self.parts)
    }

    pub fn name(&self) -> Option<Name> {
        match self.head {
            Head::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Also if a macro has written the name, and so marked it or made it global.
    pub fn is_named(&self, text: &str) -> bool {
        let (Head::Name(name) | Head::Global(name)) = self.head else { return false };
        name.text().strip_prefix(text).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
    }

    pub fn is_splat(&self) -> bool {
        matches!(self.head, Head::Splat)
    }

    pub fn contains(&self, test: &impl Fn(&Node) -> bool) -> bool {
        budget::spend(budget::PART);
        test(self) || self.parts.iter().any(|part| part.contains(test))
    }

    pub fn mentions(&self, name: Name) -> bool {
        self.contains(&|node| node.name() == Some(name))
    }

    /// The `f(x)` of `f(x)::T where T`.
    pub fn signature_core(&self) -> &Node {
        match self.view() {
            (Head::Where, [inner, ..]) => inner.signature_core(),
            (Head::Annotation, [inner, _]) => inner,
            _ => self,
        }
    }

    /// The name that a `Method` defines, if it is a plain one.
    pub fn method_name(&self) -> Option<Name> {
        let (Head::Method, [signature, ..]) = self.view() else { return None };
        match signature.signature_core().view() {
            (Head::Call, [callee, ..]) => callee.name(),
            _ => signature.name(),
        }
    }

    /// Visits each variable that this target binds, with the type declared for it.
    pub fn each_bound<'a>(&'a self, visit: &mut impl FnMut(Name, Span, Option<&'a Node>)) {
        match self.view() {
            (&Head::Name(name), _) if !is_discard(name) => visit(name, self.span, None),
            (Head::Annotation, [target, declared]) => match target.name() {
                Some(name) if !is_discard(name) => visit(name, target.span, Some(declared)),
                _ => target.each_bound(visit),
            },
            (Head::Tuple | Head::Parameters | Head::Splat, parts) => {
                parts.iter().for_each(|part| part.each_bound(visit));
            }
            _ => {}
        }
    }

    /// Visits each assigned name at any depth, whatever scope it belongs to.
    pub fn each_assigned(&self, visit: &mut impl FnMut(Name)) {
        budget::spend(budget::PART);
        if let (Head::Assign | Head::Update(_) | Head::Outer, [target, ..]) = self.view() {
            target.each_bound(&mut |name, _, _| visit(name));
        }
        self.parts.iter().for_each(|part| part.each_assigned(visit));
    }

    pub fn assigns(&self, name: Name) -> bool {
        let mut found = false;
        self.each_assigned(&mut |assigned| found |= assigned == name);
        found
    }
}

/// `_`, `__` and so on.
pub fn is_discard(name: Name) -> bool {
    name.text().bytes().all(|byte| byte == b'_')
}
