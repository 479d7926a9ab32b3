//! From source text to the core language.
//!
//! This crate is an implementation detail of `julia-xla`, which is the one to depend on. Its
//! interface may change in any release.
//!
//! `read` turns the parser's concrete tree into `node`s, `macros` rewrites those, `items` sorts the
//! top level into definitions, and `lower` removes the sugar from each and resolves its variables.
//! In the user's code, `julia-ir` does the rewriting, and calls on `macros` for the built-in ones.

pub mod big_literals;
mod encoding;
mod globals;
pub mod goto;
mod inline;
mod items;
pub mod library;
mod limits;
mod lower;
pub mod macros;
pub mod name;
mod nesting;
pub mod node;
mod quote;
mod read;
pub mod span;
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

use std::rc::Rc;

use julia_program::budget;
use rustc_hash::FxHashSet;

pub use self::encoding::Deferred;
pub use self::globals::declared_type_of;
use self::items::Definitions;
pub use self::lower::{Signature, assigned_directly, bound_target, bounds};
use self::node::Node;
pub use self::quote::quoted;
pub use self::read::sugar;
pub use self::spelling::{spelled, spelled_symbol};
use self::tree::{Function, Inline, Item};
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

    pub fn is_parse_error(&self) -> bool {
        self.message.starts_with("ParseError")
    }

    fn with_help(self, help: &str) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Text that starts at byte `offset` of its file.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    file: FileId,
    text: &'a str,
    offset: u32,
}

impl<'a> Source<'a> {
    pub fn whole(file: FileId, text: &'a str) -> Self {
        Self { file, text, offset: 0 }
    }

    fn span(self, start: usize, end: usize) -> Span {
        let place = |position: usize| self.offset.saturating_add(position as u32);
        Span { file: self.file, start: place(start), end: place(end) }
    }

    fn slice(self, span: Span) -> &'a str {
        let place = |position: u32| position.saturating_sub(self.offset) as usize;
        let text = self.text.get(place(span.start)..place(span.end));
        text.filter(|_| span.file == self.file).unwrap_or_default()
    }

    fn skip(self, bytes: usize) -> Self {
        let text = self.text.get(bytes..).unwrap_or_default();
        Self { text, offset: self.span(bytes, bytes).start, ..self }
    }
}

/// Parses definitions that use only the built-in macros. `text` starts at byte `offset` of the file.
fn parse_file(file: FileId, text: &str, offset: u32) -> (Vec<Item>, Vec<SyntaxError>) {
    let source = Source { file, text, offset };
    let (statements, mut errors) = read::statements(source);
    let statements = macros::expand_all(statements, source, &mut errors);
    let items = Definitions::new(source, &mut errors).all(statements);
    (items, tidy(errors))
}

/// Expands the macros in statements at top level, and opens their `begin` blocks.
type Expand<'a> = &'a mut dyn FnMut(Vec<Node>, &mut Vec<SyntaxError>) -> Vec<Node>;

/// Parses the user's file, or a `julia!` block, which may end in an expression.
pub fn parse_main(
    file: FileId,
    text: &str,
    is_block: bool,
    expand: Expand,
) -> (Vec<Item>, Option<Inline>, Vec<SyntaxError>) {
    let source = Source::whole(file, text);
    let (statements, mut errors) = read::statements(source);
    let (items, inline) = if is_block {
        inline::block(statements, source, &mut errors, expand)
    } else {
        let statements = expand(statements, &mut errors);
        (Definitions::new(source, &mut errors).all(statements), None)
    };
    (items, inline, tidy(errors))
}

/// The statements of a file, with their macros unexpanded.
pub fn read(file: FileId, text: &str) -> (Vec<Node>, Vec<SyntaxError>) {
    read::statements(Source::whole(file, text))
}

/// The items of one expanded statement.
pub fn items(statement: Node, source: Source) -> (Vec<Item>, Vec<SyntaxError>) {
    let mut errors = Vec::new();
    (Definitions::new(source, &mut errors).all(vec![statement]), errors)
}

/// The method that takes all the parameters of `signature`.
pub fn method(signature: &Node, body: &Node) -> Result<Rc<Function>, SyntaxError> {
    let (signature, mut errors) = (Signature::new(signature)?, Vec::new());
    let mut methods =
        lower::run(&mut errors, &mut lower::Mentions::default(), |it| it.methods(&signature, body));
    errors.into_iter().next().map_or_else(|| Ok(Rc::new(methods.remove(0).function)), Err)
}

fn tidy(mut errors: Vec<SyntaxError>) -> Vec<SyntaxError> {
    // The remains of a broken definition look like statements, and would each be refused.
    if errors.iter().any(SyntaxError::is_parse_error) {
        errors.retain(SyntaxError::is_parse_error);
    }
    // Default values and declared types are lowered once for each use.
    let mut seen = FxHashSet::default();
    errors.retain(|error| seen.insert(error.span));
    errors.sort_by_key(|error| error.span);
    errors
}
