# Arrays that share another's storage: views, reshapes, transposes and slices.

# `L` says whether it is indexed linearly.
struct SubArray{T,N,P,I,L} <: AbstractArray{T,N}
    parent::P
    indices::I
end

index_sizes(indices) = fold_tuple((sizes, i) -> (sizes..., size(i)...), (), indices)

without_masks(indices) = map(i -> i isa AbstractArray{Bool} ? findall(i) : i, indices)

function subarray(A, given)
    indices = without_masks(given)
    N, I = length(index_sizes(indices)), typeof(indices)
    L = IndexStyle(A) isa IndexLinear && is_evenly_spaced(fieldtypes(I))
    return SubArray{eltype(A),N,typeof(A),I,L}(A, indices)
end

# Whether indices of these types pick elements one stride apart.
function is_evenly_spaced(types)
    isempty(types) && return true
    I, rest = types[1], tail(types)
    I === Int && return is_evenly_spaced(rest)
    all_of(J -> J === Int, rest) && return I <: AbstractRange{<:Integer}
    return I === Slice && rest[1] <: AbstractUnitRange && is_evenly_spaced(rest)
end

function view(A::AbstractArray, given...)
    target, found = checked(A, given)
    indices = map(i -> eltype(i) === eltype(A) && Core.shares(i, A) ? copy(i) : i, found)
    needed = length(indices) - (ndims(target) - ndims(A))
    0 <= needed < length(indices) && are_scalars(destructured_rest(indices, needed + 1)) ||
        return view_of(target, indices)
    return view_of(A, ntuple(d -> indices[d], needed))
end

view(r::OrdinalRange, s::OrdinalRange{Int}) = r[s]
view(r::AbstractRange, ::Colon) = r

# A view of a view looks straight at the parent, through indices that are worked out now.
view_of(A, indices) = subarray(A, indices)

function view_of(V::SubArray, given)
    indices = without_masks(given)
    all_of(i -> index_rank(i) == 1 && eltype(i) <: Integer, indices) || return subarray(V, indices)
    return subarray(V.parent, flatten_indices(composed(V.indices, indices)))
end

function composed(outer, inner)
    isempty(outer) && return ()
    rank = ndims(outer[1])
    index = part_of(outer[1], ntuple(d -> inner[d], rank)...)
    return (index, composed(tail(outer), destructured_rest(inner, rank + 1))...)
end

function part_of(index, chosen...)
    index isa Int && return index
    index isa Slice && return chosen[1]
    are_scalars(chosen) && return (i = at(index, chosen...); i isa Integer ? Int(i) : i)
    index isa AbstractRange && chosen[1] isa Slice && return index
    index isa AbstractRange && chosen[1] isa AbstractRange && return index[chosen[1]]
    return collect(subarray(index, chosen))
end

size(V::SubArray) = index_sizes(V.indices)
parent(V::SubArray) = V.parent
parentindices(V::SubArray) = V.indices
copy(V::SubArray) = similar_with(collect(V), V)
has_static_size(V::SubArray) =
    all_of(i -> i isa Union{Int,OneTo,Slice} || has_static_size(i), V.indices)
IndexStyle(::Type{SubArray{T,N,P,I,true}}) where {T,N,P,I} = IndexLinear()

parent_position(::Tuple{}, position) = ()

function parent_position(indices, position)
    index, rank = indices[1], ndims(indices[1])
    chosen = index isa Int ? index : at(index, ntuple(d -> position[d], rank)...)
    rest = parent_position(tail(indices), destructured_rest(position, rank + 1))
    return chosen isa CartesianIndex ? (chosen.I..., rest...) : (Core.convert(Int, chosen), rest...)
end

at(V::SubArray, position...) = at(V.parent, parent_position(V.indices, position)...)
set_at!(V::SubArray, x, position...) = set_at!(V.parent, x, parent_position(V.indices, position)...)

function assign!(V::SubArray{T}, values) where {T}
    if has_linked_elements(V.parent)
        source = collect(values)
        return assign_in_order!((position...) -> at(source, position...), V)
    end
    coordinate(d) = tabulate((position...) -> parent_position(V.indices, position)[d], size(V))
    storage = dense(V.parent)
    Core.scatter!(nothing, storage, dense(T, values), ntuple(coordinate, ndims(storage))...)
    V.parent isa Array || assign!(V.parent, storage)
    return nothing
end

are_scalar_indices(indices) = all_of(i -> i isa Union{Number,CartesianIndex}, indices)
maybeview(A, indices...) =
    A isa AbstractArray && !are_scalar_indices(indices) ? view(A, indices...) : A[indices...]

function selectdim(A::AbstractArray, dimension::Integer, index)
    dimension >= 1 || argument_error("an array has no dimension ", dimension)
    dimension <= ndims(A) || index == 1 || throw(BoundsError(A, index))
    return view(A, ntuple(d -> d == dimension ? index : Colon(), max(ndims(A), dimension))...)
