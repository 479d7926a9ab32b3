//! What a run leaves to the next one.

use std::sync::Arc;

use super::Word;
use crate::Compiled;
use crate::memory::Heap;

/// The values of a block's globals, and all that they lead to.
#[derive(Default)]
pub struct State {
    pub(super) heap: Option<Heap>,
    pub(super) globals: Vec<Word>,
    pub(super) first_node: u64,
    /// A constant box lies in the code that made it.
    visitors: Vec<Arc<Compiled>>,
}

impl State {
    pub(crate) fn keep_alive(&mut self, compiled: &Arc<Compiled>) {
        if !self.visitors.iter().any(|known| Arc::ptr_eq(known, compiled)) {
            self.visitors.push(Arc::clone(compiled));
        }
    }
}
