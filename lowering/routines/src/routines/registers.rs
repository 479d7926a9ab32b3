//! The innermost product, whose sums for one strip and one panel stay in registers.

use std::arch::asm;
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

use super::epilogue::Epilogue;
use super::upcoming::{LINE_BYTES, Upcoming};
use super::vector::Vector;

pub(super) const STRIP_ROWS: usize = 6;
/// Between two fetches of what is upcoming.
pub(super) const TERMS_IN_A_STEP: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Write {
    Replace,
    Add,
}

impl Write {
    /// For a sum whose terms come in parts.
    pub(super) fn first(is_first: bool) -> Self {
        if is_first { Self::Replace } else { Self::Add }
    }
}

/// Some strips of one height, and some panels of one width.
pub(super) struct Operands<'a, T> {
    pub left: *const T,
    pub left_steps: [usize; 2],
    pub panel: *const T,
    /// Between panels, and between terms.
    pub panel_steps: [usize; 2],
    /// Gets the panels, packed and this far apart.
    pub copies: Option<(*mut T, usize)>,
    pub result: *mut T,
    pub result_step: usize,
    /// The first row and column, in the result and the epilogue.
    pub corner: [usize; 2],
    /// Of strips and of panels.
    pub counts: [usize; 2],
    pub columns: usize,
    pub terms: usize,
    pub write: Write,
    pub epilogue: Option<&'a Epilogue<'a, T>>,
}

/// The ways to read the factors. `PACKED` has constant steps, and so the fewest instructions.
const PACKED: u8 = 0;
const STRIDED: u8 = 1;
const COPYING: u8 = 2;

type Kernel<T> = unsafe fn(&Operands<T>, &mut Upcoming);

impl<T: Copy> Operands<'_, T> {
    /// # Safety
    /// Each pointer leads to a matrix of these sizes, and the panel's rows go on to the end of a
    /// vector.
    #[inline(always)]
    pub(super) unsafe fn multiply<V: Vector<Element = T>>(
        &self,
        rows: usize,
        upcoming: &mut Upcoming,
    ) {
        let is_whole = self.columns == V::PANEL && rows > STRIP_ROWS / 2;
        let is_packed = self.left_steps[1] == 1 && self.panel_steps[1] == V::PANEL;
        let kernel = match self.columns.div_ceil(V::LANES) {
            _ if self.copies.is_some() => whole::<V, COPYING>(rows),
            _ if is_whole && is_packed => whole::<V, PACKED>(rows),
            1 => strided::<V, 1>(rows),
            2 => strided::<V, 2>(rows),
            3 if V::PANEL > 2 * V::LANES => strided::<V, 3>(rows),
            4 if V::PANEL > 2 * V::LANES => strided::<V, 4>(rows),
            _ => unreachable!("the result is wider than a panel"),
        };
        // SAFETY: the caller's promise.
        unsafe { kernel(self, upcoming) }
    }
}

/// For a whole panel. One of several strips has over half of the most rows.
#[inline(always)]
fn whole<V: Vector, const ACCESS: u8>(rows: usize) -> Kernel<V::Element> {
    let by_height: &[Kernel<V::Element>; 3] = if V::PANEL == 2 * V::LANES {
        &[strips::<V, 4, 2, ACCESS>, strips::<V, 5, 2, ACCESS>, strips::<V, 6, 2, ACCESS>]
    } else {
        &[strips::<V, 4, 4, ACCESS>, strips::<V, 5, 4, ACCESS>, strips::<V, 6, 4, ACCESS>]
    };
    by_height[rows - 4]
}

#[inline(always)]
fn strided<V: Vector, const VECTORS: usize>(rows: usize) -> Kernel<V::Element> {
    let by_height: &[Kernel<V::Element>; STRIP_ROWS] = &[
        strips::<V, 1, VECTORS, STRIDED>,
        strips::<V, 2, VECTORS, STRIDED>,
        strips::<V, 3, VECTORS, STRIDED>,
        strips::<V, 4, VECTORS, STRIDED>,
        strips::<V, 5, VECTORS, STRIDED>,
        strips::<V, 6, VECTORS, STRIDED>,
    ];
    by_height[rows - 1]
}

/// # Safety
/// See [`Operands::multiply`].
unsafe fn strips<V: Vector, const ROWS: usize, const VECTORS: usize, const ACCESS: u8>(
    operands: &Operands<V::Element>,
    upcoming: &mut Upcoming,
) {
    V::enabled(
        #[inline(always)]
        || {
            for strip in 0..operands.counts[0] {
                for panel in 0..operands.counts[1] {
                    let [row, column] =
                        [operands.corner[0] + strip * ROWS, operands.corner[1] + panel * V::PANEL];
                    let result = operands.result.wrapping_add(row * operands.result_step + column);
                    prefetch::<V, ROWS, VECTORS>(result, operands.result_step);
                    if let Some(addend) = operands.epilogue.and_then(Epilogue::addend) {
                        prefetch::<V, ROWS, VECTORS>(
                            addend.address(row, column),
                            addend.steps()[0],
                        );
                    }
                    let mut sums = Sums::<V, ROWS, VECTORS, ACCESS>::new(operands, strip, panel);
                    // SAFETY: the caller's promise.
                    unsafe {
                        sums.add_all(operands.terms, upcoming);
                        // The same call, but with a constant width it has no branches.
                        match ACCESS != STRIDED || operands.columns == VECTORS * V::LANES {
                            true => sums.write(operands, result, [row, column], VECTORS * V::LANES),
                            false => sums.write(operands, result, [row, column], operands.columns),
                        }
                    }
                }
            }
        },
    );
}

