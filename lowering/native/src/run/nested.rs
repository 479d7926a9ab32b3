//! Splits and joins a handle's arrays of arrays, each of which crosses as one array.

use julia_program::ElementType;
use rustc_hash::FxHashSet;

use super::{Attempt, Run};
use crate::Datum;
use crate::code::Class;
use crate::memory::{Array, Contents};

const RAGGED: &str = "a handle cannot hold an array whose elements have arrays of different sizes; \
                      keep such layers in a tuple, as `Chain(layers...)` does";
const TIED: &str = "a handle cannot hold an array in two places if one is in an array of layers; \
                    `copy` it, or keep the layers in a tuple, as `Chain(layers...)` does";

impl Run<'_> {
    /// `ranks` are those of the levels, from the outermost.
    pub(super) fn split(&mut self, mut datum: Datum, ranks: &[usize]) -> Attempt<Array> {
        if let Some(copy) = datum.remote.take() {
            datum.bytes = self.download(&copy)?.into();
        }
        self.split_level(datum.element, &datum.size.unwrap_or_default(), &datum.bytes, ranks)
    }

    fn split_level(
        &mut self,
        element: ElementType,
        size: &[usize],
        bytes: &[u8],
        ranks: &[usize],
    ) -> Attempt<Array> {
        let [rank, _, ..] = *ranks else {
            let array = self.new_array(Class::Scalar(element), size, Contents::Any)?;
            array.fill(bytes, element.bytes());
            return Ok(array);
        };
        let (inner, own) = size.split_at(size.len() - rank);
        let array = self.new_array(Class::Reference, own, Contents::Zeros)?;
        let stride = inner.iter().product::<usize>() * element.bytes();
        for position in 0..array.len() {
            let part = &bytes[position * stride..][..stride];
            array.put(position, self.split_level(element, inner, part, &ranks[1..])?.address());
        }
        Ok(array)
    }

    /// The inverse of `split`.
    pub(super) fn join(
        &mut self,
        array: Array,
        element: ElementType,
        ranks: &[usize],
    ) -> Attempt<Datum<'static>> {
        let (mut size, mut bytes) = (Vec::new(), Vec::new());
        let levels = levels(array, ranks.len());
        for (level, &rank) in levels.iter().zip(ranks) {
            let own = level.first().map_or(vec![0; rank], |it| it.sizes(rank));
            if level.iter().any(|it| it.sizes(rank) != own) {
                return Err(self.throw("ArgumentError", RAGGED));
            }
            size.splice(..0, own);
        }
        for array in levels.last().into_iter().flatten() {
            self.bring(array.header().storage)?;
            bytes.extend(array.to_bytes(element.bytes()));
        }
        Ok(Datum::new(element, Some(size), bytes))
    }

    /// Throws if joining would lose a tie among these arrays, which come with their counts of levels.
    pub(super) fn require_untied(&mut self, mut leaves: Vec<(Array, usize)>) -> Attempt<()> {
        let mut seen = FxHashSet::default();
        // A tie between whole leaves is kept.
        leaves.retain(|(array, _)| seen.insert(array.header().storage));
        let inner =
            leaves.into_iter().flat_map(|(it, depth)| levels(it, depth).into_iter().skip(1));
        let mut elements = inner.flatten().filter(|it| it.len() > 0);
        match elements.all(|it| seen.insert(it.header().storage)) {
            true => Ok(()),
            false => Err(self.throw("ArgumentError", TIED)),
        }
    }
}

/// The array, its elements, and theirs, down to the arrays of numbers.
fn levels(array: Array, depth: usize) -> Vec<Vec<Array>> {
    // SAFETY: the elements of each level but the last are arrays.
    let elements = |&it: &Array| (0..it.len()).map(move |at| unsafe { Array::at(it.get(at)) });
    let mut levels = vec![vec![array]];
    while levels.len() < depth {
        levels.push(levels[levels.len() - 1].iter().flat_map(elements).collect());
    }
    levels
}
