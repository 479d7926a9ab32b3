# Strings as data. They hold UTF-8, and an index counts bytes.

const made = Core.made

# `generally(f, arguments...)` makes the strings and forgets the constants, so `f` is inferred once.
const generally = Core.call_generally

# Where strings keep growing, they are made at once, and all have one layout.
settled(text) = Core.is_growing_text() ? made(text) : text
concatenated(parts...) = settled(string(parts...))

# It holds a copy.
struct SubString{T} <: AbstractString
    text::String
    SubString{String}(text::AbstractString) = new{String}(made(String(text)))
end

SubString(text::AbstractString, r::AbstractUnitRange) = SubString{String}(String(text)[r])
SubString(text::AbstractString, start::Integer=1, stop::Integer=lastindex(text)) =
    SubString(text, start:stop)
view(text::AbstractString, r::AbstractUnitRange) = SubString(text, r)
printed(text::SubString) = text.text
entry_result(text::SubString) = text_result(text)

const Textual = Union{AbstractString,Char}

# The bytes, which nothing may write to.
utf8(text) = Core.bytes(Core.string(printed(text)))
slice_of(bytes, start, stop) = generally(bytes_between, bytes, start, stop)
bytes_between(bytes, start, stop) =
    Core.from_bytes(tabulate(k -> at(bytes, start + k - 1), (max(stop - start + 1, 0),)))
substring_of(bytes, start, stop) = SubString{String}(slice_of(bytes, start, stop))
add_text!(bytes, text) = generally(add_elements!, bytes, Core.bytes(text))
add_text!(bytes, c::Char) = c.code < 0x80 ? push!(bytes, c.code % UInt8) : add_text!(bytes, string(c))

*(text::Textual) = string(text)
*(a::Textual, b::Textual) = concatenated(a, b)
^(text::Textual, count::Integer) = repeat(text, count)
one(::Union{String,Type{String}}) = ""

function repeat(text::Textual, count::Integer)
    count >= 0 || argument_error("cannot repeat a text ", count, " times")
    # A rule in a table stays a constant, which a module can print.
    Core.is_constant((text, count)) && count <= 200 &&
        return Core.string(ntuple(Returns(printed(text)), count)...)
    return generally(repeated_bytes, utf8(text), Int(count))
end

repeated_bytes(bytes, count) =
    Core.from_bytes(tabulate(k -> at(bytes, (k - 1) % length(bytes) + 1), (length(bytes) * count,)))

String(text::String) = text
String(text::SubString) = text.text
String(name::Symbol) = string(name)
String(characters::AbstractVector{Char}) = join(characters)
String(bytes::AbstractVector{UInt8}) = Core.from_bytes(dense(bytes))
string_of_bytes(bytes...) = String(UInt8[bytes...])
convert(::Type{String}, text::SubString) = text.text
convert(::Type{SubString{String}}, text::String) = SubString{String}(text)
promote_rule(::Type{String}, ::Type{SubString{String}}) = String

nameof(f::Function) = Symbol(string(f))

function Symbol(parts...)
    named(text) = Core.is_constant(text) ? Core.symbol_of(text) : made_symbol(made(text))
    return Core.call_on_each_type(named, string(parts...))
end

made_symbol(name) = Core.made_symbol(name, start_of_name(Core.bytes(name)))

# The length up to eight, and then up to seven bytes. That tells most names apart.
start_of_name(bytes) = fold((all, k) -> all << 8 | at(bytes, k), min(length(bytes), 8), 1:min(length(bytes), 7))

function have_one_name(a::Symbol, b::Symbol)
    start = Core.symbol_start(a)
    return start == Core.symbol_start(b) && (start < 8 << 56 || have_equal_bytes(String(a), String(b)))
end

copy_parts(name::Symbol, walk) = name
ascii(text::AbstractString) = isascii(text) ? String(text) : argument_error("the text is not all ASCII")

codeunits(text::AbstractString) = copy(utf8(text))
(::Type{Vector{UInt8}})(text::AbstractString) = codeunits(text)
(::Type{Vector{Char}})(text::AbstractString) = collect(text)
codeunit(text::AbstractString, k::Integer) = utf8(text)[k]
ncodeunits(text::AbstractString) = length(utf8(text))
sizeof(text::AbstractString) = ncodeunits(text)

have_equal_bytes(a, b) = Core.bytes(a) == Core.bytes(b)
==(a::AbstractString, b::AbstractString) = String(a) === String(b)
isless(a::AbstractString, b::AbstractString) = isless(utf8(a), utf8(b))
isless(a::Symbol, b::Symbol) = isless(string(a), string(b))
hash(text::SubString, seed::UInt) = hash(text.text, seed)

is_start(byte) = byte & 0xc0 != 0x80
eltype(::Type{<:Textual}) = Char
isempty(text::AbstractString) = ncodeunits(text) == 0
isascii(text::AbstractString) = all(<(0x80), utf8(text))
isvalid(text::AbstractString) = is_utf8(utf8(text))
isvalid(text::AbstractString, k::Integer) = 1 <= k <= ncodeunits(text) && thisind(text, k) == k
firstindex(::AbstractString) = 1
lastindex(text::AbstractString) = thisind(text, ncodeunits(text))
keys(text::AbstractString) =
    (bytes = utf8(text); findall(k -> start_of_character(bytes, k) == k, 1:length(bytes)))
eachindex(text::AbstractString) = keys(text)

# The character that starts at a byte, and where the next starts.
decoded(bytes, k) = at(bytes, k) < 0x80 ? (Char(at(bytes, k)), k + 1) : decoded_long(bytes, k)

