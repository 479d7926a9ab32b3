# Each special function, from its value and its derivative. A derivative is written with these same
# functions, so no order of derivative passes through an approximation.

# `value(x)`, whose derivative is `slope(x, value(x))`.
with_slope(value, slope, x) = with_rule(value, (y, dy) -> (dy * slope(x, y),), x)

# The formulas cancel a few digits, so narrower floats borrow Float64's.
function in_float64(f, x)
    x isa BigReal && return no_big_special_function()
    return float(x) isa HardwareFloat ? oftype(float(x), f(Float64(x))) : no_method(f, x)
end

no_big_special_function() =
    unsupported("SpecialFunctions of a `BigInt` or a `BigFloat`", "convert it with `Float64`")

bell(x) = oftype(x, 2 / sqrt(π)) * exp(-x * x)

erf(x::FullFloat) = with_slope(erf_value, (x, _) -> bell(x), x)
erf(x::Real) = through_float(erf, x)
erfc(x::Float64) = with_slope(erfc_value, (x, _) -> -bell(x), x)
erfc(x::Real) = in_float64(erfc, x)
erfcx(x::Float64) = with_slope(erfcx_value, erfcx_slope, x)
erfcx(x::Real) = in_float64(erfcx, x)
logerfc(x::Float64) = with_slope(logerfc_value, (x, _) -> logerfc_slope(x), x)
logerfc(x::Real) = in_float64(logerfc, x)
erfinv(y::Float64) = with_slope(erfinv_value, (_, x) -> inv(bell(x)), y)
erfinv(y::Real) = in_float64(erfinv, y)
erfcinv(y::Float64) = with_slope(erfcinv_value, (_, x) -> -inv(bell(x)), y)
erfcinv(y::Real) = in_float64(erfcinv, y)

# Far out the two terms cancel, and their asymptotic series takes over.
function erfcx_slope(x, y)
    x < 30 && return 2x * y - 2 / sqrt(π)
    t = inv(2x * x)
    return -2 / sqrt(π) * t * evalpoly(-t, (1.0, 3.0, 15.0, 105.0, 945.0, 10395.0, 135135.0))
end

logerfc_slope(x) = x < 0 ? -bell(x) / erfc(x) : -2 / sqrt(π) / erfcx(x)

gamma(x::Float64) = with_slope(gamma_value, (x, y) -> y * digamma(x), x)
gamma(x::Real) = in_float64(gamma, x)
logabsgamma(x::Float64) = (with_slope(log_of_abs_gamma, (x, _) -> digamma(x), x), gamma_sign(x))
logabsgamma(x::Real) = (in_float64(y -> logabsgamma(y)[1], x), gamma_sign(x))

function logabsbeta(a::Real, b::Real)
    (a isa BigReal || b isa BigReal) && return no_big_special_function()
    T, x, y = float(promote_type(typeof(a), typeof(b))), Float64(a), Float64(b)
    back(_, d) = (d * (digamma(x) - digamma(x + y)), d * (digamma(y) - digamma(x + y)))
    return T(with_rule(log_of_abs_beta, back, x, y)), beta_sign(x, y)
end

hurwitz(::Val{s}, x) where {s} =
    with_slope(x -> hurwitz_value(Val(s), x), (x, _) -> -s * hurwitz(Val(s + 1), x), x)

function digamma(x::Float64)
    value = with_slope(positive_digamma, (x, _) -> hurwitz(Val(2), x), ifelse(x < 0, 1 - x, x))
    return x < 0 ? value - π * cospi(x) / sinpi(x) : value
end
digamma(x::Real) = in_float64(digamma, x)

function trigamma(x::Float64)
    value = hurwitz(Val(2), ifelse(x < 0, 1 - x, x))
    return x < 0 ? (π / sinpi(x))^2 - value : value
end
trigamma(x::Real) = in_float64(trigamma, x)
