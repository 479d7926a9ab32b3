# Containers whose element type inference has to close.
using LinearAlgebra, Statistics

function untyped(v::Vector{Float64}, n::Int)
    xs = []
    for x in v
        x > 0 && push!(xs, x)
    end
    (sum(xs), length(xs), maximum(xs), xs[end], mean(xs), Float64.(xs), xs[1:2] .+ 1)
end

function keeps_each_type(v::Vector{Float64}, n::Int)
    xs = Any[]
    for x in v
        push!(xs, x > 0 ? x : 0)
    end
    (count(x -> x isa Int, xs), count(x -> x isa Int, reverse(xs)), count(x -> x isa Int, xs[2:end]), count(x -> x isa Int, copy(xs)))
end

function functions(v::Vector{Float64}, n::Int)
    fs = Function[sin, cos]
    for k in 1:n
        push!(fs, x -> k * x)
    end
    [g(v[1]) for g in fs]
end

function closures(v::Vector{Float64}, n::Int)
    fs = [x -> x + k for k in v if k > 0]
    foldl((a, g) -> g(a), fs; init=0.0)
end

function best_so_far(v::Vector{Float64}, n::Int)
    best = nothing
    for i in 1:n
        w = v[1:i]
        (best === nothing || sum(w) > sum(best)) && (best = w)
    end
    best[end] + length(best)
end

function abstract_elements(v::Vector{Float64}, n::Int)
    x = Real[1, 2.5]
    x[1] isa Int && x isa Vector{Real}
end

function optional_elements(v::Vector{Float64}, n::Int)
    x = Vector{Union{Nothing,Float64}}(nothing, n)
    x[2] = 1
    count(isnothing, x)
end

function optional_fill(v::Vector{Float64}, n::Int)
    x = Union{Nothing,Float64}[]
    for y in v
        push!(x, y > 0 ? y : nothing)
    end
    fill!(view(x, 1:1), nothing)
    count(isnothing, x)
end

#? untyped([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? untyped([2.0, 7, 1], 2)
#? keeps_each_type([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? keeps_each_type([2.0, 7, 1], 2)
#? functions([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? functions([2.0, 7, 1], 2)
#? closures([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? closures([2.0, 7, 1], 2)
#? best_so_far([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? best_so_far([2.0, 7, 1], 2)
#? abstract_elements([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? abstract_elements([2.0, 7, 1], 2)
#? optional_elements([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? optional_elements([2.0, 7, 1], 2)
#? optional_fill([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? optional_fill([2.0, 7, 1], 2)
