# `BigInt`. Host code computes each new value, with `Core.big`.

big_integer(name, operands...) =
    Core.assemble(BigInt, (Core.big(name, map(big_operand, operands)...),))

big_operand(x::BigNumber) = x.words
big_operand(x::WideInteger) = BigInt(x).words
big_operand(x::Union{Bool,BitSigned}) = Core.convert(Int64, x)
big_operand(x::BitUnsigned) = Core.convert(UInt64, x)
big_operand(words::Vector{UInt64}) = words

function big_operand(x::HardwareFloat)
    Core.is_differentiating() && !Core.is_constant(x) &&
        return unsupported("a `BigFloat` inside a gradient", "use `Float64` there")
    return Core.convert(Float64, x)
end

limb_count(x) = length(x.words) - 2
limb(x, k) = k <= limb_count(x) ? at(x.words, k + 2) : UInt64(0)
magnitude_limbs(x::BigInt) = Generator(k -> limb(x, k), 1:limb_count(x))
signbit(x::BigNumber) = isodd(at(x.words, 1))
iszero(x::BigNumber) = (limb_count(x) == 0) & (at(x.words, 1) <= 1)
isodd(x::BigInt) = isodd(limb(x, 1))

# Of the magnitude.
bit_length(x::BigNumber) =
    limb_count(x) == 0 ? 0 : 64 * limb_count(x) - leading_zeros(limb(x, limb_count(x)))

# Conversions.

to_big_integer(x) = no_method(BigInt, x)
to_big_integer(x::BigInt) = x
to_big_integer(x::Union{Bool,BitInteger}) = big_integer(:integer, x)
to_big_integer(x::WideInteger) = BigInt(x.high) << 64 + x.low
to_big_integer(x::Rational) = BigInt(whole_numerator(BigInt, x))
to_big_integer(x::Union{HardwareFloat,BigFloat}) = whole_big_integer(BigInt, x)

whole_big_integer(T, x) =
    isinteger(x) ? big_integer(:to_integer, 0, 0, x) : throw(InexactError(:convert, T, x))

lowest_word(x::BigInt) = ifelse(signbit(x), -limb(x, 1), limb(x, 1))
wrapped(T, x::BigInt) = flipsign(from_halves(T, limb(x, 2), limb(x, 1)), x)
signed(::Type{BigInt}) = BigInt

# Comparison, which reads the limbs where they are.

==(x::T, y::T) where {T<:BigNumber} = promoted(==, x, y)

big_integer_operation(op::Union{typeof(==),typeof(<),typeof(<=)}, x, y) = op(big_order(x, y), 0)

big_order(x::WideInteger, y::BigInt) = big_order(BigInt(x), y)
big_order(x::Primitive, y::BigInt) = -big_order(y, x)
big_order(x::BigInt, y::WideInteger) = big_order(x, BigInt(y))

function big_order(x::BigInt, y::Union{Primitive,BigInt})
    signbit(x) == signbit(y) || return ifelse(signbit(x), -1, 1)
    return flipsign(magnitude_order(x, y), x)
end

magnitude_order(x, y::Primitive) = limb_count(x) > 1 ? 1 : cmp(limb(x, 1), unsigned_abs(y) % UInt64)

function magnitude_order(x, y::BigInt)
    k = max(limb_count(x), limb_count(y))
    while (k > 1) & (limb(x, k) == limb(y, k))
        k -= 1
    end
    return k == 0 ? 0 : cmp(limb(x, k), limb(y, k))
end

# Arithmetic.

big_integer_operation(op, x, y) = in_common_type(op, x, y)
big_integer_operation(::typeof(+), x, y) = big_integer(:add, x, y)
big_integer_operation(::typeof(-), x, y) = big_integer(:subtract, x, y)
big_integer_operation(::typeof(*), x, y) = big_integer(:multiply, x, y)
big_integer_operation(::typeof(&), x, y) = big_integer(:and, x, y)
big_integer_operation(::typeof(|), x, y) = big_integer(:or, x, y)
big_integer_operation(::typeof(xor), x, y) = big_integer(:xor, x, y)
big_integer_operation(::typeof(div), x, y) = big_integer(:divide, x, as_divisor(y))
big_integer_operation(::typeof(rem), x, y) = big_integer(:remainder, x, as_divisor(y))
big_integer_operation(::typeof(gcd), x, y) = big_integer(:gcd, x, y)
big_integer_operation(::typeof(lcm), x, y) = iszero(x) | iszero(y) ? big(0) : abs(x ÷ gcd(x, y) * y)

function big_integer_operation(::typeof(mod), x, y)
    r = rem(x, y)
    return !iszero(r) & (signbit(r) != signbit(y)) ? r + y : r
end

as_divisor(y) = iszero(y) ? throw(DivideError()) : y
unchecked_div(x::BigInt, y::BigInt) = x ÷ y

negated(x::BigInt) = 0 - x
abs(x::BigNumber) = signbit(x) ? -x : x
flipsign(x::BigNumber, y::Real) = signbit(y) ? -x : x
checked_add(x::BigInt, y::BigInt) = x + y
checked_sub(x::BigInt, y::BigInt) = x - y
checked_mul(x::BigInt, y::BigInt) = x * y

