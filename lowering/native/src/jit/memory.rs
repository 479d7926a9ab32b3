//! Emits the steps that read and write arrays, records and globals.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

use super::function::Emitter;
use super::machine_type;
use crate::code::{Class, Input, Op, Step};
use crate::memory::{Header, nowhere};
use crate::run::{Run, Word};

/// A load of what never changes may leave a loop. That is safe since no reference is null.
fn flags(is_fixed: bool) -> MemFlagsData {
    if is_fixed {
        MemFlagsData::trusted().with_readonly().with_can_move()
    } else {
        MemFlagsData::trusted()
    }
}

impl Emitter<'_> {
    pub fn load_word(&mut self, address: Value, offset: usize, is_fixed: bool) -> Value {
        self.builder.ins().load(types::I64, flags(is_fixed), address, offset as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: usize) {
        self.builder.ins().store(MemFlagsData::trusted(), value, address, offset as i32);
    }

    /// An element or a field, which is null until it is assigned.
    fn load_value(&mut self, class: Class, address: Value, offset: usize) -> Value {
        let value = self.builder.ins().load(
            machine_type(class),
            MemFlagsData::trusted(),
            address,
            offset as i32,
        );
        if class != Class::Reference {
            return value;
        }
        let nowhere = self.word(nowhere());
        self.builder.ins().select(value, value, nowhere)
    }

    pub fn access(&mut self, step: &Step, inputs: &[Value], class: Class) -> Option<Value> {
        Some(match step.op {
            Op::Length { is_fixed } => {
                self.load_word(inputs[0], offset_of!(Header, length), is_fixed)
            }
            Op::Size(dimension) => {
                self.load_word(inputs[0], size_of::<Header>() + 8 * dimension, true)
            }
            Op::Storage => self.load_word(inputs[0], offset_of!(Header, storage), false),
            Op::Read { is_fixed, is_within } => self.read(inputs, class, is_fixed, is_within),
            Op::Write { is_fixed, is_within } => {
                self.write(inputs, self.function.class_of(step.inputs[2]), is_fixed, is_within);
                return None;
            }
            Op::NewRecord => self.new_record(step, inputs),
            Op::ConstantBox(ref bits) => self.word(bits.as_ptr().expose_provenance()),
            Op::Field(index) => self.load_value(class, inputs[0], 8 * index),
            Op::Store => {
                self.store(inputs[1], inputs[0], 0);
                return None;
            }
            Op::Global(index) => {
                let (globals, offset) =
                    (self.load_word(self.run, Run::GLOBALS, true), index * size_of::<Word>());
                self.builder.ins().load(machine_type(class), flags(true), globals, offset as i32)
            }
            Op::SetGlobal(index) => {
                let globals = self.load_word(self.run, Run::GLOBALS, true);
                self.store(inputs[0], globals, index * size_of::<Word>());
                return None;
            }
            Op::GlobalCell(index) => {
                let globals = self.load_word(self.run, Run::GLOBALS, true);
                self.builder.ins().iadd_imm_s(globals, (index * size_of::<Word>()) as i64)
            }
            _ => inputs[0],
        })
    }

    /// `inputs` starts with an array and a position.
    fn element_address(&mut self, inputs: &[Value], class: Class, is_fixed: bool) -> Value {
        let data = self.load_word(inputs[0], offset_of!(Header, data), is_fixed);
        let offset = self.builder.ins().ishl_imm_u(inputs[1], i64::from(class.bytes().ilog2()));
        self.builder.ins().iadd(data, offset)
    }

    fn is_outside(&mut self, inputs: &[Value], is_fixed: bool) -> Value {
        let length = self.load_word(inputs[0], offset_of!(Header, length), is_fixed);
        self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, inputs[1], length)
    }

    /// Emits `usual` for a position within the array, and gives its values or else `otherwise`.
    fn if_within(
        &mut self,
        inputs: &[Value],
        is_fixed: bool,
        otherwise: &[Class],
        usual: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let is_outside = self.is_outside(inputs, is_fixed);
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

    fn read(&mut self, inputs: &[Value], class: Class, is_fixed: bool, is_within: bool) -> Value {
        let load = |this: &mut Self| {
            let address = this.element_address(inputs, class, is_fixed);
            vec![this.load_value(class, address, 0)]
        };
        (if is_within { load(self) } else { self.if_within(inputs, is_fixed, &[class], load) })[0]
    }

    fn write(&mut self, inputs: &[Value], class: Class, is_fixed: bool, is_within: bool) {
        let store = |this: &mut Self| {
            let address = this.element_address(inputs, class, is_fixed);
            this.store(inputs[2], address, 0);
            Vec::new()
        };
        drop(if is_within { store(self) } else { self.if_within(inputs, is_fixed, &[], store) });
    }
}
