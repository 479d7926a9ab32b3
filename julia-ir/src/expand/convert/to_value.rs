//! From nodes to `Expr`s. The sugar that the reader has removed is put back.

use std::rc::Rc;

use julia_program::{ElementType, Scalar};

use super::ACCESSES;
use crate::budget;
use crate::expand::Expander;
use crate::expand::evaluate::Value;
use crate::name::Name;
use crate::span::Span;
use crate::syntax::node::{Declaration, Head, Node};
use crate::syntax::tree::TypeKind;
use crate::world::ModuleId;

impl Expander<'_> {
    /// Each hole has one value, unless it is splatted.
    pub(in crate::expand) fn quoted(&mut self, code: &Node, holes: &[Vec<Value>]) -> Vec<Value> {
        Quoter { expander: self, holes }.all([code])
    }

    pub(in crate::expand) fn quoted_all(&mut self, nodes: &[Node]) -> Vec<Value> {
        Quoter { expander: self, holes: &[] }.all(nodes)
    }
}

struct Quoter<'a, 'b> {
    expander: &'a mut Expander<'b>,
    holes: &'a [Vec<Value>],
}

impl Quoter<'_, '_> {
    /// The prelude's code stands wherever the user's has called it.
    fn place(&self, node: &Node) -> Span {
        if self.expander.cx.world.sources.is_user(node.span) {
            node.span
        } else {
            self.expander.span
        }
    }

    fn all<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<Value> {
        let mut values = Vec::new();
        for node in nodes {
            match node.head {
                Head::Hole(index) => values.extend(self.holes[index].iter().cloned()),
                _ => values.push(self.value(node)),
            }
        }
        values
    }

    fn make(&mut self, head: &str, arguments: Vec<Value>, node: &Node) -> Value {
        let span = self.place(node);
        self.expander.expression(head, arguments, span)
    }

    fn plain(&mut self, head: &str, node: &Node) -> Value {
        let arguments = self.all(&node.parts);
        self.make(head, arguments, node)
    }

    fn symbol(&self, text: &str, node: &Node) -> Value {
        Value::Symbol(Name::new(text), self.place(node))
    }

    fn instance(&mut self, name: &str, fields: Vec<Value>, node: &Node) -> Value {
        Value::object(self.expander.base_type(name), fields, self.place(node))
    }

    fn line(&mut self, node: &Node) -> Value {
        let span = self.place(node);
        self.expander.line_at(span)
    }

    /// Each statement after its line.
    fn lined(&mut self, statements: &[Node]) -> Vec<Value> {
        let mut values = Vec::new();
        for statement in statements {
            values.push(self.line(statement));
            values.extend(self.all([statement]));
        }
        values
    }

    /// A function's body starts with the line of its signature, and a loop's ends with its last.
    fn body(&mut self, body: &Node, owner: &Node) -> Value {
        let mut values = match body.head {
            Head::Block => self.lined(&body.parts),
            _ => self.all([body]),
        };
        match owner.head {
            Head::For | Head::While => values.push(self.line(owner)),
            _ => values.insert(0, self.line(owner)),
        }
        self.make("block", values, body)
    }

    /// What follows the semicolon comes first.
    fn list(&mut self, head: &str, fixed: usize, node: &Node, parts: &[Node]) -> Value {
        let (before, rest) = parts.split_at(fixed);
        let is_parameters = |it: &&Node| matches!(it.head, Head::Parameters);
        let mut values = self.all(before.iter().chain(rest.iter().filter(is_parameters)));
        for part in rest.iter().filter(|it| !is_parameters(it)) {
            match part.head {
                Head::Keyword if head == "tuple" => values.push(self.plain("=", part)),
                _ => values.extend(self.all([part])),
            }
        }
        self.make(head, values, node)
    }

