//! Julia's exceptions, and the other reasons why a back end gives up.

use std::fmt;

use crate::Site;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Failure {
    pub kind: FailureKind,
    /// The name of the exception's type.
    pub exception: String,
    pub message: String,
    /// Innermost first.
    pub trace: Vec<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FailureKind {
    /// The program has thrown, or cannot run on this device.
    Thrown,
    /// Arrays of different sizes meet after a branch or in a loop, which one module cannot hold.
    SizeConflict,
    /// One module cannot hold the program for another reason, or should not.
    NeedsHost,
    /// A replica has missed another, which may itself have failed.
    Divergence,
}

impl Failure {
    pub fn thrown(exception: &str, message: impl Into<String>, trace: Vec<Site>) -> Self {
        let (exception, message) = (exception.into(), message.into());
        Self { kind: FailureKind::Thrown, exception, message, trace }
    }

    pub fn internal(what: &str) -> Self {
        Self::thrown("ErrorException", format!("internal error in julia-xla: {what}"), Vec::new())
    }

    #[must_use]
    pub fn of_kind(self, kind: FailureKind) -> Self {
        Self { kind, ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.exception, self.message)?;
        let mut trace = self.trace.iter();
        trace.try_for_each(|site| {
            write!(f, "\n  in {} at {}:{}", site.function, site.file, site.line)
        })
    }
}

impl std::error::Error for Failure {}
