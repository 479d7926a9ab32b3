//! Calls, transfers and guards on a client of the crate.

use std::thread;

use julia_xla::ndarray::{Array1, Array3, arr0, array, s};
use julia_xla::{Complex, DeviceArray, Element, ErrorKind, Limits, Mesh, bf16, f16, julia};

use crate::{assert_fails, client};

julia!(
    r#"
    largest(x::Float64, y::Float64) = max(x, y)
    rounded(x::Float64) = (log(exp(1000x)), x / 3, x + 1e17 - 1e17, x * -0.0 + 0.0)
    special(pick::Int) = ([NaN, -Inf, -0.0, 5e-324][pick], [typemax(UInt64), UInt64(1)][pick & 1 + 1])
    median_of_many(x::Float64) = sort(sin.(x .* (1:2^42)))[2^41:2^41+1]
    affine(W::Matrix{Float32}, x::Vector{Float32}, b::Float32) = W * x .+ b
    element(v::Vector{Int}, i::Int) = v[i]

    shown(x::Int) = (println(x); x)

    function halvings(x::Float64)
        count = 0
        while x > 1
            x, count = x / 2, count + 1
        end
        count
    end

    function shift!(v::Vector{Int}, times::Int)
        for _ in 1:times
            v[2:end] = v[1:end-1]
        end
    end
    "#
);

#[test]
fn floats_follow_ieee() {
    client();
    assert!(largest(1., f64::NAN).unwrap().is_nan() && largest(f64::NAN, 1.).unwrap().is_nan());
    assert!(largest(-0., 0.).unwrap().is_sign_positive());
    assert!(largest(0., -0.).unwrap().is_sign_positive());
    let (overflowed, third, absorbed, zero) = rounded(5.).unwrap();
    assert_eq!((overflowed, third, absorbed), (f64::INFINITY, 5. / 3., 0.));
    assert!(zero.is_sign_positive());
}

#[test]
fn constants_keep_their_bits() {
    client();
    for (pick, expected) in (1..).zip([f64::NAN, f64::NEG_INFINITY, -0., 5e-324]) {
        assert_eq!(special(pick).unwrap().0.to_bits(), expected.to_bits());
    }
    assert_eq!(special(2).unwrap().1, u64::MAX);
}

#[test]
fn every_element_type_and_memory_order_survives() {
    fn check<T: Element + PartialEq>(a: T, b: T) {
        let array = Array3::from_shape_fn((2, 3, 4), |(i, j, k)| [a, b, b][(i + j * k) % 3]);
        for view in
            [array.view(), array.t(), array.slice(s![.., ..;-2, ..]), array.slice(s![.., ..0, ..])]
        {
            assert_eq!(DeviceArray::from_ndarray(&view).unwrap().to_ndarray().unwrap(), view);
        }
    }
    macro_rules! check_limits {
        ($($type:ty),*) => { $(check(<$type>::MIN, <$type>::MAX);)* };
    }
    client();
    check_limits!(i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64);
    check(true, false);
    check(Complex::new(1f32, -2.), Complex::new(3., 4.));
    check(Complex::new(1f64, -2.), Complex::new(3., 4.));
}

#[test]
fn a_write_is_not_seen_by_its_own_reads_or_by_a_clone() {
    client();
    let before = Array1::from_iter(1..=40);
    let mut v = DeviceArray::from_ndarray(&before).unwrap();
    let clone = v.clone();
    shift_mut(&mut v, 3).unwrap();
    assert_eq!(v.to_ndarray().unwrap(), before.mapv(|x| (x - 3).max(1)));
    assert_eq!(clone.to_ndarray().unwrap(), before);
}

#[test]
fn threads_share_functions_and_arrays() {
    client();
    let weights = DeviceArray::from_ndarray(&array![[1f32, 2.], [3., 4.]]).unwrap();
    let work = |id: i64| {
        for turn in 0..100 {
            let b = (100 * id + turn) as f32;
            let y = affine(&weights, &array![1f32, 1.], b).unwrap();
            assert_eq!(y.to_ndarray().unwrap(), array![3. + b, 7. + b]);
            assert_fails(
                element(&array![1], id + 2),
                ErrorKind::BoundsError,
                &format!("[{}]", id + 2),
            );
        }
        affine(&weights, &array![0f32, 0.], id as f32).unwrap()
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|id| scope.spawn(move || work(id))).collect();
        for (id, thread) in threads.into_iter().enumerate() {
            assert_eq!(thread.join().unwrap().to_ndarray().unwrap(), array![id as f32, id as f32]);
        }
    });
    assert_eq!(affine::compilations(), 1);
}

#[test]
fn what_cannot_fit_is_an_error_of_the_call_that_asks() {
    client();
    assert_fails(median_of_many(1.), ErrorKind::OutOfMemoryError, "");
    let huge = arr0(1f64);
    let huge = huge.broadcast((1 << 22, 1 << 22)).unwrap();
    assert_fails(DeviceArray::from_ndarray(&huge), ErrorKind::OutOfMemoryError, "");
}

#[test]
fn what_needs_a_plugin_is_refused() {
    client();
    assert_fails(largest::hlo(1., 2.), ErrorKind::PluginError, "cannot show the HLO");
    assert_fails(shown(1), ErrorKind::PluginError, "cannot print, stream");
    assert_fails(Mesh::all(), ErrorKind::PluginError, "cannot use several devices");
    let limited = Limits::new().budget(5).run(|| shift_mut(&mut Array1::zeros(1000), 2));
    assert_fails(limited, ErrorKind::PluginError, "run a loop under limits");
    // Host code needs no plugin for that.
    assert_eq!(Limits::new().budget(5).run(|| halvings(8.)).unwrap(), 3);
}
