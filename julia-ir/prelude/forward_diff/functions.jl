# Elementary and special functions of dual numbers.

# The functions of one real come here, for any type but a float.
Base.through_float(f, x::Dual) = (y = f(x.value); chained(x, y, slope(f, float(x.value), y)))
SpecialFunctions.in_float64(f, x::Dual) = through_float(f, x)

# The derivative at `x`, where `y` is `f(x)`. Reverse mode serves a function with no formula here.
slope(f, x, y) =
    x isa Dual ? through_float(t -> slope(f, t, f(t)), x) : Zygote.gradient_or_zero(f, x)

slope(::typeof(sqrt), x, y) = inv(2y)
slope(::typeof(cbrt), x, y) = inv(3 * y^2)
slope(::typeof(exp), x, y) = y
slope(::typeof(exp2), x, y) = y * like(x, log(2.0))
slope(::typeof(exp10), x, y) = y * like(x, log(10.0))
slope(::typeof(expm1), x, y) = exp(x)
slope(::typeof(log), x, y) = inv(x)
slope(::typeof(log2), x, y) = inv(x * like(x, log(2.0)))
slope(::typeof(log10), x, y) = inv(x * like(x, log(10.0)))
slope(::typeof(log1p), x, y) = inv(1 + x)
slope(::typeof(sin), x, y) = cos(x)
slope(::typeof(cos), x, y) = -sin(x)
slope(::typeof(tan), x, y) = 1 + y^2
slope(::typeof(asin), x, y) = inv(sqrt((1 - x) * (1 + x)))
slope(::typeof(acos), x, y) = -inv(sqrt((1 - x) * (1 + x)))
slope(::typeof(atan), x, y) = inv(1 + x^2)
slope(::typeof(sinh), x, y) = cosh(x)
slope(::typeof(cosh), x, y) = sinh(x)
slope(::typeof(tanh), x, y) = 1 - y^2
slope(::typeof(asinh), x, y) = inv(hypot(x, 1))
slope(::typeof(acosh), x, y) = inv(sqrt(x - 1) * sqrt(x + 1))
slope(::typeof(atanh), x, y) = inv((1 - x) * (1 + x))

# A constant in the precision of `x`.
like(x, constant) = oftype(float(innermost_value(x)), constant)

Base.sincospi(x::Dual) = turned_pair(x, sincospi(x.value), like(x, π))
Base.sincosd(x::Dual) = turned_pair(x, sincosd(x.value), like(x, π / 180))
turned_pair(x, (s, c), unit) = (chained(x, s, unit * c), chained(x, c, -unit * s))
Base.rem2pi(x::Dual{T}, mode::RoundingMode) where {T} = dual(T, rem2pi(x.value, mode), slopes_of(x))
Base.ldexp(x::Dual, n::Integer) = each_part(part -> ldexp(part, n), x)
Base.exponent(x::Dual) = exponent(x.value)
Base.nextfloat(x::Dual{T}) where {T} = dual(T, nextfloat(x.value), slopes_of(x))
Base.prevfloat(x::Dual{T}) where {T} = dual(T, prevfloat(x.value), slopes_of(x))

Base.fma(x::D, y::D, z::D) where {D<:Dual} =
    dual(tagtype(D), fma(x.value, y.value, z.value), slopes_of(x * y + z))

Base.atan(y::Dual, x::Real) = promoted(atan, y, x)
Base.atan(y::Real, x::Dual) = promoted(atan, y, x)
Base.atan(y::Dual, x::Dual) = promoted(atan, y, x)
left_slope(::typeof(atan), y, x, z) = (r = hypot(y, x); x / r / r)
right_slope(::typeof(atan), y, x, z) = (r = hypot(y, x); -y / r / r)

function Base.scaled_length(sides::Tuple{D,Vararg{D}}) where {D<:Dual}
    r = scaled_length(map(value, sides))
    along(k) = +(map(side -> side.value / r * slopes_of(side)[k], sides)...)
    return dual(tagtype(D), r, ntuple(along, npartials(D)))
end

# Special functions.

bell(x) = like(x, 2 / sqrt(π)) * exp(-x^2)
slope(::typeof(SpecialFunctions.erf), x, y) = bell(x)
slope(::typeof(SpecialFunctions.erfc), x, y) = -bell(x)
slope(::typeof(SpecialFunctions.erfinv), x, y) = inv(bell(y))
slope(::typeof(SpecialFunctions.erfcinv), x, y) = -inv(bell(y))
slope(::typeof(SpecialFunctions.gamma), x, y) = y * SpecialFunctions.digamma(x)
slope(::typeof(SpecialFunctions.digamma), x, y) = SpecialFunctions.trigamma(x)

function SpecialFunctions.logabsgamma(x::Dual)
    y, sign = SpecialFunctions.logabsgamma(x.value)
    return chained(x, y, SpecialFunctions.digamma(x.value)), sign
end

SpecialFunctions.logabsbeta(a::Dual, b::Real) = signed_log_beta(a, b)
SpecialFunctions.logabsbeta(a::Real, b::Dual) = signed_log_beta(a, b)
SpecialFunctions.logabsbeta(a::Dual, b::Dual) = signed_log_beta(a, b)
signed_log_beta(a, b) = (promoted(log_beta, a, b),
    SpecialFunctions.logabsbeta(innermost_value(a), innermost_value(b))[2])
log_beta(a, b) = SpecialFunctions.logabsbeta(a, b)[1]
left_slope(::typeof(log_beta), a, b, z) =
    SpecialFunctions.digamma(a) - SpecialFunctions.digamma(a + b)
right_slope(::typeof(log_beta), a, b, z) = left_slope(log_beta, b, a, z)
