# Half precision is widened for the computation, and only some results are narrowed again.
using LinearAlgebra

function widths(given::Matrix{Float32})
    A = Float16.(given)
    S = Symmetric(A)
    results = (svd(S).S, svdvals(A), eigen(S).values, eigvals(S), pinv(A), exp(A), exp(S))
    return map(x -> sizeof(eltype(x)), results), svdvals(A), eigvals(S), Float32.(svd(S).S)
end

#? widths(Float32[4 1; 2 -3])
