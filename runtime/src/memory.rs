//! Refuses work that cannot fit in the host's memory. Linux grants such allocations, and kills
//! the process when it uses them.

use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Device, Error, Limits, pjrt, waiting};

/// Smaller requests go unchecked, since the check reads several files.
const CHECKED_FROM_BYTES: u64 = 64 << 20;

/// By then a run is taken to have touched its memory, so that the system counts it.
const TOUCHED_AFTER: Duration = Duration::from_secs(5);
/// Nothing waits for the memory of a run that is older. It may never end.
const AWAITED_FOR: Duration = Duration::from_secs(60);

/// The large runs that are under way on the CPU.
static CLAIMS: Mutex<Vec<(Instant, u64)>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

/// The memory of one run, until it is dropped.
pub(crate) struct Claim((Instant, u64));

/// Like `check_room`, but waits if other runs hold the room, or are about to.
pub(crate) fn claim(bytes: u64) -> Result<Option<Claim>, Error> {
    (bytes >= CHECKED_FROM_BYTES)
        .then(|| claim_with(bytes, |it| check_room(Device::Cpu, it)))
        .transpose()
}

fn claim_with(bytes: u64, check: impl Fn(u64) -> Result<(), Error>) -> Result<Claim, Error> {
    let mut claims = claims();
    loop {
        let held =
            |age| claims.iter().filter(|it| it.0.elapsed() < age).map(|it| it.1).sum::<u64>();
        if check(bytes.saturating_add(held(TOUCHED_AFTER))).is_ok() {
            return Ok(Claim(*claims.push_mut((Instant::now(), bytes))));
        }
        check(bytes.saturating_sub(held(AWAITED_FOR)))?;
        claims =
            waiting::sleep(&RELEASED, claims, Limits::longest_pause()?.min(TOUCHED_AFTER / 10));
    }
}

fn claims() -> MutexGuard<'static, Vec<(Instant, u64)>> {
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Claim {
    fn drop(&mut self) {
        claims().extract_if(.., |it| *it == self.0).next();
        RELEASED.notify_all();
    }
}

/// An empty vector with room for `count` items.
pub(crate) fn reserve<T>(count: usize) -> Result<Vec<T>, Error> {
    let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
    check_room(Device::Cpu, bytes)?;
    let mut room = Vec::new();
    room.try_reserve_exact(count)
        .map_err(|_| Error::out_of_memory(format!("cannot allocate {bytes} bytes on the host")))?;
    Ok(room)
}

pub(crate) fn try_copy<T: Copy>(items: &[T]) -> Result<Vec<T>, Error> {
    let mut copy = reserve(items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

/// Accelerators report their own failed allocations.
pub(crate) fn check_room(device: Device, bytes: u64) -> Result<(), Error> {
    if device != Device::Cpu || bytes < CHECKED_FROM_BYTES {
        return Ok(());
    }
    let measure = || available(&|path| std::fs::read_to_string(path).ok());
    let room = measure().filter(|&room| room >= bytes).or_else(|| {
        pjrt::release_spare_blocks();
        measure()
    });
    match room {
        Some(available) if bytes > available => Err(Error::out_of_memory(format!(
            "this needs {} MiB of memory, and {} MiB are available",
            bytes >> 20,
            available >> 20
        ))),
        _ => Ok(()),
    }
}

type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// The least that the machine, the control groups and the address space limit leave us.
fn available(read: Read) -> Option<u64> {
    let field = |file: &Path, label: &str| -> Option<u64> {
        let text = read(file)?;
        let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
        rest.split_whitespace().next()?.parse().ok()
    };
    let proc = |file: &str, label| field(&Path::new("/proc").join(file), label);

    let swap = proc("meminfo", "SwapFree:").unwrap_or(0) << 10;
    let machine = proc("meminfo", "MemAvailable:").map(|kib| (kib << 10) + swap);
    let address_space = proc("self/limits", "Max address space")
        .and_then(|limit| Some(limit.saturating_sub(proc("self/status", "VmSize:")? << 10)));

    // Only anonymous memory counts as used: the kernel can drop cached files.
    let left_in = |group: &Path, limit: &str, used: &str| {
        let limit = field(&group.join(limit), "")?;
        Some(limit.saturating_sub(field(&group.join("memory.stat"), used)?).saturating_add(swap))
    };
    let root = Path::new("/sys/fs/cgroup");
    let membership = read(Path::new("/proc/self/cgroup")).unwrap_or_default();
    let own = membership.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let version_2 =
        Path::new(own).ancestors().map(|group| left_in(&root.join(group), "memory.max", "anon "));
    let version_1 = left_in(&root.join("memory"), "memory.limit_in_bytes", "total_rss ");

    version_2.chain([version_1, machine, address_space]).flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::testing::{assert_fails, in_new_process};

    #[test]
    fn a_run_waits_for_the_memory_of_another_unless_that_would_not_do() {
        in_new_process(&[], 0, || {
            let claim = |bytes| {
                claim_with(bytes, |it| {
                    (it <= 10).then_some(()).ok_or_else(|| Error::out_of_memory(""))
                })
            };
            let first = claim(6).unwrap();
            claim(4).unwrap();
            assert_fails(claim(17), ErrorKind::OutOfMemoryError, "");
            let limits = Limits::new().deadline(Instant::now() + Duration::from_millis(20));
            assert_fails(limits.run(|| claim(6)), ErrorKind::DeadlineExceeded, "");
            let second = std::thread::spawn(move || claim(6));
            drop(first);
            second.join().unwrap().unwrap();
        });
    }

    #[test]
    fn the_tightest_limit_decides() {
        let files = [
            ("/proc/meminfo", "MemTotal: 99 kB\nMemAvailable:  8 kB\nSwapFree: 0 kB"),
            ("/proc/self/cgroup", "0::/a/b"),
            ("/sys/fs/cgroup/a/b/memory.max", "max"),
            ("/sys/fs/cgroup/a/memory.stat", "anon_thp 7\nanon 1000\nfile 4000"),
            ("/sys/fs/cgroup/a/memory.max", "6000"),
            ("/proc/self/status", "VmSize:\t1 kB"),
            ("/proc/self/limits", "Max address space   4096   unlimited   bytes"),
        ];
        for (count, expected) in [(0, None), (4, Some(8192)), (5, Some(5000)), (7, Some(3072))] {
            let read = |path: &Path| {
                Some(files[..count].iter().find(|file| path == Path::new(file.0))?.1.to_owned())
            };
            assert_eq!(available(&read), expected);
        }
    }
}
