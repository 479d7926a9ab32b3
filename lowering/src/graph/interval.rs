//! Bounds on the elements of integer nodes, which let bounds checks fold away.
//!
//! Each node's interval is computed from its operands' when it is made. An operation that might
//! wrap around gets the whole range of its type.

use super::{Definition, Graph, Node, Op};
use crate::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

/// Both ends are included. It means nothing for floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    fn between(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    fn point(value: i128) -> Self {
        Self::between(value, value)
    }

    fn union(self, other: Self) -> Self {
        Self::between(self.low.min(other.low), self.high.max(other.high))
    }

    /// Bounds a function that is monotonic in each argument.
    fn corners(self, other: Self, function: fn(i128, i128) -> Option<i128>) -> Option<Self> {
        let at = |x| {
            Some(Self::point(function(x, other.low)?).union(Self::point(function(x, other.high)?)))
        };
        Some(at(self.low)?.union(at(self.high)?))
    }

    fn binary(self, op: BinaryOp, other: Self) -> Option<Self> {
        match op {
            BinaryOp::Add => self.corners(other, i128::checked_add),
            BinaryOp::Subtract => self.corners(other, i128::checked_sub),
            BinaryOp::Multiply => self.corners(other, i128::checked_mul),
            BinaryOp::Max => self.corners(other, |x, y| Some(x.max(y))),
            BinaryOp::Min => self.corners(other, |x, y| Some(x.min(y))),
            BinaryOp::Divide if other.low > 0 => self.corners(other, i128::checked_div),
            BinaryOp::Remainder if other.low > 0 => {
                let limit = other.high - 1;
                Some(Self::between(self.low.clamp(-limit, 0), self.high.clamp(0, limit)))
            }
            BinaryOp::And if other.low >= 0 => Some(Self::between(0, other.high)),
            BinaryOp::ShiftRightLogical if self.low >= 0 && other.low >= 0 => {
                self.corners(other, |x, count| Some(x >> count.min(64)))
            }
            _ => None,
        }
    }

    /// The answer, if it is the same for all values in both intervals.
    fn compare(self, op: Comparison, other: Self) -> Option<bool> {
        let disjoint = self.high < other.low || other.high < self.low;
        let (always, never) = match op {
            Comparison::Less => (self.high < other.low, self.low >= other.high),
            Comparison::LessOrEqual => (self.high <= other.low, self.low > other.high),
            Comparison::Equal => (false, disjoint),
            Comparison::NotEqual => (disjoint, false),
        };
        (always || never).then_some(always)
    }
}

fn is_exact(element: ElementType) -> bool {
    element.is_integer() || element == ElementType::Bool
}

impl Graph {
    pub fn interval(&self, node: Node) -> Interval {
        self.nodes[node.index()].interval
    }

    /// Records what the caller knows of a binder's value, before that is used.
    pub fn assume(&mut self, node: Node, interval: Interval) {
        self.nodes[node.index()].interval = interval;
    }

    /// The only value that the node's interval allows.
    pub(super) fn pinned(&self, node: Node) -> Option<Scalar> {
        let (element, Interval { low, high }) = (self.element(node), self.interval(node));
        (is_exact(element) && low == high).then(|| Scalar::from_i128(element, low))
    }

    pub(super) fn infer_interval(&self, definition: &Definition) -> Interval {
        let element = definition.ty.element;
        let (low, high) = element.integer_range();
        let tight = if is_exact(element) { self.tight_interval(definition) } else { None };
        tight.filter(|it| low <= it.low && it.high <= high).unwrap_or(Interval { low, high })
    }

    /// Of a selection, whose arms know what its test has shown, as those of `clamp` need to. `None`
    /// if the tests of the selections around it contradict each other.
    fn chosen(&self, operands: &[Node], outer: &[(Node, bool)]) -> Option<Interval> {
        let arm = |(node, holds): (Node, bool)| {
            let tests = [outer, &[(operands[0], holds)]].concat();
            let own = match self.op(node) {
                Op::Elementwise(Elementwise::Select) if outer.is_empty() => {
                    self.chosen(self.operands(node), &tests)?
                }
                _ => self.interval(node),
            };
            let known = tests.iter().fold(own, |known, &test| self.narrowed(node, known, test));
            (known.low <= known.high).then_some(known)
        };
        let arms = [(operands[1], true), (operands[2], false)];
        arms.into_iter().filter_map(arm).reduce(Interval::union)
    }

    fn narrowed(&self, node: Node, mut known: Interval, (test, holds): (Node, bool)) -> Interval {
        let is_strict = match self.op(test) {
            Op::Elementwise(Elementwise::Compare(Comparison::Less)) => holds,
            Op::Elementwise(Elementwise::Compare(Comparison::LessOrEqual)) => !holds,
            _ => return known,
        };
        let [lower, upper] = [!holds, holds].map(|side| self.operands(test)[usize::from(side)]);
        if node == lower {
            known.high = known.high.min(self.interval(upper).high - i128::from(is_strict));
        }
        if node == upper {
            known.low = known.low.max(self.interval(lower).low + i128::from(is_strict));
        }
        known
    }

    fn tight_interval(&self, Definition { op, operands, ty }: &Definition) -> Option<Interval> {
        let operand = |position: usize| self.interval(operands[position]);
        let value = |bits| Interval::point(Scalar { element: ty.element, bits }.to_i128());
        match op {
            Op::Constant(scalar) => Some(value(scalar.bits)),
            Op::Literal(elements) => elements.iter().copied().map(value).reduce(Interval::union),
            Op::Iota => Some(Interval::between(0, ty.dims[0] as i128 - 1)),
            Op::SortPermutation(axis) => Some(Interval::between(0, ty.dims[*axis] as i128 - 1)),
            Op::View(_) | Op::Reshape | Op::Slice(_) | Op::Reverse(_) => Some(operand(0)),
            Op::DynamicSlice | Op::Gather { .. } | Op::Take(_) => Some(operand(0)),
            Op::Concatenate(_) => (0..operands.len()).map(operand).reduce(Interval::union),
            Op::Elementwise(_) if !is_exact(self.element(operands[0])) => None,
            Op::Elementwise(Elementwise::Unary(UnaryOp::Negate)) => {
                Interval::point(0).binary(BinaryOp::Subtract, operand(0))
            }
            Op::Elementwise(Elementwise::Binary(op)) => operand(0).binary(*op, operand(1)),
            Op::Elementwise(Elementwise::Compare(op)) => {
                operand(0).compare(*op, operand(1)).map(|answer| Interval::point(answer.into()))
            }
            Op::Elementwise(Elementwise::Select) => self.chosen(operands, &[]),
            Op::Elementwise(Elementwise::Convert(_) | Elementwise::Bitcast(_)) => Some(operand(0)),
            _ => None,
        }
    }
}
