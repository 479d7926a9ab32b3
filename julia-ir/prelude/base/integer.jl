# Booleans and fixed-width integers.

!(x::Bool) = Core.not(x)
~(x::Union{Bool,BitInteger}) = Core.not(x)
(&)(x::T, y::T) where {T<:Union{Bool,BitInteger}} = Core.and(x, y)
|(x::T, y::T) where {T<:Union{Bool,BitInteger}} = Core.or(x, y)
xor(x::T, y::T) where {T<:Union{Bool,BitInteger}} = Core.xor(x, y)
(&)(x::Integer, y::Integer) = on_wrapped(&, x, y)
|(x::Integer, y::Integer) = on_wrapped(|, x, y)
xor(x::Integer, y::Integer) = on_wrapped(xor, x, y)
(&)(x::Integer) = x
|(x::Integer) = x
xor(x::Integer) = x
nand(x, rest...) = ~((&)(x, rest...))
nor(x, rest...) = ~((|)(x, rest...))
const ⊼ = nand
const ⊽ = nor

+(x::Bool, y::Bool) = Int(x) + Int(y)
-(x::Bool, y::Bool) = Int(x) - Int(y)
*(x::Bool, y::Bool) = x & y
+(x::Bool) = Int(x)
-(x::Bool) = -Int(x)
^(x::Bool, p::Bool) = x | !p
sign(x::Bool) = x

# Mixed integers wrap into their common type, where `promote` would throw.
function on_wrapped(op, x, y)
    x isa Primitive && y isa Primitive || return promoted(op, x, y)
    T = promote_type(typeof(x), typeof(y))
    return op(Core.convert(T, x), Core.convert(T, y))
end

+(x::Integer, y::Integer) = on_wrapped(+, x, y)
-(x::Integer, y::Integer) = on_wrapped(-, x, y)
*(x::Integer, y::Integer) = on_wrapped(*, x, y)
/(x::Integer, y::Integer) = float(x) / float(y)
rem(x::Integer, ::Type{T}) where {T<:BitInteger} = Core.convert(T, x)
rem(x::Integer, ::Type{Bool}) = isodd(x)
rem(x::Integer, T::Union{Type{Integer},Type{Signed},Type{Unsigned}}) =
    x isa T ? x : T === Signed ? signed(x) : unsigned(x)
mod(x::Integer, ::Type{Bool}) = isodd(x)
mod(x::Integer, ::Type{T}) where {T<:FixedInteger} = x % T

==(x::FixedSigned, y::FixedUnsigned) = (x >= zero(x)) & (unsigned(x) == y)
<(x::FixedSigned, y::FixedUnsigned) = (x < zero(x)) | (unsigned(x) < y)
<=(x::FixedSigned, y::FixedUnsigned) = (x < zero(x)) | (unsigned(x) <= y)
==(x::FixedUnsigned, y::FixedSigned) = y == x
<(x::FixedUnsigned, y::FixedSigned) = !(y <= x)
<=(x::FixedUnsigned, y::FixedSigned) = !(y < x)

typemin(::Type{T}) where {T<:Union{Bool,FixedUnsigned}} = zero(T)
typemin(::Type{T}) where {T<:FixedSigned} = one(T) << (bit_count(T) - 1)
typemax(::Type{T}) where {T<:Union{Bool,FixedInteger}} = ~typemin(T)
abs(x::BitSigned) = Core.abs(x)
abs(x::Union{Bool,BitUnsigned}) = x
unsigned_abs(x::Real) = x isa FixedSigned ? unsigned(abs(x)) : abs(x)
isodd(x::Integer) = (x & one(x)) != zero(x)
iseven(x::Integer) = !isodd(x)
isinteger(::Integer) = true
isfinite(::Integer) = true

# Division.

function div(x::T, y::T) where {T<:BitInteger}
    overflows = T <: Signed && (y == -one(T)) & (x == typemin(T))
    (y == zero(T)) | overflows && throw(DivideError())
    return Core.divide(x, y)
end

