using Flux, LinearAlgebra, Random, Statistics

bilinear(W::Array{Float32,3}, x::Matrix{Float32}, y::Matrix{Float32}) =
    (layer = Flux.Bilinear(W, false, tanh); (layer(x, y), layer((x[:, 1], y[:, 1]))))
fused(x::Vector{Float64}) = PairwiseFusion(-, v -> 2v, v -> v .^ 2, reverse)(x, 3x, x .+ 1)
bags(W::Matrix{Float32}, tokens::Matrix{Int}) = EmbeddingBag(W)(tokens)

function normed(W::Matrix{Float64}, x::Vector{Float64})
    layer = WeightNorm(Dense(W, false))
    layer.g .*= 2
    return layer(x), Flux.remove_weight_norms(Chain(layer))[1].weight
end

third_gru(Wi::Matrix{Float64}, Wh::Matrix{Float64}, x::Matrix{Float64}) =
    GRUv3(GRUv3Cell(Wi, Wh, false, Wh[1:2, :]))(x)

resampled(x::Array{Float64,4}) = (Upsample(:bilinear; size=(3, 5))(x), Upsample(2)(x),
    upsample_bilinear(x, 2; align_corners=false), PixelShuffle(2)(x), lpnormpool(x, 2, (2, 2)))
padded(x::Matrix{Int}) = (pad_repeat(x, (4, 1)), pad_reflect(x, (2, 1, 0, 1)),
    pad_circular(x, 1; dims=2), pad_symmetric(x, (1, 3)))

losses(p::Matrix{Float64}, y::Matrix{Bool}) = (q = softmax(p); (Flux.dice_coeff_loss(q, y),
    Flux.tversky_loss(q, y), Flux.focal_loss(q, y), Flux.binary_focal_loss(q, y; gamma=1.5),
    Flux.siamese_contrastive_loss(q, y; margin=0.4)))

function initialisers(seed::Int)
    rng = Xoshiro(seed)
    Q, S = Flux.orthogonal(rng, 3, 5; gain=2), Flux.sparse_init(rng; sparsity=0.5)(5, 4)
    T = Flux.truncated_normal(rng, 4000; mean=1, lo=0, hi=5)
    dropped = AlphaDropout(0.3; active=true, rng)(randn(rng, 20_000))
    return (Q * Q' ≈ 4I, vec(count(iszero, S; dims=1)), minimum(T) >= 0, abs(mean(T) - 1.2876) < 0.05,
        abs(mean(dropped)) < 0.05, abs(std(dropped) - 1) < 0.05, Flux.identity_init(3, 1, 2, 2; gain=2))
end

function reloaded(x::Array{Float32,4})
    build() = Flux.@autosize (6, 6, 1, 1) Chain(Conv((3, 3), _ => 2, relu), BatchNorm(_), Flux.flatten,
        SkipConnection(Dense(_ => 32), +), Dropout(0.5), Dense(_ => 3))
    trained, other = build(), build()
    gradient(m -> sum(m(x)), trained)
    Flux.loadmodel!(other, Flux.state(trained))
    return (other(x) == trained(x), Flux.outputsize(other, (6, 6, 1); padbatch=true),
        f64(other)(x) isa Matrix{Float64}, f16(other)[1].weight isa Array{Float16},
        length(Flux.activations(other, x)))
end

misfit(n::Int) = Flux.loadmodel!(Dense(2 => 3), Flux.state(Dense(n => 3))).bias

function stopped(scores::Vector{Float64})
    early, level = Flux.early_stopping(k -> scores[k], 2), Flux.plateau(k -> scores[k], 2; min_dist=0.2)
    stops = zeros(Int, length(scores))
    for k in eachindex(scores)
        stops[k] = early(k) + 2level(k)
    end
    return stops
end

#? bilinear(data(Float32, 2, 3, 4), data(Float32, 3, 5), data(Float32, 4, 5))
#? fused(data(Float64, 3))
#? bags(data(Float32, 2, 9), data(Int, 3, 4))
#? normed(data(Float64, 2, 3), data(Float64, 3))
#? third_gru(data(Float64, 6, 3), data(Float64, 6, 2), data(Float64, 3, 4))
#? resampled(data(Float64, 2, 2, 4, 1))
#? padded(data(Int, 3, 2))
#? losses(data(Float64, 3, 4), data(Bool, 3, 4))
#? initialisers(1)
#? reloaded(data(Float32, 6, 6, 1, 4))
#? misfit(2)
#? misfit(4)
#? stopped([3.0, 2.0, 2.1, 2.05, 1.0, 0.5])
