# Fractions in lowest terms. Their arithmetic throws where it would wrap.

struct Rational{T<:Integer} <: Real
    num::T
    den::T
    Rational{T}(num::Integer, den::Integer, ::Val{:reduced}) where {T} = new{T}(num, den)
end

already_reduced(T, num, den) = Rational{T}(T(num), T(den), Val(:reduced))
already_reduced(num, den) = already_reduced(promote_type(typeof(num), typeof(den)), num, den)

with_positive_denominator(num, den) =
    den < 0 ? already_reduced(checked_neg(num), checked_neg(den)) : already_reduced(num, den)

function cancel_common(x, y)
    common = gcd(unsigned_abs(x), unsigned_abs(y))
    return oftype(x, x ÷ common), oftype(y, y ÷ common)
end

function (::Type{Rational{T}})(x::Integer, y::Integer) where {T}
    iszero(x) & iszero(y) && argument_error("0//0 is not a number")
    num, den = cancel_common(x, y)
    T <: Union{Unsigned,Bool} || return Rational{T}(with_positive_denominator(T(num), T(den)))
    !iszero(x) & is_quotient_negative(x, y) && throw(InexactError(:convert, Rational{T}, x / y))
    return already_reduced(T, unsigned_abs(num), unsigned_abs(den))
end

(::Type{Rational{T}})(x::Union{Integer,Rational}) where {T} =
    already_reduced(T, numerator(x), denominator(x))

function (::Type{Rational{T}})(x::AbstractFloat) where {T}
    (T === BigInt || x isa BigFloat) && return Rational{T}(exact_fraction(x))
    nearest = rationalize(T, x; tol=0)
    return oftype(x, nearest) == x ? nearest : throw(InexactError(:convert, Rational{T}, x))
end

Rational(x::Integer, y::Integer) = ((num, den) = promote(x, y); Rational{typeof(num)}(num, den))
Rational(x::Rational) = x
Rational(n::Integer) = already_reduced(n, one(n))
Rational(x::AbstractFloat) = Rational{Int}(x)

(::Type{T})(x::Rational) where {T<:Union{BitInteger,HardwareFloat}} =
    T <: HalfFloat ? T(Float32(x)) : T <: AbstractFloat ? T(x.num) / T(x.den) :
    isinteger(x) ? T(x.num) : throw(InexactError(:convert, T, x))

const Exact = Union{Integer,Rational}

//(x::Integer, y::Integer) = Rational(x, y)
//(z::Complex, y::Real) = Complex(z.re // y, z.im // y)
//(x::Number, w::Complex) = x * conj(w) // abs2(w)
//(A::AbstractArray, y::Number) = map(x -> x // y, A)

function //(x::Exact, y::Exact)
    x_num, y_num = cancel_common(promote(numerator(x), numerator(y))...)
    x_den, y_den = cancel_common(promote(denominator(x), denominator(y))...)
    num, den = promote(checked_mul(x_num, y_den), checked_mul(x_den, y_num))
    return with_positive_denominator(num, den)
end

promote_rule(::Type{Rational{T}}, ::Type{S}) where {T,S<:Integer} = Rational{promote_type(T, S)}
promote_rule(::Type{Rational{T}}, ::Type{Rational{S}}) where {T,S} = Rational{promote_type(T, S)}
promote_rule(::Type{Rational{T}}, ::Type{S}) where {T,S<:AbstractFloat} = promote_type(T, S)
widen(::Type{Rational{T}}) where {T} = Rational{widen(T)}
typemax(::Type{Rational{T}}) where {T} = already_reduced(one(T), zero(T))
typemin(::Type{Rational{T}}) where {T} = T <: Signed ? -typemax(Rational{T}) : zero(Rational{T})
printed(x::Rational) = string(repr(x.num), "//", repr(x.den))

numerator(x::Exact) = Rational(x).num
denominator(x::Exact) = Rational(x).den
denominator(z::Complex{<:Exact}) = lcm(denominator(z.re), denominator(z.im))
numerator(z::Complex{<:Exact}) = (w = z * denominator(z); Complex(numerator(w.re), numerator(w.im)))
sizeof(::Type{Rational{T}}) where {T} = 2 * sizeof(T)
Integer(x::Rational{T}) where {T} = T(x)
isinteger(x::Rational) = isone(x.den)
ispow2(x::Rational) = ispow2(x.num) & ispow2(x.den)
isfinite(x::Rational) = !iszero(x.den)
iseven(x::Rational) = isinteger(x) & iseven(x.num)
isodd(x::Rational) = isinteger(x) & isodd(x.num)
signbit(x::Rational) = signbit(x.num)
sign(x::Rational) = Rational(sign(x.num))
abs(x::Rational) = already_reduced(checked_abs(x.num), x.den)

# Arithmetic.

# `op` of the numerators, over their least common denominator.
function on_common_denominator(op, x::Rational, y::Rational)
    x_part, y_part = cancel_common(promote(x.den, y.den)...)
    num = op(checked_mul(x.num, y_part), checked_mul(y.num, x_part))
    return Rational(num, checked_mul(x.den, y_part))
