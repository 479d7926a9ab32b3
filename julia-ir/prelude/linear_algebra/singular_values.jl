# Singular values, and what rests on them. Our own method is Jacobi's rotations from one side.

column_products(A, B) = vec(sum(conj.(A) .* B; dims=1))

function one_sided_round(W, V, partner)
    squares = real(column_products(W, W))
    couplings = column_products(W, tabulate((i, j) -> at(W, i, at(partner, j)), size(W)))
    tolerance = eps(eltype(squares))
    is_settled = tabulate(size(partner)) do i
        j = at(partner, i)
        bound = Core.sqrt(size(W, 1) * at(squares, i)) * Core.sqrt(at(squares, j))
        (i == j) | (abs(at(couplings, i)) <= tolerance * max(bound, tolerance^2))
    end
    weights = rotations(squares, couplings, partner)
    return rotate_columns(W, weights, partner), rotate_columns(V, weights, partner), all(is_settled)
end

# `W == A * V` with orthogonal columns, longest first, and their lengths.
function orthogonalized(A)
    n, magnitude = size(A, 2), norm(A)
    scale = iszero(magnitude) ? one(magnitude) : magnitude
    W, V = A ./ scale, identity_matrix(eltype(A), n)
    for _ in 1:MOST_SWEEPS
        is_last = true
        for round in 1:n
            W, V, is_settled = one_sided_round(W, V, partners(n, round))
            is_last &= is_settled
        end
        is_last && break
    end
    lengths = Core.sqrt.(real(column_products(W, W))) .* scale
    order = sortperm(lengths; rev=true)
    return W[:, order], V[:, order], lengths[order]
end

# `A` or its adjoint, whichever is no wider than it is tall.
function upright(A)
    check_finite(A)
    B = as_floats(as_columns(A))
    return size(B, 1) >= size(B, 2) ? B : conjugate_transpose(B)
end

struct SVD{T,R} <: Factorization{T}
    U::Matrix{T}
    S::Vector{R}
    Vt::Matrix{T}
end

# `U`, `S` and `V` of an upright matrix. Reflections complete `U` where a value is zero.
function thin_svd(A)
    W, V, S = orthogonalized(A)
    F = householder(W, false)
    signs = map(x -> ifelse(real(x) < 0, -1, 1), main_diagonal(F.factors))
    return thin_factor(F) .* signs', S, V
end

# Adds the columns that make `U` square.
function completed(U)
    rows, columns = size(U)
    Q = apply_reflectors(householder(U, false), identity_matrix(eltype(U), rows), false)
    return tabulate((i, j) -> j <= columns ? at(U, i, j) : at(Q, i, j), (rows, rows))
end

# The signs of LAPACK's vectors are those of the matrix as it was given.
function upright_svd(B, is_turned)
    iterates_in_lapack(B) || return thin_svd(B)
    if is_turned
        V, S, Ut = lapack_svd(conjugate_transpose(B), false)
        return Core.reshape(conjugate_transpose(Ut), size(B)), S, V
    end
    U, S, Vt = lapack_svd(B, false)
    return U, S, conjugate_transpose(Vt)
end

ruled_svd(B, A) = with_svd_rule(underived(upright_svd, B, size(A, 1) < size(A, 2)), B)

function svd(A::AbstractVecOrMat; full::Bool=false)
    rounded(parts...) = map(part -> in_precision_of(A, part), parts)
    iterates_in_lapack(A) && return SVD(rounded(lapack_svd(as_floats(as_columns(A)), full)...)...)
    thin, values, right = ruled_svd(upright(A), A)
    U, S, V = rounded(full ? completed(thin) : thin, values, right)
    size(A, 1) >= size(A, 2) && return SVD(U, S, conjugate_transpose(V))
    return SVD(V, S, conjugate_transpose(U))
end

function svdvals(A::AbstractVecOrMat)
    iterates_in_lapack(A) && return lapack_singular_values(as_floats(as_columns(A)))
    B = upright(A)
    needs_rule(B) || return orthogonalized(B)[3]
    return values_between(ruled_svd(B, A)..., B)
