# LDLᵀ, Bunch and Kaufman's method, Cholesky's with pivots, and the choice among all of them.

# `data` holds `D` on its diagonal, and `L` beside it.
struct LDLt{T,S} <: Factorization{T}
    data::S
end

ldlt(A::SymTridiagonal; shift::Number=false) =
    ldlt!(SymTridiagonal(collect(in_field(A.dv .+ shift)), collect(in_field(A.ev))))

function ldlt!(A::SymTridiagonal)
    for k in 1:size(A, 1)-1
        pivot = at(A.dv, k)
        iszero(pivot) && throw(ZeroPivotException(k))
        multiplier = at(A.ev, k) / pivot
        set_at!(A.ev, multiplier, k)
        set_at!(A.dv, at(A.dv, k + 1) - multiplier * multiplier * pivot, k + 1)
    end
    size(A, 1) > 0 && iszero(at(A.dv, size(A, 1))) && throw(ZeroPivotException(size(A, 1)))
    return LDLt{eltype(A),typeof(A)}(A)
end

function Base.getproperty(F::LDLt, name::Symbol)
    name === :d && return F.data.dv
    name === :D && return Diagonal(F.data.dv)
    name === :L && return UnitLowerTriangular(F.data)
    return name === :Lt ? UnitUpperTriangular(F.data) : getfield(F, name)
end

Base.size(F::LDLt) = size(F.data)
Base.adjoint(F::LDLt{<:Real}) = F
reassembled(F::LDLt) = dense(F.L) * F.D * dense(F.Lt)
det(F::LDLt) = prod(F.d)
logabsdet(F::LDLt) = log_of_product(F.d, false)

function Base.left_divide(F::LDLt, B)
    n = size(F, 1)
    unit(is_upper) = bidiagonal(ones(eltype(F), n), leading_values(F.data.ev, max(n - 1, 0)), is_upper)
    return left_divide(unit(true), F.d .\ left_divide(unit(false), B))
end

# `A[p, p] == U * D * U'`, or the same with `L`. `D` has blocks of one or two rows.
struct BunchKaufman{T} <: Factorization{T}
    triangle::Matrix{T}
    diagonal::Vector{T}
    below::Vector{T}
    p::Vector{Int}
    is_upper::Bool
    is_symmetric::Bool
    info::Int
end

function bunchkaufman(A::AbstractMatrix, rook::Bool=false; check::Bool=true)
    checksquare(A)
    B = as_floats(A)
    refuse_gradient("bunchkaufman", B)
    T, n, is_upper = eltype(B), size(B, 1), reads_upper(A)
    is_symmetric = T <: Real || A isa Symmetric || !(A isa Hermitian) && !ishermitian(B)
    A isa Mirrored || !is_symmetric || issymmetric(B) ||
        argument_error("`bunchkaufman` needs a symmetric or a Hermitian matrix")
    factored(name) = lapack(name, T, (n, n), (triangle_letter(is_upper),), (B, zeros(Int32, n)))
    factors, pivots, info = is_symmetric ? (rook ? factored(:sytrf_rook) : factored(:sytrf)) :
                            (rook ? factored(:hetrf_rook) : factored(:hetrf))
    info < 0 && nonfinite_error()
    check && info > 0 && throw(SingularException(info))
    # Taken backwards, an upper factor is a lower one.
    place(k) = is_upper ? n + 1 - k : k
    lower = tabulate((i, j) -> i >= j ? at(factors, place(i), place(j)) : zero(T), (n, n))
    partners = tabulate(k -> (row = Int(at(pivots, place(k))); sign(row) * place(abs(row))), (n,))
    side, order = take_out_blocks!(lower, partners, rook)
    triangle = tabulate((i, j) -> at(lower, place(i), place(j)), (n, n))
    above(k) = is_symmetric ? at(side, n - k) : conj(at(side, n - k))
    below = tabulate(k -> is_upper ? above(k) : at(side, k), (max(n - 1, 0),))
    p = tabulate(k -> place(at(order, place(k))), (n,))
    return BunchKaufman(triangle, main_diagonal(triangle), below, p, is_upper, is_symmetric, info)
end

# Makes each exchange of rows in the earlier columns too. The two rows of a block have negative
# partners, and only a rook exchanges the first of them.
function take_out_blocks!(L, partners, rook)
    side, order, is_second = zeros(eltype(L), size(L, 1)), collect(axes(L, 1)), false
    for k in axes(L, 1)
        is_first = (at(partners, k) < 0) & !is_second
        other = is_first & !rook ? k : abs(at(partners, k))
        for j in 1:k-1-is_second
            own = at(L, k, j)
            set_at!(L, at(L, other, j), k, j)
            set_at!(L, own, other, j)
        end
        order[k], order[other] = order[other], order[k]
        if is_second
            set_at!(side, at(L, k, k - 1), k - 1)
            set_at!(L, 0, k, k - 1)
        end
        is_second = is_first
    end
    return side, order
