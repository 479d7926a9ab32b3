# How the library gives a function a derivative of its own, in the place of its algorithm's.
#
# A rule holds at every order: its pullback is ordinary code, the result that it reads has the same
# rule, and so has whatever it calls. Outside a gradient, all of this compiles to nothing.

const FloatNumber = Union{HardwareFloat,Complex{<:HardwareFloat}}

needs_rule(arguments...) =
    Core.derivative_order() > 0 && all_of(x -> eltype(x) <: FloatNumber, arguments)

# `f(arguments...)`, for a rule to be put on.
function underived(f, arguments...)
    Core.derivative_order() > 0 || return f(arguments...)
    return Core.suspended(f, Core.detach(arguments)...)
end

# `back(result, cotangent)` gives a tuple with the cotangent of each argument.
function with_rule(f, back, arguments...)
    needs_rule(arguments...) || return f(arguments...)
    return ruled(back, underived(f, arguments...), arguments...)
end

# `value` is a number, an `Array`, or a tuple of those in one precision. Given a `direction` of the
# same form, `back` also gets the drift and the leak that `Core.library_rule` describes.
function ruled(back, value, arguments...; direction=nothing, takes_drift=true)
    needs_rule(arguments...) || return value
    function pullback(given...)
        cotangents = back(map(numbers -> unpacked(numbers, value), given)...)
        return float_parts(arguments), float_parts(map(as_cotangent_of, arguments, cotangents))
    end
    more = direction === nothing ? () : (packed(direction), takes_drift)
    numbers = in_every_lane(packed(Core.detach(value)), arguments)
    return unpacked(Core.library_rule(numbers, pullback, more...), value)
end

# Each lane of a broadcast needs its own cotangent, even if the value has folded to a constant. A
# test that never holds ties it to the arguments.
function in_every_lane(numbers, arguments)
    scalars = filter(x -> x isa Number, float_parts(Core.detach(arguments)))
    never = fold_tuple((found, x) -> found | (x < x), false, scalars)
    return map(x -> ifelse(never, oftype(x, NaN), x), numbers)
end

# `value`, with all the derivatives of `smooth`, whose own value is not computed.
with_slopes_of(smooth, value) = ruled((_, cotangent) -> (cotangent,), value, smooth)

# `x`, whose slope is NaN wherever it counts.
function without_slope(x, is_lost=true)
    spoiled(d) = ifelse(is_lost & !iszero(d), oftype(d, NaN), d)
    return ruled((_, cotangent) -> (map(spoiled, cotangent),), x, x)
end

function as_cotangent_of(x, cotangent)
    T = eltype(x)
    projected = T <: Real ? real(cotangent) : cotangent
    return x isa Number ? convert(T, projected) : dense(T, projected)
end

float_parts(x) = eltype(x) <: Real ? (x,) : (real(x), imag(x))
float_parts(items::Tuple) = fold_tuple((all, x) -> (all..., float_parts(x)...), (), items)

# A rule has one real value. As a column, it cannot be mistaken for a batch of them.
packed(x::Real) = x

function packed(x)
    flat(part) = part isa Number ? vect(part) : vec(part)
    numbers = vcat(map(flat, float_parts(x))...)
    return Core.reshape(numbers, (length(numbers), 1))
end

packed_length(x) = length(x) * (eltype(x) <: Real ? 1 : 2)
unpacked(x::Real, like) = x

function unpacked(column::Array, like, skipped=0)
    if like isa Tuple
        before(k) = fold_tuple(+, skipped, ntuple(i -> packed_length(like[i]), k - 1))
        return ntuple(k -> unpacked(column, like[k], before(k)), length(like))
    end
    part(start) = like isa Number ? at(column, start + 1, 1) :
                  Core.reshape(tabulate(k -> at(column, start + k, 1), (length(like),)), size(like))
    eltype(like) <: Real && return part(skipped)
    return complex.(part(skipped), part(skipped + length(like)))
end

# Rules of the factorisations that Base itself uses. A bar marks a cotangent.

