# Host code has loops of its own for these, which must agree with a module's work on whole arrays.
using LinearAlgebra

function comparisons(v::Vector{Float64}, w::Vector{Float64})
    return v == w, isequal(v, w), w[1] in v, w[end] in v, issorted(v), allunique(v), allunique(w)
end

function turned(v::Vector{Int}, start::Int, stop::Int)
    w = copy(v)
    return reverse!(w, start, stop), reverse!(copy(w))
end

ordered(v::Vector{Float64}) = (w = sort!(copy(v)); (w, signbit.(w[1:end-1])))

function lookups(shift::Int)
    among, sought = [mod(7k, 90) for k in 1:100], [k + shift for k in 1:80]
    places = map(k -> something(k, 0), indexin(sought, among))
    return places, issubset(sought, among), isdisjoint(sought, among), issetequal(among, collect(0:89))
end

function signed_zeros(zero::Float64)
    among, sought = [k == 40 ? NaN : k - 1.0 for k in 1:100], [k == 1 ? zero : k == 2 ? NaN : 1.0 for k in 1:70]
    return something(indexin(sought, among)[1], 0), something(indexin(sought, among)[2], 0), issubset(sought, among)
end

function products(scale::Float32)
    A, x = [scale * sin(Float32(i * j)) for i in 1:37, j in 1:5], cos.(Float32.(1:37))
    counts = [i * j % 7 for i in 1:37, j in 1:5]
    return A' * x, vec(collect(x' * A)), vec(collect((1:37)' * counts)), sum(A; dims=1), maximum(A; dims=2)
end

function totals(x::Float64)
    T = [x * i + j * j - k for i in 1:20, j in 1:3, k in 1:4]
    return sum(T; dims=1), sum(T; dims=(1, 3)), minimum(T; dims=(1, 2)), sum(T[1:0, :, :]; dims=1)
end

function in_any_order(x::Float64)
    v, total, running, count = x .* sin.(1:100), 0.0, 0.0, 0
    sums = similar(v)
    @simd for k in eachindex(v)
        @inbounds total += v[k]^2
        count += 1
    end
    @simd for k in eachindex(v)
        running += v[k]
        sums[k] = running
    end
    return total, count, sums[50], sums[end]
end

function clipped(x::Float64)
    v = [k % 5 == 0 ? x : k % 5 == 1 ? -0.0 : 0.0 - k % 3 for k in 1:40]
    w = max.(v, 0.0)
    return w, 1 ./ max.(abs.(v), -v), 1 ./ max.(-0.0, v), maximum(abs, v)
end

function shifted(distance::Int)
    up, down = collect(1:70), collect(1:70)
    for k in 5:66
        up[k] = up[k+distance] + 1
    end
    for k in 66:-1:5
        down[k] = down[k+distance] + 1
    end
    return up, down
end

#? comparisons([1.0, 2.0, 3.0], [1.0, 2.0, 3.0])
#? comparisons([-0.0, 0.0, NaN], [0.0, 0.0, NaN])
#? comparisons([0.0, -0.0, 2.0], [-0.0, 0.0, 2.0])
#? turned([1, 2, 3, 4, 5, 6], 2, 5)
#? turned([1, 2, 3, 4, 5], 1, 3)
#? turned([1, 2, 3], 9, 9)
#? turned([1, 2, 3], 0, 2)
#? turned([1, 2, 3], 2, 4)
#? ordered([2.0, NaN, 0.0, -0.0, -Inf, 1.0, -0.0])
#? lookups(0)
#? lookups(30)
#? lookups(200)
#? signed_zeros(0.0)
#? signed_zeros(-0.0)
#? products(0.5f0)
#? totals(0.25)
#? in_any_order(1.5)
#? shifted(1)
#? shifted(-1)
#? shifted(2)
#? shifted(-3)
#? shifted(0)
#? clipped(2.5)
#? clipped(NaN)
