# Characters. Those beyond ASCII can be stored, compared and printed, but are not classified.

abstract type AbstractChar end

struct Char <: AbstractChar
    code::UInt32
    function Char(code::Real)
        code <= 0x1fffff || argument_error(code, " is not the code of a character")
        return new(code)
    end
end

Char(c::Char) = c
codepoint(c::Char) = c.code
(::Type{T})(c::Char) where {T<:Number} = T(c.code)
convert(::Type{T}, c::Char) where {T<:Number} = T(c.code)
convert(::Type{Char}, code::Real) = Char(code)
==(a::Char, b::Char) = a.code == b.code
isless(a::Char, b::Char) = a.code < b.code
-(a::Char, b::Char) = Int(a.code) - Int(b.code)
-(c::Char, n::Integer) = Char(Int(c.code) - n)
+(c::Char, n::Integer) = Char(Int(c.code) + n)
+(n::Integer, c::Char) = c + n
length(::Char) = 1
iterate(c::Char, is_done=false) = is_done ? nothing : (c, true)

struct CharRange <: AbstractArray{Char,1}
    codes::StepRange{Int,Int}
end

(::Colon)(start::Char, stop::Char) = start:1:stop
(::Colon)(start::Char, step::Integer, stop::Char) = CharRange(Int(start):Int(step):Int(stop))
size(r::CharRange) = size(r.codes)
at(r::CharRange, k) = Char(at(r.codes, k))

isascii(c::Char) = c.code < 0x80

function ascii_only(c)
    isascii(c) || error("not supported: classifying a character beyond ASCII, or changing its case")
    return c
end

isdigit(c::Char) = '0' <= c <= '9'
islowercase(c::Char) = 'a' <= ascii_only(c) <= 'z'
isuppercase(c::Char) = 'A' <= ascii_only(c) <= 'Z'
isletter(c::Char) = islowercase(c) | isuppercase(c)
isspace(c::Char) = (ascii_only(c) == ' ') | ('\t' <= c <= '\r')
uppercase(c::Char) = islowercase(c) ? c - 32 : c
lowercase(c::Char) = isuppercase(c) ? c + 32 : c

ncodeunits(c::Char) = 1 + (c.code >= 0x80) + (c.code >= 0x800) + (c.code >= 0x10000)

# Byte `k` of its UTF-8.
function code_unit(c, k)
    count = ncodeunits(c)
    bits = c.code >> (6 * (count - k))
    return (count == 1 ? bits : k == 1 ? bits | 0x0f00 >> count : bits & 0x3f | 0x80) % UInt8
end

function printed(c::Char)
    text = Core.character(c.code)
    return text === nothing ? Core.from_bytes(tabulate(k -> code_unit(c, k), (ncodeunits(c),))) :
        text
end

function repr(c::Char)
    Core.is_constant(c) && ' ' <= c <= '~' && c != '\\' && c != '\'' && return string("'", c, "'")
    inside = c == '\'' ? "\\'" : c == '"' || c == '$' ? string(c) : chop(repr(string(c)); head=1)
    return made(string("'", inside, "'"))
end
