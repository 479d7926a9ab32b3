use julia_xla::ndarray::array;
use julia_xla::{DeviceArray, ErrorKind, julia};

use crate::kind;

julia! {
    extend!(v::Vector{Int}, x::Int) = (push!(v, x); div(1, x))

    function negate_positives!(v::Vector{Int}, last::Int)
        for k in findall(>(0), v)
            v[k] = -v[k]
        end
        v[last]
    end

    function first_repeat(A::Matrix{Int})
        seen = Set{Int}()
        for x in A
            x in seen && return x
            push!(seen, x)
        end
        nothing
    end

    clear_corner!(A::Matrix{Int}) = (held = push!(Matrix{Int}[], A); vec(held[1])[1] = 0)

    mutable struct Log
        total::Float64
        entries::Vector{Float64}
    end

    function record!(log::Log, x::Float64)
        log.total += x
        push!(log.entries, x)
        nothing
    end
}

#[test]
fn a_device_array_grows_and_an_ndarray_cannot() {
    let mut v = DeviceArray::from_ndarray(&array![1_i64]).unwrap();
    assert_eq!(kind(extend_mut(&mut v, 1)), Ok(1));
    assert_eq!(kind(extend_mut(&mut v, 0)), Err(ErrorKind::DivideError));
    assert_eq!(v.to_ndarray().unwrap(), array![1, 1]);

    let mut borrowed = array![7_i64];
    assert_eq!(kind(extend_mut(&mut borrowed, 1)), Err(ErrorKind::ArgumentError));
    assert_eq!(borrowed, array![7]);
}

#[test]
fn writes_arrive_only_after_success() {
    let mut v = array![1_i64, -2, 3];
    assert_eq!(kind(negate_positives_mut(&mut v, 4)), Err(ErrorKind::BoundsError));
    assert_eq!(v, array![1, -2, 3]);
    assert_eq!(kind(negate_positives_mut(&mut v, 3)), Ok(-3));
    assert_eq!(v, array![-1, -2, -3]);
}

#[test]
fn a_write_to_a_reshaped_element_reaches_the_argument() {
    let mut matrix = array![[1_i64, 2], [3, 4]];
    clear_corner_mut(&mut matrix).unwrap();
    assert_eq!(matrix, array![[0, 2], [3, 4]]);
}

#[test]
fn a_matrix_arrives_in_column_major_order() {
    let matrix = array![[1_i64, 2, 2], [1, 3, 4]];
    assert_eq!(kind(first_repeat(&matrix)), Ok(Some(1)));
    assert_eq!(kind(first_repeat(&array![[1, 2], [3, 4]].t())), Ok(None));
}

#[test]
fn a_struct_keeps_what_was_pushed_to_its_field() {
    let mut log = Log { total: 0., entries: DeviceArray::from_ndarray(&array![]).unwrap() };
    record_mut(&mut log, 2.).unwrap();
    record_mut(&mut log, 3.).unwrap();
    assert_eq!((log.total, log.entries.to_ndarray().unwrap()), (5., array![2., 3.]));
}
