use julia_kernels::{Arrays, Instructions};
use julia_lowering::{Routine, Softmax};

use crate::Threads;

fn results(softmax: Softmax, x: &[f32]) -> impl Iterator<Item = Vec<f32>> {
    let routine = Routine::Softmax(softmax);
    assert_eq!(Routine::decode(&routine.encode()), Some(routine));
    Instructions::available().flat_map(|it| [(it, 1), (it, 7)]).map(
        move |(instructions, threads)| {
            let mut found = vec![9.0; x.len()];
            instructions.run(&routine, Arrays::F32(&[x], &mut found), &Threads(threads)).unwrap();
            found
        },
    )
}

fn whole(length: usize) -> Softmax {
    Softmax { length, shares_infinities: true, needed: None }
}

#[test]
fn each_share_is_right_to_its_last_places() {
    for (rows, length, needed) in
        [(3, 1, 1), (5, 8, 8), (700, 37, 37), (9, 48, 17), (2, 50_001, 50_001)]
    {
        let score = |at: usize| match at % length < needed {
            true => (at as f32 * 0.37).sin() * 55.0 - 300.0,
            false => f32::NAN,
        };
        let x = Vec::from_iter((0..rows * length).map(score));
        for found in results(Softmax { needed: Some(needed), ..whole(length) }, &x) {
            for (row, found) in x.chunks(length).zip(found.chunks(length)) {
                let peak = row[..needed].iter().copied().fold(f32::MIN, f32::max);
                let weights =
                    Vec::from_iter(row[..needed].iter().map(|x| f64::from(x - peak).exp()));
                let total: f64 = weights.iter().sum();
                for (weight, &share) in weights.iter().zip(found) {
                    let error = (f64::from(share) - weight / total).abs();
                    assert!(
                        error <= 4e-7 * weight / total + 1.5e-45,
                        "{share}, not {}",
                        weight / total
                    );
                }
                assert!(found[needed..].iter().all(|&it| it == 0.0));
            }
        }
    }
}

#[test]
fn an_exponential_is_within_one_unit_down_to_zero() {
    // Beside a zero, these leave the sum at exactly one.
    let gaps = (0..400_000).map(|at| -17.0 - at as f32 * 0.000_23);
    let x: Vec<_> = gaps.flat_map(|gap| [0.0, gap]).collect();
    for found in results(whole(2), &x) {
        for (row, found) in x.chunks(2).zip(found.chunks(2)) {
            let expected = f64::from(row[1]).exp() as f32;
            assert!(
                found[0] == 1.0 && found[1].to_bits().abs_diff(expected.to_bits()) <= 1,
                "{row:?}"
            );
        }
    }
}

#[test]
fn values_that_are_not_finite_give_what_nnlib_gives() {
    let (inf, nan) = (f32::INFINITY, f32::NAN);
    for (shares_infinities, row, expected) in [
        (true, [-inf, 2.0, 2.0], [0.0, 0.5, 0.5]),
        (true, [-f32::MAX, f32::MAX, 0.0], [0.0, 1.0, 0.0]),
        (true, [inf, 2.0, inf], [0.5, 0.0, 0.5]),
        (false, [inf, 2.0, inf], [nan; 3]),
        (true, [-inf; 3], [nan; 3]),
        (true, [nan, 1.0, 2.0], [nan; 3]),
        (true, [1.0, nan, inf], [nan; 3]),
        (true, [inf, 1.0, nan], [nan; 3]),
    ] {
        for first in [0, 7, 15, 34] {
            let mut x = [-inf; 37];
            x[first..first + 3].copy_from_slice(&row);
            for found in results(Softmax { shares_infinities, ..whole(37) }, &x) {
                assert_eq!(
                    format!("{:?}", &found[first..first + 3]),
                    format!("{expected:?}"),
                    "{row:?}"
                );
            }
        }
    }
}
