//! Executables that outlive their process.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::process::Command;

use julia_xla::ndarray::{Array1, Axis, array};
use julia_xla::{Config, DeviceArray, Error, ErrorKind, Limits, Mesh, Streams, julia};

use crate::child::{Child, plays_child};
use crate::recorder::Recorder;

julia! {
    function raise!(v::Vector{Float32}, floor::Float32)
        for i in eachindex(v)
            v[i] = max(v[i], floor)
        end
    end

    pick(v::Vector{Float32}, i::Int) = v[i]
}

/// Needs two executables. They rely on donation, on our compile options, and on the status.
fn work_and_report() -> Result<(), Error> {
    let recorder = Recorder::install();
    let mut v = DeviceArray::from_ndarray(&array![1., f32::NAN, 5.])?;
    raise_mut(&mut v, 2.)?;
    assert_eq!([pick(&v, 1)?, pick(&v, 3)?], [2., 5.]);
    assert!(pick(&v, 2)?.is_nan());
    assert_eq!(pick(&v, 4).unwrap_err().kind(), ErrorKind::BoundsError);

    eprintln!("compiled {}, loaded {}", recorder.count("compile"), recorder.count("load"));
    recorder.lines().iter().filter(|it| it.starts_with("event")).for_each(|it| eprintln!("{it}"));
    Ok(())
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[track_caller]
fn assert_says(report: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| report.contains(part)), "expected {parts:?} in:\n{report}");
}

#[test]
fn a_second_process_starts_without_compiling() {
    if plays_child(work_and_report) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let child = || Child::new().caching_in(folder.path());
    let off = || child().with("JULIA_XLA_DISK_CACHE_MIB", "0");
    assert_eq!(child().run(), "compiled 2, loaded 0\n");
    assert_eq!(child().with("JULIA_XLA_COMPILE_ON_CALL", "0").run(), "compiled 0, loaded 2\n");

    let flag = "--xla_cpu_prefer_vector_width=128";
    assert_eq!(off().with("XLA_FLAGS", flag).run(), "compiled 2, loaded 0\n");
    assert_eq!(files(folder.path()).len(), 2);
    assert_eq!(child().with("XLA_FLAGS", flag).run(), "compiled 2, loaded 0\n");
    assert_eq!(files(folder.path()).len(), 4);
    assert_eq!(off().run(), "compiled 2, loaded 0\n");
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    if plays_child(work_and_report) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let run = || Child::new().caching_in(folder.path()).run();
    run();
    let [first, second] = files(folder.path()).try_into().unwrap();
    let (mut one, other) = (fs::read(&first).unwrap(), fs::read(&second).unwrap());

    fs::write(&first, &other).unwrap();
    fs::write(&second, &other[..other.len() / 2]).unwrap();
    assert_says(&run(), &["compiled 2, loaded 0", "damaged"]);

    // With a checksum to match, only the plugin can tell.
    one[56..].fill(0xff);
    let checksum = crc32fast::hash(&one[56..]);
    one[52..56].copy_from_slice(&checksum.to_le_bytes());
    fs::write(&first, one).unwrap();
    assert_says(&run(), &["compiled 1, loaded 2", "XlaError"]);
    assert_eq!(run(), "compiled 0, loaded 2\n");
}

