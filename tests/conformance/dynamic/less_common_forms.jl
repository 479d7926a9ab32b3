using LinearAlgebra

function root_or_code(x::Float64)
    log = Int[]
    value = try
        sqrt(x)
    catch
        x < -5 && return -2.0, log
        -1.0
    else
        push!(log, 1)
        sqrt(x - 1)
    finally
        push!(log, 2)
    end
    return value, log
end
#? root_or_code(5.0)
#? root_or_code(-1.0)
#? root_or_code(-9.0)
#? root_or_code(0.5)

scaled(; v::Vector{T}, by::T, shift::S=1) where {T<:AbstractFloat,S} = v .* by .+ eps(T) .+ one(S)
typed_by_keywords(v::Vector{Float32}) = scaled(; v, by=2f0)
#? typed_by_keywords(Float32[1, 2])

copied(v::Vector{Int16}) = copy!(Int16[], v), copy!(Int8[1, 2, 3], Int8[4, 5])
#? copied(Int16[1, 2, 3])

modes(A::Matrix{Float64}) = ((values, vectors) = eigen(A + A'); (values, abs.(vectors)))
#? modes(data(Float64, 3, 3))

volume(a, b, c) = a * b * c
function spread(v::Vector{Int})
    at, A = filter(>(0), v), zeros(3, 3)
    A[at...] = volume(2, at...)
    return A, A[at...]
end
#? spread([3, -1, 2])

function through_masks(v::Vector{Float64})
    w, is_high = copy(v), v .> 0
    w[is_high] .= 2 .* v[is_high]
    w[is_high] .+= v[is_high] .* w[is_high]
    return w
end
#? through_masks([1.0, -2.0, 3.0])

numerals(n::Int) = collect(codeunits(join((string(n; base=16), string(n; pad=4), bitstring(n % Int8),
    lpad(n, 6, "ab"), rpad("x", 3), strip(" a b\n"), bitstring(1.5f0))))), parse(Int, " $n "),
    parse(Int, "z"; base=36) + parse(Int, '7')
#? numerals(-42)
#? numerals(0)
#? numerals(typemin(Int))
narrow(n::Int) = parse(Int8, n == 0 ? "1x" : string(n))
#? narrow(-128)
#? narrow(128)
#? narrow(0)

"Seventeen are more than a loop over a tuple unrolls."
function label_length(k::Int)
    labels = ["a", "bb", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "qqq"]
    return length(labels[k])
end;
#? label_length(17)

shifted(x; up=0, down=0) = x + up - down
shifted_by(name, x) = shifted(x; name => 2)
chosen_keyword(x::Int) = shifted_by(:up, x), shifted_by(:down, x)
#? chosen_keyword(5)

function inner_size(n::Int)
    grid = n == 0 ? 0 : zeros(n, 2n)
    rows, columns = size(grid) .- 1
    return rows, columns
end
#? inner_size(3)
#? inner_size(0)

mutable struct Visit
    depth::Int
end
function path_lengths(depth::Int)
    waiting, total = [(Visit(0), "")], 0
    while !isempty(waiting)
        visit, path = pop!(waiting)
        total += length(path)
        visit.depth < depth && push!(waiting, (Visit(visit.depth + 1), path * "xy"))
        visit.depth = -1
    end
    return total
end
#? path_lengths(4)

steps_for(::Type{<:Union{BigFloat,BigInt,Int128,Missing}}) = 100
steps_for(T::Type) = Dict(Float64 => 30, BigFloat => 40)[T]
steps(x::Float64) = steps_for(typeof(x)) + ismissing(x), Threads.nthreads() >= Threads.threadid()
#? steps(1.0)

function distinct(A::Matrix{Int})
    row = vec(transpose(A[1, :]))::Vector
    return unique(A; dims=2), setdiff!(A[1, :], 2), intersect!(A[2, :], [5, 4]), union!(row, [9, 1]),
        BitArray(x > 1 for x in A)
end
#? distinct([1 2 1 3; 4 4 4 5])

described(n::Int) = collect(codeunits(string(push!([], n, 2.5, "a", [1, 2]), [])))
#? described(1)

simplest(A) = size(A, 1) == 1 ? A[1] : A * A
squared(A::Matrix{Float64}) = simplest(A)
#? squared([1.0 2.0; 3.0 4.0])
