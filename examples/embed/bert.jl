# A BERT encoder with mean pooling, at any sizes. Activations have a column for each token.
#
# Several texts lie end to end, and a token sees only those with the same owner.

using Flux, Statistics

export embed, encode, pool

struct Linear
    weight::Matrix{Float32}
    bias::Vector{Float32}
end

(layer::Linear)(x) = layer.weight * x .+ layer.bias

struct Norm
    scale::Vector{Float32}
    bias::Vector{Float32}
    epsilon::Float32
end

(norm::Norm)(x) = norm.scale .* Flux.normalise(x; dims=1, eps=norm.epsilon) .+ norm.bias

struct Embeddings
    words::Matrix{Float32}
    places::Matrix{Float32}
    kinds::Matrix{Float32}
    norm::Norm
end

struct Layer
    heads::Int
    query::Linear
    key::Linear
    value::Linear
    mixing::Linear
    attention_norm::Norm
    up::Linear
    down::Linear
    norm::Norm
end

embed(e::Embeddings, tokens::Vector{Int}, places::Vector{Int}) =
    e.norm(e.words[:, tokens] .+ e.places[:, places] .+ e.kinds[:, 1])

function encode(layer::Layer, x::Matrix{Float32}, owners::Vector{Int32})
    mixed, _ = dot_product_attention(layer.query(x), layer.key(x), layer.value(x);
        nheads=layer.heads, mask=owners .== owners')
    x = layer.attention_norm(x + layer.mixing(mixed))
    return layer.norm(x + layer.down(gelu_erf.(layer.up(x))))
end

"For each token, the direction of the mean of its text."
function pool(x::Matrix{Float32}, owners::Vector{Int32})
    sums = x * Float32.(owners .== owners')
    return sums ./ max.(sqrt.(sum(abs2, sums; dims=1)), 1f-12)
end
