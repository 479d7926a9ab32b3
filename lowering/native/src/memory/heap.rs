//! A mark-and-sweep heap, which frees everything when it is dropped.
//!
//! It is conservative: any word that points into an object keeps that alive. So machine code needs
//! no maps of its frames, and a box can pass for a `UInt64`. Objects never move.
//!
//! The word before an object is 0 while it is free. Otherwise it says whether the object is marked,
//! and how many of its first words may point to others.

use std::alloc::{self, Layout};
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::stack::saved_registers;

/// Small objects of one size share a chunk, which is aligned to its own size.
const CHUNK_BYTES: usize = 1 << 14;
pub const GRAIN: usize = 16;
const CLASSES: usize = 64;

/// The bytes of the largest object that shares a chunk.
pub const LARGEST_SMALL: usize = CLASSES * GRAIN - 8;

/// The least that is allocated between collections.
const LEAST_GROWTH: usize = 4 << 20;

/// Up to this much, the heap may grow by several times what was searched, so that marking is rare.
const MOST_EAGER_GROWTH: usize = 64 << 20;

const MARKED: usize = 1;
const IN_USE: usize = 2;

#[repr(C)]
pub struct Heap {
    /// For each size class, a free object or 0. Its first word leads to the next. Machine code takes
    /// from these lists itself.
    free: [usize; CLASSES],
    /// By address over `CHUNK_BYTES`: the bytes of each object in it, with its prefix.
    chunks: FxHashMap<usize, usize>,
    /// The same by address, for objects that are allocated alone.
    large: BTreeMap<usize, usize>,
    /// Empty chunks that wait to be used again.
    spare: Vec<usize>,
    held: usize,
    collects_at: usize,
}

/// The index of the free list for objects of this many bytes, unless they are large.
pub fn size_class(bytes: usize) -> Option<usize> {
    Some((bytes + 7) / GRAIN).filter(|&class| class < CLASSES)
}

/// What goes before an object with this many words that may point.
pub fn record_prefix(words: usize) -> usize {
    words << 2 | IN_USE
}

/// # Safety
/// The address is that of a word in a chunk, in a large object or on the stack.
unsafe fn word<'a>(address: usize) -> &'a mut usize {
    // SAFETY: see above.
    unsafe { &mut *std::ptr::with_exposed_provenance_mut(address) }
}

fn layout(bytes: usize, is_chunk: bool) -> Option<Layout> {
    Layout::from_size_align(bytes, if is_chunk { CHUNK_BYTES } else { GRAIN }).ok()
}

fn obtain(bytes: usize, is_chunk: bool) -> Option<usize> {
    // SAFETY: no size is zero.
    let address = unsafe { alloc::alloc_zeroed(layout(bytes, is_chunk)?) }.expose_provenance();
    (address != 0).then_some(address)
}

/// # Safety
/// `obtain` gave the address for the same arguments, and nothing uses it any more.
unsafe fn release(address: usize, bytes: usize, is_chunk: bool) {
    if let Some(layout) = layout(bytes, is_chunk) {
        // SAFETY: see above.
        unsafe { alloc::dealloc(std::ptr::with_exposed_provenance_mut(address), layout) }
    }
}

/// The address of each prefix in a chunk.
fn prefixes(chunk: usize, size: usize) -> impl DoubleEndedIterator<Item = usize> {
    (0..CHUNK_BYTES / size).map(move |index| chunk + index * size)
}

impl Heap {
    pub const FREE_LISTS: usize = std::mem::offset_of!(Self, free);

    pub fn new() -> Self {
        let (chunks, large, spare) = Default::default();
        Self { free: [0; CLASSES], chunks, large, spare, held: 0, collects_at: LEAST_GROWTH }
    }

    pub fn wants_collection(&self) -> bool {
        self.held > self.collects_at
    }

    /// How much may be allocated before the next collection.
    pub fn allowance(&self) -> usize {
        self.collects_at.saturating_sub(self.held)
    }

    /// Zeros, of which the first `pointers` words are searched for references. It never collects.
    pub fn allocate(&mut self, bytes: usize, pointers: usize) -> Option<usize> {
        let bytes = bytes.max(8);
        let object = match size_class(bytes) {
            Some(class) => {
                if self.free[class] == 0 {
                    self.add_chunk(class)?;
                }
                let object = self.free[class];
                // SAFETY: it is free, and has this many bytes.
                unsafe {
                    self.free[class] = *word(object);
                    std::ptr::with_exposed_provenance_mut::<u8>(object).write_bytes(0, bytes);
                }
                object
            }
            None => {
                let size = bytes.checked_add(8)?;
                let prefix = obtain(size, false)?;
                self.large.insert(prefix, size);
                self.held += size;
                prefix + 8
            }
        };
        // SAFETY: each object has a prefix.
        unsafe { *word(object - 8) = record_prefix(pointers) };
        Some(object)
    }

