//! The large blocks that a heap takes from the system's allocator.

use std::alloc::{self, Layout};

/// Faulting in small pages costs more than most programs' work on them.
pub const SMALLEST_WITH_HUGE_PAGES: usize = 4 << 20;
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

/// Sizes that differ by less than an eighth share their blocks.
const STEPS: usize = 8;

/// The first word of a spare block. Its second leads to the next of its size.
pub const SPARE: usize = usize::MAX;

/// The blocks that the last collection has freed, by size. They are warm, unlike new ones. The heap
/// still owns them.
#[derive(Default)]
pub struct Spares(Option<Box<[usize; STEPS * (usize::BITS as usize + 1)]>>);

/// The size class of a large object, and the bytes of its block.
pub fn large_class(bytes: usize) -> (usize, usize) {
    let shift = (usize::BITS - bytes.leading_zeros()) as usize - 4;
    let steps = ((bytes - 1) >> shift) + 1;
    (STEPS * shift + steps, (steps << shift) + STAGGER)
}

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

    /// Frees it, and leaves it with no bytes.
    pub fn release(&mut self) {
        if let Some(layout) = layout(std::mem::take(&mut self.bytes)).filter(|it| it.size() > 0) {
            // SAFETY: it came from there with this layout.
            unsafe { alloc::dealloc(self.start as *mut u8, layout) }
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.release();
    }
}

impl Spares {
    /// The start of a block, or 0.
    pub fn take(&mut self, class: usize) -> usize {
        let Some(firsts) = &mut self.0 else { return 0 };
        let start = firsts[class];
        if start != 0 {
            // SAFETY: see `keep`.
            firsts[class] = unsafe { *((start + 8) as *const usize) };
        }
        start
    }

    /// # Safety
    /// The block is of a large object that is dead, and lasts as long as this list.
    pub unsafe fn keep(&mut self, block: &Block) {
        let class = large_class(block.bytes - STAGGER).0;
        let firsts = self.0.get_or_insert_with(|| Box::new([0; _]));
        // SAFETY: see above.
        unsafe { *(block.start as *mut [usize; 2]) = [SPARE, firsts[class]] };
        firsts[class] = block.start;
    }
}
