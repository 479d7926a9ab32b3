//! Writes a tiny model into a folder, as the hub would have it.

use std::collections::BTreeMap;
use std::path::Path;

use julia_xla::ndarray::{Array1, Array2, ArrayD, IxDyn};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value as Json, json};

/// The tokens are `w0`, `w1` and so on, between spaces.
pub const WORDS: usize = 40;

#[derive(Default)]
pub struct Tensors(BTreeMap<String, ArrayD<f32>>);

impl Tensors {
    /// Its numbers are within `mean ± 0.25`, and have few enough bits to be exact in every float type.
    pub fn add(&mut self, name: &str, shape: &[usize], mean: f32) {
        let mut state = self.0.len() as u64;
        let number = || {
            state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
            mean + ((state >> 58) as f32 - 32.) / 128.
        };
        self.0.insert(name.to_owned(), ArrayD::from_shape_simple_fn(IxDyn(shape), number));
    }

    pub fn matrix(&self, name: &str) -> Array2<f64> {
        self.0[name].mapv(f64::from).into_dimensionality().unwrap()
    }

    pub fn vector(&self, name: &str) -> Array1<f64> {
        self.0[name].mapv(f64::from).into_dimensionality().unwrap()
    }

    /// In two shards, with the tokenizer and these files beside them.
    pub fn write(&self, folder: &Path, files: &[(&str, Json)]) {
        let shard_of = |index: usize| format!("model-{}.safetensors", index % 2);
        for shard in 0..2 {
            let bytes =
                |array: &ArrayD<f32>| array.iter().flat_map(|it| it.to_le_bytes()).collect();
            let own = self.0.iter().skip(shard).step_by(2);
            let own: Vec<(_, _, Vec<u8>)> =
                own.map(|it| (it.0, it.1.shape(), bytes(it.1))).collect();
            let views = own.iter().map(|(name, shape, bytes)| {
                (name, TensorView::new(Dtype::F32, shape.to_vec(), bytes).unwrap())
            });
            let file = safetensors::serialize(views, None).unwrap();
            std::fs::write(folder.join(shard_of(shard)), file).unwrap();
        }
        let places: BTreeMap<_, _> = self.0.keys().zip((0..).map(shard_of)).collect();
        let words: BTreeMap<_, _> = (0..WORDS).map(|id| (format!("w{id}"), id)).collect();
        let tokenizer = json!({
            "version": "1.0",
            "added_tokens": [],
            "pre_tokenizer": {"type": "WhitespaceSplit"},
            "model": {
                "type": "WordPiece", "vocab": words, "unk_token": "w0",
                "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            },
        });
        let always = [
            ("model.safetensors.index.json", json!({"weight_map": places})),
            ("tokenizer.json", tokenizer),
        ];
        for (name, contents) in always.iter().chain(files) {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents.to_string()).unwrap();
        }
    }
}

pub fn text(tokens: &[u32]) -> String {
    tokens.iter().map(|id| format!("w{id}")).collect::<Vec<_>>().join(" ")
}

pub fn softmax(scores: Array1<f64>) -> Array1<f64> {
    scores.exp() / scores.exp().sum()
}
