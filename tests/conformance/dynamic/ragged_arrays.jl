# Arrays of arrays that differ in size, or are written to.
using LinearAlgebra, Statistics

function rows(v::Vector{Float64}, n::Int)
    rows = Vector{Float64}[]
    for i in 1:n
        push!(rows, v[1:i])
    end
    rows[1][1] = 7
    push!(rows[2], 1)
    (length.(rows), reduce(vcat, rows), sum(sum, rows))
end

function adjacency(v::Vector{Float64}, n::Int)
    adj = [Int[] for _ in 1:n]
    for i in 1:n, j in 1:i
        push!(adj[j], i)
    end
    map(sum, adj)
end

function filled_with_one_array(v::Vector{Float64}, n::Int)
    a = fill(Float64[], 2)
    push!(a[1], 1)
    length(a[2])
end

function copies(v::Vector{Float64}, n::Int)
    a = [zeros(2) for _ in 1:n]
    b = a[1]
    b[1] = 3
    c = copy(a)
    c[2][2] = 4
    d = deepcopy(a)
    d[1][1] = 9
    (stack(a), a[1] === b, stack(d))
end

function assigned_later(v::Vector{Float64}, n::Int)
    a = Vector{Vector{Float64}}(undef, n)
    for i in 1:n
        a[i] = ones(i)
    end
    sum(length, a)
end

function never_assigned(v::Vector{Float64}, n::Int)
    a = Vector{Vector{Float64}}(undef, n)
    a[1] = v
    length(a[2])
end

function replaced(v::Vector{Float64}, n::Int)
    a = [v, v]
    a[2] = ones(n)
    length.(a)
end

function history(v::Vector{Float64}, n::Int)
    hist = [v]
    for i in 1:n
        push!(hist, hist[end] .* 2)
    end
    hcat(hist...)
end

mutable struct P
    x::Float64
    p::Vector{Float64}
end

function particles(v::Vector{Float64}, n::Int)
    ps = P[]
    for x in v
        push!(ps, P(x, [x]))
    end
    for p in ps
        p.x += 1
        p.p .*= 2
    end
    qs = sort(ps; by=p -> p.x)
    qs[1].x = 0
    r = deepcopy(ps)
    r[1].x = 99
    filter!(p -> p.x < 8, ps)
    ([p.x for p in ps], [p.p[1] for p in ps])
end

#? rows([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? rows([2.0, 7, 1], 2)
#? adjacency([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? adjacency([2.0, 7, 1], 2)
#? filled_with_one_array([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? filled_with_one_array([2.0, 7, 1], 2)
#? copies([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? copies([2.0, 7, 1], 2)
#? assigned_later([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? assigned_later([2.0, 7, 1], 2)
#? never_assigned([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? never_assigned([2.0, 7, 1], 2)
#? replaced([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? replaced([2.0, 7, 1], 2)
#? history([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? history([2.0, 7, 1], 2)
#? particles([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? particles([2.0, 7, 1], 2)
