using Flux, LinearAlgebra, Random, Statistics

export noise, noise64, same, lopsided, unpadded, double, strided, pointwise, stack_of_layers,
    in_a_loop, gradients, gradients_after_a_loop, pools, reductions, outer, thin, depthwise, scale!,
    row_reductions, products, products64, batched, product_gradients, recurrent, dilated,
    along_time, far_padding, sorts, scans, waves, waves_in_a_loop, waves_of_constants,
    pairwise_waves, sparse_noise, pulled_back, narrow_products, scaled_products, finished,
    finished64, kept_apart, shares, other_quotients, dense, as_matrix

function noise(a::Int, b::Int, c::Int, d::Int)
    Random.seed!(a + b + c + d)
    return randn(Float32, a, b, c, d)
end
noise64(a::Int, b::Int, c::Int, d::Int) = Float64.(noise(a, b, c, d))
sparse_noise(a::Int, b::Int, c::Int, d::Int) = relu.(noise(a, b, c, d))

const Images = Array{Float32,4}

same(x::Images, w::Images) = conv(x, w; pad=1)
lopsided(x::Images, w::Images) = conv(x, w; pad=(0, 3, 2, 1), flipped=true)
unpadded(x::Images, w::Images) = conv(x, w)
double(x::Array{Float64,4}, w::Array{Float64,4}) = conv(x, w; pad=1)
strided(x::Images, w::Images) = conv(x, w; stride=2, pad=1)
pointwise(x::Images, w::Images) = conv(x, w), conv(x, w; stride=(2, 3))

function stack_of_layers(x::Images, w::Images)
    shift = mean(x; dims=(1, 2, 3))
    hidden = relu.(conv(x, w; pad=1) .+ shift)
    return maxpool(conv(hidden, w; pad=1) .+ hidden .+ x, (2, 2))
end

function in_a_loop(x::Images, w::Images)
    y, total = x, 0f0
    while total < 2.5f0
        y = tanh.(conv(y, w; pad=1) ./ 20)
        total += 1 + mean(y) / 100
    end
    return y
end

gradients(x::Images, w::Images) =
    gradient((x, w) -> sum(abs2, conv(x, w; pad=(1, 0, 2, 1))), x, w)

pulled_back(x::Images, w::Images, seed::Images) =
    (same(x, w), gradient((x, w) -> sum(seed .* same(x, w)), x, w)...)

function halvings(total)
    count = 0
    while total > 1
        total /= 2
        count += 1
    end
    return count
end

gradients_after_a_loop(x::Images, w::Images) = gradients(x .* halvings(sum(abs, x)), w)

function thin(x::Images, w::Images)
    layer(w) = conv(x, w; stride=(1, 2), dilation=(2, 1), pad=(3, 1, 0, 2))
    return layer(w), gradient(w -> sum(abs2, layer(w)), w)[1]
end

depthwise(x::Images, w::Images) = depthwiseconv(x, w; stride=2, pad=1)

function pools(x::Images)
    negative = -abs.(x)
    slope = gradient(x -> sum(abs2, maxpool(x, (2, 2))), x)[1]
    return maxpool(negative, (3, 3); stride=2, pad=1), meanpool(x, (2, 3); pad=1), slope
end

function reductions(x::Images)
    return sum(x; dims=(2, 3)), maximum(x; dims=(2, 4)), sum(x .> 0; dims=3),
        all(>(-3), x; dims=2), prod(1 .+ x ./ 100; dims=4)
end

# Numbers that add up exactly in any order.
whole(x) = round.(8 .* x)

function row_reductions(x::Images)
    y = whole(x)
    return sum(y; dims=1), sum(abs, y), sum(y; dims=(1, 3)), maximum(x; dims=1),
        minimum(x; dims=(1, 2)), count(>(0), x; dims=1), reduce(xor, Int.(y); dims=1, init=0)
end

function scans(x::Images)
    y = whole(x)
    return cumsum(y; dims=3), accumulate(max, x; dims=4), cumsum(x .> 0; dims=3),
        gradient(y -> sum(abs2, cumsum(y; dims=3)), y)[1]
end

function matrix_products(x, y)
    A, B = x[:, :, 1, 1], y[:, :, 1, 1]
    u, v = A[:, 1], A[1, :]
    return A * B, B' * A', A' * A, A * A', A * v, A' * u, u' * A, A * B[:, 1:3], B[:, 1:2]' * A',
        reshape(x, 1, :) * reshape(x, :, 1), repeat(u, 1, size(B, 1)) * B
end
products(x::Images, y::Images) = matrix_products(whole(x), whole(y))
products64(x::Array{Float64,4}, y::Array{Float64,4}) = matrix_products(x, y)

function batched(x::Images, y::Images)
    A, B = x[:, :, :, 1], y[:, :, :, 1]
    return batched_mul(A, B), batched_mul(batched_transpose(B), batched_transpose(A)),
        batched_mul(A, B[:, :, 1:1]), batched_mul(permutedims(A, (3, 2, 1)), B[:, :, 1:1]),
        stack(map(k -> A[:, :, 1] * B[:, :, k], axes(B, 3)))
end

product_gradients(x::Images, y::Images) =
    gradient((x, y) -> sum(abs2, batched_mul(x[:, :, :, 1], y[:, :, :, 1])), x, y)

