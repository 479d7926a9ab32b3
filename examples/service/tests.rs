#[path = "../testing/client.rs"]
mod client;

use std::thread;

use julia_xla::ndarray::{Array1, Ix1, Ix2};
use serde_json::json;

use super::*;

fn classify_with_ndarray(model: &Model, image: &[f32]) -> Outcome<Array1<f32>> {
    let dense = |layer: u8, x: Array1<f32>| -> Outcome<Array1<f32>> {
        let weight = model.array::<f32, Ix2>(&format!("layers.{layer}.weight"))?.to_ndarray()?;
        let bias = model.array::<f32, Ix1>(&format!("layers.{layer}.bias"))?.to_ndarray()?;
        Ok(weight.dot(&x) + bias)
    };
    let scores = dense(2, dense(1, aview1(image).to_owned())?.mapv(|x| x.max(0.)))?.exp();
    Ok(&scores / scores.sum())
}

#[test]
fn clients_at_once_get_their_own_answers_and_bad_requests_get_a_reason() {
    let model = warm_model(None).unwrap();
    client::with_server(routes(model.clone()), |client| {
        let ask = |count: usize| {
            let image = |k| (0..PIXELS).map(|i| ((i * (k + count)) % 17) as f32 / 17.).collect();
            let images: Vec<Vec<f32>> = (0..count).map(image).collect();
            let (status, body) = client.post("/classify", &json!(images).to_string());
            let answers: Vec<Vec<f32>> = serde_json::from_value(body).unwrap();
            assert_eq!((status, answers.len()), (200, count));
            for (image, answer) in images.iter().zip(answers) {
                let difference = classify_with_ndarray(&model, image).unwrap() - aview1(&answer);
                assert!(difference.abs().sum() < 1e-4, "{difference}");
            }
        };
        thread::scope(|scope| [0, 1, 2, 5, 8, 9].map(|count| _ = scope.spawn(move || ask(count))));

        client.assert_refused("/classify", "[[1, 2]]", 400, "784 numbers, not 2");
        client.assert_refused("/classify", &json!(vec![[0]; 65]).to_string(), 400, "too many");
        client.assert_refused("/classify", "\"cat\"", 400, "expected a sequence");
        client.assert_refused("/", "[]", 404, "POST /");
    });
    assert_eq!(classify::compilations(), BATCH_SIZES.len());
}
