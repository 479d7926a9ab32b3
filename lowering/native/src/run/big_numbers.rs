//! Carries big numbers between the heap and their operations.

use julia_program::ElementType;

use super::{Attempt, Run};
use crate::big::{self, Argument, Fault};
use crate::code::Class;
use crate::memory::{Array, Contents};

impl Run<'_> {
    /// Gives the address of the resulting vector.
    ///
    /// # Safety
    /// The inputs have these classes, and each reference is to a vector of words.
    pub(super) unsafe fn compute_big(
        &mut self,
        position: usize,
        classes: &[Class],
        inputs: &[u64],
    ) -> Attempt<u64> {
        let mut copies = [const { Vec::new() }; big::MOST_ARGUMENTS];
        let mut arguments = [Argument::Signed(0); big::MOST_ARGUMENTS];
        for (at, copy) in copies[..classes.len()].iter_mut().enumerate() {
            arguments[at] = match classes[at] {
                // SAFETY: see above. Nothing touches the heap while the words are in use.
                Class::Reference => Argument::Words(unsafe { Array::at(inputs[at]).words(copy) }),
                Class::Scalar(ElementType::U64) => Argument::Unsigned(inputs[at]),
                Class::Scalar(ElementType::F64) => Argument::Float(f64::from_bits(inputs[at])),
                Class::Scalar(_) => Argument::Signed(inputs[at] as i64),
            };
        }
        let words = big::apply(position, &arguments).map_err(|fault| match fault {
            Fault::TooLong => self.throw("OutOfMemoryError", "a number would take over 1 GiB"),
            Fault::Unsettled => self.throw("ErrorException", "a BigFloat could not be rounded"),
        })?;
        self.collect_if_due()?;
        let vector = self.new_array(Class::WORD, &[words.len()], Contents::Any)?;
        vector.fill_words(&words);
        Ok(vector.address())
    }
}
