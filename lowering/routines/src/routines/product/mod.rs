//! Matrix products, and convolutions as products of patches.

mod blocked;
pub(super) mod narrow;
mod patches;
mod thin;
mod turned;

use julia_lowering::{Images, Product, Taps};

use super::Outcome;
use super::epilogue::Epilogue;
use super::matrix::{Matrix, MatrixMut};
use super::registers::STRIP_ROWS;
use super::split::{Axis, Split};
use super::vector::Vector;
use crate::Pool;
use blocked::{Blocks, Packed};
use patches::Patches;
use turned::multiply_turned;

/// A task of fewer vector operations is not worth waking a thread for.
const SMALLEST_TASK: usize = 64_000;
/// More than one each, so that a thread that comes late or runs slowly holds nobody up.
const TASKS_PER_THREAD: usize = 4;
/// Bringing a vector of the right factor from memory takes as long as this many rows of work on it.
const ROWS_PER_FETCH: usize = 12;

/// A result with more elements has enough blocks to share out. Otherwise the terms are shared too.
const LARGEST_SMALL_RESULT: usize = 1 << 14;
const MOST_COLUMNS_OF_SMALL_RESULT: usize = 256;
const MOST_DEPTH_PARTS: usize = 8;
const FEWEST_TERMS: usize = 128;

/// From this many terms on, half of a symmetric result is faster to copy than to compute.
const FEWEST_TERMS_TO_MIRROR: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Blocked,
    ByRows,
    ByColumns,
    Turned,
}

pub(super) fn of_matrices<V: Vector>(
    product: &Product,
    operands: &[&[V::Element]],
    result: &mut [V::Element],
    pool: &dyn Pool,
) -> Outcome {
    let (steps, room) = (product.steps, [product.batch, product.rows, product.columns]);
    let whole = [product.batch, product.rows, product.columns, product.depth];
    let needed = product.needed.unwrap_or(whole);
    let [batch, rows, columns, depth] = std::array::from_fn(|at| needed[at].clamp(1, whole[at]));
    let factor = |side: usize, matrix: usize, sizes: [usize; 2]| {
        let [between, down, across] = steps[side];
        Matrix::new(&operands[side][matrix * between..], sizes, [down, across])
    };
    let method = match steps[1] {
        [_, 1, _] if rows <= thin::MOST_ROWS_BY_COLUMNS && depth >= 4 * V::LANES => {
            Method::ByColumns
        }
        [_, _, 1] if rows == 1 || rows <= thin::MOST_ROWS_BY_ROWS && columns > V::PANEL => {
            Method::ByRows
        }
        [_, 1, _] if turned::suits::<V>(rows, columns, depth) => Method::Turned,
        _ => Method::Blocked,
    };
    let is_symmetric = std::ptr::eq(operands[0], operands[1])
        && needed == whole
        && (batch, rows) == (1, columns)
        && steps[0][1..] == [steps[1][2], steps[1][1]]
        && depth >= FEWEST_TERMS_TO_MIRROR;
    if is_symmetric {
        // Parts are added up even where they were skipped.
        result.fill(Default::default());
    }
    let split = split::<V>(method, [batch, rows, columns, depth], pool);
    clear_beyond(result, room, [batch, rows, columns]);
    split.run_within([room[1], room[2]], result, pool, &|task, block| {
        let left = factor(0, task.matrix, [rows, depth]);
        let right = factor(1, task.matrix, [depth, columns]);
        if method == Method::Blocked && product.is_packed {
            let right = Packed::new::<V>(operands[2], product.depth, product.columns);
            return Blocks { left: &left, right, is_symmetric, epilogue: None }
                .multiply::<V>(task, block);
        } else if method == Method::Blocked {
            return Blocks { left: &left, right, is_symmetric, epilogue: None }
                .multiply::<V>(task, block);
        } else if method == Method::Turned {
            return multiply_turned::<V>(left, &right.transposed(), task, block);
        }
        let left = left.block(task.rows.clone(), task.depth.clone());
        let right = right.block(task.depth.clone(), task.columns.clone());
        match method {
            Method::ByRows => thin::by_rows::<V>(left, right, block),
            _ => thin::by_columns::<V>(left, right.transposed(), block),
        }
    })?;
    if is_symmetric {
        mirror(result, rows);
    }
    Ok(())
}

