# Elementary functions of complex numbers. The sign of a zero part picks the side of a branch cut.

# `f(z)`, whose derivative is `slope(z, f(z))` whichever special case gave the value.
function holomorphic(f, slope, z::Complex{T}) where {T}
    T <: HalfFloat && return oftype(z, holomorphic(f, slope, ComplexF32(z)))
    T <: FullFloat || return f(z)
    return with_rule(f, (w, dw) -> (dw * conj(slope(z, w)),), z)
end

times_i(z) = Complex(-z.im, z.re)
over_i(z) = Complex(z.im, -z.re)

# NaN for an infinite angle, where the real functions throw.
quiet_sincos(x) = x isa HardwareFloat ? (Core.sin(x), Core.cos(x)) : sincos(x)

# A product that a zero `x` keeps at zero, though `growth` is not finite.
grown_by(x, growth) =
    x isa AbstractFloat && iszero(x) & !isfinite(growth) ? ifelse(growth < 0, -x, x) : x * growth

# Roots.

sqrt(z::Complex) = holomorphic(principal_root, (_, w) -> inv(2w), float(z))

function principal_root(z)
    x, y = reim(z)
    iszero(z) && return Complex(zero(x), y)
    isinf(y) && return Complex(abs(y), y)
    scale = headroom(z)
    large = sqrt((abs(z * scale) + abs(x) * scale) / 2) / sqrt(scale)
    small = y / 2large
    return x < 0 ? Complex(flipsign(small, y), flipsign(large, y)) : Complex(large, small)
end

# Exponentials.

cis(x::Real) = Complex(reverse(sincos(x))...)
cis(z::Complex) = exp(-z.im) * cis(z.re)
cispi(x::Real) = Complex(reverse(sincospi(x))...)
cispi(z::Complex) = exp(-(π * z.im)) * cispi(z.re)
exp2(z::Complex) = exp2(z.re) * cis(z.im * log(oftype(float(z.im), 2)))
exp10(z::Complex) = exp10(z.re) * cis(z.im * log(oftype(float(z.im), 10)))
exp(z::Complex) = holomorphic(complex_exp, (_, w) -> w, float(z))
expm1(z::Complex) = holomorphic(complex_expm1, (z, _) -> exp(z), float(z))

function complex_exp(z)
    x, y = reim(z)
    x isa AbstractFloat && isinf(x) & !isfinite(y) &&
        return x > 0 ? Complex(-x, y - y) : Complex(-zero(x), flipsign(zero(y), y))
    radius, (s, c) = exp(x), quiet_sincos(y)
    return Complex(radius * c, grown_by(s, radius))
end

function complex_expm1(z)
    w = complex_exp(z)
    isfinite(z.im) || return w - 1
    return Complex(expm1(z.re) * quiet_sincos(z.im)[2] - 2 * quiet_sincos(z.im / 2)[1]^2, w.im)
end

# Logarithms.

log(z::Complex) = holomorphic(z -> Complex(log_of_abs(z), angle(z)), (z, _) -> inv(z), float(z))
log1p(z::Complex) = holomorphic(complex_log1p, (z, _) -> inv(1 + z), float(z))
log2(z::Complex) = (w = log(z); w / log(oftype(w.re, 2)))
log10(z::Complex) = (w = log(z); w / log(oftype(w.re, 10)))

function log_of_abs(z)
    large, small = reim(ifelse(abs(z.re) < abs(z.im), swapped_parts(z), z))
    is_near_circle = (0.7f0 < abs(large)) & (abs(large) < 1.25f0)
    # `max` only shows that the logarithm needs no check.
    is_near_circle && return log1p(max((large - 1) * (large + 1) + small^2, -1)) / 2
    return log(abs(z * headroom(z))) - log(headroom(z))
end

