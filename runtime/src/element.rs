//! The Rust types that device arrays hold.

use half::{bf16, f16};
use num_complex::Complex;

use crate::pjrt::{Plain, mapping};
use crate::{Error, memory};

/// A type that a [`DeviceArray`](crate::DeviceArray) can hold: `bool`, the integers of 8 to 64
/// bits, [`f16`](struct@f16), [`bf16`], `f32`, `f64`, and [`Complex`] of `f32` or `f64`.
pub trait Element: Plain + std::fmt::Debug + Send + Sync + 'static {
    /// The value's little-endian bytes, padded with zeros. A real part is the lower half.
    #[doc(hidden)]
    fn to_bit_pattern(self) -> u128;

    /// The inverse of `to_bit_pattern`. It ignores the padding.
    #[doc(hidden)]
    fn from_bit_pattern(bits: u128) -> Self;
}

macro_rules! element {
    ($rust:ty, |$value:ident| $encode:expr, |$bits:ident| $decode:expr) => {
        impl Element for $rust {
            fn to_bit_pattern(self) -> u128 {
                let $value = self;
                $encode
            }

            fn from_bit_pattern($bits: u128) -> Self {
                $decode
            }
        }
    };
}

macro_rules! reals {
    ($($rust:ty as $unsigned:ty),*) => {$(
        element!(
            $rust,
            |x| <$unsigned>::from_le_bytes(x.to_le_bytes()).into(),
            |bits| Self::from_le_bytes((bits as $unsigned).to_le_bytes())
        );
    )*};
}

macro_rules! complexes {
    ($($part:ty),*) => {$(
        element!(
            Complex<$part>,
            |z| z.re.to_bit_pattern() | z.im.to_bit_pattern() << <$part>::TYPE.bits(),
            |bits| Self::new(
                <$part>::from_bit_pattern(bits),
                <$part>::from_bit_pattern(bits >> <$part>::TYPE.bits())
            )
        );
    )*};
}

element!(bool, |x| x.into(), |bits| bits as u8 != 0);
reals!(i8 as u8, i16 as u16, i32 as u32, i64 as u64);
reals!(u8 as u8, u16 as u16, u32 as u32, u64 as u64);
reals!(f16 as u16, bf16 as u16, f32 as u32, f64 as u64);
complexes!(f32, f64);

/// Calls a generic function with the Rust type of an element type.
macro_rules! with_rust_type {
    ($element:expr, $function:ident $arguments:tt) => {
        $crate::element::with_rust_type!(@ $element, $function $arguments,
            Bool: bool, I8: i8, I16: i16, I32: i32, I64: i64, U8: u8, U16: u16, U32: u32, U64: u64,
            F16: half::f16, BF16: half::bf16, F32: f32, F64: f64,
            C64: num_complex::Complex<f32>, C128: num_complex::Complex<f64>)
    };
    (@ $element:expr, $function:ident $arguments:tt, $($tag:ident: $rust:ty),*) => {
        match $element {
            $(julia_program::ElementType::$tag => $function::<$rust> $arguments,)*
        }
    };
}
pub(crate) use with_rust_type;

/// The bit pattern of at most 16 little-endian bytes.
#[inline]
pub(crate) fn bit_pattern(bytes: &[u8]) -> u128 {
    let mut padded = [0; 16];
    padded[..bytes.len()].copy_from_slice(bytes);
    u128::from_le_bytes(padded)
}

/// Reads little-endian elements at any alignment.
pub(crate) fn from_bytes<T: Element>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(|bytes| T::from_bit_pattern(bit_pattern(bytes)))
}

pub(crate) fn to_elements<T: Element>(bytes: &[u8]) -> Result<Vec<T>, Error> {
    if let Some(aligned) = mapping::as_elements(bytes) {
        return memory::try_copy(aligned);
    }
    let mut elements = memory::reserve(bytes.len() / size_of::<T>())?;
    for at in (0..bytes.len()).step_by(size_of::<T>()) {
        elements.push(T::from_bit_pattern(bit_pattern(&bytes[at..][..size_of::<T>()])));
    }
    Ok(elements)
}

/// The inverse of `from_bytes`.
pub(crate) fn to_bytes<'a, T: Element>(
    elements: impl ExactSizeIterator<Item = &'a T>,
) -> Result<Vec<u8>, Error> {
    let mut bytes = memory::reserve(elements.len().saturating_mul(size_of::<T>()))?;
    elements.for_each(|it| bytes.extend(&it.to_bit_pattern().to_le_bytes()[..size_of::<T>()]));
    Ok(bytes)
}
