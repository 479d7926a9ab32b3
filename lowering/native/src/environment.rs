//! What host code takes from its caller, and gives back.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use julia_program::{ElementType, Failure, HostCall, Scalar};

/// An array on an accelerator, which nothing changes.
pub type Remote = Arc<dyn Any + Send + Sync>;

/// A scalar or an array of them, outside the heap.
#[derive(Clone, Debug)]
pub struct Datum<'a> {
    pub element: ElementType,
    /// Julia's `size`, or `None` for a scalar.
    pub size: Option<Vec<usize>>,
    /// In column-major order, with the two parts of a complex number side by side.
    pub bytes: Cow<'a, [u8]>,
    /// If it is set, there are no bytes.
    pub remote: Option<Remote>,
}

/// The arguments of a program, whether on the host or on the device.
pub struct Call<'a> {
    pub arguments: Vec<Datum<'a>>,
    /// Each argument that shares its storage with an earlier one, and the first such one.
    pub ties: Vec<(usize, usize)>,
}

/// What there is to know of a call of a region, besides its arguments.
pub struct RegionUse {
    pub index: usize,
    /// If so, host code would do too.
    pub is_offered: bool,
    /// Each parameter that is the content of the same cell as an earlier one, and the first of those.
    pub shared_cells: Vec<(usize, usize)>,
}

pub struct Outcome {
    /// `None` for the payload of a union's inactive member.
    pub results: Vec<Option<Datum<'static>>>,
    /// As for arguments, among the results of each handle.
    pub ties: Vec<(usize, usize)>,
    /// The new contents of the arguments that may have been written to.
    pub mutated: Vec<(usize, Datum<'static>)>,
}

/// What a service takes.
pub enum Given<'a> {
    Number(Scalar),
    /// Not copied, since a search may read little of a long text.
    Bytes(Cow<'a, [u8]>),
}

/// What a service gives.
#[derive(Default)]
pub struct Reply {
    pub number: i64,
    pub bytes: Vec<u8>,
}

#[derive(Debug)]
pub enum Stop {
    Thrown(Failure),
    /// The environment has ended the run, and knows why. No handler sees this.
    Aborted,
}

pub trait Environment {
    /// Prints, or moves a batch. For an infeed, `values` have the sizes to expect, and `None` comes
    /// back once it has ended.
    fn stream(
        &mut self,
        call: HostCall,
        values: Vec<Datum<'static>>,
    ) -> Result<Option<Vec<Datum<'static>>>, Stop>;

    /// The service's reply, or why it has failed.
    fn ask(&mut self, service: &str, arguments: &[Given]) -> Result<Result<Reply, String>, Stop>;

    fn run_region(&mut self, region: RegionUse, call: Call) -> Result<Outcome, Stop>;

    fn fetch(&mut self, array: &Remote) -> Result<Vec<u8>, Stop>;
    fn send(&mut self, array: &Datum) -> Result<Remote, Stop>;

    /// Whether to use LAPACK for what can be done without it.
    fn has_lapack(&mut self) -> Result<bool, Stop>;

    /// See [`Primitive::Lapack`](julia_program::Primitive::Lapack). No array is empty.
    fn call_lapack(
        &mut self,
        routine: &str,
        written: &mut [&mut [u8]],
        read: &[&[u8]],
    ) -> Result<(), Stop>;

    /// The state of the default random generator, which regions share.
    fn random_state(&mut self) -> u64;
    fn set_random_state(&mut self, state: u64);

    /// A word that follows from no seed.
    fn entropy(&mut self) -> u64;

    /// Takes how many more trips the loops may make, which is negative if they have made too many,
    /// and lowers that to the budget.
    fn poll(&mut self, trips: i64) -> Result<i64, Stop>;

    /// One for each further thread that a loop may use, up to this many.
    fn helpers(&self, most: usize) -> Vec<Box<dyn Environment + Send>>;

    /// Whether the process can take this many more bytes.
    fn has_room(&mut self, bytes: usize) -> bool;
}

impl<'a> Datum<'a> {
    pub fn new(
        element: ElementType,
        size: Option<Vec<usize>>,
        bytes: impl Into<Cow<'a, [u8]>>,
    ) -> Self {
        Self { element, size, bytes: bytes.into(), remote: None }
    }

    pub fn remote(element: ElementType, size: Vec<usize>, array: Remote) -> Self {
        Self { element, size: Some(size), bytes: Cow::default(), remote: Some(array) }
    }

    pub fn scalar(element: ElementType, bits: u128) -> Self {
        Self::new(element, None, bits.to_le_bytes()[..element.bytes()].to_vec())
    }

    pub fn into_owned(self) -> Datum<'static> {
        let Self { element, size, bytes, remote } = self;
        Datum { element, size, bytes: bytes.into_owned().into(), remote }
    }

    pub fn count(&self) -> usize {
        self.size.iter().flatten().product()
    }

    /// Those of a scalar.
    pub fn bits(&self) -> u128 {
        self.bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte))
    }

    /// Itself if it is real, or else its real and imaginary parts.
    pub(crate) fn into_parts(self) -> Vec<Self> {
        if !self.element.is_complex() {
            return vec![self];
        }
        let element = self.element.real();
        let part = |first: usize| {
            let numbers = self.bytes.chunks(element.bytes()).skip(first).step_by(2);
            Self::new(element, self.size.clone(), Vec::from_iter(numbers.flatten().copied()))
        };
        vec![part(0), part(1)]
    }

    /// The inverse of `into_parts`.
    pub(crate) fn from_parts(element: ElementType, mut parts: Vec<Self>) -> Self {
        let first = parts.remove(0);
        let Some(second) = parts.pop() else { return first };
        let width = element.real().bytes();
        let pairs = first.bytes.chunks(width).zip(second.bytes.chunks(width));
        let bytes = pairs.flat_map(|(real, imaginary)| real.iter().chain(imaginary)).copied();
        Self::new(element, first.size, Vec::from_iter(bytes))
    }
}
