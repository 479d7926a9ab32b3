//! Decides whether an entry is one module or host code, and which arguments host code writes to.

use super::call_graph::CallGraph;
use super::refusal::{Finding, Refusal};
use super::state::Writes;
use super::types::Types;
use super::{analyse, set_roles};
use crate::{Action, HostNeed, Operand, Primitive, Program, Reason, Slot};

/// Fills in the roles, the loops to unroll and `Program::host_needs`, and says whether the program
/// may write to a global. It must pass `verify`, and the error is a further rule that it breaks.
pub fn place(program: &mut Program) -> Result<bool, String> {
    let found = analyse(program);
    if found.is_empty() {
        return Ok(false);
    }
    let need = |it: &Refusal| HostNeed { reason: it.kind, site: it.trace.last().copied() };
    program.host_needs = found.iter().map(need).collect();

    let (entry, types) = (program.entry, Types::infer(program)?);
    let Writes { mutation, elements, globals } = Writes::new(program, &types);
    set_roles(program, |slot, is_array| {
        let levels = types.levels(types.of(entry, Operand::Slot(Slot(slot))));
        // The inner arrays of a handle are elements from the start.
        let mut stored = levels.skip(usize::from(!mutation.stored_parameters.contains(&slot)));
        let is_written_as_element = stored.any(|it| elements.contains(&it));
        is_array && (is_written_as_element || mutation.mutated_parameters.contains(&slot))
    });
    Ok(!globals.is_empty())
}

pub(super) fn host_only_reason(action: &Action) -> Option<Reason> {
    match action {
        Action::Primitive(Primitive::Resize { .. }, _) => Some(Reason::Resizes),
        Action::Primitive(
            Primitive::Box { .. } | Primitive::Unbox { .. } | Primitive::Address,
            _,
        ) => Some(Reason::References),
        Action::Primitive(Primitive::Text(_), _) => Some(Reason::Strings),
        Action::Primitive(Primitive::Big(_), _) => Some(Reason::BigNumbers),
        Action::Primitive(Primitive::Ask { has_effects, .. }, _) => {
            Some(if *has_effects { Reason::System } else { Reason::Strings })
        }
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
                refusal: Refusal { kind, trace: Vec::from_iter(statement.site) },
            }));
        });
    }
    findings
}
