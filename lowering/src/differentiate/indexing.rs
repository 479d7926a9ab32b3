//! The derivatives of the operations that only move elements about.

use super::{Cotangent, Reverser};
use crate::graph::{Graph, Node, Op};
use crate::{BinaryOp, Comparison, ElementType};

/// The places that an irregular read or write touches.
struct Places {
    /// For a `Take` or a `Put`, the axes that its one tensor of indices covers.
    axes: Option<Vec<usize>>,
    indices: Vec<Node>,
    /// Those of the elements that are read or written.
    dims: Vec<usize>,
}

impl Places {
    fn of(graph: &mut Graph, node: Node) -> Self {
        let source = graph.definition(node);
        let operands = &source.operands;
        let (axes, mut indices, elements) = match &source.op {
            Op::Take(axes) => (Some(axes.clone()), vec![operands[1]], node),
            Op::Put(axes, _) => (Some(axes.clone()), vec![operands[1]], operands[2]),
            Op::Scatter(_) => (None, operands[2..].to_vec(), operands[1]),
            _ => (None, operands[1..].to_vec(), node),
        };
        // A scatter, unlike a gather, cannot have only some of its indices out of bounds.
        if source.op == (Op::Gather { partial: true }) {
            for (index, &size) in indices.iter_mut().zip(&graph.definition(operands[0]).ty.dims) {
                let raised = graph.with_int(BinaryOp::Max, *index, 0);
                *index = graph.with_int(BinaryOp::Min, raised, size as i64 - 1);
            }
        }
        Self { axes, indices, dims: graph.dims(elements).to_vec() }
    }

    fn read(&self, graph: &mut Graph, array: Node) -> Node {
        let Some(axes) = &self.axes else {
            return graph.gather(array, &self.indices, &self.dims, false);
        };
        let operands = vec![array, self.indices[0]];
        graph.push(Op::Take(axes.clone()), operands, graph.element(array), &self.dims)
    }

    fn write(&self, graph: &mut Graph, array: Node, values: Node, op: Option<BinaryOp>) -> Node {
        let values = graph.spread(values, &self.dims);
        match &self.axes {
            Some(axes) => {
                graph.push_like(Op::Put(axes.clone(), op), vec![array, self.indices[0], values])
            }
            None => graph.scatter(array, values, &self.indices, op),
        }
    }

    /// Whether each of the values that replace elements is there in the end.
    fn survivors(&self, graph: &mut Graph, array_dims: &[usize]) -> Node {
        if self.axes.is_some() {
            // The others have been given an index below zero.
            let (zero, last) = (graph.int(0), graph.dims(self.indices[0]).len() - 1);
            let is_inside = graph.compare(Comparison::LessOrEqual, zero, self.indices[0]);
            let is_inside = graph.reduce(is_inside, BinaryOp::And, &[last]);
            return graph.place(is_inside, 0..last, &self.dims);
        }
        if self.dims.iter().all(|&size| size == 1) {
            return graph.bool(true);
        }
        let positions = graph.positions(&self.dims, &(0..self.dims.len()).collect::<Vec<_>>());
        let table = graph.zeros(ElementType::I64, array_dims);
        let table = self.write(graph, table, positions, Some(BinaryOp::Max));
        let last = self.read(graph, table);
        graph.compare(Comparison::Equal, positions, last)
    }

    /// For each factor that is multiplied in, the product of the others at its place.
    fn cofactors(&self, graph: &mut Graph, array: Node, factors: Node) -> Node {
        let (is_zero, one) = (graph.is_zero(factors), graph.number(factors, 1.0));
        let nonzero = graph.select(is_zero, one, factors);
        let products = self.write(graph, array, nonzero, Some(BinaryOp::Multiply));
        let own_zeros = graph.convert(is_zero, ElementType::I64);
        let table = graph.zeros(ElementType::I64, &graph.definition(array).ty.dims);
        let zeros = self.write(graph, table, own_zeros, Some(BinaryOp::Add));
        // The sum of the zeros has the slope of the one, where there is only one.
        let (own_zero, dims) = (graph.only_where(is_zero, factors), graph.dims(array).to_vec());
        let sums = graph.zeros(graph.element(factors), &dims);
        let sums = self.write(graph, sums, own_zero, Some(BinaryOp::Add));
        let [products, zeros, sums] = [products, zeros, sums].map(|it| self.read(graph, it));
        let (other_zeros, single) =
            (graph.binary(BinaryOp::Subtract, zeros, own_zeros), graph.int(1));
        let is_single = graph.compare(Comparison::Equal, other_zeros, single);
        let other_zero = graph.binary(BinaryOp::Subtract, sums, own_zero);
        let (is_none, of_zeros) =
            (graph.is_zero(other_zeros), graph.only_where(is_single, other_zero));
        let of_zeros = graph.select(is_none, one, of_zeros);
        let others = graph.binary(BinaryOp::Divide, products, nonzero);
        graph.binary(BinaryOp::Multiply, others, of_zeros)
    }
}

