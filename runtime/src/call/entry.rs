//! One Julia function, and its executables for the sizes seen so far.

// Public only through `__private`.
#![allow(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use julia_lowering::program::Program;
use julia_lowering::{Argument, Failure, Module, Options, Pass, Passes};

use super::cache::Cache;
use super::signature::Signature;
use super::specialization::Specialization;
use super::{Arguments, Results, Value, deciding};
use crate::backend::{Backend, warming_up};
use crate::export::Settings;
use crate::threads::{catch_panic, on_large_stack};
use crate::{Error, Export, Hlo, Limits, Precompiled, Topology};

/// What a generated function keeps in a `static`.
pub struct Entry {
    encoded: &'static [u8],
    inferred_types: &'static str,
    decoded: OnceLock<Decoded>,
    compilations: AtomicUsize,
    /// Besides those that the settings turn off.
    disabled: Passes,
    settings: Settings,
}

struct Decoded {
    program: Program,
    cache: Cache,
    /// For calls under [`Limits`], whose loops poll.
    limited_cache: Cache,
}

impl Entry {
    /// `encoded` comes from `Program::encode`.
    pub const fn new(encoded: &'static [u8], inferred_types: &'static str) -> Self {
        Self {
            encoded,
            inferred_types,
            decoded: OnceLock::new(),
            compilations: AtomicUsize::new(0),
            disabled: Passes::NONE,
            settings: Settings { parameters: &[], results: &[] },
        }
    }

    #[must_use]
    pub const fn with_settings(mut self, settings: Settings) -> Self {
        self.settings = settings;
        self
    }

    pub fn from_program(program: Program) -> Self {
        Self { decoded: Decoded::new(program).into(), ..Self::new(&[], "") }
    }

    /// The same function with a pass turned off, and none of this one's executables.
    pub fn without(&self, pass: Pass) -> Self {
        Self {
            disabled: self.disabled.with(pass),
            ..Self::new(self.encoded, self.inferred_types).with_settings(self.settings)
        }
    }

