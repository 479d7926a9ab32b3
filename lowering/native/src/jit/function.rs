//! Emits one function's control flow.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{
    Block, BlockArg, FuncRef, InstBuilder, InstructionData, MemFlagsData, StackSlot, StackSlotData,
    StackSlotKind, Value, types,
};
use cranelift_frontend::FunctionBuilder;
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use rustc_hash::FxHashMap;

use super::allocation::MOST_INLINE_RANK;
use super::{calls, detour, machine_type};
use crate::code::{Class, Input, Op, Service, Step};
use crate::interpreter::wide_quotient;
use crate::memory::nowhere;
use crate::optimize::{Edge, End, Graph, find_lanes};
use crate::run::Run;

pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub module: &'a mut JITModule,
    ids: &'a [FuncId],
    pub function: &'a Graph,
    pub run: Value,
    /// For a function that Rust calls, where its results go.
    outbox: Option<Value>,
    /// Where the inputs and the results of a service go.
    pub buffer: StackSlot,
    /// With the room for its words.
    pub detour: (FuncRef, StackSlot),
    values: Vec<Option<Value>>,
    blocks: Vec<Block>,
    callees: FxHashMap<usize, FuncRef>,
    /// Returns a failure.
    unwinding: Block,
    /// Where the step at hand goes on if it fails.
    pub handler: Block,
}

pub fn emit<'a>(
    mut builder: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    ids: &'a [FuncId],
    detour: FuncId,
    function: &'a Graph,
    is_outermost: bool,
) {
    let (entry, unwinding) = (builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let parameters = builder.block_params(entry).to_vec();
    let steps = function.blocks.iter().flat_map(|block| &block.steps);
    let services = steps.filter(|step| matches!(step.op, Op::Service(_)));
    let words = services.map(|step| step.inputs.len().max(step.results.len()));
    let [buffer, room] = [words.max().unwrap_or(0), 1 + detour::MOST_ARGUMENTS].map(|words| {
        let data = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * words as u32, 3);
        builder.create_sized_stack_slot(data)
    });
    let mut emitter = Emitter {
        buffer,
        detour: (module.declare_func_in_func(detour, builder.func), room),
        builder,
        module,
        ids,
        function,
        run: parameters[0],
        outbox: parameters.get(1).copied().filter(|_| is_outermost),
        values: vec![None; function.registers.len()],
        blocks: Vec::new(),
        callees: FxHashMap::default(),
        unwinding,
        handler: unwinding,
    };
    emitter.start(&parameters[1..]);
    (0..function.blocks.len()).for_each(|block| emitter.block(block));
    emitter.finish();
}

