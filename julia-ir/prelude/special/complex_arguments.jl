# The error and gamma functions off the real axis, and the real functions that come from those.

# The trapezoidal rule with the residue of its pole, on the nodes that lie further from `z`.
function upper_faddeeva(z)
    abs2(z) > 1e16 && return times_i(inv(z)) / sqrt(π)
    is_midway = abs(rem(2z.re, 1.0, RoundNearest)) < 0.25
    total = is_midway ? zero(z) : inv(2z)
    for k in 1:13
        node = (k - is_midway / 2) / 2
        total += exp(-node * node) * z / ((z - node) * (z + node))
    end
    turn = cispi(4z)
    pole = z.im < 2π ? 2 * exp(-z * z) * turn / (turn + ifelse(is_midway, 1, -1)) : zero(z)
    return times_i(total) / π + pole
end

faddeeva_value(z) = (w = upper_faddeeva(flipsign(z, z.im)); signbit(z.im) ? 2 * exp(-z * z) - w : w)
faddeeva(z::ComplexF64) = holomorphic(faddeeva_value, (z, w) -> 2im / sqrt(π) - 2z * w, z)
faddeeva(z::Number) = in_complex64(faddeeva, complex(z))

erfcx(z::Complex) = faddeeva(times_i(float(z)))

function erfc(z::Complex)
    w = flipsign(float(z), z.re)
    tail = exp(-w * w) * erfcx(w)
    return signbit(z.re) ? 2 - tail : tail
end

function erf(z::Complex)
    w = float(z)
    abs2(w) < 0.25 || return 1 - erfc(w)
    series = ntuple(k -> oftype(w.re, 2 / sqrt(π) / (factorial(k - 1) * (2k - 1))), 13)
    return w * evalpoly(-w * w, series)
end

erfi(z::Complex) = over_i(erf(times_i(float(z))))
dawson(z::Complex) = (w = float(z); oftype(w, sqrt(π) / 2 * exp(-w * w) * erfi(w)))

dawson(x::Float64) = with_slope(
    x -> sqrt(π) / 2 * upper_faddeeva(Complex(x, 0.0)).im, (x, y) -> 1 - 2x * y, x)
erfi(x::Float64) = with_slope(x -> isinf(x) ? x : 2 / sqrt(π) * dawson(x) * exp_of_square(x, 1.0),
    (x, _) -> 2 / sqrt(π) * exp(x * x), x)
dawson(x::Real) = in_float64(dawson, x)
erfi(x::Real) = in_float64(erfi, x)

logerfcx(x::Real) = x < 0 ? x * x + logerfc(x) : log(erfcx(x))

function logerf(x::Real, y::Real)
    low, high = map(float, y < -1 ? promote(-y, -x) : promote(x, y))
    low > 1 || return log(erf(low, high))
    return logerfc(low) + log(-expm1(logerfc(high) - logerfc(low)))
end

# Gamma functions. Stirling's series is smooth, so it gives the derivatives too.

function right_loggamma(z)
    y, skipped = z + 10, zero(z)
    for k in 0:9
        skipped += log(z + k)
    end
    return (y - 0.5) * log(y) - y + log(2π) / 2 + stirling_remainder(y) - skipped
end

function loggamma(z::ComplexF64)
    z.re < 0 || return right_loggamma(z)
    # The reflection's sine is written so that its logarithm has no cut in the upper half plane.
    w = signbit(z.im) ? conj(z) : z
    value = log(2π) + π * times_i(w - 0.5) - log(1 - cispi(2w)) - right_loggamma(1 - w)
    return signbit(z.im) ? conj(value) : value
end

loggamma(z::Complex) = in_complex64(loggamma, z)
gamma(z::Complex) = in_complex64(w -> exp(loggamma(w)), z)

function digamma(z::ComplexF64)
    w = z.re < 0 ? 1 - z : z
    y, skipped = w + 10, sum(k -> inv(w + k), ntuple(k -> k - 1, 10))
    series = ntuple(k -> (2k - 1) * STIRLING[k], length(STIRLING))
    value = log(y) - 0.5 / y - evalpoly(inv(y * y), series) / (y * y) - skipped
    return z.re < 0 ? value - π / tan(π * z) : value
end

digamma(z::Complex) = in_complex64(digamma, z)
