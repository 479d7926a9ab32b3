//! The bounds that make a compilation end. `docs/errors.md` lists those that a user can meet.

/// A block or a file, with all that it includes.
pub const SOURCE_BYTES: usize = 4 << 20;
pub const INCLUDES: usize = 1000;
/// Expressions within one another, in the code that a macro builds.
pub const GENERATED_DEPTH: usize = 10_000;

pub use julia_program::budget::STEPS;
/// What passes of inference that have to be made again may take besides.
pub const REPEATED_STEPS: usize = 2 * STEPS;
/// Calls in progress.
pub const CALL_DEPTH: usize = 2500;
/// Expressions in progress, in all those calls and in the constants that they read.
pub const EXPRESSION_DEPTH: usize = 50_000;
/// Run-time branches and loops within one another in a function. rustc's own stack walks them.
pub const BLOCK_DEPTH: usize = 1000;
/// Parts of one value, written out in full.
pub const VALUE_WEIGHT: usize = 250_000;
/// Times that a loop or a recursive call is run again with wider types.
pub const WIDENINGS: usize = 12;
/// Times that a method may call itself with new constants, when it has run-time branches.
pub const BRANCHING_RECURSION: usize = 2;
/// The same when all its branches are constant.
pub const CONSTANT_RECURSION: usize = 200;
/// Trips of a loop that is unrolled because its types change from one to the next.
pub const UNROLLED_TRIPS: i64 = 1000;
/// Layers in a vector that a gradient takes one by one.
pub const LISTED_LAYERS: i64 = 128;
/// Types in one container, and combinations of union members at one call.
pub const UNION_CASES: usize = 64;
/// Those combinations, if just two arguments are unions.
pub const PAIRS_OF_TYPES: usize = 1024;

/// Tuples and structs within one another, in an entry's argument or result.
pub const BOUNDARY_DEPTH: usize = 64;
/// The fields of one of them.
pub const BOUNDARY_FIELDS: usize = 1000;

/// Errors reported for one function, and for one compilation.
pub const PROBLEMS: usize = 20;
