//! Calls Rust from a cold block through a function that saves every register.
//!
//! Otherwise the rare call that grows a vector would keep a whole loop's floats, and most of its
//! integers, in memory. The saved registers are on the stack, where the collector finds them.

use cranelift_codegen::Context;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};

use super::function::Emitter;
use super::signature;

pub const MOST_ARGUMENTS: usize = 4;

/// It takes the address of some words: a function, which its result replaces, and the arguments.
pub fn define(
    module: &mut JITModule,
    context: &mut Context,
    scratch: &mut FunctionBuilderContext,
) -> Result<FuncId, String> {
    let words = |count| std::iter::repeat_n(types::I64, count);
    context.func.signature = signature(CallConv::PreserveAll, words(1), words(0));
    let id = module.declare_anonymous_function(&context.func.signature);
    let id = id.map_err(|error| error.to_string())?;
    let mut builder = FunctionBuilder::new(&mut context.func, scratch);
    let block = builder.create_block();
    builder.append_block_params_for_function_params(block);
    builder.switch_to_block(block);
    let (address, flags) = (builder.block_params(block)[0], MemFlagsData::trusted());
    let load = |at| builder.ins().load(types::I64, flags, address, 8 * at as i32);
    let given: Vec<_> = (0..=MOST_ARGUMENTS).map(load).collect();
    // All of these travel in registers, so the function may have fewer.
    let callee = signature(module.isa().default_call_conv(), words(MOST_ARGUMENTS), words(1));
    let callee = builder.import_signature(callee);
    let call = builder.ins().call_indirect(callee, given[0], &given[1..]);
    let result = builder.inst_results(call)[0];
    builder.ins().store(flags, result, address, 0);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(module.target_config());
    module.define_function(id, context).map_err(|error| format!("{error:?}"))?;
    module.clear_context(context);
    Ok(id)
}

impl Emitter<'_> {
    /// The arguments are words, and any result is an integer.
    pub fn call_by_detour(
        &mut self,
        function: *const (),
        arguments: &[Value],
        result: Option<Type>,
    ) -> Vec<Value> {
        let (detour, slot) = self.detour;
        let function = self.word(function.expose_provenance());
        let words = self.builder.ins().stack_addr(types::I64, slot, 0);
        for (at, &word) in [function].iter().chain(arguments).enumerate() {
            self.store(word, words, 8 * at);
        }
        self.builder.ins().call(detour, &[words]);
        let result = result.map(|ty| {
            let word = self.load_word(words, 0);
            self.word_as(word, ty)
        });
        Vec::from_iter(result)
    }
}
