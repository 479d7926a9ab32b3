# The values of SpecialFunctions.jl's error and gamma functions, for real arguments.

export airyai, airyaiprime, airyaiprimex, airyaix, airybi, airybiprime, airybiprimex, airybix,
    besselh, besselhx, besseli, besselix, besselj, besselj0, besselj1, besseljx, besselk, besselkx,
    bessely, bessely0, bessely1, besselyx, beta, beta_inc, beta_inc_inv, cosint, dawson, digamma,
    ellipe, ellipk, erf, erfc, erfcinv, erfcx, erfi, erfinv, eta, expint, expinti, expintx,
    faddeeva, gamma, gamma_inc, gamma_inc_inv, hankelh1, hankelh1x, hankelh2, hankelh2x,
    invdigamma, jinc, logabsbeta, logabsbinomial, logabsgamma, logbeta, logerf, logerfc, logerfcx,
    logfactorial, loggamma, ncbeta, ncF, polygamma, sinint, sphericalbesselj, sphericalbessely,
    trigamma, zeta

# Error functions.

erf_value(x::Float64) = Core.erf(x)
# XLA's Float32 approximation levels off just short of 1.
erf_value(x::Float32) = abs(x) > 3.92f0 ? flipsign(1f0, x) : Core.erf(x)
erf(x::Real, y::Real) = min(x, y) > 1 ? erfc(x) - erfc(y) :
                        max(x, y) < -1 ? erfc(-y) - erfc(-x) : erf(y) - erf(x)

const ERFC_TAIL = 1.5

# `erfcx` from `ERFC_TAIL` up: the trapezoidal rule on `2x/π * ∫ exp(-t²) / (t² + x²)`, whose
# error is all in the poles at `±ix`.
function scaled_erfc_tail(x)
    x > 1e8 && return inv(sqrt(π) * x)
    terms = ntuple(k -> exp(-0.25 * k * k) / (0.25 * k * k + x * x), 12)
    poles = x < 2π ? 2 * exp(x * x) / expm1(4π * x) : 0.0
    return (0.5 / x + x * +(terms...)) / π - poles
end

# `exp(sign * x^2)`, without the rounding error of the square.
function exp_of_square(x, sign)
    abs(x) < 28 || return exp(sign * x * x)
    high, low = split_float(x)
    return exp(sign * high * high) * exp(sign * low * (x + high))
end

erfc_value(x) = x < ERFC_TAIL ? 1 - erf(x) : exp_of_square(x, -1.0) * scaled_erfc_tail(x)
erfcx_value(x) = x < ERFC_TAIL ? exp_of_square(x, 1.0) * (1 - erf(x)) : scaled_erfc_tail(x)
logerfc_value(x) = x < ERFC_TAIL ? log1p(-erf(x)) : Core.log(scaled_erfc_tail(x)) - x * x

# Winitzki's estimate of `erfinv(y)`, good to three digits, from `log(1 - y^2)`.
function erfinv_estimate(logarithm)
    middle = 2 / (0.147π) + logarithm / 2
    return Core.sqrt(Core.sqrt(middle^2 - logarithm / 0.147) - middle)
end

# Three of Newton's steps take three digits past sixteen.
polished(correction, x) = fold_tuple((x, _) -> x + correction(x), x, (1, 2, 3))

function central_erfinv(y)
    estimate = y * (sqrt(π) / 2) * evalpoly(y * y, (1.0, 0.2618, 0.1439, 0.0977))
    return polished(x -> (y - erf(x)) * exp(x * x) * (sqrt(π) / 2), estimate)
end

function tail_erfcinv(y)
    iszero(y) && return Inf
    correction(x) =
        (scaled = erfcx(x); (Core.log(scaled) - x * x - Core.log(y)) * scaled * (sqrt(π) / 2))
    return polished(correction, erfinv_estimate(Core.log(y * (2 - y))))
end

function erfinv_value(y)
    abs(y) > 1 && throw(DomainError(y, "`erf` only takes values from -1 to 1"))
    return abs(y) <= 0.5 ? central_erfinv(y) : flipsign(tail_erfcinv(1 - abs(y)), y)
end

function erfcinv_value(y)
    (y < 0) | (y > 2) && throw(DomainError(y, "`erfc` only takes values from 0 to 2"))
    abs(1 - y) <= 0.5 && return central_erfinv(1 - y)
    return flipsign(tail_erfcinv(min(y, 2 - y)), 1 - y)
end

# Gamma functions: Stirling's series from 10 up, the recurrence below that, and reflection below 0.

const STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156)
stirling_remainder(x) = evalpoly(inv(x * x), STIRLING) / x

# An argument of at least 10, and `op` over `term` of the ten that were skipped to reach it.
raised_argument(term, op, neutral, x) =
    x < 10 ? (x + 10, op(ntuple(k -> term(x + (k - 1)), 10)...)) : (x, neutral)

