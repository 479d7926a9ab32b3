//! `julia! { ... }` and `julia!(r#"..."#)`.

use std::collections::HashMap;
use std::ops::Range;

use julia_ir::{Compiled, Mode, Source};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::editor;
use crate::expand::{Generator, Request, names};
use crate::input::{Form, Input};
use crate::report::{Report, defined_names};

pub fn expand(input: &Input) -> TokenStream {
    let mode = match input.form {
        Form::Tokens => Mode::Tokens,
        Form::String => Mode::String,
        Form::Guessed => return editor::expand(input),
    };
    let Compiled { interface, inline, diagnostics, included } = compile(input, &input.text, mode);
    let mut report = Report::default();
    report.track(included);
    for diagnostic in diagnostics {
        report.error(spans(input, diagnostic.range), &diagnostic.message);
    }

    let generator = Generator::new(&interface);
    let Some(borrowed) = inline else {
        let mut items = generator.items(requests(input, &interface.entries), &mut report);
        let failed = interface.failed.iter().filter_map(|name| names::function(name));
        // A block that does not parse may have been meant as an expression.
        let guessed = defined_names(&input.text).filter(|_| !input.text.contains('$'));
        items.extend(report.stand_in_for(failed.chain(guessed)));
        return report.with_items(items);
    };
    let variables = variables(input, &borrowed, &mut report);
    let forms = interface.entries.iter().flat_map(|entry| &entry.arguments);
    for ((name, range), (_, form)) in borrowed.iter().zip(forms) {
        // Each block lays out its own handles, with constants that another's need not share.
        if generator.holds_handle(form) {
            let message = format!(
                "`{name}` is a handle, which only the block that made it can take\nhelp: define a function in that block, and call it from Rust"
            );
            report.error(input.spans(range.clone()), &message);
        }
    }
    let replaced = interface.entries.iter().flat_map(|entry| {
        let is_struct =
            |index: &&usize| !matches!(entry.arguments[**index].1, julia_ir::Form::List(_));
        entry.replaced.iter().filter(is_struct)
    });
    for &index in replaced {
        let (name, range) = &borrowed[index];
        let message = format!(
            "not supported: assigning the fields of `{name}` in an inline block\nhelp: define a function that does it, and call that from Rust"
        );
        report.error(input.spans(range.clone()), &message);
    }
    if interface.entries.is_empty() && !report.has_errors() {
        report.error(spans(input, None), "internal error in julia-xla: this block gave no code");
    }
    if report.has_errors() {
        return report.alone();
    }
    let body = report.with_items(generator.inline(&interface.entries[0], &variables));
    quote!({ #body })
}

pub fn compile(input: &Input, text: &str, mode: Mode) -> Compiled {
    let source = Source {
        name: input.file.clone(),
        text: text.into(),
        directory: input.directory.clone(),
        first_line: input.first_line,
        first_column: input.first_column,
    };
    julia_ir::compile(source, mode, None)
}

/// Asks for every entry under its own name.
pub fn requests<'a>(input: &Input, entries: &'a [julia_ir::Entry]) -> Vec<Request<'a>> {
    let calls = first_calls(&input.text);
    let request = |entry: &'a julia_ir::Entry| {
        let mention = calls.get(entry.name.as_str()).map(|&at| at..at + entry.name.len());
        Request { entry, name: None, spans: spans(input, mention) }
    };
    entries.iter().map(request).collect()
}

/// Where each word first stands before a `(`.
fn first_calls(text: &str) -> HashMap<&str, usize> {
    let mut calls = HashMap::new();
    for (end, _) in text.match_indices('(') {
        let start = text[..end]
            .trim_end_matches(|c: char| !c.is_whitespace() && !"([{,;=".contains(c))
            .len();
        calls.entry(&text[start..end]).or_insert(start);
    }
    calls
}

/// The Rust variable of each `$name`, with the hygiene of the user's own token.
pub fn variables(
    input: &Input,
    borrowed: &[(String, Range<usize>)],
    report: &mut Report,
) -> Vec<Ident> {
    let variable = |(name, range): &(String, Range<usize>)| {
        let offset = input.text.get(range.clone()).and_then(|text| text.find(name.as_str()));
        let start = range.start + offset.unwrap_or(0);
        let spans = input.spans(start..start + name.len());
        let variable = names::variable(name, spans.0);
        if variable.is_none() {
            report.error(spans, &format!("`{name}` cannot be the name of a Rust variable"));
        }
        variable
    };
    borrowed.iter().filter_map(variable).collect()
}

fn spans(input: &Input, range: Option<Range<usize>>) -> (Span, Span) {
    range.map_or((Span::call_site(), Span::call_site()), |range| input.spans(range))
}
