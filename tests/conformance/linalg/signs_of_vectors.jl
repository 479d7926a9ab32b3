# Eigenvectors and singular vectors have the signs and the phases that Julia's have.
using LinearAlgebra

hermitian(A::Matrix{ComplexF64}) = (eigvecs(Hermitian(A)), eigen(Hermitian(A, :L), 2:3).vectors)
chain(d::Vector{Float64}, low::Int) = eigen(SymTridiagonal(d, d[2:end]), low:3).vectors
singular(A::Matrix{Float64}) = svd(A; full=true).Vt
general(A::Matrix{Float64}) = (F = eigen(A); (complex(F.vectors), eltype(F.values) <: Real))
of_complex(A::Matrix{ComplexF64}) = (F = eigen(A); (F.values, F.vectors))

#? hermitian(data(ComplexF64, 3, 3))
#? hermitian(fill(NaN + 0im, 3, 3))
#? chain(data(Float64, 5), 2)
#? chain(data(Float64, 5), 0)
#? singular(data(Float64, 2, 4))
#? general(data(Float64, 4, 4))
#? general([1.0 2 0 0; 3 1 0 0; 0 0 5 1; 0 0 2 7])
#? general([3.0 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0 2])
#? of_complex(data(ComplexF64, 3, 3))
