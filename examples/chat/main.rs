//! Chats with a model of the Llama family, and prints its answer as it is generated.

mod config;
mod decoder;
mod network;
mod template;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use julia_xla_examples::{Outcome, hub, peak_memory, timed};
use serde_json::Value as Json;
use tokenizers::{DecodeOptions, EncodeOptions, Tokenizer};

use config::Config;
use decoder::Decoder;
use network::Format;
use template::{Message, Template};

julia_xla::include_julia!("sampling.jl");

/// Chats with a model of the Llama family.
#[derive(Parser)]
#[command(name = "chat")]
struct Options {
    /// One question. Without it, each line of the input is a turn of a conversation
    prompt: Option<String>,
    /// A hub name or a folder
    #[arg(long, default_value = "HuggingFaceTB/SmolLM2-135M-Instruct")]
    model: String,
    /// How the weights are kept [default: the type that config.json names]
    #[arg(long)]
    format: Option<Format>,
    /// The most tokens of a conversation [default: 2048, or all that the model takes if fewer]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    context: Option<u32>,
    /// The most tokens of an answer
    #[arg(long, default_value_t = 256)]
    tokens: usize,
    /// 0 takes the likeliest token each time
    #[arg(long, default_value_t = 0.2, value_parser = within(100.))]
    temperature: f32,
    /// Draw from the likeliest tokens that have this share of the probability
    #[arg(long, default_value_t = 0.9, value_parser = within(1.))]
    top_p: f32,
    /// Repeats the draws of an earlier run
    #[arg(long)]
    seed: Option<i64>,
    /// A token that ends an answer, besides the model's own
    #[arg(long, value_name = "TOKEN")]
    stop: Vec<String>,
    /// Instructions that precede the conversation
    #[arg(long, conflicts_with = "raw")]
    system: Option<String>,
    /// Continue the prompt as it is, without the chat template
    #[arg(long, requires = "prompt")]
    raw: bool,
    /// Print the tokens' numbers in the place of their text
    #[arg(long)]
    ids: bool,
    /// Print the model's perplexity on the prompt, and generate nothing
    #[arg(long, requires = "prompt")]
    perplexity: bool,
}

fn within(most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (0.0..=most).contains(number));
        number.ok_or(format!("it takes a number from 0 to {most}"))
    }
}

struct Chat<'a> {
    options: &'a Options,
    tokenizer: Tokenizer,
    decoder: Decoder,
    stops: Vec<u32>,
}

impl<'a> Chat<'a> {
    fn load(options: &'a Options) -> Outcome<Self> {
        let model = &options.model;
        let config: Config = hub::json(model, "config.json")?;
        config.check()?;
        let longest = config.longest_context();
        let context = options.context.map_or(longest.min(2048), |given| given as usize);
        if context > longest {
            return Err(format!("{model} takes a context of at most {longest} tokens").into());
        }
        let (tokenizer, settings) =
            (hub::tokenizer(model)?, hub::json::<Json>(model, "config.json")?);
        let stops = stop_tokens(options, &settings, &tokenizer)?;
        let in_file = match settings.get("dtype").unwrap_or(&settings["torch_dtype"]).as_str() {
            Some("bfloat16") => Format::Bf16,
            Some("float16") => Format::F16,
            _ => Format::F32,
        };
        let format = options.format.unwrap_or(in_file);
        let network = network::load(format, &config, &hub::weights(model)?, context)?;
        let mut decoder = Decoder::new(network, context);
        decoder.warm_up()?;
        Ok(Self { options, tokenizer, decoder, stops })
    }

    fn encode(&self, text: &str, adds_specials: bool) -> Outcome<Vec<u32>> {
        let options = EncodeOptions::default().with_add_special_tokens(adds_specials);
        let encoded = self.tokenizer.encode(text, &options.without_padding().without_truncation());
        Ok(encoded.wait()?[0].ids().to_vec())
    }

    fn next_token(&mut self, tokens: &[u32]) -> Outcome<u32> {
        let (logits, options) = (self.decoder.logits_after(tokens)?, self.options);
        let token = match options.temperature {
            0. => likeliest(&logits)?,
            temperature => sample(&logits, temperature, options.top_p)?,
        };
        Ok(token as u32 - 1)
    }

