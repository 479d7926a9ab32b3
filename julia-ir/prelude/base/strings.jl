# Strings as data. They hold UTF-8, and an index counts bytes.

made(text) = Core.from_bytes(Core.bytes(text))

# Where strings keep growing, they are made at once, and all have one layout.
settled(text) = Core.is_growing_text() ? made(text) : text
concatenated(parts...) = settled(string(parts...))

const Textual = Union{String,Char}
*(a::Textual, b::Textual) = concatenated(a, b)
^(text::Textual, count::Integer) = repeat(text, count)

function repeat(text::Textual, count::Integer)
    count >= 0 || argument_error("cannot repeat a text ", count, " times")
    return Core.from_bytes(repeat(Core.bytes(string(text)), count))
end

String(text::String) = text
String(name::Symbol) = string(name)
String(characters::AbstractVector{Char}) = join(characters)
codeunits(text::String) = copy(Core.bytes(text))
codeunit(text::String, k::Integer) = Core.bytes(text)[k]
ncodeunits(text::String) = length(Core.bytes(text))
sizeof(text::String) = ncodeunits(text)

have_equal_bytes(a, b) = Core.bytes(a) == Core.bytes(b)
isless(a::String, b::String) = isless(Core.bytes(a), Core.bytes(b))
isless(a::Symbol, b::Symbol) = isless(string(a), string(b))

is_start(byte) = byte & 0xc0 != 0x80
eltype(::Type{String}) = Char
length(text::String) = count(is_start, Core.bytes(text))
isempty(text::String) = ncodeunits(text) == 0
isascii(text::String) = all(<(0x80), Core.bytes(text))
firstindex(::String) = 1
lastindex(text::String) = something(findlast(is_start, Core.bytes(text)), 0)
keys(text::String) = findall(is_start, Core.bytes(text))
eachindex(text::String) = keys(text)

# The character that starts at a byte, and where the next starts.
function decoded(bytes, k)
    code = UInt32(at(bytes, k))
    code < 0x80 && return Char(code), k + 1
    count = leading_ones(at(bytes, k))
    code &= 0xff >> count
    for next in k+1:k+count-1
        code = code << 6 | at(bytes, next) & 0x3f
    end
    return Char(code), k + count
end

iterate(text::String, (bytes, k)=(Core.bytes(text), 1)) =
    k > length(bytes) ? nothing : ((c, next) = decoded(bytes, k); (c, (bytes, next)))

struct StringIndexError <: Exception
    index::Int
end
error_message(e::StringIndexError) = string("no character starts at byte ", e.index)

function character_at(bytes, k)
    is_within(length(bytes), k) || throw(BoundsError("", k))
    is_start(at(bytes, k)) || throw(StringIndexError(k))
    return decoded(bytes, k)
end

getindex(text::String, k::Integer) = character_at(Core.bytes(text), Int(k))[1]
first(text::String) = isempty(text) ? no_first_item() : text[1]
last(text::String) = text[lastindex(text)]
nextind(text::String, k::Integer) = k == 0 ? 1 : character_at(Core.bytes(text), Int(k))[2]

function getindex(text::String, r::AbstractUnitRange)
    bytes = Core.bytes(text)
    isempty(r) || character_at(bytes, Int(first(r)))
    return Core.from_bytes(bytes[isempty(r) ? (1:0) : Int(first(r)):character_at(bytes,
        Int(last(r)))[2]-1])
end

first(text::String, count::Integer) = join(first(collect(text), count))
last(text::String, count::Integer) = join(last(collect(text), count))
chop(text::String; head::Integer=0, tail::Integer=1) = join(collect(text)[1+head:end-tail])
reverse(text::String) = join(reverse(collect(text)))
map(f, text::String) = join(f(c)::Char for c in text)
filter(f, text::String) = join(c for c in text if f(c))
uppercase(text::String) = map(uppercase, text)
lowercase(text::String) = map(lowercase, text)

function strip(text::String)
    start = findfirst(!isspace, text)
    return start === nothing ? "" : text[start:something(findlast(!isspace, text))]
end

function padding(text, width, filler)
    all(c -> ' ' <= c <= '~', text * filler) || error("not supported: padding beyond plain ASCII")
    return first(repeat(filler, max(width, 0)), max(width - length(text), 0))
end

lpad(x, width::Integer, filler::Textual=' ') = padding(string(x), width, filler) * string(x)
rpad(x, width::Integer, filler::Textual=' ') = string(x) * padding(string(x), width, filler)

function join(items, separator="", last_separator=separator)
    if is_unrolled(items) && last_separator === separator
        return isempty(items) ? "" : concatenated(listed(Tuple(items); separator))
    end
    bytes, count, latest = UInt8[], 0, 0
    for x in items
        latest = length(bytes)
        (count += 1) > 1 && append!(bytes, Core.bytes(string(separator)))
        append!(bytes, Core.bytes(string(x)))
    end
    if last_separator !== separator && count > 1
        splice!(bytes, latest+1:latest+ncodeunits(string(separator)),
            Core.bytes(string(last_separator)))
    end
    return Core.from_bytes(bytes)
end

matches_at(bytes, sought, start) =
    1 <= start <= length(bytes) - length(sought) + 1 &&
    all(k -> at(bytes, start + k - 1) == at(sought, k), 1:length(sought))

function next_match(bytes, sought, start)
    for k in start:length(bytes)-length(sought)+1
        matches_at(bytes, sought, k) && return k
    end
    return nothing
end

occursin(sought::Textual, text::String) =
    next_match(Core.bytes(text), Core.bytes(string(sought)), 1) !== nothing
contains(text::String, sought::Textual) = occursin(sought, text)
in(c::Char, text::String) = occursin(c, text)
in(::String, ::String) = error("use `occursin` to look for one string in another")
startswith(text::String, start::Textual) =
    matches_at(Core.bytes(text), Core.bytes(string(start)), 1)
endswith(text::String, ending::Textual) =
    matches_at(Core.bytes(text), Core.bytes(string(ending)),
        ncodeunits(text) - ncodeunits(ending) + 1)

find_in_text(f, text, starts) =
    (k = findfirst(k -> f(text[k]), starts); k === nothing ? k : starts[k])
findfirst(f::Function, text::String) = find_in_text(f, text, keys(text))
findlast(f::Function, text::String) = find_in_text(f, text, reverse(keys(text)))
findfirst(c::Char, text::String) = findfirst(==(c), text)
findlast(c::Char, text::String) = findlast(==(c), text)
findall(f::Function, text::String) = filter(k -> f(text[k]), keys(text))
