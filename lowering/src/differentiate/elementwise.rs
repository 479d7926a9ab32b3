//! The derivatives of elementwise operations, with Zygote's choices where there is a corner.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::{Cotangent, Derived, Gaps, Reverser, tangent_type};
use crate::BinaryOp::{self, Add, Divide, Multiply, Power, Subtract};
use crate::graph::{Graph, Node};
use crate::{Comparison, Elementwise, Scalar, UnaryOp};

/// Arithmetic on floats, for writing rules in.
impl Graph {
    pub(super) fn apply(&mut self, op: UnaryOp, x: Node) -> Node {
        self.elementwise(Elementwise::Unary(op), &[x])
    }

    fn number_with(&mut self, value: f64, op: BinaryOp, x: Node) -> Node {
        let value = self.number(x, value);
        self.binary(op, value, x)
    }

    fn square(&mut self, x: Node) -> Node {
        self.binary(Multiply, x, x)
    }

    pub(super) fn only_where(&mut self, condition: Node, x: Node) -> Node {
        let zero = self.number(x, 0.0);
        self.select(condition, x, zero)
    }

    /// `x`, with zeros for the NaNs and infinities where `is_unused` holds. Keeping the finite
    /// elements keeps second derivatives right where a cotangent only happens to be zero.
    pub(super) fn tamed(&mut self, x: Node, is_unused: Node) -> Node {
        let (size, infinity) = (self.apply(UnaryOp::Abs, x), self.number(x, f64::INFINITY));
        let (is_finite, is_used) =
            (self.compare(Comparison::Less, size, infinity), self.not(is_unused));
        let is_kept = self.binary(BinaryOp::Or, is_finite, is_used);
        self.only_where(is_kept, x)
    }

    /// The slope of `op` at `x`, where its value is `y`. `None` if it is flat.
    fn slope(&mut self, op: UnaryOp, x: Node, y: Node) -> Option<Node> {
        Some(match op {
            UnaryOp::Negate => self.number(x, -1.0),
            UnaryOp::Abs => {
                let [zero, up, down] = [0.0, 1.0, -1.0].map(|value| self.number(x, value));
                let is_positive = self.compare(Comparison::Less, zero, x);
                let is_negative = self.compare(Comparison::Less, x, zero);
                // What is left is zero or NaN.
                let flat = self.detach(x);
                let otherwise = self.select(is_negative, down, flat);
                self.select(is_positive, up, otherwise)
            }
            UnaryOp::Sqrt => self.number_with(0.5, Divide, y),
            UnaryOp::Cbrt => {
                let square = self.square(y);
                self.number_with(1.0 / 3.0, Divide, square)
            }
            UnaryOp::Exp => y,
            UnaryOp::Expm1 => self.apply(UnaryOp::Exp, x),
            UnaryOp::Log => self.number_with(1.0, Divide, x),
            UnaryOp::Log1p => {
                let sum = self.number_with(1.0, Add, x);
                self.number_with(1.0, Divide, sum)
            }
            UnaryOp::Sin => self.apply(UnaryOp::Cos, x),
            UnaryOp::Cos => {
                let sine = self.apply(UnaryOp::Sin, x);
                self.apply(UnaryOp::Negate, sine)
            }
            UnaryOp::Tan | UnaryOp::Tanh => {
                let square = self.square(y);
                self.number_with(1.0, if op == UnaryOp::Tan { Add } else { Subtract }, square)
            }
            UnaryOp::Erf => {
                let square = self.square(x);
                let exponent = self.apply(UnaryOp::Negate, square);
                let bell = self.apply(UnaryOp::Exp, exponent);
                self.number_with(FRAC_2_SQRT_PI, Multiply, bell)
            }
            UnaryOp::Floor | UnaryOp::Ceil | UnaryOp::Round => return None,
            UnaryOp::Not | UnaryOp::CountOnes | UnaryOp::LeadingZeros => return None,
        })
    }

    /// The slope of `z = op(x, y)` along the operand at `side`. `None` if it is flat.
    fn partial(&mut self, op: BinaryOp, side: usize, [x, y, z]: [Node; 3]) -> Option<Node> {
        let one = self.number(x, 1.0);
        Some(match (op, side) {
            (Add, _) | (Subtract | BinaryOp::Remainder, 0) => one,
            (Subtract, _) => self.number(x, -1.0),
            (Multiply, _) => [y, x][side],
            (Divide, 0) => self.binary(Divide, one, y),
            (Divide, _) => {
                let ratio = self.binary(Divide, z, y);
                self.apply(UnaryOp::Negate, ratio)
            }
            (BinaryOp::Remainder, _) => {
                let removed = self.binary(Subtract, z, x);
                let times = self.binary(Divide, removed, y);
                self.apply(UnaryOp::Round, times)
            }
            (Power, 0) => {
                let [is_flat, is_at_zero] = [y, x].map(|it| self.is_zero(it));
                let (is_pole, lower) =
                    (self.and(is_flat, is_at_zero), self.binary(Subtract, y, one));
                let exponent = self.select(is_pole, one, lower);
                let power = self.binary(Power, x, exponent);
                self.binary(Multiply, y, power)
            }
            (Power, _) => {
                let (is_at_zero, size) = (self.is_zero(x), self.apply(UnaryOp::Abs, x));
                let base = self.select(is_at_zero, one, size);
                let logarithm = self.apply(UnaryOp::Log, base);
                self.binary(Multiply, z, logarithm)
            }
            (BinaryOp::Atan2, _) => {
                let squares = [x, y].map(|it| self.square(it));
                let sum = self.binary(Add, squares[0], squares[1]);
                let across = if side == 0 { y } else { self.apply(UnaryOp::Negate, x) };
                self.binary(Divide, across, sum)
            }
            _ => return None,
        })
    }
}

