//! Builds elementwise operations, with constant folding and exact simplifications.
//!
//! Views stay outermost. When every operand is one, the operation is done on what they view, at
//! the smallest shape and in the layout that is already there, and the result is viewed instead.

use super::{Graph, Node, Op};
use crate::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

impl Graph {
    /// The operands must be well typed. Each has the result's dimensions, or none.
    pub fn elementwise(&mut self, op: Elementwise, operands: &[Node]) -> Node {
        let Some(&shaped) = operands.iter().find(|&&x| !self.dims(x).is_empty()) else {
            return self.simplified(op, operands);
        };
        let dims = self.dims(shaped).to_vec();
        let operands: Vec<_> = operands.iter().map(|&x| self.spread(x, &dims)).collect();
        if !operands.iter().all(|&x| matches!(self.op(x), Op::View(_))) {
            return self.simplified(op, &operands);
        }
        let axes = self.working_axes(&operands);
        let working: Vec<_> = operands.iter().map(|&x| self.unview(x, &axes)).collect();
        let result = self.simplified(op, &working);
        self.view(result, &axes, &dims)
    }

    /// The view under which an operation on these views is cheapest.
    fn working_axes(&self, views: &[Node]) -> Vec<Option<usize>> {
        let varying = self.varying_axes(views);
        let covering = views.iter().find_map(|&x| match self.op(x) {
            Op::View(axes) if axes.iter().flatten().count() == varying.len() => Some(axes.clone()),
            _ => None,
        });
        match covering {
            Some(axes) if !varying.is_empty() => axes,
            _ => varying.into_iter().map(Some).collect(),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, x: Node, y: Node) -> Node {
        self.elementwise(Elementwise::Binary(op), &[x, y])
    }

    /// A scalar with the element type of `like`.
    pub fn number(&mut self, like: Node, value: f64) -> Node {
        self.constant(Scalar::from_f64(self.element(like), value))
    }

    /// An operation between an `Int64` node and a constant.
    pub fn with_int(&mut self, op: BinaryOp, x: Node, y: i64) -> Node {
        let y = self.int(y);
        self.binary(op, x, y)
    }

    pub fn compare(&mut self, op: Comparison, x: Node, y: Node) -> Node {
        self.elementwise(Elementwise::Compare(op), &[x, y])
    }

    pub fn select(&mut self, condition: Node, if_true: Node, if_false: Node) -> Node {
        self.elementwise(Elementwise::Select, &[condition, if_true, if_false])
    }

    pub fn convert(&mut self, x: Node, element: ElementType) -> Node {
        self.elementwise(Elementwise::Convert(element), &[x])
    }

    pub fn not(&mut self, x: Node) -> Node {
        self.elementwise(Elementwise::Unary(UnaryOp::Not), &[x])
    }

    pub fn and(&mut self, x: Node, y: Node) -> Node {
        self.binary(BinaryOp::And, x, y)
    }

    pub fn is_zero(&mut self, x: Node) -> Node {
        let zero = self.constant(Scalar::zero(self.element(x)));
        self.compare(Comparison::Equal, x, zero)
    }

    fn simplified(&mut self, op: Elementwise, operands: &[Node]) -> Node {
        let dims = self.dims(operands[0]).to_vec();
        let constants: Option<Vec<_>> = operands.iter().map(|&x| self.known(x)).collect();
        if let Some(value) = constants.and_then(|constants| op.evaluate(&constants)) {
            return self.filled(value, &dims);
        }
        if let Some(simpler) = self.simpler(op, operands) {
            return self.spread(simpler, &dims);
        }
        let types: Vec<_> = operands.iter().map(|&x| self.element(x)).collect();
        let element = op.result_type(&types).expect("well-typed operands");
        let node = self.push(Op::Elementwise(op), operands.to_vec(), element, &dims);
        let node = self.settle(op, node);
        self.pinned(node).map_or(node, |value| self.filled(value, &dims))
    }

    /// An equal node, or a scalar that every element equals.
    fn simpler(&mut self, op: Elementwise, operands: &[Node]) -> Option<Node> {
        let x = operands[0];
        let element = self.element(x);
        match op {
            Elementwise::Select => self.simpler_select(x, operands[1], operands[2]),
            Elementwise::Convert(to) | Elementwise::Bitcast(to) if to == element => Some(x),
            Elementwise::Convert(ElementType::Bool) => {
                let zero = self.constant(Scalar::zero(element));
                Some(self.compare(Comparison::NotEqual, x, zero))
            }
            Elementwise::Binary(BinaryOp::Multiply | BinaryOp::Divide) if element.is_float() => {
                (self.known(operands[1])?.to_f64() == 1.0).then_some(x)
            }
            // XLA would drop it, though it makes `-0.0` positive. The printer guards the sum.
            Elementwise::Binary(BinaryOp::Subtract) if element.is_float() => {
                (self.known(operands[1])? == Scalar::from_f64(element, -0.0)).then(|| {
                    let zero = self.constant(Scalar::zero(element));
                    self.binary(BinaryOp::Add, x, zero)
                })
            }
            _ if element.is_float() => None,
            Elementwise::Unary(UnaryOp::Not) => self.negated(x),
            Elementwise::Unary(UnaryOp::Abs) => (self.interval(x).low >= 0).then_some(x),
            Elementwise::Binary(op) => self.simpler_binary(op, x, operands[1]),
            Elementwise::Compare(op) => self.simpler_comparison(op, x, operands[1]),
            _ => None,
        }
    }

    /// The operand of a `Not`.
    fn negated(&self, x: Node) -> Option<Node> {
        let is_not = matches!(self.op(x), Op::Elementwise(Elementwise::Unary(UnaryOp::Not)));
        is_not.then(|| self.operands(x)[0])
    }

    fn as_select(&self, x: Node) -> Option<[Node; 3]> {
        let is_select = matches!(self.op(x), Op::Elementwise(Elementwise::Select));
        self.operands(x).try_into().ok().filter(|_| is_select)
    }

    fn simpler_select(&mut self, condition: Node, x: Node, y: Node) -> Option<Node> {
        if let Some(holds) = self.known_bool(condition) {
            return Some(if holds { x } else { y });
        }
        if x == y {
            return Some(x);
        }
        if let Some(opposite) = self.negated(condition) {
            return Some(self.select(opposite, y, x));
        }
        let arm = |node, position: usize| match self.as_select(node) {
            Some(inner) if inner[0] == condition => inner[position],
            _ => node,
        };
        let arms = (arm(x, 1), arm(y, 2));
        if arms != (x, y) {
            return Some(self.select(condition, arms.0, arms.1));
        }
        let (op, negate, other) = match (self.known_bool(x), self.known_bool(y)) {
            (Some(true), _) => (BinaryOp::Or, false, y),
            (Some(false), _) => (BinaryOp::And, true, y),
            (_, Some(true)) => (BinaryOp::Or, true, x),
            (_, Some(false)) => (BinaryOp::And, false, x),
            (None, None) => return None,
        };
        let condition = if negate { self.not(condition) } else { condition };
        Some(self.binary(op, condition, other))
    }

    fn simpler_comparison(&mut self, op: Comparison, x: Node, y: Node) -> Option<Node> {
        if x == y {
            return Some(self.bool(matches!(op, Comparison::Equal | Comparison::LessOrEqual)));
        }
        // This is how a union's tag or the status is tested just after a branch.
        let [condition, first, second] = self.as_select(x)?;
        [first, second, y].iter().all(|&node| self.known(node).is_some()).then(|| {
            let (first, second) = (self.compare(op, first, y), self.compare(op, second, y));
            self.select(condition, first, second)
        })
    }

    /// For integers and `Bool`s.
    fn simpler_binary(&mut self, op: BinaryOp, x: Node, y: Node) -> Option<Node> {
        use BinaryOp::*;
        let element = self.element(x);
        let is_bool = element == ElementType::Bool;
        let (left, right) = (self.interval(x), self.interval(y));
        let opposed = self.negated(x) == Some(y) || self.negated(y) == Some(x);
        match op {
            Add | Max if is_bool => Some(self.binary(Or, x, y)),
            Multiply | Min if is_bool => Some(self.binary(And, x, y)),
            Add | Multiply | And | Or | Xor if self.known(x).is_some() => {
                Some(self.binary(op, y, x))
            }
            And | Or | Max | Min if x == y => Some(x),
            And | Or if is_bool && opposed => Some(self.bool(op == Or)),
            Max | Min if left.high <= right.low => Some(if op == Max { y } else { x }),
            Max | Min if right.high <= left.low => Some(if op == Max { x } else { y }),
            Remainder if 0 <= left.low && left.high < right.low => Some(x),
            _ => match self.known(y) {
                Some(constant) => self.simpler_with_constant(op, x, constant),
                None if matches!(op, Add | Subtract) => self.cancelled(op, x, y),
                None => None,
            },
        }
    }

    fn simpler_with_constant(&mut self, op: BinaryOp, x: Node, constant: Scalar) -> Option<Node> {
        use BinaryOp::*;
        let value = constant.to_i128();
        let all_ones = constant == And.identity(constant.element);
        let (base, addend) = match op {
            Add | Or | Xor | ShiftLeft | ShiftRightArithmetic | ShiftRightLogical if value == 0 => {
                return Some(x);
            }
            Multiply | Divide if value == 1 => return Some(x),
            And if all_ones => return Some(x),
            Multiply | And if value == 0 => return Some(self.constant(constant)),
            Or if all_ones => return Some(self.constant(constant)),
            Subtract => (x, -value),
            Add if *self.op(x) == Op::Elementwise(Elementwise::Binary(Add)) => {
                let inner = self.operands(x);
                (inner[0], self.known(inner[1])?.to_i128() + value)
            }
            _ => return None,
        };
        let addend = self.constant(Scalar::from_i128(constant.element, addend));
        Some(self.binary(Add, base, addend))
    }
}
