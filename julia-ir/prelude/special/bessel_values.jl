# The values of Bessel's functions of real order, after Temme.
#
# `K` of an order `μ` near zero comes first, and at an imaginary argument gives `J` and `Y`. A
# recurrence raises the order. That loses a `J` or an `I` that decays, which a Wronskian gives back.

# `exp(z)` times `K` of the orders `μ` and `μ + 1`, for `abs(μ) <= 0.5`. Here `z` is `x * turn(1)`,
# and `turn(p)` is the power `p` of 1 or of `-im`. Complex functions would be far more code.
scaled_k_pair(μ, x, turn) = x <= 2 ? k_pair_by_series(μ, x, turn) : k_pair_by_fraction(μ, x, turn)

no_turn(p) = 1.0
quarter_turn(p) = isone(p) ? Complex(0.0, -1.0) : plain_cis(-π / 2 * p)
plain_cis(x) = Complex(Core.cos(x), Core.sin(x))

function k_pair_by_series(μ, x, turn)
    g, h, z = inverse_gamma_slope(μ), inverse_gamma_slope(-μ), x * turn(1)
    size = log(2.0) - Core.log(x)
    logarithm = z isa Real ? size : Complex(size, π / 2)
    σ, up, down = μ * logarithm, exp(μ * size) * turn(-μ), exp(-μ * size) * turn(μ)
    spread = abs2(σ) < 1 ? logarithm * evalpoly(-σ * σ, SINC_SERIES) : (up - down) / 2μ
    f = (spread * (1 + μ * (g - h) / 2) - (up + down) * (g + h) / 4) / ((1 + μ * g) * (1 - μ * h))
    p, q = up / (2 + 2μ * g), down / (2 - 2μ * h)
    weight, low, high, k = 1.0, f, p, 0
    while abs(weight) > 1e-19
        k += 1
        f = (k * f + p + q) / (k * k - μ * μ)
        p, q, weight = p / (k - μ), q / (k + μ), weight * real(z * z) / 4k
        low, high = low + weight * f, high + weight * (p - k * f)
    end
    scale = z isa Real ? exp(x) : plain_cis(-x)
    return scale * low, scale * high * conj(turn(1)) * (2 / x)
end

# The ratios of Tricomi's functions, and the sum that scales them, both from the far end.
function k_pair_by_fraction(μ, x, turn)
    coupling(k) = (k - 0.5)^2 - μ * μ
    z = x * turn(1)
    ratio, total = zero(z), one(z)
    for k in 12+unsafe_trunc(Int, 400 / x):-1:1
        ratio = plain_inverse(2 * (k + z) - coupling(k + 1) * ratio)
        total = 1 + coupling(k) / k * ratio * total
    end
    low = Core.sqrt(π / 2x) * turn(-0.5) * plain_inverse(total)
    return low, low * (μ + 0.5 + z - coupling(1) * ratio) * conj(turn(1)) / x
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
    iszero(x) && return Float64(iszero(ν))
    μ, term, total, k = ν - round(ν), 1.0, 1.0, 0
    while abs(term) > 1e-18
        k += 1
        term *= sign * (x * x / 4) / (k * (ν + k))
        total += term
    end
    total *= Core.power(x / 2, μ) * (1 + μ * inverse_gamma_slope(μ))
    for k in 1:unsafe_trunc(Int, round(ν))
        total *= x / 2 / (μ + k)
    end
    return total
end

# `sincospi(ν)`, with exact zeros.
function reflection(ν)
    μ, sign = ν - round(ν), ifelse(isodd(unsafe_trunc(Int, round(ν))), -1.0, 1.0)
    return sign * Core.sin(π * μ), sign * Core.sin(π * (0.5 - abs(μ)))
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
    turn = over_i(quarter_turn(μ)) * plain_cis(x) * (2 / π)
    first, second = scaled_k_pair(μ, x, quarter_turn)
    low, high = turn * first, over_i(turn * second)
    y, next_y, growth = raised_order(low.im, high.im, ν, x, -1)
    j = suits_series(ν, x) ? bessel_series(ν, x, -1) :
        x >= ν ? raised_order(low.re, high.re, ν, x, -1)[1] :
        grown(2 / (π * x) / (order_ratio(ν, x, -1) * y - next_y), -growth)
    return j, grown(y, growth)
end

function cylinder_pair(ν, x)
    j, y = positive_cylinder_pair(abs(ν), x)
    s, c = ν < 0 ? reflection(-ν) : (0.0, 1.0)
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
    start = iszero(x) ? (Inf, Inf) : scaled_k_pair(ν - round(ν), x, no_turn)
    low, high, growth = raised_order(start..., ν, x, 1)
    i = suits_series(ν, x) ? grown(bessel_series(ν, x, 1), shift - x) :
        grown(inv(x * (high + order_ratio(ν, x, 1) * low)), shift - growth)
    reflected = order < 0 ? 2 / π * reflection(ν)[1] : 0.0
    mirror = grown(low, growth + shift - 2x)
    return mixed_terms(1.0, i, reflected, mirror), grown(low, growth - shift)
end

besseli_value(ν, x, is_scaled) =
    parity_sign("besseli", ν, x) * modified_pair(ν, abs(x), is_scaled)[1]
besselk_value(ν, x, is_scaled) =
    x < 0 ? needs_complex("besselk", x) : modified_pair(ν, x, is_scaled)[2]
