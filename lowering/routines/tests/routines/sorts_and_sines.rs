use std::f64::consts::FRAC_PI_4;

use julia_kernels::{Arrays, Instructions};
use julia_lowering::Routine;

use crate::{Threads, integers};

#[test]
fn sorts_are_stable_over_any_range_of_keys() {
    let spreads: [fn(i64, i64) -> i64; 4] = [
        |x, _| x,
        |x, at| (x + at).wrapping_mul(0x1e37_79b9_7f4a_7c15),
        // The extremes leave no bits to tell the others apart.
        |x, at| [i64::MIN, x, x - at % 3, i64::MAX][at as usize % 4],
        |_, _| 7,
    ];
    for (rows, length) in [(1, 1), (1, 33), (3000, 3), (3, 9001), (1, 70_000)] {
        for spread in spreads {
            let keys = integers(rows * length).into_iter().zip(0..);
            let keys: Vec<_> = keys.map(|(x, at)| spread(x as i64, at)).collect();
            let order = |row: &[i64]| {
                let mut order: Vec<_> = (0..length as i64).collect();
                order.sort_by_key(|&at| row[at as usize]);
                order
            };
            let expected: Vec<_> = keys.chunks(length).flat_map(order).collect();
            let routine = Routine::decode(&Routine::Sort { length }.encode()).unwrap();
            for instructions in Instructions::available() {
                for threads in [1, 2, 7] {
                    let mut found = vec![-1; keys.len()];
                    instructions
                        .run(&routine, Arrays::I64(&keys, &mut found), &Threads(threads))
                        .unwrap();
                    assert!(found == expected, "{rows} rows of {length}, on {threads} threads");
                }
            }
        }
    }
}

#[test]
#[cfg(target_env = "gnu")]
fn sines_have_the_bits_that_the_c_library_gives() {
    let ordinary = (0..300_000).map(|at| f64::from(at) * 0.0137);
    let eighth_turns = (0..3000).chain((0..40).map(|bits| 3u64 << bits));
    let eighth_turns = eighth_turns.map(|count| count as f64 * FRAC_PI_4);
    let powers = (-1074..1024).map(|exponent| f64::from(exponent).exp2());
    let at_powers = (-60..0).map(|exponent| f64::from(exponent).exp2());
    let at_powers = at_powers.flat_map(|value| [value.asin(), value.acos()]);
    let edges = eighth_turns.chain(powers).chain(at_powers);
    let edges = edges.flat_map(|x| [x.next_down(), x, x.next_up()]);
    let any = (0..100_000u64).map(|at| f64::from_bits(at.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let angles = ordinary.chain(edges).chain(any).chain([f64::INFINITY, f64::NAN]);
    let angles: Vec<_> = angles.flat_map(|x| [x, -x]).collect();
    for is_cosine in [false, true] {
        let routine = Routine::decode(&Routine::Sine { is_cosine }.encode()).unwrap();
        for instructions in Instructions::available() {
            for threads in [1, 7] {
                let mut found = vec![9.0; angles.len()];
                instructions
                    .run(&routine, Arrays::F64(&[&angles], &mut found), &Threads(threads))
                    .unwrap();
                for (angle, found) in angles.iter().zip(found) {
                    let expected = if is_cosine { angle.cos() } else { angle.sin() };
                    assert_eq!(found.to_bits(), expected.to_bits(), "{routine:?} of {angle:e}");
                }
            }
        }
    }
}
