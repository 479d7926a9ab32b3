//! Writes one function, folding constants and reusing what is known on the path so far.

use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};
use rustc_hash::FxHashMap;

use crate::algebra::{Definitions, Folded, Formula};
use crate::code::{
    Class, Function, Input, Instruction, Label, Op, Register, Service, Step, Trace, int, known,
};

/// How far back a search for a known value goes.
const MOST_FACTS: usize = 600;

/// A fact that stands for anything that may resize a vector.
const RESIZING: Op = Op::Service(Service::Resize { at_front: false });

/// A value that the path so far has computed, with the fact before it.
struct Fact {
    op: Op,
    inputs: Vec<Input>,
    result: Input,
    earlier: Option<usize>,
}

#[derive(Default)]
struct Target {
    /// The values and the facts of each jump so far.
    arrivals: Vec<(Vec<Input>, Option<usize>)>,
}

pub struct Builder {
    pub function: Function,
    pub trace: Trace,
    pub handler: Option<Label>,
    /// False after a jump, until a label that something jumps to. Nothing is written meanwhile.
    pub is_live: bool,
    /// For a reshape of a fixed array, that array.
    pub sources: FxHashMap<Input, Input>,
    targets: Vec<Target>,
    facts: Vec<Fact>,
    latest_fact: Option<usize>,
    /// For each register, the fact that defines it.
    definitions: Vec<Option<usize>>,
}

impl Builder {
    /// Also gives the parameters.
    pub fn new(parameters: &[Class], results: Vec<Class>) -> (Self, Vec<Input>) {
        let mut builder = Self {
            function: Function {
                parameter_count: parameters.len(),
                results,
                ..Function::default()
            },
            trace: None,
            handler: None,
            is_live: true,
            sources: FxHashMap::default(),
            targets: Vec::new(),
            facts: Vec::new(),
            latest_fact: None,
            definitions: Vec::new(),
        };
        let parameters = builder.registers(parameters).into_iter().map(Input::Register).collect();
        (builder, parameters)
    }

    pub fn class_of(&self, input: Input) -> Class {
        self.function.class_of(input)
    }

    fn registers(&mut self, classes: &[Class]) -> Vec<Register> {
        let first = self.function.registers.len();
        self.function.registers.extend(classes);
        self.definitions.resize(self.function.registers.len(), None);
        (first..first + classes.len()).map(Register).collect()
    }

    pub fn step(&mut self, op: Op, inputs: Vec<Input>, classes: &[Class]) -> Vec<Input> {
        if !self.is_live {
            return classes.iter().copied().map(Input::Undefined).collect();
        }
        if op.may_resize() {
            self.forget_lengths();
        }
        let handler = self.handler.filter(|_| op.can_fail());
        handler.inspect(|&label| self.arrive(label, Vec::new()));
        let (results, trace) = (self.registers(classes), self.trace);
        let outputs = results.iter().copied().map(Input::Register).collect();
        self.function.instructions.push(Instruction::Step(Step {
            op,
            inputs,
            results,
            trace,
            handler,
        }));
        outputs
    }

    pub fn value(&mut self, op: Op, inputs: Vec<Input>, class: Class) -> Input {
        self.step(op, inputs, &[class])[0]
    }

    /// For an operation that always gives the same for the same inputs.
    pub fn pure(&mut self, op: Op, inputs: Vec<Input>, class: Class) -> Input {
        if let Some(result) = self.recall(&op, &inputs) {
            return result;
        }
        let result = self.value(op.clone(), inputs.clone(), class);
        if let Input::Register(register) = result {
            self.definitions[register.0] = Some(self.facts.len());
        }
        self.note(op, inputs, result);
        result
    }

    pub fn note(&mut self, op: Op, inputs: Vec<Input>, result: Input) {
        self.facts.push(Fact { op, inputs, result, earlier: self.latest_fact });
        self.latest_fact = Some(self.facts.len() - 1);
    }

