//! Hands arrays to LAPACK, which the environment has.

use std::slice;

use julia_program::ElementType;

use super::{Attempt, Run};
use crate::code::Class;
use crate::memory::{Array, Contents};

impl Run<'_> {
    /// Replaces the first `written` words with the results.
    ///
    /// # Safety
    /// `words` starts with an array of each of `elements`, which the stack or the roots hold too.
    pub(super) unsafe fn call_lapack(
        &mut self,
        routine: &str,
        written: usize,
        elements: &[ElementType],
        words: &mut [u64],
    ) -> Attempt<()> {
        self.collect_if_due()?;
        // SAFETY: see above.
        let mut arrays: Vec<_> =
            words[..elements.len()].iter().map(|&word| unsafe { Array::at(word) }).collect();
        for at in 0..written {
            let (source, class) = (arrays[at], Class::Scalar(elements[at]));
            arrays[at] = self.new_array(class, &source.own_sizes(), Contents::Any)?;
            arrays[at].take(0, source, 0, source.len());
            words[at] = arrays[at].address();
        }
        if arrays.iter().any(|array| array.len() == 0) {
            return Ok(());
        }
        if self.has_wide_values {
            return self.call_on_copies(routine, written, elements, &arrays);
        }
        let bytes = |array: &Array| array.len() * array.width();
        // SAFETY: these are their elements, and those that are written have just been made.
        let (mut targets, sources): (Vec<_>, Vec<_>) = unsafe {
            let target = |it: &Array| slice::from_raw_parts_mut(it.element(0), bytes(it));
            let source = |it: &Array| slice::from_raw_parts(it.element(0), bytes(it));
            let (targets, sources) = arrays.split_at(written);
            (targets.iter().map(target).collect(), sources.iter().map(source).collect())
        };
        let outcome = self.environment.call_lapack(routine, &mut targets, &sources);
        outcome.map_err(|stop| self.halt(stop))
    }

    /// The interpreter's elements are not side by side.
    fn call_on_copies(
        &mut self,
        routine: &str,
        written: usize,
        elements: &[ElementType],
        arrays: &[Array],
    ) -> Attempt<()> {
        let mut copies: Vec<_> =
            arrays.iter().zip(elements).map(|(it, element)| it.to_bytes(element.bytes())).collect();
        let (targets, sources) = copies.split_at_mut(written);
        let mut targets: Vec<_> = targets.iter_mut().map(Vec::as_mut_slice).collect();
        let sources: Vec<_> = sources.iter().map(Vec::as_slice).collect();
        let outcome = self.environment.call_lapack(routine, &mut targets, &sources);
        outcome.map_err(|stop| self.halt(stop))?;
        for (at, bytes) in targets.iter().enumerate() {
            arrays[at].fill(bytes, elements[at].bytes());
        }
        Ok(())
    }
}
