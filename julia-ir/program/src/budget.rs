//! Counts the work of one compilation, so that it ends whatever the source.
//!
//! Whatever can take longer than its source is long calls [`spend`]. A step is about a tenth of a
//! microsecond, unoptimised; counting steps and not time gives every machine the same verdict.
//!
//! Inference asks [`is_spent`] at each expression, and reports the calls that led there. Work that
//! does not come back to it in time, as in subtyping or parsing, is unwound to [`within`].

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

/// All the work of one compilation.
pub const STEPS: usize = 80_000_000;

/// Parsing and reading one word or sign.
pub const TOKEN: usize = 60;
/// Evaluating or lowering one expression.
pub const EXPRESSION: usize = 10;
/// Running one expression of a macro.
pub const INTERPRETED: usize = 20;
/// Passing one argument, since a splat passes any number in one expression.
pub const ARGUMENT: usize = 20;
/// Setting up one new specialisation.
pub const SPECIALISATION: usize = 500;
/// Writing one statement of the typed program, or visiting it in an analysis.
pub const STATEMENT: usize = 10;
/// Visiting one part of a type, of a value or of the source.
pub const PART: usize = 2;

/// What inference has for returning by itself.
pub const GRACE: usize = STEPS / 10;

thread_local!(static SPENT: Cell<usize> = const { Cell::new(0) });

struct Overspent;

pub fn spend(steps: usize) {
    let spent = SPENT.with(|total| {
        total.set(total.get().saturating_add(steps));
        total.get()
    });
    if spent > STEPS + GRACE {
        // Unlike `panic!`, this prints nothing.
        panic::resume_unwind(Box::new(Overspent));
    }
}

pub fn spent() -> usize {
    SPENT.get()
}

pub fn refund(steps: usize) {
    SPENT.set(SPENT.get() - steps);
}

pub fn is_spent() -> bool {
    SPENT.get() > STEPS
}

/// `None` if `work` was stopped half way, after which nothing more may be spent.
pub fn within<T>(work: impl FnOnce() -> T) -> Option<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => Some(result),
        Err(payload) if payload.is::<Overspent>() => None,
        Err(payload) => panic::resume_unwind(payload),
    }
}
