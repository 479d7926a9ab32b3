//! The macros that spell or extend a type: `@NamedTuple`, `@enum`, `@kwdef` and `@layer`.

use super::macros::flatten;
use super::node::{Declaration, Head, Node};
use super::tree::TypeKind;
use crate::name::Name;
use crate::span::Span;

/// The entries of a list, or of a `begin` block.
fn entries(arguments: impl IntoIterator<Item = Node>) -> Vec<Node> {
    let mut flat = Vec::new();
    arguments.into_iter().for_each(|argument| flatten(argument, &mut flat));
    flat
}

/// The name and the type of `name::T`, or of a bare name.
fn typed_name(node: &Node, default: &str) -> Option<(Name, Node)> {
    match node.view() {
        (Head::Annotation, [name, declared]) => Some((name.name()?, declared.clone())),
        _ => Some((node.name()?, Node::base(default, node.span))),
    }
}

/// `(::typeof(f))`, which adds a method to a function of Base's even if it is private.
fn callee_in_base(function: &str, span: Span) -> Node {
    let of_function = Node::base_call("typeof", vec![Node::base(function, span)], span);
    Node::new(Head::Annotation, vec![of_function], span)
}

/// `@NamedTuple{x::Int, y}` is `NamedTuple{(:x, :y), Tuple{Int, Any}}`.
pub(super) fn named_tuple(arguments: Vec<Node>, span: Span) -> Option<Node> {
    let field = |entry| {
        typed_name(entry, "Any").map(|(name, of)| (Node::leaf(Head::Symbol(name), span), of))
    };
    let (names, types) = entries(arguments).iter().map(field).collect::<Option<_>>()?;
    let types = Node::prefixed(Head::Curly, Node::base("Tuple", span), types, span);
    let parameters = vec![Node::new(Head::Tuple, names, span), types];
    Some(Node::prefixed(Head::Curly, Node::base("NamedTuple", span), parameters, span))
}

/// `@enum Suit::UInt8 clubs=1 hearts` gives a struct around a checked code, a constant for each
/// member, and methods of `instances` and `instance_names`.
pub(super) fn enumeration(arguments: Vec<Node>, span: Span) -> Option<Node> {
    let mut arguments = arguments.into_iter();
    let (name, storage) = typed_name(&arguments.next()?, "Int32")?;
    let (members, codes) = numbered(entries(arguments), span)?;
    let node = |head, parts| Node::new(head, parts, span);
    let (own, code) = (Node::leaf(Head::Name(name), span), Node::named("code", span));

    let supertype = node(Head::Curly, vec![Node::base("Enum", span), storage.clone()]);
    let signature = node(Head::Call, vec![Node::named("<:", span), own.clone(), supertype]);
    let field = node(Head::Annotation, vec![code.clone(), storage]);
    let parameter = node(Head::Annotation, vec![code.clone(), Node::base("Integer", span)]);
    let operands = vec![own.clone(), node(Head::Tuple, codes.clone()), code];
    let checked = Node::base_call("checked_enum_code", operands, span);
    let built = node(Head::Call, vec![Node::named("new", span), checked]);
    let constructor =
        node(Head::Method, vec![node(Head::Call, vec![own.clone(), parameter]), built]);
    let mut items = vec![node(Head::Type(TypeKind::Struct), vec![signature, field, constructor])];

    for (member, code) in members.iter().zip(codes) {
        let value = node(Head::Call, vec![own.clone(), code]);
        let binding = node(Head::Assign, vec![member.clone(), value]);
        items.push(node(Head::Declare(Declaration::Const), vec![binding]));
    }
    let symbol = |member: &Node| Some(Node::leaf(Head::Symbol(member.name()?), span));
    let names = members.iter().map(symbol).collect::<Option<_>>()?;
    let of_own = node(Head::Curly, vec![Node::base("Type", span), own]);
    for (function, values) in [("instances", members), ("instance_names", names)] {
        let callee = callee_in_base(function, span);
        let signature =
            node(Head::Call, vec![callee, node(Head::Annotation, vec![of_own.clone()])]);
        items.push(node(Head::Method, vec![signature, node(Head::Tuple, values)]));
    }
    Some(node(Head::Block, items))
}

