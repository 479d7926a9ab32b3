//! What a handle with an array of arrays, such as a vector of layers, asks of placement.

use julia_program::{HostNeed, Primitive, Program, Reason, Role};

use super::state::Draft;

pub fn differentiates_on_host(program: &Program) -> bool {
    !program.nestings.parameters.is_empty()
        && !program.host_needs.is_empty()
        && program.uses(|it| matches!(it, Primitive::Backward { .. }))
}

/// Such an array crosses as one, so an element that it holds twice would become two. Only host code
/// can see that, and throw. So if any entry could tell, all that could lose a tie become host code.
pub fn guard_ties(drafts: &mut [Draft]) {
    let could_tell = |program: &Program| {
        let sees_identity =
            |it: &HostNeed| matches!(it.reason, Reason::MutatesElement | Reason::ComparesElement);
        !program.nestings.parameters.is_empty() && program.host_needs.iter().any(sees_identity)
    };
    if !drafts.iter().any(|draft| could_tell(&draft.entry.program)) {
        return;
    }
    for program in drafts.iter_mut().map(|draft| &mut draft.entry.program) {
        let mut nested = program.nestings.parameters.iter();
        let changes = nested.any(|it| program.parameters[it.position].role == Role::Mutated);
        if program.host_needs.is_empty() && (changes || !program.nestings.results.is_empty()) {
            program.host_needs.push(HostNeed { reason: Reason::MayTieElements, site: None });
        }
    }
}
