# Gradients of functions that are not one module.
using LinearAlgebra, Zygote

slope(f, x) = gradient(f, x)[1]

function selection(x::Vector{Float64})
    slope(x -> sum(log, filter(>(0), x)) + norm(x[x .< 1]), x)
end

function second_derivative(x::Vector{Float64})
    hessian(x -> sum(exp, x[x .> 0]) * prod(x[x .< 1]), x)
end

function q(f, a, b, d)
    m = (a + b) / 2
    is_fine = d > 8 || abs(f(a) + f(b) - 2f(m)) < 0.02
    return is_fine ? (b - a) * f(m) : q(f, a, m, d + 1) + q(f, m, b, d + 1)
end

function quadrature(x::Vector{Float64})
    slope(x -> q(t -> sin(x[1] * t) + x[2] * t^2, 0.0 * x[1], x[3], 0), x)
end

function history(x::Vector{Float64})
    slope(x -> (h = [x]; while norm(h[end]) > 0.1; push!(h, 0.5 .* tanh.(h[end])); end; sum(sum, h)), x)
end

function factorisations(x::Vector{Float64})
    slope(x -> (w = x[x .> 0]; A = w * w' + I; logdet(A) + sum(A \ w) + sum(cholesky(Symmetric(A)).U)), x)
end

function dictionary(x::Vector{Float64})
    slope(x -> (d = Dict{Int,eltype(x)}(); for (i, y) in enumerate(x); d[i % 2] = get(d, i % 2, one(y)) * y; end; d[0]^2 + d[1]), x)
end

function ragged(x::Vector{Float64})
    slope(x -> (a = [x[1:1], x[1:2]]; a[2][1] = x[3]^2; sum(sum, a)), x)
end

function caught(x::Vector{Float64})
    slope(x -> (try sqrt(x[2]) catch; x[1]^2 end), x)
end

function descent(x::Vector{Float64})
    w = copy(x)
    hist = Float64[]
    for i in 1:5
        g = slope(w -> sum(abs2, tanh.(w) .- 0.1), w)
        w .-= 0.1 .* g
        push!(hist, norm(g))
    end
    (w, hist)
end

#? selection([0.5, -1.0, 2.0])
#? selection([1.5, 0.25, 3.0, -0.5])
#? second_derivative([0.5, -1.0, 2.0])
#? second_derivative([1.5, 0.25, 3.0, -0.5])
#? quadrature([0.5, -1.0, 2.0])
#? quadrature([1.5, 0.25, 3.0, -0.5])
#? history([0.5, -1.0, 2.0])
#? history([1.5, 0.25, 3.0, -0.5])
#? factorisations([0.5, -1.0, 2.0])
#? factorisations([1.5, 0.25, 3.0, -0.5])
#? dictionary([0.5, -1.0, 2.0])
#? dictionary([1.5, 0.25, 3.0, -0.5])
#? ragged([0.5, -1.0, 2.0])
#? ragged([1.5, 0.25, 3.0, -0.5])
#? caught([0.5, -1.0, 2.0])
#? caught([1.5, 0.25, 3.0, -0.5])
#? descent([0.5, -1.0, 2.0])
#? descent([1.5, 0.25, 3.0, -0.5])
