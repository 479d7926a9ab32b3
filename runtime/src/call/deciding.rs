//! Finds the scalar arguments that choose between arrays of different sizes.
//!
//! Whether `flag ? a : b` has one size or two shows only once the sizes of the arguments are known.
//! So `flag` joins the key of the cache only after graph building has failed without it.

use julia_lowering::Argument;
use julia_program::{ElementType, Scalar};

/// `key` with these parameters known. `values` has the value of each `Bool` or integer argument.
pub(super) fn reveal(
    key: &[Argument],
    values: &[Option<Scalar>],
    parameters: &[usize],
) -> Vec<Argument> {
    let mut key = key.to_vec();
    for &parameter in parameters {
        key[parameter] = values[parameter].map_or(Argument::Scalar, Argument::Static);
    }
    key
}

/// As few parameters as settle the sizes, preferring a `Bool`, which has only two values.
pub(super) fn parameters(
    key: &[Argument],
    values: &[Option<Scalar>],
    sizes_conflict: impl Fn(&[Argument]) -> bool,
) -> Option<Vec<usize>> {
    let is_hidden = |&at: &usize| key[at] == Argument::Scalar && values[at].is_some();
    let mut needed: Vec<_> = (0..key.len()).filter(is_hidden).collect();
    if needed.is_empty() || sizes_conflict(&reveal(key, values, &needed)) {
        return None;
    }
    needed.sort_by_key(|&at| values[at].map(|value| value.element) == Some(ElementType::Bool));
    for candidate in needed.clone() {
        let others: Vec<_> = needed.iter().copied().filter(|&at| at != candidate).collect();
        if !others.is_empty() && !sizes_conflict(&reveal(key, values, &others)) {
            needed = others;
        }
    }
    Some(needed)
}
