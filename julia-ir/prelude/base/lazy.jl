# The lazy iterables behind generators and comprehensions, `zip` and `enumerate`.

# A lazy iterable that is indexed exactly when its sources are.
abstract type Lazy end

is_indexed(lazy::Lazy) = all_of(is_indexed, sources(lazy))
is_unrolled(lazy::Lazy) = all_of(is_unrolled, sources(lazy))
has_static_size(lazy::Lazy) = all_of(has_static_size, sources(lazy))
has_length(lazy::Lazy) = all_of(has_length, sources(lazy))
is_infinite(lazy::Lazy) = all_of(is_infinite, sources(lazy))
sources(lazy::Lazy) = (lazy.iter,)
size(lazy::Lazy) = shape(lazy)
ndims(lazy::Lazy) = length(shape(lazy))
shape(lazy::Lazy) = (length(lazy),)

# The library gives every lazy iterable a shape, and an endless one a length. Julia does not.
function result_for_user(f, result, lazy::Lazy)
    if !has_an_end(lazy)
        lazy isa Zip && argument_error("a zip without a finite source has no length")
        return no_method(f, lazy)
    end
    lazy isa Product && f === length && fold_tuple(checked_mul, 1, map(length, lazy.iters))
    is_shaped = lazy isa Union{Generator,Zip,Product,KeyedItems} || IteratorSize(lazy) isa HasShape
    return f === size && !is_shaped ? no_method(f, lazy) : as_count(result, lazy)
end

count_type(lazy::Lazy) =
    is_infinite(lazy) || all_of(x -> count_type(x) === Int, sources(lazy)) ? Int : UInt64

struct Generator{F,I} <: Lazy
    f::F
    iter::I
end

# Making an element calls a function, so it can be neither skipped nor made twice.
is_computed(items) = items isa Lazy && !all_of(!is_computed, sources(items))
is_computed(::Generator) = true
has_visible_steps(items) = is_computed(items) && Core.has_effects(iterate, items)

IteratorSize(::Type{<:Generator{F,I}}) where {F,I} = IteratorSize(I)
IteratorEltype(::Type{<:Generator}) = EltypeUnknown()
isdone(g::Generator, state...) = isdone(g.iter, state...)
count_items(g::Generator) = count_items(g.iter)
keys(g::Generator) = keys(g.iter)
length(g::Generator) = length(g.iter)
shape(g::Generator) = shape(g.iter)
nth(g::Generator, k) = g.f(nth(g.iter, k))
element_at(g::Generator, position) = g.f(element_at(g.iter, position))

function iterate(g::Generator, state...)
    next = iterate(g.iter, state...)
    return next === nothing ? nothing : (g.f(next[1]), next[2])
end

struct Enumerate{I} <: Lazy
    iter::I
end

