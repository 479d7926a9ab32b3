# The layers of the Llama family, at any sizes. Activations have a column for each token, and a
# matrix has one for each output, as in the published checkpoints.

using Flux, Statistics

struct Block{M}
    attention_norm::Vector{Float32}
    qkv::M
    output::M
    mlp_norm::Vector{Float32}
    gate_up::M
    down::M
end

normed(x, scale, epsilon) = scale .* x ./ sqrt.(mean(abs2, x; dims=1) .+ abs(epsilon))

"The turn that each position gives to each pair of features."
function rotations(frequencies, positions)
    angles = frequencies .* Float32.(positions .- 1)'
    shaped(values) = reshape(values, length(frequencies), 1, :)
    return shaped(cos.(angles)), shaped(sin.(angles))
end

function rotated(x, (cosines, sines))
    half = size(x, 1) ÷ 2
    a, b = x[1:half, :, :], x[half+1:end, :, :]
    return vcat(a .* cosines .- b .* sines, b .* cosines .+ a .* sines)
end

# Keys and values are (features, positions in a page, heads, pages). Only the pages in use are read.
function attend(keys, values, q, positions)
    page_length = size(keys, 2)
    top = fill(-Inf32, 1, size(q, 2), size(q, 3))
    total, mixed = zero(top), zero(q)
    for page in 1:min(cld(maximum(positions), page_length), size(keys, 4))
        is_visible = (1:page_length) .<= positions' .- (page - 1) * page_length
        scores = ifelse.(is_visible, batched_transpose(keys[:, :, :, page]) ⊠ q, -Inf32)
        higher = max.(top, maximum(scores; dims=1))
        weights, fading = exp.(scores .- higher), exp.(top .- higher)
        total = fading .* total .+ sum(weights; dims=1)
        mixed = fading .* mixed .+ values[:, :, :, page] ⊠ weights
        top = higher
    end
    return mixed ./ total
end

# An entry that cannot fail writes to its arguments in place, so the indices are clamped.
function remember!(cache, new, before)
    count, page_length = size(new, 3), size(cache, 2)
    page = clamp(before ÷ page_length + 1, 1, size(cache, 4))
    skipped = clamp(before % page_length, 0, page_length - count)
    cache[:, skipped+1:skipped+count, :, page] = permutedims(new, (1, 3, 2))
end

"One block on the tokens that follow `before` others. They have to lie within one page."
function apply!(keys, values, block, x, turns, before, epsilon)
    features, shared, count = size(keys, 1), size(keys, 3), size(x, 2)
    projected = reshape(block.qkv' * normed(x, block.attention_norm, epsilon), features, :, count)
    heads = size(projected, 2) - 2shared
    turned = rotated(projected[:, 1:heads+shared, :], turns)
    remember!(keys, turned[:, heads+1:end, :], before)
    remember!(values, projected[:, heads+shared+1:end, :], before)

    # A group of heads shares its keys, so its queries go side by side.
    group = heads ÷ shared
    regrouped(y, a, b) = permutedims(reshape(y, features, group, a, b), (1, 2, 4, 3))
    q = reshape(regrouped(turned[:, 1:heads, :], shared, count), features, :, shared)
    positions = before .+ cld.(1:group*count, group)
    mixed = attend(keys, values, q ./ sqrt(Float32(features)), positions)
    x += block.output' * reshape(regrouped(mixed, count, shared), :, count)

    hidden = block.gate_up' * normed(x, block.mlp_norm, epsilon)
    width = size(hidden, 1) ÷ 2
    return x + block.down' * (swish.(hidden[1:width, :]) .* hidden[width+1:end, :])
end
