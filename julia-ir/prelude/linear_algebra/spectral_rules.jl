# The derivatives of eigenvalues, singular values and their vectors. A bar marks a cotangent.
#
# Vectors turn into each other at a rate that is divided by the gap between their values. Where
# what is computed from them is smooth, the numerator vanishes with the gap. L'Hôpital's rule then
# gives the quotient, from the *drift* of the numerator as the close values are drawn apart.

skew_part(A) = tabulate((i, j) -> (at(A, i, j) - conj(at(A, j, i))) / 2, size(A))
column_norms(A) = vec(Core.sqrt.(sum(abs2, Core.detach(A); dims=1)))
with_diagonal(A, v) = tabulate((i, j) -> i == j ? at(A, i, j) + at(v, i) : at(A, i, j), size(A))

# The gap that rounding can open between equal values, relative to their size.
rounding_gap(values) = 8 * eps(eltype(values)) * sqrt(eltype(values)(length(values)))

# Under this gap, a quotient may have lost half its digits.
close_gap(values) = sqrt(eps(eltype(values))) * max(largest_of(abs.(values)), 1)

# Another speed for each of the sorted values that is close to a neighbour, or to `floor`.
function parting_speeds(values, floor=NaN)
    T, count, limit = eltype(values), length(values), close_gap(values)
    return tabulate((count,)) do k
        is_near(other) = abs(at(values, k) - other) <= limit
        is_close = is_near(floor) | (k > 1 && is_near(at(values, k - 1))) |
                   (k < count && is_near(at(values, k + 1)))
        ifelse(is_close, T(k), zero(T))
    end
end

# What the quotients of one pullback share. A column's weight is the size of its cotangent.
function spectral_scales(values, speeds, weights, leak_weights, values_cotangent)
    plain = Core.detach(values)
    is_used = .!(iszero.(weights) .& iszero.(values_cotangent))
    return (; values, speeds, weights, leak_weights, is_used, largest=largest_of(abs.(plain)),
        rounding=rounding_gap(plain), close=close_gap(plain))
end

# Divides entry `(i, j)` by `values[j] + sign * values[i]`. `numerators` has the matrix, its drift
# and its leak. A limit has no slope of its own, which matters only if the vectors are used.
function gap_quotients((numerator, drift, leak), scales, sign, has_diagonal, are_vectors_used)
    (; values, speeds, weights, leak_weights, is_used, largest, rounding, close) = scales
    T, half_digits = eltype(numerator), sqrt(eps(eltype(values)))
    rates = without_slope(drift, are_vectors_used)
    return tabulate(size(numerator)) do i, j
        k = sign == 0 ? j : i
        signed(v) = at(v, j) + sign * at(v, k)
        both(v) = at(v, j) + at(v, k)
        x, gap, weight = at(numerator, i, j), signed(values), both(weights)
        is_tie = abs(gap) <= rounding * largest
        is_drowned = (abs(gap) <= close) & (abs(x) < half_digits * weight)
        is_leaky = (at(is_used, j) | at(is_used, k)) &
                   !(abs(at(leak, i, j)) <= half_digits * both(leak_weights))
        speed = signed(speeds)
        limit = at(rates, i, j) / ifelse(iszero(speed), one(speed), speed)
        agrees = abs(x - gap * limit) <= ifelse(is_tie, half_digits, rounding) * weight
        has_gap = abs(gap) > rounding * abs(at(values, j))
        quotient = has_gap ? x / gap : T(NaN)
        is_limit = (is_tie | is_drowned) & agrees & !is_leaky
        (i == j) & !has_diagonal ? zero(T) : is_limit ? limit : quotient
    end
end

# Gives `usage` a cotangent if `x` has one, which tells a rule whether its vectors are used at all.
noting_use(x, usage) =
    Core.derivative_order() < 2 ? x : ruled((_, x̄) -> (x̄, one(usage)), x, x, usage)

# For a Hermitian `A`, with `X = V' * dA * V`: `dλ = diag(X)`, and `V' * dV` is `X` over the gaps.
function with_eigen_rule((values, vectors), A)
    needs_rule(A) || return values, vectors
    speeds, unused = parting_speeds(values), zero(eltype(values))
    direction = (speeds, zero(vectors), unused)
    back((λ, V, usage), cotangents...) =
        (eigen_pullback(λ, noting_use(V, usage), speeds, cotangents),)
    λ, V, usage = ruled(back, (values, vectors, unused), A; direction)
    return λ, noting_use(V, usage)
end

