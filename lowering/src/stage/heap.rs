//! Mutable storage, as it stands at the point being staged.
//!
//! A cell holds a value; an array's cell holds a tensor of its elements, in whatever shape they
//! were last written. Writes are journalled, so a branch costs only as much as it changes.
//!
//! A reference that is chosen at run time gets a cell of its own, with a copy of the chosen
//! contents, and a *link* to each cell that it may really be: a `Bool` that says whether it is.
//! A write goes to the linked cells too, under those conditions. That is exact, and where the
//! other name is never read again the extra work is dead code.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::errors::Staged;
use super::ties::Visit;
use super::{Stager, Value};
use crate::graph::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellId(usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub cell: CellId,
    /// How an array is seen, in XLA's order. Empty for a plain cell.
    pub dims: Rc<[usize]>,
    /// Tells apart the arrays that reshapes make of one cell, unless the run chooses among them.
    pub object: Option<Origin>,
}

/// A hash of how staging got somewhere. Unlike an id, it is the same when a loop is staged again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(u64);

impl Origin {
    pub fn then(self, step: u64) -> Self {
        let scramble = |x: u64| (x ^ (x >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(scramble(scramble(self.0.wrapping_add(1)) ^ step))
    }

    pub fn within(self, other: Self) -> Self {
        self.then(other.0)
    }
}

/// How a branch chose between two older cells.
#[derive(Clone, Copy)]
pub struct Choice {
    pub condition: Node,
    pub sources: [CellId; 2],
    /// The graph's mark at the time.
    pub made: Node,
}

struct Cell {
    choice: Option<Choice>,
    /// Whether it is read without a derivative.
    is_ignored: bool,
    content: Value,
    origin: Origin,
    links: Vec<(CellId, Node)>,
    /// When it was last used by name, rather than only updated through a link.
    used_at: u64,
}

#[derive(Default)]
pub struct Heap {
    cells: Vec<Cell>,
    by_origin: FxHashMap<Origin, CellId>,
    /// Each write's cell, and what that held before.
    journal: Vec<(CellId, Value)>,
    pub(super) visits: Vec<Visit>,
    clock: u64,
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    cells: usize,
    journal: usize,
    visits: usize,
    clock: u64,
}

impl Checkpoint {
    pub fn had(self, cell: CellId) -> bool {
        cell.0 < self.cells
    }
}

impl Heap {
    pub fn allocate(&mut self, mut origin: Origin, content: Value) -> CellId {
        while self.by_origin.contains_key(&origin) {
            origin = origin.then(0);
        }
        let cell = CellId(self.cells.len());
        self.by_origin.insert(origin, cell);
        self.cells.push(Cell {
            choice: None,
            is_ignored: false,
            content,
            origin,
            links: Vec::new(),
            used_at: self.clock,
        });
        cell
    }

    pub fn content(&self, cell: CellId) -> &Value {
        &self.cells[cell.0].content
    }

    /// Leaves the linked cells alone.
    pub fn set(&mut self, cell: CellId, content: Value) {
        self.journal.push((cell, std::mem::replace(&mut self.cells[cell.0].content, content)));
    }

    pub fn origin(&self, cell: CellId) -> Origin {
        self.cells[cell.0].origin
    }

    pub fn find(&self, origin: Origin) -> Option<CellId> {
        self.by_origin.get(&origin).copied()
    }

    pub fn choice(&self, cell: CellId) -> Option<Choice> {
        self.cells[cell.0].choice
    }

    pub fn set_choice(&mut self, cell: CellId, choice: Choice) {
        self.cells[cell.0].choice = Some(choice);
    }

    pub fn links(&self, cell: CellId) -> &[(CellId, Node)] {
        &self.cells[cell.0].links
    }

    pub fn link(&mut self, a: CellId, b: CellId, condition: Node) {
        for (from, to) in [(a, b), (b, a)] {
            self.cells[from.0].links.push((to, condition));
            self.note_use(from);
        }
    }

    pub fn note_use(&mut self, cell: CellId) {
        self.cells[cell.0].used_at = self.clock;
    }

    pub fn used_since(&self, cell: CellId, checkpoint: Checkpoint) -> bool {
        self.cells[cell.0].used_at >= checkpoint.clock
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        self.clock += 1;
        Checkpoint {
            cells: self.cells.len(),
            journal: self.journal.len(),
            visits: self.visits.len(),
            clock: self.clock,
        }
    }

    /// The cells from before the checkpoint that have changed, in order, with what they held then.
    pub fn changed_since(&self, checkpoint: Checkpoint) -> Vec<(CellId, Value)> {
        let writes = self.journal[checkpoint.journal..].iter();
        let mut changed: Vec<_> = writes.filter(|write| checkpoint.had(write.0)).cloned().collect();
        changed.sort_by_key(|write| write.0);
        changed.dedup_by_key(|write| write.0);
        changed.retain(|(cell, old)| old != self.content(*cell));
        changed
    }

    /// Restores the cells from before the checkpoint, and gives what they had changed to.
    pub fn undo(&mut self, checkpoint: Checkpoint) -> Vec<(CellId, Value)> {
        let mut changed = self.changed_since(checkpoint);
        for (cell, content) in &mut changed {
            std::mem::swap(content, &mut self.cells[cell.0].content);
        }
        self.journal.truncate(checkpoint.journal);
        self.visits.truncate(checkpoint.visits);
        changed
    }

    /// Also forgets the newer cells.
    pub fn discard(&mut self, checkpoint: Checkpoint) {
        self.undo(checkpoint);
        for cell in self.cells.split_off(checkpoint.cells) {
            self.by_origin.remove(&cell.origin);
            for (other, _) in cell.links.into_iter().filter(|link| checkpoint.had(link.0)) {
                self.cells[other.0].links.retain(|link| checkpoint.had(link.0));
            }
        }
    }
}

impl Stager<'_> {
    pub(super) fn new_cell(&mut self, content: Value, dims: &[usize]) -> Reference {
        Reference {
            cell: self.heap.allocate(self.path, content),
            dims: dims.into(),
            object: Some(Origin::default()),
        }
    }

    pub(super) fn new_array(&mut self, elements: Node) -> Value {
        let dims = self.graph.dims(elements).to_vec();
        Value::Reference(self.new_cell(Value::Tensor(elements), &dims))
    }

    pub(super) fn load(&mut self, cell: CellId) -> Value {
        self.heap.note_use(cell);
        match *self.heap.content(cell) {
            Value::Tensor(elements) if self.heap.cells[cell.0].is_ignored => {
                Value::Tensor(self.graph.detach(elements))
            }
            ref content => content.clone(),
        }
    }

    /// The value under another name, which shares its storage and has no derivative.
    pub(super) fn ignored(&mut self, value: &Value) -> Value {
        let original = match value {
            Value::Reference(original) => original,
            Value::Tensor(node) => return Value::Tensor(self.graph.detach(*node)),
            Value::Undefined | Value::Conflict(_) => return value.clone(),
        };
        let content = self.load(original.cell);
        let content = self.ignored(&content);
        let alias = self.new_cell(content, &original.dims);
        self.heap.cells[alias.cell.0].is_ignored = true;
        self.link_always(alias.cell, original.cell);
        Value::Reference(alias)
    }

    /// Makes a new cell another name for `original`.
    pub(super) fn link_always(&mut self, alias: CellId, original: CellId) {
        let always = self.graph.bool(true);
        for (other, same) in [self.heap.links(original), &[(original, always)]].concat() {
            self.heap.link(alias, other, same);
        }
    }

    /// An array's elements in its own shape, or a scalar as it is.
    pub(super) fn tensor(&mut self, value: &Value) -> Staged<Node> {
        let Value::Reference(array) = value else { return value.scalar() };
        let stored = self.load(array.cell).scalar()?;
        Ok(self.graph.reshape(stored, &array.dims))
    }

    pub(super) fn store(&mut self, cell: CellId, content: Value) {
        self.heap.note_use(cell);
        for (other, condition) in self.heap.links(cell).to_vec() {
            self.store_if(condition, other, &content);
        }
        self.heap.set(cell, content);
    }

    pub(super) fn store_if(&mut self, condition: Node, cell: CellId, content: &Value) {
        let old = self.heap.content(cell).clone();
        let merged = self.either(condition, content, &old);
        self.heap.set(cell, merged);
    }

    /// Whether two cells are one at run time.
    pub(super) fn same_cell(&mut self, a: CellId, b: CellId) -> Node {
        match self.heap.links(a).iter().find(|link| link.0 == b) {
            Some(link) => link.1,
            None => self.graph.bool(a == b),
        }
    }
}
