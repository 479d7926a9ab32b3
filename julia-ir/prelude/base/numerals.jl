# Integers to and from their digits as text.

digit_character(digit) = digit < 10 ? '0' + digit : 'a' + (digit - 10)
digit_value(c) = isdigit(c) ? c - '0' : isascii(c) && isletter(c) ? lowercase(c) - 'a' + 10 : 36

function checked_base(base)
    2 <= base <= 36 || argument_error("a base must be from 2 to 36, not ", base)
    return Int(base)
end

function string(n::BitInteger; base=nothing, pad=nothing)
    base === nothing && pad === nothing && return Core.string(n)
    size = n < 0 ? -(n % UInt) : n % UInt
    places = digits(size; base=checked_base(something(base, 10)), pad=something(pad, 1))
    return (n < 0 ? "-" : "") * join(digit_character(Int(digit)) for digit in reverse(places))
end

bitstring(x::Primitive) = string(reinterpret(by_size(typeof(x), (UInt8, UInt16, UInt32, UInt64)), x);
    base=2, pad=8 * sizeof(x))

function parse(::Type{T}, text::Textual; base::Integer=10) where {T<:BitInteger}
    characters, radix = collect(strip(string(text))), checked_base(base)
    has_sign = T <: Signed && !isempty(characters) && characters[1] in ('+', '-')
    is_negative, total = has_sign && characters[1] == '-', UInt(0)
    length(characters) > has_sign || argument_error("there is no integer in `", text, "`")
    largest = UInt(typemax(T)) + is_negative
    for c in characters[1+has_sign:end]
        digit = digit_value(c)
        digit < radix || argument_error("`", c, "` is not a digit in base ", radix)
        total <= (largest - digit) ÷ radix ||
            throw(OverflowError(string(text, " does not fit in ", T)))
        total = total * radix + digit
    end
    return (is_negative ? -total : total) % T
end

parse(T::Type, text::Textual) = unsupported(string("parsing a ", T), "do that in Rust")
