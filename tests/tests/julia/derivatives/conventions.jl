using Zygote, NNlib, LinearAlgebra, StaticArrays

function assert_corners(x)
    origin = 0 * x[1]
    @assert gradient(max, x[1], x[1]) == (0, 1)
    @assert gradient(min, x[1], x[1]) == (1, 0)
    @assert abs'(origin) == 0 && relu'(origin) == 0 && sign'(origin) == 0
    @assert gradient(norm, 0 .* x)[1] == zero(x)
    @assert gradient(maximum, [x[1], 2, 2])[1] == [0, 1, 0]
    @assert gradient(t -> t^count(>(-2), x[1:1]), origin)[1] == 1
    @assert gradient(t -> t^0.0 + t^2.0, origin)[1] == 0
    @assert softplus'(origin) == 0.5 && logsigmoid'(origin) == 0.5 && σ'(origin) == 0.25
    @assert sin''(x[1]) ≈ -sin(x[1])
end

function assert_a_zero_cotangent_keeps_its_curvature(x)
    @assert hessian(v -> sum(abs2, ifelse.(v .< 9, sin.(v), 0.0)), 0 .* x[1:2]) == [2 0; 0 2]
end

function assert_integers(x)
    n = count(>(-2), x)
    @assert gradient(k -> k^2 + 3k, n) === (51.0,)
    @assert gradient(v -> sum(v .* v), [n, 2])[1] == [48.0, 4.0]
    @assert gradient((v, k) -> sum(v[1:k]), x, 3)[2] === nothing
    @assert gradient((v, k) -> sum(v[1:k]) / k, x, 4)[2] ≈ -sum(x[1:4]) / 16
    @assert gradient((v, i) -> sum(v[i]), x, [1, n])[2] === nothing
    @assert withgradient((t, k) -> t * k, 2f0, n) === (val=48f0, grad=(24f0, 2.0))
    @assert gradient((t, flag) -> flag ? t : 2t, x[1], n > 0) === (1.0, nothing)
end

