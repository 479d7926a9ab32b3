//! From the parser's concrete tree to nodes.
//!
//! The parser recovers from some mistakes without a diagnostic, so whatever has an unexpected shape
//! is refused here rather than skipped.

mod array;
mod comma;
mod expression;
mod insertions;
mod literal;
mod statement;
mod string;

/// The nodes of the syntax that has none of its own.
pub mod sugar {
    pub use super::array::{concatenation, layer, lazy};
    pub use super::expression::{assign, call};
    pub use super::statement::unless_caught;
}

use std::cell::{Cell, RefCell};

use fatou_parser::parser::ParseDiagnostic;
use fatou_parser::syntax::{SyntaxElement as Element, SyntaxKind as K};

use super::node::{Head, Node};
use super::{Source, SyntaxError, nesting};
use crate::limits;
use crate::span::Span;

type Read<T = Node> = Result<T, SyntaxError>;

/// Chains within chains pass `nesting`, and cost the parser no stack, but do cost ours.
const DEEPEST_TREE: usize = 2 * limits::CHAIN;

/// The top-level statements that parse, and the first error in each of the others.
pub(super) fn statements(mut source: Source) -> (Vec<Node>, Vec<SyntaxError>) {
    if source.text.starts_with('\u{feff}') {
        source = source.skip('\u{feff}'.len_utf8());
    }
    let (mut nodes, mut errors) = (Vec::new(), Vec::new());
    loop {
        let rest = match nesting::survey(source) {
            Ok(survey) => Reader::new(source).top_level(&survey, &mut nodes, &mut errors),
            Err(error) => return (Vec::new(), vec![error]),
        };
        let Some(rest) = rest else { break };
        source = source.skip(rest);
    }
    (nodes, errors)
}

struct Reader<'a> {
    source: Source<'a>,
    depth: Cell<usize>,
    /// See `comma`.
    spilled: Cell<Vec<Node>>,
    added: RefCell<insertions::Added>,
}

impl<'a> Reader<'a> {
    fn new(source: Source<'a>) -> Self {
        Self { source, depth: Cell::new(0), spilled: Cell::default(), added: RefCell::default() }
    }

    /// Where an element starts and ends in the text.
    fn bounds(&self, element: &Element) -> [usize; 2] {
        let range = element.text_range();
        [range.start(), range.end()].map(|position| self.added.borrow().original(position.into()))
    }

    /// The parser leaves the rest of the line unparsed after a statement of several lines that ends
    /// in `;`. Returns where to start again if that happened.
    fn top_level(
        &self,
        survey: &nesting::Survey,
        nodes: &mut Vec<Node>,
        errors: &mut Vec<SyntaxError>,
    ) -> Option<usize> {
        let Some((mut output, added)) = insertions::parse_amended(self.source.text, survey) else {
            errors.push(SyntaxError::parse(self.source.span(0, 0), "this code cannot be parsed"));
            return None;
        };
        self.added.replace(added);
        // The parser says this of a documented `const` field too, so `items` checks it instead.
        output.diagnostics.retain(|it| it.message != "expected assignment after `const`");
        // In quoted code, `function $signature` is complete.
        output.diagnostics.retain(|it| {
            !it.message.starts_with("invalid function signature")
                || !self.source.skip(it.start).text.starts_with('$')
        });
        output.diagnostics.sort_by_key(|diagnostic| diagnostic.start);
        let mut diagnostics = output.diagnostics.iter().peekable();
        let elements = top_level_elements(&output.cst.into());
        let mut is_recovering = false;
        for (index, (element, separator)) in elements.iter().enumerate() {
            let start = self.bounds(element)[0];
            if *separator == Some(K::SEMICOLON) && element.as_token().is_some() && start > 0 {
                return Some(start);
            }
            let next = elements.get(index + 1);
            let end = next.map_or(usize::MAX, |(next, _)| self.bounds(next)[0]);
            let own: Vec<_> =
                std::iter::from_fn(|| diagnostics.next_if(|it| it.start < end)).collect();
            // Any other error in a block can make the parser miss its `end`.
            let first = own.iter().find(|it| it.message != "expected `end`").or(own.first());
            let result = match first {
                Some(diagnostic) => Err(self.diagnostic(diagnostic)),
                None if separator.is_none() => Err(self.unexpected(element)),
                None => self.expression(element),
            };
            // A broken definition spills its indented lines and its `end` into the top level.
            let before = &self.source.text[..start];
            let starts_afresh =
                before.ends_with('\n') && element.as_node().is_some() && element.kind() != K::ERROR;
            is_recovering &=
                !(starts_afresh || matches!(element.kind(), K::FUNCTION_DEF | K::STRUCT_DEF));
            match result {
                Ok(node) => nodes.push(node),
                Err(_) if is_recovering => {}
                Err(error) => {
                    errors.push(error);
                    is_recovering = true;
                }
            }
        }
        errors.extend(diagnostics.next().map(|diagnostic| self.diagnostic(diagnostic)));
        None
    }

