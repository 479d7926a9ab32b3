//! Takes a program through staging, the passes and printing, in that order.

use super::Stager;
use super::entry::Outputs;
use super::errors::{ORDER, Stop};
use crate::differentiate::forget_rules;
use crate::graph::{parallel, verify};
use crate::program::Program;
use crate::tune::{steady_parameters, tune};
use crate::{
    Argument, Distribution, Failure, FailureKind, Input, Module, Options, Output, Parallelism,
    ieee, stablehlo,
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
    let mut unrolled = Vec::new();
    loop {
        let mut stager = Stager::new(program, options, &unrolled);
        let module = build(&mut stager, arguments);
        // A size that changes from trip to trip is no conflict in a loop that is unrolled.
        let conflicts = module.as_ref().is_err_and(|it| it.kind == FailureKind::SizeConflict);
        let mut resizing = stager.resizing;
        resizing.retain(|source| !unrolled.contains(source));
        if !conflicts || resizing.is_empty() {
            return module;
        }
        unrolled.extend(resizing);
    }
}

fn build(stager: &mut Stager, arguments: &[Argument]) -> Result<Module, Failure> {
    let program = stager.program;
    let parallelism =
        Parallelism::of(arguments).map_err(|why| stager.failure("ArgumentError", why))?;
    if let Some(Parallelism::Replicas(count)) = parallelism {
        stager.replicas.count = count;
    }
    let (mut inputs, mut outputs) = (Vec::new(), Outputs::default());
    let stop = stager.run(arguments, &mut inputs, &mut outputs).err();
    if let Some(stop) = stop {
        let unreachable = Stop::Throws(Failure::internal("the program neither returns nor throws"));
        for stop in [stop, unreachable] {
            if let Err(Stop::Fatal(failure)) = stager.settle(Err(stop)) {
                return Err(failure);
            }
        }
        outputs = Outputs {
            results: vec![Output::Undefined; program.results.len()],
            ..Outputs::default()
        };
    }
    let status = stager.status_output(&mut outputs)?;
    if stager.has_effects() {
        outputs.add(stager.status[ORDER]);
    }
    let host_sites = stager.host_sites(&mut inputs, &outputs.nodes, arguments)?;
    let can_fail = status.is_some() || inputs.iter().any(|input| input.0 == Input::Host);

    let input_of = |parameter| inputs.iter().position(|it| it.0 == Input::Parameter(parameter));
    let in_place = outputs.mutated.iter().filter(|_| !can_fail);
    let aliases: Vec<_> = in_place
        .filter(|&&(_, output)| stager.graph.count(outputs.nodes[output]) > 0)
        .filter_map(|&(parameter, output)| Some((input_of(parameter)?, output)))
        .collect();
    let mut module = Module {
        stablehlo: String::new(),
        outputs: outputs.nodes.iter().map(|&node| stager.graph.ty(node).clone()).collect(),
        inputs,
        results: outputs.results,
        ties: outputs.ties,
        mutated: outputs.mutated,
        donated: aliases.iter().map(|alias| alias.0).collect(),
        random_state: outputs.random_state,
        status,
        host_sites,
        ..Module::default()
    };
    // Restructuring forgets what was differentiated.
    let steady = steady_parameters(&stager.graph, &outputs.nodes, &module, program);
    forget_rules(&mut stager.graph, &mut outputs.nodes);
    // Each replica would decide for itself whether to batch a loop's trips.
    if stager.replicas.count == 1 || !stager.graph.communicates_in_loop(&outputs.nodes) {
        let work;
        (outputs.nodes, work) =
            parallel::restructure(&mut stager.graph, &outputs.nodes, stager.options);
        if stager.options.prefers_host && stager.has_users_loop && work.suits_host(&module) {
            let failure = stager.failure("ErrorException", "most of its work is in scalar loops");
            return Err(failure.of_kind(FailureKind::NeedsHost));
        }
    }
    module.distribution = parallelism.map(|it| Distribution::new(it, arguments, &module));
    if let Some(Distribution { parallelism: Parallelism::Replicas(_), inputs, .. }) =
        &module.distribution
    {
        let differ: Vec<_> = inputs.iter().map(|input| !input.is_replicated()).collect();
        outputs.nodes = stager.graph.in_lockstep(&outputs.nodes, &differ);
    }
    // Tuning copies expressions, and each copy has to round as the others do.
    if let Some(repaired) = ieee::repaired(&stager.graph, &outputs.nodes, stager.options.target) {
        (stager.graph, outputs.nodes) = repaired;
    }
    if module.distribution.is_none() {
        tune(&mut stager.graph, &mut outputs.nodes, &mut module, &steady, stager.options);
    }
    stager.suit_accelerator(&mut outputs.nodes)?;
    verify::verify(&stager.graph, &outputs.nodes).map_err(|broken| Failure::internal(&broken))?;
    let (options, graph) = (stager.options, &stager.graph);
    module.stablehlo = stablehlo::print(
        &program.name,
        &program.sites,
        options,
        graph,
        &module,
        &outputs.nodes,
        &aliases,
    );
    Ok(module)
}