end
on_common_denominator(op, x::Rational, n::Integer) =
    already_reduced(op(x.num, checked_mul(x.den, n)), x.den)
on_common_denominator(op, n::Integer, y::Rational) =
    Rational(op(checked_mul(y.den, n), y.num), y.den)

function +(a::Rational, b::Rational)
    x, y = promote(a, b)
    return isinf(x) & (x == y) ? x : on_common_denominator(checked_add, x, y)
end

function -(a::Rational, b::Rational)
    x, y = promote(a, b)
    return isinf(a) && a == -b ? x : on_common_denominator(checked_sub, x, y)
end

-(x::Rational) = already_reduced(checked_neg(x.num), x.den)
+(x::Rational, n::Integer) = on_common_denominator(checked_add, x, n)
+(n::Integer, x::Rational) = x + n
-(x::Rational, n::Integer) = on_common_denominator(checked_sub, x, n)
-(n::Integer, x::Rational) = already_reduced(checked_sub(checked_mul(x.den, n), x.num), x.den)
rem(x::Rational, y::Exact) = on_common_denominator(rem, x, y)
rem(n::Integer, y::Rational) = on_common_denominator(rem, n, y)
mod(x::Rational, y::Exact) = on_common_denominator(mod, x, y)
mod(n::Integer, y::Rational) = on_common_denominator(mod, n, y)

div(x::Rational, y::Exact) = rounded_quotient(x, y, RoundToZero)
fld(x::Rational, y::Exact) = rounded_quotient(x, y, RoundDown)
cld(x::Rational, y::Exact) = rounded_quotient(x, y, RoundUp)
div(x::Rational, y::Exact, mode::RoundingMode) = rounded_quotient(x, y, mode)
div(n::Integer, y::Rational) = rounded_quotient(n, y, RoundToZero)
fld(n::Integer, y::Rational) = rounded_quotient(n, y, RoundDown)
cld(n::Integer, y::Rational) = rounded_quotient(n, y, RoundUp)
div(n::Integer, y::Rational, mode::RoundingMode) = rounded_quotient(n, y, mode)

function rounded_quotient(x, y, mode)
    x_num, y_num = cancel_common(numerator(x), numerator(y))
    x isa Integer && return div(checked_mul(x_num, y.den), y_num, mode)
    y isa Integer && return div(x_num, checked_mul(x.den, y_num), mode)
    x_den, y_den = cancel_common(x.den, y.den)
    return div(checked_mul(x_num, y_den), checked_mul(x_den, y_num), mode)
end

function *(x::Rational, y::Rational)
    x_num, y_den = cancel_common(promote(x.num, y.den)...)
    y_num, x_den = cancel_common(promote(y.num, x.den)...)
    return already_reduced(checked_mul(x_num, y_num), checked_mul(x_den, y_den))
end

inv(x::Rational) = with_positive_denominator(x.den, x.num)
/(x::Rational, y::Rational) = x // y
^(x::Rational, p::Integer) = power_by_squaring(p < 0 ? inv(x) : x, abs(p))
^(x::Real, p::Rational) = x isa AbstractFloat ? x^oftype(x, p) : x^float(p)
gcd(x::Rational, y::Rational) = already_reduced(gcd(x.num, y.num), lcm(x.den, y.den))
lcm(x::Rational, y::Rational) = already_reduced(lcm(x.num, y.num), gcd(x.den, y.den))
gcd(x::Rational) = abs(x)
lcm(x::Rational) = abs(x)
gcdx(x::Real, y::Real) = promoted(gcdx, x, y)

function gcdx(x::Rational{T}, y::Rational{T}) where {T}
    divisor = gcd(x, y)
    iszero(divisor) && return divisor, zero(T), zero(T)
    isinf(divisor) && return divisor, T(isinf(x)), T(isinf(y))
    return (divisor, tail(gcdx(numerator(x / divisor), numerator(y / divisor)))...)
end

round_to_integer(x::Rational, mode::RoundingMode) =
    isfinite(x) ? Rational(div(x.num, x.den, mode)) : x
round(::Type{T}, x::Rational, mode::RoundingMode=RoundNearest) where {T} =
    convert(T, T <: Integer ? div(x.num, x.den, mode) : round_to_integer(x, mode))

# Comparison, which is exact.

# The upper and the lower half of the magnitude of a product.
function wide_product(a, b)
    x, y = UInt64(unsigned_abs(a)), UInt64(unsigned_abs(b))
    return high_product(x, y), x * y
end

function is_fraction_below(x::Rational, y::Rational)
    (x.den == y.den) | (signbit(x) != signbit(y)) && return x.num < y.num
    (has_long_parts(x) || has_long_parts(y)) && return is_long_fraction_below(x, y)
    left, right = wide_product(x.num, y.den), wide_product(y.num, x.den)
    return signbit(x) ? right < left : left < right
end

