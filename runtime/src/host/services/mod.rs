//! What the prelude asks for by name: clocks, files, Unicode's tables and the counts of tests.
//!
//! A service takes numbers and strings. If it fails, the prelude gets the reason, and throws.

mod files;
mod open_file;
mod patterns;
mod process;
mod test_sets;
mod text;

use std::borrow::Cow;

use julia_native::{Given, Reply};
use julia_program::{Failure, Scalar};

use crate::{Error, ErrorKind};

/// A reply, or why there is none.
type Answer = Result<Reply, String>;

/// What lasts for one run of host code.
#[derive(Default)]
pub(crate) struct Services {
    files: files::Files,
    patterns: patterns::Patterns,
    test_sets: test_sets::TestSets,
}

impl Services {
    /// For a run whose globals outlast it, and may hold them.
    pub(crate) fn keep_files_open(&mut self) {
        self.files.opened.clear();
    }

    /// Comes before anything else that the world can see.
    pub(crate) fn hand_over_writes(&mut self) {
        self.files.hand_over();
    }

    /// Comes at the end of a run, whose writes may fail only now.
    pub(crate) fn finish(&mut self) -> Result<(), Failure> {
        let failure = |cause| format!("cannot write to a file that was left open: {cause}");
        self.files
            .finish()
            .map_err(|cause| Failure::thrown("SystemError", failure(cause), Vec::new()))
    }

    pub(crate) fn answer(&mut self, name: &str, arguments: &[Given]) -> Result<Answer, Error> {
        let arguments = Arguments(arguments);
        let answer = match name.split_once('.') {
            Some(("file", name)) => self.files.answer(name, arguments),
            Some(("pattern", name)) => self.patterns.answer(name, arguments),
            Some(("process", "exit")) => {
                self.finish().map_err(Error::from_failure)?;
                process::answer("exit", arguments)
            }
            Some(("process", "refuse")) => {
                return Err(Error::new(ErrorKind::ErrorException, arguments.text(0)));
            }
            Some(("process", "sleep")) => Some(process::sleep(arguments.scalar(0).to_f64())?),
            Some(("process", name)) => process::answer(name, arguments),
            Some(("test", name)) => self.test_sets.answer(name, arguments),
            Some(("text", name)) => text::answer(name, arguments),
            _ => None,
        };
        answer.ok_or_else(|| Error::internal(format!("there is no service `{name}`")))
    }
}

#[derive(Clone, Copy)]
struct Arguments<'a>(&'a [Given<'a>]);

impl<'a> Arguments<'a> {
    fn scalar(self, position: usize) -> Scalar {
        match self.0[position] {
            Given::Number(scalar) => scalar,
            Given::Bytes(_) => unreachable!("the prelude gives a number here"),
        }
    }

    fn int(self, position: usize) -> i64 {
        self.scalar(position).to_i128() as i64
    }

    fn flag(self, position: usize) -> bool {
        self.int(position) != 0
    }

    fn bytes(self, position: usize) -> &'a [u8] {
        match &self.0[position] {
            Given::Bytes(bytes) => bytes,
            Given::Number(_) => unreachable!("the prelude gives a text here"),
        }
    }

    fn text(self, position: usize) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes(position))
    }
}

fn number(number: impl Into<i64>) -> Reply {
    Reply { number: number.into(), bytes: Vec::new() }
}

fn bytes(bytes: impl Into<Vec<u8>>) -> Reply {
    Reply { number: 0, bytes: bytes.into() }
}

/// Each item ends in a zero byte.
fn list(items: impl IntoIterator<Item = std::ffi::OsString>) -> Reply {
    let terminated = |item: std::ffi::OsString| item.into_encoded_bytes().into_iter().chain([0]);
    bytes(items.into_iter().flat_map(terminated).collect::<Vec<_>>())
}
