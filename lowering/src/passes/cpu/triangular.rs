//! Cholesky factors and triangular solves, by substitution in blocks.
//!
//! XLA's own expansion unrolls its blocks, and works on whole blocks for each row. Both problems
//! have one form: row `j` of the result follows from row `j` of the input, less a combination of the
//! result's earlier rows. Three levels take those rows off: a few stages, whose shapes shrink, then
//! a loop over blocks, and a loop over a block's rows. The first two are matrix products.

use crate::graph::{Graph, Node, Op};
use crate::{BinaryOp, Comparison, ElementType, Elementwise, Scalar, UnaryOp};

/// The rows in a block.
const BLOCK: usize = 32;

/// Each stage compiles two more loops, and saves work on the rows that are still zero.
const MOST_STAGES: usize = 4;
const FEWEST_BLOCKS_IN_STAGE: usize = 8;

/// Whether the node is one that this module replaces. It takes two more levels of loops.
pub(super) fn applies(graph: &Graph, node: Node) -> bool {
    matches!(graph.op(node), Op::Cholesky | Op::TriangularSolve { .. })
        && matches!(graph.element(node), ElementType::F32 | ElementType::F64)
        && graph.dims(node).len() == 2
        && graph.loop_depth(node) + 2 < u64::BITS
}

/// See [`Op::Cholesky`].
pub(super) fn cholesky(graph: &mut Graph, matrix: Node) -> Node {
    let (size, depth) = (graph.dims(matrix)[0], graph.loop_depth(matrix));
    let rows = transposed(graph, matrix);
    let rows = completed(graph, rows, false);
    let factor = Substitution { weights: None, depth }.solve(graph, rows);
    let factor = graph.slice(factor, &[(0, 1); 2], &[size; 2]);
    transposed(graph, factor)
}

/// See [`Op::TriangularSolve`].
pub(super) fn solve(graph: &mut Graph, [a, b]: [Node; 2], lower: bool, is_unit: bool) -> Node {
    let (dims, depth) = (graph.dims(b).to_vec(), graph.loop_depth(a).max(graph.loop_depth(b)));
    // Taken backwards, a lower triangle is an upper one.
    let backwards = |axes: &[usize]| if lower { axes.to_vec() } else { Vec::new() };
    let (a, b) = (graph.reverse(a, backwards(&[0, 1])), graph.reverse(b, backwards(&[1])));
    let weights = completed(graph, a, is_unit);
    let rows = transposed(graph, b);
    let rows = graph.pad(rows, vec![(0, graph.dims(weights)[0] - dims[1]), (0, 0)]);
    let x = Substitution { weights: Some(weights), depth }.solve(graph, rows);
    let x = graph.slice(x, &[(0, 1); 2], &[dims[1], dims[0]]);
    let x = graph.reverse(x, backwards(&[0]));
    transposed(graph, x)
}

fn transposed(graph: &mut Graph, matrix: Node) -> Node {
    graph.arrange(matrix, &[1, 0])
}

/// The upper triangle, continued as an identity matrix to a whole number of blocks.
fn completed(graph: &mut Graph, matrix: Node, is_unit: bool) -> Node {
    let (size, element) = (graph.dims(matrix)[0], graph.element(matrix));
    let dims = [size.next_multiple_of(size.min(BLOCK)); 2];
    let padded = graph.pad(matrix, vec![(0, dims[0] - size); 2]);
    let [row, column] = [0, 1].map(|axis| graph.iota(&dims, axis));
    let [zero, one] = [0.0, 1.0].map(|value| graph.constant(Scalar::from_f64(element, value)));
    let given = graph.int(if is_unit { 0 } else { size as i64 });
    let is_given = graph.compare(Comparison::Less, row, given);
    let diagonal = graph.select(is_given, padded, one);
    let [is_on, is_above] =
        [Comparison::Equal, Comparison::Less].map(|op| graph.compare(op, row, column));
    let rest = graph.select(is_on, diagonal, zero);
    graph.select(is_above, padded, rest)
}

struct Substitution {
    /// How much of row `k` comes off row `j`, at `[k, j]`, and the divisors on the diagonal. A
    /// Cholesky factor is its own weights.
    weights: Option<Node>,
    depth: u32,
}

impl Substitution {
    fn solve(&self, graph: &mut Graph, rows: Node) -> Node {
        let [size, width] = [0, 1].map(|axis| graph.dims(rows)[axis]);
        let (block, blocks) = (size.min(BLOCK), size.div_ceil(BLOCK));
        let most_stages = if width < BLOCK { 1 } else { MOST_STAGES };
        let stages = (blocks / FEWEST_BLOCKS_IN_STAGE).clamp(1, most_stages);
        let mut solved: Option<Node> = None;
        for stage in 0..stages {
            let [first, end] = [stage, stage + 1].map(|it| blocks * it / stages * block);
            let (height, skipped) = (end - first, if self.weights.is_none() { first } else { 0 });
            let mut part = cut(graph, rows, [first, skipped], [height, width - skipped]);
            if let Some(solved) = solved {
                let weights =
                    cut(graph, self.weights.unwrap_or(solved), [0, first], [first, height]);
                let earlier = cut(graph, solved, [0, skipped], [first, width - skipped]);
                part = reduced(graph, part, weights, earlier);
            }
            let weights = self.weights.map(|it| cut(graph, it, [first; 2], [height; 2]));
            let part = Self { weights, ..*self }.by_blocks(graph, part, block);
            let part = graph.pad(part, vec![(0, 0), (skipped, 0)]);
            solved = Some(solved.map_or(part, |solved| graph.concatenate(&[solved, part], 0)));
        }
        solved.unwrap_or(rows)
    }

