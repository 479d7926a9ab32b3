//! The macros that format numbers and measure time.

use super::Source;
use super::node::{Head, Node};
use super::spelling::spelled;
use crate::span::Span;

/// `@printf io "%d\n" n` and `@sprintf "%d" n`
pub(super) fn printf(name: &str, mut arguments: Vec<Node>, span: Span) -> Option<Node> {
    let is_format = |node: &Node| matches!(node.head, Head::Text(_));
    if name == "printf" && is_format(arguments.first()?) {
        arguments.insert(0, Node::base("stdout", span));
    }
    let (function, place) = if name == "printf" { ("print_format", 1) } else { ("format_text", 0) };
    is_format(arguments.get(place)?).then(|| Node::base_call(function, arguments, span))
}

/// `@time "label" f(x)` and its kin. The expression stays in the scope around it.
pub(super) fn timing(
    name: &str,
    mut arguments: Vec<Node>,
    span: Span,
    source: Source,
) -> Option<Node> {
    let work = arguments.pop()?;
    let label = match (name, &mut arguments[..]) {
        ("showtime", []) => Node::leaf(Head::Text(spelled(&work, source).into()), span),
        ("time" | "timev", [label]) => label.take(),
        (_, []) => Node::leaf(Head::Nothing, span),
        _ => return None,
    };
    let start = Node::base_call("start_measuring", Vec::new(), span);
    let measured =
        Node::base_call("measured", vec![start, Node::new(Head::Block, vec![work], span)], span);
    Some(match name {
        "timed" => measured,
        "elapsed" => Node::base_call("seconds_taken", vec![measured], span),
        "allocated" => Node::base_call("bytes_taken", vec![measured], span),
        _ => Node::base_call("report_time", vec![measured, label], span),
    })
}

/// Evaluates `record` only where debugging messages are wanted.
pub(super) fn if_debugging(record: Node) -> Node {
    let span = record.span;
    let is_wanted = Node::base_call("is_debugging", Vec::new(), span);
    Node::new(Head::If, vec![is_wanted, record, Node::leaf(Head::Nothing, span)], span)
}
