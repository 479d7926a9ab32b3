//! Functions that are not one XLA module, and run as native code on the host.

mod boundary;
mod effects;
mod file_writes;
mod lists;
mod logging;
mod nested_gradients;
mod nested_handles;
mod placement;
mod scripting;
mod scripts;
mod strings;
mod threads;

use julia_xla::{Error, ErrorKind};

fn kind<T>(outcome: Result<T, Error>) -> Result<T, ErrorKind> {
    outcome.map_err(|error| error.kind())
}
