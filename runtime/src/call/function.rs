//! A decoded program, and how it comes by an executable for each combination of sizes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use julia_lowering::{Argument, Module, Options, Pass, Passes, Target};
use julia_native::{Engine, State};
use julia_program::analysis::{Plan, Types, independence, outline_threaded_loops};
use julia_program::{Failure, Primitive, Program};

use super::bounds::{Bounds, Lengths, may_take_tokens};
use super::cache::{Cache, Slot};
use super::host_code::HostCode;
use super::processes::Peers;
use super::signature::Signature;
use super::specialization::{Code, Specialization};
use super::{Arguments, Results, compiling, deciding};
use crate::backend::{Backend, is_warming_up};
use crate::threads::{catch_panic, on_large_stack};
use crate::{Error, ErrorKind, Limits, lapack};

/// A compilation keeps it alive, and may outlast the call that started it.
pub(super) struct Function {
    pub program: Program,
    inferred_types: &'static str,
    pub disabled: Passes,
    /// Whether host code would be far slower than even a large module.
    favours_device: bool,
    /// Whether host code would run some loop on several threads.
    has_threaded_loop: bool,
    may_take_tokens: bool,
    /// Of a region, those that a loop keeps changing.
    varying: Lengths,
    pub peers: Option<Peers>,
    pub compilations: AtomicUsize,
    pub host_code: HostCode,
    cache: Arc<Cache>,
    /// For calls under [`Limits`], whose loops poll.
    limited_cache: Arc<Cache>,
}

pub(super) enum Placement {
    /// Its outcome is no error.
    Device(Arc<Slot>),
    /// With the reason.
    Host(Error),
}

impl Function {
    pub(super) fn new(
        mut program: Program,
        inferred_types: &'static str,
        disabled: Passes,
        varying: Lengths,
    ) -> Arc<Self> {
        let peers = Peers::of(&program);
        if let Some(peers) = peers.filter(|it| !it.sums) {
            peers.answer(&mut program);
        }
        let (compilations, host_code, cache, limited_cache) = Default::default();
        let favours_device = program.uses(|it| {
            matches!(it, Primitive::Backward { .. } | Primitive::Convolution | Primitive::Fourier)
        });
        Arc::new(Self {
            has_threaded_loop: program.host_needs.is_empty() && has_threaded_loop(&program),
            may_take_tokens: may_take_tokens(&program),
            varying,
            peers,
            program,
            inferred_types,
            disabled,
            favours_device,
            compilations,
            host_code,
            cache,
            limited_cache,
        })
    }

    pub(super) fn compilations(&self) -> usize {
        self.compilations.load(Ordering::Relaxed) + self.host_code.compilations()
    }

    pub(super) fn run(self: &Arc<Self>, arguments: Arguments) -> Result<Results, Error> {
        let _span = tracing::debug_span!("call", function = self.program.name).entered();
        if let Some(world) = self.world() {
            return self.run_with_peers(world, arguments);
        }
        match self.place(&arguments)? {
            Placement::Device(slot) => slot.outcome()?.run(arguments),
            Placement::Host(_) => {
                self.run_on_host(arguments, Engine::Compiled, &mut State::default())
            }
        }
    }

    /// Compiles the module for these arguments, unless they need host code.
    pub(super) fn place(self: &Arc<Self>, arguments: &Arguments) -> Result<Placement, Error> {
        let (mut key, limited) = (arguments.describe(&self.program)?, Limits::are_in_force());
        if is_on_a_mesh(&key) {
            self.refuse_known_rank("called across a mesh")?;
        }
        let obstacle = match self.host_need() {
            Some(need) => need,
            None if self.is_always_on_host(&key, limited)? => {
                Error::new(ErrorKind::ArgumentError, "`@threads` shares out a loop")
            }
            None => loop {
                let slot = self.filled_slot(&key, limited)?;
                let Err(error) = slot.outcome() else { return Ok(Placement::Device(slot)) };
                match self.finer_key(&key, arguments, &self.options(&key, limited)?, error) {
                    Ok(finer) => key = finer,
                    Err(error) if error.needs_host() => break error,
                    Err(error) => return Err(error),
                }
            },
        };
        if is_on_a_mesh(&key) || self.world().is_some() {
            Err(obstacle)
        } else {
            Ok(Placement::Host(obstacle))
        }
    }

