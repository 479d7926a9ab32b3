# The incomplete gamma functions, and the exponential and trigonometric integrals.

# `log1p(t) - t`, whose terms cancel near zero.
function log1p_excess(t)
    u = t / (2 + t)
    return 2u^3 * evalpoly(u * u, ntuple(k -> 1 / (2k + 1), 12)) - t * u
end

# `x^a * exp(-x) / gamma(a + 1)`.
function gamma_weight(a, x)
    a < 10 && return exp(a * Core.log(x) - x - positive_loggamma(a + 1))
    t = (x - a) / a
    excess = abs(t) < 0.3 ? log1p_excess(t) : Core.log(x / a) - t
    return exp(a * excess - stirling_remainder(a)) / Core.sqrt(2π * a)
end

# The lower integral's share of `gamma(a)`, over that weight.
function lower_series(a, x)
    term, total, k = 1.0, 1.0, 0
    while term > 1e-17 * total
        term *= x / (a + (k += 1))
        total += term
    end
    return total
end

suits_lower_series(a, x) = (a > 0.5) & (x < max(a, 1.0))

upper_fraction(a, x) =
    plain_inverse(continued_fraction(k -> (k * (a - k), x + (2k + 1 - a)), x + (1 - a)))

# `exp(x) * x^-a * gamma(a, x)`, where the lower series does not suit.
function scaled_upper(a, x)
    isinf(x) && return 0.0
    (x < 1) & (a > -30) || return upper_fraction(a, x)
    # The poles of `gamma(near)` and of the series' first term cancel.
    near, logarithm, term, total = a - round(a), Core.log(x), 1.0, 0.0
    for k in 1:20
        term *= -x / k
        total += term / (near + k)
    end
    g = inverse_gamma_slope(near)
    rise = iszero(near) ? logarithm : expm1(near * logarithm) / near
    value = exp(x) * ((-g / (1 + near * g) - rise) * exp(-near * logarithm) - total)
    for k in 1:unsafe_trunc(Int, -round(a))
        value = (x * value - 1) / (near - k)
    end
    return value
end

function gamma_shares(a, x)
    (a < 0) | (x < 0) | iszero(a) & iszero(x) &&
        throw(DomainError((a, x), "`gamma_inc` needs arguments from 0 up, and not two zeros"))
    isnan(a) | isnan(x) && return NaN, NaN
    isinf(x) && return 1.0, 0.0
    iszero(x) | isinf(a) && return 0.0, 1.0
    weight, is_lower = gamma_weight(a, x), suits_lower_series(a, x)
    lower = is_lower | (x < 1) ? weight * lower_series(a, x) : NaN
    upper = is_lower ? 1 - lower : a * weight * scaled_upper(a, x)
    return isnan(lower) ? 1 - upper : lower, upper
end

# `power * log(x)`, which is zero for no power at all.
log_of_power(x, power) = iszero(power) ? 0.0 : power * log(x)
gamma_density(a, x) = exp(log_of_power(x, a - 1) - x - loggamma(a))

function gamma_inc(a::Float64, x::Float64)
    lower, upper = underived(gamma_shares, a, x)
    return last_slope(lower, _ -> gamma_density(a, x), a, x),
        last_slope(upper, _ -> -gamma_density(a, x), a, x)
end

# The third argument allows fewer digits.
gamma_inc(a::Real, x::Real, ::Integer) = gamma_inc(a, x)
gamma_inc(a::Real, x::Real) = map(k -> all_in_float64((a, x) -> gamma_inc(a, x)[k], a, x), (1, 2))

function check_shares(p, q)
    (p >= 0) & (q >= 0) & (abs(p + q - 1) < 1e-6) ||
        throw(DomainError((p, q), "the two shares lie from 0 to 1, and add up to 1"))
end

# The smaller share has more digits.
has_reached((lower, upper), p, q) = p < q ? lower >= p : upper <= q

