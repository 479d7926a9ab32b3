//! Runs a function that is not one module: host code, which calls a module for each of its regions.

use std::collections::hash_map::{Entry, HashMap};
use std::fmt::Write;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};

use julia_native::{
    Call, Datum, Engine, Environment, Executable, Given, Outcome, Partner, RegionUse, Remote,
    Reply, State, Stop,
};
use julia_program::analysis::with_cells_joined;
use julia_program::{HostCall, StateUse};

use super::arguments::Leaf;
use super::bounds::Lengths;
use super::function::{Function, Placement};
use super::visits::{Passing, Visits};
use super::{Arguments, Results, Value, compiling, datum, random};
use crate::backend::Backend;
use crate::threads::{catch_panic, cores, lock, on_large_stack};
use crate::weights::Ties;
use crate::{Device, Error, ErrorKind, Limits, Pass, host, lapack, memory, pjrt};

/// For each engine, and for calls with and without limits. Each serves all sizes.
#[derive(Default)]
pub(super) struct HostCode([[OnceLock<Result<Compiled, Error>>; 2]; 3]);

pub(super) struct Compiled {
    executable: Executable,
    regions: Vec<Region>,
}

struct Region {
    function: Arc<Function>,
    /// For the calls that pass one cell twice, and for those whose sizes keep changing.
    variants: Mutex<HashMap<(SharedCells, Lengths), Arc<Function>>>,
}

type SharedCells = Vec<(usize, usize)>;

impl Region {
    fn variant(&self, shared_cells: SharedCells, varying: Lengths) -> Result<Arc<Function>, Error> {
        let Self { function, variants } = self;
        if shared_cells.is_empty() && varying.is_empty() {
            return Ok(Arc::clone(function));
        }
        Ok(Arc::clone(match lock(variants).entry((shared_cells, varying)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let (cells, varying) = place.key().clone();
                let joined = on_large_stack(|| Ok(with_cells_joined(&function.program, &cells)))?;
                place.insert(Function::new(joined, "", function.disabled, varying))
            }
        }))
    }

    fn compilations(&self) -> usize {
        lock(&self.variants).values().chain([&self.function]).map(|it| it.compilations()).sum()
    }
}

impl HostCode {
    /// Those of its regions.
    pub(super) fn compilations(&self) -> usize {
        let compiled = self.0.iter().flatten().filter_map(|slot| slot.get()?.as_ref().ok());
        compiled.flat_map(|it| &it.regions).map(Region::compilations).sum()
    }
}

impl Function {
    pub(super) fn host_executable(self: &Arc<Self>, engine: Engine) -> Result<&Compiled, Error> {
        if self.world().is_some() {
            let message = format!(
                "`{}` sums over processes, and has to be one XLA module for that",
                self.program.name
            );
            return Err(Error::new(ErrorKind::ArgumentError, message));
        }
        let limited = Limits::are_in_force();
        let place = [engine as usize, usize::from(limited)];
        let slot = &self.host_code.0[place[0]][place[1]];
        if slot.get().is_none() {
            let this = Arc::clone(self);
            compiling::for_call(move || {
                this.host_code.0[place[0]][place[1]]
                    .get_or_init(|| this.compile_host_code(engine, limited));
                Ok(())
            })?;
        }
        slot.wait().as_ref().map_err(Error::clone)
    }

    fn compile_host_code(&self, engine: Engine, limited: bool) -> Result<Compiled, Error> {
        let _span =
            tracing::info_span!("compile_host_code", function = self.program.name).entered();
        let partner = match Backend::chosen_device()? {
            Device::Cpu => Partner::Cpu,
            // A TPU refuses too much of what host code does.
            device => Partner::Accelerator { takes_all_array_work: device == Device::Cuda },
        };
        let (executable, regions) = on_large_stack(|| {
            let compiled = catch_panic(|| Executable::new(&self.program, engine, partner, limited));
            let failed =
                |cause| Error::internal(format!("cannot build `{}`: {cause}", self.program.name));
            compiled.map_err(failed)?.map_err(Error::from_failure)
        })?;
        self.compilations.fetch_add(1, Ordering::Relaxed);
        let regions = regions.into_iter().map(|program| Region {
            function: Function::new(program, "", self.disabled, Vec::new()),
            variants: Mutex::default(),
        });
        Ok(Compiled { executable, regions: regions.collect() })
    }

