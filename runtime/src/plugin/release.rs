//! The wheels that we fetch, pinned.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::config::LAPACK_VARIABLE;
use crate::{Device, Error};

/// A Python package that holds a plugin, or LAPACK.
pub(super) struct Package {
    /// What messages call the library.
    pub title: &'static str,
    /// The one that it is the plugin of.
    pub device: Option<Device>,
    pub name: &'static str,
    pub version: &'static str,
    /// The folder of the wheel that holds the library.
    pub folder: &'static str,
    pub library: &'static str,
    /// For the installer, so that it chooses the pinned wheel.
    pub arguments: &'static [&'static str],
    /// Shown before fetching, if the licence is not an open one.
    pub terms: Option<&'static str>,
    /// Where there is a wheel.
    platforms: &'static str,
}

pub(super) const CPU: Package = Package {
    title: "XLA's CPU plugin",
    device: Some(Device::Cpu),
    name: "xla-cpu-pjrt",
    version: "0.0.1",
    folder: "xla_plugins/xla_cpu_pjrt",
    library: "xla_cpu_pjrt.so",
    arguments: &[],
    terms: None,
    platforms: "Linux with glibc on x86-64 and aarch64",
};

pub(super) const TPU: Package = Package {
    title: "Google's TPU plugin",
    device: Some(Device::Tpu),
    name: "libtpu",
    version: "0.0.55",
    folder: "libtpu",
    library: "libtpu.so",
    // There is a wheel for each version of Python, though the plugin needs none.
    arguments: &["--python-version=3.11"],
    terms: Some("Google Cloud's terms of service"),
    platforms: "Linux with glibc on x86-64",
};

pub(super) const LAPACK: Package = Package {
    title: "OpenBLAS",
    device: None,
    name: "scipy-openblas32",
    version: "0.3.34.481.8",
    folder: "scipy_openblas32/lib",
    library: "libscipy_openblas.so",
    arguments: &[],
    terms: None,
    platforms: "Linux with glibc on x86-64 and aarch64",
};

/// One wheel. The installer checks its SHA-256; the rest is for noticing later damage.
#[derive(Clone, Copy)]
pub(super) struct Release {
    pub package: &'static Package,
    pub arch: &'static str,
    pub wheel_sha256: &'static str,
    pub library_bytes: u64,
    pub library_crc32: u32,
}

const RELEASES: [Release; 5] = [
    Release {
        package: &CPU,
        arch: "x86_64",
        wheel_sha256: "55837b6b7b47daa717f2d9a5a03563ea0ceaa338d06a81a1e2d3f060d960decc",
        library_bytes: 259_284_552,
        library_crc32: 0x1d1d_b145,
    },
    Release {
        package: &CPU,
        arch: "aarch64",
        wheel_sha256: "8f613be6e891858f40d64f9799319502fff42689661944fc18a6ffd8210b30c9",
        library_bytes: 200_328_224,
        library_crc32: 0x59f6_be9c,
    },
    Release {
        package: &TPU,
        arch: "x86_64",
        wheel_sha256: "42f11fcd905b03e50d555eb1abfe769a1483695a30cd80e52f7c6c86b8902abc",
        library_bytes: 477_323_520,
        library_crc32: 0x894f_adf4,
    },
    Release {
        package: &LAPACK,
        arch: "x86_64",
        wheel_sha256: "b4001180d73ecec8b787857ed6116286ea6b078f51bb5ea1812c3009376a4981",
        library_bytes: 25_127_992,
        library_crc32: 0x9d92_4be7,
    },
    Release {
        package: &LAPACK,
        arch: "aarch64",
        wheel_sha256: "af9132d200ce89868e09c15d73ec941f85fab6dca44e533b1be1c2248e139558",
        library_bytes: 29_022_736,
        library_crc32: 0x1c08_456a,
    },
];

impl Package {
    pub(super) fn for_host(&self) -> Result<Release, Error> {
        let os = if cfg!(target_env = "musl") { "linux-musl" } else { std::env::consts::OS };
        self.for_platform(os, std::env::consts::ARCH)
    }

    pub(super) fn for_platform(&self, os: &str, arch: &str) -> Result<Release, Error> {
        let fits = |it: &Release| it.package.name == self.name && os == "linux" && it.arch == arch;
        RELEASES.into_iter().find(fits).ok_or_else(|| {
            Error::plugin(format!(
                "{} is published for {}, not for {os} on {arch}; \
                 if you have a build for this machine, name the file in {}",
                self.title,
                self.platforms,
                self.variable()
            ))
        })
    }

    /// The one that names a file in its place.
    fn variable(&self) -> String {
        self.device.map_or(LAPACK_VARIABLE.into(), Device::plugin_variable)
    }

    /// The way round any failure to fetch.
    pub(super) fn by_hand(&self) -> String {
        let Self { name, version, folder, library, .. } = self;
        format!(
            "Or run `pip install --target DIR {name}=={version}` on a machine like this one, \
             and name DIR/{folder}/{library} in {}.",
            self.variable()
        )
    }
}

impl Release {
    /// Reading the whole library would slow every start. So a checked one gets a modification
    /// time in the past, which any write to it replaces.
    pub(super) fn is_intact(&self, library: &Path) -> io::Result<bool> {
        let checked = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        let mut file = File::open(library)?;
        let metadata = file.metadata()?;
        if metadata.len() != self.library_bytes {
            return Ok(false);
        }
        if metadata.modified().is_ok_and(|time| time == checked) {
            return Ok(true);
        }
        let (mut hasher, mut block) = (crc32fast::Hasher::new(), vec![0; 1 << 20]);
        while let count @ 1.. = file.read(&mut block)? {
            hasher.update(&block[..count]);
        }
        if hasher.finalize() != self.library_crc32 {
            return Ok(false);
        }
        // If the cache is read-only, we just check again next time.
        let _ = file.sync_all().and_then(|()| file.set_modified(checked));
        Ok(true)
    }
}
