//! The results of one call, from which generated code rebuilds a Rust value.

// Public only through `__private`.
#![allow(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

use std::vec;

use ndarray::{Dimension, Ix1};

use super::Handle;
use super::value::{Content, Value};
use super::words::Reader;
use crate::weights::Ties;
use crate::{DeviceArray, Element, Error};

/// The results that have not been taken yet, in order.
pub struct Results {
    values: vec::IntoIter<Value>,
    count: usize,
    /// Those of every handle among them.
    pub(super) ties: Ties,
}

impl Results {
    pub(super) fn new(values: Vec<Value>, ties: Ties) -> Self {
        Self { count: values.len(), values: values.into_iter(), ties }
    }

    pub(super) fn into_values(self) -> Vec<Value> {
        self.values.collect()
    }

    pub fn scalar<T: Element>(&mut self) -> Result<T, Error> {
        match self.values.next() {
            Some(Value(Content::Scalar(element, bits))) if element == T::TYPE => {
                Ok(T::from_bit_pattern(bits))
            }
            other => Err(unexpected(other, T::TYPE.julia_name())),
        }
    }

    pub fn array<T: Element, D: Dimension>(&mut self) -> Result<DeviceArray<T, D>, Error> {
        match self.values.next() {
            Some(Value(Content::Array(buffer))) => DeviceArray::from_buffer(buffer),
            other => Err(unexpected(other, "an array")),
        }
    }

    pub fn character(&mut self) -> Result<char, Error> {
        char::try_from(self.scalar::<u32>()?).map_err(Error::internal)
    }

    pub fn text(&mut self) -> Result<String, Error> {
        String::from_utf8(self.array::<u8, Ix1>()?.buffer().to_vec()?).map_err(Error::internal)
    }

    pub fn list<T>(
        &mut self,
        read: impl Fn(&mut Reader) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        Reader(self.array::<u64, Ix1>()?.buffer().to_vec()?.into_iter()).list(read)
    }

    /// Reads a flag, and then either reads or skips a payload of this many leaves.
    pub fn optional<T>(
        &mut self,
        leaves: usize,
        payload: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        if self.scalar()? {
            return payload(self).map(Some);
        }
        self.values.by_ref().take(leaves).for_each(drop);
        Ok(None)
    }

    /// Takes one leaf for each name.
    pub fn handle(&mut self, names: &'static [&'static str]) -> Handle {
        let start = self.count - self.values.len();
        let own = self.ties.0.iter().filter(|tie| (start..start + names.len()).contains(&tie.0));
        let ties = Ties(own.map(|(leaf, first)| (leaf - start, first - start)).collect());
        Handle::new(names, self.values.by_ref().take(names.len()).collect(), ties)
    }
}

fn unexpected(found: Option<Value>, expected: &str) -> Error {
    Error::internal(format!("a program returned {found:?} in place of {expected}"))
}
