//! An entry compiled for one combination of sizes, and one run of it.

use std::sync::Arc;

use julia_lowering::{Argument, Input, Module, Output, TensorType};
use julia_program::Program;

use super::arguments::{Arguments, Leaf};
use super::buckets::Piece;
use super::preparation::Preparation;
use super::value::{self, Content, Value};
use super::{Results, random};
use crate::backend::{self, Backend, Buffer, Executable};
use crate::host::Run;
use crate::weights::Ties;
use crate::{Error, cluster};

/// A compiled module.
pub(super) struct Code {
    /// `None` if graph building has worked out everything.
    executable: Option<Executable>,
    preparations: Vec<Preparation>,
    inputs: Vec<(Input, TensorType)>,
}

pub(super) struct Specialization {
    backend: &'static Backend,
    code: Arc<Code>,
    /// Without its text. Its arrays may be smaller than those of code that is shared.
    module: Module,
    /// Where shared code comes from, and the bits of its [`Input::Sizes`].
    pub shared: Option<(Arc<Piece>, Vec<u128>)>,
    /// For each result: the buffer of a scalar looks like that of an array of rank 0.
    is_array: Vec<bool>,
}

impl Code {
    pub(super) fn compile(backend: &Backend, module: &Module) -> Result<Self, Error> {
        let executable = (!module.outputs.is_empty())
            .then(|| backend.compile_module(&module.stablehlo, module))
            .transpose()?;
        let preparations = module.preparations.iter().cloned();
        let preparations =
            preparations.map(|it| Preparation::compile(backend, it)).collect::<Result<_, _>>()?;
        Ok(Self { executable, preparations, inputs: module.inputs.clone() })
    }

    /// The input that a preparation works on.
    fn source_of(&self, preparation: usize) -> Option<usize> {
        let parameter = Input::Parameter(self.preparations[preparation].parameter);
        self.inputs.iter().position(|input| input.0 == parameter)
    }
}

impl Specialization {
    pub(super) fn draws(&self) -> bool {
        self.module.random_state.is_some()
    }

    pub(super) fn new(
        program: &Program,
        key: &[Argument],
        code: Arc<Code>,
        module: Module,
    ) -> Result<Self, Error> {
        for &(parameter, output) in &module.mutated {
            let size = module.outputs[output].dims.iter().rev();
            if !key[parameter].sizes().is_some_and(|given| size.eq(given)) {
                return Err(Error::internal(format!("`{}` resizes an argument", program.name)));
            }
        }
        let module = Module { stablehlo: String::new(), preparations: Vec::new(), ..module };
        let is_array = program.results.iter().map(|result| result.rank.is_some()).collect();
        Ok(Self { backend: Backend::global()?, code, module, shared: None, is_array })
    }

    pub(super) fn sharing(self, piece: Arc<Piece>, sizes: &[u64]) -> Self {
        Self { shared: Some((piece, sizes.iter().copied().map(u128::from).collect())), ..self }
    }

    pub(super) fn mutated_parameters(&self) -> impl Iterator<Item = usize> {
        self.module.mutated.iter().map(|mutated| mutated.0)
    }

    pub(super) fn run(&self, mut arguments: Arguments) -> Result<Results, Error> {
        let outputs = self.compute(&mut arguments.leaves)?;
        self.conclude(&mut arguments.leaves, &outputs)
    }

    pub(super) fn compute(&self, leaves: &mut [Leaf]) -> Result<Vec<Arc<Buffer>>, Error> {
        let outputs: Vec<_> = match &self.code.executable {
            Some(executable) => {
                let outputs = self.execute(executable, leaves)?.into_iter();
                let exact = |(output, ty)| self.with_type(output, ty).map(Arc::new);
                outputs.zip(&self.module.outputs).map(exact).collect::<Result<_, _>>()?
            }
            None => Vec::new(),
        };
        if let Some(output) = self.module.random_state {
            random::STATE.set(outputs[output].read_scalar()? as u64);
        }
        if let Some(status) = &self.module.status
            && let Some(failure) = status.failure(&outputs[status.output].to_vec()?)
        {
            return Err(Error::from_failure(failure));
        }
        Ok(outputs)
    }

