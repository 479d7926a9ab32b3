//! Arrays on the heap. Each is a header, whose elements follow it until it is resized.

use std::borrow::Cow;
use std::ptr::with_exposed_provenance_mut;

use super::{Contents, Heap};

/// Its sizes follow it, unless it is a vector.
#[repr(C)]
pub struct Header {
    pub length: usize,
    /// The address of the first element.
    pub data: usize,
    /// How many elements fit from there on.
    pub capacity: usize,
    /// Where the room for elements starts. It keeps that alive, and tells storages apart.
    pub storage: usize,
    /// Of an element, in bytes.
    pub width: u8,
    pub has_references: bool,
    pub rank: u16,
}

/// With these bytes, even an empty storage has an address of its own.
pub const LEAST_STORAGE: usize = 8;

/// Enough for a header with the sizes of any rank.
const NOWHERE_WORDS: usize = size_of::<Header>() / 8 + (1 << 16);

/// It is never written to. Being mutable keeps its zeros out of the program's file.
static mut NOWHERE: [usize; NOWHERE_WORDS] = [0; NOWHERE_WORDS];

/// What an undefined reference points to. It reads as an empty array, or as a cell of zero.
pub fn nowhere() -> usize {
    (&raw const NOWHERE).expose_provenance()
}

/// An array that is alive, or `nowhere`. Its methods stay within its storage.
#[derive(Clone, Copy)]
pub struct Array(usize);

/// `None` if it overflows. An empty array's other sizes still get multiplied together.
fn count(sizes: &[usize]) -> Option<usize> {
    let most = sizes.iter().try_fold(1_usize, |product, &size| product.checked_mul(size.max(1)))?;
    (most < 1 << 48).then(|| sizes.iter().product())
}

impl Array {
    /// # Safety
    /// The address is 0, `nowhere`, or that of a header, which lives while the result is used.
    pub unsafe fn at(address: u64) -> Self {
        Self(if address == 0 { nowhere() } else { address as usize })
    }

    pub fn address(self) -> u64 {
        self.0 as u64
    }

    pub fn is_undefined(self) -> bool {
        self.0 == nowhere()
    }

    /// A header with room for `bytes` after it, and the address of that room.
    fn new(
        heap: &mut Heap,
        sizes: &[usize],
        bytes: usize,
        is_searched: bool,
        contents: Contents,
    ) -> Option<(Self, usize)> {
        let kept = if sizes.len() == 1 { &[] } else { sizes };
        let own = size_of::<Header>() + 8 * kept.len();
        let array = Self(heap.allocate(
            own + bytes,
            (own + if is_searched { bytes } else { 0 }) / 8,
            contents,
        )?);
        let target = with_exposed_provenance_mut::<usize>(array.0 + size_of::<Header>());
        // SAFETY: there is room for the sizes.
        unsafe { target.copy_from(kept.as_ptr(), kept.len()) };
        Some((array, array.0 + own))
    }

    pub fn bytes_needed(sizes: &[usize], width: usize) -> Option<usize> {
        Some(count(sizes)? * width)
    }

    pub fn allocate(
        heap: &mut Heap,
        sizes: &[usize],
        width: usize,
        has_references: bool,
        contents: Contents,
    ) -> Option<Self> {
        let length = count(sizes)?;
        let (array, data) =
            Self::new(heap, sizes, (length * width).max(LEAST_STORAGE), has_references, contents)?;
        let (width, rank) = (width as u8, sizes.len() as u16);
        array.set(Header {
            length,
            data,
            capacity: length,
            storage: data,
            width,
            has_references,
            rank,
        });
        Some(array)
    }

    /// The sizes must have as many elements.
    pub fn reshaped(self, heap: &mut Heap, sizes: &[usize]) -> Option<Self> {
        let length = count(sizes).filter(|&length| length == self.len())?;
        let (array, _) = Self::new(heap, sizes, 0, false, Contents::Any)?;
        array.set(Header { capacity: length, rank: sizes.len() as u16, ..self.header() });
        Some(array)
    }

