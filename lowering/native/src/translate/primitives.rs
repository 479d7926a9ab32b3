//! Translates each primitive, or finds the kernel that expands it.

use julia_program::analysis::SlotType;
use julia_program::{BinaryOp, Comparison, Format, Operand, Primitive, Scalar, Slot, ValueType};

use super::arrays::Array;
use super::builder::{Builder, typed};
use super::{Translator, fourier, kernels, solves, windows};
use crate::big;
use crate::code::{
    Class, ENTROPY, Extent, Input, Instruction, Op, RANDOM_STATE, Service, THROWN, int, known,
};
use crate::memory::nowhere;

/// A longer vector of constants is data, not steps.
const LONGEST_WRITTEN_OUT: usize = 8;

impl Translator<'_> {
    pub(super) fn primitive(
        &mut self,
        primitive: &Primitive,
        operands: &[Operand],
        results: &[Slot],
    ) -> Vec<Input> {
        use Primitive::*;
        let (inputs, classes) = (self.inputs(operands), self.classes(results));
        let op = match *primitive {
            Elementwise(op) => return vec![self.builder.elementwise(op, &inputs, classes[0])],
            Accumulate => {
                return vec![self.builder.value(
                    Op::Accumulate,
                    typed(inputs, [classes[0]; 2].into_iter()),
                    classes[0],
                )];
            }
            HighProduct | WideQuotient => {
                let op = if *primitive == HighProduct { Op::HighProduct } else { Op::WideQuotient };
                let words = typed(inputs, std::iter::repeat(Class::WORD));
                return vec![self.builder.pure(op, words, Class::WORD)];
            }
            Allocate(element) => {
                return vec![
                    Array::allocate(&mut self.builder, Class::Scalar(element), &inputs).reference,
                ];
            }
            Pack => {
                let element = self.array(Operand::Slot(results[0])).element;
                return vec![pack(&mut self.builder, element, inputs)];
            }
            Box { layout } => {
                let classes =
                    (0..inputs.len()).map(|part| self.class(self.types.part(layout, part)));
                let inputs = typed(inputs, classes);
                return vec![match constant_bits(&inputs).filter(|_| self.options.is_compiled) {
                    Some(bits) => self.builder.pure(Op::ConstantBox(bits), Vec::new(), Class::WORD),
                    None => self.builder.value(self.boxing(operands, &inputs), inputs, Class::WORD),
                }];
            }
            NewCell => match self.fill_cell(results[0], inputs[0]) {
                Some(cell) => return vec![cell],
                None => Op::NewRecord,
            },
            Load | Store | Reshape { .. } | Resize { .. }
                if !matches!(inputs[0], Input::Register(_)) =>
            {
                return classes.into_iter().map(Input::Undefined).collect();
            }
            Load => Op::Field(0),
            Store => Op::Store,
            Unbox { .. } => return self.unbox(inputs[0], &classes),
            Reshape { .. } => {
                let sizes = inputs[1..].to_vec();
                let view =
                    self.builder.value(Op::Service(Service::Reshape), inputs, Class::Reference);
                Array::note_sizes(&mut self.builder, view, &sizes);
                let [source, result] =
                    [operands[0], Operand::Slot(results[0])].map(|it| self.array(it));
                if source.is_fixed && result.is_fixed {
                    self.builder.sources.insert(view, source.source);
                }
                return vec![view];
            }
            Resize { at_front } => Op::Service(Service::Resize { at_front }),
            ExpectsReal => return Vec::new(),
            HasLapack => {
                return self.builder.step(Op::Service(Service::HasLapack), vec![], &classes);
            }
            Lapack { .. } if inputs.iter().any(|it| matches!(it, Input::Undefined(_))) => {
                return classes.into_iter().map(Input::Undefined).collect();
            }
            Lapack { ref routine, written } => {
                let elements = operands.iter().map(|&it| self.shape(it).element).collect();
                Op::Service(Service::Lapack { routine: routine.clone(), written, elements })
            }
            RandomState => Op::GlobalCell(RANDOM_STATE),
            Entropy => Op::GlobalCell(ENTROPY),
            Thrown => Op::GlobalCell(THROWN),
            Catch(ref names) => Op::Service(Service::Catch(names.clone())),
            Rethrow => Op::Service(Service::Rethrow),
            Host(ref call) => {
                let elements = operands.iter().map(|&it| self.shape(it).element).collect();
                Op::Service(Service::Host(call.clone(), elements))
            }
            Primitive::Ask { ref name, .. } => {
                let shapes = operands.iter().map(|&it| self.shape(it));
                let types = shapes
                    .map(|it| ValueType { element: it.element, rank: (it.depth > 0).then_some(1) });
                Op::Service(Service::Named(name.clone(), types.collect()))
            }
            IsDebugging | IsHost => {
                return vec![Input::Constant(Scalar::bool(*primitive == IsHost))];
            }
            Text(ref formats) if formats[..] == [Format::Bytes { is_escaped: false }] => {
                return vec![self.array(operands[0]).copy(&mut self.builder).reference];
            }
            Text(ref formats) => {
                let elements = operands.iter().map(|&it| self.shape(it).element).collect();
                let op = Op::Service(Service::Text(formats.clone(), elements));
                // Nothing writes to a string, so it need be made only once.
                if formats.iter().all(|it| {
                    matches!(it, Format::Text(_) | Format::Number(_) | Format::Bytes { .. })
                }) {
                    return vec![self.builder.pure(op, inputs, Class::Reference)];
                }
                op
            }
            Big(ref name) => {
                let given = operands.iter().map(|&it| self.class(self.type_of(it))).collect();
                match big::position_of(name) {
                    Some(position) if !operands.contains(&Operand::Undefined) => {
                        Op::Service(Service::Big(position, given))
                    }
                    _ => return classes.into_iter().map(Input::Undefined).collect(),
                }
            }
            Join { rank, dimension } => {
                let (blocks, model) =
                    (self.array(operands[0]), self.array(Operand::Slot(results[0])));
                return vec![
                    kernels::join(&mut self.builder, blocks, Array { rank, ..model }, dimension)
                        .reference,
                ];
            }
            ReplicaCount | ReplicaIndex => return vec![int(1)],
            SameStorage => return vec![self.any_same(operands)],
            Address => return vec![self.builder.pure(Op::Address, inputs, Class::WORD)],
            Identical => {
                let [a, b] =
                    [0, 1].map(|at| self.builder.pure(Op::Address, vec![inputs[at]], Class::WORD));
                return vec![self.builder.compare(Comparison::Equal, a, b)];
            }
            CopyTies | Remember | IsNew | Recall { .. } => {
                return self.walk(primitive, operands, &classes);
            }
            Watch | Placeholder | Seed | Detach | Ignore | Backward { .. } | CustomRule => {
                return self.tape_primitive(primitive, operands, &classes);
            }
            Attention => return self.primitive(&Copy, &operands[..1], results),
            CrossReplicaSum if classes[0] != Class::Reference => return inputs,
            _ if matches!(inputs[0], Input::Undefined(_)) => {
                return classes.into_iter().map(Input::Undefined).collect();
            }
            _ => return self.on_arrays(primitive, operands, &inputs),
        };
        let inputs = match (primitive, self.types.inside(self.type_of(cell_of(results, operands))))
        {
            (NewCell | Store, Some(content)) => {
                let classes = [Class::Reference, self.class(content)];
                typed(inputs, classes.into_iter().skip(usize::from(*primitive == NewCell)))
            }
            _ => inputs,
        };
        self.builder.step(op, inputs, &classes)
    }

    fn on_arrays(
        &mut self,
        primitive: &Primitive,
        operands: &[Operand],
        inputs: &[Input],
    ) -> Vec<Input> {
        use Primitive::*;
        let arrays: Vec<_> = operands.iter().map(|&operand| self.array(operand)).collect();
        let (array, inner) = (arrays[0], self.inner_rank(operands[0]));
        let builder = &mut self.builder;
        let result = match *primitive {
            Size(dimension) => return vec![array.size(builder, dimension - inner)],
            Read { .. } => {
                let place = array.locate(builder, &inputs[1..]);
                return vec![array.read_at(builder, place)];
            }
            Write { .. } => {
                let place = array.locate(builder, &inputs[2..]);
                array.write_at(builder, place, inputs[1]);
                return Vec::new();
            }
            Overwrite => {
                array.overwrite(builder, arrays[1], Extent::Whole);
                return Vec::new();
            }
            Scatter { combine, .. } => {
                kernels::scatter(builder, &arrays, combine);
                return Vec::new();
            }
            Fourier => return fourier::transform(builder, [array, arrays[1]]).into(),
            Concatenate { dimension, .. } => kernels::concatenate(builder, &arrays, dimension),
            Reduce(op) => kernels::reduce(builder, op, array, &inputs[1..]),
            MatrixProduct => {
                kernels::product(builder, [array, arrays[1]], self.options.is_compiled)
            }
            SortPermutation => kernels::sort_permutation(builder, array, inputs[1]),
            Convolution => windows::convolution(builder, [array, arrays[1]], &inputs[2..]),
            ReduceWindow(op) => windows::reduce(builder, op, array, &inputs[1..]),
            Cholesky => solves::cholesky(builder, array),
            TriangularSolve { lower, unit_diagonal } => {
                solves::substitute(builder, [array, arrays[1]], lower, unit_diagonal)
            }
            _ => array.copy(builder),
        };
        vec![result.reference]
    }

    /// How many dimensions the device would give to the elements.
    fn inner_rank(&self, array: Operand) -> usize {
        let within = std::iter::successors(self.types.inside(self.type_of(array)), |&it| {
            self.types.inside(it)
        });
        let rank =
            |id| if let SlotType::Array { rank, .. } = self.types.get(id) { rank } else { 0 };
        within.map(rank).sum()
    }

    fn unbox(&mut self, record: Input, classes: &[Class]) -> Vec<Input> {
        let none = Input::Constant(Scalar::zero(Class::WORD.element()));
        let is_missing = self.builder.compare(Comparison::Equal, record, none);
        self.builder.when(is_missing, |builder| {
            fail(builder, "UndefRefError", "this element or field has not been assigned");
        });
        let field = |(at, &class)| self.builder.pure(Op::Field(at), vec![record], class);
        classes.iter().enumerate().map(field).collect()
    }

    fn any_same(&mut self, operands: &[Operand]) -> Input {
        let mut identities = Vec::new();
        for &operand in operands.iter().filter(|&&it| it != Operand::Undefined) {
            let array = self.array(operand);
            identities.push(match self.types.get(self.type_of(operand)) {
                SlotType::Array { .. } => array.storage(&mut self.builder),
                _ => self.builder.pure(Op::Address, vec![array.reference], Class::WORD),
            });
        }
        let mut found = Input::Constant(Scalar::bool(false));
        for (position, &identity) in identities.iter().enumerate() {
            for &other in &identities[..position] {
                let same = self.builder.compare(Comparison::Equal, identity, other);
                found = self.builder.binary(BinaryOp::Or, found, same);
            }
        }
        found
    }
}

