//! Executables on disk, so that the next process need not compile them.
//!
//! The cache only ever saves time. Whatever goes wrong with it is a `tracing` event, not an error.

mod folder;
mod format;
mod key;

use std::path::Path;
use std::{fmt, io};

use crate::config::Settings;
use crate::threads::on_large_stack;
use crate::{Error, pjrt};

pub(crate) use folder::Folder;
pub(crate) use key::{Key, Target};

pub(super) struct DiskCache {
    client: &'static pjrt::Client,
    target: Target,
    folder: Folder,
    limit_bytes: u64,
}

impl DiskCache {
    /// `None` if it is turned off, or if nothing tells which executables suit this machine.
    pub(super) fn open(
        settings: &Settings,
        client: &'static pjrt::Client,
        plugin: &Path,
    ) -> Option<Self> {
        let limit_bytes = settings.serving.disk_cache_mib.saturating_mul(1 << 20);
        let folder = match &settings.serving.executable_dir {
            Some(named) => Folder::named(named).ok(),
            None => settings.cache().map(Folder::inside),
        };
        let folder = folder.filter(|_| limit_bytes > 0)?;
        let open = || -> Result<Self, Box<dyn std::error::Error>> {
            let (version, kind) = (client.platform_version()?, client.device_kind()?);
            let target = Target::new(settings.device, plugin, &version, &kind)?;
            Ok(Self { client, target, folder, limit_bytes })
        };
        open().inspect_err(|cause| tracing::warn!(%cause, "the disk cache is off")).ok()
    }

    pub(super) fn key(&self, stablehlo: &str, options: &[u8]) -> Key {
        self.target.key(stablehlo, options)
    }

    pub(super) fn load(&self, key: &Key) -> Option<pjrt::Executable> {
        let warn = |cause: &dyn fmt::Display| self.warn("cannot load an executable", key, cause);
        let bytes = match self.folder.read(key) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return None,
            Err(cause) => {
                warn(&cause);
                return None;
            }
        };
        let _span = tracing::info_span!("load", bytes = bytes.len()).entered();
        on_large_stack(|| Ok(self.client.deserialize(&bytes)?))
            .inspect_err(|error| warn(error))
            .ok()
    }

    pub(super) fn store(&self, key: &Key, executable: &pjrt::Executable) {
        let _span = tracing::info_span!("store").entered();
        let stored = on_large_stack(|| Ok(executable.serialize()?))
            .map_err(|error: Error| io::Error::other(error))
            .and_then(|bytes| self.folder.write_within(self.limit_bytes, key, &bytes));
        if let Err(cause) = stored {
            self.warn("cannot store an executable", key, &cause);
        }
    }

    fn warn(&self, what: &str, key: &Key, cause: &dyn fmt::Display) {
        tracing::warn!(file = %self.folder.path(key).display(), %cause, "{what}");
    }
}
