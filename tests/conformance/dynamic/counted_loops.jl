# Loops that lose their checks, run in vectors, or fuse. Each `push!` keeps its function on the host.

on_host(x) = pop!(push!(typeof(x)[], x))

function shifted_sum(n::Int, from::Int, to::Int, shift::Int, step::Int)
    v = collect(1:on_host(n))
    for i in from:step:to
        v[i+shift] += 2v[i]
    end
    v
end

function writes_before_the_error(n::Int, last::Int)
    v = zeros(on_host(n))
    try
        for i in 1:last
            v[i] = i
        end
    catch
        v[1] = -1
    end
    v
end

function downwards(n::Int, gap::Int)
    v = Float32.(1:on_host(n))
    i = n
    while i > gap
        v[i] = max(v[i], 3 * v[i-gap] - 20)
        i -= 1
    end
    v, i
end

function totals(n::Int)
    v = [Int32(mod(7i, 23) - 11) for i in 1:on_host(n)]
    low, high, bits = typemax(Int32), typemin(Int32), Int32(0)
    for x in v
        low, high, bits = min(low, x), max(high, x), xor(bits, x)
    end
    w = v ./ 4
    low, high, bits, count(>(0), w), sum(abs2, w), maximum(w), minimum([w; NaN; w])
end

function counter_wraps(start::Int)
    i, v, trips = on_host(start), [1, 2, 3], 0
    while i <= typemax(Int)
        trips += v[2]
        trips > 20 && break
        i += 1
    end
    i, trips
end

function broadcast_in_place(n::Int, k::Int)
    x = collect(1.0:on_host(n))
    x .= x .+ view(x, 1:k)
    y = on_host(x)
    x .= 2 .* x .- view(y, n:-1:1)
    x
end

function written_in_between(n::Int)
    A = [i + 10.0j for i in 1:on_host(n), j in 1:n]
    row = 2 .* A[1, :]
    A[1, 2] = -5
    A[2, :] -= row
    A[2:n, 2:n] = A[1:n-1, 1:n-1] .+ A[1:1, 2:n]
    A
end

mutable struct Tally
    total::Int
    pair::Vector{Int}
end

function kept_in_registers(n::Int)
    tally, history = Tally(0, [0, 1]), Vector{Int}[]
    for k in 1:n
        pair = [tally.pair[2], sum(tally.pair)]
        k % 3 == 0 && push!(history, pair)
        tally.total, tally.pair = tally.total + pair[1], pair
    end
    tally.total, sum(history)
end

function extremes(n::Int)
    special = [0.0, -0.0, NaN, -Inf, 1.5, -2.0]
    x, y = special[mod1.(1:on_host(n), 6)], special[cld.(1:n, 6)]
    high, low = max.(x, y), min.(Float32.(x), Float32.(y))
    inv.(high), inv.(low), inv.(abs.(x))
end

mutable struct Branch
    size::Int
    const key::Float64
    next::Union{Nothing,Branch}
end

function appended(branch, key)
    branch === nothing && return Branch(1, key, nothing)
    branch.key == key && return Branch(branch.size, -key, branch.next)
    branch.size += 1
    branch.next = appended(branch.next, key)
    return branch
end

function relinked(keys::Vector{Float64})
    branch, found = foldl(appended, keys; init=nothing), Float64[]
    while branch !== nothing
        push!(found, branch.size, inv(branch.key))
        branch = branch.next
    end
    found
end

divided(x) = [div(x, typeof(x)(1)), div(x, typeof(x)(2)), div(x, typeof(x)(7)), div(x, typeof(x)(10)),
              rem(x, typeof(x)(3)), rem(x, typeof(x)(8)), rem(x, typemax(x) >> 1), div(x, typemax(x))]
signed_division(x::Int) = divided(on_host(x))
unsigned_division(x::UInt) = divided(on_host(x))
narrow_division(x::Int8, y::UInt32) = divided(on_host(x)), divided(y)

#? shifted_sum(40, 1, 39, 1, 1)
#? shifted_sum(40, 1, 38, 2, 1)
#? shifted_sum(40, 2, 40, -1, 1)
#? shifted_sum(40, 1, 40, 0, 1)
#? shifted_sum(40, 39, 1, 1, -3)
#? shifted_sum(40, 1, 40, 1, 1)
#? shifted_sum(40, 1, 40, -1, 1)
#? shifted_sum(40, 1, typemax(Int), 0, 1 << 62)
#? shifted_sum(40, 50, 49, 0, 1)
#? writes_before_the_error(30, 30)
#? writes_before_the_error(30, 31)
#? downwards(50, 1)
#? downwards(50, 3)
#? downwards(50, 4)
#? downwards(50, -1)
#? totals(3)
#? totals(70)
#? counter_wraps(typemax(Int) - 3)
#? broadcast_in_place(20, 1)
#? broadcast_in_place(20, 20)
#? written_in_between(5)
#? kept_in_registers(10)
#? extremes(36)
#? relinked([1.0, 0.0, 2.0, 0.0, 3.0, 2.0])
#? signed_division(typemin(Int))
#? signed_division(typemax(Int))
#? signed_division(-70)
#? signed_division(-1)
#? unsigned_division(typemax(UInt))
#? unsigned_division(UInt(69))
#? narrow_division(typemin(Int8), typemax(UInt32))
