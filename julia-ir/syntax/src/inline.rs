//! A `julia!` block that ends in an expression, and the Rust variables that it borrows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{Definitions, is_definition};
use super::lower::Signature;
use super::node::{Head, Node};
use super::tree::{Inline, Item};
use super::{Expand, Source, SyntaxError};
use crate::name::Name;
use crate::span::Span;

/// Its parameter keeps the `$` in its name, so that no Julia variable collides with it.
struct RustVariable {
    name: Name,
    spelling: String,
    span: Span,
    declared_type: Option<Node>,
}

pub(super) fn block(
    mut statements: Vec<Node>,
    source: Source,
    errors: &mut Vec<SyntaxError>,
    expand: Expand,
) -> (Vec<Item>, Option<Inline>) {
    let mut borrows = Borrows { source, errors, variables: Vec::new() };
    statements.iter_mut().for_each(|statement| borrows.replace(statement, false));
    let variables = borrows.variables;
    let statements = expand(statements, errors);
    let mut definitions = Definitions::new(source, errors);
    if !is_inline(&statements) {
        refuse_in_definitions(statements.iter(), definitions.errors);
        return (definitions.all(statements), None);
    }
    let (items, body): (Vec<_>, Vec<_>) = statements.into_iter().partition(is_definition);
    refuse_in_definitions(items.iter(), definitions.errors);
    items.into_iter().for_each(|item| definitions.add(item));
    let body = promote_constants(body, &mut definitions);
    let inline = function(body, variables, &mut definitions);
    (definitions.finish(), inline)
}

fn is_rust_variable(node: &Node) -> bool {
    node.name().is_some_and(|name| name.text().len() > 1 && name.text().starts_with('$'))
}

/// A final `name = value` defines a constant, unless the block reads Rust variables.
fn is_inline(statements: &[Node]) -> bool {
    let borrows =
        || statements.iter().any(|it| !is_definition(it) && it.contains(&is_rust_variable));
    statements.last().is_some_and(|last| match last.head {
        Head::Assign | Head::Documented => !is_definition(last) && borrows(),
        _ => !is_definition(last),
    })
}

fn refuse_in_definitions<'a>(nodes: impl Iterator<Item = &'a Node>, errors: &mut Vec<SyntaxError>) {
    for node in nodes {
        if is_rust_variable(node) {
            let instead = "pass it as an argument from the block's final expression";
            errors.push(SyntaxError::unsupported(
                node.span,
                "a Rust variable in a definition",
                instead,
            ));
        }
        refuse_in_definitions(node.parts.iter(), errors);
    }
}

/// Turns the `name = value` statements that definitions depend on into constants.
fn promote_constants(body: Vec<Node>, definitions: &mut Definitions) -> Vec<Node> {
    let (mut counts, mut places) = (FxHashMap::<Name, usize>::default(), FxHashMap::default());
    for (place, statement) in body.iter().enumerate() {
        statement.each_assigned(&mut |name| *counts.entry(name).or_default() += 1);
        if let (Head::Assign, [target, _]) = statement.view() {
            target.each_bound(&mut |name, _, _| places.extend([(name, place)]));
        }
    }
    let mut body: Vec<_> = body.into_iter().map(Some).collect();
    let mut seen = FxHashSet::default();
    while let Some((name, span)) = definitions.globals.read.pop() {
        let Some(&place) = places.get(&name).filter(|_| seen.insert(name)) else { continue };
        if counts.get(&name) != Some(&1)
            || body[place].as_ref().is_some_and(|it| it.contains(&is_rust_variable))
        {
            let what = format!("a definition that reads `{name}`, which is not a constant");
            definitions.errors.push(SyntaxError::unsupported(
                span,
                &what,
                "pass it as an argument",
            ));
        } else if let Some(statement) = body[place].take() {
            definitions.add(statement);
        }
    }
    body.into_iter().flatten().collect()
}

fn function(
    body: Vec<Node>,
    variables: Vec<RustVariable>,
    definitions: &mut Definitions,
) -> Option<Inline> {
    let span = Span { end: body.last()?.span.end, ..body.first()?.span };
    let mut parameters = Vec::new();
    for RustVariable { name, spelling, span, declared_type } in &variables {
        let target = Node::leaf(Head::Name(*name), *span);
        parameters.push(match declared_type {
            Some(declared) => Node::new(Head::Annotation, vec![target, declared.clone()], *span),
            None => {
                let error = SyntaxError::invalid(*span, &format!("`${spelling}` needs a type"));
                definitions.errors.push(error.with_help(&format!(
                    "write one use as `${spelling}::Vector{{Float32}}`, with its own type"
                )));
                target
            }
        });
    }
    let parameters = Node::new(Head::Tuple, parameters, span);
    let function = definitions
        .function(&Signature::new(&parameters).ok()?, &Node::new(Head::Block, body, span))?;
    Some(Inline {
        function,
        variables: variables.into_iter().map(|it| (it.spelling, it.span)).collect(),
    })
}

struct Borrows<'a> {
    source: Source<'a>,
    errors: &'a mut Vec<SyntaxError>,
    variables: Vec<RustVariable>,
}

impl Borrows<'_> {
    /// Replaces each `$name` and `$name::Type`. In quoted code both are Julia's own, and under `@.`
    /// the first is.
    fn replace(&mut self, node: &mut Node, is_dotted: bool) {
        let (dollar, declared) = match node.view() {
            (Head::Annotation, [value, declared]) => (value, Some(declared)),
            _ => (&*node, None),
        };
        if let (Head::Dollar, [operand]) = dollar.view()
            && let Some(name) = operand.name()
            && (declared.is_some() || !is_dotted)
        {
            let name = Name::new(&format!("${name}"));
            self.record(name, operand.span, dollar.span, declared);
            return *node = Node::leaf(Head::Name(name), node.span);
        }
        let is_macro = |sought| matches!(node.head, Head::Macro(it) if it.text().rsplit('.').next() == Some(sought));
        let is_dotted = is_dotted || is_macro("__dot__");
        if !is_macro("eval") && !matches!(node.head, Head::Quote(_)) {
            node.parts.iter_mut().for_each(|part| self.replace(part, is_dotted));
        }
    }

    fn record(&mut self, name: Name, spelled_at: Span, span: Span, declared: Option<&Node>) {
        let Some(variable) = self.variables.iter_mut().find(|it| it.name == name) else {
            let spelling = self.source.slice(spelled_at).into();
            return self.variables.push(RustVariable {
                name,
                spelling,
                span,
                declared_type: declared.cloned(),
            });
        };
        let Some(declared) = declared else { return };
        let first =
            self.source.slice(variable.declared_type.get_or_insert_with(|| declared.clone()).span);
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        if squeeze(first) != squeeze(self.source.slice(declared.span)) {
            let error = SyntaxError::invalid(
                declared.span,
                &format!("`{name}` already has the type `{first}`"),
            );
            self.errors.push(error.with_help("give the type on one use only"));
        }
    }
}
