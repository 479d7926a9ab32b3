//! Has Julia record some cases, and runs them in a process of their own, which may crash or hang.

use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, io, thread};

use julia_xla::__private::Engine;
use julia_xla_tests::{Side, check_recorded};

use crate::program::HOST_ONLY;

pub const CHILD_COMMAND: &str = "compare";

/// For one case.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Agreement,
    /// A compile error, or an error that says that something is past our limits.
    Refusal,
    /// Another value or type than Julia's, or another exception, or none.
    SilentDifference,
    /// Also an internal error, or a run that does not end.
    Crash,
    /// Julia could not record it, so the generator is at fault.
    Invalid,
}

impl Verdict {
    pub const ALL: [Self; 5] =
        [Self::Agreement, Self::Refusal, Self::SilentDifference, Self::Crash, Self::Invalid];

    fn of(faults: &str) -> Self {
        const LIMITS: [&str; 3] = ["must not depend", "too large", "is not one XLA module"];
        let is_about_limits = |line: &str| LIMITS.iter().any(|limit| line.contains(limit));
        let mut about_calls = faults.lines().filter(|line| line.starts_with("call "));
        match faults {
            "" => Self::Agreement,
            _ if faults.contains("internal error") || faults.contains("XlaError") => Self::Crash,
            _ if about_calls.all(is_about_limits) => Self::Refusal,
            _ => Self::SilentDifference,
        }
    }
}

/// Writes a case, and keeps its recording only if the text is the same as before.
pub fn write_case(path: &Path, text: &str) -> io::Result<()> {
    if fs::read_to_string(path).is_ok_and(|before| before == text) {
        return Ok(());
    }
    if is_recorded(path) {
        fs::remove_file(path.with_extension("json"))?;
    }
    fs::write(path, text)
}

/// The verdict on each case, with what went wrong.
pub fn judge(paths: &[PathBuf]) -> io::Result<Vec<(Verdict, String)>> {
    let complaints = record(paths)?;
    let mut verdicts = Vec::new();
    while let Some(next) = paths.get(verdicts.len()) {
        if !is_recorded(next) {
            let name = next.to_string_lossy();
            let complaint = complaints.lines().find(|line| line.starts_with(&*name));
            verdicts.push((Verdict::Invalid, complaint.unwrap_or_default().to_owned()));
            continue;
        }
        let recorded = paths[verdicts.len()..].iter().take_while(|path| is_recorded(path));
        let child = Command::new(env::current_exe()?).arg(CHILD_COMMAND).args(recorded).output()?;
        for line in String::from_utf8_lossy(&child.stdout).lines() {
            let faults: String = serde_json::from_str(line)?;
            verdicts.push((Verdict::of(&faults), faults));
        }
        if !child.status.success() {
            let last_words = String::from_utf8_lossy(&child.stderr);
            verdicts.push((Verdict::Crash, format!("{}: {last_words}", child.status)));
        }
    }
    Ok(verdicts)
}

fn is_recorded(path: &Path) -> bool {
    path.with_extension("json").exists()
}

/// Records the cases that have no recording yet, and gives what Julia printed.
pub fn record(paths: &[PathBuf]) -> io::Result<String> {
    let paths: Vec<_> = paths.iter().filter(|path| !is_recorded(path)).collect();
    if paths.is_empty() {
        return Ok(String::new());
    }
    let julia = Command::new(env::var_os("JULIA").unwrap_or("julia".into()))
        .args(["-O0", "--compile=min", "--startup-file=no"])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/record.jl"))
        .arg("--writes")
        .args(paths)
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| io::Error::other(format!("cannot start Julia; set JULIA: {cause}")))?;
    Ok(String::from_utf8_lossy(&julia.stderr).into_owned())
}

fn sides(path: &str) -> &'static [Side] {
    const ALL: [Side; 3] =
        [Side::Host(Engine::Compiled), Side::Host(Engine::Interpreted), Side::Device];
    let needs_host = fs::read_to_string(path).is_ok_and(|text| text.starts_with(HOST_ONLY));
    if needs_host || env::var_os("HOST_ONLY").is_some() { &ALL[..2] } else { &ALL }
}

/// The child process: prints the faults of each case, as a JSON string on one line.
pub fn serve(paths: &[&str]) {
    let (progress, watched) = mpsc::channel();
    thread::spawn(move || {
        loop {
            match watched.recv_timeout(PATIENCE) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    eprintln!("no answer after {PATIENCE:?}");
                    process::abort()
                }
            }
        }
    });
    for path in paths {
        let faults = check_recorded(Path::new(path), sides(path)).err().unwrap_or_default();
        println!("{}", serde_json::Value::String(faults));
        progress.send(()).expect("the watcher outlives the cases");
    }
}
