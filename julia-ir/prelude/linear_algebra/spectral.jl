# Eigenvalues and functions of Hermitian matrices.
#
# Our own method is Jacobi's. A round rotates disjoint pairs of columns at once, and the `n` rounds of
# a sweep meet every pair.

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

function rotated_spectrum(A)
    check_finite(A)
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

# Even a small matrix goes there, so that its vectors have the signs that Julia's have.
iterates_in_lapack(A) = prefers_lapack(working_type(A), min(size(A, 1), size(A, 2)) > 16)

reads_upper(A) = !(A isa Mirrored) || A.is_upper

# The values, rising, at the places `wanted`, and their vectors or `nothing`.
lapack_spectrum(A, wanted, has_vectors) =
    lapack_hermitian(as_floats(A), reads_upper(A), wanted, has_vectors)

function lapack_spectrum(A::SymTridiagonal, wanted, has_vectors)
    T, n = working_type(A), size(A, 1)
    side = tabulate(k -> k < n ? T(at(A.ev, k)) : zero(T), (n,))
    return lapack_tridiagonal(dense(T, A.dv), side, wanted, has_vectors)
end

diagonalized(A) =
    iterates_in_lapack(A) ? lapack_spectrum(A, axes(A, 1), true) : rotated_spectrum(as_floats(A))

hermitian_spectrum(A, method=diagonalized) =
    Core.derivative_order() > 0 ? with_eigen_rule(underived(method, A), as_floats(A)) : method(A)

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
    values, vectors = map(part -> in_precision_of(A, part), hermitian_spectrum(A))
    return sorted_pairs(sortby, Eigen(values, vectors))
end

function sorted_pairs(key, F)
    key === nothing && return F
    order = sortperm(F.values; by=key)
    picked = (tabulate(k -> at(F.values, at(order, k)), size(F.values)),
        tabulate((i, j) -> at(F.vectors, i, at(order, j)), size(F.vectors)))
    return F isa Eigen ? Eigen(picked...) : GeneralizedEigen(picked...)
end

function eigvals(A::HasRealSpectrum; sortby=nothing)
    iterates_in_lapack(A) && return sorted_by(sortby, lapack_spectrum(A, axes(A, 1), false)[1])
    values, vectors = hermitian_spectrum(A)
    return sorted_by(sortby, values_between(vectors, values, vectors, as_floats(A)))
end

function check_places(A, wanted)
    1 <= first(wanted) <= last(wanted) <= size(A, 1) || argument_error("a matrix of ", size(A, 1),
        " rows has no eigenvalues from place ", first(wanted), " to place ", last(wanted))
end

function eigvals(A::HasRealSpectrum, wanted::UnitRange)
    check_places(A, wanted)
    return iterates_in_lapack(A) ? lapack_spectrum(A, wanted, false)[1] : eigvals(A)[wanted]
end

function eigen(A::HasRealSpectrum, wanted::UnitRange)
    check_places(A, wanted)
    iterates_in_lapack(A) && return Eigen(lapack_spectrum(A, wanted, true)...)
    values, vectors = hermitian_spectrum(A)
    return Eigen(values[wanted], vectors[:, wanted])
end

function places_between(values, low, high)
    low < high || argument_error("no eigenvalue can lie above ", low, " and up to ", high)
    return count(<=(low), values)+1:count(<=(high), values)
end

eigvals(A::HasRealSpectrum, low::Real, high::Real) =
    (values = eigvals(A); values[places_between(values, low, high)])

function eigen(A::HasRealSpectrum, low::Real, high::Real)
    T, wanted = working_type(A), places_between(underived(eigvals, A), low, high)
    return isempty(wanted) ? Eigen(zeros(real(T), 0), zeros(T, size(A, 1), 0)) : eigen(A, wanted)
end

# The vectors of those eigenvalues that are closest to the given ones.
function eigvecs(A::SymTridiagonal{<:Real}, given::AbstractVector{<:Real})
    values, vectors = eigen(A)
    return vectors[:, map(x -> argmin(abs.(values .- x)), given)]
end

eigen!(arguments...; keywords...) = eigen(arguments...; keywords...)
eigvals!(arguments...; keywords...) = eigvals(arguments...; keywords...)
eigen(x::Number) = Eigen(vect(x), fill(one(x), 1, 1))
eigvals(x::Number; keywords...) = isreal(x) ? real(x) : x
eigvecs(x::Number) = fill(one(x), 1, 1)
eigvals(F::Eigen) = F.values
eigvecs(A::AbstractMatrix; keywords...) = eigen(A; keywords...).vectors
eigvecs(F::Eigen) = F.vectors
eigmax(A::Union{Number,AbstractMatrix}; keywords...) = maximum(ordered_spectrum(eigvals(A; keywords...)))
eigmin(A::Union{Number,AbstractMatrix}; keywords...) = minimum(ordered_spectrum(eigvals(A; keywords...)))
ordered_spectrum(values) =
    eltype(values) <: Real ? values : throw(DomainError(values, "complex values have no order"))

Base.size(F::Eigen) = size(F.vectors)
Base.assigned_items(F::Eigen) = (F.values, F.vectors)
Base.left_divide(F::Eigen, B) = F.vectors * (F.values .\ (F.vectors \ B))
reassembled(F::Eigen) = F.vectors * Diagonal(F.values) / F.vectors
det(F::Eigen) = prod(F.values)
isposdef(F::Eigen) = all(isposdef, F.values)

# `V * f(λ) * V'`, whose derivative is `V * (differences .* (V' * dA * V)) * V'`. `back(λ, inner)`
# takes the cotangent in that basis, and gives that of `A` likewise, and those of the parameters.
function map_spectrum(f, back, A, parameters...)
    B = as_floats(A)
    λ, V = hermitian_spectrum(A)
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

function Base.sqrt(A::SelfAdjoint; rtol=nothing)
    tolerance(λ) = rtol === nothing ? rounding_error(λ) : rtol * largest_of(abs.(λ))
    back(λ, inner) = (roots = Core.sqrt.(max.(λ, 0)); (inner ./ (roots .+ roots'),))
    return map_spectrum(λ -> sqrt.(nonnegative(λ, tolerance(λ))), back, A)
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

Base.function_value(X, A::Mirrored) =
    A isa Symmetric || eltype(X) <: Real ? same_symmetry(wrap_like(X, backing(A)), A, true) : X
Base.function_value(X, A::AbstractTriangular) = triangular(X, A isa Lower, false)
Base.function_value(X, ::Diagonal) = Diagonal(X)
Base.matrix_function(f, D::Diagonal, parameters...) = Diagonal(f.(D.diag, parameters...))
