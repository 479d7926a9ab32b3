//! Winograd's F(4×4, 3×3): a 3×3 convolution with a quarter of the multiplications.
//!
//! The result is cut into tiles of 4×4 pixels, each made from a patch of 6×6. With `⊙` for the
//! elementwise product, a tile is `Aᵀ (G kernel Gᵀ ⊙ Bᵀ patch B) A`. Summed over the channels,
//! each of the 36 elementwise products is a matrix product.
//!
//! Images are [batch, rows, columns, channels], and their transforms [36, tiles, channels].

use super::batches;
use crate::graph::{Graph, Node, Op, count};
use crate::{BinaryOp, Elementwise, Scalar, WINOGRAD_POINTS};

pub(super) const TILE: usize = 4;
const PATCH: usize = 6;

/// Where polynomials are evaluated, besides at infinity.
const POINTS: [f64; PATCH - 1] = {
    let [near, far] = WINOGRAD_POINTS;
    [0.0, near, -near, far, -far]
};

type Matrix = Vec<Vec<f64>>;

/// Evaluates a polynomial with this many coefficients. For a tile's, that is `A`.
fn evaluation(terms: usize) -> Matrix {
    let powers = |point: &f64| (0..terms).map(|power| point.powi(power as i32)).collect();
    let at_infinity = (0..terms).map(|power| f64::from(power == terms - 1)).collect();
    POINTS.iter().map(powers).chain([at_infinity]).collect()
}

fn other_points(row: usize) -> impl Iterator<Item = f64> {
    (0..POINTS.len()).filter(move |&at| at != row).map(|at| POINTS[at])
}

/// `Bᵀ`. Each row has the coefficients of the polynomial whose roots are the other points.
fn patch_matrix() -> Matrix {
    let with_root = |old: Vec<f64>, root: f64| {
        (0..PATCH).map(|at| if at == 0 { 0.0 } else { old[at - 1] } - root * old[at]).collect()
    };
    let one = || (0..PATCH).map(|power| f64::from(power == 0)).collect();
    (0..PATCH).map(|row| other_points(row).fold(one(), with_root)).collect()
}

/// `G` along both axes at once: 36 rows of 9.
fn kernel_matrix() -> Matrix {
    let mut single = evaluation(3);
    for (row, point) in POINTS.iter().enumerate() {
        let scale: f64 = other_points(row).map(|other| point - other).product();
        single[row].iter_mut().for_each(|entry| *entry /= scale);
    }
    let entry = |row: usize, at: usize| single[row / PATCH][at / 3] * single[row % PATCH][at % 3];
    (0..PATCH * PATCH).map(|row| (0..9).map(|at| entry(row, at)).collect()).collect()
}

/// Whether it is faster than the direct way, for a result with these dimensions.
///
/// Costs are in multiply-adds of a large product, as measured with AVX2.
pub(super) fn pays(dims: &[usize], channels: usize, is_kernel_reused: bool) -> bool {
    const PER_PATCH: f64 = 1550.0;
    const PER_TILE: f64 = 1250.0;
    const PER_KERNEL: f64 = 750.0;
    const PER_CONVOLUTION: f64 = 5e6;
    /// With fewer, the products wait for the kernel to come from memory.
    const FEWEST_TILES: f64 = 24.0;

    let (inputs, outputs) = (channels as f64, dims[3] as f64);
    let tiles = (dims[0] * dims[1].div_ceil(TILE) * dims[2].div_ceil(TILE)) as f64;
    let per_pair = 41.0 * tiles.max(FEWEST_TILES) + if is_kernel_reused { 0.0 } else { PER_KERNEL };
    let transforms = tiles * (PER_PATCH * inputs + PER_TILE * outputs);
    let direct = 9.0 * count(dims) as f64 * inputs;
    per_pair * inputs * outputs + transforms + PER_CONVOLUTION < 0.9 * direct
}

/// From [3, 3, channels, outputs] to [36, channels, outputs].
pub(super) fn transformed_kernel(graph: &mut Graph, kernel: Node) -> Node {
    let [channels, outputs] = [2, 3].map(|axis| graph.dims(kernel)[axis]);
    let taps = graph.reshape(kernel, &[9, channels * outputs]);
    let transformed = times(graph, &kernel_matrix(), taps);
    graph.reshape(transformed, &[PATCH * PATCH, channels, outputs])
}

