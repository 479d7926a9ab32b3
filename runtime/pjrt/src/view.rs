//! An array in the host's memory, without its Rust type.
//!
//! Code that takes one is compiled once, and not for each of 15 element types.

use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

use julia_lowering::TensorType;
use ndarray::{ArrayView, Dimension};

use crate::{Error, Plain, TensorTypeExt, room};

#[derive(Clone)]
pub struct View<'a> {
    /// Each index within the dimensions leads from here to an element that lives for `'a`.
    pub(super) first: *const u8,
    pub(super) tensor_type: TensorType,
    /// In bytes.
    pub(super) strides: Vec<i64>,
    elements: PhantomData<&'a [u8]>,
}

impl<'a, T: Plain, D: Dimension> From<ArrayView<'a, T, D>> for View<'a> {
    fn from(array: ArrayView<'a, T, D>) -> Self {
        let tensor_type = TensorType { element: T::TYPE, dims: array.shape().to_vec() };
        Self::strided(array.as_ptr().cast(), tensor_type, array.strides())
    }
}

impl<'a> View<'a> {
    fn strided(first: *const u8, tensor_type: TensorType, steps: &[isize]) -> Self {
        let width = tensor_type.element.bytes() as i64;
        let strides = steps.iter().map(|&step| (step as i64).wrapping_mul(width)).collect();
        Self { first, tensor_type, strides, elements: PhantomData }
    }

    /// It is an error unless the bytes just fill the type.
    pub fn row_major(tensor_type: TensorType, bytes: &'a [u8]) -> Result<Self, Error> {
        if tensor_type.byte_size()? != bytes.len() {
            let described = tensor_type.describe();
            return Err(Error::Xla(format!("{} bytes do not fill {described}", bytes.len())));
        }
        let strides = row_major_strides(&tensor_type);
        Ok(Self { first: bytes.as_ptr(), tensor_type, strides, elements: PhantomData })
    }

    pub fn tensor_type(&self) -> &TensorType {
        &self.tensor_type
    }

    #[must_use]
    pub fn with_axes_reversed(mut self) -> Self {
        self.tensor_type.dims.reverse();
        self.strides.reverse();
        self
    }

    /// # Panics
    /// If the range is outside the axis.
    pub fn narrow(&mut self, axis: usize, range: Range<usize>) {
        assert!(range.start <= range.end && range.end <= self.tensor_type.dims[axis]);
        self.advance(axis, range.start);
        self.tensor_type.dims[axis] = range.len();
    }

    pub fn flip(&mut self, axis: usize) {
        self.advance(axis, self.tensor_type.dims[axis].saturating_sub(1));
        self.strides[axis] = self.strides[axis].wrapping_neg();
    }

    fn advance(&mut self, axis: usize, steps: usize) {
        self.first = self.first.wrapping_offset(self.strides[axis].wrapping_mul(steps as i64) as _);
    }

    /// Its memory, if the elements lie there in row-major order.
    pub fn as_bytes(&self) -> Option<&'a [u8]> {
        let count = self.tensor_type.byte_size().ok()?;
        if count == 0 {
            return Some(&[]);
        }
        let mut expected = self.tensor_type.element.bytes();
        for (&size, &stride) in self.tensor_type.dims.iter().zip(&self.strides).rev() {
            if size > 1 && stride != expected as i64 {
                return None;
            }
            expected *= size;
        }
        // SAFETY: the elements leave no gaps.
        Some(unsafe { slice::from_raw_parts(self.first, count) })
    }

    /// The row-major bytes of a larger array of zeros, which starts with this one.
    pub fn padded_to(&self, whole: &TensorType) -> Result<Vec<u8>, Error> {
        let mut bytes = room::zeros(whole.byte_size()?)?;
        self.copy_into(&mut bytes, whole, &vec![0; whole.dims.len()]);
        Ok(bytes)
    }

    /// Writes it into a row-major array of the type `whole`, from the index `corner` on.
    pub fn copy_into(&self, target: &mut [u8], whole: &TensorType, corner: &[usize]) {
        let strides = row_major_strides(whole);
        let start = corner.iter().zip(&strides).map(|(&at, &stride)| at * stride as usize);
        if !self.tensor_type.dims.contains(&0) {
            self.copy_from_axis(0, self.first, &mut target[start.sum::<usize>()..], &strides);
        }
    }

    fn copy_from_axis(&self, axis: usize, source: *const u8, target: &mut [u8], strides: &[i64]) {
        let width = self.tensor_type.element.bytes();
        let bytes = match (&self.tensor_type.dims[axis..], self.strides.get(axis)) {
            (&[size], Some(&stride)) if stride == width as i64 => size * width,
            (&[size, ..], Some(&stride)) => {
                for index in 0..size {
                    let source = source.wrapping_offset(index as isize * stride as isize);
                    let target = &mut target[index * strides[axis] as usize..];
                    self.copy_from_axis(axis + 1, source, target, strides);
                }
                return;
            }
            _ => width,
        };
        // SAFETY: these are one element, or a row of them without gaps.
        target[..bytes].copy_from_slice(unsafe { slice::from_raw_parts(source, bytes) });
    }
}

fn row_major_strides(tensor_type: &TensorType) -> Vec<i64> {
    let mut strides = vec![tensor_type.element.bytes() as i64; tensor_type.dims.len()];
    for axis in (1..strides.len()).rev() {
        strides[axis - 1] = strides[axis] * tensor_type.dims[axis] as i64;
    }
    strides
}