function eigen_pullback(λ, V, speeds, cotangents)
    λ̄, V̄, uses = cotangents[1]
    scales = spectral_scales(λ, speeds, column_norms(V̄), column_norms(cotangents[3][2]), λ̄)
    turns = map(cotangent -> skew_part(V' * cotangent[2]), cotangents)
    return V * with_diagonal(gap_quotients(turns, scales, -1, false, uses != 0), λ̄) * V'
end

# For a tall `A`, with `X = U' * dA * V`: `dS = real(diag(X))`. `U' * dU + V' * dV` is `X + X'` over
# the gaps, and their difference is `X - X'` over the sums. The rest of `dU` is
# `(I - U * U') * dA * V / S`.
function with_svd_rule((left, values, right), A)
    needs_rule(A) || return left, values, right
    speeds, unused = parting_speeds(values, 0), zero(eltype(values))
    direction = (zero(left), speeds, zero(right), unused)
    back((U, S, V, usage), cotangents...) =
        (svd_pullback(noting_use(U, usage), S, noting_use(V, usage), speeds, cotangents),)
    U, S, V, usage = ruled(back, (left, values, right, unused), A; direction)
    return noting_use(U, usage), S, noting_use(V, usage)
end

function svd_pullback(U, S, V, speeds, cotangents)
    weights((Ū, _, V̄)) = column_norms(Ū) .+ column_norms(V̄)
    S̄, is_used = cotangents[1][2], cotangents[1][4] != 0
    scales = spectral_scales(S, speeds, weights(cotangents[1]), weights(cotangents[3]), S̄)
    within = map(cotangent -> U' * cotangent[1], cotangents)
    lefts, rights = map(skew_part, within), map(c -> skew_part(V' * c[3]), cotangents)
    core = gap_quotients(map(+, lefts, rights), scales, -1, false, is_used) .+
           gap_quotients(map(-, lefts, rights), scales, 1, eltype(U) <: Complex, is_used)
    turned = U * with_diagonal(core, S̄)
    size(U, 1) == size(U, 2) && return turned * V'
    outside = map((cotangent, part) -> cotangent[1] .- U * part, cotangents, within)
    return (turned .+ gap_quotients(outside, scales, 0, true, is_used)) * V'
end

# The values alone, which need no quotient until a second derivative.
function values_between(U, values, V, A)
    Core.derivative_order() == 1 || return values
    back(_, cotangent) = (U * (cotangent .* V'),)
    return ruled(back, values, A; direction=parting_speeds(Core.detach(values)), takes_drift=false)
end

# `(f(a) - f(b)) / (a - b)` for each pair of values. Within a fraction of `reach(a, b)`, over which
# `f` changes its course, that is the mean of `slope` by Gauss's three points.
function divided_differences(f, slope, reach, values)
    T, heights = eltype(values), f.(values)
    fraction, node = T(Float64(eps(T))^(1 / 7)), T(sqrt(0.15))
    return tabulate((length(values), length(values))) do i, j
        a, b = at(values, i), at(values, j)
        abs(a - b) > fraction * reach(a, b) && return (at(heights, i) - at(heights, j)) / (a - b)
        middle, offset = (a + b) / 2, node * (a - b)
        (5 * slope(middle - offset) + 8 * slope(middle) + 5 * slope(middle + offset)) / 18
    end
end

# For any `A == X * Diagonal(λ) / X`, with `Y = X \ dA * X`: `dλ = diag(Y)`, and `X \ dX` is `Y`
# over the gaps. A defective matrix has no such `X`, and equal values have no second derivative.
function with_spectrum_rule(values, vectors, A)
    T = eltype(vectors)
    half_digits = sqrt(eps(real(T)))
    function transformed_back(Ȳ, X)
        (; factors, order) = eliminate(X, true)
        inverse = invert_eliminated(factors, order)
        is_defective = !all(8 * half_digits .* abs.(inverse) .< 1)
        return (inverse' * (Ȳ * X') .* ifelse(is_defective, T(NaN), one(T)),)
    end
    _, X = ruled((values, vectors), A) do (λ, X), (λ̄, X̄)
        turns, noise = X' * X̄, half_digits * largest_of(abs.(values))
        Ȳ = tabulate(size(turns)) do i, j
            gap = conj(at(λ, j) - at(λ, i))
            i == j ? T(at(λ̄, i)) : abs(gap) > noise ? at(turns, i, j) / gap : T(NaN)
        end
        return transformed_back(Ȳ, X)
    end
    return ruled((_, λ̄) -> transformed_back(Diagonal(λ̄), X), values, A), X
end
