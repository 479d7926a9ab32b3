//! Refuses work that cannot fit in the host's memory. Linux grants such allocations, and kills
//! the process when it uses them.

use std::path::Path;

use crate::Error;
use crate::blocks::release_spare_blocks;

/// Smaller requests go unchecked, since the check reads several files.
pub const CHECKED_FROM_BYTES: u64 = 64 << 20;

/// An empty vector with room for `count` items.
pub fn reserve<T>(count: usize) -> Result<Vec<T>, Error> {
    let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
    check(bytes)?;
    let mut room = Vec::new();
    room.try_reserve_exact(count)
        .map_err(|_| Error::OutOfMemory(format!("cannot allocate {bytes} bytes on the host")))?;
    Ok(room)
}

pub fn zeros(count: usize) -> Result<Vec<u8>, Error> {
    // Only `vec!` fills quickly in a debug build, and it would end the process for want of room.
    drop(reserve::<u8>(count)?);
    Ok(vec![0; count])
}

pub fn check(bytes: u64) -> Result<(), Error> {
    if bytes < CHECKED_FROM_BYTES {
        return Ok(());
    }
    let measure = || available(&|path| std::fs::read_to_string(path).ok());
    let room = measure().filter(|&room| room >= bytes).or_else(|| {
        release_spare_blocks();
        measure()
    });
    match room {
        Some(available) if bytes > available => Err(Error::OutOfMemory(format!(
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