end

bunchkaufman!(A::AbstractMatrix, rook::Bool=false; check::Bool=true) = bunchkaufman(A, rook; check)

mirrored(F::BunchKaufman, B) = F.is_symmetric ? permutedims(B) : conjugate_transpose(B)

function Base.getproperty(F::BunchKaufman{T}, name::Symbol) where {T}
    if name === :U || name === :L
        F.is_upper == (name === :U) || argument_error("this factorisation keeps the other triangle")
        return triangular(F.triangle, name === :L, true)
    end
    name === :D && return Tridiagonal(F.below, F.diagonal, map(x -> F.is_symmetric ? x : conj(x), F.below))
    return name === :P ? permutation_matrix(T, F.p) : getfield(F, name)
end

Base.size(F::BunchKaufman) = size(F.triangle)
Base.assigned_items(F::BunchKaufman) = (F.D, F.is_upper ? F.U : F.L, F.p)
issuccess(F::BunchKaufman) = F.info == 0
issymmetric(F::BunchKaufman) = F.is_symmetric
ishermitian(F::BunchKaufman{T}) where {T} = T <: Real || !F.is_symmetric

function reassembled(F::BunchKaufman{T}) where {T}
    factor = tabulate((i, j) -> i == j ? one(T) : at(F.triangle, i, j), size(F))
    return F.P' * (factor * F.D * mirrored(F, factor)) * F.P
end

function Base.left_divide(F::BunchKaufman, B)
    T = promote_type(eltype(F), eltype(B))
    solved(A, is_lower, X) = is_lower ? substitute(dense(T, A), X, true, true) :
                             substitute(dense(T, A), X, false, true)
    inner = left_divide(F.D, solved(F.triangle, !F.is_upper, picked_rows(dense(T, B), F.p)))
    return picked_rows(solved(mirrored(F, F.triangle), F.is_upper, inner), inverse_order(F.p))
end

# Numbers with the product of the blocks' determinants, and for a Hermitian matrix with the signs of
# its eigenvalues.
function block_pivots(F::BunchKaufman)
    D, n = F.D, size(F, 1)
    is_coupled(k) = 1 <= k < n && !iszero(at(D.dl, k))
    minor(k) = at(D.d, k) * at(D.d, k + 1) - at(D.dl, k) * at(D.du, k)
    return tabulate(k -> is_coupled(k) ? minor(k) : is_coupled(k - 1) ? one(eltype(D)) : at(D.d, k), (n,))
end

det(F::BunchKaufman) = prod(block_pivots(F))
logabsdet(F::BunchKaufman) = log_of_product(block_pivots(F), false)

function inertia(F::BunchKaufman; atol::Real=0, rtol::Real=rank_tolerance(F, atol))
    ishermitian(F) || argument_error("only a Hermitian matrix has an inertia")
    pivots = real(block_pivots(F))
    tolerance = max(atol, rtol * largest_of(abs.(vcat(F.diagonal, F.below))))
    is_zero = tabulate(k -> abs(at(pivots, k)) <= tolerance && at(pivots, k) == real(at(F.diagonal, k)), size(pivots))
    return count(@.((pivots > 0) & !is_zero)), count(@.((pivots < 0) & !is_zero)), count(is_zero)
end

struct RankDeficientException <: Exception
    info::Int
end
Base.error_message(::RankDeficientException) =
    "this matrix has a lower rank than its size; pass `check=false` to accept that"

# `A[p, p] == U' * U`, of which the first `rank` rows count.
struct CholeskyPivoted{T,S} <: Factorization{T}
    factors::S
    is_upper::Bool
    piv::Vector{Int}
    rank::Int
    tol::Real
    info::Int
end

function cholesky(A::AbstractMatrix, ::RowMaximum; tol=0.0, check::Bool=true)
    n, B, is_upper = checksquare(A), as_floats(A), reads_upper(A)
    refuse_gradient("cholesky(A, RowMaximum())", B)
    T, is_hermitian = eltype(B), ishermitian(A)
    room, tolerance = (B, zeros(Int32, n), zeros(Int32, 1)), vect(real(T)(tol))
    factors, order, rank, info = lapack(:pstrf, T, (n, n), (triangle_letter(is_upper),), room, (tolerance,))
    check && !is_hermitian && throw(PosDefException(-1))
    check && info > 0 && throw(RankDeficientException(info))
    stored = in_precision_of(A, factors)
    return CholeskyPivoted{eltype(stored),typeof(stored)}(stored, is_upper, dense(Int, order),
        Int(at(rank, 1)), real(eltype(stored))(tol), is_hermitian ? info : -1)
