# Circular and hyperbolic functions, and their inverses.

sin(x::FullFloat) = Core.sin(finite_angle(x))
sin(x::Real) = through_float(sin, x)
cos(x::FullFloat) = Core.cos(finite_angle(x))
cos(x::Real) = through_float(cos, x)
tan(x::FullFloat) = Core.tan(finite_angle(x))
tan(x::Real) = through_float(tan, x)
sincos(x::Number) = (sin(x), cos(x))
sec(x::Number) = inv(cos(x))
csc(x::Number) = inv(sin(x))
cot(x::Number) = inv(tan(x))

other_leg(x) = Core.sqrt((one(x) - x) * (one(x) + x))
asin(x::FullFloat) = Core.atan2(x, other_leg(within_one("asin", x)))
asin(x::Real) = through_float(asin, x)
acos(x::FullFloat) = Core.atan2(other_leg(within_one("acos", x)), x)
acos(x::Real) = through_float(acos, x)
atan(x::FullFloat) = Core.atan2(x, one(x))
atan(x::Real) = through_float(atan, x)
atan(y::T, x::T) where {T<:HardwareFloat} = Core.atan2(y, x)
atan(y::Real, x::Real) =
    (y isa BigReal || x isa BigReal ? big_angle : Core.atan2)(promote(float(y), float(x))...)
asec(x::Number) = acos(inv(x))
acsc(x::Number) = asin(inv(x))
acot(x::Number) = atan(inv(x))
angle(x::Real) = atan(zero(x), x)

# Half turns and degrees. Whole quarter turns are taken out exactly, so their sines are exact.

# The sine and cosine of `quarters` right angles and `rest` units, with the sign of `x`. `unit` is
# in radians, in two parts.
function turned_sincos(x::T, quarters, rest, unit) where {T}
    radians, lost = T === Float64 ? exact_product(rest, unit[1]) : (rest * unit[1], 0.0)
    s, c, nudge = Core.sin(radians), Core.cos(radians), lost + rest * unit[2]
    near_sine, cosine = s + nudge * c, c - nudge * s
    # Half way, the two must be equal for the tangent to be 1.
    is_half_way = abs(rest) == π / 4unit[1]
    sine = ifelse(is_half_way, with_slope_of(near_sine, flipsign(sqrt(0.5), rest)), near_sine)
    quadrant = Core.convert(Int32, quarters)
    is_swapped = isodd(quadrant)
    negated_in(q, y) = ifelse(iszero(q & Int32(2)), y, 0.0 - y)
    return flipsign(T(negated_in(quadrant, ifelse(is_swapped, cosine, sine))), x),
        T(negated_in(quadrant + Int32(1), ifelse(is_swapped, sine, cosine)))
end

function sincospi(x::Real)
    turns = Float64(unsigned_part(finite_angle(float(x))))
    within = turns - 2.0 * Core.floor(0.5 * turns)
    quarters = Core.round(2.0 * within)
    return turned_sincos(float(x), quarters, within - 0.5 * quarters, split_constant(π))
end

const DEGREE = (0.017453292519943295, 2.9486522708701687e-19)

function sincosd(x::Real)
    within = rem(Float64(unsigned_part(finite_angle(float(x)))), 360.0)
    quarters = Core.round(within / 90.0)
    return turned_sincos(float(x), quarters, within - 90.0 * quarters, DEGREE)
end

sinpi(x::Number) = sincospi(x)[1]
cospi(x::Number) = sincospi(x)[2]
tanpi(x::Number) = /(sincospi(x)...)
sind(x::Number) = sincosd(x)[1]
cosd(x::Number) = sincosd(x)[2]
tand(x::Number) = /(sincosd(x)...)
secd(x::Number) = inv(cosd(x))
cscd(x::Number) = inv(sind(x))
cotd(x::Number) = x isa Real ? cosd(x) / sind(x) : inv(tand(x))

deg2rad(x::Number) = float(x) * (real(float(typeof(x)))(π) / 180)
rad2deg(x::Number) = float(x) * (180 / real(float(typeof(x)))(π))
asind(x::Number) = rad2deg(asin(x))
acosd(x::Number) = rad2deg(acos(x))
atand(x::Number) = rad2deg(atan(x))
atand(y::Real, x::Real) = rad2deg(atan(y, x))
asecd(x::Number) = rad2deg(asec(x))
acscd(x::Number) = rad2deg(acsc(x))
acotd(x::Number) = rad2deg(acot(x))