pub(super) fn of_patches<V: Vector>(
    sizes: &Images,
    taps: &Taps,
    operands: &[&[V::Element]],
    result: &mut [V::Element],
    pool: &dyn Pool,
) -> Outcome {
    let rows = sizes.batch * sizes.output[0] * sizes.output[1];
    let depth = taps.size[0] * taps.size[1] * sizes.channels;
    let patches = Patches { images: operands[0], sizes, taps };
    let epilogue = || Epilogue::of(&operands[2..], [rows, sizes.outputs]);
    let split = split::<V>(Method::Blocked, [1, rows, sizes.outputs, depth], pool);
    // A task with some of the terms has no finished sums.
    let shares_terms = split.depth.parts() > 1;
    split.run(result, pool, &|task, block| {
        let right = Packed::new::<V>(operands[1], depth, sizes.outputs);
        let epilogue = epilogue().filter(|_| !shares_terms);
        Blocks { left: &patches, right, is_symmetric: false, epilogue }.multiply::<V>(task, block)
    })?;
    if let Some(epilogue) = epilogue().filter(|_| shares_terms) {
        epilogue.apply::<V>(MatrixMut::new(result, [rows, sizes.outputs], sizes.outputs));
    }
    Ok(())
}

fn split<V: Vector>(method: Method, sizes: [usize; 4], pool: &dyn Pool) -> Split {
    let [batch, rows, columns, depth] = sizes;
    let operations =
        (batch * depth * columns.div_ceil(V::LANES)).saturating_mul(rows + ROWS_PER_FETCH);
    let worthwhile = (operations / SMALLEST_TASK).max(1);
    let shares_terms = match method {
        Method::ByColumns => batch * columns < MOST_DEPTH_PARTS * thin::RUNS,
        Method::Turned => false,
        Method::Blocked if columns > MOST_COLUMNS_OF_SMALL_RESULT => false,
        _ => batch * rows * columns <= LARGEST_SMALL_RESULT,
    };
    let depth_parts = match shares_terms {
        true => 1 << worthwhile.min(depth / FEWEST_TERMS).clamp(1, MOST_DEPTH_PARTS).ilog2(),
        false => 1,
    };
    let (row_grain, column_grain, widest) = match method {
        Method::Blocked => (STRIP_ROWS, V::PANEL, columns),
        Method::ByRows => (rows, V::PANEL, thin::MOST_COLUMNS_BY_ROWS),
        Method::ByColumns => (rows, thin::RUNS, columns),
        Method::Turned => (rows, 4 * STRIP_ROWS, turned::MOST_COLUMNS),
    };
    let split = Split {
        batch,
        rows: Axis::whole(rows, row_grain),
        columns: Axis::whole(columns, column_grain).in_parts(columns.div_ceil(widest)),
        depth: Axis::whole(depth, V::LANES).in_parts(depth_parts),
    };
    // The smaller a block, the more of its time goes into copying factors, where a method copies.
    let fine = if method == Method::ByColumns { worthwhile } else { worthwhile / 16 };
    match pool.threads() {
        0 | 1 => split,
        threads => split.refined(worthwhile.min(threads).max(fine.min(TASKS_PER_THREAD * threads))),
    }
}

/// What the plugin left there might be subnormal, and slow down the work that follows.
fn clear_beyond<T: Copy + Default>(result: &mut [T], room: [usize; 3], needed: [usize; 3]) {
    if room == needed {
        return;
    }
    for (at, row) in result.chunks_mut(room[2]).enumerate() {
        let is_needed = at / room[1] < needed[0] && at % room[1] < needed[1];
        row[if is_needed { needed[2] } else { 0 }..].fill(T::default());
    }
}

/// Copies the upper triangle of a square onto the lower.
fn mirror<T: Copy>(square: &mut [T], size: usize) {
    for row in 0..size {
        for column in 0..row {
            square[row * size + column] = square[column * size + row];
        }
    }
}
