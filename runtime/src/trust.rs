//! Who can change the native code that we load: a plugin, or an executable from disk.

use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use crate::pjrt;

const EVERYONE_WRITES: u32 = 0o002;
/// In such a folder, as in `/tmp`, only an entry's owner can replace it.
const STICKY: u32 = 0o1000;
const PRIVATE: u32 = 0o700;
const OTHERS_READ: u32 = 0o055;
const MOST_LINKS: usize = 40;

/// A file or a folder that native code comes from.
#[derive(Clone)]
pub(crate) struct Origin {
    /// Absolute.
    pub path: PathBuf,
    /// Whoever names it trusts its owner. A default has to be this user's, or root's.
    pub is_named: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Owners {
    /// But for a file or a link that anyone could have put there.
    AnyFolder,
    /// But for whatever anyone could have put there.
    Any,
    Ours,
}

impl Origin {
    pub(crate) fn new(path: &Path, is_named: bool) -> io::Result<Self> {
        // The process may change its working folder later.
        Ok(Self { path: std::path::absolute(path)?, is_named })
    }

    /// Fails with `PermissionDenied` if a stranger could change `inner`, which is this or lies in it.
    pub(crate) fn check(&self, inner: &Path) -> io::Result<()> {
        let (mut place, mut links) = (PathBuf::from("/"), 0);
        walk(&mut place, &self.path, Owners::AnyFolder, &mut links)?;
        if !self.is_named {
            check_owner(&place, &fs::metadata(&place)?)?;
        }
        let rest = inner.strip_prefix(&self.path).map_err(io::Error::other)?;
        walk(&mut place, rest, if self.is_named { Owners::Any } else { Owners::Ours }, &mut links)?;
        match fs::metadata(&place)?.mode() & EVERYONE_WRITES {
            0 => Ok(()),
            _ => Err(open_to_all(&place)),
        }
    }

    /// Makes `inner`, which is this or lies in it, and the folders above it.
    pub(crate) fn create(&self, inner: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(PRIVATE).create(&self.path)?;
        DirBuilder::new().recursive(true).mode(self.inner_mode()?).create(inner)
    }

    /// Gives what another program has made the permissions of what we create.
    pub(crate) fn adopt(&self, path: &Path) -> io::Result<()> {
        let metadata = fs::symlink_metadata(path)?;
        if metadata.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| self.adopt(&entry?.path()))?;
        }
        let mode = metadata.mode() & if metadata.is_dir() { self.inner_mode()? } else { 0o755 };
        fs::set_permissions(path, Permissions::from_mode(mode))
    }

    /// Whoever may read a named folder may read what we put there, so that it can be shipped.
    fn inner_mode(&self) -> io::Result<u32> {
        let shared = if self.is_named { fs::metadata(&self.path)?.mode() & OTHERS_READ } else { 0 };
        Ok(PRIVATE | shared)
    }
}

/// Moves `place` along `path`, and through its links, checking each step.
fn walk(place: &mut PathBuf, path: &Path, owners: Owners, links: &mut usize) -> io::Result<()> {
    for component in path.components() {
        let Component::Normal(name) = component else {
            match component {
                Component::RootDir => place.push(component),
                Component::ParentDir => _ = place.pop(),
                _ => {}
            }
            continue;
        };
        let (folder, next) = (fs::metadata(&place)?.mode(), place.join(name));
        if folder & (EVERYONE_WRITES | STICKY) == EVERYONE_WRITES {
            return Err(open_to_all(place));
        }
        let entry = fs::symlink_metadata(&next)?;
        let is_excused = owners == Owners::AnyFolder && entry.is_dir();
        if owners == Owners::Ours || folder & EVERYONE_WRITES != 0 && !is_excused {
            check_owner(&next, &entry)?;
        }
        if !entry.is_symlink() {
            *place = next;
        } else if *links < MOST_LINKS {
            *links += 1;
            walk(place, &fs::read_link(next)?, owners, links)?;
        } else {
            return Err(io::Error::other("its symbolic links form a loop"));
        }
    }
    Ok(())
}

