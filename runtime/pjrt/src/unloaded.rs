//! A compiled program apart from any device, and what the plugin can tell of it.

use julia_lowering::TensorType;
use julia_program::ElementType;

use super::api::{Api, borrow};
use super::exit::InFlight;
use super::sys::{self, Handle, args};
use crate::Error;

/// The compiler's account of the memory that a call needs on each device, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// The program itself.
    pub code: u64,
    /// The arguments, with the device's padding.
    pub arguments: u64,
    /// The results, with the device's padding.
    pub results: u64,
    /// The part of the results that takes over the memory of mutated arguments.
    pub reused: u64,
    /// The values in between.
    pub temporaries: u64,
}

/// A `PJRT_Executable`, which the exit waits for.
pub struct Unloaded {
    api: Api,
    handle: Handle,
    _work: InFlight,
}

/// The text must outlive the call that is given the result.
pub(super) fn program(stablehlo: &str) -> sys::Program {
    const FORMAT: &str = "mlir";
    args!(Program {
        code: stablehlo.as_ptr(),
        code_size: stablehlo.len(),
        format: FORMAT.as_ptr(),
        format_size: FORMAT.len(),
    })
}

impl Unloaded {
    /// # Safety
    /// `make` must give a `PJRT_Executable` of this plugin that nothing else owns.
    pub(super) unsafe fn new(
        api: Api,
        make: impl FnOnce() -> Result<Handle, Error>,
    ) -> Result<Self, Error> {
        let _work = InFlight::begin();
        Ok(Self { api, handle: make()?, _work })
    }

    pub fn serialize(&self) -> Result<Vec<u8>, Error> {
        // SAFETY: the bytes live until we pass their owner to its deleter, once.
        unsafe {
            let saved = self.api.call(args!(Executable_Serialize { executable: self.handle }))?;
            let bytes = borrow(saved.serialized_bytes, saved.serialized_bytes_size).to_vec();
            if let Some(delete) = saved.serialized_executable_deleter {
                delete(saved.serialized_executable);
            }
            Ok(bytes)
        }
    }

    pub fn memory(&self) -> Result<MemoryUse, Error> {
        let args = args!(Executable_GetCompiledMemoryStats { executable: self.handle });
        // SAFETY: we own the handle.
        let stats = unsafe { self.api.call(args) }?;
        let bytes = |count: i64| count.max(0) as u64;
        Ok(MemoryUse {
            code: bytes(stats.generated_code_size_in_bytes),
            arguments: bytes(stats.argument_size_in_bytes),
            results: bytes(stats.output_size_in_bytes),
            reused: bytes(stats.alias_size_in_bytes),
            temporaries: bytes(stats.temp_size_in_bytes),
        })
    }

    /// A serialised `HloModuleProtoWithConfig`.
    pub fn optimized_module(&self) -> Result<Vec<u8>, Error> {
        let (executable, mut program) = (self.handle, sys::Program::default());
        // SAFETY: the first question gives the size, and the second fills that much room.
        let ask = |program| unsafe {
            self.api.call(args!(Executable_OptimizedProgram { executable, program }))
        };
        ask(&raw mut program)?;
        let mut bytes = vec![0; program.code_size];
        program.code = bytes.as_mut_ptr();
        ask(&raw mut program).map(|_| bytes)
    }

    pub(super) fn result_types(&self) -> Result<Vec<TensorType>, Error> {
        let executable = self.handle;
        // SAFETY: the executable owns the arrays; `dims` holds those of all results in a row.
        unsafe {
            let count = self.api.call(args!(Executable_NumOutputs { executable }))?.num_outputs;
            if count == 0 {
                return Ok(Vec::new());
            }
            let types = self.api.call(args!(Executable_OutputElementTypes { executable }))?;
            let shapes = self.api.call(args!(Executable_OutputDimensions { executable }))?;
            let ranks = borrow(shapes.dim_sizes, count);
            let mut dims = borrow(shapes.dims, ranks.iter().sum()).iter().map(|&dim| dim as usize);
            let result = |(&code, &rank)| {
                let element =
                    ElementType::ALL.into_iter().find(|&element| sys::buffer_type(element) == code);
                let element = element.ok_or_else(|| {
                    Error::Xla(format!("a result has the unknown element type {code}"))
                })?;
                Ok(TensorType { element, dims: dims.by_ref().take(rank).collect() })
            };
            borrow(types.output_types, count).iter().zip(ranks).map(result).collect()
        }
    }
}

impl Drop for Unloaded {
    fn drop(&mut self) {
        // SAFETY: we own the handle.
        unsafe { self.api.call_quietly(args!(Executable_Destroy { executable: self.handle })) };
    }
}
