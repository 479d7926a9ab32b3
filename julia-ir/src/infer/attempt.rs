//! Inference that may fail without the program being at fault.

use super::{Caches, Inference, Output};
use crate::budget;

impl Inference {
    /// Settles `work` in a program that has no errors so far. If it gives `None` or meets an error,
    /// nothing of it is left, but for the steps that it has spent.
    pub fn attempt<T>(&mut self, work: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        if budget::is_spent() {
            return None;
        }
        let assumptions = self.assumptions.clone();
        let result = budget::within(|| self.settle(work)).flatten();
        if result.is_some() && !self.has_errors() {
            return result;
        }
        (self.is_exhausted, self.limit_passed) = (false, None);
        (self.assumptions, self.caches, self.output) =
            (assumptions, Caches::default(), Output::default());
        self.world.problems.clear();
        None
    }

    /// Apart from those in the calls of entries.
    pub fn has_errors(&self) -> bool {
        self.limit_passed.is_some()
            || !self.world.problems.is_empty()
            || !self.output.problems.is_empty()
    }
}
