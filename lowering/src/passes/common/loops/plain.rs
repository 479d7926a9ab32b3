//! A loop's body as it is when nothing unusual happens.
//!
//! No trip leaves the loop, and the tests of the vectorised loops within it pass. Branches become
//! selects. The inner loops that remain make a known number of trips.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Counter, Loop};
use crate::graph::{Binder, CONTINUE, Copies, Graph, Node, Op, WANTED};
use crate::{BinaryOp, Elementwise, UnaryOp};

const MOST_NODES: usize = 2_000;

/// An inner loop may come to run where the source skips it.
const MOST_INNER_TRIPS: usize = 1 << 20;

/// What a result of a vectorised loop is, if that runs and its test passes.
#[derive(Clone, Copy)]
pub(super) struct Assumed {
    pub value: Node,
    pub runs: Node,
    pub is_valid: Node,
}

pub(super) struct Plain {
    pub binder: Binder,
    pub carried: Vec<Node>,
    /// The flags stay as they are.
    pub next: Vec<Node>,
    /// What has to hold on each trip for `next` to be right.
    pub conditions: Vec<Node>,
    /// What has to hold for the inner loops to run.
    pub guards: Vec<Node>,
    /// All that the above need of the body, in order.
    pub nodes: Vec<Node>,
    pub may_throw: bool,
}

struct Simplifier<'a> {
    graph: &'a mut Graph,
    binder: Binder,
    assumed: &'a FxHashMap<Node, Assumed>,
    copies: Copies,
    visits: usize,
    conditions: Vec<Node>,
    guards: Vec<Node>,
    has_branch: bool,
}

impl Plain {
    pub fn of(
        graph: &mut Graph,
        source: &Loop,
        counter: &Counter,
        assumed: &FxHashMap<Node, Assumed>,
    ) -> Option<Self> {
        let (binder, always) = (source.binder, graph.bool(true));
        let running = [CONTINUE, WANTED].map(|flag| (source.carried[flag], always));
        let mut simplifier = Simplifier {
            graph,
            binder,
            assumed,
            copies: running.into_iter().collect(),
            visits: 0,
            conditions: Vec::new(),
            guards: Vec::new(),
            has_branch: false,
        };
        let has_not_thrown = simplifier.visit(source.next[WANTED])?;
        let tests = simplifier.visit_all(&counter.other_tests)?;
        if !tests.is_empty() {
            simplifier.copies = running.into_iter().collect();
            counter.other_tests.iter().for_each(|&test| simplifier.take_for_granted(test));
        }
        let values = simplifier.visit_all(&source.next[WANTED + 1..])?;
        let Simplifier { mut conditions, guards, has_branch, .. } = simplifier;
        conditions.extend(tests.into_iter().chain([has_not_thrown]));

        let (carried, next) =
            (source.carried.clone(), [&source.carried[..=WANTED], &values].concat());
        let risen = graph.with_int(BinaryOp::Add, carried[counter.position], 1);
        let nodes = body_nodes(graph, binder, [&values[..], &conditions, &guards].concat());
        // An arm that is seldom taken must not cost much.
        let is_costly = |&node: &Node| matches!(graph.op(node), Op::Dot(_) | Op::While(_));
        if next[counter.position] != risen || (has_branch && nodes.iter().any(is_costly)) {
            return None;
        }
        let may_throw = graph.known_bool(has_not_thrown).is_none();
        Some(Self { binder, carried, next, conditions, guards, nodes, may_throw })
    }

    /// Whether it has no inner loop, and works on single elements.
    pub fn is_scalar(&self, graph: &Graph) -> bool {
        self.nodes.iter().all(|&node| match graph.op(node) {
            Op::While(_) => false,
            Op::Carried(..) => true,
            Op::DynamicUpdate => graph.count(graph.operands(node)[1]) == 1,
            _ => graph.count(node) == 1,
        })
    }
}

