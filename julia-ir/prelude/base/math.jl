# Roots, exponentials and logarithms.

# Functions are written for Float32 and Float64, and other reals go through one of those.
function through_float(f, x)
    y = float(x)
    y isa HalfFloat && return oftype(y, f(Float32(y)))
    return y isa FullFloat ? f(y) : no_method(f, x)
end

# Like `abs`, but with a slope of 1 at zero, so an odd function built on it keeps its derivative.
unsigned_part(x) = ifelse(signbit(x), -x, x)

sqrt(x::FullFloat) = Core.sqrt(not_negative("sqrt", x))
sqrt(x::Real) = through_float(sqrt, x)
unchecked_sqrt(x) = x isa BigFloat ? big_float(:sqrt, x) : Core.sqrt(x)
fourthroot(x::Number) = sqrt(sqrt(x))
const √ = sqrt
const ∛ = cbrt
const ∜ = fourthroot

# XLA's cube root is a power, which misses perfect cubes. One of Halley's steps repairs that.
function cbrt(x::Float64)
    isfinite(x) & !iszero(x) || return Core.cbrt(x)
    root = split_float(Core.cbrt(Core.detach(x)))[1]
    quotient = x / (root * root)
    return root + root * (quotient - root) / (2root + quotient)
end
cbrt(x::Float32) = Float32(Core.cbrt(Float64(x)))
cbrt(x::Real) = through_float(cbrt, x)

exp(x::FullFloat) = Core.exp(x)
exp(x::Real) = through_float(exp, x)
expm1(x::FullFloat) = Core.expm1(x)
expm1(x::Real) = through_float(expm1, x)
exp2(x::FullFloat) = Core.power(oftype(x, 2), x)
exp2(x::Real) = through_float(exp2, x)
exp10(x::FullFloat) = Core.power(oftype(x, 10), x)
exp10(x::Real) = through_float(exp10, x)

log(x::FullFloat) = Core.log(not_negative("log", x))
log(x::Real) = through_float(log, x)
log(base::Number, x::Number) = ((b, y) = promote(base, x); log(y) / log(b))

# XLA's Float64 series is used too far below zero, where it loses two digits.
log1p(x::Float64) = at_least("log1p", -1, x) < -0.25 ? Core.log(1.0 + x) : Core.log1p(x)
log1p(x::Float32) = Core.log1p(at_least("log1p", -1, x))
log1p(x::Real) = through_float(log1p, x)

# Taking out the nearest power of the base makes the logarithm of such a power exact.
function log2(x::T) where {T<:FullFloat}
    n = scaling_exponent(not_negative("log2", x) * T(1.4142135623730951))
    return T(n) + Core.log(x * power_of_two(T, -n)) * T(1.4426950408889634)
end
log2(x::Real) = through_float(log2, x)

function log10(x::T) where {T<:FullFloat}
    not_negative("log10", x)
    estimate = Core.round((T(scaling_exponent(x)) + T(0.5)) * T(0.30103))
    n = max(estimate, T === Float64 ? T(-307) : T(-37))
    return n + Core.log(x / exp10(n)) * T(0.4342944819032518)
end
log10(x::Real) = through_float(log10, x)

hypot(x::Number) = abs(float(x))
hypot(x::Number, rest::Number...) = scaled_length(map(float, real_parts(promote(x, rest...)...)))

real_parts() = ()
real_parts(x::Number, rest...) = ((x isa Real ? (x,) : reim(x))..., real_parts(rest...)...)

# Scaling by a power of two is exact, and keeps the squares in range. The sides keep their signs,
# since `abs` would hide the curvature along one that is zero.
function scaled_length(sides::Tuple{T,Vararg{T}}) where {T<:HardwareFloat}
    T <: HalfFloat && return T(scaled_length(map(Float32, sides)))
    longest = max(map(abs, sides)...)
    fold_tuple(|, false, map(isinf, sides)) && return T(Inf)
    iszero(longest) && return zero(T)
    n = scaling_exponent(longest)
    shrink = power_of_two(T, -n)
    # `abs` only shows the sign, which spares a later root or logarithm its check.
    return Core.sqrt(+(map(side -> abs2(side * shrink), sides)...)) * abs(power_of_two(T, n))
end
