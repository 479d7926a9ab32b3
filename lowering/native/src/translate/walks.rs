//! Translates the primitives that keep arrays with several names as one.
//!
//! A walk is a vector whose one `UInt64` is its latest note. A note is a box of the note before it,
//! the array, its rank, a number for the types of the values, and a box of the values.

use std::hash::BuildHasher;

use julia_program::analysis::SlotType;
use julia_program::{BinaryOp, Comparison, ElementType, Operand, Primitive, Scalar};

use super::Translator;
use super::arrays::Array;
use super::builder::Builder;
use super::primitives::fail;
use crate::code::{Class, Input, Op, Service, int};

const NONE: Input = Input::Constant(Scalar { element: ElementType::U64, bits: 0 });

fn number_for(classes: &[Class]) -> Input {
    let hasher = std::hash::BuildHasherDefault::<rustc_hash::FxHasher>::default();
    Input::Constant(Scalar::int(hasher.hash_one(classes) as i64))
}

impl Translator<'_> {
    pub(super) fn walk(
        &mut self,
        primitive: &Primitive,
        operands: &[Operand],
        classes: &[Class],
    ) -> Vec<Input> {
        let arrays: Vec<_> = operands.iter().map(|&operand| self.array(operand)).collect();
        let is_cell = operands
            .get(1)
            .is_some_and(|&it| matches!(self.types.get(self.type_of(it)), SlotType::Cell(_)));
        // A cell is noted as if it had a rank that no array has.
        let rank = if is_cell { usize::MAX } else { arrays.get(1).map_or(0, |array| array.rank) };
        let (inputs, builder) = (self.inputs(operands), &mut self.builder);
        match primitive {
            Primitive::CopyTies => copy_ties(builder, &arrays),
            Primitive::Remember => {
                let classes: Vec<_> = inputs[2..].iter().map(|&it| builder.class_of(it)).collect();
                let values = builder.value(Op::NewRecord, inputs[2..].to_vec(), Class::WORD);
                let earlier = arrays[0].read(builder, int(0));
                let fields = vec![earlier, inputs[1], int(rank), number_for(&classes), values];
                let note = builder.value(Op::NewRecord, fields, Class::WORD);
                arrays[0].write(builder, int(0), note);
            }
            Primitive::IsNew => {
                let note = find_note(builder, arrays[0], arrays[1], rank);
                return vec![builder.compare(Comparison::Equal, note, NONE)];
            }
            _ => {
                let note = find_note(builder, arrays[0], arrays[1], rank);
                let types = builder.value(Op::Field(3), vec![note], Class::INT);
                let differs = builder.compare(Comparison::NotEqual, types, number_for(classes));
                builder.when(differs, |it| {
                    fail(it, "ArgumentError", "one array is mapped to two types")
                });
                let values = builder.value(Op::Field(4), vec![note], Class::WORD);
                let field = |(at, &class)| builder.value(Op::Field(at), vec![values], class);
                return classes.iter().enumerate().map(field).collect();
            }
        }
        Vec::new()
    }
}

fn same_storage(builder: &mut Builder, a: Array, b: Array) -> Input {
    let (a, b) = (a.storage(builder), b.storage(builder));
    builder.compare(Comparison::Equal, a, b)
}

/// `arrays` has each array and then its copy.
fn copy_ties(builder: &mut Builder, arrays: &[Array]) {
    let pairs: Vec<_> = arrays.chunks(2).collect();
    for (position, pair) in pairs.iter().enumerate() {
        for other in pairs[..position].iter().filter(|other| other[0].element == pair[0].element) {
            let (same, copies) = (same_storage(builder, pair[0], other[0]), [pair[1], other[1]]);
            let inputs = copies.map(|copy| copy.reference).into();
            builder
                .when(same, |builder| drop(builder.step(Op::Service(Service::Share), inputs, &[])));
        }
    }
}

/// The note on an array of this storage and size, or none.
fn find_note(builder: &mut Builder, walk: Array, array: Array, sought_rank: usize) -> Input {
    let latest = walk.read(builder, int(0));
    let (head, note) = builder.open_loop(&[Class::WORD], vec![latest]);
    let [looks, compares, skips, done] = [(); 4].map(|()| builder.label(&[]));
    let is_last = builder.compare(Comparison::Equal, note[0], NONE);
    builder.branch(is_last, [done, looks]);
    builder.place(looks);
    let rank = builder.value(Op::Field(2), note.clone(), Class::INT);
    let has_rank = builder.compare(Comparison::Equal, rank, int(sought_rank));
    builder.branch(has_rank, [compares, skips]);
    builder.place(compares);
    let reference = builder.value(Op::Field(1), note.clone(), Class::Reference);
    let noted = Array { reference, source: reference, is_fixed: false, ..array };
    let mut is_same = match sought_rank == array.rank {
        true => same_storage(builder, array, noted),
        false => {
            let [a, b] =
                [array, noted].map(|it| builder.pure(Op::Address, vec![it.reference], Class::WORD));
            builder.compare(Comparison::Equal, a, b)
        }
    };
    for (ours, theirs) in array.sizes(builder).into_iter().zip(noted.sizes(builder)) {
        let agrees = builder.compare(Comparison::Equal, ours, theirs);
        is_same = builder.binary(BinaryOp::And, is_same, agrees);
    }
    builder.branch(is_same, [done, skips]);
    builder.place(skips);
    let earlier = builder.value(Op::Field(0), note.clone(), Class::WORD);
    builder.jump(head, vec![earlier]);
    builder.place(done);
    note[0]
}
