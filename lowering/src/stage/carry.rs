//! Works out what a loop on the device has to carry from trip to trip.
//!
//! A [`Plan`] starts by assuming that nothing changes. The body is staged from the state that the
//! plan describes, and wherever it ends in a state that the plan does not cover, the plan is
//! widened and the body staged again. Plans only grow, so this ends.
//!
//! A reference that changes is carried by value, in a cell of its own. Whether that is really some
//! other cell is carried as well, as one `Bool` for each link that it can have.

use std::rc::Rc;

use super::heap::{CellId, Checkpoint, Origin, Reference};
use super::{Stager, Value};
use crate::graph::{Binder, Node, count};
use crate::program::Label;
use crate::{Failure, Scalar, TensorType};

/// How one value varies between trips.
#[derive(Clone, Default)]
enum Variation {
    #[default]
    Unchanged,
    /// Undefined at first, and then always this.
    Constant(Scalar),
    /// Undefined at first, and then always this cell from before the loop, with these dimensions.
    Older(Origin, Rc<[usize]>),
    Tensor(TensorType),
    /// With these dimensions, to contents that vary so.
    Reference(Rc<[usize]>, Box<Variation>),
    Conflict(Rc<Failure>),
}

#[derive(Default)]
pub struct Plan {
    slots: Vec<Variation>,
    /// The cells from before the loop that it writes to.
    cells: Vec<(Origin, Variation)>,
    links: Vec<[Origin; 2]>,
    /// The labels outside the loop that its body jumps to, with their numbers of values.
    pub exits: Vec<(Label, usize)>,
    /// What looked like a counter may fall below its first value, or jump to the largest integer.
    pub counter_strays: bool,
    /// How many of the source's trips make one on the device. See [`super::swaps`].
    pub period: Option<usize>,
}

impl Variation {
    fn is_conflict(&self) -> bool {
        match self {
            Self::Reference(_, content) => content.is_conflict(),
            _ => matches!(self, Self::Conflict(_)),
        }
    }
}

impl Plan {
    /// Whether some array has another size after a trip than before it.
    pub fn resizes(&self) -> bool {
        self.slots.iter().chain(self.cells.iter().map(|cell| &cell.1)).any(Variation::is_conflict)
    }

    /// Skips the attempt that would find this out.
    pub fn expect_change(&mut self, slot: usize, ty: TensorType) {
        self.slots.resize(self.slots.len().max(slot + 1), Variation::Unchanged);
        self.slots[slot] = Variation::Tensor(ty);
    }
}

/// Where the carried tensors come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The start of a trip.
    Trip(Binder),
    /// After the loop.
    Results(&'a [Node]),
}

/// One value at the start of a trip.
struct Head {
    value: Value,
    /// Which carried tensor it is.
    position: Option<usize>,
    /// For a reference carried by value, its contents.
    content: Option<Box<Head>>,
}

impl Head {
    fn fixed(value: Value) -> Self {
        Self { value, position: None, content: None }
    }
}

/// A plan, filled in.
#[derive(Default)]
pub struct State {
    /// The carried tensors, before the loop and now.
    pub initial: Vec<Node>,
    pub current: Vec<Node>,
    slots: Vec<Head>,
    cells: Vec<(CellId, Head)>,
    /// Each cell that is carried by value, and the one that it is before the loop.
    copies: Vec<(CellId, CellId)>,
    /// Pairs of cells, and the carried tensor that says whether they are one.
    links: Vec<([CellId; 2], usize)>,
}

impl State {
    pub fn values(&self) -> Vec<Value> {
        self.slots.iter().map(|head| head.value.clone()).collect()
    }
}

/// The end of a trip.
struct Closing {
    next: Vec<Node>,
    /// Each cell that is carried by value, and the one that it is on the next trip.
    copies: Vec<(CellId, CellId)>,
    before: Checkpoint,
    widened: bool,
}