impl Emitter<'_> {
    fn start(&mut self, parameters: &[Value]) {
        for block in &self.function.blocks {
            let made = self.builder.create_block();
            for register in &block.parameters {
                let ty = machine_type(self.function.registers[register.0]);
                self.values[register.0] = Some(self.builder.append_block_param(made, ty));
            }
            self.blocks.push(made);
        }
        let types = self.builder.block_params(self.blocks[0]).iter();
        let types: Vec<_> = types.map(|&it| self.builder.func.dfg.value_type(it)).collect();
        let argument = |(at, ty): (usize, _)| match self.outbox {
            Some(words) => {
                self.builder.ins().load(ty, MemFlagsData::trusted(), words, 8 * at as i32)
            }
            None => parameters[at],
        };
        let values: Vec<_> = types.into_iter().enumerate().map(argument).collect();
        let mut steps = self.function.blocks.iter().flat_map(|block| &block.steps);
        if steps.any(|step| matches!(step.op, Op::Call(_))) {
            self.check_stack();
        }
        self.builder.ins().jump(self.blocks[0], &arguments(&values));
    }

    fn check_stack(&mut self) {
        let pointer = self.builder.ins().get_stack_pointer(types::I64);
        let limit = self.load_word(self.run, Run::STACK_LIMIT);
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
            Input::Undefined(Class::Reference) => nowhere() as u64,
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

    pub fn unless_failed(&mut self, has_failed: Value) {
        let rest = self.builder.create_block();
        self.builder.ins().brif(has_failed, self.handler, &[], rest, &[]);
        let is_cold =
            self.builder.current_block().is_some_and(|it| self.builder.func.layout.is_cold(it));
        self.builder.switch_to_block(rest);
        if is_cold {
            self.builder.set_cold_block(rest);
        }
    }

    fn block(&mut self, at: usize) {
        let block = &self.function.blocks[at];
        self.builder.switch_to_block(self.blocks[at]);
        if block.is_cold || block.is_doomed {
            self.builder.set_cold_block(self.blocks[at]);
        }
        for step in &block.steps {
            let values = if step.handler.is_some() { self.attempt(step) } else { self.step(step) };
            for (register, value) in step.results.iter().zip(values) {
                self.values[register.0] = Some(value);
            }
        }
        match &block.end {
            End::Jump(edge) => {
                let mut values = self.inputs(&edge.values);
                if let Some(lanes) = find_lanes(self.function, edge) {
                    values = self.run_in_lanes(&lanes, edge.to, &values);
                }
                self.builder.ins().jump(self.blocks[edge.to], &arguments(&values));
            }
            End::Branch(condition, edges) => {
                // Cranelift places the second block next.
                let (mut condition, mut edges) = (self.input(*condition), [&edges[0], &edges[1]]);
                if block.expects_truth {
                    condition = self.opposite(condition);
                    edges.reverse();
                }
                let mut call =
                    |edge: &Edge| (self.blocks[edge.to], arguments(&self.inputs(&edge.values)));
                let (yes, no) = (call(edges[0]), call(edges[1]));
                self.builder.ins().brif(condition, yes.0, &yes.1, no.0, &no.1);
            }
            End::Return(inputs) => self.give_back(inputs),
            End::Unreachable => _ = self.builder.ins().jump(self.unwinding, &[]),
        }
    }

    pub fn opposite(&mut self, condition: Value) -> Value {
        let dfg = &self.builder.func.dfg;
        match dfg.value_def(condition).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => {
                self.builder.ins().icmp(cond.complement(), x, y)
            }
            Some(InstructionData::FloatCompare { cond, args: [x, y], .. }) => {
                self.builder.ins().fcmp(cond.complement(), x, y)
            }
            _ => self.builder.ins().icmp_imm_s(IntCC::Equal, condition, 0),
        }
    }

    /// Goes on in a new block if the condition holds.
    pub fn require(&mut self, condition: Value, otherwise: Block, values: &[Value]) {
        let (fails, rest) = (self.opposite(condition), self.builder.create_block());
        self.builder.ins().brif(fails, otherwise, &arguments(values), rest, &[]);
        self.builder.switch_to_block(rest);
    }

    fn give_back(&mut self, inputs: &[Input]) {
        let mut results = self.inputs(inputs);
        if let Some(words) = self.outbox {
            for (at, result) in results.drain(..).enumerate() {
                let word = self.as_word(result);
                self.store(word, words, 8 * at);
            }
        }
        results.insert(0, self.builder.ins().iconst(types::I8, 0));
        self.builder.ins().return_(&results);
    }

    /// Also gives whether the step has failed.
    fn attempt(&mut self, step: &Step) -> Vec<Value> {
        let (failed, done) = (self.builder.create_block(), self.builder.create_block());
        let classes: Vec<_> = step.results.iter().map(|it| self.function.registers[it.0]).collect();
        classes.iter().for_each(|&it| _ = self.builder.append_block_param(done, machine_type(it)));
        self.handler = failed;
        let mut values = self.step(step);
        self.handler = self.unwinding;
        values.push(self.builder.ins().iconst(types::I8, 0));
        self.builder.ins().jump(done, &arguments(&values));
        self.builder.switch_to_block(failed);
        self.builder.set_cold_block(failed);
        let mut values: Vec<_> =
            classes.iter().map(|&it| self.input(Input::Undefined(it))).collect();
        values[classes.len() - 1] = self.builder.ins().iconst(types::I8, 1);
        self.join(done, &values)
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
            Op::Accumulate => vec![self.builder.ins().fadd(inputs[0], inputs[1])],
            Op::HighProduct => vec![self.builder.ins().umulhi(inputs[0], inputs[1])],
            Op::WideQuotient => {
                self.call_rust(wide_quotient as *const (), &inputs, Some(types::I64))
            }
            Op::Call(index) => self.call(*index, inputs, step),
            Op::Tick => {
                let fuel = self.load_word(self.run, Run::FUEL);
                let fuel = self.builder.ins().iadd_imm_s(fuel, -1);
                self.builder.ins().store(MemFlagsData::trusted(), fuel, self.run, Run::FUEL as i32);
                let is_spent = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
                let rest = self.rarely(is_spent, &[], &[]);
                let has_failed =
                    self.call_rust(calls::poll as *const (), &[self.run], Some(types::I8))[0];
                self.unless_failed(has_failed);
                self.join(rest, &[])
            }
            Op::Service(Service::Resize { at_front: false }) => self.resize(&inputs, step),
            Op::Service(Service::Resize { at_front: true }) => self.resize_front(&inputs, step),
            Op::Service(Service::Allocate { element, .. })
                if (1..=MOST_INLINE_RANK).contains(&inputs.len()) =>
            {
                self.new_array(*element, &inputs, step)
            }
            Op::Service(Service::Reshape) if (2..=MOST_INLINE_RANK + 1).contains(&inputs.len()) => {
                self.reshape(&inputs, step)
            }
            Op::Service(Service::Move(element, _)) => {
                self.take(*element, &inputs);
                Vec::new()
            }
            Op::Service(_) => self.serve(&inputs, step),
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
        let (address, handler) = (self.address_of(step), self.handler);
        self.call_rust(calls::note_frames as *const (), &[self.run, address], None);
        self.builder.ins().jump(handler, &[]);
        self.builder.switch_to_block(rest);
        results
    }
}

pub fn arguments(values: &[Value]) -> Vec<BlockArg> {
    values.iter().copied().map(BlockArg::Value).collect()
}
