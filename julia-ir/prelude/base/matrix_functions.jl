# The other functions of whole matrices that Julia has without `using LinearAlgebra`.

kron(a::Number, b::Number) = a * b
kron(a::Number, B::AbstractVecOrMat) = a * B
kron(A::AbstractVecOrMat, b::Number) = A * b
kron(a, b, c, rest...) = fold_tuple(kron, kron(a, b), (c, rest...))
kron!(destination, A, B) = assign_exactly!(destination, kron(A, B))

function kron(A::AbstractVecOrMat, B::AbstractVecOrMat)
    left, right = as_columns(A), as_columns(B)
    blocks = tabulate((size(B, 1), size(A, 1), size(B, 2), size(A, 2))) do p, i, q, j
        at(left, i, j) * at(right, p, q)
    end
    sizes = ntuple(d -> size(A, d) * size(B, d), max(ndims(A), ndims(B)))
    return wrap_like(Core.reshape(blocks, sizes), A, B)
end

function assign_exactly!(destination, values)
    check_same_size(destination, values)
    assign!(destination, Core.reshape(dense(values), size(destination)))
    return destination
end

largest_sum(A, dims) = maximum(sum(x -> abs(float(x)), A; dims); init=zero(float(real(eltype(A)))))

# As in Julia, a diagonal matrix may hold any numbers, and a Hermitian one stays exactly so.
function exp(A::AbstractMatrix)
    checksquare(A)
    T = float(eltype(A))
    B = dense(promote_type(T, Float32), A)
    is_diagonal, is_hermitian = is_zero_where(!=, B), B == conjugate_transpose(B)
    is_diagonal || check_finite(B)
    smooth = exponential(B)
    heights = exp.(main_diagonal(Core.detach(B)))
    value = tabulate(size(B)) do i, j
        x = at(smooth, i, j)
        mirrored = i == j ? oftype(x, real(x)) : i < j ? x : conj(at(smooth, j, i))
        is_diagonal ? ifelse(i == j, at(heights, i), zero(x)) : ifelse(is_hermitian, mirrored, x)
    end
    return wrap_like(dense(T, with_slopes_of(smooth, value)), backing(A))
end

# The derivative along `E` is the upper right block of `exp([A E; 0 A])`.
function exponential(A)
    function back(_, cotangent)
        n, magnitude = size(A, 1), largest_sum(Core.detach(cotangent), 1)
        scale = iszero(magnitude) ? one(magnitude) : magnitude
        doubled = [A' cotangent./scale; zero(A) A']
        return (block_of(exponential(doubled), 0, n, (n, n)) .* scale,)
    end
    return with_rule(halved_and_squared, back, A)
end

# Higham's method of 2005, with the degrees that Julia takes: the smallest entries depend on them.
function halved_and_squared(A)
    scales = balancing_scales(Core.detach(A))
    B = tabulate((i, j) -> at(A, i, j) * (at(scales, j) / at(scales, i)), size(A))
    magnitude, factor, squarings = largest_sum(Core.detach(B), 1), one(eltype(scales)), 0
    degree = magnitude > 2.1f0 ? 13 :
             3 + 2 * ((magnitude > 0.015f0) + (magnitude > 0.25f0) + (magnitude > 0.95f0))
    while isfinite(magnitude) & (magnitude * factor > 5.4f0)
        factor /= 2
        squarings += 1
    end
    result = pade_exponential(B .* factor, degree)
    for _ in 1:squarings
        result *= result
    end
    return unbalanced(result, scales)
end

unbalanced(B, scales) = tabulate((i, j) -> at(B, i, j) * (at(scales, i) / at(scales, j)), size(B))

