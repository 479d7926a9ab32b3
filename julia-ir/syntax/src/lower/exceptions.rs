//! `try`, `catch` and `finally`.

use super::Lowering;
use crate::name::Name;
use crate::node::{Head, Node, VariableId};
use crate::tree::{Expr, ExprKind};

impl Lowering {
    pub(super) fn attempt(&mut self, body: &Node) -> Box<Expr> {
        self.attempts.push(self.scopes.len());
        let body = self.boxed(body);
        self.attempts.pop();
        body
    }

    /// `try body catch name; handler end`
    pub(super) fn catch(&mut self, body: &Node, name: &Node, handler: &Node) -> ExprKind {
        let (body, span) = (self.attempt(body), handler.span);
        let (token, mut handler) = (self.temporary(span), handler.clone());
        let mut is_assigned = false;
        handler.each_assigned(&mut |assigned| is_assigned |= Some(assigned) == name.name());
        replace_rethrows(&mut handler, name.name().filter(|_| !is_assigned), token);
        if name.name().is_some_and(|name| mentions(&handler, name)) {
            let caught =
                Node::base_call("caught", vec![Node::leaf(Head::Temporary(token), span)], span);
            let binding = Node::new(Head::Assign, vec![name.clone(), caught], span);
            handler = Node::new(Head::Let, vec![binding, handler], span);
        }
        ExprKind::Catch { body, token: self.local(token), handler: self.boxed(&handler) }
    }
}

fn mentions(node: &Node, name: Name) -> bool {
    node.name() == Some(name) || node.parts.iter().any(|part| mentions(part, name))
}

/// Makes `rethrow()`, and `rethrow(name)` or `throw(name)`, pass on the exception as it is.
fn replace_rethrows(node: &mut Node, name: Option<Name>, token: VariableId) {
    let is_rethrow = match node.view() {
        (Head::Call, [callee]) => callee.is_named("rethrow"),
        (Head::Call, [callee, thrown]) => {
            (callee.is_named("rethrow") || callee.is_named("throw"))
                && name.is_some()
                && thrown.name() == name
        }
        (Head::Lambda | Head::Method | Head::Stage, _) => return,
        _ => false,
    };
    if is_rethrow {
        let token = Node::leaf(Head::Temporary(token), node.span);
        return *node = Node::base_call("throw_again", vec![token], node.span);
    }
    // An inner handler has an exception of its own.
    let count = if matches!(node.head, Head::Catch) { 1 } else { node.parts.len() };
    node.parts[..count].iter_mut().for_each(|part| replace_rethrows(part, name, token));
}