    pub fn inferred_types(&self) -> &'static str {
        self.inferred_types
    }

    pub fn compilations(&self) -> usize {
        self.compilations.load(Ordering::Relaxed)
    }

    pub fn call<T>(
        &self,
        arguments: Arguments,
        rebuild: impl FnOnce(&mut Results) -> Result<T, Error>,
    ) -> Result<T, Error> {
        rebuild(&mut Results(self.run(arguments)?.into_iter()))
    }

    /// Takes one value for each parameter, replaces the mutated ones, and gives each result.
    pub fn call_dynamic(&self, values: &mut [Value]) -> Result<Vec<Value>, Error> {
        let mut arguments = Arguments::default();
        arguments.values_mut(values);
        self.run(arguments)
    }

    pub fn compile(&self, arguments: Arguments) -> Result<(), Error> {
        warming_up(|| self.with_specialization(arguments, |_, _| Ok(())))
    }

    pub fn hlo(&self, arguments: Arguments) -> Result<Hlo, Error> {
        let (_, module) = self.module(&arguments, &self.options()?)?;
        Backend::global()?.accept_host_calls(&module)?;
        Hlo::new(Backend::global()?, module)
    }

    pub fn export(&self, arguments: Arguments) -> Result<Export, Error> {
        let options = self.options()?.without(Pass::Hoisting).without(Pass::Routines);
        let options = Options { limited: false, ..options };
        let (key, module) = self.module(&arguments, &options)?;
        Export::new(&self.decoded()?.program, &key, module, self.settings)
    }

    pub fn compile_for(
        &self,
        topology: &Topology,
        arguments: Arguments,
    ) -> Result<Precompiled, Error> {
        topology.compile(&self.module(&arguments, topology.lowering())?.1)
    }

    /// Builds a module, gives it with its key, and keeps nothing.
    fn module(
        &self,
        arguments: &Arguments,
        options: &Options,
    ) -> Result<(Vec<Argument>, Module), Error> {
        let decoded = self.decoded()?;
        let mut key = arguments.describe(&decoded.program)?;
        loop {
            match lower(&decoded.program, &key, options)? {
                Ok(module) => return Ok((key, module)),
                Err(error) => key = decoded.finer_key(&key, arguments, options, error)?,
            }
        }
    }

    fn run(&self, arguments: Arguments) -> Result<Vec<Value>, Error> {
        Limits::current().map_or(Ok(()), |limits| limits.check())?;
        self.with_specialization(arguments, Specialization::run)
    }

    fn options(&self) -> Result<Options, Error> {
        let mut options = Backend::global()?.lowering().clone();
        options.disabled = options.disabled.union(self.disabled);
        options.limited = Limits::are_in_force();
        Ok(options)
    }

    fn decoded(&self) -> Result<&Decoded, Error> {
        if let Some(decoded) = self.decoded.get() {
            return Ok(decoded);
        }
        // Decoding recurses over nested blocks, and the caller's stack may be small.
        let program = on_large_stack(|| {
            Program::decode(self.encoded).ok_or_else(|| {
                Error::internal("cannot decode a program; julia-macros may be of another version")
            })
        })?;
        Ok(self.decoded.get_or_init(|| Decoded::new(program)))
    }

    fn with_specialization<'a, T>(
        &self,
        arguments: Arguments<'a>,
        work: impl FnOnce(&Specialization, Arguments<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let decoded = self.decoded()?;
        let _span = tracing::debug_span!("call", function = decoded.program.name).entered();
        let mut key = arguments.describe(&decoded.program)?;
        let cache = decoded.cache(Limits::are_in_force());
        loop {
            let slot = cache.get_or_try_init(&key, || {
                let call = Signature(&decoded.program, &key);
                let _span = tracing::info_span!("specialize", %call).entered();
                match lower(&decoded.program, &key, &self.options()?)? {
                    Ok(module) => self.specialize(&decoded.program, &key, module).map(Ok),
                    Err(error) => Ok(Err(error)),
                }
                .map_err(|error| call.explain(error))
            })?;
            match slot.outcome() {
                Ok(specialization) => return work(specialization, arguments),
                Err(error) => key = decoded.finer_key(&key, &arguments, &self.options()?, error)?,
            }
        }
    }

    fn specialize(
        &self,
        program: &Program,
        key: &[Argument],
        module: Module,
    ) -> Result<Specialization, Error> {
        let backend = Backend::global()?;
        backend.accept_host_calls(&module)?;
        if backend.dumps() {
            self.dump(backend, &program.name, &module);
        }
        let specialization = Specialization::compile(backend, program, key, module)?;
        self.compilations.fetch_add(1, Ordering::Relaxed);
        Ok(specialization)
    }

    fn dump(&self, backend: &Backend, name: &str, module: &Module) {
        let section = |title, text: &str| format!("==== {name}: {title}\n{}\n", text.trim_end());
        let mut text = section("inferred types", self.inferred_types);
        match backend.hlo_text(module) {
            Ok(hlo) => {
                text += &section("HLO before optimization", &hlo.before);
                text += &section("HLO after optimization", &hlo.after);
            }
            Err(error) => text += &section("StableHLO", &format!("{}\n{error}", module.stablehlo)),
        }
        // In one piece, since other threads may be compiling too.
        eprint!("{text}");
    }
}

impl Decoded {
    fn new(program: Program) -> Self {
        Self { program, cache: Cache::default(), limited_cache: Cache::default() }
    }

    fn cache(&self, limited: bool) -> &Cache {
        if limited { &self.limited_cache } else { &self.cache }
    }

    /// A key that knows more arguments, if that avoids the error.
    fn finer_key(
        &self,
        key: &[Argument],
        arguments: &Arguments,
        options: &Options,
        error: Error,
    ) -> Result<Vec<Argument>, Error> {
        let is_conflict = |error: &Error| error.message().starts_with(Failure::SIZE_CONFLICT);
        if !is_conflict(&error) {
            return Err(error);
        }
        let (slot, values) = (self.cache(options.limited).slot(key), arguments.exact_scalars());
        if slot.deciding.get().is_none() {
            let conflicts = |key: &[Argument]| {
                lower(&self.program, key, options)
                    .is_ok_and(|built| built.is_err_and(|it| is_conflict(&it)))
            };
            let found =
                deciding::parameters(key, &values, conflicts).ok_or_else(|| error.clone())?;
            slot.deciding.get_or_init(|| found);
        }
        let finer = deciding::reveal(key, &values, slot.deciding.wait());
        if finer == key { Err(error) } else { Ok(finer) }
    }
}

/// The outer error says that graph building could not start.
fn lower(
    program: &Program,
    key: &[Argument],
    options: &Options,
) -> Result<Result<Module, Error>, Error> {
    let _span = tracing::info_span!("build_graph").entered();
    on_large_stack(|| {
        Ok(match catch_panic(|| julia_lowering::lower(program, key, options)) {
            Ok(lowered) => lowered.map_err(Error::from_failure),
            Err(cause) => Err(Error::internal(format!("cannot build `{}`: {cause}", program.name))),
        })
    })
}
