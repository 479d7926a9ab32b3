//! Exported functions, and what JAX makes of them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use julia_xla::ndarray::{Array, ArrayRef, Dimension, array};
use julia_xla::{Complex, Error, ErrorKind, Export, Limits, Zeros, julia};
use serde_json::{Value as Json, json};

julia! {
    using Flux, Random

    function loss_gradient(W::Matrix{Float32}, x::Matrix{Float32})
        gradient(w -> sum(abs2, tanh.(w * x)), W)[1]
    end

    function collatz_steps(n::Int)
        steps = 0
        while n != 1
            n = iseven(n) ? div(n, 2) : 3 * n + 1
            steps += 1
        end
        return steps
    end

    entry_at(A::Matrix{Float64}, i::Int, j::Int) = A[i, j]
    scale!(A::Matrix{Float32}, by::Float32) = (A .*= by; (size(A, 2), -Inf32))
    tile(v::Vector{Int32}, copies::Int) = repeat(v, 1, copies)
    edges(x::Float64, y::Float64) = (max(x, sqrt(y) / y), log(exp(1000 * x)))
    turn(z::ComplexF64) = abs2(z * im + 1)
    features(x::Array{Float32,4}, w::Array{Float32,4}) = maxpool(relu.(conv(x, w; pad = 1)), (2, 2))
    only_sizes(v::Vector{Float32}) = length(v)
    announce(x::Float64) = println(x)
    noise(n::Int) = rand(Float32, n)
    reseed(n::Int) = (Random.seed!(n); rand(UInt64))
}

#[test]
fn the_convention_ties_the_module_to_the_function() -> Result<(), Error> {
    let export = scale_mut::export(&Zeros::new((2, 3)), 0.)?;
    let matrix = json!({"element": "Float32", "dims": [3, 2]});
    let expected = json!({
        "format": 1,
        "function": "scale!",
        "compiler_options":
            {"xla_cpu_enable_fast_min_max": false,
             "xla_disable_hlo_passes": "algsimp,dot-library-rewriter"},
        "parameters": [{"element": "Float32", "size": [2, 3]}, {"element": "Float32"}],
        "inputs": [
            {"parameter": 0, "element": "Float32", "dims": [3, 2], "donated": true},
            {"parameter": 1, "element": "Float32", "dims": [], "donated": false},
        ],
        "outputs": [matrix],
        "results":
            [{"element": "Int64", "bits": "0x3"}, {"element": "Float32", "bits": "0xff800000"}],
        "mutated": [{"parameter": 0, "output": 0}],
        "random_state": null,
        "status": null,
    });
    assert_eq!(serde_json::from_str::<Json>(export.calling_convention()).unwrap(), expected);

    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(export.save(file.path()).unwrap_err().kind(), ErrorKind::FileError);
    Ok(())
}

#[test]
fn an_export_needs_nothing_of_the_runtime() -> Result<(), Error> {
    let (image, kernel) = (Zeros::new((56, 56, 64, 1)), Zeros::new((3, 3, 64, 64)));
    let export = Limits::new().budget(1).run(|| collatz_steps::export(1))?;
    assert_eq!(export.stablehlo(), collatz_steps::export(1)?.stablehlo());

    // A call would transform the kernel in an executable of its own.
    let export = features::export(&image, &kernel)?;
    let inputs = &serde_json::from_str::<Json>(export.calling_convention()).unwrap()["inputs"];
    assert_eq!([&inputs[0]["parameter"], &inputs[1]["parameter"]], [0, 1]);
    assert_eq!((&inputs[1]["dims"], &inputs[2]), (&json!([64, 64, 3, 3]), &Json::Null));

    assert!(announce::export(1.).unwrap_err().message().contains("prints or streams"));
    Ok(())
}

/// An array as `run_in_jax.py` reads it. Text carries NaN and the infinities.
fn listed<T: ToString, D: Dimension>(array: &ArrayRef<T, D>) -> Json {
    json!({"shape": array.shape(), "elements": array.iter().map(T::to_string).collect::<Json>()})
}

fn number(value: impl ToString) -> Json {
    json!({"shape": [], "elements": [value.to_string()]})
}

