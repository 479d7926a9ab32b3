//! Decides when a program may start on the CPU, and in which lane.
//!
//! A lane is a client of the plugin, with threads of its own, and runs one program at a time. There
//! is no limit to their number, so a run that never ends holds up nobody. But each costs threads
//! and each run memory, so a call waits while a few others that are likely to end soon are running.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Error, Limits, threads, waiting};

/// A call takes another to be long once that has run for twice its own time, within these bounds.
const LEAST_PATIENCE: Duration = Duration::from_millis(1);
const MOST_PATIENCE: Duration = Duration::from_millis(100);
/// Patience doubles with each so many runs, so that a burst of long calls opens few lanes.
const RUNS_PER_DOUBLING: usize = 8;
/// Until it has waited this long a call may be overtaken, which saves waking a thread.
const OVERTAKING: Duration = Duration::from_millis(1);
/// A brief run that seems long has only lost its core, or after this long has taken a slow branch.
const BRIEF_RUNS_GRACE: Duration = Duration::from_secs(1);
const SMALL_BYTES: u64 = 4 << 20;

/// How the runs of one executable go.
pub(super) struct Habits {
    /// Whether it has a loop or calls the host. Otherwise every run ends, after about the same time.
    may_be_endless: bool,
    /// Whether it takes so little memory that every core can have a run.
    is_small: bool,
    /// Of the last run that was timed, or 0.
    nanoseconds: AtomicU64,
    /// Whether any run was shorter than `LEAST_PATIENCE`.
    was_brief: AtomicBool,
}

impl Habits {
    pub(super) fn new(may_be_endless: bool, bytes: u64) -> Self {
        Self {
            may_be_endless,
            is_small: bytes <= SMALL_BYTES,
            nanoseconds: AtomicU64::new(0),
            was_brief: AtomicBool::new(false),
        }
    }

    /// The least that a run is waited for.
    fn grace(&self) -> Duration {
        match self.nanoseconds.load(Relaxed) {
            _ if self.may_be_endless => Duration::ZERO,
            0 => MOST_PATIENCE,
            _ if self.is_small && self.was_brief.load(Relaxed) => BRIEF_RUNS_GRACE,
            _ => Duration::ZERO,
        }
    }

    fn claim(&self) -> Claim {
        Claim {
            executable: std::ptr::from_ref(self).addr(),
            may_be_endless: self.may_be_endless,
            is_small: self.is_small,
            nanoseconds: self.nanoseconds.load(Relaxed),
        }
    }
}

/// The [`Habits`] of a call, as they were when it arrived.
#[derive(Clone, Copy)]
struct Claim {
    executable: usize,
    may_be_endless: bool,
    is_small: bool,
    nanoseconds: u64,
}

struct Run {
    executable: usize,
    grace: Duration,
    /// A call that is alone does not read the clock. The next to arrive does it.
    since: Option<Instant>,
    /// Whether `since` is its real start.
    is_timed: bool,
}

struct Waiter {
    claim: Claim,
    since: Instant,
    bell: Arc<Condvar>,
}

#[derive(Default)]
struct State {
    lanes: Vec<Option<Run>>,
    running: usize,
    waiters: VecDeque<Waiter>,
}

#[derive(Default)]
pub(super) struct Turns(Mutex<State>);

/// The use of a lane, until it is dropped.
pub(super) struct Turn<'a> {
    pub lane: usize,
    turns: &'a Turns,
    habits: &'a Habits,
}

