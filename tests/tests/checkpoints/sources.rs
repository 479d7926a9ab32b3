//! Filling a model's arrays from files with other names.

use std::path::Path;

use julia_xla::ndarray::Ix1;
use julia_xla::weights::{Source, Weights};
use julia_xla::{Error, ErrorKind, julia};

use super::assert_fails;

julia! {
    blank() = (; a=[0.0], b=[0.0])
    first_shard() = (; net=(; a=[1.0]), spare=[5.0])
    second_shard() = (; net=(; b=[2.0]))
    const Model = typeof(blank())
    const First = typeof(first_shard())
    const Second = typeof(second_shard())
}

fn shards(folder: &Path) -> Result<Weights, Error> {
    first_shard()?.save(folder.join("1"))?;
    second_shard()?.save(folder.join("2"))?;
    Weights::open_shards([folder.join("1"), folder.join("2")])
}

fn contents(model: &Model) -> [f64; 2] {
    ["a", "b"].map(|name| model.array::<f64, Ix1>(name).unwrap().to_ndarray().unwrap()[0])
}

fn under_net(name: &str) -> Option<Source> {
    Some(format!("net.{name}").into())
}

#[test]
fn an_unfilled_array_is_an_error_that_lists_them_all() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let (weights, mut model, kind) = (shards(folder.path())?, blank()?, ErrorKind::ArgumentError);
    let no_source = |name: &str| name.strip_prefix("model.").and_then(under_net);
    assert_fails(model.load_with(&weights, no_source), kind, &["`a`, `b`;", "load_partial"]);
    let no_tensor = |name: &str| Some(format!("nat.{name}").into());
    assert_fails(model.load_with(&weights, no_tensor), kind, &["`a`, `b`;", "`nat.a`", "`net.a`"]);
    assert_fails(model.load_partial(&weights, no_tensor), kind, &["`a`, `b`;"]);
    let half = Weights::open(folder.path().join("1"))?;
    assert_fails(model.load_with(&half, under_net), kind, &["1 of 2 arrays", ": `b`;"]);
    assert_eq!(contents(&model), [0., 0.]);
    Ok(())
}

#[test]
fn shards_load_as_one_file_and_unused_tensors_are_listed() -> Result<(), Error> {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), blank()?);
    let loaded = model.load_with(&shards(folder.path())?, under_net)?;
    assert_eq!(contents(&model), [1., 2.]);
    assert_eq!((loaded.unused, loaded.unfilled), (vec!["spare".to_owned()], Vec::new()));

    let twice = Weights::open_shards([folder.path().join("2"), folder.path().join("2")]);
    assert_fails(twice, ErrorKind::ArgumentError, &["`net.b`", "is also in"]);
    assert_fails(Weights::open_shards([""; 0]), ErrorKind::ArgumentError, &["empty"]);
    Ok(())
}

#[test]
fn an_index_names_the_shards_beside_it() -> Result<(), Error> {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), blank()?);
    shards(folder.path())?;
    let open = |places: &str| {
        let path = folder.path().join("model.safetensors.index.json");
        std::fs::write(&path, format!("\u{feff}{{\"weight_map\": {{\r\n{places}}}}}")).unwrap();
        Weights::open(path)
    };
    model.load_with(&open(r#""net.a": "1", "net.b": "2", "spare": "2""#)?, under_net)?;
    assert_eq!(contents(&model), [1., 2.]);

    for (places, cause) in [
        (r#""net.a": "1", "net.b": "1""#, "lacks `net.b`"),
        (r#""net.a": "3""#, "/3: No such file"),
        (r#""net.a": "../1""#, "not a file beside it"),
        ("", "lists no tensors"),
        (",", "not JSON"),
    ] {
        assert_fails(open(places), ErrorKind::FileError, &[cause]);
    }
    Ok(())
}

#[test]
fn a_partial_load_tells_what_it_kept() -> Result<(), Error> {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), blank()?);
    let only_b = |name: &str| under_net(name).filter(|_| name == "b");
    let loaded = model.load_partial(&shards(folder.path())?, only_b)?;
    assert_eq!(contents(&model), [0., 2.]);
    assert_eq!(loaded.unused, ["net.a", "spare"]);
    assert_eq!(loaded.unfilled, ["a"]);
    Ok(())
}