impl Stager<'_> {
    /// Carries one more tensor, and gives its position.
    pub(super) fn carry(&mut self, state: &mut State, source: Source, initial: Node) -> usize {
        let position = state.initial.len();
        state.initial.push(initial);
        state.current.push(match source {
            Source::Trip(binder) => {
                self.graph.carried(binder, position, &self.graph.definition(initial).ty)
            }
            Source::Results(results) => results[position],
        });
        position
    }

    /// Takes the slots and the heap from before the loop to the state that the plan describes.
    pub(super) fn enter(
        &mut self,
        plan: &mut Plan,
        state: &mut State,
        source: Source,
        slots: &[Value],
    ) {
        let before = self.heap.checkpoint();
        plan.cells.retain(|cell| self.heap.find(cell.0).is_some());
        plan.slots.resize(slots.len(), Variation::Unchanged);
        for (index, (variation, initial)) in plan.slots.iter_mut().zip(slots).enumerate() {
            let head = self.head(variation, initial, self.path.then(index as u64), state, source);
            state.slots.push(head);
        }
        for (origin, variation) in &mut plan.cells {
            let cell = self.heap.find(*origin).expect("only cells that exist were kept");
            let initial = self.heap.content(cell).clone();
            let head = self.head(variation, &initial, self.path.within(*origin), state, source);
            state.cells.push((cell, head));
        }
        state.cells.iter().for_each(|(cell, head)| self.heap.set(*cell, head.value.clone()));

        let overlaps = self.overlaps(&state.copies, before);
        self.plan_links(plan, &overlaps);
        for origins in &plan.links {
            let [Some(a), Some(b)] = origins.map(|origin| self.heap.find(origin)) else { continue };
            if before.had(a) {
                continue;
            }
            let initial = self.overlap(&overlaps, [a, b]);
            let position = self.carry(state, source, initial);
            self.heap.link(a, b, state.current[position]);
            state.links.push(([a, b], position));
        }
    }

    fn head(
        &mut self,
        variation: &mut Variation,
        initial: &Value,
        origin: Origin,
        state: &mut State,
        source: Source,
    ) -> Head {
        let first = match (&mut *variation, initial) {
            (Variation::Conflict(failure), _) => {
                return Head::fixed(Value::Conflict(failure.clone()));
            }
            (Variation::Constant(scalar), Value::Undefined) => {
                return Head::fixed(self.constant(*scalar));
            }
            (Variation::Older(origin, dims), Value::Undefined) => {
                let reference = self.heap.find(*origin).map(|cell| Reference {
                    cell,
                    dims: dims.clone(),
                    object: None,
                });
                return Head::fixed(reference.map_or(Value::Undefined, Value::Reference));
            }
            (Variation::Tensor(ty), Value::Undefined) => self.graph.zeros(ty.element, &ty.dims),
            (Variation::Tensor(ty), &Value::Tensor(node))
                if self.graph.element(node) == ty.element
                    && self.graph.count(node) == count(&ty.dims) =>
            {
                self.graph.reshape(node, &ty.dims)
            }
            (Variation::Reference(dims, content), Value::Undefined | Value::Reference(_))
                if initial.reference().map_or(true, |it| it.dims == *dims) =>
            {
                let original = initial.reference().ok().map(|it| it.cell);
                let inner = original.map_or(Value::Undefined, |cell| self.load(cell));
                let content = self.head(content, &inner, origin.then(1), state, source);
                let cell = self.heap.allocate(origin, content.value.clone());
                state.copies.extend(original.map(|original| (cell, original)));
                let value = Value::Reference(Reference { cell, dims: dims.clone(), object: None });
                return Head { value, position: None, content: Some(Box::new(content)) };
            }
            // Also what an earlier visit to this loop learnt, if it no longer fits.
            _ => {
                *variation = Variation::Unchanged;
                return Head::fixed(initial.clone());
            }
        };
        let position = self.carry(state, source, first);
        Head {
            value: Value::Tensor(state.current[position]),
            position: Some(position),
            content: None,
        }
    }

    /// The carried tensors for the next trip, or `None` if the plan had to be widened.
    pub(super) fn close(
        &mut self,
        plan: &mut Plan,
        state: &mut State,
        slots: &[Value],
        before: Checkpoint,
    ) -> Option<Vec<Node>> {
        for (cell, old) in self.heap.changed_since(before) {
            if state.cells.iter().all(|carried| carried.0 != cell) {
                plan.cells.push((self.heap.origin(cell), Variation::Unchanged));
                state.cells.push((cell, Head::fixed(old)));
            }
        }
        let mut closing =
            Closing { next: state.current.clone(), copies: Vec::new(), before, widened: false };
        for ((variation, head), next) in plan.slots.iter_mut().zip(&state.slots).zip(slots) {
            self.close_value(variation, head, next, &mut closing);
        }
        for ((_, variation), (cell, head)) in plan.cells.iter_mut().zip(&state.cells) {
            let next = self.heap.content(*cell).clone();
            self.close_value(variation, head, &next, &mut closing);
        }
        let overlaps = self.overlaps(&closing.copies, before);
        closing.widened |= self.plan_links(plan, &overlaps);
        for &(cells, position) in &state.links {
            closing.next[position] = self.overlap(&overlaps, cells);
        }
        (!closing.widened).then_some(closing.next)
    }

    fn close_value(
        &mut self,
        variation: &mut Variation,
        head: &Head,
        next: &Value,
        closing: &mut Closing,
    ) {
        *variation = match (&head.value, next) {
            (_, Value::Undefined) | (Value::Conflict(_), _) => return,
            (&Value::Tensor(old), &Value::Tensor(new)) if self.are_interchangeable(old, new) => {
                // An array is carried in the shape that it is written in, or XLA would copy it.
                let (ty, shape) = (self.graph.ty(new).clone(), self.graph.dims(old).to_vec());
                let new = self.graph.reshape(new, &shape);
                match head.position {
                    Some(position) => return closing.next[position] = new,
                    None if old == new => return,
                    None => Variation::Tensor(ty),
                }
            }
            (Value::Reference(old), Value::Reference(new)) if old.dims == new.dims => {
                match (&mut *variation, &head.content) {
                    (Variation::Reference(_, inner), Some(content)) => {
                        closing.copies.push((old.cell, new.cell));
                        let next = self.load(new.cell);
                        return self.close_value(inner, content, &next, closing);
                    }
                    _ if old.cell == new.cell => return,
                    _ => self.varying_reference(new),
                }
            }
            (Value::Undefined, &Value::Tensor(new)) => match self.graph.known(new) {
                Some(scalar) if self.graph.dims(new).is_empty() => Variation::Constant(scalar),
                _ => Variation::Tensor(self.graph.ty(new).clone()),
            },
            (Value::Undefined, Value::Reference(new)) if closing.before.had(new.cell) => {
                Variation::Older(self.heap.origin(new.cell), new.dims.clone())
            }
            (Value::Undefined, Value::Reference(new)) => self.varying_reference(new),
            (old, new) => Variation::Conflict(self.conflict("a loop's trip count", [old, new])),
        };
        closing.widened = true;
    }

    fn varying_reference(&self, reference: &Reference) -> Variation {
        let dims = reference.dims.clone();
        let content = match *self.heap.content(reference.cell) {
            Value::Tensor(elements) if !dims.is_empty() => Variation::Tensor(TensorType {
                element: self.graph.element(elements),
                dims: dims.to_vec(),
            }),
            _ => Variation::Unchanged,
        };
        Variation::Reference(dims, Box::new(content))
    }

    /// When each copy is really another copy, or a cell from before the loop.
    fn overlaps(
        &mut self,
        copies: &[(CellId, CellId)],
        before: Checkpoint,
    ) -> Vec<([CellId; 2], Node)> {
        let mut overlaps = Vec::new();
        for (position, &(copy, original)) in copies.iter().enumerate() {
            let linked = self.heap.links(original).iter().map(|link| link.0).chain([original]);
            let older: Vec<_> = linked.filter(|&it| before.had(it)).map(|it| (it, it)).collect();
            for &(other, its_original) in older.iter().chain(&copies[..position]) {
                let same = self.same_cell(original, its_original);
                if self.graph.known_bool(same) != Some(false) {
                    overlaps.push(([copy, other], same));
                }
            }
        }
        overlaps
    }

    fn overlap(&mut self, overlaps: &[([CellId; 2], Node)], cells: [CellId; 2]) -> Node {
        let found = overlaps.iter().find(|overlap| overlap.0 == cells);
        found.map_or_else(|| self.graph.bool(false), |overlap| overlap.1)
    }

    /// Says whether any link was new.
    fn plan_links(&self, plan: &mut Plan, overlaps: &[([CellId; 2], Node)]) -> bool {
        let known = plan.links.len();
        for (cells, _) in overlaps {
            let origins = cells.map(|cell| self.heap.origin(cell));
            if !plan.links.contains(&origins) {
                plan.links.push(origins);
            }
        }
        plan.links.len() > known
    }

    /// The cells that the trip changed only through links, with what they held before the loop.
    /// Call it once the heap is as it was then.
    pub(super) fn bystanders(&self, state: &State, before: Checkpoint) -> Vec<(CellId, Value)> {
        let cells = state
            .cells
            .iter()
            .filter(|(cell, head)| head.position.is_some() && !self.heap.used_since(*cell, before));
        cells.map(|(cell, _)| (*cell, self.heap.content(*cell).clone())).collect()
    }

    /// Updates the bystanders once, after the loop, so that updating them within it is dead code.
    pub(super) fn catch_up(&mut self, state: &State, bystanders: &[(CellId, Value)]) {
        let is_writer = |cell: CellId| {
            state.cells.iter().any(|it| it.0 == cell) && bystanders.iter().all(|it| it.0 != cell)
        };
        for (cell, initial) in bystanders {
            self.heap.set(*cell, initial.clone());
            for (writer, same) in self.heap.links(*cell).to_vec() {
                if is_writer(writer) {
                    let content = self.heap.content(writer).clone();
                    self.store_if(same, *cell, &content);
                }
            }
        }
    }
}