function decoded_long(bytes, k)
    first = at(bytes, k)
    count, code, raw = leading_ones(first), UInt32(first), UInt32(first)
    2 <= count <= 4 || return broken_character(raw), k + 1
    code &= 0xff >> count
    for next in k+1:k+count-1
        (next > length(bytes) || is_start(at(bytes, next))) && return broken_character(raw), next
        code, raw = code << 6 | at(bytes, next) & 0x3f, raw << 8 | at(bytes, next)
    end
    c = Char(code)
    return (ncodeunits(c) == count ? c : broken_character(raw)), k + count
end

length(text::AbstractString) = generally(count_characters, utf8(text))

function count_characters(bytes)
    count, k = 0, 1
    while k <= length(bytes)
        count, k = count + 1, decoded(bytes, k)[2]
    end
    return count
end

function start_of_character(bytes, k)
    1 <= k <= length(bytes) || return k
    start = k
    while start > max(k - 3, 1) && !is_start(at(bytes, start))
        start -= 1
    end
    return start == k || decoded(bytes, start)[2] > k ? start : k
end

iterate(text::AbstractString, (bytes, k)=(utf8(text), 1)) =
    k > length(bytes) ? nothing : ((c, next) = decoded(bytes, k); (c, (bytes, next)))

struct StringIndexError <: Exception
    index::Int
end
error_message(e::StringIndexError) = string("no character starts at byte ", e.index)

function character_at(bytes, k)
    is_within(length(bytes), k) || throw(BoundsError(Core.from_bytes(bytes), k))
    start_of_character(bytes, k) == k || throw(StringIndexError(k))
    return decoded(bytes, k)
end

function getindex(text::AbstractString, k::Integer)
    bytes, place = utf8(text), Int(k)
    is_within(length(bytes), place) && at(bytes, place) < 0x80 && return Char(at(bytes, place))
    return generally(character_at, bytes, place)[1]
end

getindex(text::AbstractString, ::Colon) = text
getindex(text::AbstractString, indices::AbstractVector{<:Integer}) = join(text[k] for k in indices)
first(text::AbstractString) = isempty(text) ? no_first_item() : text[1]
last(text::AbstractString) = text[lastindex(text)]

getindex(text::AbstractString, r::AbstractUnitRange{<:Integer}) =
    typeof(text)(generally(characters_between, utf8(text), Int(first(r)), Int(last(r))))

function characters_between(bytes, start, stop)
    stop < start || character_at(bytes, start)
    return slice_of(bytes, start, stop < start ? stop : character_at(bytes, stop)[2] - 1)
end

checked_position(bytes, k, low, high) =
    low <= k <= high ? Int(k) : throw(BoundsError(Core.from_bytes(bytes), k))
thisind(text::AbstractString, k::Integer) = generally(this_start, utf8(text), k)
this_start(bytes, k) = start_of_character(bytes, checked_position(bytes, k, 0, length(bytes) + 1))
nextind(text::AbstractString, k::Integer, count::Integer=1) =
    generally(later_start, utf8(text), k, count)
prevind(text::AbstractString, k::Integer, count::Integer=1) =
    generally(earlier_start, utf8(text), k, count)

function later_start(bytes, start, count)
    k = checked_position(bytes, start, 0, length(bytes))
    for _ in 1:count
        k = 1 <= k <= length(bytes) ? decoded(bytes, start_of_character(bytes, k))[2] : k + 1
    end
    return k
end

function earlier_start(bytes, start, count)
    k = checked_position(bytes, start, 1, length(bytes) + 1)
    for _ in 1:count
        k = start_of_character(bytes, k - 1)
    end
    return k
end

# Where the first so many characters end, and where the last so many start.
function head_end(text, count)
    count >= 0 || negative_count(count)
    return min(nextind(text, 0, min(count, ncodeunits(text)) + 1) - 1, ncodeunits(text))
end

function tail_start(text, count)
    count >= 0 || negative_count(count)
    return max(prevind(text, ncodeunits(text) + 1, min(count, ncodeunits(text))), 1)
end

first(text::AbstractString, count::Integer) =
    typeof(text)(slice_of(utf8(text), 1, generally(head_end, text, count)))
last(text::AbstractString, count::Integer) =
    typeof(text)(slice_of(utf8(text), generally(tail_start, text, count), ncodeunits(text)))
chop(text::AbstractString; head::Integer=0, tail::Integer=1) =
    substring_of(utf8(text), generally(head_end, text, head) + 1,
        generally(tail_start, text, tail) - 1)

function join(items, separator="", last_separator=separator)
    if is_unrolled(items) && last_separator === separator && count_open(Tuple(items)) == 0
        return isempty(items) ? "" : concatenated(listed(Tuple(items); separator))
    end
    return joined_text(items, made(string(separator)), made(string(last_separator)), (;))
end

join(io::IO, items, separator="", last_separator=separator) =
    emit(io, joined_text(items, made(string(separator)), made(string(last_separator)),
        properties(io)))

function joined_text(items, separator, last_separator, context)
    bytes, count, latest = UInt8[], 0, 0
    for x in items
        latest = length(bytes)
        (count += 1) > 1 && !isempty(separator) && add_text!(bytes, separator)
        add_text!(bytes, x isa Char ? x : Core.string(print_text(x, context)))
    end
    count > 1 && last_separator != separator &&
        change_separator!(bytes, latest, separator, last_separator)
    return Core.from_bytes(bytes)
end

function change_separator!(bytes, before, old, new)
    rest = slice_of(bytes, before + ncodeunits(old) + 1, length(bytes))
    set_length!(bytes, before)
    return add_text!(add_text!(bytes, new), rest)
end
