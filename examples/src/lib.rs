//! What the examples share: VGG19, downloads, photos, a server, and ways to report on a run.

pub mod hub;
pub mod imagenet;
#[cfg(feature = "server")]
pub mod server;
pub mod vgg19;

use std::process::ExitCode;

use julia_xla::Hlo;

/// A result whose error is only to be printed.
pub type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Runs an example with its command line, and reports its error.
pub fn run<Options: clap::Parser>(example: impl FnOnce(Options) -> Outcome<()>) -> ExitCode {
    example(Options::parse()).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Prints a module as XLA received it, and as XLA runs it.
pub fn print_hlo(hlo: &Hlo) {
    println!("\nHLO before optimisation:\n{}", hlo.before_optimization().trim_end());
    println!("\nHLO after optimisation:\n{}", hlo.after_optimization().trim_end());
}

/// The most memory that this process has held, in gigabytes, where Linux can tell.
pub fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = line.trim().strip_suffix("kB")?.trim().parse().ok()?;
    Some(kibibytes * 1024.0 / 1e9)
}

pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// What `work` gives, and how many seconds it takes.
pub fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = std::time::Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}
