# Vectors that grow and shrink, and sizes that depend on values.
using LinearAlgebra, Statistics

function edits(v::Vector{Float64}, n::Int)
    w = copy(v)
    pushfirst!(w, 0.5, 0.25)
    insert!(w, 2, 8)
    x = popfirst!(w)
    deleteat!(w, [1, 3])
    append!(w, w)
    prepend!(w, 1:2)
    (w, x, popat!(w, 2), splice!(w, 2:3, [1, 2, 3]))
end

function filters_in_place(v::Vector{Float64}, n::Int)
    w = copy(v)
    filter!(>(1), w)
    u = unique!(round.(Int, v) .% 3)
    keepat!(u, [1])
    empty!(copy(v))
    (w, u, length(resize!(zeros(2), n)))
end

function grows_while_iterated(v::Vector{Float64}, n::Int)
    q = [1]
    for x in q
        x < n && push!(q, x + 1)
    end
    q
end

function tuples(v::Vector{Float64}, n::Int)
    q = Tuple{Int,Float64}[]
    for (i, x) in enumerate(v)
        push!(q, (i, x))
    end
    sort!(q; by=last)
    first.(q)
end

function concatenates(v::Vector{Float64}, n::Int)
    w = Float64[]
    for i in 1:400n
        w = [w; i]
    end
    sum(w)
end

function selection(v::Vector{Float64}, n::Int)
    w = v[v .> 0]
    (std(w), sort(w), cumsum(w), norm(w), (w * w' + I) \ w, eigvals(Symmetric(w * w'))[end], quantile(w, 0.3))
end

function set_operations(v::Vector{Float64}, n::Int)
    ([x * y for x in v for y in v if x < y], union(v, [1.0]), setdiff(v, [1.0]), collect(Iterators.takewhile(>(0), v)), findall(v * v' .> 20) |> length)
end

function complex_elements(v::Vector{Float64}, n::Int)
    z = ComplexF64[]
    for x in v
        push!(z, cis(x))
    end
    z
end

function view_of_a_growing_vector(v::Vector{Float64}, n::Int)
    w = Float64[]
    r = view(push!(w, 1, 2, 3), 1:2)
    push!(w, 4)
    r[1] = 9
    (w, sum(w .* (1:4)))
end

function elimination(v::Vector{Float64}, n::Int)
    A = [1 / (i + j) + (i == j) for i in 1:12n, j in 1:12n]
    m = size(A, 1)
    for k in 1:m-1
        A[k+1:m, k] ./= A[k, k]
        A[k+1:m, k+1:m] .-= A[k+1:m, k] * A[k:k, k+1:m]
    end
    tr(A)
end

#? edits([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? edits([2.0, 7, 1], 2)
#? filters_in_place([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? filters_in_place([2.0, 7, 1], 2)
#? grows_while_iterated([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? grows_while_iterated([2.0, 7, 1], 2)
#? tuples([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? tuples([2.0, 7, 1], 2)
#? concatenates([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? concatenates([2.0, 7, 1], 2)
#? selection([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? selection([2.0, 7, 1], 2)
#? set_operations([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? set_operations([2.0, 7, 1], 2)
#? complex_elements([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? complex_elements([2.0, 7, 1], 2)
#? view_of_a_growing_vector([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? view_of_a_growing_vector([2.0, 7, 1], 2)
#? elimination([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? elimination([2.0, 7, 1], 2)
