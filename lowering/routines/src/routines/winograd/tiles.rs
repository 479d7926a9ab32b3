//! Moves between images and the planes of their tiles. An image has a row for each pixel.
//!
//! The processor sees no pattern in the order of the pixels, so we prefetch the next tile's.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
use std::array;
use std::ops::Range;

use julia_lowering::Images;

use super::survey::Peaks;
use super::transforms::{ToTile, Transform};
use super::{PATCH, TILE};
use crate::routines::epilogue::Epilogue;
use crate::routines::matrix::{Matrix, MatrixMut};
use crate::routines::vector::Vector;

/// The rows of an image that hold some pixels. Those outside the image are `None`.
pub(super) type Square<const SIDE: usize> = [[Option<usize>; SIDE]; SIDE];

/// Where the tiles of a convolution lie in its input or its result.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    batch: usize,
    tiles: [usize; 2],
    image: [usize; 2],
    padding: [isize; 2],
}

impl Tiling {
    pub(super) fn of_input_and_result(sizes: &Images) -> [Self; 2] {
        let (batch, tiles) = (sizes.batch, sizes.output.map(|length| length.div_ceil(TILE)));
        [(sizes.input, sizes.padding), (sizes.output, [0, 0])].map(|(image, padding)| Self {
            batch,
            tiles,
            image,
            padding,
        })
    }

    pub(super) fn tiles(self) -> usize {
        self.batch * self.tiles[0] * self.tiles[1]
    }

    pub(super) fn pixels(self) -> usize {
        self.batch * self.image[0] * self.image[1]
    }

    /// The image of a tile, and the row and column of its first pixel.
    #[inline(always)]
    fn corner(self, tile: usize) -> (usize, [isize; 2]) {
        let (band, across) = (tile / self.tiles[1], tile % self.tiles[1]);
        let place = [band % self.tiles[0], across];
        let start = |axis: usize| (place[axis] * TILE).cast_signed() - self.padding[axis];
        (band / self.tiles[0], [start(0), start(1)])
    }

    #[inline(always)]
    fn square_at<const SIDE: usize>(self, image: usize, corner: [isize; 2]) -> Square<SIDE> {
        let inside = |axis: usize, offset: usize| {
            let at = offset.checked_add_signed(corner[axis])?;
            (at < self.image[axis]).then_some(at)
        };
        array::from_fn(|row| {
            let line = inside(0, row).map(|row| (image * self.image[0] + row) * self.image[1]);
            array::from_fn(|column| Some(line? + inside(1, column)?))
        })
    }

    /// The square at the corner of a tile.
    #[inline(always)]
    pub(super) fn square<const SIDE: usize>(self, tile: usize) -> Square<SIDE> {
        let (image, corner) = self.corner(tile);
        self.square_at(image, corner)
    }

    /// The square that starts at one of a tile's pixels.
    pub(super) fn square_from<const SIDE: usize>(self, tile: usize, pixel: usize) -> Square<SIDE> {
        let (image, [row, column]) = self.corner(tile);
        let [down, across] = [pixel / TILE, pixel % TILE].map(usize::cast_signed);
        self.square_at(image, [row + down, column + across])
    }

    /// Fills planes that have a row for each of these tiles, `step` apart, and then again for each
    /// further `step` channels. `inspect` gets the peaks of each tile.
    pub(super) fn transform<V: Vector, T: Transform<SIDE, PATCH>, const SIDE: usize>(
        self,
        images: Matrix<V::Element>,
        tiles: Range<usize>,
        planes: MatrixMut<V::Element>,
        step: usize,
        mut inspect: impl FnMut(&Peaks<V, SIDE>),
    ) {
        assert!(images.has_contiguous_rows() && images.rows() == self.pixels());
        let outside = vec![V::Element::default(); images.columns()];
        V::enabled(
            #[inline(always)]
            move || {
                let (ahead, count) = (TILE * images.steps()[0], tiles.len());
                for (row, tile) in tiles.enumerate() {
                    let start = |pixel: Option<usize>| {
                        pixel.map_or(outside.as_ptr(), |it| images.address(it, 0))
                    };
                    let starts = self.square::<SIDE>(tile).map(|line| line.map(start));
                    let mut peaks = [[V::zero(); SIDE]; SIDE];
                    for channel in (0..images.columns()).step_by(V::LANES) {
                        // SAFETY: each start leads to a row of the images, or to one as long.
                        let square = unsafe {
                            // The same call, but with a constant width it has no branches.
                            match images.columns() - channel {
                                lanes if lanes < V::LANES => loaded(&starts, channel, lanes, ahead),
                                _ => loaded::<V, SIDE>(&starts, channel, V::LANES, ahead),
                            }
                        };
                        for (peak, value) in
                            peaks.as_flattened_mut().iter_mut().zip(square.as_flattened())
                        {
                            *peak = peak.larger(value.abs());
                        }
                        let points = T::of_square(&square);
                        planes.store_rows(
                            (channel / step * count + row) * step + channel % step,
                            points.as_flattened(),
                        );
                    }
                    inspect(&peaks);
                }
            },
        );
    }

