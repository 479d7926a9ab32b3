//! The state of Julia's default random number generator: one for each thread, as Julia has one
//! for each task.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};

thread_local! {
    pub(crate) static STATE: Cell<u64> = Cell::new(entropy());
}

/// A word that follows from no seed.
pub(crate) fn entropy() -> u64 {
    // The keys of a `RandomState` come from the operating system, and each one has its own.
    RandomState::new().hash_one(0_u8)
}

/// Gives the state of a new stream, and moves this thread's on, so that the next one differs.
pub(crate) fn split() -> u64 {
    let hash = hmac_sha256::Hash::hash(&STATE.get().to_le_bytes());
    let (words, _) = hash.as_chunks();
    STATE.set(u64::from_le_bytes(words[0]));
    u64::from_le_bytes(words[1])
}
