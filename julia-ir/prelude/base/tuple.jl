# Tuples, named tuples and destructuring.

const AnyTuple = Union{Tuple,NamedTuple}

length(t::AnyTuple) = nfields(t)
size(t::Tuple, dimension::Integer) =
    dimension == 1 ? length(t) : argument_error("a tuple has no dimension ", dimension)
axes(t::Tuple) = (OneTo(length(t)),)
keys(t::Tuple) = OneTo(length(t))
isempty(t::Tuple) = nfields(t) == 0
firstindex(::AnyTuple) = 1
lastindex(t::AnyTuple) = length(t)
eltype(t::AnyTuple) = common_type(map(typeof, Tuple(t)))
eltype(::Type{T}) where {T<:Union{AnyTuple,Pair}} = common_type(fieldtypes(T))
eltype(::Type{Tuple{Vararg{T}}}) where {T} = T
eltype(::Type{Tuple{S,Vararg{T}}}) where {S,T} = typejoin(S, T)
is_indexed(::AnyTuple) = true
# A long tuple of one type can go round a real loop.
is_unrolled(t::AnyTuple) = length(t) <= 16 || !(Tuple(t) isa NTuple{length(t),Number})

# Choosing among many floats is one read of an array, which a gradient reverses as one write.
function nth(t::AnyTuple, k)
    nfields(t) > 16 && !Core.is_constant(k) && t isa Tuple{Vararg{HardwareFloat}} &&
        t isa Tuple{Vararg{typeof(getfield(t, 1))}} && return at(Core.pack(nothing, t), k)
    return Core.field_at(t, k)
end

# `Nothing` stays a member of its own.
function common_type(types)
    joined = fold_tuple(typejoin, Union{}, filter(T -> T !== Nothing, types))
    return Nothing in types ? Union{Nothing,joined} : joined
end

function getindex(t::AnyTuple, i::Integer)
    (1 <= i) & (i <= nfields(t)) || throw(BoundsError(t, i))
    return nfields(t) > 16 ? nth(t, Int(i)) : Core.field_at(t, Int(i))
end
getindex(t::Tuple, indices::AbstractVector{<:Integer}) = ntuple(k -> t[indices[k]], length(indices))
getindex(t::Tuple, mask::AbstractVector{Bool}) =
    length(mask) == length(t) ? t[findall(mask)] : throw(BoundsError(t, mask))
getindex(t::Tuple, ::Colon) = t
getindex(t::Tuple, index::CartesianIndex{1}) = t[index[1]]
get(t::Tuple, i::Integer, default) = 1 <= i <= length(t) ? t[i] : default
get(f::Union{Function,Type}, t::Tuple, i::Integer) = 1 <= i <= length(t) ? t[i] : f()
empty(::Tuple) = ()

function ntuple(f, count::Integer)
    count >= 0 || argument_error("a tuple cannot have the length ", count)
    return Core.ntuple(f, Int(count))
end
ntuple(f, ::Val{count}) where {count} = ntuple(f, count)

tail(t::Tuple) = drop_first(t...)
drop_first(_, rest...) = rest
drop_first() = argument_error("the empty tuple has no tail")
front(t::Tuple) = ntuple(k -> getfield(t, k), length(t) - 1)
reverse(t::Tuple) = ntuple(k -> getfield(t, length(t) + 1 - k), length(t))
setindex(t::Tuple, x, i::Integer) = (t[i]; ntuple(k -> ifelse(k == i, x, t[k]), length(t)))

map(f, t::Tuple) = Core.map_fields(f, t)
map(f, a::Tuple, b::Tuple) =
    Core.ntuple(k -> f(getfield(a, k), getfield(b, k)), min(nfields(a), nfields(b)))
map(f, t::Tuple, others::Tuple...) =
    ntuple(k -> f(t[k], map(other -> other[k], others)...), min(length(t), map(length, others)...))
filter(f, t::Tuple) = fold_tuple((kept, x) -> f(x) ? (kept..., x) : kept, (), t)
filter(f, t::NamedTuple) = t[filter(name -> f(t[name]), keys(t))]

function fold_tuple(op, result, t::Tuple)
    for x in t
        result = op(result, x)
    end
    return result
end

