//! What the crate is given and what it hands back, in the terms that it shares with the runtime.

pub mod host;
pub mod module;
pub mod options;
pub mod placement;
pub mod routine;
pub mod status;
