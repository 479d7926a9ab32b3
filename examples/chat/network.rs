//! The model's weights in each format, and one pass through them.
//!
//! Rust loops over the layers, so one executable serves them all, however many there are.

use clap::ValueEnum;
use julia_xla::ndarray::{Array1, Array4, Ix1, Ix2, Ix4};
use julia_xla::weights::{Source, Weights};
use julia_xla::{DeviceArray, Error, bf16, f16};
use julia_xla_examples::Outcome;

use crate::config::Config;

/// The positions in one page of the key-value cache.
pub const PAGE: usize = 64;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Format {
    F32,
    Bf16,
    F16,
    /// 8 bits, with a scale for every 32 weights
    Q8,
    /// 4 bits, likewise
    Q4,
}

pub type Activations = DeviceArray<f32, Ix2>;
pub type Logits = DeviceArray<f32, Ix1>;

pub trait Network {
    /// Adds tokens to the cache after `before` others, within one page. They count from 1.
    fn read(&mut self, tokens: &Array1<i64>, before: usize) -> Result<Activations, Error>;

    /// Scores the tokens that could follow the one in this column, which counts from 0.
    fn logits(&self, x: &Activations, column: usize) -> Result<Logits, Error>;
}

pub fn load(
    format: Format,
    config: &Config,
    weights: &Weights,
    context: usize,
) -> Outcome<Box<dyn Network>> {
    let load = match format {
        Format::F32 => single::load,
        Format::Bf16 => brain::load,
        Format::F16 => half_precision::load,
        Format::Q8 => eight_bits::load,
        Format::Q4 => four_bits::load,
    };
    load(config, weights, context)
}

/// The keys and the values of each layer.
fn caches(config: &Config, context: usize) -> Result<Vec<[DeviceArray<f32, Ix4>; 2]>, Error> {
    let size = (config.features(), PAGE, config.shared_heads(), context.div_ceil(PAGE));
    let zeros = Array4::zeros(size);
    let pair = |_| Ok([DeviceArray::from_ndarray(&zeros)?, DeviceArray::from_ndarray(&zeros)?]);
    (0..config.num_hidden_layers).map(pair).collect()
}

/// Each format has handles of its own types, and so a module of its own.
macro_rules! format_module {
    ($name:ident, $read:ty, $julia:literal) => {
        mod $name {
            use super::*;

            julia_xla::julia!($julia);

            struct Loaded {
                input: Vocabulary,
                layers: Vec<Layer>,
                norm: DeviceArray<f32, Ix1>,
                output: Vocabulary,
                frequencies: DeviceArray<f32, Ix1>,
                epsilon: f32,
                caches: Vec<[DeviceArray<f32, Ix4>; 2]>,
            }

            fn matrix(weights: &Weights, name: &str) -> Result<DeviceArray<$read, Ix2>, Error> {
                weights.array(Source::transposed(format!("{name}.weight")))
            }

            fn layer(weights: &Weights, index: usize) -> Result<Layer, Error> {
                let norm = |name| weights.array(format!("model.layers.{index}.{name}.weight"));
                let part = |name| matrix(weights, &format!("model.layers.{index}.{name}_proj"));
                block(
                    &norm("input_layernorm")?,
                    &part("self_attn.q")?,
                    &part("self_attn.k")?,
                    &part("self_attn.v")?,
                    &part("self_attn.o")?,
                    &norm("post_attention_layernorm")?,
                    &part("mlp.gate")?,
                    &part("mlp.up")?,
                    &part("mlp.down")?,
                )
            }

            pub fn load(
                config: &Config,
                weights: &Weights,
                context: usize,
            ) -> Outcome<Box<dyn Network>> {
                let input = vocabulary(&matrix(weights, "model.embed_tokens")?)?;
                let output = match config.tie_word_embeddings {
                    true => input.clone(),
                    false => vocabulary(&matrix(weights, "lm_head")?)?,
                };
                let layers = (0..config.num_hidden_layers).map(|index| layer(weights, index));
                Ok(Box::new(Loaded {
                    input,
                    layers: layers.collect::<Result<_, _>>()?,
                    norm: weights.array("model.norm.weight")?,
                    output,
                    frequencies: DeviceArray::from_ndarray(&config.frequencies()?)?,
                    epsilon: config.rms_norm_eps,
                    caches: caches(config, context)?,
                }))
            }

            impl Network for Loaded {
                fn read(
                    &mut self,
                    tokens: &Array1<i64>,
                    before: usize,
                ) -> Result<Activations, Error> {
                    let before = before as i64;
                    let (mut x, turns) = embed(&self.input, tokens, &self.frequencies, before)?;
                    let turns = (&turns.0, &turns.1);
                    for (layer, [keys, values]) in self.layers.iter().zip(&mut self.caches) {
                        x = layer_mut(keys, values, layer, &x, turns, before, self.epsilon)?;
                    }
                    Ok(x)
                }

                fn logits(&self, x: &Activations, column: usize) -> Result<Logits, Error> {
                    logits(&self.output, &self.norm, x, column as i64 + 1, self.epsilon)
                }
            }
        }
    };
}

format_module!(single, f32, r#"const Read = Float32; stored(W) = W; include("entries.jl")"#);
format_module!(
    half_precision,
    f16,
    r#"const Read = Float16; stored(W) = W; include("entries.jl")"#
);
format_module!(
    brain,
    bf16,
    r#"using BFloat16s; const Read = BFloat16; stored(W) = W; include("entries.jl")"#
);
format_module!(
    eight_bits,
    f32,
    r#"using XLA; const Read = Float32; stored(W) = QuantizedMatrix(W); include("entries.jl")"#
);
format_module!(
    four_bits,
    f32,
    r#"using XLA; const Read = Float32; stored(W) = QuantizedMatrix(W; bits=4); include("entries.jl")"#
);
