# Characters. The runtime has Unicode's tables, for those beyond ASCII.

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

category_of(c) = Core.ask("text.category", c.code)[3]
is_in_category(c, letter) = at(Core.bytes(category_of(c)), 1) == UInt8(letter)
has_property(service, c) = Core.ask(service, c.code)[2] != 0

isdigit(c::Char) = '0' <= c <= '9'
isxdigit(c::Char) = isdigit(c) | ('a' <= c <= 'f') | ('A' <= c <= 'F')
iscntrl(c::Char) = (c < ' ') | (0x7f <= c.code <= 0x9f)
islowercase(c::Char) = isascii(c) ? 'a' <= c <= 'z' : has_property("text.is_lowercase", c)
isuppercase(c::Char) = isascii(c) ? 'A' <= c <= 'Z' : has_property("text.is_uppercase", c)
isletter(c::Char) = isascii(c) ? ('a' <= c <= 'z') | ('A' <= c <= 'Z') : is_in_category(c, 'L')
isnumeric(c::Char) = isascii(c) ? isdigit(c) : is_in_category(c, 'N')
ispunct(c::Char) = is_in_category(c, 'P')
isprint(c::Char) = has_property("text.is_printable", c)
isspace(c::Char) =
    isascii(c) ? (c == ' ') | ('\t' <= c <= '\r') : c.code == 0x85 || category_of(c) == "Zs"
uppercase(c::Char) =
    !isascii(c) ? Char(Core.ask("text.uppercase", c.code)[2]) : 'a' <= c <= 'z' ? c - 32 : c
lowercase(c::Char) =
    !isascii(c) ? Char(Core.ask("text.lowercase", c.code)[2]) : 'A' <= c <= 'Z' ? c + 32 : c
titlecase(c::Char) = uppercase(c)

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

function default_text(c::Char, context)
    Core.is_constant(c) && ' ' <= c <= '~' && c != '\\' && c != '\'' && return string("'", c, "'")
    return generally(character_literal, c)
end

function character_literal(c)
    inside = c == '\'' ? "\\'" : c == '"' || c == '$' ? string(c) :
             chop(repr(string(c)); head=1).text
    return made(string("'", inside, "'"))
end
