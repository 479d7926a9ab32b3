//! From a file's bytes to the elements of an array.

use std::borrow::Cow;

use half::{bf16, f16};
use julia_program::ElementType;

use crate::{Error, memory};

/// Floats become one another, rounding as Julia's `convert` does. Nothing else is converted.
pub(super) fn converts(from: ElementType, to: ElementType) -> bool {
    from == to || (from.is_float() && to.is_float())
}

/// The bytes of elements as those of a type that they `convert` to, without a copy if it can.
pub(super) fn decode(
    bytes: &[u8],
    stored: ElementType,
    wanted: ElementType,
) -> Result<Cow<'_, [u8]>, Error> {
    use ElementType::{BF16, Bool, F16, F32};
    if stored == wanted && stored != Bool {
        return Ok(Cow::Borrowed(bytes));
    }
    let mut decoded = memory::reserve(bytes.len() / stored.bytes() * wanted.bytes())?;
    let add = |value: f64| match wanted {
        F16 => decoded.extend(f16::from_f32(round_to_odd(value)).to_le_bytes()),
        BF16 => decoded.extend(bf16::from_f32(round_to_odd(value)).to_le_bytes()),
        F32 => decoded.extend((value as f32).to_le_bytes()),
        Bool => decoded.push(u8::from(value != 0.)),
        _ => decoded.extend(value.to_le_bytes()),
    };
    match stored {
        Bool => read(bytes, |[x]| x.into()).for_each(add),
        F16 => read(bytes, |x| f16::from_le_bytes(x).to_f64()).for_each(add),
        BF16 => read(bytes, |x| bf16::from_le_bytes(x).to_f64()).for_each(add),
        F32 => read(bytes, |x| f32::from_le_bytes(x).into()).for_each(add),
        _ => read(bytes, f64::from_le_bytes).for_each(add),
    }
    Ok(Cow::Owned(decoded))
}

fn read<const N: usize>(bytes: &[u8], one: impl Fn([u8; N]) -> f64) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().copied().map(one)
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
