//! Runs the user's own `pip` or `uv`, which know their index, proxy and certificates.

use std::ffi::OsString;
use std::fmt;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::release::Package;
use crate::Error;

const PIP_ARGUMENTS: &[&str] =
    &["install", "--no-user", "--no-compile", "--disable-pip-version-check"];
// A link would share the file, and any damage to it, with uv's cache.
const UV_ARGUMENTS: &[&str] = &["pip", "install", "--link-mode=copy"];

/// In order of preference: the command, and its own arguments for installing.
const CANDIDATES: [(&[&str], &[&str]); 4] = [
    (&["python3", "-m", "pip"], PIP_ARGUMENTS),
    (&["pip"], PIP_ARGUMENTS),
    (&["pip3"], PIP_ARGUMENTS),
    (&["uv"], UV_ARGUMENTS),
];

/// How many of the installer's last complaints an error quotes.
const QUOTED_LINES: usize = 6;

/// What fetches one package.
pub(super) struct Installer {
    package: &'static Package,
    words: &'static [&'static str],
    arguments: &'static [&'static str],
    search_path: Option<OsString>,
}

impl Installer {
    pub(super) fn find(package: &'static Package) -> Result<Self, Error> {
        Self::find_in(package, std::env::var_os("PATH"))
    }

    pub(super) fn find_in(
        package: &'static Package,
        search_path: Option<OsString>,
    ) -> Result<Self, Error> {
        CANDIDATES
            .into_iter()
            .map(|(words, arguments)| Self {
                package,
                words,
                arguments,
                search_path: search_path.clone(),
            })
            .find(|installer| {
                installer
                    .command()
                    .arg("--version")
                    .output()
                    .is_ok_and(|output| output.status.success())
            })
            .ok_or_else(|| {
                Error::plugin(format!(
                    "fetching {} needs `pip` or `uv`, and neither is on the PATH.\n\
                     Install one (on Debian, `apt install python3-pip`). {}",
                    package.title,
                    package.by_hand()
                ))
            })
    }

    fn command(&self) -> Command {
        let mut command = super::command(self.words[0], self.search_path.as_deref());
        command.args(&self.words[1..]);
        command
    }

    /// Downloads the wheel, checks its hash, and unpacks it in `target`.
    pub(super) fn install(
        &self,
        requirements: &Path,
        target: &Path,
        scratch: &Path,
    ) -> Result<(), Error> {
        let mut command = self.command();
        command.args(self.arguments).args(["--require-hashes", "--no-deps", "--only-binary=:all:"]);
        command
            .args(self.package.arguments)
            .arg("--target")
            .arg(target)
            .arg("-r")
            .arg(requirements);
        // No Python environment is touched, so neither safeguard applies.
        command.env("PIP_REQUIRE_VIRTUALENV", "0").env("PIP_ROOT_USER_ACTION", "ignore");
        // On the target's file system, pip's last step is a rename and not a copy.
        command.env("TMPDIR", scratch);
        // Programs run without LAPACK too, so they should not wait long for a network that is absent.
        if self.package.device.is_none() && std::env::var_os("PIP_RETRIES").is_none() {
            command.env("PIP_RETRIES", "1");
        }
        let Err(complaints) = run(command).unwrap_or_else(|cause| Err(cause.to_string())) else {
            return Ok(());
        };

        let mentions = |text| complaints.to_lowercase().contains(text);
        let advice = if mentions("do not match the hashes") || mentions("hash mismatch") {
            "The download is not the pinned file, so it was not installed. \
             Clear the installer's cache, check its package index, and try again."
        } else if mentions("no space left") {
            "Free 1 GB in the cache folder, and try again."
        } else {
            "Check the network, and the installer's index and proxy settings, and try again."
        };
        let lines: Vec<_> = complaints.lines().filter(|line| !line.trim().is_empty()).collect();
        let quoted = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n  ");
        Err(Error::plugin(format!(
            "`{self}` could not fetch {}:\n  {quoted}\n{advice} {}",
            self.package.title,
            self.package.by_hand()
        )))
    }
}

/// Shows all output on stderr, since stdout is the program's. A failure returns the complaints.
fn run(mut command: Command) -> io::Result<Result<(), String>> {
    let mut child = command.stdout(io::stderr()).stderr(Stdio::piped()).spawn()?;
    let mut complaints = String::new();
    if let Some(stderr) = child.stderr.take() {
        for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
            let line = format!("{}\n", String::from_utf8_lossy(&line));
            let _ = io::stderr().write_all(line.as_bytes());
            complaints += &line;
        }
    }
    let status = child.wait()?;
    Ok(if status.success() { Ok(()) } else { Err(format!("{complaints}({status})")) })
}

impl fmt::Display for Installer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words.join(" "))
    }
}
