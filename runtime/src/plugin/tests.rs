//! Fetching with fake installers, and loading fake plugins.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::thread;

use tempfile::TempDir;

use super::release::Release;
use super::*;
use crate::ErrorKind::PluginError;
use crate::testing::{assert_fails, in_new_process};

/// Shell lines that install a library, whose content is `plugin`.
const INSTALL: &str = r#"mkdir -p "$package"; printf plugin > "$package/xla_cpu_pjrt.so""#;

fn settings(device: Device) -> Settings {
    crate::Config::new().device(device).resolve(|_| None).unwrap()
}

/// A machine with an empty cache, and nothing on its `PATH`.
struct Machine {
    root: TempDir,
    cache: Cache,
}

impl Machine {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let release = Release {
            package: &release::CPU,
            arch: "test",
            wheel_sha256: "abc123",
            library_bytes: 6,
            library_crc32: crc32fast::hash(b"plugin"),
        };
        let cache =
            Cache { folder: Origin::new(&root.path().join("the cache"), false).unwrap(), release };
        Self { root, cache }
    }

    fn with_pip(lines: &str) -> Self {
        let machine = Self::new();
        machine.add_installer("pip", lines);
        machine
    }

    /// Adds a program that logs each request to install, and then runs `lines`.
    fn add_installer(&self, name: &str, lines: &str) {
        let script = format!(
            r#"#!/bin/sh
            PATH=/usr/bin:/bin
            case "$*" in *--version) exit 0;; esac
            arguments="$*"
            while [ "$1" != --target ]; do shift; done
            package="$2/xla_plugins/xla_cpu_pjrt"
            echo "{name} $arguments $(cat "$4")" >> "$(dirname "$0")/log"
            {lines}"#
        );
        self.add_program(name, &script);
    }

    fn add_program(&self, name: &str, script: &str) {
        // Were we to write it, another test's child could inherit it open, and so keep it busy.
        let mut write = Command::new("sh");
        write.args(["-c", r#"printf %s "$1" > "$0" && chmod +x "$0""#]);
        assert!(write.arg(self.root.path().join(name)).arg(script).status().unwrap().success());
    }

    fn fetch(&self) -> Result<PathBuf, Error> {
        self.cache
            .get_or_fetch(|package| Installer::find_in(package, Some(self.root.path().into())))
    }

    fn requests(&self) -> Vec<String> {
        fs::read_to_string(self.root.path().join("log")).unwrap().lines().map(Into::into).collect()
    }

    fn cache_entries(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.cache.folder.path).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn racing_fetches_install_the_pinned_wheel_once() {
    let machine = Machine::with_pip(&format!("sleep 0.2; {INSTALL}"));
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(fs::read(machine.fetch().unwrap()).unwrap(), b"plugin"));
        }
    });
    let [request] = &*machine.requests() else { panic!("{:?}", machine.requests()) };
    assert!(request.contains("--require-hashes"), "{request}");
    assert!(request.ends_with("xla-cpu-pjrt==0.0.1 --hash=sha256:abc123"), "{request}");
    assert_eq!(machine.cache_entries(), ["fetch.lock", "xla-cpu-pjrt-0.0.1-test"]);
}

#[test]
fn uv_stands_in_for_a_python_without_pip() {
    let machine = Machine::new();
    machine.add_program("python3", "#!/bin/sh\nexit 1");
    assert_fails(machine.fetch(), PluginError, "needs `pip` or `uv`");
    machine.add_installer("uv", INSTALL);
    machine.fetch().unwrap();
    assert!(machine.requests()[0].starts_with("uv pip install"));
}

#[test]
fn a_failed_fetch_says_what_to_do_and_leaves_nothing() {
    for (lines, advice) in [
        ("echo 'ERROR: no route' >&2; exit 1", "ERROR: no route"),
        ("exit 1", "Check the network"),
        ("echo 'THESE PACKAGES DO NOT MATCH THE HASHES' >&2; exit 1", "not the pinned file"),
        ("echo 'No space left on device' >&2; exit 1", "Free 1 GB"),
        ("exit 0", "missing or damaged"),
        (&INSTALL.replace("printf plugin", "printf plugon"), "missing or damaged"),
        (&format!("{INSTALL}; kill -9 $$"), "SIGKILL"),
    ] {
        let machine = Machine::with_pip(lines);
        assert_fails(machine.fetch(), PluginError, advice);
        assert_eq!(machine.cache_entries(), ["fetch.lock"]);
    }
}

#[test]
fn what_a_killed_process_left_is_cleared_away() {
    let machine = Machine::with_pip(INSTALL);
    fs::create_dir_all(machine.cache.folder.path.join(".julia-xla-staging-old/target")).unwrap();
    fs::write(machine.cache.folder.path.join("fetch.lock"), "").unwrap();
    machine.fetch().unwrap();
    assert_eq!(machine.cache_entries(), ["fetch.lock", "xla-cpu-pjrt-0.0.1-test"]);
}

#[test]
fn a_damaged_copy_is_replaced_or_else_reported() {
    let machine = Machine::with_pip(INSTALL);
    assert_fails(machine.cache.get(), PluginError, "is missing, and fetching is turned off");
    let library = machine.fetch().unwrap();
    for damage in ["plu", "plugon"] {
        fs::write(&library, damage).unwrap();
        assert_fails(machine.cache.get(), PluginError, "is damaged");
        assert_eq!(fs::read(machine.fetch().unwrap()).unwrap(), b"plugin");
    }
    // A copy of the cache has new times, but is as good.
    fs::write(&library, "plugin").unwrap();
    assert_eq!(machine.cache.get().unwrap(), library);
}