#[test]
fn nothing_is_loaded_that_a_stranger_could_have_written() {
    if plays_child(work_and_report) {
        return;
    }
    let (home, plugin) = (
        tempfile::tempdir().unwrap(),
        julia_xla::__private::plugin_file(julia_xla::Device::Cpu).unwrap(),
    );
    let (cache, folder) =
        (home.path().join("julia-xla"), home.path().join("julia-xla/executables"));
    let child = || {
        let child = Child::behind(&["sh", "-c", r#"umask 0 && exec "$@""#, "sh"]);
        let child = child.with("XDG_CACHE_HOME", home.path()).with("JULIA_XLA_CACHE_DIR", "");
        child.with("JULIA_XLA_CPU_PLUGIN", &plugin).with("JULIA_XLA_DISK_CACHE_MIB", "64")
    };
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let set_mode =
        |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    child().run();
    let file = &files(&folder)[0];
    assert_eq!([mode(&cache), mode(&folder), mode(file)], [0o700, 0o700, 0o644]);

    set_mode(file, 0o666);
    assert_says(&child().run(), &["compiled 1, loaded 1", "everyone can write"]);
    assert_eq!(mode(file), 0o644);
    set_mode(&folder, 0o1777);
    assert_says(&child().run(), &["compiled 2, loaded 0", "everyone can write"]);
    set_mode(&folder, 0o755);

    if [&cache, &folder, file].into_iter().try_for_each(|it| chown(it, Some(4321), None)).is_err() {
        return eprintln!("skipped the rest: only root can give a file away");
    }
    assert_says(&child().run(), &["compiled 2, loaded 0", "another user"]);
    assert_eq!(child().with("JULIA_XLA_CACHE_DIR", &cache).run(), "compiled 0, loaded 2\n");
    assert_eq!(child().caching_in(&folder).run(), "compiled 0, loaded 2\n");
}

#[test]
fn a_folder_that_takes_no_files_breaks_nothing() {
    if plays_child(work_and_report) {
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let report = Child::new().caching_in(&file.path().join("below")).run();
    assert_says(&report, &["compiled 2", "cannot store", "os error 20"]);

    let folder = tempfile::tempdir().unwrap();
    let limited = Child::behind(&["sh", "-c", r#"ulimit -f 1 && exec "$@""#, "sh"]);
    assert_says(&limited.caching_in(folder.path()).run(), &["compiled 2", "file too large"]);
    assert!(files(folder.path()).is_empty());
}

#[test]
fn a_full_or_read_only_disk_breaks_nothing() {
    if plays_child(work_and_report) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut trial = Command::new("unshare");
    trial.args(["-rm", "mount", "-t", "tmpfs", "none"]).arg(folder.path());
    if !trial.output().is_ok_and(|output| output.status.success()) {
        return eprintln!("skipped: this machine allows no private mounts");
    }
    // Only the child sees the mount. Afterwards no unfinished file may be left.
    let run_on = |disk: &str| {
        let script = format!(r#"cd /; {disk} && "$@" && ! ls "$0" | grep unfinished"#);
        let launcher = ["unshare", "-rm", "sh", "-c", &script, folder.path().to_str().unwrap()];
        Child::behind(&launcher).caching_in(folder.path()).run()
    };
    let full =
        r#"mount -t tmpfs -o size=8k,mode=755 none "$0" && head -c 4096 /dev/zero > "$0/filler""#;
    let read_only = r#"mount --bind -o ro "$0" "$0""#;

    assert_says(&run_on(full), &["compiled 2", "cannot store", "os error 28"]);
    assert_says(&run_on(read_only), &["compiled 2", "cannot store", "os error 30"]);
    Child::new().caching_in(folder.path()).run();
    assert_eq!(run_on(read_only), "compiled 0, loaded 2\n");
}

#[test]
fn the_folder_stays_within_its_limit() {
    let six_sizes = || (1..=6).try_for_each(|length| pick::compile(&Array1::zeros(length), 1));
    if plays_child(six_sizes) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    Child::new().caching_in(folder.path()).with("JULIA_XLA_DISK_CACHE_MIB", "1").run();
    // A file counts as at least a quarter of a MiB.
    assert_eq!(files(folder.path()).len(), 4);
}

#[test]
fn a_loaded_executable_knows_how_much_memory_it_needs() {
    julia! { spread(x::Float32) = fill(x, 2^19, 2^19) }
    let is_refused = || {
        assert_says(spread(1.).unwrap_err().message(), &["this needs 1048576 MiB"]);
        Ok(())
    };
    passes_compiled_and_loaded(is_refused);
}

#[test]
fn a_loaded_executable_calls_the_host() {
    julia! {
        using XLA

        function count_to(n::Int)
            for i in 1:n
                outfeed(i)
            end
        end
    }
    passes_compiled_and_loaded(|| {
        let mut sent = Vec::new();
        Streams::new().outfeed(|i: i64| sent.push(i)).run(|| count_to(3))?;
        assert_eq!(sent, [1, 2, 3]);
        let ignored = Streams::new().outfeed(|_: i64| ());
        let stopped = Limits::new().budget(10).run(|| { ignored }.run(|| count_to(1000)));
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::BudgetExceeded);
        Ok(())
    });
}

#[test]
fn a_loaded_executable_runs_across_a_mesh() {
    julia! { shares(v::Vector{Float32}) = v ./ sum(v) }
    passes_compiled_and_loaded(|| {
        Config::new().cpu_devices(2).apply()?;
        let halves = Mesh::new(2)?.along(Axis(0));
        let v = DeviceArray::from_ndarray_sharded(&array![1., 1., 2., 4.], &halves)?;
        assert_eq!(shares(&v)?.to_ndarray()?, array![0.125, 0.125, 0.25, 0.5]);
        assert!(shares::export(&v).unwrap_err().message().contains("several devices"));
        Ok(())
    });
}

fn passes_compiled_and_loaded(test: impl FnOnce() -> Result<(), Error>) {
    if plays_child(test) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    for may_compile in ["1", "0"] {
        Child::new().caching_in(folder.path()).with("JULIA_XLA_COMPILE_ON_CALL", may_compile).run();
    }
}
