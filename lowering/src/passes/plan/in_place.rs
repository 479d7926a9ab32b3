//! Keeps XLA from copying a whole array at each trip of a loop that updates a small part of it.
//!
//! XLA updates in place only if every read of the old contents is an operand, however remote, of
//! the update. So in such a loop each read of what may be written is pinned, which stops it from
//! being fused into some later user, and each write is made to depend on the reads before it. That
//! dependence is an `x < x`, which is false, and which the code generator removes.
//!
//! It also keeps XLA from updating in place too eagerly. Once a reshape hides the overlap, XLA
//! fuses a read of the old contents into the update, which then sees its own writes. So whatever a
//! write of several elements computes from its own target is pinned first.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ElementType;
use crate::graph::schedule::{Region, Schedule};
use crate::graph::{Graph, Node, Op};

/// The type and the number of elements. Only arrays of one kind are versions of one another.
type Kind = (ElementType, usize);

/// How many nodes a search looks at before it assumes the worst.
const MOST_VISITS: usize = 200;

#[derive(Default)]
pub struct Ordering {
    pub held_reads: FxHashMap<Node, Hold>,
    /// What a write computes from its own target, as the write and the operand's position.
    pub pinned_operands: FxHashSet<(Node, usize)>,
    /// By the write, or by a branch or a loop, which may hold one.
    pub waits: FxHashMap<Node, Wait>,
}

/// How a read is kept from being fused into a later user.
#[derive(Clone, Copy)]
pub enum Hold {
    /// XLA has to store it.
    Pinned,
    /// XLA may fuse it, but only into its one user.
    Unshared,
}

/// What has to come first. It is never nothing.
#[derive(Default)]
pub struct Wait {
    /// The last node before it in its region that waits, whose reads it waits for too.
    pub earlier: Option<Node>,
    pub reads: Vec<Read>,
}

#[derive(Clone, Copy)]
pub enum Read {
    Value(Node),
    /// A branch or a loop counts as a read, of which the result at this position is the evidence.
    Result(Node, usize),
}

struct Planner<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    /// Only a read that may come from an array of one of these kinds can be overtaken by a write.
    written: FxHashSet<Kind>,
    plan: Ordering,
}

pub fn plan(graph: &Graph, schedule: &Schedule, outputs: &[Node]) -> Ordering {
    let written = written_kinds(graph, outputs);
    let mut planner = Planner { graph, schedule, written, plan: Ordering::default() };
    planner.region(Region::ENTRY, false);
    planner.plan
}

impl Planner<'_> {
    /// `in_place` holds in the regions of a loop that updates arrays in place.
    fn region(&mut self, region: Region, in_place: bool) {
        let (graph, schedule) = (self.graph, self.schedule);
        let only_scalar_writes = self.has_only_scalar_writes(region);
        let (mut pending, mut stored) = (Wait::default(), FxHashSet::default());
        for &node in schedule.nodes(region) {
            let (read, like) = match graph.op(node) {
                Op::DynamicUpdate | Op::Put(..) => {
                    self.pin_operands(node, &stored);
                    if graph.is_small_write(node) {
                        self.wait(node, &mut pending);
                    }
                    continue;
                }
                op @ (Op::If | Op::While(_)) => {
                    self.wait(node, &mut pending);
                    for &inner in schedule.inner_regions(node) {
                        let is_branch = *op == Op::If;
                        self.region(
                            inner,
                            if is_branch { in_place } else { self.has_small_writes(inner) },
                        );
                    }
                    let values = graph.halves(node)[0];
                    let live = schedule.live_positions(graph, node).into_iter();
                    let Some(smallest) = live.min_by_key(|&at| graph.count(values[at])) else {
                        continue;
                    };
                    (Read::Result(node, smallest), values[smallest])
                }
                _ if in_place && self.may_be_overtaken(node) => {
                    let hold = if only_scalar_writes && self.is_element_of_carried(node) {
                        Hold::Unshared
                    } else {
                        stored.insert(node);
                        Hold::Pinned
                    };
                    self.plan.held_reads.insert(node, hold);
                    (Read::Value(node), node)
                }
                _ => continue,
            };
            let has_order = graph.count(like) > 0 && !graph.element(like).is_complex();
            if in_place && has_order {
                pending.reads.push(read);
            }
        }
    }

    /// Makes the node wait for all the reads so far, if there are any.
    fn wait(&mut self, node: Node, pending: &mut Wait) {
        if pending.earlier.is_some() || !pending.reads.is_empty() {
            let next = Wait { earlier: Some(node), reads: Vec::new() };
            self.plan.waits.insert(node, std::mem::replace(pending, next));
        }
    }

    fn pin_operands(&mut self, write: Node, stored: &FxHashSet<Node>) {
        let (graph, operands) = (self.graph, self.graph.operands(write));
        let values = operands[if *graph.op(write) == Op::DynamicUpdate { 1 } else { 2 }];
        // A write of one element cannot see itself.
        if graph.count(values) <= 1 {
            return;
        }
        for (position, &source) in operands.iter().enumerate().skip(1) {
            if may_read(graph, source, operands[0], &|read| stored.contains(&read)) {
                self.plan.pinned_operands.insert((write, position));
            }
        }
    }

    fn may_be_overtaken(&self, node: Node) -> bool {
        let graph = self.graph;
        is_small_read(graph, node) && may_come_from(graph, graph.operands(node)[0], &self.written)
    }

    /// Whether a read is of one real element of an array as the trip found it.
    fn is_element_of_carried(&self, read: Node) -> bool {
        let graph = self.graph;
        matches!(graph.op(graph.operands(read)[0]), Op::Carried(..))
            && graph.count(read) == 1
            && !graph.element(read).is_complex()
    }

    fn has_only_scalar_writes(&self, region: Region) -> bool {
        self.schedule.nodes(region).iter().all(|&node| match self.graph.op(node) {
            Op::DynamicUpdate => self.graph.count(self.graph.operands(node)[1]) == 1,
            op => !matches!(op, Op::Put(..)),
        })
    }

    fn has_small_writes(&self, region: Region) -> bool {
        self.schedule.nodes(region).iter().any(|&node| match self.graph.op(node) {
            Op::If | Op::While(_) => {
                self.schedule.inner_regions(node).iter().any(|&it| self.has_small_writes(it))
            }
            _ => self.graph.is_small_write(node),
        })
    }
}

