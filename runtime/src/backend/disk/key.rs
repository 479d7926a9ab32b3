//! The name of an executable: a SHA-256 of everything that its code depends on.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::{env, fmt};

use super::format;
use crate::Device;
use crate::backend::options;

/// How much of each end of a plugin's file tells it from other builds.
const PLUGIN_END_BYTES: u64 = 16 << 10;

/// The fields of `/proc/cpuinfo` that decide which instructions XLA chooses, on x86-64 and aarch64.
const PROCESSOR_FIELDS: [&str; 7] =
    ["vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(super) [u8; 32]);

/// A plugin and a kind of device: what decides whether an executable can be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target([u8; 32]);

impl Target {
    /// `version` and `kind` are the plugin's words for its platform and for the device.
    pub(crate) fn new(
        device: Device,
        plugin: &Path,
        version: &str,
        kind: &str,
    ) -> io::Result<Self> {
        let host = if device == Device::Cpu { this_processor()? } else { String::new() };
        Ok(Self(digest(&[
            &format::VERSION.to_le_bytes(),
            device.name().as_bytes(),
            options::startup_flags(device).as_bytes(),
            &plugin_build(plugin)?,
            version.as_bytes(),
            kind.as_bytes(),
            host.as_bytes(),
        ])))
    }

    /// `options` is a serialised `CompileOptionsProto`. The sizes are part of the text.
    pub(crate) fn key(&self, stablehlo: &str, options: &[u8]) -> Key {
        Key(digest(&[&self.0, options, stablehlo.as_bytes()]))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

fn digest(parts: &[&[u8]]) -> [u8; 32] {
    let mut hash = hmac_sha256::Hash::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize()
}

/// The CPU and CUDA plugins report no version of XLA, and are too large to read at every start.
/// The ends of a library hold its build ID, if it has one, and the place and size of each section.
fn plugin_build(plugin: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(plugin)?;
    let length = file.metadata()?.len();
    let mut bytes = length.to_le_bytes().to_vec();
    for start in [0, length.saturating_sub(PLUGIN_END_BYTES)] {
        file.seek(SeekFrom::Start(start))?;
        (&file).take(PLUGIN_END_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn this_processor() -> io::Result<String> {
    let model = processor_model(&fs::read_to_string("/proc/cpuinfo")?);
    // XLA divides loops among as many threads as the process has cores.
    let cores = allowed_cores(&fs::read_to_string("/proc/self/status")?);
    // An emulator, such as Valgrind, offers less than the kernel lists.
    #[cfg(target_arch = "x86_64")]
    let offered = [is_x86_feature_detected!("avx2"), is_x86_feature_detected!("avx512f")];
    #[cfg(not(target_arch = "x86_64"))]
    let offered = ();
    // Code that was made for a processor which flushes them has other answers.
    Ok(format!("{} {cores} {offered:?} subnormals\n{model}", env::consts::ARCH))
}

fn processor_model(cpuinfo: &str) -> String {
    let first = cpuinfo.lines().take_while(|line| !line.is_empty());
    let decides = |line: &&str| {
        line.split_once(':').is_some_and(|(name, _)| PROCESSOR_FIELDS.contains(&name.trim()))
    };
    first.filter(decides).collect::<Vec<_>>().join("\n")
}

fn allowed_cores(status: &str) -> u32 {
    let mask = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed:"));
    mask.unwrap_or_default()
        .chars()
        .filter_map(|digit| digit.to_digit(16))
        .map(u32::count_ones)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_that_shapes_the_code_changes_the_key() {
        let folder = tempfile::tempdir().unwrap();
        let key = |device, plugin: &[u8], version, kind, text, options: &[u8]| {
            let file = tempfile::NamedTempFile::new_in(&folder).unwrap();
            fs::write(&file, plugin).unwrap();
            Target::new(device, file.path(), version, kind).unwrap().key(text, options)
        };
        let long = |last| [vec![0; 100_000], vec![last]].concat();
        let keys = [
            key(Device::Cpu, &long(0), "1", "a", "text", b"o"),
            key(Device::Tpu, &long(0), "1", "a", "text", b"o"),
            key(Device::Cpu, &long(1), "1", "a", "text", b"o"),
            key(Device::Cpu, &[0; 100_000], "1", "a", "text", b"o"),
            key(Device::Cpu, &long(0), "2", "a", "text", b"o"),
            key(Device::Cpu, &long(0), "1", "b", "text", b"o"),
            key(Device::Cpu, &long(0), "1", "a", "test", b"o"),
            key(Device::Cpu, &long(0), "1", "a", "text", b"p"),
            key(Device::Cpu, &long(0), "1", "a", "ext", b"ot"),
        ];
        for (index, key) in keys.iter().enumerate() {
            assert!(!keys[..index].contains(key), "{index}");
        }
        assert_eq!(keys[0], key(Device::Cpu, &long(0), "1", "a", "text", b"o"));
    }

    #[test]
    fn a_processor_is_its_features_and_not_its_speed() {
        let cpuinfo =
            "model\t: 1\nmodel name\t: A\ncpu MHz\t: 2445.4\nflags\t: sse avx\n\nmodel\t: 1";
        assert_eq!(processor_model(cpuinfo), "model\t: 1\nflags\t: sse avx");
        assert_eq!(allowed_cores("Cpus_allowed:\t3,0000000d\nCpus_allowed_list:\t0,2-3,32-33"), 5);
    }
}
