//! Continues a prompt with DistilGPT2. The pass over the prompt, the decoding loop and its
//! key-value cache are one XLA executable.

#[cfg(test)]
mod tests;

use std::process::ExitCode;

use clap::Parser;
use julia_xla::ndarray::Array1;
use julia_xla::weights::Source;
use julia_xla_examples::{Outcome, hub, timed};
use tokenizers::{DecodeOptions, EncodeOptions};

use distilgpt2::{DistilGPT2, build_model, continue_prompt};

mod distilgpt2 {
    julia_xla::include_julia!("distilgpt2.jl");
}

/// Continues a text with DistilGPT2.
#[derive(Parser)]
#[command(name = "gpt2")]
struct Options {
    /// The text to continue, in quotes
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    prompt: String,
    /// The most tokens to add
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    tokens: u32,
    /// A folder or a hub name, of a model with DistilGPT2's sizes
    #[arg(long, default_value = "distilbert/distilgpt2")]
    model: String,
    /// Print the tokens' numbers instead of their text
    #[arg(long)]
    ids: bool,
}

/// The checkpoint's name for an array: `h.1.ln_2.diag.scale` is `transformer.h.0.ln_2.weight`.
fn checkpoint_name(name: &str) -> String {
    let part = |part: &str| match (part, part.parse::<usize>()) {
        ("layers" | "diag", _) => None,
        ("scale", _) => Some("weight".to_owned()),
        (_, Ok(block)) => Some((block - 1).to_string()),
        _ => Some(part.to_owned()),
    };
    format!("transformer.{}", name.split('.').filter_map(part).collect::<Vec<_>>().join("."))
}

fn load(model: &mut DistilGPT2, name: &str) -> Outcome<()> {
    let weights = hub::weights(name)?;
    // The first six blocks of a deeper GPT-2 would fit, and talk nonsense.
    if weights.names().any(|tensor| tensor.contains("h.6.")) {
        return Err(format!("{name} has more than DistilGPT2's six blocks").into());
    }
    model.load_with(&weights, |array| Some(Source::transposed(checkpoint_name(array))))?;
    Ok(())
}

fn run(options: &Options) -> Outcome<()> {
    let (tokenizer, limit) = (hub::tokenizer(&options.model)?, i64::from(options.tokens));
    let encoded = tokenizer.encode(&*options.prompt, &EncodeOptions::default()).wait()?;
    let mut ids = encoded[0].ids().to_vec();
    // Julia numbers tokens from 1.
    let prompt: Array1<_> = ids.iter().map(|&id| i64::from(id) + 1).collect();

    // Compiling comes first, because it refuses a prompt that is too long.
    let mut model = build_model()?;
    let ((), compile_time) = timed(|| continue_prompt::compile(&model, &prompt, limit))?;
    load(&mut model, &options.model)?;
    let ((tokens, count), run_time) = timed(|| continue_prompt(&model, &prompt, limit))?;
    ids.extend(tokens.to_ndarray()?.iter().take(count as usize).map(|&token| token as u32 - 1));

    if options.ids {
        println!("{ids:?}");
    } else {
        println!("{}", tokenizer.decode(&ids, &DecodeOptions::keep_specials())?);
    }
    eprintln!("\ncompile time: {compile_time:.2} s");
    eprintln!("run time: {run_time:.2} s for {} tokens of prompt and {count} new", prompt.len());
    eprintln!("executables: {}", continue_prompt::compilations());
    Ok(())
}

fn main() -> ExitCode {
    julia_xla_examples::run(|options| run(&options))
}