end

struct ReshapedArray{T,N,P} <: AbstractArray{T,N}
    parent::P
    sizes::NTuple{N,Int}
end

reshaped(A::AbstractArray, sizes) = ReshapedArray{eltype(A),length(sizes),typeof(A)}(A, sizes)
reshaped(R::ReshapedArray, sizes) = reshaped(R.parent, sizes)
size(R::ReshapedArray) = R.sizes
parent(R::ReshapedArray) = R.parent
parentindices(R::ReshapedArray) = axes(R.parent)
IndexStyle(::Type{ReshapedArray{T,N,P}}) where {T,N,P} = IndexStyle(P)
at(R::ReshapedArray, indices...) = nth(R.parent, to_linear(R.sizes, indices))
dense(R::ReshapedArray) = Core.reshape(dense(R.parent), R.sizes)
assign!(R::ReshapedArray, values) = assign!(R.parent, Core.reshape(dense(values), size(R.parent)))
set_at!(R::ReshapedArray, x, indices...) =
    set_at!(R.parent, x, to_cartesian(size(R.parent), to_linear(R.sizes, indices))...)

struct Adjoint{T,P} <: AbstractArray{T,2}
    parent::P
end

struct Transpose{T,P} <: AbstractArray{T,2}
    parent::P
end

const Turned = Union{Adjoint{T,P},Transpose{T,P}} where {T,P}
const RowVector = Turned{T,<:AbstractVector} where {T}

Adjoint(A::AbstractVecOrMat) = Adjoint{turned_eltype(adjoint, A),typeof(A)}(A)
Transpose(A::AbstractVecOrMat) = Transpose{turned_eltype(transpose, A),typeof(A)}(A)

# Elements that are arrays are turned too.
turned_eltype(f, A) =
    eltype(A) <: MaybeNumber ? eltype(A) : Core.result_type(k -> f(nth(A, k)), 1)
adjoint(A::AbstractVecOrMat) = A isa Adjoint || A isa Transpose{<:Real} ? A.parent : Adjoint(A)
transpose(A::AbstractVecOrMat) = A isa Transpose || A isa Adjoint{<:Real} ? A.parent : Transpose(A)
adjoint(A::AbstractArray) = transpose(A)
transpose(A::AbstractArray) =
    error("an array of ", ndims(A), " dimensions has no transpose; use `permutedims`")
convert(::Type{Adjoint{T,P}}, A::Adjoint) where {T,P} = Adjoint{T,P}(A.parent)
convert(::Type{Transpose{T,P}}, A::Transpose) where {T,P} = Transpose{T,P}(A.parent)

turn(::Adjoint) = adjoint
turn(::Transpose) = transpose
size(A::Turned) = (size(A.parent, 2), size(A.parent, 1))
parent(A::Turned) = A.parent
turned_position(A, i, j) = ndims(A.parent) == 1 ? (j,) : (j, i)
at(A::Turned, i, j) = turn(A)(at(A.parent, turned_position(A, i, j)...))::eltype(A)
set_at!(A::Turned, x, i, j) = set_at!(A.parent, turn(A)(x), turned_position(A, i, j)...)
assign!(A::Turned, values) =
    assign!(A.parent, reshaped(dense(turn(A)(dense(values))), size(A.parent)))
vec(A::Turned{<:Real,<:AbstractVector}) = A.parent
copy(A::RowVector) = turn(A)(copy(A.parent))
copy(A::Turned{<:Turned,<:AbstractMatrix}) = map(copy, dense(A))
similar(A::RowVector, T::Type) =
    turn(A)(similar(A.parent, T === eltype(A) ? eltype(A.parent) : T))
IndexStyle(::Type{<:RowVector}) = IndexLinear()

# The same bits, as numbers of another type. Sizes that differ change the first dimension.
struct ReinterpretArray{T,N,P} <: AbstractArray{T,N}
    parent::P
end

function reinterpret(::Type{T}, A::AbstractArray{S,N}) where {T<:Primitive,S<:Primitive,N}
    size(A, 1) * sizeof(S) % sizeof(T) == 0 ||
        argument_error("cannot reinterpret ", size(A, 1), " elements of ", S, " as ", T)
    return ReinterpretArray{T,N,typeof(A)}(A)
end

parent(R::ReinterpretArray) = R.parent
IndexStyle(::Type{ReinterpretArray{T,N,P}}) where {T,N,P} = IndexStyle(P)

function size(R::ReinterpretArray{T}) where {T}
    width, sizes = sizeof(eltype(R.parent)), size(R.parent)
    return width == sizeof(T) ? sizes : (sizes[1] * width ÷ sizeof(T), tail(sizes)...)
end

