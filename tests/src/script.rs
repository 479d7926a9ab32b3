//! Runs a whole file, and compares what it prints with what Julia printed.

use std::path::Path;
use std::process::{Command, ExitCode};

use julia_program::encoding::Encoded;
use julia_xla::__private::{Engine, TopLevel};

use crate::case::{compile, messages};

/// Names the file that a test binary is to run, in the place of its tests.
const SCRIPT: &str = "RUN_SCRIPT";

/// In a process that `check_script` has started, does its work and gives its exit code.
pub fn run_script_if_asked() -> Option<ExitCode> {
    let outcome = run(Path::new(&std::env::var_os(SCRIPT)?));
    Some(
        outcome
            .inspect_err(|error| eprintln!("{error}"))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
    )
}

fn run(path: &Path) -> Result<(), String> {
    let compiled = compile(path, None)?;
    if !compiled.diagnostics.is_empty() {
        return Err(messages(&compiled).join("\n"));
    }
    let Some(program) = compiled.interface.top_level else { return Ok(()) };
    if std::env::var_os("SHOW_PROGRAM").is_some() {
        eprintln!("{program}");
    }
    let is_interpreted = std::env::var("PLACEMENT").is_ok_and(|it| it == "interpreted");
    let engine = if is_interpreted { Engine::Interpreted } else { Engine::Compiled };
    TopLevel::new(program.encode().leak()).start(engine).map_err(|error| error.to_string())
}

/// The output has to equal the `.out` file beside `path`. The file runs in an empty folder.
pub fn check_script(path: &Path) -> Result<(), String> {
    let run = || {
        let (folder, mut command) = (tempfile::tempdir()?, Command::new(std::env::current_exe()?));
        let output =
            command.env(SCRIPT, std::path::absolute(path)?).current_dir(&folder).output()?;
        Ok((output, std::fs::read_to_string(path.with_extension("out"))?))
    };
    let (output, expected) = run().map_err(|error: std::io::Error| error.to_string())?;
    if !output.status.success() {
        return Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)));
    }
    let found = String::from_utf8_lossy(&output.stdout);
    let lines = |text| (1..).zip(str::split(text, '\n').map(Some).chain([None]));
    let pairs = lines(&found).zip(lines(&expected)).filter(|(found, expected)| found != expected);
    let describe = |((number, found), (_, expected))| {
        format!("WRONG: line {number} is {found:?}\n   Julia prints {expected:?}")
    };
    let faults: Vec<_> = pairs.map(describe).take(20).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
}
