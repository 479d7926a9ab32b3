//! The functions that Julia calls unasked.

use crate::name::Name;
use crate::syntax::node::{Head, Node};

/// A module's `__init__()`, which follows its other statements.
pub(super) fn initialiser_call(statements: &[Node]) -> Option<Node> {
    statements.iter().find_map(|statement| match statement.view() {
        (Head::Included | Head::Documented, inner) => initialiser_call(inner),
        _ => statement.method_name().filter(|name| &*name.text() == "__init__").map(|name| {
            let callee = Node::leaf(Head::Name(name), statement.span);
            Node::new(Head::Call, vec![callee], statement.span)
        }),
    })
}

/// `@main` stands for the name `main`, and has it called at the end of the file.
pub(super) fn with_main_call(mut statements: Vec<Node>) -> Vec<Node> {
    let marks: Vec<_> = statements.iter_mut().filter_map(unmark).collect();
    statements.extend(marks.into_iter().next().map(|main| {
        let span = main.span;
        let call = Node::new(Head::Call, vec![main, Node::base("ARGS", span)], span);
        Node::base_call("exit_on_failure", vec![call], span)
    }));
    statements
}

/// Gives the name that it has put in.
fn unmark(node: &mut Node) -> Option<Node> {
    let name = Node::leaf(Head::Name(Name::new("main")), node.span);
    match (&node.head, &mut node.parts[..]) {
        (Head::Macro(called), []) if &*called.text() == "main" => *node = name.clone(),
        (Head::Macro(called), _) if &*called.text() == "main" => {
            node.head = Head::Call;
            node.parts.insert(0, name.clone());
        }
        (Head::Method | Head::Call | Head::Annotation | Head::Where, [first, ..])
        | (Head::Documented, [_, first]) => return unmark(first),
        _ => return None,
    }
    Some(name)
}
