//! Parses the prelude once, so that no expansion has to.

use std::path::PathBuf;
use std::{env, fs, thread};

use julia_syntax::library::Library;
use julia_syntax::span::FileId;

macro_rules! libraries {
    ($($name:ident $(+ $reexport:ident)*: [$($file:literal),* $(,)?]),* $(,)?) => {
        &[$((stringify!($name), &[$(include_str!(concat!("../../prelude/", $file, ".jl"))),*])),*]
    };
}

const LIBRARIES: &[(&str, &[&str])] = include!("src/world/libraries.rs");

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    // Files are numbered as `Sources::default` does.
    let mut ids = (0..).map(FileId);
    thread::scope(|scope| {
        for (name, texts) in LIBRARIES {
            let files: Vec<_> = texts.iter().zip(&mut ids).map(|(&text, id)| (id, text)).collect();
            let path = folder.join(name);
            scope.spawn(move || match Library::compile(&files) {
                Ok(bytes) => fs::write(path, bytes).expect("Cargo's folder takes files"),
                Err(fault) => println!("cargo::error={name}: {fault}"),
            });
        }
    });
}
