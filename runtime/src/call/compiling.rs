//! Bounds how many programs are built and compiled at once, since each takes much memory.

use std::sync::LazyLock;

use crate::waiting::{Gate, abandonable};
use crate::{Error, Limits, threads};

/// At least two, so that one slow compilation does not hold up all others.
static COMPILERS: LazyLock<Gate> = LazyLock::new(|| Gate::new(threads::cores().clamp(2, 8)));

/// The call's limits end its wait. Work that has begun then goes on by itself.
pub(super) fn for_call<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let admission = COMPILERS.enter()?;
    abandonable(move || {
        let _until_it_ends = admission;
        work()
    })
}

pub(super) fn for_inspection<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let _until_it_ends = Limits::waived(|| COMPILERS.enter())?;
    work()
}
