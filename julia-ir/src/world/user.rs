//! Reads the user's source, and the files that it includes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::World;
use crate::problem::Problem;
use crate::source::Source;
use crate::span::{FileId, Span};
use crate::{budget, limits};

/// Reads a Julia file. The error is a whole message that names it.
pub fn read_source(path: &Path, name: &str) -> Result<Source, String> {
    let bytes = read_bounded(path)
        .map_err(|error| format!("SystemError: cannot read `{name}`: {error}"))?;
    if bytes.len() > limits::SOURCE_BYTES {
        return Err(too_large(&format!("`{name}`")));
    }
    let text = std::str::from_utf8(&bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        format!("ParseError: `{name}` is not UTF-8 at line {line}; save it with that encoding")
    })?;
    Ok(Source { directory: path.parent().map(Path::to_owned), ..Source::new(name, text) })
}

/// The file, or enough of it to tell that it is too large.
fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe may wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn too_large(what: &str) -> String {
    format!("not supported: {what} is larger than {} MB", limits::SOURCE_BYTES >> 20)
}

impl World {
    /// The text of the main source, unless it is too large.
    pub fn start_reading(&mut self, file: FileId) -> Option<Arc<str>> {
        let text = self.sources.get(file).text.clone();
        (self.focus, self.source_bytes) = (Span::start_of(file), text.len());
        if text.len() > limits::SOURCE_BYTES {
            self.problems.push(Problem::new(self.focus, too_large("this source")));
            return None;
        }
        Some(text)
    }

    /// `including` has the `include` calls that are in progress.
    pub fn read_included(
        &mut self,
        written: &str,
        span: Span,
        including: &[Span],
    ) -> Result<Source, String> {
        if self.included.len() >= limits::INCLUDES {
            return Err(format!("not supported: more than {} included files", limits::INCLUDES));
        }
        let parent = self.sources.get(span.file);
        let path = parent.directory.clone().unwrap_or_default().join(written);
        let name = Path::new(&parent.name).with_file_name(written).display().to_string();
        // A file that is refused has been read all the same.
        budget::spend(
            fs::metadata(&path).map_or(0, |it| limits::SOURCE_BYTES.min(it.len() as usize) / 16),
        );
        let source = read_source(&path, &name)?;
        let mut open = including.iter().chain([&span]).map(|call| self.sources.get(call.file));
        let real = |source: &Source| source.directory.as_ref().and_then(|d| d.canonicalize().ok());
        if open.any(|outer| outer.text == source.text && real(outer) == real(&source)) {
            return Err(format!("StackOverflowError: `{written}` includes itself"));
        }
        self.source_bytes += source.text.len();
        if self.source_bytes > limits::SOURCE_BYTES {
            return Err(too_large("the source with all that it includes"));
        }
        self.included.push(std::path::absolute(&path).unwrap_or(path));
        Ok(source)
    }
}
