//! What can go wrong in a plugin, or be refused on its behalf.

use std::fmt;

/// Each has its message.
#[derive(Clone, Debug)]
pub enum Error {
    /// It cannot be loaded, or lacks something.
    Plugin(String),
    /// Compiling or running has failed.
    Xla(String),
    OutOfMemory(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Plugin(message) | Self::Xla(message) | Self::OutOfMemory(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Error {}
