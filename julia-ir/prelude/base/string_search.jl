# Looking for a pattern in a string: a text, a test of characters, some characters, or a `Regex`.
#
# `next_span` gives the first and the last byte of the first match from a byte on, or zeros.

function matches_at(bytes, sought, start)
    1 <= start <= length(bytes) - length(sought) + 1 || return false
    for k in 1:length(sought)
        at(bytes, start + k - 1) == at(sought, k) || return false
    end
    return true
end

next_span(text::Textual, bytes, start) = generally(next_bytes, utf8(text), bytes, start)

function next_bytes(sought, bytes, start)
    for k in start:length(bytes)-length(sought)+1
        matches_at(bytes, sought, k) && return k, k + length(sought) - 1
    end
    return 0, 0
end

function next_span(pattern, bytes, start)
    k = start
    while k <= length(bytes)
        c, next = decoded(bytes, k)
        takes_character(pattern, c) && return k, next - 1
        k = next
    end
    return 0, 0
end

takes_character(pattern, c) = pattern isa Function ? pattern(c)::Bool : c in pattern

# Likewise the last match that ends at or before a byte.
function previous_span(text::Textual, bytes, stop)
    sought = utf8(text)
    for k in stop-length(sought)+1:-1:1
        matches_at(bytes, sought, k) && return k, k + length(sought) - 1
    end
    return 0, 0
end

function previous_span(pattern, bytes, stop)
    while stop >= 1
        k = start_of_character(bytes, stop)
        takes_character(pattern, decoded(bytes, k)[1]) && return k, stop
        stop = k - 1
    end
    return 0, 0
end

# Where to look again after a match, which may be empty.
after_span(bytes, (start, stop)) =
    stop >= start ? stop + 1 : start > length(bytes) ? start + 1 : decoded(bytes, start)[2]

const TextPattern = Union{Textual,Function,Regex}

# A match as the searches give it: one index for a character, and otherwise a range.
found_place(pattern, bytes, (start, stop)) = pattern isa Union{Char,Function} ? start :
    start:(stop < start ? stop : start_of_character(bytes, stop))
found_or_nothing(pattern, bytes, span) = span[1] == 0 ? nothing : found_place(pattern, bytes, span)

findnext(pattern::TextPattern, text::AbstractString, start::Integer) =
    generally(next_place, pattern, utf8(text), start)
findprev(pattern::Union{Textual,Function}, text::AbstractString, start::Integer) =
    generally(previous_place, pattern, utf8(text), start)
findfirst(pattern::TextPattern, text::AbstractString) = findnext(pattern, text, 1)
findlast(pattern::Union{Textual,Function}, text::AbstractString) =
    findprev(pattern, text, lastindex(text))

function next_place(pattern, bytes, start)
    k = checked_position(bytes, start, 1, length(bytes) + 1)
    k <= length(bytes) && character_at(bytes, k)
    return found_or_nothing(pattern, bytes, next_span(pattern, bytes, k))
end

function previous_place(pattern, bytes, start)
    k = checked_position(bytes, start, 0, length(bytes) + 1)
    stop = 1 <= k <= length(bytes) ? character_at(bytes, k)[2] - 1 : min(k, length(bytes))
    return found_or_nothing(pattern, bytes, previous_span(pattern, bytes, stop))
end

function each_span(visit, pattern, bytes, may_overlap)
    k = 1
    while k <= length(bytes) + 1
        span = next_span(pattern, bytes, k)
        span[1] == 0 && break
        visit(span)
        k = after_span(bytes, may_overlap ? (span[1], 0) : span)
    end
end

function count(pattern::Union{Textual,Regex}, text::AbstractString; overlap::Bool=false)
    total = [0]
    each_span(_ -> total[1] += 1, pattern, utf8(text), overlap)
    return total[1]
end

function findall(pattern::TextPattern, text::AbstractString; overlap::Bool=false)
    bytes, places = utf8(text), pattern isa Union{Char,Function} ? Int[] : UnitRange{Int}[]
    each_span(span -> push!(places, found_place(pattern, bytes, span)), pattern, bytes, overlap)
    return places
end

occursin(pattern::Union{Textual,Regex}, text::AbstractString) =
    next_span(pattern, utf8(text), 1)[1] != 0
occursin(text::AbstractString) = Fix2(occursin, text)
contains(text::AbstractString, pattern) = occursin(pattern, text)
contains(pattern) = Fix2(contains, pattern)
in(c::Char, text::AbstractString) = c.code < 0x80 ? c.code % UInt8 in utf8(text) : occursin(c, text)
in(::AbstractString, ::AbstractString) = error("use `occursin` to look for one string in another")

const Characters = Union{Tuple{Vararg{Char}},AbstractVector{Char},Set{Char}}

startswith(text::AbstractString, start::Textual) = generally(matches_at, utf8(text), utf8(start), 1)
startswith(text::AbstractString, characters::Characters) =
    !isempty(text) && first(text) in characters
startswith(start) = Fix2(startswith, start)
endswith(text::AbstractString, ending::Textual) =
    generally(matches_at, utf8(text), utf8(ending), ncodeunits(text) - ncodeunits(ending) + 1)
endswith(text::AbstractString, characters::Characters) = !isempty(text) && last(text) in characters
endswith(ending) = Fix2(endswith, ending)
