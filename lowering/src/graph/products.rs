//! Builds matrix products, convolutions, factorisations and Fourier transforms.

use super::layout::pick;
use super::{Graph, Node, Op, Window};
use crate::ElementType;

/// A factor of a product, and for each of its dimensions the axis of the result, or `None` for
/// the one that is summed over.
pub type Factor = (Node, Vec<Option<usize>>);

impl Graph {
    /// Transpositions and broadcasts of the factors become dimension numbers.
    pub fn dot(&mut self, factors: [Factor; 2], dims: &[usize]) -> Node {
        let element = self.element(factors[0].0);
        if factors.iter().any(|factor| self.count(factor.0) == 0) {
            return self.zeros(element, dims);
        }
        let mut factors = factors.map(|factor| self.unviewed_factor(factor));
        let axes_of = |factor: &Factor| factor.1.iter().flatten().copied().collect::<Vec<_>>();
        let (mut shared, mut left): (Vec<_>, Vec<_>) =
            axes_of(&factors[0]).iter().partition(|&&axis| factors[1].1.contains(&Some(axis)));
        let mut right = axes_of(&factors[1]);
        right.retain(|axis| !shared.contains(axis));
        shared.sort_unstable();
        if !right.is_empty() && right.first() < left.first() {
            factors.swap(0, 1);
            std::mem::swap(&mut left, &mut right);
        }
        let order = [shared, left, right].concat();
        let renumber = |label: &Option<usize>| order.iter().position(|&axis| Some(axis) == *label);
        let labels = [0, 1].map(|side| factors[side].1.iter().map(renumber).collect());
        let operands = vec![factors[0].0, factors[1].0];
        let product = self.push(Op::Dot(labels), operands, element, &pick(dims, &order));
        self.place(product, order, dims)
    }

    fn unviewed_factor(&mut self, (x, labels): Factor) -> Factor {
        let Op::View(view) = self.op(x) else { return (x, labels) };
        let axes: Vec<_> = view.iter().flatten().copied().collect();
        if axes.iter().all(|&axis| labels[axis].is_some()) {
            return (x, labels);
        }
        (self.arrange(x, &axes), axes.iter().map(|&axis| labels[axis]).collect())
    }

    /// See [`Op::Convolution`].
    pub fn convolution(
        &mut self,
        input: Node,
        kernel: Node,
        groups: usize,
        windows: Vec<Window>,
    ) -> Node {
        let (element, sizes) = (self.element(input), self.dims(input));
        let mut dims = vec![sizes[0]];
        dims.extend(windows.iter().zip(&sizes[1..]).map(|(window, &size)| window.positions(size)));
        dims.push(self.dims(kernel)[0]);
        if self.count(input) == 0 || self.count(kernel) == 0 {
            return self.zeros(element, &dims);
        }
        self.push(Op::Convolution { groups, windows }, vec![input, kernel], element, &dims)
    }

    pub fn cholesky(&mut self, matrix: Node) -> Node {
        self.push_like(Op::Cholesky, vec![matrix])
    }

    pub fn triangular_solve(&mut self, a: Node, b: Node, lower: bool, unit_diagonal: bool) -> Node {
        let dims = self.dims(b).to_vec();
        self.push(Op::TriangularSolve { lower, unit_diagonal }, vec![a, b], self.element(b), &dims)
    }

    /// See [`Op::Lapack`].
    pub fn lapack(&mut self, routine: &str, operands: &[Node], written: usize) -> Vec<Node> {
        if operands.iter().any(|&operand| self.count(operand) == 0) {
            return operands[..written].to_vec();
        }
        let op = Op::Lapack { routine: routine.into(), written };
        let call = self.push_like(op, operands.to_vec());
        let received = |position: usize| {
            let like = self.definition(operands[position]);
            self.push(Op::Received(position), vec![call], like.ty.element, &like.ty.dims)
        };
        [call].into_iter().chain((1..written).map(received)).collect()
    }

    pub fn fourier(&mut self, x: Node) -> Node {
        match self.dims(x).last() {
            None | Some(1) => x,
            Some(_) => self.push_like(Op::Fourier, vec![x]),
        }
    }

    /// From `F32` or `F64` parts.
    pub fn complex(&mut self, real: Node, imaginary: Node) -> Node {
        if (self.op(real), self.op(imaginary)) == (&Op::RealPart, &Op::ImaginaryPart)
            && self.operands(real) == self.operands(imaginary)
        {
            return self.operands(real)[0];
        }
        let is_double = self.element(real) == ElementType::F64;
        let element = if is_double { ElementType::C128 } else { ElementType::C64 };
        let dims = self.dims(real).to_vec();
        self.push(Op::Complex, vec![real, imaginary], element, &dims)
    }

    /// The real and imaginary parts.
    pub fn parts(&mut self, x: Node) -> [Node; 2] {
        let source = self.definition(x);
        if source.op == Op::Complex {
            return [source.operands[0], source.operands[1]];
        }
        let element = source.ty.element.real();
        [Op::RealPart, Op::ImaginaryPart].map(|op| self.push(op, vec![x], element, &source.ty.dims))
    }
}
