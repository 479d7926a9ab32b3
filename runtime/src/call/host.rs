//! Borrowed ndarray arrays, with their element types and ranks erased.

use std::borrow::Cow;

use julia_program::ElementType;
use ndarray::{Array, ArrayBase, ArrayRef, Data, Dimension, Ix1};

use crate::backend::{Backend, Buffer};
use crate::element::to_bytes;
use crate::pjrt::{Plain, mapping};
use crate::{Element, Error};

pub(super) trait HostArray {
    fn element(&self) -> ElementType;
    fn size(&self) -> &[usize];
    fn upload(&self, backend: &Backend) -> Result<Buffer, Error>;
    /// In column-major order.
    fn to_bytes(&self) -> Result<Cow<'_, [u8]>, Error>;
}

/// Writing back takes two steps, so that a call changes either all of its arguments or none.
pub(super) trait HostArrayMut: HostArray {
    fn download(&mut self, backend: &Backend, buffer: &Buffer) -> Result<(), Error>;
    fn write_back(&mut self);
}

fn column_major_bytes<T: Element, D: Dimension>(
    array: &ArrayRef<T, D>,
) -> Result<Cow<'_, [u8]>, Error> {
    match array.t().to_slice().map(mapping::as_bytes) {
        Some(bytes) => Ok(bytes.into()),
        None => to_bytes(array.t().iter()).map(Cow::Owned),
    }
}

impl<T: Element, D: Dimension> HostArray for &ArrayRef<T, D> {
    fn element(&self) -> ElementType {
        T::TYPE
    }

    fn size(&self) -> &[usize] {
        self.shape()
    }

    fn upload(&self, backend: &Backend) -> Result<Buffer, Error> {
        backend.upload(self.view())
    }

    fn to_bytes(&self) -> Result<Cow<'_, [u8]>, Error> {
        column_major_bytes(self)
    }
}

/// The bytes of a string, or the words of a list.
impl<S: Data<Elem: Element>> HostArray for ArrayBase<S, Ix1> {
    fn element(&self) -> ElementType {
        S::Elem::TYPE
    }

    fn size(&self) -> &[usize] {
        self.shape()
    }

    fn upload(&self, backend: &Backend) -> Result<Buffer, Error> {
        backend.upload(self.view())
    }

    fn to_bytes(&self) -> Result<Cow<'_, [u8]>, Error> {
        column_major_bytes(self)
    }
}

pub(super) struct Target<'a, T, D> {
    array: &'a mut ArrayRef<T, D>,
    downloaded: Option<Array<T, D>>,
}

impl<'a, T, D> Target<'a, T, D> {
    pub(super) fn new(array: &'a mut ArrayRef<T, D>) -> Self {
        Self { array, downloaded: None }
    }
}

impl<T: Element, D: Dimension> HostArray for Target<'_, T, D> {
    fn element(&self) -> ElementType {
        T::TYPE
    }

    fn size(&self) -> &[usize] {
        self.array.shape()
    }

    fn upload(&self, backend: &Backend) -> Result<Buffer, Error> {
        backend.upload(self.array.view())
    }

    fn to_bytes(&self) -> Result<Cow<'_, [u8]>, Error> {
        column_major_bytes(self.array)
    }
}

impl<T: Element, D: Dimension> HostArrayMut for Target<'_, T, D> {
    fn download(&mut self, backend: &Backend, buffer: &Buffer) -> Result<(), Error> {
        self.downloaded = Some(backend.download(buffer)?);
        Ok(())
    }

    fn write_back(&mut self) {
        if let Some(downloaded) = self.downloaded.take() {
            self.array.assign(&downloaded);
        }
    }
}
