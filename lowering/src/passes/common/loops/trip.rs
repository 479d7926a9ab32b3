//! Rewrites a loop's body as that of a map over its trips.
//!
//! Every read of a written array becomes one of the array as it was before the batch. The writes
//! are only noted.

use super::Plain;
use super::accesses::{Access, Writers};
use super::roles::Role;
use crate::BinaryOp;
use crate::graph::{Binder, Copies, Graph, Node, Op, count};

pub(super) struct Write {
    /// Of the carried array.
    pub position: usize,
    pub access: Access,
    pub value: Node,
}

pub(super) struct Read {
    pub position: usize,
    pub access: Access,
    /// The trip's earlier writes to this array, as indices into `writes`.
    pub after: Vec<usize>,
}

pub(super) struct Trip<'a> {
    body: &'a Plain,
    roles: &'a [Role],
    /// The carried values before the batch.
    state: &'a [Node],
    trips: usize,
    map: Binder,
    lane: Node,
    copies: Copies,
    pub writes: Vec<Write>,
    /// Of the written arrays.
    pub reads: Vec<Read>,
    /// What has to hold for the windows to lie within their arrays.
    pub conditions: Vec<Node>,
}

impl<'a> Trip<'a> {
    pub fn new(
        graph: &mut Graph,
        map: Binder,
        body: &'a Plain,
        roles: &'a [Role],
        state: &'a [Node],
        trips: usize,
    ) -> Self {
        let (lane, mut copies) = (graph.lane(map, 0, trips), Copies::default());
        for ((&carried, role), &first) in body.carried.iter().zip(roles).zip(state) {
            let value = match *role {
                Role::Unchanged | Role::Steady => first,
                Role::Stepped(step) => stepped(graph, first, step, lane),
                Role::Reduced(op) => graph.constant(op.identity(graph.element(first))),
                Role::Written(_) | Role::Overwritten | Role::Recurrent => continue,
            };
            copies.insert(carried, value);
        }
        let (writes, reads, conditions) = Default::default();
        Self { body, roles, state, trips, map, lane, copies, writes, reads, conditions }
    }

    /// What a node has become. A written array as a whole, and a recurrence, become nothing.
    pub fn value(&self, graph: &Graph, node: Node) -> Option<Node> {
        let is_outside = !graph.is_within(node, self.body.binder);
        self.copies.get(&node).copied().or(is_outside.then_some(node))
    }

    pub fn values(&self, graph: &Graph, nodes: &[Node]) -> Option<Vec<Node>> {
        nodes.iter().map(|&node| self.value(graph, node)).collect()
    }

    /// The carried array that a node is a version of, and how many writes led to it.
    fn version(&self, node: Node) -> Option<(usize, usize)> {
        self.roles.iter().enumerate().find_map(|(position, role)| match role {
            Role::Written(versions) => {
                Some((position, versions.iter().position(|&it| it == node)?))
            }
            _ => None,
        })
    }

    /// Takes the nodes of the body in order. `None` if one cannot be done for all trips at once.
    pub fn add(&mut self, graph: &mut Graph, node: Node) -> Option<()> {
        let source = graph.definition(node);
        let (operands, dims) = (&source.operands, &source.ty.dims);
        graph.location = graph.location_of(node);
        let copy = match &source.op {
            Op::Carried(binder, _) if *binder == self.body.binder => return Some(()),
            Op::Carried(..) => node,
            Op::DynamicUpdate => return self.write(graph, node),
            Op::DynamicSlice => {
                let starts = self.values(graph, &operands[1..])?;
                self.read(graph, operands[0], &starts, dims)?
            }
            Op::Slice(steps) if steps.iter().all(|step| step.1 == 1) => {
                let starts: Vec<_> = steps.iter().map(|step| graph.int(step.0 as i64)).collect();
                self.read(graph, operands[0], &starts, dims)?
            }
            // It has to be made anew, so that the map knows of it.
            Op::While(_) => {
                graph.push(source.op.clone(), self.values(graph, operands)?, source.ty.element, &[])
            }
            Op::Elementwise(_)
            | Op::View(_)
            | Op::Reshape
            | Op::Concatenate(_)
            | Op::Slice(_)
            | Op::Reverse(_)
            | Op::Pad(_)
            | Op::Reduce(..)
            | Op::Dot(_)
            | Op::Result(_) => graph.remade(node, self.values(graph, operands)?),
            _ => return None,
        };
        self.copies.insert(node, copy);
        Some(())
    }

