//! The built-in macros. As in Julia, an outer macro sees the inner ones unexpanded.

use julia_program::Scalar;

use super::node::{Access, Head, Node};
use super::spelling::spelled;
use super::{Source, SyntaxError, test_macros, text_macros, type_macros};
use crate::name::Name;
use crate::span::Span;

/// Expands the macros, and opens the top-level `begin` blocks.
pub(super) fn expand_all(
    statements: Vec<Node>,
    source: Source,
    errors: &mut Vec<SyntaxError>,
) -> Vec<Node> {
    let mut flat = Vec::new();
    for mut statement in statements {
        expand(&mut statement, source, errors);
        flatten(statement, &mut flat);
    }
    flat
}

pub(super) fn flatten(node: Node, flat: &mut Vec<Node>) {
    match node.head {
        Head::Block if !node.parts.is_empty() => {
            node.parts.into_iter().for_each(|it| flatten(it, flat))
        }
        _ => flat.push(node),
    }
}

fn expand(node: &mut Node, source: Source, errors: &mut Vec<SyntaxError>) {
    while let Head::Macro(name) = node.head {
        let span = node.span;
        let path = name.text();
        let name = path.rsplit('.').next().unwrap_or_default();
        *node = apply(name, node.take().parts, span, source).unwrap_or_else(|error| {
            errors.push(error);
            Node::leaf(Head::Ignored, span)
        });
    }
    if matches!(node.head, Head::MacroDefinition) {
        as_method(node);
    }
    // A docstring is never evaluated, so it may interpolate whatever it likes.
    let skipped = usize::from(matches!(node.head, Head::Documented));
    node.parts.iter_mut().skip(skipped).for_each(|part| expand(part, source, errors));
}

/// `macro m(x)` defines the method `@m(__source__, __module__, x)`.
pub fn as_method(definition: &mut Node) {
    let mut signature = &mut definition.parts[0];
    while matches!(signature.head, Head::Where) {
        signature = &mut signature.parts[0];
    }
    let Some(name) = signature.parts.first().and_then(Node::name) else { return };
    let name = format!("@{}", name.text().split('#').next().unwrap_or_default());
    let names = [&name, "__source__", "__module__"].map(|it| Node::named(it, signature.span));
    signature.parts.splice(..1, names);
    definition.head = Head::Method;
}

/// `@generated f(x)::R = body`. As in Julia, the type `R` has no effect.
pub fn generated(mut method: Node) -> Node {
    fn drop_return_type(signature: &mut Node) {
        match signature.head {
            Head::Where => drop_return_type(&mut signature.parts[0]),
            Head::Annotation => *signature = signature.parts[0].take(),
            _ => {}
        }
    }
    drop_return_type(&mut method.parts[0]);
    let (signature, body) = (method.parts[0].clone(), method.parts[1].take());
    method.parts[1] = Node::new(Head::Generated, vec![signature, body], method.span);
    method
}

