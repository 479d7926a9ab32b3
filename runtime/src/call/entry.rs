//! What generated code can ask of one Julia function.

// Public only through `__private`.
#![allow(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use julia_lowering::{Argument, Module, Options, Pass, Passes, Target};
use julia_native::{Engine, State};
use julia_program::encoding::Encoded;
use julia_program::{Program, StateUse};

use super::bounds::Bounds;
use super::function::{Function, Placement};
use super::{Arguments, Results, TopLevel, Value, compiling};
use crate::backend::{Backend, warming_up};
use crate::export::Settings;
use crate::threads::on_large_stack;
use crate::{Error, Export, Hlo, Limits, Precompiled, Topology};

/// What a generated function keeps in a `static`.
pub struct Entry {
    encoded: &'static [u8],
    inferred_types: &'static str,
    decoded: OnceLock<Arc<Function>>,
    decoding: Mutex<()>,
    /// Besides those that the settings turn off.
    disabled: Passes,
    settings: Settings,
    top_level: Option<&'static TopLevel>,
}

impl Entry {
    /// `encoded` comes from `Program::encode`.
    pub const fn new(encoded: &'static [u8], inferred_types: &'static str) -> Self {
        Self {
            encoded,
            inferred_types,
            decoded: OnceLock::new(),
            decoding: Mutex::new(()),
            disabled: Passes::NONE,
            settings: Settings { parameters: &[], results: &[] },
            top_level: None,
        }
    }

    #[must_use]
    pub const fn with_settings(mut self, settings: Settings) -> Self {
        self.settings = settings;
        self
    }

    /// For an entry of a block that has statements to run first.
    #[must_use]
    pub const fn with_top_level(mut self, top_level: &'static TopLevel) -> Self {
        self.top_level = Some(top_level);
        self
    }

    pub fn from_program(program: Program) -> Self {
        Self {
            decoded: Function::new(program, "", Passes::NONE, Vec::new()).into(),
            ..Self::new(&[], "")
        }
    }

    /// The same function with a pass turned off, and none of this one's executables.
    pub fn without(&self, pass: Pass) -> Self {
        Self {
            disabled: self.disabled.with(pass),
            top_level: self.top_level,
            ..Self::new(self.encoded, self.inferred_types).with_settings(self.settings)
        }
    }

