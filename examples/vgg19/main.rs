//! Runs the full-size VGG19 as one XLA executable.

use std::process::ExitCode;

use clap::Parser;
use julia_xla::ndarray::Ix4;
use julia_xla::{DeviceArray, Error, Hlo};
use julia_xla_examples::imagenet::{self, Crop};
use julia_xla_examples::vgg19::{
    VGG19, build_model, classify, logits, loss_gradient, pretrained, random_images,
};
use julia_xla_examples::{Outcome, hub, median, peak_memory, timed};

/// Times the full-size VGG19, or classifies a photo with it.
#[derive(Parser)]
#[command(name = "vgg19")]
struct Options {
    /// How many images to classify at once
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// A safetensors file, a folder, or a hub name such as timm/vgg19.tv_in1k
    #[arg(long, value_name = "MODEL")]
    weights: Option<String>,
    /// A JPEG or PNG photo, or a prepared input as .npy
    #[arg(long, value_name = "FILE")]
    image: Option<String>,
    /// Time the forward and backward pass, as one executable
    #[arg(long)]
    gradient: bool,
    /// Print only the first image's logits
    #[arg(long)]
    logits: bool,
}

const RUNS: usize = 5;

type Images = DeviceArray<f32, Ix4>;

/// Copies of the user's photo, or noise.
fn images(options: &Options) -> Outcome<Images> {
    let batch = options.batch;
    let Some(path) = &options.image else {
        return Ok(random_images(batch.into())?);
    };
    let image = imagenet::read_image(path, Crop::VGG19)?;
    let copies = image.broadcast((224, 224, 3, batch as usize));
    Ok(DeviceArray::from_ndarray(&copies.ok_or("the batch is too large")?)?)
}

fn model(options: &Options) -> Outcome<VGG19> {
    Ok(match &options.weights {
        Some(name) => pretrained(&hub::weights(name)?)?,
        None => build_model()?,
    })
}

/// Prints the costs of the forward pass.
fn measure(model: &VGG19, images: &Images) -> Result<(), Error> {
    print_costs(|| classify::compile(model, images), || classify(model, images))?;
    println!("executables: {}", classify::compilations());
    print_instructions(&classify::hlo(model, images)?);
    println!("  the paper            {:5}  {:5}", 183, 361);
    println!("These are after tuning. JULIA_XLA_DISABLE=all gives the model as written.");
    Ok(())
}

fn measure_gradient(model: &VGG19, images: &Images) -> Result<(), Error> {
    print_costs(|| loss_gradient::compile(model, images), || loss_gradient(model, images))?;
    println!("executables: {}", loss_gradient::compilations());
    print_instructions(&loss_gradient::hlo(model, images)?);
    Ok(())
}

fn print_costs<T>(
    compile: impl FnOnce() -> Result<(), Error>,
    run: impl Fn() -> Result<T, Error>,
) -> Result<(), Error> {
    println!("compile time: {:.2} s", timed(compile)?.1);
    run()?;
    let times: Vec<_> = (0..RUNS).map(|_| Ok(timed(&run)?.1)).collect::<Result<_, Error>>()?;
    println!("run time: {:.3} s (median of {RUNS})", median(&times));
    if let Some(gigabytes) = peak_memory() {
        println!("peak memory: {gigabytes:.2} GB");
    }
    Ok(())
}

fn print_instructions(hlo: &Hlo) {
    let (before, after) =
        (hlo.instructions_before_optimization(), hlo.instructions_after_optimization());
    println!("HLO instructions       entry  total");
    println!("  as emitted           {:5}  {:5}", before.entry, before.total);
    println!("  after optimisation   {:5}  {:5}", after.entry, after.total);
}

fn run(options: &Options) -> Outcome<()> {
    let (images, model) = (images(options)?, model(options)?);
    if options.logits {
        imagenet::print_logits(logits(&model, &images)?.to_ndarray()?.column(0));
        return Ok(());
    }
    println!("VGG19: {} parameters, batch {}, 224×224", model.parameter_count(), images.dim().3);
    if options.weights.is_none() {
        println!("The weights are seeded random ones.");
    }
    if options.gradient {
        return Ok(measure_gradient(&model, &images)?);
    }
    measure(&model, &images)?;

    let probabilities = classify(&model, &images)?.to_ndarray()?;
    if options.weights.is_some() && options.image.is_some() {
        imagenet::print_top_five(probabilities.column(0));
        return Ok(());
    }
    let classes = probabilities.column(0).into_iter().copied().zip(1..);
    if let Some((probability, class)) = classes.max_by(|a, b| a.0.total_cmp(&b.0)) {
        println!("first image: class {class}, with probability {probability:.4}");
    }
    println!("That means nothing: seeded noise stands in for a missing --weights or --image.");
    Ok(())
}

fn main() -> ExitCode {
    julia_xla_examples::run(|options| run(&options))
}
