# Containers, dense layers, initialisers and one-hot encodings.

using NNlib
using Optimisers
using Statistics
using Zygote

export gradient, withgradient
export Chain, Dense, Embedding, EmbeddingBag, Maxout, SkipConnection, Parallel, PairwiseFusion,
    Dropout, AlphaDropout, MultiHeadAttention, f16, f32, f64, cpu, gpu, glorot_uniform,
    glorot_normal, kaiming_uniform, kaiming_normal, truncated_normal, orthogonal, sparse_init,
    identity_init, rand32, randn32, zeros32, ones32, fmap, testmode!, trainmode!, Optimisers, NNlib

public flatten, initialstates, normalise, onecold, onehot, onehotbatch, Scale, setup, trainable,
    unsqueeze, update!

rand32(sizes...) = rand(Float32, sizes...)
randn32(sizes...) = randn(Float32, sizes...)
zeros32(sizes...) = zeros(Float32, sizes...)
ones32(sizes...) = ones(Float32, sizes...)

# The inputs and the outputs that one weight connects.
nfan(length) = (1, length)
nfan(outputs, inputs) = (inputs, outputs)
nfan(sizes...) = product_of(spatial_sizes(sizes)) .* (sizes[end-1], sizes[end])

uniform_within(bound, sizes) = (rand32(sizes...) .- 0.5f0) .* Float32(2bound)
glorot_uniform(sizes::Integer...; gain=1) =
    uniform_within(gain * sqrt(6 / sum(nfan(sizes...))), sizes)
glorot_normal(sizes::Integer...; gain=1) =
    randn32(sizes...) .* Float32(gain * sqrt(2 / sum(nfan(sizes...))))
kaiming_uniform(sizes::Integer...; gain=sqrt(2)) =
    uniform_within(gain * sqrt(3 / nfan(sizes...)[1]), sizes)
kaiming_normal(sizes::Integer...; gain=sqrt(2)) =
    randn32(sizes...) .* Float32(gain / sqrt(nfan(sizes...)[1]))

function create_bias(weight, bias::Bool, sizes...)
    Core.is_constant(bias) || unsupported("a `bias` switch that is known only at run time",
        "write the switch as a constant")
    return bias ? zeros(eltype(weight), sizes) : false
end

function create_bias(weight, bias::AbstractArray, sizes...)
    size(bias) == sizes ||
        dimension_mismatch("these weights need ", sizes, " as the bias's size, not ", size(bias))
    return convert(AbstractArray{eltype(weight)}, bias)
end

# A layer computes in the type of its weights.
function match_eltype(weight, x)
    T, S = eltype(weight), eltype(x)
    return S !== T && S <: Union{AbstractFloat,Integer} ? T.(x) : x
end

weigh(weight, x) = weight * x

# A one-hot input picks columns, so it never meets an Inf or a NaN in the others.
function weigh(weight::AbstractMatrix{<:AbstractFloat}, hot::AbstractVecOrMat{Bool})
    check_factors(weight, hot)
    all(==(1), count(hot; dims=1)) || return dense(weight * hot)
    picked = sum(axes(hot, 1) .* hot; dims=1)
    sizes = (size(weight, 1), tail(size(hot))...)
    return tabulate((row, batch...) -> at(weight, row, at(picked, 1, batch...)), sizes)
end

# Outside a gradient Flux writes the activations over `y`, so they take its type.
function add_and_activate(σ, y, bias)
    T, activations = eltype(y), σ.(y .+ bias)
    is_converted = σ isa Function && T <: AbstractFloat && eltype(activations) !== T
    return is_converted && !within_gradient(y) ? T.(activations) : activations
end

struct Chain{T<:Union{Tuple,NamedTuple,AbstractVector}}
    layers::T
end

Chain(layers...) = Chain(layers)
Chain(; layers...) = Chain(isempty(layers) ? () : layers)
(chain::Chain)(x) = fold((h, layer) -> layer(h), x, chain.layers)
(chain::Chain)(x, y, rest...) = chain((x, y, rest...))
Base.length(chain::Chain) = length(chain.layers)
Base.lastindex(chain::Chain) = length(chain)
Base.firstindex(::Chain) = 1
Base.keys(chain::Chain) = keys(chain.layers)
Base.getindex(chain::Chain, key::Union{Integer,Symbol}) = chain.layers[key]
Base.getindex(chain::Chain, range::AbstractVector) =
    Chain(chain.layers isa NamedTuple ?
        chain.layers[keys(chain.layers)[range]] : chain.layers[range])
