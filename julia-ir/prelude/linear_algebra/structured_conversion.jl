# Structured matrices with another element type, or from another structure.

public fillstored!, hermitian, isbanded, symmetric

with_eltype(T, A) = convert(AbstractArray{T}, A)

Diagonal{T}(A::AbstractMatrix) where {T} = Diagonal{T}(diag(A))
Diagonal{T}(::UndefInitializer, n::Integer) where {T} = Diagonal(Vector{T}(undef, n))
Diagonal{T}(J::UniformScaling, n::Integer) where {T} = UniformScaling{T}(J.λ)(n)
Diagonal{T,V}(A::AbstractMatrix) where {T,V} = Diagonal{T,V}(main_band(Diagonal(A)))
Diagonal(J::UniformScaling, n::Integer) = J(n)

Bidiagonal{T}(parts...) where {T} = with_eltype(T, Bidiagonal(parts...))
Bidiagonal{T,V}(diagonal, side, uplo::Union{Symbol,Char}) where {T,V} =
    Bidiagonal{T,V}(diagonal, side, names_upper(uplo))
Bidiagonal{T,V}(A::Bidiagonal) where {T,V} = Bidiagonal{T,V}(A.dv, A.ev, A.is_upper)
Bidiagonal(A::Bidiagonal) = A

function Bidiagonal(A::Patterned)
    isbanded(A, 0, 1) | isbanded(A, -1, 0) || other_structure(Bidiagonal)
    is_upper = A isa Lower ? false : istriu(A)
    return bidiagonal(diag(A), is_upper ? diag(A, 1) : diag(A, -1), is_upper)
end

Tridiagonal{T}(A::Tridiagonal) where {T} = with_eltype(T, A)
Tridiagonal{T}(below, diagonal, above, spare...) where {T} =
    with_eltype(T, Tridiagonal(below, diagonal, above, spare...))
Tridiagonal{T,V}(A::Tridiagonal) where {T,V} = Tridiagonal{T,V}(A.dl, A.d, A.du)
# The fourth is room for Julia's factorisation, which ours does not need.
Tridiagonal(below::V, diagonal::V, above::V, ::V) where {V<:AbstractVector} =
    Tridiagonal(below, diagonal, above)

SymTridiagonal{T}(A::SymTridiagonal) where {T} = with_eltype(T, A)
SymTridiagonal{T}(diagonal, side) where {T} = with_eltype(T, SymTridiagonal(diagonal, side))
SymTridiagonal{T,V}(A::SymTridiagonal) where {T,V} = SymTridiagonal{T,V}(A.dv, A.ev)

UpperTriangular{T}(A::AbstractMatrix) where {T} = UpperTriangular(with_eltype(T, A))
LowerTriangular{T}(A::AbstractMatrix) where {T} = LowerTriangular(with_eltype(T, A))
UnitUpperTriangular{T}(A::AbstractMatrix) where {T} =
    UnitUpperTriangular(with_eltype(T, A))
UnitLowerTriangular{T}(A::AbstractMatrix) where {T} =
    UnitLowerTriangular(with_eltype(T, A))

Symmetric{T,S}(A::Symmetric) where {T,S} = Symmetric{T,S}(A.data, A.is_upper)
Hermitian{T,S}(A::Hermitian) where {T,S} = Hermitian{T,S}(A.data, A.is_upper)
Symmetric{T,S}(A::AbstractMatrix, uplo::Char) where {T,S} = Symmetric{T,S}(A, names_upper(uplo))
Hermitian{T,S}(A::AbstractMatrix, uplo::Char) where {T,S} = Hermitian{T,S}(A, names_upper(uplo))

Base.getproperty(A::Union{Mirrored,Bidiagonal}, name::Symbol) =
    name === :uplo ? (getfield(A, :is_upper) ? 'U' : 'L') : getfield(A, name)

other_structure(S) = argument_error("this matrix does not have the structure of a ", S)

# Unlike a constructor, this drops no element.
function Base.convert(::Type{S}, A::AbstractMatrix) where {S<:Structured}
    A isa S && return A
    is_alike = S <: Patterned ? A isa Patterned : A isa Mirrored
    is_alike || S <: Union{Diagonal,Bidiagonal} || return no_method(convert, S, A)
    checksquare(A)
    B = S(A)
    keeps_all(B, A) && return B
    return is_alike ? other_structure(S) : throw(InexactError(:convert, S, summary(A)))
end

keeps_all(B, A) = B isa UnitTriangular ? A isa UnitTriangular && (A isa Upper) == (B isa Upper) :
                  is_zero_where((i, j) -> !may_be_nonzero(B, i, j), A)

Base.promote_rule(::Type{Diagonal{T,V}}, ::Type{Diagonal{S,W}}) where {T,V,S,W} =
    V <: Vector && W <: Vector ? Diagonal{promote_type(T, S),promote_type(V, W)} : Union{}

isbanded(A::AbstractMatrix, lowest::Integer, highest::Integer) =
    istriu(A, lowest) & istril(A, highest)

function fillstored!(A::AbstractMatrix, x)
    A isa Mirrored && return fill!(A, x)
    A isa Banded && return (foreach(v -> v isa Bool || fill!(v, x), Core.fields(A)); A)
    A isa AbstractTriangular || return fill!(A, x)
    entry(i, j) = is_stored(A, i, j) ? convert(eltype(A), x) : at(A.data, i, j)
    assign!(A.data, tabulate(entry, size(A)))
    return A
end

det(A::SymTridiagonal; shift::Number=false) = determinant(shift === false ? A : shifted(A, shift))
