//! Describes convolutions. The Winograd routines read a kernel as it is stored.

use super::{FEWEST_MULTIPLICATIONS, call};
use crate::graph::{Graph, Node, Op, Window, count};
use crate::passes::cpu::convolution::Convolution;
use crate::passes::cpu::hoisting::Hoister;
use crate::passes::cpu::thin::MOST_SLICES;
use crate::passes::cpu::winograd::TILE;
use crate::{Images, KernelOrder, Routine, Taps};

/// With fewer, most of each vector is wasted.
const FEWEST_OUTPUTS: usize = 6;
/// Up to here, the [thin](crate::passes::cpu::thin) forms are done before patches would be gathered.
const MOST_THIN_OUTPUTS: usize = 16;

const SPATIAL_AXES: [usize; 2] = [2, 3];
const TRANSPOSITION: [usize; 4] = [1, 0, 2, 3];

impl Convolution<'_> {
    /// The windows along the rows and the columns, with the sizes. One axis is taken as one row.
    fn as_images(&self, graph: &Graph, dims: &[usize]) -> Option<([Window; 2], Images)> {
        let windows = match *self.windows {
            [columns] => [Window::UNIT, columns],
            [rows, columns] => [rows, columns],
            _ => return None,
        };
        let (input, last) = (graph.dims(self.input), dims.len() - 1);
        let spatial = |dims: &[usize]| [count(&dims[1..last - 1]), dims[last - 1]];
        let images = Images {
            batch: dims[0],
            input: spatial(input),
            channels: input[last],
            output: spatial(dims),
            outputs: dims[last],
            padding: windows.map(|window| window.padding[0] as isize),
        };
        let is_dense = self.groups == 1 && windows.iter().all(|it| it.input_dilation == 1);
        // Otherwise a position in the padding could overflow.
        let is_near = windows.iter().flat_map(|it| it.padding).all(|it| i32::try_from(it).is_ok());
        (is_dense && is_near && images.outputs >= FEWEST_OUTPUTS).then_some((windows, images))
    }

    pub(in crate::passes::cpu) fn by_winograd_routine(
        &self,
        graph: &mut Graph,
        dims: &[usize],
    ) -> Option<Node> {
        let (windows, images) = self.as_images(graph, dims)?;
        if self.windows.len() != 2 || windows.iter().any(|it| (it.stride, it.dilation) != (1, 1)) {
            return None;
        }
        let size = windows.map(|window| window.size);
        if size == [3, 3] {
            let (kernel, order) = stored(graph, self.kernel);
            let routine = Routine::Winograd(images, order);
            return winograd_pays(&images)
                .then(|| call(graph, routine, &[self.input, kernel], dims));
        }
        let forward =
            Images { batch: images.channels, channels: images.batch, output: size, ..images };
        (self.is_like_a_gradient(dims) && winograd_pays(&forward)).then(|| {
            let input = graph.arrange(self.input, &[3, 1, 2, 0]);
            let cotangents = graph.arrange(self.kernel, &[1, 2, 3, 0]);
            let routine = Routine::KernelGradient { images: forward, is_flipped: false };
            let dims = [forward.outputs, forward.channels, 3, 3];
            let gradient = call(graph, routine, &[input, cotangents], &dims);
            graph.arrange(gradient, &[1, 2, 3, 0])
        })
    }

    pub(in crate::passes::cpu) fn by_routine(
        &self,
        graph: &mut Graph,
        dims: &[usize],
        hoister: &mut Hoister,
        panel_bytes: usize,
    ) -> Option<Node> {
        let (windows, images) = self.as_images(graph, dims)?;
        let (pixels, depth) = (count(dims) / images.outputs, count(&graph.dims(self.kernel)[1..]));
        let is_thin = pixels.min(depth) <= MOST_SLICES && images.outputs <= MOST_THIN_OUTPUTS;
        (count(dims).saturating_mul(depth) >= FEWEST_MULTIPLICATIONS && !is_thin).then(|| {
            let taps = Taps {
                size: windows.map(|window| window.size),
                stride: windows.map(|window| window.stride),
                dilation: windows.map(|window| window.dilation),
            };
            let panel = panel_bytes / graph.element(self.kernel).bytes();
            let kernel = in_panels(graph, self.kernel, panel);
            let kernel = hoister.hoist_from(graph, self.kernel, kernel);
            call(graph, Routine::Convolution { images, taps, panel }, &[self.input, kernel], dims)
        })
    }
}

/// The kernel as [panels, spatial..., channels, outputs of a panel].
fn in_panels(graph: &mut Graph, kernel: Node, panel: usize) -> Node {
    let dims = graph.dims(kernel).to_vec();
    let panels = dims[0].div_ceil(panel);
    let padded = graph.shifted(kernel, 0, 0, panels * panel);
    let parted = graph.reshape(padded, &[&[panels, panel], &dims[1..]].concat());
    let axes: Vec<_> = [0].into_iter().chain(3..=dims.len()).chain([2, 1]).collect();
    graph.arrange(parted, &axes)
}

/// Against the direct routine. Costs are in multiply-adds of a large product.
fn winograd_pays(images: &Images) -> bool {
    const PER_TRANSFORM: f64 = 450.0;
    const PER_KERNEL: f64 = 250.0;
    const PER_CONVOLUTION: f64 = 2e6;
    const LANES: usize = 16;

    let &Images { batch, channels, output, outputs, .. } = images;
    let tiles = (batch * output[0].div_ceil(TILE) * output[1].div_ceil(TILE)) as f64;
    let lanes = channels.next_multiple_of(LANES) + outputs.next_multiple_of(LANES);
    let pairs = (channels * outputs.next_multiple_of(LANES)) as f64;
    let direct = 9.0 * (batch * output[0] * output[1]) as f64 * pairs;
    let transforms = PER_TRANSFORM * tiles * lanes as f64 + PER_KERNEL * pairs;
    36.0 * tiles * pairs + transforms + PER_CONVOLUTION < 0.9 * direct
}

/// The array that a kernel is a flip or a transpose of, or else itself.
fn stored(graph: &Graph, mut kernel: Node) -> (Node, KernelOrder) {
    let mut order = KernelOrder::default();
    loop {
        match graph.op(kernel) {
            Op::Reverse(axes) if *axes == SPATIAL_AXES => order.is_flipped ^= true,
            Op::View(_) if graph.transposition(kernel).is_some_and(|it| it == TRANSPOSITION) => {
                order.is_transposed ^= true;
            }
            Op::Marked(_) => {}
            _ => return (kernel, order),
        }
        kernel = graph.operands(kernel)[0];
    }
}

/// `x` reversed along these axes, if it is a kernel's gradient that a routine can write that way.
pub(in crate::passes::cpu) fn flipped_gradient(
    graph: &mut Graph,
    x: Node,
    axes: &[usize],
) -> Option<Node> {
    let source = graph.definition(x);
    let Op::Routine(routine) = &source.op else { return None };
    let Routine::KernelGradient { images, is_flipped } = **routine else { return None };
    let routine = Routine::KernelGradient { images, is_flipped: !is_flipped };
    let operands = &source.operands;
    (axes == SPATIAL_AXES)
        .then(|| call(graph, routine, &[operands[0], operands[1]], &source.ty.dims))
}
