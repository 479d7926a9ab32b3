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
const DT_RELA: u64 = 7;
const DT_RELASZ: u64 = 8;
const DT_JMPREL: u64 = 23;
const DT_RELACOUNT: u64 = 0x6fff_fff9;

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

    /// Sends its calls of the function that it imports by this name to `function`. Gives whether
    /// there are any.
    ///
    /// # Safety
    /// `function` must do all that the library needs of the imported one.
    pub(super) unsafe fn redirect(&self, name: &CStr, function: *const ()) -> bool {
        let slots = self.slots(name).unwrap_or_default();
        for &offset in &slots {
            // The loader protects only whole pages.
            let page_end = (offset + 1).next_multiple_of(page_bytes() as u64);
            let protects =
                |it: &Elf64_Phdr| it.p_vaddr <= offset && page_end <= it.p_vaddr + it.p_memsz;
            let slot = self.at(offset).cast();
            // SAFETY: the loader has written an address there, and the caller's promise.
            unsafe {
                let store =
                    || AtomicUsize::from_ptr(slot).store(function as usize, Ordering::SeqCst);
                match self.segments_of(PT_GNU_RELRO).any(protects) {
                    true => unprotected(slot, PROT_READ, store),
                    false => store(),
                }
            }
        }
        !slots.is_empty()
    }

    /// Where it keeps the address of an imported function.
    fn slots(&self, name: &CStr) -> Option<Vec<u64>> {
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
            let table = |start, bytes| {
                let count = entry(bytes)? / size_of::<Relocation>();
                Some(slice::from_raw_parts(entry(start)? as *const Relocation, count))
            };
            // The first ones have no symbol.
            let others =
                table(DT_RELA, DT_RELASZ).and_then(|it| it.get(entry(DT_RELACOUNT).unwrap_or(0)..));
            let relocations =
                [table(DT_JMPREL, DT_PLTRELSZ), others].into_iter().flatten().flatten();
            let is_named = |relocation: &&Relocation| {
                let symbol = &*symbols.add((relocation.info >> 32) as usize);
                CStr::from_ptr((names + symbol.st_name as usize) as *const c_char) == name
            };
            Some(relocations.filter(is_named).map(|relocation| relocation.offset).collect())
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
