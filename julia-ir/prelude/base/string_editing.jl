# Making strings from others: trimming, padding, splitting, replacing and changing case.

function stripped(pattern, bytes, from_left, from_right)
    is_kept(c) = !takes_character(pattern, c)
    start = from_left ? next_span(is_kept, bytes, 1)[1] : 1
    stop = from_right ? previous_span(is_kept, bytes, length(bytes))[2] : length(bytes)
    return substring_of(bytes, start, start == 0 ? -1 : stop)
end

strip(text::AbstractString, characters::Union{Char,Characters}) = strip(in(characters), text)
strip(f::Function, text::AbstractString) = generally(stripped, f, utf8(text), true, true)
strip(text::AbstractString) = strip(isspace, text)
lstrip(text::AbstractString, characters::Union{Char,Characters}) = lstrip(in(characters), text)
lstrip(f::Function, text::AbstractString) = generally(stripped, f, utf8(text), true, false)
lstrip(text::AbstractString) = lstrip(isspace, text)
rstrip(text::AbstractString, characters::Union{Char,Characters}) = rstrip(in(characters), text)
rstrip(f::Function, text::AbstractString) = generally(stripped, f, utf8(text), false, true)
rstrip(text::AbstractString) = rstrip(isspace, text)

chopprefix(text::AbstractString, start::Textual) =
    substring_of(utf8(text), startswith(text, start) ? ncodeunits(start) + 1 : 1, ncodeunits(text))
chopsuffix(text::AbstractString, ending::Textual) =
    substring_of(utf8(text), 1,
        ncodeunits(text) - (endswith(text, ending) ? ncodeunits(ending) : 0))
chomp(text::AbstractString) =
    substring_of(utf8(text), 1, ncodeunits(text) - endswith(text, "\n") - endswith(text, "\r\n"))

textwidth(text::Textual) = Core.ask("text.width", string(text))[2]

function padding(text, width, filler)
    lacking, each = max(width - textwidth(text), 0), textwidth(filler)
    lacking == 0 && return made("")
    each > 0 || argument_error("cannot pad with ", repr(filler), ", which has no width")
    return made(filler^(lacking ÷ each) * first(string(filler), lacking % each))
end

# Spaces are a conversion of `@printf`, which a module can print.
lpad(x, width::Integer) = format_text("%*s", width, x)
rpad(x, width::Integer) = format_text("%-*s", width, x)
lpad(x, width::Integer, filler::Textual) =
    (text = string(x); generally(padding, text, width, filler) * text)
rpad(x, width::Integer, filler::Textual) =
    (text = string(x); text * generally(padding, text, width, filler))

split(text::AbstractString; limit::Integer=0, keepempty::Bool=false) =
    split(text, isspace; limit, keepempty)

split(text::AbstractString, pattern; limit::Integer=0, keepempty::Bool=true) =
    generally(pieces_between, pattern, utf8(text), limit, keepempty)

function pieces_between(pattern, bytes, limit, keepempty)
    pieces, start, k = SubString{String}[], 1, 1
    while length(pieces) != limit - 1 && k <= length(bytes)
        first, last = next_span(pattern, bytes, k)
        1 <= first <= length(bytes) || break
        if start <= last
            (keepempty || start < first) && push!(pieces, substring_of(bytes, start, first - 1))
            start = last + 1
        end
        k = after_span(bytes, (first, last))
    end
    (keepempty || start <= length(bytes)) &&
        push!(pieces, substring_of(bytes, start, length(bytes)))
    return pieces
end

eachsplit(arguments...; keywords...) = split(arguments...; keywords...)
eachrsplit(arguments...; keywords...) = reverse(rsplit(arguments...; keywords...))
rsplit(text::AbstractString; limit::Integer=0, keepempty::Bool=false) =
    rsplit(text, isspace; limit, keepempty)

