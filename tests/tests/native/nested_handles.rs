//! Handles with arrays of arrays, which host code keeps apart and a module as one.

use julia_xla::ErrorKind;
use julia_xla::ndarray::{Array2, array};

fn input() -> Array2<f32> {
    array![[1.0, -2.0, 0.5], [0.25, 3.0, -1.0]]
}

mod layers {
    julia_xla::julia! {
        using Flux
        export listed, tupled, tied, ragged, start_listed, start_tupled, step_listed!, step_tupled!
        export run_listed, run_tupled, positives

        block(k) = Chain(Dense(Float32[k 1; -1 2] ./ 4, Float32[0, k], tanh), BatchNorm(2))
        listed() = Chain([block(k) for k in 1:3])
        tupled() = Chain(block(1), block(2), block(3))
        tied() = Chain(fill(block(1), 3))
        ragged() = Chain([Dense(2 => k) for k in 2:3])
        const Listed = typeof(listed())
        const Tupled = typeof(tupled())

        start_listed(m::Listed) = Flux.setup(Adam(0.1), m)
        start_tupled(m::Tupled) = Flux.setup(Adam(0.1), m)
        const ListedState = typeof(start_listed(listed()))
        const TupledState = typeof(start_tupled(tupled()))

        function step!(state, m, x)
            loss, (slope,) = withgradient(m -> sum(abs2, m(x) .- x), m)
            Flux.update!(state, m, slope)
            loss
        end
        step_listed!(state::ListedState, m::Listed, x::Matrix{Float32}) = step!(state, m, x)
        step_tupled!(state::TupledState, m::Tupled, x::Matrix{Float32}) = step!(state, m, x)
        run_listed(m::Listed, x::Matrix{Float32}) = m(x)
        run_tupled(m::Tupled, x::Matrix{Float32}) = m(x)
        positives(m::Listed, x::Matrix{Float32}) = filter(>(0), m(x))
    }
}

#[test]
fn a_vector_of_layers_trains_as_a_tuple_does() {
    use layers::*;
    let (mut list, mut tuple, x) = (listed().unwrap(), tupled().unwrap(), input());
    let mut states = (start_listed(&list).unwrap(), start_tupled(&tuple).unwrap());
    let mut losses = Vec::new();
    for _ in 0..3 {
        let loss = step_listed_mut(&mut states.0, &mut list, &x).unwrap();
        let expected = step_tupled_mut(&mut states.1, &mut tuple, &x).unwrap();
        assert!((loss - expected).abs() < 1e-4 * expected, "{loss} against {expected}");
        losses.push(loss);
    }
    assert!(losses[2] < losses[0]);
    let outputs = [run_listed(&list, &x), run_tupled(&tuple, &x)];
    let [found, expected] = outputs.map(|it| it.unwrap().to_ndarray().unwrap());
    assert!((&found - &expected).iter().all(|it| it.abs() < 1e-4), "{found} against {expected}");

    let placement = step_listed_mut::placement(&states.0, &list, &x).unwrap();
    assert!(placement.starts_with("native code on the host, with 1 regions"), "{placement}");
    let count = found.iter().filter(|&&it| it > 0.0).count();
    assert_eq!(positives(&list, &x).unwrap().shape(), [count]);
}

#[test]
fn layers_that_a_handle_cannot_keep_are_an_error() {
    for (error, cause) in [
        (layers::tied().unwrap_err(), "in two places"),
        (layers::ragged().unwrap_err(), "different sizes"),
    ] {
        assert_eq!(error.kind(), ErrorKind::ArgumentError);
        assert!(error.message().contains(cause), "{error}");
    }
}

mod grids {
    julia_xla::julia! {
        export start, bump!, alias!, total, tallied, twice, bump_first!, total_of_second

        struct Tiles{A}
            tiles::A
        end
        start() = Tiles([[[i, 10j, 100k] for k in 1:4] for i in 1:2, j in 1:3])
        const Grid = typeof(start())

        bump!(grid::Grid) = (grid.tiles[2, 1][3][2] += 1000; nothing)
        alias!(grid::Grid) = (grid.tiles[1] = grid.tiles[2]; nothing)
        total(grid::Grid, i::Int, j::Int, k::Int) = sum(grid.tiles[i, j][k])

        const SEEN = Int[]
        tallied(grid::Grid) = sum(push!(SEEN, sum(grid.tiles[2, 3][4])))

        struct Both{A}
            first::A
            second::A
        end
        twice() = (rows = [[k, k] for k in 1:2]; Both(rows, rows))
        const Twice = typeof(twice())
        bump_first!(both::Twice) = (both.first[2][1] += 5; nothing)
        total_of_second(both::Twice) = sum(sum, both.second)
    }
}

#[test]
fn each_level_keeps_its_place() {
    use grids::*;
    let mut grid = start().unwrap();
    bump_mut(&mut grid).unwrap();
    assert_eq!(total(&grid, 2, 1, 3).unwrap(), 1312);
    assert_eq!(total(&grid, 1, 3, 4).unwrap(), 431);
    assert_eq!([tallied(&grid).unwrap(), tallied(&grid).unwrap()], [432, 864]);

    assert!(alias_mut(&mut grid).unwrap_err().message().contains("in two places"));
    assert_eq!(total(&grid, 1, 1, 3).unwrap(), 311);
}

#[test]
fn a_tie_between_whole_arrays_of_arrays_lasts() {
    let mut both = grids::twice().unwrap();
    grids::bump_first_mut(&mut both).unwrap();
    assert_eq!(grids::total_of_second(&both).unwrap(), 11);
}