function assert_array_types(x)
    A = reshape(x[1:6], 2, 3)
    @assert gradient(v -> sum(abs2, v), view(x, [1, 1, 2]))[1] == 2x[[1, 1, 2]]
    @assert gradient(B -> B[3, 1], A')[1] == [0 0; 0 0; 1 0]
    @assert gradient(r -> r * x, x')[1] == x'
    @assert gradient(r -> sum(abs2, r), 1:3)[1] == [2.0, 4.0, 6.0]
    @assert gradient(r -> r[2], range(0, 1; length=3))[1] == [0.0, 1.0, 0.0]
    @assert gradient(D -> sum(D * A), Diagonal(x[1:2]))[1] ≈ Diagonal(vec(sum(A; dims=2)))
    @assert gradient(v -> v ⋅ v, SVector(x[1], x[2]))[1] isa SVector{2,Float64}
    @assert gradient(p -> p.v[2], (v=view(x, 3:5),))[1].v == [0, 1, 0]
    @assert gradient(vs -> vs[2][1], [x[1:2], x[3:4]])[1][2] == [1, 0]
    @assert gradient(ps -> ps[2].a, [(a=x[1], on=true), (a=x[2], on=false)])[1][2].a == 1
    @assert size(gradient(sum, x[25:end])[1]) == (0,)
end

function assert_complex_numbers(x)
    z = complex(x[1], x[2])
    @assert gradient(abs2, z)[1] ≈ 2z
    @assert gradient(real, z)[1] == 1
    @assert gradient(v -> sum(abs2, v), [z, 2z])[1] ≈ [2z, 4z]
    @assert pullback(w -> w^2, z)[2](1)[1] ≈ conj(2z)
end

struct Heads
    weight::Vector{Float64}
    width::Int
    name::Symbol
    unused::Float64
end

mutable struct Counter
    scale::Float64
    calls::Int
end

function assert_structs(x)
    g = gradient(m -> sum(reshape(m.weight, m.width, :)) / sqrt(m.width), Heads(x, 4, :a, 1.0))[1]
    @assert g.weight == fill(0.5, 24) && g.width ≈ -sum(x) / 16
    @assert g.name === nothing && g.unused === nothing
    counter = Counter(x[1], 0)
    @assert gradient(c -> (c.calls += 1; c.scale^2), counter)[1] == (scale=2x[1], calls=nothing)
    @assert counter.calls == 1
end

function assert_writes_reach_the_argument(x)
    y = copy(x)
    dy = gradient(v -> (v[1] = 5; sum(abs2, v)), y)[1]
    @assert y[1] == 5 && dy[1] == 0 && dy[2] == 2x[2]
    value, back = pullback(v -> exp.(v), y)
    value .= 0
    y .= 0
    @assert back(ones(24))[1][2] ≈ exp(x[2])
end

function assert_a_captured_argument_is_a_constant(x)
    @assert gradient(v -> v ⋅ x, x)[1] == x
    @assert gradient(*, 3.0, 3.0) == (3.0, 3.0)
end

function assert_ignored_work(x)
    function loss(v)
        kept = zero(v)
        Zygote.ignore_derivatives() do
            kept .= v
        end
        return v ⋅ kept + Zygote.ignore_derivatives(() -> sum(v))
    end
    @assert gradient(loss, x)[1] == x
    @assert gradient(v -> NNlib.within_gradient(v) ? v : 2v, x[1])[1] == 1
    @assert !NNlib.within_gradient(x)
    @assert gradient(t -> 3Zygote.hook(-, t), x[1])[1] == -3
end

function assert_extra_outputs(x)
    value, grad = withgradient(t -> (loss=t^2, extra=[t, t]), x[1])
    @assert value.extra == [x[1], x[1]] && grad == (2x[1],)
end

function assert_jacobians(x)
    by_vector, by_scalar = jacobian((v, t) -> t .* v .^ 2, x[1:2], x[3])
    @assert by_vector ≈ Diagonal(2x[3] .* x[1:2]) && by_scalar ≈ x[1:2] .^ 2
    @assert jacobian(sum, x)[1] == ones(1, 24)
    @assert hessian(sum, x[1:2]) == zeros(2, 2)
    @assert diaghessian(v -> sum(v .^ 3), x[1:3])[1] ≈ 6x[1:3]
end

function assert_writes_through_other_names(x)
    y = copy(x)
    @assert gradient(v -> (v[1] = 5; sum(abs2, v)), view(y, 2:3))[1] == [0, 2x[3]]
    @assert y[2] == 5
    function loss(v)
        kept = Zygote.ignore_derivatives(y)
        Zygote.ignore_derivatives(() -> kept[1] = 7)
        y[3] = v[3]
        return v[1] * y[1] + v[2] * kept[3]
    end
    @assert gradient(loss, x)[1][1:3] == [7, x[3], 0] && y[1] == 7
    counter = Counter(x[1], 0)
    tally(c) = (plain = Zygote.ignore_derivatives(c); plain.calls += 1; c.scale * plain.scale)
    @assert gradient(tally, counter)[1].scale == x[1] && counter.calls == 1
end

function assert_distances_at_zero(x)
    v = 0 .* x[1:2]
    @assert gradient(v -> sqrt(v[1] * v[1] + v[2]^2), v)[1] == v
    @assert gradient(v -> sum(abs2, v)^0.5 + sqrt(sum(v .^ 2.0)), v)[1] == v
    @assert gradient(v -> sqrt(sum(abs2, v))^2, v)[1] == v
    @assert any(isnan, hessian(v -> sqrt(sum(abs2, v))^2, v))
    @assert hessian(v -> norm(v)^2, v) == [2 0; 0 2]
    @assert isinf(sqrt'(v[1])) && isnan(abs'(NaN * x[1]))
end
