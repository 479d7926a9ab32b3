# Divisors, powers, digits and bits of integers.

# Applies `advance` until `is_done`. Unlike a `while`, this is worked out at expansion if it can be.
function advance_until(is_done, advance, state)
    if Core.is_constant(is_done(state))
        return is_done(state) ? state : advance_until(is_done, advance, advance(state))
    end
    while !is_done(state)
        state = advance(state)
    end
    return state
end

# Arithmetic that throws where it would wrap.

overflow_error(x, op, y) =
    throw(OverflowError(string(x, " ", op, " ", y, " does not fit in ", typeof(x))))

checked_add(x::Integer, y::Integer) = checked_add(promote(widen_bool(x), widen_bool(y))...)
checked_sub(x::Integer, y::Integer) = checked_sub(promote(widen_bool(x), widen_bool(y))...)
checked_mul(x::Integer, y::Integer) = checked_mul(promote(widen_bool(x), widen_bool(y))...)
checked_add(x::T, y::T) where {T<:FixedInteger} =
    (x + y < x) == (y < zero(T)) ? x + y : overflow_error(x, "+", y)
checked_sub(x::T, y::T) where {T<:FixedInteger} =
    (x - y > x) == (y < zero(T)) ? x - y : overflow_error(x, "-", y)
checked_neg(x::Integer) = checked_sub(zero(x), x)
checked_abs(x::Integer) = x isa Signed && x < zero(x) ? checked_neg(x) : x

# A product that wrapped is off by a whole period, which even an estimate shows.
function checked_mul(x::T, y::T) where {T<:FixedInteger}
    wraps = abs(Float64(x) * Float64(y) - Float64(x * y)) > Float64(typemax(T)) / 2
    return wraps ? overflow_error(x, "*", y) : x * y
end

widemul(x::Number, y::Number) = x isa Bool || y isa Bool ? x * y : widen(x) * widen(y)

# Divisors.

function gcd(x::T, y::T) where {T<:FixedInteger}
    divide((a, b)) = (b, unchecked_rem(a, b))
    return checked_abs(advance_until(pair -> iszero(pair[2]), divide, (x, y))[1])
end

lcm(x::T, y::T) where {T<:FixedInteger} =
    iszero(x) | iszero(y) ? zero(T) : checked_abs(checked_mul(x, unchecked_div(y, gcd(x, y))))

gcd(x::Bool, y::Bool) = x | y
lcm(x::Bool, y::Bool) = x & y
gcd(x::Real, y::Real) = on_magnitudes(gcd, x, y)
lcm(x::Real, y::Real) = on_magnitudes(lcm, x, y)
has_mixed_signs(x, y) =
    x isa FixedSigned && y isa Unsigned || x isa Unsigned && y isa FixedSigned
on_magnitudes(op, x, y) =
    has_mixed_signs(x, y) ? promoted(op, abs(x), abs(y)) : promoted(op, x, y)
gcd(x::Integer) = checked_abs(x)
lcm(x::Integer) = checked_abs(x)
gcd(x::Real, y::Real, z::Real, rest::Real...) = gcd(gcd(x, y), z, rest...)
lcm(x::Real, y::Real, z::Real, rest::Real...) = lcm(lcm(x, y), z, rest...)
gcd(A::AbstractArray{T}) where {T<:Real} = foldl(gcd, A; init=zero(T))
lcm(A::AbstractArray{T}) where {T<:Real} = foldl(lcm, A; init=one(T))

# Each row is `(r, u, v)` with `r == u * x + v * y`.
function gcdx(x::T, y::T) where {T<:Union{FixedInteger,BigInt}}
    iszero(x) & iszero(y) && return (zero(T), zero(T), zero(T))
    function divide((row, next))
        quotient = unchecked_div(row[1], next[1])
        return next, map((a, b) -> a - quotient * b, row, next)
    end
    start = ((x, one(T), zero(T)), (y, zero(T), one(T)))
    row = advance_until(rows -> iszero(rows[2][1]), divide, start)[1]
    return map(entry -> flipsign(entry, row[1]), row)
end

function gcdx(x::Integer, y::Integer)
    has_mixed_signs(x, y) || return promoted(gcdx, x, y)
    T = promote_type(typeof(x), typeof(y))
    x isa Unsigned && return ((divisor, v, u) = gcdx(y, x); (divisor, u, v))
    divisor, u, v = gcdx(T(abs(x % signed(T))), T(y))
    return divisor, flipsign(u, x), v
end

gcdx(x::Bool, y::Bool) = (x | y, x & !y, y)
gcdx(x::Real) = (gcd(x), flipsign(one(x), x))

