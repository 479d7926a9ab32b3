# What all numbers share, mostly by promotion.

+(x::Number, y::Number) = promoted(+, x, y)
-(x::Number, y::Number) = promoted(-, x, y)
*(x::Number, y::Number) = promoted(*, x, y)
/(x::Number, y::Number) = promoted(/, x, y)
^(x::Number, y::Number) = promoted(^, x, y)
\(x, y) = adjoint(adjoint(y) / adjoint(x))
+(x::Number) = x
*(x::Number) = x
==(x::Number, y::Number) = typeof(x) === typeof(y) ? x === y : promoted(==, x, y)
<(x::Real, y::Real) = promoted(<, x, y)
<=(x::Real, y::Real) = typeof(x) === typeof(y) ? (x < y) | (x == y) : promoted(<=, x, y)
has_float(x, y) = x isa AbstractFloat || y isa AbstractFloat
isless(x::Real, y::Real) = has_float(x, y) ? total_isless(x, y) : x < y
isequal(x::Real, y::Real) = has_float(x, y) ? total_isequal(x, y) : x == y
rem(x::Real, y::Real) = promoted(rem, x, y)
mod(x::Real, y::Real) = promoted(mod, x, y)
div(x::Real, y::Real) = promoted(div, x, y)
fld(x::Real, y::Real) = promoted(fld, x, y)
cld(x::Real, y::Real) = promoted(cld, x, y)
const ÷ = div
const % = rem

max(x::Real, y::Real) = typeof(x) === typeof(y) ? ifelse(y < x, x, y) : promoted(max, x, y)
min(x::Real, y::Real) = typeof(x) === typeof(y) ? ifelse(y < x, y, x) : promoted(min, x, y)
max(x::Real) = x
min(x::Real) = x
minmax(x::Real) = (x, x)

==(x::T, y::T) where {T<:Primitive} = Core.equal(x, y)
!=(x::T, y::T) where {T<:Primitive} = Core.not_equal(x, y)
<(x::T, y::T) where {T<:Primitive} = Core.less(x, y)
<=(x::T, y::T) where {T<:Primitive} = Core.less_or_equal(x, y)
max(x::T, y::T) where {T<:Primitive} = T === Bool ? x | y : Core.max(x, y)
min(x::T, y::T) where {T<:Primitive} = T === Bool ? x & y : Core.min(x, y)
ifelse(condition::Bool, x::T, y::T) where {T<:Primitive} = Core.select(condition, x, y)

const Arithmetic = Union{BitInteger,HardwareFloat}
+(x::T, y::T) where {T<:Arithmetic} = Core.add(x, y)
-(x::T, y::T) where {T<:Arithmetic} = Core.subtract(x, y)
*(x::T, y::T) where {T<:Arithmetic} = Core.multiply(x, y)
-(x::Arithmetic) = Core.negate(x)

zero(x::Number) = zero(typeof(x))
one(x::Number) = one(typeof(x))
zero(::Type{T}) where {T<:Number} = is_primitive(T) ? Core.convert(T, 0) : convert(T, 0)
one(::Type{T}) where {T<:Number} = is_primitive(T) ? Core.convert(T, 1) : convert(T, 1)
oneunit(x) = one(x)
iszero(x) = x == zero(x)
isone(x) = x == one(x)
inv(x::Number) = one(x) / x
abs(x::Real) = ifelse(signbit(x), -x, x)
abs2(x::Number) = abs(x)^2
abs2(x::Real) = x * x
signbit(x::Real) = x < 0
sign(x::Real) = ifelse(x < zero(x), -one(x), ifelse(x > zero(x), one(x), x))
# Rounding keeps NaN and the sign of zero, and has no slope.
sign(x::HardwareFloat) = ifelse(x < zero(x), -one(x), ifelse(x > zero(x), one(x), Core.floor(x)))
flipsign(x::Real, y::Real) = ifelse(signbit(y), -x, +x)
copysign(x::Real, y::Real) = ifelse(signbit(x) != signbit(y), -x, +x)
muladd(x, y, z) = x * y + z
divrem(x, y) = (div(x, y), rem(x, y))
fldmod(x, y) = (fld(x, y), mod(x, y))
mod1(x::Real, y::Real) = ((a, b) = promote(x, y); m = mod(a, b); ifelse(iszero(m), b, m))
fld1(x::Real, y::Real) = typeof(x) === typeof(y) ? cld(x, y) : promoted(fld1, x, y)
fldmod1(x, y) = (fld1(x, y), mod1(x, y))

