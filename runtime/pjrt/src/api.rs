//! Loading a plugin, and calling its functions.

use std::ffi::c_int;
use std::path::Path;
use std::{ptr, slice};

use super::sys::{self, Call, Handle, args};
use crate::Error;

/// Later minor versions only add to the API. This one has every function that we call.
const OLDEST_MINOR: c_int = 54;

type Function = unsafe extern "C" fn(Handle) -> Handle;

/// A plugin's table of functions. Plugins are never unloaded.
#[derive(Clone, Copy)]
pub(super) struct Api {
    functions: &'static [Option<Function>],
    /// The address of the first, or 0.
    extensions: usize,
}

impl Api {
    pub(super) fn load(file: &Path) -> Result<Self, Error> {
        // SAFETY: we have to trust that the file which the user chose is a PJRT plugin. If so, it
        // returns a static table of `struct_size` bytes, whose start is the same in all versions.
        unsafe {
            let library =
                libloading::Library::new(file).map_err(|cause| Error::Plugin(cause.to_string()))?;
            let library = std::mem::ManuallyDrop::new(library);
            let get_api =
                library.get::<unsafe extern "C" fn() -> *const sys::Api>(b"GetPjrtApi\0").map_err(
                    |_| Error::Plugin("it has no `GetPjrtApi`, so it is not a PJRT plugin".into()),
                )?;
            let api = get_api();
            let head =
                api.as_ref().ok_or_else(|| Error::Plugin("its `GetPjrtApi` failed".into()))?;
            let sys::Api_Version { major_version, minor_version, .. } = head.pjrt_api_version;
            if major_version != sys::API_MAJOR || minor_version < OLDEST_MINOR {
                return Err(Error::Plugin(format!(
                    "it has version {major_version}.{minor_version} of the PJRT C API, \
                     and julia-xla needs {0}.{OLDEST_MINOR} or a later {0}.x",
                    sys::API_MAJOR
                )));
            }
            let count =
                head.struct_size.saturating_sub(size_of::<sys::Api>()) / size_of::<Function>();
            let functions = slice::from_raw_parts(api.add(1).cast(), count);
            Ok(Self { functions, extensions: head.extension_start.expose_provenance() })
        }
    }

    /// Null if the plugin has none of this type.
    pub(super) fn extension(self, wanted: c_int) -> *const sys::Extension_Base {
        let mut link = ptr::with_exposed_provenance::<sys::Extension_Base>(self.extensions);
        // SAFETY: the chain is static, and ends in null.
        while let Some(other) = unsafe { link.as_ref() }.filter(|it| it.r#type != wanted) {
            link = other.next;
        }
        link
    }

    /// An address inside the plugin's library.
    pub(super) fn address(self) -> *const std::ffi::c_void {
        self.function::<sys::Error_Destroy>().map_or(std::ptr::null(), |function| function as _)
    }

    fn function<A: Call>(self) -> Result<Function, Error> {
        let function = self.functions.get(A::INDEX).copied().flatten();
        function.ok_or_else(|| Error::Plugin(format!("the plugin lacks `PJRT_{}`", A::NAME)))
    }

    /// Calls the function that takes `args`, and returns them with their outputs filled in.
    ///
    /// # Safety
    /// The pointers in `args` must be what the header asks for.
    pub(super) unsafe fn call<A: Call>(self, mut args: A) -> Result<A, Error> {
        // SAFETY: the caller's promise; an error is ours.
        unsafe { self.outcome(self.function::<A>()?((&raw mut args).cast())) }.map(|()| args)
    }

    /// # Safety
    /// `error` must be null, or an error that the caller owns. It is destroyed.
    pub(super) unsafe fn outcome(self, error: Handle) -> Result<(), Error> {
        if error.is_null() {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe {
            let code = self.call_quietly(args!(Error_GetCode { error })).code;
            let text = self.call_quietly(args!(Error_Message { error }));
            let message = copy_text(text.message, text.message_size);
            self.call_quietly(args!(Error_Destroy { error }));
            // A failed allocation during a run comes back as an internal error.
            if code == sys::RESOURCE_EXHAUSTED || message.contains("Out of memory") {
                return Err(Error::OutOfMemory(message));
            }
            Err(Error::Xla(message))
        }
    }

    /// Like `call`, for functions that return nothing or whose failure we can do nothing about.
    ///
    /// # Safety
    /// As for `call`.
    pub(super) unsafe fn call_quietly<A: Call>(self, mut args: A) -> A {
        if let Ok(function) = self.function::<A>() {
            let args = (&raw mut args).cast();
            // SAFETY: the caller's promise. These two are the functions that return `void`.
            unsafe {
                if [sys::Error_Destroy::INDEX, sys::Error_Message::INDEX].contains(&A::INDEX) {
                    std::mem::transmute::<Function, unsafe extern "C" fn(Handle)>(function)(args);
                } else if let error = function(args)
                    && !error.is_null()
                {
                    self.call_quietly(args!(Error_Destroy { error }));
                }
            }
        }
        args
    }

    /// # Safety
    /// `event` must be null, or an event that the caller owns. It is destroyed.
    pub(super) unsafe fn wait(self, event: Handle) -> Result<(), Error> {
        if event.is_null() {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe {
            let outcome = self.call(args!(Event_Await { event }));
            self.call_quietly(args!(Event_Destroy { event }));
            outcome.map(drop)
        }
    }
}

/// `slice::from_raw_parts` for C, where an empty array may be null.
///
/// # Safety
/// The plugin must keep the array alive for `'a`.
pub(super) unsafe fn borrow<'a, T>(start: *const T, len: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if len == 0 { &[] } else { unsafe { slice::from_raw_parts(start, len) } }
}

/// # Safety
/// As for [`borrow`].
pub(super) unsafe fn copy_text(start: *const u8, len: usize) -> String {
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(unsafe { borrow(start, len) }).into_owned()
}
