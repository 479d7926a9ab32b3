//! Runs a map whose body has a loop one tile of lanes at a time.
//!
//! Vectorised whole, such a loop passes over all of its arrays at each trip, until the slowest lane
//! is done. A tile stays in the processor's first cache, and waits only for its own lanes.

use super::Stager;
use super::errors::Staged;
use super::first_failure::OUTCOME_WORDS;
use crate::graph::{Mark, Node, Op, count};
use crate::program::Map;
use crate::{BinaryOp, Pass, Target, TensorType};

/// XLA splits a longer reduction in two, and each trip has one.
const TILE: usize = 32;

/// Fewer lanes fit in the cache as they are, or else run one by one.
const FEWEST_LANES: usize = 1024;

/// Enough for the indices of a gather, and for short vectors.
const MOST_PER_LANE: usize = 8;

impl<'p> Stager<'p> {
    /// For a map that was vectorised into `values`, by the nodes from `since` on.
    pub(super) fn gains_from_tiles(
        &self,
        dims: &[usize],
        types: &[TensorType],
        values: &[Node],
        since: Node,
    ) -> bool {
        count(dims) >= FEWEST_LANES && self.can_be_cut(count(dims), types, values, since)
    }

    /// For a map with a `while` loop, whose lane gives `values`. With few lanes, the trips of the
    /// slowest decide the time, and one lane's trip costs less than a tile's.
    pub(super) fn gains_from_single_lanes(
        &self,
        dims: &[usize],
        types: &[TensorType],
        values: &[Node],
        since: Node,
    ) -> bool {
        (2..FEWEST_LANES).contains(&count(dims)) && self.can_be_cut(1, types, values, since)
    }

    pub(super) fn has_loop_since(&self, since: Node) -> bool {
        self.graph.nodes_since(since).any(|node| matches!(self.graph.op(node), Op::While(_)))
    }

    /// Whether the nodes from `since` on loop over scalars, for this many lanes at once.
    fn can_be_cut(&self, lanes: usize, types: &[TensorType], values: &[Node], since: Node) -> bool {
        let graph = &self.graph;
        let is_scalar_work = |node: Node| match graph.op(node) {
            Op::Dot(_) | Op::Convolution { .. } | Op::Put(..) | Op::SortPermutation(_) => false,
            _ => graph.repeats(node) || graph.count(node) / MOST_PER_LANE <= lanes,
        };
        // Reversing the loop over the tiles would cost more than the tiles save.
        let is_watched = |&node: &Node| matches!(graph.op(node), Op::Marked(Mark::Watched(_)));
        self.options.target == Target::Cpu
            && self.options.runs(Pass::MapTiling)
            && !graph.is_in_map()
            && types.iter().all(|ty| ty.dims.is_empty())
            && self.has_loop_since(since)
            && graph.nodes_since(since).all(is_scalar_work)
            && !graph.ancestors(values).iter().any(is_watched)
    }

    pub(super) fn tiled_map(
        &mut self,
        map: &'p Map,
        dims: &[usize],
        types: &[TensorType],
    ) -> Staged<Vec<Node>> {
        let output = |ty: &TensorType| {
            let zeros = self.graph.zeros(ty.element, &[count(dims)]);
            self.new_array(zeros)
        };
        let outputs: Vec<_> = types.iter().map(output).collect();
        self.counted_loop(count(dims).div_ceil(TILE), &|stager, tile| {
            // The last tile overlaps the one before it.
            let start = stager.graph.with_int(BinaryOp::Multiply, tile, TILE as i64);
            let start = stager.graph.with_int(BinaryOp::Min, start, (count(dims) - TILE) as i64);
            for (output, elements) in outputs.iter().zip(stager.tile(map, dims, start)?) {
                let old = stager.tensor(output)?;
                let new = stager.graph.dynamic_update(old, elements, &[start]);
                stager.store_written(output.reference()?.cell, old, new);
            }
            Ok(())
        })?;
        let flat = self.tensors(&outputs)?;
        Ok(flat.into_iter().map(|elements| self.graph.reshape(elements, dims)).collect())
    }

    /// The elements from the position `start` in storage on.
    fn tile(&mut self, map: &'p Map, dims: &[usize], start: Node) -> Staged<Vec<Node>> {
        let binder = self.graph.open_map();
        let (binder, before, status) = (self.open(binder)?, self.heap.checkpoint(), self.status);
        let body = self.graph.mark();
        let lane = self.graph.lane(binder, 0, TILE);
        let position = self.graph.binary(BinaryOp::Add, lane, start);
        let indices = self.indices_at(position, dims);
        let elements = self.elements(map, &indices)?;
        self.heap.discard(before);
        self.graph.close(binder);
        let may_throw = self.status != status;
        let outcome = self.take_outcome(status, body);
        let values = self.graph.vectorize(binder, &[TILE], &[outcome, elements].concat());
        let mut values = values.ok_or_else(|| self.ill_formed("a tile cannot be vectorised"))?;
        let elements = values.split_off(OUTCOME_WORDS);
        if may_throw {
            self.adopt_first_failure(&values, &[TILE]);
        }
        Ok(elements)
    }
}
