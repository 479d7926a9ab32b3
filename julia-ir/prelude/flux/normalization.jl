# Normalisation layers.

export LayerNorm, BatchNorm, InstanceNorm, GroupNorm, WeightNorm

public remove_weight_norms

# The mean and the uncorrected variance.
function moments(x, dims)
    μ = mean(x; dims)
    return μ, mean(abs2, x .- μ; dims)
end

standardize(x, μ, σ², ϵ) = (x .- μ) ./ sqrt.(σ² .+ convert(eltype(σ²), ϵ))

normalise(x::AbstractArray; dims=ndims(x), eps=1f-5) = standardize(x, moments(x, dims)..., eps)

struct LayerNorm{F,D,T,N}
    λ::F
    diag::D
    ϵ::T
    size::NTuple{N,Int}
    affine::Bool
end

function LayerNorm(size::Tuple, λ=identity; affine=true, eps=1f-5)
    return LayerNorm(λ, affine ? Scale(size..., λ) : Fix1(broadcast, λ), eps, size, affine)
end

function LayerNorm(size::Integer, rest::Union{Integer,Function}...; keywords...)
    is_size(x) = x isa Integer
    return LayerNorm((size, filter(is_size, rest)...), filter(!is_size, rest)...; keywords...)
end

function (layer::LayerNorm)(x::AbstractArray)
    dims = ntuple(identity, length(layer.size))
    layer.diag isa Scale && map(d -> size(x, d), dims) != layer.size &&
        dimension_mismatch("LayerNorm", layer.size, " cannot take an input of size ", size(x))
    return layer.diag(normalise(x; dims, eps=layer.ϵ))
end

# A vector with one value for each channel, shaped to broadcast against `x`.
per_channel(values, x) = reshape(values,
    ntuple(d -> d == ndims(x) - 1 ? length(values) : 1, ndims(x)))

function check_channels(layer, x)
    size(x, ndims(x) - 1) == layer.chs ||
        dimension_mismatch("the layer expects ", layer.chs, " channels, but the input has size ",
            size(x))
end

function rescale(layer, standardized)
    layer.γ === nothing && return layer.λ.(standardized)
    return layer.λ.(per_channel(layer.γ, standardized) .* standardized .+ per_channel(layer.β,
        standardized))
end

# One product and one sum for each element, which a convolution's routine can take on.
function with_running_statistics(layer, x, μ, σ²)
    layer.γ === nothing && return layer.λ.(standardize(x, μ, σ², layer.ϵ))
    scale = per_channel(layer.γ, x) ./ sqrt.(σ² .+ convert(eltype(σ²), layer.ϵ))
    shift = per_channel(layer.β, x) .- scale .* μ
    return layer.λ.(scale .* x .+ shift)
end

# Uses the statistics over `dims` while training, and keeps running averages of them for later.
function normalize_channels(layer, x, dims)
    check_channels(layer, x)
    if layer.μ !== nothing && !is_training(layer, x)
        running = per_channel(layer.μ, x), per_channel(layer.σ², x)
        return with_running_statistics(layer, x, running...)
    end
    μ, σ² = moments(x, dims)
    if layer.μ !== nothing
        count = product_of(map(d -> size(x, d), dims))
        pooled(statistic) = vec(mean(ignore_derivatives(statistic); dims=ndims(x)))
        kept = 1 - layer.momentum
        layer.μ .= kept .* layer.μ .+ layer.momentum .* pooled(μ)
        layer.σ² .= kept .* layer.σ² .+ layer.momentum .* (pooled(σ²) .* count ./ (count - 1))
    end
    return rescale(layer, standardize(x, μ, σ², layer.ϵ))
end

function channel_fields(channels, λ; affine, track_stats, initβ=zeros32, initγ=ones32, eps=1f-5,
        momentum=0.1f0, active=nothing)
    learned = affine ? (initβ(channels), initγ(channels)) : (nothing, nothing)
    running = track_stats ? (zeros32(channels), ones32(channels)) : (nothing, nothing)
    return (λ, learned..., running..., promote(eps, momentum)..., affine, track_stats, active,
        channels)
end

mutable struct BatchNorm{F,V,N,W}
    λ::F
    β::V
    γ::V
    μ::W
    σ²::W
    ϵ::N
    momentum::N
    affine::Bool
    track_stats::Bool
    active::Union{Bool,Nothing}
    chs::Int
end

BatchNorm(channels::Integer, λ=identity; affine=true, track_stats=true, keywords...) =
    BatchNorm(channel_fields(channels, λ; affine, track_stats, keywords...)...)

function (layer::BatchNorm)(x::AbstractArray)
    dims = (spatial_dimensions(x)..., ndims(x))
    is_training(layer, x) && all_of(d -> size(x, d) == 1, dims) && argument_error(
        "the size ", size(x), " gives BatchNorm one value for each channel, which has no ",
        "variance to train on; pass a larger batch")
    return normalize_channels(layer, x, dims)
end

mutable struct InstanceNorm{F,V,N,W}
    λ::F
    β::V
    γ::V
    μ::W
    σ²::W
    ϵ::N
    momentum::N
    affine::Bool
    track_stats::Bool
    active::Union{Bool,Nothing}
    chs::Int
end

InstanceNorm(channels::Integer, λ=identity; affine=false, track_stats=false, keywords...) =
    InstanceNorm(channel_fields(channels, λ; affine, track_stats, keywords...)...)
(layer::InstanceNorm)(x::AbstractArray) = normalize_channels(layer, x, spatial_dimensions(x))

Base.trainable_names(::Union{BatchNorm,InstanceNorm}) = (:β, :γ)

struct GroupNorm{F,V,N}
    G::Int
    λ::F
    β::V
    γ::V
    ϵ::N
    chs::Int
end

function GroupNorm(channels::Integer, groups::Integer, λ=identity; affine=true, initβ=zeros32,
        initγ=ones32, eps=1f-5)
    channels % groups == 0 || error(channels, " channels do not split into ", groups, " groups")
    return GroupNorm(groups, λ,
        (affine ? (initβ(channels), initγ(channels)) : (nothing, nothing))..., eps, channels)
end

function (layer::GroupNorm)(x::AbstractArray)
    check_channels(layer, x)
    grouped = reshape(x, product_of(front(size(x))) ÷ layer.G, layer.G * size(x, ndims(x)))
    return rescale(layer, reshape(normalise(grouped; dims=1, eps=layer.ϵ), size(x)))
end

struct WeightNorm{L,G,D}
    layer::L
    g::G
    which::Symbol
    dims::D
end

lengths_over(weight, dims) = sqrt.(sum(abs2, weight; dims) .+ eps(eltype(weight)))

function WeightNorm(layer, which::Symbol=:weight; dims=-1)
    weight = getfield(layer, which)
    iszero(weight) && argument_error("weights that are all zero have no direction")
    over = dims isa Colon ? ntuple(identity, ndims(weight)) : dims == -1 ? ndims(weight) : dims
    return WeightNorm(layer, lengths_over(weight, over), which, over)
end

function with_normed_weight((; layer, g, which, dims)::WeightNorm)
    field(name, value) = name === which ? g .* value ./ lengths_over(value, dims) : value
    return with_fields(layer, map(field, fieldnames(typeof(layer)), Core.fields(layer)))
end

(layer::WeightNorm)(x) = with_normed_weight(layer)(x)
remove_weight_norms(model) =
    fmap(x -> x isa WeightNorm ? with_normed_weight(x) : x, model; exclude=x -> x isa WeightNorm)
