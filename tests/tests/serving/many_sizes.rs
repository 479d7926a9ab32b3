//! Executables that serve many sizes give what those of the exact sizes do.

use julia_xla::ndarray::{Array, Array1, Array2, Dimension, Ix1};
use julia_xla::{Config, DeviceArray, Error, ErrorKind, Zeros};

use crate::child::{Child, plays_child};

mod exact {
    julia_xla::include_julia!("../julia/many_sizes.jl");
}

mod shared {
    julia_xla::include_julia!("../julia/many_sizes.jl");
}

fn wave(length: usize) -> Array1<f64> {
    Array::from_shape_fn(length, |at| (1.7 * at as f64 + length as f64).sin())
}

fn weights(rows: usize, columns: usize) -> Array2<f32> {
    wave(rows * columns).mapv(|it| it as f32 / 4.).into_shape_with_order((rows, columns)).unwrap()
}

#[track_caller]
fn assert_close<T: julia_xla::Element + Into<f64>, D: Dimension>(
    found: Result<DeviceArray<T, D>, Error>,
    expected: Result<DeviceArray<T, D>, Error>,
) {
    let [found, expected] = [found, expected].map(|it| it?.to_ndarray());
    let (Ok(found), Ok(expected)) = (&found, &expected) else {
        return assert_eq!(
            found.err().map(|it| it.to_string()),
            expected.err().map(|it| it.to_string())
        );
    };
    assert_eq!(found.shape(), expected.shape());
    let tolerance = if size_of::<T>() == 4 { 1e-5 } else { 1e-12 };
    for (&found, &expected) in found.iter().zip(expected) {
        let (found, expected): (f64, f64) = (found.into(), expected.into());
        assert!(
            (found - expected).abs() <= tolerance * (1. + expected.abs()),
            "{found} {expected}"
        );
    }
}

macro_rules! vector_tests {
    ($($name:ident: $executables:literal),*) => {$(
        #[test]
        fn $name() -> Result<(), Error> {
            shared::$name::compile(&Zeros::<f64, Ix1>::between(17, 24))?;
            assert_eq!(shared::$name::compilations(), $executables);
            for length in [17, 19, 20, 24] {
                assert_close(shared::$name(&wave(length)), exact::$name(&wave(length)));
            }
            assert_eq!(shared::$name::compilations(), $executables);
            Ok(())
        }
    )*};
}

vector_tests!(moments: 1, normalised: 1, ends: 1, turned: 1, flattened: 1, twentieth: 1, slopes: 1, ordered: 1, smoothed: 1, kernel_slopes: 1, halfway: 5);

#[test]
fn an_infinity_reaches_only_its_own_part_of_a_kernel() -> Result<(), Error> {
    shared::plain_kernel_slopes::compile(&Zeros::<f64, Ix1>::between(17, 24))?;
    let slopes = |changes: &[(usize, f64)]| {
        let mut signal = Array1::ones(19);
        changes.iter().for_each(|&(at, value)| signal[at] = value);
        let found = shared::plain_kernel_slopes(&signal)?.to_ndarray()?;
        Ok::<_, Error>(found.to_string())
    };
    let infinity = f64::INFINITY;
    assert_eq!(slopes(&[(18, infinity)])?, "[inf, 17, 17]");
    assert_eq!(slopes(&[(18, f64::NAN), (0, -infinity)])?, "[NaN, 17, -inf]");
    assert_eq!(slopes(&[(18, -infinity), (17, infinity)])?, "[NaN, inf, 17]");
    assert_eq!(shared::plain_kernel_slopes::compilations(), 1);
    Ok(())
}

#[test]
fn an_array_that_is_written_to_keeps_its_size() -> Result<(), Error> {
    shared::double_mut::compile(&Zeros::between(5, 6))?;
    let (mut on_host, mut on_device) = (wave(5), DeviceArray::from_ndarray(&wave(5))?);
    shared::double_mut(&mut on_host)?;
    shared::double_mut(&mut on_device)?;
    assert_eq!([on_host, on_device.to_ndarray()?], [wave(5) * 5., wave(5) * 5.]);
    assert_eq!(shared::double_mut::compilations(), 1);
    Ok(())
}

#[test]
fn lengths_go_together_only_if_they_have_to() -> Result<(), Error> {
    let any = Zeros::between(9, 12);
    shared::crossed::compile(&any, &any)?;
    shared::paired::compile(&any, &any)?;
    assert_close(shared::crossed(&wave(9), &wave(11)), exact::crossed(&wave(9), &wave(11)));
    assert!((shared::paired(&wave(10), &wave(10))? - wave(10).dot(&wave(10)) / 10.).abs() < 1e-14);
    assert_eq!(
        shared::paired(&wave(9), &wave(11)).unwrap_err().kind(),
        ErrorKind::DimensionMismatch
    );
    assert_eq!([shared::crossed::compilations(), shared::paired::compilations()], [1, 1]);
    Ok(())
}

