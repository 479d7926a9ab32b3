//! The operations of the graph. Indices count from 0.

use super::Binder;
use crate::{BinaryOp, Elementwise, Routine, Scalar, TensorType};

/// The position of the carried `Bool` that says whether a loop makes another trip.
pub const CONTINUE: usize = 0;

/// The position of the carried `Bool` that says whether anyone cares for a loop's results. It is
/// false in an untaken branch and after an error. A loop that starts so makes no trips, and one that
/// comes to it may stop or run on.
pub const WANTED: usize = 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Input(usize),
    /// Of rank 0. The only complex constant is zero.
    Constant(Scalar),
    /// A constant vector, as the bits of its elements.
    Literal(Vec<u64>),
    /// The `Int64` vector 0, 1, 2...
    Iota,
    /// Operands have the result's dimensions.
    Elementwise(Elementwise),
    /// Broadcasts, transposes, and adds or drops dimensions of size 1, all at once. Gives the axis
    /// of the result that each dimension of the operand becomes, or `None` if its size is 1.
    View(Vec<Option<usize>>),
    Reshape,
    Concatenate(usize),
    /// The start and stride along each axis.
    Slice(Vec<(usize, usize)>),
    Reverse(Vec<usize>),
    /// How many zeros go before and after, along each axis.
    Pad(Vec<(usize, usize)>),
    /// `(array, starts...)`. The window is moved to fit.
    DynamicSlice,
    /// `(array, update, starts...)`. The window is moved to fit.
    DynamicUpdate,
    /// `(array, one index tensor for each axis)`. It exists only inside a map, until vectorising
    /// shows what it amounts to. If `partial`, some indices may be out of bounds while the
    /// elements at the others still matter.
    Gather {
        partial: bool,
    },
    /// `(array, values, one index tensor for each axis)`. It exists only inside a map.
    Scatter(Option<BinaryOp>),
    /// `(array, indices)`. The last dimension of `indices` holds one index for each of these axes.
    /// The result has its other dimensions, then the array's other dimensions.
    Take(Vec<usize>),
    /// `(array, indices, values)`: the inverse of `Take`. It skips indices out of bounds.
    Put(Vec<usize>, Option<BinaryOp>),
    /// Drops these axes.
    Reduce(BinaryOp, Vec<usize>),
    ReduceWindow(BinaryOp, Vec<Window>),
    /// For each dimension of each operand, its axis in the result, or `None` for the one that is
    /// summed over. The result has the shared axes, then the left's, then the right's.
    /// Padding may add both factors without their masks, and how much of each of those axes and of
    /// the sum is needed.
    Dot([Vec<Option<usize>>; 2]),
    /// `(input, kernel)`: [batch, spatial..., channels] with [outputs, channels, spatial...].
    Convolution {
        groups: usize,
        windows: Vec<Window>,
    },
    /// In a finished graph, a product, convolution, softmax, sort, sine or cosine.
    Routine(Box<Routine>),
    /// The indices along this axis that sort the operand, stably.
    SortPermutation(usize),
    /// The lower factor, in the last two dimensions, with anything above its diagonal.
    Cholesky,
    /// `(a, b)`: the `x` with `x * a == b`, in the last two dimensions.
    TriangularSolve {
        lower: bool,
        unit_diagonal: bool,
    },
    /// Gives the first operand as the routine leaves it, and receives the other written ones.
    Lapack {
        routine: String,
        written: usize,
    },
    /// `(queries, keys, values)`, in a finished graph: cuDNN's kernel. If it is for a gradient, it
    /// also receives the logarithm of each softmax's sum.
    Attention {
        kind: Attention,
        is_for_gradient: bool,
    },
    /// `(queries, keys, values, those logarithms, the result's cotangent, the result)`: the
    /// cotangent of the queries. It receives those of the keys and the values.
    AttentionGradient(Attention),
    /// Along the last dimension of a complex operand.
    Fourier,
    Complex,
    RealPart,
    ImaginaryPart,
    /// An `Int64`.
    ReplicaIndex,
    /// Combines the operands of all replicas, element by element. See `lockstep`. Across processes,
    /// a finished graph gives it a second operand, which tells what it holds.
    AllReduce(BinaryOp),
    /// Equals its first operand, and tells differentiation something.
    Marked(Mark),
    /// A [call of the host](crate::interface::host), which gives its first result, and receives these too.
    Host(Vec<TensorType>),
    /// One of the further results of a call.
    Received(usize),
    /// `(condition, values if true..., values if false...)`.
    If,
    /// `(initial values..., next values...)`. Runs while [`CONTINUE`] and [`WANTED`] both hold.
    While(Binder),
    /// One of the values of an `If` or a `While`.
    Result(usize),
    /// One of a loop's values, at the start of a trip.
    Carried(Binder, usize),
    /// A map's index along one axis, until it is vectorised.
    Lane(Binder, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// Something to differentiate with respect to. The number keeps it apart from any other.
    Watched(u32),
    Detached,
    /// `(value, seed, arguments..., their cotangents...)`. The cotangents are right once the
    /// value's own stands in for the seed, which is a watched node.
    Custom,
    /// `(result, operand)`, along the last axis. Padding adds how much of that axis is needed.
    Softmax {
        shares_infinities: bool,
    },
    /// `(result, queries, keys, values)`.
    Attention(Attention),
    /// `(cotangent of the operand at this position, queries, keys, values, the result's cotangent)`.
    AttentionGradient(Attention, usize),
}

/// Over arrays of [batch, length, heads, features], with the scale already in the queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attention {
    pub is_causal: bool,
}

/// How a window moves along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub size: usize,
    pub stride: usize,
    pub padding: [i64; 2],
    pub input_dilation: usize,
    pub dilation: usize,
}

impl Window {
    /// Leaves its axis as it is.
    pub const UNIT: Self =
        Self { size: 1, stride: 1, padding: [0, 0], input_dilation: 1, dilation: 1 };

    /// How many times it fits along an axis of this length.
    pub fn positions(self, length: usize) -> usize {
        let spread = |size: usize, gap: usize| ((size as i128 - 1) * gap as i128 + 1).max(0);
        let padding: i128 = self.padding.iter().map(|&side| i128::from(side)).sum();
        let room = spread(length, self.input_dilation) + padding - spread(self.size, self.dilation);
        if room < 0 { 0 } else { (room / self.stride as i128 + 1).try_into().unwrap_or(usize::MAX) }
    }
}
