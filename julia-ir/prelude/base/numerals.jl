# Numbers to and from their digits as text.

digit_character(digit) = digit < 10 ? '0' + digit : 'a' + (digit - 10)
digit_value(c) =
    isdigit(c) ? c - '0' : 'a' <= c <= 'z' ? c - 'a' + 10 : 'A' <= c <= 'Z' ? c - 'A' + 10 : 36

function checked_base(base)
    2 <= base <= 36 || argument_error("a base must be from 2 to 36, not ", base)
    return Int(base)
end

function string(n::BitInteger; base=nothing, pad=nothing)
    base === nothing && pad === nothing && return Core.string(n)
    size = n < 0 ? -(n % UInt) : n % UInt
    places = digits(size; base=checked_base(something(base, 10)), pad=something(pad, 1))
    numeral(k) = UInt8(digit_character(Int(at(places, length(places) + 1 - k))))
    return (n < 0 ? "-" : "") * Core.from_bytes(tabulate(numeral, (length(places),)))
end

bitstring(x::Primitive) =
    string(reinterpret(by_size(typeof(x), (UInt8, UInt16, UInt32, UInt64)), x);
    base=2, pad=8 * sizeof(x))

# The integer in a text, whether there is one, and whether it fits.
function read_integer(T, text, base)
    bytes = utf8(strip(text))
    letter(k) = k <= length(bytes) ? Char(at(bytes, k)) : '\0'
    has_sign = T <: Signed && letter(1) in ('+', '-')
    is_negative, start = has_sign && letter(1) == '-', 1 + has_sign
    while letter(start) == ' '
        start += 1
    end
    radix = checked_base(something(base, 10))
    if base === nothing && letter(start) == '0' && letter(start + 1) in ('b', 'o', 'x')
        radix, start = letter(start + 1) == 'b' ? 2 : letter(start + 1) == 'o' ? 8 : 16, start + 2
    end
    total, largest = UInt(0), UInt(typemax(T)) + is_negative
    for k in start:length(bytes)
        digit = digit_value(letter(k))
        digit < radix || return zero(T), false, true
        total <= (largest - digit) ÷ radix || return zero(T), true, false
        total = total * radix + digit
    end
    return (is_negative ? -total : total) % T, start <= length(bytes), true
end

not_a_number(T, text) = argument_error(repr(text), " is not the text of a number of type ", T)

function parse(::Type{T}, text::Textual; base=nothing) where {T<:BitInteger}
    value, is_integer, fits =
        generally(read_integer, T, string(text), text isa Char ? something(base, 10) : base)
    fits || throw(OverflowError(string(text, " does not fit in ", T)))
    return is_integer ? value : not_a_number(T, text)
end

function tryparse(::Type{T}, text::AbstractString; base=nothing) where {T<:BitInteger}
    value, is_integer, fits = generally(read_integer, T, String(text), base)
    return is_integer && fits ? value : nothing
end

function tryparse(::Type{T}, text::AbstractString) where {T<:HardwareFloat}
    is_number, bits, _ = Core.ask("text.parse_float", String(text), zero(T))
    return is_number ? T(reinterpret(Float64, bits)) : nothing
end

tryparse(::Type{Bool}, text::AbstractString) =
    (word = strip(text); word in ("true", "1") ? true : word in ("false", "0") ? false : nothing)

# The position of the sign before the imaginary part of a complex number, or zero.
function sign_between_parts(bytes)
    for k in length(bytes):-1:2
        Char(at(bytes, k)) in ('+', '-') && !(Char(at(bytes, k - 1)) in ('e', 'E', 'f')) && return k
    end
    return 0
end

# `1 + 2im`, with `i` or `j` too, or either part alone.
function tryparse(::Type{Complex{T}}, text::AbstractString) where {T}
    word = strip(text)
    unit = endswith(word, "im") ? 2 : endswith(word, ('i', 'j')) ? 1 : 0
    bytes = utf8(word)
    stop = length(bytes) - unit
    sign = unit == 0 ? stop + 1 : max(sign_between_parts(bytes), 1)
    real_part = sign > 1 ? tryparse(T, slice_of(bytes, 1, sign - 1)) : zero(T)
    imaginary = unit > 0 ? tryparse(T, filter(!=(' '), slice_of(bytes, sign, stop))) : zero(T)
    return real_part === nothing || imaginary === nothing ? nothing :
           Complex{T}(real_part, imaginary)
end

function parse(::Type{T}, text::AbstractString) where {T<:Union{HardwareFloat,Bool,Complex}}
    value = tryparse(T, text)
    return value === nothing ? not_a_number(T, text) : value
end

function parse(::Type{Rational{T}}, text::AbstractString) where {T}
    parts = split(text, '/'; limit=2, keepempty=false)
    length(parts) == 2 || return Rational{T}(parse(T, text))
    return parse(T, parts[1]) // parse(T, lstrip(parts[2], '/'))
end

bytes2hex(bytes) = join(string(byte::UInt8; base=16, pad=2) for byte in bytes)
bytes2hex(io::IO, bytes) = print(io, bytes2hex(bytes))

function hex2bytes(text::AbstractString)
    iseven(length(text)) && all(isxdigit, text) || argument_error("the text is not pairs of hexadecimal digits")
    return UInt8[parse(UInt8, text[k:k+1]; base=16) for k in 1:2:ncodeunits(text)]
end
