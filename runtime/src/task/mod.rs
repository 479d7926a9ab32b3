//! Calls that can be awaited.

mod pool;

use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use std::{fmt, mem, thread};

use crate::call::random;
use crate::{Error, Limits};

/// Starts Julia calls on another thread, and gives a future of their result.
///
/// Starting the device, compiling, transfers and running all happen on that thread, so nothing
/// blocks the executor, whichever one it is. The closure owns its arguments: a
/// [`DeviceArray`](crate::DeviceArray) or a model is cheap to clone, and an argument that Julia
/// mutates can be returned.
///
/// ```
/// use julia_xla::{Error, julia, ndarray::{Array1, array}};
///
/// julia! { double(v::Vector{Float32}) = 2 .* v }
///
/// async fn respond(request: Array1<f32>) -> Result<Array1<f32>, Error> {
///     julia_xla::spawn(move || double(&request)?.to_ndarray()).await
/// }
///
/// assert_eq!(pollster::block_on(respond(array![1., 2.]))?, array![2., 4.]);
/// # Ok::<(), Error>(())
/// ```
///
/// Like a Julia task, the work gets a random stream of its own, seeded from the caller's. The
/// caller's [`Limits`] apply to it, and its `tracing` spans are children of the caller's span.
pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Task<T> {
    let task = Task(Arc::new(Mutex::new(State::Pending(None))));
    let (state, seed) = (Arc::downgrade(&task.0), random::split());
    let (span, subscriber) =
        (tracing::Span::current(), tracing::dispatcher::get_default(Clone::clone));
    let limits = Limits::current();
    let inherited = limits.clone();
    let work = move || match inherited {
        Some(limits) => limits.run(work),
        None => work(),
    };
    let work = Box::new(move || {
        if state.strong_count() == 0 {
            return;
        }
        random::STATE.set(seed);
        let traced = || tracing::dispatcher::with_default(&subscriber, || span.in_scope(work));
        let outcome = panic::catch_unwind(AssertUnwindSafe(traced));
        drop(span);
        if let Some(state) = state.upgrade() {
            State::finish(&state, outcome);
        }
    });
    if let Err(cause) = pool::submit(pool::Job { work, limits }) {
        let error = Error::out_of_memory(format!("cannot start a thread for a call: {cause}"));
        State::finish(&task.0, Ok(Err(error)));
    }
    task
}

/// The result of [`spawn`], as a future. If the work panics, so does the code that awaits it.
///
/// Dropping it never waits. Work that has not started is skipped, and work that has runs on to
/// its end.
#[must_use = "dropping a task may skip its work"]
pub struct Task<T>(Arc<Mutex<State<T>>>);

enum State<T> {
    Pending(Option<Waker>),
    Finished(thread::Result<Result<T, Error>>),
    Taken,
}

impl<T> State<T> {
    fn finish(state: &Mutex<Self>, outcome: thread::Result<Result<T, Error>>) {
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        let before = mem::replace(&mut *state, Self::Finished(outcome));
        // A waker may poll at once.
        drop(state);
        if let Self::Pending(Some(waker)) = before {
            waker.wake();
        }
    }
}

impl<T> Future for Task<T> {
    type Output = Result<T, Error>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match mem::replace(&mut *state, State::Taken) {
            State::Pending(_) => {
                *state = State::Pending(Some(context.waker().clone()));
                Poll::Pending
            }
            State::Finished(Ok(result)) => Poll::Ready(result),
            State::Finished(Err(payload)) => panic::resume_unwind(payload),
            State::Taken => panic!("a `Task` was polled after it had finished"),
        }
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
