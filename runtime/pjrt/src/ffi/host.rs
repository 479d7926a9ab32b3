//! Answers a program that prints, streams or polls.

use std::slice;
use std::sync::OnceLock;

use julia_lowering::HOST_TARGET;

use super::declarations::{ABORTED, CallFrame};
use super::{Extent, Stop, Target, extents};
use crate::Client;
use crate::Error;
use crate::api::borrow;

/// Takes the bytes of each operand, and fills those of each result. `None` stops the run.
pub type Handler = fn(&[&[u8]], &mut [&mut [u8]]) -> Option<()>;

static HANDLER: OnceLock<Handler> = OnceLock::new();

impl Client {
    /// Makes `handler` the target of host calls on the CPU. Only the first one given is kept.
    pub fn handle_host_calls(&self, handler: Handler) -> Result<(), Error> {
        static OUTCOME: OnceLock<Result<(), Error>> = OnceLock::new();
        HANDLER.get_or_init(|| handler);
        OUTCOME.get_or_init(|| self.register::<Host>()).clone()
    }
}

struct Host;

impl Target for Host {
    const NAME: &str = HOST_TARGET;

    unsafe fn execute(frame: &CallFrame) -> Result<(), Stop> {
        let bytes = |extent: &Extent| extent.count * extent.element.bytes();
        // SAFETY: no result overlaps another buffer, since host calls declare no aliases, and each
        // is initialised before a slice is made of it.
        unsafe {
            let (operands, results) = (extents(&frame.operands)?, extents(&frame.results)?);
            let operands: Vec<_> = operands.iter().map(|it| borrow(it.data, bytes(it))).collect();
            let cleared = |extent: &Extent| {
                extent.data.write_bytes(0, bytes(extent));
                slice::from_raw_parts_mut(extent.data, bytes(extent))
            };
            let mut results: Vec<_> = results.iter().map(cleared).collect();
            let outcome = HANDLER.get().and_then(|handler| handler(&operands, &mut results));
            outcome.ok_or((ABORTED, c"the host stopped the run"))
        }
    }
}
