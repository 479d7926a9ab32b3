//! The macros of threads and tasks. A task runs to its end where it is made.

use super::node::{Head, Node};
use crate::name::Name;
use crate::span::Span;

/// Any argument before the last names a schedule, a pool or a lock.
pub(super) fn expand(name: &str, mut arguments: Vec<Node>, span: Span) -> Option<Node> {
    let mut body = arguments.pop()?;
    Some(match name {
        "threads" => {
            let (Head::For, [binding, _]) = (&body.head, &mut body.parts[..]) else { return None };
            let iterable = binding.parts.last_mut()?;
            *iterable = Node::base_call("threaded", vec![iterable.take()], iterable.span);
            body
        }
        "spawn" | "async" => {
            let mut bindings = Vec::new();
            bind_interpolated(&mut body, &mut bindings);
            let parameters = Node::new(Head::Tuple, Vec::new(), span);
            let work = Node::new(Head::Lambda, vec![parameters, body], span);
            bindings.push(Node::base_call("spawned", vec![work], span));
            Node::new(Head::Let, bindings, span)
        }
        "lock" => {
            arguments.push(body);
            Node::new(Head::Block, arguments, span)
        }
        _ => Node::new(Head::Let, vec![body], span),
    })
}

/// `$x` is the value that `x` has before the task starts.
fn bind_interpolated(node: &mut Node, bindings: &mut Vec<Node>) {
    match (&node.head, &mut node.parts[..]) {
        (Head::Dollar, [value]) => {
            let name = Name::new(&format!("#interpolated {}", bindings.len()));
            let name = Node::leaf(Head::Name(name), node.span);
            bindings.push(Node::new(Head::Assign, vec![name.clone(), value.take()], name.span));
            *node = name;
        }
        (_, parts) => parts.iter_mut().for_each(|part| bind_interpolated(part, bindings)),
    }
}