end

cholesky!(A::AbstractMatrix, pivot::RowMaximum; keywords...) = cholesky(A, pivot; keywords...)

unpivoted(F::CholeskyPivoted) = Cholesky(F.factors, F.is_upper, F.info)

function Base.getproperty(F::CholeskyPivoted{T}, name::Symbol) where {T}
    (name === :U || name === :L) && return getproperty(unpivoted(F), name)
    name === :P && return conjugate_transpose(permutation_matrix(T, F.piv))
    return getfield(F, name === :p ? :piv : name)
end

Base.size(F::CholeskyPivoted) = size(F.factors)
Base.assigned_items(F::CholeskyPivoted) = (F.L, F.U)
Base.adjoint(F::CholeskyPivoted) = F
Base.left_divide(F::CholeskyPivoted, B) =
    picked_rows(left_divide(unpivoted(F), picked_rows(B, F.piv)), inverse_order(F.piv))
reassembled(F::CholeskyPivoted) = (U = leading_rows(F.U, size(F, 1), F.rank) * F.P'; U' * U)
rank(F::CholeskyPivoted) = F.rank
issuccess(F::CholeskyPivoted) = F.info == 0
isposdef(F::CholeskyPivoted) = F.info == 0
det(F::CholeskyPivoted) = (x = det(unpivoted(F)); F.info > 0 ? zero(x) : x)
logdet(F::CholeskyPivoted{T}) where {T} = F.info > 0 ? real(T)(-Inf) : logdet(unpivoted(F))
logabsdet(F::CholeskyPivoted) = (logdet(F), one(eltype(F)))

# The factor of `A + weight * v * v'`, for a weight of 1 or -1, in the place of that of `A`.
function change_by_rank_one!(F::Cholesky, v, weight)
    n = size(F, 1)
    length(v) == n || dimension_mismatch("a factor of ", n, " rows got a vector of length ", length(v))
    U, rest = collect(F.U), collect(conj(dense(eltype(F), v)))
    for k in 1:n
        pivot, x = real(at(U, k, k)), at(rest, k)
        square = pivot^2 + weight * abs2(x)
        square > 0 || throw(PosDefException(k))
        root = unchecked_sqrt(square)
        for j in k:n
            own, other = at(U, k, j), at(rest, j)
            set_at!(U, (pivot * own + weight * conj(x) * other) / root, k, j)
            set_at!(rest, (pivot * other - x * own) / root, j)
        end
    end
    is_own(i, j) = F.is_upper ? i <= j : i >= j
    entry(i, j) = !is_own(i, j) ? at(F.factors, i, j) : F.is_upper ? at(U, i, j) : conj(at(U, j, i))
    assign!(F.factors, tabulate(entry, (n, n)))
    return F
end

Base.copy(F::Cholesky) = Cholesky(copy(F.factors), F.is_upper, F.info)
lowrankupdate!(F::Cholesky, v::AbstractVector) = change_by_rank_one!(F, v, 1)
lowrankdowndate!(F::Cholesky, v::AbstractVector) = change_by_rank_one!(F, v, -1)
lowrankupdate(F::Cholesky, v::AbstractVector) = lowrankupdate!(copy(F), v)
lowrankdowndate(F::Cholesky, v::AbstractVector) = lowrankdowndate!(copy(F), v)

factorize(x::Number) = x
factorize(A::Union{Diagonal,Bidiagonal,AbstractTriangular}) = A
factorize(A::Tridiagonal) = lu(A)
factorize(A::SymTridiagonal) = ldlt(A)
factorize(A::Mirrored) = needs_rule(as_floats(A)) ? lu(A) : bunchkaufman(A)

function factorize(A::AbstractMatrix)
    size(A, 1) == size(A, 2) || return qr(A, ColumnNorm())
    # A zero has a slope too, so a gradient takes no short cut.
    needs_rule(as_floats(A)) && return lu(A)
    B = dense(A)
    is_upper, is_lower, is_narrow = holds_everywhere(size(B)) do i, j
        is_zero = iszero(at(B, i, j))
        (i <= j) | is_zero, (i >= j) | is_zero, (abs(i - j) <= 1) | is_zero
    end
    is_upper & is_lower && return Diagonal(B)
    is_narrow & (is_upper | is_lower) &&
        return bidiagonal(diag(B), is_upper ? diag(B, 1) : diag(B, -1), is_upper)
    is_upper && return UpperTriangular(B)
    is_lower && return LowerTriangular(B)
    is_mirrored = eltype(B) <: LapackNumber && !is_narrow && (ishermitian(B) || issymmetric(B))
    return is_mirrored ? bunchkaufman(B) : lu(B)
end
