# Numbers of more than 64 bits to and from their digits as text.

printed(n::BigInt) = string(n)

function string(n::LongInteger; base=nothing, pad=nothing)
    n isa WideInteger && base === nothing && pad === nothing && return Core.string(n)
    codes = iszero(n) ? UInt8[] : big_numeral(n, checked_base(something(base, 10)))
    count = max(Int(something(pad, 1)), length(codes))
    return Core.from_bytes(vcat(fill(0x2d, Int(n < 0)), fill(0x30, count - length(codes)), codes))
end

# Floats.

# The characters of the first `count` decimal digits, rounded, and the power of ten of the first.
function leading_digits(x::BigFloat, count)
    # The factor is `log10(2) * 2^64`. The guess must not be too high.
    power = (widemul(binary_exponent(x), 5553023288523357132) >> 64) % Int - 1
    while true
        codes = big_numeral(big_integer(:ten_power_digits, 4count + 32, 0, x, count - 1 - power), 10)
        length(codes) == count && return codes, power
        power += length(codes) - count
    end
end

printed(x::BigFloat) = big_float_text(x, 1 + ceil(Int, x.precision * 0.3010299956639812))

# A format may ask for more digits than identify the number, though not for more than these.
exact_text(x) = big_float_text(x, x.precision + min(abs(binary_exponent(x)), 60_000) + 1)

function big_float_text(x, count)
    has_exponent(x) || return made(string(Float64(x)))
    codes, power = leading_digits(x, count)
    used = length(codes)
    while at(codes, used) == 0x30
        used -= 1
    end
    # Places count from the first digit, and the point follows this one.
    point = -5 < power < 6 ? power + 1 : 1
    part(places) = Core.from_bytes(map(k -> 1 <= k <= used ? at(codes, k) : 0x30, places))
    plain = made(string(signbit(x) ? "-" : "", part(min(point, 1):point), ".",
        part(point+1:max(used, point + 1))))
    -5 < power < 6 && return plain
    return made(string(plain, power < 0 ? "e-" : "e+", string(abs(power); pad=2)))
end

# Parsing.

# Whether a text starts with a minus, and its bytes after any sign, in lower case.
function signed_codes(text)
    codes = map(code -> 0x41 <= code <= 0x5a ? code + 0x20 : code, utf8(strip(string(text))))
    lead = isempty(codes) ? 0x00 : at(codes, 1)
    return lead == 0x2d, codes[1+((lead==0x2d)|(lead==0x2b)):end]
end

is_digit_code(code, base) = 0x30 <= code < 0x30 + min(base, 10) || 0x61 <= code < 0x57 + base

# `nothing` unless all are digits.
from_digit_codes(codes, base) = !isempty(codes) && all(code -> is_digit_code(code, base), codes) ?
    big_integer(:from_numeral, map(UInt64, codes), base) : nothing

function read_big_integer(text, given_base)
    is_negative, codes = signed_codes(text)
    mark = given_base === nothing && length(codes) > 2 && at(codes, 1) == 0x30 ? at(codes, 2) : 0x00
    marked = mark == 0x78 ? 16 : mark == 0x6f ? 8 : mark == 0x62 ? 2 : 0
    base = marked > 0 ? marked : checked_base(something(given_base, 10))
    magnitude = from_digit_codes(codes[(marked > 0 ? 3 : 1):end], base)
    return magnitude === nothing ? nothing : is_negative ? -magnitude : magnitude
end

function read_big_float(text, bits, mode)
    is_negative, codes = signed_codes(text)
    unit, word = is_negative ? -1.0 : 1.0, Core.from_bytes(codes)
    word == "nan" && return nearest_big(NaN, bits, mode)
    (word == "inf" || word == "infinity") && return nearest_big(unit * Inf, bits, mode)
    mark = something(findfirst(==(0x65), codes), length(codes) + 1)
    point = min(something(findfirst(==(0x2e), codes), mark), mark)
    whole = from_digit_codes(vcat(codes[1:point-1], codes[point+1:mark-1]), 10)
    power = mark > length(codes) ? big(0) : read_big_integer(Core.from_bytes(codes[mark+1:end]), 10)
    (whole === nothing || power === nothing) && return nothing
    iszero(whole) && return nearest_big(unit * 0.0, bits, mode)
    return rounded_big(:times_ten_power, bits, mode, flipsign(whole, unit),
        shift_count(power - max(mark - point - 1, 0)))
end

or_unreadable(x, T, text) = x === nothing ? argument_error("there is no ", T, " in `", text, "`") : x

nearest_big(text::AbstractString, bits, mode) =
    or_unreadable(read_big_float(text, bits, mode), BigFloat, text)
parse_big_integer(text, base=nothing) = or_unreadable(read_big_integer(text, base), BigInt, text)

big_float_literal(text) = nearest_big(text, BIG_FLOAT.precision, 0)

parse(::Type{BigFloat}, text::Textual) = BigFloat(string(text))
tryparse(::Type{BigFloat}, text::Textual) = read_big_float(text, current_precision(), BIG_FLOAT.mode)

function parse(::Type{T}, text::Textual; base=nothing) where {T<:LongInteger}
    n = or_unreadable(read_big_integer(text, base), T, text)
    T <: Unsigned && n < 0 && or_unreadable(nothing, T, text)
    return n % T == n ? n % T : throw(OverflowError(string(text, " does not fit in ", T)))
end

function tryparse(::Type{T}, text::Textual; base=nothing) where {T<:LongInteger}
    n = read_big_integer(text, base)
    return n !== nothing && n % T == n ? n % T : nothing
end