/// Whether one fused kernel could compute `value` from storage that XLA reuses for `array`.
fn may_read(graph: &Graph, value: Node, array: Node, is_stored: &dyn Fn(Node) -> bool) -> bool {
    let reused = |&node: &Node| {
        let reuses =
            matches!(graph.op(node), Op::Reshape | Op::View(_) | Op::DynamicUpdate | Op::Put(..));
        reuses.then(|| graph.operands(node)[0])
    };
    let versions: Vec<_> = std::iter::successors(Some(array), reused).take(MOST_VISITS).collect();
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(node) = pending.pop() {
        if seen.len() > MOST_VISITS || (versions.contains(&node) && graph.count(node) > 1) {
            return true;
        }
        let is_fused =
            !matches!(graph.op(node), Op::Result(_) | Op::Convolution { .. } | Op::Routine(_));
        if seen.insert(node) && is_fused && !is_stored(node) {
            pending.extend(graph.operands(node));
        }
    }
    false
}

/// From an array that changes in a loop.
fn is_small_read(graph: &Graph, node: Node) -> bool {
    matches!(graph.op(node), Op::Slice(_) | Op::DynamicSlice | Op::Take(_)) && {
        let array = graph.operands(node)[0];
        graph.binders(array) != 0 && graph.dwarfs(array, graph.count(node))
    }
}

/// The kinds of array that are written in place on the way to these outputs.
fn written_kinds(graph: &Graph, outputs: &[Node]) -> FxHashSet<Kind> {
    let is_write = |&node: &Node| match graph.op(node) {
        Op::DynamicUpdate | Op::Put(..) => true,
        // An inner loop works in the buffers that it is given, and a branch may hold one.
        Op::Result(_) => graph.binders(node) != 0,
        _ => false,
    };
    graph.ancestors(outputs).into_iter().filter(is_write).map(|it| kind(graph, it)).collect()
}

/// Whether one fused kernel could compute `x` from a changing array of one of these kinds.
fn may_come_from(graph: &Graph, x: Node, kinds: &FxHashSet<Kind>) -> bool {
    let (mut pending, mut seen) = (vec![x], FxHashSet::default());
    while let Some(node) = pending.pop() {
        if graph.binders(node) == 0 || !seen.insert(node) {
            continue;
        }
        if seen.len() > MOST_VISITS || kinds.contains(&kind(graph, node)) {
            return true;
        }
        // What is read from an array that is written gets stored.
        let is_stored = matches!(graph.op(node), Op::Result(_) | Op::Routine(_))
            || is_small_read(graph, node) && kinds.contains(&kind(graph, graph.operands(node)[0]));
        if !is_stored {
            pending.extend(graph.operands(node));
        }
    }
    false
}

fn kind(graph: &Graph, node: Node) -> Kind {
    (graph.element(node), graph.count(node))
}