    fn value(&mut self, node: &Node) -> Value {
        budget::spend(budget::TOKEN);
        let head = match node.view() {
            (Head::Nothing, _) => return Value::nothing(),
            (&Head::Number(number), _) => return Value::Number(number),
            (Head::Text(text), _) => return Value::Text(text.clone()),
            (&Head::Name(name), _) => return Value::Symbol(name, self.place(node)),
            (Head::Last, _) => return self.symbol("end", node),
            (Head::First, _) => return self.symbol("begin", node),
            (Head::Call | Head::DotCall, _) => return self.call(node),
            (Head::Tuple, parts) => return self.list("tuple", 0, node, parts),
            (Head::Curly, parts) => return self.list("curly", 1, node, parts),
            (Head::Index(access), _) => {
                ACCESSES.iter().find(|it| it.1 == *access).map_or("", |it| it.0)
            }
            (Head::Update(sign), _) => return self.plain(&format!("{sign}="), node),
            (Head::DotUpdate(sign), _) => return self.plain(&format!(".{sign}="), node),
            (Head::Interpolation, _) => "string",
            (Head::Dollar, _) => "$",
            (Head::DotOperator, _) => ".",
            (Head::New, _) => "new",
            (Head::Keyword, _) => "kw",
            (Head::Parameters, _) => "parameters",
            (Head::Splat, _) => "...",
            (Head::Annotation, _) => "::",
            (Head::Where, _) => "where",
            (Head::And, _) => "&&",
            (Head::Or, _) => "||",
            (Head::Assign | Head::Binding, _) => "=",
            (Head::DotAssign, _) => ".=",
            (Head::Outer, _) => "outer",
            (Head::Return, _) => "return",
            (Head::Break, _) => "break",
            (Head::Continue, _) => "continue",
            (Head::Export, _) => "export",
            (Head::Method, [_]) => "function",
            (Head::Type(TypeKind::Abstract), _) => "abstract",
            (Head::Comprehension, [_]) => "comprehension",
            (Head::Comprehension, _) => "typed_comprehension",
            (Head::Lazy(name), _) if &*name.text() == "Flatten" => "flatten",
            (Head::Inner, [generator]) => return self.value(generator),
            _ => {
                return match self.compound(node) {
                    Some((head, arguments)) => self.make(head, arguments, node),
                    None => self.atom(node),
                };
            }
        };
        self.plain(head, node)
    }

    fn atom(&mut self, node: &Node) -> Value {
        let span = self.place(node);
        let (module, name) = match node.head {
            Head::Symbol(name) => {
                return self.instance("QuoteNode", vec![Value::Symbol(name, span)], node);
            }
            Head::Base(name) => (ModuleId::BASE, name),
            Head::Global(name) => (self.expander.module(), name),
            _ => return Value::Syntax(Rc::new(node.clone())),
        };
        self.instance("GlobalRef", vec![Value::Module(module), Value::Symbol(name, span)], node)
    }

    /// The forms whose arguments are not simply the node's parts.
    fn compound(&mut self, node: &Node) -> Option<(&'static str, Vec<Value>)> {
        let boolean = |value| Value::Number(Scalar::bool(value));
        Some(match node.view() {
            (Head::Block, statements) => {
                let mut values = self.lined(statements);
                let is_bracketed = self.expander.cx.world.sources.text(node.span).starts_with('(');
                match statements {
                    [] => values.push(self.line(node)),
                    _ if is_bracketed => drop(values.remove(0)),
                    _ => {}
                }
                ("block", values)
            }
            (Head::Quote(code), operands) => {
                let mut holes = Vec::new();
                for operand in operands {
                    let operand = self.all([operand]);
                    holes.push(vec![self.make("$", operand, node)]);
                }
                ("quote", self.expander.quoted(code, &holes))
            }
            (Head::Property(_) | Head::Field, [object, field @ ..]) => {
                let field = match node.head {
                    Head::Property(name) => vec![Value::Symbol(name, self.place(node))],
                    _ => self.all(field),
                };
                let mut values = self.all([object]);
                values.push(self.instance("QuoteNode", field, node));
                (".", values)
            }
            (Head::Comparison, parts) => {
                let mut values = Vec::new();
                for part in parts {
                    match dotted_operator(part) {
                        Some(sign) => values.push(self.symbol(&sign, part)),
                        None => values.extend(self.all([part])),
                    }
                }
                ("comparison", values)
            }
            (Head::Macro(_) | Head::Documented, parts) => {
                let name = match node.head {
                    Head::Macro(name) => self.macro_name(&name.text(), node),
                    _ => self.symbol("@doc", node),
                };
                ("macrocall", [vec![name, self.line(node)], self.all(parts)].concat())
            }
            (Head::Method | Head::Lambda | Head::MacroDefinition, [signature, body]) => {
                let is_short = signature.span.start == node.span.start;
                let (head, signature) = match (&node.head, signature.view()) {
                    (Head::MacroDefinition, _) => ("macro", signature),
                    (Head::Method, _) if is_short => ("=", signature),
                    (_, (Head::Tuple, [only])) if is_short && is_bare(only, signature) => {
                        ("->", only)
                    }
                    _ => (if is_short { "->" } else { "function" }, signature),
                };
                (head, [self.all([signature]), vec![self.body(body, node)]].concat())
            }
            (Head::If, _) => ("if", self.arms(node)),
            (Head::While, [test, body]) => {
                ("while", [self.all([test]), vec![self.body(body, node)]].concat())
            }
            (Head::For, [bindings @ .., body]) => {
                ("for", vec![self.bindings(bindings, node), self.body(body, node)])
            }
            (Head::Let, [bindings @ .., body]) => {
                ("let", [vec![self.bindings(bindings, node)], self.all([body])].concat())
            }
            (Head::Catch | Head::Finally, _) => ("try", self.attempt(node)),
            (Head::Declare(kind), [what]) => {
                let head = match kind {
                    Declaration::Local => "local",
                    Declaration::Global => "global",
                    Declaration::Const => "const",
                };
                let is_list = matches!(what.head, Head::Tuple);
                (head, self.all(if is_list { &what.parts } else { &node.parts }))
            }
            (Head::Type(kind), [signature, members @ ..]) => {
                let members = self.lined(members);
                let mut values = vec![boolean(*kind == TypeKind::MutableStruct)];
                values.extend(self.all([signature]));
                values.push(self.make("block", members, node));
                ("struct", values)
            }
            (&Head::Module(name), statements) => {
                let statements = self.lined(statements);
                let name = Value::Symbol(name, self.place(node));
                ("module", vec![boolean(true), name, self.make("block", statements, node)])
            }
            (Head::Import(import), names) => {
                let whole = Value::Syntax(Rc::new(Node::leaf(node.head.clone(), node.span)));
                let head = if import.is_using { "using" } else { "import" };
                (head, [vec![whole], self.all(names)].concat())
            }
            (Head::Lazy(_), [function, source]) => ("generator", self.generator(function, source)?),
            _ => return None,
        })
    }