    fn path(&self, latest: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(latest, |&at| self.facts[at].earlier)
    }

    pub fn recall(&self, op: &Op, inputs: &[Input]) -> Option<Input> {
        let facts = self.path(self.latest_fact).take(MOST_FACTS).map(|at| &self.facts[at]);
        let may_change = *op == Op::Length { is_fixed: false };
        let mut facts = facts.take_while(|fact| !may_change || fact.op != RESIZING);
        facts.find(|fact| fact.inputs == inputs && fact.op == *op).map(|fact| fact.result)
    }

    fn definition(&self, input: Input) -> Option<(&Op, &[Input])> {
        let Input::Register(register) = input else { return None };
        let fact = &self.facts[self.definitions[register.0]?];
        Some((&fact.op, &fact.inputs))
    }

    pub fn elementwise(&mut self, op: Elementwise, inputs: &[Input], result: Class) -> Input {
        // A remainder by a power of two is zero if the low bits are, whatever the sign.
        if let Elementwise::Compare(Comparison::Equal | Comparison::NotEqual) = op
            && let Some([x, Input::Constant(divisor)]) =
                self.operands_of(BinaryOp::Remainder, inputs[0])
            && divisor.element.is_integer()
            && divisor.bits.is_power_of_two()
            && inputs[1] == Input::Constant(Scalar::zero(divisor.element))
        {
            let mask = Input::Constant(Scalar { bits: divisor.bits - 1, ..divisor });
            let low_bits = self.binary(BinaryOp::And, x, mask);
            return self.elementwise(op, &[low_bits, inputs[1]], result);
        }
        match self.fold(op, inputs, result) {
            Folded::Value(value) => value,
            Folded::Step(op, inputs) => self.pure(Op::Elementwise(op), inputs, result),
        }
    }

    pub fn unary(&mut self, op: UnaryOp, x: Input) -> Input {
        self.elementwise(Elementwise::Unary(op), &[x], self.class_of(x))
    }

    pub fn binary(&mut self, op: BinaryOp, x: Input, y: Input) -> Input {
        self.elementwise(Elementwise::Binary(op), &[x, y], self.class_of(x))
    }

    pub fn add(&mut self, x: Input, y: Input) -> Input {
        self.binary(BinaryOp::Add, x, y)
    }

    pub fn subtract(&mut self, x: Input, y: Input) -> Input {
        self.binary(BinaryOp::Subtract, x, y)
    }

    pub fn multiply(&mut self, x: Input, y: Input) -> Input {
        self.binary(BinaryOp::Multiply, x, y)
    }

    /// `x * y + z`.
    pub fn offset(&mut self, x: Input, y: Input, z: Input) -> Input {
        let product = self.multiply(x, y);
        self.add(product, z)
    }

    pub fn product(&mut self, factors: &[Input]) -> Input {
        factors.iter().fold(int(1), |product, &factor| self.multiply(product, factor))
    }

    pub fn compare(&mut self, comparison: Comparison, x: Input, y: Input) -> Input {
        self.elementwise(
            Elementwise::Compare(comparison),
            &[x, y],
            Class::Scalar(ElementType::Bool),
        )
    }

    pub fn select(&mut self, condition: Input, x: Input, y: Input) -> Input {
        self.elementwise(Elementwise::Select, &[condition, x, y], self.class_of(x))
    }

    pub fn convert(&mut self, x: Input, element: ElementType) -> Input {
        self.elementwise(Elementwise::Convert(element), &[x], Class::Scalar(element))
    }

    /// Whether `0 <= position < length`, for a length that is not negative.
    pub fn is_within(&mut self, position: Input, length: Input) -> Input {
        let [position, length] = [position, length].map(|it| self.convert(it, ElementType::U64));
        self.compare(Comparison::Less, position, length)
    }

