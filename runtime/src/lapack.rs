//! Finds, fetches and loads LAPACK, at the first call that would use it.

use std::sync::OnceLock;

use crate::config::Settings;
use crate::threads::on_large_stack;
use crate::{Device, Error, Pass, plugin};

/// Fetches and loads LAPACK now, which the first factorisation would otherwise do.
///
/// ```
/// julia_xla::load_lapack()?;
/// # Ok::<(), julia_xla::Error>(())
/// ```
///
/// # Errors
///
/// Fails if it can be neither found nor fetched. Only the first call in a process tries.
pub fn load_lapack() -> Result<(), Error> {
    state().outcome.clone()
}

struct State {
    outcome: Result<(), Error>,
    /// Whether programs may carry on without it. They may not if a setting is at fault.
    is_optional: bool,
}

fn state() -> &'static State {
    static STATE: OnceLock<State> = OnceLock::new();
    STATE.get_or_init(|| {
        let settings = match Settings::for_device(Device::Cpu) {
            Ok(settings) => settings,
            Err(error) => return State { outcome: Err(error), is_optional: false },
        };
        let outcome = on_large_stack(|| plugin::load_lapack(&settings));
        let is_optional = settings.lapack.is_none();
        if let (Err(error), true) = (&outcome, is_optional) {
            let message =
                format!("factorising without LAPACK, which is slower: {}", error.message());
            match settings.fetch && plugin::has_lapack_wheel() {
                true => plugin::report(format_args!("{message}")),
                false => tracing::info!("{message}"),
            }
        }
        State { outcome, is_optional }
    })
}

pub(crate) fn is_available() -> Result<bool, Error> {
    match state() {
        State { outcome: Err(_), is_optional: true } => Ok(false),
        State { outcome, .. } => outcome.clone().map(|()| true),
    }
}

/// For host code, which does not start the device to learn its settings.
pub(crate) fn is_preferred() -> Result<bool, Error> {
    static IS_OFF: OnceLock<bool> = OnceLock::new();
    let is_off =
        || Settings::for_device(Device::Cpu).is_ok_and(|it| it.disabled.contains(Pass::Lapack));
    if *IS_OFF.get_or_init(is_off) { Ok(false) } else { is_available() }
}

/// For what the prelude has no other way to compute.
pub(crate) fn require() -> Result<(), Error> {
    let needed = |error: Error| format!("this needs LAPACK, but {}", error.message());
    load_lapack().map_err(|error| Error::plugin(needed(error)))
}
