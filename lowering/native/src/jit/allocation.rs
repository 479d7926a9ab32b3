//! Emits the usual cases of allocating and resizing. The others are left to a service.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value, types};

use super::calls;
use super::function::Emitter;
use crate::code::{Class, Input, Op, Service, Step};
use crate::memory::{
    GRAIN, Header, LARGEST_SMALL, LEAST_STORAGE, nowhere, record_prefix, size_class,
};
use crate::run::Run;

/// A larger array takes long enough to fill that the service costs nothing beside it.
const MOST_REUSED_ELEMENTS: i64 = 1 << 17;

/// The product of so many such sizes cannot overflow.
pub const MOST_INLINE_RANK: usize = 3;

/// What [`Emitter::cut`] takes for a small object.
fn small_offset(bytes: usize) -> usize {
    size_class(bytes).unwrap_or_default() * GRAIN
}

/// The bytes of a header with its sizes, and the sizes that it keeps.
fn header_for(sizes: &[Value]) -> (usize, &[Value]) {
    let kept = if sizes.len() == 1 { &[] } else { sizes };
    (size_of::<Header>() + 8 * kept.len(), kept)
}

impl Emitter<'_> {
    /// Cuts an object from the free room of its size class, or goes on at `slow` if that is used up.
    /// `offset` is that class times `GRAIN`.
    fn cut(&mut self, offset: Value, prefix: Value, slow: Block) -> Value {
        let room = self.builder.ins().iadd(self.run, offset);
        let [start, end] = [0, 8].map(|at| self.load_word(room, Run::FREE_ROOM + at));
        let is_left = self.builder.ins().icmp(IntCC::NotEqual, start, end);
        self.require(is_left, slow, &[]);
        let next = self.builder.ins().iadd(start, offset);
        let next = self.builder.ins().iadd_imm_s(next, GRAIN as i64);
        self.store(next, room, Run::FREE_ROOM);
        self.builder.ins().store(MemFlagsData::trusted(), prefix, start, -8);
        start
    }

    pub fn new_record(&mut self, step: &Step, fields: &[Value]) -> Value {
        let (slow, done) = (self.builder.create_block(), self.builder.create_block());
        self.builder.append_block_param(done, types::I64);
        if let Some(class) = size_class((8 * fields.len()).max(8)) {
            // The collector need not search past the last field that may point.
            let points = |&input: &Input| self.function.class_of(input).may_point();
            let searched = step.inputs.iter().rposition(points).map_or(0, |last| last + 1);
            let (offset, prefix) = (self.word(class * GRAIN), self.word(record_prefix(searched)));
            let record = self.cut(offset, prefix, slow);
            self.builder.ins().jump(done, &[record.into()]);
        } else {
            self.builder.ins().jump(slow, &[]);
        }
        self.builder.switch_to_block(slow);
        self.builder.set_cold_block(slow);
        let address = self.address_of(step);
        let record =
            self.call_rust(calls::new_record as *const (), &[self.run, address], Some(types::I64))
                [0];
        self.builder.ins().brif(record, done, &[record.into()], self.handler, &[]);
        self.builder.switch_to_block(done);
        let record = self.builder.block_params(done)[0];
        fields.iter().enumerate().for_each(|(at, &field)| self.store(field, record, 8 * at));
        record
    }

    /// The box that lies before the cell if it has these fields, or if there is none yet.
    pub fn box_beside(&mut self, step: &Step, fields: &[Value], cell: Value, room: usize) -> Value {
        let [differs, elsewhere, done] = [(); 3].map(|()| self.builder.create_block());
        self.builder.append_block_param(done, types::I64);
        let undefined = self.word(nowhere());
        let is_defined = self.builder.ins().icmp(IntCC::NotEqual, cell, undefined);
        self.require(is_defined, elsewhere, &[]);
        let home = self.builder.ins().iadd_imm_s(cell, -8 * room as i64);
        let words: Vec<_> = fields.iter().map(|&field| self.as_word(field)).collect();
        for (at, &word) in words.iter().enumerate() {
            let old = self.load_word(home, 8 * at);
            let is_equal = self.builder.ins().icmp(IntCC::Equal, old, word);
            self.require(is_equal, differs, &[]);
        }
        self.builder.ins().jump(done, &[home.into()]);

        // A box there has the cell among its fields, and so is not all zeros.
        self.builder.switch_to_block(differs);
        let mut bits = self.word(0);
        for at in 0..room {
            let old = self.load_word(home, 8 * at);
            bits = self.builder.ins().bor(bits, old);
        }
        let is_free = self.builder.ins().icmp_imm_s(IntCC::Equal, bits, 0);
        self.require(is_free, elsewhere, &[]);
        words.iter().enumerate().for_each(|(at, &word)| self.store(word, home, 8 * at));
        self.builder.ins().jump(done, &[home.into()]);

        self.builder.switch_to_block(elsewhere);
        let record = self.new_record(step, fields);
        self.join(done, &[record])[0]
    }

    /// Within its capacity, a vector only changes its length. An undefined one has no capacity.
    pub fn resize(&mut self, inputs: &[Value], step: &Step) -> Vec<Value> {
        let capacity = self.load_word(inputs[0], offset_of!(Header, capacity));
        let one = self.word(1);
        let needed = self.builder.ins().umax(inputs[1], one);
        let is_full = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, needed, capacity);
        let (quick, done) = (self.rarely(is_full, &[], &[]), self.builder.create_block());
        self.serve(inputs, step);
        self.builder.ins().jump(done, &[]);
        self.builder.switch_to_block(quick);
        self.store(inputs[1], inputs[0], offset_of!(Header, length));
        self.join(done, &[])
    }

    /// The same at the front, for a vector that loses elements, or gains one and has room for it.
    pub fn resize_front(&mut self, inputs: &[Value], step: &Step) -> Vec<Value> {
        let [vector, length] = [inputs[0], inputs[1]];
        let [data, capacity] = [offset_of!(Header, data), offset_of!(Header, capacity)];
        let [old, first, storage] = [offset_of!(Header, length), data, offset_of!(Header, storage)]
            .map(|at| self.load_word(vector, at));
        let (lost, at) = (self.builder.ins().isub(old, length), offset_of!(Header, width) as i32);
        let width = self.builder.ins().uload8(types::I64, MemFlagsData::trusted(), vector, at);
        let bytes = self.builder.ins().imul(lost, width);
        let keeps = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, length, old);
        let is_full = self.builder.ins().icmp(IntCC::Equal, first, storage);
        let is_many = self.builder.ins().icmp_imm_s(IntCC::NotEqual, lost, -1);
        let lacks_room = self.builder.ins().bor(is_full, is_many);
        let is_slow = self.builder.ins().band(keeps, lacks_room);
        let (quick, done) = (self.rarely(is_slow, &[], &[]), self.builder.create_block());
        self.serve(inputs, step);
        self.builder.ins().jump(done, &[]);
        self.builder.switch_to_block(quick);
        let room = self.load_word(vector, capacity);
        let (first, room) =
            (self.builder.ins().iadd(first, bytes), self.builder.ins().isub(room, lost));
        self.store(first, vector, data);
        self.store(room, vector, capacity);
        self.store(length, vector, offset_of!(Header, length));
        self.join(done, &[])
    }

    fn require_below(&mut self, counts: &[Value], limit: i64, otherwise: Block) {
        for &count in counts {
            let fits = self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThan, count, limit);
            self.require(fits, otherwise, &[]);
        }
    }

    /// Makes an array in room that is at hand, laid out as `Array::allocate` would.
    pub fn new_array(&mut self, element: Class, sizes: &[Value], step: &Step) -> Vec<Value> {
        let ((own, kept), width) = (header_for(sizes), element.bytes());
        let most = ((LARGEST_SMALL - own) / width) as i64;
        let (slow, done) = (self.builder.create_block(), self.builder.create_block());
        self.builder.append_block_param(done, types::I64);
        let length = self.product(sizes);
        let mut prefix = self.word(record_prefix(own / 8));
        if element.may_point() {
            let more = self.times(length, record_prefix(1) as i64);
            prefix = self.builder.ins().iadd(prefix, more);
        }
        // The size class is that of `Array::allocate`, or else the service would refill another.
        let array = match step.inputs[..] {
            [Input::Constant(size)] if size.bits < most as u64 => {
                let bytes = own + (width * size.bits as usize).max(LEAST_STORAGE);
                let offset = self.word(small_offset(bytes));
                self.cut(offset, prefix, slow)
            }
            _ => {
                let [large, found] = [(); 2].map(|()| self.builder.create_block());
                self.builder.append_block_param(found, types::I64);
                let (bytes, least) = (self.times(length, width as i64), self.word(LEAST_STORAGE));
                let bytes = self.builder.ins().umax(bytes, least);
                let bytes = self.builder.ins().iadd_imm_s(bytes, own as i64);
                let counts = [kept, &[length]].concat();
                self.require_below(&counts, most, large);
                let offset = self.builder.ins().iadd_imm_s(bytes, 7);
                let offset = self.builder.ins().band_imm_s(offset, -(GRAIN as i64));
                let small = self.cut(offset, prefix, slow);
                self.builder.ins().jump(found, &[small.into()]);

                self.builder.switch_to_block(large);
                self.builder.set_cold_block(large);
                self.require_below(&counts, MOST_REUSED_ELEMENTS, slow);
                let is_filled =
                    matches!(step.op, Op::Service(Service::Allocate { is_filled_later: true, .. }));
                let is_filled = self.word(usize::from(is_filled && !element.may_point()));
                let arguments = [self.run, bytes, is_filled];
                let object =
                    self.call_rust(calls::reuse as *const (), &arguments, Some(types::I64))[0];
                let is_found = self.builder.ins().icmp_imm_s(IntCC::NotEqual, object, 0);
                self.require(is_found, slow, &[]);
                self.builder.ins().store(MemFlagsData::trusted(), prefix, object, -8);
                self.join(found, &[object])[0]
            }
        };
        let data = self.builder.ins().iadd_imm_s(array, own as i64);
        let rank = sizes.len() << 16;
        let description = self.word(width | usize::from(element.may_point()) << 8 | rank);
        self.fill_header(array, [length, data, data, description], kept);
        self.or_serve(array, [slow, done], sizes, step)
    }

    /// The same for `Array::reshaped`. `inputs` has the array and the sizes.
    pub fn reshape(&mut self, inputs: &[Value], step: &Step) -> Vec<Value> {
        let (source, sizes) = (inputs[0], &inputs[1..]);
        let ((own, kept), length) = (header_for(sizes), self.product(sizes));
        let (slow, done) = (self.builder.create_block(), self.builder.create_block());
        self.builder.append_block_param(done, types::I64);
        self.require_below(kept, MOST_REUSED_ELEMENTS, slow);
        let [old, data, storage] =
            [offset_of!(Header, length), offset_of!(Header, data), offset_of!(Header, storage)]
                .map(|at| self.load_word(source, at));
        let fits = self.builder.ins().icmp(IntCC::Equal, length, old);
        self.require(fits, slow, &[]);
        let at = offset_of!(Header, width) as i32;
        let kind = self.builder.ins().uload16(types::I64, MemFlagsData::trusted(), source, at);
        let description = self.builder.ins().bor_imm_s(kind, (sizes.len() << 16) as i64);
        let (offset, prefix) = (self.word(small_offset(own)), self.word(record_prefix(own / 8)));
        let array = self.cut(offset, prefix, slow);
        self.fill_header(array, [length, data, storage, description], kept);
        self.or_serve(array, [slow, done], inputs, step)
    }

    fn product(&mut self, sizes: &[Value]) -> Value {
        sizes[1..].iter().fold(sizes[0], |all, &it| self.builder.ins().imul(all, it))
    }

    fn fill_header(&mut self, array: Value, fields: [Value; 4], sizes: &[Value]) {
        let [length, data, storage, description] = fields;
        for (value, at) in [
            (length, offset_of!(Header, length)),
            (data, offset_of!(Header, data)),
            (length, offset_of!(Header, capacity)),
            (storage, offset_of!(Header, storage)),
            (description, offset_of!(Header, width)),
        ] {
            self.store(value, array, at);
        }
        for (at, &size) in sizes.iter().enumerate() {
            self.store(size, array, size_of::<Header>() + 8 * at);
        }
    }

    /// Gives `array` at `done`, or the service's to whatever has gone to `slow`.
    fn or_serve(
        &mut self,
        array: Value,
        [slow, done]: [Block; 2],
        inputs: &[Value],
        step: &Step,
    ) -> Vec<Value> {
        self.builder.ins().jump(done, &[array.into()]);
        self.builder.switch_to_block(slow);
        self.builder.set_cold_block(slow);
        let served = self.serve(inputs, step);
        self.join(done, &served)
    }
}
