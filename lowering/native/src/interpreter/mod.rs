//! Runs [`Code`](crate::code::Code) step by step. It is the oracle for the compiled engine, and it
//! keeps the tape of a gradient that no module can hold.
//!
//! A register, an element and a field each hold a [`Word`].

mod backward;
mod derivatives;
mod tape;

use std::ptr::with_exposed_provenance_mut;

use julia_program::{BinaryOp, Elementwise, Scalar, UnaryOp};

use crate::code::{Class, Function, Input, Instruction, Op, Service, Step};
use crate::memory::{Array, nowhere, stack_pointer};
use crate::run::{Attempt, Failed, Run, Word};
use tape::{IGNORED, Number, Tape};

struct Interpreter<'r, 'a> {
    run: &'r mut Run<'a>,
    /// For each function, where each of its labels is.
    labels: Vec<Vec<usize>>,
    tape: Tape,
    /// How many functions that own their tapes are under way.
    open_tapes: usize,
}

pub fn run(run: &mut Run, arguments: &[u64]) -> Attempt<Vec<u64>> {
    let positions = |function: &Function| {
        let mut positions = vec![0; function.labels.len()];
        for (at, instruction) in function.instructions.iter().enumerate() {
            if let Instruction::Label(label) = instruction {
                positions[label.0] = at;
            }
        }
        positions
    };
    let labels = run.code.functions.iter().map(positions).collect();
    let tape = Tape::new(run.first_node);
    let mut interpreter = Interpreter { run, labels, tape, open_tapes: 0 };
    let results = interpreter.call(0, arguments.iter().map(|&bits| [bits, 0]).collect());
    interpreter.run.first_node = interpreter.tape.next();
    Ok(results?.into_iter().map(|word| word[0]).collect())
}

/// `None` if the types do not fit.
pub fn evaluate(op: Elementwise, operands: &[Scalar]) -> Option<Scalar> {
    match op {
        Elementwise::Unary(UnaryOp::Erf) => {
            Some(Scalar::from_f64(operands[0].element, libm::erf(operands[0].to_f64())))
        }
        _ => op.evaluate(operands),
    }
}

fn array(word: Word) -> Array {
    // SAFETY: the code uses only references as arrays, and the registers keep them alive.
    unsafe { Array::at(word[0]) }
}

/// What is read through an ignored reference is ignored too.
///
/// # Safety
/// `place` is null, or an element or a field of `owner`.
unsafe fn load(owner: Word, place: *mut u8, class: Class) -> Word {
    // SAFETY: see above.
    let [bits, node] =
        if place.is_null() { [0; 2] } else { unsafe { place.cast::<Word>().read() } };
    let is_missing = bits == 0 && class == Class::Reference;
    [
        if is_missing { nowhere() as u64 } else { bits },
        if owner[1] == IGNORED { IGNORED } else { node },
    ]
}

fn read(owner: Word, position: usize, class: Class) -> Word {
    // SAFETY: it is an element, or null.
    unsafe { load(owner, array(owner).element(position), class) }
}

fn write(target: Array, position: usize, value: Word) {
    let place = target.element(position);
    if !place.is_null() {
        // SAFETY: it is an element.
        unsafe { place.cast::<Word>().write(value) };
    }
}

fn field(record: u64, index: usize) -> *mut u8 {
    with_exposed_provenance_mut(record as usize + index * size_of::<Word>())
}

impl Interpreter<'_, '_> {
    fn call(&mut self, index: usize, arguments: Vec<Word>) -> Attempt<Vec<Word>> {
        if stack_pointer() < self.run.stack_limit {
            return Err(self.run.overflow());
        }
        let (function, base) = (&self.run.code.functions[index], self.run.roots.len());
        if self.run.roots.capacity() < base + function.registers.len() {
            self.run.require_room(2 * base * size_of::<Word>())?;
        }
        self.run.roots.extend(arguments);
        self.run.roots.resize(base + function.registers.len(), [0; 2]);
        self.open_tapes += usize::from(function.owns_tape);
        let results = self.instructions(index, base);
        self.open_tapes -= usize::from(function.owns_tape);
        if function.owns_tape && self.open_tapes == 0 && !self.run.code.has_open_tape {
            self.tape.clear();
            self.run.captures.clear();
        }
        self.run.roots.truncate(base);
        results
    }

    fn get(&self, base: usize, input: Input) -> Word {
        match input {
            Input::Register(register) => self.run.roots[base + register.0],
            Input::Constant(scalar) => [scalar.bits, 0],
            Input::Undefined(class) => {
                [if class == Class::Reference { nowhere() as u64 } else { 0 }, 0]
            }
        }
    }

