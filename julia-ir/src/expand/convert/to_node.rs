//! From `Expr`s to nodes. Names get their marks, and the user's macros are expanded, on the way.

use super::{ACCESSES, Expression};
use crate::budget;
use crate::expand::Expander;
use crate::expand::evaluate::{Outcome, Value};
use crate::expand::hygiene::marked;
use crate::limits;
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::node::{Head, Node};
use crate::syntax::tree::TypeKind;
use crate::syntax::{self, sugar};

/// Where a piece of code stands.
#[derive(Clone, Copy, Default)]
pub(in crate::expand) struct Context {
    /// The expansion that its names belong to.
    pub mark: Option<usize>,
    /// The quotes around it.
    pub quotes: usize,
    pub keeps_macros: bool,
    /// It is only to be printed.
    pub is_shown: bool,
}

impl Context {
    pub fn marked(mark: usize) -> Self {
        Self { mark: Some(mark), ..Self::default() }
    }

    pub fn shown() -> Self {
        Self { is_shown: true, ..Self::default().inert() }
    }

    /// Within a `QuoteNode`, which no `$` leads out of.
    pub fn inert(self) -> Self {
        Self { quotes: usize::MAX / 2, ..self }
    }

    pub(super) fn name(self, name: Name) -> Name {
        if self.quotes == 0 { marked(name, self.mark) } else { name }
    }
}

impl Expander<'_> {
    /// The node of code that has no hygiene: what `eval` is given, or a generator gives.
    pub(in crate::expand) fn code(&mut self, value: &Value) -> Outcome<Node> {
        self.node(value, Context::default(), self.span)
    }

    /// `outer` is the place of whatever has none of its own.
    pub(in crate::expand) fn node(
        &mut self,
        value: &Value,
        context: Context,
        outer: Span,
    ) -> Outcome<Node> {
        self.spend(budget::TOKEN)?;
        let head = match value {
            &Value::Symbol(name, span) => return Ok(identifier(name, context, span)),
            Value::Syntax(node) => return Ok((**node).clone()),
            _ if self.as_instance(value, "LineNumberNode").is_some() => Head::Nothing,
            _ if let Some(reference) = self.as_instance(value, "GlobalRef") => {
                let (Some(Value::Module(module)), Some(Value::Symbol(name, _))) =
                    (reference.field(0), reference.field(1))
                else {
                    return self.error("TypeError: a `GlobalRef` has a module and a symbol");
                };
                return Ok(self.member_node(module, name, outer));
            }
            _ if let Some(expression) = self.as_expression(value) => {
                if self.cx.expansion.depth > limits::GENERATED_DEPTH {
                    let what = format!("code nested more than {} deep", limits::GENERATED_DEPTH);
                    return self.unsupported(what, "build a block of statements");
                }
                self.cx.expansion.depth += 1;
                let node =
                    Builder { span: expression.span.unwrap_or(outer), expander: self, context }
                        .build(expression);
                self.cx.expansion.depth -= 1;
                return node;
            }
            _ => return self.embedded(&self.unquoted(value), context, outer),
        };
        Ok(Node::leaf(head, outer))
    }
}

fn identifier(name: Name, context: Context, span: Span) -> Node {
    let text = name.text();
    let head = match (&*text, text.strip_prefix('.')) {
        ("end", _) => Head::Last,
        ("begin", _) => Head::First,
        (_, Some(plain)) if !plain.is_empty() && !plain.starts_with('.') => {
            let plain = identifier(Name::new(plain), context, span);
            return Node::new(Head::DotOperator, vec![plain], span);
        }
        _ => Head::Name(context.name(name)),
    };
    Node::leaf(head, span)
}

pub(super) struct Builder<'a, 'b> {
    pub expander: &'a mut Expander<'b>,
    pub context: Context,
    pub span: Span,
}

