//! Weights in files: safetensors, and NumPy's `.npy`.
//!
//! Every handle has `save`, `load`, `load_with` and `load_partial`. The last two read a file that
//! another framework wrote, and [`Source`] says how its layouts become Flux's.
//!
//! ```
//! use julia_xla::weights::{Source, Weights};
//! use julia_xla::{julia, ndarray::Ix2};
//!
//! julia! {
//!     using Flux
//!     build_model() = Dense(3 => 2, tanh)
//! }
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("model.safetensors");
//! build_model()?.save(&path)?;
//! let weights = Weights::open(&path)?;
//! assert_eq!(weights.array::<f32, Ix2>("weight")?.dim(), (2, 3));
//! assert_eq!(weights.array::<f64, Ix2>(Source::transposed("weight"))?.dim(), (3, 2));
//! # Ok::<(), julia_xla::Error>(())
//! ```

mod elements;
mod format;
mod index;
mod load;
mod migration;
mod npy;
mod restore;
mod source;
mod ties;

use std::fmt::Display;
use std::fs::File;
use std::path::Path;

use crate::{Error, ErrorKind};

pub(crate) use format::save;
pub use load::Weights;
pub use npy::read_npy;
pub(crate) use restore::Coverage;
pub use restore::{Loaded, Numbers};
pub use source::Source;
pub(crate) use ties::Ties;

/// Gives the file and its length.
fn open(path: &Path) -> Result<(File, usize), Error> {
    let file = File::open(path).map_err(|cause| unreadable(path, cause))?;
    let metadata = file.metadata().map_err(|cause| unreadable(path, cause))?;
    if !metadata.is_file() {
        return Err(unreadable(path, "it is not a regular file"));
    }
    Ok((file, usize::try_from(metadata.len()).map_err(|cause| unreadable(path, cause))?))
}

fn unreadable(path: &Path, cause: impl Display) -> Error {
    Error::new(ErrorKind::FileError, format!("cannot read {}: {cause}", path.display()))
}
