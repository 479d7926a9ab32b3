//! Takes a program through staging, the passes and printing, in that order.

use crate::differentiate::forget_rules;
use crate::graph::schedule::Schedule;
use crate::graph::verify::verify;
use crate::graph::{Graph, Node, Op};
use crate::passes::common::{ieee, lockstep, loops, processes};
use crate::passes::cpu::{self, Hoisted};
use crate::passes::plan::{
    Plan, counted_loops, in_place, messages, native_loops, partitioning, polling, shield,
};
use crate::passes::{Rewritten, accelerator};
use crate::print::stablehlo;
use crate::program::{Program, Site};
use crate::stage::{Draft, stage};
use crate::{
    Argument, Failure, FailureKind, Input, Module, Options, Parallelism, Pass, Preparation, Target,
    TensorType,
};

/// Builds the module for one combination of arguments, one for each of the program's parameters.
///
/// Fails if the program certainly throws, with nothing on the device that could fail first, or if
/// it is past our limits. Deep recursion needs a large stack: 256 MB is enough.
pub fn lower(
    program: &Program,
    arguments: &[Argument],
    options: &Options,
) -> Result<Module, Failure> {
    begin(program, arguments, options)?.finish(program, options)
}

/// A module after the steps that need its exact sizes.
pub(crate) struct Begun {
    pub code: Code,
    /// It has no text yet.
    pub module: Module,
    aliases: Vec<(usize, usize)>,
    /// For each parameter, whether work on it alone may be kept.
    pub steady: Vec<bool>,
}

pub(crate) fn begin(
    program: &Program,
    arguments: &[Argument],
    options: &Options,
) -> Result<Begun, Failure> {
    let Draft { graph, outputs, mut module, aliases, has_users_loop } =
        stage(program, arguments, options)?;
    let mut code = Code { graph, outputs };
    code.check("staging")?;
    // The passes forget what was differentiated.
    let steady = cpu::steady_parameters(&code.graph, &code.outputs, &module, program);
    code.run("forgetting rules", forget_rules)?;

    // For a module of replicas, which of its inputs differ between them.
    let differing: Option<Vec<_>> = match &module.distribution {
        Some(it) if matches!(it.parallelism, Parallelism::Replicas(_)) => {
            Some(it.inputs.iter().map(|it| !it.is_replicated()).collect())
        }
        _ => (options.processes > 1).then(|| vec![true; module.inputs.len()]),
    };
    // Each replica would decide for itself whether to batch a loop's trips.
    if differing.is_none() || !code.graph.communicates_in_loop(&code.outputs) {
        let work =
            code.run("loops", |graph, outputs| loops::restructure(graph, outputs, options))?;
        if options.prefers_host && has_users_loop && work.suits_host(&module) {
            let trace = code.graph.trace(code.graph.location, &program.sites);
            let why = "most of its work is in scalar loops";
            return Err(
                Failure::thrown("ErrorException", why, trace).of_kind(FailureKind::NeedsHost)
            );
        }
    }
    if options.target == Target::Cuda {
        // XLA cannot divide the kernel among devices.
        let is_whole = module.distribution.as_ref().is_none_or(|it| it.partitions() == 1);
        let has_kernel = options.has_attention_kernel && is_whole;
        code.rewrite("attention", |graph, outputs| {
            accelerator::with_attention_settled(graph, outputs, has_kernel)
        })?;
    }
    if options.target == Target::Cpu
        && module.distribution.is_none()
        && options.runs(Pass::Routines)
    {
        code.rewrite("softmax marks", cpu::mark_softmaxes)?;
    }
    if let Some(differing) = differing {
        code.run("lockstep", |graph, outputs| lockstep::enforce(graph, outputs, &differing))?;
    }
    if options.processes > 1 {
        let index = module.inputs.len();
        module.inputs.push((Input::Process, TensorType::WORD));
        code.rewrite("messages", |graph, outputs| processes::as_messages(graph, outputs, index))?;
    }
    Ok(Begun { code, module, aliases, steady })
}

impl Begun {
    pub(crate) fn finish(self, program: &Program, options: &Options) -> Result<Module, Failure> {
        let Self { mut code, mut module, aliases, steady } = self;
        module.has_lookup = has_lookup(&code);
        code.rewrite("softmaxes", cpu::replace_softmaxes)?;
        // The passes for the CPU copy expressions, and each copy has to round as the others do.
        code.rewrite("ieee", |graph, outputs| ieee::repaired(graph, outputs, options.target))?;

        match options.target {
            Target::Cpu if module.distribution.is_some() => {}
            Target::Cpu => tune_for_cpu(&mut code, &mut module, &steady, options)?,
            Target::Cuda => {
                accelerator::accept(&code.graph, &code.outputs, &program.sites, options)?
            }
            Target::Tpu => {
                code.rewrite("narrowing", accelerator::with_narrow_comparisons)?;
                accelerator::accept(&code.graph, &code.outputs, &program.sites, options)?;
                code.rewrite("long products", accelerator::without_long_products)?;
            }
        }
        let is_lapack = |node| matches!(code.graph.op(node), Op::Lapack { .. });
        module.calls_lapack = code.graph.ancestors(&code.outputs).into_iter().any(is_lapack);
        module.stablehlo = code.print(&program.name, &program.sites, &module, &aliases, options)?;
        Ok(module)
    }
}