/// `kernel` is transformed, `padding` is what goes before the rows and the columns, and `dims` are
/// those of the result.
pub(super) fn convolve(
    graph: &mut Graph,
    images: Node,
    kernel: Node,
    padding: [i64; 2],
    dims: &[usize],
) -> Node {
    let (batch, outputs) = (dims[0], dims[3]);
    let [down, across] = [1, 2].map(|axis| dims[axis].div_ceil(TILE));
    let patches = transformed_tiles(graph, &patch_matrix(), images, padding, [down, across]);
    let factors = [(patches, vec![Some(0), Some(1), None]), (kernel, vec![Some(0), None, Some(2)])];
    let products = graph.dot(factors, &[PATCH * PATCH, batch * down * across, outputs]);

    // The rows go through a product. The columns do not, so that they fuse with what follows.
    let to_tile = evaluation(TILE);
    let products = graph.reshape(products, &[PATCH, graph.count(products) / PATCH]);
    let rows = times(graph, &transposed(&to_tile), products);
    let rows = graph.reshape(rows, &[TILE, PATCH, batch, down, across, outputs]);
    let tiled = [batch, down, TILE, across, TILE, outputs];
    let terms = to_tile.iter().enumerate().map(|(at, weights)| {
        let column = graph.cut(rows, 1, (at, 1), 1);
        let column = graph.place(column, [2, 4, 0, 1, 3, 5], &tiled);
        let weights = literal(graph, weights, images);
        let weights = graph.place(weights, [4], &tiled);
        graph.push_like(
            Op::Elementwise(Elementwise::Binary(BinaryOp::Multiply)),
            vec![column, weights],
        )
    });
    let terms: Vec<_> = terms.collect();
    let tiles = graph.combined(BinaryOp::Add, &terms);
    let whole = graph.reshape(tiles, &[batch, down * TILE, across * TILE, outputs]);
    graph.slice(whole, &[(0, 1); 4], dims)
}

/// The cotangent of a kernel, as [outputs, channels, 3, 3], from that of the result. It is
/// `Gᵀ (Σ A tile Aᵀ ⊙ Bᵀ patch B) G`.
pub(super) fn kernel_gradient(
    graph: &mut Graph,
    images: Node,
    cotangents: Node,
    padding: [i64; 2],
) -> Node {
    let dims = graph.dims(cotangents).to_vec();
    let (channels, outputs) = (graph.dims(images)[3], dims[3]);
    let tiles = [1, 2].map(|axis| dims[axis].div_ceil(TILE));
    let sums = batches::sum(graph, [images, cotangents], |graph, [images, cotangents]| {
        let patches = transformed_tiles(graph, &patch_matrix(), images, padding, tiles);
        let tiles = transformed_tiles(graph, &evaluation(TILE), cotangents, [0, 0], tiles);
        let factors =
            [(tiles, 1), (patches, 2)].map(|(x, own)| (x, vec![Some(0), None, Some(own)]));
        graph.dot(factors, &[PATCH * PATCH, outputs, channels])
    });
    let sums = graph.reshape(sums, &[PATCH * PATCH, outputs * channels]);
    let matrix = constant(graph, &kernel_matrix(), sums);
    let factors = [(sums, vec![None, Some(0)]), (matrix, vec![None, Some(1)])];
    let taps = graph.dot(factors, &[outputs * channels, 9]);
    graph.reshape(taps, &[outputs, channels, 3, 3])
}

/// `matrix * square * matrixᵀ` for the square at the corner of each of these many tiles.
fn transformed_tiles(
    graph: &mut Graph,
    matrix: &Matrix,
    images: Node,
    padding: [i64; 2],
    tiles: [usize; 2],
) -> Node {
    let (side, channels) = (matrix[0].len(), graph.dims(images)[3]);
    let mut x = images;
    for (axis, count) in tiles.into_iter().enumerate() {
        x = graph.shifted(x, 1 + axis, padding[axis], (count - 1) * TILE + side);
    }
    // The rows, and then the columns, which have moved behind the new first axis.
    for (axis, count, new_axis) in [(1, tiles[0], 0), (3, tiles[1], 1)] {
        let lines: Vec<_> = (0..side).map(|at| graph.cut(x, axis, (at, TILE), count)).collect();
        let mixed: Vec<_> = matrix.iter().map(|weights| mix(graph, weights, &lines)).collect();
        x = graph.stack(&mixed, new_axis);
    }
    let points = PATCH * PATCH;
    graph.reshape(x, &[points, graph.count(x) / points / channels, channels])
}

fn mix(graph: &mut Graph, weights: &[f64], parts: &[Node]) -> Node {
    let terms = weights.iter().zip(parts).filter(|term| *term.0 != 0.0).map(|(&weight, &part)| {
        let factor = graph.number(part, weight);
        if weight == 1.0 { part } else { graph.binary(BinaryOp::Multiply, part, factor) }
    });
    let terms: Vec<_> = terms.collect();
    graph.combined(BinaryOp::Add, &terms)
}

fn transposed(matrix: &Matrix) -> Matrix {
    (0..matrix[0].len()).map(|column| matrix.iter().map(|row| row[column]).collect()).collect()
}

fn literal(graph: &mut Graph, values: &[f64], like: Node) -> Node {
    let element = graph.element(like);
    let bits = values.iter().map(|&value| Scalar::from_f64(element, value).bits).collect();
    graph.push(Op::Literal(bits), Vec::new(), element, &[values.len()])
}

fn constant(graph: &mut Graph, matrix: &Matrix, like: Node) -> Node {
    let entries = literal(graph, &matrix.concat(), like);
    graph.reshape(entries, &[matrix.len(), matrix[0].len()])
}

fn times(graph: &mut Graph, matrix: &Matrix, x: Node) -> Node {
    let dims = [matrix.len(), graph.dims(x)[1]];
    let matrix = constant(graph, matrix, x);
    graph.dot([(matrix, vec![Some(0), None]), (x, vec![None, Some(1)])], &dims)
}
