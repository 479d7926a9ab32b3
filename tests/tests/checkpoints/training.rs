//! A training with dropout, shuffling, a schedule and tied weights.

use std::path::Path;
use std::process::Command;

use julia_xla::ndarray::{Array2, Ix2, array};
use julia_xla::{Error, ErrorKind};

julia_xla::include_julia!("training.jl");

const RESUME: &str = "RESUME_FROM";

fn data() -> Array2<f32> {
    Array2::from_shape_fn((3, 10), |(row, column)| ((3 * row + 7 * column) as f32).sin())
}

fn weight(training: &Training, name: &str) -> Array2<f32> {
    training.array::<f32, Ix2>(&format!("model.layers.{name}")).unwrap().to_ndarray().unwrap()
}

fn run(training: &mut Training, epochs: std::ops::Range<i32>) -> Result<(), Error> {
    for epoch in epochs {
        epoch_mut(training, &data())?;
        set_rate_mut(training, 0.01 / f64::from(epoch + 2))?;
    }
    Ok(())
}

fn resume(file: &Path) -> Result<(), Error> {
    let mut training = start()?;
    training.load(file)?;
    run(&mut training, 2..5)?;
    assert_eq!(epoch_mut::compilations(), 1, "a new rate has compiled again");
    training.save(file)
}

#[test]
fn a_new_process_resumes_to_the_same_weights() -> Result<(), Error> {
    if let Some(file) = std::env::var_os(RESUME) {
        return resume(file.as_ref());
    }
    let (mut whole, file) = (start()?, tempfile::NamedTempFile::new().unwrap());
    assert_eq!(epoch_mut::placement(&whole, &data())?, "one XLA module");
    run(&mut whole, 0..2)?;
    whole.save(&file)?;
    let halfway = weight(&whole, "1.weight");
    run(&mut whole, 2..5)?;

    let mut child = Command::new(std::env::current_exe().unwrap());
    let child = child.arg("a_new_process_resumes").env(RESUME, file.path()).output().unwrap();
    assert!(child.status.success(), "{}", String::from_utf8_lossy(&child.stdout));
    let mut resumed = start()?;
    resumed.load(&file)?;
    assert_ne!(weight(&whole, "1.weight"), halfway);
    for name in ["1.weight", "3.weight", "5.weight.parent"] {
        assert_eq!(weight(&resumed, name), weight(&whole, name), "{name}");
    }
    assert_eq!(weight(&resumed, "1.weight"), weight(&resumed, "5.weight.parent"));
    Ok(())
}

#[test]
fn a_frozen_array_stays_until_it_is_thawed() -> Result<(), Error> {
    let (before, mut training) = (start()?, start()?);
    freeze_first_mut(&mut training, false)?;
    let error = epoch_mut(&mut training, &data()).unwrap_err();
    assert!(error.kind() == ErrorKind::ArgumentError && error.message().contains("tied weights"));

    freeze_first_mut(&mut training, true)?;
    epoch_mut(&mut training, &data())?;
    assert_eq!(weight(&training, "1.weight"), weight(&before, "1.weight"));
    assert_ne!(weight(&training, "3.weight"), weight(&before, "3.weight"));

    thaw_mut(&mut training)?;
    epoch_mut(&mut training, &data())?;
    assert_ne!(weight(&training, "1.weight"), weight(&before, "1.weight"));
    Ok(())
}

#[test]
fn the_state_of_a_transpose_loads_as_its_parents() -> Result<(), Error> {
    let (file, mut training) = (tempfile::NamedTempFile::new().unwrap(), transposed()?);
    transposed_as_released()?.save(&file)?;
    training.load(&file)?;
    let velocity = training.array::<f32, Ix2>("state.weight.parent.state")?.to_ndarray()?;
    assert_eq!(velocity, array![[1., 3.], [2., 4.]]);
    Ok(())
}
