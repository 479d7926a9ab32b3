# `Iterators`. Its `map`, `filter`, `reverse` and `accumulate` are lazy, and hide Base's here.

export countfrom, cycle, drop, dropwhile, enumerate, flatmap, flatten, partition, product,
    repeated, rest, take, takewhile, zip

const enumerate = Base.enumerate
const zip = Base.zip
const only = Base.only
const product = Base.product

map(f, items) = Generator(f, items)
map(f, items, others...) = Generator(splat(f), zip(items, others...))
filter(keep, items) = Filter(keep, items)
flatten(items) = Flatten(items)
flatmap(f, items...) = Flatten(map(f, items...))

checked_count(count) = count >= 0 ? Int(count) : negative_count(count)

# These give some of the items of their source, whose type is their last parameter.
const Selection = Union{Take{I},Drop{I},Reverse{I},Cycle{I},TakeWhile{<:Any,I},DropWhile{<:Any,I},
    Rest{<:Any,I}} where {I}
Base.eltype(::Type{<:Selection{I}}) where {I} = eltype(I)
Base.IteratorEltype(::Type{<:Selection{I}}) where {I} = IteratorEltype(I)
Base.IteratorSize(::Type{<:Union{TakeWhile,DropWhile}}) = SizeUnknown()

struct Take{I} <: Lazy
    iter::I
    count::Int
end

take(items, count::Integer) = Take(items, checked_count(count))
Base.IteratorSize(::Type{Take{I}}) where {I} =
    IteratorSize(I) isa SizeUnknown ? SizeUnknown() : HasLength()
Base.length(t::Take) = is_infinite(t.iter) ? t.count : min(t.count, length(t.iter))
Base.nth(t::Take, k) = nth(t.iter, k)
Base.is_infinite(::Take) = false
Base.isdone(t::Take, state=(t.count,)) = (inner = isdone(t.iter, tail(state)...); inner isa Missing ? inner : inner | (state[1] <= 0))
Base.is_unrolled(t::Take) = is_unrolled(t.iter) && Core.is_constant(t.count)
Base.has_length(t::Take) = is_infinite(t.iter) || has_length(t.iter)
Base.has_static_size(t::Take) = has_static_size(t.iter) && Core.is_size(t.count)

function Base.iterate(t::Take, state=(t.count,))
    state[1] > 0 || return nothing
    next = iterate(t.iter, tail(state)...)
    return next === nothing ? nothing : (next[1], (state[1] - 1, next[2]))
end

struct Drop{I} <: Lazy
    iter::I
    count::Int
end

drop(items, count::Integer) = Drop(items, checked_count(count))
Base.IteratorSize(::Type{Drop{I}}) where {I} =
    IteratorSize(I) isa HasShape ? HasLength() : IteratorSize(I)
Base.is_indexed(d::Drop) = is_indexed(d.iter) && !is_computed(d.iter)
Base.is_unrolled(d::Drop) = is_indexed(d) && is_unrolled(d.iter) && Core.is_constant(d.count)
Base.length(d::Drop) = max(length(d.iter) - d.count, 0)
Base.nth(d::Drop, k) = nth(d.iter, k + d.count)
Base.has_static_size(d::Drop) = has_static_size(d.iter) && Core.is_size(d.count)
Base.iterate(d::Drop, state) = iterate(d.iter, state)

function Base.iterate(d::Drop)
    next = iterate(d.iter)
    for _ in 1:d.count
        next === nothing && break
        next = iterate(d.iter, next[2])
    end
    return next
end

struct TakeWhile{F,I}
    keep::F
    iter::I
end

takewhile(keep, items) = TakeWhile(keep, items)

function Base.iterate(t::TakeWhile, state...)
    next = iterate(t.iter, state...)
    return next !== nothing && t.keep(next[1]) ? next : nothing
end

struct DropWhile{F,I}
    skip::F
    iter::I
end

dropwhile(skip, items) = DropWhile(skip, items)
Base.iterate(d::DropWhile) = iterate(Filter(!d.skip, d.iter))
Base.iterate(d::DropWhile, state) = iterate(d.iter, state)

struct Rest{S,I}
    iter::I
    state::S
end

rest(items) = items
rest(items, state) = Rest(items, state)
Base.IteratorSize(::Type{Rest{S,I}}) where {S,I} =
    IteratorSize(I) isa IsInfinite ? IsInfinite() : SizeUnknown()
Base.iterate(r::Rest, state=r.state) = iterate(r.iter, state)

function peel(items)
    next = iterate(items)
    next === nothing && return nothing
    return next[1], is_indexed(Drop(items, 1)) ? Drop(items, 1) : Rest(items, next[2])
end

struct Reverse{I} <: Lazy
    iter::I
end

reverse(f::Filter) = Filter(f.keep, reverse(f.iter))
reverse(g::Generator) = Generator(g.f, reverse(g.iter))
reverse(c::Cycle) = cycle(reverse(c.iter))
reverse(items) = is_indexed(items) ? Reverse(items) : Reverse(collect(items))

function reverse(z::Zip)
    all_of(items -> length(items) == length(z), z.iters) ||
        argument_error("a zip of unequal lengths has no one end to start from")
    return Reverse(is_indexed(z) ? z : collect(z))
