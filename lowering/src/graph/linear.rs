//! Sees integer nodes as sums of multiples, to cancel terms and to recognise regular indices.
//!
//! All arithmetic wraps, as the device's does, so the results are exact.

use super::layout::pick;
use super::{Graph, Node, Op, count};
use crate::{BinaryOp, Elementwise, Scalar, UnaryOp};

/// How many operations one analysis looks through.
const FUEL: u32 = 48;

#[derive(Default)]
pub(super) struct Sum {
    pub terms: Vec<(Node, i64)>,
    pub constant: i64,
}

/// Indices that go from `first` in equal steps, as `axes` are walked in row-major order.
#[derive(Clone)]
pub(super) struct Run {
    /// A scalar.
    pub first: Node,
    pub stride: i64,
    /// None if all indices are the same.
    pub axes: Vec<usize>,
    pub length: usize,
}

impl Run {
    /// The size of the window that holds all the indices.
    pub fn extent(&self) -> usize {
        (self.length - 1).saturating_mul(self.stride.unsigned_abs() as usize).saturating_add(1)
    }
}

impl Graph {
    /// Whether `next` is `node + 1`.
    pub fn follows(&self, next: Node, node: Node) -> bool {
        let Sum { terms, constant } = self.as_sum(next);
        terms == [(node, 1)] && constant == 1
    }

    fn add_terms(&self, sum: &mut Sum, node: Node, factor: i64, fuel: &mut u32) {
        let value = |node| self.known(node).map(|scalar: Scalar| scalar.to_i128() as i64);
        if let Some(constant) = value(node) {
            sum.constant = sum.constant.wrapping_add(constant.wrapping_mul(factor));
            return;
        }
        let operands = self.operands(node);
        let factors = match *self.op(node) {
            Op::Elementwise(op) if *fuel > 0 => match op {
                Elementwise::Unary(UnaryOp::Negate) => Some(vec![-1]),
                Elementwise::Binary(BinaryOp::Add) => Some(vec![1, 1]),
                Elementwise::Binary(BinaryOp::Subtract) => Some(vec![1, -1]),
                Elementwise::Binary(BinaryOp::Multiply) => value(operands[1]).map(|by| vec![by]),
                _ => None,
            },
            _ => None,
        };
        if let Some(factors) = factors {
            *fuel -= 1;
            for (&operand, inner) in operands.iter().zip(factors) {
                self.add_terms(sum, operand, factor.wrapping_mul(inner), fuel);
            }
        } else if let Some(term) = sum.terms.iter_mut().find(|term| term.0 == node) {
            term.1 = term.1.wrapping_add(factor);
        } else {
            sum.terms.push((node, factor));
        }
    }

    pub(super) fn as_sum(&self, node: Node) -> Sum {
        let mut sum = Sum::default();
        self.add_terms(&mut sum, node, 1, &mut { FUEL });
        sum
    }

    /// The sum or difference, if it is a constant: `(i + 2) - i` is the length of a slice.
    pub(super) fn cancelled(&mut self, op: BinaryOp, x: Node, y: Node) -> Option<Node> {
        let mut sum = self.as_sum(x);
        self.add_terms(&mut sum, y, if op == BinaryOp::Add { 1 } else { -1 }, &mut { FUEL });
        let constant = Scalar::from_i128(self.element(x), sum.constant.into());
        sum.terms.iter().all(|term| term.1 == 0).then(|| self.constant(constant))
    }

    /// An `Int64` scalar as its value at a map's first index, and its step from there to the next.
    pub fn along_lane(&mut self, node: Node, lane: Node) -> Option<(Node, i64)> {
        let mut sum = self.as_sum(node);
        let (mut first, mut stride) = (self.int(0), 0);
        sum.terms.sort_unstable();
        for (term, factor) in sum.terms.into_iter().filter(|term| term.1 != 0) {
            if term == lane {
                stride = factor;
            } else if self.binders(term) >= self.binders(lane) {
                return None;
            } else {
                let multiple = self.with_int(BinaryOp::Multiply, term, factor);
                first = self.binary(BinaryOp::Add, multiple, first);
            }
        }
        Some((self.with_int(BinaryOp::Add, first, sum.constant), stride))
    }

    /// An `Int64` tensor as its first element and its step along each axis.
    fn affine(&mut self, node: Node, fuel: &mut u32) -> Option<(Node, Vec<i64>)> {
        let mut strides = vec![0i64; self.dims(node).len()];
        if self.varying_axes(&[node]).is_empty() {
            return Some((self.arrange(node, &[]), strides));
        }
        let mut sum = Sum::default();
        self.add_terms(&mut sum, node, 1, fuel);
        let mut first = self.int(sum.constant);
        for (term, factor) in sum.terms {
            match self.op(term).clone() {
                Op::Iota => strides[0] = strides[0].wrapping_add(factor),
                Op::View(axes) => {
                    let (offset, steps) = self.affine(self.operands(term)[0], fuel)?;
                    let offset = self.with_int(BinaryOp::Multiply, offset, factor);
                    first = self.binary(BinaryOp::Add, offset, first);
                    for (axis, step) in axes.into_iter().zip(steps) {
                        if let Some(axis) = axis {
                            strides[axis] = strides[axis].wrapping_add(step.wrapping_mul(factor));
                        }
                    }
                }
                _ => return None,
            }
        }
        Some((first, strides))
    }

    pub(super) fn run(&mut self, index: Node) -> Option<Run> {
        let (first, strides) = self.affine(index, &mut { FUEL })?;
        let dims = self.dims(index);
        let mut axes = self.varying_axes(&[index]);
        axes.sort_by_key(|&axis| std::cmp::Reverse(strides[axis].unsigned_abs()));
        let stride = axes.last().map_or(1, |&axis| strides[axis]);
        let follows = |pair: &[usize]| {
            strides[pair[1]].checked_mul(dims[pair[1]] as i64) == Some(strides[pair[0]])
        };
        let length = count(&pick(dims, &axes));
        (stride != 0 && axes.windows(2).all(follows)).then_some(Run { first, stride, axes, length })
    }

    /// For each index tensor, its run, if it has one along axes that no other varies along.
    pub(super) fn independent_runs(&mut self, indices: &[Node]) -> Vec<Option<Run>> {
        let all: Vec<_> = indices.iter().flat_map(|&index| self.varying_axes(&[index])).collect();
        let is_private = |axis: &usize| all.iter().filter(|&other| other == axis).count() == 1;
        let runs = indices.iter().map(|&index| self.run(index));
        runs.map(|run| run.filter(|run| run.axes.iter().all(is_private))).collect()
    }

    /// The least index of a run.
    pub(super) fn run_start(&mut self, run: &Run) -> Node {
        let back = (run.length as i64 - 1).wrapping_mul(run.stride.min(0));
        self.with_int(BinaryOp::Add, run.first, back)
    }
}
