//! Bounds on the elements of float nodes, which let the checks of a function's domain fold away.
//!
//! They say nothing of NaN. So they can only refute a comparison, which NaN fails too. They are
//! worked out when a branch asks, from the conditions on its path and a limited number of nodes.

use std::cmp::{max_by, min_by};

use super::{Binder, Graph, Mark, Node, Op};
use crate::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

/// How many nodes one question may look at.
const MOST_VISITS: usize = 256;

/// How many of the innermost conditions are consulted.
const MOST_CONDITIONS: usize = 12;

/// How many logical operations are looked through.
const MOST_DEPTH: u32 = 6;

/// More than the relative error of any device's elementary functions.
const SLACK: f64 = 1.0 / 64.0;

/// Both ends are included. `-0.0` is below `0.0`, since dividing by it gives `-Inf`.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    low: f64,
    high: f64,
}

impl Bounds {
    const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    const UNIT: Self = Self { low: -1.0, high: 1.0 };

    /// The least bounds that hold those of the values that are not NaN.
    fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let points = values.into_iter().filter(|it| !it.is_nan());
        points.map(|it| Self { low: it, high: it }).reduce(Self::union).unwrap_or(Self::ANY)
    }

    fn ends(self) -> [f64; 2] {
        [self.low, self.high]
    }

    fn union(self, other: Self) -> Self {
        let low = min_by(self.low, other.low, f64::total_cmp);
        Self { low, high: max_by(self.high, other.high, f64::total_cmp) }
    }

    fn intersection(self, other: Self) -> Self {
        let low = max_by(self.low, other.low, f64::total_cmp);
        Self { low, high: min_by(self.high, other.high, f64::total_cmp) }
    }

    fn is_positive(self) -> bool {
        self.low.is_sign_positive()
    }

    /// Bounds on any sum or product of such values, if none is below zero.
    fn accumulated(self) -> Self {
        if self.low >= 0.0 { self.union(Self { low: 0.0, ..Self::ANY }) } else { Self::ANY }
    }

    fn magnitudes(self) -> Self {
        let holds_zero = self.low < 0.0 && self.high > 0.0;
        Self::around(self.ends().map(f64::abs).into_iter().chain(holds_zero.then_some(0.0)))
    }

    /// Allows for a function that is not rounded exactly.
    fn widened(self) -> Self {
        let ends = self.ends().into_iter();
        Self::around(ends.flat_map(|end| [end * (1.0 - SLACK), end * (1.0 + SLACK)]))
    }

    fn rounded(self, element: ElementType) -> Self {
        Self::around(self.ends().map(|end| Scalar::from_f64(element, end).to_f64()))
    }

    /// For a function that is monotonic on these bounds.
    fn through(self, function: fn(f64) -> f64) -> Self {
        Self::around(self.ends().map(function))
    }

    /// For a function that is monotonic in each argument.
    fn corners(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        let pairs = self.ends().into_iter().flat_map(|x| other.ends().map(|y| (x, y)));
        Self::around(pairs.map(|(x, y)| function(x, y)))
    }

    fn unary(self, op: UnaryOp) -> Self {
        match op {
            UnaryOp::Negate => self.through(|x| -x),
            UnaryOp::Abs => self.magnitudes(),
            UnaryOp::Floor => self.through(f64::floor),
            UnaryOp::Ceil => self.through(f64::ceil),
            UnaryOp::Round => self.through(f64::round_ties_even),
            UnaryOp::Sqrt => self.through(|x| if x < 0.0 { -0.0 } else { x.sqrt() }),
            UnaryOp::Cbrt => self.through(f64::cbrt).widened(),
            UnaryOp::Log => self.through(|x| x.max(0.0).ln()).widened(),
            UnaryOp::Log1p => self.through(|x| x.max(-1.0).ln_1p()).widened(),
            UnaryOp::Expm1 => {
                self.through(f64::exp_m1).widened().intersection(Self { low: -1.0, ..Self::ANY })
            }
            UnaryOp::Exp => {
                let low = if self.low >= 0.0 { 1.0 } else { 0.0 };
                let high = if self.high <= 0.0 { 1.0 } else { f64::INFINITY };
                self.through(f64::exp).widened().intersection(Self { low, high })
            }
            UnaryOp::Tanh => self.through(f64::tanh).widened().intersection(Self::UNIT),
            UnaryOp::Sin | UnaryOp::Cos => Self::UNIT,
            _ => Self::ANY,
        }
    }

    fn binary(self, op: BinaryOp, other: Self) -> Self {
        // Beside a corner such as zero times infinity lie zeros of its sign.
        let or_zero = |value: f64, x: f64, y: f64| {
            if value.is_nan() { 0.0 * x.signum() * y.signum() } else { value }
        };
        match op {
            BinaryOp::Add => self.corners(other, |x, y| x + y),
            BinaryOp::Subtract => self.corners(other, |x, y| x - y),
            BinaryOp::Multiply => self.corners(other, |x, y| or_zero(x * y, x, y)),
            BinaryOp::Divide if other.is_positive() || other.high.is_sign_negative() => {
                self.corners(other, |x, y| or_zero(x / y, x, y))
            }
            BinaryOp::Power if self.is_positive() => self.corners(other, f64::powf).widened(),
            BinaryOp::Max => self.corners(other, |x, y| max_by(x, y, f64::total_cmp)),
            BinaryOp::Min => self.corners(other, |x, y| min_by(x, y, f64::total_cmp)),
            BinaryOp::Atan2 => Self { low: -4.0, high: 4.0 },
            _ => Self::ANY,
        }
    }
}

