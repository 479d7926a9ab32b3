//! Serves a model over HTTP from several threads, which share its weights and its executables.
//! Everything is compiled before the first request.

#[cfg(test)]
mod tests;

use std::process::ExitCode;
use std::sync::Arc;

use axum::extract::State;
use axum::{Json, Router, routing};
use clap::Parser;
use julia_xla::ndarray::{Array2, ShapeBuilder, aview1};
use julia_xla::{Config, Zeros};
use julia_xla_examples::Outcome;
use julia_xla_examples::server::{Address, Body, Refusal};

julia_xla::include_julia!("model.jl");

/// Serves POST /classify, which takes a JSON list of up to 64 images, each a list of 784 numbers.
#[derive(Parser)]
#[command(name = "service")]
struct Options {
    /// A safetensors file of the model [default: random weights]
    #[arg(long, value_name = "FILE")]
    weights: Option<String>,
    #[command(flatten)]
    address: Address,
}

const PIXELS: usize = 784;
/// A request is padded to one of these, since each size needs an executable of its own.
const BATCH_SIZES: [usize; 3] = [1, 8, 64];

fn warm_model(weights: Option<&str>) -> Outcome<Model> {
    Config::new().compile_on_call(false).apply()?;
    build_model::compile()?;
    let mut model = build_model()?;
    if let Some(file) = weights {
        model.load(file)?;
    }
    for size in BATCH_SIZES {
        classify::compile(&model, &Zeros::new((PIXELS, size)))?;
    }
    Ok(model)
}

fn padded_batch(images: &[Vec<f32>]) -> Result<Array2<f32>, String> {
    let size = BATCH_SIZES.into_iter().find(|&size| size >= images.len());
    let size = size.ok_or_else(|| format!("{} images are too many", images.len()))?;
    let mut batch = Array2::zeros((PIXELS, size).f());
    for (mut column, image) in batch.columns_mut().into_iter().zip(images) {
        if image.len() != PIXELS {
            return Err(format!("an image has {PIXELS} numbers, not {}", image.len()));
        }
        column.assign(&aview1(image));
    }
    Ok(batch)
}

async fn answer(
    State(model): State<Arc<Model>>,
    Body(images): Body<Vec<Vec<f32>>>,
) -> Result<Json<Vec<Vec<f32>>>, Refusal> {
    let batch = padded_batch(&images).map_err(Refusal::bad_request)?;
    let probabilities = julia_xla::spawn(move || classify(&model, &batch)?.to_ndarray());
    let probabilities = probabilities.await.map_err(Refusal::internal)?;
    Ok(Json(probabilities.columns().into_iter().take(images.len()).map(|it| it.to_vec()).collect()))
}

fn routes(model: Model) -> Router {
    Router::new().route("/classify", routing::post(answer)).with_state(model.into())
}

fn main() -> ExitCode {
    julia_xla_examples::run(|options: Options| {
        options.address.serve(|| warm_model(options.weights.as_deref()).map(routes))
    })
}
