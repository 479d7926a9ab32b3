# Names that Base has without exporting them stay in reach, and the user's namesakes of our helpers
# are the user's alone.
using Base: tail, OneTo
using LinearAlgebra

at(v, i) = -1
nth(v, i) = -2
tabulate(f, n) = -3
struct Broadcasted
    n::Int
end
@enum Side left right

reached(A::Matrix{Int}) = sum(tail(size(A))), sum(OneTo(3)), Base.Fix1(-, 1)(5),
    LinearAlgebra.checksquare(A), LinearAlgebra.sum(A), Base.front((1, 2))[1]
undisturbed(v::Vector{Int}) = at(v, 1), nth(v, 1), tabulate(abs, 1), Broadcasted(4).n,
    [2x for x in v] .+ v[1], length(instances(Side))

#? reached([1 2; 3 4])
#? undisturbed([5, 6])
