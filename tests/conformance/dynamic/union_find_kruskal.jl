# A computer scientist's Kruskal, with a recursive path-compressing union-find.
struct DisjointSets
    parent::Vector{Int}
    size::Vector{Int}
    DisjointSets(n) = new(collect(1:n), ones(Int, n))
end

find!(s::DisjointSets, x) = s.parent[x] == x ? x : (s.parent[x] = find!(s, s.parent[x]))

function Base.union!(s::DisjointSets, a, b)
    a, b = find!(s, a), find!(s, b)
    a == b && return false
    s.size[a] < s.size[b] && ((a, b) = (b, a))
    s.parent[b] = a
    s.size[a] += s.size[b]
    true
end

function kruskal(n::Int, from::Vector{Int}, to::Vector{Int}, cost::Vector{Float64})
    sets = DisjointSets(n)
    total = 0.0
    for (w, u, v) in sort(collect(zip(cost, from, to)))
        union!(sets, u, v) && (total += w)
    end
    total, count(i -> sets.parent[i] == i, 1:n)
end

export kruskal

#? kruskal(5, [1, 1, 2, 3, 4, 2], [2, 3, 3, 4, 1, 4], [4.0, 1, 2, 5, 7, 3])