    /// Whether a branch on `is_within` has shown it.
    pub fn is_known_within(&self, position: Input, length: Input) -> bool {
        if let (Some(position), Some(length)) = (known(position), known(length)) {
            return position.bits < length.bits;
        }
        let unsigned = |input| match known(input) {
            Some(Scalar { bits, .. }) => {
                Some(Input::Constant(Scalar { element: ElementType::U64, bits }))
            }
            None => self.recall(&Op::Elementwise(Elementwise::Convert(ElementType::U64)), &[input]),
        };
        let less = Op::Elementwise(Elementwise::Compare(Comparison::Less));
        let verdict = unsigned(position).zip(unsigned(length));
        verdict.and_then(|pair| self.recall(&less, &[pair.0, pair.1]))
            == Some(Input::Constant(Scalar::bool(true)))
    }

    pub fn label(&mut self, classes: &[Class]) -> Label {
        let registers = self.registers(classes);
        self.function.labels.push(registers);
        self.targets.push(Target::default());
        Label(self.targets.len() - 1)
    }

    fn arrive(&mut self, label: Label, values: Vec<Input>) {
        self.targets[label.0].arrivals.push((values, self.latest_fact));
    }

    pub fn end(&mut self, instruction: Instruction) {
        if std::mem::take(&mut self.is_live) {
            self.function.instructions.push(instruction);
        }
    }

    pub fn jump(&mut self, label: Label, values: Vec<Input>) {
        if self.is_live {
            let classes =
                self.function.labels[label.0].iter().map(|it| self.function.registers[it.0]);
            let values = typed(values, classes);
            self.arrive(label, values.clone());
            self.end(Instruction::Jump(label, values));
        }
    }

    /// Takes `&`, `|` and `!` apart, so that each test is a jump of its own.
    pub fn branch(&mut self, condition: Input, [yes, no]: [Label; 2]) {
        use julia_program::UnaryOp::Not;
        let Input::Register(_) = condition else {
            let holds = known(condition).is_some_and(|it| it.bits != 0);
            return self.jump(if holds { yes } else { no }, Vec::new());
        };
        if !self.is_live {
            return;
        }
        if let Some([index, bound]) = self.as_bounds_check(condition) {
            let position = self.subtract(index, int(1));
            let length =
                if self.is_size(bound) { bound } else { self.binary(BinaryOp::Max, bound, int(0)) };
            let is_within = self.is_within(position, length);
            return self.branch(is_within, [yes, no]);
        }
        match self.definition(condition).map(|(op, inputs)| (op.clone(), inputs.to_vec())) {
            Some((Op::Elementwise(Elementwise::Unary(Not)), inputs)) => {
                self.branch(inputs[0], [no, yes])
            }
            Some((
                Op::Elementwise(Elementwise::Binary(op @ (BinaryOp::And | BinaryOp::Or))),
                inputs,
            )) => {
                let undecided = self.label(&[]);
                self.branch(
                    inputs[0],
                    if op == BinaryOp::And { [undecided, no] } else { [yes, undecided] },
                );
                self.place(undecided);
                self.branch(inputs[1], [yes, no]);
            }
            definition => {
                let before = self.latest_fact;
                for (label, truth) in [(yes, true), (no, false)] {
                    self.latest_fact = before;
                    if let Some((op, inputs)) = definition.clone() {
                        self.note(op, inputs, Input::Constant(Scalar::bool(truth)));
                    }
                    self.arrive(label, Vec::new());
                }
                self.end(Instruction::Branch(condition, [yes, no]));
            }
        }
    }

    /// The index and the bound in `(1 <= index) & (index <= bound)`.
    fn as_bounds_check(&self, condition: Input) -> Option<[Input; 2]> {
        let at_most = Op::Elementwise(Elementwise::Compare(Comparison::LessOrEqual));
        let (Op::Elementwise(Elementwise::Binary(BinaryOp::And)), &[low, high]) =
            self.definition(condition)?
        else {
            return None;
        };
        let ((first, low), (second, high)) = (self.definition(low)?, self.definition(high)?);
        let is_range =
            *first == at_most && *second == at_most && low[0] == int(1) && low[1] == high[0];
        is_range.then(|| [high[0], high[1]])
    }