    fn by_blocks(&self, graph: &mut Graph, rows: Node, block: usize) -> Node {
        let ([height, width], zero) = ([0, 1].map(|axis| graph.dims(rows)[axis]), graph.int(0));
        if height == block {
            return self.by_rows(graph, rows, zero);
        }
        let none = graph.zeros(graph.element(rows), &[height, width]);
        graph.fold_trips(self.depth, height / block, none, |graph, trip, solved| {
            let first = graph.with_int(BinaryOp::Multiply, trip, block as i64);
            let part = graph.dynamic_slice(rows, &[first, zero], &[block, width]);
            let weights = self.weights.unwrap_or(solved);
            let weights = graph.dynamic_slice(weights, &[zero, first], &[height, block]);
            let weights = earlier_only(graph, weights, first);
            let part = reduced(graph, part, weights, solved);
            let weights = self.weights.map(|it| graph.dynamic_slice(it, &[first; 2], &[block; 2]));
            let part = Self { weights, depth: self.depth + 1 }.by_rows(graph, part, first);
            graph.dynamic_update(solved, part, &[first, zero])
        })
    }

    /// The diagonal of a Cholesky factor starts in the column `offset`.
    fn by_rows(&self, graph: &mut Graph, rows: Node, offset: Node) -> Node {
        let ([height, width], zero) = ([0, 1].map(|axis| graph.dims(rows)[axis]), graph.int(0));
        let element = graph.element(rows);
        let none = graph.zeros(element, &[height, width]);
        graph.fold_trips(self.depth, height, none, |graph, trip, solved| {
            let column = match self.weights {
                Some(_) => trip,
                None => graph.binary(BinaryOp::Add, trip, offset),
            };
            let weights = self.weights.unwrap_or(solved);
            let weights = graph.dynamic_slice(weights, &[zero, column], &[height, 1]);
            let weights = earlier_only(graph, weights, trip);
            let row = graph.dynamic_slice(rows, &[trip, zero], &[1, width]);
            let row = reduced(graph, row, weights, solved);
            let starts = if self.weights.is_some() { [trip; 2] } else { [zero, column] };
            let pivot = graph.dynamic_slice(self.weights.unwrap_or(row), &starts, &[1, 1]);
            let pivot = graph.reshape(pivot, &[]);
            let row = match self.weights {
                Some(_) => graph.binary(BinaryOp::Divide, row, pivot),
                None => row_of_factor(graph, row, pivot, column),
            };
            graph.dynamic_update(solved, row, &[trip, zero])
        })
    }
}

fn row_of_factor(graph: &mut Graph, row: Node, pivot: Node, diagonal: Node) -> Node {
    let root = graph.elementwise(Elementwise::Unary(UnaryOp::Sqrt), &[pivot]);
    let column = graph.iota(&graph.definition(row).ty.dims, 1);
    let [is_on, is_after] =
        [Comparison::Equal, Comparison::Less].map(|op| graph.compare(op, diagonal, column));
    let zero = graph.zeros(graph.element(row), &[]);
    let (after, rest) =
        (graph.binary(BinaryOp::Divide, row, root), graph.select(is_on, root, zero));
    graph.select(is_after, after, rest)
}

fn cut(graph: &mut Graph, matrix: Node, starts: [usize; 2], dims: [usize; 2]) -> Node {
    graph.slice(matrix, &starts.map(|start| (start, 1)), &dims)
}

/// Clears the weights of the rows from `end` on. Those are zero, but a weight may be infinite.
fn earlier_only(graph: &mut Graph, weights: Node, end: Node) -> Node {
    let row = graph.iota(&graph.definition(weights).ty.dims, 0);
    let (is_earlier, zero) =
        (graph.compare(Comparison::Less, row, end), graph.zeros(graph.element(weights), &[]));
    graph.select(is_earlier, weights, zero)
}

/// `rows[j, :] - Σₖ weights[k, j] * earlier[k, :]`.
fn reduced(graph: &mut Graph, rows: Node, weights: Node, earlier: Node) -> Node {
    let dims = graph.dims(rows).to_vec();
    let factors = [(weights, 0), (earlier, 1)].map(|(factor, axis)| match graph.dims(factor)[..] {
        // XLA has its fast code for a vector only where that has one dimension.
        [length, 1] => (graph.reshape(factor, &[length]), vec![None]),
        _ => (factor, vec![None, Some(axis)]),
    });
    let taken = graph.dot(factors, &dims);
    graph.binary(BinaryOp::Subtract, rows, taken)
}