/// What `pending` needs of a loop's body, in order.
pub(super) fn body_nodes(graph: &Graph, binder: Binder, mut pending: Vec<Node>) -> Vec<Node> {
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop() {
        if graph.is_within(node, binder) && seen.insert(node) {
            pending.extend(graph.operands(node));
        }
    }
    let mut nodes: Vec<_> = seen.into_iter().collect();
    nodes.sort_unstable();
    nodes
}

impl Simplifier<'_> {
    fn take_for_granted(&mut self, test: Node) {
        let (node, value) = match self.graph.op(test) {
            Op::Elementwise(Elementwise::Unary(UnaryOp::Not)) => {
                (self.graph.operands(test)[0], false)
            }
            _ => (test, true),
        };
        let value = self.graph.bool(value);
        self.copies.insert(node, value);
    }

    fn visit_all(&mut self, nodes: &[Node]) -> Option<Vec<Node>> {
        nodes.iter().map(|&node| self.visit(node)).collect()
    }

    fn visit(&mut self, node: Node) -> Option<Node> {
        if let Some(&copy) = self.copies.get(&node) {
            return Some(copy);
        }
        if !self.graph.is_within(node, self.binder) {
            return Some(node);
        }
        self.visits += 1;
        let copy = (self.visits <= MOST_NODES).then(|| self.simplified(node))??;
        self.copies.insert(node, copy);
        Some(copy)
    }

    fn simplified(&mut self, node: Node) -> Option<Node> {
        if let Some(&Assumed { value, runs, is_valid }) = self.assumed.get(&node) {
            let [runs, is_valid] = [self.visit(runs)?, self.visit(is_valid)?];
            // What holds on the trips of an inner loop cannot be tested outside it.
            let is_nested = |it| self.graph.binders(it) >> self.binder.depth > 1;
            if is_nested(runs) || is_nested(is_valid) {
                return None;
            }
            self.conditions.extend([runs, is_valid]);
            self.guards.extend(self.graph.conjuncts(runs));
            return self.visit(value);
        }
        let source = self.graph.definition(node);
        match source.op {
            Op::Result(position) if *self.graph.op(source.operands[0]) == Op::If => {
                self.has_branch = true;
                let condition = self.graph.operands(source.operands[0])[0];
                let [x, y] = self.graph.halves(source.operands[0]).map(|arm| arm[position]);
                let operands = self.visit_all(&[condition, x, y])?;
                Some(self.graph.elementwise(Elementwise::Select, &operands))
            }
            Op::While(binder) => self.inner_loop(node, binder),
            _ => {
                let operands = self.visit_all(&source.operands)?;
                self.graph.location = self.graph.location_of(node);
                Some(self.graph.remade(node, operands))
            }
        }
    }

    fn inner_loop(&mut self, node: Node, original: Binder) -> Option<Node> {
        let [initial, next] = self.graph.halves(node).map(<[Node]>::to_vec);
        let (initial, binder) = (self.visit_all(&initial)?, self.graph.new_binder(original.depth));
        let [old, carried] = [original, binder].map(|it| self.graph.carried_like(it, &initial));
        for (&old, &new) in old.iter().zip(&carried) {
            self.graph.assume(new, self.graph.interval(old));
            self.copies.insert(old, new);
        }
        let inner = Loop { binder, original, initial, carried, next: self.visit_all(&next)? };
        let counter = Counter::of(self.graph, &inner).filter(|it| it.other_tests.is_empty())?;
        let risen = self.graph.with_int(BinaryOp::Add, inner.carried[counter.position], 1);
        if inner.next[counter.position] != risen
            || counter.trips(self.graph, &inner)? > MOST_INNER_TRIPS
        {
            return None;
        }
        let runs = self.graph.and(inner.initial[CONTINUE], inner.initial[WANTED]);
        let guards = self.graph.conjuncts(runs).into_iter();
        self.guards.extend(guards.filter(|&it| self.graph.is_directly_within(it, self.binder)));
        let operands = [inner.initial, inner.next].concat();
        Some(self.graph.push(Op::While(binder), operands, self.graph.element(node), &[]))
    }
}