    fn is_size(&self, value: Input) -> bool {
        let is_size = |op: &Op| matches!(op, Op::Length { .. } | Op::Size(_));
        let mut facts = self.path(self.latest_fact).take(MOST_FACTS).map(|at| &self.facts[at]);
        self.definition(value).is_some_and(|(op, _)| is_size(op))
            || facts.any(|fact| fact.result == value && is_size(&fact.op))
    }

    /// A size of a new array, which is not negative if there is such an array.
    pub fn note_size(&mut self, op: Op, array: Input, size: Input) {
        if self.is_live && !matches!(size, Input::Undefined(_)) {
            self.note(op, vec![array], size);
        }
    }

    /// From here on, a vector that is not fixed may have another length.
    fn forget_lengths(&mut self) {
        self.note(RESIZING, Vec::new(), int(0));
    }

    /// Goes on at a label that all jumps to have been written for, and gives its values.
    pub fn place(&mut self, label: Label) -> Vec<Input> {
        let arrivals = std::mem::take(&mut self.targets[label.0].arrivals);
        let registers = self.function.labels[label.0].iter().copied().map(Input::Register);
        let Some((first, others)) = arrivals.split_first() else {
            return registers.map(|it| Input::Undefined(self.class_of(it))).collect();
        };
        let merged = |(at, register): (usize, Input)| {
            if others.iter().all(|other| other.0[at] == first.0[at]) {
                first.0[at]
            } else {
                register
            }
        };
        let values = registers.enumerate().map(merged).collect();
        self.latest_fact =
            others.iter().fold(first.1, |shared, other| self.shared_facts(shared, other.1));
        let shared = self.latest_fact;
        let has_resized = |arrival: &(_, _)| {
            let mut own = self.path(arrival.1).take_while(|&at| Some(at) != shared);
            own.any(|at| self.facts[at].op == RESIZING)
        };
        if arrivals.iter().any(has_resized) {
            self.forget_lengths();
        }
        match self.function.instructions.last() {
            Some(Instruction::Jump(last, _)) if *last == label && others.is_empty() => {
                self.function.instructions.pop();
            }
            _ => self.function.instructions.push(Instruction::Label(label)),
        }
        self.is_live = true;
        values
    }

