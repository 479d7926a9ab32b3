//! Ways to stop a call that runs too long.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, ErrorKind};

/// How often a call that waits looks for a cancellation.
const CANCELLATION_PAUSE: Duration = Duration::from_millis(10);

thread_local! {
    static CURRENT: RefCell<Option<Limits>> = const { RefCell::new(None) };
}

/// A budget, a deadline or a cancellation for the calls inside [`run`](Self::run).
///
/// ```
/// use julia_xla::{ErrorKind, Limits, julia};
///
/// julia! {
///     function halvings(x::Float64)
///         count = 0
///         while x > 1
///             x /= 2
///             count += 1
///         end
///         count
///     end
/// }
///
/// let limits = Limits::new().budget(10_000);
/// assert_eq!(limits.run(|| halvings(1000.))?, 10);
/// let error = limits.run(|| halvings(f64::INFINITY)).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::BudgetExceeded);
/// # Ok::<(), julia_xla::Error>(())
/// ```
///
/// A function compiles one more executable for its calls under limits, whatever their values.
#[derive(Clone, Debug, Default)]
#[must_use = "limits apply only inside `run`"]
pub struct Limits {
    budget: Option<u64>,
    deadline: Option<Instant>,
    cancellations: Vec<Cancellation>,
}

/// A flag that stops calls from another thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// One that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the calls that it [limits](Limits::cancellation), now and from now on.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Release);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

impl Limits {
    /// No limits yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends a call with [`ErrorKind::BudgetExceeded`] if its loops, those of the
    /// libraries included, make more than this many trips in all.
    pub fn budget(self, trips: u64) -> Self {
        Self { budget: Some(trips), ..self }
    }

    /// Ends a call with [`ErrorKind::DeadlineExceeded`] soon after this time.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Ends a call with [`ErrorKind::Cancelled`] soon after this is cancelled.
    pub fn cancellation(mut self, cancellation: &Cancellation) -> Self {
        self.cancellations.push(cancellation.clone());
        self
    }

    /// Applies the limits to each call that `calls` makes on this thread. Those of an enclosing
    /// `run` go on applying.
    pub fn run<T>(&self, calls: impl FnOnce() -> T) -> T {
        let outer = Self::current().unwrap_or_default();
        let all = Self {
            budget: self.budget.into_iter().chain(outer.budget).min(),
            deadline: self.deadline.into_iter().chain(outer.deadline).min(),
            cancellations: [&self.cancellations[..], &outer.cancellations].concat(),
        };
        Self::replaced_by(Some(all), calls)
    }

    /// Runs `work`, which is no call, so that nothing stops it. Limits still count as in force.
    pub(crate) fn waived<T>(work: impl FnOnce() -> T) -> T {
        Self::replaced_by(Self::are_in_force().then(Self::new), work)
    }

    fn replaced_by<T>(limits: Option<Self>, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Limits>);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }

        let _restore = Restore(CURRENT.replace(limits));
        work()
    }

    /// How long this thread may sleep before it asks again. Fails if its call has to stop.
    pub(crate) fn longest_pause() -> Result<Duration, Error> {
        let limits = Self::current().unwrap_or_default();
        limits.check()?;
        let left = limits.deadline.map(|deadline| deadline.duration_since(Instant::now()));
        let polling = limits.cancellations.first().map(|_| CANCELLATION_PAUSE);
        Ok(left.into_iter().chain(polling).min().unwrap_or(Duration::MAX))
    }

    /// Whether this thread is inside `run`.
    pub(crate) fn are_in_force() -> bool {
        CURRENT.try_with(|current| current.borrow().is_some()) == Ok(true)
    }

    /// Those of the innermost `run` on this thread.
    pub(crate) fn current() -> Option<Self> {
        CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
    }

    /// Fails if a call has to stop, whatever its trips.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.cancellations.iter().any(Cancellation::is_cancelled) {
            return Err(Error::new(ErrorKind::Cancelled, "the call was cancelled"));
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Error::new(ErrorKind::DeadlineExceeded, "the call ran past its deadline"));
        }
        Ok(())
    }

    /// The trips that a run may still make, given how many it takes to be left.
    pub(crate) fn poll(&self, trips: i64) -> Result<i64, Error> {
        let budget = self.budget.and_then(|budget| budget.try_into().ok()).unwrap_or(i64::MAX);
        if trips < 0 {
            let message = format!("the call's loops made more than {budget} trips");
            return Err(Error::new(ErrorKind::BudgetExceeded, message));
        }
        self.check().map(|()| trips.min(budget))
    }
}