function recurrent(x::Images, w::Images)
    h, W, history = x[:, :, 1, 1], w[:, :, 1, 1], zeros(Float32, size(x, 1), size(x, 2), 9)
    for t in axes(history, 3)
        z = W * h ./ 20
        h = tanh.(z[1:size(h, 1), :] .+ z[end-size(h, 1)+1:end, :] .+ history[:, :, max(t - 1, 1)])
        history[:, :, t] = h
    end
    return history
end

function dilated(x::Images, w::Images)
    layer(x, w) = conv(x, w; stride=(1, 2), dilation=(2, 3), pad=(3, 0, 1, 7))
    return layer(x, w), gradient((x, w) -> sum(abs2, layer(x, w)), x, w)...
end

along_time(x::Images, w::Images) = conv(x[:, 1, :, :], w[:, 1, :, :]; stride=2, pad=(4, 1))
far_padding(x::Images, w::Images) = conv(x[:, 1, :, :], w[:, 1, :, :]; stride=2^61, pad=(2^61, 0))

function sorts(x::Images)
    v, ties = vec(x), round.(Int8, 3 .* x)
    special = ifelse.(v .> 2, NaN32, ifelse.(abs.(v) .< 0.1f0, 0 .* v, v))
    return sort(v), sortperm(special), sortperm(vec(ties); rev=true), sort(x; dims=2),
        sortperm(ties; dims=3), sortperm(reinterpret.(UInt64, Float64.(v))), sortperm(v .> 0)
end

function waves(x::Images)
    angles = 40 .* Float64.(x[:, :, 1, 1])
    return sin.(angles), cos.(angles'), sin.(1e12 .* angles),
        tanh.(cos.(angles[:, 1] .- angles[:, 2]'))
end

function waves_in_a_loop(x::Images)
    y = Float64.(x)
    for _ in 1:20
        y = 3 .* sin.(y) .+ cos.(2 .* y)
    end
    return y
end

function waves_of_constants(x::Images)
    one = ifelse.(isnan.(x), 2.0, 1.0)
    return all(sin.(0.82 .* one) .== sin(0.82)), all(cos.(1.31 .* one) .== cos(1.31))
end

pairwise_waves(x::Images) = sum(sin.(Float64.(vec(x)) .- vec(x)'))

outer(x::Images, y::Images) = reshape(x, :, 1) * reshape(y, 1, :)

function scale!(w::Images)
    w .*= 2
    return nothing
end

using BFloat16s, XLA

function narrow_products(W::Array{Float32,4}, x::Array{Float32,4})
    A, B = W[:, :, 1, 1], x[:, :, 1, 1]
    both(N) = (N * B, N * B[:, 1], N' * (N * B)[:, 1:2], B[:, 2:end]' * N')
    return (both(BFloat16.(A))..., both(Float16.(A))..., both(round.(Int8, 20 .* A))...)
end

function scaled_products(W::Array{Float32,4}, x::Array{Float32,4})
    (rows, depth), B = size(W), x[:, :, 1, 1]
    numbers, scales = round.(Int8, 20 .* W[:, :, 1, 1]), W[:, 1:depth÷32, 1, 1]
    by_blocks = reshape(reshape(numbers, rows, 32, :) .* reshape(Float16.(scales), rows, 1, :), rows, depth)
    by_rows = scales[:, 1] .* numbers
    eight, four = QuantizedMatrix(W[:, :, 1, 1]'), QuantizedMatrix(W[:, :, 1, 1]'; bits=4)
    return map(N -> N * B, (by_blocks, by_rows, eight', four'))
end

function finishings(x, w)
    bias, scale = x[1:1, 1:1, :, 1:1], x[2:2, 1:1, :, 1:1]
    norm = BatchNorm(size(x, 3), relu)
    norm.μ .= vec(bias)
    norm.σ² .= 1 .+ abs2.(vec(scale))
    hidden = relu.(conv(x, w; pad=1) .+ bias)
    return (hidden, norm(conv(x, 2w; pad=1) .+ bias),
        relu.(hidden .+ scale .* conv(x, w; pad=2, dilation=2)), bias .+ conv(x, w[1:1, 1:1, :, :]) .+ x)
end
finished(x::Images, w::Images) = finishings(x, w)
finished64(x::Array{Float64,4}, w::Array{Float64,4}) = finishings(x, w)

function kept_apart(x::Images, w::Images)
    y = conv(x, w; pad=1)
    by_row = conv(x, 2w; pad=1) .+ x[:, 1:1, 1:1, 1:1]
    return y, relu.(y), y .+ y, by_row, max.(conv(x, 3w; pad=1), 1f0)
end

function shares(x::Images)
    weights = exp.(2x .- maximum(2x; dims=1))
    return softmax(x), softmax(ifelse.(x .> 2, Inf32, x)), weights ./ sum(weights; dims=1)
end

function other_quotients(x::Images)
    weights, low = exp.(x .- maximum(x; dims=1)), exp.(x .- minimum(x; dims=1))
    turned = permutedims(sum(weights; dims=1), (1, 3, 2, 4))
    return softmax(x; dims=2), weights ./ turned, low ./ sum(low; dims=1),
        gradient(x -> sum(abs2, softmax(2x)), x)[1]
end

dense(x::Matrix{Float32}, w::Matrix{Float32}) = w * x
as_matrix(x::Images) = x[:, :, 1, 1]
