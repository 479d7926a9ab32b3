# Containers, and dense layers.

using Functors
using LinearAlgebra
using MLUtils
using NNlib
using OneHotArrays
using Optimisers
using Random
using Statistics
using XLA
using Zygote

export gradient, withgradient, Functors, NNlib, Optimisers, Zygote
export Chain, Dense, Embedding, EmbeddingBag, Maxout, SkipConnection, Parallel, PairwiseFusion,
    MultiHeadAttention

public activations, Bilinear, flatten, initialstates, normalise, onecold, onehot, onehotbatch, Scale,
    unsqueeze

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
Base.iterate(chain::Chain, k=1) = iterate_by_index(chain, k)
Base.first(chain::Chain) = first(chain.layers)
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
Base.is_unrolled(chain::Chain) = chain.layers isa AnyTuple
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

struct Bilinear{F,A<:AbstractArray{<:Any,3},B}
    weight::A
    bias::B
    σ::F
    function Bilinear(weight::A, bias=true, σ::F=identity) where {A<:AbstractArray,F}
        b = create_bias(weight, bias, size(weight, 1))
        return new{F,A,typeof(b)}(weight, b, σ)
    end
end

Bilinear((inputs, outputs)::Pair, σ=identity; bias=true, init=glorot_uniform) =
    Bilinear(init(outputs, repeated(inputs, 2)...), bias, σ)
(layer::Bilinear)(x::AbstractVecOrMat) = layer(x, x)
(layer::Bilinear)(pair::Tuple) = layer(pair...)

function (layer::Bilinear)(x::AbstractVecOrMat, y::AbstractVecOrMat)
    (outputs, left, right), batch = size(layer.weight), size(x, 2)
    (size(x, 1), size(y, 1), size(y, 2)) == (left, right, batch) || dimension_mismatch(
        "weights of size ", size(layer.weight), " cannot join the sizes ", size(x), " and ", size(y))
    products = reshape(x, left, 1, batch) .* reshape(y, 1, right, batch)
    z = reshape(layer.weight, outputs, left * right) * reshape(products, left * right, tail(size(x))...)
    return add_and_activate(layer.σ, z, layer.bias)
end

struct PairwiseFusion{F,T<:Union{Tuple,NamedTuple}}
    connection::F
    layers::T
end

PairwiseFusion(connection, layers...) = PairwiseFusion(connection, layers)
PairwiseFusion(connection; layers...) = PairwiseFusion(connection, layers)
Base.getindex(fusion::PairwiseFusion, key::Union{Integer,Symbol}) = fusion.layers[key]
(fusion::PairwiseFusion)(x, y, rest...) = fusion((x, y, rest...))

function (fusion::PairwiseFusion)(x)
    layers = Tuple(fusion.layers)
    inputs = repeated(x, length(layers))
    length(inputs) == length(layers) ||
        argument_error(length(layers), " layers cannot be fused with ", length(inputs), " inputs")
    return fold((), zip(layers, inputs)) do outputs, (layer, input)
        (outputs..., layer(isempty(outputs) ? input : fusion.connection(outputs[end], input)))
    end
end

struct EmbeddingBag{F,W<:AbstractMatrix}
    weight::W
    reduction::F
end

EmbeddingBag(weight::AbstractMatrix) = EmbeddingBag(weight, mean)
EmbeddingBag((inputs, outputs)::Pair, reduction::Function=mean; init=randn32) =
    EmbeddingBag(init(outputs, inputs), reduction)
(layer::EmbeddingBag)(tokens::AbstractArray{<:Integer}) =
    dropdims(layer.reduction(Embedding(layer.weight)(tokens); dims=2); dims=2)
(layer::EmbeddingBag)(bags::AbstractArray{<:AbstractArray}) = stack(layer, bags)

function (layer::EmbeddingBag)(tokens::AbstractVector, starts::AbstractVector)
    issorted(starts; lt=<=) && first(starts) == 1 && last(starts) <= length(tokens) ||
        argument_error("the bags' starts have to rise from 1, and lie among the tokens")
    stop(k) = k < length(starts) ? starts[k+1] - 1 : length(tokens)
    return layer([tokens[starts[k]:stop(k)] for k in eachindex(starts)])
end

activations(chain::Chain, x) =
    tail(fold((outputs, layer) -> (outputs..., layer(outputs[end])), (x,), Tuple(chain.layers)))