function rsplit(text::AbstractString, pattern; limit::Integer=0, keepempty::Bool=true)
    backwards = pattern isa AbstractString ? reverse(pattern) : pattern
    pattern isa Regex && unsupported("`rsplit` at a `Regex`", "use `split`")
    pieces = split(reverse(text), backwards; limit, keepempty)
    return SubString{String}[reverse(piece) for piece in reverse(pieces)]
end

replace(text::AbstractString, pairs::Pair...; count::Integer=typemax(Int)) =
    generally(with_replacements, utf8(text), pairs, count)

function with_replacements(bytes, pairs, count)
    count >= 0 || throw(DomainError(count, "a count cannot be negative"))
    result, start, k = UInt8[], 1, 1
    spans = map(pair -> next_span(pair.first, bytes, 1), pairs)
    for _ in 1:count
        first = fold_tuple(earlier_match, typemax(Int), spans)
        first == typemax(Int) && break
        add_text!(result, slice_of(bytes, start, first - 1))
        last = add_replacement!(result, bytes, first, pairs, spans, start)
        start, k = last + 1, after_span(bytes, (first, last))
        k > length(bytes) + (last < first) && break
        spans = later_spans(pairs, spans, bytes, k)
    end
    return Core.from_bytes(add_text!(result, slice_of(bytes, start, length(bytes))))
end

earlier_match(best, span) = span[1] == 0 ? best : min(best, span[1])
later_spans(pairs, spans, bytes, k) =
    map((pair, span) -> 0 < span[1] < k ? next_span(pair.first, bytes, k) : span, pairs, spans)

# For the first pair that matches at this byte. Gives the last byte of the match.
function add_replacement!(result, bytes, start, pairs, spans, after_previous)
    length(pairs) > 1 && spans[1][1] != start &&
        return add_replacement!(result, bytes, start, tail(pairs), tail(spans), after_previous)
    (pattern, new), stop = pairs[1], spans[1][2]
    # An empty match that touches the previous one is left alone.
    after_previous > 1 && stop < after_previous && return stop
    matched() = pattern isa Union{AbstractString,Regex,Char} ? substring_of(bytes, start, stop) :
                decoded(bytes, start)[1]
    if new isa SubstitutionString
        add_text!(result, substituted(new, match_at(pattern, bytes, start)))
    else
        replacement = new isa Function ? new(pattern isa Char ? pattern : matched()) : new
        add_text!(result, string(replacement))
    end
    return stop
end

map(f, text::AbstractString) = generally(mapped_text, f, String(text))
filter(f, text::AbstractString) = generally(filtered_text, f, String(text))

function mapped_text(f, text)
    bytes = UInt8[]
    for c in text
        add_text!(bytes, f(c)::Char)
    end
    return Core.from_bytes(bytes)
end

function filtered_text(f, text)
    bytes = UInt8[]
    for c in text
        f(c) && add_text!(bytes, c)
    end
    return Core.from_bytes(bytes)
end

reverse(text::AbstractString) =
    isascii(text) ? Core.from_bytes(reverse(utf8(text))) : join(reverse(collect(text)))
uppercase(text::AbstractString) = map(uppercase, text)
lowercase(text::AbstractString) = map(lowercase, text)
uppercasefirst(text::AbstractString) = made(uppercase(first(text, 1)) * chop(text; head=1, tail=0))
lowercasefirst(text::AbstractString) = made(lowercase(first(text, 1)) * chop(text; head=1, tail=0))

function titlecase(text::AbstractString; wordsep::Function=!isletter, strict::Bool=true)
    bytes, starts_word = UInt8[], true
    for c in text
        is_between = wordsep(c)
        add_text!(bytes,
            string(is_between ? c : starts_word ? uppercase(c) : strict ? lowercase(c) : c))
        starts_word = is_between
    end
    return Core.from_bytes(bytes)
end

escape_string(text::AbstractString) =
    replace(chop(repr(text); head=1), "\\\\" => "\\\\", "\\\$" => "\$")
