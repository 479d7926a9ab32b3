//! Builds programs for the tests. Site `n` stands for line `n`.

use crate::analysis::analyse;
pub use crate::*;

pub const INT: ValueType = ValueType { element: ElementType::I64, rank: None };
pub const VECTOR: ValueType = ValueType { element: ElementType::I64, rank: Some(1) };

pub fn int(value: i64) -> Operand {
    Operand::Constant(Scalar::int(value))
}

pub fn jump(label: Label, values: &[Operand]) -> End {
    End::Jump(label, values.to_vec())
}

pub fn ret(values: &[Operand]) -> End {
    jump(Label::RETURN, values)
}

pub fn throw() -> End {
    End::Throw(Throw { exception: "ErrorException".into(), message: Vec::new(), site: None })
}

#[derive(Default)]
pub struct Body {
    slots: u32,
    labels: u32,
    statements: Vec<Statement>,
    site: Option<SiteId>,
}

/// What the body of a `for` loop sees.
#[derive(Clone, Copy)]
pub struct Trip {
    pub counter: Operand,
    pub carried: Operand,
    pub leave: Label,
}

pub fn function<const N: usize>(build: impl FnOnce(&mut Body, [Operand; N]) -> End) -> Function {
    let mut b = Body::default();
    let parameters = b.slots().map(Operand::Slot);
    let body = b.block(|b| build(b, parameters));
    Function { parameter_count: N as u32, slot_count: b.slots, body }
}