function gcdx(x::Real, y::Real, z::Real, rest::Real...)
    divisor, u, v = gcdx(x, y)
    whole, factor, others... = gcdx(divisor, z, rest...)
    return (whole, factor * u, factor * v, others...)
end

# Modular arithmetic.

as_modulus(m) = (m isa WideInteger ? UInt128 : UInt64)(unsigned_abs(m))

invmod(n::FixedInteger) = invmod(n, typeof(n))

# Each of Newton's steps doubles the bits that are right, and `n` itself has three.
function invmod(n::FixedInteger, ::Type{T}) where {T<:FixedInteger}
    isodd(n) || throw(DomainError(n, "an even number has no inverse modulo a power of two"))
    x = n % T
    return fold_tuple((y, _) -> y * (T(2) - x * y), x, (1, 2, 3, 4, 5, 6))
end

function invmod(n::Integer, m::Integer)
    iszero(m) && throw(DomainError(m, "nothing has an inverse modulo zero"))
    has_big(n, m) && return big_invmod(n, m)
    modulus = as_modulus(m)
    divisor, factor, _ = gcdx(oftype(modulus, mod(n, modulus)), modulus)
    divisor == 1 || throw(DomainError((n, m), string("they share the factor ", divisor)))
    # The factor is at most half the modulus, and has wrapped around if it is negative.
    inverse = mod(signed(factor), modulus)
    return ifelse((m < 0) & !iszero(inverse), inverse - modulus, inverse) % typeof(mod(n, m))
end

add_modulo(x, y, m) = ifelse(x >= m - y, x - (m - y), x + y)

# By doubling, where the product might not fit.
function multiply_modulo(x::T, y::T, m::T) where {T}
    m <= one(T) << (bit_count(T) >> 1) && return unchecked_rem(x * y, m)
    total = zero(m)
    while !iszero(y)
        total = ifelse(isodd(y), add_modulo(total, x, m), total)
        x, y = add_modulo(x, x, m), y >> 1
    end
    return total
end

function powermod(x::Integer, p::Integer, m::T) where {T<:Integer}
    (has_big(x, p) || m isa BigInt) && return big_powermod(x, p, m)
    modulus = as_modulus(m)
    base = oftype(modulus, mod(p < 0 ? invmod(x, m) : x, modulus))
    result, remaining = rem(one(modulus), modulus), unsigned(abs(p))
    while !iszero(remaining)
        isodd(remaining) && (result = multiply_modulo(result, base, modulus))
        base, remaining = multiply_modulo(base, base, modulus), remaining >> 1
    end
    return mod(result % T, m)
end

# Counting.

const FACTORIALS = (1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600,
    6227020800, 87178291200, 1307674368000, 20922789888000, 355687428096000, 6402373705728000,
    121645100408832000, 2432902008176640000)

function factorial(n::Integer)
    n < 0 && throw(DomainError(n, "a negative number has no factorial"))
    n > 20 && throw(OverflowError(string("the factorial of ", n, " does not fit in 64 bits")))
    return (n isa Union{UInt64,Bool} ? typeof(n) : Int)(nth(FACTORIALS, Core.convert(Int, n) + 1))
end

binomial(n::Integer, k::Integer) = promoted(binomial, n, k)

function binomial(n::T, k::T) where {T<:FixedInteger}
    top = ifelse(n < 0, k - n - one(T), n)
    (k < 0) | (k > top) && return zero(T)
    count = min(k, top - k)
    # Cancelling first means that only a result which is too large overflows.
    function extend((i, total))
        common = gcd(total, i)
        return i + one(T), checked_mul(total ÷ common, (top - count + i) ÷ (i ÷ common))
    end
    result = advance_until(state -> state[1] > count, extend, (one(T), one(T)))[2]
    return ifelse((n < 0) & isodd(k), -result, result)
end

function binomial(x::Number, k::Integer)
    unit = one(x) / one(k)
    return k < 0 ? zero(unit) : foldl((total, i) -> total * (x - (i - 1)) / i, 1:k; init=unit)
end

# Roots and powers.

function isqrt(n::Integer)
    n < 0 && throw(DomainError(n, "`isqrt` needs an argument that is not negative."))
    root = min(unsafe_trunc(UInt64, sqrt(Float64(n))), 0x00000000ffffffff)
    return (root - (root * root > n)) % typeof(n)
end

ispow2(n::Integer) = (n > 0) & iszero(n & (n - one(n)))
ispow2(x::AbstractFloat) = isone(significand(x))

function check_power_arguments(base, x, is_valid)
    is_valid || throw(DomainError(x, "`x` is below the powers of the base"))
    base > 1 || throw(DomainError(base, "only a base above 1 has growing powers"))
end

bit_length(n) = bit_count(typeof(n)) - leading_zeros(n)

