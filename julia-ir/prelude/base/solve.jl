# Linear systems, which Julia solves without `using LinearAlgebra`.
#
# Each step of an elimination works on a whole matrix under a mask, so it is one device loop.

struct SingularException <: Exception
    info::Int
end
error_message(e::SingularException) = string("pivot ", e.info, " is zero, so there is no inverse")

# The type that division leads to.
field_type(types...) = (T = promote_type(types...); typeof(one(T) / one(T)))
in_field(A) = dense(field_type(eltype(A)), A)
as_columns(B) = Core.reshape(dense(B), (size(B, 1), size(B, 2)))
column_at(A, j) = tabulate(i -> at(A, i, j), (size(A, 1),))
row_at(A, i) = tabulate(j -> at(A, i, j), (size(A, 2),))
main_diagonal(A) = tabulate(k -> at(A, k, k), (shorter_side(A),))
identity_matrix(T, rows, columns=rows) = tabulate((i, j) -> T(i == j), (rows, columns))
conjugate_transpose(A) = tabulate((i, j) -> conj(at(A, j, i)), (size(A, 2), size(A, 1)))
exchanged(i, a, b) = ifelse(i == a, b, ifelse(i == b, a, i))

# `min` would forget a size that a type can name.
function shorter_side(A)
    rows, columns = size(A)
    Core.is_constant(rows - columns) || return min(rows, columns)
    return rows <= columns ? rows : columns
end

# Whether all elements are zero at the places that `is_outside(i, j)` picks.
is_zero_where(is_outside, A) =
    all(tabulate((i, j) -> !is_outside(i, j) | iszero(at(A, i, j)), size(A)))

# `all` for each of the tests in the tuple `tests(i, j)`, in one pass.
function holds_everywhere(tests, sizes)
    as_bits(passes) = fold_tuple((bits, passed) -> (bits << 1) | Int32(!passed), Int32(0), passes)
    failures = reduce(|, tabulate((i, j) -> as_bits(tests(i, j)), sizes); init=Int32(0))
    count = fieldcount(Core.result_type(tests, 1, 1))
    return ntuple(k -> iseven(failures >> (count - k)), count)
end

# The first `k` in `1:count` that passes the test, or 0.
function first_passing(test, count)
    found = minimum(tabulate(k -> ifelse(test(k), k, count + 1), (count,)); init=count + 1)
    return ifelse(found > count, 0, found)
end

first_zero_pivot(A) = first_passing(k -> iszero(at(A, k, k)), shorter_side(A))

function check_nonsingular(A)
    k = first_zero_pivot(A)
    k == 0 || throw(SingularException(k))
end

nonfinite_error() = argument_error("every entry has to be finite")
check_finite(A) = all(isfinite.(dense(A))) || nonfinite_error()

# Where the largest weight is, from position `start` on.
function heaviest_from(weights, start)
    T, count = eltype(weights), length(weights)
    largest = maximum(tabulate(i -> i < start ? zero(T) : at(weights, i), (count,)); init=zero(T))
    return first_passing(i -> (i >= start) & !(at(weights, i) < largest), count)
end

# `A \ B` for matrices of one element type, reading one triangle of `A`.
function substitute(A, B, is_lower, has_unit_diagonal)
    uses_lapack(B, size(A, 1)) && return lapack_substitute(A, B, is_lower, has_unit_diagonal)
    eltype(B) <: Union{Float32,Float64} &&
        return Core.triangular_solve(A, B, is_lower, has_unit_diagonal)
    return substitute_rows(A, B, is_lower, has_unit_diagonal)
end

function substitute_rows(A, B, is_lower, has_unit_diagonal)
    n = size(A, 1)
    for step in 1:n
        B = substitute_row(A, B, is_lower ? step : n + 1 - step, is_lower, has_unit_diagonal)
    end
    return B
end

function substitute_row(A, B, k, is_lower, has_unit_diagonal)
    solved = has_unit_diagonal ? row_at(B, k) : row_at(B, k) ./ at(A, k, k)
    return tabulate(size(B)) do i, j
        x, is_pending = at(B, i, j), is_lower ? i > k : i < k
        i == k ? at(solved, j) : is_pending ? x - at(A, i, k) * at(solved, j) : x
    end
end

pivot_weight(x) = x isa Real ? abs(x) : abs(real(x)) + abs(imag(x))

# Gaussian elimination: `A[order, :] == L * U`, with both in `factors`.
eliminate(A, may_exchange) = eliminate_by(A) do A
    may_exchange && uses_lapack(A) ? lapack_eliminate(A) : eliminate_rows(A, may_exchange)
