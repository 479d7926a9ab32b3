//! Runs programs side by side on the CPU.
//!
//! A client runs one program at a time, and a loop can keep one of its threads for ever. So each
//! lane is a client. The first compiles, and the others load a copy of whatever they run. They all
//! read each other's buffers where those are.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use julia_lowering::HOST_TARGET;

use super::turns::{Habits, Turns};
use crate::pjrt::{self, Client};
use crate::threads::on_large_stack;
use crate::waiting::abandonable;
use crate::{Error, memory};

/// A process has only so many mappings for code. Further copies last for one run.
const MOST_COPIES: usize = 1024;

static TURNS: LazyLock<Turns> = LazyLock::new(Turns::default);
/// Those of the lanes after the first.
static CLIENTS: Mutex<Vec<&'static Client>> = Mutex::new(Vec::new());
static COPIES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Where this thread ran last, unless that was the first lane. Its results are there, and only
    /// there can they be updated in place.
    static LAST: Cell<Option<(usize, &'static Client)>> = const { Cell::new(None) };
}

/// The client that this thread is likely to run on next.
pub(super) fn likely_client(first: &'static Client) -> &'static Client {
    LAST.get().map_or(first, |(_, client)| client)
}

/// A plugin's executable, which on the CPU runs in any lane.
pub(super) struct Portable {
    pub original: pjrt::Executable,
    copies: Mutex<Vec<(usize, Arc<pjrt::Executable>)>>,
    habits: Habits,
}

impl Portable {
    pub(super) fn new(original: pjrt::Executable, stablehlo: &str) -> Arc<Self> {
        let may_be_endless =
            ["stablehlo.while", HOST_TARGET].iter().any(|it| stablehlo.contains(it));
        let habits = Habits::new(may_be_endless, original.bytes_allocated());
        Arc::new(Self { original, copies: Mutex::default(), habits })
    }

    /// Waits for a lane and for `bytes` of memory, and gives `run` the executable of that lane.
    pub(super) fn in_turn<T>(
        self: &Arc<Self>,
        bytes: u64,
        run: impl FnOnce(&pjrt::Executable) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if !self.original.client().is_cpu() {
            return run(&self.original);
        }
        let last = LAST.get().map_or(0, |(lane, _)| lane);
        let turn = TURNS.take(&self.habits, last, |lane| lane == 0 || self.copy(lane).is_some())?;
        let lane = turn.lane;
        let copy = match (lane > 0).then(|| self.copy(lane)) {
            Some(None) => {
                let this = Arc::clone(self);
                let copy =
                    abandonable(move || this.load_copy(lane)).inspect_err(|_| turn.discount())?;
                turn.restart();
                Some(copy)
            }
            loaded => loaded.flatten(),
        };
        LAST.set(copy.as_ref().map(|copy| (lane, copy.client())));
        let outcome =
            memory::claim(bytes).and_then(|_room| run(copy.as_deref().unwrap_or(&self.original)));
        outcome.inspect_err(|_| turn.discount())
    }

    fn copy(&self, lane: usize) -> Option<Arc<pjrt::Executable>> {
        self.copies().iter().find(|copy| copy.0 == lane).map(|copy| Arc::clone(&copy.1))
    }

    fn load_copy(&self, lane: usize) -> Result<Arc<pjrt::Executable>, Error> {
        let _span = tracing::info_span!("copy", lane).entered();
        let copy = Arc::new(on_large_stack(|| Ok(self.original.copy_to(self.client(lane)?)?))?);
        if COPIES.load(Relaxed) < MOST_COPIES {
            COPIES.fetch_add(1, Relaxed);
            self.copies().push((lane, Arc::clone(&copy)));
        }
        Ok(copy)
    }

    fn client(&self, lane: usize) -> Result<&'static Client, Error> {
        let mut clients = CLIENTS.lock().unwrap_or_else(PoisonError::into_inner);
        while clients.len() < lane {
            clients.push(Box::leak(Box::new(self.original.client().sibling()?)));
        }
        Ok(clients[lane - 1])
    }

    fn copies(&self) -> MutexGuard<'_, Vec<(usize, Arc<pjrt::Executable>)>> {
        self.copies.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Portable {
    fn drop(&mut self) {
        COPIES.fetch_sub(self.copies().len(), Relaxed);
    }
}