function clamp(x, low, high)
    T = promote_type(typeof(x), typeof(low), typeof(high))
    # A negative number that is not chosen must not be converted.
    T <: Unsigned && return x > high ? T(high) : x < low ? T(low) : T(x)
    return ifelse(x > high, convert(T, high), ifelse(x < low, convert(T, low), convert(T, x)))
end

clamp(x, ::Type{T}) where {T<:Integer} =
    x > typemax(T) ? typemax(T) : x < typemin(T) ? typemin(T) : convert(T, x)

real(x::Real) = x
real(::Type{T}) where {T<:Real} = T
real(::Type{T}) where {T<:Number} = typeof(real(zero(T)))
imag(x::Real) = zero(x)
conj(x::Real) = x
isreal(::Real) = true
adjoint(x::Number) = conj(x)
transpose(x::Number) = x
isnan(x::Number) = x != x
isfinite(x::Number) = iszero(x - x)
isinf(x::Real) = !isnan(x) & !isfinite(x)
typemin(x::Real) = typemin(typeof(x))
typemax(x::Real) = typemax(typeof(x))
copy(x::Number) = x

# A number is also a collection of one element.
size(::Number) = ()
size(x::Number, dimension::Integer) = dimension >= 1 ? 1 : throw(BoundsError((), dimension))
keys(::Number) = OneTo(1)
eachindex(::Number) = OneTo(1)
firstindex(x::Number, dimension::Integer=1) = size(x, dimension)
lastindex(x::Number, dimension::Integer=1) = size(x, dimension)
length(::Number) = 1
ndims(::Union{Number,Type{<:Number}}) = 0
eltype(::Type{T}) where {T<:Number} = T
is_indexed(::Number) = true
is_unrolled(::Number) = true
nth(x::Number, k) = x
getindex(x::Number, indices::Union{Integer,CartesianIndex}...) =
    all_of(isone, flatten_indices(indices)) ? x : throw(BoundsError(x, indices))
get(x::Number, i::Union{Integer,Tuple}, default) = all(isone, i) ? x : default
get(f::Union{Function,Type}, x::Number, i::Union{Integer,Tuple}) = all(isone, i) ? x : f()

# Powers.

literal_pow(f, x, ::Val{p}) where {p} = f(x, p)

function literal_pow(::typeof(^), x, ::Val{p}) where {p}
    x isa Primitive && p == 2 && return x * x
    x isa Primitive && p == 3 && return x * x * x
    x isa AbstractFloat && p < -2 && return x^p
    x isa BitInteger && p < 0 && return float(x)^p
    return p == -1 ? inv(x) : p < 0 ? inv(x)^(-p) : x^p
end

^(x::Number, p::Integer) = power_by_squaring(x, p)

function power_by_squaring(base, p::Integer)
    x = base isa Bool ? base : oftype(base * base, base)
    if p < 0
        x isa Union{Integer,Complex} && isone(x) | isone(-x) ||
            throw(DomainError(p, "this base has no negative powers; make it a float"))
        return ifelse(isodd(p), x, one(x))
    end
    Core.is_constant(p) && return constant_power(x, p)
    result, has_factor, remaining = isodd(p) ? copy_if_array(x) : one(x), isodd(p), p >> 1
    while remaining > 0
        x *= x
        if isodd(remaining)
            # A product with one would turn an infinite part into NaN.
            result = has_factor || x isa Primitive ? result * x : copy_if_array(x)
            has_factor = true
        end
        remaining >>= 1
    end
    return result
end

function constant_power(x, p)
    p == 0 && return one(x)
    p == 1 && return copy_if_array(x)
    half = constant_power(x * x, p >> 1)
    return isodd(p) ? x * half : half
end

copy_if_array(x) = x isa AbstractArray ? copy(x) : x

function evalpoly(x, coefficients::Tuple)
    descending = reverse(coefficients)
    return fold_tuple((total, c) -> muladd(x, total, c), descending[1], tail(descending))
end

function evalpoly(x, coefficients::AbstractVector)
    isempty(coefficients) && throw(BoundsError(coefficients, 0))
    length(coefficients) == 1 && return nth(coefficients, 1)
    return foldr((c, total) -> muladd(x, total, c), coefficients)
end
