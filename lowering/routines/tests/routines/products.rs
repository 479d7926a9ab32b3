use std::panic;

use julia_kernels::{Arrays, Instructions};
use julia_lowering::{NarrowProduct, Product, Routine, Scales, WeightFormat};

use crate::{Threads, check, check_laid_out, in_panels, integers, run, single};

fn product([batch, rows, columns, depth]: [usize; 4], transposed: [bool; 2]) -> Product {
    let steps = |[rows, columns]: [usize; 2], is_transposed| match is_transposed {
        true => [rows * columns, 1, rows],
        false => [rows * columns, columns, 1],
    };
    let steps = [steps([rows, depth], transposed[0]), steps([depth, columns], transposed[1])];
    Product { batch, rows, columns, depth, steps, needed: None, is_packed: false }
}

fn multiplied(product: &Product, operands: [&[f64]; 2]) -> Vec<f64> {
    let &Product { batch, rows, columns, depth, steps, needed, .. } = product;
    let needed = needed.unwrap_or([batch, rows, columns, depth]);
    let element = |side: usize, index: [usize; 3]| {
        operands[side][index.iter().zip(steps[side]).map(|(at, step)| at * step).sum::<usize>()]
    };
    let sum = |at: usize| {
        let (matrix, row, column) = (at / columns / rows, at / columns % rows, at % columns);
        let is_needed = matrix < needed[0] && row < needed[1] && column < needed[2];
        let terms = 0..if is_needed { needed[3] } else { 0 };
        terms.map(|k| element(0, [matrix, row, k]) * element(1, [matrix, k, column])).sum()
    };
    (0..batch * rows * columns).map(sum).collect()
}

fn check_product(sizes: [usize; 4]) {
    let [batch, rows, columns, depth] = sizes;
    let (left, right) = (integers(batch * rows * depth), integers(batch * depth * columns + 1));
    for transposed in [[false, false], [false, true], [true, false], [true, true]] {
        let product = product(sizes, transposed);
        let expected = multiplied(&product, [&left, &right]);
        check(Routine::Product(product), [&left, &right[..right.len() - 1]], &expected, [0.0; 2]);
    }
}

#[test]
fn products_are_right_at_every_edge_of_a_panel() {
    for rows in [1, 2, 4, 5, 12, 13, 49] {
        for columns in [1, 3, 8, 15, 16, 17, 33, 48, 64, 71] {
            for depth in [1, 7, 16, 67] {
                check_product([2, rows, columns, depth]);
            }
        }
    }
}

#[test]
fn a_product_computes_only_the_corner_that_is_needed() {
    let sizes = [3, 48, 200, 300];
    let (left, right) = (integers(3 * 48 * 300), integers(3 * 300 * 200 + 1));
    for needed in
        [[3, 48, 200, 299], [2, 1, 200, 300], [3, 3, 77, 290], [1, 32, 199, 130], [3, 47, 5, 1]]
    {
        for transposed in [[false, false], [false, true], [true, false]] {
            let product = Product { needed: Some(needed), ..product(sizes, transposed) };
            let expected = multiplied(&product, [&left, &right]);
            check(Routine::Product(product), [&left, &right], &expected, [0.0; 2]);
        }
    }
}

/// The other half of a byte is noise.
fn narrowed(format: WeightFormat, x: f64) -> Vec<u8> {
    let (small, single) = (x as i8 as u8, (x as f32).to_bits());
    let half = single >> 16 & 0x8000 | (single >> 13 & 0x3_ffff).saturating_sub(112 << 10);
    match format {
        WeightFormat::BFloat16 => single.to_le_bytes()[2..].to_vec(),
        WeightFormat::Float16 => half.to_le_bytes()[..2].to_vec(),
        WeightFormat::Int8 => vec![small],
        WeightFormat::LowHalf => vec![small & 0x0f | 0xa0],
        WeightFormat::HighHalf => vec![small << 4 | 0x0b],
    }
}

fn check_narrow(narrow: NarrowProduct) {
    let NarrowProduct { rows, columns, depth, format, is_transposed, scales } = narrow;
    let (left, numbers) = (integers(rows * depth), integers(columns * depth + 1));
    let factors = integers(columns * depth + 2);
    let weight = |at: usize| {
        let (term, column) =
            if is_transposed { (at % depth, at / depth) } else { (at / columns, at % columns) };
        numbers[at]
            * scales.map_or(1., |it| factors[term / it.block * it.steps[0] + column * it.steps[1]])
    };
    let wide: Vec<_> = (0..columns * depth).map(weight).collect();
    let expected =
        multiplied(&product([1, rows, columns, depth], [false, is_transposed]), [&left, &wide]);
    let weights: Vec<_> = numbers[..wide.len()].iter().flat_map(|&x| narrowed(format, x)).collect();
    let (routine, left, scales) = (Routine::NarrowProduct(narrow), single(&left), single(&factors));
    assert_eq!(Routine::decode(&routine.encode()), Some(routine));
    for (instructions, threads) in Instructions::available().flat_map(|it| [(it, 1), (it, 7)]) {
        let mut result = vec![f32::NAN; expected.len()];
        let arrays =
            Arrays::Narrow { left: &left, weights: &weights, scales: &scales, result: &mut result };
        instructions.run(&routine, arrays, &Threads(threads)).unwrap();
        assert!(result == single(&expected), "{narrow:?} on {threads} threads");
    }
}

