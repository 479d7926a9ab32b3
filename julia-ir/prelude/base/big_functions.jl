# The elementary functions and the constants, as `BigFloat`s.

through_float(f, x::BigReal) = big_function(f, float(x))

big_function(f, x) = no_method(f, x)
big_function(::typeof(sqrt), x) = real_result(:sqrt, x)
big_function(::typeof(cbrt), x) = big_float(:cbrt, x)
big_function(::typeof(exp), x) = big_float(:exp, x)
big_function(::typeof(expm1), x) = big_float(:expm1, x)
big_function(::typeof(exp2), x) = 2^x
big_function(::typeof(exp10), x) = 10^x
big_function(::typeof(log), x) = real_result(:log, x)
big_function(::typeof(log1p), x) = real_result(:log1p, x)
big_function(::typeof(log2), x) = real_result(:log2, x)
big_function(::typeof(log10), x) = real_result(:log10, x)
big_function(::typeof(sin), x) = real_result(:sin, x)
big_function(::typeof(cos), x) = real_result(:cos, x)
big_function(::typeof(tan), x) = real_result(:tan, x)
big_function(::typeof(asin), x) = real_result(:asin, x)
big_function(::typeof(acos), x) = real_result(:acos, x)
big_function(::typeof(atan), x) = big_angle(x, one(x))
big_function(::typeof(sinh), x) = big_float(:sinh, x)
big_function(::typeof(cosh), x) = big_float(:cosh, x)
big_function(::typeof(tanh), x) = big_float(:tanh, x)
big_function(::typeof(asinh), x) = big_float(:asinh, x)
big_function(::typeof(acosh), x) = real_result(:acosh, x)
big_function(::typeof(atanh), x) = real_result(:atanh, x)

function real_result(name, x)
    y = big_float(name, x)
    isnan(y) & !isnan(x) && throw(DomainError(x, string("`", name, "` has no real value there")))
    return y
end

function scaled_length(sides::Tuple{BigFloat,Vararg{BigFloat}})
    length(sides) == 2 && return big_float(:hypot, sides...)
    return fold_tuple(|, false, map(isinf, sides)) ? BigFloat(Inf) : sqrt(+(map(abs2, sides)...))
end

# Angles.

function big_angle(y, x)
    is_endless = (isinf(x) | isinf(y)) & !isnan(x) & !isnan(y)
    direction(side) = is_endless ? copysign(BigFloat(isinf(side)), side) : side
    return big_float(:atan, direction(y), direction(x))
end

sinpi(x::BigReal) = real_result(:sinpi, float(x))
cospi(x::BigReal) = real_result(:cospi, float(x))
tanpi(x::BigReal) = real_result(:tanpi, float(x))
sincospi(x::BigReal) = (sinpi(x), cospi(x))

function sincosd(x::BigReal)
    within = rem(finite_angle(float(x)), 360)
    return sincospi(rounded_big(:float_divide, 2 * current_precision() + 64, 0, within, 180))
end

sinc(x::BigFloat) = iszero(x) ? one(x) : isinf(x) ? zero(x) : sinpi(x) / (π * x)

# Its two terms cancel in twice as many bits as `x` is small.
function cosc(x::BigReal)
    y = float(x)
    has_exponent(y) || return isnan(y) ? y : zero(y)
    bits = current_precision() + 64 - 2 * min(binary_exponent(y), 0)
    return BigFloat(setprecision(() -> (cospi(y) - sinc(y)) / y, bits))
end

rem2pi(x::BigReal, mode::RoundingMode) = rem(float(x), 2 * BigFloat(π), mode)

# Constants.

nearest_big(x::Irrational, bits, mode) =
    rounded_big(:float, bits, mode, setprecision(() -> series_of(x), bits + 64))
nearest_big(::Irrational{:π}, bits, mode) = rounded_big(:pi, bits, mode)
nearest_big(::Irrational{:ℯ}, bits, mode) = rounded_big(:exp, bits, mode, 1)

series_of(::Irrational{:φ}) = (1 + sqrt(big(5))) / 2

# Brent and McMillan's quotient of two sums, which is off by about `exp(-4n)`.
function series_of(::Irrational{:γ})
    n = current_precision() ÷ 5 + 1
    term, weight = -log(big(n)), big(1.0)
    terms, weights = term, weight
    for k in 1:4n
        weight = weight * n^2 / k^2
        term = (term * n^2 / k + weight) / k
        terms, weights = terms + term, weights + weight
    end
    return terms / weights
end

# Ramanujan's series, which gains two bits with each term.
function series_of(::Irrational{:catalan})
    total, weight = big(1.0), big(1.0)
    for k in 1:current_precision()÷2
        weight = weight * k / (4k - 2)
        total += weight / (2k + 1)^2
    end
    return (π * log(2 + sqrt(big(3))) + 3total) / 8
end

# No fraction equals a constant, so enough of its bits tell the two apart.
function is_below_constant(x::BigReal, constant)
    bits = 64 + (x isa BigFloat ? x.precision : 2 * bit_length(denominator(x)))
    while true
        x <= nearest_big(constant, bits, mode_number(RoundDown)) && return true
        x < nearest_big(constant, bits, mode_number(RoundUp)) || return false
        bits *= 2
    end
end
