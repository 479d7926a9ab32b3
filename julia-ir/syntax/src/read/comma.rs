//! Tuples without parentheses.
//!
//! The parser reads `x -> a, b` as `x -> (a, b)`, where Julia reads `(x -> a), b`. So the elements
//! after the first spill out of the arrow, and out of the operators around it.

use fatou_parser::syntax::{SyntaxElement as Element, SyntaxKind as K};

use super::{Read, Reader};
use crate::SyntaxError;
use crate::node::{Head, Node};

impl Reader<'_> {
    /// `a, b`
    pub(super) fn bare_tuple(&self, element: &Element, parts: &[Element]) -> Read {
        let mut tuple = self.node(Head::Tuple, &self.separated(parts)?, self.span(element))?;
        tuple.parts.extend(self.spilled.take());
        if !is_in_arrow(element) || tuple.parts.is_empty() {
            return Ok(tuple);
        }
        if tuple.parts.len() == 1 || element.as_node().is_some_and(|it| it.next_sibling().is_some())
        {
            return Err(SyntaxError::invalid(tuple.span, "this comma ends the function before it")
                .with_help("add parentheses"));
        }
        let first = tuple.parts.remove(0);
        self.spilled.set(tuple.parts);
        Ok(first)
    }

    /// Joins what has spilled to `node`, unless its parent also binds more tightly than a comma.
    pub(super) fn catch_spilled(&self, element: &Element, mut node: Node) -> Node {
        let spilled = self.spilled.take();
        if spilled.is_empty() {
            return node;
        }
        let whole = self.span(element);
        if element.kind() != K::BARE_TUPLE_EXPR {
            node.span.end = node.parts.last().map_or(node.span.end, |last| last.span.end);
        }
        let is_tighter = element.parent().is_some_and(|parent| {
            use K::*;
            matches!(
                parent.kind(),
                BINARY_EXPR
                    | RANGE_EXPR
                    | COMPARISON_EXPR
                    | UNARY_EXPR
                    | TERNARY_EXPR
                    | BARE_TUPLE_EXPR
            )
        });
        if !is_tighter && !is_in_arrow(element) {
            return Node::prefixed(Head::Tuple, node, spilled, whole);
        }
        self.spilled.set(spilled);
        node
    }
}

/// Directly, or through assignments.
fn is_in_arrow(element: &Element) -> bool {
    let mut ancestors = std::iter::successors(element.parent(), |node| node.parent());
    ancestors
        .find(|it| it.kind() != K::ASSIGNMENT_EXPR)
        .is_some_and(|it| it.kind() == K::ARROW_EXPR)
}
