# Regular expressions, which the runtime matches.

struct Regex
    pattern::String
    flags::String
    Regex(pattern, flags, ::Nothing) = new(pattern, flags)
end

# It is checked when it first matches, so that making it costs nothing.
regex_literal(pattern, flags="") = Regex(pattern, flags, nothing)

function Regex(pattern::AbstractString, flags::AbstractString="")
    r = regex_literal(String(pattern), String(flags))
    generally(group_names, r)
    return r
end

ordered_flags(r) = filter(in(r.flags), "imsxa")
printed(r::Regex) = string("r\"", replace(r.pattern, "\"" => "\\\""), "\"", ordered_flags(r))
==(r::Regex, s::Regex) = r.pattern == s.pattern && ordered_flags(r) == ordered_flags(s)
hash(r::Regex, h::UInt) = hash(r.pattern, h)
broadcastable(r::Regex) = Scalar(r)

const Capture = Union{Nothing,SubString{String}}

struct RegexMatch
    match::SubString{String}
    captures::Vector{Capture}
    offset::Int
    offsets::Vector{Int}
    regex::Regex
end

function ask_about(r, service, arguments...)
    is_done, _, reply = Core.ask(service, r.pattern, r.flags, arguments...)
    is_done || error("cannot match r\"", r.pattern, "\": ", reply)
    return reply
end

group_names(r) = terminated_items(ask_about(r, "pattern.names"))

# What may be asked of a match.
const STARTS_HERE = 1
const ENDS_TEXT = 2
const IS_NOT_EMPTY = 4

# For the first match from a byte on, and for each group, its first and last byte in eight bytes each.
groups_found(r, bytes, start, demands=0) = generally(ask_for_groups, r, bytes, start, demands)
ask_for_groups(r, bytes, start, demands) =
    utf8(ask_about(r, "pattern.match", bytes, start - 1, demands))

function group_span(groups, k)
    first, last = 0, 0
    for place in 16k+8:-1:16k+1
        first, last = first << 8 + at(groups, place), last << 8 + at(groups, place + 8)
    end
    return first, last
end

whole_span(groups) = isempty(groups) ? (0, 0) : group_span(groups, 0)
next_span(r::Regex, bytes, start) = whole_span(groups_found(r, bytes, start))

function match_of(r, bytes, groups)
    captures, offsets = Capture[], Int[]
    for k in 1:length(groups)÷16-1
        start, stop = group_span(groups, k)
        push!(captures, start == 0 ? nothing : substring_of(bytes, start, stop))
        push!(offsets, start)
    end
    whole = group_span(groups, 0)
    return RegexMatch(substring_of(bytes, whole...), captures, whole[1], offsets, r)
end

# Of a match that is known to start there.
match_at(r, bytes, start) = generally(match_of, r, bytes, groups_found(r, bytes, start))

function match(r::Regex, text::AbstractString, start::Integer=1)
    bytes = utf8(text)
    groups = groups_found(r, bytes, checked_position(bytes, start, 1, length(bytes) + 1))
    return isempty(groups) ? nothing : generally(match_of, r, bytes, groups)
end

eachmatch(r::Regex, text::AbstractString; overlap::Bool=false) =
    generally(all_matches, r, utf8(text), overlap)

# After an empty match, a longer one may start at the same place.
function all_matches(r, bytes, may_overlap)
    matches, k, demands = RegexMatch[], 1, 0
    while k <= length(bytes) + 1
        groups = groups_found(r, bytes, k, demands)
        start, stop = whole_span(groups)
        if start == 0
            demands == 0 && break
            k, demands = after_span(bytes, (k, 0)), 0
        else
            push!(matches, match_of(r, bytes, groups))
            demands = stop < start ? STARTS_HERE | IS_NOT_EMPTY : 0
            k = stop < start ? start : after_span(bytes, (start, may_overlap ? 0 : stop))
        end
    end
    return matches
end

# A group without a name has an empty one.
group_number(m, name) =
    name == "" ? nothing : findfirst(==(string(name)), generally(group_names, m.regex))

getindex(m::RegexMatch, k::Integer) = m.captures[k]

function getindex(m::RegexMatch, name::Union{AbstractString,Symbol})
    number = group_number(m, name)
    return number === nothing ? error("the pattern has no group named ", name) : m[number]
end

haskey(m::RegexMatch, k::Integer) = 1 <= k <= length(m)
haskey(m::RegexMatch, name::Union{AbstractString,Symbol}) = group_number(m, name) !== nothing
length(m::RegexMatch) = length(m.captures)
iterate(m::RegexMatch, k=1) = iterate(m.captures, k)
eltype(::Type{RegexMatch}) = Capture

function printed(m::RegexMatch)
    names = generally(group_names, m.regex)
    group(k) = string(", ", isempty(names[k]) ? k : names[k], "=", repr(m[k]))
    return string("RegexMatch(", repr(m.match), join(group(k) for k in 1:length(m)), ")")
end

startswith(text::AbstractString, r::Regex) = !isempty(groups_found(r, utf8(text), 1, STARTS_HERE))
endswith(text::AbstractString, r::Regex) = !isempty(groups_found(r, utf8(text), 1, ENDS_TEXT))

function chopprefix(text::AbstractString, r::Regex)
    bytes = utf8(text)
    return substring_of(bytes, whole_span(groups_found(r, bytes, 1, STARTS_HERE))[2] + 1, length(bytes))
end

function chopsuffix(text::AbstractString, r::Regex)
    bytes = utf8(text)
    start = whole_span(groups_found(r, bytes, 1, ENDS_TEXT))[1]
    return substring_of(bytes, 1, start == 0 ? length(bytes) : start - 1)
end

struct SubstitutionString
    text::String
end

# With a group in the place of each `\1` or `\g<name>`.
function substituted(template::SubstitutionString, m)
    function meant(escape)
        name = strip(escape[2:end], ('g', '<', '>'))
        escape[2] == 'n' && return made("\n")
        escape[2] == 't' && return made("\t")
        escape[2] == 'g' || isdigit(escape[2]) || return made(escape[2:end].text)
        number = tryparse(Int, name)
        group = number === nothing ? m[name] : number == 0 ? m.match : m[number]
        return made(string(something(group, "")))
    end
    return replace(template.text, r"\\(g<[^>]+>|[0-9]+|[\\nt])" => meant)
end