end

svd(x::Number; full::Bool=false) =
    SVD(fill(iszero(x) ? one(float(x)) : x / abs(x), 1, 1), vect(float(abs(x))), fill(one(float(x)), 1, 1))
svd!(A::AbstractVecOrMat; keywords...) = svd(A; keywords...)
svdvals(x::Number) = abs(x)
svdvals!(A::AbstractVecOrMat) = svdvals(A)
svdvals(F::SVD) = F.S

Base.getproperty(F::SVD, name::Symbol) = name === :V ? F.Vt' : getfield(F, name)
Base.size(F::SVD) = (size(F.U, 1), size(F.Vt, 2))
Base.assigned_items(F::SVD) = (F.U, F.S, F.V)
Base.left_divide(F::SVD, B) = inverse_above(F, eps(eltype(F.S)) * largest_of(F.S)) * B
Base.adjoint(F::SVD) = SVD(conjugate_transpose(F.Vt), F.S, conjugate_transpose(F.U))
reassembled(F::SVD) = F.U[:, eachindex(F.S)] * Diagonal(F.S) * F.Vt[eachindex(F.S), :]

function Base.inv(F::SVD)
    checksquare(F)
    check_nonsingular(Diagonal(F.S))
    return inverse_above(F, eps(eltype(F.S)) * largest_of(F.S))
end

function inverse_above(F, tolerance)
    kept, inverses = eachindex(F.S), map(x -> x > tolerance ? inv(x) : zero(x), F.S)
    return F.Vt[kept, :]' * (inverses .* F.U[:, kept]')
end

rank_tolerance(A, atol) = shorter_side(A) * eps(float(real(eltype(A)))) * iszero(atol)

function rank(A::AbstractMatrix; keywords...)
    values = underived(svdvals, dense(A))
    return count(>(zero_tolerance(A, values; keywords...)), values)
end

rank(A::AbstractMatrix, tolerance::Real) = rank(A; rtol=tolerance)
rank(F::SVD; keywords...) = count(>(zero_tolerance(F, F.S; keywords...)), F.S)
rank(x::Number) = Int(!iszero(x))

function pinv(A::AbstractMatrix; keywords...)
    B = as_floats(A)
    F = isempty(keywords) ? underived(svd, B) : svd(B)
    tolerance = zero_tolerance(A, F.S; keywords...)
    P = inverse_above(F, tolerance)
    # Where more than rounding errors is cut off, the singular vectors have to be followed.
    is_cut = !isempty(keywords) && any(zero_tolerance(A, F.S) .< F.S .<= tolerance)
    result = needs_rule(B) && !is_cut ? with_pseudoinverse_rule(P, B) : P
    return wrap_like(in_precision_of(A, result), backing(A))
end

zero_tolerance(A, values; atol::Real=0, rtol::Real=rank_tolerance(A, atol)) =
    max(atol, rtol * largest_of(values))

pinv(v::AbstractVector) = vector_inverse(v)
pinv(row::RowVector) = vector_inverse(vec(dense(row')))'
pinv(A::AbstractMatrix, tolerance::Real) = pinv(A; rtol=tolerance)
pinv(x::Number) = (y = inv(x); isfinite(y) ? y : zero(y))
pinv(D::Diagonal) = Diagonal(pinv.(D.diag))

function pinv(D::Diagonal, tolerance::Real)
    limit = tolerance * largest_of(abs.(D.diag))
    return Diagonal(map(x -> abs(x) > limit ? pinv(x) : zero(pinv(x)), D.diag))
end

function nullspace(A::AbstractVecOrMat; keywords...)
    needs_rule(A) && unsupported("the gradient of `nullspace`", "differentiate a projection")
    F = svd(reshape(A, size(A, 1), size(A, 2)); full=true)
    return F.V[:, count(>(zero_tolerance(A, F.S; keywords...)), F.S)+1:end]
end