Base.is_indexed(::Chain) = true
Base.is_unrolled(::Chain) = true
Base.nth(chain::Chain, k) = chain.layers[k]

struct Dense{F,M<:AbstractMatrix,B}
    weight::M
    bias::B
    σ::F
    function Dense(weight::M, bias=true, σ::F=identity) where {M<:AbstractMatrix,F}
        b = create_bias(weight, bias, size(weight, 1))
        return new{F,M,typeof(b)}(weight, b, σ)
    end
end

Dense((inputs, outputs)::Pair{<:Integer,<:Integer}, σ=identity; init=glorot_uniform, bias=true) =
    Dense(init(outputs, inputs), bias, σ)
Dense(inputs::Integer, outputs::Integer, σ=identity; keywords...) =
    Dense(inputs => outputs, σ; keywords...)

function (layer::Dense)(x::AbstractArray)
    outputs, inputs = size(layer.weight)
    size(x, 1) == inputs || dimension_mismatch(
        "Dense(", inputs, " => ", outputs, ") needs ", inputs, " rows, and its input has the size ",
        size(x))
    batch = tail(size(x))
    columns = ndims(x) <= 2 ? x : reshape(x, inputs, product_of(batch))
    matched = eltype(x) === Bool ? columns : match_eltype(layer.weight, columns)
    y = add_and_activate(layer.σ, weigh(layer.weight, matched), layer.bias)
    return reshape(y, outputs, batch...)
end

struct Scale{F,A<:AbstractArray,B}
    scale::A
    bias::B
    σ::F
    function Scale(scale::A, bias=true, σ::F=identity) where {A<:AbstractArray,F}
        b = create_bias(scale, bias, size(scale)...)
        return new{F,A,typeof(b)}(scale, b, σ)
    end
end

function Scale(size::Integer, rest::Union{Integer,Function}...; bias=true, init=ones32)
    sizes = (size, filter(x -> x isa Integer, rest)...)
    σ = isempty(rest) || last(rest) isa Integer ? identity : last(rest)
    return Scale(init(sizes...), bias, σ)
end
(layer::Scale)(x::AbstractArray) = layer.σ.(layer.scale .* x .+ layer.bias)

struct SkipConnection{T,F}
    layers::T
    connection::F
end
(skip::SkipConnection)(x) = skip.connection(skip.layers(x), x)

struct Parallel{F,T<:Union{Tuple,NamedTuple}}
    connection::F
    layers::T
end

Parallel(connection, layers...) = Parallel(connection, layers)
Parallel(connection; layers...) = Parallel(connection, layers)
Base.getindex(parallel::Parallel, key::Union{Integer,Symbol}) = parallel.layers[key]
(parallel::Parallel)(xs::Tuple) = parallel(xs...)

function (parallel::Parallel)(xs...)
    layers = Tuple(parallel.layers)
    (isempty(layers) || isempty(xs)) && argument_error("Parallel needs a layer and an input")
    length(xs) == 1 && return parallel.connection(map(layer -> layer(xs[1]), layers)...)
    length(layers) == 1 && return parallel.connection(map(layers[1], xs)...)
    length(xs) == length(layers) ||
        argument_error("Parallel with ", length(layers), " layers cannot take ", length(xs),
            " inputs")
    return parallel.connection(map((layer, x) -> layer(x), layers, xs)...)
end

struct Maxout{T<:Tuple}
    layers::T
end
Maxout(layers...) = Maxout(layers)
Maxout(make::Function, count::Integer) = Maxout(ntuple(_ -> make(), count))
(maxout::Maxout)(x) = mapreduce(layer -> layer(x), (a, b) -> max.(a, b), maxout.layers)

struct Embedding{W<:AbstractMatrix}
    weight::W
end

Embedding((inputs, outputs)::Pair{<:Integer,<:Integer}; init=randn32) =
    Embedding(init(outputs, inputs))