function complex_log1p(z)
    x, y = reim(z)
    isnan(x) && return Complex(x, x)
    isinf(x) & !isfinite(y) && return Complex(abs(x), y - y)
    rounded = Complex(1 + x, y)
    isone(rounded) && return z
    # The quotient makes up for what the sum has lost.
    return (rounded.re > 0) & isfinite(z) ? log(rounded) * (z / (rounded - 1)) : log(rounded)
end

# Powers.

^(z::Complex, p::Bool) = p ? z : one(z)

function ^(z::Complex, p::Integer)
    z.re isa Integer && return power_by_squaring(z, p)
    return power_by_squaring(p < 0 ? inv(z) : z, abs(p))
end

^(z::Complex, p::Real) = complex_power(z, p)
^(z::Complex, p::Complex) = complex_power(z, p)
^(x::Real, p::Complex) = x === ℯ ? exp(p) : complex_power(x, p)

function complex_power(base, exponent)
    z, p = map(float, promote(base, exponent))
    value(z, p) = principal_power(z, p, base isa Real)
    z.re isa HardwareFloat || return value(z, p)
    function back(w, dw)
        along_base = iszero(z) & iszero(p) ? zero(z) : p * z^(p - 1)
        along_exponent = iszero(z) & (p.re > 0) ? zero(z) : w * log(z)
        return dw * conj(along_base), dw * conj(along_exponent)
    end
    return with_rule(value, back, z, p)
end

function principal_power(z::Complex{T}, p, is_base_real) where {T}
    undefined = Complex(T(NaN), T(NaN))
    if isinteger(p) & (abs(p.re) < typemax(Int32))
        iszero(p) && return Complex(one(T), flipsign(p.re, z.im))
        return iszero(z) & (p.re < 0) ? undefined : whole_power(z, unsafe_trunc(Int32, p.re))
    end
    iszero(z) && return p.re > 0 ? z : undefined
    radius, turn = abs(z), angle(z)
    growth = radius^p.re * (isreal(p) | (isreal(z) & (z.re > 0)) ? one(T) : exp(-p.im * turn))
    if isreal(p) & isreal(z)
        slant = is_base_real ? ifelse(z.re < 1, -p.im, p.im) : flipsign(z.im, p.re)
        z.re > 0 && return Complex(growth, slant)
        # Half turns keep a root of a negative number on its axis.
        isfinite(p.re) && return growth * Complex(cospi(p.re), flipsign(sinpi(p.re), z.im))
    end
    spiral = p.im * log(radius)
    phase = isreal(p) ? p.re * turn : isreal(z) & (z.re > 0) ? spiral : p.re * turn + spiral
    return isfinite(phase) ? growth * cis(phase) : iszero(growth) ? zero(z) : undefined
end

# On the real axis the power stays there, even if it overflows.
function whole_power(z, n)
    isreal(z) || return z^n
    is_mirrored = (n < 0) != (iseven(n) & signbit(z.re))
    return Complex(z.re^n, ifelse(is_mirrored, -z.im, z.im))
end

# Circular and hyperbolic functions.

# The sine of `x + iy`, from the sine and cosine of `x`.
function lifted_sine(x, (s, c), y)
    isfinite(x) || return Complex(s, ifelse(iszero(y) | isinf(y), y, s))
    return Complex(grown_by(s, cosh(y)), grown_by(c, sinh(y)))
end

function lifted_cosine(x, (s, c), y)
    isfinite(x) && return Complex(grown_by(c, cosh(y)), grown_by(s, -sinh(y)))
    iszero(y) && return Complex(c, isnan(x) ? zero(y) : -flipsign(y, x))
    return Complex(ifelse(isinf(y), abs(y), c), s)
end

in_radians(lifted) = z -> lifted(z.re, quiet_sincos(z.re), z.im)
in_half_turns(lifted) =
    z -> isfinite(z.re) ? lifted(z.re, sincospi(z.re), π * z.im) : in_radians(lifted)(z)