/// Each export, with the arguments of a call and what the call gives here.
fn cases() -> Result<Vec<(Export, Json)>, Error> {
    let (w, x) =
        (array![[0.1, -0.2, 0.3], [0.4, 0.5, -0.6]], array![[1., 2.], [3., -1.], [0., 2.]]);
    let (a, v) = (array![[1., 2., 3.], [4., 5., 6.]], array![7, 8]);
    let wave =
        |shape| Array::from_shape_fn(shape, |(i, j, k, l)| (i + 3 * j + 5 * k + 7 * l) as f32);
    let (image, kernel) = (wave((8, 6, 2, 1)).sin(), wave((3, 3, 2, 4)).cos());
    let (mut scaled, z) = (w.clone(), Complex::new(1., 2.));
    let (columns, infinity) = scale_mut(&mut scaled, 3.)?;
    let (nan, overflow) = edges(1., 0.)?;
    let call =
        |arguments: &[Json], results: &[Json]| json!({"arguments": arguments, "results": results});
    let with = |mut call: Json, field: &str, value: Json| {
        call[field] = value;
        call
    };
    Ok(vec![
        (
            loss_gradient::export(&w, &x)?,
            call(&[listed(&w), listed(&x)], &[listed(&loss_gradient(&w, &x)?.to_ndarray()?)]),
        ),
        (collatz_steps::export(1)?, call(&[number(27)], &[number(collatz_steps(27)?)])),
        (
            entry_at::export(&a, 1, 1)?,
            call(&[listed(&a), number(1), number(3)], &[number(entry_at(&a, 1, 3)?)]),
        ),
        (
            entry_at::export(&a, 1, 1)?,
            with(
                call(&[listed(&a), number(-4), number(2)], &[]),
                "throws",
                entry_at(&a, -4, 2).unwrap_err().to_string().into(),
            ),
        ),
        (
            scale_mut::export(&w, 0.)?,
            with(
                call(&[listed(&w), number(3)], &[number(columns), number(infinity)]),
                "mutated",
                json!({"0": listed(&scaled)}),
            ),
        ),
        (
            tile::export(&v, 3)?,
            call(&[listed(&v), number(3)], &[listed(&tile(&v, 3)?.to_ndarray()?)]),
        ),
        (edges::export(0., 0.)?, call(&[number(1), number(0)], &[number(nan), number(overflow)])),
        (turn::export(z)?, call(&[number("1+2j")], &[number(turn(z)?)])),
        (
            features::export(&image, &kernel)?,
            call(
                &[listed(&image), listed(&kernel)],
                &[listed(&features(&image, &kernel)?.to_ndarray()?)],
            ),
        ),
        (only_sizes::export(&x.row(0))?, call(&[listed(&x.row(0))], &[number(2)])),
        // Each call in JAX gets the random state that the one before has left.
        (reseed::export(0)?, call(&[number(5)], &[number(reseed(5)?)])),
        (noise::export(4)?, call(&[number(4)], &[listed(&noise(4)?.to_ndarray()?)])),
    ])
}

#[test]
#[ignore = "needs a Python with JAX, named in JAX_PYTHON"]
fn jax_gives_the_same_results() -> Result<(), Error> {
    let (folder, cases) = (tempfile::tempdir().unwrap(), cases()?);
    for (index, (export, call)) in cases.iter().enumerate() {
        let case = folder.path().join(format!("{index:03}"));
        export.save(&case)?;
        fs::write(case.join("call.json"), call.to_string()).unwrap();
    }
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    // What the first release exported has to keep running.
    let released = package.join("tests/checkpoints/released/export");
    std::os::unix::fs::symlink(released, folder.path().join("released")).unwrap();
    let output = Command::new(env::var_os("JAX_PYTHON").unwrap_or("python3".into()))
        .args([&package.join("tests/serving/run_in_jax.py"), folder.path()])
        .env("PYTHONPATH", package.join("../examples/export"))
        .env("JAX_PLATFORMS", "cpu")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout), format!("{} agree\n", cases.len() + 1));
    Ok(())
}
