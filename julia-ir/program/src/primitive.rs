//! The operations that the prelude is written in.

use crate::{BinaryOp, ElementType, Elementwise, Format, ValueType};

/// The prelude checks sizes and bounds before it uses a primitive. After a failed check on the
/// device the program runs on to its end, so an index out of bounds must be harmless.
///
/// Operands marked *static* are `Int64`s or `Bool`s that graph building has to know. Array results
/// have fresh storage, except for `Reshape`.
///
/// On the device, an array of arrays is one array whose first `inner` dimensions belong to the
/// elements. Operations with an `inner` field copy those whole, and count dimensions after them.
/// On the host it holds references, as in Julia.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Elementwise(Elementwise),
    /// `(total, term)`: the sum of two floats, where a loop may add its terms in any order.
    Accumulate,
    /// `(x, y)`, both `UInt64`: the upper word of their product. Only where `IsHost` holds.
    HighProduct,
    /// `(high, low, divisor)`, likewise: the quotient of two words by a divisor above `high`.
    WideQuotient,
    /// `(array)`: its size along this dimension, which graph building always knows.
    Size(usize),
    /// `(static sizes...)`: zeros.
    Allocate(ElementType),
    /// `(array)`.
    Copy,
    /// `(array, static sizes...)`: the same storage, seen with other sizes.
    Reshape {
        inner: usize,
    },
    /// `(elements...)`: a vector of one or more scalars, or of arrays.
    Pack,
    /// `(array, indices...)`: a scalar, or an element that is an array.
    Read {
        inner: usize,
    },
    /// `(array, element, indices...)`.
    Write {
        inner: usize,
    },
    /// `(destination, source)`, of equal sizes.
    Overwrite,
    /// `(array, values, index arrays...)`: for each position `p` of the index arrays, which have
    /// the sizes of `values`, combines `values[p]` into `array[i[p], j[p], ...]`. Without
    /// `combine` it replaces, and the last write in column-major order wins.
    Scatter {
        inner: usize,
        combine: Option<BinaryOp>,
    },
    /// `(arrays...)`, of one type and rank.
    Concatenate {
        inner: usize,
        dimension: usize,
    },
    /// `(vector of one or more arrays of this rank)`: their concatenation. Throws a
    /// `DimensionMismatch` if they do not fit.
    Join {
        rank: usize,
        dimension: usize,
    },
    /// `(array, one static Bool for each dimension)`: the marked dimensions shrink to 1. The
    /// operation is `Add`, `Multiply`, `Max`, `Min`, `And`, `Or` or `Xor`, from its identity.
    Reduce(BinaryOp),
    /// `(left, right)`, of one type and rank: matrix products in the first two dimensions, for
    /// each index of the others.
    MatrixProduct,
    /// `(input, kernel, static groups, then for each spatial dimension the static stride, low
    /// padding, high padding, input dilation and kernel dilation)`. A cross-correlation of
    /// (spatial..., channels, batch) with (spatial..., channels ÷ groups, outputs).
    Convolution,
    /// `(array, then for each dimension the static window, stride, low padding and high padding)`.
    /// The operation is `Add`, `Max` or `Min`, and pads with its identity.
    ReduceWindow(BinaryOp),
    /// `(integer keys, static dimension)`: the `Int64` indices along that dimension which sort
    /// the keys, stably.
    SortPermutation,
    /// `(matrix)`: the upper factor, from the upper triangle, with zeros below it. Its diagonal
    /// has a NaN or a zero where the matrix is not positive definite.
    Cholesky,
    /// `(matrix, right-hand sides)`: `matrix \ sides`, reading one triangle.
    TriangularSolve {
        lower: bool,
        unit_diagonal: bool,
    },
    /// `(result, queries, keys, values, applies, mask if any)`: a copy of the result. If `applies`,
    /// that is the softmax of the products of keys and queries, applied to the values, which a GPU
    /// may compute in one kernel. The arrays are (features, heads, length, batch).
    Attention,
    /// `(is_worth_a_loop)`: whether `Lapack` is the way to go here, which graph building always
    /// knows. In a map it is so only for work that is worth taking one element at a time.
    HasLapack,
    /// `(arrays that the routine writes..., arrays that it reads...)`: the first `written` as it
    /// leaves them, in copies. They have no derivative, and are unchanged if any array is empty.
    /// `runtime/pjrt/src/lapack/routines.rs` says what each routine takes.
    Lapack {
        routine: String,
        written: usize,
    },
    /// Tells the entry to give Rust the real form of a result that may be real or complex.
    ExpectsReal,
    /// `(real parts, imaginary parts)`: both parts of the forward transform along dimension 0.
    Fourier,
    /// `(vector, length)`: adds or removes elements at one end. New ones are unassigned.
    Resize {
        at_front: bool,
    },
    /// `(values...)`: a `UInt64` that stands for them all, and so can be part of one of them. Boxes
    /// of one layout hold values of the same types.
    Box {
        layout: usize,
    },
    /// `(box)`: its values. Zero stands for no box, and throws an `UndefRefError`.
    Unbox {
        layout: usize,
        parts: usize,
    },
    /// `(what the formats take...)`: the text, as a vector of its bytes.
    Text(Vec<Format>),
    /// `(vectors of UInt64s and 64-bit scalars...)`: the vector of `UInt64`s that the operation on big
    /// numbers of this name gives. Host code lists them.
    Big(String),
    /// `(scalars and vectors of bytes...)`: whether this service of the runtime succeeded, an
    /// `Int64`, and a vector of bytes, which after a failure holds the reason.
    Ask {
        name: String,
        has_effects: bool,
    },
    /// `false`. The runtime puts `true` in its place if the messages of `@debug` are wanted.
    IsDebugging,
    /// `true` in host code, and `false` in a module.
    IsHost,
    /// Comes first in a handler. Gives the position of the exception's name among these, or else
    /// their count, and a `UInt64` for `Rethrow`.
    Catch(Vec<String>),
    /// `(what Catch gave)`: never returns.
    Rethrow,
    /// The cell with the box that the latest `throw` put the fields of its exception in.
    Thrown,
    /// `(value)`.
    NewCell,
    /// `(cell)`.
    Load,
    /// `(cell, value)`.
    Store,
    /// `(a, b, ...)`: whether any two arrays share their storage, or two cells are one.
    SameStorage,
    /// `SameStorage` on behalf of `===`, for which a copy of an element is not good enough.
    Identical,
    /// `(array or cell)`: a `UInt64` that no other has while it lives.
    Address,
    /// `(array, its copy, ...)`: makes the copies of arrays that share their storage do so too.
    CopyTies,
    /// `(walk, array, values...)`: notes what a walk has made of an array. A walk is a new
    /// `[UInt64(0)]`. On the device the note lasts until the end of the run-time branch or trip that it is made in.
    Remember,
    /// `(walk, array)`: whether the walk has no note on an array of this storage and size.
    IsNew,
    /// `(walk, array)`: the values of that note.
    Recall {
        parts: usize,
    },
    /// The cell with the `UInt64` state of the default random generator, which outlives the call.
    RandomState,
    /// A cell with a `UInt64` that is new at every call, whatever seeds have been set.
    Entropy,
    /// Says that each `Watch` in this function and its callees has its `Backward` there too.
    LocalTape,
    /// `(scalar or array)`: a copy that `Backward` can differentiate with respect to.
    Watch,
    /// Like `Watch`, but for a value that a pullback will be given.
    Placeholder,
    /// The `Placeholder` for the cotangent of a user's pullback. That runs from here to the
    /// `CustomRule`, and its writes and checks wait for `Backward`.
    Seed,
    /// `(scalar or array)`: a copy that has no derivative.
    Detach,
    /// `(array or cell)`: the same storage, read without a derivative.
    Ignore,
    /// `(outputs..., their cotangents..., watched values...)`: the cotangent of each watched
    /// value. That of an integer is a `Float64`.
    Backward {
        outputs: usize,
    },
    /// `(value, watched seed, arguments..., their cotangents...)`: a copy of the value, whose
    /// pullback is whatever computed those cotangents from the seed.
    CustomRule,
    /// Has an effect, so it happens once, and in order.
    Host(HostCall),
    /// How many replicas run the program, which graph building always knows.
    ReplicaCount,
    /// Which of them this is, from 1.
    ReplicaIndex,
    /// `(scalar or array)`: its sum over all replicas. Throws unless all of them get here.
    CrossReplicaSum,
}