# A fold over a long tuple is a real loop, whose answer would not be a constant.
all_of(f, t::Tuple) =
    nfields(t) > 16 ? map(f, t) === map(Returns(true), t) : fold_tuple(&, true, map(f, t))
product_of(sizes::Tuple) = fold_tuple(*, 1, sizes)

==(a::Tuple, b::Tuple) = length(a) == length(b) && fold_tuple(&, true, map(==, a, b))
isequal(a::Tuple, b::Tuple) = length(a) == length(b) && fold_tuple(&, true, map(isequal, a, b))
isless(a::Tuple, b::Tuple) = is_ordered(isless, isequal, a, b)
<(a::Tuple, b::Tuple) = is_ordered(<, ==, a, b)

function is_ordered(before, same, a, b)
    (isempty(a) || isempty(b)) && return length(a) < length(b)
    return before(a[1], b[1]) | (same(a[1], b[1]) & is_ordered(before, same, tail(a), tail(b)))
end

(::Type{Tuple})(items) = has_known_length(items) ? splatted(items) : long_tuple(items)

function (::Type{T})(items) where {T<:Tuple}
    isconcretetype(T) && !(items isa AnyTuple) || return convert(T, splatted(items))
    return convert(T, leading_items(items, fieldcount(T)))
end

# All the elements must have one type.
(::Type{NTuple{N}})(items) where {N} = items isa Tuple ? convert(NTuple{N}, items) :
                                       typeassert(leading_items(items, N), NTuple{N})

function leading_items(items, count)
    is_indexed(items) || return leading_items(first(items, count), count)
    length(items) >= count || argument_error(length(items), " items cannot fill a tuple of ", count)
    return ntuple(k -> nth(items, k), count)
end

convert(::Type{Tuple{Vararg{T}}}, t::Tuple) where {T} = map(x -> convert(T, x), t)
convert(::Type{Tuple{S,Vararg{T}}}, t::Tuple) where {S,T} =
    (convert(S, t[1]), map(x -> convert(T, x), tail(t))...)

function convert(::Type{T}, t::Tuple) where {T<:Tuple}
    t isa T && return t
    length(fieldtypes(T)) == length(t) || return no_method(convert, T, t)
    return map(convert, fieldtypes(T), t)
end

# What `items...` passes on.
splatted(t::AnyTuple) = Core.fields(t)

function splatted(items)
    has_known_length(items) || unsupported(
        string("splatting a ", typeof(items), " whose length is known only at run time"),
        "use `reduce(f, items)`, or `stack`, or give the length: `NTuple{3}(items)`")
    return ntuple(k -> nth(items, k), length(items))
end

# `a, b, rest... = value`.

assigned_items(value::AnyTuple) = value
assigned_items(value) = is_indexed(value) ? value : start_stepping(value)
destructured(value, k) = k <= length(value) ? nth(value, k) : throw(BoundsError(value, k))
destructured(t::Tuple, k) = k <= nfields(t) ? getfield(t, k) : throw(BoundsError(t, k))
destructured_rest(t::Tuple, k) = ntuple(i -> t[k+i-1], max(length(t) - k + 1, 0))
destructured_rest(t::NamedTuple, k) =
    Core.named_tuple(destructured_rest(keys(t), k), destructured_rest(values(t), k))
destructured_rest(value, k) = vec(collect(value))[k:end]
destructured_rest(lazy::Lazy, k) = Generator(i -> nth(lazy, i), k:length(lazy))

# An iterable that can only be stepped through, with its first step and the latest state.
struct Stepped{I,F,S}
    items::I
    start::F
    state::RefValue{S}
end

checked_step(items, k, state...) =
    (next = iterate(items, state...); next === nothing ? throw(BoundsError(items, k)) : next)
start_stepping(items) = (start = checked_step(items, 1); Stepped(items, start, Ref(start[2])))

function destructured(stepped::Stepped, k)
    k == 1 && return stepped.start[1]
    following(state) = checked_step(stepped.items, k, state)[2]
    # A state that changes its type cannot be kept, and is found again.
    Core.result_type(following, stepped.start[2]) === typeof(stepped.start[2]) ||
        return step_to(stepped, k)[1]
    next = checked_step(stepped.items, k, stepped.state[])
    stepped.state[] = next[2]
    return next[1]
