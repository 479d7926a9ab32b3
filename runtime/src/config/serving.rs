//! The settings that decide where executables are kept, and when they may be compiled.

use std::num::NonZero;
use std::path::PathBuf;

use super::{Config, Variables};
use crate::Error;

const EXECUTABLE_DIR_VARIABLE: &str = "JULIA_XLA_EXECUTABLE_DIR";
const DISK_CACHE_VARIABLE: &str = "JULIA_XLA_DISK_CACHE_MIB";
const MEMORY_CACHE_VARIABLE: &str = "JULIA_XLA_EXECUTABLES_PER_FUNCTION";
pub(crate) const COMPILE_VARIABLE: &str = "JULIA_XLA_COMPILE_ON_CALL";

const DISK_CACHE_MIB: u64 = 1024;
const EXECUTABLES_PER_FUNCTION: NonZero<usize> = NonZero::new(128).unwrap();

/// The part of a [`Config`] that is for serving.
#[derive(Clone, Debug, Default)]
pub(super) struct ServingConfig {
    executable_dir: Option<PathBuf>,
    disk_cache_mib: Option<u64>,
    executables_per_function: Option<NonZero<usize>>,
    compile_on_call: Option<bool>,
}

/// The same, with the environment and the defaults filled in.
#[derive(Debug, PartialEq)]
pub(crate) struct Serving {
    /// `None` unless the user names one.
    pub executable_dir: Option<PathBuf>,
    pub disk_cache_mib: u64,
    pub executables_per_function: NonZero<usize>,
    pub compile_on_call: bool,
}

impl Config {
    /// The folder that keeps executables for later processes (`JULIA_XLA_EXECUTABLE_DIR`). The
    /// default is `executables` in [`cache_dir`](Self::cache_dir). Its files are native code,
    /// which runs in this process.
    pub fn executable_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.serving.executable_dir = Some(folder.into());
        self
    }

    /// How many MiB of executables to keep on disk (`JULIA_XLA_DISK_CACHE_MIB`). With 0, none is
    /// read or written. The default is 1024.
    pub fn disk_cache_mib(mut self, limit: u64) -> Self {
        self.serving.disk_cache_mib = Some(limit);
        self
    }

    /// For how many combinations of sizes each function keeps an executable in memory
    /// (`JULIA_XLA_EXECUTABLES_PER_FUNCTION`). The default is 128.
    pub fn executables_per_function(mut self, limit: NonZero<usize>) -> Self {
        self.serving.executables_per_function = Some(limit);
        self
    }

    /// Whether a call may compile (`JULIA_XLA_COMPILE_ON_CALL`, `1` or `0`). If not, a call whose
    /// executable is neither in memory nor on disk fails with
    /// [`NotCompiled`](crate::ErrorKind::NotCompiled), and `f::compile` still compiles. The default
    /// is `true`.
    pub fn compile_on_call(mut self, allowed: bool) -> Self {
        self.serving.compile_on_call = Some(allowed);
        self
    }
}

impl ServingConfig {
    pub(super) const UNSET: Self = Self {
        executable_dir: None,
        disk_cache_mib: None,
        executables_per_function: None,
        compile_on_call: None,
    };

    pub(super) fn resolve(&self, variables: &Variables) -> Result<Serving, Error> {
        let on_disk = variables.number(self.disk_cache_mib, DISK_CACHE_VARIABLE, 0)?;
        let in_memory =
            variables.number(self.executables_per_function, MEMORY_CACHE_VARIABLE, 1)?;
        Ok(Serving {
            executable_dir: (self.executable_dir.clone())
                .or_else(|| variables.path(EXECUTABLE_DIR_VARIABLE)),
            disk_cache_mib: on_disk.unwrap_or(DISK_CACHE_MIB),
            executables_per_function: in_memory.unwrap_or(EXECUTABLES_PER_FUNCTION),
            compile_on_call: variables.switch(self.compile_on_call, COMPILE_VARIABLE, true)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind::PluginError;
    use crate::testing::{self, assert_fails};

    fn resolve(config: Config, variables: &[(&str, &str)]) -> Result<Serving, Error> {
        testing::resolve(config, variables).map(|settings| settings.serving)
    }

    fn serving(folder: &str, disk_cache_mib: u64, count: usize, compile_on_call: bool) -> Serving {
        Serving {
            executable_dir: Some(folder.into()),
            disk_cache_mib,
            executables_per_function: count.try_into().unwrap(),
            compile_on_call,
        }
    }

    #[test]
    fn rust_overrides_the_environment_which_overrides_the_defaults() {
        let defaults = resolve(Config::new(), &[]).unwrap();
        assert_eq!(defaults, Serving { executable_dir: None, ..serving("", 1024, 128, true) });
        let variables = [
            (EXECUTABLE_DIR_VARIABLE, "a"),
            (DISK_CACHE_VARIABLE, "0"),
            (MEMORY_CACHE_VARIABLE, "2"),
            (COMPILE_VARIABLE, "0"),
        ];
        assert_eq!(resolve(Config::new(), &variables).unwrap(), serving("a", 0, 2, false));
        let config = Config::new()
            .executable_dir("b")
            .disk_cache_mib(5)
            .executables_per_function(NonZero::<usize>::MIN)
            .compile_on_call(true);
        assert_eq!(resolve(config, &variables).unwrap(), serving("b", 5, 1, true));
    }

    #[test]
    fn a_limit_must_be_a_number() {
        assert_fails(resolve(Config::new(), &[(DISK_CACHE_VARIABLE, "1G")]), PluginError, "`1G`");
        let none = [(MEMORY_CACHE_VARIABLE, "0")];
        assert_fails(resolve(Config::new(), &none), PluginError, "1 or more");
    }
}