fn constant_bits(inputs: &[Input]) -> Option<Vec<u64>> {
    let bits = |input: &Input| match *input {
        Input::Constant(scalar) => Some(scalar.bits),
        Input::Undefined(Class::Reference) => Some(nowhere() as u64),
        Input::Undefined(_) => Some(0),
        Input::Register(_) => None,
    };
    inputs.iter().map(bits).collect()
}

/// The cell that a `NewCell` makes or that a `Store` fills.
fn cell_of(results: &[Slot], operands: &[Operand]) -> Operand {
    results
        .first()
        .map(|&slot| Operand::Slot(slot))
        .or(operands.first().copied())
        .unwrap_or(Operand::Undefined)
}

pub(super) fn fail(builder: &mut Builder, exception: &str, message: &str) {
    let formats = vec![Format::Text(message.into())];
    let throw = Service::Throw { exception: exception.into(), formats, elements: Vec::new() };
    builder.step(Op::Service(throw), Vec::new(), &[]);
    builder.end(Instruction::Unreachable);
}

fn pack(builder: &mut Builder, element: Class, values: Vec<Input>) -> Input {
    let constants: Option<Vec<_>> = values.iter().map(|&it| Some(known(it)?.bits)).collect();
    if let Some(bits) = constants.filter(|bits| bits.len() > LONGEST_WRITTEN_OUT) {
        return builder.value(
            Op::Service(Service::Literal(element, bits)),
            Vec::new(),
            Class::Reference,
        );
    }
    let vector = Array::to_fill(builder, element, &[int(values.len())]);
    for (position, value) in values.into_iter().enumerate() {
        vector.write_within(builder, int(position), value);
    }
    vector.reference
}
