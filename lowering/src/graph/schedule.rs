//! Decides which nodes are needed, and in which region each is evaluated.
//!
//! Liveness is tracked for each value of a branch or loop, so a carried value that feeds only
//! itself is dead. Then, users before operands, each node goes to the innermost region that holds
//! all its uses, which sinks work into the arm that needs it, and from there out of every loop
//! that it does not depend on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binder, CONTINUE, Graph, Node, Op, WANTED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region(usize);

impl Region {
    pub const ENTRY: Self = Self(0);
}

struct RegionData {
    parent: Region,
    depth: usize,
    /// Set for the body of a loop.
    binder: Option<Binder>,
    nodes: Vec<Node>,
}

pub struct Schedule {
    regions: Vec<RegionData>,
    /// The arms of each `If`, and the body of each `While`.
    inner_regions: FxHashMap<Node, Vec<Region>>,
    live_values: FxHashSet<(Node, usize)>,
}

impl Graph {
    /// Whether the node is better made anew wherever it is used than kept in memory.
    pub fn is_free(&self, node: Node) -> bool {
        matches!(self.op(node), Op::Constant(_) | Op::Iota) || self.repeats(node)
    }

    /// For an `If`, the values of its arms. For a `While`, the initial and the next values.
    pub fn halves(&self, node: Node) -> [&[Node]; 2] {
        let values = &self.operands(node)[usize::from(*self.op(node) == Op::If)..];
        values.split_at(values.len() / 2).into()
    }
}

impl Schedule {
    pub fn new(graph: &Graph, outputs: &[Node]) -> Self {
        let entry = RegionData { parent: Region::ENTRY, depth: 0, binder: None, nodes: Vec::new() };
        let mut schedule = Self {
            regions: vec![entry],
            inner_regions: FxHashMap::default(),
            live_values: live_values(graph, outputs),
        };
        let mut common_region = vec![None; graph.mark().index()];
        outputs.iter().for_each(|output| common_region[output.index()] = Some(Region::ENTRY));
        for node in (0..graph.mark().0).rev().map(Node) {
            let Some(mut region) = common_region[node.index()] else { continue };
            if !graph.is_free(node) {
                region = schedule.hoisted(region, graph.binders(node));
                schedule.regions[region.0].nodes.push(node);
            }
            for (operand, used_in) in schedule.uses(graph, node, region) {
                let common = &mut common_region[operand.index()];
                *common = Some(common.map_or(used_in, |other| schedule.enclosing(other, used_in)));
            }
        }
        schedule.regions.iter_mut().for_each(|region| region.nodes.reverse());
        schedule
    }

    /// In order of evaluation, leaving out the [free](Graph::is_free) ones.
    pub fn nodes(&self, region: Region) -> &[Node] {
        &self.regions[region.0].nodes
    }

    /// The same for all regions, in no order.
    pub fn all_nodes(&self) -> impl Iterator<Item = Node> {
        self.regions.iter().flat_map(|region| region.nodes.iter().copied())
    }

    /// The nodes in the regions of an `If` or a `While`, but not in regions within those.
    pub fn nodes_within(&self, node: Node) -> impl Iterator<Item = Node> {
        self.inner_regions(node).iter().flat_map(|&region| self.nodes(region).iter().copied())
    }

    pub fn inner_regions(&self, node: Node) -> &[Region] {
        &self.inner_regions[&node]
    }

    /// Which values of an `If` or a `While` are needed.
    pub fn live_positions(&self, graph: &Graph, node: Node) -> Vec<usize> {
        let positions = 0..graph.halves(node)[0].len();
        positions.filter(|&position| self.live_values.contains(&(node, position))).collect()
    }

    /// The live values in each half of an `If` or a `While`.
    pub fn live_halves(&self, graph: &Graph, node: Node) -> [Vec<Node>; 2] {
        let live = self.live_positions(graph, node);
        graph.halves(node).map(|half| live.iter().map(|&position| half[position]).collect())
    }

    /// Whether a loop runs in this region, perhaps within a branch.
    pub fn has_loop(&self, graph: &Graph, region: Region) -> bool {
        self.nodes(region).iter().any(|&node| self.is_or_has_loop(graph, node))
    }

    pub fn is_or_has_loop(&self, graph: &Graph, node: Node) -> bool {
        match graph.op(node) {
            Op::While(_) => true,
            Op::If => self.inner_regions(node).iter().any(|&arm| self.has_loop(graph, arm)),
            _ => false,
        }
    }

    /// The live operands of a node in `region`, and where each is used. Makes its inner regions.
    fn uses(&mut self, graph: &Graph, node: Node, region: Region) -> Vec<(Node, Region)> {
        let (mut uses, regions) = match *graph.op(node) {
            Op::If => {
                let arms = [self.open(node, region, None), self.open(node, region, None)];
                (vec![(graph.operands(node)[0], region)], arms)
            }
            Op::While(binder) => (Vec::new(), [region, self.open(node, region, Some(binder))]),
            _ => return graph.operands(node).iter().map(|&operand| (operand, region)).collect(),
        };
        for position in self.live_positions(graph, node) {
            uses.extend(graph.halves(node).map(|half| half[position]).into_iter().zip(regions));
        }
        uses
    }

    fn open(&mut self, owner: Node, parent: Region, binder: Option<Binder>) -> Region {
        let (region, depth) = (Region(self.regions.len()), self.regions[parent.0].depth + 1);
        self.regions.push(RegionData { parent, depth, binder, nodes: Vec::new() });
        self.inner_regions.entry(owner).or_default().push(region);
        region
    }

    fn enclosing(&self, mut a: Region, mut b: Region) -> Region {
        while a != b {
            let is_deeper = self.regions[a.0].depth > self.regions[b.0].depth;
            let deeper = if is_deeper { &mut a } else { &mut b };
            *deeper = self.regions[deeper.0].parent;
        }
        a
    }

    fn hoisted(&self, region: Region, binders: u64) -> Region {
        let (mut best, mut current) = (region, region);
        while current != Region::ENTRY {
            let data = &self.regions[current.0];
            match data.binder {
                Some(binder) if binders >> binder.depth & 1 == 1 => break,
                Some(_) => best = data.parent,
                None => {}
            }
            current = data.parent;
        }
        best
    }
}

fn live_values(graph: &Graph, outputs: &[Node]) -> FxHashSet<(Node, usize)> {
    let mut values = FxHashSet::default();
    let mut loops = FxHashMap::default();
    let mut seen = vec![false; graph.mark().index()];
    let mut pending = outputs.to_vec();
    while let Some(node) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            continue;
        }
        let operands = graph.operands(node);
        let needed = match *graph.op(node) {
            Op::Result(position) => {
                let producer = operands[0];
                match *graph.op(producer) {
                    Op::While(binder) => {
                        loops.insert(binder, producer);
                        [CONTINUE, WANTED, position].map(|at| (producer, at)).to_vec()
                    }
                    _ => {
                        pending.push(graph.operands(producer)[0]);
                        vec![(producer, position)]
                    }
                }
            }
            Op::Carried(binder, position) => vec![(loops[&binder], position)],
            _ => {
                pending.extend(operands);
                continue;
            }
        };
        for (producer, position) in needed {
            if values.insert((producer, position)) {
                pending.extend(graph.halves(producer).map(|half| half[position]));
            }
        }
    }
    values
}
