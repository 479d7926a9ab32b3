//! A pinned plugin, in the user's cache folder.
//!
//! It is unpacked in a staging folder, checked, and renamed into place, so nobody sees half of it.
//! A lock on a file, which ends with its process, lets one process fetch while the others wait.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;

use super::installer::Installer;
use super::release::{Package, Release};
use super::report;
use crate::Error;
use crate::config::{CACHE_VARIABLE, FETCH_VARIABLE};
use crate::trust::Origin;

const STAGING_PREFIX: &str = ".julia-xla-staging-";

pub(super) struct Cache {
    pub folder: Origin,
    pub release: Release,
}

impl Cache {
    fn home(&self) -> PathBuf {
        let Package { name, version, .. } = self.release.package;
        self.folder.path.join(format!("{name}-{version}-{}", self.release.arch))
    }

    /// The library, for a user who has turned fetching off.
    pub(super) fn get(&self) -> Result<PathBuf, Error> {
        let package = self.release.package;
        let library = self.home().join(package.library);
        self.check_trust()?;
        let state = match self.release.is_intact(&library) {
            Ok(true) => return Ok(library),
            Ok(false) => "is damaged".to_owned(),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => "is missing".to_owned(),
            Err(cause) => format!("cannot be read ({cause})"),
        };
        Err(Error::plugin(format!(
            "{} {} {state}, and fetching is turned off.\nAllow it with {FETCH_VARIABLE}=1. {}",
            package.title,
            library.display(),
            package.by_hand()
        )))
    }

    /// The library, fetched first if it is missing or damaged.
    pub(super) fn get_or_fetch(
        &self,
        find_installer: impl FnOnce(&'static Package) -> Result<Installer, Error>,
    ) -> Result<PathBuf, Error> {
        if let Ok(library) = self.get() {
            return Ok(library);
        }
        self.check_trust()?;
        let _lock = self.lock().map_err(|cause| self.unwritable(cause))?;
        if let Ok(library) = self.get() {
            return Ok(library);
        }
        self.check_trust()?;
        let package @ Package { title, name, version, .. } = self.release.package;
        let installer = find_installer(package)?;
        let home = self.home();
        let occasion = if home.exists() { "to replace a damaged copy" } else { "once" };
        report(format_args!(
            "fetching {title} ({name} {version}) with `{installer}`, {occasion}, into {}",
            home.display()
        ));
        if let Some(terms) = package.terms {
            report(format_args!("{name} comes under {terms}"));
        }

        let staging = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(&self.folder.path)
            .map_err(|cause| self.unwritable(cause))?;
        let requirements = staging.path().join("requirements.txt");
        let requirement =
            format!("{name}=={version} --hash=sha256:{}\n", self.release.wheel_sha256);
        fs::write(&requirements, requirement).map_err(|cause| self.unwritable(cause))?;
        let target = staging.path().join("target");
        installer.install(&requirements, &target, staging.path())?;

        let unpacked = target.join(package.folder);
        if !self.release.is_intact(&unpacked.join(package.library)).unwrap_or(false) {
            return Err(Error::plugin(format!(
                "the library that `{installer}` unpacked is missing or damaged.\n\
                 Check that {} has 1 GB free, and try again. {}",
                self.folder.path.display(),
                package.by_hand()
            )));
        }
        self.folder.adopt(&unpacked).map_err(|cause| self.unwritable(cause))?;
        // Where locks do not work, another process may have won, and be about to load its copy.
        if self.get().is_err() {
            let _ = fs::rename(&home, staging.path().join("damaged"));
            if let Err(cause) = fs::rename(unpacked, &home) {
                return self.get().map_err(|_| self.unwritable(cause));
            }
        }
        report(format_args!("{title} is installed"));
        self.get()
    }

    /// Of as much of the way to the library as exists.
    fn check_trust(&self) -> Result<(), Error> {
        let Package { title, library, .. } = self.release.package;
        match self.folder.check(&self.home().join(library)) {
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                Err(Error::plugin(format!(
                    "cannot take {title} from {}: {cause}\n\
                 Set {CACHE_VARIABLE} to a folder that only you, or an account that you trust, can write to.",
                    self.folder.path.display()
                )))
            }
            _ => Ok(()),
        }
    }

    /// Waits for the lock, then clears away what killed processes have left.
    fn lock(&self) -> io::Result<File> {
        self.folder.create(&self.folder.path)?;
        let file = File::options()
            .create(true)
            .append(true)
            .mode(0o644)
            .open(self.folder.path.join("fetch.lock"))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                report(format_args!("waiting for another process to fetch a library"));
                file.lock()?;
            }
            // Some network file systems have no locks. Each process then fetches for itself.
            Err(TryLockError::Error(_)) => return Ok(file),
        }
        for entry in fs::read_dir(&self.folder.path)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(file)
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        Error::plugin(format!(
            "cannot install {} in {}: {cause}\n\
             Set {CACHE_VARIABLE} to a folder that you can write to.",
            self.release.package.title,
            self.folder.path.display()
        ))
    }
}
