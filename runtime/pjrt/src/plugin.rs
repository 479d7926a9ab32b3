//! A plugin that has started.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use julia_lowering::Target;

use super::api::Api;
use super::exit::{self, InFlight, guard_exit};
use super::{subnormals, sys};
use crate::Error;

/// It can connect to its devices, or describe others.
#[derive(Clone, Copy)]
pub struct Plugin(pub(super) Api);

impl Plugin {
    /// A plugin may be initialised only once, however often it is asked for.
    pub fn load(file: &Path, target: Target) -> Result<Self, Error> {
        static STARTED: Mutex<Vec<(PathBuf, Plugin)>> = Mutex::new(Vec::new());
        let mut started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
        let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        if let Some(&(_, plugin)) = started.iter().find(|it| it.0 == real) {
            return Ok(plugin);
        }
        let api = exit::while_no_exit_begins(|| Api::load(file))?;
        let _work = InFlight::begin();
        if target == Target::Cpu {
            // SAFETY: plugins are never unloaded, and this one has started no thread yet.
            unsafe {
                subnormals::keep_in(api.address());
                exit::skip_later_destructors(api.address());
            }
        }
        // SAFETY: it takes no pointers.
        unsafe { api.call(sys::Plugin_Initialize::default()) }?;
        guard_exit();
        started.push((real, Self(api)));
        Ok(Self(api))
    }
}