#[inline(always)]
fn prefetch<V: Vector, const ROWS: usize, const VECTORS: usize>(
    start: *const V::Element,
    step: usize,
) {
    for row in 0..ROWS {
        for byte in (0..VECTORS * size_of::<V>()).step_by(LINE_BYTES) {
            let line = start.wrapping_add(row * step).wrapping_byte_add(byte);
            // SAFETY: a prefetch may have any address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(line.cast()) };
        }
    }
}

/// With the places of the next term.
struct Sums<V: Vector, const ROWS: usize, const VECTORS: usize, const ACCESS: u8> {
    sums: [[V; ROWS]; VECTORS],
    /// The first row and the fourth. An instruction can reach two more from each.
    left: [*const V::Element; 2],
    left_steps: [usize; 2],
    panel: *const V::Element,
    panel_step: usize,
    copy: *mut V::Element,
}

impl<V: Vector, const ROWS: usize, const VECTORS: usize, const ACCESS: u8>
    Sums<V, ROWS, VECTORS, ACCESS>
{
    #[inline(always)]
    fn new(operands: &Operands<V::Element>, strip: usize, panel: usize) -> Self {
        let &Operands { left_steps: [down, across], panel_steps: [gap, step], copies, .. } =
            operands;
        let left = operands.left.wrapping_add(strip * ROWS * down);
        Self {
            sums: [[V::zero(); ROWS]; VECTORS],
            left: [left, left.wrapping_add(3 * down)],
            left_steps: [down, if ACCESS == PACKED { 1 } else { across }],
            panel: operands.panel.wrapping_add(panel * gap),
            panel_step: if ACCESS == PACKED { V::PANEL } else { step },
            copy: copies.map(|(first, gap)| first.wrapping_add(panel * gap)).unwrap_or_default(),
        }
    }

    /// # Safety
    /// The factors have that many.
    #[inline(always)]
    unsafe fn add_all(&mut self, terms: usize, upcoming: &mut Upcoming) {
        let mut steps = 0..terms / TERMS_IN_A_STEP;
        // SAFETY: the caller's promise.
        unsafe {
            if upcoming.is_due() {
                // A copy can stay in registers.
                let mut own = *upcoming;
                for _ in &mut steps {
                    own.fetch();
                    self.add_terms::<TERMS_IN_A_STEP>();
                }
                *upcoming = own;
            }
            for _ in steps {
                self.add_terms::<TERMS_IN_A_STEP>();
            }
            for _ in 0..terms % TERMS_IN_A_STEP {
                self.add_terms::<1>();
            }
        }
    }

    /// # Safety
    /// The factors have that many more.
    #[inline(always)]
    unsafe fn add_terms<const COUNT: usize>(&mut self) {
        for term in 0..COUNT {
            let mut factors = [V::zero(); VECTORS];
            for (vector, factor) in factors.iter_mut().enumerate() {
                // SAFETY: the caller's promise.
                unsafe {
                    *factor = V::load(self.panel.add(vector * V::LANES), V::LANES);
                    if ACCESS == COPYING {
                        factor.store(self.copy.add(vector * V::LANES), V::LANES);
                    }
                }
            }
            for row in 0..ROWS {
                // SAFETY: likewise.
                let weight =
                    V::splat(unsafe { *self.left[row / 3].add(row % 3 * self.left_steps[0]) });
                for (sums, &factor) in self.sums.iter_mut().zip(&factors) {
                    // Otherwise LLVM mixes the terms, and runs out of registers.
                    sums[row] = weight.mul_add(factor, sums[row]).pinned();
                }
            }
            self.panel = self.panel.wrapping_add(self.panel_step);
            self.copy = self.copy.wrapping_add(V::PANEL);
            self.left = self.left.map(|it| it.wrapping_add(self.left_steps[1]));
            if ACCESS != PACKED || term + 1 == COUNT {
                self.left = self.left.map(opaque);
            }
        }
    }

    /// # Safety
    /// The result has that many columns.
    #[inline(always)]
    unsafe fn write(
        self,
        operands: &Operands<V::Element>,
        result: *mut V::Element,
        corner: [usize; 2],
        columns: usize,
    ) {
        let &Operands { result_step, write, epilogue, .. } = operands;
        for vector in 0..VECTORS {
            let column = vector * V::LANES;
            let lanes = if vector + 1 < VECTORS { V::LANES } else { columns - column };
            let place = |row: usize| result.wrapping_add(row * result_step + column);
            let mut sums = self.sums[vector];
            // SAFETY: the caller's promise.
            unsafe {
                if write == Write::Add {
                    for (row, sum) in sums.iter_mut().enumerate() {
                        *sum = sum.add(V::load(place(row), lanes));
                    }
                }
                if let Some(epilogue) = epilogue {
                    sums = epilogue.finish(sums, |row| corner[0] + row, corner[1] + column, lanes);
                }
                for (row, sum) in sums.iter().enumerate() {
                    sum.store(place(row), lanes);
                }
            }
        }
    }
}

/// Keeps LLVM from deriving an address for each row and term, for which it has no registers.
#[inline(always)]
fn opaque<T>(mut pointer: *const T) -> *const T {
    // SAFETY: it is no instruction.
    unsafe { asm!("/* {} */", inout(reg) pointer, options(nostack, preserves_flags)) };
    pointer
}
