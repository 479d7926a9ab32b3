//! Chooses how each convolution is computed.

use super::evenness::{self, Windows};
use super::hoisting::Hoister;
use super::winograd;
use crate::graph::{Graph, Node, Op, Window, count};
use crate::{ElementType, Options, Pass};

const SMALLEST_IMAGE: usize = 7;

/// See [`Op::Convolution`].
pub(super) struct Convolution<'a> {
    pub input: Node,
    pub kernel: Node,
    pub groups: usize,
    pub windows: &'a [Window],
}

impl Convolution<'_> {
    /// `dims` are those of the result.
    pub(super) fn tuned(
        &self,
        graph: &mut Graph,
        dims: &[usize],
        hoister: &mut Hoister,
        options: &Options,
    ) -> Node {
        let element = graph.element(self.input);
        if matches!(element, ElementType::F32 | ElementType::F64)
            && let Some(result) = self.rewritten(graph, dims, hoister, options)
        {
            return result;
        }
        let kernel = self.taps_first(graph);
        let kernel = hoister.hoist(graph, kernel);
        self.by_xla(graph, kernel, dims)
    }

    /// `kernel` has its [taps first](Self::taps_first).
    fn by_xla(&self, graph: &mut Graph, kernel: Node, dims: &[usize]) -> Node {
        let op = Op::Convolution { groups: self.groups, windows: self.windows.to_vec() };
        let kernel = graph.place(
            kernel,
            self.axes_with_taps_first(),
            &graph.definition(self.kernel).ty.dims,
        );
        graph.push(op, vec![self.input, kernel], graph.element(kernel), dims)
    }

    /// By the first way that is allowed and suits it.
    fn rewritten(
        &self,
        graph: &mut Graph,
        dims: &[usize],
        hoister: &mut Hoister,
        options: &Options,
    ) -> Option<Node> {
        let [winograd, kernels] = [Pass::Winograd, Pass::Kernels].map(|pass| options.runs(pass));
        let routines = options.panel_bytes();
        let mut result = None;
        if winograd && self.groups == 1 {
            result = match routines {
                Some(_) => self.by_winograd_routine(graph, dims),
                None => self.by_winograd(graph, dims, hoister),
            };
        }
        // A product reads a kernel as it is, which is better than laying it out at every call.
        if kernels && hoister.source(graph, self.kernel).is_none() {
            result = result.or_else(|| self.by_product(graph, dims, hoister));
        }
        if let Some(panel_bytes) = routines {
            result = result.or_else(|| self.by_routine(graph, dims, hoister, panel_bytes));
        }
        if kernels {
            result = result
                .or_else(|| self.by_product(graph, dims, hoister))
                .or_else(|| self.by_slices(graph, dims).or_else(|| self.by_planes(graph, dims)));
        }
        result
    }

    fn axes_with_taps_first(&self) -> Vec<usize> {
        (2..self.windows.len() + 2).chain([1, 0]).collect()
    }

    /// The kernel as [spatial..., channels, outputs], which is how XLA's own code wants it.
    pub(super) fn taps_first(&self, graph: &mut Graph) -> Node {
        graph.arrange(self.kernel, &self.axes_with_taps_first())
    }

    /// That of a 3×3 kernel has a whole image for its window, and sums over what was the batch.
    pub(super) fn is_like_a_gradient(&self, dims: &[usize]) -> bool {
        dims[1..3] == [3, 3] && self.windows.iter().all(|window| window.size >= SMALLEST_IMAGE)
    }

    fn by_winograd(
        &self,
        graph: &mut Graph,
        dims: &[usize],
        hoister: &mut Hoister,
    ) -> Option<Node> {
        let &[rows, columns] = self.windows else { return None };
        if [rows, columns].iter().any(|it| (it.stride, it.dilation, it.input_dilation) != (1, 1, 1))
        {
            return None;
        }
        let padding = [rows.padding[0], columns.padding[0]];
        let channels = graph.dims(self.input)[3];
        if [rows.size, columns.size] == [3, 3] {
            let is_reused = hoister.source(graph, self.kernel).is_some()
                || graph.loop_depth(self.kernel) < graph.loop_depth(self.input);
            return winograd::pays(dims, channels, is_reused).then(|| {
                let taps = self.taps_first(graph);
                let kernel_suits = evenness::suits_kernel(graph, taps);
                let kernel_suits = hoister.hoist_from(graph, taps, kernel_suits);
                let sizes = [1, 2].map(|axis| dims[axis].next_multiple_of(winograd::TILE));
                let windows = Windows::of(graph, self.input, padding, sizes);
                let images_suit = windows.suit_a_convolution(graph);
                let suits = graph.and(kernel_suits, images_suit);

                let since = graph.mark();
                let kernel = winograd::transformed_kernel(graph, taps);
                let kernel = hoister.hoist(graph, kernel);
                let fast = winograd::convolve(graph, self.input, kernel, padding, dims);
                let is_blank = windows.are_blank(graph);
                let is_blank = graph.slice(is_blank, &[(0, 1); 3], &dims[..3]);
                let (is_blank, zero) = (graph.place(is_blank, 0..3, dims), graph.number(fast, 0.0));
                let arms = [graph.select(is_blank, zero, fast), self.by_xla(graph, taps, dims)];
                graph.choose(suits, &[arms], since)[0]
            });
        }
        let forward_dims = [channels, rows.size, columns.size, dims[3]];
        (self.is_like_a_gradient(dims) && winograd::pays(&forward_dims, dims[0], false)).then(
            || {
                let images = graph.arrange(self.input, &[3, 1, 2, 0]);
                let cotangents = graph.arrange(self.kernel, &[1, 2, 3, 0]);
                let suits = evenness::suits_gradient(graph, [images, cotangents]);
                let since = graph.mark();
                let fast = winograd::kernel_gradient(graph, images, cotangents, padding);
                let taps = self.taps_first(graph);
                let direct = self.by_xla(graph, taps, dims);
                let arms = [fast, graph.arrange(direct, &[3, 0, 1, 2])];
                let gradient = graph.choose(suits, &[arms], since)[0];
                graph.arrange(gradient, &[1, 2, 3, 0])
            },
        )
    }

    /// A 1×1 convolution, for which XLA would gather patches of one pixel.
    fn by_product(&self, graph: &mut Graph, dims: &[usize], hoister: &mut Hoister) -> Option<Node> {
        if self.groups != 1 || !self.windows.iter().all(is_pointwise) {
            return None;
        }
        let (positions, last) = (&dims[..dims.len() - 1], dims.len() - 1);
        let channels = graph.dims(self.input)[last];
        let mut steps = vec![(0, 1); dims.len()];
        for (step, window) in steps[1..].iter_mut().zip(self.windows) {
            step.1 = window.stride;
        }
        let pixels = graph.slice(self.input, &steps, &[positions, &[channels]].concat());
        let pixels = graph.reshape(pixels, &[count(positions), channels]);
        let kernel = self.taps_first(graph);
        let kernel = graph.reshape(kernel, &[channels, dims[last]]);
        let kernel = hoister.hoist(graph, kernel);
        let factors = [(pixels, vec![Some(0), None]), (kernel, vec![None, Some(1)])];
        let product = graph.dot(factors, &[count(positions), dims[last]]);
        Some(graph.reshape(product, dims))
    }
}

fn is_pointwise(window: &Window) -> bool {
    Window { stride: 1, dilation: 1, ..*window } == Window::UNIT
}
