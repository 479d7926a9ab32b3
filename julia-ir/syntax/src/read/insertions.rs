//! Adds to the text what the parser needs, and finds the source's positions again.
//!
//! - It takes no index or field after a `do` block, as in `gradient(x) do v ... end[1]`. So such
//!   calls are put in parentheses, and the text is parsed again.
//! - It takes the body of `macro m(x) :(2x) end` for more of the signature. A semicolon parts them.
//! - It reads a first argument twice, so `f(f(f(...)))` would take exponential time. Deep calls get
//!   a first argument that costs nothing, which the reader drops.

use fatou_parser::parser::{ParseOutput, parse};
use fatou_parser::syntax::{SyntaxKind as K, SyntaxNode};

use crate::budget;
use crate::nesting::Survey;

const PADDING: &str = "0,";

/// The positions, in the text that was parsed, of the characters that were added. They ascend.
#[derive(Default)]
pub(super) struct Added(Vec<usize>);

impl Added {
    /// Where a position of the parsed text is in the source.
    pub(super) fn original(&self, position: usize) -> usize {
        position - self.0.partition_point(|&added| added < position)
    }
}

/// The positions in the diagnostics are already those of the source. `None` if the parser fails.
pub(super) fn parse_amended(source: &str, survey: &Survey) -> Option<(ParseOutput, Added)> {
    let mut insertions: Vec<_> = survey.deep_calls.iter().map(|&at| (at, PADDING)).collect();
    loop {
        budget::spend(survey.steps + source.len());
        let (text, added) = insert(source, &insertions);
        let mut output = std::panic::catch_unwind(|| parse(&text)).ok()?;
        let blocks = blocks_with_suffixes(&output.cst, &text);
        let bodies = bodies_in_signatures(&output.cst, &text);
        if blocks.is_empty() && bodies.is_empty() {
            for diagnostic in &mut output.diagnostics {
                diagnostic.start = added.original(diagnostic.start);
                diagnostic.end = added.original(diagnostic.end);
            }
            return Some((output, added));
        }
        for [start, end] in blocks {
            insertions.extend([(added.original(start), "("), (added.original(end), ")")]);
        }
        insertions.extend(bodies.into_iter().map(|start| (added.original(start), ";")));
        insertions.sort_unstable_by_key(|&(position, text)| (position, text != PADDING, text));
    }
}

fn insert(source: &str, insertions: &[(usize, &str)]) -> (String, Added) {
    let (mut text, mut added, mut copied) = (String::new(), Added::default(), 0);
    for &(position, insertion) in insertions {
        text += &source[copied..position];
        added.0.extend(text.len()..text.len() + insertion.len());
        text += insertion;
        copied = position;
    }
    (text + &source[copied..], added)
}

/// Where each body starts that the parser has joined to its signature.
fn bodies_in_signatures(root: &SyntaxNode, text: &str) -> Vec<usize> {
    if !["macro ", "@generated", ") :("].iter().any(|sign| text.contains(sign)) {
        return Vec::new();
    }
    let body_start = |signature: SyntaxNode| {
        let (mut depth, mut has_parameters, mut may_end, mut is_spaced) = (0, false, false, false);
        for token in signature.descendants_with_tokens().filter_map(|it| it.into_token()) {
            let kind = token.kind();
            let may_start = matches!(kind, K::COLON | K::MINUS | K::LPAREN | K::LBRACKET);
            if depth == 0 && has_parameters && may_end && is_spaced && may_start {
                return Some(token.text_range().start().into());
            }
            depth += i32::from(matches!(kind, K::LPAREN | K::LBRACKET | K::LBRACE));
            depth -= i32::from(matches!(kind, K::RPAREN | K::RBRACKET | K::RBRACE));
            has_parameters |= kind == K::RPAREN;
            is_spaced = kind == K::WHITESPACE;
            if !is_spaced {
                may_end =
                    matches!(kind, K::RPAREN | K::RBRACE | K::IDENT) && token.text() != "where";
            }
        }
        None
    };
    let definitions =
        root.descendants().filter(|it| matches!(it.kind(), K::MACRO_DEF | K::FUNCTION_DEF));
    let signatures =
        definitions.filter_map(|it| it.children().find(|it| it.kind() == K::SIGNATURE));
    signatures.filter_map(body_start).collect()
}

/// Where each starts and ends. What follows one is misread, so they may not be all.
fn blocks_with_suffixes(root: &SyntaxNode, text: &str) -> Vec<[usize; 2]> {
    if !text.contains("end[") && !text.contains("end.") {
        return Vec::new();
    }
    let has_suffix = |&[_, end]: &[usize; 2]| match text[end..].strip_prefix('.') {
        Some(field) => field.starts_with(char::is_alphabetic),
        None => text[end..].starts_with('['),
    };
    let blocks = root.descendants().filter(|node| node.kind() == K::DO_EXPR);
    let bounds =
        blocks.map(|block| block.text_range()).map(|it| [it.start().into(), it.end().into()]);
    bounds.filter(has_suffix).collect()
}
