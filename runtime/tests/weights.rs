//! Saving and loading. `weights/write.py` made the files that PyTorch and NumPy wrote.

use std::fs;
use std::path::{Path, PathBuf};

use julia_xla::ndarray::{Array, Array2, Array3, Array4, Ix1, Ix2, Ix3, IxDyn, arr0, array};
use julia_xla::weights::{Source, Weights, read_npy};
use julia_xla::{Complex, Element, Error, ErrorKind, f16, julia};

julia! {
    using Flux

    struct State{L}
        layers::L
        phases::Vector{ComplexF64}
        mask::Matrix{Bool}
        empty::Matrix{Int8}
        step::Int32
    end

    function make_state(n::Int, step::Int32)
        weight = Float32.(step .* reshape(1:3n, n, 3))
        layers = (Dense(weight, fill(Float32(step), n)),)
        return State(layers, [step + 2.0im], weight .> 3, zeros(Int8, 0, 2), step)
    end
    const Saved = typeof(make_state(2, Int32(1)))
    step_of(state::Saved) = state.step
    phase_of(state::Saved) = state.phases[1]

    make_network() = Chain(
        Conv((3, 2), 2 => 3), ConvTranspose((2, 3), 3 => 2), CrossCor((2, 2), 2 => 2),
        Flux.flatten, Dense(24 => 5), Dense(5 => 2),
    )
    const Network = typeof(make_network())
    predict(network::Network, x::Array{Float32,4}) = network(x)
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/weights").join(name)
}

fn weight(state: &Saved) -> Array2<f32> {
    state.array("layers.1.weight").unwrap().to_ndarray().unwrap()
}

#[track_caller]
fn assert_fails<T>(result: Result<T, Error>, kind: ErrorKind, text: &str) {
    let error = result.err().expect("it should fail");
    assert!(error.kind() == kind && error.message().contains(text), "{error}");
}

/// Checks for the contents of `make_state(2, 1)`.
fn assert_loads(path: &Path) -> Result<(), Error> {
    let mut state = make_state(2, 7)?;
    let clone = state.clone();
    state.load(path)?;
    assert_eq!(weight(&state), array![[1., 3., 5.], [2., 4., 6.]]);
    assert_eq!(phase_of(&state)?, Complex::new(1., 2.));
    assert_eq!(state.array::<bool, _>("mask")?.to_ndarray()?, weight(&state).mapv(|x| x > 3.));
    assert_eq!((step_of(&state)?, step_of(&clone)?, weight(&clone)[[0, 0]]), (1, 7, 7.));
    Ok(())
}

#[test]
fn a_saved_handle_comes_back() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.safetensors");
    make_state(2, 5)?.save(&path)?;
    let earlier = Weights::open(&path)?;
    make_state(2, 1)?.save(&path)?;
    assert_eq!(earlier.array::<i32, _>("step")?.to_ndarray()?, arr0(5));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_loads(&path)
}

/// Users have files like this one, so it is never to be written again.
#[test]
fn format_1_still_opens() -> Result<(), Error> {
    assert_loads(&fixture("format-1.safetensors"))
}

#[test]
fn a_failed_save_leaves_nothing_behind() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("taken")).unwrap();
    for name in ["taken", "absent/state"] {
        assert_fails(make_state(2, 1)?.save(folder.path().join(name)), ErrorKind::FileError, name);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    Ok(())
}

#[test]
fn a_tensor_that_does_not_fit_is_named_and_nothing_changes() -> Result<(), Error> {
    let path = fixture("format-1.safetensors");
    assert_fails(make_state(3, 1)?.load(&path), ErrorKind::DimensionMismatch, "`layers.1.weight`");

    let (mut state, weights) = (make_state(2, 7)?, Weights::open(&path)?);
    for (source, kind, text) in [
        (Source::new("masks"), ErrorKind::ArgumentError, "`masks` for `mask`; the nearest name"),
        (Source::new("layers.1.weight"), ErrorKind::TypeError, "Float32, not Bool for `mask`"),
        (Source::transposed("mask"), ErrorKind::DimensionMismatch, "the size [3, 2], but `mask`"),
        (Source::kernel("mask"), ErrorKind::DimensionMismatch, "at least three axes"),
        (Source::new("mask").rows(1..3), ErrorKind::DimensionMismatch, "the rows 1..3"),
    ] {
        let source = |name: &str| Some(if name == "mask" { source.clone() } else { name.into() });
        assert_fails(state.load_with(&weights, source), kind, text);
        assert_eq!(weight(&state)[[0, 0]], 7.);
    }
    state.load_partial(&weights, |name| (name == "layers.1.weight").then(|| name.into()))?;
    assert_eq!((weight(&state)[[0, 0]], step_of(&state)?), (1., 7));
    assert_eq!(state.array::<f32, _>("layers.1.bias")?.to_ndarray()?, array![7f32, 7.]);
    Ok(())
}

