//! Emits one function's control flow.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    Block, BlockArg, FuncRef, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind,
    Value, types,
};
use cranelift_frontend::FunctionBuilder;
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use rustc_hash::FxHashMap;

use super::{calls, machine_type};
use crate::code::{Class, Function, Input, Instruction, Label, Op, Service, Step};
use crate::memory::nowhere;
use crate::run::Run;

pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub module: &'a mut JITModule,
    ids: &'a [FuncId],
    pub function: &'a Function,
    pub run: Value,
    /// For the first function, where its results go.
    outbox: Option<Value>,
    /// Where the inputs and the results of a service go.
    pub buffer: StackSlot,
    values: Vec<Option<Value>>,
    blocks: Vec<Option<Block>>,
    callees: FxHashMap<usize, FuncRef>,
    /// Returns a failure.
    unwinding: Block,
}

pub fn emit<'a>(
    mut builder: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    ids: &'a [FuncId],
    function: &'a Function,
    is_first: bool,
) {
    let (entry, unwinding) = (builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let parameters = builder.block_params(entry).to_vec();
    let words = function.instructions.iter().map(|instruction| match instruction {
        Instruction::Step(Step { op: Op::Service(_), inputs, results, .. }) => {
            inputs.len().max(results.len())
        }
        _ => 0,
    });
    let bytes = 8 * words.max().unwrap_or(0) as u32;
    let mut emitter = Emitter {
        buffer: builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            bytes,
            3,
        )),
        builder,
        module,
        ids,
        function,
        run: parameters[0],
        outbox: parameters.get(1).copied().filter(|_| is_first),
        values: vec![None; function.registers.len()],
        blocks: vec![None; function.labels.len()],
        callees: FxHashMap::default(),
        unwinding,
    };
    emitter.start(&parameters[1..]);
    function.instructions.iter().for_each(|instruction| emitter.instruction(instruction));
    emitter.finish();
}

