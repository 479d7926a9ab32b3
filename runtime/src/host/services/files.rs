//! Files and folders.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use julia_native::Reply;

use super::{Answer, Arguments, bytes, list, number};

const STANDARD_INPUT: i64 = 0;

/// A global may keep a file open from call to call. Writes are not buffered, so none can be lost.
static OPEN: Mutex<BTreeMap<i64, Arc<Mutex<BufReader<File>>>>> = Mutex::new(BTreeMap::new());
static NEXT_HANDLE: AtomicI64 = AtomicI64::new(STANDARD_INPUT + 1);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files that one run has opened. Those that it forgets to close end with it.
#[derive(Default)]
pub(super) struct Opened(pub Vec<i64>);

impl Opened {
    pub(super) fn answer(&mut self, name: &str, arguments: Arguments) -> Option<Answer> {
        let answer = answer(name, arguments)?;
        match (name, &answer) {
            ("open", Ok(reply)) => self.0.push(reply.number),
            ("close", _) => self.0.retain(|&handle| handle != arguments.int(0)),
            _ => {}
        }
        Some(answer)
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        self.0.iter().for_each(|handle| drop(locked(&OPEN).remove(handle)));
    }
}

fn answer(name: &str, arguments: Arguments) -> Option<Answer> {
    let outcome = match name {
        "close" => Ok(number(locked(&OPEN).remove(&arguments.int(0)).is_some())),
        "is_open" => {
            let handle = arguments.int(0);
            Ok(number(handle == STANDARD_INPUT || locked(&OPEN).contains_key(&handle)))
        }
        "read" | "read_until" | "peek" if arguments.int(0) == STANDARD_INPUT => {
            read(name, &mut io::stdin().lock(), arguments)
        }
        "read" | "read_until" | "peek" | "write" | "seek" => on_open_file(name, arguments),
        _ => on_path(name, Path::new(&*arguments.text(0)), arguments)?,
    };
    Some(outcome.map_err(|cause| cause.to_string()))
}

fn on_open_file(name: &str, arguments: Arguments) -> io::Result<Reply> {
    let file = locked(&OPEN).get(&arguments.int(0)).cloned();
    let file = file.ok_or_else(|| io::Error::other("it is not open"))?;
    let mut file = locked(&file);
    match name {
        "write" => {
            if !file.buffer().is_empty() {
                let position = file.stream_position()?;
                file.seek(SeekFrom::Start(position))?;
            }
            file.get_mut().write_all(arguments.bytes(1)).map(|()| number(0))
        }
        "seek" => {
            let offset = arguments.int(1);
            let target = match arguments.int(2) {
                0 => SeekFrom::Start(offset as u64),
                1 => SeekFrom::Current(offset),
                _ => SeekFrom::End(offset),
            };
            file.seek(target).map(|position| number(position as i64))
        }
        _ => read(name, &mut *file, arguments),
    }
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
    let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
    locked(&OPEN).insert(handle, Arc::new(Mutex::new(BufReader::new(file))));
    Ok(number(handle))
}
