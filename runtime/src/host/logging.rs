//! Julia's log records, as `tracing` events.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use julia_program::{
    Action, Elementwise, LogLevel, LogRecord, Operand, Primitive, Program, Scalar, UnaryOp,
};
use tracing::subscriber::NoSubscriber;

/// How often each statement has been reached.
static COUNTS: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

fn has_subscriber() -> bool {
    !tracing::dispatcher::get_default(|it| it.is::<NoSubscriber>())
}

/// Whether the messages of `@debug` would be seen from this thread.
pub(crate) fn wants_debugging() -> bool {
    match has_subscriber() {
        true => tracing::event_enabled!(target: "julia", tracing::Level::DEBUG),
        false => std::env::var("JULIA_DEBUG")
            .is_ok_and(|names| names.split(',').any(|name| matches!(name, "all" | "Main"))),
    }
}

/// Turns on each `@debug`. Otherwise they cost nothing.
pub(crate) fn enable_debugging(program: &mut Program) {
    for function in &mut program.functions {
        function.body.walk_mut(&mut |statement| {
            if matches!(statement.action, Action::Primitive(Primitive::IsDebugging, _)) {
                let not = Primitive::Elementwise(Elementwise::Unary(UnaryOp::Not));
                statement.action =
                    Action::Primitive(not, vec![Operand::Constant(Scalar::bool(false))]);
            }
        });
    }
}

pub(super) fn log(record: &LogRecord, text: &str) {
    let mut counts = COUNTS.lock().unwrap_or_else(PoisonError::into_inner);
    if *counts.entry(record.origin.clone()).and_modify(|count| *count += 1).or_insert(1)
        > record.most
    {
        return;
    }
    drop(counts);
    match record.level {
        // Julia shows them with no set-up.
        level if !has_subscriber() => {
            eprintln!("{level:?}: {text}")
        }
        LogLevel::Debug => tracing::debug!(target: "julia", "{text}"),
        LogLevel::Info => tracing::info!(target: "julia", "{text}"),
        LogLevel::Warning => tracing::warn!(target: "julia", "{text}"),
        LogLevel::Error => tracing::error!(target: "julia", "{text}"),
    }
}