    /// `@m` or `A.@m`
    fn macro_name(&mut self, path: &str, node: &Node) -> Value {
        let mut names: Vec<_> = path.split('.').map(str::to_owned).collect();
        names.last_mut().into_iter().for_each(|last| last.insert(0, '@'));
        let first = self.symbol(&names[0], node);
        names[1..].iter().fold(first, |outer, name| {
            let name = self.instance("QuoteNode", vec![self.symbol(name, node)], node);
            self.make(".", vec![outer, name], node)
        })
    }

    fn arms(&mut self, node: &Node) -> Vec<Value> {
        let [test, yes, no] = &node.parts[..] else { return Vec::new() };
        let mut values = self.all([test, yes]);
        match no.head {
            Head::Nothing => {}
            Head::If if matches!(yes.head, Head::Block) => {
                let mut arms = self.arms(no);
                let test = vec![self.line(no), arms.remove(0)];
                arms.insert(0, self.make("block", test, no));
                values.push(self.make("elseif", arms, no));
            }
            _ => values.extend(self.all([no])),
        }
        values
    }

    fn bindings(&mut self, bindings: &[Node], node: &Node) -> Value {
        match bindings {
            [only] if !matches!(only.head, Head::Hole(_)) => self.value(only),
            _ => {
                let values = self.all(bindings);
                self.make("block", values, node)
            }
        }
    }

    /// The body, the variable, the handler and any cleanup.
    fn attempt(&mut self, node: &Node) -> Vec<Value> {
        fn unscoped(node: &Node) -> &Node {
            if let (Head::Let, [block]) = node.view() { block } else { node }
        }
        let absent = || Value::Number(Scalar::bool(false));
        match node.view() {
            (Head::Catch, [body, Node { head: Head::Nothing, .. }, handler]) => {
                [self.all([unscoped(body)]), vec![absent()], self.all([unscoped(handler)])].concat()
            }
            (Head::Catch, parts) => self.all(parts.iter().map(unscoped)),
            (Head::Finally, [body, cleanup]) => {
                [self.attempt(body), self.all([unscoped(cleanup)])].concat()
            }
            _ => [self.all([unscoped(node)]), vec![absent(), absent()]].concat(),
        }
    }

