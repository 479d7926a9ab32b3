//! Infers the types and sizes of Julia code.
//!
//! This is an implementation detail of `julia-xla`, which is the crate to depend on. Anything here
//! may change in any release.
//!
//! [`compile`] turns one block or file into typed programs, or into errors. This crate knows
//! nothing of token streams or of the back ends.

#[cfg(test)]
mod budget_tests;
mod entry;
mod expand;
mod infer;
mod interface;
mod intern;
mod limits;
mod polynomial;
mod problem;
mod size_names;
mod source;
mod types;
mod value;
mod world;

use std::any::Any;
use std::ops::Range;
use std::path::PathBuf;

pub use interface::{Entry, Form, Handle, Interface, Record, Unavailable};
pub use problem::Diagnostic;
pub use source::Source;
pub use world::read_source;

use infer::Inference;
use julia_program::{analysis, budget};
use julia_syntax::{self as syntax, name, span};
use problem::Problem;
use span::Span;
use world::World;

/// Inference recurses as deeply as the program's calls nest. Only the part in use is committed.
const STACK_BYTES: usize = 1 << 30;

/// How the source reached the macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    File,
    /// A block, which may end in an expression.
    String,
    /// A block whose tokens the macro can underline.
    Tokens,
}

#[derive(Debug, Default)]
pub struct Compiled {
    /// Entries with errors are left out.
    pub interface: Interface,
    /// For a block that ends in an expression, each `$name` and its bytes in the source.
    pub inline: Option<Vec<(String, Range<usize>)>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that `include` read.
    pub included: Vec<PathBuf>,
}

/// Compiles `exports`, or else the entries that the source itself offers.
pub fn compile(source: Source, mode: Mode, exports: Option<Vec<String>>) -> Compiled {
    // A thread of its own also gives each compilation fresh tables of interned values.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let outcome =
        thread.spawn(move || compile_here(source, mode, exports.as_deref())).map(|t| t.join());
    let message = match outcome {
        Ok(Ok(compiled)) => return compiled,
        Ok(Err(panic)) => describe_panic(&*panic),
        Err(error) => format!("SystemError: cannot start the thread that compiles Julia: {error}"),
    };
    Compiled {
        diagnostics: vec![Diagnostic { message, range: None, export: None }],
        ..Compiled::default()
    }
}

/// The compile error for a panic with this payload.
pub fn describe_panic(payload: &(dyn Any + Send)) -> String {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(payload.downcast_ref().copied()).unwrap_or("no reason given");
    format!("internal error in julia-xla: {cause}")
}

fn compile_here(source: Source, mode: Mode, exports: Option<&[String]>) -> Compiled {
    let mut cx = Inference::new(World::new());
    if mode == Mode::File && exports.is_none() {
        cx.world.program_file = source.path();
    }
    let file = cx.world.sources.add(source, true);
    let mut inline = None;
    let outcome = budget::within(|| {
        inline = cx.install_main(file, mode != Mode::File);
        // After a syntax error, definitions are missing and every further error would mislead.
        match cx.world.problems.is_empty() {
            true => entry::compile_entries(
                &mut cx,
                inline.as_ref(),
                exports,
                Span::start_of(file),
                mode == Mode::File,
            ),
            false => Default::default(),
        }
    });
    let (interface, found) = outcome.unwrap_or_else(|| {
        cx.limit_passed.get_or_insert(Problem::too_long(cx.world.focus));
        Default::default()
    });
    let mut problems =
        [std::mem::take(&mut cx.world.problems), std::mem::take(&mut cx.output.problems), found]
            .concat();
    let sources = &cx.world.sources;
    if let Some(limit) =
        cx.limit_passed.filter(|limit| problems.iter().all(|p| p.message != limit.message))
    {
        problems.push(limit);
    }
    let mut seen = rustc_hash::FxHashSet::default();
    problems.retain(|problem| {
        seen.insert((problem.span.file, sources.line(problem.span), problem.message.clone()))
    });
    let underlined = (mode == Mode::Tokens).then_some(file);
    let variable =
        |(name, span): &(String, Span)| (name.clone(), span.start as usize..span.end as usize);
    Compiled {
        interface,
        inline: inline.map(|inline| inline.variables.iter().map(variable).collect()),
        diagnostics: problems
            .iter()
            .take(limits::PROBLEMS)
            .map(|p| p.render(sources, underlined))
            .collect(),
        included: cx.world.included,
    }
}
