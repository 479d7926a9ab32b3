//! Copies arguments and results to and from host code.

use std::borrow::Cow;
use std::sync::Arc;

use julia_native::Datum;
use julia_program::ValueType;
use ndarray::{ArrayView, IxDyn, ShapeBuilder};

use super::arguments::Leaf;
use super::value::{Content, Value, julia_size};
use crate::backend::{Backend, Buffer};
use crate::element::{from_bytes, with_rust_type};
use crate::pjrt::mapping;
use crate::{Element, Error, memory};

fn download(buffer: &Buffer) -> Result<Datum<'_>, Error> {
    fn copied<T: Element>(buffer: &Buffer) -> Result<Vec<u8>, Error> {
        Ok(mapping::as_bytes(&buffer.to_vec::<T>()?).to_vec())
    }
    let element = buffer.tensor_type().element;
    let bytes = match buffer.of_plugin().ok().and_then(|it| it.bytes_on_host()) {
        Some(bytes) => Cow::Borrowed(bytes),
        None => Cow::Owned(with_rust_type!(element, copied(buffer))?),
    };
    Ok(Datum { element, size: Some(julia_size(buffer)), bytes })
}

pub(super) fn upload(datum: &Datum) -> Result<Buffer, Error> {
    fn typed<T: Element>(size: &[usize], bytes: &[u8]) -> Result<Buffer, Error> {
        let mut elements = Cow::Borrowed(mapping::as_elements::<T>(bytes).unwrap_or_default());
        if elements.is_empty() {
            *elements.to_mut() = memory::reserve(bytes.len() / size_of::<T>())?;
            elements.to_mut().extend(from_bytes::<T>(bytes));
        }
        let view = ArrayView::from_shape(IxDyn(size).f(), &elements).map_err(Error::internal)?;
        Backend::global()?.upload(view)
    }
    with_rust_type!(datum.element, typed(datum.size.as_deref().unwrap_or_default(), &datum.bytes))
}

impl Leaf<'_> {
    pub(super) fn to_datum(
        &self,
        ValueType { element, rank }: ValueType,
    ) -> Result<Datum<'_>, Error> {
        let array = |size: &[usize], bytes| Datum { element, size: Some(size.to_vec()), bytes };
        Ok(match (self, rank) {
            (Self::Scalar(element, bits), _) => Datum::scalar(*element, *bits),
            (Self::Device(buffer), _) => download(buffer)?,
            (Self::DeviceMut(buffer), _) => download(buffer)?,
            (Self::Host(host), _) => array(host.size(), host.to_bytes()?),
            (Self::HostMut(host), _) => array(host.size(), host.to_bytes()?),
            (Self::Absent, Some(rank)) => array(&vec![0; rank], Cow::default()),
            (Self::Absent, None) => Datum::scalar(element, 0),
        })
    }
}

impl Value {
    pub(super) fn from_datum(datum: &Datum) -> Result<Self, Error> {
        match datum.size {
            Some(_) => Ok(Self(Content::Array(Arc::new(upload(datum)?)))),
            None => Ok(Self::scalar(datum.element, datum.bits())),
        }
    }

    /// `None` if it is undefined.
    pub(super) fn to_datum(&self) -> Result<Option<Datum<'static>>, Error> {
        match &self.0 {
            Content::Scalar(element, bits) => Ok(Some(Datum::scalar(*element, *bits))),
            Content::Array(buffer) => download(buffer).map(|it| Some(it.into_owned())),
            Content::Undefined => Ok(None),
        }
    }
}
