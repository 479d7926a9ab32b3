//! Describes a `Dot` as a batch of strided matrices.

use std::ops::RangeInclusive;

use super::{FEWEST_MULTIPLICATIONS, call, is_supported, narrow};
use crate::graph::{Graph, Node, Op, count};
use crate::passes::Rewritten;
use crate::passes::cpu::Hoister;
use crate::{BinaryOp, Product, Routine};

/// In a batch, each matrix has a cost of its own.
const FEWEST_IN_ONE_MATRIX: usize = 1 << 12;

/// A result with fewer columns wastes most of each vector, so its transpose is computed.
const FEWEST_COLUMNS: usize = 5;
/// With fewer, turning that back would cost more than the product.
const FEWEST_TERMS_TO_TURN: usize = 16;

/// With fewer rows the right factor is read as it lies, and with more the time to pack it is small.
const ROWS_TO_PACK: RangeInclusive<usize> = 5..=512;

/// `None` if no product is large enough.
pub fn replace_products(
    old: &Graph,
    outputs: &[Node],
    hoister: &mut Hoister,
    panel_bytes: usize,
) -> Rewritten {
    old.ancestors(outputs).iter().any(|&node| Axes::of(old, node).is_some()).then(|| {
        old.rebuilt(outputs, |graph, node, copies| {
            let axes = Axes::of(old, node)?;
            let operands: Vec<_> = old.operands(node).iter().map(|it| copies[it]).collect();
            let factors = [operands[0], operands[1]];
            // The routine reads no padding, so it needs no masks.
            let (unmasked, extents) = operands[2..].split_first_chunk().unwrap_or((&factors, &[]));
            narrow::product(graph, &axes, factors).or_else(|| {
                let is_worth_it = !axes.is_turned()
                    || axes.size(&axes.own[1]) == 1
                    || axes.depth >= FEWEST_TERMS_TO_TURN;
                (is_worth_it && is_supported(old.element(node)))
                    .then(|| axes.product(graph, *unmasked, extents, hoister, panel_bytes))
            })
        })
    })
}

/// The axes of a product's result, by where they come from.
pub(super) struct Axes<'a> {
    labels: &'a [Vec<Option<usize>>; 2],
    pub dims: &'a [usize],
    pub depth: usize,
    pub shared: Vec<usize>,
    pub own: [Vec<usize>; 2],
}

impl<'a> Axes<'a> {
    /// `None` unless the node is a product of floats that is worth a call.
    fn of(graph: &'a Graph, node: Node) -> Option<Self> {
        let Op::Dot(labels) = graph.op(node) else { return None };
        let dims = graph.dims(node);
        let from = |sides: [bool; 2]| {
            let sources = |axis: usize| labels.each_ref().map(|it| it.contains(&Some(axis)));
            (0..dims.len()).filter(|&axis| sources(axis) == sides).collect()
        };
        let summed = labels[0].iter().position(Option::is_none)?;
        let depth = graph.dims(graph.operands(node)[0])[summed];
        let (shared, own) = (from([true, true]), [from([true, false]), from([false, true])]);
        let axes = Self { labels, dims, depth, shared, own };
        let multiplications = count(dims).saturating_mul(depth);
        // XLA hands each matrix of a batch to another thread, which takes longer than a small product.
        let batch = axes.size(&axes.shared);
        let is_large = (multiplications >= FEWEST_MULTIPLICATIONS || batch > 1)
            && multiplications / batch.max(1) >= FEWEST_IN_ONE_MATRIX;
        (is_large && graph.element(node).is_float()).then_some(axes)
    }

    pub fn size(&self, axes: &[usize]) -> usize {
        axes.iter().map(|&axis| self.dims[axis]).product()
    }

    fn is_turned(&self) -> bool {
        self.size(&self.own[1]) < FEWEST_COLUMNS.min(self.size(&self.own[0]))
    }

