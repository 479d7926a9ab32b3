# Tuples whose length only the run knows, as `Tuple(v)` gives and `f(v...)` collects.
#
# Their type is no subtype of `Tuple`, so inference refuses any code of the user's that would tell.

struct LongTuple{T}
    items::Vector{T}
    LongTuple(items::Vector{T}) where {T} = (Core.long_tuple_is_made(); new{T}(items))
end

# Each item keeps its own type, where `collect` would promote them.
function long_tuple(items)
    T = Core.result_type(is_indexed(items) ? items -> nth(items, length(items)) : first, items)
    isconcretetype(T) && !(items isa AbstractArray) && return LongTuple(vec(collect(items)))
    T === Union{} && return LongTuple(Int[])
    return LongTuple(is_indexed(items) ? Core.tabulate(k -> nth(items, k), (length(items),), T) : append!(T[], items))
end

has_known_length(items) = is_indexed(items) && Core.is_constant(length(items))

# What `(a, items..., b)` gives, where the items are in a `Splat`.
function joined_tuple(parts::Tuple)
    all_of(x -> !(x isa Splat), parts) && return parts
    vectors = map(x -> long_tuple(x isa Splat ? x.items : (x,)).items, parts)
    all_of(v -> eltype(v) === eltype(vectors[1]), vectors) || unsupported(
        "a tuple of several types whose length is known only at run time", "use a vector")
    return length(vectors) == 1 ? LongTuple(vectors[1]) : LongTuple(vcat(vectors...))
end

# The last arguments of a call, any number of them. Each has the type `T`.
struct MoreArguments{T,I}
    items::I
end

function more_arguments(items, skipped)
    rest = long_tuple(Generator(k -> nth(items, k), skipped+1:length(items))).items
    return MoreArguments{Core.result_type(nth, rest, 1),typeof(rest)}(rest)
end

collected_arguments(parts::Tuple) = joined_tuple((front(parts)..., Splat(last(parts).items)))

is_indexed(::LongTuple) = true
length(t::LongTuple) = length(t.items)
nth(t::LongTuple, k) = at(t.items, k)
iterate(t::LongTuple, k=1) = iterate_by_index(t, k)
eltype(::Type{LongTuple{T}}) where {T} = T
firstindex(::LongTuple) = 1
lastindex(t::LongTuple) = length(t)
keys(t::LongTuple) = OneTo(length(t))
eachindex(t::LongTuple) = keys(t)
axes(t::LongTuple) = (keys(t),)
first(t::LongTuple) = isempty(t) ? no_first_item() : nth(t, 1)
get(t::LongTuple, i::Integer, default) = get(t.items, i, default)
getindex(t::LongTuple, i::Integer) = t.items[i]
getindex(t::LongTuple, ::Colon) = t
getindex(t::LongTuple, indices::AbstractVector) = Tuple(t.items[indices])
destructured_rest(t::LongTuple, k) = t[k:end]
tail(t::LongTuple) = isempty(t) ? drop_first() : t[2:end]
front(t::LongTuple) = isempty(t) ? argument_error("the empty tuple has no front") : t[1:end-1]
setindex(t::LongTuple{T}, x::T, i::Integer) where {T} = LongTuple(setindex!(copy(t.items), x, i))

map(f, t::LongTuple) = long_tuple(Generator(f, t))
map(f, t::LongTuple, others::EitherTuple...) = Tuple(Generator(splat(f), zip(t, others...)))
map(f, t::Tuple, other::LongTuple, others::EitherTuple...) =
    Tuple(Generator(splat(f), zip(t, other, others...)))
filter(f, t::LongTuple) = LongTuple(filter(f, t.items))
reverse(t::LongTuple) = LongTuple(reverse(t.items))
circshift(t::LongTuple, shift::Integer) = LongTuple(circshift(t.items, shift))
sort(t::LongTuple; keywords...) = LongTuple(sort(t.items; keywords...))
accumulate(op, t::LongTuple; keywords...) = LongTuple(accumulate(op, t.items; keywords...))
cumsum(t::LongTuple) = LongTuple(cumsum(t.items))
cumprod(t::LongTuple) = LongTuple(cumprod(t.items))
replace(t::LongTuple, pairs::Pair...) = map(x -> replacement(x, pairs), t)
replace(f::Union{Function,Type}, t::LongTuple) = map(f, t)
findall(t::LongTuple) = findall(t.items)
isbits(t::LongTuple) = all(isbits, t)

