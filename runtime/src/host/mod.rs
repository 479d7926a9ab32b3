//! What a running program asks of Rust: batches, printing, and leave to go on.

mod batch;
mod limits;
mod logging;
mod run;
mod streams;

pub use batch::{FromBatch, IntoBatch};
pub use limits::{Cancellation, Limits};
pub(crate) use run::{Run, handle};
pub use streams::Streams;
pub(crate) use streams::answer_host_code;