    /// Whatever the sizes.
    pub(super) fn is_always_on_host(&self, key: &[Argument], limited: bool) -> Result<bool, Error> {
        Ok(!self.program.host_needs.is_empty()
            || self.has_threaded_loop && self.options(key, limited)?.prefers_host)
    }

    /// What keeps the program from being one module, whatever its sizes.
    fn host_need(&self) -> Option<Error> {
        let need = self.program.host_needs.first()?;
        let message =
            format!("`{}` is not one XLA module, since {}", self.program.name, need.reason);
        let trace = need.site.map(|site| self.program.sites[site.index()].clone());
        Some(Error::from_failure(Failure::thrown("ArgumentError", message, Vec::from_iter(trace))))
    }

    /// Those of the device, which this may have to start.
    pub(super) fn module_options(&self, limited: bool) -> Result<Options, Error> {
        let options = Backend::global()?.lowering().clone();
        let processes = self.world().map_or(0, |world| world.count);
        if processes > 1 && options.target != Target::Tpu {
            Backend::global()?.accept_process_sums()?;
        }
        Ok(Options {
            disabled: options.disabled.union(self.disabled),
            limited,
            processes,
            ..options
        })
    }

    /// For a call, which may turn to host code.
    pub(super) fn options(&self, key: &[Argument], limited: bool) -> Result<Options, Error> {
        let options = self.module_options(limited)?;
        let may_choose = options.target != Target::Tpu
            && options.runs(Pass::HostLoops)
            && self.world().is_none();
        let prefers_host = may_choose && !self.favours_device && !is_on_a_mesh(key);
        Ok(Options { prefers_host, ..options })
    }

    /// Builds a module, gives it with its key, and keeps nothing.
    pub(super) fn module(
        self: &Arc<Self>,
        arguments: &Arguments,
        options: &Options,
    ) -> Result<(Vec<Argument>, Module), Error> {
        let mut key = arguments.describe(&self.program)?;
        self.host_need().map_or(Ok(()), Err)?;
        loop {
            match compiling::for_inspection(|| lower(&self.program, &key, options))? {
                Ok(module) => return Ok((key, module)),
                Err(error) => {
                    key = Limits::waived(|| self.finer_key(&key, arguments, options, error))?
                }
            }
        }
    }

    pub(super) fn cache(&self, limited: bool) -> &Arc<Cache> {
        if limited { &self.limited_cache } else { &self.cache }
    }

    pub(super) fn filled_slot(
        self: &Arc<Self>,
        key: &[Argument],
        limited: bool,
    ) -> Result<Arc<Slot>, Error> {
        let slot = self.cache(limited).slot(key);
        if slot.is_filled() {
            return Ok(slot);
        }
        let (this, key) = (Arc::clone(self), key.to_vec());
        self.cache(limited).fill(slot, move |slot| {
            let call = Signature(&this.program, &key);
            let _span = tracing::info_span!("specialize", %call).entered();
            let outcome = this.specialize(&key, limited).map_err(|error| call.explain(error))?;
            let is_declared = this.cache(limited).buckets.declared_for(&key).is_some();
            if is_declared && outcome.as_ref().is_ok_and(|it| it.shared.is_some()) {
                slot.mark_declared();
            }
            Ok(outcome)
        })
    }

    /// The inner error comes from graph building.
    fn specialize(
        &self,
        key: &[Argument],
        limited: bool,
    ) -> Result<Result<Specialization, Error>, Error> {
        let (options, buckets) = (self.options(key, limited)?, &self.cache(limited).buckets);
        let shared = |choices: &[Bounds]| {
            choices.iter().find_map(|it| self.share(key, it, &options).transpose())
        };
        let may_share = options.target == Target::Cpu
            && options.runs(Pass::LengthSharing)
            && !is_warming_up()
            && !is_on_a_mesh(key);
        let varying = || Bounds::along(key, &self.varying).filter(|_| may_share);
        let declared = buckets.declared_for(key).or_else(varying);
        let is_automatic = declared.is_none() && self.may_take_tokens && may_share;
        let choices = match is_automatic {
            true => Bounds::for_tokens(&self.program, key),
            false => Vec::from_iter(declared),
        };
        // Where calls may not compile, only the disk has anything, and most likely for exact sizes.
        let may_compile = Backend::global()?.may_compile();
        let is_known = !is_automatic || may_compile && choices.iter().any(|it| buckets.has(it));
        if is_known && let Some(outcome) = shared(&choices) {
            return outcome;
        }
        let module = match lower(&self.program, key, &options)? {
            Ok(module) => module,
            Err(error) => return Ok(Err(error)),
        };
        let is_untried = !is_known && module.has_lookup;
        if is_untried
            && may_compile
            && let Some(outcome) = shared(&choices)
        {
            return outcome;
        }
        match self.compile(&module) {
            Ok(code) => Specialization::new(&self.program, key, Arc::new(code), module).map(Ok),
            Err(error) if is_untried && !may_compile => shared(&choices).unwrap_or(Err(error)),
            Err(error) => Err(error),
        }
    }