    pub fn share_storage_of(self, other: Self) {
        if self.len() == other.len() && self.width() == other.width() {
            let Header { data, storage, .. } = other.header();
            self.set(Header { data, storage, capacity: self.len(), ..self.header() });
        }
    }

    pub fn header(self) -> Header {
        // SAFETY: see `at`.
        unsafe { with_exposed_provenance_mut::<Header>(self.0).read() }
    }

    fn set(self, header: Header) {
        if !self.is_undefined() {
            // SAFETY: see `at`.
            unsafe { with_exposed_provenance_mut::<Header>(self.0).write(header) }
        }
    }

    pub fn len(self) -> usize {
        self.header().length
    }

    pub fn width(self) -> usize {
        self.header().width.into()
    }

    /// Zeros if it is undefined.
    pub fn sizes(self, rank: usize) -> Vec<usize> {
        let first = with_exposed_provenance_mut::<usize>(self.0 + size_of::<Header>());
        let own = usize::from(self.header().rank);
        // SAFETY: the header has that many.
        let size = |at| if at < own { unsafe { first.add(at).read() } } else { 0 };
        if rank == 1 { vec![self.len()] } else { (0..rank).map(size).collect() }
    }

    pub fn own_sizes(self) -> Vec<usize> {
        self.sizes(self.header().rank.into())
    }

    /// The address of an element, or null if there is none.
    pub fn element(self, position: usize) -> *mut u8 {
        let Header { length, data, width, .. } = self.header();
        with_exposed_provenance_mut(if position < length {
            data + position * usize::from(width)
        } else {
            0
        })
    }

    /// The first word of an element, or 0.
    pub fn get(self, position: usize) -> u64 {
        let (source, mut bits) = (self.element(position), [0; 8]);
        if !source.is_null() {
            // SAFETY: an element has this many bytes.
            unsafe { source.copy_to(bits.as_mut_ptr(), self.width().min(8)) };
        }
        u64::from_le_bytes(bits)
    }

    /// Clears the rest of a wider element.
    pub fn put(self, position: usize, bits: u64) {
        let target = self.element(position);
        if !target.is_null() {
            // SAFETY: an element has this many bytes, which is at most 16.
            unsafe { target.copy_from(u128::from(bits).to_le_bytes().as_ptr(), self.width()) };
        }
    }

    /// Visits the first word of one element for each item, as far as there are elements.
    pub fn each_word<T>(
        self,
        start: usize,
        stride: usize,
        items: &mut [T],
        visit: impl Fn(&mut T, u64, &mut u64),
    ) {
        let (Header { length, data, width, .. }, mut at) = (self.header(), 0);
        while at < items.len() && start + at * stride < length {
            let position = start + at * stride;
            if width >= 8 {
                // SAFETY: it is an element.
                visit(&mut items[at], at as u64, unsafe {
                    &mut *((data + position * width as usize) as *mut u64)
                });
            } else {
                let mut word = self.get(position);
                visit(&mut items[at], at as u64, &mut word);
                self.put(position, word);
            }
            at += 1;
        }
    }

    /// Adds the elements of a vector of bytes.
    pub fn append_to(self, text: &mut Vec<u8>) {
        // SAFETY: they are copied at once.
        text.extend_from_slice(&unsafe { self.bytes(1) });
    }

    pub fn to_bytes(self, width: usize) -> Vec<u8> {
        // SAFETY: likewise.
        unsafe { self.bytes(width) }.into_owned()
    }

    /// Its elements, at `width` bytes each.
    ///
    /// # Safety
    /// Nothing changes or frees it while they are borrowed.
    pub unsafe fn bytes<'a>(self, width: usize) -> Cow<'a, [u8]> {
        if width != self.width() || self.len() == 0 {
            let element = |position| self.get(position).to_le_bytes().into_iter().take(width);
            return (0..self.len()).flat_map(element).collect();
        }
        // SAFETY: these are its elements.
        unsafe { std::slice::from_raw_parts(self.element(0), self.len() * width) }.into()
    }

