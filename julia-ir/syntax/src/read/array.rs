//! Reads array literals and generators, as the calls that they stand for.

use fatou_parser::syntax::{SyntaxElement as Element, SyntaxKind as K};
use julia_program::{ElementType, Scalar};

use super::{Read, Reader, children, significant};
use crate::SyntaxError;
use crate::name::Name;
use crate::node::{Head, Node};
use crate::span::Span;

/// An element, and the number of semicolons before it. A space is none, and a newline one.
type Entry = (usize, Node);

/// What has come since the last element.
#[derive(Default)]
struct Gap {
    semicolons: usize,
    has_newline: bool,
    ends_line: bool,
}

impl Reader<'_> {
    /// `[a, b]`
    pub(super) fn vector(&self, element: &Element) -> Read {
        let elements = self.list(element)?;
        match elements.iter().find(|it| matches!(it.head, Head::Keyword | Head::Parameters)) {
            Some(stray) => {
                Err(SyntaxError::invalid(stray.span, "unexpected `;` or `=` in an array"))
            }
            None => Ok(Node::base_call("vect", elements, self.span(element))),
        }
    }

    /// `[a; b]`, `[a b; c d]`, `[a;; b;;;]`, perhaps after an element type
    pub(super) fn concatenation(&self, element: &Element, of: Option<&Node>) -> Read {
        let (mut entries, mut gap) = (Vec::new(), Gap::default());
        self.entries_of(element, &mut entries, &mut gap)?;
        Ok(concatenation(entries, gap.semicolons, of, self.span(element)))
    }

    fn entries_of(&self, element: &Element, entries: &mut Vec<Entry>, gap: &mut Gap) -> Read<()> {
        for child in children(element) {
            match child.kind() {
                K::LBRACKET | K::RBRACKET => {}
                K::MATRIX_ROW => self.entries_of(&child, entries, gap)?,
                K::SEMICOLON => (gap.semicolons, gap.ends_line) = (gap.semicolons + 1, false),
                K::NEWLINE => (gap.has_newline, gap.ends_line) = (true, true),
                _ => {
                    let Gap { semicolons, has_newline, ends_line } = std::mem::take(gap);
                    // `;;` at the end of a line continues a row that was written with spaces.
                    let wraps =
                        semicolons == 2 && ends_line && entries.iter().skip(1).any(|it| it.0 == 0);
                    let level = if wraps { 0 } else { semicolons.max(has_newline.into()) };
                    entries.push((level, self.expression(&child)?));
                }
            }
        }
        Ok(())
    }

    /// `f(x, y) for x in a, y in b if c for z in d`
    pub(super) fn generator(&self, element: &Element) -> Read {
        let span = self.span(element);
        let mut parts = significant(element);
        parts.retain(|it| !matches!(it.kind(), K::LPAREN | K::RPAREN | K::LBRACKET | K::RBRACKET));
        let [body, clauses @ ..] = &parts[..] else { return Err(self.unexpected(element)) };
        let mut result = self.expression(body)?;
        let (mut filter, mut is_innermost) = (None, true);
        for clause in clauses.iter().rev() {
            match (clause.kind(), &significant(clause)[..]) {
                (K::COMPREHENSION_IF, [_, test]) if filter.is_none() => {
                    filter = Some(self.expression(test)?)
                }
                (K::FOR_BINDING, _) if is_innermost => {
                    result = layer(result, self.bindings(clause)?, filter.take(), span);
                    is_innermost = false;
                }
                (K::FOR_BINDING, _) => {
                    let inner = Node::new(Head::Inner, vec![result], span);
                    let outer = layer(inner, self.bindings(clause)?, filter.take(), span);
                    result = lazy("Flatten", vec![outer], span);
                }
                _ => return Err(self.unexpected(clause)),
            }
        }
        if is_innermost || filter.is_some() {
            return Err(self.unexpected(element));
        }
        Ok(result)
    }
}