fn check_owner(path: &Path, metadata: &Metadata) -> io::Result<()> {
    match [0, pjrt::user_id()].contains(&metadata.uid()) {
        true => Ok(()),
        false => Err(refusal(format!("another user ({}) owns {}", metadata.uid(), path.display()))),
    }
}

fn open_to_all(path: &Path) -> io::Error {
    refusal(format!("everyone can write to {}, which `chmod o-w` would stop", path.display()))
}

fn refusal(reason: String) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, format!("it is native code, and {reason}"))
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::{lchown, symlink};

    use super::*;

    fn set_mode(path: &Path, mode: u32) {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }

    /// `above/cache/inner/code`, with an origin at `cache`.
    fn tree(is_named: bool) -> (tempfile::TempDir, Origin, PathBuf) {
        let above = tempfile::tempdir().unwrap();
        let origin = Origin::new(&above.path().join("cache"), is_named).unwrap();
        let code = origin.path.join("inner/code");
        origin.create(code.parent().unwrap()).unwrap();
        fs::write(&code, "").unwrap();
        origin.check(&code).unwrap();
        (above, origin, code)
    }

    #[track_caller]
    fn assert_refused(outcome: io::Result<()>, words: &str, path: &Path) {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(&format!("{words} {}", path.display())), "{message}");
    }

    #[test]
    fn nothing_on_the_way_may_be_open_to_all() {
        for is_named in [true, false] {
            let (_above, origin, code) = tree(is_named);
            for path in code.ancestors().take(4) {
                set_mode(path, 0o777);
                assert_refused(origin.check(&code), "everyone can write to", path);
                set_mode(path, 0o775);
                origin.check(&code).unwrap();
            }
        }
    }

    #[test]
    fn a_link_counts_where_it_is_and_where_it_leads() {
        let (above, origin, code) = tree(true);
        let folder = above.path().join("links");
        fs::create_dir(&folder).unwrap();
        let link = Origin::new(&folder.join("link"), true).unwrap();
        symlink("../cache/inner/code", &link.path).unwrap();
        for path in [&folder, &origin.path, &code] {
            link.check(&link.path).unwrap();
            set_mode(path, 0o777);
            assert_refused(link.check(&link.path), "everyone can write to", path);
            set_mode(path, 0o755);
        }
        fs::remove_file(&code).unwrap();
        symlink("code", &code).unwrap();
        assert!(link.check(&link.path).unwrap_err().to_string().contains("loop"));
    }

    #[test]
    fn another_users_folder_has_to_be_named() {
        let (above, default, code) = tree(false);
        let named = Origin { is_named: true, ..default.clone() };
        set_mode(above.path(), 0o1777);
        for path in code.ancestors().take(3) {
            if lchown(path, Some(pjrt::user_id() + 1), None).is_err() {
                return eprintln!("skipped: only root can give a file away");
            }
            assert_refused(default.check(&code), "owns", path);
            named.check(&code).unwrap();
        }
        // Anyone could have put the file there.
        set_mode(code.parent().unwrap(), 0o1777);
        assert_refused(named.check(&code), "owns", &code);
    }

    #[test]
    fn folders_are_private_unless_they_lie_in_a_named_one_that_is_not() {
        for (is_named, expected) in [(false, 0o700), (true, 0o750)] {
            let (_above, origin, code) = tree(is_named);
            let mode = |path: &Path| fs::metadata(path).unwrap().mode() & 0o777;
            assert_eq!([mode(&origin.path), mode(code.parent().unwrap())], [0o700; 2]);
            set_mode(&origin.path, 0o770);
            origin.create(&origin.path.join("later")).unwrap();
            assert_eq!(mode(&origin.path.join("later")), expected);
        }
    }
}
