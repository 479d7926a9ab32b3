//! Arrays that have several names: in a handle that crosses to Rust, and in a walk over a model.

use super::entry::Outputs;
use super::errors::Staged;
use super::heap::{CellId, Reference};
use super::{Stager, Value};
use crate::graph::{Node, count};
use crate::{BinaryOp, Output, Tie};

/// What one walk has made of an array.
pub(super) struct Visit {
    pub walk: CellId,
    array: Reference,
    outcome: Vec<Value>,
}

impl Stager<'_> {
    /// Makes two parameters one array. Each keeps its own input, which may be placed differently.
    pub(super) fn tie(&mut self, first: &Reference, other: &Reference) {
        if count(&first.dims) == count(&other.dims) {
            self.link_always(other.cell, first.cell);
        }
    }

    /// Notes which of one handle's results, from the one at `start` on, may be one array.
    pub(super) fn report_ties(&mut self, start: usize, results: &[&Value], outputs: &mut Outputs) {
        let cell = |(index, result): (usize, &&Value)| match result {
            Value::Reference(array) => Some((start + index, array.cell)),
            _ => None,
        };
        let arrays: Vec<_> = results.iter().enumerate().filter_map(cell).collect();
        for (position, &(result, cell)) in arrays.iter().enumerate() {
            for &(first, other) in &arrays[..position] {
                let Some(same) = self.possibly_same(cell, other) else { continue };
                let holds = match self.graph.known(same) {
                    Some(known) => Output::Known(known),
                    None => Output::Device(outputs.add(same)),
                };
                outputs.ties.push(Tie { result, first, holds });
            }
        }
    }

    /// Whether any two of these share their storage.
    pub(super) fn any_same(&mut self, references: &[Value]) -> Staged<Node> {
        let cell = |value: &Value| Ok(value.reference()?.cell);
        let cells = references
            .iter()
            .filter(|it| **it != Value::Undefined)
            .map(cell)
            .collect::<Staged<Vec<_>>>()?;
        let mut found = self.graph.bool(false);
        for (position, &cell) in cells.iter().enumerate() {
            for &other in &cells[..position] {
                if let Some(same) = self.possibly_same(cell, other) {
                    found = self.graph.binary(BinaryOp::Or, found, same);
                }
            }
        }
        Ok(found)
    }

    pub(super) fn copy_ties(&mut self, operands: &[Value]) {
        let cells = |pair: &[Value]| match pair {
            [Value::Reference(array), Value::Reference(copy)] => Some((array.cell, copy.cell)),
            _ => None,
        };
        let pairs: Vec<_> = operands.chunks(2).filter_map(cells).collect();
        for (position, &(array, copy)) in pairs.iter().enumerate() {
            for &(other, other_copy) in &pairs[..position] {
                if let Some(same) = self.possibly_same(array, other) {
                    self.heap.link(copy, other_copy, same);
                }
            }
        }
    }

    /// Like `same_cell`, but `None` for two that were never linked.
    fn possibly_same(&mut self, a: CellId, b: CellId) -> Option<Node> {
        let is_possible = a == b || self.heap.links(a).iter().any(|link| link.0 == b);
        is_possible.then(|| self.same_cell(a, b))
    }

    pub(super) fn remember(&mut self, operands: &[Value]) -> Staged<()> {
        let (walk, array) = (operands[0].reference()?.cell, operands[1].reference()?.clone());
        self.heap.visits.push(Visit { walk, array, outcome: operands[2..].to_vec() });
        Ok(())
    }

    pub(super) fn is_new(&mut self, operands: &[Value]) -> Staged<Value> {
        let (visits, none) = (self.visits_of(operands)?, self.graph.bool(false));
        let is_known = visits
            .iter()
            .fold(none, |found, visit| self.graph.binary(BinaryOp::Or, found, visit.0));
        Ok(Value::Tensor(self.graph.not(is_known)))
    }

    pub(super) fn recall(&mut self, operands: &[Value], parts: usize) -> Staged<Vec<Value>> {
        let mut recalled = vec![Value::Undefined; parts];
        for (same, outcome) in self.visits_of(operands)? {
            if outcome.len() != parts {
                return Err(self.limit("ArgumentError", "one array is mapped to two types"));
            }
            if self.graph.known(same).is_some_and(|it| it.bits != 0) {
                return Ok(outcome);
            }
            for (part, other) in recalled.iter_mut().zip(&outcome) {
                *part = self.either(same, other, part);
            }
        }
        Ok(recalled)
    }

    /// The visits of this walk that may have been to this array, each with whether it was.
    fn visits_of(&mut self, operands: &[Value]) -> Staged<Vec<(Node, Vec<Value>)>> {
        let (walk, array) = (operands[0].reference()?.cell, operands[1].reference()?);
        let mut found = Vec::new();
        for index in 0..self.heap.visits.len() {
            let visit = &self.heap.visits[index];
            if visit.walk == walk
                && visit.array.dims == array.dims
                && let Some(same) = self.possibly_same(array.cell, visit.array.cell)
            {
                found.push((same, self.heap.visits[index].outcome.clone()));
            }
        }
        Ok(found)
    }
}
