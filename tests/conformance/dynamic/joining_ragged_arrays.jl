# Library functions on arrays of unequal arrays.
using LinearAlgebra, Statistics

function stacks(v::Vector{Float64}, n::Int)
    rows = [v[1:i] for i in 1:n]
    stack(rows)
end

function concatenates(v::Vector{Float64}, n::Int)
    rows = [v[1:i] for i in 1:n]
    (vcat(rows...), mapreduce(r -> 2r, vcat, rows), reduce(hcat, [ones(2, i) for i in 1:n]), collect(Iterators.flatten(rows)))
end

function mismatched_columns(v::Vector{Float64}, n::Int)
    rows = [v[1:i] for i in 1:n]
    reduce(hcat, rows)
end

function mismatched_sum(v::Vector{Float64}, n::Int)
    rows = [v[1:i] for i in 1:n]
    sum(rows)
end

function compares(v::Vector{Float64}, n::Int)
    rows = [v[1:i] for i in 1:n]
    (rows == deepcopy(rows), norm(rows), length.(rows .* 2), maximum(length, rows), sum.(sort(rows; by=sum)), length.(reverse(rows)), length(unique(rows)))
end

function uneven_slices(v::Vector{Float64}, n::Int)
    mapslices(c -> c[c .> 0], [v -v]; dims=1)
end

mutable struct M
    x::Float64
end

function copies_one_struct_once(v::Vector{Float64}, n::Int)
    a = M(1.0)
    a.x = v[1]
    p = deepcopy((a, a))
    p[1].x = 7
    (p[2].x, a.x)
end

#? stacks([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? stacks([2.0, 7, 1], 2)
#? concatenates([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? concatenates([2.0, 7, 1], 2)
#? mismatched_columns([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? mismatched_columns([2.0, 7, 1], 2)
#? mismatched_sum([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? mismatched_sum([2.0, 7, 1], 2)
#? compares([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? compares([2.0, 7, 1], 2)
#? uneven_slices([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? uneven_slices([2.0, 7, 1], 2)
#? copies_one_struct_once([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? copies_one_struct_once([2.0, 7, 1], 2)
