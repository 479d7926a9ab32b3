//! The Rust values that pass through streams.

use std::fmt::Display;
use std::vec;

use julia_program::ElementType;
use ndarray::{Array, ArrayBase, Data, Dimension, IxDyn, ShapeBuilder};

use crate::element::{from_bytes, to_bytes};
use crate::{DeviceArray, Element};

/// What an [infeed](crate::Streams::infeed) can give: an [`Element`], an ndarray array or view, a
/// [`DeviceArray`], or a tuple of up to eight of these. An `Err` in place of any ends the call.
pub trait IntoBatch {
    #[doc(hidden)]
    fn append_to(self, parts: &mut Vec<Part>) -> Result<(), String>;
}

/// What an [outfeed](crate::Streams::outfeed) can take: an [`Element`], an [`Array`], or a tuple
/// of up to eight of these.
pub trait FromBatch: Sized {
    /// `None` unless the next parts have its types.
    #[doc(hidden)]
    fn take_from(parts: &mut vec::IntoIter<Part>) -> Option<Self>;

    /// Julia's name for the type of each of its parts.
    #[doc(hidden)]
    fn type_names() -> Vec<String>;
}

/// A number or an array of a batch. No other crate can name it, which seals the traits.
#[derive(Debug)]
pub struct Part {
    pub(super) element: ElementType,
    /// Julia's `size`, or `None` for a number.
    pub(super) size: Option<Vec<usize>>,
    /// In column-major order.
    pub(super) bytes: Vec<u8>,
}

impl Part {
    fn new<'a, T: Element>(
        size: Option<&[usize]>,
        elements: impl ExactSizeIterator<Item = &'a T>,
    ) -> Result<Self, String> {
        let bytes = to_bytes(elements).map_err(|error| error.to_string())?;
        Ok(Self { element: T::TYPE, size: size.map(<[usize]>::to_vec), bytes })
    }

    fn elements<T: Element>(&self) -> Option<impl Iterator<Item = T>> {
        (self.element == T::TYPE).then(|| from_bytes(&self.bytes))
    }

    pub(super) fn type_name(&self) -> String {
        type_name(self.element, self.size.as_ref().map(Vec::len))
    }
}

fn type_name(element: ElementType, rank: Option<usize>) -> String {
    let element = element.julia_name();
    match rank {
        None => element.into(),
        Some(1) => format!("Vector{{{element}}}"),
        Some(2) => format!("Matrix{{{element}}}"),
        Some(rank) => format!("Array{{{element}, {rank}}}"),
    }
}

impl<T: Element> IntoBatch for T {
    fn append_to(self, parts: &mut Vec<Part>) -> Result<(), String> {
        parts.push(Part::new(None, [&self].into_iter())?);
        Ok(())
    }
}

impl<T: Element> FromBatch for T {
    fn take_from(parts: &mut vec::IntoIter<Part>) -> Option<Self> {
        parts.next().filter(|part| part.size.is_none())?.elements()?.next()
    }

    fn type_names() -> Vec<String> {
        vec![type_name(T::TYPE, None)]
    }
}

impl<S: Data<Elem: Element>, D: Dimension> IntoBatch for &ArrayBase<S, D> {
    fn append_to(self, parts: &mut Vec<Part>) -> Result<(), String> {
        parts.push(Part::new(Some(self.shape()), self.t().into_iter())?);
        Ok(())
    }
}

impl<S: Data<Elem: Element>, D: Dimension> IntoBatch for ArrayBase<S, D> {
    fn append_to(self, parts: &mut Vec<Part>) -> Result<(), String> {
        (&self).append_to(parts)
    }
}

impl<T: Element, D: Dimension> IntoBatch for DeviceArray<T, D> {
    fn append_to(self, parts: &mut Vec<Part>) -> Result<(), String> {
        self.to_ndarray().append_to(parts)
    }
}

impl<T: Element, D: Dimension> FromBatch for Array<T, D> {
    fn take_from(parts: &mut vec::IntoIter<Part>) -> Option<Self> {
        let part = parts.next()?;
        let shape = IxDyn(part.size.as_ref()?).f();
        Array::from_shape_vec(shape, part.elements()?.collect()).ok()?.into_dimensionality().ok()
    }

    fn type_names() -> Vec<String> {
        let of_any_rank = || format!("Array{{{}}}", T::TYPE.julia_name());
        vec![D::NDIM.map_or_else(of_any_rank, |rank| type_name(T::TYPE, Some(rank)))]
    }
}

impl<B: IntoBatch, E: Display> IntoBatch for Result<B, E> {
    fn append_to(self, parts: &mut Vec<Part>) -> Result<(), String> {
        self.map_err(|cause| cause.to_string())?.append_to(parts)
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),*))*) => {$(
        impl<$($item: IntoBatch),*> IntoBatch for ($($item,)*) {
            fn append_to(self, parts: &mut Vec<Part>) -> Result<(), String> {
                $(self.$index.append_to(parts)?;)*
                Ok(())
            }
        }

        impl<$($item: FromBatch),*> FromBatch for ($($item,)*) {
            fn take_from(parts: &mut vec::IntoIter<Part>) -> Option<Self> {
                Some(($($item::take_from(parts)?,)*))
            }

            fn type_names() -> Vec<String> {
                [$($item::type_names()),*].concat()
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