power_by_squaring(x::BigInt, p::Integer) = big_power(x, p)
power_by_squaring(x::FixedInteger, p::BigInt) = big_power(BigInt(x), p)

function big_power(x, p)
    is_unit = bit_length(x) == 1
    p < 0 && !is_unit && throw(DomainError(p, "this base has no negative powers; make it a float"))
    iszero(p) | (is_unit & iseven(p)) && return big(1)
    is_unit | iszero(x) && return x
    p > typemax(Int) && throw(OverflowError("the exponent is too large for any memory"))
    return big_integer(:power, x, p % Int)
end

# Bits, as in a two's complement without an end.

~(x::BigInt) = -1 - x
shifted(x::BigInt, leftwards, keeps_sign) = big_integer(:shift, x, leftwards)
endless_bits(x) = throw(DomainError(x, "those bits of a `BigInt` never end"))
count_ones(x::BigInt) = signbit(x) ? endless_bits(x) :
    fold((count, word) -> count + count_ones(word), 0, magnitude_limbs(x))
trailing_ones(x::BigInt) = trailing_zeros(~x)

function trailing_zeros(x::BigInt)
    iszero(x) && endless_bits(x)
    k = 1
    while iszero(limb(x, k))
        k += 1
    end
    return 64 * (k - 1) + trailing_zeros(limb(x, k))
end

exponent(x::BigInt) = iszero(x) ? throw(DomainError(x, "zero has no exponent")) : bit_length(x) - 1

# Counting and modular arithmetic.

function factorial(n::BigInt)
    signbit(n) && throw(DomainError(n, "a negative number has no factorial"))
    return big_integer(:rising_product, 1, Int(n))
end

function big_integer_operation(::typeof(binomial), n, k)
    top = n < 0 ? big(k) - n - 1 : big(n)
    (k < 0) | (k > top) && return big(0)
    count = Int(min(k, top - k))
    result = big_integer(:rising_product, top - count + 1, count) ÷ factorial(big(count))
    return (n < 0) & isodd(k) ? -result : result
end

function isqrt(n::BigInt)
    signbit(n) && throw(DomainError(n, "`isqrt` needs an argument that is not negative."))
    return big_integer(:isqrt, n)
end

function big_invmod(n, m)
    divisor, factor, _ = gcdx(big(n), big(m))
    isone(divisor) || throw(DomainError((n, m), string("they share the factor ", divisor)))
    return mod(factor, m)
end

function big_powermod(x, p, m)
    modulus = abs(big(as_divisor(m)))
    base = p < 0 ? big_invmod(x, modulus) : mod(x, modulus)
    return oftype(m, mod(big_integer(:powermod, base, abs(big(p)), modulus), m))
end

nextpow(base::FixedInteger, x::BigNumber) = nextpow(big(base), x)
prevpow(base::FixedInteger, x::BigNumber) = prevpow(big(base), x)
check_reach(base::BigInt, x) = isfinite(x) || throw(InexactError(:convert, BigInt, x))

# Digits.

# The characters of the magnitude.
big_numeral(n, base) = map(code -> code % UInt8, Core.big(:numeral, big_operand(n), base))
has_numerals(base) = 2 <= base <= 36

function ndigits(n::BigInt; base::Integer=10, pad::Integer=1)
    has_numerals(base) && !iszero(n) || return count_digits(n, base, pad)
    return max(pad, length(big_numeral(n, Int(base))))
end

function digits(T::Type, n::BigInt; base::Integer=10, pad::Integer=1)
    has_numerals(base) && !iszero(n) || return digits!(zeros(T, ndigits(n; base, pad)), n; base)
    codes = big_numeral(n, Int(base))
    value(code) = flipsign(code - (code <= 0x39 ? 48 : 87), n)
    return tabulate(k -> T(k <= length(codes) ? value(at(codes, length(codes) + 1 - k)) : 0),
        (max(Int(pad), length(codes)),))
end

# Bareiss's elimination, in which each division is exact.
function determinant(given::AbstractMatrix{BigInt})
    n, A = checksquare(given), collect(given)
    previous, is_odd = big(1), false
    for k in 1:n
        p = first_passing(i -> (i >= k) & !iszero(at(A, i, k)), n)
        p == 0 && return big(0)
        for j in k:n
            A[k, j], A[p, j] = A[p, j], A[k, j]
        end
        for j in k+1:n, i in k+1:n
            A[i, j] = (A[i, j] * A[k, k] - A[i, k] * A[k, j]) ÷ previous
        end
        previous, is_odd = A[k, k], is_odd ⊻ (p != k)
    end
    return is_odd ? -previous : previous
end

# `count` random bits, from the 64 of one draw.
function random_big_integer(count, bits)
    total = big(0)
    for k in 1:cld(count, 64)
        total = total << 64 | scramble(counter_after(bits, k))
    end
    return total >> mod(-count, 64)
end