struct Fact {
    node: Node,
    bounds: Bounds,
    /// What is known of an array holds only for the element that was being looked at.
    moves: usize,
}

struct Search<'g> {
    graph: &'g Graph,
    facts: Vec<Fact>,
    /// What is taken to hold of carried values, for a proof by induction.
    assumed: Vec<((Binder, usize), Bounds)>,
    /// How many operations that move elements lie between the question and the current node.
    moves: usize,
    visits: usize,
}

impl Graph {
    /// The value of a scalar `Bool` wherever all of `conditions` hold, if bounds on floats show it.
    pub fn decided_by_bounds(&self, conditions: &[Node], question: Node) -> Option<bool> {
        let mut search = Search::new(self);
        for &condition in &conditions[conditions.len().saturating_sub(MOST_CONDITIONS)..] {
            search.learn(condition, true, MOST_DEPTH);
        }
        [false, true].into_iter().find(|&value| search.proves(question, value, MOST_DEPTH))
    }

    /// Whether no element of a float node has a minus sign, NaN aside.
    pub fn is_positive(&self, node: Node) -> bool {
        Search::new(self).bounds(node).is_positive()
    }
}

impl<'g> Search<'g> {
    fn new(graph: &'g Graph) -> Self {
        Self { graph, facts: Vec::new(), assumed: Vec::new(), moves: 0, visits: 0 }
    }

    fn float_comparison(&self, node: Node) -> Option<(Comparison, Node, Node)> {
        match (self.graph.op(node), self.graph.operands(node)) {
            (&Op::Elementwise(Elementwise::Compare(op)), &[x, y]) => {
                self.graph.element(x).is_float().then_some((op, x, y))
            }
            _ => None,
        }
    }

    fn learn(&mut self, node: Node, value: bool, depth: u32) {
        let (graph, both) = (self.graph, if value { BinaryOp::And } else { BinaryOp::Or });
        let operands = graph.operands(node);
        match *graph.op(node) {
            _ if depth == 0 => {}
            Op::Elementwise(Elementwise::Unary(UnaryOp::Not)) => {
                self.learn(operands[0], !value, depth - 1);
            }
            Op::Elementwise(Elementwise::Binary(op)) if op == both => {
                operands.iter().for_each(|&operand| self.learn(operand, value, depth - 1));
            }
            _ => {
                if let Some((Comparison::Less | Comparison::LessOrEqual, x, y)) =
                    self.float_comparison(node)
                {
                    let (lesser, greater) = if value { (x, y) } else { (y, x) };
                    self.learn_order(lesser, greater);
                }
            }
        }
    }

    /// Only a constant bounds the other side, since anything else may be NaN.
    fn learn_order(&mut self, lesser: Node, greater: Node) {
        let constant = |node| self.graph.known(node).map(Scalar::to_f64).filter(|it| !it.is_nan());
        let (node, bounds) = match (constant(lesser), constant(greater)) {
            (Some(low), _) => (greater, Bounds { low: -(0.0 - low), ..Bounds::ANY }),
            (_, Some(high)) => (lesser, Bounds { high: high + 0.0, ..Bounds::ANY }),
            _ => return,
        };
        self.facts.push(Fact { node, bounds, moves: self.moves });
    }

    fn proves(&mut self, node: Node, value: bool, depth: u32) -> bool {
        let mut operands = self.graph.operands(node).iter();
        match *self.graph.op(node) {
            _ if depth == 0 => false,
            Op::Elementwise(Elementwise::Unary(UnaryOp::Not)) => {
                operands.all(|&operand| self.proves(operand, !value, depth - 1))
            }
            Op::Elementwise(Elementwise::Binary(op @ (BinaryOp::And | BinaryOp::Or))) => {
                let proves = |&operand: &Node| self.proves(operand, value, depth - 1);
                if value == (op == BinaryOp::And) {
                    operands.all(proves)
                } else {
                    operands.any(proves)
                }
            }
            _ => match self.float_comparison(node) {
                Some((op, x, y)) if value == (op == Comparison::NotEqual) => {
                    let (x, y) = (self.bounds(x), self.bounds(y));
                    match op {
                        Comparison::Less => x.low >= y.high,
                        Comparison::LessOrEqual => x.low > y.high,
                        _ => x.low > y.high || y.low > x.high,
                    }
                }
                _ => false,
            },
        }
    }