function at(R::ReinterpretArray{T}, i, rest...) where {T}
    S, U = eltype(R.parent), unsigned(T)
    bits(k) = reinterpret(unsigned(S), at(R.parent, k, rest...))
    if sizeof(T) <= sizeof(S)
        k, part = divrem(i - 1, sizeof(S) ÷ sizeof(T))
        return reinterpret(T, (bits(k + 1) >> (bit_count(T) * part)) % U)
    end
    count = sizeof(T) ÷ sizeof(S)
    parts = ntuple(j -> U(bits((i - 1) * count + j)) << (bit_count(S) * (j - 1)), count)
    return reinterpret(T, reduce(|, parts))
end

assign!(R::ReinterpretArray{T}, values) where {T} =
    assign!(R.parent, reinterpret(eltype(R.parent), dense(T, values)))

function set_at!(R::ReinterpretArray{T}, x, position...) where {T}
    S = eltype(R.parent)
    sizeof(S) == sizeof(T) && return set_at!(R.parent, reinterpret(S, convert(T, x)), position...)
    values = collect(R)
    set_at!(values, x, position...)
    return assign!(R, values)
end

# The arrays whose elements are evenly spaced in storage.
const ContiguousIndices = Union{Tuple{AbstractUnitRange,Vararg{Any}},Tuple{Vararg{Int}}}
const ContiguousView = SubArray{T,N,<:DenseArray,<:ContiguousIndices,true} where {T,N}
const Contiguous = Union{DenseArray,ContiguousView}
const Recast = ReinterpretArray{T,N,<:Contiguous} where {T,N}
const Regrouped = ReshapedArray{T,N,<:Union{Contiguous,Recast}} where {T,N}
const Packed = Union{DenseArray{T,N},Recast{T,N},Regrouped{T,N}} where {T,N}
const StridedView = SubArray{T,N,<:Packed,<:Tuple{Vararg{Union{Int,AbstractRange}}}} where {T,N}
const StridedArray = Union{Packed{T,N},StridedView{T,N}} where {T,N}
const StridedVector = StridedArray{T,1} where {T}
const StridedMatrix = StridedArray{T,2} where {T}
const StridedVecOrMat = Union{StridedVector{T},StridedMatrix{T}} where {T}

# What `eachcol`, `eachrow` and `eachslice` give: an array of views. `places` says, for each of the
# parent's dimensions, which of this array's runs along it, or 0 if the slices do.
struct Slices{T,N,P,places} <: AbstractArray{T,N}
    parent::P
    sizes::NTuple{N,Int}
end

const AbstractSlices = Slices
const RowSlices = Slices{T,1,P,(1, 0)} where {P,T}
const ColumnSlices = Slices{T,1,P,(0, 1)} where {P,T}

slice_at(A, places, position) =
    view_of(A, map((place, size) -> place == 0 ? Slice(size) : position[place], places, size(A)))

function eachslice(A::AbstractArray; dims, drop::Bool=true)
    chosen = as_tuple(dims)
    Core.is_constant(chosen) ||
        unsupported("slices along a dimension known only at run time", "make `dims` a constant")
    all_of(d -> 1 <= d <= ndims(A), chosen) ||
        dimension_mismatch("cannot slice ", ndims(A), " dimensions along ", dims)
    allunique(chosen) || argument_error("a dimension appears twice in ", chosen)
    outer = drop ? chosen : ntuple(d -> d in chosen ? d : ndims(A) + 1, ndims(A))
    place(d) = sum(ntuple(k -> outer[k] == d ? k : 0, length(outer)); init=0)
    places, sizes = ntuple(place, ndims(A)), map(d -> size(A, d), outer)
    return Slices{typeof(slice_at(A, places, sizes)),length(sizes),typeof(A),places}(A, sizes)
end

eachcol(A::AbstractVecOrMat) = eachslice(with_rank(A, 2, ()); dims=2)
eachrow(A::AbstractVecOrMat) = eachslice(with_rank(A, 2, ()); dims=1)
size(S::Slices) = S.sizes
parent(S::Slices) = S.parent
at(S::Slices{T,N,P,places}, position...) where {T,N,P,places} = slice_at(S.parent, places, position)
set_at!(S::Slices, x, position...) = assign_slice!(at(S, position...), x)

# An `Array` holds copies, so a collection of views stays lazy.
struct CollectedSlices{T,N,S} <: AbstractArray{T,N}
    slices::S
end

collect(S::Slices{T,N}) where {T,N} = CollectedSlices{T,N,typeof(S)}(S)
collect(C::CollectedSlices) = C
size(C::CollectedSlices) = size(C.slices)
at(C::CollectedSlices, position...) = at(C.slices, position...)
set_at!(::CollectedSlices, x, position...) =
    unsupported("replacing a view in a collection of slices", "collect copies: `map(copy, slices)`")