    fn write(&mut self, graph: &mut Graph, node: Node) -> Option<()> {
        let (position, _) = self.version(node)?;
        let operands = self.values(graph, &graph.operands(node)[1..])?;
        let extents = graph.dims(operands[0]).to_vec();
        let access = Access::new(graph, &operands[1..], &extents, self.lane, self.trips)?;
        access.tiled_axis()?;
        for (axis, (size, needed)) in
            graph.dims(node).to_vec().into_iter().zip(access.dims()).enumerate()
        {
            self.conditions.push((needed <= size).then(|| access.fits(graph, axis, size))?);
        }
        self.writes.push(Write { position, access, value: operands[0] });
        Some(())
    }

    fn read(
        &mut self,
        graph: &mut Graph,
        array: Node,
        starts: &[Node],
        dims: &[usize],
    ) -> Option<Node> {
        let access = Access::new(graph, starts, dims, self.lane, self.trips);
        let array = match self.version(array) {
            None => self.value(graph, array)?,
            Some((position, version)) => {
                let access = access.clone()?;
                let own = (0..self.writes.len()).filter(|&at| self.writes[at].position == position);
                let after: Vec<_> = own.take(version).collect();
                let mut writers = after.iter().rev().map(|&at| {
                    (self.writes[at].access.writers(graph, &access), self.writes[at].value)
                });
                if let Some((Writers::Exact, value)) = writers.find(|it| it.0 != Writers::None) {
                    return Some(value);
                }
                self.reads.push(Read { position, access, after });
                self.state[position]
            }
        };

        // Windows that overlap would be gathered element by element, which is slower than a loop.
        let is_tiled = access.as_ref().is_some_and(|it| it.tiled_axis().is_some());
        let slides = |(&start, &extent): (&Node, &usize)| {
            extent > 1 && graph.binders(start) >> self.map.depth & 1 == 1
        };
        if !is_tiled && starts.iter().zip(dims).any(slides) {
            return None;
        }
        // A slice at a run-time offset is wrong everywhere if it sticks out anywhere.
        if let Some(access) = &access {
            for (axis, span) in access.spans.iter().enumerate() {
                if span.stride != 0 && graph.known(span.first).is_none() {
                    self.conditions.push(access.fits(graph, axis, graph.dims(array)[axis]));
                }
            }
        }
        let index = |(axis, &start): (usize, &Node)| {
            let offsets = graph.iota(dims, axis);
            graph.binary(BinaryOp::Add, offsets, start)
        };
        let indices: Vec<_> = starts.iter().enumerate().map(index).collect();
        Some(graph.gather(array, &indices, dims, access.is_none()))
    }

    /// The most elements in one value of a trip, and in an array that it reads from or writes to.
    pub fn sizes(&self, graph: &Graph) -> [usize; 2] {
        let map = self.map;
        let varying = self.copies.values().filter(|&&node| graph.is_within(node, map));
        let stored = varying.clone().filter(|&&node| !graph.repeats(node));
        let read = varying.filter(|&&node| matches!(graph.op(node), Op::Gather { .. }));
        let arrays = read.map(|&node| graph.operands(node)[0]).chain(self.state.iter().copied());
        let arrays = arrays.filter(|&node| !graph.is_within(node, map));
        [stored.map(|&it| graph.count(it)).max(), arrays.map(|it| count(graph.dims(it))).max()]
            .map(|size| size.unwrap_or(1))
    }
}

/// `first + trips * step`, wrapping as the repeated additions do.
pub(super) fn stepped(graph: &mut Graph, first: Node, step: Node, trips: Node) -> Node {
    let trips = graph.convert(trips, graph.element(first));
    let gain = graph.binary(BinaryOp::Multiply, trips, step);
    graph.binary(BinaryOp::Add, gain, first)
}
