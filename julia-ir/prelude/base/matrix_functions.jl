# The other functions of whole matrices that Julia has without `using LinearAlgebra`.

kron(a::Number, b::Number) = a * b
kron(a::Number, B::AbstractVecOrMat) = a * B
kron(A::AbstractVecOrMat, b::Number) = A * b
kron(a, b, c, rest...) = fold_tuple(kron, kron(a, b), (c, rest...))
kron(a::Adjoint{<:Any,<:AbstractVector}, b::Adjoint{<:Any,<:AbstractVector}) = kron(a', b')'
kron(a::Transpose{<:Any,<:AbstractVector}, b::Transpose{<:Any,<:AbstractVector}) =
    transpose(kron(a.parent, b.parent))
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

# Spectra and exponentials are computed in single precision at least.
working_type(arrays...) = promote_type(map(A -> float(eltype(A)), arrays)..., Float32)
as_floats(A) = dense(working_type(A), A)

# As in Julia, a diagonal matrix may hold any numbers, and a Hermitian one stays exactly so.
function exp(A::AbstractMatrix)
    checksquare(A)
    B = as_floats(A)
    is_diagonal, is_hermitian, is_finite = holds_everywhere(size(B)) do i, j
        entry = at(B, i, j)
        (i == j) | iszero(entry), entry == conj(at(B, j, i)), isfinite(entry)
    end
    is_diagonal | is_finite || nonfinite_error()
    smooth = exponential(B)
    needs_rule(B) || is_diagonal | is_hermitian || return wrap_like(smooth, backing(A))
    heights = exp.(main_diagonal(Core.detach(B)))
    value = tabulate(size(B)) do i, j
        x = at(smooth, i, j)
        mirrored = i == j ? oftype(x, real(x)) : i < j ? x : conj(at(smooth, j, i))
        is_diagonal ? ifelse(i == j, at(heights, i), zero(x)) : ifelse(is_hermitian, mirrored, x)
    end
    return wrap_like(with_slopes_of(smooth, value), backing(A))
end

# The derivative along `E` is the upper right block of `exp([A E; 0 A])`.
function exponential(A)
    back(_, cotangent) = (halved_and_squared((conjugate_transpose(A), cotangent))[2],)
    return with_rule(A -> halved_and_squared((A,))[1], back, A)
end

# Here `(A,)` stands for `A`, and `(A, E)` for `[A E; 0 A]`.
block_product((A,)::Tuple{Any}, (B,)::Tuple{Any}) = (A * B,)
block_product((A, E), (B, F)) = (A * B, A * F .+ E * B)

# Higham's method of 2005. The degrees are those that Julia takes, since the smallest entries
# depend on them.
function halved_and_squared(given)
    R, A = real(eltype(given[1])), Core.detach(given[1])
    scales = largest_sum(A, 1) > 2.1f0 ? balancing_scales(A) : ones(R, size(A, 1))
    magnitude, factor, squarings = largest_sum(rescaled(A, inv.(scales)), 1), one(R), 0
    degree = 3 + 2 * ((magnitude > 0.015f0) + (magnitude > 0.25f0) + (magnitude > 0.95f0))
    solves = length(given) == 1 && uses_lapack(A)
    while isfinite(magnitude) & (magnitude * factor > ifelse(solves, 5.4f0, 2.1f0))
        factor /= 2
        squarings += 1
    end
    blocks = scaled_blocks(given, inv.(scales), factor)
    result = solves ? (solved_exponential(blocks[1], ifelse(magnitude > 2.1f0, 13, degree)),) :
             pade_exponential(blocks, degree)
    for _ in 1:squarings
        result = block_product(result, result)
    end
    return scaled_blocks(result, scales, true)
end

# The scales are powers of two, so their inverses are exact.
rescaled(A, scales, inverses=inv.(scales)) =
    tabulate((i, j) -> at(A, i, j) * (at(scales, i) * at(inverses, j)), size(A))
scaled_blocks(blocks, scales, factor) = map(A -> rescaled(A, scales) .* factor, blocks)

# `p(A) / p(-A)`, for the polynomial of this degree, at most 9, that matches the series best.
function pade_exponential(A, degree)
    R = real(eltype(A[1]))
    unit = ntuple(k -> identity_matrix(eltype(A[1]), size(A[1], 1)) .* (k == 1), length(A))
    ratio(k) = pade_ratio(R, degree, k)
    # The even and the odd terms, by Horner's scheme.
    square, even, odd = block_product(A, A), unit, unit
    for k in degree-1:-2:2
        even = plus_product(unit, ratio(k - 1) * ratio(k), square, even)
        odd = plus_product(unit, ratio(k) * ratio(k + 1), square, odd)
    end
    p, q = plus_product(even, ratio(1), A, odd), plus_product(even, -ratio(1), A, odd)
    # `q * p` is `I - E` for a small `E`, so its inverse is `(I + E) * (I + E^2) * (I + E^4)...`.
    result, E = block_product(p, p), plus_product(unit, -1, q, p)
    for _ in 1:5
        result, E = plus_product(result, 1, result, E), block_product(E, E)
    end
    return result
