//! Sorts top-level statements into items.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lower::{self, Mentions, Signature, bounds};
use super::macros::flatten;
use super::node::{Declaration, Head, Node};
use super::tree::{Function, Item, ItemKind, TypeKind};
use super::{Source, SyntaxError};
use crate::name::Name;
use crate::span::Span;

/// The items of one module.
pub(super) struct Definitions<'a> {
    pub source: Source<'a>,
    pub errors: &'a mut Vec<SyntaxError>,
    pub items: Vec<Item>,
    /// The globals that the items mention.
    pub globals: Mentions,
    /// The signature of each function that is defined inside a statement.
    pub(super) conditional_methods: FxHashMap<Name, String>,
}

/// Whether this can only be an item, as against a statement.
pub(super) fn is_definition(node: &Node) -> bool {
    match node.view() {
        (Head::Method | Head::Type(_) | Head::Module(_) | Head::Import(_) | Head::Export, _) => {
            true
        }
        (Head::Declare(Declaration::Const) | Head::Ignored | Head::Included, _) => true,
        (Head::Documented, [_, target]) => is_definition(target),
        (Head::Block, [first, ..]) => is_definition(first),
        (Head::Assign, [target, _]) => matches!(target.head, Head::Curly),
        _ => false,
    }
}

impl<'a> Definitions<'a> {
    pub fn new(source: Source<'a>, errors: &'a mut Vec<SyntaxError>) -> Self {
        Self {
            source,
            errors,
            items: Vec::new(),
            globals: Mentions::default(),
            conditional_methods: FxHashMap::default(),
        }
    }

    pub fn all(mut self, statements: Vec<Node>) -> Vec<Item> {
        statements.into_iter().for_each(|statement| self.add(statement));
        self.finish()
    }

    pub fn finish(mut self) -> Vec<Item> {
        for (name, span) in std::mem::take(&mut self.globals.assigned) {
            self.push(ItemKind::Shared(name), span);
        }
        self.items
    }

    pub(super) fn push(&mut self, kind: ItemKind, span: Span) {
        self.items.push(Item { kind, span, documentation: None });
    }

    pub(super) fn refuse(&mut self, span: Span, what: &str, instead: &str) {
        self.errors.push(SyntaxError::unsupported(span, what, instead));
    }

    pub fn add(&mut self, mut node: Node) {
        let span = node.span;
        match (&node.head, &mut node.parts[..]) {
            (Head::Ignored | Head::Nothing | Head::Text(_), _) => {}
            (Head::Block | Head::Included, _) => {
                node.parts.into_iter().for_each(|statement| self.add(statement))
            }
            (Head::Documented, [text, target]) => self.documented(text, target.take()),
            (Head::Method, [signature, body]) => self.method(signature, body, span),
            (Head::Method, [Node { head: Head::Name(name), .. }]) => {
                self.push(ItemKind::Function(*name), span)
            }
            (&Head::Type(kind), [signature, members @ ..]) => {
                self.type_definition(kind, signature, members, span)
            }
            (&Head::Module(name), _) => {
                let items = Definitions::new(self.source, self.errors).all(node.parts);
                self.push(ItemKind::Module { name, items }, span);
            }
            (Head::Import(import), _) => self.push(ItemKind::Import((**import).clone()), span),
            (Head::Export, names) => {
                let names = names.iter().filter_map(|it| Some((it.name()?, it.span)));
                self.push(ItemKind::Export(names.collect()), span);
            }
            (Head::Declare(Declaration::Const), [inner])
                if !matches!(inner.head, Head::Assign | Head::Method | Head::Declare(_)) =>
            {
                self.errors.push(SyntaxError::parse(span, "a `const` needs `= value`"));
            }
            (Head::Declare(Declaration::Const), [inner]) => {
                self.constant(Node { span, ..inner.take() })
            }
            (Head::Declare(Declaration::Global), [inner]) => {
                self.global(Node { span, ..inner.take() })
            }
            (Head::Assign, [target, value]) => self.assignment(target, value.take(), false, span),
            (Head::Unsupported(reason), _) => self.refuse(span, &reason.0, &reason.1),
            (&Head::Update(operator), [target, value]) if target.name().is_some() => {
                let parts =
                    vec![Node::leaf(Head::Name(operator), span), target.clone(), value.take()];
                self.assignment(target, Node::new(Head::Call, parts, span), false, span);
            }
            _ => self.statement(node, false),
        }
    }

