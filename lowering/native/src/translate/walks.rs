//! Translates the primitives that keep arrays with several names as one.
//!
//! A walk is a vector whose one `UInt64` is the root of a tree of notes, in which the hash of an
//! array's address chooses the way. A note is a box of the vector of its children, the array, its
//! rank, a number for the types of the values, and a box of the values.

use std::hash::BuildHasher;

use julia_program::analysis::SlotType;
use julia_program::{BinaryOp, Comparison, ElementType, Elementwise, Operand, Primitive, Scalar};

use super::Translator;
use super::arrays::Array;
use super::builder::Builder;
use super::primitives::fail;
use crate::code::{Class, Input, Op, Service, int};

const NONE: Input = word(0);

/// Each level of the tree takes this many bits of the hash.
const LEVEL_BITS: u64 = 2;

const fn word(bits: u64) -> Input {
    Input::Constant(Scalar { element: ElementType::U64, bits })
}

fn words(reference: Input) -> Array {
    Array { reference, source: reference, rank: 1, element: Class::WORD, is_fixed: true }
}

/// Where a note is, or would go.
struct Found {
    note: Input,
    siblings: Array,
    position: Input,
}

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
                let found = find_note(builder, arrays[0], arrays[1], rank);
                let children = children_for(builder, found.note);
                let fields = vec![children, inputs[1], int(rank), number_for(&classes), values];
                let note = builder.value(Op::NewRecord, fields, Class::WORD);
                found.siblings.write(builder, found.position, note);
            }
            Primitive::IsNew => {
                let note = find_note(builder, arrays[0], arrays[1], rank).note;
                return vec![builder.compare(Comparison::Equal, note, NONE)];
            }
            _ => {
                let note = find_note(builder, arrays[0], arrays[1], rank).note;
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

/// A note that replaces another keeps its children.
fn children_for(builder: &mut Builder, replaced: Input) -> Input {
    let ([makes, keeps], done) =
        ([(); 2].map(|()| builder.label(&[])), builder.label(&[Class::Reference]));
    let is_first = builder.compare(Comparison::Equal, replaced, NONE);
    builder.branch(is_first, [makes, keeps]);
    builder.place(makes);
    let children = Array::allocate(builder, Class::WORD, &[int(1 << LEVEL_BITS)]);
    builder.jump(done, vec![children.reference]);
    builder.place(keeps);
    let children = builder.value(Op::Field(0), vec![replaced], Class::Reference);
    builder.jump(done, vec![children]);
    builder.place(done)[0]
}

/// Looks for the note on an array of this storage and size, or on a cell.
fn find_note(builder: &mut Builder, walk: Array, array: Array, sought_rank: usize) -> Found {
    let address_of = |builder: &mut Builder, it: Array| match sought_rank == it.rank {
        true => it.storage(builder),
        false => builder.pure(Op::Address, vec![it.reference], Class::WORD),
    };
    let address = address_of(builder, array);
    let bits = builder.elementwise(Elementwise::Convert(ElementType::U64), &[address], Class::WORD);
    let hash = builder.binary(BinaryOp::Multiply, bits, word(0x9e37_79b9_7f4a_7c15));
    let classes = [Class::Reference, Class::INT, Class::WORD];
    let (head, carried) = builder.open_loop(&classes, vec![walk.reference, int(0), hash]);
    let (siblings, position, hash) = (words(carried[0]), carried[1], carried[2]);
    let note = siblings.read(builder, position);
    let [looks, compares, descends, done] = [(); 4].map(|()| builder.label(&[]));
    let is_absent = builder.compare(Comparison::Equal, note, NONE);
    builder.branch(is_absent, [done, looks]);
    builder.place(looks);
    let rank = builder.value(Op::Field(2), vec![note], Class::INT);
    let has_rank = builder.compare(Comparison::Equal, rank, int(sought_rank));
    builder.branch(has_rank, [compares, descends]);
    builder.place(compares);
    let reference = builder.value(Op::Field(1), vec![note], Class::Reference);
    let noted = Array { reference, source: reference, is_fixed: false, ..array };
    let noted_address = address_of(builder, noted);
    let mut is_same = builder.compare(Comparison::Equal, address, noted_address);
    for (ours, theirs) in array.sizes(builder).into_iter().zip(noted.sizes(builder)) {
        let agrees = builder.compare(Comparison::Equal, ours, theirs);
        is_same = builder.binary(BinaryOp::And, is_same, agrees);
    }
    builder.branch(is_same, [done, descends]);
    builder.place(descends);
    let children = builder.value(Op::Field(0), vec![note], Class::Reference);
    let way = builder.binary(BinaryOp::ShiftRightLogical, hash, word(64 - LEVEL_BITS));
    let way = builder.elementwise(Elementwise::Convert(ElementType::I64), &[way], Class::INT);
    let rest = builder.binary(BinaryOp::ShiftLeft, hash, word(LEVEL_BITS));
    builder.jump(head, vec![children, way, rest]);
    builder.place(done);
    Found { note, siblings, position }
}
