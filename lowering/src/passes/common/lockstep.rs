//! Makes all replicas reach each collective together, so that none waits for ever.
//!
//! A collective is a total node like any other, which may be merged, dropped, hoisted or sunk. It
//! only has to land in a region that replicas enter together. Where the schedule says otherwise, a
//! branch becomes selects, and a loop runs while any replica goes on, the others keeping their
//! values. So a replica may take part on a path that it does not take; graph building has made
//! that an error wherever the result would matter.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::schedule::{Region, Schedule};
use crate::graph::{Binder, CONTINUE, Graph, Node, Op, WANTED};
use crate::{BinaryOp, ElementType};

struct Rewriter<'g> {
    graph: &'g mut Graph,
    varying: Varying,
    /// The branches and loops that hold a collective, and on which replicas may part.
    divergent: FxHashSet<Node>,
    /// For each such loop, where its own flags go: after its other values.
    own_flags: FxHashMap<Binder, usize>,
    rebuilt: FxHashMap<Node, Node>,
}

/// `inputs` says which inputs differ between replicas.
pub fn enforce(graph: &mut Graph, outputs: &mut Vec<Node>, inputs: &[bool]) {
    // What leaves one branch may then be sunk into another.
    loop {
        let nodes = Vec::from_iter(graph.ancestors(outputs));
        let mut rewriter = Rewriter {
            varying: Varying::new(graph, &nodes, inputs),
            graph,
            divergent: FxHashSet::default(),
            own_flags: FxHashMap::default(),
            rebuilt: FxHashMap::default(),
        };
        rewriter.survey(&Schedule::new(rewriter.graph, outputs), Region::ENTRY);
        for node in nodes {
            let new = rewriter.rebuild(node);
            rewriter.rebuilt.insert(node, new);
        }
        let new: Vec<_> = outputs.iter().map(|output| rewriter.rebuilt[output]).collect();
        if new == *outputs {
            return;
        }
        *outputs = new;
    }
}

impl Rewriter<'_> {
    /// Notes the divergent nodes in a region, and tells whether it holds a collective.
    fn survey(&mut self, schedule: &Schedule, region: Region) -> bool {
        let mut communicates = false;
        for &node in schedule.nodes(region) {
            if !matches!(self.graph.op(node), Op::If | Op::While(_)) {
                communicates |= matches!(self.graph.op(node), Op::AllReduce(_));
                continue;
            }
            let regions = schedule.inner_regions(node).iter();
            let holds_one = regions.fold(false, |any, &inner| self.survey(schedule, inner) | any);
            if holds_one && self.varying.contains(node) {
                self.divergent.insert(node);
                if let Op::While(binder) = *self.graph.op(node) {
                    self.own_flags.insert(binder, self.graph.halves(node)[0].len());
                }
            }
            communicates |= holds_one;
        }
        communicates
    }

    fn moved(&self, binder: Binder, position: usize) -> usize {
        match self.own_flags.get(&binder) {
            Some(first) if [CONTINUE, WANTED].contains(&position) => first + position,
            _ => position,
        }
    }

    fn rebuild(&mut self, node: Node) -> Node {
        let source = self.graph.definition(node);
        let operands: Vec<_> = source.operands.iter().map(|x| self.rebuilt[x]).collect();
        self.graph.location = self.graph.location_of(node);
        let op = match source.op {
            // Replicas need not ask each other about what they all know.
            Op::AllReduce(BinaryOp::And) if !self.varying.contains(source.operands[0]) => {
                return operands[0];
            }
            Op::Carried(binder, position) => Op::Carried(binder, self.moved(binder, position)),
            Op::While(binder) if self.divergent.contains(&node) => {
                return self.shared_loop(node, binder, &operands);
            }
            Op::Result(position) if self.divergent.contains(&source.operands[0]) => {
                let Op::While(binder) = *self.graph.op(operands[0]) else {
                    let [x, y] = self.graph.halves(operands[0]).map(|half| half[position]);
                    return self.graph.select(self.graph.operands(operands[0])[0], x, y);
                };
                Op::Result(self.moved(binder, position))
            }
            ref op => op.clone(),
        };
        if op == source.op && operands == source.operands {
            return node;
        }
        self.graph.push(op, operands, source.ty.element, &source.ty.dims)
    }

    /// A loop that runs while any replica goes on.
    fn shared_loop(&mut self, old: Node, binder: Binder, operands: &[Node]) -> Node {
        let (initial, next) = operands.split_at(operands.len() / 2);
        let mut next = next.to_vec();
        // A replica that only does not want the results may run on.
        if self.varying.at(self.graph, old, CONTINUE) {
            let carried = |(position, &first): (usize, &Node)| {
                let (position, like) = (self.moved(binder, position), self.graph.definition(first));
                self.graph.carried(binder, position, &like.ty)
            };
            let carried: Vec<_> = initial.iter().enumerate().map(carried).collect();
            let is_active = self.graph.and(carried[CONTINUE], carried[WANTED]);
            for (new, &kept) in next.iter_mut().zip(&carried) {
                *new = self.graph.select(is_active, *new, kept);
            }
        }
        let halves = [initial, &next].map(|values| {
            let (flags, others) = values.split_at([CONTINUE, WANTED].len());
            let is_active = self.graph.and(flags[CONTINUE], flags[WANTED]);
            let shared = [self.graph.all_reduce(BinaryOp::Or, is_active), self.graph.bool(true)];
            [&shared, others, flags].concat()
        });
        self.graph.push(Op::While(binder), halves.concat(), ElementType::Bool, &[])
    }
}

/// The nodes that may have different values on different replicas. A `While` is among them if
/// replicas may make different trips.
struct Varying(FxHashSet<Node>);

impl Varying {
    /// `nodes` are in order, and hold each other's operands.
    fn new(graph: &mut Graph, nodes: &[Node], inputs: &[bool]) -> Self {
        let mut varying = Self(FxHashSet::default());
        loop {
            let known = varying.0.len();
            for &node in nodes {
                if varying.follows(graph, node, inputs) {
                    varying.0.insert(node);
                }
            }
            if varying.0.len() == known {
                return varying;
            }
        }
    }

    fn contains(&self, node: Node) -> bool {
        self.0.contains(&node)
    }

    /// Whether the value at this position of an `If` or a `While` differs in either half.
    fn at(&self, graph: &Graph, node: Node, position: usize) -> bool {
        graph.halves(node).iter().any(|half| self.contains(half[position]))
    }

    fn follows(&mut self, graph: &mut Graph, node: Node, inputs: &[bool]) -> bool {
        let source = graph.definition(node);
        match source.op {
            Op::Input(index) => inputs[index],
            Op::ReplicaIndex => true,
            Op::AllReduce(_) => false,
            Op::If => self.contains(source.operands[0]),
            Op::Result(position) => {
                self.contains(source.operands[0]) || self.at(graph, source.operands[0], position)
            }
            Op::While(binder) => {
                // A replica that has finished keeps its values, while the others change theirs.
                let ends_apart = self.at(graph, node, CONTINUE);
                for position in 0..source.operands.len() / 2 {
                    if ends_apart || self.at(graph, node, position) {
                        let like = graph.definition(source.operands[position]);
                        self.0.insert(graph.carried(binder, position, &like.ty));
                    }
                }
                ends_apart || self.at(graph, node, WANTED)
            }
            _ => source.operands.iter().any(|&operand| self.contains(operand)),
        }
    }
}