impl Reverser<'_> {
    pub(super) fn reverse_elementwise(
        &mut self,
        node: Node,
        op: Elementwise,
        g: Cotangent,
    ) -> Derived<()> {
        let operands = self.graph.operands(node).to_vec();
        let element = self.graph.element(g.node);
        match (op, &operands[..]) {
            (Elementwise::Select, &[condition, x, y]) => {
                let gaps = g.gaps.max(self.gaps_under(condition));
                self.reverse_choice(condition, [x, y], Cotangent { gaps, ..g });
            }
            // At a tie, `max` credits its second operand and `min` its first.
            (Elementwise::Binary(op @ (BinaryOp::Max | BinaryOp::Min)), &[x, y]) => {
                let is_above = self.graph.compare(Comparison::Less, y, x);
                self.reverse_choice(is_above, if op == BinaryOp::Max { [x, y] } else { [y, x] }, g);
            }
            (Elementwise::Binary(BinaryOp::Multiply), &[x, y]) if x == y && self.has_met_root => {
                let base = self.graph.convert(x, element);
                let slope = self.graph.binary(Add, base, base);
                self.pass(x, |it| it.scaled_under_root(g, slope, base));
            }
            (Elementwise::Binary(op), &[x, y]) => {
                let values = [x, y, node].map(|it| self.graph.convert(it, element));
                for (side, &operand) in operands.iter().enumerate() {
                    if self.is_active(operand)
                        && let Some(slope) = self.graph.partial(op, side, values)
                    {
                        self.pass(operand, |it| match (op, side) {
                            (Power, 0) if it.has_met_root => {
                                it.scaled_under_root(g, slope, values[0])
                            }
                            _ => it.scaled(g, slope),
                        });
                    }
                }
                self.has_met_root |= op == Power;
            }
            (Elementwise::Unary(op), &[x]) => {
                self.has_met_root |= matches!(op, UnaryOp::Sqrt | UnaryOp::Cbrt);
                let [at, value] = [x, node].map(|it| self.graph.convert(it, element));
                if let Some(slope) = self.graph.slope(op, at, value) {
                    self.pass(x, |it| it.scaled(g, slope));
                }
            }
            (Elementwise::Convert(_), &[x]) => {
                let element = tangent_type(self.graph, x).element;
                self.pass(x, |it| g.with(it.graph.convert(g.node, element)));
            }
            _ => {
                return Err(
                    "the bits of a number, as `reinterpret` gives them, have no derivative",
                );
            }
        }
        Ok(())
    }

    fn reverse_choice(&mut self, condition: Node, choices: [Node; 2], g: Cotangent) {
        let conditions = [condition, self.graph.not(condition)];
        for (choice, is_chosen) in choices.into_iter().zip(conditions) {
            self.pass(choice, |it| g.with_gaps(it.graph.only_where(is_chosen, g.node)));
        }
    }

    pub(super) fn scaled(&mut self, g: Cotangent, mut slope: Node) -> Cotangent {
        match self.graph.known(slope).map(Scalar::to_f64) {
            Some(1.0) => return g,
            Some(-1.0) => return g.with(self.graph.apply(UnaryOp::Negate, g.node)),
            Some(value) if value.is_finite() => {}
            _ if g.gaps == Gaps::None => {}
            _ => {
                let is_unused = self.graph.is_zero(g.node);
                slope = self.graph.tamed(slope, is_unused);
            }
        }
        g.with(self.graph.binary(Multiply, g.node, slope))
    }

    /// As in Zygote, a power of `x` passes on zero where it is flat, even from the infinite slope of
    /// a root. So a distance has slope zero at zero. If the root's own cotangent was zero, which
    /// made `g` NaN, that loses the curvature.
    fn scaled_under_root(&mut self, g: Cotangent, slope: Node, x: Node) -> Cotangent {
        let is_flat = self.graph.is_zero(slope);
        let is_nan = self.graph.compare(Comparison::NotEqual, g.node, g.node);
        let (is_lost, tamed) = (self.graph.and(is_flat, is_nan), self.graph.tamed(g.node, is_flat));
        let product = self.scaled(g.with(tamed), slope).node;
        g.with(self.graph.with_singularity(product, x, is_lost))
    }

    /// Clears the NaNs that a rule made of a `g` that is all zeros, along the leading axes that
    /// its `result` shares with it.
    pub(super) fn without_strays(
        &mut self,
        result: Node,
        g: Cotangent,
        shared: usize,
    ) -> Cotangent {
        if g.gaps == Gaps::None {
            return g.with(result);
        }
        let (is_zero, dims) = (self.graph.is_zero(g.node), self.graph.dims(result).to_vec());
        let others: Vec<_> = (shared..self.graph.dims(g.node).len()).collect();
        let is_unused = self.graph.reduce(is_zero, BinaryOp::And, &others);
        let is_unused = self.graph.place(is_unused, 0..shared, &dims);
        g.with(self.graph.tamed(result, is_unused))
    }
}
