//! The element types of device arrays.

/// The type of one element of a device array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ElementType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    BF16,
    F32,
    F64,
    C64,
    C128,
}

use ElementType::*;

impl ElementType {
    pub const ALL: [Self; 15] =
        [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64, C64, C128];

    pub fn bytes(self) -> usize {
        match self {
            Bool | I8 | U8 => 1,
            I16 | U16 | F16 | BF16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 | C64 => 8,
            C128 => 16,
        }
    }

    pub fn bits(self) -> u32 {
        8 * self.bytes() as u32
    }

    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// `Bool` does not count.
    pub fn is_integer(self) -> bool {
        self.is_signed() || matches!(self, U8 | U16 | U32 | U64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, F16 | BF16 | F32 | F64)
    }

    pub fn is_complex(self) -> bool {
        matches!(self, C64 | C128)
    }

    /// The type of each part of a complex number. A real type is its own.
    pub fn real(self) -> Self {
        match self {
            C64 => F32,
            C128 => F64,
            _ => self,
        }
    }

    /// How many real numbers it is made of.
    pub fn part_count(self) -> usize {
        1 + usize::from(self.is_complex())
    }

    /// For a float, the signed integer that is as wide.
    pub fn integer_of_bits(self) -> Option<Self> {
        match self {
            F16 | BF16 => Some(I16),
            F32 => Some(I32),
            F64 => Some(I64),
            _ => None,
        }
    }

    pub fn julia_name(self) -> &'static str {
        match self {
            Bool => "Bool",
            I8 => "Int8",
            I16 => "Int16",
            I32 => "Int32",
            I64 => "Int64",
            U8 => "UInt8",
            U16 => "UInt16",
            U32 => "UInt32",
            U64 => "UInt64",
            F16 => "Float16",
            BF16 => "BFloat16",
            F32 => "Float32",
            F64 => "Float64",
            C64 => "ComplexF32",
            C128 => "ComplexF64",
        }
    }
}
