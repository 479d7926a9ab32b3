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
mod graph;
mod hlo_text;
mod host;
mod ieee;
mod module;
mod options;
mod placement;
mod routine;
mod stablehlo;
mod stage;
mod status;
mod tune;

use julia_program::{
    self as program, BinaryOp, Comparison, ElementType, Elementwise, Failure, FailureKind,
    HostCall, Scalar, UnaryOp, text,
};

pub use hlo_text::{Untranslatable, hlo_text};
pub use host::{HOST_TARGET, HostSite, POLL};
pub use module::{Argument, Input, Module, Output, Preparation, TensorType, Tie};
pub use options::{NO_FLOAT64, Options, Pass, Passes, Precision, Target};
pub use placement::{Distribution, Parallelism, Placement};
pub use routine::{Images, KernelOrder, Product, ROUTINE_TARGET, Routine, Taps, WINOGRAD_POINTS};
pub use stage::lower;
pub use status::{Report, Status};