    /// `"Doubles x." double(x) = 2x`
    fn documented(&mut self, text: &Node, target: Node) {
        // A bare name or signature is only being described.
        if matches!(target.signature_core().head, Head::Name(_) | Head::Property(_) | Head::Call) {
            return;
        }
        let piece = |node: &Node| match &node.head {
            Head::Text(text) => text.to_string(),
            _ => format!("$({})", super::spelled(node, self.source)),
        };
        let documentation = match text.head {
            Head::Interpolation => Some(text.parts.iter().map(piece).collect()),
            Head::Text(_) => Some(piece(text)),
            _ => None,
        };
        let first = self.items.len();
        self.add(target);
        if let Some(item) = self.items.get_mut(first) {
            item.documentation = documentation;
        }
    }

    /// `f(x, y = 1) = x + y`
    fn method(&mut self, signature: &Node, body: &Node, span: Span) {
        let signature = match Signature::new(signature) {
            Ok(signature) => signature,
            Err(error) => return self.errors.push(error),
        };
        for built in lower::run(self.errors, &mut self.globals, |it| it.methods(&signature, body)) {
            self.push(
                ItemKind::Method { owner: signature.owner(), function: Rc::new(built.function) },
                span,
            );
        }
    }

    /// A function with no default arguments.
    pub fn function(&mut self, signature: &Signature, body: &Node) -> Option<Rc<Function>> {
        let mut methods =
            lower::run(self.errors, &mut self.globals, |it| it.methods(signature, body));
        Some(Rc::new(methods.pop()?.function))
    }

    /// `struct Point{T}; x::T; Point(x) = new{typeof(x)}(x) end`
    fn type_definition(
        &mut self,
        kind: TypeKind,
        signature: &Node,
        members: &mut [Node],
        span: Span,
    ) {
        let mut flat = Vec::new();
        for member in members {
            match (&member.head, &mut member.parts[..]) {
                (Head::Documented, [_, target]) => flatten(target.take(), &mut flat),
                _ => flatten(member.take(), &mut flat),
            }
        }
        flat.retain(|member| {
            !matches!(
                member.head,
                Head::Text(_) | Head::Interpolation | Head::Block | Head::Ignored
            )
        });
        let (constructors, fields): (Vec<_>, Vec<_>) =
            flat.into_iter().partition(|it| matches!(it.head, Head::Method));
        let definition = lower::run(self.errors, &mut self.globals, |it| {
            it.type_definition(kind, signature, &fields, span)
        });
        let Some(mut definition) = definition else { return };
        definition.has_inner_constructors = !constructors.is_empty();
        let name = definition.name;
        let is_parametric = matches!(bounds(signature).1.head, Head::Curly);
        self.push(ItemKind::Type(Rc::new(definition)), span);
        let helpers = constructors.iter().filter_map(Node::method_name).filter(|&it| it != name);
        let helpers: Vec<_> = helpers.collect();
        for mut constructor in constructors {
            hide_helpers(&mut constructor, &helpers, name);
            let own = Node::leaf(Head::Global(name), constructor.span);
            let implied =
                if is_parametric { applied_callee(&constructor, name) } else { Some(own) };
            self.resolve_new(&mut constructor, name, implied.as_ref());
            self.add(constructor);
        }
    }

    /// `new{T}(x)`, or `new(x)`, which builds the type `implied`.
    fn resolve_new(&mut self, node: &mut Node, name: Name, implied: Option<&Node>) {
        node.parts.iter_mut().for_each(|part| self.resolve_new(part, name, implied));
        let (Head::Call, [callee, ..]) = (&node.head, &mut node.parts[..]) else { return };
        let span = callee.span;
        if callee.is_named("new") {
            let Some(implied) = implied else {
                return self.errors.push(SyntaxError::invalid(
                    span,
                    "`new{...}` needs every parameter of the type",
                ));
            };
            *callee = Node { span, ..implied.clone() };
            node.head = Head::New;
        } else if let (Head::Curly, [head, ..]) = (&callee.head, &mut callee.parts[..])
            && head.is_named("new")
        {
            head.head = Head::Global(name);
            node.head = Head::New;
        }
    }
}

/// A function of another name that a struct defines is seen only inside it.
fn hide_helpers(node: &mut Node, helpers: &[Name], owner: Name) {
    if let Head::Name(name) = &mut node.head
        && helpers.contains(name)
    {
        *name = Name::new(&format!("{name}#{owner}"));
    }
    let is_keyword = matches!(node.head, Head::Keyword);
    for part in &mut node.parts[usize::from(is_keyword)..] {
        hide_helpers(part, helpers, owner);
    }
}

/// The `Point{T}` of the constructor `Point{T}(x) = ...`.
fn applied_callee(constructor: &Node, name: Name) -> Option<Node> {
    let callee = constructor.parts.first()?.signature_core().parts.first()?;
    matches!(callee.view(), (Head::Curly, [head, ..]) if head.name() == Some(name))
        .then(|| callee.clone())
}
