//! Builds branches and loops, and opens and closes binders.
//!
//! A branch whose arms are a little scalar work becomes selects. Its element writes are then made
//! on both paths, with the old element on the path that skips them, which keeps them in place: XLA
//! would copy the array through a conditional.

use rustc_hash::FxHashSet;

use super::{Binder, CONTINUE, Graph, Interval, Node, Op};
use crate::{BinaryOp, ElementType, Elementwise, TensorType};

/// The most elements that a tensor may have for work on it to count as scalar work.
pub(super) const SMALL: usize = 16;

/// The most operations that are done needlessly to avoid a conditional.
const CHEAP: usize = 96;

impl Graph {
    /// `None` if too many are open.
    pub fn open_loop(&mut self) -> Option<Binder> {
        (self.open_binders < u64::BITS).then(|| {
            self.open_binders += 1;
            self.new_binder(self.open_binders - 1)
        })
    }

    /// `None` if too many are open.
    pub fn open_map(&mut self) -> Option<Binder> {
        self.open_loop().inspect(|binder| self.open_maps |= 1 << binder.depth)
    }

    pub fn close(&mut self, binder: Binder) {
        self.open_binders = binder.depth;
        self.open_maps &= !(1 << binder.depth);
    }

    pub fn new_binder(&mut self, depth: u32) -> Binder {
        self.binder_count += 1;
        Binder { id: self.binder_count, depth }
    }

    pub fn nodes_since(&self, first: Node) -> impl Iterator<Item = Node> + use<> {
        (first.0..self.mark().0).map(Node)
    }

    /// How many loops and maps are open.
    pub fn open_depth(&self) -> u32 {
        self.open_binders
    }

    pub fn is_in_map(&self) -> bool {
        self.open_maps != 0
    }

    /// Whether any of these nodes will be rebuilt when an open map is vectorised.
    pub fn awaits_lanes(&self, nodes: &[Node]) -> bool {
        let outermost = self.open_maps.trailing_zeros();
        self.open_maps != 0 && nodes.iter().any(|&node| self.binders(node) >> outermost != 0)
    }

    /// A map's index along an axis of this size.
    pub fn lane(&mut self, binder: Binder, axis: usize, size: usize) -> Node {
        if size == 1 {
            return self.int(0);
        }
        let lane = self.push(Op::Lane(binder, axis), Vec::new(), ElementType::I64, &[]);
        self.assume(lane, Interval { low: 0, high: size.saturating_sub(1) as i128 });
        lane
    }

    pub fn carried(&mut self, binder: Binder, position: usize, ty: &TensorType) -> Node {
        self.push(Op::Carried(binder, position), Vec::new(), ty.element, &ty.dims)
    }

    /// The last carried values. See [`Op::While`].
    pub fn repeat(&mut self, binder: Binder, initial: &[Node], next: &[Node]) -> Vec<Node> {
        let node = self.push(Op::While(binder), [initial, next].concat(), ElementType::Bool, &[]);
        let result = |position| match *self.op(next[position]) {
            _ if next[position] == initial[position] => initial[position],
            Op::Carried(owner, at) if (owner, at) == (binder, position) => initial[position],
            _ => self.result(node, position, initial[position]),
        };
        (0..initial.len()).map(result).collect()
    }

    /// Whether `next` is `counter` and a positive constant.
    pub fn rises(&self, counter: Node, next: Node) -> bool {
        *self.op(next) == Op::Elementwise(Elementwise::Binary(BinaryOp::Add))
            && self.operands(next)[0] == counter
            && self.known_int(self.operands(next)[1]).is_some_and(|step| step > 0)
    }

    pub fn is_loop_of_one_trip(&self, node: Node) -> bool {
        matches!(self.op(node), Op::While(_))
            && self.known_bool(self.halves(node)[1][CONTINUE]) == Some(false)
    }

    fn result(&mut self, producer: Node, position: usize, like: Node) -> Node {
        let like = self.definition(like);
        self.push(Op::Result(position), vec![producer], like.ty.element, &like.ty.dims)
    }

