//! Keeps a loop whose sizes change at each trip from compiling a region at each trip.
//!
//! It counts within one call only, so no answer depends on the calls before.

use std::collections::HashMap;

use julia_native::{Call, Datum};
use julia_program::{Primitive, Program, Role};

use super::bounds::{Axis, Lengths};

/// So many combinations of sizes get a module of their own at once. Later ones get it at this visit.
const FIRST_SIZES: usize = 2;
const DESERVING_VISIT: usize = 3;

/// Beyond these counts of elements, host code would take longer than a compilation.
const MOST_TAPED_ELEMENTS: usize = 1 << 13;
const MOST_TRANSFORMED_ELEMENTS: usize = 1 << 18;

/// The same for the products of a convolution.
const MOST_TAPED_PRODUCTS: usize = 1 << 17;
const MOST_PRODUCTS: usize = 1 << 24;

/// An argument's size along an axis, or the bits of a number that decides a size.
type Sizes = Vec<(Axis, u128)>;

/// How often one call has run a region with each combination of sizes.
#[derive(Clone, Default)]
pub(super) struct Visits {
    first: Sizes,
    counts: HashMap<Sizes, usize>,
}

/// Sizes that do not deserve a module of their own.
pub(super) struct Passing {
    pub suits_host: bool,
    /// Those that differ from the first visit's.
    pub lengths: Lengths,
}

impl Visits {
    pub(super) fn count(&mut self, region: &Program, call: &Call) -> Option<Passing> {
        let mut sizes = Sizes::new();
        for (at, (argument, parameter)) in call.arguments.iter().zip(&region.parameters).enumerate()
        {
            let own = argument.size.iter().flatten().enumerate();
            sizes.extend(own.map(|(dimension, &size)| ((at, dimension), size as u128)));
            sizes.extend((parameter.role == Role::Static).then(|| ((at, 0), argument.bits())));
        }
        if self.counts.is_empty() {
            self.first.clone_from(&sizes);
        }
        let start = if self.counts.len() < FIRST_SIZES { DESERVING_VISIT } else { 1 };
        let visit = *self.counts.entry(sizes.clone()).and_modify(|it| *it += 1).or_insert(start);
        (visit < DESERVING_VISIT).then(|| Passing {
            suits_host: !outweighs_compilation(region, &call.arguments),
            lengths: changed_lengths(&self.first, sizes),
        })
    }
}

/// Axes that have changed by the same amount are taken to be one length. The shortest leads.
fn changed_lengths(first: &Sizes, sizes: Sizes) -> Lengths {
    let pairs = sizes.into_iter().zip(first).filter(|(now, then)| now != *then);
    let mut changed: Vec<_> = pairs.map(|(now, then)| (now, now.1.wrapping_sub(then.1))).collect();
    changed.sort_by_key(|&((axis, size), change)| (change, size, axis));
    let alike = changed.chunk_by(|a, b| a.1 == b.1);
    let mut lengths: Lengths = alike.map(|axes| axes.iter().map(|it| it.0.0).collect()).collect();
    lengths.sort();
    lengths
}

fn outweighs_compilation(region: &Program, arguments: &[Datum]) -> bool {
    let counts = || arguments.iter().map(Datum::count);
    let largest = counts().max().unwrap_or_default();
    let others = counts().sum::<usize>() - largest;
    let (elements, products) = match region.uses(|it| matches!(it, Primitive::Backward { .. })) {
        true => (MOST_TAPED_ELEMENTS, MOST_TAPED_PRODUCTS),
        false if region.uses(|it| *it == Primitive::Fourier) => {
            (MOST_TRANSFORMED_ELEMENTS, MOST_PRODUCTS)
        }
        false => (usize::MAX, MOST_PRODUCTS),
    };
    // At most, each element of an image meets each weight.
    largest + others > elements
        || region.uses(|it| *it == Primitive::Convolution)
            && largest.saturating_mul(others) > products
}
