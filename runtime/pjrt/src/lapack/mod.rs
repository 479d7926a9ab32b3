//! OpenBLAS's LAPACK, with 32-bit integers and SciPy's prefix, behind one safe function.

mod arguments;
mod routines;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{c_char, c_int};
use std::path::Path;
use std::sync::{Condvar, Mutex, OnceLock, PoisonError, RwLock};

use corosensei::stack::DefaultStack;
use libloading::Library;

use crate::{Error, InFlight, exit, with_variables};
use routines::Routine;

/// OpenBLAS keeps its tables of jobs on the stack, and recurses with them.
const STACK_BYTES: usize = 32 << 20;

/// Each caller takes some of a fixed number of buffers, and OpenBLAS ends the process without one.
const MOST_CALLERS: usize = 16;

/// An idle thread spins for two to this power of cycles. The default keeps XLA from a core for 20 ms.
const IDLE_SPIN: &str = "20";

static LIBRARY: OnceLock<Library> = OnceLock::new();

/// Only the first library that loads is kept. The environment may name another number of threads.
pub fn load(file: &Path, threads: usize) -> Result<(), Error> {
    type Complaint = extern "C" fn(*const c_char, *const c_int, usize);
    extern "C" fn ignore(_: *const c_char, _: *const c_int, _: usize) {}

    let (threads, mut variables) = (threads.to_string(), Vec::new());
    let is_set = |name| std::env::var_os(name).is_some();
    if !is_set("OPENBLAS_NUM_THREADS") && !is_set("OMP_NUM_THREADS") {
        variables.push(("OPENBLAS_NUM_THREADS", threads.as_str()));
    }
    if !is_set("OPENBLAS_THREAD_TIMEOUT") {
        variables.push(("OPENBLAS_THREAD_TIMEOUT", IDLE_SPIN));
    }
    // SAFETY: we have to trust that the file which the user chose is what it is meant to be.
    unsafe {
        let open = || exit::while_no_exit_begins(|| Library::new(file));
        let library =
            with_variables(&variables, open).map_err(|cause| Error::Plugin(cause.to_string()))?;
        library.get::<*const ()>(b"scipy_dgetrf_\0").map_err(|_| {
            Error::Plugin("it has no `scipy_dgetrf_`, so it is not from scipy-openblas32".into())
        })?;
        // A refused argument shows in `info`. The library would print it too.
        type Setter = unsafe extern "C" fn(Complaint) -> *const ();
        if let Ok(set) = library.get::<Setter>(b"scipy_openblas_set_xerbla\0") {
            set(ignore);
        }
        LIBRARY.get_or_init(|| library);
    }
    Ok(())
}

/// Runs a routine of the table in `routines.rs`, whose name starts with the letter of its precision.
/// It is an error if an array is too short for the sizes.
pub fn call(name: &str, written: &mut [&mut [u8]], read: &[&[u8]]) -> Result<(), Error> {
    thread_local!(static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) });

    let routine = routine(name)?;
    let spare = SPARE.try_with(Cell::take).ok().flatten();
    let mut stack = spare
        .map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)
        .map_err(|cause| Error::OutOfMemory(format!("no room for LAPACK's stack: {cause}")))?;
    let (_work, _turn) = (InFlight::begin(), Turn::wait());
    let outcome = corosensei::on_stack(&mut stack, || arguments::call(routine, written, read));
    let _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    outcome
}

fn routine(name: &str) -> Result<&'static Routine, Error> {
    static KNOWN: RwLock<BTreeMap<String, &Routine>> = RwLock::new(BTreeMap::new());
    if let Some(routine) = KNOWN.read().unwrap_or_else(PoisonError::into_inner).get(name) {
        return Ok(routine);
    }
    let routine = LIBRARY.get().and_then(|library| Routine::find(library, name));
    let routine = routine.ok_or_else(|| Error::Plugin(format!("LAPACK has no `{name}`")))?;
    let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    Ok(known.entry(name.into()).or_insert_with(|| Box::leak(Box::new(routine))))
}

/// Leave to be in the library.
struct Turn;

/// Those that are in it, or waiting.
static CALLERS: Mutex<(usize, usize)> = Mutex::new((0, 0));
static ONE_HAS_LEFT: Condvar = Condvar::new();

impl Turn {
    fn wait() -> Self {
        let mut callers = CALLERS.lock().unwrap_or_else(PoisonError::into_inner);
        while callers.0 == MOST_CALLERS {
            callers.1 += 1;
            callers = ONE_HAS_LEFT.wait(callers).unwrap_or_else(PoisonError::into_inner);
            callers.1 -= 1;
        }
        callers.0 += 1;
        Self
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut callers = CALLERS.lock().unwrap_or_else(PoisonError::into_inner);
        callers.0 -= 1;
        if callers.1 > 0 {
            ONE_HAS_LEFT.notify_one();
        }
    }
}
