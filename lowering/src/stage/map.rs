//! Stages maps.
//!
//! The body is staged once, at an unknown index, and the graph vectorises it. Every lane starts
//! from the status so far, and the first one to fail, in column-major order, gives the new status.
//! A body that writes to older storage, calls the host, or cannot be vectorised, is staged again
//! as a loop.

use super::errors::{ORDER, Staged, Stop};
use super::first_failure::OUTCOME_WORDS;
use super::loops::{DeviceLoop, MOST_TRIPS};
use super::{Stager, Value};
use crate::graph::{Node, count};
use crate::program::{Label, Map, ValueType};
use crate::{BinaryOp, Comparison, TensorType};

/// The labels of a map that runs as a loop. Nothing in its body jumps past it.
const TEST: Label = Label(u32::MAX);
const LEAVE: Label = Label(u32::MAX - 1);

impl<'p> Stager<'p> {
    pub(super) fn map(&mut self, map: &'p Map) -> Staged<Vec<Value>> {
        let sizes = self.values(&map.sizes);
        let dims = self.static_dims(&sizes)?;
        self.require_room(&dims)?;
        let has_array_elements = map.elements.iter().any(|it| it.rank.is_some());
        let arrays = match count(&dims) {
            0 if map.unroll || !has_array_elements => self.empty_map(map, &dims, None),
            _ if map.unroll => self.unrolled_map(map, &dims)?,
            _ => self.vectorized_map(map, &dims)?,
        };
        Ok(arrays.into_iter().map(|array| self.new_array(array)).collect())
    }

    /// What the body gives at these indices, which count from 0 and are in XLA's order.
    pub(super) fn elements(&mut self, map: &'p Map, indices: &[Node]) -> Staged<Vec<Node>> {
        let from_one = indices.iter().rev().map(|&it| self.graph.with_int(BinaryOp::Add, it, 1));
        let indices = from_one.map(Value::Tensor).collect();
        self.bind(&map.indices, indices);
        let exit = self.block(&map.body)?.pop().ok_or(Stop::Diverged)?;
        let element = |(value, &ty): (&Value, &ValueType)| match value {
            Value::Undefined => Ok(self.placeholder(ty)),
            _ => self.tensor(value),
        };
        exit.values.iter().zip(&map.elements).map(element).collect()
    }

    fn placeholder(&mut self, ty: ValueType) -> Node {
        self.graph.zeros(ty.element, &vec![0; ty.rank.unwrap_or(0)])
    }

    /// `elements` only tell the sizes of elements that are arrays.
    fn empty_map(&mut self, map: &Map, dims: &[usize], elements: Option<Vec<Node>>) -> Vec<Node> {
        let elements = elements
            .unwrap_or_else(|| map.elements.iter().map(|&ty| self.placeholder(ty)).collect());
        let empty =
            |element| self.graph.spread(element, &[dims, self.graph.dims(element)].concat());
        elements.into_iter().map(empty).collect()
    }

    pub(super) fn vectorized_map(&mut self, map: &'p Map, dims: &[usize]) -> Staged<Vec<Node>> {
        let open_ended_loops = self.rationing.open_ended_loops;
        let binder = self.graph.open_map();
        let (binder, before, status) = (self.open(binder)?, self.heap.checkpoint(), self.status);
        let body = self.graph.mark();
        let lanes: Vec<_> =
            (0..dims.len()).map(|at| self.graph.lane(binder, at, dims[at])).collect();
        let elements = match self.elements(map, &lanes) {
            Ok(elements) => Some(elements),
            Err(stop) => self.settle(Err(stop)).map(|_| None)?,
        };
        let is_pure =
            self.heap.changed_since(before).is_empty() && self.status[ORDER] == status[ORDER];
        self.heap.discard(before);
        self.graph.close(binder);
        let may_throw = self.status != status;
        let outcome = self.take_outcome(status, body);
        if dims.contains(&0) {
            return Ok(self.empty_map(map, dims, elements));
        }
        let types: Vec<_> =
            elements.iter().flatten().map(|&it| self.graph.ty(it).clone()).collect();
        types.iter().try_for_each(|ty| self.require_room(&[dims, &ty.dims].concat()))?;

        let roots: Vec<_> = outcome.iter().chain(elements.iter().flatten()).copied().collect();
        let is_open_ended = self.rationing.open_ended_loops > open_ended_loops;
        // If every element throws, only the first one's loops may run.
        let stops_at_first = elements.is_none() && self.has_loop_since(body);
        if stops_at_first
            || is_open_ended && self.gains_from_single_lanes(dims, &types, &roots, body)
        {
            let arrays = self.sequential_map(map, dims, &types)?;
            return elements.map(|_| arrays).ok_or(Stop::Diverged);
        }
        let may_outlast_error = is_open_ended && may_throw;
        if may_outlast_error && is_pure && !self.rationing.is_on && !self.graph.is_in_map() {
            return self.rationed_map(map, dims, &types);
        }
        let since = self.graph.mark();
        let vectorized = if is_pure { self.graph.vectorize(binder, dims, &roots) } else { None };
        let arrays = match vectorized {
            Some(values) if self.gains_from_tiles(dims, &types, &values, since) => {
                self.tiled_map(map, dims, &types)?
            }
            Some(mut values) => {
                let arrays = values.split_off(OUTCOME_WORDS);
                if may_throw {
                    self.adopt_first_failure(&values, dims);
                }
                arrays
            }
            None => self.sequential_map(map, dims, &types)?,
        };
        elements.map(|_| arrays).ok_or(Stop::Diverged)
    }