impl Turns {
    /// Among the free lanes it looks for one that `has_code`, and then for the `preferred` one.
    pub(super) fn take<'a>(
        &'a self,
        habits: &'a Habits,
        preferred: usize,
        has_code: impl Fn(usize) -> bool,
    ) -> Result<Turn<'a>, Error> {
        let (mut state, claim) = (self.state(), habits.claim());
        let is_alone = state.running == 0 && state.waiters.is_empty();
        if !is_alone {
            state = Self::wait(state, claim)?;
        }
        let free = (0..state.lanes.len()).filter(|&lane| state.lanes[lane].is_none());
        let preferred = matches!(state.lanes.get(preferred), Some(None)).then_some(preferred);
        let mut candidates = preferred.into_iter().chain(free);
        let found = candidates.clone().find(|&lane| has_code(lane)).or_else(|| candidates.next());
        let lane = found.unwrap_or_else(|| {
            state.lanes.push(None);
            state.lanes.len() - 1
        });
        let since = (!is_alone || claim.nanoseconds == 0).then(Instant::now);
        state.lanes[lane] = Some(Run {
            executable: claim.executable,
            grace: habits.grace(),
            since,
            is_timed: since.is_some(),
        });
        state.running += 1;
        state.wake_next();
        Ok(Turn { lane, turns: self, habits })
    }

    fn wait(mut state: MutexGuard<State>, claim: Claim) -> Result<MutexGuard<State>, Error> {
        let (since, bell) = (Instant::now(), Arc::new(Condvar::new()));
        state.waiters.push_back(Waiter { claim, since, bell: Arc::clone(&bell) });
        let is_this = |waiter: &Waiter| Arc::ptr_eq(&waiter.bell, &bell);
        let outcome = loop {
            let now = Instant::now();
            state.lanes.iter_mut().flatten().for_each(|run| _ = run.since.get_or_insert(now));
            let mut ahead = state.waiters.iter().take_while(|&it| !is_this(it));
            let goes_first =
                |it: &Waiter| now - it.since > OVERTAKING && state.delay(it.claim, now).is_none();
            let delay = match state.delay(claim, now) {
                Some(delay) => delay,
                None if ahead.any(goes_first) => LEAST_PATIENCE,
                None => break Ok(()),
            };
            match Limits::longest_pause() {
                Ok(pause) => state = waiting::sleep(&bell, state, pause.min(delay)),
                Err(error) => break Err(error),
            }
        };
        state.waiters.retain(|it| !is_this(it));
        outcome.inspect_err(|_| state.wake_next()).map(|()| state)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// `None` if the call may start. Otherwise, how long it cannot unless a run ends.
    fn delay(&self, claim: Claim, now: Instant) -> Option<Duration> {
        let usual = match claim.nanoseconds {
            0 => MOST_PATIENCE,
            nanoseconds => Duration::from_nanos(nanoseconds),
        };
        let doublings = (self.running / RUNS_PER_DOUBLING).min(16);
        let patience = (2 * usual).clamp(LEAST_PATIENCE, MOST_PATIENCE) * (1 << doublings);
        let in_the_way =
            |run: &Run| match run.executable == claim.executable && !claim.may_be_endless {
                true => Some(Duration::MAX),
                false => patience.max(run.grace).checked_sub(now - run.since.unwrap_or(now)),
            };
        // A short program or a loop may use one core. The rest use them all.
        let is_narrow = claim.is_small && (claim.may_be_endless || usual < LEAST_PATIENCE);
        let width = if is_narrow { threads::cores().max(2) } else { 2 };
        let delays = self.lanes.iter().flatten().filter_map(in_the_way);
        delays.clone().min().filter(|_| delays.count() >= width)
    }

    /// It wakes the one after it in turn.
    fn wake_next(&self) {
        if self.waiters.is_empty() {
            return;
        }
        let now = Instant::now();
        if let Some(next) = self.waiters.iter().find(|it| self.delay(it.claim, now).is_none()) {
            next.bell.notify_one();
        }
    }
}

impl Turn<'_> {
    /// Comes just before a run whose turn has seen other work.
    pub(super) fn restart(&self) {
        if let Some(run) = &mut self.turns.state().lanes[self.lane] {
            run.since = Some(Instant::now());
        }
    }

    /// Its time says nothing of the next run's.
    pub(super) fn discount(&self) {
        if let Some(run) = &mut self.turns.state().lanes[self.lane] {
            run.is_timed = false;
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = self.turns.state();
        if let Some(Run { since: Some(since), is_timed: true, .. }) = state.lanes[self.lane].take()
        {
            let time = since.elapsed();
            self.habits.nanoseconds.store(time.as_nanos() as u64, Relaxed);
            self.habits.was_brief.fetch_or(time < LEAST_PATIENCE, Relaxed);
        }
        state.running -= 1;
        state.wake_next();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind::DeadlineExceeded;
    use crate::testing::assert_fails;

    #[test]
    fn runs_that_never_end_hold_up_nobody() {
        let (turns, looping) = (Turns::default(), Habits::new(true, 0));
        let endless: Vec<_> = (0..6).map(|_| turns.take(&looping, 0, |_| true).unwrap()).collect();
        assert!(endless.iter().map(|turn| turn.lane).eq(0..6));
        assert_eq!(turns.take(&Habits::new(false, 0), 0, |_| true).unwrap().lane, 6);
        drop(endless);
        assert_eq!(turns.take(&looping, 1, |lane| lane == 3).unwrap().lane, 3);
    }

    #[test]
    fn a_brief_run_that_has_lost_its_core_opens_no_lane() {
        let (turns, heavy) = (Turns::default(), Habits::new(false, 0));
        let brief =
            Habits { nanoseconds: 1.into(), was_brief: true.into(), ..Habits::new(false, 0) };
        let _stuck = [(); 2].map(|()| turns.take(&brief, 0, |_| true).unwrap());
        let limits = Limits::new().deadline(Instant::now() + MOST_PATIENCE + LEAST_PATIENCE);
        assert_fails(limits.run(|| turns.take(&heavy, 0, |_| true)), DeadlineExceeded, "");
    }

    #[test]
    fn a_program_that_always_ends_queues_behind_itself_until_a_deadline() {
        let (turns, heavy, other) =
            (Turns::default(), Habits::new(false, 0), Habits::new(false, 0));
        let [first, _second] = [(); 2].map(|()| turns.take(&heavy, 0, |_| true).unwrap());
        let limits = Limits::new().deadline(Instant::now() + 3 * MOST_PATIENCE);
        assert_fails(limits.run(|| turns.take(&heavy, 0, |_| true)), DeadlineExceeded, "");
        assert_eq!(turns.take(&other, 0, |_| true).unwrap().lane, 2);
        std::thread::scope(|scope| {
            let third = scope.spawn(|| turns.take(&heavy, 0, |_| true).unwrap().lane);
            while turns.state().waiters.is_empty() {
                std::thread::yield_now();
            }
            drop(first);
            assert_eq!(third.join().unwrap(), 0);
        });
    }
}
