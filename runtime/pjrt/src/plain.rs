//! The Rust types whose memory a buffer can share.

use half::{bf16, f16};
use julia_program::ElementType;
use num_complex::Complex;

/// Transfers rely on this: a value is `TYPE.bytes()` bytes without padding, and any such
/// bytes are a value, `bool` aside.
pub trait Plain: sealed::Sealed + Copy {
    const TYPE: ElementType;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! plain {
    ($($rust:ty: $tag:ident),*) => {$(
        impl sealed::Sealed for $rust {}

        impl Plain for $rust {
            const TYPE: ElementType = ElementType::$tag;
        }
    )*};
}

plain!(bool: Bool, i8: I8, i16: I16, i32: I32, i64: I64, u8: U8, u16: U16, u32: U32, u64: U64);
plain!(f16: F16, bf16: BF16, f32: F32, f64: F64, Complex<f32>: C64, Complex<f64>: C128);
