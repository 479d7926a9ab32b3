//! Julia's log records, as `tracing` events.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use julia_program::{LogLevel, LogRecord};
use tracing::subscriber::NoSubscriber;

/// How often each statement has been reached.
static COUNTS: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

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
        level if tracing::dispatcher::get_default(|it| it.is::<NoSubscriber>()) => {
            eprintln!("{level:?}: {text}")
        }
        LogLevel::Info => tracing::info!(target: "julia", "{text}"),
        LogLevel::Warning => tracing::warn!(target: "julia", "{text}"),
        LogLevel::Error => tracing::error!(target: "julia", "{text}"),
    }
}
