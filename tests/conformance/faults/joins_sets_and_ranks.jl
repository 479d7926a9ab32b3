# Joins of one item or of a splat, sets with NaN and zeros, and arrays of no dimensions.
single(v::Vector{Float64}) =
    (mapreduce(x -> 2x, hcat, [v]), reduce(hcat, [v for _ in 1:1]), reduce(hcat, [v]))
diagonal_blocks(A::Matrix{Float64}) = cat(A, eachcol(A)...; dims=[1, 2])
sets(a::Vector{Float64}, b::Vector{Float64}) =
    (a ⊊ b, isdisjoint(a, b), isdisjoint(b, a), insorted(a[1], -2:2), searchsortedlast(-2:2, a[1]))
no_dimensions(x::Float64) = (fill(x) + fill(x), -fill(x), 2 * fill(x))
exact_neighbours(v::Vector{Int}) = replace!(copy(v), 1 => 2.0)
next_in_matrix(A::Matrix{Float64}, i::Int) = findnext(>(0), A, CartesianIndex(i, 1)) === nothing
reversed_from(v::Vector{Float64}, start::Int) = reverse(v, start, 1)
short_outer(A::Matrix{Float64}, n::Int) = n > 0 ? repeat(A; inner=(1, 1), outer=n) : A

#? single([1.0, 2.0])
#? diagonal_blocks([1.0 2; 3 4])
#? sets([NaN], [NaN, 1.0])
#? sets([-0.0], [0.0, 1.0])
#? no_dimensions(1.5)
#? exact_neighbours([1, 2^60 + 1])
#? next_in_matrix([1.0 2; 3 4], 2)
#? next_in_matrix([1.0 2; 3 4], 3)
#? reversed_from([1.0, 2.0], 4)
#? short_outer([1.0 2; 3 4], 1)