/// The members' names and codes. Codes count on from the last that was given, or from 0.
fn numbered(entries: Vec<Node>, span: Span) -> Option<(Vec<Node>, Vec<Node>)> {
    let (mut members, mut codes) = (Vec::new(), Vec::new());
    let (mut given, mut offset) = (Node::int(0, span), 0);
    for mut entry in entries {
        if let (Head::Assign, [member, code]) = (&entry.head, &mut entry.parts[..]) {
            (given, offset) = (code.take(), 0);
            entry = member.take();
        }
        entry.name()?;
        members.push(entry);
        codes.push(Node::base_call("+", vec![given.clone(), Node::int(offset, span)], span));
        offset += 1;
    }
    (!members.is_empty()).then_some((members, codes))
}

/// `@kwdef struct Spring{T}; k::T = 1 end` adds `Spring(; k = 1)` and `Spring{T}(; k = 1)`.
pub(super) fn keyword_constructors(mut definition: Node) -> Option<Node> {
    let (signature, members) = definition.parts.split_first_mut()?;
    let (span, mut keywords, mut names) = (signature.span, Vec::new(), Vec::new());
    for (name, default) in members.iter_mut().filter_map(take_default) {
        names.push(name.clone());
        keywords.push(match default {
            Some(default) => Node::new(Head::Keyword, vec![name, default], span),
            None => name,
        });
    }
    let head = match signature.view() {
        (Head::Call, [_, head, _]) => head,
        _ => signature,
    };
    let method = |callee: Node, variables: &[Node]| {
        let keywords = Node::new(Head::Parameters, keywords.clone(), span);
        let call = Node::new(Head::Call, vec![callee.clone(), keywords], span);
        let signature = Node::prefixed(Head::Where, call, variables.to_vec(), span);
        let body = Node::prefixed(Head::Call, callee, names.clone(), span);
        Node::new(Head::Method, vec![signature, body], span)
    };
    let methods = match head.view() {
        (Head::Curly, [name, variables @ ..]) => {
            let plain = variables.iter().map(|it| super::lower::bounds(it).1.clone()).collect();
            let applied = Node::prefixed(Head::Curly, name.clone(), plain, span);
            vec![method(name.clone(), &[]), method(applied, variables)]
        }
        _ => vec![method(head.clone(), &[])],
    };
    let span = definition.span;
    Some(Node::prefixed(Head::Block, definition, methods, span))
}

/// Gives a field's name, and removes its default.
fn take_default(member: &mut Node) -> Option<(Node, Option<Node>)> {
    match (&member.head, &mut member.parts[..]) {
        (Head::Documented | Head::Declare(Declaration::Const), [.., field]) => take_default(field),
        (Head::Assign, [field, default]) => {
            let default = default.take();
            *member = field.take();
            Some((take_default(member)?.0, Some(default)))
        }
        (Head::Annotation, [name, _]) => Some((name.clone(), None)),
        (Head::Name(_), _) => Some((member.clone(), None)),
        _ => None,
    }
}

/// `@layer T trainable=(a, b)` gives `trainable_names(::T) = (:a, :b)`, and `@functor T (a, b)`
/// likewise `child_names`. Every struct is a layer without them.
pub(super) fn layer(mut arguments: Vec<Node>, span: Span) -> Option<Node> {
    arguments.retain(|argument| !matches!(argument.head, Head::Symbol(_)));
    let (function, layer_type, fields) = match &mut arguments[..] {
        [_] => return Some(Node::leaf(Head::Ignored, span)),
        [layer_type, option] => match (&option.head, &mut option.parts[..]) {
            (Head::Assign | Head::Keyword, [key, fields]) if key.is_named("trainable") => {
                ("trainable_names", layer_type.take(), fields.take())
            }
            (Head::Tuple, _) => ("child_names", layer_type.take(), option.take()),
            _ => return None,
        },
        _ => return None,
    };
    let listed = if matches!(fields.head, Head::Tuple) {
        &fields.parts[..]
    } else {
        std::slice::from_ref(&fields)
    };
    let symbol = |field: &Node| Some(Node::leaf(Head::Symbol(field.name()?), span));
    let names = Node::new(Head::Tuple, listed.iter().map(symbol).collect::<Option<_>>()?, span);
    let owner = callee_in_base(function, span);
    let parameter = Node::new(Head::Annotation, vec![layer_type], span);
    Some(Node::new(
        Head::Method,
        vec![Node::new(Head::Call, vec![owner, parameter], span), names],
        span,
    ))
}