enumerate(items) = Enumerate(items)
eltype(::Type{Enumerate{I}}) where {I} = Tuple{Int,eltype(I)}
IteratorSize(::Type{Enumerate{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{Enumerate{I}}) where {I} = IteratorEltype(I)
length(e::Enumerate) = length(e.iter)
shape(e::Enumerate) = shape(e.iter)
nth(e::Enumerate, k) = (k, nth(e.iter, k))
element_at(e::Enumerate, position) = (to_linear(shape(e), position), element_at(e.iter, position))

function stretches(e::Enumerate)
    parts = stretches(e.iter)
    parts === nothing && return nothing
    numbered(part, before) = Generator(k -> (before + k, nth(part, k)), 1:length(part))
    return map(numbered, parts, (0, front(cumsum(map(length, parts)))...))
end

function iterate(e::Enumerate, state=(1,))
    next = iterate(e.iter, tail(state)...)
    return next === nothing ? nothing : ((state[1], next[1]), (state[1] + 1, next[2]))
end

# `pairs` of an array or a tuple.
struct KeyedItems{K,I} <: Lazy
    keys::K
    iter::I
end

eltype(::Type{KeyedItems{K,I}}) where {K,I} = Pair{eltype(K),eltype(I)}
IteratorSize(::Type{KeyedItems{K,I}}) where {K,I} = IteratorSize(K)
is_indexed(::KeyedItems) = true
length(p::KeyedItems) = length(p.keys)
shape(p::KeyedItems) = size(p.keys)
nth(p::KeyedItems, k) = nth(p.keys, k) => nth(p.iter, k)
element_at(p::KeyedItems, position) = at(p.keys, position...) => element_at(p.iter, position)
iterate(p::KeyedItems, k=1) = iterate_by_index(p, k)
keys(p::KeyedItems) = p.keys
values(p::KeyedItems) = p.iter
pairs(p::KeyedItems) = p
getindex(p::KeyedItems, key) = p.iter[key]
haskey(p::KeyedItems, key) = key in p.keys
get(p::KeyedItems, key, default) = get(p.iter, key, default)

struct Zip{T} <: Lazy
    iters::T
end

zip(iters...) = Zip(iters)
sources(z::Zip) = z.iters
eltype(::Type{Zip{T}}) where {T} = Tuple{map(eltype, fieldtypes(T))...}
IteratorEltype(::Type{Zip{T}}) where {T} = common_eltype_trait(fieldtypes(T))
IteratorSize(::Type{Zip{T}}) where {T} = zipped_size(map(IteratorSize, fieldtypes(T))...)

common_eltype_trait(types) =
    all_of(I -> IteratorEltype(I) isa HasEltype, types) ? HasEltype() : EltypeUnknown()

zipped_size(only=IsInfinite()) = only
zipped_size(a, b, c, rest...) = zipped_size(a, zipped_size(b, c, rest...))

function zipped_size(a, b)
    a === b && return a
    (a isa SizeUnknown || b isa SizeUnknown) && return SizeUnknown()
    return a isa HasShape && b isa HasShape ? SizeUnknown() : HasLength()
end

# When a later source ends, the earlier ones have taken one more step.
function is_indexed(z::Zip)
    all_of(is_indexed, z.iters) || return false
    isempty(z.iters) && return true
    is_no_longer(items) = Core.is_constant(length(items) == length(z)) && length(items) == length(z)
    return all_of(items -> !has_visible_steps(items) || is_no_longer(items), front(z.iters))
end

is_unrolled(z::Zip) =
    !all_of(!is_unrolled, z.iters) && is_indexed(z) && Core.is_constant(length(z))
has_length(z::Zip) = !is_infinite(z) && all_of(has_length, finite_sources(z))
finite_sources(z::Zip) = filter(!is_infinite, z.iters)
length(z::Zip) = is_infinite(z) ? typemax(Int) : min(map(length, finite_sources(z))...)
nth(z::Zip, k) = map(items -> nth(items, k), z.iters)
element_at(z::Zip, position) =
    length(position) == 1 ? nth(z, position[1]) : map(items -> element_at(items, position), z.iters)
shape(z::Zip) = IteratorSize(z) isa HasShape ? size(z) : (length(z),)

function size(z::Zip)
    shapes = map(shape, z.iters)
    all_of(sizes -> length(sizes) == 1, shapes) && return (length(z),)
    return fold_tuple(common_shape, shapes[1], tail(shapes))
end

# Sizes of 1 at the end may be left out.
function common_shape(a, b)
    length(a) < length(b) && return common_shape(b, a)
    a == ntuple(d -> get(b, d, 1), length(a)) ||
        dimension_mismatch("the sizes ", a, " and ", b, " have to be the same")
    return a
end

# Those that lose an item by a step come last, in case another has ended.
function iterate(z::Zip, states=map(Returns(()), z.iters))
    ends = map((items, state) -> isdone(items, state...), z.iters, states)
    ends isa Tuple{Vararg{Missing}} && return zip_step(z.iters, states)
    all_of(has_ended -> has_ended !== true, ends) || return nothing
    places = ntuple(identity, length(ends))
    order = (filter(k -> ends[k] isa Missing, places)..., filter(k -> !(ends[k] isa Missing), places)...)
    next = zip_step(picked(z.iters, order), picked(states, order))
    return next === nothing ? nothing : map(parts -> picked(parts, invperm(order)), next)
end

zip_step(::Tuple{}, states) = ((), ())

function zip_step(iters, states)
    next = iterate(iters[1], states[1]...)
    next === nothing && return nothing
    rest = zip_step(tail(iters), tail(states))
    return rest === nothing ? nothing : ((next[1], rest[1]...), ((next[2],), rest[2]...))
end

# `G` is the tuple type of the iterables as they were given.
struct Product{T,G} <: Lazy
    iters::T
end

function product(given...)
    is_stepped = !all_of(items -> has_an_end(items) && !has_side_effects(items), given)
    iters = map(items -> is_stepped || is_indexed(items) ? items : collect(items), given)
    return Product{typeof(iters),typeof(given)}(iters)
end

has_an_end(items) = !(IteratorSize(items) isa IsInfinite)
# For what goes through the items more than once.
replayable(items) = items isa Union{AbstractArray,Tuple} || !has_side_effects(items) ? items : collect(items)

has_side_effects(items) =
    is_indexed(items) ? has_visible_steps(items) : Core.has_effects(foreach, identity, items)

sources(p::Product) = p.iters
eltype(::Type{Product{T,G}}) where {T,G} = eltype(Zip{G})
IteratorEltype(::Type{Product{T,G}}) where {T,G} = IteratorEltype(Zip{G})
IteratorSize(::Type{Product{T,G}}) where {T,G} =
    fold_tuple(product_size, HasShape{0}(), map(IteratorSize, fieldtypes(G)))

rank_of(::HasLength) = 1
rank_of(::HasShape{N}) where {N} = N
product_size(a, b) =
    a isa IsInfinite || b isa IsInfinite ? IsInfinite() :
    a isa SizeUnknown || b isa SizeUnknown ? SizeUnknown() : HasShape{rank_of(a) + rank_of(b)}()

is_indexed(p::Product) =
    all_of(items -> is_indexed(items) && has_an_end(items) && !has_visible_steps(items), p.iters)
is_unrolled(::Product) = false
is_infinite(p::Product) = !has_an_end(p)
length(p::Product) = product_of(map(length, p.iters))
shape(p::Product) = IteratorSize(p) isa HasShape ?
    fold_tuple((sizes, items) -> (sizes..., shape(items)...), (), p.iters) : (length(p),)
nth(p::Product, k) = map(nth, p.iters, to_cartesian(map(length, p.iters), k))

function rows_of(p::Product)
    length(p.iters) < 2 && return nothing
    others = tail(p.iters)
    sizes = map(length, others)
    return rows_within(length(p.iters[1]), product_of(sizes)) do row
        later = map(nth, others, to_cartesian(sizes, row))
        k -> (nth(p.iters[1], k), later...)
    end
end

element_at(p::Product, position) =
    IteratorSize(p) isa HasShape ? elements_at(p.iters, position) : nth(p, position[1])
elements_at(::Tuple{}, position) = ()

function elements_at(iters, position)
    rank = length(shape(iters[1]))
    rest = elements_at(tail(iters), destructured_rest(position, rank + 1))
    return (element_at(iters[1], ntuple(d -> position[d], rank)), rest...)
end

# A stepped product's state is each source's latest answer.
iterate(p::Product) = is_indexed(p) ? iterate_by_index(p, 1) : with_items(first_answers(p.iters))
iterate(p::Product, state) =
    is_indexed(p) ? iterate_by_index(p, state) : with_items(next_answers(p.iters, state))
with_items(answers) = answers === nothing ? nothing : (map(first, answers), answers)

function first_answers(iters)
    isempty(iters) && return ()
    answer = iterate(iters[1])
    return answer === nothing ? nothing : prepended(answer, first_answers(tail(iters)))
end

function next_answers(iters, answers)
    isempty(iters) && return nothing
    answer = iterate(iters[1], answers[1][2])
    answer === nothing || return (answer, tail(answers)...)
    rest = next_answers(tail(iters), tail(answers))
    return rest === nothing ? nothing : prepended(iterate(iters[1]), rest)
end

prepended(answer, rest) = answer === nothing || rest === nothing ? nothing : (answer, rest...)

struct Filter{F,I}
    keep::F
    iter::I
end

eltype(::Type{Filter{F,I}}) where {F,I} = eltype(I)
IteratorEltype(::Type{Filter{F,I}}) where {F,I} = IteratorEltype(I)
IteratorSize(::Type{<:Filter}) = SizeUnknown()

function iterate(f::Filter, state...)
    next = iterate(f.iter, state...)
    while next !== nothing
        # As a variable, the item loses the types that the test rules out.
        item = next[1]
        f.keep(item) && return item, next[2]
        next = iterate(f.iter, next[2])
    end
    return nothing
end

struct Flatten{I}
    iter::I
end

eltype(::Type{Flatten{I}}) where {I} =
    I <: AnyTuple ? common_type(map(eltype, fieldtypes(I))) : eltype(eltype(I))
IteratorEltype(::Type{Flatten{I}}) where {I} =
    IteratorEltype(I) isa HasEltype ? IteratorEltype(eltype(I)) : EltypeUnknown()
IteratorEltype(::Type{Flatten{I}}) where {I<:AnyTuple} = common_eltype_trait(fieldtypes(I))
IteratorSize(::Type{Flatten{I}}) where {I} =
    IteratorSize(I) isa Union{HasLength,HasShape} &&
    eltype(I) <: Union{Number,Tuple} && isconcretetype(eltype(I)) ? HasLength() : SizeUnknown()
has_length(::Flatten) = false
length(f::Flatten) = f.iter === () || IteratorSize(f) isa HasLength ? count_items(f) :
                     argument_error("only flattened numbers or tuples have a length; use `count`")
count_items(f::Flatten) = fold((count, inner) -> count + count_inner(inner), 0, f.iter)
# An iterator that changes as it steps may be met twice, and its length then counts too much.
count_inner(items) = Core.has_effects(count_steps, items) ? count_steps(items) : count_items(items)
count_inner(g::Generator) = count_inner(g.iter)
iterate(f::Flatten) = first_of_inner(f, iterate(f.iter))

function iterate(f::Flatten, (outer_state, inner, inner_state))
    next = iterate(inner, inner_state)
    next === nothing && return first_of_inner(f, iterate(f.iter, outer_state))
    return (next[1], (outer_state, inner, next[2]))
end

function first_of_inner(f::Flatten, outer)
    while outer !== nothing
        next = iterate(outer[1])
        next === nothing || return (next[1], (outer[2], outer[1], next[2]))
        outer = iterate(f.iter, outer[2])
    end
    return nothing
end
