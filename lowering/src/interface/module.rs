//! What graph building is given, and what it hands to the runtime.

use std::sync::Arc;

use crate::{Distribution, ElementType, HostSite, Placement, Scalar, Status};

/// What graph building knows of one argument. Together they are the key of a compiled module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// Only the device sees its value.
    Scalar,
    Static(Scalar),
    /// Its sizes, in Julia's order.
    Array(Vec<usize>),
    /// An array on several devices.
    Placed(Vec<usize>, Arc<Placement>),
    /// An array that is also the earlier parameter `first`, though perhaps of another shape.
    Tied {
        first: usize,
        array: Box<Argument>,
    },
}

impl Argument {
    /// The sizes of an array.
    pub fn sizes(&self) -> Option<&[usize]> {
        match self {
            Self::Array(sizes) | Self::Placed(sizes, _) => Some(sizes),
            Self::Tied { array, .. } => array.sizes(),
            Self::Scalar | Self::Static(_) => None,
        }
    }

    pub fn placement(&self) -> Option<&Arc<Placement>> {
        match self {
            Self::Placed(_, placement) => Some(placement),
            Self::Tied { array, .. } => array.placement(),
            _ => None,
        }
    }
}

/// The type of a device buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    pub element: ElementType,
    /// In XLA's order, the reverse of Julia's.
    pub dims: Vec<usize>,
}

impl TensorType {
    pub(crate) const WORD: Self = Self { element: ElementType::I64, dims: Vec::new() };
}

/// The number of elements, saturating.
pub fn count(dims: &[usize]) -> usize {
    dims.iter().fold(1, |product, &size| product.saturating_mul(size))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Parameter(usize),
    /// A `UInt64` scalar.
    RandomState,
    /// A `UInt64` scalar that no earlier call had.
    Entropy,
    /// An `Int64` scalar by which the host knows the run that calls it.
    Host,
    /// The result of one of [`Module::preparations`].
    Prepared(usize),
    /// An `Int64` that is 1 if that optional preparation was made, and else 0.
    IsPrepared(usize),
    /// An `Int64` scalar: which of several processes this is, from 0.
    Process,
    /// In a module for many sizes, the `Int64`s that tell them apart.
    Sizes,
}

/// Where one of the program's results is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Known(Scalar),
    /// An index into [`Module::outputs`].
    Device(usize),
    /// The payload of a union's inactive member, or any result of a module that always fails.
    Undefined,
}

/// Two results in one handle that may be one array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tie {
    pub result: usize,
    /// The earlier of the two.
    pub first: usize,
    /// A `Bool`.
    pub holds: Output,
}

/// Work on one array argument alone, which need not be done again for the same array.
#[derive(Clone, Debug, PartialEq)]
pub struct Preparation {
    pub parameter: usize,
    pub stablehlo: String,
    pub argument: TensorType,
    pub result: TensorType,
    /// Whether it only saves time. Its argument may then stand in for its result, which has the same
    /// type, and [`Input::IsPrepared`] says which it is.
    pub is_optional: bool,
}

impl Preparation {
    /// For the results of all optional ones in a process, which double the memory of their arguments.
    pub const MOST_OPTIONAL_BYTES: usize = 64 << 20;
}

/// One program for one combination of [`Argument`]s.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub stablehlo: String,
    pub inputs: Vec<(Input, TensorType)>,
    pub outputs: Vec<TensorType>,
    /// One for each of the program's results.
    pub results: Vec<Output>,
    /// Ordered by `result`, and then by `first`.
    pub ties: Vec<Tie>,
    /// Each mutated parameter, and the output with its new contents.
    pub mutated: Vec<(usize, usize)>,
    /// The inputs whose buffers become outputs. None if the module can fail, so that a failure
    /// leaves the arguments as they were.
    pub donated: Vec<usize>,
    /// The output with the next state of the random generator.
    pub random_state: Option<usize>,
    /// `None` if the module cannot fail.
    pub status: Option<Status>,
    /// Where it prints or streams.
    pub host_sites: Vec<HostSite>,
    /// `None` if the module runs on one device.
    pub distribution: Option<Distribution>,
    pub preparations: Vec<Preparation>,
    /// Whether it can run only once LAPACK is loaded.
    pub calls_lapack: bool,
    /// Whether an input's integers pick floats from a table, as tokens pick their embeddings.
    pub has_lookup: bool,
}

impl Module {
    /// Whether it prints, streams or polls, and so can run only in this crate's runtime.
    pub fn calls_host(&self) -> bool {
        self.inputs.iter().any(|input| input.0 == Input::Host)
    }
}
