# Arrays, dictionaries and sets on one line, as `print` and `show` write them.

# Whether the elements of a literal have this type with no prefix.
function goes_without_saying(T)
    T <: Union{Int,Float64,Char,String,Symbol} && return isconcretetype(T)
    isconcretetype(T) || return false
    T <: Union{Array,LongTuple} && return goes_without_saying(eltype(T))
    T <: AbstractDict && return goes_without_saying(eltype(T))
    T <: Union{Tuple,NamedTuple,Pair} && return all_of(goes_without_saying, fieldtypes(T))
    return fieldcount(T) == 0 && !(T <: Primitive)
end

has_named_elements(items, context) =
    named_type(context) <: Union{AbstractArray,AbstractDict,AbstractSet} &&
    isconcretetype(named_type(context)) && eltype(named_type(context)) === eltype(items)

# What precedes the bracket unless there are no elements, and the context of those.
element_prefix(items, context) =
    has_named_elements(items, context) ? ("", naming(context, eltype(items))) :
    goes_without_saying(eltype(items)) ? ("", naming(context, Any)) :
    (Core.string(eltype(items)), naming(context, eltype(items)))

function items_text(items, context)
    bytes, is_first = UInt8[], true
    for x in items
        is_first || add_text!(bytes, ", ")
        add_text!(bytes, shown(x, context))
        is_first = false
    end
    return Core.from_bytes(bytes)
end

function bracketed_text(items, context)
    prefix, inner = element_prefix(items, context)
    empty_prefix = has_named_elements(items, context) ? "" : Core.string(eltype(items))
    chosen = made(isempty(items) ? empty_prefix : prefix)
    return Core.string(chosen, "[", items_text(items, inner), "]")
end

# Whether the host can lay the elements out by itself, which it does for a module too.
function is_host_printed(T)
    isconcretetype(T) || return false
    T <: Union{Primitive,WideInteger,Complex{<:Primitive}} && return !is_taken_over(show, zero(T))
    T <: Array && return is_host_printed(eltype(T))
    return T <: Tuple && fieldcount(T) > 0 && all_of(is_host_printed, fieldtypes(T))
end

function default_text(A::AbstractArray, context)
    if is_host_printed(eltype(A)) && !haskey(context, :compact) && !has_named_elements(A, context)
        text = Core.shown(dense(A))
        Core.is_printable(text) && return text
    end
    return generally(A -> elements_text(A, context), A)
end

function elements_text(A, context)
    ndims(A) == 0 && return Core.string("fill(", fixed_text(shown(A[], context)), ")")
    ndims(A) == 1 && return bracketed_text(A, context)
    isempty(A) && return made(string(Array{eltype(A),ndims(A)}, "(undef, ", listed(size(A)), ")"))
    prefix, inner = element_prefix(A, context)
    bytes, rows, columns = add_text!(UInt8[], prefix * "["), size(A, 1), size(A, 2)
    for page in 0:length(A)÷(rows*columns)-1, i in 1:rows, j in 1:columns
        add_text!(bytes, j > 1 ? " " : i > 1 ? "; " : page > 0 ? page_break(size(A), page) : "")
        add_text!(bytes, shown(nth(A, (page * columns + j - 1) * rows + i), inner))
    end
    last(size(A)) == 1 && add_text!(bytes, ";"^ndims(A))
    return Core.from_bytes(add_text!(bytes, "]"))
end

# One semicolon for each dimension up to the last whose index changes.
function page_break(sizes, page)
    count, span = 3, 1
    for dimension in 3:length(sizes)-1
        span *= sizes[dimension]
        count += page % span == 0
    end
    return ";"^count * " "
end

default_text(v::RowVector, context) =
    Core.string(v isa Adjoint ? "adjoint(" : "transpose(", shown(parent(v), context), ")")
const ColonRange = Union{AbstractUnitRange,StepRange,CountedRange,StepRangeLen,FractionRange}
default_text(r::ColonRange, context) = printed(r)
printed(r::OneTo) = string("Base.OneTo(", repr(last(r)), ")")
default_text(r::LinRange{T}, context) where {T} =
    string("LinRange{", T, "}(",
        listed((shown(first(r), context), shown(last(r), context), length(r))), ")")
default_text(r::CharRange, context) =
    string(repr(Char(first(r.codes))), ":", step(r.codes), ":", repr(Char(last(r.codes))))
default_text(C::CartesianIndices, context) =
    string("CartesianIndices(", map(r -> r isa OneTo ? length(r) : r, C.indices), ")")

function default_text(d::AbstractDict, context)
    is_named = has_named_elements(d, context)
    is_plain = is_named || goes_without_saying(eltype(d)) && !isempty(d)
    name = made(is_plain ? Core.string(Core.without_parameters(typeof(d))) : Core.string(typeof(d)))
    return Core.string(name, "(", items_text(d, naming(context, eltype(d))), ")")
end

default_text(s::Set, context) = made(
    !isempty(s) ? Core.string("Set(", bracketed_text(s, context), ")") :
    has_named_elements(s, context) ? "Set()" : Core.string(typeof(s), "()"))
default_text(items::Union{KeySet,ValueIterator}, context) = bracketed_text(items, context)
printed(items::ValueIterator) = default_text(items, (;))

summary(io::IO, x) = print(io, summary(x))
summary(x) = string(typeof(x))
summary(A::AbstractArray) = string(size_text(A), " ", described_array(A, true))
summary(text::AbstractString) =
    isempty(text) ? string("empty ", typeof(text)) :
    string(ncodeunits(text), "-codeunit ", typeof(text))
summary(d::AbstractDict) =
    string(typeof(d), " with ", length(d), length(d) == 1 ? " entry" : " entries")
summary(s::AbstractSet) =
    string(typeof(s), " with ", length(s), length(s) == 1 ? " element" : " elements")
summary(s::KeySet) = string("KeySet for a ", summary(s.dict))
summary(v::ValueIterator) = string("ValueIterator for a ", summary(v.dict))

# Its type, or for a view the call that has made it.
described_array(A, is_outermost) = string(is_outermost ? "" : "::", typeof(A))
described_array(A::Union{SubArray,ReshapedArray,Turned}, is_outermost) =
    string(call_of_view(A, described_array(parent(A), false)),
        is_outermost ? string(" with eltype ", eltype(A)) : "")
call_of_view(A::Turned, inner) = string(A isa Adjoint ? "adjoint(" : "transpose(", inner, ")")
call_of_view(A::ReshapedArray, inner) = string("reshape(", listed((inner, size(A)...)), ")")
call_of_view(A::SubArray, inner) =
    string("view(", listed((inner, map(i -> i isa Slice ? ":" : i, A.indices)...)), ")")

# Julia's names for these types are longer than ours.
printed(::Type{OneTo{T}}) where {T} = string("Base.OneTo{", T, "}")
printed(::Type{RefValue{T}}) where {T} = string("Base.RefValue{", T, "}")
printed(::Type{LinRange{T}}) where {T} = string("LinRange{", T, ", Int64}")

function printed(::Type{StepRangeLen{T}}) where {T}
    precise = T === Float64 ? "Base.TwicePrecision{Float64}" : "Float64"
    return string("StepRangeLen{", listed((T, precise, precise, Int)), "}")
end
