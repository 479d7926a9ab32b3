# Vectors that grow and shrink.

set_length!(v, length) = Core.resize!(v, length, false)
set_length_at_front!(v, length) = Core.resize!(v, length, true)
emptied(name) = argument_error("`", name, "` has no item to take from an empty collection")

function resize!(v::Vector, count::Integer)
    count >= 0 || argument_error("a vector cannot have the length ", count)
    added = length(v)+1:Int(count)
    set_length!(v, Int(count))
    eltype(v) <: Primitive || foreach(k -> Core.unassign!(v, k), added)
    return v
end

empty!(v::Vector) = (set_length!(v, 0); v)
sizehint!(v::AbstractVector, length; keywords...) = v
empty(v::AbstractVector, T::Type=eltype(v)) = similar(v, T, (0,))

function push!(v::Vector{T}, item) where {T}
    x, count = convert_to(T, item), length(v) + 1
    set_length!(v, count)
    Core.write!(v, x, count)
    return v
end

function pushfirst!(v::Vector{T}, item) where {T}
    x = convert_to(T, item)
    set_length_at_front!(v, length(v) + 1)
    Core.write!(v, x, 1)
    return v
end

push!(v::Vector) = v
pushfirst!(v::Vector) = v
append!(v::Vector) = v
prepend!(v::Vector) = v
push!(collection, a, b, rest...) = push!(push!(collection, a), b, rest...)
pushfirst!(collection, a, b, rest...) = pushfirst!(pushfirst!(collection, b, rest...), a)

function pop!(v::Vector)
    isempty(v) && emptied("pop!")
    x = at(v, length(v))
    set_length!(v, length(v) - 1)
    return x
end

function popfirst!(v::Vector)
    isempty(v) && emptied("popfirst!")
    x = at(v, 1)
    set_length_at_front!(v, length(v) - 1)
    return x
end

function append!(v::Vector, items)
    # A view or a range of `v` itself keeps its length meanwhile.
    for x in (items isa AbstractArray && Core.shares(v, items) ? collect(items) : items)
        push!(v, x)
    end
    return v
end

append!(v::Vector{T}, items::Vector{T}) where {T<:Primitive} = add_elements!(v, items)

function add_elements!(v, items)
    start, count = length(v), length(items)
    set_length!(v, start + count)
    for k in 1:count
        Core.write!(v, at(items, k), start + k)
    end
    return v
end

function prepend!(v::Vector{T}, items) where {T}
    added = append!(empty(v), items)
    for k in length(added):-1:1
        pushfirst!(v, at(added, k))
    end
    return v
end

append!(v::Vector, a, b, rest...) = append!(append!(v, a), b, rest...)
prepend!(v::Vector, a, b, rest...) = prepend!(prepend!(v, b, rest...), a)

function insert!(v::Vector{T}, index::Integer, item) where {T}
    x = convert_to(T, item)
    is_within(length(v) + 1, Int(index)) || throw(BoundsError(v, index))
    place, count = Int(index), length(v) + 1
    if 2place <= count
        set_length_at_front!(v, count)
        shift_down!(v, 1, place - 1, 1)
    else
        set_length!(v, count)
        shift_up!(v, place + 1, count, 1)
    end
    Core.write!(v, x, place)
    return v
end

# Each fills the places from `low` to `high` with the elements that are so far away.
shift_down!(v, low, high, distance) = foreach(k -> Core.write!(v, at(v, k + distance), k), low:high)
shift_up!(v, low, high, distance) = foreach(k -> Core.write!(v, at(v, k - distance), k), high:-1:low)

# Keeps the elements at whose positions `is_kept` holds. It is asked in order.
function compact!(is_kept, v)
    count = 0
    for k in 1:length(v)
        is_kept(k) && Core.write!(v, at(v, k), count += 1)
    end
    set_length!(v, count)
    return v
end

deleteat!(v::Vector, index::Integer) = deleteat!(v, index:index)

function deleteat!(v::Vector, r::AbstractUnitRange)
    isempty(r) && return v
    checkbounds(v, r)
    low, high, count = Int(first(r)), Int(last(r)), length(v) - Int(length(r))
    if 2low <= count + 1 || low == 1
        shift_up!(v, high - low + 2, high, high - low + 1)
        set_length_at_front!(v, count)
    else
        shift_down!(v, low, count, high - low + 1)
        set_length!(v, count)
    end
    return v
end

deleteat!(v::Vector, indices) = (is_listed = marks(v, indices); compact!(k -> !at(is_listed, k), v))
keepat!(v::Vector, indices) = (is_listed = marks(v, indices); compact!(k -> at(is_listed, k), v))

function marks(v, mask::AbstractVector{Bool})
    length(mask) == length(v) || throw(BoundsError(v, mask))
    return collect(mask)
end

function marks(v, indices)
    is_listed, latest = falses(length(v)), 0
    for k in indices
        checkbounds(v, k)
        k > latest || argument_error("the indices must rise, but ", k, " follows ", latest)
        is_listed[k], latest = true, Int(k)
    end
    return is_listed
end

popat!(v::Vector, index::Integer) = (x = v[index]; deleteat!(v, index); x)
popat!(v::Vector, index::Integer, default) =
    checkbounds(Bool, v, index) ? popat!(v, index) : default

splice!(v::Vector, index::Integer) = popat!(v, index)
splice!(v::Vector, index::Integer, replacement) = splice!(v, index:index, replacement)[1]
splice!(v::Vector, indices) = (removed = v[collect(indices)]; deleteat!(v, indices); removed)

function splice!(v::Vector, r::AbstractUnitRange, replacement=())
    is_within(length(v) + 1, Int(first(r))) || throw(BoundsError(v, r))
    removed, added, rest = v[r], append!(empty(v), replacement), v[first(r)+length(r):end]
    set_length!(v, Int(first(r)) - 1)
    append!(v, added, rest)
    return removed
end

filter!(f, v::Vector) = compact!(k -> f(at(v, k)), v)
union!(v::Vector, others...) = unique!(isempty(others) ? v : append!(v, others...))
intersect!(v::Vector, others...) = keep_only!(v, intersect(v, others...))
setdiff!(v::Vector, others...) = keep_only!(v, setdiff(v, others...))
symdiff!(v::Vector, others...) = keep_only!(v, symdiff(v, others...))
keep_only!(v, kept) = append!(empty!(v), kept)
unique!(v::Vector) = unique!(identity, v)
unique!(f, v::Vector) = (is_first = is_first_in_set(map(f, v)); compact!(k -> at(is_first, k), v))
