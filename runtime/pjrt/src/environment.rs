//! The surroundings of the process, which other threads may be reading while we change them.

use std::ffi::OsString;

/// Runs `body` with some environment variables changed, since XLA takes some settings no other way.
pub fn with_variables<T>(variables: &[(&str, &str)], body: impl FnOnce() -> T) -> T {
    let old: Vec<_> = variables.iter().map(|&(name, _)| (name, std::env::var_os(name))).collect();
    let new: Vec<_> = variables.iter().map(|&(name, value)| (name, Some(value.into()))).collect();
    replace_variables(&new);
    let result = body();
    replace_variables(&old);
    result
}

pub fn set_variable((name, value): (&str, &str)) {
    replace_variables(&[(name, Some(value.into()))]);
}

/// The one whose rights the process has.
pub fn user_id() -> u32 {
    unsafe extern "C" {
        safe fn geteuid() -> u32;
    }
    geteuid()
}

/// Installs a changed copy of the environment. `setenv` would not do: it may free the table
/// while another thread reads it.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn replace_variables(changes: &[(&str, Option<OsString>)]) {
    use std::ffi::{CString, c_char};
    use std::os::unix::ffi::OsStringExt;
    use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
    use std::sync::{Mutex, PoisonError};

    unsafe extern "C" {
        #[cfg(target_os = "linux")]
        static environ: AtomicPtr<*mut c_char>;
        #[cfg(target_os = "macos")]
        fn _NSGetEnviron() -> *const AtomicPtr<*mut c_char>;
    }
    #[cfg(target_os = "macos")]
    // SAFETY: it gives the address of a global.
    let environ = unsafe { &*_NSGetEnviron() };

    let kept =
        std::env::vars_os().filter(|(name, _)| changes.iter().all(|change| name != change.0));
    let changed = changes.iter().filter_map(|(name, value)| Some((name.into(), value.clone()?)));
    let table: Vec<_> = kept
        .chain(changed)
        .filter_map(|(name, value)| {
            CString::new([name.into_vec(), value.into_vec()].join(&b'=')).ok()
        })
        .map(CString::into_raw)
        .chain([std::ptr::null_mut()])
        .collect();
    // The list only tells leak checkers that the tables are kept on purpose.
    static KEPT: Mutex<Vec<AtomicPtr<*mut c_char>>> = Mutex::new(Vec::new());
    let table = table.leak().as_mut_ptr();
    KEPT.lock().unwrap_or_else(PoisonError::into_inner).push(AtomicPtr::new(table));
    // SAFETY: POSIX lets a program point `environ` at its own table. This one is complete before
    // it is published, and neither table is freed, so a reader sees one or the other.
    unsafe { environ.store(table, SeqCst) };
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn replace_variables(_: &[(&str, Option<OsString>)]) {}
