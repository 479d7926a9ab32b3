//! Keeps a routine's caller off the cores of its helpers.
//!
//! Between two routines, XLA may go on in another thread, which Linux wakes on a waiting helper's
//! core since all are busy. The former thread's core then stays idle for milliseconds.

/// Unknown on other systems.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Core(Option<usize>);

impl Core {
    pub(super) fn current() -> Self {
        #[cfg(target_os = "linux")]
        // SAFETY: it has no arguments.
        return Self(unsafe { libc::sched_getcpu() }.try_into().ok());
        #[cfg(not(target_os = "linux"))]
        Self(None)
    }
}

/// Moves this thread if it is on one of these, and leaves it as free as it was.
#[cfg(target_os = "linux")]
pub(super) fn keep_off(taken: &[Core]) {
    const BYTES: usize = size_of::<libc::cpu_set_t>();
    if !taken.contains(&Core::current()) {
        return;
    }
    // SAFETY: the sets have that size, and zeros are an empty one. A call that fails changes nothing.
    unsafe {
        let mut allowed = std::mem::zeroed();
        if libc::sched_getaffinity(0, BYTES, &mut allowed) != 0 {
            return;
        }
        let mut others = allowed;
        for core in taken.iter().filter_map(|it| it.0).filter(|&it| it < 8 * BYTES) {
            libc::CPU_CLR(core, &mut others);
        }
        if libc::sched_setaffinity(0, BYTES, &others) == 0 {
            libc::sched_setaffinity(0, BYTES, &allowed);
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn keep_off(_: &[Core]) {}
