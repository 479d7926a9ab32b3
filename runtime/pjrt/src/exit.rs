//! Keeps the plugin's static destructors from running under another thread's work.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

pub use handlers::guard_exit;
pub(super) use handlers::{skip_later_destructors, while_no_exit_begins};

static IN_FLIGHT: AtomicUsize = AtomicUsize::new(0);
static EXITING: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Set on the thread that runs the exit, and on those whose work it would wait for.
    static MAY_GO_ON: Cell<bool> = const { Cell::new(false) };
}

/// Marks work of this thread that the exit has to wait for.
pub struct InFlight {
    is_nested: bool,
    thread: PhantomData<*const ()>,
}

impl InFlight {
    /// If another thread is ending the process, new work never starts.
    pub fn begin() -> Self {
        IN_FLIGHT.fetch_add(1, SeqCst);
        let work = Self { is_nested: MAY_GO_ON.replace(true), thread: PhantomData };
        if EXITING.load(SeqCst) && !work.is_nested {
            drop(work);
            loop {
                thread::park();
            }
        }
        work
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        MAY_GO_ON.set(self.is_nested);
        IN_FLIGHT.fetch_sub(1, SeqCst);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64")))]
mod handlers {
    pub fn guard_exit() {}

    pub(crate) fn while_no_exit_begins<T>(load: impl FnOnce() -> T) -> T {
        load()
    }

    pub(crate) unsafe fn skip_later_destructors(_: *const std::ffi::c_void) {}
}

#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
mod handlers {
    use std::ffi::{c_int, c_void};
    use std::sync::{Mutex, Once, OnceLock, PoisonError};
    use std::time::{Duration, Instant};
    use std::{mem, process, ptr};

    use super::*;
    use crate::library::Library;

    const PATIENCE: Duration = Duration::from_millis(100);

    /// Whether the process has begun to end. Whoever is loading a library holds the lock.
    static IS_ENDING: Mutex<bool> = Mutex::new(false);

    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
        fn __cxa_atexit(
            handler: extern "C" fn(*mut c_void),
            argument: *mut c_void,
            owner: *mut c_void,
        ) -> c_int;
        fn __cxa_finalize(owner: *mut c_void);
    }

    /// Makes the exit wait a moment for other threads' work, and skip the destructors if it goes on.
    ///
    /// Handlers run in reverse order, so call this whenever the plugin may have registered more.
    /// One guard stays where it was first put. Another moves to the front, so that they do not
    /// pile up in a process that keeps compiling.
    pub fn guard_exit() {
        static FIRST: Once = Once::new();
        thread_local!(static IS_MOVING: Cell<bool> = const { Cell::new(false) });

        // Only `on_exit` passes the status. A handler that the exit adds is the next to run.
        extern "C" fn movable(_: *mut c_void) {
            if !IS_MOVING.get() {
                add_guard();
            }
        }

        FIRST.call_once(add_guard);
        let owner = (&raw const FIRST).cast_mut().cast();
        IS_MOVING.set(true);
        // SAFETY: an owner is only compared, and this one has no handler but `movable`, which
        // `__cxa_finalize` runs and removes.
        unsafe {
            __cxa_finalize(owner);
            __cxa_atexit(movable, ptr::null_mut(), owner);
        }
        IS_MOVING.set(false);
    }

    /// XLA registers destructors as it first uses each part of itself, and those would run before
    /// any guard, under the very compilation that needs them. The CPU plugin's only free memory.
    ///
    /// # Safety
    /// `address` must be in a library that is never unloaded.
    pub(crate) unsafe fn skip_later_destructors(address: *const c_void) {
        extern "C" fn forget(_: *const c_void, _: *mut c_void, _: *mut c_void) -> c_int {
            0
        }
        // SAFETY: the caller's promise, and nothing can rely on a destructor being run.
        unsafe {
            if let Some(plugin) = Library::holding(address) {
                plugin.redirect(c"__cxa_atexit", forget as *const ());
            }
        }
    }

    /// A library's constructors register destructors, which no guard can come before until they are
    /// done. So an exit has to wait before it runs any handler, and `process::exit` leads here.
    pub(crate) fn while_no_exit_begins<T>(load: impl FnOnce() -> T) -> T {
        type Exit = unsafe extern "C" fn(c_int) -> !;
        static REAL_EXIT: OnceLock<Exit> = OnceLock::new();

        unsafe extern "C" fn exit(status: c_int) -> ! {
            begin_exit();
            // SAFETY: it is what our caller meant to call.
            unsafe { REAL_EXIT.wait()(status) }
        }

        // SAFETY: the symbol is the C library's function, and Rust's library outlives our code.
        REAL_EXIT.get_or_init(|| unsafe {
            let real = libc::dlsym(libc::RTLD_DEFAULT, c"exit".as_ptr());
            let rust = Library::holding(process::exit as *const c_void).filter(|_| !real.is_null());
            match rust.is_some_and(|rust| rust.redirect(c"exit", exit as *const ())) {
                true => mem::transmute::<*mut c_void, Exit>(real),
                false => libc::exit,
            }
        });
        guard_exit();
        let _work = InFlight::begin();
        let is_ending = IS_ENDING.lock().unwrap_or_else(PoisonError::into_inner);
        if *is_ending {
            // The process ends meanwhile, unless a destructor is waiting for this very call.
            thread::sleep(10 * PATIENCE);
        }
        let loaded = load();
        guard_exit();
        loaded
    }

    fn begin_exit() {
        *IS_ENDING.lock().unwrap_or_else(PoisonError::into_inner) = true;
        // Any other XLA than the CPU plugin may have registered more destructors.
        add_guard();
    }

    fn add_guard() {
        // SAFETY: the handler has the signature that glibc documents, and ignores its argument.
        unsafe { on_exit(await_work, ptr::null_mut()) };
    }

    extern "C" fn await_work(status: c_int, _: *mut c_void) {
        MAY_GO_ON.set(true);
        EXITING.store(true, SeqCst);
        let deadline = Instant::now() + PATIENCE;
        while IN_FLIGHT.load(SeqCst) > 0 {
            if Instant::now() > deadline {
                // SAFETY: a null stream means all streams.
                unsafe {
                    libc::fflush(ptr::null_mut());
                    libc::_exit(status);
                }
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Returning from `main` is an exit too. The main thread's locals are dropped before any handler
    /// runs, and only a constructor is sure to run on that thread.
    #[used]
    #[unsafe(link_section = ".init_array")]
    static WATCH_MAIN_THREAD: extern "C" fn() = {
        struct Watch;

        impl Drop for Watch {
            fn drop(&mut self) {
                begin_exit();
            }
        }

        extern "C" fn watch() {
            thread_local!(static WATCH: Watch = const { Watch });
            WATCH.with(|_| ());
        }
        watch
    };

    #[cfg(test)]
    mod tests {
        use super::*;

        /// Runs the calling test again in a process of its own, where this function calls `body`.
        fn in_new_process(code: i32, body: impl FnOnce()) {
            const MARKER: &str = "JULIA_XLA_TEST_CHILD";
            if std::env::var_os(MARKER).is_some() {
                return body();
            }
            let mut child = process::Command::new(std::env::current_exe().unwrap());
            child.args([thread::current().name().unwrap(), "--exact"]).env(MARKER, "1");
            let output = child.output().unwrap();
            let report = String::from_utf8_lossy(&output.stdout);
            assert!(report.contains("running 1 test"));
            assert_eq!(output.status.code(), Some(code), "{report}");
        }

        #[test]
        fn guards_do_not_pile_up() {
            in_new_process(0, || {
                // SAFETY: it only reads the allocator's counters.
                let allocated = || unsafe { libc::mallinfo() }.uordblks;
                let before = allocated();
                (0..100_000).for_each(|_| guard_exit());
                assert!(allocated() - before < 100_000);
            });
        }

        #[test]
        fn the_guard_runs_before_a_destructor_that_came_after_the_first_guard() {
            extern "C" fn destructor() {
                assert_eq!(IN_FLIGHT.load(SeqCst), 0);
            }
            in_new_process(42, || {
                guard_exit();
                // SAFETY: the handler takes nothing.
                unsafe { libc::atexit(destructor) };
                guard_exit();
                let _work = InFlight::begin();
                let _ = thread::spawn(|| std::process::exit(42)).join();
            });
        }
    }
}
