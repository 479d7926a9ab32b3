//! A convolution whose kernel is padded, as in the gradient of a kernel.
//!
//! The zeros beyond the true kernel meet true elements of the input, and zero times an infinity is
//! not zero. An input that is not all finite therefore takes a slower way.

use super::padded::{Padded, Padder};
use crate::graph::{Graph, Node, Op};
use crate::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

impl Padder<'_> {
    /// The input and the kernel are masked with zeros.
    pub(super) fn convolved(
        &mut self,
        op: &Op,
        input: Node,
        kernel: Padded,
        dims: &[usize],
    ) -> Node {
        let one = Scalar::from_f64(ElementType::F32, 1.);
        let ones = self.graph.filled(one, &self.capacities(kernel.dims));
        let zero = Scalar::zero(ElementType::F32);
        let is_true = self.masked(Padded { node: ones, ..kernel }, |axis| axis > 0, zero);
        let graph = &mut self.graph;
        let convolve = |graph: &mut Graph, input, kernel| {
            graph.push(op.clone(), vec![input, kernel], graph.element(input), dims)
        };

        let size = graph.elementwise(Elementwise::Unary(UnaryOp::Abs), &[input]);
        let infinity = graph.number(input, f64::INFINITY);
        let is_finite = graph.compare(Comparison::Less, size, infinity);
        let is_plain = graph.reduce_all(is_finite, BinaryOp::And);
        let plain = convolve(graph, input, kernel.node);

        // An infinity keeps its sign here, for where it meets one in the kernel.
        let signs = signs_of(graph, input);
        let tamed = graph.convert(signs, graph.element(input));
        let tamed = graph.select(is_finite, input, tamed);
        let sum = convolve(graph, tamed, kernel.node);

        // How many terms are not finite, and how many more of them are `Inf` than `-Inf`.
        let (zero, one) = (graph.constant(zero), graph.constant(one));
        let [counted, signs] = [one, signs].map(|it| graph.select(is_finite, zero, it));
        let kernel_signs = signs_of(graph, kernel.node);
        let count = convolve(graph, counted, is_true);
        let surplus = convolve(graph, signs, kernel_signs);

        // Unless all of them agree, this is zero times an infinity.
        let agreeing = graph.elementwise(Elementwise::Unary(UnaryOp::Abs), &[surplus]);
        let all_agree = graph.compare(Comparison::Equal, agreeing, count);
        let direction = graph.select(all_agree, surplus, zero);
        let direction = graph.convert(direction, graph.element(input));
        let rest = graph.binary(BinaryOp::Multiply, direction, infinity);
        let whole = graph.binary(BinaryOp::Add, sum, rest);
        let has_none = graph.is_zero(count);
        let careful = graph.select(has_none, sum, whole);
        graph.conditional(is_plain, &[[plain, careful]])[0]
    }
}

/// In `Float32`, with zero for a NaN.
fn signs_of(graph: &mut Graph, x: Node) -> Node {
    let zero = graph.number(x, 0.);
    let [above, below] = [(zero, x), (x, zero)].map(|(low, high)| {
        let holds = graph.compare(Comparison::Less, low, high);
        graph.convert(holds, ElementType::F32)
    });
    graph.binary(BinaryOp::Subtract, above, below)
}