    /// The inverse of `to_bytes`.
    pub fn fill(self, bytes: &[u8], width: usize) {
        if width == self.width() && bytes.len() == self.len() * width && !bytes.is_empty() {
            // SAFETY: it has this many bytes.
            return unsafe { self.element(0).copy_from(bytes.as_ptr(), bytes.len()) };
        }
        for (position, element) in bytes.chunks(width).enumerate() {
            self.put(position, element.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        }
    }

    /// The first word of each element. Those of wider elements are gathered in `copy`.
    ///
    /// # Safety
    /// The array is neither written to nor freed while the result is used.
    pub unsafe fn words(self, copy: &mut Vec<u64>) -> &[u64] {
        let Header { length, data, width, .. } = self.header();
        if width == 8 && length > 0 {
            // SAFETY: these are its elements.
            return unsafe {
                std::slice::from_raw_parts(with_exposed_provenance_mut(data), length)
            };
        }
        copy.extend((0..length).map(|position| self.get(position)));
        copy
    }

    pub fn fill_words(self, words: &[u64]) {
        let Header { length, data, width, .. } = self.header();
        if width == 8 && length == words.len() {
            // SAFETY: it has this many words.
            return unsafe { words.as_ptr().copy_to(with_exposed_provenance_mut(data), length) };
        }
        words.iter().enumerate().for_each(|(position, &bits)| self.put(position, bits));
    }

    /// Copies as many of `count` elements as both have. They may overlap.
    pub fn take(self, start: usize, source: Self, source_start: usize, count: usize) {
        // SAFETY: see `at`.
        let (to, from) = unsafe { (&*(self.0 as *const Header), &*(source.0 as *const Header)) };
        if start >= to.length || source_start >= from.length || to.width != from.width {
            return;
        }
        let (count, width) =
            (count.min(to.length - start).min(from.length - source_start), to.width as usize);
        let (target, origin) = (to.data + start * width, from.data + source_start * width);
        if target != origin {
            // SAFETY: both have these elements.
            unsafe { libc::memmove(target as *mut _, origin as *const _, count * width) };
        }
    }

    /// How many elements fit before the first, and after the last.
    fn spare(self) -> [usize; 2] {
        let Header { data, storage, capacity, length, .. } = self.header();
        [(data - storage) / self.width().max(1), capacity - length]
    }

    /// A new storage keeps the room at the other end, or else growing at both would copy each time.
    /// If there is more of it than elements, a queue has left it behind.
    fn kept_room(self, at_front: bool) -> usize {
        let spare = self.spare()[usize::from(at_front)];
        if spare < self.len() { spare } else { 0 }
    }

    /// The bytes of the new storage that a vector needs for this length, or 0.
    pub fn growth(self, length: usize, at_front: bool) -> usize {
        if length <= self.len() + self.spare()[usize::from(!at_front)] {
            return 0;
        }
        let room = length.max(2 * self.len()).max(8).saturating_add(self.kept_room(at_front));
        room.saturating_mul(self.width())
    }

    pub fn resize(self, heap: &mut Heap, length: usize, at_front: bool) -> Option<()> {
        let (mut header, width, bytes) =
            (self.header(), self.width(), self.growth(length, at_front));
        if bytes > 0 {
            count(&[length])?;
            let storage = heap.allocate(
                bytes,
                if header.has_references { bytes / 8 } else { 0 },
                Contents::Zeros,
            )?;
            let kept = self.kept_room(at_front);
            let front = if at_front { bytes / width - header.length - kept } else { kept };
            let data = storage + front * width;
            let source = with_exposed_provenance_mut::<u8>(header.data);
            // SAFETY: the new storage is larger than the old.
            unsafe { source.copy_to(with_exposed_provenance_mut(data), header.length * width) };
            header = Header { storage, data, capacity: bytes / width - front, ..header };
        }
        if at_front {
            header.data = header.data + header.length * width - length * width;
            header.capacity = header.capacity + length - header.length;
        }
        self.set(Header { length, ..header });
        Some(())
    }
}
