//! Stages both arms of a branch on the device, and merges what they leave.
//!
//! The jumps, the changed cells and the status of the two arms are paired up. A pair that is equal,
//! or undefined on one side, needs nothing. Different references get a new cell, whose contents
//! are merged in turn. The tensors that remain are chosen all at once, so that they can share one
//! conditional. An arm that always throws leaves only its status.

use rustc_hash::FxHashMap;

use super::errors::{STATUS_WORDS, Staged};
use super::heap::{CellId, Checkpoint, Choice, Reference};
use super::in_place::Arms;
use super::{Exit, Flow, Stager, Value};
use crate::Pass;
use crate::graph::Node;
use crate::program::Label;

struct Arm {
    flow: Flow,
    /// Sorted by cell.
    changes: Vec<(CellId, Value)>,
    status: [Node; STATUS_WORDS],
}

/// A merged value, which may still wait for its tensor to be chosen.
enum Merged {
    Ready(Value),
    Pair(usize),
}

#[derive(Default)]
struct Merge {
    /// What each arm did to the cells that existed before it.
    changes: [Vec<(CellId, Value)>; 2],
    pairs: Vec<[Node; 2]>,
    /// Each new cell, and the one that it stands for after each arm.
    new_cells: Vec<(CellId, [CellId; 2])>,
    new_cell_for: FxHashMap<[CellId; 2], CellId>,
    /// Cells whose contents are yet to be merged, in the same form.
    unmerged: Vec<(CellId, [CellId; 2])>,
}

impl Merge {
    fn pair(&mut self, pair: [Node; 2]) -> usize {
        self.pairs.push(pair);
        self.pairs.len() - 1
    }
}

impl Merged {
    fn resolve(self, chosen: &[Node]) -> Value {
        match self {
            Self::Ready(value) => value,
            Self::Pair(index) => Value::Tensor(chosen[index]),
        }
    }
}

