# QR, with and without exchanges of columns.

struct QR{T,H} <: Factorization{T}
    parts::H
end

struct QRPivoted{T,H} <: Factorization{T}
    parts::H
end

const AnyQR = Union{QR{T},QRPivoted{T}} where {T}

function qr(A::AbstractVecOrMat, pivot::Union{NoPivot,ColumnNorm}=NoPivot())
    parts = householder(collect(dense(float(eltype(A)), as_columns(A))), pivot isa ColumnNorm)
    return stored_qr(parts, pivot isa ColumnNorm)
end

qr(x::Number) = qr(fill(x, 1, 1))

stored_qr(parts, is_pivoted) =
    (is_pivoted ? QRPivoted : QR){eltype(parts.factors),typeof(parts)}(parts)

function qr!(A::AbstractMatrix, pivot...)
    F = qr(A, pivot...)
    (; factors, scales, signs, order) = F.parts
    assign!(A, factors)
    return stored_qr((; factors=A, scales, signs, order), F isa QRPivoted)
end

function Base.getproperty(F::AnyQR{T}, name::Symbol) where {T}
    (; factors, order) = F.parts
    name === :Q && return Reflections{T,typeof(F.parts),false}(F.parts)
    name === :R && return triangular_factor(F.parts)
    name === :factors && return factors
    F isa QRPivoted && name === :p && return order
    F isa QRPivoted && name === :P && return conjugate_transpose(permutation_matrix(T, order))
    return getfield(F, name)
end

Base.size(F::AnyQR) = size(F.parts.factors)
Base.assigned_items(F::AnyQR) = F isa QR ? (F.Q, F.R) : (F.Q, F.R, F.p)
Base.left_divide(F::QRPivoted, B) = least_squares(F.parts, B)
reassembled(F::AnyQR) = F isa QR ? F.Q * F.R : F.Q * F.R * F.P'

function rank(F::QRPivoted; keywords...)
    sizes = abs.(main_diagonal(Core.detach(F.factors)))
    return count(>(zero_tolerance(F.factors, sizes; keywords...)), sizes)
end

function Base.left_divide(F::QR, B)
    R = UpperTriangular(F.R)
    return left_divide(R, leading_rows(apply_reflectors(F.parts, B, true), size(R, 1)))
end

# The solution of smallest norm. As in Julia, the rank is taken to be full.
function divide_by_adjoint(F::AnyQR, B)
    rows, columns = size(F)
    rows >= columns || dimension_mismatch(
        "the adjoint of a QR factorisation solves only if that is no wider than it is tall")
    solved = left_divide(UpperTriangular(F.R)', picked_rows(B, F.parts.order))
    return apply_reflectors(F.parts, leading_rows(solved, rows), false)
end

# The square factor `Q`, or its adjoint. It also multiplies as if it had only as many columns as
# `R` has rows, which is also what `Matrix(Q)` gives.
struct Reflections{T,H,is_adjoint}
    parts::H
end

is_turned(::Reflections{T,H,is_adjoint}) where {T,H,is_adjoint} = is_adjoint
Base.eltype(::Type{<:Reflections{T}}) where {T} = T
Base.size(Q::Reflections) = (n = size(Q.parts.factors, 1); (n, n))
Base.size(Q::Reflections, dimension::Integer) = get(size(Q), dimension, 1)
Base.lastindex(Q::Reflections, dimension) = size(Q, dimension)
Base.adjoint(Q::Reflections{T,H}) where {T,H} = Reflections{T,H,!is_turned(Q)}(Q.parts)
Base.transpose(Q::Reflections{<:Real}) = Q'
Base.inv(Q::Reflections) = Q'
Base.collect(Q::Reflections) = Q * identity_matrix(eltype(Q), size(Q, 1))
Base.getindex(Q::Reflections, indices...) = collect(Q)[indices...]
Base.entry_result(Q::Reflections) = collect(Q)
Base.determinant(Q::Reflections) = determinant(collect(Q))

function (::Type{A})(Q::Reflections) where {A<:Array}
    is_turned(Q) && return A(Matrix(Q')')
    return A(Q * identity_matrix(eltype(Q), length(Q.parts.scales)))
end

function Base.:*(Q::Reflections, B::AbstractVecOrMat)
    n = size(Q, 1)
    (size(B, 1) == n) | (!is_turned(Q) & (size(B, 1) == length(Q.parts.scales))) ||
        dimension_mismatch("Q * B got the sizes ", size(Q), " and ", size(B))
    product = apply_reflectors(Q.parts, leading_rows(as_columns(B), n), is_turned(Q))
    return Core.reshape(product, (n, tail(size(B))...))
end

Base.:*(A::AbstractMatrix, Q::Reflections) = copy((Q' * A')')
Base.:*(Q::Reflections, other::Reflections) = Q * collect(other)
Base.:*(Q::Reflections, x::Union{Number,UniformScaling}) = collect(Q) * x
Base.:*(x::Union{Number,UniformScaling}, Q::Reflections) = x * collect(Q)
Base.:\(Q::Reflections, B::AbstractVecOrMat) = Q' * B

# LQ is the QR factorisation of the adjoint.

struct LQ{T,F} <: Factorization{T}
    turned::F
end

function lq(A::AbstractMatrix)
    F = qr(A')
    return LQ{eltype(F),typeof(F)}(F)
end

lq(x::Number) = lq(fill(x, 1, 1))
lq!(A::AbstractMatrix) = lq(A)

function Base.getproperty(F::LQ, name::Symbol)
    name === :L && return conjugate_transpose(F.turned.R)
    return name === :Q ? F.turned.Q' : getfield(F, name)
end

Base.size(F::LQ) = reverse(size(F.turned))
Base.assigned_items(F::LQ) = (F.L, F.Q)
reassembled(F::LQ) = F.L * F.Q
divide_by_adjoint(F::LQ, B) = left_divide(F.turned, B)

function Base.left_divide(F::LQ, B)
    size(F, 1) <= size(F, 2) ||
        dimension_mismatch("an LQ factorisation solves only if it is no taller than it is wide")
    return divide_by_adjoint(F.turned, B)
end
