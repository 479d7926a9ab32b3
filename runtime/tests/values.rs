//! How each kind of value crosses between Rust and Julia.

#![deny(warnings)]

use julia_xla::ndarray::{Array2, ArrayRef1, Ix1, Ix2, arr0, array, s};
use julia_xla::{Complex, DeviceArray, Error, ErrorKind, f16, include_julia, julia};

const N: i64 = 3;

julia! {
    struct Body
        mass::Float16
        charge::ComplexF32
        position::Vector{Float64}
    end

    struct Layer{F}
        weight::Vector{Float32}
        scale::Float32
        activation::F
    end

    double(x) = x + x
    make_layer(weight::Vector{Float32}, scale::Float32) = Layer(weight, scale, double)
    const Model = typeof(make_layer(zeros(Float32, 2), 1f0))
    apply(layer::Model) = layer.activation(layer.weight[1] + layer.scale)

    "    corner(A, N)\n\nThe last element of row `N`."
    corner(A::Matrix{Float32}, N::Int) = A[N, size(A, 2)]
    swap(pair::Tuple{Int8,Tuple{Vector{Float32},Nothing}}) = (pair[2], pair[1])
    same(x::Array{Int32,0}) = x
    answer() = (-42, nothing)
    same_body(body::Body) = body
    describe(v::Vector{Float32}) = (count = length(v), head = v[1])
    maybe(v::Vector{Float32}, wanted::Bool) = wanted ? (v, 1) : nothing
    head_or_zero(v::Union{Nothing,Vector{Float32}}) = v === nothing ? 0f0 : v[1]
}

include_julia!("julia/names.jl", exports = ["∇f" as grad_f, "∇f" as again, r#match, f32]);

#[test]
fn an_array_is_any_array() -> Result<(), Error> {
    let a = array![[1f32, 2.], [3., 4.], [5., 6.]];
    assert_eq!(corner(&a, N)?, 6.);
    assert_eq!(corner(&a.t(), 1)?, 5.);
    assert_eq!(corner(&*a.slice(s![..;-1, ..]), 1)?, 6.);
    assert_eq!(corner(&a.to_shared(), 2)?, 4.);
    assert_eq!(corner(&DeviceArray::from_ndarray(&a)?, 2)?, 4.);
    assert_eq!(same(&arr0(7))?.to_ndarray()?, arr0(7));
    Ok(())
}

#[test]
fn an_exception_has_its_julia_line() {
    let error = corner(&Array2::zeros((2, 2)), 3).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BoundsError);
    assert_eq!((error.trace()[0].function(), error.trace()[0].file()), ("corner", file!()));
}

#[test]
fn tuples_and_constants() -> Result<(), Error> {
    let ((v, ()), n) = swap((-1, (&array![2f32], ())))?;
    assert_eq!((v.to_ndarray()?, n), (array![2.], -1));
    assert_eq!(answer()?, (-42, ()));
    Ok(())
}

#[test]
fn options() -> Result<(), Error> {
    let v = array![2f32, 3.];
    assert!(maybe(&v, false)?.is_none());
    let (same, one) = maybe(&v, true)?.unwrap();
    assert_eq!((head_or_zero(Some(&same))?, one), (2., 1));
    assert_eq!((head_or_zero(Some(&v))?, head_or_zero(None)?), (2., 0.));
    Ok(())
}

#[test]
fn records() -> Result<(), Error> {
    let position = DeviceArray::from_ndarray(&array![1., 2.])?;
    let body = Body { mass: f16::ONE, charge: Complex::new(1., -2.), position };
    assert_eq!(
        format!("{:?}", same_body(&body.clone())?),
        "Body { mass: 1.0, charge: Complex { re: 1.0, im: -2.0 }, \
         position: DeviceArray<Float64>[2] }"
    );
    let summary = describe(&array![4f32, 5.])?;
    assert_eq!((summary.count, summary.head), (2, 4.));
    Ok(())
}

#[test]
fn handles() -> Result<(), Error> {
    let layer: Model = make_layer(&array![1f32, 2.], 0.5)?;
    assert_eq!((layer.parameter_count(), layer.array_names()), (2, vec!["weight"]));
    assert_eq!(layer.array::<f32, Ix1>("weight")?.to_ndarray()?, array![1., 2.]);
    assert_eq!(layer.array::<f32, Ix2>("weight").unwrap_err().kind(), ErrorKind::TypeError);
    assert_eq!(layer.array::<f32, Ix1>("bias").unwrap_err().kind(), ErrorKind::ArgumentError);
    assert_eq!(format!("{layer:?}"), "Model { weight: DeviceArray<Float32>[2], scale: 0.5 }");
    let shared = &layer;
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| apply(shared)).join()).unwrap()?, 3.);
    Ok(())
}

#[test]
fn names() -> Result<(), Error> {
    assert_eq!((grad_f(1.)?, again(2.)?, r#match(1, 2)?, f32(1.)?), (2., 4., 3, 1.));
    assert_eq!((r#match::compilations(), f32_function::compilations()), (1, 1));
    Ok(())
}

#[test]
fn an_inline_block_borrows_values_and_references() -> Result<(), Error> {
    let (x, v) = (2., array![1f32, 2.]);
    let (y, w): (&f32, &ArrayRef1<f32>) = (&3., &v);
    let arguments = (4, &v);
    assert_eq!(julia! { $x::Float32 + $y::Float32 }?, 5.);
    assert_eq!(julia! { ($v::Vector{Float32})[1] + ($w::Vector{Float32})[2] }?, 3.);
    assert_eq!(julia!(r"($arguments::Tuple{Int,Vector{Float32}})[1]")?, 4);
    assert_eq!(julia! { (a = $x::Float32, b = 1) }?.a, 2.);
    Ok(())
}

#[test]
fn definitions_can_be_inside_a_function() -> Result<(), Error> {
    julia! {
        struct Point
            x::Int
        end
        shift(p::Point) = Point(p.x + 1)
    }
    shift::compile(&Point { x: 0 })?;
    assert_eq!((shift(&Point { x: 1 })?.x, shift::compilations()), (2, 1));
    Ok(())
}

#[test]
fn public_types_cross_threads() {
    use julia_xla::*;
    fn shared<T: Send + Sync + 'static>() {}
    shared::<(Config, Error, Limits, Cancellation, Task<u8>, Mesh, Sharding)>();
    shared::<(DeviceArray<f32, Ix1>, Zeros<f32, Ix1>, weights::Weights, weights::Source)>();
    shared::<(Hlo, Export, Topology, Precompiled)>();
}

julia! {
    wide_difference(x::Int128, y::UInt128) = (x - Int128(y >> 1), ~y)
    wide_squares(v::Vector{Int128}) = v .^ 2
    known_or_missing(x::Int) = x > 0 ? x : missing
}

#[test]
fn integers_of_128_bits_cross_and_missing_is_none() -> Result<(), Error> {
    assert_eq!(wide_difference(-(3 << 100), 10 << 90)?, (-(3 << 100) - (5 << 90), !(10 << 90)));
    assert_eq!(wide_squares(&[-(1 << 60), 3])?, [1 << 120, 9]);
    assert_eq!([known_or_missing(2)?, known_or_missing(-2)?], [Some(2), None]);
    Ok(())
}
