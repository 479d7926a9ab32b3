# Complex numbers and their arithmetic.

struct Complex{T<:Real} <: Number
    re::T
    im::T
end

const ComplexF16 = Complex{Float16}
const ComplexF32 = Complex{Float32}
const ComplexF64 = Complex{Float64}
const im = Complex(false, true)

Complex(x::Real, y::Real) = Complex(promote(x, y)...)
Complex(x::Real) = Complex(x, zero(x))
Complex(z::Complex) = z
(::Type{Complex{T}})(x::Number) where {T} = Complex{T}(real(x), imag(x))
(::Type{T})(z::Complex) where {T<:Real} =
    iszero(z.im) ? T(z.re) : throw(InexactError(:convert, T, z))
complex(z::Number) = Complex(z)
complex(x::Real, y::Real) = Complex(x, y)
complex(::Type{T}) where {T<:Number} = T <: Complex ? T : Complex{T}
complex(A::AbstractArray) = eltype(A) <: Complex ? A : complex.(A)
printed(z::Complex) = default_text(z, (;))

promote_rule(::Type{Complex{T}}, ::Type{S}) where {T,S<:Real} = Complex{promote_type(T, S)}
promote_rule(::Type{Complex{T}}, ::Type{Complex{S}}) where {T,S} = Complex{promote_type(T, S)}
float(z::Complex) = Complex(float(z.re), float(z.im))
float(::Type{Complex{T}}) where {T} = Complex{float(T)}
widen(::Type{Complex{T}}) where {T} = Complex{widen(T)}
sizeof(::Type{Complex{T}}) where {T} = 2 * sizeof(T)

real(z::Complex) = z.re
real(::Type{Complex{T}}) where {T} = T
imag(z::Complex) = z.im
reim(z) = (real(z), imag(z))
conj(z::Complex) = Complex(z.re, -z.im)
abs2(z::Complex) = z.re * z.re + z.im * z.im
abs(z::Complex) = hypot(z.re, z.im)
angle(z::Complex) = atan(z.im, z.re)
sign(z::Complex) = iszero(z) ? Core.detach(float(z)) : z / abs(z)
flipsign(z::Complex, y::Real) = ifelse(signbit(y), -z, +z)
ifelse(condition::Bool, z::Complex{T}, w::Complex{T}) where {T} =
    Complex(ifelse(condition, z.re, w.re), ifelse(condition, z.im, w.im))

isreal(z::Complex) = iszero(z.im)
isinteger(z::Complex) = isreal(z) & isinteger(z.re)
iseven(z::Complex) = isreal(z) & iseven(z.re)
isodd(z::Complex) = isreal(z) & isodd(z.re)
ispow2(z::Complex) = isreal(z) & ispow2(z.re)
bswap(z::Complex) = Complex(bswap(z.re), bswap(z.im))
isfinite(z::Complex) = isfinite(z.re) & isfinite(z.im)
isinf(z::Complex) = isinf(z.re) | isinf(z.im)
isequal(z::Complex, w::Complex) = isequal(z.re, w.re) & isequal(z.im, w.im)
isequal(z::Complex, x::Real) = isequal(z, Complex(x))
isequal(x::Real, z::Complex) = isequal(z, Complex(x))

round(z::Complex, mode::RoundingMode=RoundNearest, imaginary_mode::RoundingMode=mode; keywords...) =
    Complex(round(z.re, mode; keywords...), round(z.im, imaginary_mode; keywords...))

==(z::Complex, w::Complex) = (z.re == w.re) & (z.im == w.im)
==(z::Complex, x::Real) = (z.re == x) & iszero(z.im)
==(x::Real, z::Complex) = z == x

+(z::Complex) = Complex(+z.re, +z.im)
-(z::Complex) = Complex(-z.re, -z.im)
+(z::Complex, w::Complex) = Complex(z.re + w.re, z.im + w.im)
-(z::Complex, w::Complex) = Complex(z.re - w.re, z.im - w.im)
*(z::Complex, w::Complex) = Complex(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re)
+(x::Real, z::Complex) = Complex(x + z.re, z.im)
+(z::Complex, x::Real) = Complex(z.re + x, z.im)
-(x::Real, z::Complex) = (re = x - z.re; Complex(re, -oftype(re, z.im)))
-(z::Complex, x::Real) = Complex(z.re - x, z.im)
*(x::Real, z::Complex) = Complex(x * z.re, x * z.im)
*(z::Complex, x::Real) = Complex(z.re * x, z.im * x)
/(z::Complex, x::Real) = Complex(z.re / x, z.im / x)
/(x::Real, w::Complex) = x * inv(oftype(x * w, w))