end

Base.IteratorSize(::Type{Reverse{I}}) where {I} = IteratorSize(I)
Base.length(r::Reverse) = length(r.iter)
Base.shape(r::Reverse) = shape(r.iter)
Base.nth(r::Reverse, k) = nth(r.iter, length(r.iter) + 1 - k)
Base.element_at(r::Reverse, position) = nth(r, to_linear(shape(r), position))
Base.iterate(r::Reverse, k=1) = iterate_by_index(r, k)

struct Accumulate{F,I,T}
    op::F
    iter::I
    init::T
end

accumulate(op, items; init=NoValue()) = Accumulate(op, items, init)
Base.IteratorSize(::Type{Accumulate{F,I,T}}) where {F,I,T} = IteratorSize(I)
Base.IteratorEltype(::Type{<:Accumulate}) = EltypeUnknown()
Base.size(a::Accumulate) = shape(a.iter)
Base.length(a::Accumulate) = length(a.iter)
Base.has_length(a::Accumulate) = has_length(a.iter)

function Base.iterate(a::Accumulate, state=(a.init,))
    next = iterate(a.iter, tail(state)...)
    next === nothing && return nothing
    total = scan_start(a.op, state[1], next[1])
    return total, (total, next[2])
end

struct Partition{I,V} <: Lazy
    iter::I
    count::Int
    gives_views::Val{V}
end

function partition(items, count::Integer)
    count >= 1 || argument_error("a part needs at least one item, not ", count)
    return Partition(vec(items isa AbstractArray ? items : collect(items)), Int(count),
        Val(items isa AbstractArray))
end

Base.eltype(p::Partition) = Core.result_type(nth, p, 1)
Base.length(p::Partition) = cld(length(p.iter), p.count)
Base.has_static_size(::Partition) = false
Base.iterate(p::Partition, k=1) = iterate_by_index(p, k)

function Base.nth(p::Partition{I,V}, k) where {I,V}
    before = (k - 1) * p.count
    part = from_length(before + 1, min(p.count, length(p.iter) - before))
    return p.iter isa AbstractRange || !V ? p.iter[part] : subarray(p.iter, (part,))
end

# An endless iterable counts as indexed, with more elements than any loop can reach.
abstract type Endless end

Base.is_indexed(::Endless) = true
Base.IteratorSize(::Type{<:Endless}) = IsInfinite()
Base.length(::Endless) = typemax(Int)
Base.result_for_user(f, result, e::Endless) = no_method(f, e)

struct Count{T} <: Endless
    start::T
    step::T
end

countfrom(start::Number=1, step::Number=oneunit(start)) = Count(promote(start, step)...)
Base.eltype(::Type{Count{T}}) where {T} = T
Base.iterate(c::Count, x=c.start) = (x, x + c.step)
# Floats gather a rounding error at each step, which decides where they pass a limit.
Base.is_indexed(::Count{T}) where {T} = T <: Integer
Base.nth(c::Count{T}, k) where {T} = c.start + (k - 1) % T * c.step

struct Repeated{T} <: Endless
    x::T
end

repeated(x) = Repeated(x)
repeated(x, count::Integer) = take(Repeated(x), count)
Base.eltype(::Type{Repeated{T}}) where {T} = T
Base.nth(r::Repeated, k) = r.x
Base.iterate(r::Repeated, state...) = (r.x, nothing)

struct Cycle{I} <: Endless
    iter::I
end

cycle(items) = Cycle(is_indexed(items) || has_side_effects(items) ? items : collect(items))

function cycle(items, count::Integer)
    c = cycle(items)
    return is_indexed(c) ? take(c, checked_count(count) * length(c.iter)) :
           flatten(repeated(items, count))
end

Base.is_indexed(c::Cycle) = is_indexed(c.iter)
Base.length(c::Cycle) = is_indexed(c) && isempty(c.iter) ? 0 : typemax(Int)
Base.is_infinite(c::Cycle) = !is_indexed(c)
Base.nth(c::Cycle, k) = nth(c.iter, mod1(k, length(c.iter)))
Base.iterate(c::Cycle) = iterate(c.iter)
Base.iterate(c::Cycle, state) =
    (next = iterate(c.iter, state); next === nothing ? iterate(c) : next)

# It remembers how far it has been read.
mutable struct Stateful{I}
    iter::I
    next
end

Stateful(items) = Stateful(items, iterate(items))
Base.IteratorSize(::Type{Stateful{I}}) where {I} =
    IteratorSize(I) isa IsInfinite ? IsInfinite() : SizeUnknown()
Base.IteratorEltype(::Type{Stateful{I}}) where {I} = IteratorEltype(I)
Base.eltype(::Type{Stateful{I}}) where {I} = eltype(I)
Base.isdone(s::Stateful, state...) = s.next === nothing
Base.peek(s::Stateful, otherwise=nothing) = (next = s.next; next === nothing ? otherwise : next[1])
Base.iterate(s::Stateful, state=nothing) = isempty(s) ? nothing : (popfirst!(s), nothing)

function Base.popfirst!(s::Stateful)
    next = s.next
    next === nothing && throw(EOFError())
    s.next = iterate(s.iter, next[2])
    return next[1]
end
