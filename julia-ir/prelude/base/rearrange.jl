# Functions that move elements about without changing them.

# `t` with `x` in place of its element `dimension`, if it has one.
replaced_at(t::Tuple, dimension, x) = ntuple(d -> ifelse(d == dimension, x, t[d]), length(t))
padded(t::Tuple, count, filler) = ntuple(d -> get(t, d, filler), count)
as_tuple(x) = x isa Integer ? (Int(x),) : map(k -> Int(k::Integer), Tuple(x))

function check_dimension(A, dimension)
    1 <= dimension <= ndims(A) ||
        argument_error("an array of ", ndims(A), " dimensions has no dimension ", dimension)
end

function reverse(A::AbstractArray; dims::Union{Colon,Integer,Tuple}=:)
    flipped = dims isa Colon ? ntuple(identity, ndims(A)) : as_tuple(dims)
    all_of(d -> 1 <= d <= ndims(A), flipped) & allunique(flipped) ||
        argument_error("cannot reverse an array of ", ndims(A), " dimensions along ", flipped)
    mirrored(position) = ntuple(ndims(A)) do d
        d in flipped ? size(A, d) + 1 - position[d] : position[d]
    end
    result = rearranged((position...) -> at(A, mirrored(position)...), size(A), A)
    return copy_with(wrap_like(result, A), A)
end

function reverse(v::AbstractVector, start::Integer, stop::Integer=length(v))
    (start <= length(v) + 1) & (stop >= 0) || throw(BoundsError(v, (start, stop)))
    return copy_with(reversed_between(v, Int(start), Int(stop), start <= stop), v)
end

function reverse!(v::AbstractVector, start::Integer, stop::Integer=length(v))
    low, high = Int(start), Int(stop)
    low < high && (checkbounds(v, low); checkbounds(v, high))
    v isa Vector{<:Primitive} && Core.is_host() && return swap_inwards!(v, low, high)
    return overwritten(v, reversed_between(v, low, high, false))
end

function swap_inwards!(v, low, high)
    while low < high
        x, y = at(v, low), at(v, high)
        Core.write!(v, y, low)
        Core.write!(v, x, high)
        low, high = low + 1, high - 1
    end
    return v
end

function reversed_between(v, start, stop, is_checked)
    is_checked && (checkbounds(v, start); checkbounds(v, stop))
    return rearranged(k -> at(v, ifelse((start <= k) & (k <= stop), start + stop - k, k)), size(v), v)
end

reverse(p::Pair) = p.second => p.first
reverseind(v::AbstractVector, i::Integer) = length(v) + 1 - i
reverse(t::NamedTuple) = Core.named_tuple(reverse(keys(t)), reverse(values(t)))
reverse!(A::AbstractArray; dims=:) =
    A isa Vector{<:Primitive} && dims isa Colon && Core.is_host() ? swap_inwards!(A, 1, length(A)) :
    overwritten(A, reverse(plain(A); dims))

function rotl90(A::AbstractMatrix, turns::Integer=1)
    rows, columns = size(A)
    is_sideways, quarter = isodd(turns), mod(turns, 4)
    turned = rearranged(is_sideways ? (columns, rows) : (rows, columns), A) do i, j
        row, column = is_sideways ? (j, i) : (i, j)
        is_mirrored = (quarter == 1) | (quarter == 2)
        at(A, quarter >= 2 ? rows + 1 - row : row, is_mirrored ? columns + 1 - column : column)
    end
    return similar_with(turned, A)
end

rotr90(A::AbstractMatrix, turns::Integer=1) = rotl90(A, -turns)
rot180(A::AbstractMatrix) = rewritten(reverse(dense(A)), A)
rot180(A::AbstractMatrix, turns::Integer) = isodd(turns) ? rot180(A) : copy(A)

function circshift(A::AbstractArray, shifts)
    amounts = ntuple(d -> d <= length(shifts) ? Int(nth(shifts, d)) : 0, ndims(A))
    shifted(position...) = at(A, map(rotated, position, amounts, size(A))...)
    return rewritten(rearranged(shifted, size(A), A), A)
end

circshift(t::Tuple, shift::Integer) = ntuple(k -> t[rotated(k, shift, length(t))], length(t))
circshift!(v::AbstractVector, shift::Integer) = overwritten(v, circshift(plain(v), shift))