    fn diagnostic(&self, diagnostic: &ParseDiagnostic) -> SyntaxError {
        let next = self.source.skip(diagnostic.start).text.chars().next();
        let end = diagnostic.end.max(diagnostic.start + next.map_or(0, char::len_utf8));
        SyntaxError::parse(self.source.span(diagnostic.start, end), &diagnostic.message)
    }

    fn span(&self, element: &Element) -> Span {
        let [start, end] = self.bounds(element);
        self.source.span(start, end)
    }

    fn text(&self, element: &Element) -> &'a str {
        self.source.slice(self.span(element))
    }

    fn unexpected(&self, element: &Element) -> SyntaxError {
        let line = self.text(element).lines().next().unwrap_or_default();
        let shown: String = line.chars().take(30).collect();
        SyntaxError::parse(self.span(element), &format!("unexpected `{shown}`"))
    }

    fn expression(&self, element: &Element) -> Read {
        let depth = self.depth.get();
        if depth > DEEPEST_TREE {
            let error = SyntaxError::parse(self.span(element), "this expression is too long");
            return Err(error.with_help("split it into several statements"));
        }
        self.depth.set(depth + 1);
        let result = self.construct(element).map(|node| self.catch_spilled(element, node));
        self.depth.set(depth);
        result
    }

    fn expressions(&self, elements: &[Element]) -> Read<Vec<Node>> {
        elements.iter().map(|element| self.expression(element)).collect()
    }

    fn node(&self, head: Head, elements: &[&Element], span: Span) -> Read {
        let parts = elements.iter().map(|element| self.expression(element));
        Ok(Node::new(head, parts.collect::<Read<_>>()?, span))
    }

    /// `a, b, c`, perhaps with a final comma.
    fn separated<'e>(&self, elements: &'e [Element]) -> Read<Vec<&'e Element>> {
        for (index, element) in elements.iter().enumerate() {
            if (index % 2 == 1) != (element.kind() == K::COMMA) {
                return Err(self.unexpected(element));
            }
        }
        Ok(elements.iter().step_by(2).collect())
    }
}

/// Each statement, with the separator before it.
fn top_level_elements(root: &Element) -> Vec<(Element, Option<K>)> {
    let mut elements = Vec::new();
    let mut separator = Some(K::NEWLINE);
    let lines = children(root).flat_map(|child| match child.kind() {
        K::TOPLEVEL_SEMICOLON => children(&child).collect(),
        _ => vec![child],
    });
    for element in lines {
        match element.kind() {
            kind @ (K::NEWLINE | K::SEMICOLON) => separator = Some(kind),
            _ => elements.push((element, separator.take())),
        }
    }
    elements
}

/// All but spaces and comments.
fn children(element: &Element) -> impl Iterator<Item = Element> + use<> {
    let all = element.as_node().map(|node| node.children_with_tokens()).into_iter().flatten();
    all.filter(|child| !matches!(child.kind(), K::WHITESPACE | K::COMMENT | K::BLOCK_COMMENT))
}

/// All but spaces, comments and newlines.
fn significant(element: &Element) -> Vec<Element> {
    children(element).filter(|child| child.kind() != K::NEWLINE).collect()
}
