//! Moves the bias, the normalisation, the shortcut and the `relu` that follow a convolution into
//! its routine. See [`Routine::Convolution`].

use rustc_hash::FxHashMap;

use super::patterns::{operands_of, uses};
use crate::graph::{Copies, Graph, Node, Op};
use crate::passes::Rewritten;
use crate::{BinaryOp, Comparison, Elementwise, Routine, Scalar};

struct Epilogue {
    convolution: Node,
    /// Arrays that vary only with the channel.
    before: Option<Node>,
    scale: Option<Node>,
    after: Option<Node>,
    addend: Option<Node>,
    is_rectified: bool,
}

/// `None` if no convolution has one.
pub fn fuse_epilogues(old: &Graph, outputs: &[Node]) -> Rewritten {
    let nodes = old.ancestors(outputs);
    if !nodes.iter().any(|&node| is_convolution(old, node)) {
        return None;
    }
    let search = Search { graph: old, uses: uses(old, &nodes, outputs) };
    // Each step of a chain is found, and all but the last are left unused.
    Some(old.rebuilt(outputs, |graph, node, copies| {
        let epilogue = search.ending_in(node).filter(|it| it.convolution != node)?;
        Some(epilogue.fused(old, graph, copies))
    }))
}

fn is_convolution(graph: &Graph, node: Node) -> bool {
    matches!(graph.op(node), Op::Routine(it)
        if matches!(**it, Routine::Convolution { .. } | Routine::Winograd(..)))
}

struct Search<'a> {
    graph: &'a Graph,
    uses: FxHashMap<Node, usize>,
}

impl Search<'_> {
    fn ending_in(&self, node: Node) -> Option<Epilogue> {
        match rectified(self.graph, node) {
            // The test of its sign is one use.
            Some([x, test @ ..])
                if self.is_private(x, 2, node) && test.iter().all(|it| self.uses[it] == 1) =>
            {
                Some(Epilogue { is_rectified: true, ..self.with_addend(x)? })
            }
            _ => self.with_addend(node),
        }
    }

    fn with_addend(&self, node: Node) -> Option<Epilogue> {
        self.with_after(node).or_else(|| {
            let is_stored = |graph: &Graph, addend: Node| !graph.repeats(addend);
            let (epilogue, addend) = self.step(node, BinaryOp::Add, Self::with_after, is_stored)?;
            Some(Epilogue { addend, ..epilogue })
        })
    }

    fn with_after(&self, node: Node) -> Option<Epilogue> {
        self.with_scale(node).or_else(|| {
            let (epilogue, after) =
                self.step(node, BinaryOp::Add, Self::with_scale, is_per_channel)?;
            Some(Epilogue { after, ..epilogue })
        })
    }

    fn with_scale(&self, node: Node) -> Option<Epilogue> {
        self.with_before(node).or_else(|| {
            let (epilogue, scale) =
                self.step(node, BinaryOp::Multiply, Self::with_before, is_per_channel)?;
            Some(Epilogue { scale, ..epilogue })
        })
    }

    fn with_before(&self, node: Node) -> Option<Epilogue> {
        self.alone(node).or_else(|| {
            let (epilogue, before) = self.step(node, BinaryOp::Add, Self::alone, is_per_channel)?;
            Some(Epilogue { before, ..epilogue })
        })
    }

    fn alone(&self, convolution: Node) -> Option<Epilogue> {
        let [before, scale, after, addend] = [None; 4];
        is_convolution(self.graph, convolution).then_some(Epilogue {
            convolution,
            before,
            scale,
            after,
            addend,
            is_rectified: false,
        })
    }

    /// If the node applies `op` to what `earlier` finds and an operand that suits, gives both.
    fn step(
        &self,
        node: Node,
        op: BinaryOp,
        earlier: fn(&Self, Node) -> Option<Epilogue>,
        suits: fn(&Graph, Node) -> bool,
    ) -> Option<(Epilogue, Option<Node>)> {
        let [x, y] = operands_of(self.graph, node, Elementwise::Binary(op))?;
        let ways = [[y, x], [x, y]].into_iter();
        ways.filter(|&[chain, other]| self.is_private(chain, 1, node) && suits(self.graph, other))
            .find_map(|[chain, other]| Some((earlier(self, chain)?, Some(other))))
    }

    /// Otherwise the convolution would be computed twice, or at each trip of a loop.
    fn is_private(&self, node: Node, uses: usize, user: Node) -> bool {
        self.uses[&node] == uses && self.graph.binders(node) == self.graph.binders(user)
    }
}

fn is_per_channel(graph: &Graph, node: Node) -> bool {
    graph.varying_axes(&[node]).iter().all(|axis| axis + 1 == graph.dims(node).len())
}

/// For `max(x, ifelse(x === -0.0, -0.0, 0.0))`, as `relu` is written, gives `x` and the steps between.
fn rectified(graph: &Graph, node: Node) -> Option<[Node; 4]> {
    let [x, floor] = operands_of(graph, node, Elementwise::Binary(BinaryOp::Max))?;
    let [test, if_true, if_false] = operands_of(graph, floor, Elementwise::Select)?;
    let [bits, sign] = operands_of(graph, test, Elementwise::Compare(Comparison::Equal))?;
    let source = operands_of(graph, bits, Elementwise::Bitcast(graph.element(bits)))?;
    let width = graph.element(x).bits();
    let constant = |node: Node| Some(graph.known(node)?.bits << (u64::BITS - width));
    let is_match =
        source == [x] && [sign, if_true, if_false].map(constant) == [1 << 63, 1 << 63, 0].map(Some);
    is_match.then_some([x, floor, test, bits])
}

impl Epilogue {
    fn fused(&self, old: &Graph, graph: &mut Graph, copies: &Copies) -> Node {
        let dims = old.dims(self.convolution);
        let (last, element) = (dims.len() - 1, old.element(self.convolution));
        let floor = if self.is_rectified { 0.0 } else { f64::NEG_INFINITY };
        let factors = [(self.before, -0.0), (self.scale, 1.0), (self.after, -0.0), (None, floor)];
        let factors = factors.map(|(given, neutral)| {
            let Some(given) = given else {
                return graph.filled(Scalar::from_f64(element, neutral), &dims[last..]);
            };
            let first_pixel = [&vec![1; last], &dims[last..]].concat();
            let values = graph.slice(copies[&given], &vec![(0, 1); dims.len()], &first_pixel);
            graph.reshape(values, &dims[last..])
        });
        let mut operands: Vec<_> =
            old.operands(self.convolution).iter().map(|it| copies[it]).collect();
        operands.push(graph.stack(&factors, 0));
        operands.extend(self.addend.map(|it| copies[&it]));
        graph.imitate(old, self.convolution, operands, dims)
    }
}
