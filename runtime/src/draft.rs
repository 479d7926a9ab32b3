//! Replaces a user's file in one step, so that a reader or a crash never meets half of it.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// New contents beside the file that they are for. Dropping it leaves that file as it was.
pub(crate) struct Draft(Option<(NamedTempFile, PathBuf)>);

impl Draft {
    /// A symbolic link stays, and the file at its end is the one to be replaced.
    pub(crate) fn write(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let earlier = match fs::metadata(path) {
            Ok(metadata) => Some(metadata),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => return Err(cause),
        };
        // A pipe or a device has no contents to keep, and must not become a file.
        if earlier.as_ref().is_some_and(|it| !it.is_file()) {
            write_buffered(&OpenOptions::new().write(true).open(path)?, write)?;
            return Ok(Self(None));
        }

        let target = follow_links(path)?;
        // A new file follows the umask. Another is private until it has the earlier one's access.
        let mode = if earlier.is_some() { 0o600 } else { 0o666 };
        let create =
            |path: &Path| File::options().write(true).create_new(true).mode(mode).open(path);
        let file = tempfile::Builder::new().prefix(".saving-").make_in(folder(&target), create)?;
        write_buffered(file.as_file(), write)?;
        if let Some(earlier) = earlier {
            copy_access(&earlier, file.as_file())?;
        }
        file.as_file().sync_all()?;
        Ok(Self(Some((file, target))))
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        let Some((file, target)) = self.0 else { return Ok(()) };
        file.persist(&target)?;
        // The file is in place. Not every file system can also sync the rename.
        let _ = File::open(folder(&target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn write_buffered(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    write(&mut writer)?;
    writer.flush()
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `fs::canonicalize` would fail on a link whose file is yet to be made.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links have no end"))
}

fn copy_access(earlier: &Metadata, file: &File) -> io::Result<()> {
    // Only root may give a file away, and only a member may give it to a group.
    let _ = fchown(file, Some(earlier.uid()), Some(earlier.gid()))
        .or_else(|_| fchown(file, None, Some(earlier.gid())));
    file.set_permissions(earlier.permissions())
}
