# Matrices that are large enough for LAPACK's direct methods.
using LinearAlgebra

function eliminated(A::Matrix{Float64}, b::Vector{Float64})
    F = lu(A)
    return F.p, F.U[end, end], det(F), A \ b, inv(A)[:, 2], F' \ b, istril(inv(tril(A)))
end

function reflected(A::Matrix{ComplexF64}, b::Vector{ComplexF64})
    F = qr(A)
    return diag(F.R), F.Q' * b, qr(A, ColumnNorm()).p, A \ b
end

definite(A::Matrix{Float32}, shift::Float32) = cholesky(Symmetric(A' * A + shift * I)) \ A[1:2, :]'
exponential(A::Matrix{Float64}, t::Float64) = exp(t * A)[:, 1]

#? eliminated(data(Float64, 10, 10), data(Float64, 10))
#? eliminated(ones(10, 10), data(Float64, 10))
#? reflected(data(ComplexF64, 11, 9), data(ComplexF64, 11))
#? definite(data(Float32, 9, 9), 1f0)
#? definite(data(Float32, 9, 9), -1f0)
#? exponential(data(Float64, 9, 9), 0.1)
#? exponential(data(Float64, 9, 9), 4.0)
