# A factorisation made in place follows later writes to its storage.
using LinearAlgebra

function after_writes(given::Matrix{Float64}, b::Vector{Float64})
    A, B, C = copy(given), copy(given), [given; given]
    F, G, H = lu!(A), cholesky!(Symmetric(B, :L)), qr!(view(C, 1:2, :))
    stored, copied = G.L, G.U
    A[2, 2] += 1
    B .*= 2
    C[1, 2] += 1
    return F \ b, det(F), Matrix(stored), Matrix(copied), G.factors, H.R, cholesky(given).factors
end

triangular_determinants(A::Matrix{Float64}) = (det(A), det(A'))
adjoint_solves(A::Matrix{Float64}, b::Vector{Float64}) =
    (qr(A)' \ b, qr(A, ColumnNorm())' \ b, svd(A)' \ b)

#? after_writes([9.0 1.5; 1.5 4.0], [2.0, 7.0])
#? triangular_determinants([2.0 Inf; 0 3])
#? triangular_determinants([0.0 1; 0 Inf])
#? triangular_determinants([2.0 NaN; 0 0])
#? adjoint_solves([1.0 4; 2 -5; 0 6], [1.0, 2])