(layer::Embedding)(tokens::Union{Integer,AbstractArray{<:Integer}}) = layer.weight[:, tokens]

function (layer::Embedding)(hot::AbstractArray{Bool})
    batch = tail(size(hot))
    return reshape(weigh(layer.weight, reshape(hot, size(hot, 1), product_of(batch))),
        size(layer.weight, 1), batch...)
end

# `active` is `nothing` to train exactly inside `gradient`.
is_training(layer, x) = layer.active === nothing ? within_gradient(x) : layer.active

mutable struct Dropout{F<:Real,D}
    p::F
    dims::D
    active::Union{Bool,Nothing}
end

function Dropout(p::Real; dims=:, active=nothing)
    0 <= p <= 1 || argument_error("the share to drop, ", p, ", lies outside 0 to 1")
    return Dropout(p, dims, active)
end

function (layer::Dropout)(x)
    is_training(layer, x) || return x isa AbstractArray{<:Integer} ? float(x) : x
    # `Dropout(0.5)` must not bring Float64 to a TPU.
    p = convert(promote_type(float(eltype(x)), Float32), layer.p)
    return dropout(x, p; dims=layer.dims)
end

struct MultiHeadAttention{P,D,O}
    nheads::Int
    q_proj::P
    k_proj::P
    v_proj::P
    attn_drop::D
    out_proj::O
end

repeated(sizes, count) = sizes isa Tuple ? sizes : ntuple(Returns(sizes), count)

function MultiHeadAttention(dims; nheads=8, bias=false, init=glorot_uniform, dropout_prob=0.0)
    inputs, (inner, outputs) = dims isa Pair ? dims : dims => dims => dims
    (q, k, v), (compared, mixed) = repeated(inputs, 3), repeated(inner, 2)
    compared % nheads == 0 && mixed % nheads == 0 ||
        argument_error(nheads, " heads cannot share ", compared, " and ", mixed, " features evenly")
    project(sizes) = Dense(sizes; bias, init)
    return MultiHeadAttention(nheads, project(q => compared), project(k => compared),
        project(v => mixed), Dropout(dropout_prob), project(mixed => outputs))
end

function (layer::MultiHeadAttention)(q, k=q, v=k, bias=nothing; mask=nothing)
    y, scores = dot_product_attention(layer.q_proj(q), layer.k_proj(k), layer.v_proj(v), bias;
        nheads=layer.nheads, mask, fdrop=layer.attn_drop)
    return layer.out_proj(y), scores
end

flatten(x::AbstractArray) = reshape(x, product_of(front(size(x))), size(x, ndims(x)))

function unsqueeze(x::AbstractArray; dims::Integer)
    @assert 1 <= dims <= ndims(x) + 1 "the new dimension has to lie next to one of the array's"
    return reshape(x, ntuple(d -> d == dims ? 1 : size(x, d - (d > dims)), ndims(x) + 1))
end

function label_position(x, labels, fallback)
    found = findfirst(isequal(x), labels)
    found === nothing || return found
    return fallback === nothing ? error("no label equals ", x) : fallback
end

function onehotbatch(data, labels, default...)
    fallback = isempty(default) ? nothing : label_position(default[1], labels, nothing)
    position(x) = label_position(x, labels, fallback)
    positions = map(position, collect(data))
    return (1:length(labels)) .== reshape(positions, 1, size(positions)...)
end

function onehot(x, labels, default...)
    found = isempty(default) ? nothing : findfirst(isequal(x), labels)
    sought = isempty(default) ? x : default[1]
    position = found === nothing ? label_position(sought, labels, nothing) : found
    return (1:length(labels)) .== position
end

function onecold(scores::AbstractArray, labels=1:size(scores, 1))
    size(scores, 1) == length(labels) || dimension_mismatch(
        "scores of size ", size(scores), " need one label for each row, not ", length(labels))
    scores isa AbstractVector{<:AbstractFloat} && any(isnan, scores) &&
        argument_error("a score is NaN, so no label is the best")
    best(batch...) = labels[argmax(view(scores, :, batch...))]
    return ndims(scores) == 1 ? best() : tabulate(best, tail(size(scores)))
end
