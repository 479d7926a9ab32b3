use julia_xla::ndarray::{Array1, Array2, aview1};

use tiny::{Tiny, build_model, cached_logits, continue_prompt, recomputed_logits};

mod tiny {
    julia_xla::include_julia!("tiny.jl");
}

const PROMPT: [i64; 4] = [7, 31, 2, 50];
/// With the prompt, this fills the model's context.
const LIMIT: usize = 20;
/// No token has this number.
const NEVER: i64 = 0;

fn decode(model: &Tiny, prompt: &[i64], limit: usize, stop: i64) -> Vec<i64> {
    let (tokens, count) = continue_prompt(model, &aview1(prompt), limit as i64, stop).unwrap();
    tokens.to_ndarray().unwrap().into_iter().take(count as usize).collect()
}

/// Pads the tokens, so that one executable serves every length.
fn recompute(model: &Tiny, tokens: &[i64]) -> Array2<f32> {
    let padded = tokens.iter().copied().chain(std::iter::repeat(1)).take(PROMPT.len() + LIMIT);
    recomputed_logits(model, &Array1::from_iter(padded)).unwrap().to_ndarray().unwrap()
}

#[test]
fn cached_decoding_equals_recomputing_the_whole_sequence_at_each_step() {
    let model = build_model().unwrap();
    let mut tokens = PROMPT.to_vec();
    for _ in 0..LIMIT {
        let logits = recompute(&model, &tokens);
        let last = logits.column(tokens.len() - 1).into_iter().zip(1..);
        tokens.push(last.max_by(|a, b| a.0.total_cmp(b.0)).unwrap().1);
    }
    assert!(tokens.windows(2).filter(|pair| pair[0] != pair[1]).count() > 10, "{tokens:?}");
    assert_eq!(decode(&model, &PROMPT, LIMIT, NEVER), tokens[PROMPT.len()..]);

    let cached = cached_logits(&model, &aview1(&tokens)).unwrap().to_ndarray().unwrap();
    let errors = cached - recompute(&model, &tokens);
    assert!(errors.iter().all(|error| error.abs() < 1e-5), "{errors}");
}

#[test]
fn decoding_ends_before_the_stop_token() {
    let model = build_model().unwrap();
    let whole = decode(&model, &PROMPT, LIMIT, NEVER);
    for &stop in &whole {
        let before = whole.split(|&token| token == stop).next().unwrap();
        assert_eq!(decode(&model, &PROMPT, LIMIT, stop), before);
    }
}

#[test]
fn the_decoding_loop_is_not_unrolled() {
    let model = build_model().unwrap();
    let products = |limit| {
        let hlo = continue_prompt::hlo(&model, &aview1(&PROMPT), limit, NEVER).unwrap();
        hlo.before_optimization().matches(" dot(").count()
    };
    // Six in each of two blocks and one for the logits, for the prompt and again in the loop.
    assert_eq!(products(LIMIT as i64), 2 * (2 * 6 + 1));
    let placement = continue_prompt::placement(&model, &aview1(&PROMPT), LIMIT as i64, NEVER);
    assert_eq!(placement.unwrap(), "one XLA module");
}

#[test]
fn an_empty_or_long_prompt_is_an_error() {
    let model = build_model().unwrap();
    let error = |prompt: &[i64]| {
        continue_prompt(&model, &aview1(prompt), LIMIT as i64, NEVER).unwrap_err().to_string()
    };
    assert!(error(&[]).contains("the prompt is empty"));
    let expected = "5 tokens of prompt and 20 new ones do not fit the model's context of 24";
    assert!(error(&[1; 5]).contains(expected));
}