    /// The indices of the element at this position in storage.
    pub(super) fn indices_at(&mut self, position: Node, dims: &[usize]) -> Vec<Node> {
        let index = |axis: usize| {
            let stride = count(&dims[axis + 1..]) as i64;
            let quotient = self.graph.with_int(BinaryOp::Divide, position, stride);
            match axis {
                0 => quotient,
                _ => self.graph.with_int(BinaryOp::Remainder, quotient, dims[axis] as i64),
            }
        };
        (0..dims.len()).map(index).collect()
    }

    pub(super) fn sequential_map(
        &mut self,
        map: &'p Map,
        dims: &[usize],
        types: &[TensorType],
    ) -> Staged<Vec<Node>> {
        let output = |ty: &TensorType| {
            let zeros = self.graph.zeros(ty.element, &[dims, &ty.dims].concat());
            self.new_array(zeros)
        };
        let outputs: Vec<_> = types.iter().map(output).collect();
        self.counted_loop(count(dims), &|stager, position| {
            let indices = stager.indices_at(position, dims);
            for (output, element) in outputs.iter().zip(stager.elements(map, &indices)?) {
                stager.write(output, element, &indices)?;
            }
            Ok(())
        })?;
        self.tensors(&outputs)
    }

    /// Runs `body` at least once, with positions that count from 0.
    pub(super) fn counted_loop(
        &mut self,
        trips: usize,
        body: &dyn Fn(&mut Self, Node) -> Staged<()>,
    ) -> Staged<()> {
        let (first, last) = (self.graph.int(0), self.graph.int(trips as i64 - 1));
        let trip = &|stager: &mut Self, carried: Vec<Value>| {
            let position = carried[0].scalar()?;
            body(stager, position)?;
            let next = stager.graph.with_int(BinaryOp::Add, position, 1);
            let goes_on = stager.graph.compare(Comparison::LessOrEqual, next, last);
            Ok(stager.jump(TEST, vec![Value::Tensor(next), Value::Tensor(goes_on)]))
        };
        let first_trip_runs = self.graph.bool(true);
        let (counter, initial) = (Some((0, last)), vec![Value::Tensor(first)]);
        let spec = DeviceLoop { trip, test: TEST, leave: LEAVE, counter, initial, first_trip_runs };
        self.device_loop(&spec)?.pop().map(drop).ok_or(Stop::Diverged)
    }

    fn unrolled_map(&mut self, map: &'p Map, dims: &[usize]) -> Staged<Vec<Node>> {
        if count(dims) > MOST_TRIPS {
            let message = format!(
                "a size depends on the index here, which is supported for up to {MOST_TRIPS} \
                 elements, not {}",
                count(dims)
            );
            return Err(self.needs_host("ErrorException", message));
        }
        self.note_unrolled(count(dims), count(dims))?;
        let (path, mut columns) = (self.path, vec![Vec::new(); map.elements.len()]);
        for position in 0..count(dims) {
            self.path = path.then(position as u64);
            let position = self.graph.int(position as i64);
            let indices = self.indices_at(position, dims);
            let elements = self.elements(map, &indices)?;
            columns.iter_mut().zip(elements).for_each(|(column, element)| column.push(element));
        }
        let array = |column: &Vec<Node>| {
            let packed = self.pack(column)?;
            Ok(self.graph.reshape(packed, &[dims, self.graph.dims(column[0])].concat()))
        };
        columns.iter().map(array).collect()
    }
}
