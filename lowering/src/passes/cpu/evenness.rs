//! Tests, on the device, whether [Winograd's method](super::winograd) suits a convolution's values.
//!
//! The method mixes all the pixels of a patch, and all the taps of a kernel, so the largest sets the
//! rounding of every result. The routines mend single elements. Plain HLO can only choose between
//! whole convolutions, so it allows more contrast.
//!
//! Images are [batch, rows, columns, channels].

use super::reductions;
use crate::graph::{Graph, Node};
use crate::{BinaryOp, Comparison, ElementType, Elementwise, UnaryOp};

/// How much larger than any value in a window those in its patch may be.
const PIXEL_CONTRAST: f64 = 128.0;
/// More, since each tap sums the terms of all tiles.
const GRADIENT_CONTRAST: f64 = 1024.0;
/// In each tap, a quarter of an output's weights have to be within this of its largest.
const WEIGHT_CONTRAST: f64 = 256.0;
/// The most that the transforms and the sums magnify either factor by.
const GROWTH: f64 = 4096.0;
/// How far a patch reaches beyond a window in it.
const MARGIN: usize = 3;

/// The largest magnitude in each window, as [batch, rows, columns].
#[derive(Clone, Copy)]
pub(super) struct Windows(Node);

impl Windows {
    /// Those of a convolution whose result has these rows and columns, and of all its patches.
    pub(super) fn of(
        graph: &mut Graph,
        images: Node,
        padding: [i64; 2],
        sizes: [usize; 2],
    ) -> Self {
        let sizes_of_values = magnitudes(graph, images);
        let mut peaks = reduced(graph, sizes_of_values, BinaryOp::Max, &[3]);
        for axis in 0..2 {
            peaks = graph.shifted(peaks, 1 + axis, padding[axis], sizes[axis] + 2);
        }
        Self(largest_in_squares(graph, peaks, 3))
    }

    pub(super) fn are_blank(self, graph: &mut Graph) -> Node {
        graph.is_zero(self.0)
    }

    /// The results of blank windows are not tested, and have to be cleared.
    pub(super) fn suit_a_convolution(self, graph: &mut Graph) -> Node {
        let any = graph.number(self.0, f64::INFINITY);
        self.are_even(graph, PIXEL_CONTRAST, any)
    }

    /// A blank window counts as the least of the others.
    fn suit_a_gradient(self, graph: &mut Graph) -> Node {
        let (is_blank, none) = (self.are_blank(graph), graph.number(self.0, f64::INFINITY));
        let others = graph.select(is_blank, none, self.0);
        let least = reduced(graph, others, BinaryOp::Min, &[0, 1, 2]);
        self.are_even(graph, GRADIENT_CONTRAST, least)
    }

    fn are_even(self, graph: &mut Graph, contrast: f64, for_blank: Node) -> Node {
        let around = graph.pad(self.0, vec![(0, 0), (MARGIN, MARGIN), (MARGIN, MARGIN)]);
        let around = largest_in_squares(graph, around, 2 * MARGIN + 1);
        let is_blank = self.are_blank(graph);
        let own = graph.select(is_blank, for_blank, self.0);
        let is_even = is_within(graph, around, contrast, own);
        graph.reduce_all(is_even, BinaryOp::And)
    }
}

/// Of a kernel's gradient, from the images and the cotangents.
pub(super) fn suits_gradient(graph: &mut Graph, factors: [Node; 2]) -> Node {
    let [first, second] = factors.map(|images| {
        let sizes = [1, 2].map(|axis| graph.dims(images)[axis].saturating_sub(2).max(1));
        Windows::of(graph, images, [0, 0], sizes).suit_a_gradient(graph)
    });
    graph.and(first, second)
}

/// Of a kernel of [3, 3, channels, outputs].
pub(super) fn suits_kernel(graph: &mut Graph, kernel: Node) -> Node {
    let (dims, sizes) = (graph.dims(kernel).to_vec(), magnitudes(graph, kernel));
    let peaks = reduced(graph, sizes, BinaryOp::Max, &[0, 1, 2]);
    let peaks = graph.spread(peaks, &dims);
    let is_near = is_within(graph, peaks, WEIGHT_CONTRAST, sizes);
    let is_near = graph.convert(is_near, graph.element(kernel));
    let counts = reduced(graph, is_near, BinaryOp::Add, &[2]);
    let quarter = graph.number(counts, dims[2] as f64 / 4.0);
    let is_even = graph.compare(Comparison::LessOrEqual, quarter, counts);
    graph.reduce_all(is_even, BinaryOp::And)
}

/// Whether `peak` is at most `contrast` times `own`, and far from overflow. A NaN is not.
fn is_within(graph: &mut Graph, peak: Node, contrast: f64, own: Node) -> Node {
    let most = if graph.element(peak) == ElementType::F32 { f32::MAX.into() } else { f64::MAX };
    let [contrast, most] = [contrast, most.sqrt() / GROWTH].map(|it| graph.number(peak, it));
    let limit = graph.binary(BinaryOp::Multiply, own, contrast);
    let limit = graph.binary(BinaryOp::Min, limit, most);
    graph.compare(Comparison::LessOrEqual, peak, limit)
}

fn magnitudes(graph: &mut Graph, x: Node) -> Node {
    graph.elementwise(Elementwise::Unary(UnaryOp::Abs), &[x])
}

fn reduced(graph: &mut Graph, x: Node, op: BinaryOp, axes: &[usize]) -> Node {
    reductions::over_axes(graph, x, op, axes).unwrap_or_else(|| graph.reduce(x, op, axes))
}

fn largest_in_squares(graph: &mut Graph, mut x: Node, side: usize) -> Node {
    for axis in [1, 2] {
        let count = graph.dims(x)[axis] + 1 - side;
        let slices: Vec<_> = (0..side).map(|at| graph.cut(x, axis, (at, 1), count)).collect();
        x = graph.combined(BinaryOp::Max, &slices);
    }
    x
}