    /// Writes these tiles, from planes that are a panel wide. `inspect` then gets each tile, with
    /// the first channel of a vector, the pixels and their sums.
    pub(super) fn restore<V: Vector>(
        self,
        planes: Matrix<V::Element>,
        tiles: Range<usize>,
        images: MatrixMut<V::Element>,
        epilogue: Option<Epilogue<V::Element>>,
        mut inspect: impl FnMut(usize, usize, &Square<TILE>, &[[V; TILE]; TILE]),
    ) {
        assert!(images.rows() == self.pixels() && epilogue.is_none_or(|it| it.covers(*images)));
        V::enabled(
            #[inline(always)]
            move || {
                for (row, tile) in tiles.enumerate() {
                    let pixels = self.square::<TILE>(tile);
                    for channel in (0..images.columns()).step_by(V::LANES) {
                        let mut points = [[V::zero(); PATCH]; PATCH];
                        planes.load_rows(row * V::PANEL + channel, points.as_flattened_mut());
                        let square = ToTile::of_square(&points);
                        let mut values: [V; TILE * TILE] =
                            array::from_fn(|at| square[at / TILE][at % TILE]);
                        if let Some(epilogue) = &epilogue {
                            let rows = |at: usize| pixels.as_flattened()[at].unwrap_or(0);
                            // SAFETY: it covers the images.
                            values = unsafe {
                                epilogue.finish(values, rows, channel, images.columns() - channel)
                            };
                        }
                        for (&value, pixel) in values.iter().zip(pixels.as_flattened()) {
                            if let Some(pixel) = *pixel {
                                images.store(pixel, channel, value);
                                images.prefetch(pixel + TILE, channel);
                            }
                        }
                        inspect(tile, channel, &pixels, &square);
                    }
                }
            },
        );
    }
}

/// A vector from each pixel. What lies `ahead` of it starts to come.
///
/// # Safety
/// Each start leads to that many lanes from this channel on.
#[inline(always)]
unsafe fn loaded<V: Vector, const SIDE: usize>(
    starts: &[[*const V::Element; SIDE]; SIDE],
    channel: usize,
    lanes: usize,
    ahead: usize,
) -> [[V; SIDE]; SIDE] {
    let mut square = [[V::zero(); SIDE]; SIDE];
    for (values, starts) in square.iter_mut().zip(starts) {
        for (column, (value, start)) in values.iter_mut().zip(starts).enumerate() {
            // SAFETY: the caller's promise, and a prefetch may have any address.
            unsafe {
                *value = V::load(start.add(channel), lanes);
                if column + TILE >= SIDE {
                    _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(channel + ahead).cast());
                }
            }
        }
    }
    square
}

/// Copies these pixels into the first rows of `room`, with zeros for those outside the image.
pub(super) fn gathered<'a, V: Vector>(
    images: Matrix<V::Element>,
    pixels: impl ExactSizeIterator<Item = Option<usize>>,
    room: MatrixMut<'a, V::Element>,
) -> Matrix<'a, V::Element> {
    let rows = room.block(0..pixels.len(), 0..images.columns());
    V::enabled(
        #[inline(always)]
        move || {
            for (row, pixel) in pixels.enumerate() {
                for channel in (0..images.columns()).step_by(V::LANES) {
                    let value = match pixel {
                        Some(pixel) => images.load(pixel, channel),
                        None => V::zero(),
                    };
                    rows.store(row, channel, value);
                }
            }
        },
    );
    *rows
}
