//! A compact, deterministic byte form of a program, to embed in generated Rust. The parsed prelude
//! uses it too.
//!
//! Integers are written seven bits to a byte, lists as a length and then the items, and enums as
//! a tag and then the fields. The bytes are read only by the version that wrote them.

use std::rc::Rc;

use crate::*;

pub trait Encoded: Sized {
    fn write(&self, bytes: &mut Vec<u8>);
    fn read(bytes: &mut &[u8]) -> Option<Self>;

    fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    /// `None` unless the bytes are one whole encoded value.
    fn decode(mut bytes: &[u8]) -> Option<Self> {
        let value = Self::read(&mut bytes)?;
        bytes.is_empty().then_some(value)
    }
}

pub fn write_bytes(own: &[u8], bytes: &mut Vec<u8>) {
    own.len().write(bytes);
    bytes.extend_from_slice(own);
}

pub fn read_bytes<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::read(bytes)?;
    let own;
    (own, *bytes) = bytes.split_at_checked(length)?;
    Some(own)
}

pub fn read_text<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    str::from_utf8(read_bytes(bytes)?).ok()
}

impl Encoded for u64 {
    fn write(&self, bytes: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        bytes.push(rest as u8);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        // This runs unoptimised in each expansion, so it calls nothing.
        let (mut value, mut shift) = (0, 0);
        while let (&[byte, ref rest @ ..], ..64) = (*bytes, shift) {
            *bytes = rest;
            value |= (byte as Self & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
            shift += 7;
        }
        None
    }
}

macro_rules! encode_integers {
    ($($integer:ty),*) => {$(
        impl Encoded for $integer {
            fn write(&self, bytes: &mut Vec<u8>) {
                (*self as u64).write(bytes);
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                match u64::read(bytes) {
                    Some(value) if value <= Self::MAX as u64 => Some(value as Self),
                    _ => None,
                }
            }
        }
    )*};
}

encode_integers!(u32, usize);

impl Encoded for bool {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push((*self).into());
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        [false, true].get(usize::read(bytes)?).copied()
    }
}

macro_rules! encode_texts {
    ($($text:ty),*) => {$(
        impl Encoded for $text {
            fn write(&self, bytes: &mut Vec<u8>) {
                write_bytes(self.as_bytes(), bytes);
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                read_text(bytes).map(Self::from)
            }
        }
    )*};
}

encode_texts!(String, Rc<str>);

impl<T: Encoded> Encoded for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.len().write(bytes);
        self.iter().for_each(|item| item.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let count = usize::read(bytes)?;
        let mut items = Self::with_capacity(count.min(bytes.len()));
        while items.len() < count {
            items.push(T::read(bytes)?);
        }
        Some(items)
    }
}

impl<T: Encoded> Encoded for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.is_some().write(bytes);
        self.iter().for_each(|item| item.write(bytes));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        if bool::read(bytes)? { T::read(bytes).map(Some) } else { Some(None) }
    }
}

impl<A: Encoded, B: Encoded> Encoded for (A, B) {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
        self.1.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::read(bytes)?, B::read(bytes)?))
    }
}

macro_rules! encode_pointers {
    ($($pointer:ident),*) => {$(
        impl<T: Encoded> Encoded for $pointer<T> {
            fn write(&self, bytes: &mut Vec<u8>) {
                T::write(self, bytes);
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                T::read(bytes).map(Self::new)
            }
        }
    )*};
}

encode_pointers!(Box, Rc);

/// Implements [`Encoded`], which must be in scope, for structs with these fields.
#[macro_export]
macro_rules! encode_structs {
    ($($name:ident { $($field:tt),* $(,)? })*) => {$(
        impl Encoded for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$field.write(bytes);)*
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Encoded::read(bytes)?),* })
            }
        }
    )*};
}

encode_structs! {
    LogRecord { level, origin, most }
    FunctionId { 0 }
    SiteId { 0 }
    SizeId { 0 }
    Slot { 0 }
    Label { 0 }
    Scalar { element, bits }
    Program { name, functions, entry, parameters, results, handles, nestings, sizes, globals, state, sites, host_needs }
    HostNeed { reason, site }
    Failure { kind, exception, message, trace }
    ReturnedHandle { start, end }
    Nestings { parameters, results }
    Nested { position, ranks }
    ValueType { element, rank }
    Parameter { value_type, role }
    ArgumentSize { parameter, dimension }
    Site { file, line, function }
    Function { parameter_count, slot_count, body }
    Block { statements, end }
    Throw { exception, message, site }
    Statement { results, action, site }
    Loop { carried, initial, condition, body, test, repeat, leave, unroll, is_threaded }
    Map { sizes, indices, body, label, elements, unroll }
}

