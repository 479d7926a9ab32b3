# Each entry gives a layer's result, and the same from its definition written as plain loops.

using Flux, Statistics

export transposed, same_padding, layer_norm, batch_norm, group_norm, attention, lstm, pooling,
    optimiser_steps, frozen_field, tied_weights, modes, mapped_tuple

wave(sizes...; phase=0) = reshape(Float32[sin(7k + phase) for k in 1:prod(sizes)], sizes)

function transposed(stride::Int, pad::Int)
    x, w = wave(4, 4, 2), wave(3, 3, 4; phase=1)
    full = zeros(Float32, 3stride + 3, 6, 2)
    for n in 1:2, input in 1:4, i in 1:4, output in 1:3, k in 1:3
        channel = output + 3 * ((input - 1) ÷ 2)
        full[(i-1)*stride+k, channel, n] += x[i, input, n] * w[4-k, output, input]
    end
    return ConvTranspose(w, false; stride, pad, groups=2)(x), full[1+pad:end-pad, :, :]
end

function same_padding()
    x, w = wave(5, 1, 1), wave(2, 1, 1; phase=1)
    padded = [0; vec(x)]
    expected = [padded[i] * w[1] + padded[i+1] * w[2] for i in 1:5]
    return CrossCor(w, false; pad=SamePad())(x), reshape(expected, 5, 1, 1)
end

standardized(v, offset) = (v .- mean(v)) ./ sqrt(var(v; corrected=false) + offset)

function layer_norm()
    # With so small a variance, it matters what is added to it.
    x = wave(5, 3, 2) ./ 300
    return LayerNorm(5, relu)(x), relu.(mapslices(v -> standardized(v, 1f-5), x; dims=1))
end

function batch_norm()
    x, layer = wave(4, 3, 2), BatchNorm(3)
    layer.μ .= [1, 2, 3]
    layer.σ² .= 4
    layer.γ .= 3
    return layer(x), 3 .* (x .- [1 2 3]) ./ sqrt(4 + 1f-5)
end

function group_norm()
    x = wave(3, 4, 2)
    expected = similar(x)
    for n in 1:2, g in (1, 3)
        expected[:, g:g+1, n] = standardized(x[:, g:g+1, n], 1f-5)
    end
    return GroupNorm(4, 2)(x), expected
end

function attention()
    x, layer = wave(4, 3, 1), MultiHeadAttention(4; nheads=2)
    q, k, v = map(p -> p.weight * x[:, :, 1], (layer.q_proj, layer.k_proj, layer.v_proj))
    head(rows) = v[rows, :] * softmax(k[rows, :]' * q[rows, :] ./ sqrt(2f0))
    return layer(x)[1], reshape(layer.out_proj.weight * [head(1:2); head(3:4)], 4, 3, 1)
end

function lstm()
    xs, layer = wave(3, 3, 2), LSTM(3 => 4)
    h₁, state₁ = layer.cell(xs[:, 1, :])
    h₂, state₂ = layer.cell(xs[:, 2, :], state₁)
    h₃, _ = layer.cell(xs[:, 3, :], state₂)
    return layer(xs), stack((h₁, h₂, h₃); dims=2)
end

function pooling()
    x = wave(6, 2, 2)
    return AdaptiveMeanPool((2,))(x), [mean(x[3i-2:3i, c, n]) for i in 1:2, c in 1:2, n in 1:2]
end

function optimiser_steps()
    x, dx = wave(2, 2, 1), wave(2, 2, 1; phase=1)
    model = (weight=copy(x),)
    state = Flux.setup(AdamW(0.1, (0.9, 0.999), 0.5), model)
    for _ in 1:2
        Flux.update!(state, model, (weight=dx,))
        # With a constant gradient, Adam's corrected moments are dx and dx².
        x = x .- 0.1f0 .* (sign.(dx) .+ 0.5f0 .* x)
    end
    return model.weight, x
end

struct Affine{A}
    scale::A
    shift::A
end
Flux.@layer Affine trainable=(shift,)

function frozen_field()
    model, dx = Affine(ones(Float32, 1, 1, 1), ones(Float32, 1, 1, 1)), ones(Float32, 1, 1, 1)
    Flux.update!(Flux.setup(Descent(0.25), model), model, (scale=dx, shift=dx))
    return [model.scale; model.shift], reshape(Float32[1, 0.75], 2, 1, 1)
end

function tied_weights(w::Vector{Float32})
    Flux.setup(Adam(), Chain(Flux.Scale(w), Dense(w')))
    return nothing
end

mutable struct Gate{L}
    active::Bool
    layer::L
end

mutable struct Noise
    is_on::Bool
end
Flux.testmode!(noise::Noise, mode) = (noise.is_on = !mode; noise)

function modes()
    model = testmode!(Chain(Gate(true, Dropout(0.5)), Noise(true)))
    return model[1].active, model[1].layer.active === false, model[2].is_on
end

function mapped_tuple(x::Float32)
    wide = fmap(Float64, (a=x, b=(x, x)))
    return wide.b isa Tuple{Float64,Float64}
end
