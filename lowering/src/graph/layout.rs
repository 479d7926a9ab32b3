//! Builds the operations that only move elements about.
//!
//! Views of views and reshapes of reshapes collapse, so the operand of a `View` is never a `View`,
//! and a `Reshape` always regroups dimensions.

use super::control::SMALL;
use super::{Graph, Node, Op, count};
use crate::{BinaryOp, ElementType, Scalar};

/// The axes whose size is not 1.
pub(super) fn long_axes(dims: &[usize]) -> Vec<usize> {
    (0..dims.len()).filter(|&axis| dims[axis] != 1).collect()
}

pub(super) fn pick(dims: &[usize], axes: &[usize]) -> Vec<usize> {
    axes.iter().map(|&axis| dims[axis]).collect()
}

impl Graph {
    /// See [`Op::View`]. The axes given for dimensions of size 1 are ignored.
    pub fn view(&mut self, x: Node, axes: &[Option<usize>], dims: &[usize]) -> Node {
        if dims.contains(&0) {
            let element = self.element(x);
            let zero = self.constant(Scalar::zero(element));
            return self.push(Op::View(Vec::new()), vec![zero], element, dims);
        }
        let (base, axes): (Node, Vec<_>) = match self.op(x) {
            Op::View(inner) => (self.operands(x)[0], inner.iter().map(|&to| axes[to?]).collect()),
            _ => {
                let sizes = self.dims(x).iter();
                (x, sizes.zip(axes).map(|(&size, to)| to.filter(|_| size != 1)).collect())
            }
        };
        if self.count(base) == count(dims) && axes.iter().flatten().is_sorted() {
            if self.dims(base) == dims {
                return base;
            }
            if *self.op(base) == Op::Reshape {
                return self.reshape(self.operands(base)[0], dims);
            }
        }
        self.push(Op::View(axes), vec![base], self.element(x), dims)
    }

    /// A view that puts each dimension of `x` on the given axis.
    pub fn place(
        &mut self,
        x: Node,
        axes: impl IntoIterator<Item = usize>,
        dims: &[usize],
    ) -> Node {
        let axes: Vec<_> = axes.into_iter().map(Some).collect();
        self.view(x, &axes, dims)
    }

    /// Repeats `x` along the leading axes of `dims`.
    pub fn spread(&mut self, x: Node, dims: &[usize]) -> Node {
        let rank = self.dims(x).len();
        if rank == dims.len() { x } else { self.place(x, dims.len() - rank..dims.len(), dims) }
    }

    /// What gives `x` when viewed through `axes`. They must include all along which `x` varies.
    pub(super) fn unview(&mut self, x: Node, axes: &[Option<usize>]) -> Node {
        let dims = self.dims(x);
        let working: Vec<_> = axes.iter().map(|axis| axis.map_or(1, |axis| dims[axis])).collect();
        let inverse: Vec<_> =
            (0..dims.len()).map(|axis| axes.iter().position(|&to| to == Some(axis))).collect();
        self.view(x, &inverse, &working)
    }

    /// Keeps these axes, in this order. They must include all along which `x` varies.
    pub fn arrange(&mut self, x: Node, axes: &[usize]) -> Node {
        let axes: Vec<_> = axes.iter().copied().map(Some).collect();
        self.unview(x, &axes)
    }

    /// The axes, in order, along which any of these nodes may vary.
    pub fn varying_axes(&self, nodes: &[Node]) -> Vec<usize> {
        let mut varying = Vec::new();
        for &node in nodes {
            match self.op(node) {
                Op::View(axes) => varying.extend(axes.iter().flatten()),
                _ => varying.extend(long_axes(self.dims(node))),
            }
        }
        varying.sort_unstable();
        varying.dedup();
        varying
    }