function gamma_quantile(a, p, q)
    check_shares(p, q)
    a > 0 || throw(DomainError(a, "`gamma_inc_inv` needs a positive shape"))
    return iszero(q) ? Inf : least_passing(x -> has_reached(gamma_shares(a, x), p, q), Inf)
end

gamma_inc_inv(a::Float64, p::Float64, q::Float64) = last_slope(
    underived(gamma_quantile, a, p, q), x -> inv(gamma_density(a, x)), a, p)
gamma_inc_inv(a::Real, p::Real, q::Real) =
    float(promote_typeof(a, p, q))(gamma_inc_inv(Float64(a), Float64(p), Float64(q)))

# The upper integral.

function log_of_upper(a, x)
    x < 0 && needs_complex("gamma", x)
    iszero(x) && return a > 0 ? positive_loggamma(a) : Inf
    isinf(x) && return -Inf
    suits_lower_series(a, x) || return a * Core.log(x) - x + Core.log(scaled_upper(a, x))
    return positive_loggamma(a) + Core.log1p(-gamma_weight(a, x) * lower_series(a, x))
end

loggamma(a::Float64, x::Float64) =
    with_last_slope(log_of_upper, y -> -exp(log_of_power(x, a - 1) - x - y), a, x)
loggamma(a::Real, x::Real) = all_in_float64(loggamma, a, x)
gamma(a::Real, x::Real) = all_in_float64((a, x) -> exp(loggamma(a, x)), a, x)

# Exponential integrals.

function scaled_expint(ν, x)
    x < 0 && needs_complex("expint", x)
    iszero(x) && return ν > 1 ? inv(ν - 1) : Inf
    a = 1 - ν
    suits_lower_series(a, x) || return scaled_upper(a, x)
    return (inv(gamma_weight(a, x)) - lower_series(a, x)) / a
end

expintx(ν::Float64, x::Float64) = with_last_slope(scaled_expint, y -> y - expintx(ν - 1, x), ν, x)
expint(ν::Float64, x::Float64) =
    with_last_slope((ν, x) -> scaled_expint(ν, x) * exp(-x), _ -> -expint(ν - 1, x), ν, x)

expintx(ν::Real, x::Real) = all_in_float64(expintx, ν, x)
expint(ν::Real, x::Real) = all_in_float64(expint, ν, x)
expintx(x::Real) = expintx(1, x)
expint(x::Real) = expint(1, x)

# The sum of `z^k / (k * factorial(k))` from 1 up.
function integral_series(z)
    term, total, k = z, z, 1
    while abs2(term) > 1e-36 * abs2(total)
        term *= z / (k += 1)
        total += term / k
    end
    return total
end

const EULER = Float64(MathConstants.γ)

function expinti_value(x)
    x <= 0 && return -scaled_expint(1.0, -x) * exp(x)
    x < 45 && return EULER + Core.log(x) + integral_series(x)
    total = 1.0
    for k in 40:-1:1
        total = 1 + total * k / x
    end
    return isinf(x) ? x : grown(total / x, x)
end

expinti(x::Float64) = with_slope(expinti_value, (x, _) -> exp(x) / x, x)
expinti(x::Real) = in_float64(expinti, x)

# The cosine integral, plus `im` times the sine integral.
function trigonometric_integrals(x)
    x <= 3 && return EULER + Core.log(x) + integral_series(Complex(0.0, x))
    tail = x > 1e17 ? Complex(0.0, inv(x)) : upper_fraction(0.0, Complex(0.0, -x))
    return Complex(0.0, π / 2) - (isinf(x) ? tail : plain_cis(x) * tail)
end

sinint(x::Float64) =
    with_slope(x -> flipsign(trigonometric_integrals(abs(x)).im, x), (x, _) -> sinc(x / π), x)
cosint_value(x) = x < 0 ? needs_complex("cosint", x) : trigonometric_integrals(x).re
cosint(x::Float64) = with_slope(cosint_value, (x, _) -> cos(x) / x, x)
sinint(x::Real) = in_float64(sinint, x)
cosint(x::Real) = in_float64(cosint, x)