impl Emitter<'_> {
    fn start(&mut self, parameters: &[Value]) {
        let classes = &self.function.registers[..self.function.parameter_count];
        for (at, ty) in classes.iter().copied().map(machine_type).enumerate() {
            self.values[at] = Some(match self.outbox {
                Some(words) => {
                    self.builder.ins().load(ty, MemFlagsData::trusted(), words, 8 * at as i32)
                }
                None => parameters[at],
            });
        }
        let pointer = self.builder.ins().get_stack_pointer(types::I64);
        let limit = self.load_word(self.run, Run::STACK_LIMIT, true);
        let is_too_deep = self.builder.ins().icmp(IntCC::UnsignedLessThan, pointer, limit);
        let rest = self.rarely(is_too_deep, &[], &[]);
        self.call_rust(calls::overflow as *const (), &[self.run], None);
        self.builder.ins().jump(self.unwinding, &[]);
        self.builder.switch_to_block(rest);
    }

    fn finish(mut self) {
        self.builder.switch_to_block(self.unwinding);
        self.builder.set_cold_block(self.unwinding);
        let mut results = vec![self.builder.ins().iconst(types::I8, 1)];
        for &class in if self.outbox.is_none() { &self.function.results[..] } else { &[] } {
            results.push(self.input(Input::Undefined(class)));
        }
        self.builder.ins().return_(&results);
        self.builder.seal_all_blocks();
        self.builder.finalize(self.module.target_config());
    }

    /// Goes on in a cold block if the condition holds. Otherwise control passes `usual` to the
    /// block that this gives, which takes values of these types.
    pub fn rarely(&mut self, condition: Value, types: &[types::Type], usual: &[Value]) -> Block {
        let (rare, rest) = (self.builder.create_block(), self.builder.create_block());
        types.iter().for_each(|&ty| _ = self.builder.append_block_param(rest, ty));
        self.builder.ins().brif(condition, rare, &[], rest, &arguments(usual));
        self.builder.switch_to_block(rare);
        self.builder.set_cold_block(rare);
        rest
    }

    /// Jumps to a block and goes on there. Gives its values.
    pub fn join(&mut self, block: Block, values: &[Value]) -> Vec<Value> {
        self.builder.ins().jump(block, &arguments(values));
        self.builder.switch_to_block(block);
        self.builder.block_params(block).to_vec()
    }

    pub fn word(&mut self, word: usize) -> Value {
        self.builder.ins().iconst(types::I64, word as i64)
    }

    pub fn input(&mut self, input: Input) -> Value {
        let class = self.function.class_of(input);
        let bits = match input {
            Input::Register(register) => {
                return self.values[register.0].expect("defined above its uses");
            }
            Input::Constant(scalar) => scalar.bits,
            Input::Undefined(_) if class.may_point() => nowhere() as u64,
            Input::Undefined(_) => 0,
        };
        match machine_type(class) {
            types::F32 => self.builder.ins().f32const(f32::from_bits(bits as u32)),
            types::F64 => self.builder.ins().f64const(f64::from_bits(bits)),
            ty => self.builder.ins().iconst(ty, bits as i64),
        }
    }

    fn inputs(&mut self, inputs: &[Input]) -> Vec<Value> {
        inputs.iter().map(|&input| self.input(input)).collect()
    }

    fn block(&mut self, label: Label) -> Block {
        *self.blocks[label.0].get_or_insert_with(|| {
            let block = self.builder.create_block();
            for register in &self.function.labels[label.0] {
                let ty = machine_type(self.function.registers[register.0]);
                self.values[register.0] = Some(self.builder.append_block_param(block, ty));
            }
            block
        })
    }

    /// Where a step that has failed goes on.
    pub fn handler(&mut self, step: &Step) -> Block {
        step.handler.map_or(self.unwinding, |label| self.block(label))
    }

    pub fn unless_failed(&mut self, has_failed: Value, step: &Step) {
        let (handler, rest) = (self.handler(step), self.builder.create_block());
        self.builder.ins().brif(has_failed, handler, &[], rest, &[]);
        let is_cold =
            self.builder.current_block().is_some_and(|it| self.builder.func.layout.is_cold(it));
        self.builder.switch_to_block(rest);
        if is_cold {
            self.builder.set_cold_block(rest);
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Step(step) => {
                for (register, value) in step.results.iter().zip(self.step(step)) {
                    self.values[register.0] = Some(value);
                }
            }
            Instruction::Label(label) => {
                let block = self.block(*label);
                self.builder.switch_to_block(block);
            }
            Instruction::Jump(label, inputs) => {
                let (block, values) = (self.block(*label), self.inputs(inputs));
                self.builder.ins().jump(block, &arguments(&values));
            }
            Instruction::Branch(condition, labels) => {
                let (condition, [yes, no]) =
                    (self.input(*condition), labels.map(|it| self.block(it)));
                self.builder.ins().brif(condition, yes, &[], no, &[]);
            }
            Instruction::Return(inputs) => {
                let mut results = self.inputs(inputs);
                if let Some(words) = self.outbox {
                    for (at, result) in results.drain(..).enumerate() {
                        let word = self.as_word(result);
                        self.builder.ins().store(
                            MemFlagsData::trusted(),
                            word,
                            words,
                            8 * at as i32,
                        );
                    }
                }
                results.insert(0, self.builder.ins().iconst(types::I8, 0));
                self.builder.ins().return_(&results);
            }
            Instruction::Unreachable => {
                self.builder.ins().jump(self.unwinding, &[]);
                self.mark_cold();
            }
        }
    }

    fn mark_cold(&mut self) {
        let entry = self.builder.func.layout.entry_block();
        if let Some(block) = self.builder.current_block().filter(|&block| Some(block) != entry) {
            self.builder.set_cold_block(block);
        }
    }

    fn step(&mut self, step: &Step) -> Vec<Value> {
        let inputs = self.inputs(&step.inputs);
        let class = step.results.first().map_or(Class::INT, |it| self.function.registers[it.0]);
        match &step.op {
            Op::Elementwise(op) => {
                let last = step.inputs[step.inputs.len() - 1];
                if let Some(result) = self.by_constant(*op, &inputs, last) {
                    return vec![result];
                }
                let element = self.function.class_of(last).element();
                vec![self.elementwise(op, &inputs, [element, class.element()])]
            }
            Op::Call(index) => self.call(*index, inputs, step),
            Op::Tick => {
                let fuel = self.load_word(self.run, Run::FUEL, false);
                let fuel = self.builder.ins().iadd_imm_s(fuel, -1);
                self.builder.ins().store(MemFlagsData::trusted(), fuel, self.run, Run::FUEL as i32);
                let is_spent = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
                let rest = self.rarely(is_spent, &[], &[]);
                let has_failed =
                    self.call_rust(calls::poll as *const (), &[self.run], Some(types::I8))[0];
                self.unless_failed(has_failed, step);
                self.join(rest, &[])
            }
            Op::Service(Service::Resize { at_front: false }) => self.resize(&inputs, step),
            Op::Service(Service::Resize { at_front: true }) => self.drop_front(&inputs, step),
            Op::Service(Service::Allocate { element, is_filled_later: true })
                if (1..=2).contains(&inputs.len()) =>
            {
                self.new_array(*element, &inputs, step)
            }
            Op::Service(service) => {
                if matches!(service, Service::Throw { .. }) {
                    self.mark_cold();
                }
                self.serve(&inputs, step)
            }
            Op::Tape(_) => unreachable!("the interpreter runs what needs a tape"),
            _ => self.access(step, &inputs, class).into_iter().collect(),
        }
    }

    fn call(&mut self, index: usize, inputs: Vec<Value>, step: &Step) -> Vec<Value> {
        let declare = || self.module.declare_func_in_func(self.ids[index], self.builder.func);
        let callee = *self.callees.entry(index).or_insert_with(declare);
        let call = self.builder.ins().call(callee, &[vec![self.run], inputs].concat());
        let mut results = self.builder.inst_results(call).to_vec();
        let has_failed = results.remove(0);
        let rest = self.rarely(has_failed, &[], &[]);
        let (address, handler) = (self.address_of(step), self.handler(step));
        self.call_rust(calls::note_frames as *const (), &[self.run, address], None);
        self.builder.ins().jump(handler, &[]);
        self.builder.switch_to_block(rest);
        results
    }
}

fn arguments(values: &[Value]) -> Vec<BlockArg> {
    values.iter().copied().map(BlockArg::Value).collect()
}
