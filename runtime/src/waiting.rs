//! Waits that the deadline or a cancellation of the calling thread's [`Limits`] ends.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use crate::{Error, Limits};

/// Lets a few threads through at a time, in the order of their arrival. The default is one.
#[derive(Clone)]
pub(crate) struct Gate(Arc<(Mutex<Queue>, Condvar)>);

struct Queue {
    free: usize,
    tickets: VecDeque<u64>,
    next_ticket: u64,
}

/// Dropping it, on any thread, lets the next one through.
pub(crate) struct Admission(Gate);

impl Gate {
    pub(crate) fn new(width: usize) -> Self {
        let queue = Queue { free: width, tickets: VecDeque::new(), next_ticket: 0 };
        Self(Arc::new((Mutex::new(queue), Condvar::new())))
    }

    pub(crate) fn enter(&self) -> Result<Admission, Error> {
        let (mut queue, changed) = (self.queue(), &self.0.1);
        let ticket = queue.next_ticket;
        queue.next_ticket += 1;
        queue.tickets.push_back(ticket);
        let outcome = loop {
            if queue.tickets.iter().take(queue.free).any(|&it| it == ticket) {
                queue.free -= 1;
                break Ok(Admission(self.clone()));
            }
            match Limits::longest_pause() {
                Ok(pause) => queue = sleep(changed, queue, pause),
                Err(error) => break Err(error),
            }
        };
        queue.tickets.retain(|&it| it != ticket);
        outcome
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Gate {
    fn default() -> Self {
        Self::new(1)
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        self.0.queue().free += 1;
        self.0.0.1.notify_all();
    }
}

pub(crate) fn sleep<'a, T>(
    until: &Condvar,
    guard: MutexGuard<'a, T>,
    at_most: Duration,
) -> MutexGuard<'a, T> {
    until.wait_timeout(guard, at_most).unwrap_or_else(PoisonError::into_inner).0
}

/// Waits for work that nothing can interrupt. If the wait ends first, the work goes on by itself.
pub(crate) fn abandonable<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    if Limits::longest_pause()? == Duration::MAX {
        return work();
    }
    let outcome = on_another_thread(Box::new(|| Ok(Box::new(work()?))))?;
    Ok(*outcome.downcast().expect("it is what `work` gave"))
}

type Boxed = Result<Box<dyn Any + Send>, Error>;

/// It is not generic, since a thread and a channel take much code.
fn on_another_thread(work: Box<dyn FnOnce() -> Boxed + Send>) -> Boxed {
    let (span, subscriber) =
        (tracing::Span::current(), tracing::dispatcher::get_default(Clone::clone));
    let (sender, outcome) = mpsc::channel();
    let worker = thread::Builder::new().name("julia-xla loader".into()).spawn(move || {
        let _ = sender.send(tracing::dispatcher::with_default(&subscriber, || span.in_scope(work)));
    });
    let worker =
        worker.map_err(|cause| Error::out_of_memory(format!("cannot start a thread: {cause}")))?;
    loop {
        match outcome.recv_timeout(Limits::longest_pause()?) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::Cancellation;
    use crate::ErrorKind::{Cancelled, DeadlineExceeded};
    use crate::testing::assert_fails;

    fn soon() -> Limits {
        Limits::new().deadline(Instant::now() + Duration::from_millis(20))
    }

    #[test]
    fn a_wait_that_is_given_up_takes_no_place() {
        let (gate, cancellation) = (Gate::new(2), Cancellation::new());
        let (first, _second) = (gate.enter().unwrap(), gate.enter().unwrap());
        assert_fails(soon().run(|| gate.enter()), DeadlineExceeded, "");
        thread::scope(|scope| {
            let limits = Limits::new().cancellation(&cancellation);
            let gate = &gate;
            let cancelled = scope.spawn(move || limits.run(|| gate.enter()));
            let patient = scope.spawn(|| gate.enter());
            while gate.queue().tickets.len() < 2 {
                thread::yield_now();
            }
            cancellation.cancel();
            assert_fails(cancelled.join().unwrap(), Cancelled, "");
            drop(first);
            patient.join().unwrap().unwrap();
        });
    }
}