==(x::Rational, y::Exact) = (x.num == numerator(y)) & (x.den == denominator(y))
<(x::Rational, y::Exact) = is_fraction_below(x, Rational(y))
<=(x::Rational, y::Exact) = !is_fraction_below(Rational(y), x)
==(n::Integer, y::Rational) = y == n
<(n::Integer, y::Rational) = !(y <= n)
<=(n::Integer, y::Rational) = !(y < n)

# Rounding decides unless the two are close, and then their cross products fit in 128 bits.
function compare_fraction(op, x, y)
    (has_long_parts(x) || y isa BigFloat) && return compare_long_fraction(op, x, y)
    rounded, wide = Float64(x), Float64(y)
    abs(rounded - wide) < 1e-12 * abs(wide) || return op(rounded, wide)
    fraction, scale = frexp(wide)
    num, count = UInt64(unsigned_abs(x.num)), max(53 - scale, 0)
    left = (num >> (64 - count), num << count)
    right = wide_product(unsafe_trunc(Int, fraction * 2.0^53), UInt64(x.den) << max(scale - 53, 0))
    return signbit(x) ? op(right, left) : op(left, right)
end

==(x::Rational, y::AbstractFloat) = compare_fraction(==, x, y)
<(x::Rational, y::AbstractFloat) = compare_fraction(<, x, y)
<=(x::Rational, y::AbstractFloat) = compare_fraction(<=, x, y)
==(y::AbstractFloat, x::Rational) = compare_fraction(==, x, y)
<(y::AbstractFloat, x::Rational) = compare_fraction(>, x, y)
<=(y::AbstractFloat, x::Rational) = compare_fraction(>=, x, y)
cmp(x::Rational, y::AbstractFloat) = x == y ? 0 : x > y ? 1 : -1
cmp(y::AbstractFloat, x::Rational) = -cmp(x, y)

# Continued fractions. An approximation to `x` is `(num, den, miss)`, three floats with
# `miss == abs(num - den * x)`, which Euclid's algorithm keeps exact.

function next_convergent((older, newer))
    miss = Core.remainder(older[3], newer[3])
    times = Core.round((older[3] - miss) / newer[3])
    return newer, (older[1] + times * newer[1], older[2] + times * newer[2], miss)
end

# The first convergent of `abs(x)` that is accepted or has a term above `limit`, and the one before.
function convergents(is_accepted, x, limit)
    start = next_convergent(((0.0, 1.0, abs(Core.detach(x))), (1.0, 0.0, 1.0)))
    is_done((_, (num, den, miss))) =
        is_accepted(num, den, miss) | iszero(miss) | !(max(num, den) <= limit)
    return advance_until(is_done, next_convergent, start)
end

rationalize(z::Complex; keywords...) = Complex(rationalize.(reim(z); keywords...)...)
rationalize(T::Type, z::Complex; keywords...) = Complex(rationalize.(T, reim(z); keywords...)...)
rationalize(x::Real; keywords...) = x isa Exact ? Rational(x) : rationalize(Int, x; keywords...)
rationalize(::Type{T}, n::Integer; tol=0) where {T<:Integer} =
    T === BigInt || typemin(T) <= n <= typemax(T) ? Rational{T}(n) : infinite_fraction(T, n)

function infinite_fraction(::Type{T}, x) where {T}
    return already_reduced(x < 0 ? checked_neg(one(T)) : one(T), zero(T))
end

# `times * newer + older`, and whether that is what it says, or has wrapped around.
function stepped_term(times, newer::T, older::T) where {T}
    count = times isa Integer ? times % T : unsafe_trunc(T, times)
    term, estimate = count * newer + older, Float64(times) * Float64(newer) + Float64(older)
    return term, (times <= typemax(T)) & (abs(estimate - Float64(term)) < Float64(typemax(T)) / 2)
end

# Here the terms are integers, and each approximation has its `slack`, which is `tol * den`.
function next_approximation((older, newer, _))
    times, miss = divrem(older.miss, newer.miss)
    slack = times * newer.slack + older.slack
    # Fewer steps from the older one may already be close enough.
    steps = miss > slack ? times : cld(older.miss - older.slack, newer.miss + newer.slack)
    num, has_num = stepped_term(steps, newer.num, older.num)
    den, has_den = stepped_term(steps, newer.den, older.den)
    has_num & has_den || return older, newer, true
    return newer, (; num, den, miss, slack), !(miss > slack)
end

function rationalize(::Type{T}, value::Real;
        tol::Real=value isa Rational ? 0 : eps(float(value))) where {T<:Integer}
    tol < 0 && argument_error("a tolerance of ", tol, " cannot be met")
    x = value isa Rational ? value : Core.detach(float(value))
    start = infinite_fraction(T, x)
    isnan(x) && throw(InexactError(:convert, T, x))
    isinf(x) && return start
    older = (num=zero(T), den=one(T), miss=abs(x), slack=oftype(x, tol))
    newer = (num=start.num, den=zero(T), miss=one(x), slack=zero(x))
    found = advance_until(last, next_approximation, (older, newer, false))[2]
    return already_reduced(found.num, found.den)
end