impl Body {
    fn slots<const N: usize>(&mut self) -> [Slot; N] {
        self.slots += N as u32;
        std::array::from_fn(|index| Slot(self.slots - (N - index) as u32))
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    fn block(&mut self, build: impl FnOnce(&mut Self) -> End) -> Block {
        let (outer, site) = (std::mem::take(&mut self.statements), self.site.take());
        let end = build(self);
        self.site = site;
        Block { statements: std::mem::replace(&mut self.statements, outer), end }
    }

    /// Puts the next statement on a line of the user's. The others belong to the prelude.
    pub fn at(&mut self, line: u32) -> &mut Self {
        self.site = Some(SiteId(line));
        self
    }

    pub fn push<const N: usize>(&mut self, action: Action) -> [Operand; N] {
        let results = self.slots();
        self.statements.push(Statement { results: results.into(), action, site: self.site.take() });
        results.map(Operand::Slot)
    }

    pub fn value(&mut self, primitive: Primitive, operands: &[Operand]) -> Operand {
        self.push::<1>(Action::Primitive(primitive, operands.to_vec()))[0]
    }

    pub fn call<const N: usize>(&mut self, callee: u32, arguments: &[Operand]) -> [Operand; N] {
        self.push(Action::Call(FunctionId(callee), arguments.to_vec()))
    }

    pub fn add(&mut self, a: Operand, b: Operand) -> Operand {
        self.value(Primitive::Elementwise(Elementwise::Binary(BinaryOp::Add)), &[a, b])
    }

    pub fn less(&mut self, a: Operand, b: Operand) -> Operand {
        self.value(Primitive::Elementwise(Elementwise::Compare(Comparison::Less)), &[a, b])
    }

    pub fn zeros(&mut self, length: Operand) -> Operand {
        self.value(Primitive::Allocate(ElementType::I64), &[length])
    }

    pub fn first(&mut self, array: Operand) -> Operand {
        self.value(Primitive::Read { inner: 0 }, &[array, int(1)])
    }

    pub fn write(&mut self, array: Operand) {
        let operands = vec![array, int(0), int(1)];
        self.push::<0>(Action::Primitive(Primitive::Write { inner: 0 }, operands));
    }

    pub fn set_element(&mut self, arrays: Operand, element: Operand) {
        let operands = vec![arrays, element, int(1)];
        self.push::<0>(Action::Primitive(Primitive::Write { inner: 1 }, operands));
    }

    pub fn cell(&mut self, value: Operand) -> Operand {
        self.value(Primitive::NewCell, &[value])
    }

    pub fn load(&mut self, cell: Operand) -> Operand {
        self.value(Primitive::Load, &[cell])
    }

    pub fn store(&mut self, cell: Operand, value: Operand) {
        self.push::<0>(Action::Primitive(Primitive::Store, vec![cell, value]));
    }

    pub fn branch<const N: usize>(
        &mut self,
        condition: Operand,
        then: impl FnOnce(&mut Self, Label) -> End,
        otherwise: impl FnOnce(&mut Self, Label) -> End,
    ) -> [Operand; N] {
        let label = self.label();
        let then_block = self.block(|b| then(b, label));
        let else_block = self.block(|b| otherwise(b, label));
        self.push(Action::If { label, condition, then_block, else_block })
    }

    /// `condition ? a : b`
    pub fn choose(&mut self, condition: Operand, a: Operand, b: Operand) -> Operand {
        self.branch::<1>(condition, |_, to| jump(to, &[a]), |_, to| jump(to, &[b]))[0]
    }

    /// `if condition; then; end`
    pub fn when(&mut self, condition: Operand, then: impl FnOnce(&mut Self, Label) -> End) {
        self.branch::<0>(condition, then, |_, to| jump(to, &[]));
    }

    /// `for counter in 0:trips-1; carried = body; end; carried`
    pub fn repeat(
        &mut self,
        trips: Operand,
        initial: Operand,
        body: impl FnOnce(&mut Self, Trip) -> Operand,
    ) -> Operand {
        let (test, repeat, leave) = (self.label(), self.label(), self.label());
        let slots = self.slots::<2>();
        let [counter, carried] = slots.map(Operand::Slot);
        let condition = self.block(|b| jump(test, &[b.less(counter, trips)]));
        let body = self.block(|b| {
            let next = body(b, Trip { counter, carried, leave });
            jump(repeat, &[b.add(counter, int(1)), next])
        });
        let (carried, initial) = (slots.into(), vec![int(0), initial]);
        let looped = Loop {
            carried,
            initial,
            condition,
            body,
            test,
            repeat,
            leave,
            unroll: false,
            is_threaded: false,
        };
        self.push::<2>(Action::Loop(Box::new(looped)))[1]
    }

    pub fn map(
        &mut self,
        length: Operand,
        element: ValueType,
        body: impl FnOnce(&mut Self, Operand) -> Operand,
    ) -> Operand {
        let (label, [index]) = (self.label(), self.slots());
        let body = self.block(|b| jump(label, &[body(b, Operand::Slot(index))]));
        let (sizes, indices, elements) = (vec![length], vec![index], vec![element]);
        let map = Map { sizes, indices, body, label, elements, unroll: false };
        self.push::<1>(Action::Map(Box::new(map)))[0]
    }
}

/// Function 0 is the entry, and returns nothing.
pub fn program(parameters: &[ValueType], functions: Vec<Function>) -> Program {
    let site = |line| Site { file: "test.jl".into(), line, function: "f".into() };
    let parameter = |&value_type| Parameter { value_type, role: Role::Plain };
    Program {
        name: "f".into(),
        functions,
        entry: FunctionId(0),
        parameters: parameters.iter().map(parameter).collect(),
        results: Vec::new(),
        sizes: Vec::new(),
        handles: Vec::new(),
        globals: Vec::new(),
        state: Default::default(),
        host_needs: Vec::new(),
        nestings: Default::default(),
        sites: (0..10).map(site).collect(),
    }
}

/// Asserts that nothing is refused. Returns the roles, and `unroll` of each loop and map.
#[track_caller]
pub fn accepted(mut program: Program) -> (Vec<Role>, Vec<bool>) {
    assert_eq!(verify(&program), Ok(()));
    assert_eq!(analyse(&mut program), []);
    let mut unrolled = Vec::new();
    for function in &program.functions {
        function.body.walk(&mut |statement| match &statement.action {
            Action::Loop(looped) => unrolled.push(looped.unroll),
            Action::Map(map) => unrolled.push(map.unroll),
            _ => {}
        });
    }
    (program.parameters.iter().map(|parameter| parameter.role).collect(), unrolled)
}

/// The kind and the trace of each refusal.
#[track_caller]
pub fn refused(mut program: Program) -> Vec<(Reason, Vec<u32>)> {
    assert_eq!(verify(&program), Ok(()));
    let line = |site: SiteId| site.0;
    (analyse(&mut program).into_iter())
        .map(|it| (it.kind, it.trace.into_iter().map(line).collect()))
        .collect()
}

pub fn verify(program: &Program) -> Result<(), String> {
    crate::analysis::verify(program, program.sites.len())
}
