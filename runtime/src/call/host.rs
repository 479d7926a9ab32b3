//! Borrowed ndarray arrays, with their element types and ranks erased.

use julia_program::ElementType;
use ndarray::{Array, ArrayRef, Dimension};

use crate::backend::{Backend, Buffer};
use crate::element::to_bytes;
use crate::{Element, Error};

pub(super) trait HostArray {
    fn element(&self) -> ElementType;
    fn size(&self) -> &[usize];
    fn upload(&self, backend: &Backend) -> Result<Buffer, Error>;
    /// In column-major order.
    fn to_bytes(&self) -> Result<Vec<u8>, Error>;
}

/// Writing back takes two steps, so that a call changes either all of its arguments or none.
pub(super) trait HostArrayMut: HostArray {
    fn download(&mut self, backend: &Backend, buffer: &Buffer) -> Result<(), Error>;
    fn write_back(&mut self);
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

    fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        to_bytes(self.t().iter())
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

    fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        to_bytes(self.array.t().iter())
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
