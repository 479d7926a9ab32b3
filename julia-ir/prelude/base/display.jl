# `display`: the longer form of a value, with a line for each row.

struct MIME{name} end
MIME(name::Union{AbstractString,Symbol}) = MIME{Symbol(name)}()
printed(::MIME{name}) where {name} = string(name)

display(x) = (show(stdout, MIME"text/plain"(), x); println())
display(mime::Union{MIME,AbstractString}, x) = (show(stdout, mime, x); println())
show(io::IO, mime::AbstractString, x) = show(io, MIME(mime), x)
show(io::IO, ::MIME"text/plain", x) = emit(io, on_each_type(displayed, x, properties(io)))
repr(mime::Union{MIME,AbstractString}, x; context=nothing) = sprint(show, mime, x; context)

displayed(x, context) = shown(x, context)
displayed(r::Union{AbstractRange,CharRange,CartesianIndices}, context) = shown(r, context)
displayed(f::Function, context) = Core.has_user_type(f) ? shown(f, context) :
    unsupported("`display` of a function, which counts its methods", "use `println`")
displayed(x::Enum, context) = string(x, "::", typeof(x), " = ", repr(x.code))
displayed(x::Irrational, context) =
    is_compact(context) ? string(x) : string(x, " = ", first(string(Float64(x)), 15), "...")

function displayed(c::Char, context)
    is_compact(context) && return repr(c)
    code, category = uppercase(string(c.code; base=16, pad=4)), category_of(c)
    return string(repr(c), isascii(c) ? ": ASCII/Unicode U+" : ": Unicode U+", code,
        " (category ", category, ": ", category_name(category), ")")
end

category_name(category) = split(split(
        "|Lu Letter, uppercase|Ll Letter, lowercase|Lt Letter, titlecase|Lm Letter, modifier|\
        Lo Letter, other|Mn Mark, nonspacing|Mc Mark, spacing combining|Me Mark, enclosing|\
        Nd Number, decimal digit|Nl Number, letter|No Number, other|Pc Punctuation, connector|\
        Pd Punctuation, dash|Ps Punctuation, open|Pe Punctuation, close|\
        Pi Punctuation, initial quote|Pf Punctuation, final quote|Po Punctuation, other|\
        Sm Symbol, math|Sc Symbol, currency|\
        Sk Symbol, modifier|So Symbol, other|Zs Separator, space|Zl Separator, line|\
        Zp Separator, paragraph|Cc Other, control|Cf Other, format|Co Other, private use|\
        Cn Other, not assigned", "|" * category * " ")[2], '|')[1]

compacted(context) = (; compact=true, context...)

displayed(r::LinRange, context) = isempty(r) ? shown(r, context) :
    string(summary(r), ":\n ", items_text(r, compacted(context)))

function displayed(items::Union{AbstractDict,AbstractSet,ValueIterator}, context)
    isempty(items) &&
        return made(items isa Union{KeySet,ValueIterator} ? summary(items) : shown(items, context))
    inner = naming(items isa AbstractDict ? compacted(context) : context, eltype(items))
    title = items isa KeySet ? ". Keys:" : items isa ValueIterator ? ". Values:" : ":"
    bytes = add_text!(UInt8[], summary(items) * title)
    for x in items
        text = items isa AbstractDict ?
               Core.string(made(part_text(x, 1, inner)), " => ", made(part_text(x, 2, inner))) : shown(x, inner)
        add_text!(add_text!(bytes, "\n  "), text)
    end
    return Core.from_bytes(bytes)
end

displayed(A::AbstractArray, context) = generally(A -> rows_text(A, context), A)