    fn add_chunk(&mut self, class: usize) -> Option<()> {
        let (chunk, size) =
            (self.spare.pop().or_else(|| obtain(CHUNK_BYTES, true))?, (class + 1) * GRAIN);
        self.chunks.insert(chunk / CHUNK_BYTES, size);
        self.held += CHUNK_BYTES;
        for prefix in prefixes(chunk, size).rev() {
            // SAFETY: an object has at least one word after its prefix.
            unsafe { (*word(prefix), *word(prefix + 8)) = (0, self.free[class]) };
            self.free[class] = prefix + 8;
        }
        Some(())
    }

    /// The prefix of the object that an address is in.
    fn find(&self, address: usize) -> Option<usize> {
        let chunk = address & !(CHUNK_BYTES - 1);
        if let Some(&size) = self.chunks.get(&(chunk / CHUNK_BYTES)) {
            let prefix = address - ((address - chunk) as u32 % size as u32) as usize;
            return (prefix + size <= chunk + CHUNK_BYTES).then_some(prefix);
        }
        let (&prefix, &size) = self.large.range(..=address).next_back()?;
        (address < prefix + size).then_some(prefix)
    }

    /// Frees what neither `roots`, the registers nor the stack up to `stack_top` lead to.
    ///
    /// # Safety
    /// The caller is on the stack that ends there, and uses no other object afterwards.
    #[inline(never)]
    pub unsafe fn collect(&mut self, roots: impl Iterator<Item = usize>, stack_top: usize) {
        let registers = saved_registers();
        let stack = (super::stack_pointer()..stack_top).step_by(8);
        // SAFETY: see above. Frames have gaps that nothing has written, hence the volatile read.
        let frames = stack
            .map(|at| unsafe { std::ptr::with_exposed_provenance::<usize>(at).read_volatile() });
        let mut pending = Vec::new();
        for root in roots.chain(registers).chain(frames) {
            self.mark(root, &mut pending);
        }
        while let Some(prefix) = pending.pop() {
            // SAFETY: the prefix says how many words follow it.
            for index in 1..=unsafe { *word(prefix) } >> 2 {
                self.mark(unsafe { *word(prefix + 8 * index) }, &mut pending);
            }
        }
        self.sweep(stack_top - super::stack_pointer());
    }

    fn mark(&self, address: usize, pending: &mut Vec<usize>) {
        // Most words that are no addresses are small integers.
        let may_point = address >= CHUNK_BYTES && address != super::nowhere();
        let Some(prefix) = may_point.then(|| self.find(address)).flatten() else {
            return;
        };
        // SAFETY: `find` gives prefixes.
        let state = unsafe { word(prefix) };
        if *state & (IN_USE | MARKED) == IN_USE {
            *state |= MARKED;
            pending.push(prefix);
        }
    }

    fn sweep(&mut self, stack_bytes: usize) {
        // SAFETY: each of these is a prefix.
        let survives = |prefix| unsafe {
            let is_marked = *word(prefix) & MARKED != 0;
            *word(prefix) = if is_marked { *word(prefix) & !MARKED } else { 0 };
            is_marked
        };
        let (free, spare, mut live) = (&mut self.free, &mut self.spare, 0);
        free.fill(0);
        self.chunks.retain(|&number, &mut size| {
            let chunk = number * CHUNK_BYTES;
            let (list, before) = (&mut free[size / GRAIN - 1], live);
            let rest = *list;
            for prefix in prefixes(chunk, size).rev() {
                if survives(prefix) {
                    live += size;
                } else {
                    // SAFETY: the object is free.
                    unsafe { *word(prefix + 8) = *list };
                    *list = prefix + 8;
                }
            }
            if live == before {
                *list = rest;
                spare.push(chunk);
            }
            live > before
        });
        // SAFETY: nothing leads to an object that has not survived.
        for (prefix, size) in self.large.extract_if(.., |&prefix, _| !survives(prefix)) {
            unsafe { release(prefix, size, false) };
        }
        let large: usize = self.large.values().sum();
        self.held = self.chunks.len() * CHUNK_BYTES + large;
        self.collects_at = self.held
            + (8 * live).clamp(LEAST_GROWTH, MOST_EAGER_GROWTH).max(live + large + stack_bytes);
        for chunk in self.spare.split_off(self.spare.len().min(self.allowance() / CHUNK_BYTES)) {
            // SAFETY: it is empty.
            unsafe { release(chunk, CHUNK_BYTES, true) };
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        let chunks = self
            .chunks
            .keys()
            .map(|number| number * CHUNK_BYTES)
            .chain(self.spare.iter().copied())
            .map(|chunk| (chunk, CHUNK_BYTES, true));
        let large = self.large.iter().map(|(&prefix, &size)| (prefix, size, false));
        // SAFETY: the run is over.
        chunks
            .chain(large)
            .for_each(|(address, bytes, is_chunk)| unsafe { release(address, bytes, is_chunk) });
    }
}