#[test]
fn a_damaged_file_is_an_error() -> Result<(), Error> {
    let good = fs::read(fixture("format-1.safetensors")).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut state = make_state(2, 7)?;
    let mut load = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        state.load(&file)
    };
    let edited = |old: &str, new: &str| {
        let start = good.windows(old.len()).position(|it| it == old.as_bytes()).unwrap();
        [&good[..start], new.as_bytes(), &good[start + old.len()..]].concat()
    };
    for length in 0..good.len() {
        assert_fails(load(&good[..length]), ErrorKind::FileError, "");
    }
    assert_fails(load(&good[..good.len() - 1]), ErrorKind::FileError, "in the tensor `mask`");
    assert_fails(load(&[&good[..], b"?"].concat()), ErrorKind::FileError, "after its last tensor");
    assert_fails(load(b"PK\x03\x04 a pickle"), ErrorKind::FileError, "not a safetensors file");
    assert_fails(load(&edited("format\":\"1", "format\":\"2")), ErrorKind::FileError, "format 2");
    assert_fails(load(&edited("\"mask\"", "\"mist\"")), ErrorKind::ArgumentError, "`mask`");
    let extra_array = edited(
        "\"step\":{\"dtype\":\"I32\",\"shape\":[]",
        "\"ste\":{\"dtype\":\"I32\",\"shape\":[1]",
    );
    assert_fails(load(&extra_array), ErrorKind::ArgumentError, "`ste`");
    assert_eq!(weight(&state)[[0, 0]], 7.);

    fs::write(&file, &good).unwrap();
    let weights = Weights::open(&file)?;
    file.as_file().set_len(good.len() as u64 - 1).unwrap();
    assert_fails(
        state.load_with(&weights, |name| Some(name.into())),
        ErrorKind::FileError,
        "`mask`",
    );
    assert_eq!(weight(&state)[[0, 0]], 7.);
    Ok(())
}

#[test]
fn a_network_from_pytorch_gives_pytorchs_answer() -> Result<(), Error> {
    let weights = Weights::open(fixture("pytorch.safetensors"))?;
    let mut network = make_network()?;
    network.load_with(&weights, |name| {
        Some(match name {
            "layers.1.weight" | "layers.2.weight" => Source::kernel(name),
            "layers.3.weight" => Source::transposed(name),
            "layers.5.weight" => Source::flattened(name),
            _ => Source::new(name),
        })
    })?;
    let input: Array4<f32> = weights.array(Source::transposed("input"))?.to_ndarray()?;
    let expected: Array2<f32> = weights.array(Source::transposed("output"))?.to_ndarray()?;
    let errors = predict(&network, &input)?.to_ndarray()? - expected;
    assert!(errors.iter().all(|error| error.abs() < 1e-6), "{errors}");
    Ok(())
}

#[test]
fn single_tensors_are_converted_and_sliced() -> Result<(), Error> {
    let weights = Weights::open(fixture("pytorch.safetensors"))?;
    let expected = array![[0.5f32, -1., 2.], [3., 4., 96.]];
    for name in ["float16", "bfloat16", "float32", "float64"] {
        assert_eq!(weights.array::<f32, _>(name)?.to_ndarray()?, expected);
        assert_eq!(weights.array::<f16, _>(name)?.to_ndarray()?, expected.mapv(f16::from_f32));
    }
    let rows = weights.array::<f64, _>(Source::transposed("float16").rows(1..3))?;
    assert_eq!(rows.to_ndarray()?, array![[-1f64, 4.], [2., 96.]]);
    let above_a_tie = weights.array::<f16, _>("above_a_tie")?.to_ndarray()?;
    assert_eq!(above_a_tie, arr0(f16::ONE + f16::EPSILON));
    assert_fails(weights.array::<f32, Ix1>("float32"), ErrorKind::DimensionMismatch, "`float32`");
    assert_fails(weights.array::<f32, Ix2>("float8_e5m2"), ErrorKind::TypeError, "F8_E5M2");
    Ok(())
}

#[test]
fn npy_files_keep_their_indices() -> Result<(), Error> {
    fn check<T: Element + PartialEq>(name: &str, convert: fn(u8) -> T) {
        let expected = Array3::from_shape_fn((2, 3, 2), |(i, j, k)| (6 * i + 2 * j + k) as u8);
        assert_eq!(read_npy::<T, Ix3>(fixture(name)).unwrap(), expected.mapv(convert), "{name}");
    }
    check("f4.npy", f32::from);
    check("f4.npy", f64::from);
    check("f2-fortran-v2.npy", f32::from);
    check("i8-big-endian-v3.npy", i64::from);
    check("c8-big-endian.npy", |x| Complex::new(f32::from(x), 0.));
    check("b1-fortran.npy", |x| x != 0);
    assert_eq!(read_npy::<u8, _>(fixture("scalar.npy"))?, arr0(7u8));
    assert_eq!(read_npy::<f64, _>(fixture("empty.npy"))?, Array::<f64, _>::zeros(0));

    assert_fails(read_npy::<i32, Ix3>(fixture("f4.npy")), ErrorKind::TypeError, "f4.npy");
    assert_fails(read_npy::<f32, Ix2>(fixture("f4.npy")), ErrorKind::DimensionMismatch, "f4.npy");
    assert_fails(read_npy::<f32, Ix1>(fixture("text.npy")), ErrorKind::FileError, "`<U2`");
    let good = fs::read(fixture("f4.npy")).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for length in 6..good.len() {
        fs::write(&file, &good[..length]).unwrap();
        assert_fails(read_npy::<f32, IxDyn>(&file), ErrorKind::FileError, "truncated");
    }
    Ok(())
}

#[test]
fn an_npy_file_that_does_not_fit_in_memory_is_an_error() {
    for order in ['<', '>'] {
        let header =
            format!("{{'descr': '{order}f4', 'fortran_order': False, 'shape': ({},)}}", 1u64 << 40);
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(
            &file,
            [&b"\x93NUMPY\x01\x00\x76\x00"[..], format!("{header:118}").as_bytes()].concat(),
        )
        .unwrap();
        // The file is one hole, and takes no room.
        file.as_file().set_len(128 + (4 << 40)).unwrap();
        assert_fails(read_npy::<f32, Ix1>(&file), ErrorKind::OutOfMemoryError, "");
    }
}
