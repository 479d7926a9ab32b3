# What factorisations share, LU and Cholesky, and determinants.

struct PosDefException <: Exception
    info::Int
end
Base.error_message(::PosDefException) = "`cholesky` needs a Hermitian matrix with positive pivots"

struct ZeroPivotException <: Exception
    info::Int
end
Base.error_message(e::ZeroPivotException) =
    string("pivot ", e.info, " is zero, and this factorisation exchanges no rows")

struct NoPivot end
struct RowMaximum end
struct ColumnNorm end

# Each defines `size`, `left_divide`, `reassembled` and `assigned_items`.
abstract type Factorization{T} end

Base.eltype(::Type{<:Factorization{T}}) where {T} = T
Base.:(==)(F::T, G::T) where {T<:Factorization} = Core.fields(F) == Core.fields(G)
Base.isequal(F::T, G::T) where {T<:Factorization} = isequal(Core.fields(F), Core.fields(G))
Base.size(F::Factorization, dimension::Integer) = get(size(F), dimension, 1)
Base.:\(F::Factorization, B::AbstractVecOrMat) = solve_system(F, B)
Base.:\(F::Factorization, J::UniformScaling) = F \ J(size(F, 1))
Base.:/(B::AbstractMatrix, F::Factorization) = solve_from_right(B, F)
Base.inv(F::Factorization{T}) where {T} = F \ identity_matrix(T, checksquare(F))
Base.iterate(F::Factorization, k=1) = iterate(assigned_items(F), k)
(::Type{A})(F::Factorization) where {A<:Array} = A(reassembled(F))
(::Type{AbstractArray})(F::Factorization) = reassembled(F)
(::Type{AbstractMatrix})(F::Factorization) = reassembled(F)

struct AdjointFactorization{T,F} <: Factorization{T}
    parent::F
end

Base.adjoint(F::Factorization{T}) where {T} = AdjointFactorization{T,typeof(F)}(F)
Base.transpose(F::Factorization{<:Real}) = adjoint(F)
Base.adjoint(F::AdjointFactorization) = F.parent
Base.size(F::AdjointFactorization) = reverse(size(F.parent))
Base.left_divide(F::AdjointFactorization, B) = divide_by_adjoint(F.parent, B)
reassembled(F::AdjointFactorization) = conjugate_transpose(reassembled(F.parent))
divide_by_adjoint(F, B) = left_divide(conjugate_transpose(reassembled(F)), B)

permutation_matrix(T, order) =
    tabulate((i, j) -> T(at(order, i) == j), (length(order), length(order)))

# LU.

struct LU{T} <: Factorization{T}
    factors::AbstractMatrix{T}
    p::Vector{Int}
    is_odd::Bool
    info::Int
end

function lu(A::AbstractMatrix, pivot::Union{RowMaximum,NoPivot}=RowMaximum();
    check::Bool=true, allowsingular::Bool=false)
    check && pivot isa RowMaximum && check_finite(A)
    (; factors, order, is_odd) = eliminate(collect(in_field(A)), pivot isa RowMaximum)
    info = first_zero_pivot(factors)
    pivot isa NoPivot && check && info != 0 && throw(ZeroPivotException(info))
    check && !allowsingular && info != 0 && throw(SingularException(info))
    return LU(factors, order, is_odd, pivot isa NoPivot ? -info : info)
end

lu(x::Number, pivot...; keywords...) = lu(fill(x, 1, 1), pivot...; keywords...)

function lu!(A::AbstractMatrix, pivot...; keywords...)
    F, storage = lu(A, pivot...; keywords...), A isa Mirrored ? A.data : A
    assign!(storage, F.factors)
    return LU(storage, F.p, F.is_odd, F.info)
end

function Base.getproperty(F::LU{T}, name::Symbol) where {T}
    A = F.factors
    rows, columns, steps = size(A)..., shorter_side(A)
    name === :L && return tabulate((i, j) -> i > j ? at(A, i, j) : T(i == j), (rows, steps))
    name === :U && return tabulate((i, j) -> i <= j ? at(A, i, j) : zero(T), (steps, columns))
    return name === :P ? permutation_matrix(T, F.p) : getfield(F, name)
end

Base.size(F::LU) = size(F.factors)
Base.assigned_items(F::LU) = (F.L, F.U, F.p)
Base.left_divide(F::LU, B) = (checksquare(F); solve_eliminated(in_field(F.factors), F.p, B))
reassembled(F::LU) = F.P' * (F.L * F.U)
issuccess(F::LU; allowsingular::Bool=false) = allowsingular ? F.info >= 0 : F.info == 0
divide_by_adjoint(F::LU, B) =
    (checksquare(F); solve_adjoint_eliminated(in_field(F.factors), F.p, B))

function Base.inv(F::LU)
    checksquare(F)
    check_nonsingular(F.factors)
    return invert_eliminated(in_field(F.factors), F.p)
end

# Cholesky.

# `factors` holds `U` in its upper triangle, or else `L` in its lower one.
struct Cholesky{T} <: Factorization{T}
    factors::AbstractMatrix{T}
    is_upper::Bool
    info::Int
end

# Anything may lie below its diagonal, on which a pivot that fails is not positive.
function upper_factor(A)
    uses_lapack(A) && return lapack(:potrf, eltype(A), size(A), ('U',), (A,))[1]
    eltype(A) <: Union{Float32,Float64} && return Core.cholesky(A)
    return with_rule(factor_rows, cholesky_pullback, A)
end

