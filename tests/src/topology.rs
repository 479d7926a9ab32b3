//! Puts a case through the compiler of a TPU.

use std::path::Path;

use julia_program::encoding::Encoded;
use julia_xla::__private::{Arguments, Entry};
use julia_xla::{Error, Topology};
use serde_json::Value as Json;

use crate::{case, recorded};

/// How an entry compiled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compilation {
    Plain,
    /// It needs `Float64` on the device.
    Emulated,
    /// Graph building has found its result, or Julia's exception.
    Needless,
}

/// Compiles each entry for the sizes of one recorded call: one that returns, if there is any.
pub fn compile_recorded(
    path: &Path,
    plain: &Topology,
    emulating: &Topology,
) -> Vec<(String, Result<Compilation, String>)> {
    let mut calls = recorded::calls(path).unwrap();
    let name = |call: &Json| call["function"].as_str().unwrap().to_owned();
    calls.sort_by_key(|call| (name(call), call["throws"].is_string()));
    calls.dedup_by_key(|call| name(call));

    let exports = calls.iter().map(name).collect();
    let entries = case::compile(path, Some(exports)).unwrap().interface.entries;
    let compile = |call: &Json| {
        let function =
            entries.iter().find(|it| it.name == name(call)).ok_or("it does not build")?;
        let entry = Entry::new(function.program.encode().leak(), "");
        match compile_call(&entry, call, plain, emulating) {
            Err(error) if call["throws"] == format!("{:?}", error.kind()) => {
                Ok(Compilation::Needless)
            }
            outcome => outcome.map_err(|error| error.to_string()),
        }
    };
    calls.iter().map(|call| (name(call), compile(call))).collect()
}

fn compile_call(
    entry: &Entry,
    call: &Json,
    plain: &Topology,
    emulating: &Topology,
) -> Result<Compilation, Error> {
    let values = recorded::arguments(call);
    let compile = |topology| {
        let mut arguments = Arguments::default();
        arguments.values(&values);
        entry.compile_for(topology, arguments)
    };
    match compile(plain) {
        Ok(compiled) if compiled.size_in_bytes() == 0 => Ok(Compilation::Needless),
        Ok(_) => Ok(Compilation::Plain),
        Err(error) if error.message() == julia_lowering::NO_FLOAT64 => {
            compile(emulating).map(|_| Compilation::Emulated)
        }
        Err(error) => Err(error),
    }
}
