//! A decoded program, and how it comes by an executable for each combination of sizes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use julia_lowering::program::Program;
use julia_lowering::{Argument, Failure, Module, Options, Passes};

use super::cache::{Cache, Slot};
use super::signature::Signature;
use super::specialization::Specialization;
use super::{Arguments, compiling, deciding};
use crate::backend::Backend;
use crate::threads::{catch_panic, on_large_stack};
use crate::{Error, Limits};

/// A compilation keeps it alive, and may outlast the call that started it.
pub(super) struct Function {
    pub program: Program,
    inferred_types: &'static str,
    disabled: Passes,
    compilations: AtomicUsize,
    cache: Arc<Cache>,
    /// For calls under [`Limits`], whose loops poll.
    limited_cache: Arc<Cache>,
}

impl Function {
    pub(super) fn new(
        program: Program,
        inferred_types: &'static str,
        disabled: Passes,
    ) -> Arc<Self> {
        let (compilations, cache, limited_cache) = Default::default();
        Arc::new(Self { program, inferred_types, disabled, compilations, cache, limited_cache })
    }

    pub(super) fn compilations(&self) -> usize {
        self.compilations.load(Ordering::Relaxed)
    }

    pub(super) fn with_specialization<'a, T>(
        self: &Arc<Self>,
        arguments: Arguments<'a>,
        work: impl FnOnce(&Specialization, Arguments<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _span = tracing::debug_span!("call", function = self.program.name).entered();
        let (mut key, limited) = (arguments.describe(&self.program)?, Limits::are_in_force());
        loop {
            let slot = self.filled_slot(&key, limited)?;
            match slot.outcome() {
                Ok(specialization) => return work(specialization, arguments),
                Err(error) => {
                    key =
                        self.finer_key(&key, &arguments, &options(self.disabled, limited)?, error)?;
                }
            }
        }
    }

    /// Builds a module, gives it with its key, and keeps nothing.
    pub(super) fn module(
        self: &Arc<Self>,
        arguments: &Arguments,
        options: &Options,
    ) -> Result<(Vec<Argument>, Module), Error> {
        let mut key = arguments.describe(&self.program)?;
        loop {
            match compiling::for_inspection(|| lower(&self.program, &key, options))? {
                Ok(module) => return Ok((key, module)),
                Err(error) => {
                    key = Limits::waived(|| self.finer_key(&key, arguments, options, error))?
                }
            }
        }
    }

    fn cache(&self, limited: bool) -> &Arc<Cache> {
        if limited { &self.limited_cache } else { &self.cache }
    }

    fn filled_slot(self: &Arc<Self>, key: &[Argument], limited: bool) -> Result<Arc<Slot>, Error> {
        let slot = self.cache(limited).slot(key);
        if slot.is_filled() {
            return Ok(slot);
        }
        let (this, key) = (Arc::clone(self), key.to_vec());
        self.cache(limited).fill(slot, move || {
            let call = Signature(&this.program, &key);
            let _span = tracing::info_span!("specialize", %call).entered();
            match lower(&this.program, &key, &options(this.disabled, limited)?)? {
                Ok(module) => this.specialize(&key, module).map(Ok),
                Err(error) => Ok(Err(error)),
            }
            .map_err(|error| call.explain(error))
        })
    }

    fn specialize(&self, key: &[Argument], module: Module) -> Result<Specialization, Error> {
        let backend = Backend::global()?;
        backend.accept_host_calls(&module)?;
        if backend.dumps() {
            self.dump(backend, &self.program.name, &module);
        }
        let specialization = Specialization::compile(backend, &self.program, key, module)?;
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

    /// A key that knows more arguments, if that avoids the error.
    fn finer_key(
        self: &Arc<Self>,
        key: &[Argument],
        arguments: &Arguments,
        options: &Options,
        error: Error,
    ) -> Result<Vec<Argument>, Error> {
        if !is_conflict(&error) {
            return Err(error);
        }
        let (slot, values) = (self.cache(options.limited).slot(key), arguments.exact_scalars());
        if slot.deciding.get().is_none() {
            let (this, slot, options) = (Arc::clone(self), Arc::clone(&slot), options.clone());
            let (key, values, error) = (key.to_vec(), values.clone(), error.clone());
            compiling::for_call(move || {
                let conflicts = |key: &[Argument]| {
                    lower(&this.program, key, &options)
                        .is_ok_and(|built| built.is_err_and(|it| is_conflict(&it)))
                };
                let _ =
                    slot.deciding.set(deciding::parameters(&key, &values, conflicts).ok_or(error)?);
                Ok(())
            })?;
        }
        let finer = deciding::reveal(key, &values, slot.deciding.wait());
        if finer == key { Err(error) } else { Ok(finer) }
    }
}

/// Those of the device, which this may have to start.
pub(super) fn options(disabled: Passes, limited: bool) -> Result<Options, Error> {
    let options = Backend::global()?.lowering().clone();
    Ok(Options { disabled: options.disabled.union(disabled), limited, ..options })
}

fn is_conflict(error: &Error) -> bool {
    error.message().starts_with(Failure::SIZE_CONFLICT)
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
