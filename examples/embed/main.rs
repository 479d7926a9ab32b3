//! Serves a sentence encoder in the format of OpenAI's embeddings endpoint.

mod batching;
mod model;
#[cfg(test)]
mod tests;

use std::process::ExitCode;
use std::sync::Arc;

use axum::extract::State;
use axum::{Json, Router, routing};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Parser;
use julia_xla_examples::server::{Address, Body, Refusal};
use julia_xla_examples::{Outcome, hub};
use serde::Deserialize;
use serde_json::{Value, json};
use tokenizers::{EncodeOptions, Tokenizer};

use batching::Queue;
use model::Model;

const MOST_TEXTS: usize = 2048;

/// Serves POST /v1/embeddings, as OpenAI does.
#[derive(Parser)]
#[command(name = "embed")]
struct Options {
    /// A hub name or a folder, of a BERT model for sentence-transformers
    #[arg(long, default_value = "sentence-transformers/all-MiniLM-L6-v2")]
    model: String,
    #[command(flatten)]
    address: Address,
}

struct Service {
    name: String,
    tokenizer: Tokenizer,
    capacity: usize,
    width: usize,
    lowers_case: bool,
    queue: Queue,
}

#[derive(Deserialize)]
struct Request {
    input: Value,
    encoding_format: Option<Encoding>,
    dimensions: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Encoding {
    Float,
    Base64,
}

impl Service {
    fn tokens(&self, input: &Value) -> Result<Vec<Vec<u32>>, String> {
        let items = input.as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
        if !(1..=MOST_TEXTS).contains(&items.len()) {
            return Err(format!("`input` has {} texts, and takes 1 to {MOST_TEXTS}", items.len()));
        }
        let options = EncodeOptions::default().without_padding().without_truncation();
        let tokens = |(index, item): (usize, &Value)| {
            let text = item.as_str().ok_or("`input` has to be a string, or a list of strings")?;
            if text.trim().is_empty() {
                return Err(format!("input {index} is empty"));
            }
            let text = if self.lowers_case { &text.to_lowercase() } else { text };
            let encoded = self.tokenizer.encode(text.trim(), &options).wait();
            let tokens =
                encoded.map_err(|cause| format!("input {index}: {cause}"))?[0].ids().to_vec();
            match (tokens.len(), self.capacity) {
                (0, _) => Err(format!("input {index} has no tokens")),
                (count, most) if count > most => Err(format!(
                    "input {index} is too long: it has {count} tokens, and the model takes {most}"
                )),
                _ => Ok(tokens),
            }
        };
        items.iter().enumerate().map(tokens).collect()
    }
}

async fn embeddings(
    State(service): State<Arc<Service>>,
    Body(Request { input, encoding_format, dimensions }): Body<Request>,
) -> Result<Json<Value>, Refusal> {
    if dimensions.is_some_and(|asked| asked != service.width) {
        return Err(Refusal::bad_request(format!("`dimensions` has to be {}", service.width)));
    }
    let texts = tokio::task::block_in_place(|| service.tokens(&input));
    let texts = texts.map_err(Refusal::bad_request)?;
    let count: usize = texts.iter().map(Vec::len).sum();
    let vectors = service.queue.vectors(texts).await.map_err(Refusal::internal)?;
    let item = |(index, vector): (usize, Vec<f32>)| {
        let embedding = match encoding_format {
            Some(Encoding::Base64) => {
                let bytes: Vec<_> = vector.into_iter().flat_map(f32::to_le_bytes).collect();
                json!(BASE64_STANDARD.encode(bytes))
            }
            Some(Encoding::Float) | None => json!(vector),
        };
        json!({"object": "embedding", "index": index, "embedding": embedding})
    };
    let data: Vec<_> = vectors.into_iter().enumerate().map(item).collect();
    let usage = json!({"prompt_tokens": count, "total_tokens": count});
    Ok(Json(json!({"object": "list", "data": data, "model": service.name, "usage": usage})))
}

fn routes(name: &str) -> Outcome<Router> {
    let (model, tokenizer) = (Model::load(name)?, hub::tokenizer(name)?);
    let (capacity, width, lowers_case) = (model.capacity, model.width(), model.lowers_case);
    let service = Service {
        name: name.to_owned(),
        tokenizer,
        capacity,
        width,
        lowers_case,
        queue: Queue::start(model),
    };
    Ok(Router::new().route("/v1/embeddings", routing::post(embeddings)).with_state(service.into()))
}

fn main() -> ExitCode {
    julia_xla_examples::run(|options: Options| options.address.serve(|| routes(&options.model)))
}
