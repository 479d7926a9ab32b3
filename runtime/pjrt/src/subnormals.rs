//! Keeps XLA from flushing subnormal numbers to zero on the CPU, which no option of its own does.
//!
//! It sets the processor's flush bits when one of its threads starts, and around a run on any other
//! thread, after which it restores them. Each time it goes on to set the rounding mode. So its
//! `fesetround` leads here, and clears the bits again.

use std::ffi::{c_int, c_void};

use super::library::Library;

/// XLA also tells LLVM that the bits are set, in the functions for loops and reductions. LLVM then
/// folds subnormal constants to zero, and takes `abs(x) < floatmin` for `x == 0`. These are the
/// place and the code, in the pinned plugin's `CreateCpuFunction`, that add the attribute
/// `denormal-fp-math`, and the same with its name one letter short, which LLVM ignores.
#[cfg(target_arch = "x86_64")]
const ATTRIBUTE: (u64, [u8; 19], [u8; 19]) = (
    0x7fc_6cd7,
    *b"\xba\x10\0\0\0\x41\xb8\x0d\0\0\0\x48\x89\xdf\xe8\x16\xe8\xdb\x01",
    *b"\xba\x0f\0\0\0\x41\xb8\x0d\0\0\0\x48\x89\xdf\xe8\x16\xe8\xdb\x01",
);
#[cfg(target_arch = "aarch64")]
const ATTRIBUTE: (u64, [u8; 12], [u8; 12]) = (
    0x484_2c40,
    *b"\x02\x02\x80\x52\xa4\x01\x80\x52\x99\x41\x69\x94",
    *b"\xe2\x01\x80\x52\xa4\x01\x80\x52\x99\x41\x69\x94",
);

unsafe extern "C" {
    fn fesetround(mode: c_int) -> c_int;
}

/// # Safety
/// `address` must be in a library of XLA that is never unloaded, and that no thread is running.
pub(super) unsafe fn keep_in(address: *const c_void) {
    extern "C" fn set_rounding(mode: c_int) -> c_int {
        keep_subnormals_on_this_thread();
        // SAFETY: it takes any number.
        unsafe { fesetround(mode) }
    }

    // SAFETY: the caller's promise. Both replacements do what their originals did.
    unsafe {
        let Some(library) = Library::holding(address) else { return };
        library.redirect(c"fesetround", set_rounding as *const ());
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        library.replace_code(ATTRIBUTE.0, ATTRIBUTE.1, ATTRIBUTE.2);
    }
}

/// The same for the XLA that the `xla` crate links, before its first client is made.
pub fn keep_subnormals_in_linked_xla() {
    // SAFETY: a linked library is never unloaded. It is not the pinned plugin, so its code stays.
    unsafe {
        keep_in(libc::dlsym(libc::RTLD_DEFAULT, c"_ZN3tsl4port14ScopedSetRoundC1Ei".as_ptr()))
    }
}

/// A thread starts with the bits of the one that made it, which the user may have set.
pub fn keep_subnormals_on_this_thread() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: Rust takes these bits to be clear.
    unsafe {
        const FLUSH_BITS: u32 = 1 << 15 | 1 << 6;
        let mut control = 0_u32;
        std::arch::asm!("stmxcsr [{}]", in(reg) &mut control, options(nostack));
        if control & FLUSH_BITS != 0 {
            std::arch::asm!("ldmxcsr [{}]", in(reg) &(control & !FLUSH_BITS), options(nostack));
        }
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: Rust takes this bit to be clear.
    unsafe {
        const FLUSH_BIT: u64 = 1 << 24;
        let control: u64;
        std::arch::asm!("mrs {}, fpcr", out(reg) control, options(nostack));
        std::arch::asm!("msr fpcr, {}", in(reg) control & !FLUSH_BIT, options(nostack));
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use std::arch::asm;

    use julia_xla::julia;

    julia! {
        function third(x::Float64)
            x / 3 + 1e-300 * 1e-20
        end
    }

    /// Without the flags that tell which exceptions have occurred.
    fn control() -> u32 {
        let mut control = 0_u32;
        // SAFETY: it only writes the variable.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut control) };
        control & !0x3f
    }

    #[test]
    fn the_callers_thread_keeps_its_own_state_which_changes_no_answer() {
        let (plain, expected) = (control(), (6e-320_f64 / 3. + 1e-300 * 1e-20).to_bits());
        for state in [plain | 0x8040, plain | 0x8000, plain] {
            // SAFETY: this thread computes nothing with floats meanwhile.
            unsafe { asm!("ldmxcsr [{}]", in(reg) &state) };
            assert_eq!((third(6e-320).unwrap().to_bits(), control()), (expected, state));
        }
    }
}
