//! From a file's bytes to the elements of an array.

use std::borrow::Cow;

use half::{bf16, f16};
use julia_program::ElementType;

use crate::element::from_bytes;
use crate::pjrt::mapping;
use crate::{Element, Error, memory};

/// Floats become one another, rounding as Julia's `convert` does. Nothing else is converted.
pub(super) fn converts(from: ElementType, to: ElementType) -> bool {
    from == to || (from.is_float() && to.is_float())
}

/// Reads little-endian elements of a type that `converts` to `T`, without a copy if it can.
pub(super) fn decode<T: Element>(bytes: &[u8], stored: ElementType) -> Result<Cow<'_, [T]>, Error> {
    if stored == T::TYPE
        && let Some(elements) = mapping::as_elements(bytes)
    {
        return Ok(Cow::Borrowed(elements));
    }
    let mut elements = memory::reserve(bytes.len() / stored.bytes())?;
    match stored {
        _ if stored == T::TYPE => elements.extend(from_bytes::<T>(bytes)),
        ElementType::F16 => convert(bytes, &mut elements, |x| f16::from_le_bytes(x).to_f64()),
        ElementType::BF16 => convert(bytes, &mut elements, |x| bf16::from_le_bytes(x).to_f64()),
        ElementType::F32 => convert(bytes, &mut elements, |x| f32::from_le_bytes(x).into()),
        _ => convert(bytes, &mut elements, f64::from_le_bytes),
    }
    Ok(Cow::Owned(elements))
}

fn convert<T: Element, const N: usize>(
    bytes: &[u8],
    elements: &mut Vec<T>,
    read: impl Fn([u8; N]) -> f64,
) {
    elements.extend(bytes.as_chunks().0.iter().map(|&chunk| {
        let value = read(chunk);
        T::from_bit_pattern(match T::TYPE {
            ElementType::F16 => f16::from_f32(round_to_odd(value)).to_bit_pattern(),
            ElementType::BF16 => bf16::from_f32(round_to_odd(value)).to_bit_pattern(),
            ElementType::F32 => (value as f32).to_bit_pattern(),
            _ => value.to_bit_pattern(),
        })
    }));
}

/// A second rounding of this gives the nearest value, which that of `value as f32` may not.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    match f64::from(nearest) {
        _ if nearest.to_bits() % 2 == 1 => nearest,
        rounded if rounded < value => nearest.next_up(),
        rounded if rounded > value => nearest.next_down(),
        _ => nearest,
    }
}
