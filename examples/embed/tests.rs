#[path = "../testing/client.rs"]
mod client;
#[path = "../testing/tiny.rs"]
mod tiny;

use std::thread;

use julia_xla::ndarray::{Array1, Array2, Axis, s};
use tempfile::TempDir;

use super::*;
use tiny::{Tensors, WORDS, softmax, text};

const PATH: &str = "/v1/embeddings";
const WIDTH: usize = 8;
const LONGEST: usize = 14;

/// It has one layer, with two heads.
fn tiny_model(pooling: &str) -> (TempDir, Tensors) {
    let (folder, mut tensors) = (tempfile::tempdir().unwrap(), Tensors::default());
    for (table, rows) in [("word", WORDS), ("position", LONGEST), ("token_type", 2)] {
        tensors.add(&format!("embeddings.{table}_embeddings.weight"), &[rows, WIDTH], 0.);
    }
    let mut add = |name: &str, shape: &[usize], mean| {
        tensors.add(&format!("{name}.weight"), shape, mean);
        tensors.add(&format!("{name}.bias"), &shape[..1], 0.);
    };
    for norm in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        add(&format!("{norm}.LayerNorm"), &[WIDTH], 1.);
    }
    for part in ["self.query", "self.key", "self.value", "output.dense"] {
        add(&format!("encoder.layer.0.attention.{part}"), &[WIDTH, WIDTH], 0.);
    }
    add("encoder.layer.0.intermediate.dense", &[12, WIDTH], 0.);
    add("encoder.layer.0.output.dense", &[WIDTH, 12], 0.);
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "num_hidden_layers": 1,
        "num_attention_heads": 2, "layer_norm_eps": 1e-3,
    });
    let files = [
        ("config.json", config),
        ("sentence_bert_config.json", json!({"max_seq_length": LONGEST, "do_lower_case": true})),
        ("modules.json", json!([{"type": "models.Pooling", "path": "1_Pooling"}])),
        ("1_Pooling/config.json", json!({pooling: true})),
    ];
    tensors.write(folder.path(), &files);
    (folder, tensors)
}

/// The normal distribution's function, by its series.
fn normal_share(x: f64) -> f64 {
    let terms = std::iter::successors(Some((x, 3.)), |(term, n)| Some((term * x * x / n, n + 2.)));
    let sum: f64 = terms.take(60).map(|it| it.0).sum();
    0.5 + sum * (-x * x / 2.).exp() / std::f64::consts::TAU.sqrt()
}

/// One text alone, from the definition, with a row for each token.
fn expected_vector(tensors: &Tensors, tokens: &[u32]) -> Array1<f64> {
    let norm = |name: &str, mut x: Array2<f64>| {
        for mut row in x.rows_mut() {
            let (mean, spread) = (row.mean().unwrap(), (row.var(0.) + 1e-3).sqrt());
            row.mapv_inplace(|it| (it - mean) / spread);
        }
        let part = |part| tensors.vector(&format!("{name}.LayerNorm.{part}"));
        x * part("weight") + part("bias")
    };
    let linear = |name: &str, x: &Array2<f64>| {
        let name = format!("encoder.layer.0.{name}");
        x.dot(&tensors.matrix(&format!("{name}.weight")).t())
            + tensors.vector(&format!("{name}.bias"))
    };
    let [words, places, kinds] = ["word", "position", "token_type"]
        .map(|table| tensors.matrix(&format!("embeddings.{table}_embeddings.weight")));
    let sum = |(at, k)| words[[tokens[at] as usize, k]] + places[[at, k]] + kinds[[0, k]];
    let x = norm("embeddings", Array2::from_shape_fn((tokens.len(), WIDTH), sum));
    let [q, k, v] = ["query", "key", "value"].map(|it| linear(&format!("attention.self.{it}"), &x));
    let mut mixed = Array2::zeros(x.dim());
    for (at, head) in (0..tokens.len()).flat_map(|at| [(at, 0..4), (at, 4..8)]) {
        let (all, own) = (s![.., head.clone()], s![at, head]);
        let shares = softmax(k.slice(all).dot(&q.slice(own)) / 2.);
        mixed.slice_mut(own).assign(&shares.dot(&v.slice(all)));
    }
    let x = norm("encoder.layer.0.attention.output", x + linear("attention.output.dense", &mixed));
    let hidden = linear("intermediate.dense", &x).mapv(|it| it * normal_share(it));
    let sum = norm("encoder.layer.0.output", x + linear("output.dense", &hidden)).sum_axis(Axis(0));
    &sum / sum.pow2().sum().sqrt()
}

#[test]
fn clients_at_once_get_their_own_vectors_and_bad_requests_get_a_reason() {
    let (folder, tensors) = tiny_model("pooling_mode_mean_tokens");
    let routes = routes(folder.path().to_str().unwrap()).unwrap();
    let compiled = model::encode::compilations();
    client::with_server(routes, |client| {
        let ask = |number: u32| {
            let tokens = |count| (0..count).map(|at| (number + 7 * at) % WORDS as u32).collect();
            let texts: [Vec<u32>; 3] = [1 + number % 5, 2, 14 - number].map(tokens);
            let format = ["float", "base64"][number as usize % 2];
            let input = texts.each_ref().map(|it| text(it).to_uppercase());
            let request = json!({"model": "any", "input": input, "encoding_format": format});
            let (status, answer) = client.post(PATH, &request.to_string());
            assert_eq!(
                (status, &answer["usage"]["total_tokens"]),
                (200, &json!(texts.concat().len()))
            );
            for (index, tokens) in texts.iter().enumerate() {
                let found: Vec<f32> = match &answer["data"][index]["embedding"] {
                    Value::String(text) => {
                        let bytes = BASE64_STANDARD.decode(text).unwrap();
                        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
                    }
                    numbers => serde_json::from_value(numbers.clone()).unwrap(),
                };
                let difference =
                    Array1::from(found).mapv(f64::from) - expected_vector(&tensors, tokens);
                assert!(difference.abs().sum() < 1e-5, "{tokens:?}: {difference}");
            }
        };
        thread::scope(|scope| (0..12).for_each(|number| _ = scope.spawn(move || ask(number))));
        assert_eq!(client.post(PATH, "\u{feff}{\"input\": \"w1\"}").0, 200);

        for (request, reason) in [
            (json!({"input": ""}), "input 0 is empty"),
            (json!({"input": ["w1", " \n"]}), "input 1 is empty"),
            (json!({"input": []}), "has 0 texts"),
            (json!({"input": [[1, 2]]}), "list of strings"),
            (json!({"input": text(&[1; LONGEST + 1])}), "it has 15 tokens, and the model takes 14"),
            (json!({"input": "w1", "dimensions": 4}), "has to be 8"),
            (json!({"input": "w1", "encoding_format": "hex"}), "`hex`"),
            (json!({"text": "w1"}), "missing field `input`"),
        ] {
            client.assert_refused(PATH, &request.to_string(), 400, reason);
        }
        client.assert_refused(PATH, "{\"input\": ", 400, "bad JSON");
    });
    assert_eq!(model::encode::compilations(), compiled);
}

#[test]
fn a_model_that_pools_in_another_way_is_refused() {
    let (folder, _) = tiny_model("pooling_mode_cls_token");
    let error = routes(folder.path().to_str().unwrap()).unwrap_err().to_string();
    assert!(error.contains("does not pool by the mean"), "{error}");
}
