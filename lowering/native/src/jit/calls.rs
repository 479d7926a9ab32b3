//! The Rust functions that machine code calls, and the code that calls them.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value, types};
use cranelift_module::Module;
use julia_program::{ElementType, Elementwise, Scalar};

use super::function::Emitter;
use super::{detour, machine_type, signature};
use crate::code::{Op, Step};
use crate::memory::Contents;
use crate::run::Run;

pub extern "C" fn overflow(run: &mut Run) {
    run.overflow();
}

pub extern "C" fn note_frames(run: &mut Run, step: &Step) {
    run.note_frames(step.trace);
}

pub extern "C" fn poll(run: &mut Run) -> bool {
    run.guarded(Run::poll).is_err()
}

/// Gives 0 if it fails.
pub extern "C" fn new_record(run: &mut Run, step: &Step) -> u64 {
    let record = run.guarded(|run| run.new_record(step.inputs.len()));
    record.inspect_err(|_| run.note_frames(step.trace)).unwrap_or(0)
}

/// It is called for each temporary array, so it has to be short even where nothing optimises it.
pub extern "C" fn reuse(run: &mut Run, bytes: usize, is_filled_later: usize) -> usize {
    run.reuse(bytes, if is_filled_later == 0 { Contents::Zeros } else { Contents::Any })
}

/// # Safety
/// `words` has the step's inputs, and room for its results.
unsafe extern "C" fn serve(run: &mut Run, step: &Step, words: *mut u64) -> bool {
    let Op::Service(service) = &step.op else { return true };
    // SAFETY: see above. The words are on the stack.
    let outcome = run.guarded(|run| unsafe {
        let words =
            std::slice::from_raw_parts_mut(words, step.inputs.len().max(step.results.len()));
        run.serve(service, step.inputs.len(), words)
    });
    outcome.inspect_err(|_| run.note_frames(step.trace)).is_err()
}

/// A unary operation ignores `y`.
pub extern "C" fn evaluate(op: &Elementwise, element: usize, x: u64, y: u64) -> u64 {
    let operands = [x, y].map(|bits| Scalar { element: ElementType::ALL[element], bits });
    let count = if matches!(op, Elementwise::Binary(_) | Elementwise::Compare(_)) { 2 } else { 1 };
    crate::interpreter::evaluate(*op, &operands[..count]).map_or(0, |result| result.bits)
}

impl Emitter<'_> {
    pub fn address_of<T>(&mut self, part_of_code: &T) -> Value {
        self.word(std::ptr::from_ref(part_of_code).expose_provenance())
    }

    pub fn call_rust(
        &mut self,
        function: *const (),
        arguments: &[Value],
        result: Option<Type>,
    ) -> Vec<Value> {
        let layout = &self.builder.func.layout;
        let is_word = |it: &Value| self.builder.func.dfg.value_type(*it) == types::I64;
        if self.builder.current_block().is_some_and(|it| layout.is_cold(it))
            && arguments.len() <= detour::MOST_ARGUMENTS
            && arguments.iter().all(is_word)
            && result.is_none_or(Type::is_int)
        {
            return self.call_by_detour(function, arguments, result);
        }
        let parameters = arguments.iter().map(|&it| self.builder.func.dfg.value_type(it));
        let signature =
            signature(self.module.isa().default_call_conv(), parameters, result.into_iter());
        let known = self
            .builder
            .func
            .dfg
            .signatures
            .iter()
            .find(|known| *known.1 == signature)
            .map(|it| it.0);
        let signature = known.unwrap_or_else(|| self.builder.import_signature(signature));
        let address = self.word(function.expose_provenance());
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call).to_vec()
    }

    pub fn serve(&mut self, inputs: &[Value], step: &Step) -> Vec<Value> {
        let words = self.builder.ins().stack_addr(types::I64, self.buffer, 0);
        for (at, &input) in inputs.iter().enumerate() {
            let word = self.as_word(input);
            self.builder.ins().store(MemFlagsData::trusted(), word, words, 8 * at as i32);
        }
        let address = self.address_of(step);
        let has_failed =
            self.call_rust(serve as *const (), &[self.run, address, words], Some(types::I8))[0];
        self.unless_failed(has_failed);
        let results = &step.results[..step.results.len() - usize::from(step.handler.is_some())];
        let results = results.iter().map(|it| machine_type(self.function.registers[it.0]));
        let load =
            |(at, ty)| self.builder.ins().load(ty, MemFlagsData::trusted(), words, 8 * at as i32);
        results.enumerate().map(load).collect()
    }

    /// Its bits, extended with zeros.
    pub fn as_word(&mut self, mut value: Value) -> Value {
        let ty = self.builder.func.dfg.value_type(value);
        if ty.is_float() {
            value = self.builder.ins().bitcast(ty.as_int(), MemFlagsData::new(), value);
        }
        if ty.bits() < 64 { self.builder.ins().uextend(types::I64, value) } else { value }
    }

    /// The inverse of `as_word`.
    pub fn word_as(&mut self, mut word: Value, ty: Type) -> Value {
        if ty.bits() < 64 {
            word = self.builder.ins().ireduce(ty.as_int(), word);
        }
        if ty.is_float() { self.builder.ins().bitcast(ty, MemFlagsData::new(), word) } else { word }
    }
}