function factor_rows(A)
    for k in 1:size(A, 1)
        A = factor_row(A, k)
    end
    return triu(A)
end

# `dU = Φ(U' \ dA / U) * U`, where `Φ` takes the upper triangle and halves its diagonal.
function cholesky_pullback(U, Ū)
    Φ(A) = tabulate((i, j) -> at(A, i, j) * real(eltype(A))((i < j) + (i <= j)) / 2, size(A))
    S = substitute(U, over_adjoint(Φ(triu(Ū) * U'), U), false, false)
    return (Φ(S .+ S'),)
end

function factor_row(A, k)
    pivot = real(at(A, k, k))
    root = pivot > 0 ? unchecked_sqrt(pivot) : oftype(pivot, NaN)
    row = row_at(A, k) ./ root
    return tabulate(size(A)) do i, j
        x, own = at(A, i, j), at(row, j)
        i < k ? x : i > k ? x - conj(at(row, i)) * own : j == k ? oftype(x, root) : own
    end
end

function cholesky(A::AbstractMatrix, ::NoPivot=NoPivot(); check::Bool=true)
    T, n = float(eltype(A)), checksquare(A)
    data, is_upper = A isa Mirrored ? A.data : A, !(A isa Mirrored) || A.is_upper
    function outcome(F)
        place = ishermitian(A) ? first_passing(k -> !(real(at(F, k, k)) > 0), n) : -1
        return check && place != 0 ? throw(PosDefException(place)) : place
    end
    # The routine leaves the other triangle as it is.
    if T <: Real && (check || A isa Mirrored) && uses_lapack(dense(T, data))
        stored = lapack(:potrf, T, (n, n), (triangle_letter(is_upper),), (dense(T, data),))[1]
        return Cholesky(stored, is_upper, outcome(stored))
    end
    U = upper_factor(dense(T, A))
    info = outcome(U)
    factors = tabulate((n, n)) do i, j
        is_factor = (info >= 0) & (is_upper ? i <= j : i >= j)
        is_factor ? (is_upper ? at(U, i, j) : conj(at(U, j, i))) : convert(T, at(data, i, j))
    end
    return Cholesky(factors, is_upper, info)
end

cholesky(x::Number, triangle::Symbol=:U) = cholesky(Hermitian(fill(x, 1, 1), triangle); check=false)
Cholesky(A::Union{UpperTriangular,LowerTriangular}) = Cholesky(A.data, A isa UpperTriangular, 0)

function cholesky!(A::AbstractMatrix, ::NoPivot=NoPivot(); check::Bool=true)
    F, storage = cholesky(A; check), A isa Mirrored ? A.data : A
    assign!(storage, F.factors)
    return Cholesky(storage, F.is_upper, F.info)
end

function Base.getproperty(F::Cholesky, name::Symbol)
    # The factor that is stored shares its storage, and the other is a copy.
    stored(is_own) = is_own ? F.factors : conjugate_transpose(F.factors)
    name === :U && return UpperTriangular(stored(F.is_upper))
    name === :L && return LowerTriangular(stored(!F.is_upper))
    return name === :UL ? (F.is_upper ? F.U : F.L) : getfield(F, name)
end

Base.size(F::Cholesky) = size(F.factors)
Base.assigned_items(F::Cholesky) = (F.L, F.U)
Base.adjoint(F::Cholesky) = F
Base.left_divide(F::Cholesky, B) = left_divide(F.U, left_divide(F.L, B))
reassembled(F::Cholesky) = (U = dense(F.U); U' * U)
issuccess(F::Cholesky) = F.info == 0
isposdef(F::Cholesky) = F.info == 0
isposdef(x::Number) = iszero(imag(x)) & (real(x) > 0)
isposdef(A::AbstractMatrix) = ishermitian(A) && issuccess(cholesky(A; check=false))
isposdef!(A::AbstractMatrix) = ishermitian(A) && issuccess(cholesky!(A; check=false))

# The inverse of a Hermitian matrix is exactly Hermitian.
Base.inv(F::Cholesky{T}) where {T} = dense(Hermitian(F \ identity_matrix(T, size(F, 1))))

# Determinants.

det(x::Number) = x
det(A::Union{AbstractMatrix,Reflections}) = determinant(A)
det(F::Cholesky) = abs2(prod(real(main_diagonal(F.factors))))

function det(F::LU)
    checksquare(F)
    product = signed_product(F.factors, F.is_odd)
    return with_slopes_of(product, issuccess(F) ? product : zero(product))
end

function log_of_product(values, is_negated)
    phase = prod(sign, values; init=one(eltype(values)))
    logarithm = sum(x -> log(abs(x)), values; init=zero(float(real(eltype(values)))))
    return logarithm, iszero(phase) ? zero(phase) : ifelse(is_negated, -phase, phase)
end

logabsdet(x::Number) = (log(abs(x)), sign(x))
logabsdet(A::AbstractMatrix) = logabsdet(lu(A; check=false))
logabsdet(F::LU) = (checksquare(F); log_of_product(main_diagonal(F.factors), F.is_odd))
logabsdet(F::Cholesky) = (logdet(F), one(eltype(F)))
logabsdet(A::Union{AbstractTriangular,Diagonal}) = log_of_product(main_diagonal(A), false)

logdet(F::Cholesky) = 2 * sum(log.(real(main_diagonal(F.factors))))

function logdet(A)
    logarithm, phase = logabsdet(A)
    phase isa Real && phase < 0 && throw(DomainError(phase, "the determinant is negative"))
    return phase isa Real ? logarithm : logarithm + im * angle(phase)
end
