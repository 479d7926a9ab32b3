//! A function as StableHLO that runs without this crate.

mod convention;

use std::fs;
use std::path::Path;

use julia_lowering::{Argument, Module};
use julia_program::Program;

use crate::backend::Backend;
use crate::draft::Draft;
use crate::{Error, ErrorKind};

/// A Julia function for some sizes of its arguments, as one StableHLO module that other programs
/// can run, with a description of how to call it. `f::export(...)` returns it.
///
/// ```
/// use julia_xla::{Zeros, julia};
///
/// julia! { total(A::Matrix{Float32}) = sum(A) }
///
/// let export = total::export(&Zeros::new((2, 3)))?;
/// assert!(export.stablehlo().contains("tensor<3x2xf32>"));
/// # Ok::<(), julia_xla::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Export {
    pub(crate) module: Module,
    convention: String,
}

/// Where the handles' settings lie among a program's parameters and results. They are built into
/// the module, and its callers neither pass nor get them.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub parameters: &'static [usize],
    pub results: &'static [usize],
}

impl Export {
    pub(crate) fn new(
        program: &Program,
        key: &[Argument],
        module: Module,
        settings: Settings,
    ) -> Result<Self, Error> {
        if module.distribution.is_some() {
            let message = format!(
                "cannot export `{}` for arrays on several devices; pass ordinary ones, or `Zeros`",
                program.name
            );
            return Err(Error::new(ErrorKind::ArgumentError, message));
        }
        if module.calls_host() {
            let message = format!(
                "cannot export `{}`, which prints or streams: only julia-xla can answer it",
                program.name
            );
            return Err(Error::new(ErrorKind::ArgumentError, message));
        }
        let convention = convention::describe(Backend::global()?, program, key, &module, settings);
        Ok(Self { module, convention: format!("{convention:#}\n") })
    }

    /// The module's text. Its `@main` has every array's dimensions in reverse order.
    pub fn stablehlo(&self) -> &str {
        &self.module.stablehlo
    }

    /// JSON that ties the inputs and outputs of `@main` to the function's arguments, results,
    /// exceptions and random state. The manual's page on serving describes its fields.
    pub fn calling_convention(&self) -> &str {
        &self.convention
    }

    /// Writes `module.mlir` and `convention.json` into a folder, which is made if need be.
    ///
    /// # Errors
    ///
    /// Fails if they cannot be written. An earlier export there is then intact.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        let draft =
            |name, text: &str| Draft::write(&folder.join(name), |it| it.write_all(text.as_bytes()));
        // Neither file is replaced until both have been written.
        let save = || {
            fs::create_dir_all(folder)?;
            let module = draft("module.mlir", self.stablehlo())?;
            let convention = draft("convention.json", &self.convention)?;
            module.commit()?;
            convention.commit()
        };
        save().map_err(|cause| {
            let message = format!("cannot save an export in {}: {cause}", folder.display());
            Error::new(ErrorKind::FileError, message)
        })
    }
}