fn has_lookup(Code { graph, outputs }: &Code) -> bool {
    let is_lookup =
        |&it: &Node| matches!(graph.op(it), Op::Take(_)) && graph.element(it).is_float();
    let lookups = graph.ancestors(outputs).into_iter().filter(is_lookup);
    let indices: Vec<_> = lookups.map(|it| graph.operands(it)[1]).collect();
    graph.ancestors(&indices).into_iter().any(|it| {
        matches!(graph.op(it), Op::Input(_))
            && graph.element(it).is_integer()
            && graph.count(it) > 1
    })
}

/// Hoisted work gives the module further inputs.
fn tune_for_cpu(
    code: &mut Code,
    module: &mut Module,
    steady: &[bool],
    options: &Options,
) -> Result<(), Failure> {
    if options.runs(Pass::BatchSplitting) {
        code.rewrite("batch splitting", cpu::split_batches)?;
    }
    if options.runs(Pass::Routines) {
        code.rewrite("sines", cpu::replace_sines)?;
    }
    let mut hoister = cpu::Hoister::new(&mut module.inputs, steady, options);
    code.rewrite("kernels", |graph, outputs| cpu::tuned(graph, outputs, &mut hoister, options))?;
    // That makes products too.
    if let Some(panel_bytes) = options.panel_bytes() {
        code.rewrite("products", |graph, outputs| {
            cpu::replace_products(graph, outputs, &mut hoister, panel_bytes)
        })?;
        code.rewrite("epilogues", cpu::fuse_epilogues)?;
    }
    module.preparations = hoister.work.into_iter().map(preparation).collect::<Result<_, _>>()?;
    Ok(())
}

fn preparation(work: Hoisted) -> Result<Preparation, Failure> {
    let Hoisted { parameter, argument, graph, output, is_optional } = work;
    let result = graph.ty(output).clone();
    let module = Module {
        inputs: vec![(Input::Parameter(0), argument.clone())],
        outputs: vec![result.clone()],
        ..Module::default()
    };
    let code = Code { graph, outputs: vec![output] };
    let stablehlo = code.print("preparation", &[], &module, &[], &Options::default())?;
    Ok(Preparation { parameter, stablehlo, argument, result, is_optional })
}

/// What one pass hands to the next.
pub(crate) struct Code {
    pub graph: Graph,
    pub outputs: Vec<Node>,
}

impl Code {
    /// Runs a pass that works within the graph.
    fn run<T>(
        &mut self,
        name: &str,
        pass: impl FnOnce(&mut Graph, &mut Vec<Node>) -> T,
    ) -> Result<T, Failure> {
        let found = pass(&mut self.graph, &mut self.outputs);
        self.check(name).map(|()| found)
    }

    /// Runs a pass that builds a new graph.
    fn rewrite(
        &mut self,
        name: &str,
        pass: impl FnOnce(&Graph, &[Node]) -> Rewritten,
    ) -> Result<(), Failure> {
        let Some((graph, outputs)) = pass(&self.graph, &self.outputs) else { return Ok(()) };
        *self = Self { graph, outputs };
        self.check(name)
    }

    /// In tests, blames a broken graph on the step that made it.
    pub fn check(&self, step: &str) -> Result<(), Failure> {
        if cfg!(feature = "verify-passes") { self.verify(step) } else { Ok(()) }
    }

    fn verify(&self, step: &str) -> Result<(), Failure> {
        verify(&self.graph, &self.outputs)
            .map_err(|broken| Failure::internal(&format!("after {step}, {broken}")))
    }

    /// Plans the module for the finished graph, and prints it.
    fn print(
        &self,
        name: &str,
        sites: &[Site],
        module: &Module,
        aliases: &[(usize, usize)],
        options: &Options,
    ) -> Result<String, Failure> {
        self.verify("the passes")?;
        let (graph, outputs) = (&self.graph, &self.outputs[..]);
        let schedule = Schedule::new(graph, outputs);
        let plan = Plan {
            ordering: in_place::plan(graph, &schedule, outputs),
            native_loops: native_loops::plan(graph, &schedule, module, options),
            polling: polling::plan(graph, &schedule, module, options),
            message_carriers: messages::plan(graph, &schedule, options),
            trips: counted_loops::plan(graph, &schedule, options),
            shielded: shield::plan(graph, &schedule, options.target),
            partitioning: partitioning::plan(graph, &schedule, outputs, module),
            schedule,
            precision: options.precision,
        };
        Ok(stablehlo::print(name, sites, graph, &plan, module, outputs, aliases))
    }
}
