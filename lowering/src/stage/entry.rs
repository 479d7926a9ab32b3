//! Stages a whole program: binds its arguments, runs it, and gathers the module's outputs.

use super::errors::Staged;
use super::heap::Reference;
use super::{Stager, Value};
use crate::graph::Node;
use crate::program::{Parameter, Primitive, Role, ValueType};
use crate::{Argument, ElementType, Failure, Input, Output, Status, TensorType, Tie};

type Inputs = Vec<(Input, TensorType)>;

#[derive(Default)]
pub(super) struct Outputs {
    pub nodes: Vec<Node>,
    pub results: Vec<Output>,
    pub ties: Vec<Tie>,
    pub mutated: Vec<(usize, usize)>,
    pub random_state: Option<usize>,
}

impl Outputs {
    pub(super) fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }
}

impl Stager<'_> {
    pub(super) fn run(
        &mut self,
        arguments: &[Argument],
        inputs: &mut Inputs,
        outputs: &mut Outputs,
    ) -> Staged<()> {
        let program = self.program;
        if arguments.len() != program.parameters.len() {
            return Err(self.limit("ArgumentError", "the wrong number of arguments was given"));
        }
        let mut parameters: Vec<Vec<Value>> = Vec::new();
        for (index, (parameter, argument)) in program.parameters.iter().zip(arguments).enumerate() {
            self.path = self.path.then(1);
            let parts = self.parameter(index, parameter, argument, inputs)?;
            if let Argument::Tied { first, .. } = *argument {
                let first =
                    parameters.get(first).ok_or_else(|| self.ill_formed("a tie is loose"))?;
                for (first, part) in first.iter().zip(&parts) {
                    self.tie(first.reference()?, part.reference()?);
                }
            }
            parameters.push(parts);
        }
        for size in &program.sizes {
            let dims = &parameters[size.parameter][0].reference()?.dims;
            self.sizes.push(dims.iter().rev().nth(size.dimension).copied().unwrap_or(1));
        }
        if program.uses(|it| *it == Primitive::RandomState) {
            self.random_state = Some(self.word_cell(Input::RandomState, inputs));
        }
        if program.uses(|it| *it == Primitive::Entropy) {
            self.entropy = Some(self.word_cell(Input::Entropy, inputs));
        }
        self.host.input = inputs.len();
        for &global in &program.globals {
            let values = self.call(global, Vec::new())?;
            self.globals.push(values);
        }

        let returned = self.call(program.entry, parameters.concat())?;
        let (mut rest, mut first_parts) = (&returned[..], Vec::new());
        for &ty in &program.results {
            let split = rest.split_at_checked(ty.element.part_count());
            let (parts, later) = split.ok_or_else(|| self.ill_formed("a result is missing"))?;
            let result = self.result(ty, parts, outputs)?;
            outputs.results.push(result);
            first_parts.push(&parts[0]);
            rest = later;
        }
        for handle in &program.handles {
            let results = first_parts.get(handle.start..handle.end);
            let results = results.ok_or_else(|| self.ill_formed("a result is missing"))?;
            self.report_ties(handle.start, results, outputs);
        }
        // A write through one name of a tied array changes them all.
        let first_name = |index: usize| match arguments[index] {
            Argument::Tied { first, .. } => first,
            _ => index,
        };
        let mut is_written = vec![false; arguments.len()];
        for (index, parameter) in program.parameters.iter().enumerate() {
            is_written[first_name(index)] |= parameter.role == Role::Mutated;
        }
        for (index, parts) in parameters.iter().enumerate() {
            if is_written[first_name(index)] {
                let output = outputs.add(self.joined(parts)?);
                outputs.mutated.push((index, output));
            }
        }
        if let Some(cell) = self.random_state.clone() {
            outputs.random_state = Some(outputs.add(self.load(cell.cell).scalar()?));
        }
        Ok(())
    }

    /// A cell that starts with a `UInt64` from the host.
    fn word_cell(&mut self, input: Input, inputs: &mut Inputs) -> Reference {
        let ty = TensorType { element: ElementType::U64, dims: Vec::new() };
        let word = Value::Tensor(self.graph.input(inputs.len(), &ty));
        inputs.push((input, ty));
        self.path = self.path.then(1);
        self.new_cell(word, &[])
    }

    /// The values of a parameter's slots.
    fn parameter(
        &mut self,
        index: usize,
        parameter: &Parameter,
        argument: &Argument,
        inputs: &mut Inputs,
    ) -> Staged<Vec<Value>> {
        let ValueType { element, rank } = parameter.value_type;
        let dims = match (argument, argument.sizes(), rank) {
            (Argument::Static(scalar), _, None)
                if scalar.element == element && !element.is_complex() =>
            {
                return Ok(vec![self.constant(*scalar)]);
            }
            (Argument::Scalar, _, None) => Vec::new(),
            (_, Some(sizes), Some(rank)) if sizes.len() == rank => {
                sizes.iter().rev().copied().collect()
            }
            _ => {
                let message = format!("argument {} has the wrong type", index + 1);
                return Err(self.limit("ArgumentError", message));
            }
        };
        self.require_room(&dims)?;
        let ty = TensorType { element, dims };
        let input = self.graph.input(inputs.len(), &ty);
        inputs.push((Input::Parameter(index), ty));
        Ok(self.slots_of(input, parameter.value_type))
    }

    /// The inverse of [`Self::joined`].
    pub(super) fn slots_of(&mut self, whole: Node, ty: ValueType) -> Vec<Value> {
        let ValueType { element, rank } = ty;
        let parts = if element.is_complex() { self.graph.parts(whole).into() } else { vec![whole] };
        let value = |part| if rank.is_some() { self.new_array(part) } else { Value::Tensor(part) };
        parts.into_iter().map(value).collect()
    }

    /// A real value, or a complex one from its parts.
    pub(super) fn joined(&mut self, parts: &[Value]) -> Staged<Node> {
        Ok(match self.tensors(parts)?[..] {
            [real, imaginary] => self.graph.complex(real, imaginary),
            ref parts => parts[0],
        })
    }

    fn result(&mut self, ty: ValueType, parts: &[Value], outputs: &mut Outputs) -> Staged<Output> {
        if parts.contains(&Value::Undefined) {
            return Ok(Output::Undefined);
        }
        let node = self.joined(parts)?;
        if self.graph.element(node) != ty.element
            || self.graph.dims(node).len() != ty.rank.unwrap_or(0)
        {
            return Err(self.ill_formed("a result has the wrong type"));
        }
        Ok(match self.graph.known(node) {
            Some(scalar) if ty.rank.is_none() => Output::Known(scalar),
            _ => Output::Device(outputs.add(node)),
        })
    }

    /// `Err` if the failure is known already.
    pub(super) fn status_output(
        &mut self,
        outputs: &mut Outputs,
    ) -> Result<Option<Status>, Failure> {
        let mut numbered: Vec<_> = self.codes.drain().collect();
        numbered.sort_unstable_by_key(|entry| entry.1);
        let reports: Vec<_> = numbered.into_iter().map(|entry| entry.0).collect();
        match self.graph.known_int(self.status[0]).map(|code| code as usize) {
            Some(0) => return Ok(None),
            Some(code) if reports[code - 1].gaps.is_empty() && !self.has_effects() => {
                return Err(reports[code - 1].complete(&[]));
            }
            _ => {}
        }
        let payload = reports.iter().map(|report| report.gaps.len()).max().unwrap_or(0);
        let words = self.graph.stack(&self.status[..=payload], 0);
        Ok(Some(Status { output: outputs.add(words), reports }))
    }
}
