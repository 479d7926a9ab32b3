//! Commit 006df81 wrote the files in `released`, from the programs here. Users have files like
//! them, so they are never to be written again.
//!
//! Each training was saved after three steps, and `answers.txt` has the losses of the next three.

use std::fs;
use std::path::{Path, PathBuf};

use julia_xla::Error;
use julia_xla::ndarray::array;
use serde_json::Value as Json;

mod optimisers {
    julia_xla::include_julia!("released.jl");
}

/// Its numbers came from Rust, so they were saved: `build(0.5, 0.02)`.
mod given {
    julia_xla::julia! {
        using Flux

        function build(eps::Float32, eta::Float64)
            model = Chain(LayerNorm(3, tanh; eps), BatchNorm(3; eps))
            return (; model, state=Flux.setup(AdamW(eta, (0.8, 0.9), 0.1), model))
        end

        function learn!(run::typeof(build(1f0, 1.0)), x::Matrix{Float32})
            loss, (gradients,) = Flux.withgradient(m -> Flux.mse(m(x), x), run.model)
            Flux.update!(run.state, run.model, gradients)
            return loss, Flux.mse(run.model(x), x)
        end
    }
}

/// It had `eps=0.5f0`, which was not saved.
mod upgraded {
    julia_xla::julia! {
        using Flux

        build() = Chain(LayerNorm(3; eps=0.5f0^2))
        predict(model::typeof(build()), x::Vector{Float32}) = model(x)
    }
}

mod exported {
    julia_xla::julia! {
        struct Scaled
            weight::Matrix{Float32}
            scale::Float32
            bias::Vector{Float32}
        end

        scaled() = Scaled(Float32[1 2; 3 4], 0.5f0, Float32[1, -1])

        function absorb!(model::typeof(scaled()), x::Vector{Float32})
            model.bias .+= model.scale .* (model.weight * x)
            return model, sum(model.bias)
        end
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints/released").join(name)
}

fn checkpoint(name: &str) -> PathBuf {
    fixture(&format!("{name}.safetensors"))
}

#[track_caller]
fn assert_answers(name: &str, found: &[f32]) {
    let answers = fs::read_to_string(fixture("answers.txt")).unwrap();
    let line = answers.lines().find_map(|line| line.strip_prefix(&format!("{name} "))).unwrap();
    let expected: Vec<f32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
    let is_close = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(is_close && found.len() == expected.len(), "{found:?}, not {expected:?}");
}

fn three_steps(mut step: impl FnMut() -> Result<(f32, f32), Error>) -> Result<Vec<f32>, Error> {
    Ok([step()?, step()?, step()?].into_iter().flat_map(<[f32; 2]>::from).collect())
}

macro_rules! resumes {
    ($($name:ident: $learn:ident),*) => {$(
        #[test]
        fn $name() -> Result<(), Error> {
            let mut run = optimisers::$name()?;
            run.load(checkpoint(stringify!($name)))?;
            assert_answers(stringify!($name), &three_steps(|| optimisers::$learn(&mut run))?);
            Ok(())
        }
    )*};
}

resumes!(
    descent: learn_descent_mut,
    momentum: learn_momentum_mut,
    adam: learn_adam_mut,
    adamw: learn_adamw_mut,
    weight_decay: learn_weight_decay_mut,
    clip_grad: learn_clip_grad_mut
);

#[test]
fn a_layer_norms_saved_eps_is_squared_once() -> Result<(), Error> {
    let mut run = given::build(7., 7.)?;
    run.load(checkpoint("given_eps"))?;
    let file = tempfile::NamedTempFile::new().unwrap();
    run.save(&file)?;
    run.load(&file)?;
    let x = array![[0.5, -1., 2., 0.], [1., 0.25, -0.5, 1.], [-1., 0., 1., 3.]];
    assert_answers("given_eps", &three_steps(|| given::learn_mut(&mut run, &x))?);
    Ok(())
}

#[test]
fn the_square_of_a_constant_eps_keeps_a_layer_norms_answers() -> Result<(), Error> {
    let mut model = upgraded::build()?;
    model.load(checkpoint("constant_eps"))?;
    let found = upgraded::predict(&model, &array![1., 2., 4.])?.to_ndarray()?;
    assert_answers("constant_eps", &found.to_vec());
    Ok(())
}

#[test]
fn an_export_of_a_handle_is_called_as_it_was() -> Result<(), Error> {
    let export = exported::absorb_mut::export(&exported::scaled()?, &array![1., 1.])?;
    let parse = |text: &str| serde_json::from_str::<Json>(text).unwrap();
    let earlier = parse(&fs::read_to_string(fixture("export/convention.json")).unwrap());
    let current = parse(export.calling_convention());
    for field in ["format", "parameters", "inputs", "outputs", "results", "mutated"] {
        assert_eq!(current[field], earlier[field], "{field}");
    }
    Ok(())
}