    /// `None` unless the key fits an executable of this bucket.
    pub(super) fn share(
        &self,
        key: &[Argument],
        bucket: &Bounds,
        options: &Options,
    ) -> Result<Option<Result<Specialization, Error>>, Error> {
        let bucket = self.cache(options.limited).buckets.get(bucket.clone());
        let pieces = &bucket.pieces(&self.program, options)?.shared;
        let Some(piece) = pieces.iter().find(|it| it.bounds.find(key).is_some()) else {
            return Ok(None);
        };
        let fit = match piece.fit(&self.program, key)? {
            Ok(Some(fit)) => fit,
            Ok(None) => return Ok(None),
            Err(error) => return Ok(Some(Err(error))),
        };
        let code = piece.code(|module| self.compile(module))?;
        let specialization = Specialization::new(&self.program, key, code, fit.module)?;
        Ok(Some(Ok(specialization.sharing(Arc::clone(piece), &fit.sizes))))
    }

    pub(super) fn compile(&self, module: &Module) -> Result<Code, Error> {
        let backend = Backend::global()?;
        backend.accept_host_calls(module)?;
        if backend.dumps() {
            self.dump(backend, &self.program.name, module);
        }
        let code = Code::compile(backend, module)?;
        self.compilations.fetch_add(1, Ordering::Relaxed);
        Ok(code)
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
        if !error.is_size_conflict() {
            return Err(error);
        }
        let (slot, values) = (self.cache(options.limited).slot(key), arguments.exact_scalars());
        if slot.deciding.get().is_none() {
            let (this, slot, options) = (Arc::clone(self), Arc::clone(&slot), options.clone());
            let (key, values, error) = (key.to_vec(), values.clone(), error.clone());
            compiling::for_call(move || {
                let conflicts = |key: &[Argument]| {
                    lower(&this.program, key, &options)
                        .is_ok_and(|built| built.is_err_and(|it| it.is_size_conflict()))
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

fn has_threaded_loop(program: &Program) -> bool {
    let Some((program, loops)) = outline_threaded_loops(program) else { return false };
    let Ok(types) = Types::infer(&program) else { return false };
    loops.iter().any(|&id| independence(&program, &types, &Plan::default(), id).is_some())
}

pub(super) fn is_on_a_mesh(key: &[Argument]) -> bool {
    key.iter().any(|argument| argument.placement().is_some())
}

/// The outer error says that graph building could not start.
fn lower(
    program: &Program,
    key: &[Argument],
    options: &Options,
) -> Result<Result<Module, Error>, Error> {
    let build = |options: &Options| julia_lowering::lower(program, key, options);
    build_graph(program, options, &build, |module| module.calls_lapack)
}

/// Likewise, for any work of graph building.
pub(super) fn build_graph<T: Send>(
    program: &Program,
    options: &Options,
    build: &(dyn Fn(&Options) -> Result<T, Failure> + Sync),
    calls_lapack: fn(&T) -> bool,
) -> Result<Result<T, Error>, Error> {
    let _span = tracing::info_span!("build_graph").entered();
    let built = on_large_stack(|| {
        Ok(match catch_panic(|| build(options)) {
            Ok(built) => built.map_err(Error::from_failure),
            Err(cause) => Err(Error::internal(format!("cannot build `{}`: {cause}", program.name))),
        })
    })?;
    // Only the sizes tell whether the library is wanted, so it is not looked for before.
    if built.as_ref().is_ok_and(calls_lapack) && !lapack::is_available()? {
        let options = Options { has_lapack: false, ..options.clone() };
        return build_graph(program, &options, build, calls_lapack);
    }
    Ok(built)
}
