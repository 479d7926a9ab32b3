//! `@threads` shares out a loop only where that cannot change its answer.

use julia_xla::ndarray::{Array1, Array2, array};
use julia_xla::{ErrorKind, julia};

julia! {
    using Random

    function steps(n)
        trail = [n]
        while trail[end] != 1
            push!(trail, iseven(trail[end]) ? div(trail[end], 2) : 3trail[end] + 1)
        end
        length(trail) - 1
    end
    function all_steps(n::Int)
        out = zeros(Int, n)
        Threads.@threads for i in eachindex(out)
            out[i] += steps(i)
        end
        out, [steps(i) for i in 1:n]
    end
    function smoothed(A::Matrix{Float64})
        B = zero(A)
        Threads.@threads :static for j in 2:size(A, 2)-1
            B[:, j] .= (A[:, j-1] .+ A[:, j+1]) ./ 2
        end
        B
    end
    function shifted!(to, from)
        Threads.@threads for i in 2:length(to)
            to[i] = from[i-1] + steps(i)
        end
        to[end]
    end
    running_total(n::Int) = (v = zeros(Int, n); (shifted!(v, v), sum(steps, 2:n)))
    function recurrence(v::Vector{Int})
        w = copy(v)
        Threads.@threads for i in 2:length(w)
            w[i] += w[i-1]
        end
        w
    end
    function histogram(v::Vector{Int})
        counts = zeros(Int, 3)
        Threads.@threads for i in eachindex(v)
            counts[v[i]] += 1
        end
        counts
    end
    function crossed(A::Matrix{Float64})
        B = copy(A)
        Threads.@threads for i in axes(B, 1)
            B[i, 1] = B[1, i]
        end
        B
    end
    function first_failure(n::Int)
        out = zeros(n)
        Threads.@threads for i in 1:n
            out[i] = steps(i)
            i > div(n, 2) && error("trip ", i)
        end
        out
    end
    function draws(n::Int)
        Random.seed!(7)
        out = zeros(n)
        Threads.@threads for i in 1:n
            out[i] = rand() + 0steps(i)
        end
        out
    end
}

const SHARED: &str = "loops on several threads";

#[test]
fn independent_trips_are_shared_out() {
    assert!(all_steps::placement(1).unwrap().contains(SHARED));
    for count in [0, 1, 2, 127, 20_000] {
        let (threaded, plain) = all_steps(count).unwrap();
        assert_eq!(threaded.to_ndarray().unwrap(), plain.to_ndarray().unwrap());
    }
    let ramp = Array2::from_shape_fn((300, 400), |(row, column)| (row + column) as f64);
    assert!(smoothed::placement(&ramp).unwrap().contains(SHARED));
    let inner = |(row, column)| if column % 399 == 0 { 0.0 } else { (row + column) as f64 };
    assert_eq!(
        smoothed(&ramp).unwrap().to_ndarray().unwrap(),
        Array2::from_shape_fn((300, 400), inner)
    );
}

#[test]
fn trips_that_may_meet_run_in_order() {
    let (ones, square) = (array![1, 1, 1], Array2::zeros((2, 2)));
    for placement in
        [recurrence::placement(&ones), histogram::placement(&ones), crossed::placement(&square)]
    {
        assert!(!placement.unwrap().contains(SHARED));
    }
    assert_eq!(recurrence(&ones).unwrap().to_ndarray().unwrap(), array![1, 2, 3]);
}

#[test]
fn one_array_under_two_names_is_found_at_run_time() {
    assert!(running_total::placement(1).unwrap().contains(SHARED));
    let (found, expected) = running_total(20_000).unwrap();
    assert_eq!(found, expected);
}

#[test]
fn the_error_is_that_of_the_earliest_trip() {
    let error = first_failure(20_000).unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::ErrorException, "trip 10001"));
}

#[test]
fn seeded_numbers_repeat_and_differ_between_trips() {
    assert!(draws::placement(1).unwrap().contains(SHARED));
    let numbers: Array1<f64> = draws(20_000).unwrap().to_ndarray().unwrap();
    assert_eq!(numbers, draws(20_000).unwrap().to_ndarray().unwrap());
    let distinct: std::collections::HashSet<_> = numbers.iter().map(|it| it.to_bits()).collect();
    assert_eq!(distinct.len(), numbers.len());
    assert!((numbers.mean().unwrap() - 0.5).abs() < 0.01);
}