end

function destructured_rest(stepped::Stepped, k)
    stepped.items isa AbstractString && return SubString(stepped.items, nextind(stepped.items, 0, k))
    k == 1 && unsupported("`(rest...,) = items` of an iterator", "assign the iterator itself")
    following(state) = checked_step(stepped.items, k, state)[2]
    is_kept = k == 2 || Core.result_type(following, stepped.start[2]) === typeof(stepped.start[2])
    return Iterators.rest(stepped.items, is_kept ? stepped.state[] : step_to(stepped, k - 1)[2])
end

step_to(stepped, k) =
    k == 1 ? stepped.start : checked_step(stepped.items, k, step_to(stepped, k - 1)[2])

is_indexed(::Pair) = true
is_unrolled(::Pair) = true
length(::Pair) = 2
nth(p::Pair, k) = (p.first, p.second)[k]
getindex(p::Pair, k::Integer) = nth(p, k)
firstindex(::Pair) = 1
lastindex(::Pair) = 2

# Named tuples.

keys(t::NamedTuple) = fieldnames(typeof(t))
values(t::NamedTuple) = Core.fields(t)
haskey(t::NamedTuple, name::Symbol) = name in keys(t)
getindex(t::NamedTuple, name::Symbol) = getfield(t, name)
getindex(t::NamedTuple, names::Tuple{Vararg{Symbol}}) =
    Core.named_tuple(names, map(n -> t[n], names))
get(t::NamedTuple, name::Symbol, default) = haskey(t, name) ? t[name] : default
merge(t::NamedTuple) = t
merge(a::NamedTuple, b, rest...) = merge((; a..., b...), rest...)
==(a::NamedTuple, b::NamedTuple) = keys(a) === keys(b) && values(a) == values(b)
isequal(a::NamedTuple, b::NamedTuple) = keys(a) === keys(b) && isequal(values(a), values(b))
isless(a::NamedTuple{names}, b::NamedTuple{names}) where {names} = isless(values(a), values(b))
<(a::NamedTuple{names}, b::NamedTuple{names}) where {names} = values(a) < values(b)
setindex(t::NamedTuple, x, name::Symbol) = merge(t, Core.named_tuple((name,), (x,)))
(::Type{NamedTuple{names}})(items::Tuple) where {names} = Core.named_tuple(names, items)
(::Type{NamedTuple{names}})(t::NamedTuple) where {names} = t[names]
(::Type{NamedTuple{names,T}})(items::Tuple) where {names,T} =
    Core.named_tuple(names, convert(T, items))
(::Type{NamedTuple{names,T}})(t::NamedTuple) where {names,T} = NamedTuple{names,T}(values(t[names]))
convert(::Type{NamedTuple{names,T}}, t::NamedTuple{names}) where {names,T} = NamedTuple{names,T}(t)
(::Type{NamedTuple})(items) = as_keywords(items)

function map(f, t::NamedTuple, others::NamedTuple...)
    all_of(other -> keys(other) === keys(t), others) ||
        argument_error("`map` needs named tuples with the same names, in one order")
    return Core.named_tuple(keys(t), map(f, values(t), map(values, others)...))
end

# `pairs(t)`, which is also what `; keywords...` collects.
struct Pairs{T}
    data::T
end

pairs(t::NamedTuple) = Pairs(t)
pairs(p::Pairs) = p
eltype(::Type{Pairs{T}}) where {T} = Pair{Symbol,eltype(T)}
keys(p::Pairs) = keys(p.data)
values(p::Pairs) = p.data
length(p::Pairs) = length(p.data)
haskey(p::Pairs, name) = haskey(p.data, name)
getindex(p::Pairs, name) = p.data[name]
get(p::Pairs, name, default) = get(p.data, name, default)
is_indexed(::Pairs) = true
is_unrolled(::Pairs) = true
nth(p::Pairs, k) = keys(p)[k] => p.data[k]

as_keywords(p::Pairs) = p.data
as_keywords(p::Pair) = Core.named_tuple((p.first,), (p.second,))
as_keywords(items) = Core.named_tuple(map(first, Tuple(items)), map(last, Tuple(items)))
