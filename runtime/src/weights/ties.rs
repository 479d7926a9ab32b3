//! The leaves of a handle that are one array in Julia. Each has its own buffer, with equal bits.

use crate::Error;
use crate::call::Value;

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
                    && a.to_bytes()? == b.to_bytes()?
                {
                    self.0.push((leaf, other));
                    break;
                }
            }
        }
        Ok(())
    }
}