    /// The first of each pair if the scalar `condition` holds, else the second. Nodes from `since`
    /// on are the work of the arms.
    pub fn choose(&mut self, condition: Node, pairs: &[[Node; 2]], since: Node) -> Vec<Node> {
        let mut work = Vec::new();
        for &pair in pairs.iter().filter(|pair| pair[0] != pair[1]) {
            if self.count(pair[0]) <= SMALL {
                work.extend(pair);
            } else if let Some((_, writes)) = self.diverging_writes(pair, since) {
                work.extend(writes.iter().flatten().flat_map(|&write| &self.operands(write)[1..]));
            } else {
                return self.conditional(condition, pairs);
            }
        }
        if !self.is_cheap(work, since) {
            return self.conditional(condition, pairs);
        }
        pairs.iter().map(|&pair| self.predicated(condition, pair, since)).collect()
    }

    /// Like [`Self::choose`], evaluating only the arm that is taken.
    pub fn conditional(&mut self, condition: Node, pairs: &[[Node; 2]]) -> Vec<Node> {
        let is_decided = self.known(condition).is_some();
        let is_trivial = |pair: &[Node; 2]| {
            let is_constant = |&node: &Node| matches!(self.op(node), Op::Constant(_));
            is_decided || pair[0] == pair[1] || pair.iter().all(is_constant)
        };
        let lazy: Vec<_> = (0..pairs.len()).filter(|&at| !is_trivial(&pairs[at])).collect();
        let mut operands = vec![condition];
        operands.extend([0, 1].iter().flat_map(|&arm| lazy.iter().map(move |&at| pairs[at][arm])));
        let node = self.push(Op::If, operands, ElementType::Bool, &[]);
        let result = |(at, pair): (usize, &[Node; 2])| match lazy.binary_search(&at) {
            Ok(position) => self.result(node, position, pair[0]),
            Err(_) if pair[0] == pair[1] => pair[0],
            Err(_) => self.select(condition, pair[0], pair[1]),
        };
        pairs.iter().enumerate().map(result).collect()
    }

    /// If the two differ only by small writes to one array: it, and each side's writes in order.
    fn diverging_writes(&self, pair: [Node; 2], since: Node) -> Option<(Node, [Vec<Node>; 2])> {
        let (mut tips, mut writes) = (pair, [Vec::new(), Vec::new()]);
        while tips[0] != tips[1] {
            let side = usize::from(tips[1] > tips[0]);
            let tip = tips[side];
            let is_write = tip >= since && *self.op(tip) == Op::DynamicUpdate;
            if !is_write || self.count(self.operands(tip)[1]) > SMALL {
                return None;
            }
            writes[side].push(tip);
            tips[side] = self.operands(tip)[0];
        }
        writes.iter_mut().for_each(|side| side.reverse());
        Some((tips[0], writes))
    }

    fn is_cheap(&self, mut pending: Vec<Node>, since: Node) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(node) = pending.pop() {
            if node < since || !seen.insert(node) {
                continue;
            }
            let operands = self.operands(node);
            let is_light = match self.op(node) {
                Op::While(_) | Op::If => false,
                Op::Reshape | Op::View(_) => true,
                Op::Slice(_) | Op::DynamicSlice | Op::Gather { .. } => self.count(node) <= SMALL,
                _ => operands.iter().chain([&node]).all(|&x| self.count(x) <= SMALL),
            };
            if !is_light || seen.len() > CHEAP {
                return false;
            }
            pending.extend(operands);
        }
        true
    }

    fn predicated(&mut self, condition: Node, pair: [Node; 2], since: Node) -> Node {
        let is_large = self.count(pair[0]) > SMALL;
        let Some((mut array, writes)) = self.diverging_writes(pair, since).filter(|_| is_large)
        else {
            return self.select(condition, pair[0], pair[1]);
        };
        for (taken, writes) in [condition, self.not(condition)].into_iter().zip(writes) {
            for write in writes {
                array = self.update_if(taken, array, write);
            }
        }
        array
    }
}