    /// Gives the results, and changes the arguments that the function writes to.
    pub(super) fn conclude(
        &self,
        leaves: &mut [Leaf],
        outputs: &[Arc<Buffer>],
    ) -> Result<Results, Error> {
        let results = Results::new(self.results(outputs)?, self.ties(outputs)?);
        self.write_back(leaves, outputs)?;
        Ok(results)
    }

    fn with_type(&self, buffer: Buffer, ty: &TensorType) -> Result<Buffer, Error> {
        match self.shared.is_none() || buffer.tensor_type() == ty {
            true => Ok(buffer),
            false => self.backend.resized(&buffer, ty),
        }
    }

    fn execute(&self, executable: &Executable, leaves: &mut [Leaf]) -> Result<Vec<Buffer>, Error> {
        let inputs = &self.code.inputs;
        let run = self.module.calls_host().then(|| Run::new(&self.module.host_sites));
        let mut uploads = inputs
            .iter()
            .map(|(input, tensor_type)| self.upload(input, tensor_type, leaves, run.as_ref()))
            .collect::<Result<Vec<_>, _>>()?;

        let prepared =
            (0..self.code.preparations.len()).map(|at| self.prepare(at, leaves, &uploads));
        let prepared = prepared.collect::<Result<Vec<_>, _>>()?;

        // The caller's arrays must survive an error, and downloading another can give one.
        let can_fail = leaves.iter().any(|leaf| matches!(leaf, Leaf::HostMut(_)));
        let mut unused: Vec<_> = leaves.iter_mut().map(Some).collect();
        let mut buffers = Vec::with_capacity(inputs.len());
        for (index, ((input, _), upload)) in inputs.iter().zip(&mut uploads).enumerate() {
            let donate = self.module.donated.contains(&index);
            let leaf = match input {
                Input::Parameter(parameter) => unused[*parameter].take(),
                Input::Prepared(at) => {
                    let stand_in = || match buffers.get(self.code.source_of(*at)?)? {
                        &backend::Argument::Borrowed(source) => Some(source),
                        backend::Argument::Donated(_) => None,
                    };
                    let buffer =
                        prepared[*at].as_deref().or_else(stand_in).ok_or_else(no_source)?;
                    buffers.push(backend::Argument::Borrowed(buffer));
                    continue;
                }
                Input::IsPrepared(at) => {
                    let answer = self.code.preparations[*at].answer(prepared[*at].is_some())?;
                    buffers.push(backend::Argument::Borrowed(answer));
                    continue;
                }
                Input::RandomState
                | Input::Entropy
                | Input::Host
                | Input::Sizes
                | Input::Process => None,
            };
            buffers.push(match (upload.as_mut(), leaf) {
                (Some(buffer), _) if donate => backend::Argument::Donated(buffer),
                (Some(buffer), _) => backend::Argument::Borrowed(buffer),
                (None, Some(Leaf::Device(buffer))) => backend::Argument::Borrowed(buffer),
                (None, Some(Leaf::DeviceMut(buffer))) => match donate && !can_fail {
                    true => donate_if_unique(buffer),
                    false => backend::Argument::Borrowed(buffer),
                },
                (None, _) => return Err(Error::internal("two inputs share a parameter")),
            });
        }
        let _streaming = self.backend.expect_streams(&self.module)?;
        match run {
            Some(run) => run.serve(|| executable.run_donating(&buffers)),
            None => executable.run_donating(&buffers),
        }
    }

    fn prepare(
        &self,
        at: usize,
        leaves: &[Leaf],
        uploads: &[Option<Buffer>],
    ) -> Result<Option<Arc<Buffer>>, Error> {
        let preparation = &self.code.preparations[at];
        let source = match &leaves[preparation.parameter] {
            Leaf::Device(buffer) => Some(&***buffer),
            Leaf::DeviceMut(buffer) => Some(&***buffer),
            _ => self.code.source_of(at).and_then(|input| uploads[input].as_ref()),
        };
        preparation.apply(source.ok_or_else(no_source)?)
    }