end

# The coefficient of the power `k` over that of the one before.
pade_ratio(R, degree, k) = R(max(degree - k + 1, 0)) / R(max(2 * degree - k + 1, 1) * k)

# The same up to the degree 13, in fewer products and one solve.
function solved_exponential(A, degree)
    R = real(eltype(A))
    c = fold_tuple((c, k) -> (c..., c[end] * pade_ratio(R, degree, k)), (one(R),), ntuple(identity, 13))
    A2 = A * A
    A4 = A2 * A2
    A6 = A4 * A2
    terms(constant, k) = tabulate(size(A)) do i, j
        c[k] * at(A2, i, j) + c[k+2] * at(A4, i, j) + c[k+4] * at(A6, i, j) + (i == j) * constant
    end
    even = terms(c[1], 3) .+ A6 * terms(false, 9)
    odd = A * (terms(c[2], 4) .+ A6 * terms(false, 10))
    below, above = even .- odd, even .+ odd
    if size(A, 1) <= 64
        found = lapack_solve(below, above)
        return found === nothing ? fill(eltype(A)(NaN), size(A)) : found
    end
    (; factors, order) = lapack_eliminate(below)
    return solve_eliminated(factors, order, above)
end

plus_product(C, factor, A, B) = map((X, Y) -> X .+ factor .* Y, C, block_product(A, B))

# Powers of two for a similarity that makes each row weigh about as much as its column.
function balancing_scales(A)
    scales = ones(real(eltype(A)), size(A, 1))
    uses_lapack(A) && return lapack(:gebal, eltype(A), size(A), (), (A, scales))[2]
    sizes = abs.(A)
    function balanced_scale(k)
        ratios = scales ./ at(scales, k)
        column, row = sum(column_at(sizes, k) ./ ratios), sum(row_at(sizes, k) .* ratios)
        return evened_scale(at(scales, k), column, row)
    end
    has_changed = true
    while has_changed
        has_changed = false
        for k in axes(A, 1)
            scale = balanced_scale(k)
            has_changed |= scale != at(scales, k)
            set_at!(scales, scale, k)
        end
    end
    return scales
end

function evened_scale(scale::T, column, row) where {T}
    factor = Core.power(T(2), ceil((Core.log(row) - Core.log(column)) / T(log(4)) - T(0.5)))
    # The ratio of any two scales has to stay in range.
    limit = Core.sqrt(floatmin(T))
    wanted = clamp(scale * factor, limit, inv(limit))
    total = column * (wanted / scale) + row * (scale / wanted)
    return ifelse((column > 0) & (row > 0) & (total < T(0.95) * (column + row)), wanted, scale)
end

cis(A::AbstractMatrix) = exp(im * A)
cos(A::AbstractMatrix) = eltype(A) <: Real ? real(cis(A)) : (cis(A) + cis(-A)) / 2
sin(A::AbstractMatrix) = eltype(A) <: Real ? imag(cis(A)) : (cis(A) - cis(-A)) / 2im
cosh(A::AbstractMatrix) = (exp(A) + exp(-A)) / 2
sinh(A::AbstractMatrix) = (exp(A) - exp(-A)) / 2
sincos(A::AbstractMatrix) = (sin(A), cos(A))
tan(A::AbstractMatrix) = function_value(dense(cos(A)) \ dense(sin(A)), A)
tanh(A::AbstractMatrix) = function_value(dense(cosh(A)) \ dense(sinh(A)), A)
sec(A::AbstractMatrix) = inv(cos(A))
csc(A::AbstractMatrix) = inv(sin(A))
cot(A::AbstractMatrix) = inv(tan(A))
sech(A::AbstractMatrix) = inv(cosh(A))
csch(A::AbstractMatrix) = inv(sinh(A))
coth(A::AbstractMatrix) = inv(tanh(A))
sind(A::AbstractMatrix) = sin(deg2rad.(A))
cosd(A::AbstractMatrix) = cos(deg2rad.(A))
tand(A::AbstractMatrix) = tan(deg2rad.(A))
^(x::Number, A::AbstractMatrix) = exp(x === ℯ ? A : log(x) * A)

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
