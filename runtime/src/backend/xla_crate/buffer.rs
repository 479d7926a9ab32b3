//! Arrays in the `xla` crate's buffers. They travel as bytes, since the crate has no Rust type for
//! `Bool`, 16-bit floats or complex numbers.

use std::marker::PhantomData;

use julia_lowering::TensorType;
use julia_program::ElementType;
use xla::PjRtBuffer;

use super::{Client, from_crate};
use crate::backend::{TensorTypeExt, View};
use crate::element::{bit_pattern, with_rust_type};
use crate::pjrt::InFlight;
use crate::{Element, Error, memory};

pub(crate) struct Buffer {
    pub(crate) inner: PjRtBuffer,
    pub(super) tensor_type: TensorType,
}

impl Client {
    /// Copies a view to the device, with its axes in the order that they have in the view.
    pub(crate) fn upload(&self, view: &View) -> Result<Buffer, Error> {
        let tensor_type = view.tensor_type().clone();
        match view.as_bytes() {
            Some(bytes) => self.upload_bytes(bytes, tensor_type),
            // The crate takes no strides.
            None => self.upload_bytes(&view.padded_to(&tensor_type)?, tensor_type),
        }
    }

    pub(crate) fn upload_scalar(&self, element: ElementType, bits: u128) -> Result<Buffer, Error> {
        let bits = if element == ElementType::Bool { u128::from(bits as u8 != 0) } else { bits };
        let tensor_type = TensorType { element, dims: Vec::new() };
        self.upload_bytes(&bits.to_le_bytes()[..element.bytes()], tensor_type)
    }

    fn upload_bytes(&self, bytes: &[u8], tensor_type: TensorType) -> Result<Buffer, Error> {
        tensor_type.byte_size()?;
        let _work = InFlight::begin();
        let element = crate_type(tensor_type.element);
        let inner = self.0.buffer_from_host_raw_bytes(element, bytes, &tensor_type.dims, None);
        Ok(Buffer { inner: inner.map_err(from_crate)?, tensor_type })
    }
}

impl Buffer {
    pub(crate) fn tensor_type(&self) -> &TensorType {
        &self.tensor_type
    }

    /// The bit pattern of a buffer of rank 0, as `Element` defines it.
    pub(crate) fn read_scalar(&self) -> Result<u128, Error> {
        match self.tensor_type.dims.is_empty() {
            true => Ok(bit_pattern(&self.to_bytes()?)),
            false => Err(self.cannot_read_as("a scalar")),
        }
    }

    /// Waits for the run that makes this buffer, and gives its error. The crate waits only to read.
    pub(super) fn wait(&self) -> Result<(), Error> {
        fn read_nothing<T: Element>(buffer: &PjRtBuffer) -> xla::Result<()> {
            buffer.copy_raw_to_host_sync::<NoElement<T>>(&mut [], 0)
        }
        with_rust_type!(self.tensor_type.element, read_nothing(&self.inner)).map_err(from_crate)
    }

    /// In row-major order.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let (mut bytes, size) = (room_for(&self.tensor_type)?, self.tensor_type.byte_size()?);
        if size == 0 {
            return Ok(bytes);
        }
        bytes.resize(size, 0);
        let _work = InFlight::begin();
        let mut literal = self.inner.to_literal_sync().map_err(from_crate)?;
        // A literal has the device's layout, which reshaping makes row-major.
        if self.tensor_type.dims.len() > 1 && self.inner.client().platform_name() != "cpu" {
            literal = literal.reshape(&[literal.element_count() as i64]).map_err(from_crate)?;
        }
        literal.copy_untyped_to(&mut bytes).map_err(from_crate)?;
        Ok(bytes)
    }

    fn cannot_read_as(&self, wanted: &str) -> Error {
        Error::xla(format!("cannot read {} as {wanted}", self.tensor_type.describe()))
    }
}

/// Has the type of a `T` for the crate, and takes no room.
#[derive(Clone, Copy)]
struct NoElement<T>(PhantomData<T>);

impl<T: Element> xla::ArrayElement for NoElement<T> {
    const TY: xla::ElementType = crate_type(T::TYPE);
    const ELEMENT_SIZE_IN_BYTES: usize = 0;
    const ZERO: Self = Self(PhantomData);
}

/// An empty vector that can hold the bytes of such an array.
fn room_for<T>(tensor_type: &TensorType) -> Result<Vec<T>, Error> {
    memory::reserve(tensor_type.byte_size()? / size_of::<T>())
}

const fn crate_type(element: ElementType) -> xla::ElementType {
    match element {
        ElementType::Bool => xla::ElementType::Pred,
        ElementType::I8 => xla::ElementType::S8,
        ElementType::I16 => xla::ElementType::S16,
        ElementType::I32 => xla::ElementType::S32,
        ElementType::I64 => xla::ElementType::S64,
        ElementType::U8 => xla::ElementType::U8,
        ElementType::U16 => xla::ElementType::U16,
        ElementType::U32 => xla::ElementType::U32,
        ElementType::U64 => xla::ElementType::U64,
        ElementType::F16 => xla::ElementType::F16,
        ElementType::BF16 => xla::ElementType::Bf16,
        ElementType::F32 => xla::ElementType::F32,
        ElementType::F64 => xla::ElementType::F64,
        ElementType::C64 => xla::ElementType::C64,
        ElementType::C128 => xla::ElementType::C128,
    }
}