    pub(super) fn describe_host_code(self: &Arc<Self>, obstacle: &Error) -> Result<String, Error> {
        let Compiled { executable, regions } = self.host_executable(Engine::Compiled)?;
        let mut text = match executable.is_compiled() {
            true => format!("native code on the host, with {} regions in XLA", regions.len()),
            false => "interpreted on the host, since a gradient is not one XLA module".to_owned(),
        };
        if executable.threaded_loops() > 0 {
            let _ = write!(text, ", and {} loops on several threads", executable.threaded_loops());
        }
        for need in &self.program.host_needs {
            let site = need.site.map(|site| &self.program.sites[site.index()]);
            let place = site.map(|it| format!(" in {} at {}:{}", it.function, it.file, it.line));
            let line = format!("\n  {}{}", need.reason, place.unwrap_or_default());
            text += if text.contains(&line) { "" } else { &line };
        }
        if self.program.host_needs.is_empty() {
            let place = obstacle.trace().first().map(|it| format!(" in {it}"));
            let _ = write!(text, "\n  {}{}", obstacle.message(), place.unwrap_or_default());
        }
        Ok(text)
    }

    pub(super) fn run_on_host(
        self: &Arc<Self>,
        mut arguments: Arguments,
        engine: Engine,
        state: &mut State,
    ) -> Result<Results, Error> {
        let leaves = arguments.leaves.iter().zip(&self.program.parameters);
        let data = leaves.map(|(leaf, parameter)| leaf.to_datum(parameter.value_type));
        let call =
            Call { arguments: data.collect::<Result<_, _>>()?, ties: arguments.ties.0.clone() };
        let outcome = self.run_host_code(call, engine, state)?;
        self.finish(outcome, &mut arguments.leaves)
    }

    fn run_host_code(
        self: &Arc<Self>,
        call: Call,
        engine: Engine,
        state: &mut State,
    ) -> Result<Outcome, Error> {
        let Compiled { executable, regions } = self.host_executable(engine)?;
        let limits = Limits::current().unwrap_or_default();
        let mut caller = Caller::new(regions, limits, !self.disabled.contains(Pass::Lapack));
        let outcome = executable.run(call, state, &mut caller);
        if self.program.state != StateUse::None {
            caller.services.keep_files_open();
        }
        let written = caller.services.finish().map_err(Stop::Thrown);
        outcome.and_then(|outcome| written.map(|()| outcome)).map_err(|stop| match stop {
            Stop::Thrown(failure) => Error::from_failure(failure),
            Stop::Aborted => caller.error.unwrap_or_else(|| Error::internal("a run has stopped")),
        })
    }

    /// Changes either all of the arguments or none.
    fn finish(&self, outcome: Outcome, leaves: &mut [Leaf]) -> Result<Results, Error> {
        let result =
            |datum: &Option<Datum>| datum.as_ref().map_or(Ok(Value::UNDEFINED), Value::from_datum);
        let results = outcome.results.iter().map(result).collect::<Result<_, _>>()?;
        let mut buffers = Vec::new();
        for (parameter, datum) in &outcome.mutated {
            buffers.push(datum::on_device(datum)?);
            if let Leaf::HostMut(array) = &mut leaves[*parameter] {
                if datum.size.as_deref() != Some(array.size()) {
                    let name = &self.program.name;
                    let message = format!(
                        "`{name}` resizes a vector that it borrows from an ndarray; pass a `DeviceArray`"
                    );
                    return Err(Error::new(ErrorKind::ArgumentError, message));
                }
                array.download(Backend::global()?, &buffers[buffers.len() - 1])?;
            }
        }
        for ((parameter, _), buffer) in outcome.mutated.iter().zip(buffers) {
            match &mut leaves[*parameter] {
                Leaf::HostMut(array) => array.write_back(),
                Leaf::DeviceMut(old) => **old = buffer,
                Leaf::Scalar(..) | Leaf::Device(_) | Leaf::Host(_) | Leaf::Absent => {}
            }
        }
        Ok(Results::new(results, Ties(outcome.ties)))
    }

    /// Runs a region as a module, unless its sizes show that it is none.
    fn run_for_host_code(self: &Arc<Self>, call: Call, is_offered: bool) -> Result<Outcome, Error> {
        let mut values =
            call.arguments.iter().map(Value::from_datum).collect::<Result<Vec<_>, _>>()?;
        let mut arguments = Arguments::default();
        arguments.values_mut(&mut values);
        arguments.ties = Ties(call.ties.clone());
        let slot = match self.place(&arguments) {
            Ok(Placement::Device(slot)) => slot,
            Err(error) if !(is_offered && error.kind() == ErrorKind::NotCompiled) => {
                return Err(error);
            }
            _ => return self.run_host_code(call, Engine::WithoutRegions, &mut State::default()),
        };
        let specialization = slot.outcome()?;
        let mut results = specialization.run(arguments)?;
        let mutated = specialization
            .mutated_parameters()
            .map(|at| Ok(values[at].to_datum()?.map(|it| (at, it))));
        Ok(Outcome {
            mutated: mutated.filter_map(Result::transpose).collect::<Result<_, Error>>()?,
            ties: std::mem::take(&mut results.ties).0,
            results: results.into_values().iter().map(Value::to_datum).collect::<Result<_, _>>()?,
        })
    }
}