masked_by(is_kept, A) = tabulate((i, j) -> is_kept(i, j) ? at(A, i, j) : zero(eltype(A)), size(A))
block_of(A, down, across, sizes) = tabulate((i, j) -> at(A, down + i, across + j), sizes)

# `B / U'`, reading the upper triangle of `U`.
over_adjoint(B, U) = conjugate_transpose(substitute(U, conjugate_transpose(B), false, false))

# `factors` holds `L` and `U`, with `A == L * U`.
with_elimination_rule(factors, A) = ruled((F, F̄) -> (elimination_pullback(F, F̄),), factors, A)

# With `Ω = tril(L \ dA / U, -1)`, `dL = L * Ω` and `dU = L \ dA - Ω * U`. The rows of a tall `L`
# that lie below the square are those of `A / U`.
function elimination_pullback(F, F̄)
    T, (rows, columns), steps = eltype(F), size(F), shorter_side(F)
    square(B) = block_of(B, 0, 0, (steps, steps))
    upper(B) = masked_by(<=, block_of(B, 0, 0, (steps, columns)))
    lower_rows(B) = block_of(B, steps, 0, (rows - steps, steps))
    widened(B) = leading_block(B, (steps, columns))
    # Nothing is divided by a last pivot that has no rows below it, so that may be zero.
    pivots = tabulate((i, j) -> (i == rows) & (j == rows) ? one(T) : at(F, i, j), (steps, steps))
    L = tabulate((i, j) -> i > j ? at(F, i, j) : T(i == j), (steps, steps))
    below = over_adjoint(lower_rows(F̄), pivots)
    Ū = upper(F̄) .- upper(widened(lower_rows(F)' * below))
    Ω̄ = masked_by(>, L' * masked_by(>, square(F̄)) .- Ū * upper(F)')
    top = substitute(conjugate_transpose(L), Ū .+ widened(over_adjoint(Ω̄, pivots)), false, true)
    return tabulate((i, j) -> i <= steps ? at(top, i, j) : at(below, i - steps, j), size(F))
end

# For a thin `Q` and `X = Q' * dA / R`, `Q' * dQ` is the skew `Ω` that agrees with `X` below the
# diagonal, and `dR = Q' * dA - Ω * R`. The rest of `dQ` is `(I - Q * Q') * dA / R`.
function qr_pullback((Q, R), (Q̄, R̄))
    T, (rows, steps) = eltype(Q), size(Q)
    within = Q' * Q̄
    P = within .- R̄ * R'
    Ω̄ = tabulate(size(P)) do i, j
        skew = at(P, i, j) - conj(at(P, j, i))
        i > j ? skew : i == j ? skew / 2 : zero(T)
    end
    # A column that depends on the earlier ones has no direction, though rounding gives it one.
    noise = rows * eps(real(T)) .* sum(abs, Core.detach(R); dims=1)
    pivots = tabulate((steps, steps)) do i, j
        is_unused = T <: Real && (i == rows) & (j == rows)
        is_noise = (i == j) & (abs(at(R, i, j)) <= at(noise, 1, j))
        is_unused ? one(T) : is_noise ? T(NaN) : at(R, i, j)
    end
    turned = rows > steps ? Q * (Ω̄ .- within) .+ Q̄ : Q * Ω̄
    return (Q * R̄ .+ leading_block(over_adjoint(turned, pivots), (rows, size(R, 2))),)
end

# At constant rank, `dP = -P * dA * P + P * P' * dA' * (I - A * P) + (I - P * A) * dA' * P' * P`.
function with_pseudoinverse_rule(P, A)
    return ruled(P, A) do P, P̄
        size(A, 1) >= size(A, 2) && return (tall_pseudoinverse_pullback(A, P, P̄),)
        turned = tall_pseudoinverse_pullback(map(conjugate_transpose, (A, P, P̄))...)
        return (conjugate_transpose(turned),)
    end
end

function tall_pseudoinverse_pullback(A, P, P̄)
    # The second projection removes the rounding errors of the first.
    residual(B) = B .- A * (P * B)
    across = P * P̄'
    inner = across .- across * (P * A) .- P̄ * P'
    return P' * inner .+ residual(residual(P̄' * (P * P')))
end