#[test]
fn texts_and_their_number_may_both_vary() -> Result<(), Error> {
    let (table, w) = (weights(64, 30), weights(64, 64));
    shared::attended::compile(&table, &w, &Zeros::between((17, 5), (24, 6)))?;
    for size in [(17, 5), (21, 6), (24, 5)] {
        let mut tokens = Array::from_shape_fn(size, |(i, j)| (7 * i + j) as i64 % 30 + 1);
        assert_close(shared::attended(&table, &w, &tokens), exact::attended(&table, &w, &tokens));
        tokens[[3, 4]] = 31;
        assert_close(shared::attended(&table, &w, &tokens), exact::attended(&table, &w, &tokens));
    }
    assert_eq!(shared::attended::compilations(), 1);
    Ok(())
}

#[test]
fn tokens_share_executables_with_nothing_declared() -> Result<(), Error> {
    let (table, places) = (weights(8, 30), weights(8, 60));
    let tokens = |length| Array::from_shape_fn(length, |at| at as i64 % 30 + 1);
    let call = |length| shared::encoded(&table, &places, &tokens(length));
    let first = call(41)?.to_ndarray()?;
    for length in 1..=60 {
        assert_eq!(call(length)?.shape(), [8]);
    }
    // One for each of five buckets, and one for the length that takes all of `places`.
    assert_eq!(shared::encoded::compilations(), 6);
    assert_eq!(call(61).unwrap_err().kind(), ErrorKind::BoundsError);
    // Another length compiles the executable here, and the answer is the same to the bit.
    exact::encoded(&table, &places, &tokens(34))?;
    assert_eq!(exact::encoded(&table, &places, &tokens(41))?.to_ndarray()?, first);
    for length in [2, 53] {
        exact::encoded::compile(&table, &places, &tokens(length))?;
        assert_close(call(length), exact::encoded(&table, &places, &tokens(length)));
    }
    assert_eq!(exact::encoded::compilations(), 3);
    Ok(())
}

#[test]
fn a_short_axis_of_a_large_array_is_not_padded() -> Result<(), Error> {
    for features in [2, 3] {
        shared::looked_up(&weights(8, 30), &weights(4, 8), &Array2::ones((features, 500)))?;
    }
    assert_eq!(shared::looked_up::compilations(), 2);
    Ok(())
}

#[test]
fn wide_bounds_compile_beside_sizes_that_came_before() -> Result<(), Error> {
    shared::total(&wave(2560))?;
    shared::total::compile(&Zeros::between(1281, 2560))?;
    let compilations = shared::total::compilations();
    for length in [1300, 2000, 2500] {
        assert_eq!(shared::total(&Array1::ones(length))?, length as f64);
    }
    assert_eq!(shared::total::compilations(), compilations);
    Ok(())
}

#[test]
fn bounds_that_cannot_be_served_are_refused_with_the_line() {
    let error = shared::solved::compile(&Zeros::between((9, 9), (2000, 9))).unwrap_err();
    assert!(error.to_string().contains("many_sizes.jl:"), "{error}");
    let error = shared::solved::compile(&Zeros::between((9, 9), (12, 8))).unwrap_err();
    assert!(error.message().contains("[9, 9], is not within [12, 8]"), "{error}");
    assert_eq!(shared::solved::compilations(), 0);
}

fn refuses() -> Result<(), Error> {
    Config::new()
        .compile_on_call(false)
        .executables_per_function(std::num::NonZero::<usize>::MIN)
        .apply()?;
    shared::normalised::compile(&Zeros::between(1, 7))?;
    for length in 1..=7 {
        assert_eq!(shared::normalised(&wave(length))?.shape(), [length]);
    }
    assert_eq!(shared::normalised(&wave(8)).unwrap_err().kind(), ErrorKind::NotCompiled);

    let (table, tokens) = (weights(8, 30), |length| Array1::<i64>::ones(length));
    shared::encoded::compile(&table, &table, &tokens(20))?;
    shared::encoded(&table, &table, &tokens(20))?;
    let error = shared::encoded(&table, &table, &tokens(21)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotCompiled);
    Ok(())
}

#[test]
fn only_declared_sizes_run_where_calls_may_not_compile() {
    if !plays_child(refuses) {
        Child::new().run();
    }
}