impl Reverser<'_> {
    pub(super) fn reverse_view(&mut self, x: Node, axes: &[Option<usize>], g: Cotangent) {
        let (kept, summed): (Vec<_>, Vec<_>) =
            (0..self.graph.dims(g.node).len()).partition(|&axis| axes.contains(&Some(axis)));
        let sum = self.graph.reduce(g.node, BinaryOp::Add, &summed);
        let back: Vec<_> =
            kept.iter().map(|&axis| axes.iter().position(|&to| to == Some(axis))).collect();
        self.pass(x, |it| g.with(it.graph.view(sum, &back, &it.graph.definition(x).ty.dims)));
    }

    pub(super) fn reverse_concatenate(&mut self, parts: &[Node], axis: usize, g: Cotangent) {
        let mut start = 0;
        for &part in parts {
            let count = self.graph.dims(part)[axis];
            self.pass(part, |it| g.with(it.graph.cut(g.node, axis, (start, 1), count)));
            start += count;
        }
    }

    pub(super) fn reverse_slice(&mut self, x: Node, steps: &[(usize, usize)], g: Cotangent) {
        let (mut window, mut starts) = (g.node, Vec::new());
        for (axis, &(start, stride)) in steps.iter().enumerate() {
            window = self.graph.dilated(window, axis, stride);
            starts.push(self.graph.int(start as i64));
        }
        // Padding fuses with its neighbours, but touches the whole array.
        if self.graph.count(window) * 4 < self.graph.count(x) {
            return self.add_to_window(x, &starts, g.with(window));
        }
        let sizes = self.graph.dims(x).iter().zip(self.graph.dims(window));
        let padding = sizes.zip(steps).map(|((all, own), step)| (step.0, all - own - step.0));
        let padding = padding.collect();
        self.pass(x, |it| g.with_gaps(it.graph.pad(window, padding)));
    }

    pub(super) fn reverse_pad(&mut self, x: Node, padding: &[(usize, usize)], g: Cotangent) {
        let steps: Vec<_> = padding.iter().map(|&(before, _)| (before, 1)).collect();
        self.pass(x, |it| g.with(it.graph.slice(g.node, &steps, &it.graph.definition(x).ty.dims)));
    }

    /// Replaces a node's cotangent with what `update` makes of it.
    fn update(&mut self, x: Node, g: Cotangent, update: impl FnOnce(&mut Graph, Node) -> Node) {
        let sum = self.take_or_zero(x);
        let node = update(self.graph, sum.node);
        self.accumulate(x, Cotangent { node, gaps: sum.gaps.max(g.gaps) }.with_gaps(node));
    }

    pub(super) fn add_to_window(&mut self, x: Node, starts: &[Node], g: Cotangent) {
        self.update(x, g, |graph, sum| {
            let old = graph.dynamic_slice(sum, starts, &graph.definition(g.node).ty.dims);
            let is_first = graph.known(sum).is_some_and(|value| value.bits == 0);
            let new = if is_first { g.node } else { graph.binary(BinaryOp::Add, old, g.node) };
            graph.dynamic_update(sum, new, starts)
        });
    }

    pub(super) fn reverse_update(&mut self, operands: &[Node], g: Cotangent) {
        let (array, update, starts) = (operands[0], operands[1], &operands[2..]);
        let (dims, zeros) = (self.graph.dims(update).to_vec(), self.zero_cotangent(update));
        self.pass(update, |it| g.with(it.graph.dynamic_slice(g.node, starts, &dims)));
        self.pass(array, |it| g.with_gaps(it.graph.dynamic_update(g.node, zeros, starts)));
    }

    pub(super) fn reverse_read(&mut self, node: Node, g: Cotangent) {
        let (places, array) = (Places::of(self.graph, node), self.graph.operands(node)[0]);
        self.update(array, g, |graph, sum| places.write(graph, sum, g.node, Some(BinaryOp::Add)));
    }

    pub(super) fn reverse_write(&mut self, node: Node, combine: Option<BinaryOp>, g: Cotangent) {
        let (places, graph) = (Places::of(self.graph, node), &mut *self.graph);
        let operands = graph.operands(node);
        let (array, values) = (operands[0], operands[if places.axes.is_some() { 2 } else { 1 }]);
        let (dims, element) = (graph.dims(array).to_vec(), graph.element(g.node));
        let at_places = g.with(places.read(graph, g.node));
        let [of_array, of_values] = match combine {
            None => {
                let (zero, survives) = (graph.number(g.node, 0.0), places.survivors(graph, &dims));
                [
                    places.write(graph, g.node, zero, None),
                    graph.only_where(survives, at_places.node),
                ]
                .map(|it| g.with_gaps(it))
            }
            Some(BinaryOp::Add) => [g, at_places],
            Some(BinaryOp::Multiply) => {
                let [array, factors] = [array, values].map(|it| graph.convert(it, element));
                let one = graph.number(array, 1.0);
                let ones = graph.spread(one, &dims);
                let products = places.write(graph, ones, factors, combine);
                let cofactors = places.cofactors(graph, array, factors);
                [self.scaled(g, products), self.scaled(at_places, cofactors)]
            }
            // As in NNlib, all that tie for the extreme are credited.
            Some(BinaryOp::Max | BinaryOp::Min) => {
                let extremes = places.read(graph, node);
                [(array, node, g), (values, extremes, at_places)].map(|(x, extreme, g)| {
                    let is_extreme = graph.compare(Comparison::Equal, x, extreme);
                    g.with_gaps(graph.only_where(is_extreme, g.node))
                })
            }
            Some(_) => return,
        };
        self.accumulate(array, of_array);
        self.accumulate(values, of_values);
    }
}
