//! The memory of one run: its heap, the arrays in that, and its stack.

mod array;
mod blocks;
mod heap;
mod stack;

pub use array::{Array, Header, LEAST_STORAGE, nowhere};
pub use blocks::Contents;
pub use heap::{GRAIN, Heap, LARGEST_SMALL, record_prefix, size_class};
pub use stack::{on_own_stack, stack_pointer};
