//! Compile errors: as data while they travel up the calls, then as text.

use std::fmt::Write;
use std::ops::Range;

use crate::source::Sources;
use crate::span::{FileId, Span};
use crate::syntax::SyntaxError;
use crate::value::Origin;
use crate::{budget, limits};

/// A chain of calls longer than this loses its middle.
const MAX_CALLS_SHOWN: usize = 12;

#[derive(Clone)]
pub struct Problem {
    /// Starts with the name of Julia's exception, or with `not supported`.
    pub message: String,
    /// Moves out of the prelude to the user's call, as the problem travels up.
    pub span: Span,
    /// False while `span` is not yet the place to blame.
    pub is_placed: bool,
    /// Where it stands in the function that it has reached.
    pub reached: Span,
    pub notes: Vec<Note>,
    pub help: Option<String>,
    /// The user's functions that it has left.
    pub calls: Calls,
    /// Set if it is a library function that has no method for its arguments.
    pub missing: Option<Missing>,
    /// Set if the fault is in this name of Rust's `exports`, and so nowhere in the source.
    pub export: Option<String>,
    /// It is the use of a package that we do not have, which only matters where it is reached.
    pub needs_package: bool,
}

/// Signatures and places, innermost first.
#[derive(Clone, Default)]
pub struct Calls {
    shown: Vec<(String, Span)>,
    hidden: usize,
}

impl Calls {
    pub fn push(&mut self, signature: String, span: Span) {
        if self.shown.len() == MAX_CALLS_SHOWN {
            self.shown.remove(MAX_CALLS_SHOWN / 2);
            self.hidden += 1;
        }
        self.shown.push((signature, span));
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Missing {
    /// The function has a name that Julia's users know.
    Public,
    /// It is a helper of the prelude.
    Private,
}

#[derive(Clone)]
pub struct Note {
    pub text: String,
    pub origin: Origin,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        let (notes, calls) = Default::default();
        Self {
            message: message.into(),
            needs_package: false,
            span,
            is_placed: true,
            reached: span,
            notes,
            help: None,
            calls,
            missing: None,
            export: None,
        }
    }

    pub fn unsupported(span: Span, what: impl AsRef<str>, instead: impl Into<String>) -> Self {
        Self::new(span, format!("not supported: {}", what.as_ref())).with_help(instead)
    }

    /// The report that the budget is spent.
    pub fn too_long(span: Span) -> Self {
        let what = format!(
            "a program that takes over {} million steps to compile",
            limits::STEPS / 1_000_000
        );
        let instead = "look for recursion that never ends or builds ever larger types; otherwise \
                       split the program into blocks, and pass large arrays in from Rust";
        Self::unsupported(span, what, instead)
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn with_note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(Note { text: text.into(), origin: Origin::Unknown });
        self
    }

    /// `MethodError`, say.
    pub fn exception(&self) -> &str {
        self.message.split(':').next().unwrap_or_default()
    }

    pub fn is_unsupported(&self) -> bool {
        self.exception() == "not supported"
    }

    /// With `underlined`, the caller can mark the tokens of that file itself.
    pub fn render(&self, sources: &Sources, underlined: Option<FileId>) -> Diagnostic {
        let mut message = self.message.clone();
        let is_underlined = Some(self.span.file) == underlined;
        if !is_underlined && self.export.is_none() {
            let _ = write!(message, "\n{}", sources.snippet(self.span));
        }
        for note in &self.notes {
            let _ = write!(message, "\nnote: {}", note.text);
            if let Origin::At(span) = note.origin {
                let _ = write!(
                    message,
                    ", from `{}` at {}",
                    excerpt(sources, span),
                    sources.position(span)
                );
            }
        }
        if let Some(help) = &self.help {
            let _ = write!(message, "\nhelp: {help}");
        }
        for (index, (signature, span)) in self.calls.shown.iter().enumerate() {
            if index == MAX_CALLS_SHOWN / 2 && self.calls.hidden > 0 {
                let _ = write!(message, "\n  … {} more calls", self.calls.hidden);
            }
            let _ = write!(message, "\n  in {signature} at {}", sources.position(*span));
        }
        let range = is_underlined.then_some(self.span.start as usize..self.span.end as usize);
        Diagnostic { message, range, export: self.export.clone() }
    }
}

/// The source of `span`, cut to fit inside a sentence.
pub fn excerpt(sources: &Sources, span: Span) -> String {
    const LENGTH: usize = 60;
    let text = sources.text(span);
    let shown: String = text.lines().next().unwrap_or("").chars().take(LENGTH).collect();
    if shown.len() < text.len() { shown + "…" } else { shown }
}

impl From<SyntaxError> for Problem {
    fn from(error: SyntaxError) -> Self {
        Self { help: error.help, ..Self::new(error.span, error.message) }
    }
}

/// A compile error, ready to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// The bytes of the block to underline. Without them the message has its own snippet.
    pub range: Option<Range<usize>>,
    /// The name in `exports` to underline instead.
    pub export: Option<String>,
}

/// The candidate that `name` is most likely a slip for.
pub fn closest<T: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let length = name.chars().count();
    let tolerance = ((length + 1) / 3).min(2);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let text = candidate.as_ref();
        budget::spend(budget::PART);
        let distance = match text.chars().count().abs_diff(length) {
            _ if text.eq_ignore_ascii_case(name) => 0,
            gap if gap > tolerance => return None,
            _ => {
                budget::spend(length * length);
                strsim::osa_distance(name, text)
            }
        };
        (distance <= tolerance && text != name).then_some((distance, candidate))
    });
    scored.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, best)| best)
}
