//! Writes one-function programs, as expansion would.

use julia_program::*;
use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Scalar};

pub fn int(value: i64) -> Operand {
    Operand::Constant(Scalar::int(value))
}

pub fn scalar(element: ElementType) -> ValueType {
    ValueType { element, rank: None }
}

pub fn array(element: ElementType, rank: usize) -> ValueType {
    ValueType { element, rank: Some(rank) }
}

pub fn throw(exception: &str, value: Operand) -> End {
    let message = vec![Piece::Text("at ".into()), Piece::Value(value)];
    End::Throw(Throw { exception: exception.into(), message, site: Some(SiteId(0)) })
}

pub fn program(
    parameters: &[ValueType],
    results: &[ValueType],
    body: impl FnOnce(&mut Builder, &[Operand]) -> Vec<Operand>,
) -> Program {
    let mut builder = Builder::default();
    let arguments = operands(&builder.slots(parameters.len()));
    let body = builder.block(|b| End::Jump(Label::RETURN, body(b, &arguments)));
    let parameter = |&value_type| Parameter { value_type, role: Role::Plain };
    Program {
        name: "test!".into(),
        functions: vec![Function {
            parameter_count: parameters.len() as u32,
            slot_count: builder.slot_count,
            body,
        }],
        entry: FunctionId(0),
        parameters: parameters.iter().map(parameter).collect(),
        results: results.to_vec(),
        sizes: Vec::new(),
        handles: Vec::new(),
        globals: Vec::new(),
        state: Default::default(),
        host_needs: Vec::new(),
        nestings: Default::default(),
        sites: vec![Site { file: "model.jl".into(), line: 7, function: "test!".into() }],
    }
}

fn operands(slots: &[Slot]) -> Vec<Operand> {
    slots.iter().copied().map(Operand::Slot).collect()
}

#[derive(Default)]
pub struct Builder {
    statements: Vec<Statement>,
    slot_count: u32,
    label_count: u32,
    /// Whether the loops and maps made from now on are unrolled.
    pub unroll: bool,
}

impl Builder {
    fn slots(&mut self, count: usize) -> Vec<Slot> {
        let first = self.slot_count;
        self.slot_count += count as u32;
        (first..self.slot_count).map(Slot).collect()
    }

    fn label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count)
    }

    fn block(&mut self, body: impl FnOnce(&mut Self) -> End) -> Block {
        let outer = std::mem::take(&mut self.statements);
        let end = body(self);
        Block { statements: std::mem::replace(&mut self.statements, outer), end }
    }

    pub fn statement(&mut self, action: Action, results: usize) -> Vec<Operand> {
        let results = self.slots(results);
        let values = operands(&results);
        self.statements.push(Statement { results, action, site: Some(SiteId(0)) });
        values
    }

    pub fn apply(&mut self, primitive: Primitive, operands: &[Operand]) -> Operand {
        self.statement(Action::Primitive(primitive, operands.to_vec()), 1)[0]
    }

    pub fn binary(&mut self, op: BinaryOp, x: Operand, y: Operand) -> Operand {
        self.apply(Primitive::Elementwise(Elementwise::Binary(op)), &[x, y])
    }

    pub fn at_most(&mut self, x: Operand, y: Operand) -> Operand {
        self.apply(Primitive::Elementwise(Elementwise::Compare(Comparison::LessOrEqual)), &[x, y])
    }

    pub fn read(&mut self, array: Operand, indices: &[Operand]) -> Operand {
        self.apply(Primitive::Read { inner: 0 }, &[&[array], indices].concat())
    }

    pub fn write(&mut self, operands: &[Operand]) {
        self.statement(Action::Primitive(Primitive::Write { inner: 0 }, operands.to_vec()), 0);
    }

    /// `arm` is told which one it is, and the label that ends the branch.
    pub fn branch(
        &mut self,
        condition: Operand,
        results: usize,
        mut arm: impl FnMut(&mut Self, bool, Label) -> End,
    ) -> Vec<Operand> {
        let label = self.label();
        let [then_block, else_block] =
            [true, false].map(|taken| self.block(|b| arm(b, taken, label)));
        self.statement(Action::If { label, condition, then_block, else_block }, results)
    }

    pub fn check_bounds(&mut self, index: Operand, size: i64) {
        let (above, below) = (self.at_most(int(1), index), self.at_most(index, int(size)));
        let within = self.binary(BinaryOp::And, above, below);
        self.branch(within, 0, |_, within, label| match within {
            true => End::Jump(label, Vec::new()),
            false => throw("BoundsError", index),
        });
    }

    /// The counter is the first carried value. `body` gets its loop's `leave`, and gives the others.
    pub fn count_to(
        &mut self,
        count: Operand,
        initial: &[Operand],
        body: impl FnOnce(&mut Self, &[Operand], Label) -> Vec<Operand>,
    ) -> Vec<Operand> {
        let (carried, unroll) = (self.slots(1 + initial.len()), self.unroll);
        let (values, [test, repeat, leave]) = (operands(&carried), [(); 3].map(|()| self.label()));
        let condition = self.block(|b| End::Jump(test, vec![b.at_most(values[0], count)]));
        let body = self.block(|b| {
            let next = body(b, &values, leave);
            End::Jump(repeat, [vec![b.binary(BinaryOp::Add, values[0], int(1))], next].concat())
        });
        let initial = [&[int(1)], initial].concat();
        let whole = Loop {
            carried,
            initial,
            condition,
            body,
            test,
            repeat,
            leave,
            unroll,
            is_threaded: false,
        };
        self.statement(Action::Loop(Box::new(whole)), values.len())
    }

    pub fn map(
        &mut self,
        sizes: &[Operand],
        element: ValueType,
        body: impl FnOnce(&mut Self, &[Operand]) -> Operand,
    ) -> Operand {
        let (indices, label, unroll) = (self.slots(sizes.len()), self.label(), self.unroll);
        let body = self.block(|b| End::Jump(label, vec![body(b, &operands(&indices))]));
        let map =
            Map { sizes: sizes.to_vec(), indices, body, label, elements: vec![element], unroll };
        self.statement(Action::Map(Box::new(map)), 1)[0]
    }
}