end

function eliminate_by(method, A)
    needs_rule(A) || return method(A)
    (; factors, order, is_odd) = underived(method, A)
    return (; factors=with_elimination_rule(factors, picked_rows(A, order)), order, is_odd)
end

function eliminate_rows(A, may_exchange)
    eltype(A) <: Union{Float32,Float64} && shorter_side(A) > 4 * PANEL_WIDTH &&
        return eliminate_by_panels(A, may_exchange)
    return eliminate_columns(A, may_exchange, 0, shorter_side(A))
end

# The first `count` columns, whose pivots go below the first `skipped` rows.
function eliminate_columns(A, may_exchange, skipped, count)
    factors, order, is_odd = A, collect(axes(A, 1)), false
    for column in 1:count
        k = skipped + column
        p = may_exchange ? heaviest_from(pivot_weight.(column_at(factors, column)), k) : k
        factors = eliminate_column(factors, column, k, p)
        order = exchange_elements(order, k, p)
        is_odd ⊻= p != k
    end
    return (; factors, order, is_odd)
end

const PANEL_WIDTH = 16

# Most of the work becomes matrix products. Zeros fill the last panel.
function eliminate_by_panels(A, may_exchange)
    factors = leading_block(A, cld.(size(A), PANEL_WIDTH) .* PANEL_WIDTH)
    order, is_odd, steps = collect(axes(factors, 1)), false, shorter_side(A)
    for done in 0:PANEL_WIDTH:steps-1
        columns = tabulate((i, j) -> at(factors, i, done + j), (size(factors, 1), PANEL_WIDTH))
        panel = eliminate_columns(columns, may_exchange, done, min(PANEL_WIDTH, steps - done))
        factors = with_panel(picked_rows(factors, panel.order), panel.factors, done)
        order = picked_rows(order, panel.order)
        is_odd ⊻= panel.is_odd
    end
    return (; factors=leading_block(factors, size(A)), order=order[axes(A, 1)], is_odd)
end

function leading_block(A, sizes)
    block = zeros(eltype(A), sizes)
    rows, columns = axis.(min.(sizes, size(A)))
    block[rows, columns] = A[rows, columns]
    return block
end

picked_rows(A, rows) = tabulate((i, rest...) -> at(A, at(rows, i), rest...), size(A))

# Puts an eliminated panel after the first `done` columns, and takes its steps in the later ones.
function with_panel(A, panel, done)
    pivot_rows(B) = tabulate((i, j) -> at(B, done + i, j), (PANEL_WIDTH, size(B, 2)))
    upper = substitute(pivot_rows(panel), pivot_rows(A), true, true)
    taken, last = panel * upper, done + PANEL_WIDTH
    result = tabulate(size(A)) do i, j
        ifelse((i > last) & (j > last), at(A, i, j) - at(taken, i, j), at(A, i, j))
    end
    rows = tabulate((i, j) -> ifelse(j > last, at(upper, i, j), at(A, done + i, j)), size(upper))
    assign!(subarray(result, (done .+ axis(PANEL_WIDTH), axes(A, 2))), rows)
    assign!(subarray(result, (axes(A, 1), done .+ axis(PANEL_WIDTH))), panel)
    return result
end

function exchange_elements(v, a, b)
    first, second = at(v, a), at(v, b)
    return tabulate(i -> i == a ? second : i == b ? first : at(v, i), size(v))
end

function eliminate_column(A, column, k, p)
    pivot_row, displaced = row_at(A, p), row_at(A, k)
    pivot = at(A, p, column)
    scale = iszero(pivot) ? one(pivot) : inv(pivot)
    multipliers = exchange_elements(column_at(A, column), k, p) .* scale
    return tabulate(size(A)) do i, j
        x = i == k ? at(pivot_row, j) : i == p ? at(displaced, j) : at(A, i, j)
        multiplier = at(multipliers, i)
        (i <= k) | (j < column) ? x : j == column ? multiplier : x - multiplier * at(pivot_row, j)
    end
end

function solve_eliminated(factors, order, B)
    T = promote_type(eltype(factors), eltype(B))
    A, sides = dense(T, factors), tabulate((i, j) -> convert(T, at(B, at(order, i), j)), size(B))
    return substitute(A, substitute(A, sides, true, true), false, false)
end

# `A' \ B`, from the factors of `A`.
function solve_adjoint_eliminated(factors, order, B)
    T = promote_type(eltype(factors), eltype(B))
    A = dense(T, conjugate_transpose(factors))
    permuted = substitute(A, substitute(A, dense(T, B), true, false), false, true)
    return picked_rows(permuted, inverse_order(order))
