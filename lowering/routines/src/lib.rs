//! Products, convolutions, softmaxes, sorts and sines for x86-64 processors, which compiled modules call.
//!
//! This crate is an implementation detail of `julia-xla`, which is the one to depend on. Its
//! interface may change in any release.
//!
//! It is a crate of its own so that a profile can optimise it alone. Unless one does, it is empty
//! and [`Instructions::available`] has nothing.

#[cfg(has_routines)]
mod routines;

use julia_lowering::Routine;

/// Threads that may help with a routine. The caller never waits for one to start.
pub trait Pool {
    /// How many should work at once, with the caller.
    fn threads(&self) -> usize;

    fn spawn(&self, job: Box<dyn FnOnce() + Send>);
}

/// The operands and the result.
pub enum Arrays<'a> {
    F32(&'a [&'a [f32]], &'a mut [f32]),
    F64(&'a [&'a [f64]], &'a mut [f64]),
    I64(&'a [i64], &'a mut [i64]),
    Narrow { left: &'a [f32], weights: &'a [u8], scales: &'a [f32], result: &'a mut [f32] },
}

/// There was no room for a routine's working copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

/// Gives back the working memory that routines keep, which is at most 32 MiB for each thread.
pub fn release_memory() {
    #[cfg(has_routines)]
    routines::release();
}

/// A set of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    run: fn(&Routine, Arrays, &dyn Pool) -> Result<(), OutOfMemory>,
    /// The width of the panels in which a convolution takes its kernel.
    pub panel_bytes: usize,
}

impl Instructions {
    /// Those that routines were built for, with the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(has_routines)]
        return routines::available();
        #[cfg(not(has_routines))]
        std::iter::empty()
    }

    /// Fills the result. Each element has the same value for any number of threads.
    ///
    /// # Panics
    /// If an array is too short for the routine, or of the wrong type.
    pub fn run(
        self,
        routine: &Routine,
        arrays: Arrays,
        pool: &dyn Pool,
    ) -> Result<(), OutOfMemory> {
        (self.run)(routine, arrays, pool)
    }
}
