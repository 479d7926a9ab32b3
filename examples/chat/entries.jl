# What Rust calls. The block that includes this defines `Read`, the type of the matrices as they are
# read, and `stored`, which gives one as it is kept.

include("llama.jl")

export block, vocabulary, embed, layer!, logits

const Given = Matrix{Read}

block(attention_norm::Vector{Float32}, q::Given, k::Given, v::Given, output::Given,
    mlp_norm::Vector{Float32}, gate::Given, up::Given, down::Given) =
    Block(attention_norm, stored(hcat(q, k, v)), stored(output), mlp_norm, stored(hcat(gate, up)), stored(down))

vocabulary(words::Given) = (; words=stored(words))

example() = zeros(Read, 32, 32)
const Layer = typeof(block(zeros32(32), ntuple(_ -> example(), 4)..., zeros32(32), ntuple(_ -> example(), 3)...))
const Vocabulary = typeof(vocabulary(example()))

embed(vocabulary::Vocabulary, tokens::Vector{Int}, frequencies::Vector{Float32}, before::Int) =
    Float32.(vocabulary.words[:, tokens]), rotations(frequencies, before .+ eachindex(tokens))

layer!(keys::Array{Float32,4}, values::Array{Float32,4}, layer::Layer, x::Matrix{Float32},
    turns::NTuple{2,Array{Float32,3}}, before::Int, epsilon::Float32) =
    apply!(keys, values, layer, x, turns, before, epsilon)

logits(vocabulary::Vocabulary, norm::Vector{Float32}, x::Matrix{Float32}, column::Int, epsilon::Float32) =
    vocabulary.words' * normed(x[:, column], norm, epsilon)