    /// For a view that is only a transposition, the axis that each dimension goes to.
    pub fn transposition(&self, x: Node) -> Option<Vec<usize>> {
        let Op::View(axes) = self.op(x) else { return None };
        let dims = self.dims(x);
        if axes.len() != dims.len() || axes.iter().flatten().is_sorted() || self.repeats(x) {
            return None;
        }
        let mut units = (0..dims.len()).filter(|&axis| dims[axis] == 1);
        axes.iter().map(|axis| axis.or_else(|| units.next())).collect()
    }

    /// Whether `x` is a view that does not show each element exactly once.
    pub fn repeats(&self, x: Node) -> bool {
        matches!(self.op(x), Op::View(_)) && self.count(x) != self.count(self.operands(x)[0])
    }

    pub fn filled(&mut self, value: Scalar, dims: &[usize]) -> Node {
        let constant = self.constant(value);
        self.spread(constant, dims)
    }

    pub fn zeros(&mut self, element: ElementType, dims: &[usize]) -> Node {
        self.filled(Scalar::zero(element), dims)
    }

    /// Each element's index along `axis`.
    pub fn iota(&mut self, dims: &[usize], axis: usize) -> Node {
        if dims[axis] == 1 {
            return self.zeros(ElementType::I64, dims);
        }
        let vector = self.push(Op::Iota, Vec::new(), ElementType::I64, &[dims[axis]]);
        self.place(vector, [axis], dims)
    }

    pub fn reshape(&mut self, x: Node, dims: &[usize]) -> Node {
        let old = self.dims(x);
        if old == dims {
            return x;
        }
        let (from, to) = (long_axes(old), long_axes(dims));
        if dims.contains(&0) || pick(old, &from) == pick(dims, &to) {
            let mut axes = vec![None; old.len()];
            from.into_iter().zip(to).for_each(|(from, to)| axes[from] = Some(to));
            return self.view(x, &axes, dims);
        }
        match self.op(x) {
            Op::Reshape => self.reshape(self.operands(x)[0], dims),
            Op::View(axes) if axes.iter().all(Option::is_none) => {
                self.view(x, &vec![None; old.len()], dims)
            }
            Op::View(axes) if axes.iter().flatten().is_sorted() && !self.repeats(x) => {
                self.reshape(self.operands(x)[0], dims)
            }
            _ => self.push(Op::Reshape, vec![x], self.element(x), dims),
        }
    }

    pub fn concatenate(&mut self, parts: &[Node], axis: usize) -> Node {
        let element = self.element(parts[0]);
        let mut dims = self.dims(parts[0]).to_vec();
        dims[axis] = parts.iter().map(|&part| self.dims(part)[axis]).sum();
        let parts: Vec<_> = parts.iter().copied().filter(|&part| self.count(part) > 0).collect();
        match parts[..] {
            [] => return self.zeros(element, &dims),
            [only] => return only,
            _ => {}
        }
        let single = |&part: &Node| Some(self.known(part).filter(|_| self.count(part) == 1)?.bits);
        if let Some(elements) = parts.iter().map(single).collect() {
            let literal = self.push(Op::Literal(elements), Vec::new(), element, &[parts.len()]);
            return self.reshape(literal, &dims);
        }
        if let Some(order) = self.transposition(parts[0])
            && parts.iter().all(|&part| self.transposition(part).as_ref() == Some(&order))
            && let Some(inner_axis) = order.iter().position(|&to| to == axis)
        {
            let bases: Vec<_> = parts.iter().map(|&part| self.operands(part)[0]).collect();
            let joined = self.concatenate(&bases, inner_axis);
            return self.place(joined, order, &dims);
        }
        self.push(Op::Concatenate(axis), parts, element, &dims)
    }

    /// Joins tensors of one type along a new axis.
    pub fn stack(&mut self, parts: &[Node], axis: usize) -> Node {
        let mut dims = self.dims(parts[0]).to_vec();
        dims.insert(axis, 1);
        let parts: Vec<_> = parts.iter().map(|&part| self.reshape(part, &dims)).collect();
        self.concatenate(&parts, axis)
    }

