//! What a module is built for, and which optimisations it gets.

use std::fmt;

pub const NO_FLOAT64: &str = "a TPU has no Float64. Use Float32 (`0.5f0` for `0.5`), or set \
    JULIA_XLA_EMULATE_FLOAT64=1 to accept about 48 bits of precision and the range of Float32";

/// The kind of device that a module is tuned for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    Cpu,
    Cuda,
    Tpu,
}

/// How exactly a GPU or a TPU multiplies `Float32` matrices and convolves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// As exactly as `Float32` allows.
    #[default]
    Full,
    /// About 16 bits of each factor on a TPU, and 11 on a GPU that has TensorFloat-32.
    High,
    /// 8 bits of each factor on a TPU, and 11 on such a GPU. This is JAX's default.
    Fast,
}

/// An optimisation that can be turned off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// Computes large 3×3 convolutions on the CPU with fewer multiplications. It rounds
    /// differently.
    Winograd,
    /// Keeps the results of work that depends only on a model's weights, until they change.
    Hoisting,
    /// Takes a large batch through convolutions on the CPU a few images at a time.
    BatchSplitting,
    /// Rewrites pooling, reductions, thin convolutions, outer products and triangular solves into
    /// forms that XLA's CPU compiler vectorises.
    Kernels,
    /// Keeps the large blocks of memory that the CPU plugin frees for a few seconds, for the next
    /// call to use.
    MemoryReuse,
    /// Turns loops with independent trips into array operations.
    LoopVectorization,
    /// Runs a broadcast or a comprehension whose function has a loop a few elements at a time.
    MapTiling,
    /// Has a loop whose trips are short compiled into one native function on the CPU.
    NativeLoops,
    /// Drops the checks of bounds and domains that follow from the rest of the program.
    RangeProofs,
    /// Computes large products, convolutions, sorts and sines with code of our own, on x86-64 in
    /// an optimised build.
    Routines,
    /// On the CPU or a GPU, runs a function as native code on the host if its work is in scalar loops, or
    /// if a module would have to unroll much.
    HostLoops,
    /// On the CPU, factorises matrices with LAPACK where the library has a method of its own too.
    Lapack,
    /// On the CPU, lets sequences of tokens of nearby lengths share one executable.
    LengthSharing,
    /// On a GPU, computes attention in `Float16` or `BFloat16` with cuDNN's kernel. It rounds
    /// differently.
    FusedAttention,
}

impl Pass {
    /// Every pass.
    pub const ALL: &[Self] = &[
        Self::Winograd,
        Self::Hoisting,
        Self::BatchSplitting,
        Self::Kernels,
        Self::MemoryReuse,
        Self::LoopVectorization,
        Self::MapTiling,
        Self::NativeLoops,
        Self::RangeProofs,
        Self::Routines,
        Self::HostLoops,
        Self::Lapack,
        Self::LengthSharing,
        Self::FusedAttention,
    ];

    /// Its name in `JULIA_XLA_DISABLE`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Winograd => "winograd",
            Self::Hoisting => "hoisting",
            Self::BatchSplitting => "batch-splitting",
            Self::Kernels => "kernels",
            Self::MemoryReuse => "memory-reuse",
            Self::LoopVectorization => "loop-vectorization",
            Self::MapTiling => "map-tiling",
            Self::NativeLoops => "native-loops",
            Self::RangeProofs => "range-proofs",
            Self::Routines => "routines",
            Self::HostLoops => "host-loops",
            Self::Lapack => "lapack",
            Self::LengthSharing => "length-sharing",
            Self::FusedAttention => "fused-attention",
        }
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Passes(u32);

impl Passes {
    pub const NONE: Self = Self(0);

    pub const fn with(self, pass: Pass) -> Self {
        Self(self.0 | 1 << pass as u32)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u32 & 1 == 1
    }
}

/// Everything besides the arguments that decides a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub target: Target,
    pub disabled: Passes,
    /// Whether loops count their trips, and ask the host for leave to go on.
    pub limited: bool,
    pub precision: Precision,
    /// Whether a TPU may put a pair of `Float32`s in the place of a `Float64`.
    pub emulates_float64: bool,
    /// If whoever runs the module answers calls of [`Routine`](crate::Routine)s, the bytes in a row
    /// of their panels.
    pub routines: Option<usize>,
    /// Whether it answers calls of [LAPACK](crate::LAPACK_TARGET).
    pub has_lapack: bool,
    /// Whether the GPU is recent enough for cuDNN's attention.
    pub has_attention_kernel: bool,
    /// Whether to give up where host code would do better.
    pub prefers_host: bool,
    /// If there are several, each of these processes is a replica.
    pub processes: usize,
}

impl Options {
    pub fn without(mut self, pass: Pass) -> Self {
        self.disabled = self.disabled.with(pass);
        self
    }

    pub fn has_float64(&self) -> bool {
        self.target != Target::Tpu || self.emulates_float64
    }

    /// If routines run.
    pub fn panel_bytes(&self) -> Option<usize> {
        self.routines.filter(|_| self.runs(Pass::Routines))
    }

    pub fn runs(&self, pass: Pass) -> bool {
        !self.disabled.contains(pass) && (pass != Pass::Routines || self.routines.is_some())
    }
}
