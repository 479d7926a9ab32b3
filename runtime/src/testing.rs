//! What the unit tests share.

use std::process::Command;
use std::{env, thread};

use crate::backend::Backend;
use crate::config::Settings;
use crate::{Config, Error, ErrorKind, plugin};

pub fn backend() -> &'static Backend {
    Backend::global().unwrap()
}

/// The settings in an environment that has only these variables.
pub fn resolve(config: Config, variables: &[(&str, &str)]) -> Result<Settings, Error> {
    config.resolve(|name| Some(variables.iter().find(|pair| pair.0 == name)?.1.into()))
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, Error>, kind: ErrorKind, text: &str) {
    let Err(error) = result else { panic!("expected a {kind:?} that says `{text}`") };
    assert!(
        error.kind() == kind && error.message().contains(text),
        "expected a {kind:?} that says `{text}`, got {error}"
    );
}

/// Runs the calling test again in a process of its own, where this function calls `body` and
/// returns `None`. In the first process, it checks the exit code and returns the other's stderr.
pub fn in_new_process(
    variables: &[(&str, &str)],
    code: i32,
    body: impl FnOnce(),
) -> Option<String> {
    const MARKER: &str = "JULIA_XLA_TEST_CHILD";
    if env::var_os(MARKER).is_some() {
        body();
        return None;
    }
    let output = Command::new(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env(MARKER, "1")
        .env("JULIA_XLA_CPU_PLUGIN", plugin::pinned_cpu_plugin().unwrap())
        .env_remove("TF_CPP_MIN_LOG_LEVEL")
        .env_remove("XLA_FLAGS")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(String::from_utf8_lossy(&output.stdout).contains("running 1 test"));
    assert_eq!(output.status.code(), Some(code), "{}\n{stderr}", output.status);
    Some(stderr)
}