impl Builder<'_, '_> {
    pub(super) fn one(&mut self, value: &Value) -> Outcome<Node> {
        self.expander.node(value, self.context, self.span)
    }

    pub(super) fn all(&mut self, values: &[Value]) -> Outcome<Vec<Node>> {
        values.iter().map(|value| self.one(value)).collect()
    }

    pub(super) fn make(&self, head: Head, parts: Vec<Node>) -> Node {
        Node::new(head, parts, self.span)
    }

    pub(super) fn with(&mut self, head: Head, values: &[Value]) -> Outcome<Node> {
        let parts = self.all(values)?;
        Ok(self.make(head, parts))
    }

    /// What is inside any `esc`s, and where it stands.
    pub(super) fn peeled(&self, value: &Value) -> (Value, Context) {
        let (mut value, mut context) = (value.clone(), self.context);
        while let Some([inner]) = self.arguments_of(&value, "escape").as_deref() {
            context.mark = context.mark.and_then(|it| self.expander.cx.expansion.marks[it].outer);
            value = inner.clone();
            budget::spend(budget::EXPRESSION);
        }
        (value, context)
    }

    pub(super) fn arguments_of(&self, value: &Value, head: &str) -> Option<Vec<Value>> {
        let expression = self.expander.as_expression(value)?;
        (*expression.head.text() == *head).then_some(expression.arguments)
    }

    /// The nodes of the arguments of `value`, if it has this head.
    fn opened(&mut self, value: &Value, head: &str) -> Option<Outcome<Vec<Node>>> {
        let (value, context) = self.peeled(value);
        let arguments = self.arguments_of(&value, head)?;
        Some(Builder { expander: self.expander, context, span: self.span }.all(&arguments))
    }

    /// The statements of a block, or else the one statement.
    pub(super) fn statements(&mut self, value: &Value) -> Outcome<Vec<Node>> {
        let node = self.one(value)?;
        Ok(if matches!(node.head, Head::Block) { node.parts } else { vec![node] })
    }

    fn list(&mut self, head: Head, values: &[Value]) -> Outcome<Node> {
        let mut parts = self.all(values)?;
        if matches!(head, Head::Tuple | Head::Parameters) {
            let assignments = parts.iter_mut().filter(|part| matches!(part.head, Head::Assign));
            assignments.for_each(|part| part.head = Head::Keyword);
        }
        parts.sort_by_key(|part| matches!(part.head, Head::Parameters));
        Ok(self.make(head, parts))
    }

