# Zeta functions, by Euler and Maclaurin's formula. It is smooth, so it gives the derivatives too.

# Bernoulli's numbers, over their factorials.
const EULER_MACLAURIN = (0.08333333333333333, -0.001388888888888889, 3.306878306878307e-05,
    -8.267195767195768e-07, 2.08767569878681e-08, -5.284190138687493e-10, 1.3382536530684679e-11,
    -3.3896802963225827e-13, 8.586062056277845e-15, -2.174868698558062e-16)

# `(rest, y)`, where the sum of `(z + k)^-s` over `k` from 0 up is `rest + y^(1 - s) / (s - 1)`.
function zeta_parts(s, z)
    count = s isa Real ? 10 : 10 + ceil(Int, abs(imag(s)))
    rest, y = zero(s), z + count
    for k in 0:count-1
        rest += (z + k)^-s
    end
    power = y^-s
    iszero(power) && return rest, y
    rest, term = rest + power / 2, power * s / y
    for (k, weight) in enumerate(EULER_MACLAURIN)
        rest += weight * term
        term *= (s + (2k - 1)) * (s + 2k) / (y * y)
    end
    return rest, y
end

hurwitz_sum(s, z) = ((rest, y) = zeta_parts(s, z); rest + y^(1 - s) / (s - 1))

# The terms left of zero, and where the others start. A term at zero is left out.
function terms_before(term, z)
    count, total = z > 0 ? 0 : floor(Int, -z) + 1, zero(term(1.0))
    for k in 0:count-1
        total += iszero(z + k) ? zero(total) : term(z + k)
    end
    return total, z + count
end

function zeta(s::Union{Float64,ComplexF64})
    isone(s) | isnan(s) && return oftype(s, NaN)
    real(s) > -0.5 && return hurwitz_sum(s, 1.0)
    growth = exp(loggamma(1 - s) + s * log(2π)) / π
    return iszero(sinpi(s / 2)) & isinf(growth) ? zero(s) :
           sinpi(s / 2) * growth * hurwitz_sum(1 - s, 1.0)
end

zeta(s::Real) = in_float64(zeta, s)
zeta(s::Complex) = in_complex64(zeta, s)

function zeta(s::Real, z::Real)
    T, order = float(promote_typeof(s, z)), s + 0.0
    isnan(s + z) | isone(s) && return T(NaN)
    before, start = terms_before(t -> abs(t)^-order, z + 0.0)
    return T(before + hurwitz_sum(order, start))
end

# The factor's zero at 1 cancels the pole.
function eta(s::Union{Float64,ComplexF64})
    t = (1 - s) * log(2.0)
    abs(t) < 0.01 || return -expm1(t) * zeta(s)
    rest, y = zeta_parts(s, 1.0)
    return evalpoly(t, ntuple(k -> 1 / factorial(k), 8)) * (log(2.0) * y^(1 - s) - t * rest)
end

eta(s::Real) = in_float64(eta, s)
eta(s::Complex) = in_complex64(eta, s)

function polygamma(m::Integer, x::Float64)
    m < 0 && throw(DomainError(m, "`polygamma` has no negative orders"))
    m == 0 && return digamma(x)
    isnan(x) | is_gamma_pole(x) && return isnan(x) ? x : ifelse(isodd(m), Inf, -Inf)
    before, start = terms_before(t -> inv(t)^(m + 1), x)
    return ifelse(isodd(m), 1, -1) * gamma(m + 1.0) * (before + hurwitz_sum(m + 1.0, start))
end

polygamma(m::Integer, x::Real) = in_float64(y -> polygamma(m, y), x)

invdigamma_value(y) = isnan(y) ? y : least_passing(x -> positive_digamma(x) >= y, Inf)
invdigamma(y::Float64) = with_slope(invdigamma_value, (_, x) -> inv(trigamma(x)), y)
invdigamma(y::Real) = in_float64(invdigamma, y)