impl Primitive {
    /// To its first operand.
    pub fn writes(&self) -> bool {
        use Primitive::{Overwrite, Resize, Scatter, Store, Write};
        matches!(self, Write { .. } | Overwrite | Scatter { .. } | Resize { .. } | Store)
    }

    /// Whether it deals with the world outside the program.
    pub fn reaches_outside(&self) -> bool {
        matches!(self, Self::Host(_) | Self::Ask { has_effects: true, .. })
    }
}

/// A complex value in a list of types stands for two real operands or results.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HostCall {
    /// `(what the formats take...)`.
    Print(Vec<Format>, Sink),
    /// `(values with the sizes to expect...)`: whether there was a batch, and then its values.
    Infeed(Vec<ValueType>),
    /// `(values...)`.
    Outfeed(Vec<ValueType>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    Output,
    Errors,
    Log(LogRecord),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LogRecord {
    pub level: LogLevel,
    /// Tells its statement from all others.
    pub origin: String,
    /// How many times that may log in one process.
    pub most: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogLevel {
    Debug,
    Info,
    Warning,
    Error,
}

impl HostCall {
    pub fn operand_count(&self) -> usize {
        match self {
            Self::Print(formats, _) => formats.iter().map(Format::operand_count).sum(),
            Self::Infeed(types) | Self::Outfeed(types) => {
                types.iter().map(|ty| ty.element.part_count()).sum()
            }
        }
    }

    pub fn result_count(&self) -> usize {
        match self {
            Self::Infeed(_) => 1 + self.operand_count(),
            Self::Print(..) | Self::Outfeed(_) => 0,
        }
    }
}
