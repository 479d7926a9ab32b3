# Forms of Base's functions that few programs call.
using Random, Statistics

function ranges(n::Int)
    r = 1//2:1//3:n
    return float.(r), length(1//2:n), float.(reverse(r)[2:3]), collect(UnitRange{Int8}(1:n)),
        collect([1:n, 0.5:2][1]), collect(StepRangeLen(2.0, 0.5, n, 2)), intersect(1:n, [3, 9, 1]),
        intersect(2 .+ 0 .* (1:n), 0:5), first(Iterators.reverse(Iterators.cycle(1:n)), 4)
end

function storage(z::Vector{ComplexF64}, A::Array{Int,3})
    w = copy(z)
    reinterpret(Float64, w)[2] = 7
    return w, collect(reinterpret(reshape, Float64, z)), reinterpret(NTuple{2,Int}, vec(A))[2],
        strides(view(A, 2, 3:-1:1, :)), sortslices(A; dims=(3, 1)),
        Tuple(nextind(A, CartesianIndex(2, 3, 1))),
        hvncat((2, 1, 2), false, A[1], 2, 3, 4), symdiff(vec(A), [1, 20])
end

function numbers(x::Float64, n::Int)
    return Float32(x, RoundDown) < x < Float32(x, RoundUp), floor(complex(x, -x)),
        gcdx(12, 18, n), invmod(n % UInt8), nand(n, 6, 7),
        Base.Checked.mul_with_overflow(n, typemax(Int)),
        [1 => n, x => 2][1].first, collect(setdiff!(BitSet([40, -n, 7, n]), 7))
end

struct Coin
    bias::Float64
end
Random.rand(rng::AbstractRNG, coin::Random.SamplerTrivial{Coin}) = rand(rng) < coin[].bias

struct Offset
    least::Float64
end
Base.rand(rng::AbstractRNG, d::Offset) = d.least + rand(rng)

draws(n::Int) = (round(mean(rand(Coin(0.3), n)); digits=1), floor(rand(Offset(4.0))),
    round(length(randsubseq(1:n, 0.5)) / n; digits=1))

#? ranges(3)
#? storage([1.0 + 2im, 3 - 4im], data(Int, 2, 3, 2))
#? numbers(0.1, 27)
#? draws(4000)
