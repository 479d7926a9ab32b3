//! Files as memory, and bytes as elements, so that weights reach the device without a copy.

use std::fs::File;
use std::io;
use std::ops::Range;

use julia_program::ElementType;
pub use memmap2::Mmap;
use memmap2::MmapOptions;

use crate::Plain;

/// Maps part of a file, for as short a time as possible.
pub fn map(file: &File, bytes: Range<usize>) -> io::Result<Mmap> {
    // Touching a page past the end would kill the process.
    if file.metadata()?.len() < bytes.end as u64 {
        return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the file is truncated"));
    }
    // SAFETY: nothing may write to the file while it is mapped. `save` renames and never writes in
    // place, and `Weights` asks the same of other programs.
    unsafe { MmapOptions::new().offset(bytes.start as u64).len(bytes.len()).map(file) }
}

/// `None` if the bytes are misaligned, or might not all be values.
pub fn as_elements<T: Plain>(bytes: &[u8]) -> Option<&[T]> {
    if T::TYPE == ElementType::Bool {
        return None;
    }
    // SAFETY: any bytes are a `Plain` but for `bool`.
    let (before, elements, after) = unsafe { bytes.align_to() };
    (before.is_empty() && after.is_empty()).then_some(elements)
}

pub fn as_bytes<T: Plain>(elements: &[T]) -> &[u8] {
    // SAFETY: a `Plain` has no padding.
    unsafe { std::slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}
