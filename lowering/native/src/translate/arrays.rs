//! Steps on one array.

use julia_program::analysis::SlotType;
use julia_program::{ElementType, Operand};

use super::Translator;
use super::builder::{Builder, typed};
use crate::code::{Class, Extent, Input, Op, Service, int};

#[derive(Clone, Copy)]
pub struct Array {
    pub reference: Input,
    /// An array with the same elements in the same order, so that a `vec` need not be made.
    pub source: Input,
    pub rank: usize,
    pub element: Class,
    /// Nothing resizes it.
    pub is_fixed: bool,
}

impl Translator<'_> {
    pub(super) fn array(&mut self, operand: Operand) -> Array {
        let reference = typed(vec![self.input(operand)], [Class::Reference].into_iter())[0];
        let source = self.builder.sources.get(&reference).copied().unwrap_or(reference);
        match self.types.get(self.type_of(operand)) {
            SlotType::Array { rank, element, is_resized } => Array {
                reference,
                source,
                rank,
                element: self.class(element),
                is_fixed: !is_resized,
            },
            _ => Array { reference, source, rank: 0, element: Class::INT, is_fixed: true },
        }
    }
}

impl Array {
    /// Zeros.
    pub fn allocate(builder: &mut Builder, element: Class, sizes: &[Input]) -> Self {
        Self::new(builder, element, sizes, false)
    }

    /// Nothing may read an element before it is written.
    pub fn to_fill(builder: &mut Builder, element: Class, sizes: &[Input]) -> Self {
        Self::new(builder, element, sizes, true)
    }

    fn new(builder: &mut Builder, element: Class, sizes: &[Input], is_filled_later: bool) -> Self {
        let allocation = Op::Service(Service::Allocate { element, is_filled_later });
        let reference = builder.value(allocation, sizes.to_vec(), Class::Reference);
        Self::note_sizes(builder, reference, sizes);
        Self { reference, source: reference, rank: sizes.len(), element, is_fixed: false }
    }

    /// For one that has just been made.
    pub fn note_sizes(builder: &mut Builder, reference: Input, sizes: &[Input]) {
        for (dimension, &size) in sizes.iter().enumerate() {
            let op =
                if sizes.len() == 1 { Op::Length { is_fixed: true } } else { Op::Size(dimension) };
            builder.note_size(op, reference, size);
        }
    }

    pub fn scalar_type(self) -> ElementType {
        self.element.element()
    }

    pub fn length(self, builder: &mut Builder) -> Input {
        builder.pure(Op::Length { is_fixed: self.is_fixed }, vec![self.source], Class::INT)
    }

    pub fn size(self, builder: &mut Builder, dimension: usize) -> Input {
        match self.rank {
            rank if dimension >= rank => int(1),
            1 => self.length(builder),
            _ => builder.pure(Op::Size(dimension), vec![self.reference], Class::INT),
        }
    }

    pub fn sizes(self, builder: &mut Builder) -> Vec<Input> {
        (0..self.rank).map(|dimension| self.size(builder, dimension)).collect()
    }

    /// The position of these indices, which count from 0.
    pub fn position(self, builder: &mut Builder, indices: &[Input]) -> Input {
        let Some((&last, others)) = indices.split_last() else { return int(0) };
        others.iter().enumerate().rfold(last, |outer, (dimension, &index)| {
            let size = self.size(builder, dimension);
            builder.offset(outer, size, index)
        })
    }

    /// The position of Julia's indices, and whether the path so far has checked them.
    pub fn locate(self, builder: &mut Builder, indices: &[Input]) -> (Input, bool) {
        let indices: Vec<_> =
            indices.iter().map(|&index| builder.subtract(index, int(1))).collect();
        let is_checked = |(dimension, &index): (usize, &Input)| {
            let size = self.size(builder, dimension);
            builder.is_known_within(index, size)
        };
        // An undefined array of rank 0 has no element.
        let is_within = self.rank > 0 && indices.iter().enumerate().all(is_checked);
        (self.position(builder, &indices), is_within)
    }

    pub fn read(self, builder: &mut Builder, position: Input) -> Input {
        self.read_at(builder, (position, false))
    }

    pub fn read_at(self, builder: &mut Builder, (position, is_within): (Input, bool)) -> Input {
        let op = Op::Read { is_fixed: self.is_fixed, is_within };
        builder.value(op, vec![self.source, position], self.element)
    }

    pub fn write(self, builder: &mut Builder, position: Input, element: Input) {
        self.write_at(builder, (position, false), element);
    }

    pub fn write_within(self, builder: &mut Builder, position: Input, element: Input) {
        self.write_at(builder, (position, true), element);
    }

    pub fn write_at(
        self,
        builder: &mut Builder,
        (position, is_within): (Input, bool),
        element: Input,
    ) {
        let element = typed(vec![element], [self.element].into_iter())[0];
        let op = Op::Write { is_fixed: self.is_fixed, is_within };
        builder.step(op, vec![self.source, position, element], &[]);
    }

    /// Takes `count` elements of `source`. `starts` has the first position in each.
    pub fn take(self, builder: &mut Builder, source: Self, starts: [Input; 2], count: Input) {
        let inputs = vec![self.source, starts[0], source.source, starts[1], count];
        builder.step(Op::Service(Service::Move(self.element, Extent::Part)), inputs, &[]);
    }

    /// Takes all the elements of an array of the same sizes.
    pub fn overwrite(self, builder: &mut Builder, source: Self, extent: Extent) {
        let are_own = [self, source].iter().all(|it| it.source == it.reference);
        let extent = if are_own { extent } else { Extent::Part };
        let inputs = vec![self.source, int(0), source.source, int(0), source.length(builder)];
        builder.step(Op::Service(Service::Move(self.element, extent)), inputs, &[]);
    }

    pub fn copy(self, builder: &mut Builder) -> Self {
        let sizes = self.sizes(builder);
        let copy = Self::to_fill(builder, self.element, &sizes);
        copy.overwrite(builder, self, Extent::Copy);
        copy
    }

    pub fn converted(self, builder: &mut Builder, element: ElementType) -> Self {
        if self.scalar_type() == element {
            return self;
        }
        let (sizes, count) = (self.sizes(builder), self.length(builder));
        let result = Self::to_fill(builder, Class::Scalar(element), &sizes);
        builder.repeat(count, |builder, position| {
            let x = self.read(builder, position);
            let x = builder.convert(x, element);
            result.write(builder, position, x);
        });
        result
    }

    pub fn storage(self, builder: &mut Builder) -> Input {
        builder.value(Op::Storage, vec![self.source], Class::WORD)
    }
}
