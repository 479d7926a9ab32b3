//! Runs a typed program on the host, and hands its regions to the device.
//!
//! This crate is an implementation detail of `julia-xla`, which is the one to depend on. Its
//! interface may change in any release.
//!
//! `translate` inlines calls and expands array operations into `code`, which has only scalar steps.
//! `optimize` rewrites that and `jit` compiles it with Cranelift, or `interpreter` runs it as it is,
//! with a tape for gradients. Both keep their values on the `heap` of one `run`, and ask its `services` for the rest.

mod algebra;
mod big;
mod code;
mod environment;
#[allow(unsafe_code)]
mod interpreter;
#[allow(unsafe_code)]
mod jit;
#[allow(unsafe_code)]
mod memory;
mod optimize;
#[allow(unsafe_code)]
mod run;
mod translate;

use std::sync::Arc;

use julia_program::analysis::{Regions, Types, independence, outline_threaded_loops, plan_regions};
use julia_program::{Failure, Program};

pub use environment::{Call, Datum, Environment, Given, Outcome, RegionUse, Remote, Reply, Stop};
pub use run::State;

use code::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Engine {
    /// Machine code, unless a gradient needs the interpreter's tape.
    Compiled,
    /// The same with no regions, so that any gradient needs the tape.
    WithoutRegions,
    /// With no regions either.
    Interpreted,
}

/// What runs the regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partner {
    /// It shares the host's memory, so copies are cheap.
    Cpu,
    /// Arrays stay there until host code looks into them.
    Accelerator { takes_all_array_work: bool },
}

/// A program that is ready to run, for arguments of any sizes.
pub struct Executable {
    compiled: Arc<Compiled>,
}

struct Compiled {
    machine_code: Option<jit::MachineCode>,
    code: Code,
}

impl Executable {
    /// Also gives the regions, in the order in which [`Environment::run_region`] numbers them. With
    /// `polls`, loops and recursive calls ask the environment for leave to go on.
    pub fn new(
        program: &Program,
        engine: Engine,
        partner: Partner,
        polls: bool,
    ) -> Result<(Self, Vec<Program>), Failure> {
        let outlined = outline_threaded_loops(program);
        let (program, loops) = outlined.as_ref().map_or((program, &[][..]), |it| (&it.0, &it.1));
        let types = Types::infer(program).map_err(|why| Failure::internal(&why))?;
        let wanted = match (engine, partner) {
            (Engine::WithoutRegions | Engine::Interpreted, _) => Regions::None,
            (_, Partner::Accelerator { takes_all_array_work: true }) => Regions::AllArrayWork,
            _ => Regions::Heavy,
        };
        let plan = plan_regions(program, &types, wanted, loops);
        let leaves_arrays = partner != Partner::Cpu && !plan.regions.is_empty();
        let is_compiled = engine != Engine::Interpreted && !plan.needs_tape;
        let options = translate::Options { is_compiled, polls, leaves_arrays };
        let shared = loops.iter().filter(|_| is_compiled && !polls);
        let shared = shared
            .filter_map(|&id| Some((id, independence(program, &types, &plan, id)?)))
            .collect();
        let (mut code, regions) = translate::translate(program, &types, plan, shared, options);
        let compile = || {
            jit::compile(optimize::optimize(std::mem::take(&mut code.functions)), &code.threaded)
        };
        let machine_code = is_compiled.then(compile).transpose();
        let machine_code = machine_code.map_err(|why| Failure::internal(&why))?;
        Ok((Self { compiled: Arc::new(Compiled { machine_code, code }) }, regions))
    }

    pub fn is_compiled(&self) -> bool {
        self.compiled.machine_code.is_some()
    }

    /// How many of its loops may run on several threads.
    pub fn threaded_loops(&self) -> usize {
        self.compiled.code.threaded.len()
    }

    /// If not, a run may throw for want of a derivative that only a module has.
    pub fn is_complete(&self) -> bool {
        self.compiled.code.is_complete
    }

    /// The arguments must have the types of the program's parameters. A program that resumes takes
    /// the state that one of the same block and engine has started, and any other a new one.
    pub fn run(
        &self,
        call: Call,
        state: &mut State,
        environment: &mut dyn Environment,
    ) -> Result<Outcome, Stop> {
        state.keep_alive(&self.compiled);
        run::execute(&self.compiled, call, state, environment)
    }
}
