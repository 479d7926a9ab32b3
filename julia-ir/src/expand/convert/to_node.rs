//! From `Expr`s to nodes. Names get their marks, and the user's macros are expanded, on the way.

use std::rc::Rc;

use super::{ACCESSES, Expression};
use crate::budget;
use crate::expand::Expander;
use crate::expand::evaluate::{Outcome, Value};
use crate::expand::hygiene::marked;
use crate::limits;
use crate::name::Name;
use crate::problem::Problem;
use crate::span::Span;
use crate::syntax::node::{Declaration, Head, Node};
use crate::syntax::tree::{Import, TypeKind};
use crate::syntax::{self, sugar};

/// The built-in macros that must see the macros within them unexpanded.
const REWRITERS: &[&str] = &["__dot__", "views", "static"];
/// Those whose `name = value` arguments are options.
const WITH_OPTIONS: &[&str] =
    &["info", "warn", "error", "debug", "test", "test_broken", "test_skip", "testset", "layer"];

/// Where a piece of code stands.
#[derive(Clone, Copy, Default)]
pub(in crate::expand) struct Context {
    /// The expansion that its names belong to.
    mark: Option<usize>,
    /// The quotes around it.
    quotes: usize,
    keeps_macros: bool,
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

    fn name(self, name: Name) -> Name {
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
                    Builder { span: expression.span, expander: self, context }.build(expression);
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

struct Builder<'a, 'b> {
    expander: &'a mut Expander<'b>,
    context: Context,
    span: Span,
}

impl Builder<'_, '_> {
    fn one(&mut self, value: &Value) -> Outcome<Node> {
        self.expander.node(value, self.context, self.span)
    }

    fn all(&mut self, values: &[Value]) -> Outcome<Vec<Node>> {
        values.iter().map(|value| self.one(value)).collect()
    }

    fn make(&self, head: Head, parts: Vec<Node>) -> Node {
        Node::new(head, parts, self.span)
    }

    fn with(&mut self, head: Head, values: &[Value]) -> Outcome<Node> {
        let parts = self.all(values)?;
        Ok(self.make(head, parts))
    }

    /// What is inside any `esc`s, and where it stands.
    fn peeled(&self, value: &Value) -> (Value, Context) {
        let (mut value, mut context) = (value.clone(), self.context);
        while let Some([inner]) = self.arguments_of(&value, "escape").as_deref() {
            context.mark = context.mark.and_then(|it| self.expander.cx.expansion.marks[it].outer);
            value = inner.clone();
            budget::spend(budget::EXPRESSION);
        }
        (value, context)
    }

    fn arguments_of(&self, value: &Value, head: &str) -> Option<Vec<Value>> {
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
    fn statements(&mut self, value: &Value) -> Outcome<Vec<Node>> {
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
                let mut kept = values.to_vec();
                kept.retain(|it| self.expander.as_instance(it, "LineNumberNode").is_none());
                return self.with(Head::Block, &kept);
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

    fn invalid<T>(&self, message: &str) -> Outcome<T> {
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

    fn as_bindings(&self, mut bindings: Vec<Node>) -> Outcome<Vec<Node>> {
        if bindings.is_empty() || bindings.iter().any(|it| !matches!(it.head, Head::Assign)) {
            return self.invalid("a loop is over `variable = items`");
        }
        bindings.iter_mut().for_each(|binding| binding.head = Head::Binding);
        Ok(bindings)
    }

    /// Control flow and definitions.
    fn statement(&mut self, head: &str, values: &[Value]) -> Outcome<Node> {
        let (head, parts) = match (head, values) {
            ("if" | "elseif", [_, _] | [_, _, _]) => {
                let mut parts = self.all(values)?;
                if let (Head::Block, [test]) = (&parts[0].head.clone(), &mut parts[0].parts[..]) {
                    parts[0] = test.take();
                }
                parts.resize_with(3, || Node::leaf(Head::Nothing, self.span));
                (Head::If, parts)
            }
            ("for" | "let", [bindings, body]) => {
                let mut parts = self.statements(bindings)?;
                if head == "for" {
                    parts = self.as_bindings(parts)?;
                }
                parts.push(self.one(body)?);
                (if head == "for" { Head::For } else { Head::Let }, parts)
            }
            ("try", [body, name, handler, rest @ ..]) if rest.len() <= 2 => {
                return self.attempt(body, name, handler, rest);
            }
            ("function" | "->", [signature, body]) => {
                let signature = self.one(signature)?;
                let is_named = matches!(signature.signature_core().head, Head::Call);
                let (head, signature) = match head {
                    "->" => (Head::Lambda, as_parameters(signature)),
                    _ => (if is_named { Head::Method } else { Head::Lambda }, signature),
                };
                (head, vec![signature, self.one(body)?])
            }
            ("macro", [_, _]) => (Head::MacroDefinition, self.all(values)?),
            ("do", [call, closure]) => {
                if let Some(mut values) = self.arguments_of(call, "macrocall") {
                    values.insert(values.len().min(2), closure.clone());
                    return self.statement("macrocall", &values);
                }
                let mut call = self.one(call)?;
                call.parts.insert(call.parts.len().min(1), self.one(closure)?);
                (call.head, call.parts)
            }
            ("local" | "global" | "const", [_, ..]) => {
                let kind = match head {
                    "local" => Declaration::Local,
                    "global" => Declaration::Global,
                    _ => Declaration::Const,
                };
                let parts = self.all(values)?.into_iter();
                let mut parts: Vec<_> =
                    parts.map(|it| self.make(Head::Declare(kind), vec![it])).collect();
                if parts.len() == 1 {
                    return Ok(parts.remove(0));
                }
                (Head::Block, parts)
            }
            ("struct", [is_mutable, signature, members]) => {
                let is_mutable = is_mutable.as_bool() == Some(true);
                let kind = if is_mutable { TypeKind::MutableStruct } else { TypeKind::Struct };
                let mut parts = self.statements(members)?;
                parts.insert(0, self.one(signature)?);
                (Head::Type(kind), parts)
            }
            ("module", [_, name, body]) if let (Value::Symbol(name, _), _) = self.peeled(name) => {
                self.context = Context { mark: None, keeps_macros: true, ..self.context };
                let (body, _) = self.peeled(body);
                (Head::Module(name), self.statements(&body)?)
            }
            ("export", _) => {
                let names: Vec<_> = values.iter().map(|it| self.peeled(it).0).collect();
                self.context.mark = None;
                (Head::Export, self.all(&names)?)
            }
            ("using" | "import", [Value::Syntax(whole), names @ ..])
                if let Head::Import(import) = &whole.head =>
            {
                (Head::Import(Rc::new(self.filled(import, names)?)), Vec::new())
            }
            ("macrocall", [name, _, arguments @ ..]) => return self.macro_call(name, arguments),
            _ => {
                let count = values.len();
                let what = format!("an `Expr` with the head `{head}` and {count} arguments");
                return Err(
                    Problem::unsupported(self.span, what, "quote the code to build it").into()
                );
            }
        };
        Ok(self.make(head, parts))
    }

    fn attempt(
        &mut self,
        body: &Value,
        name: &Value,
        handler: &Value,
        rest: &[Value],
    ) -> Outcome<Node> {
        let mut scope = |value: &Value| match value.as_bool() {
            Some(false) => Ok(None),
            _ => self.with(Head::Let, std::slice::from_ref(value)).map(Some),
        };
        let (body, handler) = (scope(body)?, scope(handler)?);
        let mut rest = rest.iter().map(scope).collect::<Outcome<Vec<_>>>()?.into_iter();
        let (cleanup, otherwise) = (rest.next().flatten(), rest.next().flatten());
        let Some(mut node) = body else { return self.invalid("a `try` needs a body") };
        if let Some(handler) = handler {
            let name =
                self.one(&if name.as_bool().is_some() { Value::nothing() } else { name.clone() })?;
            node = self.make(Head::Catch, vec![node, name, handler]);
            node = otherwise.into_iter().fold(node, sugar::unless_caught);
        }
        Ok(cleanup.into_iter().fold(node, |body, it| self.make(Head::Finally, vec![body, it])))
    }

    /// The import with these names in the place of each `$`.
    fn filled(&self, import: &Import, values: &[Value]) -> Outcome<Import> {
        let (mut import, mut values) = (import.clone(), values.iter());
        let mut fill = |name: &mut Name| {
            if name.text().starts_with('$') {
                let Some((Value::Symbol(given, _), _)) = values.next().map(|it| self.peeled(it))
                else {
                    return self.invalid("only a symbol can be imported");
                };
                *name = given;
            }
            Ok(())
        };
        import.path.iter_mut().try_for_each(&mut fill)?;
        for (name, alias) in import.names.iter_mut().flatten() {
            let is_renamed = name != alias;
            fill(name)?;
            if is_renamed { fill(alias)? } else { *alias = *name }
        }
        import.alias.iter_mut().try_for_each(fill)?;
        Ok(import)
    }

    /// The `A.m` of `A.@m`.
    fn macro_path(&self, value: &Value) -> Option<String> {
        let value = self.expander.unquoted(&self.peeled(value).0);
        match &value {
            Value::Symbol(name, _) => Some(name.text().trim_start_matches('@').into()),
            Value::Module(module) => Some(self.expander.cx.world.module(*module).name.to_string()),
            _ => {
                let reference = self.expander.as_instance(&value, "GlobalRef");
                let parts = reference.map(|it| it.fields.borrow().clone());
                let [module, name] = &parts.or_else(|| self.arguments_of(&value, "."))?[..] else {
                    return None;
                };
                Some(format!("{}.{}", self.macro_path(module)?, self.macro_path(name)?))
            }
        }
    }

    fn macro_call(&mut self, name: &Value, arguments: &[Value]) -> Outcome<Node> {
        let Some(path) = self.macro_path(name) else {
            return self.invalid("this is no macro's name");
        };
        let Context { mark, quotes, keeps_macros, .. } = self.context;
        if quotes == 0
            && !keeps_macros
            && let Some(function) = self.expander.macro_named(&path, mark)
        {
            return self.expander.expansion(&function, &path, arguments.to_vec(), mark, self.span);
        }
        let head = Head::Macro(self.context.name(Name::new(&path)));
        let name = path.rsplit('.').next().unwrap_or_default();
        self.context.keeps_macros |= REWRITERS.contains(&name);
        self.context.quotes += usize::from(name == "eval");
        let mut parts = self.all(arguments)?;
        for option in parts.iter_mut().skip(1).filter(|_| WITH_OPTIONS.contains(&name)) {
            if let (Head::Assign, [Node { head: Head::Name(key), .. }, _]) =
                (&option.head, &mut option.parts[..])
            {
                *key = Name::new(crate::expand::hygiene::split_mark(&key.text()).0);
            }
        }
        Ok(self.make(head, parts))
    }
}

/// Whether this, and then `=`, is an updating operator.
fn is_update(sign: &str) -> bool {
    let sign = sign.strip_prefix('.').unwrap_or(sign);
    "+ - * / // \\ ^ % ÷ & | ⊻ << >> >>>".split(' ').any(|it| it == sign)
}

/// The list of parameters that stands before `->`.
fn as_parameters(mut node: Node) -> Node {
    let span = node.span;
    match (&node.head, &mut node.parts[..]) {
        (Head::Tuple, _) => node,
        (Head::Where, [inner, ..]) => {
            *inner = as_parameters(inner.take());
            node
        }
        _ => Node::new(Head::Tuple, vec![node], span),
    }
}
