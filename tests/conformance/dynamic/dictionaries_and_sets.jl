# Nothing here depends on the order of iteration.
function accumulates(v::Vector{Float64}, n::Int)
    d = Dict{Int,Float64}()
    for (i, x) in enumerate(v)
        d[i % 3] = get(d, i % 3, 0.0) + x
    end
    (sort(collect(keys(d))), sum(values(d)), haskey(d, 7), d[1], length(d))
end

function deletes(v::Vector{Float64}, n::Int)
    d = Dict(i => i^2 for i in 1:40n)
    for i in 1:2:40n
        delete!(d, i)
    end
    (length(d), sum(k + x for (k, x) in d), pop!(d, 2), get!(d, 3, 1), findmax(d), d == copy(d))
end

function missing_key(v::Vector{Float64}, n::Int)
    d = Dict(1 => 2.0)
    d[n]
end

function groups(v::Vector{Float64}, n::Int)
    d = Dict{Int,Vector{Float64}}()
    for x in v
        push!(get!(d, Int(x) & 1, Float64[]), x)
    end
    (d[0], d[1])
end

function symbol_keys(v::Vector{Float64}, n::Int)
    d = Dict(:a => 1.0, :b => 2.0)
    d[:c] = v[1]
    d[n > 3 ? :a : :c] + length(d)
end

function mixed_keys(v::Vector{Float64}, n::Int)
    d = Dict()
    d[1] = 2.0
    d[(1, 2)] = v[1]
    d["k"] = 3.0
    d[1] + d[(1, 2)] + d["k"] + d[1.0]
end

function mixed_values(v::Vector{Float64}, n::Int)
    d = Dict("a" => 1, "b" => 2.5)
    d["a"] + d["b"]
end

function sets(v::Vector{Float64}, n::Int)
    s = Set(round.(Int, v))
    t = Set{Int}()
    push!(t, 1, 2, n)
    (sort(collect(s ∩ t)), length(s ∪ t), sort!(collect(setdiff(s, t))), 9 in s, t ⊆ s, Set([1,2]) == Set([2,1]), maximum(s))
end

function special_floats(v::Vector{Float64}, n::Int)
    s = Set([NaN, NaN, 0.0, -0.0])
    length(s)
end

function merges(v::Vector{Float64}, n::Int)
    m = merge(Dict(1 => 1), Dict(1 => 2.5, n => 1.0))
    c = mergewith(+, m, m)
    (c[1], c[n], sort(collect(values(filter(p -> p.second > 2, c)))))
end

function memoises(v::Vector{Float64}, n::Int)
    memo = Dict{Int,Int}()
    f(k) = k < 2 ? k : get!(() -> f(k - 1) + f(k - 2), memo, k)
    f(10n)
end

#? accumulates([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? accumulates([2.0, 7, 1], 2)
#? deletes([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? deletes([2.0, 7, 1], 2)
#? missing_key([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? missing_key([2.0, 7, 1], 2)
#? groups([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? groups([2.0, 7, 1], 2)
#? symbol_keys([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? symbol_keys([2.0, 7, 1], 2)
#? mixed_keys([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? mixed_keys([2.0, 7, 1], 2)
#? mixed_values([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? mixed_values([2.0, 7, 1], 2)
#? sets([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? sets([2.0, 7, 1], 2)
#? special_floats([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? special_floats([2.0, 7, 1], 2)
#? merges([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? merges([2.0, 7, 1], 2)
#? memoises([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? memoises([2.0, 7, 1], 2)