is_far_along_reals(x) = isinf(real(x)) & isfinite(imag(x))

# The Taylor series of `sin(y) / y`, in `y^2`.
const SINC_SERIES = (1.0, -1 / 6, 1 / 120, -1 / 5040, 1 / 362880, -1 / 39916800, 1 / 6227020800,
    -1 / 1307674368000, 1 / 355687428096000, -1 / 121645100408832000)

# Near zero the terms of the quotient's derivatives cancel, so a series takes over.
function sinc(x::Number)
    x isa Integer && return oftype(x, iszero(x))
    x isa HalfFloat && return oftype(x, sinc(Float32(x)))
    y = π * float(x)
    abs(y) < 1 && return evalpoly(y * y, map(c -> oftype(real(y), c), SINC_SERIES))
    return is_far_along_reals(x) ? zero(y) : sinpi(x) / y
end

# The derivative of `sinc`. Near zero its two terms cancel, so a series takes over.
function cosc(x::Number)
    x isa Union{HalfFloat,Float32} && return oftype(x, cosc(Float64(x)))
    y = π * float(x)
    series = (-1 / 3, 1 / 30, -1 / 840, 1 / 45360, -1 / 3991680, 1 / 518918400, -1 / 93405312000)
    abs(y) < 0.5 && return oftype(y, π * y * evalpoly(y * y, series))
    return is_far_along_reals(x) ? zero(y) : (cospi(x) - sinpi(x) / y) / x
end

# `sin` and `cos` reduce by the true 2π, which no float is.
function rem2pi(x::Real, ::RoundingMode{name}) where {name}
    y = Float64(x)
    nearest = abs(y) < π ? y : Core.atan2(Core.sin(y), Core.cos(y))
    name === :Nearest && return oftype(float(x), nearest)
    side = name === :Down ? 1.0 : name === :Up ? -1.0 : copysign(1.0, y)
    wrapped = side * nearest < 0.0 ? (nearest + side * 2split_constant(π)[2]) + side * 2π : nearest
    return oftype(float(x), 0.0 <= side * y <= 2π ? y : wrapped)
end
mod2pi(x::Real) = rem2pi(x, RoundDown)

# Hyperbolic functions.

# `exp(x) / 2`, which is finite a little further than `exp(x)`.
half_exp(x::T) where {T} =
    x < T(80) ? T(0.5) * Core.exp(x) : (root = Core.exp(T(0.5) * x); T(0.5) * root * root)

function sinh(x::T) where {T<:FullFloat}
    a = unsigned_part(x)
    a < one(T) && return (grown = Core.expm1(a); flipsign((grown + grown / (grown + 1)) / 2, x))
    half = half_exp(a)
    return flipsign(half - T(0.25) / half, x)
end
sinh(x::Real) = through_float(sinh, x)

cosh(x::T) where {T<:FullFloat} = (half = half_exp(unsigned_part(x)); half + T(0.25) / half)
cosh(x::Real) = through_float(cosh, x)
tanh(x::FullFloat) = Core.tanh(x)
tanh(x::Real) = through_float(tanh, x)
sech(x::Number) = inv(cosh(x))
csch(x::Number) = inv(sinh(x))
coth(x::Number) = inv(tanh(x))

function asinh(x::T) where {T<:FullFloat}
    a = unsigned_part(x)
    a > T(1e9) && return flipsign(Core.log(a) + T(log(2.0)), x)
    return flipsign(Core.log1p(a + a * a / (one(T) + Core.sqrt(one(T) + a * a))), x)
end
asinh(x::Real) = through_float(asinh, x)

function acosh(x::T) where {T<:FullFloat}
    at_least("acosh", 1, x) > T(1e9) && return Core.log(x) + T(log(2.0))
    return Core.log1p((x - one(T)) + Core.sqrt(x - one(T)) * Core.sqrt(x + one(T)))
end
acosh(x::Real) = through_float(acosh, x)

function atanh(x::FullFloat)
    a = unsigned_part(within_one("atanh", x))
    return without_slope(flipsign(Core.log1p(2a / (one(a) - a)) / 2, x), isone(a))
end
atanh(x::Real) = through_float(atanh, x)
asech(x::Number) = without_slope(acosh(inv(x)), iszero(x))
acsch(x::Number) = without_slope(asinh(inv(x)), iszero(x))
acoth(x::Number) = atanh(inv(x))
