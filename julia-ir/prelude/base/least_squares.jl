# Householder's QR factorisation, and the least-squares solution of smallest norm.

# The 2-norm of an `Array` of numbers. Its slope at zero is zero. A smooth function of it has a
# curvature there all the same, which is the limit of the cotangent over the norm.
function euclidean_norm(A)
    Core.derivative_order() > 1 && needs_rule(A) || return root_of_squares(A)
    value = underived(root_of_squares, A)
    return ruled(value, A; direction=oftype(value, iszero(value))) do magnitude, cotangent, drift, _
        iszero(magnitude) || return (A ./ magnitude .* cotangent,)
        curvature = ifelse(iszero(cotangent), drift, zero(drift))
        is_known = isfinite(curvature)
        return (without_slope(A .* ifelse(is_known, curvature, zero(drift)), !is_known),)
    end
end

function root_of_squares(A)
    T = float(real(eltype(A)))
    total = sum(x -> abs2(float(x)), A; init=zero(T))
    (floatmin(T) / eps(T) < total) & isfinite(total) && return unchecked_sqrt(total)
    largest = maximum(x -> abs(float(x)), A; init=zero(T))
    iszero(largest) && return zero(T)
    isfinite(largest) || return largest
    return largest * unchecked_sqrt(sum(x -> abs2(x / largest), A; init=zero(T)))
end

# `I - τ * v * v'`, whose adjoint takes `column[k:end]` to `(β, 0, ...)`, with LAPACK's signs.
# As there, a column that has that form already is left alone.
function reflector(column, k)
    T, head = eltype(column), at(column, k)
    from(start) = tabulate(i -> i < start ? zero(T) : at(column, i), size(column))
    magnitude = euclidean_norm(from(k))
    reflects = !(iszero(from(k + 1)) & iszero(imag(head)))
    β = reflects ? T(signbit(real(head)) ? magnitude : -magnitude) : head
    τ, divisor = reflects ? ((β - head) / β, head - β) : (zero(T), one(T))
    v = tabulate(i -> i < k ? zero(T) : i == k ? one(T) : at(column, i) / divisor, size(column))
    return v, τ, β
end

function reflected(B, v, τ)
    weights = multiply(adjoint(v), B)
    return tabulate((i, j) -> at(B, i, j) - τ * at(v, i) * at(weights, 1, j), size(B))
end

function heaviest_column(A, k)
    squares = tabulate((i, j) -> abs2(i < k ? zero(eltype(A)) : at(A, i, j)), size(A))
    return heaviest_from(vec(sum(squares; dims=1)), k)
end

function with_column(A, k, column)
    return tabulate((i, j) -> j == k ? at(column, i) : at(A, i, j), size(A))
end

exchange_columns(A, a, b) = with_column(with_column(A, a, column_at(A, b)), b, column_at(A, a))

function reduce_column(A, k, v, τ, β)
    B = reflected(A, v, conj(τ))
    return tabulate(size(A)) do i, j
        (i < k) | (j < k) ? at(A, i, j) : j > k ? at(B, i, j) : i == k ? β : at(v, i)
    end
end

# `A[:, order] == Q * R`. `factors` holds `R`, and below it the vectors of the reflectors. `Q` is
# their product, with its leading columns multiplied by `signs` if there are any.
function householder(A, may_exchange)
    needs_rule(A) || return reflect_columns(A, may_exchange)
    return with_householder_rule(underived(reflect_columns, A, may_exchange), A)
end

function reflect_columns(A, may_exchange)
    uses_lapack(A) && return lapack_reflect(A, may_exchange)
    factors, order, scales = A, collect(axes(A, 2)), zeros(eltype(A), shorter_side(A))
    for k in 1:shorter_side(A)
        if may_exchange
            p = heaviest_column(factors, k)
            factors, order = exchange_columns(factors, k, p), exchange_elements(order, k, p)
        end
        v, τ, β = reflector(column_at(factors, k), k)
        factors = reduce_column(factors, k, v, τ, β)
        set_at!(scales, τ, k)
    end
    return (; factors, scales, signs=nothing, order)
end

