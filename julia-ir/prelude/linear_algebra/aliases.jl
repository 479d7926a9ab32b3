# Names for groups of types, which packages import to write their signatures.

import BLAS

public AdjointAbsMat, AdjointAbsVec, AdjOrTrans, AdjOrTransAbsMat, AdjOrTransAbsVec, BlasComplex,
    BlasFloat, BlasInt, BlasReal, HermOrSym, RealHermSym, RealHermSymComplexHerm,
    RealHermSymComplexSym, TransposeAbsMat, TransposeAbsVec

const BlasReal = Union{Float32,Float64}
const BlasComplex = Union{ComplexF32,ComplexF64}
const BlasFloat = Union{BlasReal,BlasComplex}
const BlasInt = Int64

const AdjOrTrans = Turned
const AdjointAbsVec = Adjoint{T,<:AbstractVector} where {T}
const AdjointAbsMat = Adjoint{T,<:AbstractMatrix} where {T}
const TransposeAbsVec = Transpose{T,<:AbstractVector} where {T}
const TransposeAbsMat = Transpose{T,<:AbstractMatrix} where {T}
const AdjOrTransAbsVec = RowVector
const AdjOrTransAbsMat = Turned{T,<:AbstractMatrix} where {T}

const HermOrSym = Union{Hermitian{T,S},Symmetric{T,S}} where {T,S}
const RealHermSym = Union{Hermitian{T,S},Symmetric{T,S}} where {T<:Real,S}
const RealHermSymComplexHerm = Union{RealHermSym{T,S},Hermitian{Complex{T},S}} where {T<:Real,S}
const RealHermSymComplexSym = Union{RealHermSym{T,S},Symmetric{Complex{T},S}} where {T<:Real,S}
