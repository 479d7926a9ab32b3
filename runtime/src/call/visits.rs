//! Keeps a loop whose sizes change at each trip from compiling its gradient at each trip.
//!
//! It counts within one call only, so no answer depends on the calls before.

use std::collections::HashMap;

use julia_native::{Call, Datum};
use julia_program::{Primitive, Program, Role};

/// So many combinations of sizes get a module at once. Later ones get it at this visit.
const FIRST_SIZES: usize = 2;
const DESERVING_VISIT: usize = 3;

/// With more elements in its arguments, a tape would take longer than a compilation.
const MOST_TAPED_ELEMENTS: usize = 8192;

/// How often one call has run a region with each combination of sizes.
#[derive(Clone, Default)]
pub(super) struct Visits(HashMap<Vec<u128>, usize>);

impl Visits {
    pub(super) fn is_worth_a_module(&mut self, region: &Program, call: &Call) -> bool {
        let mut key = Vec::new();
        for (argument, parameter) in call.arguments.iter().zip(&region.parameters) {
            key.extend(argument.size.iter().flatten().map(|&size| size as u128));
            key.extend((parameter.role == Role::Static).then(|| argument.bits()));
        }
        let first = if self.0.len() < FIRST_SIZES { DESERVING_VISIT } else { 1 };
        let visit = *self.0.entry(key).and_modify(|visits| *visits += 1).or_insert(first);
        let elements = |it: &Datum| it.bytes.len() / it.element.bytes();
        visit >= DESERVING_VISIT
            || call.arguments.iter().map(elements).sum::<usize>() > MOST_TAPED_ELEMENTS
            || region.uses(|it| matches!(it, Primitive::Convolution | Primitive::Fourier))
    }
}