    fn build(&mut self, expression: Expression) -> Outcome<Node> {
        let (head, values) = (expression.head.text(), &expression.arguments[..]);
        let plain = match (&*head, values) {
            ("call", [_, ..]) => {
                let mut parts = self.list(Head::Call, values)?.parts;
                return Ok(sugar::call(parts.remove(0), parts, self.span));
            }
            ("tuple", _) => return self.list(Head::Tuple, values),
            ("parameters", _) => return self.list(Head::Parameters, values),
            ("curly", [_, ..]) => return self.list(Head::Curly, values),
            ("block" | "toplevel", _) => {
                let (mut statements, mut line) = (Vec::new(), self.span);
                for value in values {
                    match self.expander.as_instance(value, "LineNumberNode") {
                        Some(marker) => line = marker.span,
                        None => statements.push(self.expander.node(value, self.context, line)?),
                    }
                }
                return Ok(self.make(Head::Block, statements));
            }
            ("=", [target, value]) => {
                return Ok(sugar::assign(self.one(target)?, self.one(value)?, self.span));
            }
            ("escape", [inner]) if self.context.mark.is_some() || self.context.quotes > 0 => {
                let marks = &self.expander.cx.expansion.marks;
                self.context.mark = self.context.mark.and_then(|mark| marks[mark].outer);
                return self.one(inner);
            }
            ("escape", _) => return self.invalid("only a macro's own code can have `esc`"),
            ("$", [_]) => {
                self.context.quotes = self.context.quotes.saturating_sub(1);
                Head::Dollar
            }
            ("meta" | "inbounds" | "loopinfo" | "inline" | "noinline" | "line", _) => {
                return Ok(self.make(Head::Nothing, Vec::new()));
            }
            ("string", _) => Head::Interpolation,
            (".", [_]) => Head::DotOperator,
            ("new", [_, ..]) => Head::New,
            ("kw", [_, _]) => Head::Keyword,
            ("...", [_]) => Head::Splat,
            ("::", [_] | [_, _]) => Head::Annotation,
            ("where", [_, ..]) => Head::Where,
            ("comparison", [_, _, _, ..]) if values.len() % 2 == 1 => Head::Comparison,
            (".=", [_, _]) => Head::DotAssign,
            ("outer", [_]) => Head::Outer,
            ("return", [_]) => Head::Return,
            ("return", []) => return self.with(Head::Return, &[Value::nothing()]),
            ("break", []) => Head::Break,
            ("continue", []) => Head::Continue,
            ("while", [_, _]) => Head::While,
            ("function", [_]) => Head::Method,
            ("abstract", [_]) => Head::Type(TypeKind::Abstract),
            ("comprehension", [_]) | ("typed_comprehension", [_, _]) => Head::Comprehension,
            (_, [_, ..]) if let Some(it) = ACCESSES.iter().find(|it| *it.0 == *head) => {
                Head::Index(it.1)
            }
            (_, [_, _]) if let Some(sign) = head.strip_suffix('=').filter(|it| is_update(it)) => {
                match sign.strip_prefix('.') {
                    Some(sign) => Head::DotUpdate(Name::new(sign)),
                    None => Head::Update(Name::new(sign)),
                }
            }
            _ => {
                if let Some(node) = self.operation(&head, values)? {
                    return Ok(node);
                }
                return self.statement(&head, values);
            }
        };
        self.with(plain, values)
    }

    pub(super) fn invalid<T>(&self, message: &str) -> Outcome<T> {
        Err(Problem::new(self.span, format!("syntax: {message}")).into())
    }

    /// Operators, fields, arrays and generators.
    fn operation(&mut self, head: &str, values: &[Value]) -> Outcome<Option<Node>> {
        let span = self.span;
        Ok(Some(match (head, values) {
            ("<:" | ">:", _) => {
                Node::prefixed(Head::Call, Node::named(head, span), self.all(values)?, span)
            }
            ("&&" | "||", _) => {
                let (sign, mut parts) =
                    (if head == "&&" { Head::And } else { Head::Or }, self.all(values)?);
                let neutral = Head::Number(julia_program::Scalar::bool(head == "&&"));
                let last = parts.pop().unwrap_or(Node::leaf(neutral, span));
                parts.into_iter().rfold(last, |rest, it| self.make(sign.clone(), vec![it, rest]))
            }
            (".&&" | ".||", _) => {
                let callee = Node::base(if head == ".&&" { "andand" } else { "oror" }, span);
                Node::prefixed(Head::DotCall, callee, self.all(values)?, span)
            }
            (".", [object, field]) => self.dotted(object, field)?,
            ("'", [_]) => Node::base_call("adjoint", self.all(values)?, span),
            ("vect", _) => Node::base_call("vect", self.all(values)?, span),
            ("vcat" | "hcat", elements) => self.array(head == "vcat", None, elements)?,
            ("typed_vcat" | "typed_hcat", [of, elements @ ..]) => {
                let of = self.one(of)?;
                let array = self.array(head == "typed_vcat", Some(&of), elements)?;
                Node::base_call("typed_literal", vec![of, array], span)
            }
            ("generator", [body, clauses @ ..]) if !clauses.is_empty() => {
                let body = self.one(body)?;
                self.generator(body, clauses)?
            }
            ("flatten", [inner])
                if let Some([body, clauses @ ..]) =
                    self.arguments_of(inner, "generator").as_deref() =>
            {
                let body = self.with(Head::Inner, std::slice::from_ref(body))?;
                sugar::lazy("Flatten", vec![self.generator(body, clauses)?], span)
            }
            ("quote", [code]) => {
                self.context.quotes += 1;
                syntax::quoted(self.one(code)?, span)
            }
            ("inert", [code]) => self.expander.embedded(code, self.context, span)?,
            ("isdefined" | "symbolicgoto" | "symboliclabel", [name]) => {
                let name = self.one(name)?;
                let head = match head {
                    "isdefined" => "isdefined",
                    "symbolicgoto" => "goto",
                    _ => "label",
                };
                self.make(Head::Macro(Name::new(&format!("Base.{head}"))), vec![name])
            }
            _ => return Ok(None),
        }))
    }