sin(z::Complex) = holomorphic(in_radians(lifted_sine), (z, _) -> cos(z), float(z))
cos(z::Complex) = holomorphic(in_radians(lifted_cosine), (z, _) -> -sin(z), float(z))
sinpi(z::Complex) = holomorphic(in_half_turns(lifted_sine), (z, _) -> π * cospi(z), float(z))
cospi(z::Complex) = holomorphic(in_half_turns(lifted_cosine), (z, _) -> -(π * sinpi(z)), float(z))
sincospi(z::Complex) = (sinpi(z), cospi(z))
sincosd(z::Complex) = sincos(deg2rad(z))
tan(z::Complex) = over_i(tanh(times_i(float(z))))
tand(z::Complex) = tan(deg2rad(z))
sinh(z::Complex) = swapped_parts(sin(swapped_parts(z)))
cosh(z::Complex) = cos(over_i(float(z)))
tanh(z::Complex) = holomorphic(complex_tanh, (z, _) -> inv(cosh(z))^2, float(z))

function complex_tanh(z::Complex{T}) where {T}
    x, y = reim(z)
    isnan(x) & iszero(y) && return z
    if abs(x) > (T === Float32 ? 22.35f0 : T === BigFloat ? 1f18 : 177.6f0)
        return Complex(sign(x), flipsign(zero(y), isfinite(y) ? sin(2y) : y))
    end
    s, c = sincos(y)
    return Complex(sinh(x) * cosh(x), s * c) / (sinh(x)^2 + c^2)
end

# Their inverses, by Kahan's formulas, from the square roots of `1 - z` and `1 + z`.

arcsine_slope(z) = inv(sqrt(1 - z) * sqrt(1 + z))

asin(z::Complex) = holomorphic(complex_asin, (z, _) -> arcsine_slope(z), float(z))
acos(z::Complex) = holomorphic(complex_acos, (z, _) -> -arcsine_slope(z), float(z))
acosh(z::Complex) = holomorphic(complex_acosh, (z, _) -> inv(sqrt(z - 1) * sqrt(z + 1)), float(z))
atanh(z::Complex) = holomorphic(complex_atanh, (z, _) -> inv(1 - z) * inv(1 + z), float(z))
asinh(z::Complex) = over_i(asin(times_i(float(z))))
atan(z::Complex) = over_i(atanh(times_i(float(z))))

function complex_asin(z)
    x, y = reim(z)
    isinf(x) && return Complex(atan(x, abs(y)), isnan(y) ? abs(x) : copysign(x, y))
    isinf(y) && return Complex(zero(x) * x, y)
    below, above = sqrt(1 - z), sqrt(1 + z)
    across = iszero(x) & isnan(y) ? x : atan(x, (below * above).re)
    return Complex(across, asinh((conj(below) * above).im))
end

function complex_acos(z)
    x, y = reim(z)
    isinf(z) && return Complex(atan(abs(y), x), oftype(y, isnan(y) | signbit(y) ? Inf : -Inf))
    iszero(x) & isnan(y) && return Complex(oftype(x, π) / 2, y)
    below, above = sqrt(1 - z), sqrt(1 + z)
    return Complex(2atan(below.re, above.re), asinh((conj(above) * below).im))
end

function complex_acosh(z)
    w = complex_acos(z)
    return Complex(flipsign(w.im, w.im), isnan(z.im) ? z.im : flipsign(w.re, z.im))
end

function complex_atanh(z::Complex{T}) where {T}
    x, y = unsigned_part(z.re), z.im
    far = T === Float32 ? 1f18 : 1e150
    (x > far) | (abs(y) > far) &&
        return Complex(inv(z).re, isnan(y) ? y : copysign(oftype(y, π) / 2, y))
    gap = (1 - x)^2 + y^2
    # Beside the pole, that square may underflow.
    stretch = iszero(x) & isnan(y) ? x : gap > 0.25f0 ? log1p(4x / gap) / 4 :
              (log(hypot(1 + x, y)) - log(hypot(1 - x, y))) / 2
    return Complex(flipsign(stretch, z.re), atan(2y, (1 - x) * (1 + x) - y^2) / 2)
end