pub fn apply(
    name: &str,
    mut arguments: Vec<Node>,
    span: Span,
    source: Source,
) -> Result<Node, SyntaxError> {
    let refuse = |instead| Node::unsupported(&format!("`@{name}`"), instead, span);
    let misused = || SyntaxError::invalid(span, &format!("`@{name}` cannot take these arguments"));
    Ok(match name {
        "inbounds" | "fastmath" | "boundscheck" | "propagate_inbounds" | "assume_effects"
        | "constprop" | "pure" | "preserve" | "__doc__" => arguments.pop().ok_or_else(misused)?,
        "simd" => {
            let mut looped = arguments.pop().ok_or_else(misused)?;
            looped.parts.iter_mut().for_each(free_sums);
            looped
        }
        "inline"
        | "noinline"
        | "nospecialize"
        | "specialize"
        | "_inline_meta"
        | "_noinline_meta"
        | "_propagate_inbounds_meta" => match &mut arguments[..] {
            [only] => only.take(),
            _ => Node::leaf(Head::Nothing, span),
        },
        "__dot__" | "views" | "view" | "kwdef" | "isdefined" => {
            let [argument] = <[Node; 1]>::try_from(arguments).map_err(|_| misused())?;
            rewrite(name, argument, span).ok_or_else(misused)?
        }
        "assert" => assert(&mut arguments, span, source).ok_or_else(misused)?,
        "evalpoly" if !arguments.is_empty() => {
            let coefficients = Node::new(Head::Tuple, arguments.split_off(1), span);
            arguments.push(coefficients);
            Node::base_call("evalpoly", arguments, span)
        }
        "something" | "coalesce" => first_present(name, arguments, span),
        "doc" if arguments.len() == 2 => Node::new(Head::Documented, arguments, span),
        "layer" | "functor" => type_macros::layer(arguments, span).ok_or_else(misused)?,
        "SVector" | "SMatrix" | "SArray" | "MVector" | "MMatrix" | "MArray"
            if arguments.len() == 1 =>
        {
            Node::prefixed(
                Head::Call,
                Node::leaf(Head::Global(Name::new(name)), span),
                arguments,
                span,
            )
        }
        "evalpoly" | "doc" | "SVector" | "SMatrix" | "SArray" | "MVector" | "MMatrix"
        | "MArray" => return Err(misused()),
        "show" => show(arguments, span, source),
        "info" | "warn" | "error" => log(name, arguments, span, source).ok_or_else(misused)?,
        "debug" => {
            text_macros::if_debugging(log(name, arguments, span, source).ok_or_else(misused)?)
        }
        "printf" | "sprintf" => text_macros::printf(name, arguments, span).ok_or_else(|| {
            SyntaxError::invalid(span, &format!("`@{name}` needs a format that is a plain string"))
                .with_help("write `%s` or `*` for what varies, or use `Printf.format`")
        })?,
        "time" | "timev" | "timed" | "elapsed" | "allocated" | "showtime" => {
            text_macros::timing(name, arguments, span, source).ok_or_else(misused)?
        }
        "allocations" => refuse("use `@allocated`"),
        "test" | "test_broken" | "test_skip" | "test_throws" | "testset" | "inferred" => {
            test_macros::apply(name, arguments, span, source).ok_or_else(misused)?
        }
        "goto" | "label" => {
            let [Node { head: Head::Name(label), .. }] = arguments[..] else {
                return Err(misused());
            };
            Node::leaf(if name == "goto" { Head::Goto(label) } else { Head::Label(label) }, span)
        }
        // `if @generated` takes its other arm, which must do the same.
        "generated" if arguments.is_empty() => Node::leaf(Head::Number(Scalar::bool(false)), span),
        "eval" | "generated" | "static" => return Err(misused()),
        "macroexpand" | "macroexpand1" => refuse("look at the expansion in Julia"),
        "enum" => type_macros::enumeration(arguments, span).ok_or_else(misused)?,
        "NamedTuple" => type_macros::named_tuple(arguments, span).ok_or_else(misused)?,
        "threads" | "spawn" | "async" | "sync" | "lock" => {
            super::task_macros::expand(name, arguments, span).ok_or_else(misused)?
        }
        "atomic" => refuse("remove the macro"),
        "r_str" => Node::base_call("regex_literal", arguments, span),
        "s_str" => Node::base_call("SubstitutionString", arguments, span),
        "MIME_str" if let [Node { head: Head::Text(text), .. }] = &arguments[..] => {
            let name = Node::leaf(Head::Symbol(Name::new(text)), span);
            Node::new(Head::Curly, vec![Node::base("MIME", span), name], span)
        }
        _ if let Some(prefix) = name.strip_suffix("_str") => Node::unsupported(
            &format!("the string macro `{prefix}\"...\"`"),
            "compute the value in Rust and pass it in",
            span,
        ),
        _ => {
            let message = format!("UndefVarError: the macro `@{name}` is unknown");
            let help =
                Some("define it before its use; of Base's, the common ones are built in".into());
            return Err(SyntaxError { span, message, help });
        }
    })
}

fn rewrite(name: &str, mut node: Node, span: Span) -> Option<Node> {
    match (name, &node.head) {
        ("__dot__", _) => add_dots(&mut node),
        ("views", _) => add_views(&mut node),
        ("view", Head::Index(_)) => node = Node::new(Head::Index(Access::View), node.parts, span),
        ("kwdef", Head::Type(_)) => node = type_macros::keyword_constructors(node)?,
        ("isdefined", &Head::Name(variable)) => node = Node::leaf(Head::IsDefined(variable), span),
        _ => return None,
    }
    Some(node)
}

/// `@. y = x - $sum(x)`
fn add_dots(node: &mut Node) {
    let span = node.span;
    match (&node.head, &mut node.parts[..]) {
        (Head::Quote(_), _) => return,
        (Head::Dollar, [escaped]) => return *node = escaped.take(),
        (Head::Method | Head::Lambda, [_, body]) => return add_dots(body),
        (Head::Let, [bindings @ .., body]) => {
            bindings.iter_mut().filter_map(|binding| binding.parts.last_mut()).for_each(add_dots);
            return add_dots(body);
        }
        // A callee in `Base` stands for syntax such as `A'` or `[a, b]`, which takes no dot.
        (Head::Call, [callee, ..]) if is_dottable(callee) => node.head = Head::DotCall,
        (Head::Comparison, parts) => {
            for sign in parts.iter_mut().skip(1).step_by(2).filter(|sign| sign.name().is_some()) {
                let plain = sign.take();
                *sign = Node::new(Head::DotOperator, vec![plain], sign.span);
            }
        }
        (Head::And | Head::Or, _) => {
            let name = if matches!(node.head, Head::And) { "andand" } else { "oror" };
            node.parts.insert(0, Node::base(name, span));
            node.head = Head::DotCall;
        }
        (Head::Assign, _) => node.head = Head::DotAssign,
        (&Head::Update(operator), _) => node.head = Head::DotUpdate(operator),
        _ => {}
    }
    node.parts.iter_mut().for_each(add_dots);
}

