#[path = "../testing/tiny.rs"]
mod tiny;

use julia_xla::ndarray::{Array1, array, s};
use serde_json::json;
use tempfile::TempDir;

use super::*;
use tiny::{Tensors, WORDS, softmax, text};

const WIDTH: usize = 32;
const FEATURES: usize = 8;
const DEPTH: usize = 2;

/// Four heads share two sets of keys.
fn tiny_model(changes: Json) -> (TempDir, Tensors) {
    let (folder, mut tensors) = (tempfile::tempdir().unwrap(), Tensors::default());
    tensors.add("model.embed_tokens.weight", &[WORDS, WIDTH], 0.);
    tensors.add("lm_head.weight", &[WORDS, WIDTH], 0.);
    tensors.add("model.norm.weight", &[WIDTH], 1.);
    for layer in 0..DEPTH {
        let parts: [(_, &[_]); 9] = [
            ("input_layernorm", &[WIDTH]),
            ("post_attention_layernorm", &[WIDTH]),
            ("self_attn.q_proj", &[WIDTH, WIDTH]),
            ("self_attn.k_proj", &[2 * FEATURES, WIDTH]),
            ("self_attn.v_proj", &[2 * FEATURES, WIDTH]),
            ("self_attn.o_proj", &[WIDTH, WIDTH]),
            ("mlp.gate_proj", &[64, WIDTH]),
            ("mlp.up_proj", &[64, WIDTH]),
            ("mlp.down_proj", &[WIDTH, 64]),
        ];
        for (name, shape) in parts {
            let mean = if shape.len() == 1 { 1. } else { 0. };
            tensors.add(&format!("model.layers.{layer}.{name}.weight"), shape, mean);
        }
    }
    let mut config = json!({
        "model_type": "llama", "hidden_size": WIDTH, "num_attention_heads": 4,
        "num_key_value_heads": 2, "num_hidden_layers": DEPTH, "max_position_embeddings": 100,
        "rms_norm_eps": 1e-5, "rope_theta": 100,
    });
    config.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let template = "{% for m in messages %}w1 {{ m.content.strip() }} {% endfor %}w{{ strftime_now('%Y')[0] }}";
    let settings = json!({"chat_template": [{"name": "default", "template": template}]});
    tensors.write(folder.path(), &[("config.json", config), ("tokenizer_config.json", settings)]);
    (folder, tensors)
}

/// One token and one head at a time, from the definition.
fn expected_logits(tensors: &Tensors, tokens: &[u32]) -> Array1<f64> {
    let normed = |x: &Array1<f64>, scale: &str| {
        x * tensors.vector(scale) / (x.pow2().mean().unwrap() + 1e-5).sqrt()
    };
    let turned = |x: Array1<f64>, position: usize| {
        Array1::from_shape_fn(x.len(), |at| {
            let angle = position as f64 / 100f64.powf((at % 4) as f64 / 4.);
            let partner = if at % FEATURES < 4 { -x[at + 4] } else { x[at - 4] };
            x[at] * angle.cos() + partner * angle.sin()
        })
    };
    let words = tensors.matrix("model.embed_tokens.weight");
    let mut states: Vec<_> = tokens.iter().map(|&id| words.row(id as usize).to_owned()).collect();
    for layer in 0..DEPTH {
        let name = |part: &str| format!("model.layers.{layer}.{part}.weight");
        let times = |part: &str, x: &Array1<f64>| tensors.matrix(&name(part)).dot(x);
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (position, x) in states.iter_mut().enumerate() {
            let y = normed(x, &name("input_layernorm"));
            let query = turned(times("self_attn.q_proj", &y), position);
            keys.push(turned(times("self_attn.k_proj", &y), position));
            values.push(times("self_attn.v_proj", &y));
            let mut mixed = Array1::zeros(WIDTH);
            for head in 0..4 {
                let [own, shared] =
                    [head, head / 2].map(|at| s![at * FEATURES..(at + 1) * FEATURES]);
                let scores = keys.iter().map(|key| key.slice(shared).dot(&query.slice(own)));
                let shares = softmax(Array1::from_iter(scores) / (FEATURES as f64).sqrt());
                for (share, value) in shares.iter().zip(&values) {
                    mixed.slice_mut(own).scaled_add(*share, &value.slice(shared));
                }
            }
            *x += &times("self_attn.o_proj", &mixed);
            let y = normed(x, &name("post_attention_layernorm"));
            let gate = times("mlp.gate_proj", &y).mapv(|g| g / (1. + (-g).exp()));
            *x += &times("mlp.down_proj", &(gate * times("mlp.up_proj", &y)));
        }
    }
    tensors.matrix("lm_head.weight").dot(&normed(&states[tokens.len() - 1], "model.norm.weight"))
}

