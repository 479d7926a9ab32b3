//! Calls that are awaited.

use std::pin::pin;
use std::sync::{Arc, Barrier, mpsc};
use std::task::{Context, Waker};
use std::{mem, panic, thread};

use julia_xla::ndarray::array;
use julia_xla::{Cancellation, DeviceArray, Error, ErrorKind, Limits, julia, spawn};
use pollster::block_on;

use crate::child::{Child, plays_child};

julia! {
    using Random

    bump!(v::Vector{Int}, i::Int) = (v[i] += 1)
    seed(n::Int) = (Random.seed!(n); nothing)
    draw() = rand(UInt64)
}

#[test]
fn a_task_gives_its_result_or_its_error_on_any_thread() -> Result<(), Error> {
    let mut v = DeviceArray::from_ndarray(&array![1, 2])?;
    let task = spawn(move || Ok((bump_mut(&mut v, 2)?, v.to_ndarray()?)));
    assert_eq!(thread::spawn(|| block_on(task)).join().unwrap()?, (3, array![1, 3]));

    let error = block_on(spawn(|| bump_mut(&mut array![1, 2], 3))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BoundsError);
    Ok(())
}

#[test]
fn polling_never_waits_and_the_last_waker_is_woken() {
    let (release, held) = mpsc::channel();
    let mut task = pin!(spawn(move || bump_mut(&mut array![held.recv().unwrap()], 1)));
    assert!(task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    release.send(6).unwrap();
    assert_eq!(block_on(task).unwrap(), 7);
}

#[test]
fn a_task_may_be_dropped_or_leaked_while_it_runs() {
    for abandon in [drop, mem::forget] {
        let (gate, (report, reported)) = (Arc::new(Barrier::new(2)), mpsc::channel());
        let (inner_gate, mut v) = (Arc::clone(&gate), array![1, 2]);
        let task = spawn(move || {
            inner_gate.wait();
            inner_gate.wait();
            report.send(bump_mut(&mut v, 1)?).unwrap();
            Ok(())
        });
        gate.wait();
        abandon(task);
        gate.wait();
        assert_eq!(reported.recv(), Ok(2));
    }
}

#[test]
fn a_task_keeps_the_limits_of_its_caller() {
    let cancellation = Cancellation::new();
    cancellation.cancel();
    let task = Limits::new().cancellation(&cancellation).run(|| spawn(draw));
    assert_eq!(block_on(task).unwrap_err().kind(), ErrorKind::Cancelled);
    block_on(spawn(draw)).unwrap();
}

#[test]
fn a_panic_reaches_the_code_that_awaits() {
    let task = spawn::<()>(|| panic::resume_unwind(Box::new("lost")));
    let payload = panic::catch_unwind(|| block_on(task)).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"lost"));
}

#[test]
fn tasks_draw_different_numbers_that_a_seed_repeats() -> Result<(), Error> {
    let draws = || {
        seed(7)?;
        let (first, second) = (spawn(draw), spawn(draw));
        Ok::<_, Error>([draw()?, block_on(first)?, block_on(second)?])
    };
    let [a, b, c] = draws()?;
    assert!(a != b && b != c && a != c);
    assert_eq!(draws()?, [a, b, c]);
    Ok(())
}

fn fills_the_pool() -> Result<(), Error> {
    const THREADS: usize = 256;
    let gate = Arc::new(Barrier::new(THREADS + 1));
    let wait_twice = |gate: Arc<Barrier>| spawn(move || Ok([gate.wait(), gate.wait()]));
    let busy: Vec<_> = (0..THREADS).map(|_| wait_twice(Arc::clone(&gate))).collect();
    gate.wait();

    let (report, reported) = mpsc::channel();
    let mut queued =
        [1, 2].map(|n| (n, report.clone())).map(|(n, to)| Some(spawn(move || Ok(to.send(n)))));
    drop((report, queued[0].take()));
    gate.wait();
    assert_eq!(reported.iter().collect::<Vec<_>>(), [2]);
    busy.into_iter().try_for_each(|task| block_on(task).map(drop))
}

fn blocks_the_pool() -> Result<(), Error> {
    let never = || {
        spawn::<()>(|| {
            loop {
                thread::park()
            }
        })
    };
    let _blocked: Vec<_> = (0..256).map(|_| never()).collect();
    assert_eq!(block_on(spawn(|| bump_mut(&mut array![1], 1)))?, 2);

    // Threads are added too slowly to reach the end of this queue.
    let (_queued, cancellation) =
        (Vec::from_iter((0..10_000).map(|_| never())), Cancellation::new());
    let task = Limits::new().cancellation(&cancellation).run(|| spawn(draw));
    cancellation.cancel();
    assert_eq!(block_on(task).unwrap_err().kind(), ErrorKind::Cancelled);
    Ok(())
}

#[test]
fn tasks_that_never_end_hold_up_neither_the_queue_nor_a_cancellation() {
    if !plays_child(blocks_the_pool) {
        Child::new().run();
    }
}

#[test]
fn a_task_that_is_dropped_in_the_queue_never_runs() {
    if !plays_child(fills_the_pool) {
        Child::new().run();
    }
}
