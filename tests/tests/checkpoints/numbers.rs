//! The numbers of a handle, whether or not a program has them as constants.

use julia_xla::ndarray::{Array3, array};
use julia_xla::weights::Weights;
use julia_xla::{Complex, Error, ErrorKind};
use tempfile::NamedTempFile;

use super::assert_fails;

/// Every number is variable here.
mod calibrating {
    julia_xla::julia! {
        include("calibrated.jl")

        calibrate(scale::Float32, offset::Int, is_negated::Bool, phase::ComplexF64, kept::Int) =
            Calibrated(Float32[2, 2], scale, offset, is_negated, (phase, 0x09), kept)
        const Model = typeof(initial())
    }
}

/// Each is a constant here.
mod serving {
    julia_xla::julia! {
        include("calibrated.jl")

        const Model = typeof(initial())
        predict(model::Model, x::Vector{Float32}) = model(x)
        extras(model::Model) = model.extras
        doubled(model::Model) = Calibrated(2 .* model.weight, model.scale, model.offset,
            model.is_negated, model.extras, model.kept)
    }
}

/// Other constants.
mod tuned {
    julia_xla::julia! {
        include("calibrated.jl")

        tuned() = Calibrated(Float32[1, 3], 0.25f0, -4, false, (2.0im, 0x07), 2)
        const Model = typeof(tuned())
        export tuned
    }
}

mod network {
    julia_xla::julia! {
        using Flux

        function start()
            model = Chain(Conv((2,), 1 => 1; init=ones32), BatchNorm(1))
            return (; model, state=Flux.setup(Descent(0.5), model))
        end
        const Run = typeof(start())
        predict(run::Run, x::Array{Float32,3}) = run.model(x)
        rate(run::Run) = run.state.layers[1].weight.rule.eta
    }
}

mod other_network {
    julia_xla::julia! {
        using Flux

        function start(stride::Int)
            model = Chain(Conv((2,), 1 => 1; init=ones32, stride), BatchNorm(1; eps=3f0))
            return (; model, state=Flux.setup(Descent(0.125), model))
        end
        const Run = typeof(start(1))
    }
}

/// Each flag decides something that Rust or an optimiser can see, and `gain` does not.
mod switches {
    julia_xla::julia! {
        using Zygote

        switches() = (; w=[1.0], is_wide=false, is_writing=false, uses_w=false, count=2, gain=3)
        const Switches = typeof(switches())
        typed(s::Switches) = s.is_wide ? s.gain * 1.0 : s.gain
        store!(s::Switches, x::Vector{Float64}) = (s.is_writing && (x .= 0); nothing)
        is_reached(s::Switches) = gradient(w -> s.uses_w ? sum(w) : 0.0, s.w)[1] !== nothing
        spread(s::Switches) = ntuple(identity, s.count)
    }
}

mod any_switches {
    julia_xla::julia! {
        switches(is_wide::Bool, is_writing::Bool, uses_w::Bool, count::Int, gain::Int) =
            (; w=[1.0], is_wide, is_writing, uses_w, count, gain)
        const Switches = typeof(switches(true, true, true, 1, 1))
    }
}

fn file() -> NamedTempFile {
    NamedTempFile::new().unwrap()
}

#[test]
fn a_calibrated_model_is_served_with_its_numbers() -> Result<(), Error> {
    let (file, phase, x) = (file(), Complex::new(1., -2.), array![1., 2.]);
    calibrating::calibrate(0.5, 3, true, phase, 2)?.save(&file)?;
    let mut model = serving::initial()?;
    let untouched = model.clone();
    model.load(&file)?;
    assert_eq!(serving::predict(&model, &x)?.to_ndarray()?, array![-4., -5.]);
    assert_eq!(serving::extras(&model)?, (phase, 9));
    assert_eq!(serving::predict(&serving::doubled(&model)?, &x)?.to_ndarray()?, array![-5., -7.]);
    assert_eq!(serving::predict(&untouched, &x)?.to_ndarray()?, x);

    // The number is still built into the executable.
    let export = serving::predict::export(&model, &x)?;
    assert!(export.stablehlo().contains("dense<0.5>"), "{}", export.stablehlo());
    Ok(())
}

#[test]
fn constants_are_saved() -> Result<(), Error> {
    let file = file();
    tuned::tuned()?.save(&file)?;
    let mut model = serving::initial()?;
    model.load(&file)?;
    assert_eq!(serving::predict(&model, &array![4., 4.])?.to_ndarray()?, array![-3., -1.]);
    model.save(&file)?;
    let names = "extras.1.im extras.1.re extras.2 is_negated kept offset scale weight";
    assert!(Weights::open(&file)?.names().eq(names.split(' ')));
    Ok(())
}

#[test]
fn a_number_that_decides_a_size_has_to_match() -> Result<(), Error> {
    let (file, x) = (file(), array![1., 2.]);
    calibrating::calibrate(0.5, 3, true, Complex::I, 1)?.save(&file)?;
    let mut model = serving::initial()?;
    assert_fails(model.load(&file), ErrorKind::ArgumentError, &["`kept` is 1 there and 2 here"]);
    assert_eq!(serving::predict(&model, &x)?.to_ndarray()?, x);
    Ok(())
}

#[test]
fn a_layers_floats_are_restored_and_its_stride_has_to_match() -> Result<(), Error> {
    let (file, mut run) = (file(), network::start()?);
    other_network::start(2)?.save(&file)?;
    assert_fails(run.load(&file), ErrorKind::ArgumentError, &["`model.layers.1.stride.1` is 2"]);
    assert_eq!(network::rate(&run)?, 0.5);

    other_network::start(1)?.save(&file)?;
    run.load(&file)?;
    assert_eq!(network::rate(&run)?, 0.125);
    let ones = Array3::ones((3, 1, 1));
    assert_eq!(network::predict(&run, &ones)?.to_ndarray()?, Array3::<f32>::ones((2, 1, 1)));
    Ok(())
}

#[test]
fn a_number_that_decides_a_type_has_to_match() -> Result<(), Error> {
    let (file, mut model) = (file(), switches::switches()?);
    any_switches::switches(true, true, true, 3, 5)?.save(&file)?;
    let names = ["`is_wide`", "`is_writing`", "`uses_w`", "`count`"];
    assert_fails(model.load(&file), ErrorKind::ArgumentError, &names);

    any_switches::switches(false, false, false, 2, 5)?.save(&file)?;
    model.load(&file)?;
    assert_eq!((switches::typed(&model)?, switches::spread(&model)?), (5, (1, 2)));
    assert!(!switches::is_reached(&model)?);
    switches::store_mut(&model, &array![1.])
}

#[test]
fn a_number_that_has_no_place_is_an_error() -> Result<(), Error> {
    julia_xla::julia! {
        renamed() = (; weight=Float32[1, 1], factor=1f0)
        const Renamed = typeof(renamed())
    }
    let file = file();
    renamed()?.save(&file)?;
    assert_fails(serving::initial()?.load(&file), ErrorKind::ArgumentError, &["`factor`"]);
    Ok(())
}