    /// A fact comes after those before it on its path.
    fn shared_facts(&self, mut a: Option<usize>, mut b: Option<usize>) -> Option<usize> {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.facts[(*later)?].earlier;
        }
        a
    }

    /// Starts a loop. Gives the label of its head, and the values that it carries.
    pub fn open_loop(&mut self, classes: &[Class], initial: Vec<Input>) -> (Label, Vec<Input>) {
        let (head, was_live) = (self.label(classes), self.is_live);
        self.jump(head, initial);
        if was_live {
            self.function.instructions.push(Instruction::Label(head));
            self.is_live = true;
            self.forget_lengths();
        }
        (head, self.function.labels[head.0].iter().copied().map(Input::Register).collect())
    }

    /// Folds `trip` over the positions from `start` up to before `end`.
    pub fn fold_range(
        &mut self,
        [start, end]: [Input; 2],
        initial: Vec<Input>,
        trip: impl FnOnce(&mut Self, Input, Vec<Input>) -> Vec<Input>,
    ) -> Vec<Input> {
        let (counter, carried, ends) = self.open_range([start, end], initial);
        let next = trip(self, counter, carried.clone());
        self.close_range(counter, next, ends);
        carried
    }

    /// Gives the counter, the carried values, which hold after the loop too, and its two labels.
    pub fn open_range(
        &mut self,
        [start, end]: [Input; 2],
        initial: Vec<Input>,
    ) -> (Input, Vec<Input>, [Label; 2]) {
        let initial = [vec![start], initial].concat();
        let classes: Vec<_> = initial.iter().map(|&it| self.class_of(it)).collect();
        let (head, mut carried) = self.open_loop(&classes, initial);
        let (counter, body, exit) = (carried.remove(0), self.label(&[]), self.label(&[]));
        let goes_on = self.compare(Comparison::Less, counter, end);
        self.branch(goes_on, [body, exit]);
        self.place(body);
        if start == int(0) {
            let [position, length] = [counter, end].map(|it| self.convert(it, ElementType::U64));
            let less = Op::Elementwise(Elementwise::Compare(Comparison::Less));
            self.note(less, vec![position, length], Input::Constant(Scalar::bool(true)));
        }
        (counter, carried, [head, exit])
    }

    pub fn close_range(&mut self, counter: Input, next: Vec<Input>, [head, exit]: [Label; 2]) {
        let counter = self.add(counter, int(1));
        self.jump(head, [vec![counter], next].concat());
        self.place(exit);
    }

    pub fn repeat(&mut self, count: Input, trip: impl FnOnce(&mut Self, Input)) {
        self.fold_range([int(0), count], Vec::new(), |builder, position, none| {
            trip(builder, position);
            none
        });
    }

    /// Visits the indices of an array of these sizes, from 0, and their position in storage.
    pub fn each_index(&mut self, sizes: &[Input], visit: impl FnOnce(&mut Self, &[Input], Input)) {
        let (indices, position, loops) = self.open_indices(sizes);
        visit(self, &indices, position);
        self.close_indices(&indices, loops);
    }

    pub fn open_indices(&mut self, sizes: &[Input]) -> (Vec<Input>, Input, Vec<[Label; 2]>) {
        let (mut indices, mut position, mut loops) = (Vec::new(), int(0), Vec::new());
        for &size in sizes.iter().rev() {
            let start = self.multiply(position, size);
            let (index, _, ends) = self.open_range([int(0), size], Vec::new());
            position = self.add(start, index);
            indices.insert(0, index);
            loops.insert(0, ends);
        }
        (indices, position, loops)
    }

    pub fn close_indices(&mut self, indices: &[Input], loops: Vec<[Label; 2]>) {
        for (&index, ends) in indices.iter().zip(loops) {
            self.close_range(index, Vec::new(), ends);
        }
    }

    /// The values of the arm that the condition picks.
    pub fn either(
        &mut self,
        condition: Input,
        classes: &[Class],
        mut arm: impl FnMut(&mut Self, bool) -> Vec<Input>,
    ) -> Vec<Input> {
        let (arms, join) = ([self.label(&[]), self.label(&[])], self.label(classes));
        self.branch(condition, arms);
        for (label, truth) in arms.into_iter().zip([true, false]) {
            self.place(label);
            let values = arm(self, truth);
            self.jump(join, values);
        }
        self.place(join)
    }

    pub fn when(&mut self, condition: Input, work: impl FnOnce(&mut Self)) {
        let [yes, done] = [self.label(&[]), self.label(&[])];
        self.branch(condition, [yes, done]);
        self.place(yes);
        work(self);
        self.jump(done, Vec::new());
        self.place(done);
    }
}

impl Definitions for Builder {
    fn class_of(&self, input: Input) -> Class {
        self.function.class_of(input)
    }

    fn formula(&self, input: Input) -> Option<Formula> {
        let (&Op::Elementwise(op), inputs) = self.definition(input)? else { return None };
        Some(Formula::new(op, inputs))
    }
}

/// Gives each undefined value the class of the place that it goes to.
pub fn typed(values: Vec<Input>, classes: impl Iterator<Item = Class>) -> Vec<Input> {
    let retyped = |(value, class)| match value {
        Input::Undefined(_) => Input::Undefined(class),
        _ => value,
    };
    values.into_iter().zip(classes).map(retyped).collect()
}