    pub fn inferred_types(&self) -> &'static str {
        self.inferred_types
    }

    pub fn compilations(&self) -> usize {
        self.decoded.get().map_or(0, |function| function.compilations())
    }

    pub fn call<T>(
        &self,
        arguments: Arguments,
        rebuild: impl FnOnce(&mut Results) -> Result<T, Error>,
    ) -> Result<T, Error> {
        rebuild(&mut self.run(arguments)?)
    }

    /// Takes one value for each parameter, replaces the mutated ones, and gives each result.
    pub fn call_dynamic(&self, values: &mut [Value]) -> Result<Vec<Value>, Error> {
        let mut arguments = Arguments::default();
        arguments.values_mut(values);
        self.run(arguments).map(Results::into_values)
    }

    /// Like `call_dynamic`, but an error unless the function is one module.
    pub fn call_on_device(&self, values: &mut [Value]) -> Result<Vec<Value>, Error> {
        let mut arguments = Arguments::default();
        arguments.values_mut(values);
        self.start(Engine::Compiled)?;
        match self.decoded()?.place(&arguments)? {
            Placement::Device(slot) => slot.outcome()?.run(arguments).map(Results::into_values),
            Placement::Host(obstacle) => Err(obstacle),
        }
    }

    /// Like `call_dynamic`, but with an executable for larger sizes, if any can serve these.
    pub fn call_padded(&self, values: &mut [Value]) -> Result<Vec<Value>, Error> {
        let mut arguments = Arguments::default();
        arguments.values_mut(values);
        self.start(Engine::Compiled)?;
        let (function, options) = (self.decoded()?, self.options()?);
        let choices = Bounds::with_room(&arguments.describe(&function.program)?);
        let choices = choices.iter().filter(|_| function.program.host_needs.is_empty());
        for bounds in choices {
            if let Some(Ok(shared)) = function.share(&bounds.smallest(), bounds, &options)? {
                return shared.run(arguments).map(Results::into_values);
            }
        }
        self.run(arguments).map(Results::into_values)
    }

    /// Like `call_dynamic`, but as host code, even if one module could hold the function.
    pub fn call_on_host(&self, values: &mut [Value], engine: Engine) -> Result<Vec<Value>, Error> {
        let mut arguments = Arguments::default();
        arguments.values_mut(values);
        self.start(engine)?;
        self.run_on_host(arguments, engine).map(Results::into_values)
    }

    pub fn compile(&self, arguments: Arguments) -> Result<(), Error> {
        let function = self.decoded()?;
        warming_up(|| self.start(Engine::Compiled))?;
        Limits::waived(|| {
            if !arguments.slack.is_empty() {
                return warming_up(|| function.warm_up_between(&arguments));
            }
            warming_up(|| match function.place(&arguments)? {
                Placement::Device(_) => Ok(()),
                Placement::Host(_) => function.host_executable(Engine::Compiled).map(drop),
            })
        })
    }

    pub fn placement(&self, arguments: Arguments) -> Result<String, Error> {
        let function = self.decoded()?;
        Limits::waived(|| {
            warming_up(|| match function.place(&arguments)? {
                Placement::Device(_) => Ok("one XLA module".to_owned()),
                Placement::Host(obstacle) => function.describe_host_code(&obstacle),
            })
        })
    }

    pub fn hlo(&self, arguments: Arguments) -> Result<Hlo, Error> {
        let (_, module) = self.module(&arguments, &self.options()?)?;
        Backend::global()?.accept_host_calls(&module)?;
        compiling::for_inspection(|| Hlo::new(Backend::global()?, module))
    }

    pub fn export(&self, arguments: Arguments) -> Result<Export, Error> {
        self.decoded()?.refuse_known_rank("exported")?;
        let unportable = [Pass::Hoisting, Pass::Routines, Pass::FusedAttention];
        let options = unportable.into_iter().fold(self.options()?, Options::without);
        let options = Options { limited: false, has_lapack: false, processes: 0, ..options };
        let (key, module) = self.module(&arguments, &options)?;
        Export::new(&self.decoded()?.program, &key, module, self.settings)
    }

    pub fn compile_for(
        &self,
        topology: &Topology,
        arguments: Arguments,
    ) -> Result<Precompiled, Error> {
        let options = topology.lowering().clone();
        let disabled = options.disabled.union(self.disabled);
        let limited = Limits::are_in_force() && options.target == Target::Cuda;
        let (_, module) = self.module(&arguments, &Options { disabled, limited, ..options })?;
        compiling::for_inspection(|| topology.compile(&module))
    }

    fn module(
        &self,
        arguments: &Arguments,
        options: &Options,
    ) -> Result<(Vec<Argument>, Module), Error> {
        self.decoded()?.module(arguments, options)
    }

    fn run(&self, arguments: Arguments) -> Result<Results, Error> {
        let function = self.decoded()?;
        let allowed = Limits::current().map_or(Ok(()), |limits| limits.check());
        if let Err(error) = allowed.and_then(|()| self.start(Engine::Compiled)) {
            return function.fail_with_peers(error);
        }
        match function.program.state {
            StateUse::Resumes => self.run_on_host(arguments, Engine::Compiled),
            StateUse::None | StateUse::Starts => function.run(arguments),
        }
    }

    fn start(&self, engine: Engine) -> Result<(), Error> {
        self.top_level.map_or(Ok(()), |top_level| top_level.start(engine))
    }

    fn run_on_host(&self, arguments: Arguments, engine: Engine) -> Result<Results, Error> {
        let function = self.decoded()?;
        arguments.describe(&function.program)?;
        match (function.program.state, self.top_level) {
            (StateUse::Resumes, Some(top_level)) => {
                top_level.resume(|engine, state| function.run_on_host(arguments, engine, state))
            }
            (StateUse::Resumes, None) => Err(Error::internal("an entry has lost its globals")),
            _ => function.run_on_host(arguments, engine, &mut State::default()),
        }
    }

    fn options(&self) -> Result<Options, Error> {
        self.decoded()?.module_options(Limits::are_in_force())
    }

    pub(super) fn decoded(&self) -> Result<&Arc<Function>, Error> {
        if let Some(function) = self.decoded.get() {
            return Ok(function);
        }
        let _only_one = self.decoding.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(function) = self.decoded.get() {
            return Ok(function);
        }
        let is_debugging = crate::host::wants_debugging();
        // Decoding recurses over nested blocks, and the caller's stack may be small.
        let function = on_large_stack(|| {
            let mut program = Program::decode(self.encoded).ok_or_else(|| {
                Error::internal("cannot decode a program; julia-macros may be of another version")
            })?;
            if is_debugging {
                crate::host::enable_debugging(&mut program);
            }
            Ok(Function::new(program, self.inferred_types, self.disabled, Vec::new()))
        })?;
        Ok(self.decoded.get_or_init(|| function))
    }
}
