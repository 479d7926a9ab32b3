//! Builds HLO modules from typed Julia programs, once the sizes of the arguments are known.
//!
//! This crate is an implementation detail of `julia-xla`, which is the one to depend on. Its
//! interface may change in any release.
//!
//! [`lower`] is the way in, and `pipeline.rs` has its steps. `stage` partially evaluates a
//! [`program::Program`] into a `graph` of pure tensor operations, which simplifies itself as it
//! grows, and to which `differentiate` adds backward passes. `passes` rewrite it and plan its module,
//! and `print` writes that out. Nothing here does I/O.

mod differentiate;
mod graph;
mod interface;
mod passes;
mod pipeline;
mod print;
mod sharing;
mod stage;

use julia_program::{
    self as program, BinaryOp, Comparison, ElementType, Elementwise, Failure, FailureKind,
    HostCall, Scalar, UnaryOp, text,
};

pub use interface::host::{HOST_TARGET, HostSite, POLL};
pub use interface::module::{Argument, Input, Module, Output, Preparation, TensorType, Tie};
pub use interface::options::{NO_FLOAT64, Options, Pass, Passes, Precision, Target};
pub use interface::placement::{Distribution, Parallelism, Placement};
pub use interface::routine::{
    Images, KernelOrder, LAPACK_TARGET, NarrowProduct, PROCESS_SUM_TARGET, Product, ROUTINE_TARGET,
    Routine, Scales, Softmax, Taps, WINOGRAD_POINTS, WeightFormat,
};
pub use interface::status::{Report, Status};
pub use pipeline::lower;
pub use print::hlo_text::{Untranslatable, hlo_text};
pub use sharing::{Fit, Shared};
