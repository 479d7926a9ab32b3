//! Changes a loaded library: where its calls to a C function lead, and single instructions.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{mem, slice};

use libc::{
    Elf64_Ehdr, Elf64_Phdr, Elf64_Sym, PF_W, PF_X, PROT_EXEC, PROT_READ, PROT_WRITE, PT_DYNAMIC,
    PT_GNU_RELRO, PT_LOAD,
};

const DT_PLTRELSZ: u64 = 2;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_JMPREL: u64 = 23;

#[repr(C)]
struct Relocation {
    offset: u64,
    /// The symbol's number is in the upper half.
    info: u64,
    addend: i64,
}

pub(super) struct Library {
    base: *mut c_void,
    segments: &'static [Elf64_Phdr],
}

impl Library {
    /// # Safety
    /// `address` must be in a library that is never unloaded.
    pub(super) unsafe fn holding(address: *const c_void) -> Option<Self> {
        // SAFETY: the loader has checked and mapped the headers.
        unsafe {
            let mut found = mem::zeroed::<libc::Dl_info>();
            (libc::dladdr(address, &mut found) != 0).then_some(())?;
            let base = found.dli_fbase;
            let header = &*base.cast::<Elf64_Ehdr>();
            let first = base.byte_add(header.e_phoff as usize).cast();
            let library =
                Self { base, segments: slice::from_raw_parts(first, header.e_phnum.into()) };
            (library.segments_of(PT_LOAD).next()?.p_vaddr == 0).then_some(library)
        }
    }

    /// Where it keeps the address of the function that it imports by this name.
    pub(super) fn slot(&self, name: &CStr) -> Option<Slot> {
        let dynamic = self.segments_of(PT_DYNAMIC).find(|segment| segment.p_flags & PF_W != 0)?;
        // SAFETY: the loader has checked and mapped all these tables. It has also made the
        // addresses in a writable dynamic section absolute.
        unsafe {
            let entries: &[[u64; 2]] = slice::from_raw_parts(
                self.at(dynamic.p_vaddr).cast(),
                dynamic.p_memsz as usize / 16,
            );
            let entry = |tag| Some(entries.iter().find(|entry| entry[0] == tag)?[1] as usize);
            let (symbols, names) = (entry(DT_SYMTAB)? as *const Elf64_Sym, entry(DT_STRTAB)?);
            let count = entry(DT_PLTRELSZ)? / size_of::<Relocation>();
            let relocations = slice::from_raw_parts(entry(DT_JMPREL)? as *const Relocation, count);
            let offset = (relocations.iter())
                .find(|relocation| {
                    let symbol = &*symbols.add((relocation.info >> 32) as usize);
                    CStr::from_ptr((names + symbol.st_name as usize) as *const c_char) == name
                })?
                .offset;
            // The loader protects only whole pages.
            let page_end = (offset + 1).next_multiple_of(page_bytes() as u64);
            let is_protected = self
                .segments_of(PT_GNU_RELRO)
                .any(|it| it.p_vaddr <= offset && page_end <= it.p_vaddr + it.p_memsz);
            Some(Slot { address: AtomicUsize::from_ptr(self.at(offset).cast()), is_protected })
        }
    }

    /// Does nothing unless the code at `offset` is `old`.
    ///
    /// # Safety
    /// `new` must be valid in the place of `old`, and no thread may be running the library.
    pub(super) unsafe fn replace_code<const N: usize>(
        &self,
        offset: u64,
        old: [u8; N],
        new: [u8; N],
    ) {
        let is_code = self.segments_of(PT_LOAD).any(|it| {
            it.p_flags & PF_X != 0
                && it.p_vaddr <= offset
                && offset + N as u64 <= it.p_vaddr + it.p_filesz
        });
        let code = self.at(offset).cast::<[u8; N]>();
        // SAFETY: the bytes are mapped, and the caller's promise. Asking for both rights at once
        // means that a system which refuses leaves the code as it was.
        unsafe {
            if is_code && code.read() == old {
                unprotected(code, PROT_READ | PROT_EXEC, || code.write(new));
            }
        }
    }

    fn segments_of(&self, kind: u32) -> impl Iterator<Item = &'static Elf64_Phdr> + use<> {
        self.segments.iter().filter(move |segment| segment.p_type == kind)
    }

    fn at(&self, offset: u64) -> *mut c_void {
        self.base.wrapping_byte_add(offset as usize)
    }
}

pub(super) struct Slot {
    address: &'static AtomicUsize,
    is_protected: bool,
}

impl Slot {
    /// It holds for this library alone.
    ///
    /// # Safety
    /// `function` must do all that the library needs of the imported function.
    pub(super) unsafe fn redirect(&self, function: *const ()) {
        let store = || self.address.store(function as usize, Ordering::SeqCst);
        match self.is_protected {
            // SAFETY: the loader has left its page read-only.
            true => unsafe { unprotected(self.address.as_ptr(), PROT_READ, store) },
            false => store(),
        }
    }
}

/// Runs `write` while `place` can be written to, if the system allows that.
///
/// # Safety
/// The pages of `place` must be mapped with `protection`.
unsafe fn unprotected<T>(place: *mut T, protection: c_int, write: impl FnOnce()) {
    let before = place.addr() % page_bytes();
    let (pages, bytes) = (place.wrapping_byte_sub(before).cast(), before + size_of::<T>());
    // SAFETY: the caller's promise.
    unsafe {
        if libc::mprotect(pages, bytes, protection | PROT_WRITE) == 0 {
            write();
            libc::mprotect(pages, bytes, protection);
        }
    }
}

fn page_bytes() -> usize {
    // SAFETY: it has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}
