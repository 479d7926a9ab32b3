# The values of Bessel's functions of real order, after Temme.
#
# `K` of an order `μ` near zero comes first, and at an imaginary argument gives `J` and `Y`. A
# recurrence raises the order. That loses a `J` or an `I` that decays, which a Wronskian gives back.

# `exp(z)` times `K` of the orders `μ` and `μ + 1`, for `abs(μ) <= 0.5` and `real(z) >= 0`.
scaled_k_pair(μ, z) = abs(z) <= 2 ? k_pair_by_series(μ, z) : k_pair_by_fraction(μ, z)

function k_pair_by_series(μ, z)
    g, h = inverse_gamma_slope(μ), inverse_gamma_slope(-μ)
    logarithm = log(2.0) - log(z)
    σ = μ * logarithm
    up, down = exp(σ), exp(-σ)
    sinh_ratio = abs2(σ) < 1 ? evalpoly(-σ * σ, SINC_SERIES) : (up - down) / 2σ
    f = (sinh_ratio * logarithm * (1 + μ * (g - h) / 2) - (up + down) * (g + h) / 4) / sinc(μ)
    p, q = up / (2 + 2μ * g), down / (2 - 2μ * h)
    weight, low, high = one(z), f, p
    for k in 1:14
        f = (k * f + p + q) / (k * k - μ * μ)
        p, q, weight = p / (k - μ), q / (k + μ), weight * z * z / 4k
        low, high = low + weight * f, high + weight * (p - k * f)
    end
    return exp(z) * low, exp(z) * 2high / z
end

# The ratios of Tricomi's functions, and the sum that scales them, both from the far end.
function k_pair_by_fraction(μ, z)
    coupling(k) = (k - 0.5)^2 - μ * μ
    ratio, total = zero(z), one(z)
    for k in 12+unsafe_trunc(Int, 400 / abs(z)):-1:1
        divisor = 2 * (k + z) - coupling(k + 1) * ratio
        ratio = conj(divisor) / abs2(divisor)
        total = 1 + coupling(k) / k * ratio * total
    end
    low = sqrt(π / 2z) / total
    return low, low * (μ + 0.5 + z - coupling(1) * ratio) / z
end

# The values for `ν` and `ν + 1` from those near zero, and the logarithm of a factor that they lack.
function raised_order(low, high, ν, x, sign)
    μ, scalings = ν - round(ν), 0
    for k in 1:unsafe_trunc(Int, round(ν))
        low, high = high, isinf(high) ? high : 2 * (μ + k) / x * high + sign * low
        if abs(low) > 0x1p256
            low, high, scalings = low * 0x1p-256, high * 0x1p-256, scalings + 1
        end
    end
    return low, high, scalings * log(0x1p256)
end

# Below, a `sign` of -1 stands for `J`, and one of 1 for `I`.

suits_series(ν, x) = x * x <= 4 * (ν + 1)

function bessel_series(ν, x, sign)
    total = 1.0
    for k in 20:-1:1
        total = 1 + sign * total * (x * x / 4) / (k * (ν + k))
    end
    ν < 170 && return total * Core.power(x / 2, ν) / positive_gamma(ν + 1)
    return total * exp(ν * Core.log(x / 2) - positive_loggamma(ν + 1))
end

# The value for `ν + 1`, over that for `ν`.
function order_ratio(ν, x, sign)
    x > 1e5 * (ν + 1) && return 1 - (ν + 0.5) / x * (1 - (ν - 0.5) / 2x)
    ratio = 0.0
    for k in 20+unsafe_trunc(Int, 7 * Core.sqrt(x)):-1:1
        ratio = inv(2 * (ν + k) / x + sign * ratio)
    end
    return ratio
end

# `J` and `Y`, for an order and an argument that are not negative.
function positive_cylinder_pair(ν, x)
    isfinite(ν) & !isnan(x) || return NaN, NaN
    isinf(x) && return 0.0, 0.0
    iszero(x) && return Float64(iszero(ν)), -Inf
    μ = ν - round(ν)
    turn = cispi(-(μ + 1) / 2) * cis(x) * (2 / π)
    first, second = scaled_k_pair(μ, Complex(0.0, -x))
    low, high = turn * first, over_i(turn * second)
    y, next_y, growth = raised_order(low.im, high.im, ν, x, -1)
    j = suits_series(ν, x) ? bessel_series(ν, x, -1) :
        x >= ν ? raised_order(low.re, high.re, ν, x, -1)[1] :
        grown(2 / (π * x) / (order_ratio(ν, x, -1) * y - next_y), -growth)
    return j, grown(y, growth)
end

function cylinder_pair(ν, x)
    j, y = positive_cylinder_pair(abs(ν), x)
    s, c = ν < 0 ? sincospi(-ν) : (0.0, 1.0)
    return mixed_terms(c, j, -s, y), mixed_terms(s, j, c, y)
end

# Only whole orders reach across zero.
function parity_sign(name, ν, x)
    x < 0 || return 1.0
    return isinteger(ν) ? ifelse(isodd(ν), -1.0, 1.0) : needs_complex(name, x)
end

besselj_value(ν, x) = parity_sign("besselj", ν, x) * cylinder_pair(ν, abs(x))[1]
bessely_value(ν, x) = x < 0 ? needs_complex("bessely", x) : cylinder_pair(ν, x)[2]

# `I` and `K`. If `is_scaled`, they lack their factors of `exp(x)` and `exp(-x)`.
function modified_pair(order, x, is_scaled)
    ν, shift = abs(order), is_scaled ? 0.0 : x
    isfinite(ν) & !isnan(x) || return NaN, NaN
    isinf(x) && return shift, 0.0
    low, high, growth =
        iszero(x) ? (Inf, Inf, 0.0) : raised_order(scaled_k_pair(ν - round(ν), x)..., ν, x, 1)
    i = suits_series(ν, x) ? grown(bessel_series(ν, x, 1), shift - x) :
        grown(inv(x * (high + order_ratio(ν, x, 1) * low)), shift - growth)
    reflected = order < 0 ? 2 / π * sinpi(ν) : 0.0
    mirror = grown(low, growth + shift - 2x)
    return mixed_terms(1.0, i, reflected, mirror), grown(low, growth - shift)
end

besseli_value(ν, x, is_scaled) =
    parity_sign("besseli", ν, x) * modified_pair(ν, abs(x), is_scaled)[1]
besselk_value(ν, x, is_scaled) =
    x < 0 ? needs_complex("besselk", x) : modified_pair(ν, x, is_scaled)[2]
