//! Files and folders.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use julia_native::Reply;

use super::open_file::{self, STANDARD_INPUT, with_file};
use super::{Answer, Arguments, bytes, list, number};

/// The files of one run.
#[derive(Default)]
pub(super) struct Files {
    /// Those that it forgets to close end with it.
    pub opened: Vec<i64>,
    written: BTreeSet<i64>,
    /// Some of those may have writes in their buffers.
    is_writing: bool,
}

impl Files {
    pub(super) fn answer(&mut self, name: &str, arguments: Arguments) -> Option<Answer> {
        if name != "write" {
            self.hand_over();
        }
        let answer = answer(name, arguments)?;
        match (name, &answer) {
            ("open", Ok(reply)) => self.opened.push(reply.number),
            ("write", _) => {
                self.written.insert(arguments.int(0));
                self.is_writing = true;
            }
            ("close", _) => {
                self.opened.retain(|&handle| handle != arguments.int(0));
                self.written.remove(&arguments.int(0));
            }
            _ => {}
        }
        Some(answer)
    }

    /// A failure shows at the next use of its file, or else in `finish`.
    pub(super) fn hand_over(&mut self) {
        if std::mem::take(&mut self.is_writing) {
            for &handle in &self.written {
                open_file::hand_over(handle);
            }
        }
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.hand_over();
        let mut still_open = self.written.iter().filter(|&&handle| open_file::is_open(handle));
        still_open.try_for_each(|&handle| with_file(handle, |file| file.settled().map(drop)))
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        self.opened.iter().for_each(|&handle| drop(open_file::close(handle)));
    }
}

fn answer(name: &str, arguments: Arguments) -> Option<Answer> {
    let handle = || arguments.int(0);
    let outcome = match name {
        "close" => open_file::close(handle()).map(|()| number(0)),
        "is_open" => Ok(number(handle() == STANDARD_INPUT || open_file::is_open(handle()))),
        "read" | "read_until" | "peek" if handle() == STANDARD_INPUT => {
            read(name, &mut io::stdin().lock(), arguments)
        }
        "read" | "read_until" | "peek" => {
            with_file(handle(), |file| read(name, file.settled()?, arguments))
        }
        "write" => open_file::write(handle(), arguments.bytes(1)).map(|()| number(0)),
        "flush" if !open_file::is_open(handle()) => Ok(number(0)),
        "flush" => with_file(handle(), |file| file.settled().map(|_| number(0))),
        "seek" => with_file(handle(), |file| seek(file.settled()?, arguments)),
        _ => on_path(name, Path::new(&*arguments.text(0)), arguments)?,
    };
    Some(outcome.map_err(|cause| cause.to_string()))
}

fn seek(file: &mut impl Seek, arguments: Arguments) -> io::Result<Reply> {
    let offset = arguments.int(1);
    let target = match arguments.int(2) {
        0 => SeekFrom::Start(offset as u64),
        1 => SeekFrom::Current(offset),
        _ => SeekFrom::End(offset),
    };
    file.seek(target).map(|position| number(position as i64))
}

fn read(name: &str, reader: &mut impl BufRead, arguments: Arguments) -> io::Result<Reply> {
    let mut taken = Vec::new();
    match name {
        "peek" => return Ok(number(reader.fill_buf()?.first().map_or(-1, |&it| i64::from(it)))),
        "read_until" => reader.read_until(arguments.int(1) as u8, &mut taken)?,
        _ => reader.take(arguments.int(1) as u64).read_to_end(&mut taken)?,
    };
    Ok(bytes(taken))
}

fn on_path(name: &str, path: &Path, arguments: Arguments) -> Option<io::Result<Reply>> {
    let done = |outcome: io::Result<()>| outcome.map(|()| number(0));
    let named = |path: PathBuf| bytes(path.into_os_string().into_encoded_bytes());
    Some(match name {
        "open" => open(path, &arguments.text(1)),
        "contents" => fs::read(path).map(bytes),
        "is_file" => Ok(number(path.is_file())),
        "is_folder" => Ok(number(path.is_dir())),
        "exists" => Ok(number(path.exists())),
        "size" => Ok(number(path.metadata().map_or(0, |it| it.len() as i64))),
        "make_folder" => done(fs::create_dir(path)),
        "make_folders" => done(fs::create_dir_all(path)),
        "remove" => done(match path.symlink_metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && arguments.flag(1) => Ok(()),
            Ok(entry) if entry.is_dir() && arguments.flag(2) => fs::remove_dir_all(path),
            Ok(entry) if entry.is_dir() => fs::remove_dir(path),
            _ => fs::remove_file(path),
        }),
        "copy" => fs::copy(path, &*arguments.text(1)).map(|_| number(0)),
        "rename" => done(fs::rename(path, &*arguments.text(1))),
        "list" => fs::read_dir(path)
            .and_then(|it| it.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>())
            .map(|mut names| {
                names.sort();
                list(names)
            }),
        "real_path" => path.canonicalize().map(named),
        "enter" => done(std::env::set_current_dir(path)),
        "make_temporary_folder" => {
            let prefix = arguments.text(1);
            tempfile::Builder::new().prefix(&*prefix).tempdir_in(path).map(|it| named(it.keep()))
        }
        "unused_name" => tempfile::Builder::new()
            .prefix("jl_")
            .rand_bytes(10)
            .tempfile_in(path)
            .map(|it| named(it.path().into())),
        _ => return None,
    })
}

/// `mode` has a letter for each of read, write, create, truncate and append.
fn open(path: &Path, mode: &str) -> io::Result<Reply> {
    let [read, write, create, truncate, append] =
        ['r', 'w', 'c', 't', 'a'].map(|letter| mode.contains(letter));
    let mut options = File::options();
    options.read(read).write(write).create(create).truncate(truncate).append(append);
    let mut file = options.open(path)?;
    if append {
        // A pipe has no position.
        let _ = file.seek(SeekFrom::End(0));
    }
    Ok(number(open_file::register(file)))
}
