# Eigenvalues and functions of Hermitian matrices, by Jacobi's rotations.
#
# A round rotates disjoint pairs of columns at once, and the `n` rounds of a sweep meet every pair.

const MOST_SWEEPS = 60

partners(n, round) = tabulate(i -> mod(round - i, n) + 1, (n,))

# The weights of a column and of its partner that make their coupling vanish.
function rotation(own, other, coupling, is_first)
    gap = other - own
    divisor = abs(gap) + hypot(gap, 2 * abs(coupling))
    iszero(divisor) && return one(own), zero(coupling)
    tangent = ifelse((gap > 0) | (iszero(gap) & is_first), 2, -2) * conj(coupling) / divisor
    cosine = inv(Core.sqrt(1 + abs2(tangent)))
    return cosine, -cosine * tangent
end

function rotations(diagonal, couplings, partner)
    return tabulate(size(partner)) do i
        j = at(partner, i)
        # Both of a pair must see the same rounding errors.
        shared = at(couplings, min(i, j))
        coupling = i < j ? shared : i > j ? conj(shared) : zero(shared)
        rotation(at(diagonal, i), at(diagonal, j), coupling, i < j)
    end
end

function rotate_columns(A, weights, partner)
    return tabulate(size(A)) do i, j
        own, other = at(weights, j)
        own * at(A, i, j) + other * at(A, i, at(partner, j))
    end
end

function two_sided_round(A, V, partner)
    couplings = tabulate(i -> at(A, i, at(partner, i)), size(partner))
    weights = rotations(real(main_diagonal(A)), couplings, partner)
    B = rotate_columns(conjugate_transpose(rotate_columns(A, weights, partner)), weights, partner)
    is_kept(i, j) = (i == j) | (j != at(partner, i))
    return masked(is_kept, B), rotate_columns(V, weights, partner)
end

function diagonalized(A)
    n, tolerance = size(A, 1), eps(real(eltype(A))) * norm(A)
    V = identity_matrix(eltype(A), n)
    for _ in 1:MOST_SWEEPS
        is_last = norm(masked(!=, A)) <= tolerance
        for round in 1:n
            A, V = two_sided_round(A, V, partners(n, round))
        end
        is_last && break
    end
    values = real(main_diagonal(A))
    order = sortperm(values)
    return values[order], V[:, order]
end

# The values, rising, and the vectors of a `Matrix` of floats.
hermitian_spectrum(A) = (check_finite(A); with_eigen_rule(underived(diagonalized, A), A))

# Some results go back to the half precision of `A`.
function in_precision_of(A, result)
    R = real(float(eltype(A)))
    sizeof(R) < 4 && real(eltype(result)) === Float32 || return result
    return dense(eltype(result) <: Real ? R : Complex{R}, result)
end

sorted_by(::Nothing, values) = values
sorted_by(key, values) = values[sortperm(values; by=key)]

struct Eigen{T,V} <: Factorization{T}
    values::Vector{V}
    vectors::Matrix{T}
end

Base.:(==)(F::Eigen, G::Eigen) = Core.fields(F) == Core.fields(G)
Base.isequal(F::Eigen, G::Eigen) = isequal(Core.fields(F), Core.fields(G))

const HasRealSpectrum = Union{SelfAdjoint,SymTridiagonal{<:Real}}

function eigen(A::HasRealSpectrum; sortby=nothing)
    values, vectors = map(part -> in_precision_of(A, part), hermitian_spectrum(as_floats(A)))
    sortby === nothing && return Eigen(values, vectors)
    order = sortperm(values; by=sortby)
    return Eigen(values[order], vectors[:, order])
end

eigen(A::AbstractMatrix; keywords...) = refuse_eigenvectors(A)
refuse_eigenvectors(A) = unsupported(
    string("the eigenvectors of a ", typeof(A), ", whose type depends on its values"),
    "wrap a symmetric matrix in `Symmetric` or `Hermitian`")