function rows_text(A, context)
    isempty(A) && return made(A isa Vector || is_compact(context) ? shown(A, context) : summary(A))
    inner = naming(context, eltype(A))
    ndims(A) == 0 && return made(string(summary(A), ":\n", shown(A[], inner)))
    bytes, rows, columns = add_text!(UInt8[], summary(A) * ":"), size(A, 1), size(A, 2)
    inner = ndims(A) == 1 ? inner : (; compact=columns > 1, inner...)
    for page in 0:length(A)÷(rows*columns)-1
        if ndims(A) > 2
            position = listed(to_cartesian(tail(tail(size(A))), page + 1))
            add_text!(bytes, string(page > 0 ? "\n" : "", "\n[:, :, ", position, "] ="))
        end
        add_page!(bytes, A, page * rows * columns, inner)
    end
    return Core.from_bytes(bytes)
end

function print_matrix(io::IO, A::AbstractVecOrMat)
    isempty(A) && return nothing
    bytes = add_page!(UInt8[], A, 0, properties(io))
    return emit(io, slice_of(bytes, 2, length(bytes)))
end

const print_array = print_matrix

# Whether the type of a matrix says that this element is zero.
is_structural_zero(A, i, j) = false

# Each column lines up at the place in each element that `aligned_width` finds.
function add_page!(bytes, A, offset, context)
    rows, columns = size(A, 1), size(A, 2)
    cells, ends = UInt8[], zeros(Int, rows * columns + 1)
    lefts, rights = zeros(Int, rows, columns), zeros(Int, rows, columns)
    for j in 1:columns, i in 1:rows
        k = (j - 1) * rows + i
        text, left, right = on_each_type(cell_of, nth(A, offset + k), context)
        width = left + right
        mark() = " "^(cld(width, 2) - 1) * "⋅" * " "^(width ÷ 2)
        add_text!(cells, is_structural_zero(A, i, j) ? mark() : text)
        ends[k+1], lefts[i, j], rights[i, j] = length(cells), left, right
    end
    return add_aligned!(bytes, cells, ends, lefts, rights)
end

function add_aligned!(bytes, cells, ends, lefts, rights)
    (rows, columns), left_room, right_room =
        size(lefts), maximum(lefts; dims=1), maximum(rights; dims=1)
    for i in 1:rows, j in 1:columns
        k = (j - 1) * rows + i
        j == 1 && push!(bytes, 0x0a)
        gap = j == 1 ? 1 : right_room[j-1] - rights[i, j-1] + 2
        add_text!(bytes, " "^(gap + left_room[j] - lefts[i, j]))
        add_text!(bytes, slice_of(cells, ends[k] + 1, ends[k+1]))
    end
    return bytes
end

# An element's text, and its widths on either side of the place where it lines up.
function cell_of(x, context)
    text = made(shown(x, context))
    left = aligned_width(x, text, context)
    return made(long_cell_text(x, text, context)), left, textwidth(text) - left
end

function long_cell_text(x, text, context)
    is_taken_over(show, MIME"text/plain"(), x) ||
        return x isa Union{Char,Enum,Irrational} ? displayed(x, context) : text
    long = text_written(show, context, MIME"text/plain"(), x)
    return '\n' in long ? text : long
end

# Of the text up to the last byte before one that passes a test.
function width_before(is_break, text)
    bytes, stop = utf8(text), 0
    while stop < length(bytes) && !is_break(Char(at(bytes, stop + 1)))
        stop += 1
    end
    return textwidth(slice_of(bytes, 1, stop))
end

aligned_width(x, text, context) = x isa Number ? textwidth(text) : 0
aligned_width(x::Real, text, context) =
    x isa Integer ? textwidth(text) : width_before(in(('.', 'e', 'E', 'f', 'F')), text)
aligned_width(::Rational, text, context) = width_before(==('/'), text) + ('/' in text)
aligned_width(p::Pair, text, context) =
    has_arrow(p, context) ? textwidth(side_of_pair(p, 1, context)) + 2 - is_compact(context) : 0
aligned_width(::Complex, text, context) =
    (sign = sign_between_parts(utf8(text)); sign == 0 ? textwidth(text) : sign)
