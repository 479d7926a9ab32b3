//! Emits the steps that read and write arrays, records and globals.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

use super::function::Emitter;
use super::machine_type;
use crate::code::{Class, Input, MachineOp, Op, Step};
use crate::memory::{Header, nowhere};
use crate::run::{Run, Word};

impl Emitter<'_> {
    pub fn load_word(&mut self, address: Value, offset: usize) -> Value {
        self.builder.ins().load(types::I64, MemFlagsData::trusted(), address, offset as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: usize) {
        self.builder.ins().store(MemFlagsData::trusted(), value, address, offset as i32);
    }

    /// An element or what a cell holds, which is null until it is assigned.
    fn load_value(&mut self, class: Class, address: Value, offset: i32) -> Value {
        let value =
            self.builder.ins().load(machine_type(class), MemFlagsData::trusted(), address, offset);
        if class != Class::Reference {
            return value;
        }
        let nowhere = self.word(nowhere());
        self.builder.ins().select(value, value, nowhere)
    }

    pub fn access(&mut self, step: &Step, inputs: &[Value], class: Class) -> Option<Value> {
        Some(match step.op {
            Op::Length { .. } => self.load_word(inputs[0], offset_of!(Header, length)),
            Op::Size(dimension) => self.load_word(inputs[0], size_of::<Header>() + 8 * dimension),
            Op::Storage => self.load_word(inputs[0], offset_of!(Header, storage)),
            Op::Machine(MachineOp::Data { .. }) => {
                self.load_word(inputs[0], offset_of!(Header, data))
            }
            Op::Machine(MachineOp::Load { offset }) => self.read(step, inputs, class, offset),
            Op::Machine(MachineOp::Store { offset }) => {
                self.write(step, inputs, offset);
                return None;
            }
            Op::NewRecord => self.new_record(step, inputs),
            Op::BoxBeside { cell, room } => self.box_beside(step, inputs, inputs[cell], room),
            Op::Within(field) => self.builder.ins().iadd_imm_s(inputs[0], 8 * field as i64),
            Op::ConstantBox(ref bits) => self.word(bits.as_ptr().expose_provenance()),
            Op::Field(index) if self.function.class_of(step.inputs[0]) != Class::Reference => {
                let (ty, offset) = (machine_type(class), 8 * index as i32);
                self.builder.ins().load(ty, MemFlagsData::trusted(), inputs[0], offset)
            }
            Op::Field(index) => self.load_value(class, inputs[0], 8 * index as i32),
            Op::Store => {
                self.store(inputs[1], inputs[0], 0);
                return None;
            }
            Op::Global(index) => {
                let (globals, offset) =
                    (self.load_word(self.run, Run::GLOBALS), index * size_of::<Word>());
                self.builder.ins().load(
                    machine_type(class),
                    MemFlagsData::trusted(),
                    globals,
                    offset as i32,
                )
            }
            Op::SetGlobal(index) => {
                let globals = self.load_word(self.run, Run::GLOBALS);
                self.store(inputs[0], globals, index * size_of::<Word>());
                return None;
            }
            Op::GlobalCell(index) => {
                let globals = self.load_word(self.run, Run::GLOBALS);
                self.builder.ins().iadd_imm_s(globals, (index * size_of::<Word>()) as i64)
            }
            // The result of an operation is a value of its own to the register allocator.
            Op::Machine(MachineOp::Same)
                if self.builder.func.dfg.value_type(inputs[0]).is_float() =>
            {
                self.builder.ins().bor(inputs[0], inputs[0])
            }
            Op::Machine(MachineOp::Same) => self.builder.ins().bor_imm_s(inputs[0], 0),
            _ => inputs[0],
        })
    }

    /// As `Array::take` does.
    pub fn take(&mut self, element: Class, inputs: &[Value]) {
        let (done, mut count) = (self.builder.create_block(), inputs[4]);
        let [target, source] = [0, 2].map(|at| {
            let (array, start) = (inputs[at], inputs[at + 1]);
            let [length, data] = [offset_of!(Header, length), offset_of!(Header, data)]
                .map(|field| self.load_word(array, field));
            let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, start, length);
            self.require(is_within, done, &[]);
            let rest = self.builder.ins().isub(length, start);
            count = self.builder.ins().umin(count, rest);
            let offset = self.times(start, element.bytes() as i64);
            self.builder.ins().iadd(data, offset)
        });
        let differ = self.builder.ins().icmp(IntCC::NotEqual, target, source);
        self.require(differ, done, &[]);
        let bytes = self.times(count, element.bytes() as i64);
        self.call_rust(libc::memmove as *const (), &[target, source, bytes], None);
        self.join(done, &[]);
    }

    /// `inputs` starts with an address and an index.
    fn element_address(&mut self, step: &Step, inputs: &[Value], class: Class) -> Value {
        if let Input::Constant(index) = step.inputs[1] {
            let bytes = index.bits.wrapping_mul(class.bytes() as u64);
            return self.builder.ins().iadd_imm_s(inputs[0], bytes as i64);
        }
        let offset = self.builder.ins().ishl_imm_u(inputs[1], i64::from(class.bytes().ilog2()));
        self.builder.ins().iadd(inputs[0], offset)
    }

    /// Emits `usual` for an index below the length, if any, and gives its values or else `otherwise`.
    fn if_within(
        &mut self,
        index: Value,
        length: Option<&Value>,
        otherwise: &[Class],
        usual: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let Some(&length) = length else { return usual(self) };
        let is_outside = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, length);
        let (within, done) = (self.rarely(is_outside, &[], &[]), self.builder.create_block());
        let undefined: Vec<_> =
            otherwise.iter().map(|&class| self.input(Input::Undefined(class)).into()).collect();
        otherwise
            .iter()
            .for_each(|&class| _ = self.builder.append_block_param(done, machine_type(class)));
        self.builder.ins().jump(done, &undefined);
        self.builder.switch_to_block(within);
        let values = usual(self);
        self.join(done, &values)
    }

    fn read(&mut self, step: &Step, inputs: &[Value], class: Class, offset: i32) -> Value {
        self.if_within(inputs[1], inputs.get(2), &[class], |this| {
            let address = this.element_address(step, inputs, class);
            vec![this.load_value(class, address, offset)]
        })[0]
    }

    fn write(&mut self, step: &Step, inputs: &[Value], offset: i32) {
        let class = self.function.class_of(step.inputs[2]);
        self.if_within(inputs[1], inputs.get(3), &[], |this| {
            let address = this.element_address(step, inputs, class);
            this.builder.ins().store(MemFlagsData::trusted(), inputs[2], address, offset);
            Vec::new()
        });
    }
}
