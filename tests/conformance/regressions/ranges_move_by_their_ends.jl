# Arithmetic on a range moves its ends and step, and does not visit its elements.
parts(r) = length(r), first(r), last(r), step(r)

moved(a::UInt8, b::UInt8, k::UInt8) =
    parts((a:b) .- k), parts(k .- (a:b)), parts(-(a:b)), parts((a:b)[1:2:end]), parts(reverse(b:k:a))
#? moved(0x01, 0x05, 0x02)

scaled(a::Int8, k::Int8) = collect(k .* (a:a+Int8(2)))
#? scaled(Int8(10), Int8(10))
#? scaled(Int8(11), Int8(10))

# The offset comes from an array, and the length of the slice does not depend on it.
slice(v::Vector{Float64}, at::Vector{Int32}) = v[(Int32(1):Int32(2)) .+ at[1]]
#? slice([1.0, 2, 3, 4], Int32[1])

measured(a::UInt64, b::UInt64) = length(a:b), size(a:b)[1], sum(x -> x % Int, a:b), (a:b)[end]
#? measured(UInt64(3), UInt64(7))

resumed(n::Int) = sum(Iterators.rest(10:-3:1, 7)), sum(Iterators.rest(0 .* (1:n) .+ 1, 1)),
    sum(Iterators.rest(0:0.5:3, n)), iterate(n:9)[2]
#? resumed(3)

unbounded(x::Float64) = collect((1:2) .* x), collect((1:2) .+ x), collect((3f0:-1f0:1f0) .* x),
    collect((0:0.1:0.1) .* x)
#? unbounded(Inf)
#? unbounded(1e308)

divided(x::Float64) = sum(range(0, x; length=3)), ((1:10) .* 0.1)[3] == 0.3
#? divided(1.0)
#? divided(Inf)

masked(n::Int, yes::Bool) = collect((1:n)[false:yes:yes]), collect((0:0.5:(n-1)/2)[false:yes])
#? masked(2, true)
#? masked(3, true)

pairs_of(n::Int) = length(Iterators.product(1:n, 1:n))
#? pairs_of(2^31)
#? pairs_of(2^32)

widest(x::Float64, n::Int) = collect(range(x, -x, n)), step(range(1, 2, n))
#? widest(floatmax(), 5)
#? widest(1.0, 0)
