# Regular expressions, which the runtime matches.

struct Regex
    pattern::String
    flags::String
end

Regex(pattern::AbstractString) = Regex(pattern, "")
printed(r::Regex) = string("r\"", replace(r.pattern, "\"" => "\\\""), "\"", r.flags)
broadcastable(r::Regex) = Scalar(r)

const Capture = Union{Nothing,SubString{String}}

struct RegexMatch
    match::SubString{String}
    captures::Vector{Capture}
    offset::Int
    offsets::Vector{Int}
    names::Vector{String}
end

# For the first match from a byte on, a line for each group: its first and last byte, and its name.
function groups_found(r, bytes, start)
    is_done, _, lines = Core.ask("pattern.match", r.pattern, r.flags, bytes, start - 1)
    is_done || error("cannot match ", r, ": ", lines)
    return split(lines, '\n'; keepempty=false)
end

group_span(line) = (words = split(line, ' '); (parse(Int, words[1]), parse(Int, words[2])))

function next_span(r::Regex, bytes, start)
    groups = generally(groups_found, r, bytes, start)
    return isempty(groups) ? (0, 0) : group_span(groups[1])
end

function match_of(bytes, groups)
    whole, inner = group_span(groups[1]), groups[2:end]
    spans, captures = map(group_span, inner), Capture[]
    for (start, stop) in spans
        push!(captures, start == 0 ? nothing : substring_of(bytes, start, stop))
    end
    names = String[split(line, ' ')[3] for line in inner]
    return RegexMatch(substring_of(bytes, whole...), captures, whole[1], map(first, spans), names)
end

# Of a match that is known to start there.
match_at(r, bytes, start) = match_of(bytes, groups_found(r, bytes, start))

function match(r::Regex, text::AbstractString, start::Integer=1)
    bytes = utf8(text)
    groups = generally(groups_found, r, bytes, checked_position(bytes, start, 1, length(bytes) + 1))
    return isempty(groups) ? nothing : generally(match_of, bytes, groups)
end

function eachmatch(r::Regex, text::AbstractString; overlap::Bool=false)
    bytes, matches = utf8(text), RegexMatch[]
    each_span(span -> push!(matches, match_at(r, bytes, span[1])), r, bytes, overlap)
    return matches
end

getindex(m::RegexMatch, k::Integer) = m.captures[k]
getindex(m::RegexMatch, name::Union{AbstractString,Symbol}) =
    m[something(findfirst(==(string(name)), m.names), 0)]
length(m::RegexMatch) = length(m.captures)
iterate(m::RegexMatch, k=1) = iterate(m.captures, k)
eltype(::Type{RegexMatch}) = Capture

function printed(m::RegexMatch)
    group(k) = string(", ", isempty(m.names[k]) ? k : m.names[k], "=", repr(m[k]))
    return string("RegexMatch(", repr(m.match), join(group(k) for k in 1:length(m)), ")")
end

startswith(text::AbstractString, r::Regex) = next_span(r, utf8(text), 1)[1] == 1
endswith(text::AbstractString, r::Regex) =
    occursin(Regex("(?:" * r.pattern * ")\\z", r.flags), text)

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
