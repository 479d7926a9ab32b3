//! Shares numbered tasks between the calling thread and whichever of a pool's come to help.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, mem, thread};

use super::Outcome;
use crate::{OutOfMemory, Pool};

/// The last task of a helper usually ends sooner than a sleeping thread would wake.
const LONGEST_SPIN: Duration = Duration::from_micros(200);

/// Waking a helper takes about as long as a routine this short, and such routines come in runs. So
/// after one, its helpers wait as long again for the next.
const SHORT_ROUTINE: Duration = Duration::from_micros(300);

/// A helper may serve other calls than its own pool's, which must get it back.
const LONGEST_STANDBY: Duration = Duration::from_millis(10);

/// The helpers that are waiting, and the queues that they have been given.
struct Standby {
    free: usize,
    given: Vec<Arc<Queue>>,
}

/// How many are given, to be watched without the lock.
static GIVEN: AtomicUsize = AtomicUsize::new(0);

fn standby() -> MutexGuard<'static, Standby> {
    static STANDBY: Mutex<Standby> = Mutex::new(Standby { free: 0, given: Vec::new() });
    STANDBY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Standby {
    /// Gives how many helpers it has for the queue.
    fn give(&mut self, queue: &Arc<Queue>, wanted: usize) -> usize {
        let count = wanted.min(self.free);
        self.free -= count;
        self.given.extend(std::iter::repeat_n(queue, count).cloned());
        GIVEN.store(self.given.len(), Ordering::Relaxed);
        count
    }

    fn take(&mut self) -> Option<Arc<Queue>> {
        let queue = self.given.pop();
        GIVEN.store(self.given.len(), Ordering::Relaxed);
        queue
    }
}

fn next_queue() -> Option<Arc<Queue>> {
    standby().free += 1;
    let start = Instant::now();
    loop {
        let is_late = start.elapsed() > SHORT_ROUTINE;
        if is_late || GIVEN.load(Ordering::Relaxed) > 0 {
            let mut standby = standby();
            if let Some(queue) = standby.take() {
                return Some(queue);
            } else if is_late {
                standby.free -= 1;
                return None;
            }
        }
        thread::yield_now();
    }
}

fn help(mut queue: Arc<Queue>) {
    let arrival = Instant::now();
    loop {
        let start = Instant::now();
        if queue.work() {
            // With the lock, the caller is not between its test and its wait.
            let _lock = queue.failure();
            queue.finished.notify_one();
        }
        let stays = start.elapsed() < SHORT_ROUTINE && arrival.elapsed() < LONGEST_STANDBY;
        match stays.then(next_queue) {
            Some(Some(next)) => queue = next,
            _ => return,
        }
    }
}

type Task<'a> = dyn Fn(usize) -> Outcome + Sync + 'a;

struct Queue {
    /// Lives until `unfinished` is zero.
    task: *const Task<'static>,
    count: usize,
    next: AtomicUsize,
    unfinished: AtomicUsize,
    failure: Mutex<Option<Failure>>,
    finished: Condvar,
}

enum Failure {
    OutOfMemory,
    Panic(Box<dyn Any + Send>),
}

// SAFETY: the task is `Sync`.
unsafe impl Send for Queue {}
// SAFETY: likewise.
unsafe impl Sync for Queue {}

pub(super) fn for_each(pool: &dyn Pool, count: usize, task: &Task) -> Outcome {
    let helpers = pool.threads().min(count).saturating_sub(1);
    if helpers == 0 {
        return (0..count).try_for_each(task);
    }
    let queue = Arc::new(Queue {
        // SAFETY: only the lifetime changes.
        task: unsafe { mem::transmute::<*const Task, *const Task<'static>>(task) },
        count,
        next: AtomicUsize::new(0),
        unfinished: AtomicUsize::new(count),
        failure: Mutex::new(None),
        finished: Condvar::new(),
    });
    let finisher = Finisher(&queue);
    let waiting = standby().give(&queue, helpers);
    for _ in waiting..helpers {
        let queue = Arc::clone(&queue);
        pool.spawn(Box::new(move || help(queue)));
    }
    drop(finisher);
    match queue.failure().take() {
        None => Ok(()),
        Some(Failure::OutOfMemory) => Err(OutOfMemory),
        Some(Failure::Panic(payload)) => panic::resume_unwind(payload),
    }
}

/// Makes a task of each item.
pub(super) fn share_out<T>(
    items: impl ExactSizeIterator<Item = T> + Send,
    pool: &dyn Pool,
    work: impl Fn(T) -> Outcome + Sync,
) -> Outcome {
    let (count, items) = (items.len(), Mutex::new(items));
    for_each(pool, count, &|_| {
        let item = items.lock().unwrap_or_else(PoisonError::into_inner).next();
        item.map_or(Ok(()), &work)
    })
}

/// Sees every task to its end, even if the pool panics.
struct Finisher<'a>(&'a Queue);

impl Drop for Finisher<'_> {
    fn drop(&mut self) {
        let queue = self.0;
        queue.work();
        let (start, is_busy) = (Instant::now(), || queue.unfinished.load(Ordering::Acquire) > 0);
        while is_busy() && start.elapsed() < LONGEST_SPIN {
            hint::spin_loop();
        }
        drop(queue.finished.wait_while(queue.failure(), |_| is_busy()));
    }
}

impl Queue {
    fn failure(&self) -> MutexGuard<'_, Option<Failure>> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes tasks until none is left to start. Gives whether it was the last to finish one.
    fn work(&self) -> bool {
        loop {
            let number = self.next.fetch_add(1, Ordering::Relaxed);
            if number >= self.count {
                return false;
            }
            // SAFETY: this task is unfinished, so the caller is still waiting.
            match panic::catch_unwind(AssertUnwindSafe(|| unsafe { (*self.task)(number) })) {
                Ok(Ok(())) => {}
                Ok(Err(OutOfMemory)) => *self.failure() = Some(Failure::OutOfMemory),
                Err(payload) => *self.failure() = Some(Failure::Panic(payload)),
            }
            if self.unfinished.fetch_sub(1, Ordering::Release) == 1 {
                return true;
            }
        }
    }
}