function check_reach(base, x)
    isfinite(x) || throw(InexactError(:convert, Int, x))
    x > typemax(base) && throw(DomainError(x, string("no ", typeof(base), " is that large")))
end

# A power of two has the type of an integer `x`, and any other power that of its base.
function nextpow(base::Real, x::Real)
    check_power_arguments(base, x, !(x <= 0))
    if x isa Union{FixedInteger,BigInt} && base == 2
        power = one(x) << bit_length(x - one(x))
        return power > 0 ? power : overflow_error(oftype(x, 2), "^", bit_length(x))
    end
    x <= 1 && return one(base)
    if base isa Integer
        check_reach(base, x)
        return advance_until(power -> power >= x, power -> checked_mul(power, base), one(base))
    end
    # The logarithm may be off by one either way.
    n = ceil(Int, log(base, x))
    return base^(n - 1) >= x ? base^(n - 1) : base^n >= x ? base^n : base^(n + 1)
end

function prevpow(base::Real, x::Real)
    check_power_arguments(base, x, !(x < 1))
    x isa Union{FixedInteger,BigInt} && base == 2 && return one(x) << (bit_length(x) - 1)
    if base isa Integer
        check_reach(base, x)
        limit = trunc(typeof(base), x) ÷ base
        return advance_until(power -> power > limit, power -> power * base, one(base))
    end
    n = floor(Int, log(base, x))
    return base^(n + 1) <= x ? base^(n + 1) : base^n <= x ? base^n : base^(n - 1)
end

function nextprod(factors::Tuple, x::Real)
    length(factors) == 1 && return nextpow(Int(factors[1]), max(ceil(Int, x), 1))
    power, least = 1, nextprod(tail(factors), x)
    while power < x
        power = checked_mul(power, Int(factors[1]))
        least = min(least, power * nextprod(tail(factors), cld(ceil(Int, x), power)))
    end
    return least
end
nextprod(factors::AbstractVector, x::Real) = nextprod(Tuple(factors), x)

# Digits.

check_base(base) = unsigned_abs(base) >= 2 ||
    throw(DomainError(base, "digits need a base of 2 or more, or of -2 or less"))

# The last digit, and the number before it. With a negative base, digits are not negative.
split_digit(n, base) = base > 0 ? (rem(n, base), div(n, base)) : (mod(n, -base), cld(n, base))

# An unsigned number has negative quotients in a negative base, so the first step leaves its type.
function first_split(n, base::Int)
    n isa Union{UInt64,UInt128} || return split_digit(n isa LongInteger ? n : Int(n), base)
    rest, digit = divrem(n, unsigned_abs(base))
    return signed(digit), flipsign(signed(rest), base)
end

ndigits(n::Integer; base::Integer=10, pad::Integer=1) = count_digits(n, base, pad)

function count_digits(n, base, pad)
    check_base(base)
    shorten((rest, count)) = (split_digit(rest, Int(base))[2], count + 1)
    start = (first_split(n, Int(base))[2], Int(!iszero(n)))
    return max(pad, advance_until(state -> iszero(state[1]), shorten, start)[2])
end

digits(n::Integer; base::Integer=10, pad::Integer=1) = digits(typeof(base), n; base, pad)
digits(T::Type, n::Integer; base::Integer=10, pad::Integer=1) =
    digits!(zeros(T, ndigits(n; base, pad)), n; base)

function digits!(A::AbstractVector, n::Integer; base::Integer=10)
    check_base(base)
    unsigned_abs(base) - 1 > typemax(eltype(A)) &&
        argument_error("a digit in base ", base, " may not fit in ", eltype(A))
    digit, rest = first_split(n, Int(base))
    for k in eachindex(A)
        A[k] = digit
        digit, rest = split_digit(rest, Int(base))
    end
    return A
end

# Bits.

bitrotate(x::T, count::Integer) where {T<:FixedInteger} =
    (k = mod(count, bit_count(T)); (x << k) | (x >>> (bit_count(T) - k)))

# Swaps neighbouring groups of `width` bits, then groups twice as wide, and so on.
function swap_bit_groups(x::T, width) where {T}
    width == bit_count(T) && return x
    lower = (typemax(UInt64) ÷ (one(UInt64) << width + 1)) % T
    return swap_bit_groups(((x & lower) << width) | ((x >>> width) & lower), 2width)
end

bitreverse(x::BitInteger) = swap_bit_groups(x, 1)
bswap(x::Bool) = x
bswap(x::BitInteger) = swap_bit_groups(x, 8)
bswap(x::T) where {T<:HardwareFloat} = Core.bitcast(T, bswap(signed_bits(x)))

# Every device is little-endian.
hton(x) = bswap(x)
ntoh(x) = bswap(x)
htol(x) = x
ltoh(x) = x
