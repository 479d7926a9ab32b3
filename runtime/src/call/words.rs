//! A `Vec` of anything, as one vector of `u64`s. `julia-ir/prelude/base/crossing.jl` is the other side.
//!
//! A real number or a `char` is one word, and a complex number two. An array is its sizes, and then
//! its elements in column-major order. A string is its length, and then eight bytes to a word. An
//! `Option` is a flag, and its payload if it has one. Tuples and structs are their fields.
//!
//! The methods have the names of those of `Arguments` and `Results`, so the same generated code
//! serves inside a `Vec` and outside.

// Public only through `__private`.
#![allow(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]

use std::vec;

use ndarray::{Array, ArrayRef, Dimension, ShapeBuilder};

use crate::element::bit_pattern;
use crate::{DeviceArray, Element, Error, memory};

#[derive(Default)]
pub struct Writer {
    words: Vec<u64>,
    /// From an array that could not be read from its device.
    error: Option<Error>,
}

impl Writer {
    pub(super) fn finish(self) -> Result<Vec<u64>, Error> {
        self.error.map_or(Ok(self.words), Err)
    }

    pub fn scalar<T: Element>(&mut self, value: &T) {
        let bits = value.to_bit_pattern();
        self.words.push(bits as u64);
        if T::TYPE.is_complex() {
            self.words.push((bits >> T::TYPE.real().bits()) as u64);
        }
    }

    pub fn character(&mut self, value: &char) {
        self.scalar(&u32::from(*value));
    }

    pub fn text(&mut self, text: &(impl AsRef<str> + ?Sized)) {
        let bytes = text.as_ref().as_bytes();
        self.words.push(bytes.len() as u64);
        self.words.extend(bytes.chunks(8).map(|bytes| bit_pattern(bytes) as u64));
    }

    pub fn host_array<T: Element, D: Dimension>(&mut self, array: &ArrayRef<T, D>) {
        self.words.extend(array.shape().iter().map(|&size| size as u64));
        array.t().iter().for_each(|element| self.scalar(element));
    }

    pub fn array<T: Element, D: Dimension>(&mut self, array: &DeviceArray<T, D>) {
        match array.to_ndarray() {
            Ok(array) => self.host_array(&array),
            Err(error) => self.error = Some(error),
        }
    }

    pub fn absent(&mut self, _leaves: usize) {
        self.words.push(0);
    }

    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.words.push(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }
}

pub struct Reader(pub(super) vec::IntoIter<u64>);

impl Reader {
    fn word(&mut self) -> Result<u64, Error> {
        self.0.next().ok_or_else(|| Error::internal("a returned vector ends early"))
    }

    fn items<T>(
        &mut self,
        count: usize,
        read: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = memory::reserve(count)?;
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    pub fn scalar<T: Element>(&mut self) -> Result<T, Error> {
        let mut bits = u128::from(self.word()?);
        if T::TYPE.is_complex() {
            bits |= u128::from(self.word()?) << T::TYPE.real().bits();
        }
        Ok(T::from_bit_pattern(bits))
    }

    pub fn character(&mut self) -> Result<char, Error> {
        char::try_from(self.scalar::<u32>()?).map_err(Error::internal)
    }

    pub fn text(&mut self) -> Result<String, Error> {
        let length = self.word()? as usize;
        let mut bytes = memory::reserve(length)?;
        bytes.extend(self.0.by_ref().flat_map(u64::to_le_bytes).take(length));
        String::from_utf8(bytes).map_err(Error::internal)
    }

    pub fn host_array<T: Element, D: Dimension>(&mut self) -> Result<Array<T, D>, Error> {
        let mut sizes = D::default();
        for size in sizes.slice_mut() {
            *size = self.word()? as usize;
        }
        let elements = self.items(sizes.size(), Self::scalar)?;
        Array::from_shape_vec(sizes.f(), elements).map_err(Error::internal)
    }

    pub fn array<T: Element, D: Dimension>(&mut self) -> Result<DeviceArray<T, D>, Error> {
        let array = self.host_array::<T, D>()?;
        DeviceArray::from_ndarray(&array)
    }

    pub fn optional<T>(
        &mut self,
        _leaves: usize,
        payload: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        if self.scalar()? { payload(self).map(Some) } else { Ok(None) }
    }

    pub fn list<T>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let count = self.word()? as usize;
        self.items(count, read)
    }
}
