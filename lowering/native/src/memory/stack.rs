//! The stack that host code runs on, whose depth does not depend on the calling thread's.

use std::cell::Cell;
use std::ops::Range;

use corosensei::stack::{DefaultStack, Stack};

/// Only the pages that a run touches cost memory.
const STACK_BYTES: usize = 72 << 20;

/// Kept for the frame that notices an overflow, and for what it calls: streams, and the device.
const RESERVED_BYTES: usize = 8 << 20;

thread_local!(static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) });

/// `work` gets the addresses that its frames may take.
pub fn on_own_stack<T>(work: impl FnOnce(Range<usize>) -> T) -> std::io::Result<T> {
    let spare = SPARE.try_with(Cell::take).ok().flatten();
    let mut stack = spare.map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)?;
    let room = stack.limit().get() + RESERVED_BYTES..stack.base().get();
    let result = corosensei::on_stack(&mut stack, || work(room));
    let _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    Ok(result)
}

/// An address in the caller's frame, or just below it.
#[inline(never)]
pub fn stack_pointer() -> usize {
    let local = 0_usize;
    std::hint::black_box(&raw const local).addr()
}

/// The registers that a caller may keep references in.
#[inline(always)]
pub(super) fn saved_registers() -> [usize; 11] {
    let mut words = [0; 11];
    let target = words.as_mut_ptr();
    // SAFETY: it writes within `words`, and changes no register.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12",
            "mov [rax + 24], r13", "mov [rax + 32], r14", "mov [rax + 40], r15",
            in("rax") target, options(nostack),
        );
    }
    // SAFETY: likewise.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]", "stp x27, x28, [x0, 64]", "str x29, [x0, 80]",
            in("x0") target, options(nostack),
        );
    }
    words
}

/// Reads a word that Rust may not, since frames have gaps that nothing has written.
///
/// # Safety
/// The address is mapped.
#[inline(always)]
pub(super) unsafe fn word_at(address: usize) -> usize {
    let word;
    // SAFETY: see above.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("mov {}, [{}]", lateout(reg) word, in(reg) address, options(nostack, readonly, preserves_flags));
    }
    // SAFETY: likewise.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("ldr {}, [{}]", lateout(reg) word, in(reg) address, options(nostack, readonly, preserves_flags));
    }
    word
}
