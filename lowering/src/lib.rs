//! Builds HLO modules from typed Julia programs, once the sizes of the arguments are known.
//!
//! This crate is an implementation detail of `julia-xla`, which is the one to depend on. Its
//! interface may change in any release.
//!
//! [`lower`] is the way in. `stage` partially evaluates a [`program::Program`] into a `graph` of
//! pure tensor operations, which simplifies itself as it grows. `differentiate` adds backward passes
//! to it, `tune` rewrites it for the CPU, `ieee` repairs what XLA would get wrong, and `stablehlo`
//! prints what is needed of it. Nothing here does I/O.

mod differentiate;
mod element;
mod evaluate;
mod failure;
mod graph;
mod hlo_text;
mod host;
mod ieee;
mod module;
mod number;
mod options;
mod placement;
pub mod program;
mod routine;
mod scalar;
mod stablehlo;
mod stage;
mod text;
mod tune;

pub use element::ElementType;
pub use failure::{Failure, Report, Status};
pub use hlo_text::{Untranslatable, hlo_text};
pub use host::{Format, HOST_TARGET, HostCall, HostSite, POLL, Style, Tensor, write_formatted};
pub use module::{Argument, Input, Module, Output, Preparation, TensorType, Tie};
pub use options::{Options, Pass, Passes, Precision, Target};
pub use placement::{Distribution, Parallelism, Placement};
pub use routine::{Images, KernelOrder, Product, ROUTINE_TARGET, Routine, Taps, WINOGRAD_POINTS};
pub use scalar::{BinaryOp, Comparison, Elementwise, Scalar, UnaryOp};
pub use stage::lower;