    fn instructions(&mut self, index: usize, base: usize) -> Attempt<Vec<Word>> {
        let (function, mut next, mut values) = (&self.run.code.functions[index], 0, Vec::new());
        loop {
            values.clear();
            let (registers, target) = match &function.instructions[next] {
                Instruction::Label(_) => (&[][..], None),
                Instruction::Step(step) => {
                    values.extend(step.inputs.iter().map(|&input| self.get(base, input)));
                    match self.step(function, step, &mut values) {
                        Ok(()) => (&step.results[..], None),
                        Err(Failed) => {
                            self.run.note_frames(step.trace);
                            (&[][..], Some(step.handler.ok_or(Failed)?))
                        }
                    }
                }
                Instruction::Jump(label, inputs) => {
                    values.extend(inputs.iter().map(|&input| self.get(base, input)));
                    (&function.labels[label.0][..], Some(*label))
                }
                Instruction::Branch(condition, labels) => {
                    (&[][..], Some(labels[usize::from(self.get(base, *condition)[0] == 0)]))
                }
                Instruction::Return(inputs) => {
                    return Ok(inputs.iter().map(|&input| self.get(base, input)).collect());
                }
                Instruction::Unreachable => return Err(Failed),
            };
            for (register, &value) in registers.iter().zip(&values) {
                self.run.roots[base + register.0] = value;
            }
            next = target.map_or(next + 1, |label| self.labels[index][label.0]);
        }
    }

    /// Replaces the inputs in `values` with the results.
    fn step(&mut self, function: &Function, step: &Step, values: &mut Vec<Word>) -> Attempt<()> {
        let class =
            step.results.first().map_or(Class::INT, |register| function.registers[register.0]);
        let result = match &step.op {
            Op::Elementwise(Elementwise::Select) => values[if values[0][0] == 0 { 2 } else { 1 }],
            Op::Elementwise(op) => {
                let element = function.class_of(step.inputs[0]).element();
                let operands =
                    [values[0], values[values.len() - 1]].map(|it| Number::of(it, element));
                self.apply(*op, &operands[..values.len()])?.word()
            }
            Op::Accumulate => {
                let operands = [values[0], values[1]].map(|it| Number::of(it, class.element()));
                self.apply(Elementwise::Binary(BinaryOp::Add), &operands)?.word()
            }
            Op::HighProduct => {
                [((u128::from(values[0][0]) * u128::from(values[1][0])) >> 64) as u64, 0]
            }
            Op::WideQuotient => [wide_quotient(values[0][0], values[1][0], values[2][0]), 0],
            Op::Length { .. } => [array(values[0]).len() as u64, 0],
            Op::Size(dimension) => [array(values[0]).sizes(dimension + 2)[*dimension] as u64, 0],
            Op::Storage => [array(values[0]).header().storage as u64, 0],
            Op::Address => [values[0][0], 0],
            Op::Read { .. } => read(values[0], values[1][0] as usize, class),
            Op::Write { .. } => {
                write(array(values[0]), values[1][0] as usize, values[2]);
                return Ok(());
            }
            Op::ConstantBox(_) | Op::BoxBeside { .. } | Op::Within(_) | Op::Machine(_) => {
                unreachable!("only machine code has it")
            }
            Op::NewRecord => {
                let record = self.run.new_record(values.len())?;
                // SAFETY: it has this many fields.
                unsafe { field(record, 0).cast::<Word>().copy_from(values.as_ptr(), values.len()) };
                [record, 0]
            }
            // SAFETY: the code reads only the fields that a record has.
            Op::Field(index) => unsafe { load(values[0], field(values[0][0], *index), class) },
            Op::Store if values[0][0] == nowhere() as u64 => return Ok(()),
            Op::Store => {
                // SAFETY: likewise.
                unsafe { field(values[0][0], 0).cast::<Word>().write(values[1]) };
                return Ok(());
            }
            Op::Global(index) => self.run.globals[*index],
            Op::SetGlobal(index) => {
                self.run.globals[*index] = values[0];
                return Ok(());
            }
            Op::GlobalCell(index) => [self.run.global_cell(*index), 0],
            Op::Call(index) => {
                return self.call(*index, values.clone()).map(|results| *values = results);
            }
            Op::Tick => {
                self.run.fuel -= 1;
                return if self.run.fuel < 0 { self.run.poll() } else { Ok(()) };
            }
            Op::Service(service) => return self.serve(service, step.results.len(), values),
            Op::Tape(op) => return self.on_tape(op, values).map(|results| *values = results),
        };
        values.clear();
        values.push(result);
        Ok(())
    }

    fn serve(
        &mut self,
        service: &Service,
        result_count: usize,
        values: &mut Vec<Word>,
    ) -> Attempt<()> {
        let mut words: Vec<_> = values.iter().map(|value| value[0]).collect();
        words.resize(values.len().max(result_count), 0);
        // SAFETY: the registers hold the inputs.
        unsafe { self.run.serve(service, values.len(), &mut words)? };
        if matches!(service, Service::Move(..)) && values[2][1] == IGNORED {
            let (target, start) = (array(values[0]), values[1][0] as usize);
            for position in start..start + values[4][0] as usize {
                write(target, position, [target.get(position), IGNORED]);
            }
        }
        let node = if *service == Service::Reshape { values[0][1] } else { 0 };
        *values = words[..result_count].iter().map(|&bits| [bits, node]).collect();
        Ok(())
    }
}

/// It may be computed before the test that its divisor is not zero.
pub extern "C" fn wide_quotient(high: u64, low: u64, divisor: u64) -> u64 {
    (u128::from(high) << 64 | u128::from(low)).checked_div(divisor.into()).unwrap_or(0) as u64
}
