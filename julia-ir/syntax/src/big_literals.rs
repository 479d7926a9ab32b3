//! A literal such as `big"0.1"` has the precision that holds before its statement at top level,
//! since Julia reads it then. So each becomes a constant above that statement.

use super::node::{Declaration, Head, Node};
use crate::name::Name;

pub(super) const READER: &str = "big_float_literal";

/// The definitions of the constants. `serial` tells apart two uses of one macro's literal.
pub fn take_out(statement: &mut Node, serial: usize) -> Vec<Node> {
    let mut constants = Vec::new();
    if !is_such_a_constant(statement) {
        replace(statement, serial, &mut constants);
    }
    constants
}

fn is_such_a_constant(node: &Node) -> bool {
    let target = node.parts.first().and_then(|assignment| assignment.parts.first()?.name());
    matches!(node.head, Head::Declare(_)) && target.is_some_and(|it| it.text().starts_with("#big"))
}

fn replace(node: &mut Node, serial: usize, constants: &mut Vec<Node>) {
    match node.view() {
        (Head::Module(_) | Head::Included | Head::Macro(_), _) => {}
        (Head::Call, [Node { head: Head::Base(callee), .. }, _]) if *callee.text() == *READER => {
            let span = node.span;
            let name = format!("#big{serial}_{}_{}", span.start, constants.len());
            let name = Node::leaf(Head::Name(Name::new(&name)), span);
            let literal = std::mem::replace(node, name.clone());
            let assignment = Node::new(Head::Assign, vec![name, literal], span);
            constants.push(Node::new(Head::Declare(Declaration::Const), vec![assignment], span));
        }
        _ => node.parts.iter_mut().for_each(|part| replace(part, serial, constants)),
    }
}
