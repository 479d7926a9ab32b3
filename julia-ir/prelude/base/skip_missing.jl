# `skipmissing`: the known items of a collection, under their own keys.

struct SkipMissing{T}
    x::T
end

skipmissing(items) = SkipMissing(items)

eltype(::Type{SkipMissing{T}}) where {T} = nonmissingtype(eltype(T))
IteratorEltype(::Type{SkipMissing{T}}) where {T} = IteratorEltype(T)
IteratorSize(::Type{<:SkipMissing}) = SizeUnknown()
printed(s::SkipMissing) = string("skipmissing(", s.x, ")")

function iterate(s::SkipMissing, state...)
    next = iterate(s.x, state...)
    while next !== nothing
        x, later = next
        x isa Missing || return (x, later)
        next = iterate(s.x, later)
    end
    return nothing
end

fold(op, result, s::SkipMissing) =
    fold((total, x) -> x isa Missing ? total : op(total, x), result, s.x)

keys(s::SkipMissing) = Filter(key -> !ismissing(s.x[key]), keys(s.x))
eachindex(s::SkipMissing) = Filter(key -> !ismissing(s.x[key]), eachindex(s.x))
key_at(s::SkipMissing, k) = first(Iterators.drop(keys(s), k - 1))

function getindex(s::SkipMissing, indices...)
    x = s.x[indices...]
    return x isa Missing ? throw(MissingException(string("the item at ", indices, " is missing"))) : x
end

known_and(f) = x -> !(x isa Missing) && f(x)
findall(f, s::SkipMissing) = findall(known_and(f), s.x)
findfirst(f, s::SkipMissing) = findfirst(known_and(f), s.x)
findlast(f, s::SkipMissing) = findlast(known_and(f), s.x)
filter(f, s::SkipMissing) = filter(f, collect(s))