end

function inverse_order(order)
    inverse = zero(order)
    Core.scatter!(nothing, inverse, collect(axes(order, 1)), order)
    return inverse
end

# Solving for its rows makes `inv(A) * A` close to the identity, and so `inv(A) * b` accurate.
function invert_eliminated(factors, order)
    uses_lapack(factors) && return lapack_invert(factors, order)
    unit = identity_matrix(eltype(factors), size(factors, 1))
    return conjugate_transpose(solve_adjoint_eliminated(factors, order, unit))
end

# A lower triangular matrix keeps its rows in place, so that a zero on its diagonal stays exact.
function eliminate_nonsingular(A)
    is_lower = is_zero_where(<, A)
    (; factors, order) = eliminate_by(A) do A
        uses_lapack(A) || return eliminate_rows(A, !is_lower)
        return is_lower ? eliminate_lower(A) : lapack_eliminate(A)
    end
    check_nonsingular(factors)
    return factors, order
end

function eliminate_lower(A)
    scales = map(x -> iszero(x) ? one(x) : inv(x), main_diagonal(A))
    factors = tabulate((i, j) -> i > j ? at(A, i, j) * at(scales, j) : at(A, i, j), size(A))
    return (; factors, order=collect(axes(A, 1)), is_odd=false)
end

has_finite_entries(A) = eltype(A) <: Integer || all(isfinite.(A))

# `dX = A \ (dB - dA * X)`.
function solve_square(given, sides)
    if solves_at_once(given, sides)
        found = lapack_solve(given, sides)
        found === nothing || return found
    end
    has_finite_entries(given) || return solve_nonfinite(given, sides)
    A = in_field(given)
    factors, order = eliminate_nonsingular(A)
    B = dense(promote_type(eltype(A), eltype(sides)), sides)
    back(X, X̄) = (B̄ = solve_adjoint_eliminated(factors, order, X̄); (-(B̄ * X'), B̄))
    return with_rule((_, B) -> solve_eliminated(factors, order, B), back, A, B)
end

# `dX = -X * dA * X`.
function invert_square(given)
    has_finite_entries(given) ||
        return solve_nonfinite(given, identity_matrix(field_type(eltype(given)), size(given, 1)))
    invert(A) = invert_eliminated(eliminate_nonsingular(A)...)
    return with_rule(invert, (X, X̄) -> (-(X' * X̄ * X'),), in_field(given))
end

# Julia accepts infinities and NaN only in a matrix that turns out to be triangular.
function solve_nonfinite(A, B)
    is_lower, T = is_zero_where(<, A), field_type(eltype(A), eltype(B))
    is_lower | is_zero_where(>, A) || check_finite(A)
    check_nonsingular(A)
    return substitute_rows(dense(T, A), collect(dense(T, B)), is_lower, false)
end

# `A \ B` for a `Matrix` of the right height. Structured matrices and factorisations extend it.
function left_divide(A, B)
    size(A, 1) == size(A, 2) && return solve_square(dense(A), B)
    # Least squares gives floats, which must not mix with the exact answer for a square.
    eltype(A) <: Union{Rational,Complex{<:Rational}} &&
        argument_error("least squares needs floats; use `float(A) \\ B`")
    return solve_rectangular(in_field(A), B)
end

function solve_system(A, B)
    size(A, 1) == size(B, 1) || dimension_mismatch(
        "A \\ B needs equal heights, but the sizes are ", size(A), " and ", size(B))
    X = Core.reshape(left_divide(A, as_columns(B)), (size(A, 2), tail(size(B))...))
    return wrap_like(X, backing(A), backing(B))
end

function solve_from_right(B, A)
    X = adjoint(A isa RowVector ? adjoint(A) \ adjoint(B) : solve_system(adjoint(A), adjoint(B)))
    return B isa RowVector ? X : copy(X)
end

\(A::AbstractMatrix, B::AbstractVecOrMat) = solve_system(A, B)
\(a::AbstractVector, B::AbstractVecOrMat) = vector_inverse(a) * B
/(B::AbstractVecOrMat, A::AbstractMatrix) = solve_from_right(B, A)
/(B::AbstractVecOrMat, a::AbstractVector) = B * vector_inverse(a)
/(x::Number, a::AbstractVector) = x * vector_inverse(a)

function vector_inverse(a)
    total = sum(abs2, a)
    return adjoint(map(x -> iszero(total) ? zero(x / one(total)) : x / total, a))
end

inv(A::AbstractMatrix) = (checksquare(A); wrap_like(invert_square(dense(A)), backing(A)))
