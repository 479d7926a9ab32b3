//! The typed program, which the front end writes and the back ends run.
//!
//! This crate is an implementation detail of `julia-xla`, which is the one to depend on. Its
//! interface may change in any release.
//!
//! A [`Program`] has a text form (`Display`), a byte form and a [verifier](analysis::verify).

pub mod analysis;
pub mod budget;
mod display;
mod element;
pub mod encoding;
mod evaluate;
mod failure;
mod format;
mod number;
mod primitive;
mod printf;
mod program;
mod scalar;
pub mod text;
pub mod unicode;
mod walk;

pub use element::ElementType;
pub use failure::{Failure, FailureKind};
pub use format::{
    Format, Printable, Style, Tensor, formatted_constants, write_formatted, write_formatted_bytes,
};
pub use primitive::{HostCall, LogLevel, LogRecord, Primitive, Sink};
pub use printf::{Conversion, Converted, FormatPiece, parse_format};
pub use program::*;
pub use scalar::{BinaryOp, Comparison, Elementwise, Scalar, UnaryOp};