    fn bounds(&mut self, node: Node) -> Bounds {
        self.visits += 1;
        let graph = self.graph;
        let computed = match *graph.op(node) {
            Op::Constant(scalar) => Bounds::around([scalar.to_f64()]),
            _ if self.visits > MOST_VISITS => Bounds::ANY,
            Op::Elementwise(op) => {
                self.elementwise(op, graph.operands(node)).rounded(graph.element(node))
            }
            _ => {
                self.moves += 1;
                let bounds = self.moved(node);
                self.moves -= 1;
                bounds
            }
        };
        let holds = |fact: &&Fact| {
            fact.node == node && (fact.moves == self.moves || graph.dims(node).is_empty())
        };
        self.facts.iter().filter(holds).fold(computed, |all, fact| all.intersection(fact.bounds))
    }

    fn elementwise(&mut self, op: Elementwise, operands: &[Node]) -> Bounds {
        match (op, operands) {
            (Elementwise::Binary(BinaryOp::Multiply), &[x, y]) if x == y => {
                self.bounds(x).magnitudes().through(|x| x * x)
            }
            (Elementwise::Binary(BinaryOp::Power), &[x, y]) if self.is_even(y) => {
                self.bounds(x).magnitudes().binary(BinaryOp::Power, self.bounds(y))
            }
            (Elementwise::Binary(op), &[x, y]) => self.bounds(x).binary(op, self.bounds(y)),
            (Elementwise::Unary(op), &[x]) => self.bounds(x).unary(op),
            (Elementwise::Select, &[condition, x, y]) => self.either(condition, [x, y]),
            (Elementwise::Convert(_), &[x]) if self.graph.element(x).is_float() => self.bounds(x),
            (Elementwise::Convert(to), &[x]) => {
                let interval = self.graph.interval(x);
                let ends = [interval.low, interval.high];
                Bounds::around(ends.map(|end| Scalar::from_i128(to, end).to_f64()))
            }
            _ => Bounds::ANY,
        }
    }

    fn is_even(&self, exponent: Node) -> bool {
        self.graph.known(exponent).is_some_and(|it| it.to_f64() % 2.0 == 0.0)
    }

    fn either(&mut self, condition: Node, choices: [Node; 2]) -> Bounds {
        let known = self.facts.len();
        let [first, second] = [(true, choices[0]), (false, choices[1])].map(|(value, choice)| {
            self.learn(condition, value, MOST_DEPTH);
            let bounds = self.bounds(choice);
            self.facts.truncate(known);
            bounds
        });
        first.union(second)
    }

    fn of_all(&mut self, nodes: &[Node]) -> Bounds {
        nodes.iter().map(|&node| self.bounds(node)).reduce(Bounds::union).unwrap_or(Bounds::ANY)
    }

    /// For an operation that is not elementwise.
    fn moved(&mut self, node: Node) -> Bounds {
        let (graph, zero) = (self.graph, Bounds::around([0.0]));
        let (operands, element) = (graph.operands(node), graph.element(node));
        match *graph.op(node) {
            Op::Literal(ref elements) => {
                Bounds::around(elements.iter().map(|&bits| Scalar { element, bits }.to_f64()))
            }
            // A cotangent may come to stand in for a watched node.
            Op::Marked(Mark::Watched(_)) => Bounds::ANY,
            Op::Marked(_) | Op::View(_) | Op::Reshape | Op::Slice(_) | Op::Reverse(_) => {
                self.bounds(operands[0])
            }
            Op::DynamicSlice | Op::Gather { .. } | Op::Take(_) => self.bounds(operands[0]),
            Op::Reduce(BinaryOp::Max | BinaryOp::Min, _) => self.bounds(operands[0]),
            Op::Pad(_) => self.bounds(operands[0]).union(zero),
            Op::Concatenate(_) => self.of_all(operands),
            Op::DynamicUpdate | Op::Scatter(None) => self.of_all(&operands[..2]),
            Op::Reduce(BinaryOp::Add | BinaryOp::Multiply, _) => {
                self.bounds(operands[0]).accumulated()
            }
            Op::Carried(binder, at) => {
                let assumption = self.assumed.iter().find(|it| it.0 == (binder, at));
                assumption.map_or(Bounds::ANY, |it| it.1)
            }
            Op::Result(at) => self.result(operands[0], at),
            _ => Bounds::ANY,
        }
    }

    fn result(&mut self, producer: Node, at: usize) -> Bounds {
        let values = self.graph.halves(producer).map(|half| half[at]);
        let Op::While(binder) = *self.graph.op(producer) else {
            return self.either(self.graph.operands(producer)[0], values);
        };
        let assumed = self.bounds(values[0]).accumulated();
        if assumed.low < 0.0 {
            return Bounds::ANY;
        }
        self.assumed.push(((binder, at), assumed));
        let is_kept = self.bounds(values[1]).low.total_cmp(&assumed.low).is_ge();
        self.assumed.pop();
        if is_kept { assumed } else { Bounds::ANY }
    }
}
