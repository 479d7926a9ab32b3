# The eigenvalues and eigenvectors of a pair of matrices: `A * x == λ * B * x`.

struct GeneralizedEigen{T,V} <: Factorization{T}
    values::Vector{V}
    vectors::Matrix{T}
end

Base.assigned_items(F::GeneralizedEigen) = (F.values, F.vectors)
eigvals(F::GeneralizedEigen) = F.values
eigvecs(F::GeneralizedEigen) = F.vectors
eigvecs(A::AbstractMatrix, B::Union{AbstractMatrix,Cholesky}; keywords...) = eigen(A, B; keywords...).vectors
eigen(a::Number, b::Number) = eigen(fill(a, 1, 1), fill(b, 1, 1))
eigvals(a::Number, b::Number) = eigvals(fill(a, 1, 1), fill(b, 1, 1))

function check_pair(A, B)
    checksquare(A) == checksquare(B) ||
        dimension_mismatch("the two matrices have the sizes ", size(A), " and ", size(B))
end

# With `B == U' * U`, it has the same eigenvalues, and its vectors are `U * x`.
function reduced_by(C::Cholesky, A)
    check_pair(A, C)
    reduced = conjugate_transpose(C.L \ conjugate_transpose(C.L \ dense(A)))
    return A isa HasRealSpectrum ? Hermitian(reduced, reads_upper(A) ? :U : :L) : reduced
end

# Julia takes this routine for a pair, and its vectors may have other signs.
function divided_spectrum(A)
    iterates_in_lapack(A) || return diagonalized(A)
    B, name = as_floats(A), eltype(A) <: Real ? :syevd : :heevd
    room = (B, zeros(real(eltype(B)), size(B, 1)))
    vectors, values, info = lapack(name, eltype(B), size(B), (triangle_letter(A.is_upper),), room)
    check_converged(info)
    return values, vectors
end

carried_back(C, F) = GeneralizedEigen(F.values, C.U \ F.vectors)
definite_eigen(A, C) = carried_back(C, Eigen(hermitian_spectrum(reduced_by(C, A), divided_spectrum)...))

eigvals(A::AbstractMatrix, C::Cholesky; keywords...) = eigvals(reduced_by(C, A); keywords...)
eigen(A::AbstractMatrix, C::Cholesky; keywords...) = carried_back(C, eigen(reduced_by(C, A); keywords...))
eigvals(A::SelfAdjoint, B::SelfAdjoint; keywords...) = eigvals(A, cholesky(B); keywords...)
eigen(A::SelfAdjoint, B::SelfAdjoint; sortby=nothing) = sorted_pairs(sortby, definite_eigen(A, cholesky(B)))

is_definite_pair(A, B) = ishermitian(A) && isposdef(B)

# The ratios `α ./ β`, and the vectors or `nothing`.
function lapack_pair(A, B, has_vectors)
    T, n = eltype(A), size(A, 1)
    parts = room_for_values(T, n)
    room = (A, B, parts..., zeros(T, n), (has_vectors ? (zero(A),) : ())...)
    results = lapack(has_vectors ? :ggev3 : :ggev3_values, T, (n, n), (), room)
    check_converged(results[end])
    α, β = joined_values(ntuple(k -> results[2+k], length(parts))...), results[3+length(parts)]
    return α, β, has_vectors ? joined_vectors(α, results[end-1]) : nothing
end

function eigvals(A::AbstractMatrix, B::AbstractMatrix; sortby=eigenvalue_order)
    check_pair(A, B)
    T = working_type(A, B)
    X, Y = dense(T, A), dense(T, B)
    needs_rule(X) && return eigvals(Y \ X; sortby)
    is_definite_pair(X, Y) && return eigvals(Hermitian(X), Hermitian(Y); sortby)
    α, β = lapack_pair(X, Y, false)
    return sorted_by(sortby, plain_values(T, α) ./ β)
end

function eigen(A::AbstractMatrix, B::AbstractMatrix; sortby=eigenvalue_order)
    working_type(A, B) <: Real && expect_real()
    check_pair(A, B)
    T = working_type(A, B)
    X, Y = dense(T, A), dense(T, B)
    needs_rule(X) && unsupported("the gradient of `eigen` of two general matrices",
        "wrap them in `Symmetric` or `Hermitian`, or take `eigen(B \\ A)`")
    return sorted_pairs(sortby, B isa Diagonal ? scaled_eigen(X, B) : pair_eigen(X, Y))
end

function scaled_eigen(A, D)
    is_definite_pair(A, D) && return eigen(Hermitian(A), cholesky(D))
    generalized(F) = GeneralizedEigen(F.values, F.vectors)
    return generalized(eigen(D \ A))
end

function pair_eigen(A, B)
    is_definite_pair(A, B) && return definite_eigen(Hermitian(A), cholesky(B))
    α, β, vectors = lapack_pair(A, B, true)
    eltype(A) <: Real && isreal(α) && return GeneralizedEigen(real(α) ./ β, real(vectors))
    return GeneralizedEigen(α ./ β, vectors)
end
