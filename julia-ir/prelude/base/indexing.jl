# Indexing: `A[i, j]`, `A[:, 2:end]`, `A[indices]`, and assignment to them.

struct CartesianIndex{N}
    I::NTuple{N,Int}
end

CartesianIndex(I::Tuple{Vararg{Integer,N}}) where {N} = CartesianIndex{N}(I)
CartesianIndex(parts::Union{Integer,CartesianIndex}...) = CartesianIndex(flatten_indices(parts))
CartesianIndex{N}(parts::Integer...) where {N} = CartesianIndex(
    length(parts) <= N ? padded(parts, N, 1) : argument_error("that is over ", N, " indices"))
(::Type{Tuple})(index::CartesianIndex) = index.I
getindex(index::CartesianIndex, d::Integer) = index.I[d]
length(::Union{CartesianIndex{N},Type{CartesianIndex{N}}}) where {N} = N
eltype(::Type{<:CartesianIndex}) = Int
convert(::Type{T}, index::CartesianIndex{1}) where {T<:Number} = convert(T, index[1])
convert(::Type{T}, index::CartesianIndex) where {T<:Tuple} = convert(T, index.I)
printed(index::CartesianIndex) = string("CartesianIndex", index.I)
printed_index(index::CartesianIndex) = listed(index.I)
entry_result(index::CartesianIndex) = index.I
broadcastable(index::CartesianIndex) = Scalar(index)
+(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(map(+, a.I, b.I))
-(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(map(-, a.I, b.I))
-(a::CartesianIndex) = CartesianIndex(map(-, a.I))
+(a::CartesianIndex) = a
*(k::Integer, a::CartesianIndex) = CartesianIndex(map(i -> k * i, a.I))
*(a::CartesianIndex, k::Integer) = k * a
min(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(map(min, a.I, b.I))
max(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(map(max, a.I, b.I))
isless(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = isless(reverse(a.I), reverse(b.I))
zero(a::CartesianIndex) = CartesianIndex(map(zero, a.I))
oneunit(a::CartesianIndex) = CartesianIndex(map(one, a.I))
zero(::Type{CartesianIndex{N}}) where {N} = CartesianIndex(ntuple(Returns(0), N))
oneunit(::Type{CartesianIndex{N}}) where {N} = CartesianIndex(ntuple(Returns(1), N))
one(a::Union{CartesianIndex,Type{<:CartesianIndex}}) = oneunit(a)

struct CartesianIndices{N,R} <: AbstractArray{CartesianIndex{N},N}
    indices::R
end

as_axis(size::Integer) = OneTo(size)
as_axis(r::AbstractRange) = r
CartesianIndices(A::AbstractArray) = CartesianIndices(axes(A))
CartesianIndices(corner::CartesianIndex) = CartesianIndices(corner.I)
CartesianIndices(t::Tuple) = CartesianIndices{length(t),typeof(map(as_axis, t))}(map(as_axis, t))
(::Colon)(a::CartesianIndex, b::CartesianIndex) = CartesianIndices(map(:, a.I, b.I))
(::Colon)(a::CartesianIndex, step::CartesianIndex, b::CartesianIndex) =
    CartesianIndices(map(:, a.I, step.I, b.I))
first(C::CartesianIndices) = CartesianIndex(map(first, C.indices))
last(C::CartesianIndices) = CartesianIndex(map(last, C.indices))
step(C::CartesianIndices) = CartesianIndex(map(step, C.indices))
intersect(a::CartesianIndices{N}, b::CartesianIndices{N}) where {N} =
    CartesianIndices(map(intersect, a.indices, b.indices))
size(C::CartesianIndices) = map(length, C.indices)
getindex(C::CartesianIndices{N}, ranges::Vararg{Union{OrdinalRange{Int},Colon},N}) where {N} =
    N == 0 ? CartesianIndex() : CartesianIndices(map(getindex, C.indices, ranges))
at(C::CartesianIndices, indices...) = CartesianIndex(map(at, C.indices, indices))
in(index::CartesianIndex, C::CartesianIndices) =
    length(index) == ndims(C) && fold_tuple(&, true, map(in, index.I, C.indices))
has_static_size(C::CartesianIndices) = all_of(has_static_size, C.indices)

struct LinearIndices{N} <: AbstractArray{Int,N}
    sizes::NTuple{N,Int}
end

LinearIndices(A::AbstractArray) = LinearIndices(size(A))
LinearIndices(C::CartesianIndices) = all_of(r -> step(r) == 1, C.indices) ? LinearIndices(size(C)) :
    argument_error("linear indices cannot follow Cartesian ones that skip")
LinearIndices(t::Tuple) =
    LinearIndices{length(t)}(map(r -> r isa Integer ? Int(r) : length(r), t))
size(L::LinearIndices) = L.sizes
IndexStyle(::Type{<:LinearIndices}) = IndexLinear()
at(L::LinearIndices, indices...) = to_linear(L.sizes, indices)

# What `:` becomes. A view that has it is known to take the whole dimension.
struct Slice <: AbstractUnitRange{Int}
    stop::Int
end

size(r::Slice) = (r.stop,)
first(::Slice) = 1
last(r::Slice) = r.stop
at(::Slice, k) = k

flatten_indices(indices::Tuple) =
    fold_tuple((flat, i) -> i isa CartesianIndex ? (flat..., i.I...) : (flat..., i), (), indices)

# How many dimensions an index covers.
index_rank(_) = 1
index_rank(::AbstractArray{CartesianIndex{N}}) where {N} = N
index_rank(mask::AbstractArray{Bool}) = ndims(mask)

index_count(indices) = fold_tuple(+, 0, map(index_rank, indices))

# One index counts through all dimensions. Any other number may only leave out sizes of 1.
takes_rank(A, rank) = rank == 1 || leaves_out_ones(A, rank)
leaves_out_ones(A, rank) = all_of(==(1), ntuple(d -> size(A, rank + d), max(ndims(A) - rank, 0)))

# `A` seen with exactly `rank` dimensions.
function with_rank(A, rank, indices)
    rank == ndims(A) && return A
    rank == 1 && return vec(A)
    takes_rank(A, rank) || throw(BoundsError(A, indices))
    return reshaped(A, ntuple(d -> size(A, d), rank))
end

to_index(size, i::Integer) = Int(i)
to_index(size, ::Colon) = Slice(size)
to_index(size, indices::Union{AbstractArray{<:Integer},AbstractArray{<:CartesianIndex}}) = indices
to_index(size, mask::AbstractArray{Bool}) = mask
to_index(_, indices::Array{Any}) = Core.tabulate((k...) -> whole_index(at(indices, k...)), size(indices), Int)
whole_index(i) = i isa Integer && !(i isa Bool) ? Int(i) : argument_error("an index in this array is no integer")
to_index(size, i::Bool) = invalid_index(i)
to_index(size, i) = invalid_index(i)
invalid_index(i) = Core.refuse(string("ArgumentError: an index cannot be of type ", typeof(i)),
    i isa Real ? "divide with `÷`, or convert with `round(Int, x)`" :
    "index with integers or ranges")

# Each index with the sizes of the dimensions that it covers.
pair_with_sizes(f, sizes, ::Tuple{}) = ()

function pair_with_sizes(f, sizes, indices)
    rank = index_rank(indices[1])
    own, rest = ntuple(d -> sizes[d], rank), destructured_rest(sizes, rank + 1)
    return (f(rank == 1 ? own[1] : own, indices[1]), pair_with_sizes(f, rest, tail(indices))...)
end

is_within(size::Int, i::Integer) = (1 <= i) & (i <= size)
is_within(sizes, index::CartesianIndex) = fold_tuple(&, true, map(is_within, (sizes...,), index.I))
is_within(size, indices::AbstractArray) = all(map(i -> is_within(size, i), plain(indices)))
is_within(sizes, C::CartesianIndices) = fold_tuple(&, true, map(is_within, (sizes...,), C.indices))
is_within(size, mask::AbstractArray{Bool}) = (size...,) == Base.size(mask)
is_within(size::Int, r::OrdinalRange) = eltype(r) === Bool ? length(r) == size :
    isempty(r) | (is_within(size, first(r)) & is_within(size, last(r)))

# `v[i, 1]` is `v[i]`, which spares host code a reshape at each element. Any other index is out of bounds.
without_extra_ones(A, indices) = indices
without_extra_ones(::Vector, indices::Tuple{Int,Int}) = (ifelse(indices[2] == 1, indices[1], 0),)

# The array and the indices in a form where each index has its own dimensions.
function normalized(A, given::Tuple)
    indices = without_extra_ones(A, flatten_indices(given))
    target = with_rank(A, index_count(indices), given)
    return target, pair_with_sizes(to_index, size(target), indices)
end

are_within(A, indices) = fold_tuple(&, true, pair_with_sizes(is_within, size(A), indices))

function checked(A, given::Tuple)
    target, indices = normalized(A, given)
    if has_own_bounds(A, indices)
        checkbounds(A, indices...)
    else
        are_within(target, indices) || throw(BoundsError(A, given))
    end
    return target, indices
end

function checkbounds(A::AbstractArray, indices...)
    checkbounds(Bool, A, indices...) || throw(BoundsError(A, indices))
    return nothing
end

function checkbounds(::Type{Bool}, A::AbstractArray, given...)
    check_axes(A)
    indices = map(i -> i isa UInt ? i % Int : i, flatten_indices(given))
    # Here a lone `CartesianIndex` stands for the first dimension, and does not count through all.
    is_cartesian = length(given) == 1 && block_eltype(given[1]) <: CartesianIndex{1}
    is_cartesian && !leaves_out_ones(A, 1) && return false
    return takes_rank(A, index_count(indices)) && are_within(normalized(A, indices)...)
end

checkindex(::Type{Bool}, r::AbstractUnitRange, i::Real) = (first(r) <= i) & (i <= last(r))
checkindex(::Type{Bool}, ::AbstractUnitRange, ::Colon) = true
checkindex(::Type{Bool}, r::AbstractUnitRange, indices::AbstractArray) =
    eltype(indices) === Bool ? axes(indices) == (r,) : all(i -> checkindex(Bool, r, i), indices)

function isassigned(A::AbstractArray, given::Union{Integer,CartesianIndex}...)
    checkbounds(Bool, A, given...) || return false
    Core.is_bits(eltype(A)) && return true
    target, indices = checked(A, given)
    return has_element(target, indices...)
end

has_element(A, indices...) = true
has_element(A::Array, indices...) = Core.is_assigned(A, indices...)
has_element(V::SubArray, position...) = has_element(V.parent, parent_position(V.indices, position)...)
has_element(R::ReshapedArray, indices...) =
    has_element(R.parent, to_cartesian(size(R.parent), to_linear(R.sizes, indices))...)

to_indices(A::AbstractArray, given::Tuple) = without_masks(normalized(A, given)[2])

nextind(::Union{AbstractArray,Tuple}, i::Integer) = Int(i) + 1
prevind(::Union{AbstractArray,Tuple}, i::Integer) = Int(i) - 1
nextind(A::AbstractArray, index::CartesianIndex) = CartesianIndex(carried(size(A), index.I, 1))
prevind(A::AbstractArray, index::CartesianIndex) = CartesianIndex(carried(size(A), index.I, -1))

# One step along the first dimension, as on an odometer. Only the last may leave its bounds.
function carried(sizes, position, step)
    i = position[1] + step
    length(sizes) == 1 || is_within(sizes[1], i) ||
        return (mod1(i, sizes[1]), carried(tail(sizes), tail(position), step)...)
    return (i, tail(position)...)
end
printed_index(::Colon) = ":"
printed_index(indices::AbstractArray) =
    indices isa OrdinalRange ? string(indices) : size_and_type(indices)

are_scalars(indices) = all_of(i -> i isa Int, indices)

function getindex(A::AbstractArray, given...)
    target, indices = checked(A, given)
    are_scalars(indices) && return at(target, indices...)
    return similar_with(collect(subarray(target, indices)), A)
end

function setindex!(A::AbstractArray, x, given...)
    target, indices = checked(A, given)
    if are_scalars(indices)
        set_at!(target, x, indices...)
    else
        assign_slice!(subarray(target, indices), x)
    end
    return A
end

# The commonest cases, without the general machinery.
getindex(A::Vector, i::Int) = is_within(length(A), i) ? Core.read(A, i) : throw(BoundsError(A, i))
getindex(A::Matrix, i::Int, j::Int) = Core.read(check_cell(A, i, j), i, j)

function setindex!(A::Matrix{T}, x, i::Int, j::Int) where {T}
    y = convert_to(T, x)
    Core.write!(check_cell(A, i, j), y, i, j)
    return A
end

function setindex!(A::Vector{T}, x, i::Int) where {T}
    y = convert_to(T, x)
    is_within(length(A), i) ? Core.write!(A, y, i) : throw(BoundsError(A, i))
    return A
end

function check_cell(A, i, j)
    rows, columns = size(A)
    return is_within(rows, i) & is_within(columns, j) ? A : throw(BoundsError(A, (i, j)))
end

function assign_slice!(slice, values)
    values isa AbstractArray || Core.refuse(
        "ArgumentError: `=` cannot spread one value over several elements",
        "use broadcasting: `.=`")
    fits = length(values) == length(slice) &&
           have_same_start(map(length, slice.indices), size(values))
    fits || dimension_mismatch(
        "an array of size ", size(values), " does not fit a slice of size ", size(slice))
    copy_elements!(slice, values)
end

# Whether the sizes agree, leaving out those of 1, until the last of either takes the rest.
function have_same_start(a::Tuple, b::Tuple)
    (length(a) <= 1 || length(b) <= 1) && return true
    prefixes(sizes) = ntuple(d -> product_of(ntuple(k -> sizes[k], d)), length(sizes) - 1)
    is_exempt(x, xs) = (x <= 1) | (last(xs) == 1) | (x > last(xs))
    is_among(xs) = x -> fold_tuple((found, y) -> found | (x == y), is_exempt(x, xs), xs)
    return all_of(is_among(prefixes(b)), prefixes(a)) & all_of(is_among(prefixes(a)), prefixes(b))
end

get(A::AbstractArray, i::Integer, default) = checkbounds(Bool, A, i) ? A[i] : default
get(A::AbstractArray, index::CartesianIndex, default) = get(A, index.I, default)
get(A::AbstractArray, I::Dims, default) = checkbounds(Bool, A, I...) ? A[I...] : default
get(A::AbstractArray, ranges::Tuple{AbstractRange,Vararg{AbstractRange}}, default) =
    map(index -> get(A, index, default), CartesianIndices(ranges))
get(f::Union{Function,Type}, A::AbstractArray, i::Union{Integer,Dims}) =
    checkbounds(Bool, A, i...) ? A[i...] : f()