fn is_dottable(callee: &Node) -> bool {
    match callee.view() {
        (Head::Dollar | Head::Base(_), _) => false,
        (Head::Curly, [head, ..]) => !matches!(head.head, Head::Base(_)),
        _ => !callee.is_named(":"),
    }
}

/// `@views a[1:2] .+ b[:, 1]`. An assignment ignores the access of its target.
fn add_views(node: &mut Node) {
    if matches!(node.head, Head::Index(Access::Get)) {
        node.head = Head::Index(Access::MaybeView);
    }
    node.parts.iter_mut().for_each(add_views);
}

/// `@assert n > 0 "n must be positive"`
fn assert(arguments: &mut [Node], span: Span, source: Source) -> Option<Node> {
    let (test, messages) = arguments.split_first_mut()?;
    let message = match messages.first_mut() {
        Some(message) => message.take(),
        None => Node::leaf(Head::Text(spelled(test, source).into()), test.span),
    };
    let error = Node::base_call("AssertionError", vec![message], span);
    let parts = vec![
        test.take(),
        Node::leaf(Head::Nothing, span),
        Node::base_call("throw", vec![error], span),
    ];
    Some(Node::new(Head::If, parts, span))
}

/// `@show a b` prints each expression with its value, and gives the last.
fn show(arguments: Vec<Node>, span: Span, source: Source) -> Node {
    let labelled = |argument: Node| {
        let label = Node::leaf(Head::Text(spelled(&argument, source).into()), argument.span);
        Node::base_call("show_labelled", vec![label, argument], span)
    };
    Node::new(Head::Block, arguments.into_iter().map(labelled).collect(), span)
}

/// `@warn "slow" steps rate = r` logs its message and each value, on one line.
fn log(level: &str, arguments: Vec<Node>, span: Span, source: Source) -> Option<Node> {
    let text = |text: String| Node::leaf(Head::Text(text.into()), span);
    let mut arguments = arguments.into_iter();
    let message = arguments.next()?;
    let origin = text(format!("{} {}", span.start, spelled(&message, source)));
    let mut parts = vec![text(level.into()), origin, Node::int(i64::MAX as usize, span), message];
    for mut argument in arguments {
        let (label, value) = match (&argument.head, &mut argument.parts[..]) {
            (Head::Assign | Head::Keyword, [name, value]) => {
                (name.name()?.to_string(), value.take())
            }
            _ => (spelled(&argument, source), argument),
        };
        match label.as_str() {
            "maxlog" => parts[2] = value,
            _ => parts.extend([text(format!(", {label} = ")), value]),
        }
    }
    Some(Node::base_call("log_parts", parts, span))
}

/// `@something a b` evaluates `b` only if `a` is `nothing`, and `@coalesce` only if it is `missing`.
fn first_present(name: &str, mut arguments: Vec<Node>, span: Span) -> Node {
    let test = if name == "something" { "isnothing" } else { "ismissing" };
    let last = Node::base_call(name, arguments.pop().into_iter().collect(), span);
    arguments.into_iter().rfold(last, |otherwise, argument| {
        let value = Node::named("#something", span);
        let call = |name| Node::base_call(name, vec![value.clone()], span);
        let choice = Node::new(Head::If, vec![call(test), otherwise, call(name)], span);
        Node::new(
            Head::Let,
            vec![Node::new(Head::Assign, vec![value, argument], span), choice],
            span,
        )
    })
}

/// Lets each `total += x` take its terms in any order.
fn free_sums(node: &mut Node) {
    match node.head {
        // `@simd` says nothing of an inner loop or a function.
        Head::For | Head::While | Head::Lambda | Head::Method | Head::Stage => {}
        // Any other macro has to see the code as it is written.
        Head::Macro(name) if !matches!(&*name.text(), "inbounds" | "fastmath") => {}
        _ => node.parts.iter_mut().for_each(free_sums),
    }
    if let (&Head::Update(operator), [total, term]) = (&node.head, &mut node.parts[..])
        && &*operator.text() == "+"
        && total.name().is_some()
    {
        let operands =
            vec![Node::leaf(Head::Name(operator), node.span), total.clone(), term.take()];
        *term = Node::base_call("add_in_any_order", operands, node.span);
        node.head = Head::Assign;
    }
}