#[test]
fn narrow_products_are_right_in_every_format_and_layout() {
    let sizes: [[usize; 3]; _] = [
        [1, 1, 1],
        [1, 37, 75],
        [2, 9, 96],
        [1, 700, 1056],
        [7, 70, 800],
        [13, 21, 301],
        [16, 71, 2080],
        [31, 130, 301],
        [1, 3, 40_000],
    ];
    for ([rows, columns, depth], format) in
        sizes.into_iter().flat_map(|it| WeightFormat::ALL.map(|format| (it, format)))
    {
        let block = if depth.is_multiple_of(32) { 32 } else { depth };
        for (is_transposed, steps) in [(false, [columns, 1]), (true, [1, depth / block])] {
            for scales in [None, Some(Scales { block, steps })] {
                check_narrow(NarrowProduct { rows, columns, depth, format, is_transposed, scales });
            }
        }
    }
}

#[test]
fn products_are_right_in_blocks_and_in_parts() {
    for sizes in [
        [1, 150, 530, 300],
        [1, 40, 3000, 10],
        [1, 1, 9001, 130],
        [1, 3, 700, 2100],
        [1, 10, 300, 1000],
        [1, 1, 1, 700_001],
        [1, 30, 21, 20_000],
        [2, 47, 2101, 131],
        [1, 16, 65, 2100],
        [40, 20, 20, 20],
    ] {
        check_product(sizes);
    }
}

#[test]
fn a_packed_factor_takes_the_place_of_the_plain_one() {
    for sizes @ [_, rows, columns, depth] in
        [[1, 5, 128, 33], [1, 47, 192, 1000], [1, 250, 320, 70]]
    {
        let (left, right) = (integers(rows * depth), integers(depth * columns));
        for needed in [None, Some([1, 5, columns, depth])] {
            let product = Product { needed, is_packed: true, ..product(sizes, [false; 2]) };
            check_laid_out(&multiplied(&product, [&left, &right]), [0.0; 2], |panel| {
                let unread = vec![f64::NAN; right.len()];
                (
                    Routine::Product(product),
                    vec![left.clone(), unread, in_panels(&right, columns, panel)],
                )
            });
        }
    }
}

#[test]
fn a_factor_may_repeat() {
    let (left, right) = (integers(3 * 50), integers(40 * 70));
    let steps = [[50, 1, 0], [0, 70, 1]];
    let product = Product {
        batch: 3,
        rows: 50,
        columns: 70,
        depth: 40,
        steps,
        needed: None,
        is_packed: false,
    };
    check(
        Routine::Product(product),
        [&left, &right],
        &multiplied(&product, [&left, &right]),
        [0.0; 2],
    );
}

#[test]
fn a_matrix_times_its_transpose_is_whole() {
    for (size, depth) in [(3, 300), (50, 4000), (301, 260)] {
        let x = integers(size * depth);
        for transposed in [[false, true], [true, false], [false, false]] {
            let product = product([1, size, size, depth], transposed);
            check(Routine::Product(product), [&x, &x], &multiplied(&product, [&x, &x]), [0.0; 2]);
        }
    }
}

#[test]
fn a_nan_reaches_only_its_own_row_and_column() {
    for [rows, columns, depth] in [[3, 70, 99], [50, 70, 99]] {
        let (mut left, mut right) = (integers(rows * depth), integers(depth * columns));
        (left[depth], right[depth * columns / 2]) = (f64::NAN, f64::INFINITY);
        for transposed in [[false, false], [true, true]] {
            let product = product([1, rows, columns, depth], transposed);
            let expected = multiplied(&product, [&left, &right]);
            for instructions in Instructions::available() {
                let routine = Routine::Product(product);
                for found in
                    run(instructions, &routine, [&left, &right], rows * columns, &Threads(1))
                {
                    let agree = |(x, y): (&f64, &f64)| x == y || (x.is_nan() && y.is_nan());
                    assert!(found.iter().zip(&expected).all(agree));
                }
            }
        }
    }
}

#[test]
fn an_array_that_is_too_short_is_never_read() {
    let (routine, x) =
        (Routine::Product(product([1, 200, 200, 200], [false; 2])), integers(39_999));
    for instructions in Instructions::available() {
        let attempt = || run(instructions, &routine, [&x, &x], 40_000, &Threads(3));
        assert!(panic::catch_unwind(attempt).is_err());
    }
}
