# What the special functions with parameters share.

# `f(arguments...)`, whose derivative along the last argument is `slope(value)`. Along the others,
# which are orders and shapes, it is NaN.
with_last_slope(f, slope, arguments...) = last_slope(underived(f, arguments...), slope, arguments...)

function last_slope(value, slope, arguments...)
    unknown(d) = map(_ -> ifelse(iszero(d), d, NaN), front(arguments))
    return ruled((y, d) -> (unknown(d)..., d * slope(y)), value, arguments...)
end

# `f` in `Float64`, with a result of the arguments' common type.
function all_in_float64(f, arguments...)
    parameters = map(Float64, front(arguments))
    return in_float64(x -> f(parameters..., x), last(promote(arguments...)))
end

in_complex64(f, z) = oftype(float(z), f(ComplexF64(z)))

needs_complex(name, x) = throw(DomainError(x, string("`", name, "` is not real there")))

# `x * exp(growth)`, where the second factor alone may be out of range.
grown(x, growth) = (half = exp(growth / 2); isinf(x) | iszero(x) ? x : x * half * half)

# A zero weight discards even an infinite term.
mixed_terms(a, x, b, y) = (iszero(a) ? 0.0 : a * x) + (iszero(b) ? 0.0 : b * y)

# The Taylor series of `(1 / gamma(1 + a) - 1) / a`, for `a` from -0.5 to 0.5.
const INVERSE_GAMMA = (0.5772156649015329, -0.6558780715202539, -0.04200263503409524,
    0.16653861138229148, -0.04219773455554433, -0.009621971527876973, 0.0072189432466631,
    -0.0011651675918590652, -0.00021524167411495098, 0.0001280502823881162, -2.013485478078824e-05,
    -1.2504934821426706e-06, 1.133027231981696e-06, -2.056338416977607e-07, 6.116095104481416e-09,
    5.002007644469223e-09, -1.18127457048702e-09, 1.0434267116911005e-10, 7.782263439905071e-12,
    -3.696805618642206e-12, 5.100370287454476e-13)

inverse_gamma_slope(a) = evalpoly(a, INVERSE_GAMMA)

# For a number whose square is in range.
plain_inverse(x) = x isa Real ? inv(x) : conj(x) / abs2(x)

# `start + a₁ / (b₁ + a₂ / (b₂ + …))`, where `terms(k)` is `(aₖ, bₖ)`, by Lentz's method.
function continued_fraction(terms, start)
    nonzero(x) = ifelse(iszero(x), oftype(x, 1e-150), x)
    value = above = nonzero(start)
    below, k, change = zero(value), 0, 1.0
    while (change > 1e-31) & (k < 1_000_000)
        a, b = terms(k += 1)
        above = nonzero(b + a * plain_inverse(above))
        below = plain_inverse(nonzero(b + a * below))
        value *= above * below
        change = abs2(above * below - 1)
    end
    return value
end

# The least float from 0 to `limit` that passes a test which all greater ones pass too. Halving the
# range of their bits always ends, and needs no first guess.
function least_passing(test, limit)
    low, high = -1, signed_bits(limit)
    while high - low > 1
        middle = low + (high - low) >> 1
        low, high = test(from_bits(Float64, middle)) ? (low, middle) : (middle, high)
    end
    return from_bits(Float64, high)
end