    /// Writes each piece as soon as it is known, and gives the whole.
    fn answer(&mut self, mut tokens: Vec<u32>, output: &mut dyn Write) -> Outcome<String> {
        let mut pieces = self.tokenizer.decode_stream(tokens.clone(), DecodeOptions::default());
        let (given, mut text, mut seconds) = (tokens.len(), String::new(), Vec::new());
        while seconds.len() < self.options.tokens {
            if tokens.len() > self.decoder.context() && !seconds.is_empty() {
                eprintln!("\nThe answer is cut short, since the --context is full.");
                break;
            }
            let (token, time) = timed(|| self.next_token(&tokens))?;
            seconds.push(time);
            if self.stops.contains(&token) {
                break;
            }
            tokens.push(token);
            let piece = pieces.step(&[token])?.unwrap_or_default();
            match self.options.ids {
                true => write!(output, "{token} ")?,
                false => write!(output, "{piece}")?,
            }
            output.flush()?;
            text += &piece;
        }
        writeln!(output)?;
        if let [prompt, steps @ ..] = &seconds[..]
            && !steps.is_empty()
        {
            let (prompt, step) =
                (1e3 * prompt, 1e3 * steps.iter().sum::<f64>() / steps.len() as f64);
            eprintln!("[{given} tokens read in {prompt:.0} ms, then {step:.1} ms for each]");
        }
        Ok(text)
    }

    fn converse(
        &mut self,
        questions: impl Iterator<Item = io::Result<String>>,
        output: &mut dyn Write,
    ) -> Outcome<()> {
        let template = Template::of(&self.options.model)?;
        let system = self.options.system.clone().map(|content| Message { role: "system", content });
        let mut messages = Vec::from_iter(system);
        for question in questions {
            messages.push(Message { role: "user", content: question? });
            let tokens = self.encode(&template.render(&messages)?, false)?;
            messages.push(Message { role: "assistant", content: self.answer(tokens, output)? });
        }
        Ok(())
    }

    fn perplexity(&mut self, text: &str) -> Outcome<f64> {
        let (tokens, mut total) = (self.encode(text, true)?, 0.);
        let (count, context) = (tokens.len(), self.decoder.context());
        if !(2..=context).contains(&count) {
            return Err(format!(
                "the text has {count} tokens, and needs from 2 to the --context of {context}"
            )
            .into());
        }
        for count in 1..tokens.len() {
            let logits = self.decoder.logits_after(&tokens[..count])?;
            total += f64::from(surprise(&logits, i64::from(tokens[count]) + 1)?);
        }
        Ok((total / (tokens.len() - 1) as f64).exp())
    }
}

fn stop_tokens(options: &Options, config: &Json, tokenizer: &Tokenizer) -> Outcome<Vec<u32>> {
    let generation = hub::json_if_present(&options.model, "generation_config.json")?;
    let own = generation.get("eos_token_id").unwrap_or(&config["eos_token_id"]);
    let own = own.as_array().map_or(std::slice::from_ref(own), Vec::as_slice);
    let mut stops: Vec<_> = own.iter().filter_map(|id| id.as_u64()?.try_into().ok()).collect();
    for token in &options.stop {
        let id = tokenizer.token_to_id(token);
        stops.push(id.ok_or(format!("`{token}` is not one of the model's tokens"))?);
    }
    Ok(stops)
}

fn questions() -> impl Iterator<Item = io::Result<String>> {
    let ask = || {
        if io::stdin().is_terminal() {
            eprint!("> ");
        }
        io::stdin().lines().next()
    };
    std::iter::from_fn(ask).filter(|line| !line.as_ref().is_ok_and(|it| it.trim().is_empty()))
}

fn respond(options: &Options, output: &mut dyn Write) -> Outcome<()> {
    let start = Instant::now();
    let mut chat = Chat::load(options)?;
    eprintln!("[loaded in {:.1} s]", start.elapsed().as_secs_f64());
    seed(options.seed)?;
    match &options.prompt {
        Some(text) if options.perplexity => writeln!(output, "{:.3}", chat.perplexity(text)?)?,
        Some(text) if options.raw => _ = chat.answer(chat.encode(text, true)?, output)?,
        Some(text) => chat.converse([Ok(text.clone())].into_iter(), output)?,
        None => chat.converse(questions(), output)?,
    }
    if let Some(gigabytes) = peak_memory() {
        eprintln!("[peak memory: {gigabytes:.2} GB]");
    }
    Ok(())
}

fn main() -> ExitCode {
    julia_xla_examples::run(|options| respond(&options, &mut io::stdout()))
}
