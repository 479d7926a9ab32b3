//! Shares the host's memory among runs, and refuses what [has no room](room).

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::pjrt::room::{self, CHECKED_FROM_BYTES};
use crate::{Device, Error, Limits, waiting};

/// By then a run is taken to have touched its memory, so that the system counts it.
const TOUCHED_AFTER: Duration = Duration::from_secs(5);
/// Nothing waits for the memory of a run that is older. It may never end.
const AWAITED_FOR: Duration = Duration::from_secs(60);

/// The large runs that are under way on the CPU.
static CLAIMS: Mutex<Vec<(Instant, u64)>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

/// The memory of one run, until it is dropped.
pub(crate) struct Claim((Instant, u64));

/// Like `check_room`, but waits if other runs hold the room, or are about to.
pub(crate) fn claim(bytes: u64) -> Result<Option<Claim>, Error> {
    (bytes >= CHECKED_FROM_BYTES)
        .then(|| claim_with(bytes, |it| check_room(Device::Cpu, it)))
        .transpose()
}

fn claim_with(bytes: u64, check: impl Fn(u64) -> Result<(), Error>) -> Result<Claim, Error> {
    let mut claims = claims();
    loop {
        let held =
            |age| claims.iter().filter(|it| it.0.elapsed() < age).map(|it| it.1).sum::<u64>();
        if check(bytes.saturating_add(held(TOUCHED_AFTER))).is_ok() {
            return Ok(Claim(*claims.push_mut((Instant::now(), bytes))));
        }
        check(bytes.saturating_sub(held(AWAITED_FOR)))?;
        claims =
            waiting::sleep(&RELEASED, claims, Limits::longest_pause()?.min(TOUCHED_AFTER / 10));
    }
}

fn claims() -> MutexGuard<'static, Vec<(Instant, u64)>> {
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Claim {
    fn drop(&mut self) {
        claims().extract_if(.., |it| *it == self.0).next();
        RELEASED.notify_all();
    }
}

/// An empty vector with room for `count` items.
pub(crate) fn reserve<T>(count: usize) -> Result<Vec<T>, Error> {
    Ok(room::reserve(count)?)
}

pub(crate) fn try_copy<T: Copy>(items: &[T]) -> Result<Vec<T>, Error> {
    let mut copy = reserve(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

/// Accelerators report their own failed allocations.
pub(crate) fn check_room(device: Device, bytes: u64) -> Result<(), Error> {
    if device == Device::Cpu { Ok(room::check(bytes)?) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::testing::{assert_fails, in_new_process};

    #[test]
    fn a_run_waits_for_the_memory_of_another_unless_that_would_not_do() {
        in_new_process(&[], 0, || {
            let claim = |bytes| {
                claim_with(bytes, |it| {
                    (it <= 10).then_some(()).ok_or_else(|| Error::out_of_memory(""))
                })
            };
            let first = claim(6).unwrap();
            claim(4).unwrap();
            assert_fails(claim(17), ErrorKind::OutOfMemoryError, "");
            let limits = Limits::new().deadline(Instant::now() + Duration::from_millis(20));
            assert_fails(limits.run(|| claim(6)), ErrorKind::DeadlineExceeded, "");
            let second = std::thread::spawn(move || claim(6));
            drop(first);
            second.join().unwrap().unwrap();
        });
    }
}
