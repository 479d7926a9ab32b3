//! Decides whether an entry is one module or host code, and which arguments host code writes to.

use rustc_hash::FxHashSet;

use super::call_graph::CallGraph;
use super::refusal::{self, Finding, Refusal};
use super::types::{SlotType, TypeId, Types};
use super::written::with_reshapes;
use super::{alias, analyse, cut, flow, mutation, set_roles};
use crate::{Action, ElementType, HostNeed, Operand, Primitive, Program, Reason, Slot};

/// Fills in the roles, the loops to unroll and `Program::host_needs`, and returns what neither back
/// end allows. The program must pass `verify`, and the error is a further rule that it breaks.
pub fn place(program: &mut Program) -> Result<Vec<Refusal>, String> {
    let found = analyse(program);
    if found.is_empty() {
        return Ok(found);
    }
    let need = |it: &Refusal| HostNeed { reason: it.kind, site: it.trace.last().copied() };
    program.host_needs = found.iter().map(need).collect();

    let (graph, types) = (CallGraph::new(program), Types::infer(program)?);
    let flows = flow::build(program, &graph);
    let aliases = alias::analyse(&flows, &graph);
    let mutation = mutation::analyse(&flows, &aliases, &graph, program.entry, true);
    // Nothing tracks which array is in which container, but two that may be one have one `TypeId`.
    let in_globals = with_reshapes(held_by_globals(program, &types), &flows, &types);
    let mut written = FxHashSet::default();
    let mut refused = mutation.findings;
    refused.retain(|it| it.refusal.kind == Reason::MutatesGlobal);
    for (path, mut finding) in mutation.element_writes {
        let target = types.of(finding.function, path.operand);
        let target = (0..path.depth).try_fold(target, |it, _| types.inside(it));
        written.extend(target);
        if target.is_some_and(|it| in_globals.contains(&it)) {
            (finding.refusal.kind, finding.refusal.cause) = (Reason::MutatesGlobal, None);
            refused.push(finding);
        }
    }
    let (entry, written) = (program.entry, with_reshapes(written, &flows, &types));
    set_roles(program, |slot, is_array| {
        let is_written_as_element = mutation.stored_parameters.contains(&slot)
            && written.contains(&types.of(entry, Operand::Slot(Slot(slot))));
        is_array && (is_written_as_element || mutation.mutated_parameters.contains(&slot))
    });
    Ok(refusal::report(&graph, refused.into_iter()))
}

pub(super) fn host_only_reason(action: &Action) -> Option<Reason> {
    match action {
        Action::Primitive(Primitive::Resize { .. }, _) => Some(Reason::Resizes),
        Action::Primitive(Primitive::Box { .. } | Primitive::Unbox { .. }, _) => {
            Some(Reason::References)
        }
        Action::Primitive(Primitive::Text(_), _) => Some(Reason::Strings),
        Action::Try { .. } | Action::Primitive(Primitive::Thrown | Primitive::Rethrow, _) => {
            Some(Reason::Catches)
        }
        _ => None,
    }
}

/// The statements that a device has no form of.
pub(super) fn host_only_steps(program: &Program, graph: &CallGraph) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &function in &graph.order {
        program.functions[function.index()].body.walk(&mut |statement| {
            findings.extend(host_only_reason(&statement.action).map(|kind| Finding {
                function,
                refusal: Refusal { kind, trace: Vec::from_iter(statement.site), cause: None },
            }));
        });
    }
    findings
}

/// The types of all that a global may hold in an array of arrays or in a box.
fn held_by_globals(program: &Program, types: &Types) -> FxHashSet<TypeId> {
    let (mut held, mut layouts) = (FxHashSet::default(), Vec::new());
    let within = |outer| std::iter::successors(Some(outer), |&it| types.inside(it));
    for &global in &program.globals {
        held.extend(types.results(global).flat_map(|result| within(result).skip(1)));
        for function in cut::reachable(&program.functions, &program.globals, global).0 {
            program.functions[function.index()].body.walk(&mut |statement| {
                if let Action::Primitive(Primitive::Box { .. }, parts) = &statement.action {
                    layouts.extend(parts.iter().map(|&part| types.of(function, part)));
                }
            });
        }
    }
    let is_box = |it: TypeId| types.get(it) == SlotType::Scalar(ElementType::U64);
    if program.globals.iter().flat_map(|&it| types.results(it)).flat_map(within).any(is_box) {
        held.extend(layouts.into_iter().flat_map(within));
    }
    held
}