    fn product(
        &self,
        graph: &mut Graph,
        factors: [Node; 2],
        extents: &[Node],
        hoister: &mut Hoister,
        panel_bytes: usize,
    ) -> Node {
        let sizes = self.own.each_ref().map(|axes| self.size(axes));
        let [left, right] = if self.is_turned() { [1, 0] } else { [0, 1] };
        let (left_base, left_steps) = self.strided(graph, factors[left], left);
        let (right_base, [between, across, down]) = self.strided(graph, factors[right], right);
        let product = Product {
            batch: self.size(&self.shared),
            rows: sizes[left],
            columns: sizes[right],
            depth: self.depth,
            steps: [left_steps, [between, down, across]],
            needed: None,
            is_packed: false,
        };
        let order = [&self.shared[..], &self.own[left], &self.own[right]].concat();
        let dims: Vec<_> = order.iter().map(|&axis| self.dims[axis]).collect();
        let packed = packed(graph, &product, right_base, hoister, panel_bytes);
        let needed = extents.last().map(|&depth| {
            let groups = [&self.shared, &self.own[left], &self.own[right]];
            let [batch, rows, columns] = groups.map(|axes| self.reach(graph, axes, extents));
            graph.stack(&[batch, rows, columns, depth], 0)
        });
        let mut operands = vec![left_base, right_base];
        operands
            .extend([packed.map(|it| it[0]), needed, packed.map(|it| it[1])].into_iter().flatten());
        let result = call(graph, Routine::Product(product), &operands, &dims);
        graph.place(result, order, self.dims)
    }

    /// How far into these axes, taken as one, the elements within their extents go.
    fn reach(&self, graph: &mut Graph, axes: &[usize], extents: &[Node]) -> Node {
        axes.iter().fold(graph.int(1), |reach, &axis| {
            let whole = graph.with_int(BinaryOp::Subtract, reach, 1);
            let whole = graph.with_int(BinaryOp::Multiply, whole, self.dims[axis] as i64);
            graph.binary(BinaryOp::Add, whole, extents[axis])
        })
    }

    /// A factor's dimensions that are shared, that are its own, and that are summed over.
    pub fn groups(&self, side: usize) -> [Vec<usize>; 3] {
        let find = |label: Option<usize>| self.labels[side].iter().position(|&it| it == label);
        let among = |axes: &[usize]| axes.iter().filter_map(|&axis| find(Some(axis))).collect();
        [among(&self.shared), among(&self.own[side]), find(None).into_iter().collect()]
    }

    /// An array that holds a factor, with the steps along the shared, its own and the summed axes.
    fn strided(&self, graph: &mut Graph, factor: Node, side: usize) -> (Node, [usize; 3]) {
        let groups = self.groups(side);
        let (base, steps) = storage(graph, factor);
        match groups.each_ref().map(|axes| merged_step(graph.dims(factor), &steps, axes)) {
            [Some(between), Some(own), Some(summed)] if own == 1 || summed == 1 => {
                (base, [between, own, summed])
            }
            _ => {
                let steps = [self.size(&self.own[side]) * self.depth, self.depth, 1];
                (graph.arrange(factor, &groups.concat()), steps)
            }
        }
    }
}

/// See [`Product::is_packed`] and [`Hoister::offer`].
fn packed(
    graph: &mut Graph,
    product: &Product,
    right: Node,
    hoister: &mut Hoister,
    panel_bytes: usize,
) -> Option<[Node; 2]> {
    let &Product { rows, columns, depth, steps: [_, [_, down, across]], .. } = product;
    let panel = panel_bytes / graph.element(right).bytes();
    let suits = ROWS_TO_PACK.contains(&rows)
        && graph.dims(right) == [depth, columns]
        && (down, across) == (columns, 1)
        && columns > panel
        && columns.is_multiple_of(panel);
    let in_panels = |graph: &mut Graph| {
        let parted = graph.reshape(right, &[depth, columns / panel, panel]);
        graph.arrange(parted, &[1, 0, 2])
    };
    suits.then(|| hoister.offer(graph, right, in_panels))?
}

/// What `x` is a view of, and how far apart its elements lie in that along each axis.
fn storage(graph: &Graph, x: Node) -> (Node, Vec<usize>) {
    let step = |dims: &[usize], axis: usize| count(&dims[axis + 1..]);
    let axes = 0..graph.dims(x).len();
    let Op::View(view) = graph.op(x) else {
        return (x, axes.map(|axis| step(graph.dims(x), axis)).collect());
    };
    let base = graph.operands(x)[0];
    let source = |axis: usize| view.iter().position(|&to| to == Some(axis));
    (base, axes.map(|axis| source(axis).map_or(0, |from| step(graph.dims(base), from))).collect())
}

/// The one step that walks all these axes in order. A single element has any, and so gets 1.
fn merged_step(dims: &[usize], steps: &[usize], axes: &[usize]) -> Option<usize> {
    let long: Vec<_> = axes.iter().copied().filter(|&axis| dims[axis] > 1).collect();
    let is_even = long.windows(2).all(|pair| steps[pair[0]] == steps[pair[1]] * dims[pair[1]]);
    is_even.then(|| long.last().map_or(1, |&axis| steps[axis]))
}
