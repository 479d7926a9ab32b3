# Airy's functions of a real argument: a series near zero, and Bessel's functions further out.

# The value and the slope at zero.
const AI_START = (0.3550280538878172, -0.2588194037928068)
const BI_START = (0.6149266274460007, 0.4482883573538264)

# The solution of `y″ = x * y` with this start, or its slope.
function airy_series((value, slope), x, is_slope)
    even, odd = value, slope * x
    total = is_slope ? slope : even + odd
    for k in 3:3:30
        steeper = x * x * (even / (k - 1) + odd / k)
        even, odd = even * x^3 / (k * (k - 1)), odd * x^3 / (k * (k + 1))
        total += is_slope ? steeper : even + odd
    end
    return total
end

airy_exponent(x) = x > 0 ? 2x * sqrt(x) / 3 : 0.0

# `Ai` and `Bi`, or their slopes. If `is_scaled`, they lack their exponential factors.
function airy_pair(x, is_slope, is_scaled)
    if abs(x) <= 1
        scale = is_scaled ? exp(airy_exponent(x)) : 1.0
        ai, bi = airy_series(AI_START, x, is_slope), airy_series(BI_START, x, is_slope)
        return ai * scale, bi / scale
    end
    isinf(x) & (x > 0) & !is_scaled && return 0.0, Inf
    ν, ζ, factor = is_slope ? 2 / 3 : 1 / 3, airy_exponent(abs(x)), is_slope ? abs(x) : sqrt(abs(x))
    sign, root = is_slope ? -1 : 1, sqrt(3.0)
    if x < 0
        j, y = positive_cylinder_pair(ν, ζ)
        return factor / 2 * (j - sign * y / root), -factor / 2 * (sign * j / root + y)
    end
    i, k = modified_pair(ν, ζ, is_scaled)
    mirror = is_scaled ? k * exp(-2ζ) : k
    return sign * factor / (π * root) * k, factor * (2i / root + mirror / π)
end

airyai(x::Float64) = with_slope(x -> airy_pair(x, false, false)[1], (x, _) -> airyaiprime(x), x)
airybi(x::Float64) = with_slope(x -> airy_pair(x, false, false)[2], (x, _) -> airybiprime(x), x)
airyaiprime(x::Float64) = with_slope(x -> airy_pair(x, true, false)[1], (x, _) -> x * airyai(x), x)
airybiprime(x::Float64) = with_slope(x -> airy_pair(x, true, false)[2], (x, _) -> x * airybi(x), x)

scaled_ai(name, x, is_slope) = x < 0 ? needs_complex(name, x) : airy_pair(x, is_slope, true)[1]
exponent_slope(x) = x > 0 ? sqrt(x) : 0.0

airyaix(x::Float64) = with_slope(x -> scaled_ai("airyaix", x, false),
    (x, y) -> airyaiprimex(x) + exponent_slope(x) * y, x)
airyaiprimex(x::Float64) = with_slope(x -> scaled_ai("airyaiprimex", x, true),
    (x, y) -> x * airyaix(x) + exponent_slope(x) * y, x)
airybix(x::Float64) = with_slope(x -> airy_pair(x, false, true)[2],
    (x, y) -> airybiprimex(x) - exponent_slope(x) * y, x)
airybiprimex(x::Float64) = with_slope(x -> airy_pair(x, true, true)[2],
    (x, y) -> x * airybix(x) - exponent_slope(x) * y, x)

airyai(x::Real) = in_float64(airyai, x)
airybi(x::Real) = in_float64(airybi, x)
airyaiprime(x::Real) = in_float64(airyaiprime, x)
airybiprime(x::Real) = in_float64(airybiprime, x)
airyaix(x::Real) = in_float64(airyaix, x)
airybix(x::Real) = in_float64(airybix, x)
airyaiprimex(x::Real) = in_float64(airyaiprimex, x)
airybiprimex(x::Real) = in_float64(airybiprimex, x)
