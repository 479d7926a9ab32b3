//! Builds the graph that serves every size of an outline.
//!
//! Each array has the dimensions of the largest size, with its true elements in the first corner
//! and anything beyond. Since nodes are total, only those that mix elements have to mask that.

use rustc_hash::FxHashMap;

use super::outline::{Misfit, Number, Outline, Step};
use crate::graph::{Graph, Mark, Node, Op, Window};
use crate::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, TensorType};

/// `old` is the graph of the largest size. The gaps are filled from the input of this index. With
/// `tells_extents`, products learn how much of them is needed.
pub fn padded(
    outline: &Outline,
    old: &Graph,
    input: usize,
    tells_extents: bool,
) -> Result<(Graph, Vec<Node>), Misfit> {
    let mut graph = old.with_same_locations();
    let gaps = graph.input(input, &outline.filling_type());
    let mut padder = Padder { outline, old, graph, gaps, tells_extents };
    let (mut nodes, mut binders) = (Vec::new(), FxHashMap::default());
    for step in &outline.steps {
        padder.graph.location = old.location_of(step.origin);
        let operand = |&at: &usize| Padded { node: nodes[at], dims: &outline.steps[at].dims };
        let operands: Vec<_> = step.operands.iter().map(operand).collect();
        let mut op = old.op(step.origin).clone();
        if let Op::While(binder) | Op::Carried(binder, _) = &mut op {
            let depth = binder.depth;
            *binder = *binders.entry(step.binder).or_insert_with(|| padder.graph.new_binder(depth));
        }
        let node = padder.step(step, op, &operands);
        nodes.push(node.map_err(|why| Misfit { why, location: old.location_of(step.origin) })?);
    }
    Ok((padder.graph, outline.outputs.iter().map(|&output| nodes[output]).collect()))
}

impl Outline {
    pub fn filling_type(&self) -> TensorType {
        TensorType { element: ElementType::I64, dims: vec![self.largest.len()] }
    }
}

pub(super) fn varies(numbers: &[Number]) -> bool {
    numbers.iter().any(|it| matches!(it, Number::Gap(_)))
}

#[derive(Clone, Copy)]
pub(super) struct Padded<'a> {
    pub node: Node,
    pub dims: &'a [Number],
}

pub(super) struct Padder<'a> {
    outline: &'a Outline,
    old: &'a Graph,
    pub graph: Graph,
    gaps: Node,
    tells_extents: bool,
}

