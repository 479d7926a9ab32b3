//! Where LAPACK is called, and what happens where there is none.

use std::{fs, thread};

use julia_xla::__private::pinned_cpu_plugin;
use julia_xla::ndarray::{Array2, array};
use julia_xla::{Error, ErrorKind, Zeros, julia};

use crate::child::{Child, plays_child};

julia!(
    r#"
    using LinearAlgebra

    residual(A::Matrix{Float64}) = maximum(abs, A * (A \ ones(size(A, 1))) .- 1)
    levels(A::Matrix{Float64}) = eigvals(Symmetric(A))
    each_level(xs::Vector{Float64}) = [eigmax(Symmetric([x 1; 1 x])) for x in xs]
    spectrum(A::Matrix{Float64}) = eigvals(A)
    root(A::Matrix{Float64}) = sqrt(A)
"#
);

fn scrambled(n: usize) -> Array2<f64> {
    Array2::from_shape_fn((n, n), |(i, j)| ((i * i + 3 * j * j + i * j) as f64).sin())
}

fn calls_lapack(hlo: &julia_xla::Hlo) -> bool {
    hlo.stablehlo().contains("julia_xla_lapack")
}

#[test]
fn small_solves_batches_and_exports_do_without_it() -> Result<(), Error> {
    assert!(calls_lapack(&residual::hlo(&Zeros::new((9, 9)))?));
    assert!(!calls_lapack(&residual::hlo(&Zeros::new((8, 8)))?));
    assert!(!calls_lapack(&each_level::hlo(&Zeros::new(5))?));
    assert!(!levels::export(&Zeros::new((20, 20)))?.stablehlo().contains("custom_call"));

    let error = root::export(&Zeros::new((2, 2))).unwrap_err();
    assert!(error.message().contains("needs LAPACK"), "{error}");
    assert_eq!(error.trace()[0].function(), "root");
    Ok(())
}

#[test]
fn threads_with_small_stacks_factorise_at_once() {
    let a = scrambled(200);
    residual::compile(&a).unwrap();
    thread::scope(|scope| {
        for _ in 0..20 {
            let work = || assert!(residual(&a).unwrap() < 1e-8);
            thread::Builder::new().stack_size(512 << 10).spawn_scoped(scope, work).unwrap();
        }
    });
}

#[test]
fn a_complex_result_is_an_error_where_rust_expects_a_real_one() {
    let error = root(&array![[1., 2.], [3., 1.]]).unwrap_err();
    assert!(error.message().contains("return `complex` of it"), "{error}");
}

#[test]
fn our_own_methods_take_its_place_if_it_cannot_be_had() {
    let is_child = plays_child(|| {
        // That is large enough to be eliminated in panels.
        assert!(residual(&scrambled(70))? < 1e-9);
        let values = levels(&array![[2., 1.], [1., 2.]])?.to_ndarray()?;
        assert!((values - array![1., 3.]).iter().all(|it| it.abs() < 1e-14));
        let turn = spectrum(&array![[0., -2.], [2., 0.]])?.to_ndarray()?;
        assert!((turn[0].im + 2.).abs() < 1e-14 && (turn[1].im - 2.).abs() < 1e-14);

        let error = root(&array![[4., 1.], [0., 9.]]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::PluginError);
        assert!(error.message().contains("JULIA_XLA_LAPACK"), "{error}");
        Ok(())
    });
    if !is_child {
        let empty = tempfile::tempdir().unwrap();
        let child = Child::new().with("JULIA_XLA_CPU_PLUGIN", pinned_cpu_plugin().unwrap());
        let child = child.with("JULIA_XLA_CACHE_DIR", empty.path()).with("JULIA_XLA_FETCH", "0");
        assert_eq!(child.with("JULIA_XLA_LAPACK", "").run(), "");
    }
}

#[test]
fn a_named_file_that_is_no_library_is_an_error() {
    let is_child = plays_child(|| {
        for error in [julia_xla::load_lapack().unwrap_err(), residual(&scrambled(9)).unwrap_err()] {
            assert_eq!(error.kind(), ErrorKind::PluginError);
            assert!(error.message().contains("notes.txt as LAPACK"), "{error}");
        }
        Ok(())
    });
    if !is_child {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("notes.txt");
        fs::write(&file, "not a library").unwrap();
        Child::new().with("JULIA_XLA_LAPACK", file).run();
    }
}
