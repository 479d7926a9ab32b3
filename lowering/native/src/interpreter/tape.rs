//! Records the operations on watched numbers. Each result is a node, and later nodes have larger
//! numbers. A backward pass records its own operations too, so gradients nest.

use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Scalar};

use super::{Interpreter, array, evaluate, read, write};
use crate::code::{Class, Shape, TapeOp};
use crate::memory::Contents;
use crate::run::{Attempt, Word};

/// In the place of a node: a constant, and so is all that is read through it.
pub const IGNORED: u64 = 1;

#[derive(Clone, Copy)]
pub struct Number {
    pub value: Scalar,
    pub node: u64,
}

#[derive(Clone, Copy)]
pub enum Node {
    /// With the node that an outer gradient has for the number.
    Watched(u64),
    /// A unary operation has its operand twice.
    Computed { op: Elementwise, operands: [Number; 2], result: Scalar },
    /// Part of the value of the rule at this index.
    Ruled(usize),
}

#[derive(Clone)]
pub struct Rule {
    /// The nodes of its value.
    pub nodes: std::ops::Range<u64>,
    /// Where the run's captures have its value, and then what the pullback captures.
    pub captures: std::ops::Range<usize>,
    pub shape: Shape,
    pub pullback: usize,
    pub shapes: Vec<Shape>,
}

pub struct Tape {
    /// The number of the first node. Any below it stands for a constant.
    first: u64,
    nodes: Vec<Node>,
    pub rules: Vec<Rule>,
}

impl Number {
    pub fn of([bits, node]: Word, element: ElementType) -> Self {
        Self { value: Scalar { element, bits }, node }
    }

    pub fn constant(element: ElementType, value: f64) -> Self {
        Self { value: Scalar::from_f64(element, value), node: 0 }
    }

    pub fn word(self) -> Word {
        [self.value.bits, self.node]
    }

    pub fn float(self) -> f64 {
        self.value.to_f64()
    }
}

/// The cotangent of an integer is a `Float64`.
pub fn tangent_type(element: ElementType) -> ElementType {
    if element.is_float() { element } else { ElementType::F64 }
}

impl Tape {
    pub fn new(first: u64) -> Self {
        Self { first: first.max(IGNORED + 1), nodes: Vec::new(), rules: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.first = self.next();
        self.nodes.clear();
        self.rules.clear();
    }

    pub fn next(&self) -> u64 {
        self.first + self.nodes.len() as u64
    }

    pub fn has(&self, node: u64) -> bool {
        node >= self.first
    }

    pub fn get(&self, node: u64) -> Node {
        self.nodes[(node - self.first) as usize]
    }
}

/// The numbers in a value, in order.
pub fn numbers(value: Word, shape: Shape) -> Vec<Number> {
    if shape.depth == 0 {
        return vec![Number::of(value, shape.element)];
    }
    let inner = Shape { depth: shape.depth - 1, ..shape };
    (0..array(value).len()).flat_map(|at| numbers(read(value, at, inner.class()), inner)).collect()
}

impl Shape {
    fn class(self) -> Class {
        if self.depth == 0 { Class::Scalar(self.element) } else { Class::Reference }
    }
}

impl Interpreter<'_, '_> {
    fn record(&mut self, node: Node) -> Attempt<u64> {
        if self.tape.nodes.len() == self.tape.nodes.capacity() {
            self.run.require_room(2 * size_of_val(&self.tape.nodes[..]))?;
        }
        self.tape.nodes.push(node);
        Ok(self.tape.next() - 1)
    }

    pub(super) fn apply(&mut self, op: Elementwise, operands: &[Number]) -> Attempt<Number> {
        let pair = [operands[0], operands[operands.len() - 1]];
        let Some(value) = evaluate(op, &pair.map(|it| it.value)[..operands.len()]) else {
            return Err(self.run.throw(
                "ErrorException",
                format!("internal error in julia-xla: {op:?} has the wrong types"),
            ));
        };
        let is_flat = value.element == ElementType::Bool || matches!(op, Elementwise::Bitcast(_));
        let node = match op {
            _ if is_flat || pair.iter().all(|it| !self.tape.has(it.node)) => 0,
            // At a tie, `max` credits its second operand and `min` its first.
            Elementwise::Binary(op @ (BinaryOp::Max | BinaryOp::Min)) => {
                let is_above = evaluate(
                    Elementwise::Compare(Comparison::Less),
                    &[pair[1].value, pair[0].value],
                );
                pair[usize::from((is_above == Some(Scalar::bool(true))) == (op == BinaryOp::Min))]
                    .node
            }
            _ => self.record(Node::Computed { op, operands: pair, result: value })?,
        };
        Ok(Number { value, node })
    }

    /// A copy of a value, with each of its numbers replaced by one of the type `element`.
    pub(super) fn mapped(
        &mut self,
        value: Word,
        (shape, element): (Shape, ElementType),
        replace: &mut dyn FnMut(&mut Self, Number) -> Attempt<Number>,
    ) -> Attempt<Word> {
        if shape.depth == 0 {
            return Ok(replace(self, Number::of(value, shape.element))?.word());
        }
        let (source, inner) = (array(value), Shape { depth: shape.depth - 1, ..shape });
        if source.is_undefined() {
            return Ok(value);
        }
        let copy = self.run.new_array(
            Shape { element, ..inner }.class(),
            &source.own_sizes(),
            Contents::Zeros,
        )?;
        for position in 0..source.len() {
            let item =
                self.mapped(read(value, position, inner.class()), (inner, element), replace)?;
            write(copy, position, item);
        }
        Ok([copy.address(), 0])
    }

    fn renumbered(
        &mut self,
        value: Word,
        shape: Shape,
        node: &dyn Fn(u64) -> Option<Node>,
    ) -> Attempt<Word> {
        self.mapped(value, (shape, shape.element), &mut |this, number| {
            let node = node(number.node).map_or(Ok(0), |node| this.record(node))?;
            Ok(Number { node, ..number })
        })
    }

    pub(super) fn on_tape(&mut self, op: &TapeOp, values: &[Word]) -> Attempt<Vec<Word>> {
        self.run.collect_if_due()?;
        let result = match op {
            TapeOp::Watch(shape) => {
                self.renumbered(values[0], *shape, &|outer| Some(Node::Watched(outer)))?
            }
            TapeOp::Detach(shape) => self.renumbered(values[0], *shape, &|_| None)?,
            TapeOp::Ignore => [values[0][0], IGNORED],
            TapeOp::Backward { outputs, shapes } => return self.backward(*outputs, values, shapes),
            TapeOp::Rule { shape, pullback, shapes } => {
                let (index, first, start) =
                    (self.tape.rules.len(), self.tape.next(), self.run.captures.len());
                let kept = self.renumbered(values[0], *shape, &|_| Some(Node::Ruled(index)))?;
                self.run.captures.extend([kept].iter().chain(&values[1..]));
                let (nodes, captures) = (first..self.tape.next(), start..self.run.captures.len());
                self.tape.rules.push(Rule {
                    nodes,
                    captures,
                    shape: *shape,
                    pullback: *pullback,
                    shapes: shapes.clone(),
                });
                // The program may write to its own copy.
                self.mapped(kept, (*shape, shape.element), &mut |_, number| Ok(number))?
            }
        };
        Ok(vec![result])
    }
}
