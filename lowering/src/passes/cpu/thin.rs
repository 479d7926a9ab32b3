//! Convolutions with few channels to sum over, where XLA would spend its time gathering patches.

use super::convolution::Convolution;
use super::reductions::from_zero;
use super::{FEWEST_ELEMENTS, places};
use crate::BinaryOp;
use crate::graph::{Graph, Node, Window, count};

/// The most slices of the input that are spelled out.
pub(super) const MOST_SLICES: usize = 27;

impl Convolution<'_> {
    /// The input with its padding. Its spatial axes start at `first`.
    fn padded(&self, graph: &mut Graph, mut x: Node, first: usize, dims: &[usize]) -> Node {
        for (axis, window) in self.windows.iter().enumerate() {
            let length =
                (dims[1 + axis] - 1) * window.stride + (window.size - 1) * window.dilation + 1;
            x = graph.shifted(x, first + axis, window.padding[0], length);
        }
        x
    }

    /// One product of a shifted input for each weight of an output channel, all in one fusion.
    pub(super) fn by_slices(&self, graph: &mut Graph, dims: &[usize]) -> Option<Node> {
        let (last, kernel_dims) = (dims.len() - 1, graph.dims(self.kernel).to_vec());
        let is_depthwise = self.groups == dims[last] && kernel_dims[1] == 1;
        let is_thin = count(&kernel_dims[1..]) <= MOST_SLICES && count(dims) >= FEWEST_ELEMENTS;
        if !is_thin || (self.groups != 1 && !is_depthwise) || self.windows.iter().any(is_spread) {
            return None;
        }
        let input = self.padded(graph, self.input, 1, dims);
        let term = |place: Vec<usize>| {
            let along = |(window, tap): (&Window, &usize)| (tap * window.dilation, window.stride);
            let spatial = self.windows.iter().zip(&place[1..]).map(along);
            let steps: Vec<_> =
                [(0, 1)].into_iter().chain(spatial).chain([(place[0], 1)]).collect();
            let pixels = graph.slice(input, &steps, &[&dims[..last], &[self.groups]].concat());
            let pixels = graph.place(pixels, 0..=last, dims);
            let steps: Vec<_> = [0].iter().chain(&place).map(|&start| (start, 1)).collect();
            let weights =
                graph.slice(self.kernel, &steps, &[vec![dims[last]], vec![1; last]].concat());
            let weights = graph.reshape(weights, &[dims[last]]);
            let weights = graph.spread(weights, dims);
            graph.binary(BinaryOp::Multiply, pixels, weights)
        };
        let terms: Vec<_> = places(&kernel_dims[1..]).map(term).collect();
        let sum = graph.combined(BinaryOp::Add, &terms);
        Some(from_zero(graph, sum))
    }

    /// The gradient of such a kernel, which has a small result and sums over what was the batch:
    /// one matrix product with a row for each shifted channel of the input.
    pub(super) fn by_planes(&self, graph: &mut Graph, dims: &[usize]) -> Option<Node> {
        let (last, kernel_dims) = (dims.len() - 1, graph.dims(self.kernel).to_vec());
        let (rows, pixels) = (count(&dims[..last]), count(&kernel_dims[1..]));
        let is_thin = rows <= MOST_SLICES && pixels >= FEWEST_ELEMENTS;
        if !is_thin || self.groups != 1 || self.windows.iter().any(is_spread) {
            return None;
        }
        let order: Vec<_> = [0, last].into_iter().chain(1..last).collect();
        let planes = graph.arrange(self.input, &order);
        let planes = self.padded(graph, planes, 2, dims);
        let row = |place: Vec<usize>| {
            let along = |(window, at): (&Window, &usize)| (at * window.stride, window.dilation);
            let spatial = self.windows.iter().zip(&place[1..]).map(along);
            let steps: Vec<_> = [(place[0], 1), (0, 1)].into_iter().chain(spatial).collect();
            graph.slice(planes, &steps, &[&[1], &kernel_dims[1..]].concat())
        };
        let shifted: Vec<_> = places(&dims[..last]).map(row).collect();
        let shifted = graph.concatenate(&shifted, 0);
        let shifted = graph.reshape(shifted, &[rows, pixels]);
        let weights = graph.arrange(self.kernel, &(1..=last).chain([0]).collect::<Vec<_>>());
        let weights = graph.reshape(weights, &[pixels, dims[last]]);
        let factors = [(shifted, vec![Some(0), None]), (weights, vec![None, Some(1)])];
        let product = graph.dot(factors, &[rows, dims[last]]);
        Some(graph.reshape(product, dims))
    }
}

fn is_spread(window: &Window) -> bool {
    window.input_dilation != 1
}
