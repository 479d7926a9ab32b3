# GPT-2, and greedy decoding with a key-value cache. Activations have a column for each token.

using Flux

# The fields are named as in the published checkpoints.
struct Attention{D}
    heads::Int
    c_attn::D
    c_proj::D
end

struct Block{N,A,M}
    ln_1::N
    attn::A
    ln_2::N
    mlp::M
end

struct GPT2{E,B,N}
    wte::E
    wpe::E
    h::B
    ln_f::N
end

function Block(width, heads)
    attn = Attention(heads, Dense(width => 3width), Dense(width => width))
    mlp = Chain(c_fc=Dense(width => 4width, gelu_tanh), c_proj=Dense(4width => width))
    return Block(LayerNorm(width), attn, LayerNorm(width), mlp)
end

function GPT2(; vocabulary, context, width, heads, depth)
    blocks = ntuple(_ -> Block(width, heads), depth)
    words, places = Embedding(vocabulary => width), Embedding(context => width)
    return GPT2(words, places, blocks, LayerNorm(width))
end

# What one block remembers of earlier tokens. Both arrays are (features, positions, heads).
struct Cache
    keys::Array{Float32,3}
    values::Array{Float32,3}
end

function Cache(attn::Attention, capacity)
    sizes = (size(attn.c_proj.weight, 1) ÷ attn.heads, capacity, attn.heads)
    return Cache(zeros(Float32, sizes), zeros(Float32, sizes))
end

function attend!(cache, attn, x, positions)
    features, capacity, heads = size(cache.keys)
    projected = reshape(attn.c_attn(x), features, heads, 3, length(positions))
    q, k, v = ntuple(part -> permutedims(projected[:, :, part, :], (1, 3, 2)), 3)
    cache.keys[:, positions, :] = k
    cache.values[:, positions, :] = v

    # Masking the whole cache gives every step the same sizes, so the loop stays a loop.
    scores = (batched_transpose(cache.keys) ⊠ q) ./ sqrt(Float32(features))
    visible = (1:capacity) .<= positions'
    mixed = cache.values ⊠ softmax(ifelse.(visible, scores, -Inf32))
    return attn.c_proj(reshape(permutedims(mixed, (1, 3, 2)), size(x)))
end

"Adds `tokens` to the caches at `positions`, and scores each token that could follow them."
function next_logits!(caches, model, tokens, positions)
    x = model.wte(tokens) + model.wpe(positions)
    for (block, cache) in zip(model.h, caches)
        x += attend!(cache, block.attn, block.ln_1(x), positions)
        x += block.mlp(block.ln_2(x))
    end
    return model.wte.weight' * model.ln_f(x[:, end])
end

"The likeliest token at each of `limit` steps, and how many of them come before `stop`."
function generate(model, prompt, limit, stop)
    given, context = length(prompt), size(model.wpe.weight, 2)
    given > 0 || throw(ArgumentError("the prompt is empty"))
    given + limit <= context || throw(ArgumentError(
        "$given tokens of prompt and $limit new ones do not fit the model's context of $context"))

    caches = map(block -> Cache(block.attn, given + limit), model.h)
    token = argmax(next_logits!(caches, model, prompt, 1:given))
    tokens = fill(stop, limit)
    for step in 1:limit
        token == stop && return tokens, step - 1
        tokens[step] = token
        step == limit && break
        token = argmax(next_logits!(caches, model, [token], [given + step]))
    end
    return tokens, limit
end
