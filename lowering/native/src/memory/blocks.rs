//! The large blocks that a heap takes from the system's allocator.

use std::alloc::{self, Layout};

use rustc_hash::FxHashMap;

/// Faulting in small pages costs more than most programs' work on them.
const SMALLEST_WITH_HUGE_PAGES: usize = 4 << 20;
const PAGE_BYTES: usize = 4096;

/// A processor confuses the loads and stores of arrays that lie whole pages apart.
const STAGGER: usize = 320;

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Zeros,
    /// Each element is written before it is read.
    Any,
}

/// Dropping it frees it.
pub struct Block {
    pub start: usize,
    pub bytes: usize,
}

/// The blocks that the last collection has freed, by size. They are warm, unlike new ones.
#[derive(Default)]
pub struct Spares(FxHashMap<usize, Vec<Block>>);

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes, 16).ok()
}

impl Block {
    pub fn new(bytes: usize, contents: Contents) -> Option<Self> {
        let obtain = if contents == Contents::Zeros { alloc::alloc_zeroed } else { alloc::alloc };
        // SAFETY: no size is zero.
        let start = unsafe { obtain(layout(bytes)?) }.expose_provenance();
        if start != 0 && bytes >= SMALLEST_WITH_HUGE_PAGES {
            let first = start.next_multiple_of(PAGE_BYTES);
            // SAFETY: it is only advice, on pages of the block.
            unsafe { libc::madvise(first as *mut _, bytes - PAGE_BYTES, libc::MADV_HUGEPAGE) };
        }
        (start != 0).then(|| Self { start, bytes })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Some(layout) = layout(self.bytes) {
            // SAFETY: it came from there with this layout.
            unsafe { alloc::dealloc(self.start as *mut u8, layout) }
        }
    }
}

impl Spares {
    pub fn take(&mut self, wanted: usize, contents: Contents) -> Option<Block> {
        // Sizes that differ by less than an eighth share their blocks.
        let bytes =
            wanted.checked_next_multiple_of(1 << (wanted.ilog2() - 3))?.checked_add(STAGGER)?;
        let Some(block) = self.0.get_mut(&bytes).and_then(Vec::pop) else {
            if bytes >= SMALLEST_WITH_HUGE_PAGES {
                self.clear();
            }
            return Block::new(bytes, contents);
        };
        if contents == Contents::Zeros {
            // SAFETY: it has this many bytes.
            unsafe { libc::memset(block.start as *mut _, 0, wanted) };
        }
        Some(block)
    }

    pub fn keep(&mut self, block: Block) {
        self.0.entry(block.bytes).or_default().push(block);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
