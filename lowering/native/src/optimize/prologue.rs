//! Steps that a pass adds before a loop, each computed once.

use julia_program::{BinaryOp, Comparison, Elementwise, Scalar, UnaryOp};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Sources};
use crate::algebra::{Definitions, Folded};
use crate::code::{Class, Input, Op, Step};

pub struct Prologue<'a> {
    pub graph: &'a mut Graph,
    pub sources: &'a mut Sources,
    pub steps: Vec<Step>,
    /// The `Bool`s that all have to hold.
    pub conditions: Vec<Input>,
    known: FxHashMap<(Op, Vec<Input>), Input>,
}

pub fn signed(value: i64) -> Input {
    Input::Constant(Scalar::int(value))
}

impl<'a> Prologue<'a> {
    pub fn new(graph: &'a mut Graph, sources: &'a mut Sources) -> Self {
        Self {
            graph,
            sources,
            steps: Vec::new(),
            conditions: Vec::new(),
            known: FxHashMap::default(),
        }
    }

    pub fn value(&mut self, op: Op, inputs: Vec<Input>, class: Class) -> Input {
        *self.known.entry((op.clone(), inputs.clone())).or_insert_with(|| {
            let result = self.graph.register(class);
            self.sources.catch_up(self.graph, 0);
            if let Op::Elementwise(op) = op {
                self.sources.define(result, op, &inputs);
            }
            self.steps.push(Step::new(op, inputs, result));
            Input::Register(result)
        })
    }

    pub fn elementwise(&mut self, op: Elementwise, inputs: &[Input], class: Class) -> Input {
        match self.sources.fold(op, inputs, class) {
            Folded::Value(value) => value,
            Folded::Step(op, inputs) => self.value(Op::Elementwise(op), inputs, class),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, x: Input, y: Input) -> Input {
        self.elementwise(Elementwise::Binary(op), &[x, y], self.graph.class_of(x))
    }

    /// `x + y * z`.
    pub fn offset(&mut self, x: Input, y: Input, z: Input) -> Input {
        let product = self.binary(BinaryOp::Multiply, y, z);
        self.binary(BinaryOp::Add, x, product)
    }

    pub fn convert(&mut self, x: Input, class: Class) -> Input {
        self.elementwise(Elementwise::Convert(class.element()), &[x], class)
    }

    /// Compares two integers as values of this class.
    pub fn require(&mut self, comparison: Comparison, pair: [Input; 2], class: Class) {
        let pair = pair.map(|it| self.convert(it, class));
        let holds = self.elementwise(Elementwise::Compare(comparison), &pair, Class::BOOL);
        self.require_truth(holds, true);
    }

    pub fn require_truth(&mut self, mut condition: Input, truth: bool) {
        if !truth {
            let not = Elementwise::Unary(UnaryOp::Not);
            condition = self.elementwise(not, &[condition], Class::BOOL);
        }
        if condition != Input::Constant(Scalar::bool(true)) && !self.conditions.contains(&condition)
        {
            self.conditions.push(condition);
        }
    }
}
