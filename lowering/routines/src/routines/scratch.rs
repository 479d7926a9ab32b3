//! Working memory, kept between routines since fresh pages cost as much as the work on them.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::{mem, slice};

use super::Outcome;
use super::matrix::MatrixMut;
use super::vector::Float;
use crate::OutOfMemory;

const LINE_BYTES: usize = size_of::<Line>();
const MOST_KEPT_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u8; 64]);

/// What is not in use, with the thread in whose cache it may still be.
type Kept = Vec<(ThreadId, Vec<Line>)>;

fn kept() -> MutexGuard<'static, Kept> {
    static KEPT: Mutex<Kept> = Mutex::new(Vec::new());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn release() {
    kept().clear();
}

fn take(thread: ThreadId) -> Option<Vec<Line>> {
    let mut kept = kept();
    let own = kept.iter().position(|it| it.0 == thread);
    let position = own.or(kept.len().checked_sub(1))?;
    Some(kept.swap_remove(position).1)
}

/// Lends matrices of these sizes, which hold anything.
pub(super) fn with<T: Float, const N: usize>(
    sizes: [[usize; 2]; N],
    work: impl FnOnce([MatrixMut<T>; N]),
) -> Outcome {
    let needed = sizes.iter().map(|&[rows, columns]| rows * lines_in_row::<T>(columns)).sum();
    let thread = thread::current().id();
    let mut lines = take(thread).unwrap_or_default();
    if lines.len() < needed {
        lines = Vec::new();
        lines.try_reserve_exact(needed).map_err(|_| OutOfMemory)?;
        lines.resize(needed, Line([0; LINE_BYTES]));
    }
    let per_line = LINE_BYTES / size_of::<T>();
    // SAFETY: the lines are aligned and initialised, and any bits are a float.
    let mut rest =
        unsafe { slice::from_raw_parts_mut(lines.as_mut_ptr().cast(), needed * per_line) };
    work(sizes.map(|[rows, columns]| {
        let (step, elements);
        step = lines_in_row::<T>(columns) * per_line;
        (elements, rest) = mem::take(&mut rest).split_at_mut(rows * step);
        MatrixMut::new(elements, [rows, columns], step)
    }));
    if lines.len() * LINE_BYTES <= MOST_KEPT_BYTES {
        kept().push((thread, lines));
    }
    Ok(())
}

/// Long rows get an odd number, or they would all compete for the same few places in the cache.
fn lines_in_row<T>(columns: usize) -> usize {
    let lines = (columns * size_of::<T>()).div_ceil(LINE_BYTES);
    if lines > 4 { lines | 1 } else { lines }
}
