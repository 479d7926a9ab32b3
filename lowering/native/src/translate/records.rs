//! Lays out a mutable struct that is held by reference as one record.
//!
//! Such a struct is a cell for each field that is assigned, and a box that lists those cells. Apart, they
//! would cost a miss of the cache each. So cells that are made together share a record, with room before
//! the first for a box: the one that lists them goes there, and is found again by those equal to it.

use julia_program::analysis::{SlotType, TypeId, Types};
use julia_program::{Action, FunctionId, Operand, Primitive, Program, Scalar, Slot, Statement};
use rustc_hash::FxHashMap;

use super::Translator;
use super::builder::typed;
use crate::code::{Class, Input, Op};

/// Comparing more would cost as much as a new box.
const MOST_FIELDS: usize = 24;

/// The words before each cell of a type, for the types that come first in a record.
pub type Rooms = FxHashMap<TypeId, usize>;

/// Programs that share a heap have the same functions, and so come to the same rooms.
pub fn plan_rooms(program: &Program, types: &Types) -> Rooms {
    let mut rooms = Rooms::default();
    for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
        function.body.walk(&mut |statement| {
            if let Action::Primitive(Primitive::Box { .. }, parts) = &statement.action
                && parts.len() <= MOST_FIELDS
                && let Some(cell) = first_cell(types, id, parts)
            {
                let room = rooms.entry(types.of(id, parts[cell])).or_default();
                *room = parts.len().max(*room);
            }
        });
    }
    rooms
}

fn first_cell(types: &Types, id: FunctionId, parts: &[Operand]) -> Option<usize> {
    parts.iter().position(|&it| matches!(types.get(types.of(id, it)), SlotType::Cell(_)))
}

impl Translator<'_> {
    /// How to make a box of these parts.
    pub(super) fn boxing(&self, parts: &[Operand], inputs: &[Input]) -> Op {
        let cell = first_cell(self.types, self.frame.id, parts)
            .filter(|&at| inputs[at].register().is_some());
        match cell.and_then(|at| Some((at, *self.rooms.get(&self.type_of(parts[at]))?))) {
            Some((cell, room)) if parts.len() <= room => Op::BoxBeside { cell, room },
            _ => Op::NewRecord,
        }
    }

    /// If the statement makes the first cell of a record, makes that. Its cells are then bound ahead
    /// of their own statements, which only fill them.
    pub(super) fn open_record(&mut self, statement: &Statement, rest: &[Statement]) {
        let cell_of = |it: &Statement| {
            matches!(it.action, Action::Primitive(Primitive::NewCell, _)).then(|| it.results[0])
        };
        let room_of = |cell| self.rooms.get(&self.type_of(Operand::Slot(cell))).copied();
        let Some((first, room)) = cell_of(statement).and_then(|it| Some((it, room_of(it)?))) else {
            return;
        };
        let neighbours = rest.iter().take_while(|it| {
            matches!(
                it.action,
                Action::Primitive(
                    Primitive::NewCell | Primitive::Box { .. } | Primitive::Elementwise(_),
                    _
                )
            )
        });
        let others = neighbours.filter_map(cell_of).take_while(|&it| room_of(it).is_none());
        let cells: Vec<_> = [first].into_iter().chain(others.take(MOST_FIELDS)).collect();
        let zeros = vec![Input::Constant(Scalar::zero(Class::WORD.element())); room + cells.len()];
        let record = self.builder.value(Op::NewRecord, zeros, Class::WORD);
        for (field, cell) in (room..).zip(cells) {
            let within = self.builder.pure(Op::Within(field), vec![record], Class::Reference);
            self.frame.unfilled.insert(cell, within);
        }
    }

    /// The cell that `open_record` has left for this `NewCell`, now with its content.
    pub(super) fn fill_cell(&mut self, cell: Slot, content: Input) -> Option<Input> {
        let within = self.frame.unfilled.remove(&cell)?;
        let class = self.class(self.types.inside(self.type_of(Operand::Slot(cell)))?);
        let inputs = typed(vec![within, content], [Class::Reference, class].into_iter());
        self.builder.step(Op::Store, inputs, &[]);
        Some(within)
    }
}
