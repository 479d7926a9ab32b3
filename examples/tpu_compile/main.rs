//! Compiles VGG19, forward and backward, with Google's compiler for a TPU that need not be there.

use std::process::ExitCode;

use clap::Parser;
use julia_xla::{Error, MemoryUse, Precompiled, Topology, Zeros};
use julia_xla_examples::vgg19::{blank_model, classify, loss_gradient};
use julia_xla_examples::{Outcome, timed};

/// Compiles VGG19 for a TPU.
///
/// The first run fetches libtpu (146 MB), which comes under Google Cloud's terms of service.
#[derive(Parser)]
#[command(name = "tpu_compile")]
struct Options {
    /// A generation and a grid of chips, such as v5e:4x4
    #[arg(default_value = "v2:2x2")]
    topology: String,
    /// The number of images in a call
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// Where the executables go
    #[arg(long, value_name = "FOLDER", default_value = "target/tpu-executables")]
    save: String,
}

fn main() -> ExitCode {
    julia_xla_examples::run(|options| run(&options))
}

fn run(options: &Options) -> Outcome<()> {
    let (name, folder, batch) = (&options.topology, &options.save, options.batch as usize);

    let topology = Topology::tpu(name)?;
    let (count, kind) = (topology.device_count(), topology.device_kind());
    println!("VGG19 at batch {batch}, for one of the {count} {kind} devices of {name}");

    let (model, images) = (blank_model()?, Zeros::new((224, 224, 3, batch)));
    report("forward", folder, || classify::compile_for(&topology, &model, &images))?;
    report("backward", folder, || loss_gradient::compile_for(&topology, &model, &images))?;

    println!("\nSaved in {folder}. A TPU host loads them from a copy of that folder, given");
    println!("  JULIA_XLA_DEVICE=tpu JULIA_XLA_EXECUTABLE_DIR=FOLDER");
    Ok(())
}

fn report(
    title: &str,
    folder: &str,
    compile: impl FnOnce() -> Result<Precompiled, Error>,
) -> Outcome<()> {
    let (compiled, seconds) = timed(compile)?;
    compiled.save(folder)?;
    println!("\n{title}: compiled in {seconds:.0} s");
    let MemoryUse { code, arguments, results, temporaries, .. } = compiled.memory();
    for (what, bytes) in [
        ("the executable", compiled.size_in_bytes() as u64),
        ("device memory for code", code),
        ("  for arguments", arguments),
        ("  for results", results),
        ("  for temporaries", temporaries),
    ] {
        println!("  {what:<24}{:>10.3} MB", bytes as f64 / 1e6);
    }
    Ok(())
}
