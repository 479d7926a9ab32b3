//! A model's `config.json`.

use std::f32::consts::TAU;

use julia_xla::ndarray::Array1;
use julia_xla_examples::Outcome;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    hidden_act: Option<String>,
    hidden_size: usize,
    head_dim: Option<usize>,
    num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    #[serde(default = "usual_window")]
    sliding_window: Option<usize>,
    pub rms_norm_eps: f32,
    rope_theta: Option<f32>,
    rope_scaling: Option<Rope>,
    /// Version 5 of `transformers` writes this in the place of the last two.
    rope_parameters: Option<Rope>,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    #[serde(default)]
    attention_bias: bool,
    #[serde(default)]
    mlp_bias: bool,
}

fn usual_window() -> Option<usize> {
    Some(4096)
}

#[derive(Deserialize)]
struct Rope {
    rope_type: Option<String>,
    r#type: Option<String>,
    rope_theta: Option<f32>,
    factor: Option<f32>,
    low_freq_factor: Option<f32>,
    high_freq_factor: Option<f32>,
    original_max_position_embeddings: Option<f32>,
}

impl Config {
    /// Refuses a model that would load, and then talk nonsense.
    pub fn check(&self) -> Result<(), String> {
        let (kind, activation) = (&*self.model_type, self.hidden_act.as_deref().unwrap_or("silu"));
        let (heads, shared) = (self.num_attention_heads, self.shared_heads());
        let problem = if !["llama", "mistral"].contains(&kind) {
            format!("its model_type is `{kind}`")
        } else if activation != "silu" {
            format!("its hidden_act is `{activation}`")
        } else if self.attention_bias || self.mlp_bias {
            "its layers have biases".to_owned()
        } else if heads == 0 || !heads.is_multiple_of(shared) {
            format!("its {heads} heads cannot share {shared} sets of keys")
        } else {
            return Ok(());
        };
        Err(format!("this is no model of the Llama family: {problem}"))
    }

    pub fn features(&self) -> usize {
        self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads)
    }

    pub fn shared_heads(&self) -> usize {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }

    /// Within its window, a Mistral attends to every token.
    pub fn longest_context(&self) -> usize {
        let window = self.sliding_window.filter(|_| self.model_type == "mistral");
        window.unwrap_or(usize::MAX).min(self.max_position_embeddings)
    }

    /// The angle by which each pair of features turns from one position to the next.
    pub fn frequencies(&self) -> Outcome<Array1<f32>> {
        let rope = self.rope_parameters.as_ref().or(self.rope_scaling.as_ref());
        let base = rope.and_then(|it| it.rope_theta).or(self.rope_theta).unwrap_or(1e4);
        let plain = |pair| base.powf(2. * pair as f32 / self.features() as f32).recip();
        let pairs = (0..self.features() / 2).map(plain);
        pairs.map(|frequency| rope.map_or(Ok(frequency), |it| it.scaled(frequency))).collect()
    }
}

impl Rope {
    fn scaled(&self, frequency: f32) -> Outcome<f32> {
        let given = |number: Option<f32>| number.ok_or("the rope's scaling lacks a parameter");
        Ok(match self.rope_type.as_deref().or(self.r#type.as_deref()).unwrap_or("default") {
            "default" => frequency,
            "linear" => frequency / given(self.factor)?,
            "llama3" => {
                let (low, high) = (given(self.low_freq_factor)?, given(self.high_freq_factor)?);
                let turns = given(self.original_max_position_embeddings)? * frequency / TAU;
                let kept = ((turns - low) / (high - low)).clamp(0., 1.);
                frequency * (kept + (1. - kept) / given(self.factor)?)
            }
            other => return Err(format!("the rope_type `{other}` is not supported").into()),
        })
    }
}
