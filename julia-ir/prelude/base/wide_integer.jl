# `Int128` and `UInt128`, as pairs of 64-bit halves, which a device can hold too.

from_halves(::Type{T}, high::UInt64, low::UInt64) where {T} =
    Core.assemble(T, (T === Int128 ? Core.convert(Int64, high) : high, low))
upper_half(x) = Core.convert(UInt64, x.high)
magnitude_limbs(x::WideInteger) = (magnitude = unsigned_abs(x); (magnitude.low, magnitude.high))

sizeof(::Type{<:WideInteger}) = 16
signed(::Type{<:WideInteger}) = Int128
unsigned(::Type{<:WideInteger}) = UInt128
printed(x::WideInteger) = x

# Conversions.

rem(x::LongInteger, ::Type{T}) where {T<:BitInteger} = Core.convert(T, lowest_word(x))
rem(x::Integer, ::Type{T}) where {T<:LongInteger} = T === BigInt ? BigInt(x) : wrapped(T, x)
lowest_word(x::WideInteger) = x.low

wrapped(T, x::WideInteger) = from_halves(T, upper_half(x), x.low)
wrapped(T, x::Primitive) = from_halves(T, x isa Signed ? sign_mask(x) : UInt64(0), x % UInt64)
sign_mask(x) = Core.convert(UInt64, Core.shift_right_arithmetic(Core.convert(Int64, x), 63))

to_wide(T, x) = no_method(T, x)
to_wide(T, x::Rational) = T(whole_numerator(T, x))
to_wide(T, x::BigFloat) = T(whole_big_integer(T, x))

function to_wide(T, x::Union{Bool,BitInteger,LongInteger})
    y = x % T
    always_fits = x isa Union{T,Bool,BitUnsigned} || x isa BitSigned && T === Int128
    return always_fits || x == y ? y : throw(InexactError(:convert, T, x))
end

function to_wide(T, x::HardwareFloat)
    least, limit = T === Int128 ? (-0x1p127, 0x1p127) : (0.0, 0x1p128)
    fits = (least <= x) & (x < limit) & isinteger(x)
    return fits ? unsafe_trunc(T, x) : throw(InexactError(:convert, T, x))
end

unsafe_trunc(::Type{T}, x::LongInteger) where {T<:Integer} = x % T

function unsafe_trunc(::Type{T}, x::Primitive) where {T<:LongInteger}
    x isa Integer && return x % T
    T === BigInt && return BigInt(trunc(x))
    size = abs(Float64(x))
    high = Core.convert(UInt64, size * 0x1p-64)
    return flipsign(from_halves(T, high, Core.convert(UInt64, size - Float64(high) * 0x1p64)), x)
end

# The leading 64 bits round as the whole does, if the last of them stands for all that follow.
function shortened(::Type{T}, x::WideInteger) where {T<:HardwareFloat}
    magnitude = unsigned_abs(x)
    count = leading_zeros(magnitude)
    aligned = magnitude << count
    leading = (T === Float64 ? T : Float32)(aligned.high | !iszero(aligned.low))
    return T(flipsign(Float64(leading) * power_of_two(Float64, 64 - count), x))
end

reinterpret(::Type{T}, x::WideInteger) where {T<:WideInteger} = x % T

# Arithmetic.

wide_operation(op, x, y) = in_common_type(op, x, y)

function wide_operation(op::Union{typeof(+),typeof(-),typeof(*),typeof(&),typeof(|),typeof(xor)}, x, y)
    T = promote_type(typeof(x), typeof(y))
    a, b = x % T, y % T
    return from_halves(T, on_halves(op, upper_half(a), a.low, upper_half(b), b.low)...)
end

# The operands are `a * 2^64 + b` and `c * 2^64 + d`.
on_halves(op, a, b, c, d) = (op(a, c), op(b, d))
on_halves(::typeof(+), a, b, c, d) = (a + c + (b + d < b), b + d)
on_halves(::typeof(-), a, b, c, d) = (a - c - (b < d), b - d)
on_halves(::typeof(*), a, b, c, d) = (high_product(b, d) + a * d + b * c, b * d)

wide_operation(::typeof(<), x::T, y::T) where {T} =
    (x.high < y.high) | ((x.high == y.high) & (x.low < y.low))

negated(x::WideInteger) = zero(x) - x
~(x::T) where {T<:WideInteger} = from_halves(T, ~upper_half(x), ~x.low)
signbit(x::WideInteger) = x isa Signed && x.high < 0
ifelse(condition::Bool, x::T, y::T) where {T<:WideInteger} =
    Core.assemble(T, (ifelse(condition, x.high, y.high), ifelse(condition, x.low, y.low)))

# The upper and the lower half of the magnitude of a product.
function full_product(x, y)
    (b, a), (d, c) = magnitude_limbs(Int128(0) + x), magnitude_limbs(Int128(0) + y)
    middle = widemul(a, d) + high_product(b, d)
    carried = widemul(b, c) + middle.low
    return widemul(a, c) + middle.high + carried.high, from_halves(UInt128, carried.low, b * d)
end

# Division.

