//! Shares out the trips of a loop. Each other thread has a heap of its own, and only reads this one's
//! objects and writes numbers into them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{panic, thread};

use super::{Attempt, Failed, Run};
use crate::Stop;
use crate::code::RANDOM_STATE;
use crate::memory::{Heap, on_own_stack};

/// Each has a random stream of its own, so their number cannot follow that of the cores.
const PARTS: u64 = 128;

/// Starting threads would take longer than less work than this.
const LEAST_SHARED: Duration = Duration::from_micros(300);

struct Work<'a> {
    function: usize,
    /// They end in the first and the last trip.
    arguments: &'a [u64],
    trips: u64,
    parts: u64,
    seed: u64,
    next: AtomicU64,
}

/// SplitMix64's output function.
fn scrambled(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Work<'_> {
    fn stream(&self, part: u64) -> u64 {
        scrambled(scrambled(self.seed).wrapping_add(part))
    }

    /// Runs parts until none is left or it has seen enough. The error has the part that failed.
    fn take(
        &self,
        run: &mut Run,
        mut step: impl FnMut(u64) -> Option<u64>,
    ) -> Result<(), (u64, Option<Stop>)> {
        let mut arguments = self.arguments.to_vec();
        let start = |part: u64| {
            (u128::from(self.trips) * u128::from(part.min(self.parts)) / u128::from(self.parts))
                as u64
        };
        while let Some(count) = step(self.next.load(Ordering::Relaxed)) {
            let part = self.next.fetch_add(count, Ordering::Relaxed);
            if part >= self.parts {
                break;
            }
            arguments.splice(arguments.len() - 2.., [start(part) + 1, start(part + count)]);
            run.globals[RANDOM_STATE][0] = self.stream(part);
            run.call_outermost(self.function, &arguments).map_err(|Failed| {
                self.next.store(self.parts, Ordering::Relaxed);
                (part, run.stop.take())
            })?;
        }
        Ok(())
    }
}

impl Run<'_> {
    fn call_outermost(&mut self, function: usize, arguments: &[u64]) -> Attempt<()> {
        self.machine_code.ok_or(Failed)?.run(function, self, arguments).map(drop)
    }

    /// `words` are the inputs of [`Service::Threads`](crate::code::Service::Threads).
    pub(super) fn run_threaded(
        &mut self,
        function: usize,
        words: &[u64],
        draws_numbers: bool,
    ) -> Attempt<()> {
        let (&[.., trips, is_independent], arguments) = (words, &words[..words.len() - 1]) else {
            return Err(Failed);
        };
        if is_independent == 0 || self.is_sharing || (trips as i64) < 2 {
            return self.call_outermost(function, arguments);
        }
        let (seed, parts) = (self.globals[RANDOM_STATE][0], trips.min(PARTS));
        let work = Work { function, arguments, trips, parts, seed, next: AtomicU64::new(0) };
        self.is_sharing = true;
        // The first parts show whether the rest is worth more threads. Time decides nothing else.
        let started = Instant::now();
        let alone = work.take(self, |done| {
            let is_heavy = done > 0
                && started.elapsed() * (parts - done.min(parts)) as u32
                    > LEAST_SHARED * done as u32;
            (!is_heavy).then_some(if draws_numbers { 1 } else { (4 * done).max(1) })
        });
        let outcome = alone.and_then(|()| self.share(&work));
        self.is_sharing = false;
        self.globals[RANDOM_STATE][0] = if draws_numbers { work.stream(parts) } else { seed };
        outcome.map_err(|(_, stop)| {
            self.stop = stop;
            Failed
        })
    }

    fn share(&mut self, work: &Work) -> Result<(), (u64, Option<Stop>)> {
        let left = work.parts.saturating_sub(work.next.load(Ordering::Relaxed)) as usize;
        if left == 0 {
            return Ok(());
        }
        let (code, machine_code) = (self.code, self.machine_code);
        thread::scope(|scope| {
            let start = |mut environment: Box<dyn crate::Environment + Send>| {
                let globals = self.globals.clone();
                let helper = move || {
                    on_own_stack(|stack| {
                        let mut run = Run::new(
                            code,
                            machine_code,
                            Heap::new(),
                            globals,
                            stack,
                            &mut *environment,
                        );
                        run.is_sharing = true;
                        let outcome = work.take(&mut run, |_| Some(1));
                        run.panic.take().map_or(outcome, |payload| panic::resume_unwind(payload))
                    })
                };
                thread::Builder::new()
                    .name("julia-xla loop".into())
                    .spawn_scoped(scope, helper)
                    .ok()
            };
            // A thread that cannot start leaves its parts to the others.
            let helpers: Vec<_> =
                self.environment.helpers(left - 1).into_iter().filter_map(start).collect();
            let mut failures = Vec::from_iter(work.take(self, |_| Some(1)).err());
            for helper in helpers {
                let outcome = helper.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
                failures.extend(outcome.ok().and_then(Result::err));
            }
            failures.into_iter().min_by_key(|failure| failure.0).map_or(Ok(()), Err)
        })
    }
}
