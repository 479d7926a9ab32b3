//! Emits the usual cases of allocating and resizing. The others are left to a service.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

use super::calls;
use super::function::Emitter;
use crate::code::{Class, Step};
use crate::memory::{GRAIN, Header, LARGEST_SMALL, record_prefix, size_class};
use crate::run::Run;

impl Emitter<'_> {
    /// Takes the record from the heap's free list, if that has one.
    pub fn new_record(&mut self, step: &Step, fields: &[Value]) -> Value {
        let list = size_class((8 * fields.len()).max(8)).map(|class| Run::FREE_LISTS + 8 * class);
        let free = match list {
            Some(list) => self.load_word(self.run, list, false),
            None => self.word(0),
        };
        let is_used_up = self.builder.ins().icmp_imm_s(IntCC::Equal, free, 0);
        let (quick, done) = (self.rarely(is_used_up, &[], &[]), self.builder.create_block());
        self.builder.append_block_param(done, types::I64);
        let (address, handler) = (self.address_of(step), self.handler(step));
        let record =
            self.call_rust(calls::new_record as *const (), &[self.run, address], Some(types::I64))
                [0];
        self.builder.ins().brif(record, done, &[record.into()], handler, &[]);
        self.builder.switch_to_block(quick);
        if let Some(list) = list {
            let (next, prefix) =
                (self.load_word(free, 0, false), self.word(record_prefix(fields.len())));
            self.store(next, self.run, list);
            self.builder.ins().store(MemFlagsData::trusted(), prefix, free, -8);
        }
        let record = self.join(done, &[free])[0];
        fields.iter().enumerate().for_each(|(at, &field)| self.store(field, record, 8 * at));
        record
    }

    /// Within its capacity, a vector only changes its length. An undefined one has no capacity.
    pub fn resize(&mut self, inputs: &[Value], step: &Step) -> Vec<Value> {
        let capacity = self.load_word(inputs[0], offset_of!(Header, capacity), false);
        let is_full =
            self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, inputs[1], capacity);
        let (quick, done) = (self.rarely(is_full, &[], &[]), self.builder.create_block());
        self.serve(inputs, step);
        self.builder.ins().jump(done, &[]);
        self.builder.switch_to_block(quick);
        self.store(inputs[1], inputs[0], offset_of!(Header, length));
        self.join(done, &[])
    }

    /// The same for a vector that loses some of its first elements, and keeps one.
    pub fn drop_front(&mut self, inputs: &[Value], step: &Step) -> Vec<Value> {
        let [vector, length] = [inputs[0], inputs[1]];
        let old = self.load_word(vector, offset_of!(Header, length), false);
        let grows = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, length, old);
        let (quick, done) = (self.rarely(grows, &[], &[]), self.builder.create_block());
        self.serve(inputs, step);
        self.builder.ins().jump(done, &[]);
        self.builder.switch_to_block(quick);
        let (lost, at) = (self.builder.ins().isub(old, length), offset_of!(Header, width) as i32);
        let width = self.builder.ins().uload8(types::I64, MemFlagsData::trusted(), vector, at);
        let bytes = self.builder.ins().imul(lost, width);
        let [data, capacity] = [offset_of!(Header, data), offset_of!(Header, capacity)];
        let [first, room] = [data, capacity].map(|at| self.load_word(vector, at, false));
        let (first, room) =
            (self.builder.ins().iadd(first, bytes), self.builder.ins().isub(room, lost));
        self.store(first, vector, data);
        self.store(room, vector, capacity);
        self.store(length, vector, offset_of!(Header, length));
        self.join(done, &[])
    }

    /// Takes a small vector or matrix from a free list, laid out as `Array::allocate` would.
    pub fn new_array(&mut self, element: Class, sizes: &[Value], step: &Step) -> Vec<Value> {
        let kept = if sizes.len() == 1 { &[] } else { sizes };
        let (own, width) = (size_of::<Header>() + 8 * kept.len(), element.bytes());
        let most = ((LARGEST_SMALL - own) / width) as i64;
        let (slow, done) = (self.builder.create_block(), self.builder.create_block());
        self.builder.append_block_param(done, types::I64);
        let require = |this: &mut Self, condition| {
            let rest = this.builder.create_block();
            this.builder.ins().brif(condition, rest, &[], slow, &[]);
            this.builder.switch_to_block(rest);
        };
        let length = sizes[1..].iter().fold(sizes[0], |all, &it| self.builder.ins().imul(all, it));
        for &count in kept.iter().chain([&length]) {
            let before = self.builder.ins().iadd_imm_s(count, -1);
            let fits = self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThan, before, most);
            require(self, fits);
        }
        let bytes = self.builder.ins().imul_imm_s(length, width as i64);
        let rounded = self.builder.ins().iadd_imm_s(bytes, own as i64 + 7);
        let class = self.builder.ins().ushr_imm_u(rounded, i64::from(GRAIN.ilog2()));
        let offset = self.builder.ins().ishl_imm_u(class, 3);
        let lists = self.builder.ins().iadd(self.run, offset);
        let array = self.load_word(lists, Run::FREE_LISTS, false);
        require(self, array);
        let next = self.load_word(array, 0, false);
        self.store(next, lists, Run::FREE_LISTS);

        let mut prefix = self.word(record_prefix(own / 8));
        if element.may_point() {
            let more =
                self.builder.ins().imul_imm_s(length, (record_prefix(1) - record_prefix(0)) as i64);
            prefix = self.builder.ins().iadd(prefix, more);
        }
        self.builder.ins().store(MemFlagsData::trusted(), prefix, array, -8);
        let data = self.builder.ins().iadd_imm_s(array, own as i64);
        let rank = sizes.len() << 16;
        let description = self.word(width | usize::from(element.may_point()) << 8 | rank);
        for (value, at) in [
            (length, offset_of!(Header, length)),
            (data, offset_of!(Header, data)),
            (length, offset_of!(Header, capacity)),
            (data, offset_of!(Header, storage)),
            (description, offset_of!(Header, width)),
        ] {
            self.store(value, array, at);
        }
        for (at, &size) in kept.iter().enumerate() {
            self.store(size, array, size_of::<Header>() + 8 * at);
        }
        self.builder.ins().jump(done, &[array.into()]);

        self.builder.switch_to_block(slow);
        self.builder.set_cold_block(slow);
        let served = self.serve(sizes, step);
        self.join(done, &served)
    }
}