    /// `None` for an input that is on the device already.
    fn upload(
        &self,
        input: &Input,
        tensor_type: &TensorType,
        leaves: &[Leaf],
        run: Option<&Run>,
    ) -> Result<Option<Buffer>, Error> {
        let TensorType { element, dims } = tensor_type;
        let padded = |buffer: &Buffer| {
            let is_short = self.shared.is_some() && buffer.tensor_type() != tensor_type;
            is_short.then(|| self.backend.resized(buffer, tensor_type)).transpose()
        };
        let buffer = match input {
            Input::Sizes => {
                value::upload_bits(*element, dims, self.shared.as_ref().map_or(&[], |it| &it.1))
            }
            Input::Prepared(_) | Input::IsPrepared(_) => return Ok(None),
            Input::Host => self.backend.upload_scalar(*element, run.map_or(0, Run::number) as u128),
            Input::Process => self
                .backend
                .upload_scalar(*element, cluster::world().map_or(0, |it| it.rank) as u128),
            Input::Entropy => self.backend.upload_scalar(*element, random::entropy().into()),
            Input::RandomState => self.backend.upload_scalar(*element, random::STATE.get().into()),
            Input::Parameter(parameter) => match &leaves[*parameter] {
                Leaf::Device(buffer) => return padded(buffer),
                Leaf::DeviceMut(buffer) => return padded(buffer),
                Leaf::Scalar(_, bits) => self.backend.upload_scalar(*element, *bits),
                Leaf::Host(array) => array.upload(self.backend),
                Leaf::HostMut(array) => array.upload(self.backend),
                Leaf::Absent if dims.is_empty() => self.backend.upload_scalar(*element, 0),
                Leaf::Absent => value::upload_bits(*element, dims, &[]),
            },
        };
        self.with_type(buffer?, tensor_type).map(Some)
    }

    fn results(&self, outputs: &[Arc<Buffer>]) -> Result<Vec<Value>, Error> {
        let result = |(output, &is_array): (&Output, _)| {
            Ok(match *output {
                Output::Known(scalar) => Value::scalar(scalar.element, scalar.bits.into()),
                Output::Device(at) if is_array => Value(Content::Array(Arc::clone(&outputs[at]))),
                Output::Device(at) => {
                    Value::scalar(outputs[at].tensor_type().element, outputs[at].read_scalar()?)
                }
                Output::Undefined => Value::UNDEFINED,
            })
        };
        self.module.results.iter().zip(&self.is_array).map(result).collect()
    }

    fn ties(&self, outputs: &[Arc<Buffer>]) -> Result<Ties, Error> {
        let mut ties = Ties::default();
        for tie in &self.module.ties {
            let holds = match tie.holds {
                Output::Known(known) => known.bits != 0,
                Output::Device(at) => outputs[at].read_scalar()? != 0,
                Output::Undefined => false,
            };
            if holds && ties.0.last().is_none_or(|last| last.0 != tie.result) {
                ties.0.push((tie.result, tie.first));
            }
        }
        Ok(ties)
    }

    fn write_back(&self, leaves: &mut [Leaf], outputs: &[Arc<Buffer>]) -> Result<(), Error> {
        for &(parameter, output) in &self.module.mutated {
            if let Leaf::HostMut(array) = &mut leaves[parameter] {
                array.download(self.backend, &outputs[output])?;
            }
        }
        for &(parameter, output) in &self.module.mutated {
            match &mut leaves[parameter] {
                Leaf::HostMut(array) => array.write_back(),
                Leaf::DeviceMut(buffer) => **buffer = Arc::clone(&outputs[output]),
                Leaf::Scalar(..) | Leaf::Device(_) | Leaf::Host(_) | Leaf::Absent => {}
            }
        }
        Ok(())
    }
}

fn no_source() -> Error {
    Error::internal("a preparation has no argument")
}

/// A clone of the array must keep the old contents.
fn donate_if_unique(buffer: &mut Arc<Buffer>) -> backend::Argument<'_> {
    if Arc::get_mut(buffer).is_none() {
        return backend::Argument::Borrowed(buffer);
    }
    backend::Argument::Donated(Arc::get_mut(buffer).expect("nobody else can clone a unique Arc"))
}