/// `semicolons` follow the last entry.
pub fn concatenation(
    mut entries: Vec<Entry>,
    semicolons: usize,
    of: Option<&Node>,
    span: Span,
) -> Node {
    if entries.is_empty() {
        return Node::unsupported("an empty literal with semicolons", "use `zeros(T, 0, 0)`", span);
    }
    if let Some(of) = of.filter(|_| !entries.iter().all(|entry| is_plain_number(&entry.1))) {
        for (_, part) in entries.iter_mut().filter(|entry| !entry.1.is_splat()) {
            let (span, arguments) = (part.span, vec![of.clone(), part.take()]);
            *part = Node::base_call("typed_part", arguments, span);
        }
    }
    let has_rows = entries.iter().skip(1).any(|entry| entry.0 == 0);
    let level = highest(&entries).max(semicolons).max(usize::from(!has_rows));
    concatenate(entries, level, has_rows, span)
}

/// These lose nothing by promotion, so a large table of them needs no call for each.
fn is_plain_number(node: &Node) -> bool {
    let is_plain = |x: &Scalar| match x.element {
        ElementType::I64 => x.to_i128().abs() <= 1 << f64::MANTISSA_DIGITS,
        element => element == ElementType::F64,
    };
    matches!(&node.head, Head::Number(x) if is_plain(x))
}

fn highest(entries: &[Entry]) -> usize {
    entries.iter().skip(1).map(|entry| entry.0).max().unwrap_or(0)
}

fn concatenate(entries: Vec<Entry>, level: usize, has_rows: bool, span: Span) -> Node {
    let elements = |entries: Vec<Entry>| entries.into_iter().map(|entry| entry.1).collect();
    if level == 0 {
        return Node::base_call("hcat", elements(entries), span);
    }
    let mut groups: Vec<Vec<Entry>> = Vec::new();
    for entry in entries {
        match groups.last_mut() {
            Some(group) if entry.0 < level => group.push(entry),
            _ => groups.push(vec![entry]),
        }
    }
    let is_regular =
        |row: &Vec<Entry>| row.len() == groups[0].len() && !row.iter().any(|it| it.1.is_splat());
    if level == 1 && groups[0].len() > 1 && groups.iter().all(is_regular) {
        let rows = Node::val(Node::int(groups.len(), span));
        let arguments = std::iter::once(rows).chain(groups.into_iter().flatten().map(|it| it.1));
        return Node::base_call("matrix_literal", arguments.collect(), span);
    }
    let part = |mut group: Vec<Entry>| match &mut group[..] {
        [(_, only)] if !(has_rows && level == 1) => only.take(),
        _ => {
            let inner = highest(&group);
            concatenate(group, inner, has_rows, span)
        }
    };
    let mut parts: Vec<Node> = groups.into_iter().map(part).collect();
    if level == 1 {
        return Node::base_call("vcat", parts, span);
    }
    parts.insert(0, Node::val(Node::int(level, span)));
    Node::base_call("cat_along", parts, span)
}

pub fn lazy(name: &str, parts: Vec<Node>, span: Span) -> Node {
    Node::new(Head::Lazy(Name::new(name)), parts, span)
}

/// One `for` of a generator, with its `if`.
pub fn layer(body: Node, bindings: Vec<Node>, filter: Option<Node>, span: Span) -> Node {
    let pairs = bindings.into_iter().filter_map(|it| <[Node; 2]>::try_from(it.parts).ok());
    let (mut targets, mut iterables): (Vec<_>, Vec<_>) = pairs.map(|[a, b]| (a, b)).unzip();
    let (target, mut iterable) = match (&mut targets[..], &mut iterables[..]) {
        ([target], [iterable]) => (target.take(), iterable.take()),
        _ => (Node::new(Head::Tuple, targets, span), lazy("product", iterables, span)),
    };
    // As in Julia, `x for x in v` maps by `identity`, which gives its empty sum a type.
    let is_identity = body.name().is_some() && body.name() == target.name();
    let parameters = Node::new(Head::Tuple, vec![target], span);
    if let Some(test) = filter {
        let test_span = test.span;
        let stage = Node::new(Head::Stage, vec![parameters.clone(), test], test_span);
        iterable = lazy("Filter", vec![stage, iterable], span);
    }
    let function = match is_identity {
        // A macro still needs the variable.
        true => Node { parts: parameters.parts, ..Node::base("identity", span) },
        false => Node::new(Head::Stage, vec![parameters, body], span),
    };
    lazy("Generator", vec![function, iterable], span)
}
