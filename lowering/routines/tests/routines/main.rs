//! Each routine gives what its definition gives, with every set of instructions that is here.

#![cfg(has_routines)]

mod convolutions;
mod products;
mod softmax;
mod sorts_and_sines;

use std::thread;

use julia_kernels::{Arrays, Instructions, Pool};
use julia_lowering::Routine;

struct Threads(usize);

impl Pool for Threads {
    fn threads(&self) -> usize {
        self.0
    }

    fn spawn(&self, job: Box<dyn FnOnce() + Send>) {
        thread::spawn(job);
    }
}

/// Integers from -4 to 4, whose products add up exactly in any order.
fn integers(count: usize) -> Vec<f64> {
    let mut state = count as u64;
    let mut next = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % 9
    };
    (0..count).map(|_| next() as f64 - 4.0).collect()
}

fn single(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&x| x as f32).collect()
}

/// The results in `Float32` and `Float64`.
fn run(
    instructions: Instructions,
    routine: &Routine,
    [x, y]: [&[f64]; 2],
    length: usize,
    pool: &dyn Pool,
) -> [Vec<f64>; 2] {
    assert_eq!(Routine::decode(&routine.encode()).as_ref(), Some(routine));
    let (short_x, short_y) = (single(x), single(y));
    let short_y = if std::ptr::eq(x, y) { &short_x } else { &short_y };
    let (mut short, mut long) = (vec![f32::NAN; length], vec![f64::NAN; length]);
    instructions.run(routine, Arrays::F32(&[&short_x, short_y], &mut short), pool).unwrap();
    instructions.run(routine, Arrays::F64(&[x, y], &mut long), pool).unwrap();
    [short.into_iter().map(f64::from).collect(), long]
}

/// The tolerances are for `Float32` and `Float64`, relative to the largest element.
fn check(routine: Routine, operands: [&[f64]; 2], expected: &[f64], tolerances: [f64; 2]) {
    let scale = expected.iter().fold(0.0, |most, x| x.abs().max(most));
    for instructions in Instructions::available() {
        let alone = run(instructions, &routine, operands, expected.len(), &Threads(1));
        for (found, tolerance) in alone.iter().zip(tolerances) {
            for (at, (x, y)) in found.iter().zip(expected).enumerate() {
                assert!((x - y).abs() <= tolerance * scale, "{routine:?}: {x}, not {y}, at {at}");
            }
        }
        for threads in [2, 7] {
            let shared = run(instructions, &routine, operands, expected.len(), &Threads(threads));
            assert!(shared == alone, "{routine:?} differs on {threads} threads");
        }
    }
}

/// The same for a routine and operands that depend on the columns in a panel. NaN may be expected.
fn check_laid_out(
    expected: &[f64],
    tolerances: [f64; 2],
    case: impl Fn(usize) -> (Routine, Vec<Vec<f64>>),
) {
    let scale = expected.iter().fold(0.0, |most, x| x.abs().max(most));
    for (instructions, threads) in Instructions::available().flat_map(|it| [(it, 1), (it, 7)]) {
        let (mut short, mut long) = (vec![9e9; expected.len()], vec![9e9; expected.len()]);
        let (routine, operands) = case(instructions.panel_bytes / size_of::<f32>());
        let operands: Vec<_> = operands.iter().map(|it| single(it)).collect();
        let operands: Vec<_> = operands.iter().map(Vec::as_slice).collect();
        instructions.run(&routine, Arrays::F32(&operands, &mut short), &Threads(threads)).unwrap();

        let (routine, operands) = case(instructions.panel_bytes / size_of::<f64>());
        let operands: Vec<_> = operands.iter().map(Vec::as_slice).collect();
        instructions.run(&routine, Arrays::F64(&operands, &mut long), &Threads(threads)).unwrap();

        assert_eq!(Routine::decode(&routine.encode()), Some(routine));
        for (found, tolerance) in
            [short.into_iter().map(f64::from).collect(), long].iter().zip(tolerances)
        {
            for (at, (x, y)) in found.iter().zip(expected).enumerate() {
                let is_close = (x - y).abs() <= tolerance * scale || x.is_nan() && y.is_nan();
                assert!(is_close, "{routine:?}: {x}, not {y}, at {at}");
            }
        }
    }
}

/// Rows of this length, as [panels, rows, columns of a panel].
fn in_panels(matrix: &[f64], length: usize, panel: usize) -> Vec<f64> {
    let of_panel = |first: usize| {
        let part = move |row: &[f64]| {
            Vec::from_iter((first..first + panel).map(|at| row.get(at).copied().unwrap_or(0.0)))
        };
        matrix.chunks(length).flat_map(part)
    };
    (0..length).step_by(panel).flat_map(of_panel).collect()
}