    fn generator(&mut self, function: &Node, mut source: &Node) -> Option<Vec<Value>> {
        let (target, body) = match function.view() {
            (Head::Stage, [parameters, body]) => (parameters.parts.first()?, body),
            (_, parts) => (parts.first()?, parts.first()?),
        };
        let is_lazy =
            |node: &Node, text| matches!(node.head, Head::Lazy(it) if &*it.text() == text);
        let mut test = None;
        if let ([stage, inner], true) = (&source.parts[..], is_lazy(source, "Filter")) {
            (test, source) = (stage.parts.last(), inner);
        }
        let pairs: Vec<_> = match is_lazy(source, "product") {
            true => target.parts.iter().zip(&source.parts).collect(),
            false => vec![(target, source)],
        };
        let mut clauses = Vec::new();
        for (target, iterable) in pairs {
            let sides = self.all([target, iterable]);
            clauses.push(self.make("=", sides, target));
        }
        if let Some(test) = test {
            let parts = [self.all([test]), clauses].concat();
            clauses = vec![self.make("filter", parts, test)];
        }
        Some([self.all([body]), clauses].concat())
    }

    fn call(&mut self, node: &Node) -> Value {
        let [callee, arguments @ ..] = &node.parts[..] else { return self.atom(node) };
        if let Head::Base(name) = callee.head
            && let Some(value) = self.sugar(&name.text(), arguments, node)
        {
            return value;
        }
        if matches!(node.head, Head::DotCall) {
            let (head, values) = match callee.name().filter(|name| is_operator(&name.text())) {
                Some(sign) => {
                    let sign = self.symbol(&format!(".{sign}"), callee);
                    ("call", [vec![sign], self.all(arguments)].concat())
                }
                None => {
                    let list = self.list("call", 0, node, arguments);
                    let list = self.expander.as_expression(&list).map(|it| it.arguments);
                    let list = self.make("tuple", list.unwrap_or_default(), node);
                    (".", [self.all([callee]), vec![list]].concat())
                }
            };
            return self.make(head, values, node);
        }
        match arguments {
            _ if let Some(sign) =
                ["<:", ">:"].iter().find(|it| callee.name() == Some(Name::new(it))) =>
            {
                let operands = self.all(arguments);
                self.make(sign, operands, node)
            }
            [closure @ Node { head: Head::Lambda, parts, .. }, rest @ ..]
                if self.expander.cx.world.sources.text(closure.span).starts_with("do")
                    && closure.span.end == node.span.end =>
            {
                let call =
                    self.list("call", 1, node, &[std::slice::from_ref(callee), rest].concat());
                let closure = self.all(parts);
                let closure = self.make("->", closure, node);
                self.make("do", vec![call, closure], node)
            }
            _ => self.list("call", 1, node, &node.parts),
        }
    }

    /// The syntax that the reader has made into a call of Base's `function`.
    fn sugar(&mut self, function: &str, arguments: &[Node], node: &Node) -> Option<Value> {
        let (head, values) = match (function, arguments) {
            ("vect" | "hcat", _) => (function, self.all(arguments)),
            ("adjoint", _) => ("'", self.all(arguments)),
            ("andand", _) => (".&&", self.all(arguments)),
            ("oror", _) => (".||", self.all(arguments)),
            ("Char", [Node { head: Head::Number(code), .. }]) => {
                let code = Value::Number(Scalar { element: ElementType::U32, bits: code.bits });
                return Some(self.instance("Char", vec![code], node));
            }
            ("vcat", rows) => {
                let mut values = Vec::new();
                for row in rows {
                    match row.view() {
                        (Head::Call, [_, elements @ ..]) if row.span == node.span => {
                            let elements = self.all(elements);
                            values.push(self.make("row", elements, node));
                        }
                        _ => values.extend(self.all([row])),
                    }
                }
                ("vcat", values)
            }
            ("matrix_literal", [val, elements @ ..]) => {
                let Head::Number(count) = val.parts.first()?.parts.get(1)?.head else {
                    return None;
                };
                let mut rows = Vec::new();
                for row in elements.chunks(elements.len() / count.bits as usize) {
                    let row = self.all(row);
                    rows.push(self.make("row", row, node));
                }
                ("vcat", rows)
            }
            _ => return None,
        };
        Some(self.make(head, values, node))
    }
}

/// Whether the one parameter of `x -> …` is written without a comma.
fn is_bare(parameter: &Node, list: &Node) -> bool {
    parameter.span == list.span || matches!(parameter.head, Head::Name(_) | Head::Annotation)
}

fn is_operator(text: &str) -> bool {
    text.starts_with(|it: char| {
        it.is_ascii_punctuation() && it != '_' || "÷√∛⊻≤≥≠≈∈∉∘⋅×≡".contains(it)
    })
}

/// The `.<` of a comparison.
fn dotted_operator(node: &Node) -> Option<String> {
    let (Head::DotOperator, [plain]) = node.view() else { return None };
    Some(format!(".{}", plain.name()?))
}
