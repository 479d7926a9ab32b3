using Flux, LinearAlgebra, Statistics

moments(x::Vector{Float64}) = [sum(x), mean(x), var(x), maximum(-1 .- abs.(x)), prod(x ./ 2 .+ 1), length(x)]
normalised(x::Vector{Float64}) = softmax(x) .* norm(x)
ends(x::Vector{Float64}) = [x[end]; x[end-2:end]; x[2:2:end]; reverse(x); x[1]]
turned(x::Vector{Float64}) = circshift(x, 2) .+ cumsum(x) .+ [0; diff(x)]
ordered(x::Vector{Float64}) = [sort(x); argmin(x)]
halfway(x::Vector{Float64}) = [median(x)]
flattened(x::Vector{Float64}) = vec(x * x') .+ vec([x x]' * (x .* x'))[1]
twentieth(x::Vector{Float64}) = [x[20]]
slopes(x::Vector{Float64}) = gradient(x -> mean(softmax(x * x') * x) + sum(abs2, x[2:end]) * x[end], x)[1]

function smoothed(x::Vector{Float64})
    y = copy(x)
    for i in 2:length(y)
        y[i] = 0.5 * y[i-1] + tanh(y[i])
    end
    y[2:end-1] .*= 2
    return y
end

double!(x::Vector{Float64}) = (x .*= length(x); nothing)
solved(A::Matrix{Float64}) = (A * A' + I) \ A[:, 1]
total(x::Vector{Float64}) = sum(x)
looked_up(table::Matrix{Float32}, W::Matrix{Float32}, rows::Matrix{Int}) = W * table[:, vec(rows)]
crossed(x::Vector{Float64}, y::Vector{Float64}) = sum(x .* y'; dims=2)
paired(x::Vector{Float64}, y::Vector{Float64}) = dot(x, y) / length(x)

function attended(table::Matrix{Float32}, W::Matrix{Float32}, tokens::Matrix{Int})
    x = reshape(W * table[:, vec(tokens)], :, size(tokens)...)
    return dropdims(mean(dot_product_attention(x, x, x; nheads=2)[1]; dims=2); dims=2)
end

function encoded(table::Matrix{Float32}, places::Matrix{Float32}, tokens::Vector{Int})
    x = table[:, tokens] .+ places[:, 1:length(tokens)]
    return vec(mean(x * softmax(x' * x); dims=2))
end

function kernel_slopes(v::Vector{Float64})
    signal, kernel = reshape(v, :, 1, 1), reshape([0.5, -1.0, 2.0, 1.0, 0.25, -0.5], 3, 1, 2)
    loss(k) = sum(tanh, conv(signal, k; pad=1)) + sum(abs2, conv(signal, k; dilation=2))
    vec(gradient(loss, kernel)[1])
end

function plain_kernel_slopes(v::Vector{Float64})
    vec(gradient(k -> sum(conv(reshape(v, :, 1, 1), k)), ones(3, 1, 1))[1])
end
