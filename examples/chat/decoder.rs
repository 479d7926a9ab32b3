//! Keeps track of what the key-value cache holds, so that a token is read only once.

use julia_xla::ndarray::Array1;
use julia_xla_examples::Outcome;

use crate::network::{Logits, Network, PAGE};

/// A prompt is read this many tokens at a time. Each other count would need an executable too.
const CHUNK: usize = PAGE;
/// Fewer tokens than this are quicker to read one by one.
const SHORTEST_CHUNK: usize = 8;

pub struct Decoder {
    network: Box<dyn Network>,
    context: usize,
    cached: Vec<u32>,
}

impl Decoder {
    pub fn new(network: Box<dyn Network>, context: usize) -> Self {
        Self { network, context, cached: Vec::new() }
    }

    pub fn context(&self) -> usize {
        self.context
    }

    /// Compiles both kinds of step.
    pub fn warm_up(&mut self) -> Outcome<()> {
        for count in [CHUNK, 1] {
            let x = self.network.read(&Array1::ones(count), 0)?;
            self.network.logits(&x, 0)?;
        }
        self.cached.clear();
        Ok(())
    }

    /// Scores each token that could follow these.
    pub fn logits_after(&mut self, tokens: &[u32]) -> Outcome<Logits> {
        let (count, context) = (tokens.len(), self.context);
        if !(1..=context).contains(&count) {
            return Err(format!(
                "there are {count} tokens, and the --context takes 1 to {context}"
            )
            .into());
        }
        let shared = self.cached.iter().zip(&tokens[..count - 1]).take_while(|(a, b)| a == b);
        self.cached.truncate(shared.count());
        loop {
            let width = if count - self.cached.len() < SHORTEST_CHUNK { 1 } else { CHUNK };
            let start = self.cached.len() / width * width;
            let part = &tokens[start..count.min(start + width)];
            // No token sees the padding, which comes after it.
            let numbered = |place| part.get(place).map_or(1, |&token| i64::from(token) + 1);
            self.cached.truncate(start);
            let x = self.network.read(&Array1::from_shape_fn(width, numbered), start)?;
            self.cached.extend(part);
            if self.cached.len() == count {
                return Ok(self.network.logits(&x, part.len() - 1)?);
            }
        }
    }
}
