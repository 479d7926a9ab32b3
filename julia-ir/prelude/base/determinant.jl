# Determinants.

signed_product(factors, is_odd) = (x = prod(main_diagonal(factors)); ifelse(is_odd, -x, x))

function determinant(A)
    checksquare(A)
    B = dense(A)
    value = underived(determinant_value, B)
    return needs_rule(value) ? with_slopes_of(smooth_determinant(in_field(B)), value) : value
end

# The other entries of a triangular matrix do not count, even if they are not finite.
function determinant_value(A)
    T = field_type(eltype(A))
    is_lower, is_upper = holds_everywhere(size(A)) do i, j
        (i >= j) | iszero(at(A, i, j)), (i <= j) | iszero(at(A, i, j))
    end
    is_lower | is_upper && return convert(T, prod(main_diagonal(A)))
    (; factors, is_odd) = eliminate(in_field(A), true)
    return first_zero_pivot(factors) == 0 ? signed_product(factors, is_odd) : zero(T)
end

# `det([B C; D E]) == det(B) * det(E - D * (B \ C))`, with the second factor written out as a
# polynomial. It takes the smallest pivots, so that holds at a singular matrix too. If `B` is
# still singular, the rank is so low that all the derivatives that can be asked for are zero.
function smooth_determinant(A)
    T, n, width = eltype(A), size(A, 1), max(3, Core.derivative_order())
    steps = max(n - width, 0)
    (; factors, rows, columns, is_odd) = underived(eliminate_completely, A, steps)
    first_zero_pivot(block_of(factors, 0, 0, (steps, steps))) == 0 || return zero(T)
    ordered = tabulate((i, j) -> at(A, at(rows, i), at(columns, j)), size(A))
    B, rest = block_of(ordered, 0, 0, (steps, steps)), n - steps
    F = with_elimination_rule(block_of(factors, 0, 0, (steps, steps)), B)
    X = solve_eliminated(F, collect(axes(B, 1)), block_of(ordered, 0, steps, (steps, rest)))
    D, E = block_of(ordered, steps, 0, (rest, steps)), block_of(ordered, steps, steps, (rest, rest))
    S = E .- D * X
    entry(i, j) = max(i, j) <= rest ? at(S, i, j) : T(i == j)
    return signed_product(F, is_odd) * expanded_minor(entry, ntuple(identity, width))
end

# The first steps of an elimination whose pivot is the largest entry that is left.
function eliminate_completely(A, steps)
    factors, rows, columns, is_odd = A, collect(axes(A, 1)), collect(axes(A, 2)), false
    for k in 1:steps
        q = heaviest_from(column_peaks(factors, k), k)
        factors, columns = exchange_columns(factors, k, q), exchange_elements(columns, k, q)
        p = heaviest_from(pivot_weight.(column_at(factors, k)), k)
        factors, rows = eliminate_column(factors, k, k, p), exchange_elements(rows, k, p)
        is_odd ⊻= (p != k) ⊻ (q != k)
    end
    return (; factors, rows, columns, is_odd)
end

function column_peaks(A, start)
    weights = pivot_weight.(masked_by((i, _) -> i >= start, A))
    return vec(maximum(weights; dims=1, init=zero(eltype(weights))))
end

# The determinant of these rows and as many leading columns.
expanded_minor(entry, ::Tuple{}) = true

function expanded_minor(entry, rows::Tuple)
    count = length(rows)
    terms = ntuple(count) do k
        others = ntuple(i -> rows[i < k ? i : i + 1], count - 1)
        term = entry(rows[k], count) * expanded_minor(entry, others)
        iseven(k + count) ? term : -term
    end
    return +(terms...)
end
