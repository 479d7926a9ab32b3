//! Fields that hold a number or `nothing`, such as whether a layer trains.

use julia_xla::ndarray::array;
use julia_xla::weights::Weights;
use tempfile::NamedTempFile;

julia_xla::julia! {
    using Flux

    mutable struct Run
        model::Chain
        best::Union{Nothing,Float32}
    end

    start() = Run(Chain(BatchNorm(1), Dropout(1.0)), nothing)
    const Trial = typeof(start())

    fix!(run::Trial) = (testmode!(run.model); nothing)
    loosen!(run::Trial) = (trainmode!(run.model); nothing)
    reset!(run::Trial) = (testmode!(run.model, :auto); nothing)
    score!(run::Trial, x::Float32) = (run.best = min(x, something(run.best, x)); nothing)
    best(run::Trial) = run.best

    function totals!(run::Trial, x::Matrix{Float32})
        outside = sum(run.model(x))
        outside, withgradient(m -> sum(m(x)), run.model).val
    end
}

/// Whether the model trains outside a gradient, and inside one.
fn trains(run: &mut Run) -> (bool, bool) {
    let (outside, inside) = totals_mut(run, &array![[2f32, 4.]]).unwrap();
    (outside == 0.0, inside == 0.0)
}

#[test]
fn a_handle_keeps_its_mode() {
    let mut run = start().unwrap();
    assert_eq!(trains(&mut run), (false, true));
    fix_mut(&mut run).unwrap();
    assert_eq!(trains(&mut run), (false, false));
    loosen_mut(&mut run).unwrap();
    assert_eq!(trains(&mut run), (true, true));
    reset_mut(&mut run).unwrap();
    assert_eq!(trains(&mut run), (false, true));
}

#[test]
fn a_file_has_such_a_number_only_if_it_is_set() {
    let (blank, set) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
    let mut run = start().unwrap();
    run.save(&blank).unwrap();
    fix_mut(&mut run).unwrap();
    [3.0, 2.0, 5.0].into_iter().for_each(|x| score_mut(&mut run, x).unwrap());
    run.save(&set).unwrap();

    let [few, all] = [&blank, &set].map(|file| Weights::open(file).unwrap());
    let more: Vec<_> = all.names().filter(|&name| few.names().all(|it| it != name)).collect();
    assert_eq!(more, ["best", "model.layers.1.active", "model.layers.2.active"]);

    let mut resumed = start().unwrap();
    resumed.load(&set).unwrap();
    assert_eq!((best(&resumed).unwrap(), trains(&mut resumed)), (Some(2.0), (false, false)));
    resumed.load(&blank).unwrap();
    assert_eq!((best(&resumed).unwrap(), trains(&mut resumed)), (None, (false, true)));
}