impl Padder<'_> {
    fn step(&mut self, step: &Step, op: Op, operands: &[Padded]) -> Result<Node, &'static str> {
        let (element, dims) = (self.old.element(step.origin), self.capacities(&step.dims));
        let mut nodes: Vec<_> = operands.iter().map(|it| it.node).collect();
        let is_plain = !varies(&step.dims)
            && !varies(&step.numbers)
            && operands.iter().all(|it| !varies(it.dims));
        let zero = Scalar::zero(element);
        match &op {
            Op::View(axes) => return Ok(self.graph.view(nodes[0], axes, &dims)),
            Op::Reshape => return Ok(self.regrouped(operands[0], &step.dims)),
            _ if is_plain => {}
            Op::Marked(Mark::Softmax { .. }) => nodes.push(self.int(step.dims[dims.len() - 1])),
            Op::Input(_) | Op::Iota | Op::Elementwise(_) | Op::Marked(_) | Op::Take(_) => {}
            Op::Complex | Op::RealPart | Op::ImaginaryPart => {}
            Op::If | Op::While(_) | Op::Result(_) | Op::Carried(..) => {}
            Op::Fourier if !varies(&step.dims[dims.len() - 1..]) => {}
            _ if element.is_complex() => {
                return Err("a Fourier transform has a length that varies");
            }
            Op::Constant(_) => return Ok(self.scalar(step.numbers[0], element)),
            Op::Literal(_) => {
                let parts: Vec<_> =
                    step.numbers.iter().map(|&it| self.scalar(it, element)).collect();
                return Ok(self.graph.stack(&parts, 0));
            }
            Op::Concatenate(axis) => return Ok(self.concatenated(operands, *axis, &dims)),
            Op::Slice(steps) => return Ok(self.sliced(operands[0], steps, step)),
            Op::Reverse(axes) => return Ok(self.reversed(operands[0], axes)),
            Op::Pad(_) => return Ok(self.surrounded(operands[0], step)),
            Op::DynamicSlice => return Ok(self.read(operands[0], &nodes[1..], &step.dims)),
            Op::DynamicUpdate => return Ok(self.written(operands[0], operands[1], &nodes[2..])),
            Op::Put(..) => nodes[1] = self.masked(operands[1], |_| true, Scalar::int(-1)),
            Op::Reduce(op, axes) => {
                nodes[0] = self.masked(operands[0], |it| axes.contains(&it), op.identity(element));
            }
            Op::ReduceWindow(op, windows) => {
                let mixes = |axis: usize| {
                    windows[axis] != Window::UNIT || operands[0].dims[axis] != step.dims[axis]
                };
                nodes[0] = self.masked(operands[0], mixes, op.identity(element));
            }
            &Op::SortPermutation(axis) => {
                let last = BinaryOp::Min.identity(self.graph.element(nodes[0]));
                nodes[0] = self.masked(operands[0], |it| it == axis, last);
            }
            Op::Dot(labels) => {
                // Both, since zero times an infinity is not zero.
                for (side, labels) in labels.iter().enumerate() {
                    nodes[side] = self.masked(operands[side], |it| labels[it].is_none(), zero);
                }
                let summed = labels[0].iter().position(Option::is_none);
                let extents =
                    step.dims.iter().copied().chain(summed.map(|it| operands[0].dims[it]));
                if self.tells_extents {
                    nodes.extend(operands.iter().map(|it| it.node));
                    nodes.extend(extents.map(|it| self.int(it)));
                }
            }
            &Op::Convolution { groups, .. } => {
                if groups > 1 && varies(&operands[1].dims[..2]) {
                    return Err("a convolution has groups whose size varies");
                }
                nodes[0] = self.masked(operands[0], |axis| axis > 0, zero);
                nodes[1] = self.masked(operands[1], |axis| axis > 0, zero);
                if element.is_float() && varies(&operands[1].dims[2..]) {
                    let kernel = Padded { node: nodes[1], ..operands[1] };
                    return Ok(self.convolved(&op, nodes[0], kernel, &dims));
                }
            }
            Op::Attention { .. } | Op::AttentionGradient(_) => unreachable!("sharing fuses none"),
            Op::Cholesky | Op::TriangularSolve { .. } | Op::Lapack { .. } => {
                return Err("a matrix whose size varies is factorised");
            }
            Op::Host(_) | Op::Received(_) => {
                return Err("an array whose size varies is printed or streamed");
            }
            Op::Fourier | Op::ReplicaIndex | Op::AllReduce(_) | Op::Routine(_) => {
                return Err("an operation needs its exact sizes");
            }
            Op::Gather { .. } | Op::Scatter(_) | Op::Lane(..) => unreachable!("maps are finished"),
        }
        Ok(self.graph.push(op, nodes, element, &dims))
    }

    pub(super) fn capacity(&self, number: Number) -> usize {
        self.outline.capacity(number) as usize
    }

    pub(super) fn capacities(&self, dims: &[Number]) -> Vec<usize> {
        dims.iter().map(|&it| self.capacity(it)).collect()
    }

    pub(super) fn int(&mut self, number: Number) -> Node {
        match number {
            Number::Fixed(value) => self.graph.int(value as i64),
            Number::Gap(gap) => {
                let word = self.graph.cut(self.gaps, 0, (gap, 1), 1);
                self.graph.reshape(word, &[])
            }
        }
    }

    /// From its bits.
    fn scalar(&mut self, number: Number, element: ElementType) -> Node {
        if let Number::Fixed(bits) = number {
            return self.graph.constant(Scalar { element, bits });
        }
        let word = self.int(number);
        let bits = self.graph.convert(word, element.integer_of_bits().unwrap_or(element));
        self.graph.elementwise(Elementwise::Bitcast(element), &[bits])
    }

    /// `inside` within the true extent of an axis, and `outside` beyond it.
    pub(super) fn within(&mut self, inside: Padded, axis: usize, outside: Node) -> Node {
        let dims = self.capacities(inside.dims);
        // A vector holds twice as many of these.
        let element =
            if i32::try_from(dims[axis]).is_ok() { ElementType::I32 } else { ElementType::I64 };
        let (index, extent) = (self.graph.iota(&dims, axis), self.int(inside.dims[axis]));
        let [index, extent] = [index, extent].map(|it| self.graph.convert(it, element));
        let is_inside = self.graph.compare(Comparison::Less, index, extent);
        self.graph.select(is_inside, inside.node, outside)
    }

    /// With `filler` beyond the true extents of some axes.
    pub(super) fn masked(
        &mut self,
        x: Padded,
        is_masked: impl Fn(usize) -> bool,
        filler: Scalar,
    ) -> Node {
        let filler = self.graph.constant(filler);
        let axes = (0..x.dims.len()).filter(|&axis| is_masked(axis) && varies(&[x.dims[axis]]));
        axes.fold(x.node, |node, axis| self.within(Padded { node, ..x }, axis, filler))
    }
}