/// What one run sees of this thread.
struct Caller<'a> {
    regions: &'a [Region],
    visits: Vec<Visits>,
    limits: Limits,
    services: host::Services,
    may_use_lapack: bool,
    /// Why the run was stopped.
    error: Option<Error>,
}

impl<'a> Caller<'a> {
    fn new(regions: &'a [Region], limits: Limits, may_use_lapack: bool) -> Self {
        let (visits, services) = (vec![Visits::default(); regions.len()], Default::default());
        Self { regions, visits, limits, services, may_use_lapack, error: None }
    }

    /// Julia code may catch only what Julia would have thrown.
    fn stop(&mut self, error: Error) -> Stop {
        match error.to_failure() {
            Some(failure) => Stop::Thrown(failure),
            None => {
                self.error = Some(error);
                Stop::Aborted
            }
        }
    }
}

impl Environment for Caller<'_> {
    fn stream(
        &mut self,
        call: HostCall,
        values: Vec<Datum<'static>>,
    ) -> Result<Option<Vec<Datum<'static>>>, Stop> {
        self.services.hand_over_writes();
        let answer = self.limits.check().and_then(|()| host::answer_host_code(call, values));
        answer.map_err(|error| self.stop(error))
    }

    fn ask(&mut self, service: &str, arguments: &[Given]) -> Result<Result<Reply, String>, Stop> {
        self.services.answer(service, arguments).map_err(|error| self.stop(error))
    }

    fn run_region(&mut self, used: RegionUse, call: Call) -> Result<Outcome, Stop> {
        let RegionUse { index, is_offered, shared_cells } = used;
        let (region, engine) = (&self.regions[index], Engine::WithoutRegions);
        let passing = self.visits[index].count(&region.function.program, &call);
        let run = || {
            let exact = region.variant(shared_cells.clone(), Vec::new())?;
            let is_complete =
                || exact.host_executable(engine).is_ok_and(|it| it.executable.is_complete());
            match passing {
                None => exact.run_for_host_code(call, is_offered),
                Some(Passing { suits_host: true, .. }) if is_complete() => {
                    exact.run_host_code(call, engine, &mut State::default())
                }
                Some(Passing { lengths, .. }) => {
                    region.variant(shared_cells, lengths)?.run_for_host_code(call, is_offered)
                }
            }
        };
        run().map_err(|error| self.stop(error))
    }

    fn fetch(&mut self, array: &Remote) -> Result<Vec<u8>, Stop> {
        datum::download(array).map_err(|error| self.stop(error))
    }

    fn send(&mut self, array: &Datum) -> Result<Remote, Stop> {
        Ok(datum::on_device(array).map_err(|error| self.stop(error))?)
    }

    fn has_lapack(&mut self) -> Result<bool, Stop> {
        Ok(self.may_use_lapack && lapack::is_preferred().map_err(|error| self.stop(error))?)
    }

    fn call_lapack(
        &mut self,
        routine: &str,
        written: &mut [&mut [u8]],
        read: &[&[u8]],
    ) -> Result<(), Stop> {
        let call = |()| Ok(pjrt::lapack::call(routine, written, read)?);
        lapack::require().and_then(call).map_err(|error| self.stop(error))
    }

    fn random_state(&mut self) -> u64 {
        random::STATE.get()
    }

    fn set_random_state(&mut self, state: u64) {
        random::STATE.set(state);
    }

    fn entropy(&mut self) -> u64 {
        random::entropy()
    }

    fn poll(&mut self, trips: i64) -> Result<i64, Stop> {
        self.limits.poll(trips).map_err(|error| self.stop(error))
    }

    fn helpers(&self, most: usize) -> Vec<Box<dyn Environment + Send>> {
        let helper = |_| -> Box<dyn Environment + Send> {
            Box::new(Caller::new(&[], Limits::new(), self.may_use_lapack))
        };
        (0..most.min(cores() - 1)).map(helper).collect()
    }

    fn has_room(&mut self, bytes: usize) -> bool {
        memory::check_room(Device::Cpu, bytes as u64).is_ok()
    }
}