#[test]
fn the_cache_is_private_and_a_plugin_that_anyone_can_change_is_refused() {
    let machine = Machine::with_pip(&format!("umask 0; {INSTALL}"));
    let library = machine.fetch().unwrap();
    for (path, mode) in library.ancestors().zip([0o644, 0o700, 0o700]) {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, mode);
        let complaint = format!("everyone can write to {}", path.display());
        fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap();
        assert_fails(machine.fetch(), PluginError, &complaint);
        assert_fails(load(&library, &settings(Device::Cpu)), PluginError, &complaint);
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }
    assert_eq!(machine.requests().len(), 1);
}

#[test]
fn a_fetch_takes_nothing_from_the_current_folder() {
    in_new_process(&[], 0, || {
        let (machine, current) = (Machine::with_pip(INSTALL), Machine::new());
        // As every Python before 3.11 does for `-m pip`.
        machine.add_program("python3", "#!/bin/sh\n[ -e pip.py ] && ./pip.py");
        for name in ["pip.py", "pip", "python3"] {
            current.add_program(name, "#!/bin/sh\n: > was-run");
        }
        std::env::set_current_dir(&current.root).unwrap();
        let path =
            std::env::join_paths([Path::new("."), Path::new(""), machine.root.path()]).unwrap();
        for path in [machine.root.path().into(), path] {
            cuda::find(Some(&path)).unwrap_err();
            assert_eq!(Installer::find_in(&release::CPU, Some(path)).unwrap().to_string(), "pip");
        }
        machine.fetch().unwrap();
        assert!(!Path::new("was-run").exists());
    });
}

#[test]
fn an_unwritable_cache_is_an_error() {
    let machine = Machine::with_pip(INSTALL);
    // Permissions would not stop root.
    fs::write(&machine.cache.folder.path, "a file").unwrap();
    assert_fails(machine.fetch(), PluginError, "Set JULIA_XLA_CACHE_DIR");
}

#[test]
fn a_plugin_is_fetched_only_where_it_exists() {
    assert_fails(locate_tpu_compiler(&settings(Device::Tpu)), PluginError, "no cache folder");
    assert_fails(locate(&settings(Device::Cpu)), PluginError, "no cache folder");
    assert_fails(
        release::CPU.for_platform("macos", "aarch64"),
        PluginError,
        "not for macos on aarch64",
    );
    assert_eq!(release::CPU.for_platform("linux", "aarch64").unwrap().arch, "aarch64");
}

#[test]
fn a_missing_or_truncated_library_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("plugin.so");
    assert_fails(load(&file, &settings(Device::Cpu)), PluginError, "Set JULIA_XLA_CPU_PLUGIN");
    for len in [0, 100, 1 << 20] {
        let mut start = io::Read::take(File::open(pinned_cpu_plugin().unwrap()).unwrap(), len);
        io::copy(&mut start, &mut File::create(&file).unwrap()).unwrap();
        assert_fails(load(&file, &settings(Device::Cpu)), PluginError, "ends early");
    }
    fs::write(&file, "not a library ".repeat(9)).unwrap();
    assert_fails(load(&file, &settings(Device::Cpu)), PluginError, "ELF");
}

#[test]
fn an_unsuitable_library_is_an_error() {
    let with_version = |version| {
        format!(
            "struct {{ long head[4]; int major, minor; }} api = {{ {{40, 0, 24, 0}}, {version} }};
             void *GetPjrtApi(void) {{ return &api; }}"
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("int unrelated;".to_owned(), "not a PJRT plugin"),
        ("void *GetPjrtApi(void) { return 0; }".to_owned(), "`GetPjrtApi` failed"),
        (with_version("0, 12"), "version 0.12 of the PJRT C API"),
        (with_version("1, 90"), "version 1.90 of the PJRT C API"),
        (with_version("0, 90"), "lacks `PJRT_Plugin_Initialize`"),
    ];
    for (index, (code, complaint)) in cases.into_iter().enumerate() {
        let source = folder.path().join(format!("{index}.c"));
        let library = source.with_extension("so");
        fs::write(&source, code).unwrap();
        let status =
            Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&library, &source]).status();
        assert!(status.unwrap().success());
        assert_fails(load(&library, &settings(Device::Cpu)), PluginError, complaint);
    }
}

#[test]
fn libtpu_is_fetched_by_its_own_pin() {
    let mut machine =
        Machine::with_pip(r#"mkdir -p "$2/libtpu"; printf plugin > "$2/libtpu/libtpu.so""#);
    machine.cache.release.package = &release::TPU;
    assert!(machine.fetch().unwrap().ends_with("libtpu-0.0.55-test/libtpu.so"));
    let request = &machine.requests()[0];
    assert!(request.contains("--python-version=3.11"), "{request}");
    assert!(request.ends_with("libtpu==0.0.55 --hash=sha256:abc123"), "{request}");
    assert_fails(
        release::TPU.for_platform("linux", "aarch64"),
        PluginError,
        "JULIA_XLA_TPU_PLUGIN",
    );
}

#[test]
fn a_tpu_is_a_device_of_googles_that_is_no_disk_or_network_card() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!tpu::is_present(&folder.path().join("missing")));
    let devices = [
        ("0x8086", "0xff0000", false),
        ("0x1ae0", "0x020000", false),
        ("0x1ae0", "0xff0000", true),
    ];
    for (index, (vendor, class, expected)) in devices.into_iter().enumerate() {
        let device = folder.path().join(index.to_string());
        fs::create_dir(&device).unwrap();
        fs::write(device.join("vendor"), format!("{vendor}\n")).unwrap();
        fs::write(device.join("class"), format!("{class}\n")).unwrap();
        assert_eq!(tpu::is_present(folder.path()), expected);
    }
}
