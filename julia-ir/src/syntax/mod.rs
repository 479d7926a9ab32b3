//! From source text to the core language.
//!
//! `read` turns the parser's concrete tree into `node`s, `macros` rewrites those, `items` sorts the
//! top level into definitions, and `lower` removes the sugar from each and resolves its variables.

mod globals;
mod inline;
mod items;
mod lower;
mod macros;
mod nesting;
mod node;
mod read;
mod repeated;
mod spelling;
mod statement;
mod task_macros;
mod test_macros;
#[cfg(test)]
mod tests;
mod text_macros;
pub mod tree;
mod type_macros;
mod walk;

use rustc_hash::FxHashSet;

pub use self::globals::declared_type_of;
use self::items::Definitions;
use self::tree::{Inline, Item};
use crate::span::{FileId, Span};

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    /// Starts with `ParseError: `, `syntax: `, `UndefVarError: ` or `not supported: `.
    pub message: String,
    /// The way round.
    pub help: Option<String>,
}

impl SyntaxError {
    fn parse(span: Span, message: &str) -> Self {
        Self { span, message: format!("ParseError: {message}"), help: None }
    }

    /// What Julia parses, and then refuses to lower.
    fn invalid(span: Span, message: &str) -> Self {
        Self { span, message: format!("syntax: {message}"), help: None }
    }

    fn unsupported(span: Span, what: &str, instead: &str) -> Self {
        Self { span, message: format!("not supported: {what}"), help: Some(instead.into()) }
    }

    fn with_help(self, help: &str) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Text that starts at byte `offset` of its file.
#[derive(Clone, Copy)]
struct Source<'a> {
    file: FileId,
    text: &'a str,
    offset: u32,
}

impl<'a> Source<'a> {
    fn span(self, start: usize, end: usize) -> Span {
        let place = |position: usize| self.offset.saturating_add(position as u32);
        Span { file: self.file, start: place(start), end: place(end) }
    }

    fn slice(self, span: Span) -> &'a str {
        let place = |position: u32| position.saturating_sub(self.offset) as usize;
        self.text.get(place(span.start)..place(span.end)).unwrap_or_default()
    }

    fn skip(self, bytes: usize) -> Self {
        let text = self.text.get(bytes..).unwrap_or_default();
        Self { text, offset: self.span(bytes, bytes).start, ..self }
    }
}

/// Parses definitions. `text` starts at byte `offset` of the file.
pub fn parse_file(file: FileId, text: &str, offset: u32) -> (Vec<Item>, Vec<SyntaxError>) {
    let source = Source { file, text, offset };
    let (mut statements, mut errors) = read::statements(source);
    repeated::write_out(&mut statements);
    let statements = macros::expand_all(statements, source, &mut errors);
    let items = Definitions::new(source, &mut errors).all(statements);
    (items, tidy(errors))
}

/// Parses a `julia!` block, which may end in an expression.
pub fn parse_block(file: FileId, text: &str) -> (Vec<Item>, Option<Inline>, Vec<SyntaxError>) {
    let source = Source { file, text, offset: 0 };
    let (mut statements, mut errors) = read::statements(source);
    repeated::write_out(&mut statements);
    let (items, inline) = inline::block(statements, source, &mut errors);
    (items, inline, tidy(errors))
}

fn tidy(mut errors: Vec<SyntaxError>) -> Vec<SyntaxError> {
    // The remains of a broken definition look like statements, and would each be refused.
    let is_parse_error = |error: &SyntaxError| error.message.starts_with("ParseError");
    if errors.iter().any(is_parse_error) {
        errors.retain(is_parse_error);
    }
    // Default values and declared types are lowered once for each use.
    let mut seen = FxHashSet::default();
    errors.retain(|error| seen.insert(error.span));
    errors.sort_by_key(|error| error.span);
    errors
}
