//! The threads behind `spawn`. They start when all are busy, and end when idle.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use crate::Limits;

/// They mostly wait, for the device or for one compilation, so this is far above any core count.
const MOST_THREADS: usize = 256;
const IDLE_LIFETIME: Duration = Duration::from_secs(10);
/// A queue that has not moved for this long gets one more thread. The others may never come back.
const STALL: Duration = Duration::from_secs(1);
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct Job {
    pub work: Box<dyn FnOnce() + Send>,
    /// Once these have run out its calls fail at once, so it need not wait for a thread.
    pub limits: Option<Limits>,
}

struct Pool {
    queue: VecDeque<Job>,
    threads: usize,
    idle: usize,
    jobs_taken: u64,
    is_watched: bool,
}

static POOL: Mutex<Pool> = Mutex::new(Pool {
    queue: VecDeque::new(),
    threads: 0,
    idle: 0,
    jobs_taken: 0,
    is_watched: false,
});
static JOB_ARRIVED: Condvar = Condvar::new();

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fails only if there is no thread at all, and none can start.
pub(super) fn submit(job: Job) -> io::Result<()> {
    let mut pool = pool();
    if pool.idle <= pool.queue.len() {
        let started = match pool.threads < MOST_THREADS {
            true => start(work).map(|()| pool.threads += 1),
            false if pool.is_watched => Ok(()),
            false => start(watch).map(|()| pool.is_watched = true),
        };
        if pool.threads == 0 {
            started?;
        }
    }
    pool.queue.push_back(job);
    JOB_ARRIVED.notify_one();
    Ok(())
}

fn start(body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name("julia-xla task".into()).spawn(body).map(drop)
}

fn work() {
    std::iter::from_fn(next_job).for_each(run);
}

fn run(job: Job) {
    // A destructor or a waker may panic, and this thread is still counted.
    let _ = panic::catch_unwind(AssertUnwindSafe(job.work));
}

/// Looks after the queue for as long as jobs are waiting in it.
fn watch() {
    let (mut jobs_taken, mut moved) = (pool().jobs_taken, Instant::now());
    loop {
        thread::sleep(WATCH_INTERVAL);
        let mut pool = pool();
        if pool.queue.is_empty() {
            pool.is_watched = false;
            return;
        }
        if pool.queue.iter().any(has_run_out) {
            let _ = start(finish_those_that_ran_out);
        }
        if mem::replace(&mut jobs_taken, pool.jobs_taken) != pool.jobs_taken {
            moved = Instant::now();
        } else if moved.elapsed() > STALL && start(work).is_ok() {
            pool.threads += 1;
        }
    }
}

fn has_run_out(job: &Job) -> bool {
    job.limits.as_ref().is_some_and(|limits| limits.check().is_err())
}

fn finish_those_that_ran_out() {
    let mut pool = pool();
    let late: VecDeque<_>;
    (late, pool.queue) = mem::take(&mut pool.queue).into_iter().partition(has_run_out);
    drop(pool);
    late.into_iter().for_each(run);
}

/// After `None`, the calling thread no longer counts.
fn next_job() -> Option<Job> {
    let mut pool = pool();
    pool.idle += 1;
    let (mut pool, _) = JOB_ARRIVED
        .wait_timeout_while(pool, IDLE_LIFETIME, |pool| pool.queue.is_empty())
        .unwrap_or_else(PoisonError::into_inner);
    pool.idle -= 1;
    let job = pool.queue.pop_front();
    match job {
        Some(_) => pool.jobs_taken += 1,
        None => pool.threads -= 1,
    }
    job
}
