//! Makes one graph serve many sizes.
//!
//! The graphs of a few sizes give an [`Outline`], which is their common form with a gap for each number
//! that differs. The padded graph has the dimensions of the largest, and takes those numbers as an
//! input. It serves any size whose own graph fills the gaps, so nothing is assumed of a size that
//! has not been staged.

mod convolution;
mod forms;
mod moves;
mod outline;
mod padded;
mod regrouping;

pub use outline::{Misfit, Outline};
pub use padded::padded;
