//! An array that a handle holds twice stays one array in later calls, and after a load.

use julia_xla::ndarray::{IxDyn, array};
use julia_xla::weights::Weights;
use julia_xla::{Error, julia};

julia!(
    r#"
    using Flux

    layers(W, V) = (; encoder=Dense(W, false), decoder=Dense(V', false), flat=vec(V))
    tied() = (W = [1.0 2; 3 4]; layers(W, W))
    apart() = layers([5.0 6; 7 8], [1.0 1; 1 1])
    chosen(is_tied::Bool) = (W = [1.0 2; 3 4]; layers(W, is_tied ? W : copy(W)))
    const Model = typeof(tied())

    predict(model::Model, x::Vector{Float64}) = model.decoder(model.encoder(x))
    poke(model::Model) = (model.flat[1] += 10; model.encoder.weight[1])
    follow(model::Model, other::Model) = (model.encoder.weight .+= 1; other.encoder.weight[1])
    doubled(model::Model) = fmap(x -> x isa Array ? 2x : x, model)
    copied(model::Model) = deepcopy(model)
    function stepped(model::Model)
        slopes = (encoder=(weight=ones(2, 2), bias=nothing, σ=nothing), decoder=nothing, flat=nothing)
        Optimisers.update(Flux.setup(Descent(0.5), model), model, slopes)[2]
    end

    export tied, apart, chosen, predict, poke, follow, doubled, copied, stepped
    "#
);

/// The first element under each of the three names.
fn corners(model: &Model) -> [f64; 3] {
    let corner = |name| model.array::<f64, IxDyn>(name)?.to_ndarray().map(|it| it.first().copied());
    let names = model.array_names().into_iter();
    Vec::from_iter(names.map(|name| corner(name).unwrap().unwrap())).try_into().unwrap()
}

fn poked(mut model: Model) -> Result<[f64; 3], Error> {
    let seen = poke(&mut model)?;
    assert_eq!(seen, corners(&model)[0]);
    Ok(corners(&model))
}

#[test]
fn a_write_reaches_every_name() -> Result<(), Error> {
    let mut model = tied()?;
    assert_eq!(predict(&model, &array![1.0, 0.0])?.to_ndarray()?, array![10.0, 14.0]);
    poke(&mut model)?;
    assert_eq!(poked(model)?, [21.0; 3]);
    assert_eq!(poked(apart()?)?, [5.0, 11.0, 11.0]);
    assert_eq!(poked(chosen(true)?)?, [11.0; 3]);
    assert_eq!(poked(chosen(false)?)?, [1.0, 11.0, 11.0]);
    Ok(())
}

#[test]
fn a_clone_is_another_model() -> Result<(), Error> {
    let mut model = tied()?;
    let clone = model.clone();
    assert_eq!(follow(&mut model, &clone)?, 1.0);
    assert_eq!(corners(&model), [2.0; 3]);
    assert_eq!(poked(clone)?, [11.0; 3]);
    Ok(())
}

#[test]
fn walks_see_the_ties() -> Result<(), Error> {
    let model = tied()?;
    assert_eq!(poked(copied(&model)?)?, [11.0; 3]);
    let mut twice = doubled(&model)?;
    follow(&mut twice, &model)?;
    assert_eq!(corners(&twice), [3.0, 3.0, 2.0]);
    assert_eq!(corners(&stepped(&model)?), [0.5; 3]);
    Ok(())
}

#[test]
fn a_load_keeps_the_ties_that_the_file_allows() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let (same, different) = (folder.path().join("same"), folder.path().join("different"));
    tied()?.save(&same)?;
    apart()?.save(&different)?;

    let mut model = tied()?;
    model.load(&same)?;
    assert_eq!(poked(model.clone())?, [11.0; 3]);
    let only_encoder = |name: &str| name.starts_with("encoder").then(|| name.into());
    model.load_with(&Weights::open(&different)?, only_encoder)?;
    let flat = model.array::<f64, IxDyn>("flat")?.to_ndarray()?;
    assert_eq!(flat, array![5.0, 7.0, 6.0, 8.0].into_dyn());
    assert_eq!(poked(model.clone())?, [15.0; 3]);
    model.load(&different)?;
    assert_eq!(poked(model)?, [5.0, 11.0, 11.0]);
    Ok(())
}

mod structs {
    julia_xla::julia! {
        mutable struct Counter
            count::Int
        end

        counters(is_one::Bool) = (a = Counter(0); (; a, b=is_one ? a : Counter(0), spare=zeros(1)))
        const Counters = typeof(counters(true))
        bump!(both::Counters) = (both.a.count += 1; (both.a.count, both.b.count))
    }
}

#[test]
fn a_mutable_struct_never_parts_in_silence() -> Result<(), Error> {
    let mut apart = structs::counters(false)?;
    assert_eq!([structs::bump_mut(&mut apart)?, structs::bump_mut(&mut apart)?], [(1, 0), (2, 0)]);
    let error = structs::counters(true).err().unwrap();
    assert!(error.message().contains("one `Counter` in two places"), "{error}");
    Ok(())
}