function wide_operation(::typeof(div), x::T, y::T) where {T}
    iszero(y) | (T <: Signed && (y == -1) & (x == typemin(T))) && throw(DivideError())
    return unchecked_div(x, y)
end

wide_operation(::typeof(rem), x::T, y::T) where {T} =
    iszero(y) ? throw(DivideError()) : unchecked_rem(x, y)

unchecked_rem(x::T, y::T) where {T<:WideInteger} = x - unchecked_div(x, y) * y

function unchecked_div(x::Int128, y::Int128)
    quotient = unchecked_div(unsigned_abs(x), unsigned_abs(y)) % Int128
    return ifelse(signbit(x) != signbit(y), -quotient, quotient)
end

function unchecked_div(x::UInt128, y::UInt128)
    if iszero(y.high)
        high = x.high < y.low ? UInt64(0) : Core.divide(x.high, y.low)
        return from_halves(UInt128, high, word_quotient(x.high - high * y.low, x.low, y.low))
    end
    # The divisor's leading 64 bits give the quotient, or one more.
    count, half = leading_zeros(y.high), x >> 1
    estimate = word_quotient(half.high, half.low, (y << count).high) >> (63 - count)
    quotient = UInt128(estimate - !iszero(estimate))
    return quotient + (x - quotient * y >= y)
end

# `(high * 2^64 + low) ÷ divisor`, for `high < divisor`, by long division with digits of 32 bits.
function word_quotient(high, low, divisor)
    !Core.is_constant((high, low, divisor)) && Core.is_host() &&
        return Core.wide_quotient(high, low, divisor)
    count = leading_zeros(divisor)
    top, rest, scaled = (high << count) | (low >> (64 - count)), low << count, divisor << count
    first = digit_quotient(top, rest >> 32, scaled)
    left = ((top << 32) | (rest >> 32)) - first * scaled
    return (first << 32) | digit_quotient(left, rest & 0xffffffff, scaled)
end

# A guess from the divisor's first digit is at most two too large.
function digit_quotient(top, digit, divisor)
    function lowered(guess)
        left = top - guess * (divisor >> 32)
        return guess - ((left <= 0xffffffff) & (guess * (divisor & 0xffffffff) > (left << 32) | digit))
    end
    return lowered(lowered(min(Core.divide(top, divisor >> 32), 0xffffffff)))
end

# Bits.

<<(x::LongInteger, count::Integer) = shifted(x, shift_count(count), x isa Signed)
>>(x::LongInteger, count::Integer) = shifted(x, -shift_count(count), x isa Signed)
>>>(x::LongInteger, count::Integer) = shifted(x, -shift_count(count), x isa BigInt)

shift_count(count) =
    count > typemax(Int) ? typemax(Int) : count < -typemax(Int) ? -typemax(Int) : count % Int

# A count that wraps below zero is past the width, and so contributes no bits.
function shifted(x::T, leftwards, keeps_sign) where {T<:WideInteger}
    left, right = Core.shift_left, Core.shift_right_logical
    count, high, width = abs(leftwards) % UInt64, upper_half(x), UInt64(64)
    if leftwards >= 0
        carried = left(x.low, count - width) | right(x.low, width - count)
        return from_halves(T, left(high, count) | carried, left(x.low, count))
    end
    mask = keeps_sign ? sign_mask(x.high) : UInt64(0)
    carried = right(high ⊻ mask, count - width) | left(high ⊻ mask, width - count)
    low = right(x.low ⊻ mask, count) | carried
    return from_halves(T, right(high ⊻ mask, count) ⊻ mask, low ⊻ mask)
end

count_ones(x::WideInteger) = count_ones(x.high) + count_ones(x.low)
leading_zeros(x::WideInteger) =
    ifelse(iszero(x.high), 64 + leading_zeros(x.low), leading_zeros(x.high))
bitreverse(x::T) where {T<:WideInteger} = from_halves(T, bitreverse(x.low), bitreverse(upper_half(x)))
bswap(x::T) where {T<:WideInteger} = from_halves(T, bswap(x.low), bswap(upper_half(x)))
bitstring(x::WideInteger) = bitstring(x.high) * bitstring(x.low)

# Counting.

function factorial(n::T) where {T<:WideInteger}
    n < 0 && throw(DomainError(n, "a negative number has no factorial"))
    n > (T <: Signed ? 33 : 34) &&
        throw(OverflowError(string("the factorial of ", n, " does not fit in ", T)))
    return fold(*, one(T), 2:n%Int)
end

# One of Newton's steps from a float's root leaves it right, or one too large.
function isqrt(n::T) where {T<:WideInteger}
    n < 0 && throw(DomainError(n, "`isqrt` needs an argument that is not negative."))
    square = n % UInt128
    guess = unsafe_trunc(UInt128, sqrt(Float64(square)) + 1)
    root = min((guess + unchecked_div(square, guess)) >> 1, typemax(UInt64))
    return (root - (root * root > square)) % T
end

uniform_sample(::Type{T}, bits) where {T<:WideInteger} = from_halves(T, more_bits(bits), bits)