const EitherTuple = Union{Tuple,LongTuple}

have_same_items(same, a, b) = length(a) == length(b) && all(k -> same(nth(a, k), nth(b, k)), 1:length(a))
are_identical_tuples(a, b) = a isa EitherTuple && b isa EitherTuple && have_same_items(are_identical, a, b)

function comes_before(before, same, a, b)
    for k in 1:min(length(a), length(b))
        same(nth(a, k), nth(b, k)) || return before(nth(a, k), nth(b, k))
    end
    return length(a) < length(b)
end

==(a::LongTuple, b::EitherTuple) = have_same_items(==, a, b)
==(a::Tuple, b::LongTuple) = have_same_items(==, a, b)
isequal(a::LongTuple, b::EitherTuple) = have_same_items(isequal, a, b)
isequal(a::Tuple, b::LongTuple) = have_same_items(isequal, a, b)
isless(a::LongTuple, b::EitherTuple) = comes_before(isless, isequal, a, b)
isless(a::Tuple, b::LongTuple) = comes_before(isless, isequal, a, b)
<(a::LongTuple, b::EitherTuple) = comes_before(<, ==, a, b)
<(a::Tuple, b::LongTuple) = comes_before(<, ==, a, b)
hash(t::LongTuple, seed::UInt) = hash(t.items, seed)

promote_rule(::Type{LongTuple{T}}, ::Type{<:Tuple{Vararg{T}}}) where {T} = LongTuple{T}
convert(::Type{LongTuple{T}}, t::Tuple) where {T} = LongTuple(T[t...])

function convert(::Type{T}, t::LongTuple) where {T<:Tuple}
    isconcretetype(T) || unknown_length(string("a ", T))
    length(t) == fieldcount(T) ||
        Core.throw(MethodError(), string("a tuple of ", length(t), " cannot become a ", T))
    return T(t)
end

with_known_length(t) = t
with_known_length(t, count, others...) =
    length(t) == count ? ntuple(k -> nth(t, k), count) : with_known_length(t, others...)

function typeassert(t::LongTuple, T::Type)
    (t isa T || Tuple{Vararg{eltype(t)}} <: T) && return t
    count = Core.tuple_length(T)
    count === nothing && unknown_length(string("a ", T))
    length(t) == count || throw(TypeError(string("a tuple of ", length(t), " was asserted to be a ", T)))
    return typeassert(ntuple(k -> nth(t, k), count), T)
end

unknown_length(use) = unsupported(
    string("a tuple whose length is known only at run time as ", use), "give the length: `NTuple{3}(items)`")
entry_result(::LongTuple) = unknown_length("a result for Rust")
CartesianIndex(::LongTuple) = unknown_length("a `CartesianIndex`")

broadcastable(t::LongTuple) = t
broadcast_sizes(t::LongTuple) = (length(t),)
element(t::LongTuple, position) = nth(t, length(t) == 1 ? 1 : position[1])

default_text(t::LongTuple, context) =
    Core.string("(", items_text(t, naming(context, Any)), made(length(t) == 1 ? ",)" : ")"))
printed(t::LongTuple) = default_text(t, (;))

# `zip(rows...)`
function unzipped(rows)
    count = isempty(rows) ? argument_error("a zip of nothing has no end") : minimum(length, rows)
    return Generator(k -> long_tuple(nth(in_a_row(row), k) for row in rows), 1:count)
end

unzipped(rows::Vector{T}) where {T<:Tuple} =
    isconcretetype(T) ? Generator(k -> long_tuple(row[k] for row in rows), ntuple(identity, fieldcount(T))) :
    unsupported("`zip` of any number of tuples of several types", "use `getindex.(rows, k)`")

# `Iterators.product(factors...)`, whose rank only the run knows.
struct LongProduct{F}
    factors::F
end

length(p::LongProduct) = prod(length, p.factors; init=1)
IteratorSize(::Type{<:LongProduct}) =
    unsupported("an array of a product of any number of collections", "`push!` its items to a vector")

function iterate(p::LongProduct, done=0)
    done < length(p) || return nothing
    rest = done
    function chosen(factor)
        rest, position = divrem(rest, length(factor))
        return nth(factor, position + 1)
    end
    return long_tuple(Generator(chosen, p.factors)), done + 1
end
