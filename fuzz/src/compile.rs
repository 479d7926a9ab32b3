//! Any text compiles to programs or to ordinary errors.
//!
//! libFuzzer's panic hook aborts before anything unwinds, so the compiler's own `catch_unwind`s
//! hide nothing. A program that fails the verifier is reported as an internal error.

#![no_main]

mod damage;

use julia_ir::{Mode, Source};
use julia_program::Program;
use julia_program::encoding::Encoded;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    // `include` would read whatever path a mutation spells.
    let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains("include")) else {
        return Corpus::Reject;
    };
    let mode = if text.len().is_multiple_of(4) { Mode::String } else { Mode::File };
    let compiled = julia_ir::compile(Source::new("case.jl", text), mode, None);
    for diagnostic in &compiled.diagnostics {
        assert!(damage::is_ordinary(&diagnostic.message), "{}", diagnostic.message);
    }
    for entry in &compiled.interface.entries {
        assert!(Program::decode(&entry.program.encode()).as_ref() == Some(&entry.program));
    }
    Corpus::Keep
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    // Changed bytes seldom get past the parser, so they have only a small share.
    let damaged = match str::from_utf8(&bytes[..size]) {
        Ok(text) if random.usize(..5) > 0 => damage::damage(text, &mut random),
        _ => return fuzzer_mutate(bytes, size, max_size),
    };
    let size = damaged.len().min(max_size);
    bytes[..size].copy_from_slice(&damaged.as_bytes()[..size]);
    size
});
