//! Judges one case.

use std::path::{Path, PathBuf};

use julia_ir::{Compiled, Form, Interface, Mode};
use julia_program::encoding::Encoded;
use julia_xla::__private::{Engine, Entry, TopLevel, Value};
use julia_xla::ndarray::Axis;
use julia_xla::{Mesh, Pass};
use serde_json::Value as Json;

use crate::recorded::{self, flatten};

/// The programs in the folders of `root`, in order.
pub fn cases_under(root: &Path) -> Vec<PathBuf> {
    let entries =
        |folder| std::fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    let files = entries(root.to_owned()).flat_map(entries);
    let mut cases: Vec<_> = files.filter(|it| it.extension() == Some("jl".as_ref())).collect();
    cases.sort();
    cases
}

pub fn compile(path: &Path, exports: Option<Vec<String>>) -> Result<Compiled, String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(julia_ir::compile(julia_ir::read_source(path, &name)?, Mode::File, exports))
}

pub fn messages(compiled: &Compiled) -> Vec<String> {
    compiled.diagnostics.iter().map(|diagnostic| diagnostic.message.clone()).collect()
}

/// Where a call runs.
#[derive(Clone, Copy, Debug)]
pub enum Side {
    /// Where a user's call would.
    Usual,
    /// As one module.
    Device,
    /// With an executable for larger sizes, if it can be.
    Padded,
    Host(Engine),
}

/// Makes the calls in the JSON file beside `path`, on each of `sides`. The error lists every
/// difference from Julia.
pub fn check_recorded(path: &Path, sides: &[Side]) -> Result<(), String> {
    let calls = recorded::calls(path)?;
    let mut names: Vec<_> =
        calls.iter().map(|call| call["function"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names.dedup();
    let compiled = compile(path, Some(names))?;
    let mut faults = messages(&compiled);
    let Interface { entries, top_level, .. } = &compiled.interface;
    for function in entries.iter().filter(|_| std::env::var_os("SHOW_PROGRAM").is_some()) {
        eprintln!("{}\n{}", function.inferred_types, function.program);
    }
    for &side in sides {
        // Each side starts from the statements at top level, and makes the calls in order.
        let top_level =
            top_level.as_ref().map(|it| &*Box::leak(Box::new(TopLevel::new(it.encode().leak()))));
        let entry = |function: &julia_ir::Entry| {
            let mut entry = Entry::new(function.program.encode().leak(), "");
            if let Some(top_level) = top_level {
                entry = entry.with_top_level(top_level);
            }
            if matches!(side, Side::Device | Side::Padded) {
                entry.without(Pass::HostLoops)
            } else {
                entry
            }
        };
        let entries: Vec<_> = entries.iter().map(|function| (function, entry(function))).collect();
        let place = if sides.len() > 1 { format!(" ({side:?})") } else { String::new() };
        for (number, call) in (1..).zip(&calls) {
            for (function, entry) in entries.iter().filter(|it| call["function"] == it.0.name) {
                let differences = check_call(entry, &function.result, call, side).into_iter();
                let name = &function.name;
                faults.extend(differences.map(|it| format!("call {number}, {name}: {it}{place}")));
            }
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
}

fn check_call(entry: &Entry, form: &Form, call: &Json, side: Side) -> Vec<String> {
    let mut values = recorded::arguments(call);
    if std::env::var_os("SHARDED").is_some() {
        shard_first_array(&mut values);
    }
    let outcome = match side {
        Side::Usual => entry.call_dynamic(&mut values),
        Side::Device => entry.call_on_device(&mut values),
        Side::Padded => entry.call_padded(&mut values),
        Side::Host(engine) => entry.call_on_host(&mut values, engine),
    };
    let results = match (outcome, call["throws"].as_str()) {
        (Err(error), Some(exception)) if error.to_string().starts_with(exception) => {
            return Vec::new();
        }
        (Err(error), Some(exception)) => return vec![format!("{error}\nJulia throws {exception}")],
        (Err(error), None) => return vec![error.to_string()],
        (Ok(_), Some(exception)) => {
            return vec![format!("WRONG: it returns, Julia throws {exception}")];
        }
        (Ok(results), None) => results,
    };
    let mut expected = Vec::new();
    let expected_form = flatten(&call["returns"], &mut expected);
    let (form, results) = match (form, &results[..]) {
        (Form::Optional(payload), [is_some, rest @ ..]) if is_some.to_bits().unwrap() == [1] => {
            (&**payload, rest)
        }
        _ => (form, &results[..]),
    };
    if expected_form != *form {
        return vec![format!("it returns {form:?}, Julia returns {expected_form:?}")];
    }
    let outcomes = expected.iter().zip(results).map(|(expected, found)| expected.compare(found));
    let describe = |(index, outcome): (usize, Result<(), String>)| {
        Some(format!("WRONG: result {}: {}", index + 1, outcome.err()?))
    };
    outcomes.enumerate().filter_map(describe).collect()
}

/// Along its last dimension, over all devices.
fn shard_first_array(values: &mut [Value]) {
    let with_last_axis = |value: &Value| Some(Axis(value.size()?.len().checked_sub(1)?));
    if let Some((axis, array)) = values.iter_mut().find_map(|it| Some((with_last_axis(it)?, it))) {
        *array = array.shard(&Mesh::all().unwrap().along(axis)).unwrap();
    }
}

/// The line that ends in `#! Word` must be refused, with that word.
pub fn check_rejected(path: &Path) -> Result<(), String> {
    let text = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
    let marked = text
        .lines()
        .enumerate()
        .find_map(|(index, line)| Some((index + 1, line.split_once("#!")?.1.trim())));
    let (line, word) = marked.ok_or("no line is marked with `#!`")?;
    let messages = messages(&compile(path, None)?);
    let position = format!("{}:{line}:", path.file_name().unwrap_or_default().to_string_lossy());
    let is_expected = |message: &String| {
        message.lines().next().is_some_and(|headline| headline.contains(word))
            && message.contains(&position)
    };
    match messages.iter().any(is_expected) {
        true => Ok(()),
        false => Err(format!("expected {word} at line {line}, got:\n{}", messages.join("\n"))),
    }
}
