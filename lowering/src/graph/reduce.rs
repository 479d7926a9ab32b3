//! Builds reductions and sorts. Reductions work in the layout that their operand already has.

use super::layout::pick;
use super::{Graph, Node, Op, Window};
use crate::{BinaryOp, ElementType};

impl Graph {
    /// Drops `axes`, which are in order.
    pub fn reduce(&mut self, x: Node, op: BinaryOp, axes: &[usize]) -> Node {
        let source = self.definition(x);
        let (element, sizes) = (source.ty.element, &source.ty.dims);
        let kept: Vec<_> = (0..sizes.len()).filter(|axis| !axes.contains(axis)).collect();
        let dims = pick(sizes, &kept);
        if sizes.contains(&0) {
            return self.filled(op.of_nothing(element), &dims);
        }
        if axes.iter().all(|&axis| sizes[axis] == 1) {
            return self.reshape(x, &dims);
        }
        if let Op::View(view) = &source.op
            && (op.ignores_repeats()
                || axes.iter().all(|&at| sizes[at] == 1 || view.contains(&Some(at))))
        {
            let new_axis = |to: Option<usize>| kept.iter().position(|&axis| Some(axis) == to);
            let inner: Vec<_> =
                (0..view.len()).filter(|&at| new_axis(view[at]).is_none()).collect();
            let reduced = self.reduce(source.operands[0], op, &inner);
            return self.place(reduced, view.iter().filter_map(|&to| new_axis(to)), &dims);
        }
        self.push(Op::Reduce(op, axes.to_vec()), vec![x], element, &dims)
    }

    pub fn reduce_all(&mut self, x: Node, op: BinaryOp) -> Node {
        let axes: Vec<_> = (0..self.dims(x).len()).collect();
        self.reduce(x, op, &axes)
    }

    pub fn reduce_window(&mut self, x: Node, op: BinaryOp, windows: Vec<Window>) -> Node {
        let element = self.element(x);
        let sizes = windows.iter().zip(self.dims(x));
        let dims: Vec<_> = sizes.map(|(window, &size)| window.positions(size)).collect();
        if self.count(x) == 0 {
            return self.filled(op.of_nothing(element), &dims);
        }
        if windows.iter().all(|&window| window == Window::UNIT) {
            return x;
        }
        if let Some(order) = self.transposition(x) {
            let windows = order.iter().map(|&axis| windows[axis]).collect();
            let reduced = self.reduce_window(self.operands(x)[0], op, windows);
            return self.place(reduced, order, &dims);
        }
        self.push(Op::ReduceWindow(op, windows), vec![x], element, &dims)
    }

    pub fn sort_permutation(&mut self, keys: Node, axis: usize) -> Node {
        let dims = self.dims(keys).to_vec();
        if !self.varying_axes(&[keys]).contains(&axis) {
            return self.iota(&dims, axis);
        }
        self.push(Op::SortPermutation(axis), vec![keys], ElementType::I64, &dims)
    }
}
