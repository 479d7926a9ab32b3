//! Compiles functions to machine code with Cranelift.
//!
//! Each function takes the [`Run`] first, and gives first whether it has failed. The first function
//! is called from Rust, so it reads its arguments from a buffer and writes its results there.

mod allocation;
mod calls;
mod detour;
mod division;
mod function;
mod memory;
mod powers;
mod scalars;
mod vectors;

use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, Signature, Type, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use julia_program::ElementType;

use crate::code::Class;
use crate::optimize::Graph;
use crate::run::{Attempt, Failed, Run};

// A library cannot pass arguments to the linker, but LLD takes further inputs from this section.
// Other linkers ignore it, and some of them could not read the script.
#[cfg(drops_debug_info)]
std::arch::global_asm!(
    r#".pushsection .deplibs, "MS", %llvm_dependent_libraries, 1"#,
    r#".asciz "julia-xla-debug-info.ld""#,
    ".popsection",
);

type Main = unsafe extern "C" fn(*mut Run, *mut u64) -> u8;

pub struct MachineCode {
    /// The functions that Rust calls, by their indices.
    outermost: Vec<(usize, Main)>,
    /// The machine code points into their steps.
    functions: Vec<Graph>,
    /// Only dropping uses it.
    module: Mutex<Option<JITModule>>,
}

/// A 16-bit float is its bits.
fn machine_type(class: Class) -> Type {
    match class.element() {
        ElementType::F32 => types::F32,
        ElementType::F64 => types::F64,
        element => Type::int(element.bits() as u16).unwrap_or(types::I64),
    }
}

fn signature(
    convention: CallConv,
    parameters: impl Iterator<Item = Type>,
    results: impl Iterator<Item = Type>,
) -> Signature {
    let (params, returns) =
        (parameters.map(AbiParam::new).collect(), results.map(AbiParam::new).collect());
    Signature { params, returns, call_conv: convention }
}

pub fn compile(functions: Vec<Graph>, threaded: &[usize]) -> Result<MachineCode, String> {
    let flags = [
        // Its own passes would undo some of ours.
        ("opt_level", "none"),
        ("enable_verifier", "false"),
        ("enable_multi_ret_implicit_sret", "true"),
        ("preserve_frame_pointers", "true"),
    ];
    let builder = JITBuilder::with_flags(&flags, default_libcall_names());
    let mut module = JITModule::new(builder.map_err(|error| error.to_string())?);
    let native = module.isa().default_call_conv();
    let is_outermost = |index: usize| index == 0 || threaded.contains(&index);
    let mut signatures = Vec::new();
    for (index, function) in functions.iter().enumerate() {
        if is_outermost(index) {
            signatures.push(signature(
                native,
                [types::I64; 2].into_iter(),
                [types::I8].into_iter(),
            ));
            continue;
        }
        let parameters =
            function.blocks[0].parameters.iter().map(|it| machine_type(function.registers[it.0]));
        let results = function.results.iter().copied().map(machine_type);
        // This convention passes the most values in registers.
        signatures.push(signature(
            CallConv::Tail,
            [types::I64].into_iter().chain(parameters),
            [types::I8].into_iter().chain(results),
        ));
    }
    let ids = signatures
        .iter()
        .map(|it| module.declare_anonymous_function(it).map_err(|error| error.to_string()));
    let ids = ids.collect::<Result<Vec<_>, _>>()?;
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    let detour = detour::define(&mut module, &mut context, &mut scratch)?;
    for (index, signature) in signatures.into_iter().enumerate() {
        context.func.signature = signature;
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        function::emit(builder, &mut module, &ids, detour, &functions[index], is_outermost(index));
        module.define_function(ids[index], &mut context).map_err(|error| format!("{error:?}"))?;
        module.clear_context(&mut context);
    }
    module.finalize_definitions().map_err(|error| error.to_string())?;
    // SAFETY: it has that signature.
    let address =
        |id| unsafe { std::mem::transmute::<*const u8, Main>(module.get_finalized_function(id)) };
    let outermost = [0].iter().chain(threaded).map(|&index| (index, address(ids[index]))).collect();
    Ok(MachineCode { outermost, functions, module: Mutex::new(Some(module)) })
}

impl MachineCode {
    /// The run is one of the code that this was compiled from, and the function one that Rust calls.
    pub fn run(&self, function: usize, run: &mut Run, arguments: &[u64]) -> Attempt<Vec<u64>> {
        let (_, main) = self.outermost.iter().find(|it| it.0 == function).ok_or(Failed)?;
        let mut words = arguments.to_vec();
        words.resize(words.len().max(self.functions[function].results.len()), 0);
        // SAFETY: the buffer has the arguments, and room for the results.
        let has_failed = unsafe { main(run, words.as_mut_ptr()) };
        if has_failed == 0 { Ok(words) } else { Err(Failed) }
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: a run borrows the code, so none is under way.
            unsafe { module.free_memory() };
        }
    }
}
