//! The gradient of the kernel: `Gᵀ (Σ A tile Aᵀ ⊙ Bᵀ patch B) G`, summed over all tiles.

use julia_lowering::Images;

use super::outliers::{Outliers, Terms, clear};
use super::tiles::Tiling;
use super::transforms::{FromPatch, FromTile, ToKernel, Transform};
use super::{BLOCK_PIXELS, BLOCK_TILES, PATCH, PLANES, TAPS, TILE, flipped};
use crate::Pool;
use crate::routines::copy::copy;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::multiply::multiply;
use crate::routines::registers::{STRIP_ROWS, Write};
use crate::routines::split::{Axis, Split, chunks, even_parts};
use crate::routines::vector::Vector;
use crate::routines::{Outcome, scratch};

const BLOCK_CHANNELS: usize = 8 * STRIP_ROWS;
/// The outputs of one task, whose sums it holds for every channel.
const MOST_OUTPUTS: usize = 256;
/// With up to this many channels times outputs, the tiles are shared out.
const LARGEST_SMALL_KERNEL: usize = 128 * 256;
const MOST_TILE_PARTS: usize = 8;

pub(in crate::routines) fn kernel_gradient<V: Vector>(
    sizes: &Images,
    is_flipped: bool,
    [images, cotangents]: [&[V::Element]; 2],
    result: &mut [V::Element],
    pool: &dyn Pool,
) -> Outcome {
    let [patches, tiling] = Tiling::of_input_and_result(sizes);
    let split = split::<V>(sizes, tiling.tiles(), pool.threads());
    split.run(result, pool, &|task, result| {
        let images = Matrix::row_major(images, [patches.pixels(), sizes.channels]);
        let cotangents = Matrix::row_major(cotangents, [tiling.pixels(), sizes.outputs]);
        let (step, all_taps) = (sizes.channels.next_multiple_of(V::LANES), TAPS * sizes.channels);
        let most_tiles = task.depth.len().min(BLOCK_TILES);
        let needed = [
            [PLANES, most_tiles * step],
            [PLANES, most_tiles * V::PANEL],
            [PLANES, BLOCK_CHANNELS * V::PANEL],
            [task.rows.len().div_ceil(V::PANEL), all_taps * V::PANEL],
            [BLOCK_PIXELS, sizes.channels],
            [BLOCK_PIXELS, V::PANEL],
        ];
        scratch::with(needed, |[inputs, seeds, sums, panels, windows, direct_seeds]| {
            for tiles in even_parts(task.depth.clone(), BLOCK_TILES) {
                let (count, write) = (tiles.len(), Write::first(tiles.start == task.depth.start));
                let mut outliers = Outliers::default();
                patches.transform::<V, FromPatch, PATCH>(
                    images,
                    tiles.clone(),
                    inputs,
                    step,
                    #[inline(always)]
                    |peaks| outliers.survey(peaks),
                );
                let in_images = outliers.rows();
                clear::<V>(inputs, &in_images, step);
                for (panel, outputs) in chunks(task.rows.clone(), V::PANEL).enumerate() {
                    let width = outputs.len().next_multiple_of(V::LANES);
                    let own = cotangents.block(0..cotangents.rows(), outputs.clone());
                    let mut outliers = Outliers::default();
                    tiling.transform::<V, FromTile, TILE>(
                        own,
                        tiles.clone(),
                        seeds,
                        V::PANEL,
                        #[inline(always)]
                        |peaks| outliers.survey(peaks),
                    );
                    let mut rows = [outliers.rows(), in_images.clone()].concat();
                    rows.sort_unstable();
                    rows.dedup();
                    clear::<V>(seeds, &rows, V::PANEL);
                    let terms =
                        Terms::of(rows.iter().map(|row| tiles.start + row), patches, tiling);
                    let taps = panels.folded_row(panel, [all_taps, width], V::PANEL);
                    for channels in chunks(0..sizes.channels, BLOCK_CHANNELS) {
                        for plane in 0..PLANES {
                            let inputs = inputs.folded_row(plane, [count, sizes.channels], step);
                            multiply::<V>(
                                inputs.block(0..count, channels.clone()).transposed(),
                                *seeds.folded_row(plane, [count, width], V::PANEL),
                                sums.folded_row(plane, [channels.len(), width], V::PANEL),
                                Write::Replace,
                            );
                        }
                        let taps = taps.block(TAPS * channels.start..TAPS * channels.end, 0..width);
                        restore::<V>(*sums, taps, is_flipped, write);
                    }
                    terms.add::<V>([images, own], taps, is_flipped, [windows, direct_seeds]);
                    if tiles.end == task.depth.end {
                        let rows = outputs.start - task.rows.start..outputs.end - task.rows.start;
                        let taps = taps.block(0..all_taps, 0..outputs.len());
                        copy::<V>(taps.transposed(), result.block(rows, 0..all_taps));
                    }
                }
            }
        })
    })
}

fn split<V: Vector>(sizes: &Images, tiles: usize, threads: usize) -> Split {
    let is_small = sizes.channels * sizes.outputs <= LARGEST_SMALL_KERNEL;
    let most_parts = if is_small { MOST_TILE_PARTS } else { 1 };
    let all_taps = TAPS * sizes.channels;
    let split = Split {
        batch: 1,
        rows: Axis::whole(sizes.outputs, V::PANEL).in_parts(sizes.outputs.div_ceil(MOST_OUTPUTS)),
        columns: Axis::whole(all_taps, all_taps),
        depth: Axis::whole(tiles, 1)
            .in_parts(1 << tiles.div_ceil(BLOCK_TILES).min(most_parts).ilog2()),
    };
    split.refined(threads)
}

/// Writes nine rows of `taps` for each row of the planes.
fn restore<V: Vector>(
    planes: Matrix<V::Element>,
    taps: MatrixMut<V::Element>,
    is_flipped: bool,
    write: Write,
) {
    V::enabled(
        #[inline(always)]
        move || {
            for channel in 0..taps.rows() / TAPS {
                let taps = taps.block(TAPS * channel..taps.rows(), 0..taps.columns());
                for output in (0..taps.columns()).step_by(V::LANES) {
                    let mut points = [[V::zero(); PATCH]; PATCH];
                    planes.load_rows(channel * V::PANEL + output, points.as_flattened_mut());
                    let square = ToKernel::of_square(&points);
                    let mut square = if is_flipped { flipped(square) } else { square };
                    if write == Write::Add {
                        let mut earlier = [V::zero(); TAPS];
                        taps.load_rows(output, &mut earlier);
                        for (sum, earlier) in square.as_flattened_mut().iter_mut().zip(earlier) {
                            *sum = sum.add(earlier);
                        }
                    }
                    taps.store_rows(output, square.as_flattened());
                }
            }
        },
    );
}