# Division.

largest_part(z) = ifelse(abs(z.re) < abs(z.im), abs(z.im), abs(z.re))

# An even power of two that brings `z` away from either end of its type's range, after `f`.
function headroom(z::Complex{T}, f=identity) where {T}
    T <: FullFloat || return one(T)
    is_tiny = largest_part(z) < 2floatmin(T) / eps(T)
    is_huge = largest_part(z) >= floatmax(T) / 2
    return ifelse(is_huge, f(T(0.25)), ifelse(is_tiny, f((2 / eps(T))^2), one(T)))
end

# The power of two that brings the larger part of `z` near 1.
unit_scale(z::Complex{T}) where {T} =
    T <: HardwareFloat ? power_of_two(T, -scaling_exponent(largest_part(z))) : one(T)

inv(z::Complex{<:Integer}) = inv(float(z))
inv(z::Complex) = holomorphic(reciprocal, (_, w) -> -w * w, z)

function reciprocal(z)
    isinf(z) && return Complex(flipsign(zero(z.re), z.re), -flipsign(zero(z.im), z.im))
    scale = unit_scale(z)
    return conj(z * scale) / abs2(z * scale) * scale
end

function /(dividend::Complex, divisor::Complex)
    z, w = promote(dividend, divisor)
    z.re isa Integer && return smith_quotient(float(z), float(w))
    z.re isa Rational && return z // w
    z.re isa HalfFloat && return oftype(z, ComplexF32(z) / ComplexF32(w))
    z.re isa FullFloat || return smith_quotient(z, w)
    back(q, dq) = (dz = dq / conj(w); (dz, -dz * conj(q)))
    return with_rule(float_quotient, back, z, w)
end

# Dividing through by the divisor's larger part avoids squaring it.
function smith_quotient(z, w)
    is_flat = abs(w.re) > abs(w.im)
    large, small = ifelse(is_flat, w.re, w.im), ifelse(is_flat, w.im, w.re)
    a, b = ifelse(is_flat, z.re, z.im), ifelse(is_flat, z.im, z.re)
    ratio = small / large
    scale = large + ratio * small
    return Complex((a + b * ratio) / scale, ifelse(is_flat, b - a * ratio, a * ratio - b) / scale)
end

function float_quotient(z::Complex{T}, w::Complex{T}) where {T}
    vanished = Complex(zero(T) * z.re * sign(w.re), -zero(T) * z.im * sign(w.im))
    isinf(w) && return ifelse(isfinite(z), vanished, Complex(T(NaN), T(NaN)))
    return inner_quotient(z * headroom(z), w * headroom(w)) * (headroom(w) * headroom(z, inv))
end

# The two widths give their zeros different signs, as Julia's do.
function inner_quotient(z::ComplexF32, w::ComplexF32)
    turn = conj(w * unit_scale(w) / 2)
    return z * turn / (w * turn).re
end

# Smith's method, regrouped after Baudin and Smith where a product with the ratio underflows.
function inner_quotient(z::ComplexF64, w::ComplexF64)
    is_flat = abs(w.re) >= abs(w.im)
    dividend = ifelse(is_flat, z, swapped_parts(z))
    large, small = reim(ifelse(is_flat, w, swapped_parts(w)))
    ratio = small / large
    shrink = inv(large + ratio * small)
    part(a, b) = iszero(ratio) ? (a + small * (b * shrink)) * shrink :
                 iszero(b * ratio) ? a * shrink + b * shrink * ratio : (a + b * ratio) * shrink
    q = Complex(part(dividend.re, dividend.im), part(dividend.im, -dividend.re))
    return ifelse(is_flat, q, conj(q))
end

swapped_parts(z) = Complex(z.im, z.re)

# A matrix product is done on the parts, by XLA's real kernel.
function matrix_product(A::Array{Complex{T}}, B::Array{Complex{T}}) where {T<:Arithmetic}
    part(f, g) = matrix_product(map(f, A), map(g, B))
    combine(rr, ii, ri, ir) = Complex(rr - ii, ri + ir)
    return map(combine, part(real, real), part(imag, imag), part(real, imag), part(imag, real))
end
