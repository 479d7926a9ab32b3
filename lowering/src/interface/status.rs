//! How the device reports an exception.
//!
//! The device holds a code, which is 0 until the first throw and then numbers the [`Report`] to
//! make, and a few words with the bits of the values that its message quotes.

use crate::{ElementType, Failure, Scalar};

/// A failure whose message may still lack some values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Report {
    pub failure: Failure,
    /// For each word: the byte of the message where it goes, and its type.
    pub gaps: Vec<(usize, ElementType)>,
}

impl Report {
    pub fn complete(&self, words: &[i64]) -> Failure {
        let mut failure = self.failure.clone();
        for (&(position, element), &word) in self.gaps.iter().zip(words).rev() {
            let bits = word as u64 & (u64::MAX >> (64 - element.bits()));
            failure.message.insert_str(position, &Scalar { element, bits }.to_string());
        }
        failure
    }
}

/// How to tell whether a run failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// The output to read: an `Int64` vector. After a failure the other outputs mean nothing.
    pub output: usize,
    /// Code 1 stands for the first.
    pub reports: Vec<Report>,
}

impl Status {
    /// The first exception of the run that gave these words.
    pub fn failure(&self, words: &[i64]) -> Option<Failure> {
        let (&code, payload) = words.split_first().filter(|split| *split.0 != 0)?;
        Some(match usize::try_from(code).ok().and_then(|code| self.reports.get(code - 1)) {
            Some(report) => report.complete(payload),
            None => Failure::internal(&format!("the run ended with the unknown status {code}")),
        })
    }
}
