//! The bounds that make parsing end. `docs/errors.md` lists those that a user can meet.

/// Brackets, blocks and right-nested operators within one another.
pub const NESTING: usize = 400;
/// Words and signs that the parser reads again, beyond [`REREADS_PER_TOKEN`] for each.
pub const REREADS: usize = 200_000;
pub const REREADS_PER_TOKEN: usize = 16;
/// Operators, calls and indexings in a row, as in `a - b - c` or `a[i][j]`.
pub const CHAIN: usize = 25_000;
