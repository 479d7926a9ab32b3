//! Gradients with respect to arrays of arrays, and to vectors of layers.

use julia_xla::DeviceArray;
use julia_xla::ndarray::Ix1;

mod switching {
    julia_xla::julia! {
        include("../julia/layer_vectors.jl")

        trained() = in_both(testmode!)
        export trained
    }
}

mod script {
    julia_xla::julia! {
        include("../julia/layer_vectors.jl")

        Random.seed!(2)
        trained() = in_both((net, mode) -> nothing)
        export trained
    }
}

mod plain {
    julia_xla::julia! {
        include("../julia/layer_vectors.jl")

        trained() = in_both((net, mode) -> nothing)
        export trained
    }
}

#[test]
fn a_vector_of_layers_trains_as_a_tuple_does() {
    let assert_agree = |(of_tuple, of_vector): (DeviceArray<f32, Ix1>, DeviceArray<f32, Ix1>)| {
        let (expected, found) = (of_tuple.to_ndarray().unwrap(), of_vector.to_ndarray().unwrap());
        assert!(expected[4] < expected[0] && expected[1] != expected[2], "{expected}");
        assert!(
            (&found / &expected).iter().all(|it| (it - 1.0).abs() < 1e-4),
            "{found}\n{expected}"
        );
    };
    assert_agree(switching::trained().unwrap());
    assert_agree(script::trained().unwrap());
    assert_agree(plain::trained().unwrap());
    for placement in [switching::trained::placement(), script::trained::placement()] {
        assert!(placement.as_ref().unwrap().contains("regions in XLA"), "{placement:?}");
    }
}

julia_xla::julia! {
    using Zygote

    blanks(count) = [zeros(2) for _ in 1:count]

    function written(x::Float64)
        v = blanks(3)
        kept = v[3]
        gradient(w -> (w[2:3][2] .+= x; sum(w[3])), v)
        sum(v[2]), sum(v[3]), sum(kept)
    end

    function written_through_containers(x::Float64)
        a, b, c, d = zeros(2), zeros(2), zeros(2), blanks(2)
        gradient(w -> ([w][1] .+= x; sum(w)), a)
        gradient(w -> (Any[1, w][2] .+= 2x; sum(w)), b)
        gradient(w -> ([w for _ in 1:2][2] .+= 3x; sum(w)), c)
        gradient(w -> (copy(w)[2] .+= 4x; sum(w[2])), d)
        sum(a), sum(b), sum(c), sum(d[2])
    end

    function slopes_before_a_write(x::Float64)
        slopes = gradient(w -> (w[2] .*= w[1]; sum(w[2])), [fill(k * x, 2) for k in 1:2])[1]
        sum(slopes[1]), sum(slopes[2])
    end

    function slope_past_an_ignored_write(x::Float64)
        v = blanks(2)
        gradient(y -> (Zygote.ignore(() -> (v[1] .= y; nothing)); sum(v[1] .* y)), x)[1]
    end

    function resized(x::Float64)
        replaced, longer, inside = blanks(3), blanks(3), blanks(3)
        kept = inside[2]
        gradient(w -> (w[3] = w[2] .+ x; sum(w[3])), replaced)
        gradient(w -> (push!(w, fill(x, 3)); sum(w[2])), longer)
        gradient(w -> (push!(w[2], x); sum(w[2])), inside)
        sum(replaced[3]), sum(longer[4]), sum(kept)
    end
}

#[test]
fn a_write_to_an_inner_array_reaches_the_argument() {
    assert_eq!(written(4.0).unwrap(), (0.0, 8.0, 8.0));
    assert_eq!(written_through_containers(1.0).unwrap(), (2.0, 4.0, 6.0, 8.0));
    assert_eq!(resized(1.0).unwrap(), (2.0, 3.0, 1.0));
}

#[test]
fn a_write_to_an_inner_array_has_its_own_slope() {
    assert_eq!(slopes_before_a_write(2.0).unwrap(), (8.0, 4.0));
    assert_eq!(slope_past_an_ignored_write(3.0).unwrap(), 6.0);
}
