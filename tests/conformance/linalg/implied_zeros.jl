# The zeros that a matrix's type implies never meet an Inf or a NaN, on either side of a product.
using LinearAlgebra

const Floats = Vector{Float64}

function banded(d::Floats, e::Floats, X::Matrix{Float64})
    upper, lower, both = Bidiagonal(d, e, :U), Bidiagonal(d, e, :L), Tridiagonal(e, d, 2e)
    return upper * X, X * lower, X * both, X[:, 2]' * upper, upper \ X, lower \ X[:, 2],
        SymTridiagonal(d, e) \ X[:, 2]
end

function triangular(A::Matrix{Float64}, X::Matrix{Float64})
    U, x = UpperTriangular(A), X[:, 2]
    return UnitLowerTriangular(A) * x, x' * U, U * UpperTriangular(X), UpperTriangular(X) * U
end

function diagonal(d::Floats, e::Floats, X::Matrix{Float64})
    D = Diagonal(X)
    return D * UpperTriangular(X .^ 2), Tridiagonal(e, d, e) * D, dot(Diagonal(d), reverse(X; dims=1)),
        kron(Diagonal(e), X), kron(X, Diagonal(e)), opnorm(D), (Diagonal(d) .* 2) * X
end

function skipped(X::Matrix{Float64}, y::Floats, zero::Float64)
    return mul!(copy(y), X, y, zero, 2.0), mul!(X[:, 2], ones(4, 4), y, 3.0, zero),
        mul!(copy(X), X, 2.0, zero, zero), axpby!(2.0, y, zero, X[:, 2]), axpy!(zero, X[:, 2], copy(y)),
        dot(y .+ 1, X, y), zero * X * y, (X .< 0) * X[:, 2], signbit.(axpy!(zero, y, -y))
end

#? banded([5.0, 6, 7, 8], [1.0, 2, 3], [1 2 3 4; 5 Inf 7 8; 9 1 2 3; 4 5 6 7])
#? triangular(data(Float64, 4, 4), [1 2 3 4; 5 Inf 7 8; 9 1 2 3; 4 5 6 7])
#? triangular(data(Float64, 3, 3), data(Float64, 3, 3; seed=2))
#? diagonal([5.0, 6, 7, 8], [1.0, 2, 3], [1 2 3 4; 5 Inf 7 8; 9 1 2 3; 4 5 6 7])
#? skipped([1 -2 3 4; 5 Inf 7 8; -9 1 2 3; 4 5 6 7], [1.0, 0, 2, 3], 0.0)
