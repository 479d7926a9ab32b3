//! Memory that is needed next. A product with few rows would otherwise wait for its weights as long
//! as it works on them.

use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

use super::matrix::Matrix;

pub(super) const LINE_BYTES: usize = 64;

/// What is left of some runs of bytes, evenly apart. They are never read, so they may lie anywhere.
#[derive(Clone, Copy)]
pub(super) struct Upcoming {
    next: *const i8,
    end_of_run: *const i8,
    runs: usize,
    gap: usize,
    length: usize,
    /// The lines for each step.
    pace: usize,
}

impl Upcoming {
    pub(super) const NOTHING: Self = {
        let nowhere = std::ptr::null();
        Self { next: nowhere, end_of_run: nowhere, runs: 0, gap: 0, length: 0, pace: 0 }
    };

    pub(super) fn of<T: Copy>(block: Matrix<T>) -> Self {
        let block = if block.has_contiguous_rows() { block } else { block.transposed() };
        let (start, length) = (block.address(0, 0).cast(), block.columns() * size_of::<T>());
        let gap = block.address(1, 0).addr() - block.address(0, 0).addr();
        let (next, end_of_run) = (start_of_line(start), start.wrapping_add(length));
        Self { next, end_of_run, runs: block.rows(), gap, length, pace: 0 }
    }

    /// Fast enough to have come after this many calls of [`Self::fetch`].
    pub(super) fn within(self, steps: usize) -> Self {
        let lines = self.runs * (self.end_of_run.addr() - self.next.addr()).div_ceil(LINE_BYTES);
        Self { pace: lines.div_ceil(steps.max(1)), ..self }
    }

    #[inline(always)]
    pub(super) fn is_due(&self) -> bool {
        self.pace > 0
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self) {
        for _ in 0..self.pace {
            // SAFETY: a prefetch may have any address.
            unsafe { _mm_prefetch::<_MM_HINT_T1>(self.next) };
            self.next = self.next.wrapping_add(LINE_BYTES);
            if self.next >= self.end_of_run {
                self.runs -= 1;
                if self.runs == 0 {
                    return self.pace = 0;
                }
                self.end_of_run = self.end_of_run.wrapping_add(self.gap);
                self.next = start_of_line(self.end_of_run.wrapping_sub(self.length));
            }
        }
    }
}

#[inline(always)]
fn start_of_line(byte: *const i8) -> *const i8 {
    byte.map_addr(|address| address / LINE_BYTES * LINE_BYTES)
}
