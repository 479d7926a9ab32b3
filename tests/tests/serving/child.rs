//! Runs part of a test in a process of its own, since settings and caches belong to a process.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::{env, thread};

use julia_xla::Error;

const MARKER: &str = "JULIA_XLA_TEST_CHILD";
const SECONDS_UNTIL_HUNG: &str = "900";

/// The calling test, run again.
pub struct Child(Command);

/// In a [`Child`], runs `body` and gives `true`.
pub fn plays_child(body: impl FnOnce() -> Result<(), Error>) -> bool {
    env::var_os(MARKER).map(|_| body().unwrap()).is_some()
}

impl Child {
    pub fn new() -> Self {
        Self::behind(&["env"])
    }

    /// `launcher` is a command that runs its remaining arguments.
    pub fn behind(launcher: &[&str]) -> Self {
        let mut command = Command::new("timeout");
        command
            .args(["--signal=KILL", SECONDS_UNTIL_HUNG])
            .args(launcher)
            .arg(env::current_exe().unwrap());
        command.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
        command.env(MARKER, "1").env("JULIA_XLA_DISK_CACHE_MIB", "0").env_remove("XLA_FLAGS");
        Self(command)
    }

    pub fn with(mut self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(variable, value);
        self
    }

    pub fn caching_in(self, folder: &Path) -> Self {
        self.with("JULIA_XLA_EXECUTABLE_DIR", folder).with("JULIA_XLA_DISK_CACHE_MIB", "64")
    }

    #[track_caller]
    pub fn exits_with(mut self, code: i32) {
        let output = self.0.output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{}\n{report}", output.status);
    }

    /// Checks that it passes, and gives what it wrote to standard error.
    #[track_caller]
    pub fn run(mut self) -> String {
        let output = self.0.output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr).into_owned();
        let passed = String::from_utf8_lossy(&output.stdout).contains("1 passed");
        assert!(passed && output.status.success(), "{}\n{report}", output.status);
        report
    }
}
