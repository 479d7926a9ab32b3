//! The leaves of a handle that are one array in Julia. Each has its own buffer, with equal bits.

use crate::backend::Buffer;
use crate::call::Value;
use crate::element::with_rust_type;
use crate::{Element, Error};

/// Each leaf that repeats an earlier one, in order, with the first that holds its array.
#[derive(Clone, Default)]
pub(crate) struct Ties(pub Vec<(usize, usize)>);

impl Ties {
    /// All the leaves that hold this one's array, in order.
    pub(super) fn group(&self, leaf: usize) -> impl Iterator<Item = usize> {
        let first = self.0.iter().find(|tie| tie.0 == leaf).map_or(leaf, |tie| tie.1);
        let others = self.0.iter().filter(move |tie| tie.1 == first).map(|tie| tie.0);
        std::iter::once(first).chain(others)
    }

    /// Parts the leaves to which a load has given different contents.
    pub(super) fn keep_equal(&mut self, leaves: &[Value]) -> Result<(), Error> {
        let former = std::mem::take(self);
        for &(leaf, _) in &former.0 {
            for other in former.group(leaf).take_while(|&other| other < leaf) {
                if let (Some(a), Some(b)) = (leaves[leaf].buffer(), leaves[other].buffer())
                    && with_rust_type!(a.tensor_type().element, have_equal_bits(a, b))?
                {
                    self.0.push((leaf, other));
                    break;
                }
            }
        }
        Ok(())
    }
}

fn have_equal_bits<T: Element>(a: &Buffer, b: &Buffer) -> Result<bool, Error> {
    let bits = |buffer: &Buffer| Ok(buffer.to_vec()?.into_iter().map(T::to_bit_pattern));
    bits(a).and_then(|a| Ok(a.eq(bits(b)?)))
}