rem(x::T, y::T) where {T<:BitInteger} = y == zero(T) ? throw(DivideError()) : Core.remainder(x, y)
unchecked_div(x::BitInteger, y) = Core.divide(x, y)
unchecked_rem(x::BitInteger, y) = Core.remainder(x, y)
div(x::Bool, y::Bool) = y ? x : throw(DivideError())
rem(x::Bool, y::Bool) = y ? false : throw(DivideError())
mod(x::Bool, y::Bool) = rem(x, y)
fld(x::Bool, y::Bool) = div(x, y)
cld(x::Bool, y::Bool) = div(x, y)

function mod(x::T, y::T) where {T<:FixedInteger}
    if T <: BitSigned && Core.is_constant(y) && !Core.is_constant(x) && y > zero(T) && Core.is_host()
        ispow2(y) && return x & (y - one(T))
        r = rem(x, y)
        return ifelse(r < zero(T), r + y, r)
    end
    r = rem(x, y)
    return T <: Unsigned ? r : ifelse((r != zero(T)) & ((r < zero(T)) != (y < zero(T))), r + y, r)
end

is_quotient_negative(x, y) = (x < zero(x)) != (y < zero(y))

function fld(x::Integer, y::Integer)
    q = div(x, y)
    return q - oftype(q, !iszero(rem(x, y)) & is_quotient_negative(x, y))
end

function cld(x::Integer, y::Integer)
    q = div(x, y)
    return q + oftype(q, !iszero(rem(x, y)) & !is_quotient_negative(x, y))
end

# With mixed signs, a quotient or a remainder takes the dividend's sign, and `mod` the divisor's.
div(x::FixedSigned, y::FixedUnsigned) = flipsign(signed(div(unsigned(abs(x)), y)), x)
div(x::FixedUnsigned, y::FixedSigned) = unsigned(flipsign(signed(div(x, unsigned(abs(y)))), y))
rem(x::FixedSigned, y::FixedUnsigned) = flipsign(signed(rem(unsigned(abs(x)), y)), x)
rem(x::FixedUnsigned, y::FixedSigned) = rem(x, unsigned(abs(y)))
mod(x::FixedSigned, y::FixedUnsigned) = (r = rem(x, y); unsigned(r) + ifelse(r < 0, y, zero(y)))
mod(x::FixedUnsigned, y::FixedSigned) =
    (r = signed(rem(x, y)); r + ifelse((y < 0) & (r != 0), y, zero(y)))

# What the quotient leaves, which has the common type even where `mod` has not.
fldmod(x::Integer, y::Integer) = divrem(x, y, RoundDown)
divrem(x::Integer, y::Integer, mode::Union{RoundingMode{:Down},RoundingMode{:Up}}) =
    (q = div(x, y, mode); (q, x - q * y))

# Shifts saturate past the width, and a negative count shifts the other way.

function shift(x::T, count::Integer, forward, backward) where {T}
    width = bit_count(T)
    !Core.is_constant(count) && count isa BitInteger && Core.is_host() && count % UInt < width % UInt &&
        return forward(x, Core.convert(T, count))
    amount = count isa Unsigned ? min(count, 0x40) % Int : Int(count)
    ahead = forward(x, Core.convert(T, min(max(amount, 0), width)))
    behind = backward(x, Core.convert(T, -max(min(amount, 0), -width)))
    return ifelse(amount >= 0, ahead, behind)
end

shift_right(x::Signed, count) = Core.shift_right_arithmetic(x, count)
shift_right(x::Unsigned, count) = Core.shift_right_logical(x, count)
widen_bool(x) = x isa Bool ? Int(x) : x
<<(x::Integer, count::Integer) = shift(widen_bool(x), count, Core.shift_left, shift_right)
>>(x::Integer, count::Integer) = shift(widen_bool(x), count, shift_right, Core.shift_left)
>>>(x::Integer, count::Integer) =
    shift(widen_bool(x), count, Core.shift_right_logical, Core.shift_left)

count_ones(x::BitInteger) = Core.convert(Int, Core.count_ones(x))
count_zeros(x::FixedInteger) = count_ones(~x)
leading_zeros(x::BitInteger) = Core.convert(Int, Core.leading_zeros(x))
leading_ones(x::FixedInteger) = leading_zeros(~x)
trailing_zeros(x::FixedInteger) = count_ones(~x & (x - one(x)))
trailing_ones(x::FixedInteger) = trailing_zeros(~x)
