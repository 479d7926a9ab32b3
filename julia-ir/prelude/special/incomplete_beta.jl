# The incomplete beta function, and its inverse.

# The share of `beta(a, b)` that lies below `x`, where `y` is `1 - x`. It suits a small share.
function lower_beta_share(a, b, x, y)
    iszero(x) && return 0.0
    function term(k)
        m = k >> 1
        top = isodd(k) ? -(a + m) * (a + b + m) : m * (b - m)
        return top * x / ((a + k - 1) * (a + k)), 1.0
    end
    precise_log(u, rest) = u < 0.5 ? Core.log(u) : Core.log1p(-rest)
    weight = exp(a * precise_log(x, y) + b * precise_log(y, x) - log_of_abs_beta(a, b))
    return weight / (a * continued_fraction(term, 1.0))
end

function beta_shares(a, b, x, y)
    isnan(a + b + x) && return NaN, NaN
    (a < 0) | (b < 0) | iszero(a) & iszero(b) &&
        throw(DomainError((a, b), "`beta_inc` needs shapes from 0 up, and not two zeros"))
    check_shares(x, y)
    iszero(a) && return 1.0, 0.0
    iszero(b) && return 0.0, 1.0
    is_low = x < (a + 1) / (a + b + 2)
    share = lower_beta_share((is_low ? (a, b, x, y) : (b, a, y, x))...)
    return is_low ? (share, 1 - share) : (1 - share, share)
end

beta_density(a, b, x) = exp(log_of_power(x, a - 1) + log_of_power(1 - x, b - 1) - logbeta(a, b))

function beta_inc(a::Float64, b::Float64, x::Float64, y::Float64=1 - x)
    lower, upper = underived(beta_shares, a, b, x, y)
    return last_slope(lower, _ -> beta_density(a, b, x), a, b, x),
        last_slope(upper, _ -> -beta_density(a, b, x), a, b, x)
end

beta_inc(a::Real, b::Real, x::Real) =
    map(k -> all_in_float64((a, b, x) -> beta_inc(a, b, x)[k], a, b, x), (1, 2))
beta_inc(a::Real, b::Real, x::Real, y::Real) = both_in_float64(beta_inc, a, b, x, y)

both_in_float64(f, arguments...) =
    map(float(promote_typeof(arguments...)), f(map(Float64, arguments)...))

# It looks for whichever of `x` and `1 - x` is smaller, and has more digits.
function beta_quantile(a, b, p, q)
    check_shares(p, q)
    is_low = !iszero(q) & has_reached(beta_shares(a, b, 0.5, 0.5), p, q)
    near, far, own, other = is_low ? (a, b, p, q) : (b, a, q, p)
    x = least_passing(x -> has_reached(beta_shares(near, far, x, 1 - x), own, other), 0.5)
    return is_low ? (x, 1 - x) : (1 - x, x)
end

function beta_inc_inv(a::Float64, b::Float64, p::Float64, q::Float64)
    x, y = underived(beta_quantile, a, b, p, q)
    return last_slope(x, x -> inv(beta_density(a, b, x)), a, b, p),
        last_slope(y, y -> -inv(beta_density(b, a, y)), a, b, p)
end

beta_inc_inv(a::Real, b::Real, p::Real, q::Real=1 - p) = both_in_float64(beta_inc_inv, a, b, p, q)

function logabsbinomial(n::Integer, k::Integer)
    top, sign = n < 0 ? (k - n - 1, ifelse(isodd(k), -1.0, 1.0)) : (n + zero(k), 1.0)
    (k < 0) | (k > top) && return -Inf, 0.0
    iszero(k) | (k == top) && return 0.0, sign
    return -log1p(Float64(top)) - logbeta(top - k + 1.0, k + 1.0), sign
end
