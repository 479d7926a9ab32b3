//! Compiling a program with the `xla` crate, and running it.

use julia_lowering::TensorType;
use xla::{HloModuleProto, PjRtLoadedExecutable, XlaComputation};

use super::{Buffer, Client, cannot, from_crate};
use crate::Error;
use crate::backend::{self, Argument, TensorTypeExt};
use crate::pjrt::{self, InFlight};
use crate::threads::on_large_stack;

pub(crate) struct Executable {
    loaded: PjRtLoadedExecutable,
    results: Vec<TensorType>,
    bytes_allocated: u64,
}

/// A computation cannot leave its thread, so the caller provides the stack for parsing it.
pub(crate) fn computation(stablehlo: &str) -> Result<XlaComputation, Error> {
    pjrt::check_sizes_in(stablehlo)?;
    let text = on_large_stack(|| {
        julia_lowering::hlo_text(stablehlo).map_err(|part| cannot(&format!("compile {part}")))
    })?;
    let module = HloModuleProto::parse_and_return_unverified_module(text.as_bytes());
    Ok(XlaComputation::from_proto(&module.map_err(from_crate)?))
}

impl Client {
    pub(crate) fn compile(
        &self,
        stablehlo: &str,
        results: Vec<TensorType>,
    ) -> Result<Executable, Error> {
        let sizes = results.iter().map(|result| result.byte_size().map(|bytes| bytes as u64));
        let bytes_allocated = sizes.sum::<Result<u64, _>>()?;
        let loaded = on_large_stack(|| {
            let _work = InFlight::begin();
            self.0.compile(&computation(stablehlo)?).map_err(from_crate)
        })?;
        // Compiling may have registered more destructors.
        pjrt::guard_exit();
        Ok(Executable { loaded, results, bytes_allocated })
    }
}

impl Executable {
    /// The size of the results alone: the crate does not tell that of the temporaries.
    pub(crate) fn bytes_allocated(&self) -> u64 {
        self.bytes_allocated
    }

    /// Takes over no argument. The crate could not spare one in a run that only borrows it.
    pub(crate) fn run(&self, arguments: &[Argument]) -> Result<Vec<Buffer>, Error> {
        let _work = InFlight::begin();
        let inputs = arguments.iter().map(|argument| match argument.buffer() {
            backend::Buffer::Crate(buffer) => Ok(&buffer.inner),
            _ => Err(Error::internal("a buffer is not the `xla` crate's")),
        });
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let outputs = self.loaded.execute_b(&inputs).map_err(from_crate)?.pop().unwrap_or_default();
        if outputs.len() != self.results.len() {
            return Err(Error::internal(format!("a program gave {} results", outputs.len())));
        }
        let typed = outputs.into_iter().zip(self.results.iter().cloned());
        let results: Vec<_> =
            typed.map(|(inner, tensor_type)| Buffer { inner, tensor_type }).collect();
        // All results are ready together, or fail together.
        results.first().map(Buffer::wait).transpose()?;
        Ok(results)
    }
}
