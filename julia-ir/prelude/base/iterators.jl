# Iteration.
#
# An *indexed* iterable has a `length` and an unchecked `nth(items, k)`, so a loop over it is a
# counted loop and collecting it is one array operation. Any other is stepped with `iterate`.

is_indexed(_) = false
# Its elements may differ in type, so a loop over it is unrolled.
is_unrolled(_) = false
# Or a tuple of indexed iterables that give its items in turn, each with a loop of its own. Items of
# two sizes then need no host code.
stretches(_) = nothing
# Or, for one that is indexed, an indexed iterable of such iterables that give its items in turn.
# Two nested loops need no division to find an item, and the inner one can be vectorised.
rows_of(_) = nothing
# Its length is known when the graph is built, without making any argument decide a size.
has_static_size(_) = false
# The sizes of what `collect` gives.
shape(items) = items isa Union{AbstractArray,Number} ? size(items) :
               IteratorSize(items) isa HasShape ? map(length, axes(items)) : (length(items),)
# The element at a position in that shape.
element_at(items, position) = nth(items, position[1])
element_at(A::AbstractArray, position) = at(A, position...)
element_at(x::Number, position) = x

function rows_of(A::AbstractArray)
    (A isa Array || ndims(A) < 2) && return nothing
    return rows_within(size(A)[1], product_of(tail(size(A)))) do row
        later = to_cartesian(tail(size(A)), row)
        k -> at(A, k, later...)
    end
end

# `item_of(row)` is the function that gives the items of that row.
rows_within(item_of, width, count) =
    Generator(row -> Generator(item_of(row), axis(width)), axis(ifelse(width == 0, 0, count)))

# What the user's own iterables may say about themselves.
abstract type IteratorSize end
struct HasLength <: IteratorSize end
struct HasShape{N} <: IteratorSize end
struct IsInfinite <: IteratorSize end
struct SizeUnknown <: IteratorSize end
IteratorSize(items) = IteratorSize(typeof(items))
IteratorSize(::Type) = HasLength()
IteratorSize(::Type{<:AbstractArray{T,N}}) where {T,N} = HasShape{N}()
IteratorSize(::Type{<:Number}) = HasShape{0}()

abstract type IteratorEltype end
struct HasEltype <: IteratorEltype end
struct EltypeUnknown <: IteratorEltype end
IteratorEltype(items) = IteratorEltype(typeof(items))
IteratorEltype(::Type) = HasEltype()

is_infinite(items) = IteratorSize(items) isa IsInfinite
has_length(items) = applicable(length, items)

const Counted = Union{AbstractArray,Tuple,NamedTuple,Number,Pair,Pairs}
iterate(items::Union{AbstractArray,Tuple,NamedTuple,Pair,Pairs}, k=1) = iterate_by_index(items, k)
iterate(x::Number) = (x, nothing)
iterate(::Number, state) = nothing
iterate_by_index(items, k) = k <= length(items) ? (nth(items, k), k + 1) : nothing

# Whether an iterator that a step changes has ended. Any other gives `missing`.
isdone(items, state...) = missing

function isempty(items)
    is_indexed(items) && return length(items) == 0
    has_ended = isdone(items)
    return has_ended isa Missing ? iterate(items) === nothing : has_ended
end

values(items) = items
pairs(items) = Generator(splat(=>), zip(keys(items), items))
pairs(items::Union{AbstractArray,Tuple}) = KeyedItems(keys(items), items)
pairs(::IndexLinear, A::AbstractArray) = KeyedItems(LinearIndices(A), A)
pairs(::IndexCartesian, A::AbstractArray) = KeyedItems(CartesianIndices(A), A)

function first(items)
    next = iterate(items)
    return next === nothing ? no_first_item() : next[1]
end

first(A::AbstractArray) = isempty(A) ? throw(BoundsError(A, 1)) : nth(A, 1)
first(t::AnyTuple) = nfields(t) == 0 ? no_first_item() : getfield(t, 1)
no_first_item() = argument_error("there is no first item, since there are none")

last(items::Union{Filter,Flatten}) = last(collect(items))
last(items) = isempty(items) ? throw(BoundsError(items, 0)) : nth(items, length(items))

negative_count(count) = argument_error("cannot take ", count, " items")

function first(items, count::Integer)
    count >= 0 || negative_count(count)
    check_countable(items)
    items isa Tuple && return collect(items)[1:min(count, length(items))]
    return items isa AbstractVector ? items[1:min(count, length(items))] :
           collect(Iterators.take(items, count))
end

function last(items, count::Integer)
    count >= 0 || negative_count(count)
    check_countable(items)
    v = items isa AbstractVector ? items : vec(collect(items))
    return v[max(length(v) - Int(count), 0)+1:length(v)]
end

not_one_item(count) = argument_error("`only` needs one item, and found ", count)

function only(items)
    next = iterate(items)
    next === nothing && not_one_item(0)
    iterate(items, next[2]) === nothing || not_one_item("more")
    return next[1]
end

function only(items::Counted)
    count = length(items)
    count == 1 || not_one_item(count)
    return first(items)
end

function foreach(f, items...)
    for args in zip(items...)
        f(args...)
    end
end

function collect(items)
    is_unrolled(items) && !isempty(items) && return vect(items...)
    is_indexed(items) || return collect_by_stepping(items)
    return tabulate((position...) -> element_at(items, position), shape(items))
end

collect(x::Number) = fill(x)
function collect(::Type{T}, items) where {T}
    Core.keeps_type(T) || return dense(T, collect(Generator(x -> convert(T, x), items)))
    is_indexed(items) && !is_unrolled(items) || return append!(T[], items)
    return Core.tabulate((position...) -> convert(T, element_at(items, position)), shape(items), T)
end

count_items(items) = has_length(items) ? length(items) : count_steps(items)
count_steps(items) = fold((count, _) -> count + 1, 0, items)

stepped_shape(items) = IteratorSize(items) isa HasShape ? shape(items) : (count_items(items),)

function collect_by_stepping(items)
    is_declared = IteratorEltype(items) isa HasEltype &&
                  (isconcretetype(eltype(items)) || items isa Union{AbstractSet,ValueIterator})
    T = is_declared ? eltype(items) : Core.result_type(first, items)
    T === Union{} && return unsupported("collecting what can have no items", "write `Float64[]`")
    # A first pass that only counts must go unnoticed.
    !has_length(items) && Core.has_effects(count_items, items) &&
        return collect_in_one_pass(T, items)
    result = allocate(T, stepped_shape(items))
    fold((k, x) -> (result[k] = x; k + 1), 1, items)
    return result
end

# Growing by concatenation, unlike `push!`, leaves a loop of known trips on the device.
function collect_in_one_pass(T, items)
    room, count = allocate(T, (16,)), 0
    for x in items
        count == length(room) && (room = vcat(room, room))
        set_at!(room, x, count += 1)
    end
    return room[1:count]
end

map(f, items) = collect(Generator(f, items))
map(f, items, others...) = collect(Generator(splat(f), zip(items, others...)))
map(f, x::Number, others::Number...) = f(x, others...)
map(f, A::AbstractArray) =
    similar_with(wrap_like(tabulate((position...) -> f(at(A, position...)), size(A)), A), A)
map!(f, A::AbstractArray) = map!(f, A, A)

function map!(f, destination::AbstractArray, sources::AbstractArray...)
    count = min(length(destination), map(length, sources)...)
    # In order, since `f` and the sources see what has been written.
    for k in 1:count
        x = f(map(A -> nth(A, k), sources)...)
        set_at!(destination, x, to_cartesian(size(destination), k)...)
    end
    return destination
end