    /// `steps` has the start and stride along each axis.
    pub fn slice(&mut self, x: Node, steps: &[(usize, usize)], dims: &[usize]) -> Node {
        if self.dims(x) == dims {
            return x;
        }
        let source = self.definition(x);
        match source.op {
            Op::Slice(ref inner) => {
                let compose = |(&(base, gap), &(start, stride))| (base + start * gap, stride * gap);
                let steps: Vec<(usize, usize)> = inner.iter().zip(steps).map(compose).collect();
                return self.slice(source.operands[0], &steps, dims);
            }
            Op::Iota => {
                let ((start, stride), index) = (steps[0], self.iota(dims, 0));
                let offset = self.with_int(BinaryOp::Multiply, index, stride as i64);
                return self.with_int(BinaryOp::Add, offset, start as i64);
            }
            Op::Literal(ref elements) if dims == [1] => {
                let bits = elements[steps[0].0];
                return self.filled(Scalar { element: source.ty.element, bits }, dims);
            }
            Op::View(ref axes) => {
                let steps: Vec<_> =
                    axes.iter().map(|to| to.map_or((0, 1), |to| steps[to])).collect();
                let sizes: Vec<_> = axes.iter().map(|to| to.map_or(1, |to| dims[to])).collect();
                let sliced = self.slice(source.operands[0], &steps, &sizes);
                return self.view(sliced, axes, dims);
            }
            Op::Concatenate(axis) => {
                let mut steps = steps.to_vec();
                for &part in &source.operands {
                    let ((start, stride), size) = (steps[axis], self.dims(part)[axis]);
                    if start + (dims[axis] - 1) * stride < size {
                        return self.slice(part, &steps, dims);
                    }
                    let Some(rest) = start.checked_sub(size) else { break };
                    steps[axis].0 = rest;
                }
            }
            _ => {}
        }
        self.push(Op::Slice(steps.to_vec()), vec![x], source.ty.element, dims)
    }

    pub fn reverse(&mut self, x: Node, axes: Vec<usize>) -> Node {
        match self.op(x) {
            _ if axes.is_empty() => x,
            Op::Reverse(inner) if *inner == axes => self.operands(x)[0],
            _ => self.push_like(Op::Reverse(axes), vec![x]),
        }
    }

    pub fn pad(&mut self, x: Node, padding: Vec<(usize, usize)>) -> Node {
        let sizes = self.dims(x).iter().zip(&padding);
        let dims: Vec<_> = sizes.map(|(size, (before, after))| before + size + after).collect();
        if dims == self.dims(x) {
            return x;
        }
        self.push(Op::Pad(padding), vec![x], self.element(x), &dims)
    }

    pub fn dynamic_slice(&mut self, x: Node, starts: &[Node], dims: &[usize]) -> Node {
        if *self.op(x) == Op::DynamicUpdate
            && let [_, update, written @ ..] = self.operands(x)
            && written == starts
            && self.dims(*update) == dims
            // A large update with two users would be stored twice.
            && (count(dims) <= SMALL || self.dwarfs(x, count(dims)))
        {
            return *update;
        }
        let step = |axis: usize| {
            let room = (self.dims(x)[axis] - dims[axis]) as i64;
            let start = if room == 0 { 0 } else { self.known_int(starts[axis])? };
            Some((start.clamp(0, room) as usize, 1))
        };
        match (0..dims.len()).map(step).collect::<Option<Vec<_>>>() {
            Some(steps) => self.slice(x, &steps, dims),
            None => self.push(Op::DynamicSlice, [&[x], starts].concat(), self.element(x), dims),
        }
    }

    pub fn dynamic_update(&mut self, x: Node, update: Node, starts: &[Node]) -> Node {
        if self.dims(x) == self.dims(update) {
            return update;
        }
        self.push_like(Op::DynamicUpdate, [&[x, update], starts].concat())
    }

    /// Adds a node that has the type of its first operand.
    pub fn push_like(&mut self, op: Op, operands: Vec<Node>) -> Node {
        let first = self.definition(operands[0]);
        self.push(op, operands, first.ty.element, &first.ty.dims)
    }
}
