//! Saving in one block and loading in another, and what the first release wrote.

mod files;
mod modes;
mod numbers;
mod released;
mod sources;
mod ties;
mod training;

use julia_xla::{Error, ErrorKind};

#[track_caller]
fn assert_fails<T>(result: Result<T, Error>, kind: ErrorKind, texts: &[&str]) {
    let error = result.err().expect("it should fail");
    let has_texts = texts.iter().all(|text| error.message().contains(text));
    assert!(error.kind() == kind && has_texts, "{error}");
}
