# The routines under their Fortran names, and the types that signatures use.
using LinearAlgebra
using LinearAlgebra: BlasFloat, BlasInt, BlasReal, checksquare, AdjOrTrans, HermOrSym
using LinearAlgebra.BLAS: gemm!, gemv!, nrm2, axpy!
using LinearAlgebra.BLAS

kind(::AbstractArray{<:BlasReal}) = 1
kind(::AbstractArray{<:BlasFloat}) = 2
kind(::AbstractArray) = 3

function kinds(A::Matrix{Float64})
    BLAS.set_num_threads(1)
    return kind(A), kind(complex(A)), kind(A .> 0), BlasInt(checksquare(A)), A' isa AdjOrTrans,
        Symmetric(A) isa HermOrSym{Float64}
end

vectors(x::Vector{ComplexF64}, y::Vector{ComplexF64}) =
    (nrm2(x), nrm2(2, x, 2), asum(x), iamax(y), dotc(x, y), dotu(2, x, -1, y, 2), dot(x, y),
        BLAS.dot(real(x), real(y)), axpy!(2.0, x, copy(y)), scal(2, 3.0im, x, 2),
        blascopy!(2, x, 1, copy(y), 2))

function products(A::Matrix{ComplexF64}, B::Matrix{ComplexF64})
    α, β, x = 2.0 - im, 0.5im, B[:, 1]
    return gemm!('C', 'T', α, A, B, β, copy(A)), gemv!('N', α, A, x, β, copy(x)),
        hemv('L', A, x), symm('R', 'U', α, A, B), ger!(α, x, x, copy(A)),
        trsv('U', 'C', 'U', A, x), trmm('R', 'L', 'T', 'N', α, A, B),
        herk!('L', 'C', 2.0, A, 0.5, copy(B)), her2k!('U', 'N', α, A, B, 1.0, copy(B)),
        syr!('U', α, x, copy(A))
end

misfit(A::Matrix{Float64}) = gemm('N', 'N', A, A)

#? kinds([1.0 2.0; 3.0 4.0])
#? vectors(data(ComplexF64, 4), data(ComplexF64, 4; seed=2))
#? products(data(ComplexF64, 3, 3), data(ComplexF64, 3, 3; seed=2))
#? misfit(data(Float64, 2, 3))
