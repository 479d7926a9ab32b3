//! What saving does to links, permissions and earlier contents.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use julia_xla::ndarray::{Ix1, array};
use julia_xla::weights::Weights;
use julia_xla::{Error, ErrorKind, julia};

use super::assert_fails;

julia! {
    holding(x::Float64) = (; w=[x])
    const Model = typeof(holding(1.0))
    total(v::Vector{Float64}) = sum(v)
}

fn held(weights: &Weights) -> f64 {
    weights.array::<f64, Ix1>("w").unwrap().to_ndarray().unwrap()[0]
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o7777
}

#[test]
fn save_writes_through_a_chain_of_links_and_keeps_the_permissions() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("runs")).unwrap();
    symlink("runs/best", at("latest")).unwrap();
    symlink("../runs/seventh", at("runs/best")).unwrap();

    // The links lead nowhere at first.
    holding(1.)?.save(at("latest"))?;
    let earlier = Weights::open(at("runs/seventh"))?;
    fs::set_permissions(at("runs/seventh"), Permissions::from_mode(0o640)).unwrap();
    holding(2.)?.save(at("latest"))?;

    assert!(at("latest").is_symlink() && at("runs/best").is_symlink());
    assert_eq!((held(&earlier), held(&Weights::open(at("runs/seventh"))?)), (1., 2.));
    assert_eq!(mode(&at("runs/seventh")), 0o640);
    assert_eq!(fs::read_dir(at("runs")).unwrap().count(), 2);
    Ok(())
}

#[test]
fn a_link_that_cannot_be_written_through_stays() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, target) in [("circle", "circle"), ("astray", "absent/file")] {
        let link = folder.path().join(name);
        symlink(target, &link).unwrap();
        assert_fails(holding(1.)?.save(&link), ErrorKind::FileError, &[name]);
        assert!(link.is_symlink());
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    Ok(())
}

#[test]
fn a_pipe_gets_the_bytes_and_stays_a_pipe() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let (pipe, file) = (folder.path().join("pipe"), folder.path().join("file"));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let source = pipe.clone();
    let reader = std::thread::spawn(move || fs::read(source).unwrap());
    holding(3.)?.save(&pipe)?;
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
    fs::write(&file, reader.join().unwrap()).unwrap();
    assert_eq!(held(&Weights::open(&file)?), 3.);
    Ok(())
}

#[test]
fn an_export_replaces_both_of_its_files_or_neither() -> Result<(), Error> {
    let (folder, export) = (tempfile::tempdir().unwrap(), total::export(&array![1.])?);
    let at = |name: &str| folder.path().join(name);
    fs::write(at("kept"), "earlier").unwrap();
    fs::set_permissions(at("kept"), Permissions::from_mode(0o604)).unwrap();
    symlink("kept", at("module.mlir")).unwrap();
    fs::create_dir(at("convention.json")).unwrap();
    assert_fails(export.save(folder.path()), ErrorKind::FileError, &[]);
    assert_eq!(fs::read_to_string(at("kept")).unwrap(), "earlier");

    fs::remove_dir(at("convention.json")).unwrap();
    export.save(folder.path())?;
    assert_eq!(fs::read_to_string(at("kept")).unwrap(), export.stablehlo());
    assert_eq!((mode(&at("kept")), fs::read_dir(folder.path()).unwrap().count()), (0o604, 3));
    Ok(())
}
