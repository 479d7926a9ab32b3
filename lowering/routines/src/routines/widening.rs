//! Reads narrow numbers as vectors of `Float32`s.

use std::arch::x86_64::*;

use julia_lowering::WeightFormat;

use super::vector::{F32x8, F32x16, Vector};

pub(super) trait Widening: Vector<Element = f32> {
    /// It is one path without branches where the format is a constant.
    ///
    /// # Safety
    /// `LANES` numbers must be readable.
    unsafe fn widened(format: WeightFormat, from: *const u8) -> Self;
}

pub(super) const fn bytes_of(format: WeightFormat) -> usize {
    if matches!(format, WeightFormat::BFloat16 | WeightFormat::Float16) { 2 } else { 1 }
}

macro_rules! widening {
    ($name:ident, $words:ident, $bytes:ident, [$from_u16:ident, $from_i8:ident, $left:ident,
        $right:ident, $as_floats:ident, $from_f16:ident, $from_i32:ident]) => {
        impl Widening for $name {
            #[inline(always)]
            unsafe fn widened(format: WeightFormat, from: *const u8) -> Self {
                // SAFETY: the caller's promise, and see `available`.
                Self(unsafe {
                    match format {
                        WeightFormat::BFloat16 => {
                            $as_floats($left::<16>($from_u16($words(from.cast()))))
                        }
                        WeightFormat::Float16 => $from_f16($words(from.cast())),
                        WeightFormat::Int8 => $from_i32($from_i8($bytes(from.cast()))),
                        WeightFormat::LowHalf => {
                            $from_i32($right::<28>($left::<28>($from_i8($bytes(from.cast())))))
                        }
                        WeightFormat::HighHalf => {
                            $from_i32($right::<4>($from_i8($bytes(from.cast()))))
                        }
                    }
                })
            }
        }
    };
}

widening!(
    F32x16,
    _mm256_loadu_si256,
    _mm_loadu_si128,
    [
        _mm512_cvtepu16_epi32,
        _mm512_cvtepi8_epi32,
        _mm512_slli_epi32,
        _mm512_srai_epi32,
        _mm512_castsi512_ps,
        _mm512_cvtph_ps,
        _mm512_cvtepi32_ps
    ]
);
widening!(
    F32x8,
    _mm_loadu_si128,
    _mm_loadl_epi64,
    [
        _mm256_cvtepu16_epi32,
        _mm256_cvtepi8_epi32,
        _mm256_slli_epi32,
        _mm256_srai_epi32,
        _mm256_castsi256_ps,
        _mm256_cvtph_ps,
        _mm256_cvtepi32_ps
    ]
);