function eigen(A::Matrix; sortby=nothing)
    checksquare(A)
    # The rule for a Hermitian matrix would miss the slope of each triangle on its own.
    needs_rule(as_floats(A)) && return refuse_eigenvectors(A)
    check_finite(A)
    ishermitian(A) || error("not supported: the eigenvectors of a matrix that is not Hermitian")
    return eigen(Hermitian(A); sortby)
end

function eigvals(A::HasRealSpectrum; sortby=nothing)
    B = as_floats(A)
    values, vectors = hermitian_spectrum(B)
    return sorted_by(sortby, values_between(vectors, values, vectors, B))
end

eigvals(D::Diagonal) = collect(D.diag)
eigvals(F::Eigen) = F.values
eigvecs(A::AbstractMatrix; keywords...) = eigen(A; keywords...).vectors
eigvecs(F::Eigen) = F.vectors
eigmax(A::AbstractMatrix) = maximum(ordered_spectrum(eigvals(A)))
eigmin(A::AbstractMatrix) = minimum(ordered_spectrum(eigvals(A)))
ordered_spectrum(values) =
    eltype(values) <: Real ? values : throw(DomainError(values, "complex values have no order"))

Base.size(F::Eigen) = size(F.vectors)
Base.destructure(F::Eigen) = (F.values, F.vectors)
Base.left_divide(F::Eigen, B) = F.vectors * (F.values .\ (F.vectors' * B))
reassembled(F::Eigen) = F.vectors * Diagonal(F.values) * F.vectors'
det(F::Eigen) = prod(F.values)

# `V * f(λ) * V'`, whose derivative is `V * (differences .* (V' * dA * V)) * V'`. `back(λ, inner)`
# takes the cotangent in that basis, and gives that of `A` likewise, and those of the parameters.
function map_spectrum(f, back, A, parameters...)
    B = as_floats(A)
    λ, V = hermitian_spectrum(B)
    value = underived((λ, V) -> (V .* f(λ)') * V', λ, V)
    result = ruled(value, B, parameters...) do _, cotangent
        inner, others... = back(λ, V' * cotangent * V)
        return (V * inner * V', others...)
    end
    return same_symmetry(in_precision_of(A, result), A, true)
end

# Julia would change to a complex result.
function nonnegative(values, tolerance=0)
    lowest = minimum(values; init=zero(eltype(values)))
    lowest >= -tolerance ||
        throw(DomainError(lowest, "a negative eigenvalue would make the result complex"))
    return max.(values, 0)
end

rounding_error(values) = length(values) * eps(eltype(values)) * largest_of(abs.(values))
largest_of(values) = maximum(values; init=zero(eltype(values)))

Base.exp(A::SelfAdjoint) = same_symmetry(in_precision_of(A, exp(expanded(A))), A, true)

function Base.sqrt(A::SelfAdjoint)
    back(λ, inner) = (roots = Core.sqrt.(max.(λ, 0)); (inner ./ (roots .+ roots'),))
    return map_spectrum(λ -> sqrt.(nonnegative(λ, rounding_error(λ))), back, A)
end

function Base.log(A::SelfAdjoint)
    back(λ, inner) = (inner .* divided_differences(Core.log, inv, min, λ),)
    return map_spectrum(λ -> log.(nonnegative(λ)), back, A)
end

function Base.:^(A::SelfAdjoint, p::AbstractFloat)
    function back(values, inner)
        λ = dense(promote_type(eltype(values), typeof(p)), values)
        q = convert(eltype(λ), p)
        slope(x) = iszero(q) & iszero(x) ? zero(x) : q * Core.power(x, q - 1)
        reach(a, b) = min(abs(a), abs(b)) / max(abs(q), 1)
        along_power(x) = iszero(x) ? zero(x) : Core.power(x, q) * Core.log(abs(x))
        differences = divided_differences(x -> Core.power(x, q), slope, reach, λ)
        return inner .* differences, sum(real(main_diagonal(inner)) .* along_power.(λ))
    end
    return map_spectrum(λ -> (isinteger(p) ? λ : nonnegative(λ)) .^ p, back, A, p)
end
