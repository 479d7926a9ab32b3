//! The items of the statements at top level that define no method or type.

use std::rc::Rc;

use super::items::Definitions;
use super::node::{Declaration, Head, Node};
use super::tree::{ItemKind, Statement};
use crate::name::Name;
use crate::span::Span;

/// The constant that has the type declared for a global.
pub fn declared_type_of(name: Name) -> Name {
    Name::new(&format!("#type of {name}"))
}

impl Definitions<'_> {
    /// What follows `const`.
    pub(super) fn constant(&mut self, mut node: Node) {
        let span = node.span;
        match (&node.head, &mut node.parts[..]) {
            (Head::Assign, [target, value]) => self.assignment(target, value.take(), true, span),
            (Head::Declare(_), [inner]) => self.constant(Node { span, ..inner.take() }),
            _ => self.add(node),
        }
    }

    /// What follows `global`.
    pub(super) fn global(&mut self, node: Node) {
        match node.head {
            Head::Name(_) | Head::Tuple | Head::Annotation => self.declare_types(&node),
            _ => self.add(node),
        }
    }

    fn declare_types(&mut self, target: &Node) {
        target.each_bound(&mut |name, span, declared| {
            if let Some(declared) = declared {
                let hidden = Node::leaf(Head::Name(declared_type_of(name)), span);
                self.assignment(&hidden, declared.clone(), true, span);
            }
        });
    }

    /// `N = 3`, `x::T = 1`, `a = b = 1`, `V{T} = Vector{T}`, `a, b = 1, 2`, `v[1] = 2`
    pub(super) fn assignment(
        &mut self,
        target: &Node,
        mut value: Node,
        is_const: bool,
        span: Span,
    ) {
        if let (Head::Assign, [inner, _]) = value.view()
            && inner.name().is_some()
        {
            let name = inner.clone();
            self.add(std::mem::replace(&mut value, name));
        }
        if !is_const {
            self.declare_types(target);
        }
        match target.view() {
            (Head::Annotation, [inner, declared]) => {
                let value = Node::base_call("convert_to", vec![declared.clone(), value], span);
                self.assignment(inner, value, is_const, span);
            }
            (Head::Curly, [name, variables @ ..]) => {
                let value = Node::prefixed(Head::Where, value, variables.to_vec(), span);
                self.assignment(name, value, true, span);
            }
            _ => {
                self.statement(Node::new(Head::Assign, vec![target.clone(), value], span), is_const)
            }
        }
    }

    pub(super) fn statement(&mut self, mut node: Node, is_const: bool) {
        self.open_definitions(&mut node, true);
        let span = node.span;
        let statement = Statement::new(node, is_const, self.errors, &mut self.globals);
        self.push(ItemKind::Statement(Rc::new(statement)), span);
    }

    /// Deals with the definitions in a statement, such as those under an `if`. Types and imports hold
    /// whether or not they are reached, and a method is assigned to its name.
    fn open_definitions(&mut self, node: &mut Node, is_global_scope: bool) {
        let span = node.span;
        match (&node.head, &mut node.parts[..]) {
            (Head::Type(_) | Head::Import(_) | Head::Export, _) => return self.add(node.take()),
            (Head::Declare(Declaration::Const), [inner]) if is_global_scope => {
                *node = inner.take();
                return self.open_definitions(node, true);
            }
            (Head::Declare(Declaration::Global), [inner]) if inner.method_name().is_some() => {
                return self.assign_method(inner);
            }
            (Head::Method, _) if is_global_scope => return self.assign_method(node),
            (Head::Assign, [target, _]) if is_global_scope => self.declare_types(target),
            (Head::Method | Head::Lambda | Head::Stage, _) => return,
            (Head::Return, _) => {
                self.refuse(span, "`return` at top level", "put the rest under an `if`")
            }
            _ => {}
        }
        let opens_scope =
            matches!(node.head, Head::For | Head::While | Head::Let | Head::Catch | Head::Finally);
        for part in &mut node.parts {
            self.open_definitions(part, is_global_scope && !opens_scope);
        }
    }

    /// `f(x) = 2x` becomes `f = let f(x) = 2x; f end`.
    fn assign_method(&mut self, node: &mut Node) {
        let (Some(name), span) = (node.method_name(), node.span) else { return };
        let signature = self.source.slice(node.parts[0].span);
        let signature: String = signature.split_whitespace().collect();
        if *self.conditional_methods.entry(name).or_insert_with(|| signature.clone()) != signature {
            let what = format!("several methods of `{name}` that are defined inside statements");
            self.refuse(span, &what, "define them at top level");
        }
        let name = Node::leaf(Head::Name(name), span);
        let function = Node::new(Head::Let, vec![node.take(), name.clone()], span);
        *node = Node::new(Head::Assign, vec![name, function], span);
    }
}