# `p(-A) \ p(A)`, for the polynomial that matches the series best. Its degree is at most 13.
function pade_exponential(A, degree)
    R, unit = real(eltype(A)), identity_matrix(eltype(A), size(A, 1))
    next(c, k) = (c..., last(c) * R(degree - k + 1) / R(max(2 * degree - k + 1, 1) * k))
    c = fold_tuple(next, (one(R),), ntuple(identity, 13))
    A² = A * A
    A⁴ = A² * A²
    A⁶ = A⁴ * A²
    even_powers(k) = c[k] .* A² .+ c[k+2] .* A⁴ .+ c[k+4] .* A⁶
    every_other(k) = A⁶ * even_powers(k + 8) .+ even_powers(k + 2) .+ c[k] .* unit
    even, odd = every_other(1), A * every_other(2)
    denominator = even .- odd
    (; factors, order) = eliminate(denominator, !is_zero_where(<, denominator))
    return solve_eliminated(factors, order, even .+ odd)
end

# Powers of two for a similarity that makes each row weigh about as much as its column.
function balancing_scales(A)
    is_coupled = coupled_indices(A)
    sizes = abs.(masked_by((i, j) -> at(is_coupled, i) & at(is_coupled, j), A))
    scales = ones(eltype(sizes), size(A, 1))
    while any(tabulate(k -> balancing_factor(sizes, scales, k) != 1, size(scales)))
        for k in axes(A, 1)
            set_at!(scales, at(scales, k) * balancing_factor(sizes, scales, k), k)
        end
    end
    return scales
end

function balancing_factor(sizes, scales, k)
    T, ratios = eltype(sizes), scales ./ at(scales, k)
    column = euclidean_norm(column_at(sizes, k) ./ ratios)
    row = euclidean_norm(row_at(sizes, k) .* ratios)
    (column > 0) & (row > 0) & isfinite(column + row) || return one(T)
    # The ratio of any two scales has to stay in range.
    own, room = exponent(at(scales, k)), exponent(floatmax(T)) ÷ 2 - 1
    power = unsafe_trunc(Int, ceil((log2(row) - log2(column) - 1) / 2))
    factor = ldexp(one(T), clamp(power, -room - own, room - own))
    return column * factor + row / factor < T(0.95) * (column + row) ? factor : one(T)
end

# Leaves out the indices that a permutation could move into a triangular part.
function coupled_indices(A)
    is_coupled, has_changed = fill(true, size(A, 1)), true
    while has_changed
        narrowed = still_coupled(A, is_coupled)
        is_coupled, has_changed = narrowed, narrowed != is_coupled
    end
    return is_coupled
end

function still_coupled(A, is_coupled)
    links = tabulate(size(A)) do i, j
        (i != j) & at(is_coupled, i) & at(is_coupled, j) & !iszero(at(A, i, j))
    end
    return vec(any(links; dims=1)) .& vec(any(links; dims=2))
end

cis(A::AbstractMatrix) = exp(im * A)
cos(A::AbstractMatrix) = eltype(A) <: Real ? real(cis(A)) : (cis(A) + cis(-A)) / 2
sin(A::AbstractMatrix) = eltype(A) <: Real ? imag(cis(A)) : (cis(A) - cis(-A)) / 2im
cosh(A::AbstractMatrix) = (exp(A) + exp(-A)) / 2
sinh(A::AbstractMatrix) = (exp(A) - exp(-A)) / 2

# The 2-norm of a number, or of any nesting of collections of numbers.
nested_norm(x::Number) = abs(float(x))
nested_norm(items) = euclidean_norm(magnitudes(items))

# An `Array` of numbers that has the same norms as `items`.
function magnitudes(items)
    values = items isa AbstractArray ? dense(items) : collect(items)
    return eltype(values) <: Number ? values : map(nested_norm, values)
end

leaf_type(T) = T <: Number ? T : leaf_type(eltype(T))

function default_tolerance(A, B, atol)
    a, b = leaf_type(typeof(A)), leaf_type(typeof(B))
    tolerance = max(default_tolerance(a), default_tolerance(b))
    return ifelse(atol > 0, zero(tolerance), tolerance)
end

function isapprox(A::AbstractArray, B::AbstractArray;
    atol::Real=0, rtol::Real=default_tolerance(A, B, atol), nans::Bool=false, norm=nested_norm)
    distance = norm(A - B)
    isfinite(distance) && return (distance <= atol) | (distance <= rtol * max(norm(A), norm(B)))
    return all(broadcast((a, b) -> isapprox(a, b; atol, rtol, nans), A, B))
end
