//! Calls LAPACK for a program.

use std::slice;
use std::sync::OnceLock;

use julia_lowering::LAPACK_TARGET;

use super::declarations::CallFrame;
use super::{Extent, MALFORMED, Stop, Target, extents};
use crate::api::borrow;
use crate::sys::RESOURCE_EXHAUSTED;
use crate::{Client, Error, lapack};

impl Client {
    /// Gives whether the CPU plugin allows it. The library need not be loaded yet.
    pub fn handle_lapack(&self) -> bool {
        static OUTCOME: OnceLock<bool> = OnceLock::new();
        *OUTCOME.get_or_init(|| self.register::<Lapack>().is_ok())
    }
}

struct Lapack;

impl Target for Lapack {
    const NAME: &str = LAPACK_TARGET;

    unsafe fn execute(frame: &CallFrame) -> Result<(), Stop> {
        // SAFETY: the caller's promise.
        let (operands, results) = unsafe { (extents(&frame.operands)?, extents(&frame.results)?) };
        let bytes = |extent: &Extent| extent.count * extent.element.bytes();
        // SAFETY: nothing writes to an operand meanwhile.
        let operands: Vec<_> =
            operands.iter().map(|it| unsafe { borrow(it.data, bytes(it)) }).collect();
        let (name, arrays) = operands.split_first().ok_or(MALFORMED)?;
        let (first_values, read) = arrays.split_at_checked(results.len()).ok_or(MALFORMED)?;
        let mut written = Vec::with_capacity(results.len());
        for (result, values) in results.iter().zip(first_values) {
            if bytes(result) != values.len() {
                return Err(MALFORMED);
            }
            // SAFETY: it has this many bytes, and overlaps no other buffer, since the call declares
            // no aliases.
            written.push(unsafe {
                result.data.copy_from_nonoverlapping(values.as_ptr(), values.len());
                slice::from_raw_parts_mut(result.data, values.len())
            });
        }
        let name = str::from_utf8(name).or(Err(MALFORMED))?;
        lapack::call(name, &mut written, read).map_err(|error| match error {
            Error::OutOfMemory(_) => (RESOURCE_EXHAUSTED, c"no room to work on a factorisation"),
            Error::Plugin(_) | Error::Xla(_) => MALFORMED,
        })
    }
}
