//! Quoted code. It is kept apart from what `$` interpolates, which is code of the function around it.

use std::rc::Rc;

use super::node::{Head, Node};
use crate::span::Span;

/// `:(code)`
pub fn quoted(mut code: Node, span: Span) -> Node {
    match code.head {
        Head::Number(_) | Head::Text(_) => Node { span, ..code },
        Head::Name(name) => Node::leaf(Head::Symbol(name), span),
        _ => {
            let mut operands = Vec::new();
            cut_holes(&mut code, &mut operands);
            Node::new(Head::Quote(Rc::new(code)), operands, span)
        }
    }
}

/// The parts of an inner quote are its operands, so a `$` among them is the outer's.
fn cut_holes(node: &mut Node, operands: &mut Vec<Node>) {
    if let (Head::Dollar, [operand]) = (&node.head, &mut node.parts[..]) {
        operands.push(operand.take());
        *node = Node::leaf(Head::Hole(operands.len() - 1), node.span);
    }
    node.parts.iter_mut().for_each(|part| cut_holes(part, operands));
}
