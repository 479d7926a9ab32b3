//! A folder of executables, which any number of processes share without a lock.
//!
//! A file is written under another name and then renamed, so nobody sees half of it. It is not
//! synced: the checksum finds what a power cut leaves.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Key, format};
use crate::trust::Origin;

const EXTENSION: &str = ".executable";
const UNFINISHED_EXTENSION: &str = ".unfinished";

/// A smaller file counts as this much, which keeps the folder quick to list.
const LEAST_FILE_BYTES: u64 = 256 << 10;

pub(crate) struct Folder {
    path: PathBuf,
    origin: Origin,
}

impl Folder {
    pub(crate) fn named(path: &Path) -> io::Result<Self> {
        Origin::new(path, true).map(|origin| Self { path: origin.path.clone(), origin })
    }

    pub(super) fn inside(cache: Origin) -> Self {
        Self { path: cache.path.join("executables"), origin: cache }
    }

    pub(crate) fn path(&self, key: &Key) -> PathBuf {
        self.path.join(format!("{key}{EXTENSION}"))
    }

    /// The serialised executable. A missing one is `NotFound`, and a damaged one `InvalidData`.
    pub(crate) fn read(&self, key: &Key) -> io::Result<Vec<u8>> {
        self.origin.check(&self.path)?;
        self.origin.check(&self.path(key))?;
        let mut file = File::open(self.path(key))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        if format::executable(key, &bytes).is_none() {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "the file is damaged"));
        }
        // For `trim`. A folder that we cannot write to is not ours to trim either.
        let _ = file.set_modified(SystemTime::now());
        bytes.drain(..format::HEADER_BYTES);
        Ok(bytes)
    }

    /// Makes the folder if need be.
    pub(crate) fn write(&self, key: &Key, executable: &[u8]) -> io::Result<()> {
        if largest_file_allowed().is_some_and(|largest| file_bytes(executable) > largest) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.origin.create(&self.path)?;
        let mut file = tempfile::Builder::new()
            .prefix(&format!("{key}."))
            .suffix(UNFINISHED_EXTENSION)
            // Another user may run the program. Only the owner may change its code.
            .permissions(Permissions::from_mode(0o644))
            .tempfile_in(&self.path)?;
        file.write_all(&format::header(key, executable))?;
        file.write_all(executable)?;
        file.persist(self.path(key))?;
        Ok(())
    }

    /// Like `write`, but first makes room, so that the folder stays within `limit` bytes.
    pub(super) fn write_within(&self, limit: u64, key: &Key, executable: &[u8]) -> io::Result<()> {
        let room = limit.checked_sub(file_bytes(executable).max(LEAST_FILE_BYTES));
        // What could not be loaded is not worth storing.
        self.origin.create(&self.path)?;
        self.origin.check(&self.path)?;
        self.trim(room.ok_or_else(|| io::Error::other("it is larger than the whole cache"))?);
        self.write(key, executable)
    }

    /// Removes the files that have gone unused for longest, those of killed writers among them.
    fn trim(&self, limit: u64) {
        let describe = |path: PathBuf| {
            let metadata = fs::metadata(&path).ok()?;
            Some((metadata.modified().ok()?, metadata.len().max(LEAST_FILE_BYTES), path))
        };
        let paths = fs::read_dir(&self.path).into_iter().flatten().flatten().map(|it| it.path());
        let mut files: Vec<_> = paths.filter(|path| is_ours(path)).filter_map(describe).collect();
        files.sort_unstable();
        let mut total = 0_u64;
        for (_, bytes, path) in files.into_iter().rev() {
            total = total.saturating_add(bytes);
            if total > limit {
                // Another process may have been quicker.
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn file_bytes(executable: &[u8]) -> u64 {
    (format::HEADER_BYTES + executable.len()) as u64
}

/// The user may have named a folder that holds other things.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let key = name.split('.').next().unwrap_or_default();
    key.len() == 2 * size_of::<Key>()
        && key.bytes().all(|digit| digit.is_ascii_hexdigit())
        && (name.ends_with(EXTENSION) || name.ends_with(UNFINISHED_EXTENSION))
}

/// Writing past `ulimit -f` is not an error, but a signal that ends the process.
fn largest_file_allowed() -> Option<u64> {
    let limits = fs::read_to_string("/proc/self/limits").ok()?;
    let limit = limits.lines().find_map(|line| line.strip_prefix("Max file size"))?;
    limit.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::Duration;
    use std::{env, thread};

    use super::*;

    fn unfinished_files(folder: &Folder) -> usize {
        let names = fs::read_dir(&folder.path).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().ends_with(UNFINISHED_EXTENSION)).count()
    }

    #[test]
    fn what_was_used_longest_ago_goes_first_and_other_files_stay() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = Folder::named(temporary.path()).unwrap();
        let (limit, executable) = (1_000_000, vec![7; 300_000]);
        let others =
            ["notes.executable", &Key([9; 32]).to_string()].map(|name| folder.path.join(name));
        others.iter().for_each(|other| fs::write(other, &executable).unwrap());
        let keys = [0, 1, 2, 3].map(|byte| Key([byte; 32]));
        for (seconds, key) in (0..).zip(&keys[..3]) {
            folder.write_within(limit, key, &executable).unwrap();
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
            File::open(folder.path(key)).unwrap().set_modified(written).unwrap();
        }
        assert_eq!(folder.read(&keys[0]).unwrap(), executable);
        folder.write_within(limit, &keys[3], &executable).unwrap();
        folder.write_within(limit, &keys[1], &vec![0; limit as usize]).unwrap_err();

        assert_eq!(keys.map(|key| folder.path(&key).exists()), [true, false, true, true]);
        assert!(others.iter().all(|other| other.exists()));
    }

    #[test]
    fn a_writer_that_is_killed_breaks_nothing() {
        const FOLDER_VARIABLE: &str = "JULIA_XLA_TEST_FOLDER";
        let (key, executable) = (Key([1; 32]), vec![7; 4 << 20]);
        if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
            let folder = Folder::named(folder.as_ref()).unwrap();
            return (0..1000).for_each(|_| folder.write(&key, &executable).unwrap());
        }
        let temporary = tempfile::tempdir().unwrap();
        let folder = Folder::named(temporary.path()).unwrap();
        folder.write(&key, &executable).unwrap();
        // The signal may come just after a rename.
        while unfinished_files(&folder) == 0 {
            let mut writer = Command::new(env::current_exe().unwrap())
                .args([thread::current().name().unwrap(), "--exact"])
                .env(FOLDER_VARIABLE, &folder.path)
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            while unfinished_files(&folder) == 0 {
                assert_eq!(writer.try_wait().unwrap(), None);
                thread::sleep(Duration::from_millis(1));
            }
            writer.kill().unwrap();
            writer.wait().unwrap();
        }
        assert_eq!(folder.read(&key).unwrap(), executable);

        // What it left counts towards the limit.
        folder.write_within(file_bytes(&executable), &key, &executable).unwrap();
        assert_eq!((unfinished_files(&folder), folder.read(&key).unwrap()), (0, executable));
    }
}