function positive_gamma(x)
    x > 172 && return Inf
    y, skipped = raised_argument(identity, *, 1.0, x)
    root = Core.power(y, y / 2 - 0.25)
    value = root * exp(-y) * sqrt(2π) * exp(stirling_remainder(y)) * root / skipped
    return isinteger(x) & (1 <= x <= 21) ? Float64(nth(FACTORIALS, unsafe_trunc(Int, x))) : value
end

function gamma_value(x)
    (x < 0) & (floor(x) == x) && throw(DomainError(x, "`gamma` has a pole there"))
    # Further down the reflected value overflows, while the result is still a subnormal number.
    is_far = x < -170
    value = positive_gamma(ifelse(x < 0, ifelse(is_far, -19 - x, 1 - x), x))
    x < 0 || return value
    return π / (sinpi(x) * value) / (is_far ? *(ntuple(k -> (1 - k) - x, 20)...) : 1.0)
end

# The Taylor series of `loggamma(2 + s) / s`, whose terms are `(-s)^k * (zeta(k) - 1) / k`.
const LOGGAMMA_AT_TWO = (0.42278433509846713, 0.3224670334241132, -0.0673523010531981,
    0.020580808427784546, -0.007385551028673986, 0.0028905103307415234, -0.001192753911703261,
    0.0005096695247430425, -0.00022315475845357939, 9.945751278180853e-05)

function positive_loggamma(x)
    # Beside the two zeros, the logarithm of a number near 1 would have few digits.
    s = x - ifelse(x < 1.5, 1.0, 2.0)
    abs(s) < 0.05 && return s * evalpoly(s, LOGGAMMA_AT_TWO) - ifelse(x < 1.5, Core.log1p(s), 0.0)
    x < 10 && return x < 1e-20 ? -Core.log(x) : Core.log(positive_gamma(x))
    return isinf(x) ? x : (x - 0.5) * (log(x) - 1) + (log(2π) - 1) / 2 + stirling_remainder(x)
end

function log_of_abs_gamma(x)
    value = positive_loggamma(ifelse(x < 0, 1 - x, abs(x)))
    return (x < 0) & isfinite(x) ? log(π) - log(abs(sinpi(x))) - value : value
end

gamma_sign(x) = ifelse(signbit(x) & (iszero(x) | (!isinteger(x) & isodd(floor(x)))), -1, 1)

# The logarithm of a function, from that of its magnitude and from its sign.
real_logarithm((value, sign), name, at) =
    sign < 0 ? throw(DomainError(at, string("`", name, "` is negative there"))) : value

loggamma(x::Real) = real_logarithm(logabsgamma(x), "gamma", x)
logfactorial(n::Integer) =
    n < 0 ? throw(DomainError(n, "a negative number has no factorial")) : loggamma(n + one(n))

is_gamma_pole(x) = (x <= 0) & isinteger(x)

function log_of_abs_beta(x, y)
    small, large = minmax(x, y)
    is_gamma_pole(small) & !is_gamma_pole(small + large) && return Inf
    # Where a pole cancels the pole of the sum, reflection leaves positive arguments.
    a, b = is_gamma_pole(small) ? minmax(1 - small - large, large) : (small, large)
    (a > 0) & (b > 10) || return log_of_abs_gamma(a) + log_of_abs_gamma(b) - log_of_abs_gamma(a + b)
    # The large terms of two of Stirling's series cancel.
    growth = (b - 0.5) * Core.log1p(a / b) + a * (Core.log(a + b) - 1)
    return log_of_abs_gamma(a) - growth + (stirling_remainder(b) - stirling_remainder(a + b))
end

function beta_sign(x, y)
    small, large = minmax(x, y)
    is_gamma_pole(small) || return gamma_sign(x) * gamma_sign(y) * gamma_sign(x + y)
    return ifelse(is_gamma_pole(small + large) & isodd(large), -1, 1)
end

logbeta(a::Real, b::Real) = real_logarithm(logabsbeta(a, b), "beta", (a, b))
beta(a::Real, b::Real) = ((value, sign) = logabsbeta(a, b); sign * exp(value))

function positive_digamma(x)
    y, skipped = raised_argument(inv, +, 0.0, x)
    series = ntuple(k -> (2k - 1) * STIRLING[k], length(STIRLING))
    return Core.log(y) - 0.5 / y - evalpoly(inv(y * y), series) / (y * y) - skipped
end

# The sum of `(x + k)^-s` over `k` from 0 up, by Euler and Maclaurin's formula.
function hurwitz_value(::Val{s}, x) where {s}
    inverse_power(t) = constant_power(inv(t), s)
    y, skipped = raised_argument(inverse_power, +, 0.0, x)
    weight(k) = *(ntuple(j -> (s + j - 1) / max(j - 1, 1), 2k - 1)...)
    series = ntuple(k -> weight(k) * STIRLING[k], length(STIRLING))
    tail = 1 / (s - 1) + (0.5 + evalpoly(inv(y * y), series) / y) / y
    return tail * constant_power(inv(y), s - 1) + skipped
end
