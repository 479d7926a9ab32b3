//! The macros of `Test`. They call the functions in `prelude/base/testing.jl`.

use julia_program::Scalar;

use super::Source;
use super::node::{Head, Node};
use super::spelling::spelled;
use crate::span::Span;

const COMPARISONS: &[&str] = &[
    "==", "!=", "≠", "===", "!==", "≡", "≢", "<", "<=", "≤", ">", ">=", "≥", "≈", "≉", "in", "∈",
    "∉", "⊆", "isa", "<:",
];

pub(super) fn apply(name: &str, arguments: Vec<Node>, span: Span, source: Source) -> Option<Node> {
    let writer = Writer { span, source };
    match name {
        "testset" => writer.test_set(arguments),
        "test_throws" => writer.test_throws(arguments),
        "inferred" => writer.inferred(arguments),
        _ => writer.test(name, arguments),
    }
}

/// The name and the value of `name = value`.
fn option(mut node: Node) -> Option<(Node, Node)> {
    match (&node.head, &mut node.parts[..]) {
        (Head::Assign, [name, value]) if name.name().is_some() => Some((name.take(), value.take())),
        _ => None,
    }
}

struct Writer<'a> {
    span: Span,
    source: Source<'a>,
}

impl Writer<'_> {
    fn node(&self, head: Head, parts: Vec<Node>) -> Node {
        Node::new(head, parts, self.span)
    }

    fn text(&self, text: &str) -> Node {
        self.node(Head::Text(text.into()), Vec::new())
    }

    fn flag(&self, holds: bool) -> Node {
        self.node(Head::Number(Scalar::bool(holds)), Vec::new())
    }

    fn call(&self, function: &str, arguments: Vec<Node>) -> Node {
        Node::base_call(function, arguments, self.span)
    }

    /// The expression as a report quotes it, and its place.
    fn origin(&self, expression: &Node) -> Node {
        let quoted = self.text(&spelled(expression, self.source));
        self.node(Head::Tuple, vec![quoted, self.call("place_in_source", Vec::new())])
    }

    /// `try body catch; handler end`
    fn attempt(&self, body: Node, handler: Node) -> Node {
        let name = self.node(Head::Nothing, Vec::new());
        let scope = |part| self.node(Head::Let, vec![part]);
        self.node(Head::Catch, vec![scope(body), name, scope(handler)])
    }

    /// `@test a ≈ b atol = 1e-3 broken = true`, `@test_broken` and `@test_skip`
    fn test(&self, name: &str, arguments: Vec<Node>) -> Option<Node> {
        let mut arguments = arguments.into_iter();
        let mut expression = arguments.next()?;
        let (mut broken, mut skip) =
            (self.flag(name == "test_broken"), self.flag(name == "test_skip"));
        let (origin, mut keywords) = (self.origin(&expression), Vec::new());
        for argument in arguments {
            match option(argument)? {
                (name, value) if name.is_named("broken") => broken = value,
                (name, value) if name.is_named("skip") => skip = value,
                (name, value) => keywords.push(self.node(Head::Keyword, vec![name, value])),
            }
        }
        if let (Head::Comparison, [_, _, _]) = expression.view() {
            expression.parts.swap(0, 1);
            expression.head = Head::Call;
            if let (Head::DotOperator, [plain]) = expression.parts[0].view() {
                (expression.head, expression.parts[0]) = (Head::DotCall, plain.clone());
            }
        }
        let is_plain = |part: &Node| !matches!(part.head, Head::Splat | Head::Parameters);
        let sign = match expression.view() {
            (Head::Call, [callee, left, right]) if is_plain(left) && is_plain(right) => {
                COMPARISONS.iter().find(|sign| callee.is_named(sign))
            }
            _ => None,
        };
        if !keywords.is_empty() {
            let mut call = &mut expression;
            while matches!(call.view(), (Head::Call, [callee, _]) if callee.is_named("!")) {
                call = &mut call.parts[1];
            }
            matches!(call.head, Head::Call | Head::DotCall).then_some(())?;
            let place = call.parts.iter().position(|part| matches!(part.head, Head::Parameters));
            let place = place.unwrap_or(call.parts.len());
            call.parts.splice(place..place, keywords);
        }
        let outcome = match sign {
            Some(sign) => {
                expression.parts.insert(0, self.text(sign));
                self.call("compared_in_test", expression.parts)
            }
            None => self.call("outcome_of_test", vec![expression]),
        };
        let outcome = self.attempt(outcome, self.call("interrupted_test", Vec::new()));
        let recorded = self.call("record_test", vec![outcome, broken, origin]);
        Some(self.node(Head::If, vec![skip, self.call("skip_test", Vec::new()), recorded]))
    }

    /// `@test_throws DomainError f(-1)`
    fn test_throws(&self, arguments: Vec<Node>) -> Option<Node> {
        let [expected, expression] = <[Node; 2]>::try_from(arguments).ok()?;
        let origin = self.origin(&expression);
        let work = self.node(Head::Lambda, vec![self.node(Head::Tuple, Vec::new()), expression]);
        let outcome = self.call("expect_exception", vec![work, expected]);
        Some(self.call("record_test", vec![outcome, self.flag(false), origin]))
    }

    /// `@inferred Missing f(x)`
    fn inferred(&self, mut arguments: Vec<Node>) -> Option<Node> {
        let call = arguments.pop().filter(|_| arguments.len() <= 1)?;
        arguments.insert(0, call);
        Some(self.call("of_inferred_type", arguments))
    }

    /// `@testset "name" verbose = true begin … end`, or with a `for` loop
    fn test_set(&self, mut arguments: Vec<Node>) -> Option<Node> {
        let mut body = arguments.pop()?;
        let (mut name, mut verbose) = (None, Vec::new());
        for argument in arguments {
            match argument.head {
                Head::Assign => {
                    let (option, value) = option(argument)?;
                    option.is_named("verbose").then(|| verbose.push(value))?;
                }
                _ => name = Some(argument),
            }
        }
        let (Head::For, [bindings @ .., trip]) = (&body.head, &mut body.parts[..]) else {
            let name = name.unwrap_or_else(|| match body.view() {
                (Head::Call, [callee, ..]) => self.text(&spelled(callee, self.source)),
                _ => self.text("test set"),
            });
            return Some(self.one_set(name, verbose, body));
        };
        let name = name.unwrap_or_else(|| {
            let pieces = bindings.iter().enumerate().flat_map(|(index, binding)| {
                let (target, comma) = (&binding.parts[0], if index > 0 { ", " } else { "" });
                [self.text(&format!("{comma}{} = ", spelled(target, self.source))), target.clone()]
            });
            self.node(Head::Interpolation, pieces.collect())
        });
        *trip = self.one_set(name, verbose, trip.take());
        Some(body)
    }

    fn one_set(&self, name: Node, mut verbose: Vec<Node>, body: Node) -> Node {
        verbose.insert(0, name);
        let begin = self.call("begin_test_set", verbose);
        let may_leave =
            body.contains(&|part| matches!(part.head, Head::Break | Head::Continue | Head::Return));
        let place = self.call("place_in_source", Vec::new());
        let body = self.node(Head::Block, vec![body, self.node(Head::Nothing, Vec::new())]);
        let attempt = self.attempt(body, self.call("interrupt_test_set", vec![place]));
        let (head, end) = (if may_leave { Head::Finally } else { Head::Block }, "end_test_set");
        let rest = self.node(head, vec![attempt, self.call(end, Vec::new())]);
        self.node(Head::Block, vec![begin, rest])
    }
}