function circshift!(destination::AbstractArray, source::AbstractArray, shifts)
    is_same_array(destination, source) && argument_error("`circshift!` cannot overwrite its source")
    size(destination) == size(source) ||
        argument_error("`circshift!` cannot put size ", size(source), " into ", size(destination))
    return overwritten(destination, circshift(plain(source), shifts))
end

function rotated(index, shift, size)
    Core.is_constant(shift) && shift == 0 && return index
    moved = index - mod(shift, max(size, 1))
    return ifelse(moved < 1, moved + size, moved)
end

# Dimensions.

struct PermutedDimsArray{T,N,order,inverse,P} <: AbstractArray{T,N}
    parent::P
end

function PermutedDimsArray(A::AbstractArray{T,N}, given) where {T,N}
    order = dimension_order(A, given)
    Core.is_constant(order) || unsupported(
        "a `PermutedDimsArray` whose order is known only at run time", "use `permutedims`")
    return PermutedDimsArray{T,N,order,invperm(order),typeof(A)}(A)
end

parent(A::PermutedDimsArray) = A.parent
size(A::PermutedDimsArray{T,N,order}) where {T,N,order} = picked(size(A.parent), order)
at(A::PermutedDimsArray{T,N,order,inverse}, position...) where {T,N,order,inverse} =
    at(A.parent, picked(position, inverse)...)
set_at!(A::PermutedDimsArray{T,N,order,inverse}, x, position...) where {T,N,order,inverse} =
    set_at!(A.parent, x, picked(position, inverse)...)
assign!(A::PermutedDimsArray{T,N,order,inverse}, values) where {T,N,order,inverse} =
    assign!(A.parent, permutedims(plain(values), inverse))

picked(t::Tuple, indices::Tuple) = map(k -> nth(t, k), indices)

function dimension_order(A, given)
    length(given) == ndims(A) ||
        argument_error("cannot order ", ndims(A), " dimensions by ", length(given), " numbers")
    order = ntuple(d -> Int(nth(given, d)), ndims(A))
    isperm(order) || not_a_permutation()
    return order
end

function permutedims(A::AbstractArray, given)
    order = dimension_order(A, given)
    inverse = invperm(order)
    moved(position...) = at(A, picked(position, inverse)...)
    return similar_with(rearranged(moved, picked(size(A), order), A), A)
end

permutedims(A::AbstractMatrix) = permutedims(A, (2, 1))
permutedims(v::AbstractVector) = reshaped(v, (1, length(v)))

function permutedims!(destination, source::AbstractArray, given)
    order = dimension_order(source, given)
    might_alias(destination, source) && size(destination) == picked(size(source), order) ||
        return overwritten(destination, permutedims(plain(source), order))
    assign_in_order!((position...) -> at(source, picked(position, invperm(order))...), destination)
    return destination
end

# The dimensions up to `rank` that are not among `dims`.
function other_dimensions(rank, dims::Tuple)
    skipped(k) = fold_tuple((d, _) -> k + count(<=(d), dims), k, dims)
    return ntuple(skipped, rank - length(dims))
end

function dropdims(A::AbstractArray; dims::Union{Integer,Tuple})
    dropped = as_tuple(dims)
    foreach(d -> check_dimension(A, d), dropped)
    all_of(d -> size(A, d) == 1, dropped) ||
        argument_error("cannot drop ", dropped, " of size ", size(A), ": only a size of 1 can go")
    allunique(dropped) || argument_error("a dimension appears twice in ", dropped)
    return reshaped(A, picked(size(A), other_dimensions(ndims(A), dropped)))
end

function insertdims(A::AbstractArray; dims::Union{Integer,Tuple})
    added = as_tuple(dims)
    rank = ndims(A) + length(added)
    all_of(d -> 1 <= d <= rank, added) & allunique(added) ||
        argument_error(added, " are not distinct dimensions of a result that has ", rank)
    return reshaped(A, ntuple(d -> d in added ? 1 : size(A, d - count(<(d), added)), rank))
end

repeat(A::AbstractArray, count::Integer, counts::Integer...) = repeat(A; outer=(count, counts...))

