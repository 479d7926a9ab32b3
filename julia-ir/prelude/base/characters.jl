# Characters. The runtime has Unicode's tables, for those beyond ASCII.

public InvalidCharError

abstract type AbstractChar end

struct Char <: AbstractChar
    code::UInt32
    function Char(code::Real)
        code <= 0x1fffff || argument_error(code, " is not the code of a character")
        return new(code)
    end
end

# Up to three bytes that are not UTF-8 have this bit above them. Four start with it anyway.
const BROKEN = 0x80000000

broken_character(bytes) = Core.assemble(Char, (UInt32(bytes) | BROKEN,))
is_broken(c) = c.code >= BROKEN
broken_bytes(c) = c.code >= 0xf0000000 ? c.code : c.code ⊻ BROKEN

struct InvalidCharError <: Exception
    char::Char
end
error_message(::InvalidCharError) = "these bytes are not UTF-8, so they have no code point"

Char(c::Char) = c
codepoint(c::Char) = is_broken(c) ? throw(InvalidCharError(c)) : c.code
isvalid(c::Char) = is_unicode(c)
(::Type{T})(c::Char) where {T<:Number} = T(codepoint(c))
convert(::Type{T}, c::Char) where {T<:Number} = T(c)
convert(::Type{Char}, code::Real) = Char(code)
==(a::Char, b::Char) = a.code == b.code
isless(a::Char, b::Char) =
    is_broken(a) | is_broken(b) ? leading_bytes(a) < leading_bytes(b) : a.code < b.code
-(a::Char, b::Char) = Int(a) - Int(b)
-(c::Char, n::Integer) = Char(Int(c) - n)
+(c::Char, n::Integer) = Char(Int(c) + n)
+(n::Integer, c::Char) = c + n
length(::Char) = 1
getindex(c::Char, indices::Integer...) = all_of(isone, indices) ? c : throw(BoundsError(c, indices))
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
    !isascii(c) ? Char(Core.ask("text.uppercase", codepoint(c))[2]) : 'a' <= c <= 'z' ? c - 32 : c
lowercase(c::Char) =
    !isascii(c) ? Char(Core.ask("text.lowercase", codepoint(c))[2]) : 'A' <= c <= 'Z' ? c + 32 : c
titlecase(c::Char) = uppercase(c)

ncodeunits(c::Char) = is_broken(c) ? 4 - leading_zeros(broken_bytes(c)) >> 3 :
    1 + (c.code >= 0x80) + (c.code >= 0x800) + (c.code >= 0x10000)

# Byte `k` of its UTF-8.
function code_unit(c, k)
    count = ncodeunits(c)
    is_broken(c) && return (c.code >> (8 * (count - k))) % UInt8
    bits = c.code >> (6 * (count - k))
    return (count == 1 ? bits : k == 1 ? bits | 0x0f00 >> count : bits & 0x3f | 0x80) % UInt8
end

leading_bytes(c) = fold_tuple(0x00000000, (1, 2, 3, 4)) do bytes, k
    bytes << 8 | (k <= ncodeunits(c) ? code_unit(c, k) : 0x00)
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