/// The same for enums. A variant's tag is its position in the list.
#[macro_export]
macro_rules! encode_enums {
    ($($name:ident {
        $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    })*) => {$(const _: () = {
        #[derive(Clone, Copy)]
        enum Tag {
            $($variant),*
        }

        impl Encoded for $name {
            fn write(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        bytes.push(Tag::$variant as u8);
                        $($($item.write(bytes);)*)?
                        $($($field.write(bytes);)*)?
                    })*
                }
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                match const { &[$(Tag::$variant),*] }.get(usize::read(bytes)?)? {
                    $(Tag::$variant => {
                        $($(let $item = Encoded::read(bytes)?;)*)?
                        $($(let $field = Encoded::read(bytes)?;)*)?
                        Some(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                }
            }
        }
    };)*};
}

encode_enums! {
    ElementType { Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64, C64, C128 }
    UnaryOp {
        Negate, Abs, Not, CountOnes, LeadingZeros, Floor, Ceil, Round, Sqrt, Cbrt, Exp, Expm1, Log,
        Log1p, Sin, Cos, Tan, Tanh, Erf,
    }
    BinaryOp {
        Add, Subtract, Multiply, Divide, Remainder, Power, Atan2, Max, Min, And, Or, Xor, ShiftLeft,
        ShiftRightArithmetic, ShiftRightLogical,
    }
    Comparison { Equal, NotEqual, Less, LessOrEqual }
    Elementwise { Unary(op), Binary(op), Compare(op), Select, Convert(to), Bitcast(to) }
    FailureKind { Thrown, SizeConflict, NeedsHost, Divergence }
    Reason {
        SizeDependsOnValues, SizeFromMutableState, RecursionDependsOnValues, KeepsState,
        MutatesElement, ComparesElement, MutatesStoredArray, MayTieElements, Resizes, References,
        Catches, Strings, BigNumbers, System,
    }
    StateUse { None, Starts, Resumes }
    Role { Plain, Static, Mutated }
    Operand { Slot(slot), Constant(scalar), Size(size), Undefined }
    End { Jump(label, values), Throw(throw), Unreachable }
    Piece { Text(text), Value(value) }
    Action {
        Primitive(primitive, operands), Call(function, operands), Global(index),
        If { label, condition, then_block, else_block }, Scope { label, body }, Loop(inner),
        Map(inner), Try { label, body, handler },
    }
    Style { Printed, Shown, Element, Compact }
    Format {
        Text(text), Number(style), Complex, Wide(style), Bytes { is_escaped },
        Converted { conversion, text }, Array { rank, element, prefix, empty },
    }
    Sink { Output, Errors, Log(record) }
    LogLevel { Debug, Info, Warning, Error }
    HostCall { Print(formats, sink), Infeed(types), Outfeed(types) }
    Primitive {
        Elementwise(op), Size(dimension), Allocate(element), Copy, Reshape { inner }, Pack,
        Read { inner }, Write { inner }, Overwrite, Scatter { inner, combine },
        Concatenate { inner, dimension }, Reduce(op), MatrixProduct, Convolution, ReduceWindow(op),
        SortPermutation, Cholesky, TriangularSolve { lower, unit_diagonal }, Fourier, NewCell, Load,
        HasLapack, Lapack { routine, written }, ExpectsReal,
        Store, SameStorage, Identical, RandomState, Entropy, Watch, Placeholder, Seed, Detach,
        Ignore, Backward { outputs }, CustomRule, Host(call), Ask { name, has_effects }, IsDebugging,
        IsHost, Accumulate, HighProduct, WideQuotient,
        ReplicaCount, ReplicaIndex, CrossReplicaSum, IsNew, Remember, Recall { parts },
        CopyTies, Resize { at_front }, Box { layout }, Unbox { layout, parts }, Catch(names), Rethrow,
        Thrown, LocalTape, Join { rank, dimension }, Text(formats),
        Big(name), Attention, Address,
    }
}
