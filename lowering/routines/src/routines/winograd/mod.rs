//! Winograd's F(4×4, 3×3), as `julia_lowering` explains it, a block of tiles at a time.
//!
//! A transformed block is 36 *planes*, each a matrix that is folded into one row of the scratch
//! memory. No whole image or kernel is ever transformed, so the planes stay in the caches.
//!
//! The method mixes all the pixels of a patch, and all the taps of a kernel. What that would spoil is
//! computed directly: see [`doubts`] and [`outliers`].

mod doubts;
mod forward;
mod gradient;
mod kernel;
mod outliers;
mod survey;
mod tiles;
mod transforms;

pub(super) use forward::convolve;
pub(super) use gradient::kernel_gradient;

const TILE: usize = 4;
const PATCH: usize = 6;
const PLANES: usize = PATCH * PATCH;
const TAPS: usize = 9;

/// Each block transforms the kernel anew, which costs as much as about five more tiles.
const BLOCK_TILES: usize = 128;
/// This many pixels are computed directly at a time.
const BLOCK_PIXELS: usize = 96;

#[inline(always)]
fn flipped<V>([[a, b, c], [d, e, f], [g, h, i]]: [[V; 3]; 3]) -> [[V; 3]; 3] {
    [[i, h, g], [f, e, d], [c, b, a]]
}