function repeat(A::AbstractArray; inner=nothing, outer=nothing)
    inner === nothing && outer === nothing && return A
    inner === nothing || min(length(inner), length(something(outer, inner))) >= ndims(A) ||
        argument_error("with `inner`, there must be counts for all ", ndims(A), " dimensions")
    within, around = as_tuple(something(inner, ())), as_tuple(something(outer, ()))
    all_of(>=(0), (within..., around...)) || argument_error("cannot repeat fewer than 0 times")
    rank = max(ndims(A), length(within), length(around))
    # Each dimension is split in three, so that this is a broadcast and not a gather.
    factors = ntuple(d -> (get(within, d, 1), size(A, d), get(around, d, 1)), rank)
    spread = rearranged(fold_tuple((sizes, three) -> (sizes..., three...), (), factors), A) do index...
        at(A, ntuple(d -> index[3d-1], ndims(A))...)
    end
    return similar_with(Core.reshape(spread, map(product_of, factors)), A)
end

function mapslices(f, A::AbstractArray; dims)
    given = as_tuple(dims)
    isempty(given) && return map(f, A)
    foreach(d -> check_dimension(A, d), given)
    sliced = filter(in(given), ntuple(identity, ndims(A)))
    others = other_dimensions(ndims(A), sliced)
    mapped(slice) = f(similar_with(collect(slice), A))
    result(slice) = fit_slice(mapped(slice), length(sliced))
    isempty(others) && return result(A)
    slices = eachslice(A; dims=others)
    joined = permutedims(stack(map(result, slices)), invperm((sliced..., others...)))
    # The result is like the first one of `f`, or like the slice if that is no array.
    is_own(A) || return joined
    return Core.result_type(mapped, nth(slices, 1)) <: Array ? joined : similar_with(joined, A)
end

function fit_slice(result, rank)
    block = result isa AbstractArray ? collect(result) : fill(result)
    sizes = padded(size(block), rank, 1)
    product_of(sizes) == length(block) || dimension_mismatch(
        "a result of size ", size(block), " cannot replace a slice of ", rank, " dimensions")
    return Core.reshape(block, sizes)
end

# Replacing elements.

function replacement(x, pairs::Tuple)
    isempty(pairs) && return x
    return isequal(x, pairs[1].first) ? pairs[1].second : replacement(x, tail(pairs))
end

function replace(A::AbstractArray, pairs::Pair...; count=nothing)
    T = promote_type(eltype(A), map(pair -> typeof(pair.second), pairs)...)
    return reconverted(replaced_pairs(T, dense(A), pairs, count), A)
end

replace!(A::AbstractArray, pairs::Pair...; count=nothing) =
    overwritten(A, replaced_pairs(eltype(A), dense(A), pairs, count))
replace(t::Tuple, pairs::Pair...; count=nothing) = replace(x -> replacement(x, pairs), t; count)
replace(f::Union{Function,Type}, A::AbstractArray; count=nothing) =
    copy_with(replace!(f, collect(A); count), A)

function replace(f::Union{Function,Type}, t::Tuple; count=nothing)
    (count === nothing || isempty(t)) && return map(f, t)
    check_count(count)
    x = count > 0 ? f(t[1]) : t[1]
    return (x, replace(f, tail(t); count=count - (x !== t[1]))...)
end

check_count(limit) = limit >= 0 || throw(DomainError(limit, "cannot replace fewer than 0 elements"))

function map_to(T, f, arrays...)
    item(position...) = convert(T, f(map(A -> at(A, position...), arrays)...))
    return Core.keeps_type(T) ? Core.tabulate(item, size(arrays[1]), T) : tabulate(item, size(arrays[1]))
end

function replaced_pairs(T, A::Array, pairs, limit)
    limit === nothing && return map_to(T, x -> replacement(x, pairs), A)
    check_count(limit)
    is_changed = map(x -> replacement(x, pairs) !== x, A)
    ordinals = Core.reshape(cumsum(vec(is_changed)), size(A))
    return map_to(T, (k, x) -> k <= limit ? replacement(x, pairs) : x, ordinals, A)
end

function replace!(f::Union{Function,Type}, A::AbstractArray; count=nothing)
    count === nothing && return A .= f.(A)
    check_count(count)
    # `f` is not called once enough has changed.
    changes = 0
    for index in CartesianIndices(A)
        changes < count || break
        old = at(A, index.I...)
        new_value = f(old)
        set_at!(A, new_value, index.I...)
        changes += new_value !== old
    end
    return A
end

clamp!(A::AbstractArray, low, high) = overwritten(A, map(x -> clamp(x, low, high), plain(A)))
conj!(A::AbstractArray) = eltype(A) <: Number ? overwritten(A, conj(A)) : (foreach(conj!, A); A)
