//! Lets the CPU plugin use its large blocks of memory again.
//!
//! The plugin allocates every call's temporaries and results anew, and has no setting for an
//! allocator. glibc maps and unmaps such blocks, so each call faults in all their pages, which can
//! take a third of its time. So the plugin's own `posix_memalign` and `free` lead here. The blocks
//! still come from the C library, and anyone may free them there.

use std::collections::VecDeque;
use std::ffi::{c_int, c_void};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::Client;
use super::library::Library;

/// The C library reuses smaller blocks by itself.
const SMALLEST: usize = 256 << 10;
/// Memory is read a quarter faster from huge pages, which Linux may give only where asked.
const SMALLEST_WITH_HUGE_PAGES: usize = 4 << 20;
/// More than the plugin asks for. It tells our blocks from nearly all others.
const ALIGNMENT: usize = 4096;
/// How far spare blocks may raise the most memory that is in use at once.
const SLACK: usize = 32 << 20;
/// A block that is not used for this long goes back.
const LIFETIME: Duration = Duration::from_secs(5);

static SPARE: Mutex<Spare> = Mutex::new(Spare { blocks: VecDeque::new(), is_watched: false });

struct Spare {
    /// The oldest first.
    blocks: VecDeque<Block>,
    /// Whether a thread is waiting for them to expire.
    is_watched: bool,
}

/// Memory that the plugin has freed, and that the C library gets when this is dropped.
struct Block {
    address: usize,
    size: usize,
    freed: Instant,
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: it came from the C library, and is ours alone.
        unsafe { libc::free(self.address as *mut c_void) };
    }
}

fn spare() -> MutexGuard<'static, Spare> {
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Spare {
    /// A block of about this size. If there is none, it makes room for a new one.
    fn take(&mut self, size: usize) -> Option<Block> {
        let fits = |block: &Block| block.size >= size && block.size - size <= size / 8;
        if let Some(position) = self.blocks.iter().rposition(fits) {
            return self.blocks.remove(position);
        }
        let mut held: usize = self.blocks.iter().map(|block| block.size).sum();
        let allowed = held.saturating_sub(size).max(SLACK);
        while held > allowed {
            held -= self.blocks.pop_front()?.size;
        }
        None
    }
}

impl Client {
    /// Does nothing to a plugin that is linked in some other way.
    pub fn reuse_blocks(&self) {
        // SAFETY: plugins are never unloaded, and each replacement keeps its original's contract.
        unsafe {
            if let Some(plugin) = Library::holding(self.api.address())
                && plugin.redirect(c"posix_memalign", allocate as *const ())
            {
                plugin.redirect(c"free", free as *const ());
            }
        }
    }
}

/// Gives all spare blocks back now, and the routines' working memory.
pub fn release_spare_blocks() {
    spare().blocks.clear();
    julia_kernels::release_memory();
}

/// Gives the system the pages that the C library holds free.
pub fn release_free_pages() {
    // SAFETY: it has no preconditions.
    unsafe { libc::malloc_trim(0) };
}

unsafe extern "C" fn allocate(result: *mut *mut c_void, alignment: usize, size: usize) -> c_int {
    // SAFETY: the caller keeps the contract of `posix_memalign`.
    unsafe {
        if size < SMALLEST || alignment > ALIGNMENT {
            return libc::posix_memalign(result, alignment, size);
        }
        if let Some(block) = spare().take(size) {
            *result = block.address as *mut c_void;
            std::mem::forget(block);
            return 0;
        }
        let mut code = libc::posix_memalign(result, ALIGNMENT, size);
        if code != 0 {
            release_spare_blocks();
            code = libc::posix_memalign(result, ALIGNMENT, size);
        }
        if code == 0 && size >= SMALLEST_WITH_HUGE_PAGES {
            libc::madvise(*result, size, libc::MADV_HUGEPAGE);
        }
        code
    }
}

unsafe extern "C" fn free(pointer: *mut c_void) {
    let address = pointer as usize;
    // SAFETY: the caller keeps the contract of `free`. Both functions accept null.
    let size = unsafe {
        let size =
            if address.is_multiple_of(ALIGNMENT) { libc::malloc_usable_size(pointer) } else { 0 };
        if size < SMALLEST {
            return libc::free(pointer);
        }
        size
    };
    let mut spare = spare();
    spare.blocks.push_back(Block { address, size, freed: Instant::now() });
    if !spare.is_watched {
        let watcher = thread::Builder::new().name("julia-xla memory".into());
        spare.is_watched = watcher.spawn(release_expired_blocks).is_ok();
    }
    if !spare.is_watched {
        spare.blocks.clear();
    }
}

fn release_expired_blocks() {
    loop {
        thread::sleep(LIFETIME / 4);
        let mut spare = spare();
        spare.blocks.retain(|block| block.freed.elapsed() < LIFETIME);
        if spare.blocks.is_empty() {
            spare.is_watched = false;
            return julia_kernels::release_memory();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(mebibytes: &[usize]) -> Spare {
        let block = |size: &usize| Block { address: 0, size: size << 20, freed: Instant::now() };
        Spare { blocks: mebibytes.iter().map(block).collect(), is_watched: false }
    }

    fn sizes(spare: &Spare) -> Vec<usize> {
        spare.blocks.iter().map(|block| block.size >> 20).collect()
    }

    #[test]
    fn a_block_is_reused_only_for_about_its_size() {
        let mut spare = holding(&[9, 16, 7]);
        assert_eq!(spare.take(8 << 20).unwrap().size, 9 << 20);
        assert!(spare.take(8 << 20).is_none());
        assert_eq!(sizes(&spare), [16, 7]);
    }

    #[test]
    fn a_new_block_pushes_out_as_much_as_it_needs() {
        let mut spare = holding(&[100, 200, 400]);
        assert!(spare.take(250 << 20).is_none());
        assert_eq!(sizes(&spare), [400]);
    }
}