    /// `a.b`, `f.(x)`
    fn dotted(&mut self, object: &Value, field: &Value) -> Outcome<Node> {
        let (object, span) = (self.one(object)?, self.span);
        let (field, context) = self.peeled(field);
        if self.arguments_of(&field, "tuple").is_some() {
            let arguments = self.expander.node(&field, context, span)?.parts;
            return Ok(Node::prefixed(Head::DotCall, object, arguments, span));
        }
        let quoted = self.arguments_of(&field, "quote").and_then(|it| it.first().cloned());
        let quoted = quoted.or_else(|| self.expander.as_instance(&field, "QuoteNode")?.field(0));
        Ok(match quoted.map(|it| self.peeled(&it).0) {
            Some(Value::Symbol(name, _)) => self.make(Head::Property(name), vec![object]),
            Some(index @ Value::Number(_)) => {
                Node::base_call("getfield", vec![object, self.one(&index)?], span)
            }
            Some(other) => {
                let other = self.one(&other)?;
                self.make(Head::Field, vec![object, other])
            }
            None => {
                let name = self.expander.node(&field, context, span)?;
                Node::base_call("getproperty", vec![object, name], span)
            }
        })
    }

    fn array(&mut self, is_vertical: bool, of: Option<&Node>, values: &[Value]) -> Outcome<Node> {
        let mut entries = Vec::new();
        for value in values {
            let row = self.opened(value, "row").unwrap_or_else(|| Ok(vec![self.one(value)?]))?;
            let gaps = std::iter::once(usize::from(is_vertical)).chain(std::iter::repeat(0));
            entries.extend(gaps.zip(row));
        }
        Ok(match entries.len() {
            1 if !is_vertical => Node::base_call("hcat", vec![entries.remove(0).1], self.span),
            _ => sugar::concatenation(entries, usize::from(is_vertical), of, self.span),
        })
    }

    fn generator(&mut self, body: Node, clauses: &[Value]) -> Outcome<Node> {
        let filtered =
            clauses.first().and_then(|first| self.opened(first, "filter")).transpose()?;
        let (test, bindings) = match filtered {
            Some(mut parts) if parts.len() > 1 => (Some(parts.remove(0)), parts),
            _ => (None, self.all(clauses)?),
        };
        Ok(sugar::layer(body, self.as_bindings(bindings)?, test, self.span))
    }

    pub(super) fn as_bindings(&self, mut bindings: Vec<Node>) -> Outcome<Vec<Node>> {
        if bindings.is_empty() || bindings.iter().any(|it| !matches!(it.head, Head::Assign)) {
            return self.invalid("a loop is over `variable = items`");
        }
        bindings.iter_mut().for_each(|binding| binding.head = Head::Binding);
        Ok(bindings)
    }
}

/// Whether this, and then `=`, is an updating operator.
fn is_update(sign: &str) -> bool {
    let sign = sign.strip_prefix('.').unwrap_or(sign);
    "+ - * / // \\ ^ % ÷ & | ⊻ << >> >>>".split(' ').any(|it| it == sign)
}