fn options(folder: &TempDir, arguments: &[&str]) -> Options {
    Options::parse_from(
        ["chat", "--model", folder.path().to_str().unwrap()].iter().chain(arguments),
    )
}

fn printed(folder: &TempDir, arguments: &[&str]) -> Outcome<String> {
    let mut output = Vec::new();
    respond(&options(folder, arguments), &mut output)?;
    Ok(String::from_utf8(output)?.trim().to_owned())
}

#[test]
fn the_cache_gives_the_definitions_logits_in_each_format() {
    let (folder, tensors) = tiny_model(json!({}));
    let tokens: Vec<_> = (0..100).map(|at| (at * at + 3) % WORDS as u32).collect();
    // Across a page, by single tokens, to the context's end, and back.
    let counts = [5, 63, 64, 65, 100, 34];
    let expected = counts.map(|count| expected_logits(&tensors, &tokens[..count]));
    for (format, tolerance) in [("f32", 1e-5), ("bf16", 1e-5), ("q8", 3e-2), ("q4", 0.5)] {
        let options = options(&folder, &["--format", format]);
        let mut chat = Chat::load(&options).unwrap();
        for (count, expected) in counts.into_iter().zip(&expected) {
            let found = chat.decoder.logits_after(&tokens[..count]).unwrap();
            let difference = found.to_ndarray().unwrap().mapv(f64::from) - expected;
            let error = (difference.pow2().sum() / expected.pow2().sum()).sqrt();
            assert!(error < tolerance, "{format}, {count} tokens: {error}");
        }
    }
}

#[test]
fn an_answer_follows_the_template_and_ends_at_a_stop_token() {
    let (folder, tensors) = tiny_model(json!({}));
    let mut tokens = vec![1, 7, 9, 2];
    for _ in 0..6 {
        let logits = expected_logits(&tensors, &tokens).into_iter().zip(0..);
        tokens.push(logits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1);
    }
    let (answer, greedy) = (&tokens[4..], [" w7 w9", "--temperature", "0", "--tokens", "6"]);
    assert_eq!(printed(&folder, &greedy).unwrap(), text(answer));

    let before = answer.iter().position(|&token| token == answer[3]).unwrap();
    let (stopping, _) = tiny_model(json!({"eos_token_id": [answer[3]]}));
    assert_eq!(printed(&stopping, &greedy).unwrap(), text(&answer[..before]));
}

#[test]
fn what_does_not_fit_is_refused_with_its_cause() {
    for (changes, arguments, cause) in [
        (json!({"model_type": "gemma"}), &["w1"][..], "`gemma`"),
        (json!({"attention_bias": true}), &["w1"], "biases"),
        (json!({"rope_scaling": {"type": "yarn"}}), &["w1"], "`yarn`"),
        (json!({"num_hidden_layers": 3}), &["w1"], "model.layers.2"),
        (json!({}), &["w1", "--context", "101"], "at most 100"),
        (json!({}), &["w1", "--stop", "end"], "`end`"),
        (json!({}), &[&text(&[3; 99])], "101 tokens"),
    ] {
        let error = printed(&tiny_model(changes).0, arguments).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn draws_follow_the_temperature_and_stay_within_top_p() {
    // At a temperature of 2 their probabilities are 0.1, 0.6 and 0.3.
    let logits = array![0.1f32, 0.6, 0.3].ln() * 2.;
    seed(Some(1)).unwrap();
    for (top_p, expected) in
        [(1., [0.1, 0.6, 0.3]), (0.8, [0., 2. / 3., 1. / 3.]), (0., [0., 1., 0.])]
    {
        let mut shares = [0f64; 3];
        (0..2000).for_each(|_| shares[sample(&logits, 2., top_p).unwrap() as usize - 1] += 5e-4);
        assert!(shares.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.04), "{shares:?}");
    }
}
