//! The convolution itself, which with a transposed kernel is also the gradient of its input.

use std::ops::Range;

use julia_lowering::{Images, KernelOrder};

use super::doubts::{Doubts, Exact};
use super::kernel::{Kernel, WeightSizes};
use super::survey::Survey;
use super::tiles::Tiling;
use super::transforms::FromPatch;
use super::{BLOCK_PIXELS, BLOCK_TILES, PATCH, PLANES, TAPS};
use crate::Pool;
use crate::routines::epilogue::Epilogue;
use crate::routines::matrix::{Matrix, Shared};
use crate::routines::multiply::{Panels, multiply_panels, steps};
use crate::routines::registers::Write;
use crate::routines::split::{Axis, chunks};
use crate::routines::upcoming::Upcoming;
use crate::routines::vector::{MOST_VECTORS_IN_PANEL, Vector};
use crate::routines::{Outcome, scratch, tasks};

/// A tile is computed directly if its patch holds a value this many times any in one of its windows.
const CONTRAST: f64 = 64.0;
/// A block is not made smaller than this for the sake of more threads.
const FEWEST_TILES: usize = 16;

/// Their transformed weights, for one panel, are about as large as the second cache.
pub(super) fn block_channels<V: Vector>() -> usize {
    if V::PANEL > 2 * V::LANES { 128 } else { 256 }
}

pub(in crate::routines) fn convolve<V: Vector>(
    sizes: &Images,
    order: KernelOrder,
    operands: &[&[V::Element]],
    result: &mut [V::Element],
    pool: &dyn Pool,
) -> Outcome {
    let (images, weights) = (operands[0], operands[1]);
    let [patches, tiling] = Tiling::of_input_and_result(sizes);
    let [blocks, shares] = split::<V>(tiling.tiles(), sizes.outputs, pool.threads().max(1));
    let result = Shared::row_major(result, [tiling.pixels(), sizes.outputs]);
    let kernel = Kernel { weights, channels: sizes.channels, outputs: sizes.outputs, order };
    tasks::for_each(pool, blocks.parts() * shares.parts(), &|task| {
        let (tiles, share) = (blocks.part(task / shares.parts()), task % shares.parts());
        let images = Matrix::row_major(images, [patches.pixels(), sizes.channels]);
        // SAFETY: no other task has these outputs of these tiles.
        let result = unsafe { result.get() };
        let epilogue = Epilogue::of(&operands[2..], [tiling.pixels(), sizes.outputs]);
        let (count, most_channels) = (tiles.len(), sizes.channels.min(block_channels::<V>()));
        let step = most_channels.next_multiple_of(V::LANES);
        let needed = [
            [PLANES, count * sizes.channels.next_multiple_of(step)],
            [PLANES, most_channels * V::PANEL],
            [PLANES, count * V::PANEL],
            [TAPS * most_channels, V::PANEL],
            [BLOCK_PIXELS, most_channels],
            [BLOCK_PIXELS, V::PANEL],
        ];
        scratch::with(needed, |[inputs, kernels, sums, taps, windows, direct_sums]| {
            let mut surveys = Vec::with_capacity(count);
            patches.transform::<V, FromPatch, PATCH>(
                images,
                tiles.clone(),
                inputs,
                step,
                #[inline(always)]
                |peaks| surveys.push(Survey::of_windows(peaks, CONTRAST)),
            );
            let exact = Exact { images, patches, kernel: &kernel };
            for outputs in chunks(shares.part(share), V::PANEL) {
                let width = outputs.len().next_multiple_of(V::LANES);
                let none = WeightSizes { peak: V::zero(), total: V::zero() };
                let mut weight_sizes = [none; MOST_VECTORS_IN_PANEL];
                for channels in chunks(0..sizes.channels, block_channels::<V>()) {
                    kernel.gather::<V>(channels.clone(), outputs.clone(), taps);
                    let gathered = *taps.block(0..TAPS * channels.len(), 0..width);
                    kernel.transform::<V>(gathered, kernels, &mut weight_sizes);
                    let [next_channels, next_outputs] = following::<V>(sizes, &channels, &outputs);
                    let steps = PLANES * steps::<V>([count, width, channels.len()]);
                    let mut upcoming =
                        Upcoming::of(kernel.block(next_channels, next_outputs)).within(steps);
                    let inputs = inputs.block(0..PLANES, count * channels.start..inputs.columns());
                    for plane in 0..PLANES {
                        multiply_panels::<V>(
                            *inputs.folded_row(plane, [count, channels.len()], step),
                            Panels::one(*kernels.folded_row(
                                plane,
                                [channels.len(), width],
                                V::PANEL,
                            )),
                            sums.folded_row(plane, [count, width], V::PANEL),
                            Write::first(channels.start == 0),
                            &mut upcoming,
                            None,
                        );
                    }
                }
                let result = result.block(0..result.rows(), outputs.clone());
                let epilogue = epilogue.map(|it| it.block(0..result.rows(), outputs.clone()));
                let mut doubts = Doubts::new(&weight_sizes, sizes.channels, result, epilogue);
                tiling.restore::<V>(
                    *sums,
                    tiles.clone(),
                    result,
                    epilogue,
                    #[inline(always)]
                    |tile, column, pixels, values| {
                        doubts.check(tile, &surveys[tile - tiles.start], column, pixels, values);
                    },
                );
                doubts.settle(&exact, outputs, [taps, windows, direct_sums]);
            }
        })
    })
}

/// The channels and the outputs of the kernel's next block.
fn following<V: Vector>(
    sizes: &Images,
    channels: &Range<usize>,
    outputs: &Range<usize>,
) -> [Range<usize>; 2] {
    let [channel, output] = match channels.end < sizes.channels {
        true => [channels.end, outputs.start],
        false => [0, outputs.end % sizes.outputs],
    };
    [
        channel..sizes.channels.min(channel + block_channels::<V>()),
        output..sizes.outputs.min(output + V::PANEL),
    ]
}

/// The tiles and the outputs. Sharing either repeats the transform of the other.
fn split<V: Vector>(tiles: usize, outputs: usize, threads: usize) -> [Axis; 2] {
    let blocks = tiles.div_ceil(BLOCK_TILES);
    let shares = Axis::whole(outputs, V::PANEL).in_parts(threads / blocks);
    let blocks =
        blocks.next_multiple_of(threads / shares.parts()).min(tiles.div_ceil(FEWEST_TILES));
    [Axis::whole(tiles, 1).in_parts(blocks), shares]
}
