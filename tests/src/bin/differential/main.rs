//! Compares random programs with real Julia.
//!
//! ```text
//! cargo run -p julia-xla-tests --bin differential -- check FIRST_SEED COUNT
//! cargo run -p julia-xla-tests --bin differential -- record FIRST_SEED COUNT
//! cargo run -p julia-xla-tests --bin differential -- shrink CASE.jl
//! cargo run -p julia-xla-tests --bin differential -- print FIRST_SEED COUNT
//! ```
//!
//! `check` generates, records and compares programs, and fails on a silent difference or a crash.
//! `record` only has Julia record them. `shrink` deletes statements from a case for as long as its
//! verdict stays. `print` writes programs as one case. `docs/testing.md` has the settings.

mod grammar;
mod judge;
mod program;
mod shrink;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use judge::Verdict;

/// Programs for each process of ours.
const BATCH: usize = 100;

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let seeds = |first: &str, count: &str| -> io::Result<Vec<u64>> {
        let [first, count] = [first, count].map(|it| it.parse().map_err(io::Error::other));
        Ok((first?..).take(count? as usize).collect())
    };
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check", first, count] => return check(&seeds(first, count)?),
        ["record", first, count] => drop(recorded(&seeds(first, count)?)?),
        ["print", first, count] => {
            let programs: Vec<_> =
                seeds(first, count)?.into_iter().map(program::generate).collect();
            print!("{}", programs.join("\n"));
        }
        ["shrink", path] => print!("{}", shrink::shrink(&fs::read_to_string(path)?, &folder()?)?),
        [judge::CHILD_COMMAND, ref paths @ ..] => judge::serve(paths),
        _ => {
            return Err(io::Error::other(
                "expected check, record or print with SEED COUNT, or shrink FILE",
            ));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn folder() -> io::Result<PathBuf> {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target/differential");
    let folder = env::var_os("RECORDINGS").map_or_else(default, PathBuf::from);
    fs::create_dir_all(&folder).map(|()| folder)
}

/// The case of each seed.
fn recorded(seeds: &[u64]) -> io::Result<Vec<PathBuf>> {
    let folder = folder()?;
    let paths: Vec<_> = seeds.iter().map(|seed| folder.join(format!("{seed}.jl"))).collect();
    for (&seed, path) in seeds.iter().zip(&paths) {
        judge::write_case(path, &program::generate(seed))?;
    }
    judge::record(&paths).map(|_| paths)
}

fn check(seeds: &[u64]) -> io::Result<ExitCode> {
    let mut counts = BTreeMap::from(Verdict::ALL.map(|it| (it, 0)));
    for paths in recorded(seeds)?.chunks(BATCH) {
        for (path, (verdict, details)) in paths.iter().zip(judge::judge(paths)?) {
            *counts.entry(verdict).or_default() += 1;
            if verdict != Verdict::Agreement {
                println!(
                    "{verdict:?}: {}\n    {}",
                    path.display(),
                    details.replace('\n', "\n    ")
                );
            }
        }
        println!("{counts:?}");
    }
    let is_sound =
        counts.iter().all(|(&verdict, &count)| count == 0 || verdict <= Verdict::Refusal);
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