# The reflectors follow from the thin `Q`: their vectors are the `L` of `I - Q == L * U`, and their
# scales are its pivots. One that was skipped would be made at any matrix nearby, so here it is
# made too, and a sign undoes it.
function with_householder_rule(F, A)
    T, (rows, steps) = eltype(A), (size(A, 1), length(F.scales))
    ordered = tabulate((i, j) -> at(A, i, at(F.order, j)), size(A))
    Q, R = ruled(qr_pullback, (underived(thin_factor, F), triangular_factor(F)), ordered)
    signs = map(τ -> ifelse(iszero(τ), -one(real(T)), one(real(T))), F.scales)
    gap = tabulate((i, j) -> T(i == j) - at(Q, i, j) * at(signs, j), (rows, steps))
    square(B) = block_of(B, 0, 0, (steps, steps))
    U = underived(substitute, square(F.factors), square(gap), true, true)
    pivot(k) = at(signs, k) < 0 ? T(2) : at(F.scales, k)
    known(i, j) = i > j ? at(F.factors, i, j) : i == j ? pivot(i) : at(U, i, j)
    eliminated = with_elimination_rule(tabulate(known, (rows, steps)), gap)
    factors = tabulate((i, j) -> i > j ? at(eliminated, i, j) : at(R, i, j), size(A))
    return (; factors, scales=main_diagonal(eliminated), signs, order=F.order)
end

triangular_factor(F) = masked_by(<=, leading_rows(F.factors, length(F.scales)))

thin_factor(F) = apply_reflectors(
    F, identity_matrix(eltype(F.factors), size(F.factors, 1), length(F.scales)), false)

# `Q * B`, or `Q' * B`.
function apply_reflectors(F, B, is_adjoint)
    T, steps = eltype(F.factors), length(F.scales)
    vector(k) = tabulate(i -> i > k ? at(F.factors, i, k) : T(i == k), (size(F.factors, 1),))
    signed(X) = F.signs === nothing ? X :
                tabulate((i, j) -> i <= steps ? at(F.signs, i) * at(X, i, j) : at(X, i, j), size(X))
    result = collect(dense(promote_type(T, eltype(B)), is_adjoint ? B : signed(B)))
    if eltype(result) === T && uses_lapack(result, steps)
        result = lapack_apply_reflectors(F, result, is_adjoint)
    else
        for step in 1:steps
            k = is_adjoint ? step : steps + 1 - step
            τ = at(F.scales, k)
            result = reflected(result, vector(k), is_adjoint ? conj(τ) : τ)
        end
    end
    return is_adjoint ? signed(result) : result
end

# The first `kept` rows of `B`, and then zeros up to `rows`.
function leading_rows(B, rows, kept=size(B, 1))
    return tabulate((i, j) -> i <= kept ? at(B, i, j) : zero(eltype(B)), (rows, size(B, 2)))
end

# How many rows of a pivoted `R` stand out from rounding errors.
function numerical_rank(R)
    isempty(R) && return 0
    tolerance = shorter_side(R) * eps(real(eltype(R))) * euclidean_norm(row_at(R, 1))
    return count(x -> !(abs(x) <= tolerance), main_diagonal(R))
end

least_squares(F, B) = smallest_solution(F, apply_reflectors(F, B, true))

# From `Q' * B`. A second factorisation, of the rows of `R` that count, makes the norm smallest.
function smallest_solution(F, turned)
    R = triangular_factor(F)
    (steps, columns), rank = size(R), numerical_rank(R)
    T, sides = eltype(turned), leading_rows(turned, steps, rank)
    G = householder(conjugate_transpose(leading_rows(R, steps, rank)), false)
    entry(i, j) = max(i, j) <= rank ? T(conj(at(G.factors, j, i))) : T(i == j)
    solved = substitute(tabulate(entry, (steps, steps)), sides, true, false)
    permuted = apply_reflectors(G, leading_rows(solved, columns), false)
    return picked_rows(permuted, inverse_order(F.order))
end

function solve_rectangular(A, B)
    needs_rule(A) || return least_squares(householder(A, true), B)
    F = underived(householder, A, true)
    P = underived(F -> smallest_solution(F, conjugate_transpose(thin_factor(F))), F)
    return with_slopes_of(with_pseudoinverse_rule(P, A) * B, underived(least_squares, F, B))
end
