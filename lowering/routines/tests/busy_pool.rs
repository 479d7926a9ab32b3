//! It has a process of its own, since the helpers of any other routine could take its tasks.

#![cfg(has_routines)]

use std::sync::Mutex;

use julia_kernels::{Arrays, Instructions, Pool};
use julia_lowering::{Product, Routine};

/// Its threads are busy until the routine is over.
#[derive(Default)]
struct Late(Mutex<Vec<Box<dyn FnOnce() + Send>>>);

impl Pool for Late {
    fn threads(&self) -> usize {
        4
    }

    fn spawn(&self, job: Box<dyn FnOnce() + Send>) {
        self.0.lock().unwrap().push(job);
    }
}

#[test]
fn a_routine_does_not_wait_for_a_busy_pool() {
    const SIZE: usize = 200;
    let steps = [[SIZE * SIZE, SIZE, 1]; 2];
    let product = Product {
        batch: 1,
        rows: SIZE,
        columns: SIZE,
        depth: SIZE,
        steps,
        needed: None,
        is_packed: false,
    };
    // Small integers, whose sums are exact in any order.
    let short = Vec::from_iter((0..SIZE * SIZE).map(|at| (at * at % 1009 % 9) as f32 - 4.0));
    let long = Vec::from_iter(short.iter().copied().map(f64::from));
    let sum =
        |at: usize| (0..SIZE).map(|k| long[at - at % SIZE + k] * long[k * SIZE + at % SIZE]).sum();
    let expected: Vec<f64> = (0..SIZE * SIZE).map(sum).collect();
    for instructions in Instructions::available() {
        let (pool, routine) = (Late::default(), Routine::Product(product));
        let (mut narrow, mut found) = (vec![f32::NAN; long.len()], vec![f64::NAN; long.len()]);
        instructions.run(&routine, Arrays::F32(&[&short, &short], &mut narrow), &pool).unwrap();
        instructions.run(&routine, Arrays::F64(&[&long, &long], &mut found), &pool).unwrap();
        assert_eq!(found, expected);
        assert!(narrow.into_iter().map(f64::from).eq(found));
        let jobs = pool.0.into_inner().unwrap();
        assert_eq!(jobs.len(), 6);
        jobs.into_iter().for_each(|job| job());
    }
}