impl Stager<'_> {
    /// The condition, as a constant if the enclosing branches and loops decide it.
    pub(super) fn on_this_path(&mut self, condition: Node) -> Node {
        if self.graph.known(condition).is_some() || !self.options.runs(Pass::RangeProofs) {
            return condition;
        }
        let decided = self.graph.decided_by(&self.facts, condition);
        let decided = decided.or_else(|| self.graph.decided_by_bounds(&self.facts, condition));
        decided.map_or(condition, |it| self.graph.bool(it))
    }

    /// Nodes from `since` on count as the work of the arms.
    pub(super) fn branch(
        &mut self,
        condition: Node,
        since: Node,
        if_true: impl FnOnce(&mut Self) -> Staged<Flow>,
        if_false: impl FnOnce(&mut Self) -> Staged<Flow>,
    ) -> Staged<Flow> {
        if let Some(holds) = self.graph.known_bool(condition) {
            let flow = if holds { if_true(self) } else { if_false(self) };
            return self.settle(flow);
        }
        let opposite = self.graph.not(condition);
        let before = self.heap.checkpoint();
        let first = self.arm(condition, since, &[], if_true)?;
        let second = self.arm(opposite, since, &first.changes, if_false)?;
        let arms = [first, second];
        if arms.iter().all(|arm| !arm.flow.is_empty()) {
            return Ok(self.merge_arms(condition, since, before, arms));
        }
        let [first, second] = arms;
        self.status = std::array::from_fn(|word| {
            self.graph.select(condition, first.status[word], second.status[word])
        });
        let survivor = if first.flow.is_empty() { second } else { first };
        survivor.changes.into_iter().for_each(|(cell, content)| self.heap.set(cell, content));
        Ok(survivor.flow)
    }

    /// Carries on from the exit with this label, if it is the one taken. The others stay pending.
    pub(super) fn resume(
        &mut self,
        mut flow: Flow,
        label: Label,
        since: Node,
        rest: impl FnOnce(&mut Self, Vec<Value>) -> Staged<Flow>,
    ) -> Staged<Flow> {
        let Some(position) = flow.iter().position(|exit| exit.label == label) else {
            return Ok(flow);
        };
        let Exit { values, when, .. } = flow.remove(position);
        let always = self.graph.bool(true);
        let condition = if flow.is_empty() { always } else { when };
        if let [only] = &mut flow[..] {
            only.when = always;
        }
        // What only leaving the loop can skip is wasted at most once, so its cost does not count.
        let others_leave = flow.iter().all(|exit| self.frame.loop_exits.contains(&exit.label));
        let outer = self.arms.filter(|_| others_leave);
        let carry_on = |stager: &mut Self| {
            if let (Some(arms), Some(outer)) = (&mut stager.arms, outer) {
                arms.since = outer.since;
            }
            rest(stager, values)
        };
        self.branch(condition, since, carry_on, |_| Ok(flow))
    }

    /// `others` is what the other arm changed, if that came first.
    fn arm(
        &mut self,
        taken: Node,
        since: Node,
        others: &[(CellId, Value)],
        body: impl FnOnce(&mut Self) -> Staged<Flow>,
    ) -> Staged<Arm> {
        let (arms, start) = (self.arms, self.graph.mark());
        self.arms = arms.map(|outer| Arms {
            taken: self.graph.and(outer.taken, taken),
            since: outer.since.or(Some(since)),
            ..outer
        });
        let (guard, status, checkpoint) = (self.guard, self.status, self.heap.checkpoint());
        self.guard = self.graph.and(guard, taken);
        self.facts.push(taken);
        let flow = body(self);
        self.facts.pop();
        let flow = self.settle(flow)?;
        (self.guard, self.arms) = (guard, arms);
        let status = std::mem::replace(&mut self.status, status);
        let mut changes = self.heap.undo(checkpoint);
        if self.open_arms().is_some() && !flow.is_empty() {
            self.keep_guarded(&mut changes, start, others);
        }
        Ok(Arm { flow, changes, status })
    }

    fn merge_arms(
        &mut self,
        condition: Node,
        since: Node,
        before: Checkpoint,
        [first, second]: [Arm; 2],
    ) -> Flow {
        let mut merge = Merge { changes: [first.changes, second.changes], ..Merge::default() };
        let mut changed: Vec<_> = merge.changes.iter().flatten().map(|change| change.0).collect();
        changed.sort_unstable();
        changed.dedup();
        merge.unmerged = changed.into_iter().map(|cell| (cell, [cell; 2])).collect();
        let status: [_; STATUS_WORDS] =
            std::array::from_fn(|word| merge.pair([first.status[word], second.status[word]]));

        let never = self.graph.bool(false);
        let (mut exits, mut unmatched) = (Vec::new(), second.flow);
        let as_is = |exit: Exit| exit.values.into_iter().map(Merged::Ready).collect::<Vec<_>>();
        for exit in first.flow {
            let Some(position) = unmatched.iter().position(|it| it.label == exit.label) else {
                exits.push((exit.label, merge.pair([exit.when, never]), as_is(exit)));
                continue;
            };
            let other = unmatched.remove(position);
            let pairs = exit.values.iter().zip(&other.values);
            let values = pairs.map(|(x, y)| self.merge_values(&mut merge, x, y)).collect();
            exits.push((exit.label, merge.pair([exit.when, other.when]), values));
        }
        for exit in unmatched {
            exits.push((exit.label, merge.pair([never, exit.when]), as_is(exit)));
        }

        for &(cell, sources) in &merge.new_cells {
            if sources.iter().all(|&source| before.had(source)) {
                self.heap.set_choice(cell, Choice { condition, sources, made: self.graph.mark() });
            }
        }
        let chosen = self.finish_merge(merge, condition, since);
        self.status = status.map(|pair| chosen[pair]);
        let resolve = |(label, when, values): (Label, usize, Vec<Merged>)| Exit {
            label,
            values: values.into_iter().map(|value| value.resolve(&chosen)).collect(),
            when: chosen[when],
        };
        exits.into_iter().map(resolve).collect()
    }

    /// One of two values that both exist already.
    pub(super) fn either(&mut self, condition: Node, if_true: &Value, if_false: &Value) -> Value {
        let mut merge = Merge::default();
        let merged = self.merge_values(&mut merge, if_true, if_false);
        merged.resolve(&self.finish_merge(merge, condition, self.graph.mark()))
    }

    fn merge_values(&mut self, merge: &mut Merge, x: &Value, y: &Value) -> Merged {
        Merged::Ready(match (x, y) {
            _ if x == y => x.clone(),
            (Value::Undefined, only) | (only, Value::Undefined) => only.clone(),
            (&Value::Tensor(x), &Value::Tensor(y)) if self.are_interchangeable(x, y) => {
                // The shape of the later write, so that it can be seen to be a write.
                let dims = self.graph.dims(x.max(y)).to_vec();
                return Merged::Pair(merge.pair([x, y].map(|it| self.graph.reshape(it, &dims))));
            }
            (Value::Reference(x), Value::Reference(y)) if x.dims == y.dims && x.cell == y.cell => {
                Value::Reference(Reference { object: None, ..x.clone() })
            }
            (Value::Reference(x), Value::Reference(y)) if x.dims == y.dims => {
                let sources = [x.cell, y.cell];
                let cell = *merge.new_cell_for.entry(sources).or_insert_with(|| {
                    let origin = self.path.then(merge.new_cells.len() as u64);
                    let cell = self.heap.allocate(origin, Value::Undefined);
                    merge.new_cells.push((cell, sources));
                    merge.unmerged.push((cell, sources));
                    cell
                });
                let object = x.object.filter(|_| x.object == y.object);
                Value::Reference(Reference { cell, dims: x.dims.clone(), object })
            }
            _ => Value::Conflict(self.conflict("a run-time branch", [x, y])),
        })
    }

    pub(super) fn are_interchangeable(&self, x: Node, y: Node) -> bool {
        self.graph.element(x) == self.graph.element(y) && self.graph.count(x) == self.graph.count(y)
    }

    /// Updates the heap, and gives the choice from each pair.
    fn finish_merge(&mut self, mut merge: Merge, condition: Node, since: Node) -> Vec<Node> {
        let mut contents = Vec::new();
        while let Some((cell, sources)) = merge.unmerged.pop() {
            let [x, y] = [0, 1].map(|arm| {
                let changes = &merge.changes[arm];
                match changes.binary_search_by_key(&sources[arm], |change| change.0) {
                    Ok(position) => changes[position].1.clone(),
                    Err(_) => self.heap.content(sources[arm]).clone(),
                }
            });
            contents.push((cell, self.merge_values(&mut merge, &x, &y)));
        }
        let chosen = self.graph.choose(condition, &merge.pairs, since);
        for (cell, content) in contents {
            self.heap.set(cell, content.resolve(&chosen));
        }
        self.link_new_cells(&merge.new_cells, condition);
        chosen
    }

    fn link_new_cells(&mut self, new_cells: &[(CellId, [CellId; 2])], condition: Node) {
        let mut links = Vec::new();
        for (position, &(cell, sources)) in new_cells.iter().enumerate() {
            let linked = sources.iter().flat_map(|&source| self.heap.links(source));
            let mut older: Vec<_> = linked.map(|link| link.0).chain(sources).collect();
            older.sort_unstable();
            older.dedup();
            let older = older.into_iter().map(|other| (other, [other; 2]));
            for (other, others) in older.chain(new_cells[..position].iter().copied()) {
                let [x, y] = [0, 1].map(|arm| self.same_cell(sources[arm], others[arm]));
                let same = self.graph.select(condition, x, y);
                if self.graph.known_bool(same) != Some(false) {
                    links.push((cell, other, same));
                }
            }
        }
        links.into_iter().for_each(|(cell, other, same)| self.heap.link(cell, other, same));
    }
}
