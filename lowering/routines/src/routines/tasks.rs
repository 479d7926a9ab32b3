//! Shares numbered tasks between the calling thread and whichever of a pool's come to help.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, iter, mem, thread};

use super::Outcome;
use super::cores::{self, Core};
use crate::{OutOfMemory, Pool};

/// The last task of a helper usually ends sooner than a sleeping thread would wake.
const LONGEST_SPIN: Duration = Duration::from_micros(200);

/// Waking a helper takes about as long as a routine this short, and such routines come in runs. So
/// after one, its helpers wait as long again for the next.
const SHORT_ROUTINE: Duration = Duration::from_micros(300);
/// After any other, they wait only for one that follows at once.
const SHORT_PAUSE: Duration = Duration::from_micros(50);

/// A helper may serve other calls than its own pool's, which must get it back.
const LONGEST_STANDBY: Duration = Duration::from_millis(10);

struct Standby {
    /// The core of each helper that is waiting for a queue.
    free: Vec<Core>,
    given: Vec<Arc<Queue>>,
}

/// How many are given, to be watched without the lock.
static GIVEN: AtomicUsize = AtomicUsize::new(0);

fn standby() -> MutexGuard<'static, Standby> {
    static STANDBY: Mutex<Standby> = Mutex::new(Standby { free: Vec::new(), given: Vec::new() });
    STANDBY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Standby {
    /// Gives the cores of the helpers that it has for the queue.
    fn give(&mut self, queue: &Arc<Queue>, wanted: usize) -> Vec<Core> {
        let cores = self.free.split_off(self.free.len().saturating_sub(wanted));
        self.given.extend(iter::repeat_n(queue, cores.len()).cloned());
        GIVEN.store(self.given.len(), Ordering::Relaxed);
        cores
    }

    fn take(&mut self) -> Option<Arc<Queue>> {
        let queue = self.given.pop();
        GIVEN.store(self.given.len(), Ordering::Relaxed);
        queue
    }
}

fn next_queue(patience: Duration) -> Option<Arc<Queue>> {
    let (start, core) = (Instant::now(), Core::current());
    standby().free.push(core);
    loop {
        let is_late = start.elapsed() > patience;
        if is_late || GIVEN.load(Ordering::Relaxed) > 0 {
            let mut standby = standby();
            if let Some(queue) = standby.take() {
                return Some(queue);
            } else if is_late {
                // Any helper takes any queue, so another's entry may be the one that is left.
                let own = standby.free.iter().position(|&it| it == core);
                standby.free.swap_remove(own.unwrap_or(0));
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
        if queue.work(queue.arrivals.fetch_add(1, Ordering::Relaxed)) {
            // With the lock, the caller is not between its test and its wait.
            let _lock = queue.failure();
            queue.finished.notify_one();
        }
        let patience = if start.elapsed() < SHORT_ROUTINE { SHORT_ROUTINE } else { SHORT_PAUSE };
        match (arrival.elapsed() < LONGEST_STANDBY).then(|| next_queue(patience)) {
            Some(Some(next)) => queue = next,
            _ => return,
        }
    }
}

type Task<'a> = dyn Fn(usize) -> Outcome + Sync + 'a;

struct Queue {
    /// Lives until `unfinished` is zero.
    task: *const Task<'static>,
    /// Each thread starts on its own, so it goes through neighbouring tasks, and from one routine to
    /// the next it keeps to the same rows.
    shares: Vec<Share>,
    arrivals: AtomicUsize,
    unfinished: AtomicUsize,
    failure: Mutex<Option<Failure>>,
    finished: Condvar,
}

#[repr(align(64))]
struct Share {
    next: AtomicUsize,
    end: usize,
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
    let start = |share: usize| count * share / (helpers + 1);
    let share = |at: usize| Share { next: AtomicUsize::new(start(at)), end: start(at + 1) };
    let queue = Arc::new(Queue {
        // SAFETY: only the lifetime changes.
        task: unsafe { mem::transmute::<*const Task, *const Task<'static>>(task) },
        shares: (0..=helpers).map(share).collect(),
        arrivals: AtomicUsize::new(1),
        unfinished: AtomicUsize::new(count),
        failure: Mutex::new(None),
        finished: Condvar::new(),
    });
    let finisher = Finisher(&queue);
    let waiting = standby().give(&queue, helpers);
    cores::keep_off(&waiting);
    for _ in waiting.len()..helpers {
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
        queue.work(0);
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
    fn work(&self, own_share: usize) -> bool {
        let (earlier, later) = self.shares.split_at(own_share);
        let numbers = later.iter().chain(earlier).flat_map(|share| {
            let take = || Some(share.next.fetch_add(1, Ordering::Relaxed));
            iter::from_fn(take).take_while(|&number| number < share.end)
        });
        for number in numbers {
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
        false
    }
}
