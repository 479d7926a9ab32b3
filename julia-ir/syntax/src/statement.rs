//! A statement at top level, as a function of the globals that it assigns.

use std::cell::RefCell;
use std::rc::Rc;

use julia_program::encoding::Encoded;

use super::SyntaxError;
use super::lower::{self, Mentions};
use super::node::{Declaration, Head, Node};
use super::tree::Function;
use crate::name::Name;
use crate::span::Span;

#[derive(Debug)]
pub struct Statement {
    node: Node,
    /// The globals that it assigns, outside any function.
    pub variables: Vec<Name>,
    /// It is `variables = value`, so they keep their old values until its end.
    pub is_plain: bool,
    pub is_const: bool,
    /// Inference knows a closure by its address, so each of these is made once.
    lowered: RefCell<Vec<(Vec<Name>, Rc<Function>)>>,
}

impl Statement {
    pub(super) fn new(
        node: Node,
        is_const: bool,
        errors: &mut Vec<SyntaxError>,
        mentions: &mut Mentions,
    ) -> Self {
        let mut variables = lower::assigned_directly(&node);
        let is_plain = match node.view() {
            (Head::Assign, [target, value]) => {
                binds_only(target) && lower::assigned_directly(value).is_empty()
            }
            _ => false,
        };
        declared_global(&node, &node, &mut variables);
        let is_plain =
            is_plain && !variables.is_empty() && !node.parts[1].contains(&declares_global);
        let mut seen = rustc_hash::FxHashSet::default();
        variables.retain(|&name| seen.insert(name));
        let statement = Self { node, variables, is_plain, is_const, lowered: RefCell::default() };
        statement.lower(&statement.variables, errors, mentions);
        statement
    }

    pub fn span(&self) -> Span {
        self.node.span
    }

    /// Its parameters are `locals`, which are some of its variables. It treats the others as any
    /// function would.
    pub fn function(&self, locals: &[Name]) -> Rc<Function> {
        let known = self.lowered.borrow().iter().find(|it| it.0 == locals).map(|it| it.1.clone());
        known.unwrap_or_else(|| self.lower(locals, &mut Vec::new(), &mut Mentions::default()))
    }

    fn lower(
        &self,
        locals: &[Name],
        errors: &mut Vec<SyntaxError>,
        mentions: &mut Mentions,
    ) -> Rc<Function> {
        let name = match self.variables[..] {
            [only] if self.is_plain => only,
            _ => Name::new("top level"),
        };
        let build =
            |it: &mut lower::Lowering| it.statement(name, &self.node, locals, self.is_plain);
        let function = Rc::new(lower::run(errors, mentions, build));
        self.lowered.borrow_mut().push((locals.to_vec(), function.clone()));
        function
    }
}

impl Encoded for Statement {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.node.write(bytes);
        self.variables.write(bytes);
        (self.is_plain, self.is_const).write(bytes);
        self.lowered.borrow().write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (node, variables) = Encoded::read(bytes)?;
        let (is_plain, is_const) = Encoded::read(bytes)?;
        Some(Self { node, variables, is_plain, is_const, lowered: Vec::read(bytes)?.into() })
    }
}

fn binds_only(target: &Node) -> bool {
    !target.contains(&|it| matches!(it.head, Head::Index(_) | Head::Property(_)))
}

fn declares_global(node: &Node) -> bool {
    matches!(node.head, Head::Declare(Declaration::Global))
}

/// Adds the names that a scope within `node` declares `global`, and that `statement` assigns.
fn declared_global(node: &Node, statement: &Node, found: &mut Vec<Name>) {
    match node.view() {
        (Head::Lambda | Head::Stage | Head::Method, _) => return,
        (Head::Declare(Declaration::Global), [what]) => {
            lower::bound_target(what).each_bound(&mut |name, _, _| {
                found.extend(statement.assigns(name).then_some(name));
            });
        }
        _ => {}
    }
    node.parts.iter().for_each(|part| declared_global(part, statement, found));
}
