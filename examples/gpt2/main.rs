//! Continues a prompt with DistilGPT2. The pass over the prompt, the decoding loop and its
//! key-value cache are one XLA executable.

#[cfg(test)]
mod tests;

use std::process::ExitCode;

use julia_xla::ndarray::Array1;
use julia_xla::weights::{Source, Weights};
use julia_xla_examples::{Options, Outcome, hub, timed};

use distilgpt2::{DistilGPT2, build_model, continue_prompt};

mod distilgpt2 {
    julia_xla::include_julia!("distilgpt2.jl");
}

const USAGE: &str = "\
usage: gpt2 PROMPT [OPTIONS]
  PROMPT         the text to continue, in quotes
  --tokens N     add at most N tokens (default: 40)
  --model MODEL  a folder with model.safetensors, or a hub name, of a model with DistilGPT2's
                 sizes (default: distilbert/distilgpt2)
  --ids          print the tokens' numbers instead of their text";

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
    let weights = Weights::open(hub::fetch(name, "model.safetensors")?)?;
    // The first six blocks of a deeper GPT-2 would fit, and talk nonsense.
    if weights.names().any(|tensor| tensor.contains("h.6.")) {
        return Err(format!("{name} has more than DistilGPT2's six blocks").into());
    }
    model.load_with(&weights, |array| Some(Source::transposed(checkpoint_name(array))))?;
    Ok(())
}

fn run(options: &Options) -> Outcome<()> {
    let text = options.value("PROMPT").filter(|text| !text.is_empty());
    let text = text.ok_or(format!("give a prompt\n{USAGE}"))?;
    let limit = i64::from(options.count("--tokens", 40)?);

    // This is GPT-2's encoding. It numbers tokens from 0, and Julia does from 1.
    let tokenizer = tiktoken_rs::r50k_base()?;
    let mut ids = tokenizer.encode_with_special_tokens(text);
    let prompt: Array1<_> = ids.iter().map(|&id| i64::from(id) + 1).collect();

    // Compiling comes first, because it refuses a prompt that is too long.
    let mut model = build_model()?;
    let ((), compile_time) = timed(|| continue_prompt::compile(&model, &prompt, limit))?;
    load(&mut model, options.value("--model").unwrap_or("distilbert/distilgpt2"))?;
    let ((tokens, count), run_time) = timed(|| continue_prompt(&model, &prompt, limit))?;
    ids.extend(tokens.to_ndarray()?.iter().take(count as usize).map(|&token| token as u32 - 1));

    if options.has("--ids") {
        println!("{ids:?}");
    } else {
        // The last token may end in the middle of a character.
        println!("{}", String::from_utf8_lossy(&tokenizer.decode_bytes(&ids)?));
    }
    eprintln!("\ncompile time: {compile_time:.2} s");
    eprintln!("run time: {run_time:.2} s for {} tokens of prompt and {count} new", prompt.len());
    eprintln!("executables: {}", continue_prompt::compilations());
    Ok(())
}

fn main() -> ExitCode {
    Options::run(USAGE, run)
}
