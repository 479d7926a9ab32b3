# Making arrays, and filling and copying them.

const SizeLike = Union{Integer,OneTo}
as_size(size::Integer) = Int(size)
as_size(axis::OneTo) = length(axis)

function checked_sizes(given::Tuple)
    sizes = map(as_size, given)
    all_of(size -> size >= 0, sizes) || argument_error("an array cannot have the size ", sizes)
    return sizes
end

allocate(::Type{T}, sizes) where {T} =
    T <: AbstractArray && isconcretetype(T) && applicable(zero, T) ? fill(zero(T), sizes) :
    Core.allocate(T, sizes)

(::Type{Array{T}})(::UndefInitializer, sizes::Tuple) where {T} = allocate(T, checked_sizes(sizes))
(::Type{Array{T,N}})(::UndefInitializer, sizes::NTuple{N,Any}) where {T,N} = Array{T}(undef, sizes)
(::Type{A})(::UndefInitializer, sizes::Integer...) where {A<:Array} = A(undef, sizes)
(::Type{Vector{T}})() where {T} = allocate(T, (0,))
(::Type{A})(x::Union{Nothing,Missing}, sizes::Integer...) where {A<:Array} =
    fill!(A(undef, sizes), x)
(::Type{Vector})() = Any[]
(::Type{Vector})(::UndefInitializer, sizes::Integer...) = Vector{Any}(undef, sizes)
(::Type{Matrix})(::UndefInitializer, sizes::Integer...) = Matrix{Any}(undef, sizes)
(::Type{Array{T,N}})(A::AbstractArray{S,N}) where {T,N,S} = Core.copy(dense(T, A))
(::Type{Array{T}})(A::AbstractArray) where {T} = Core.copy(dense(T, A))
(::Type{<:BitArray})(items::Union{Generator,Tuple}) = collect(Bool, items)
(::Type{Array})(A::AbstractArray) = collect(A)
(::Type{Vector})(A::AbstractVector) = collect(A)
(::Type{Matrix})(A::AbstractMatrix) = collect(A)
AbstractArray{T}(A::AbstractArray) where {T} =
    eltype(A) === T ? copy(A) : convert(AbstractArray{T}, A)
AbstractArray{T,N}(A::AbstractArray{<:Any,N}) where {T,N} = AbstractArray{T}(A)
convert(::Type{T}, A::AbstractArray) where {T<:Array} =
    A isa T ? A : (B = T(A); B isa T ? B : declared(eltype(T), B))
convert(::Type{AbstractArray{T}}, A::AbstractArray) where {T} =
    eltype(A) === T ? A : converted_with(dense(T, A), A)
convert(::Type{AbstractArray{T,N}}, A::AbstractArray{S,N}) where {T,N,S} =
    convert(AbstractArray{T}, A)
promote_rule(::Type{Array{T,N}}, ::Type{Array{S,N}}) where {T,S,N} = Array{promote_type(T, S),N}

similar(A::AbstractArray, sizes::SizeLike...) = similar(A, eltype(A), sizes...)
similar(A::AbstractArray, sizes::Tuple) = similar(A, eltype(A), sizes)
similar(A::AbstractArray, T::Type) = similar(A, T, size(A))
similar(A::AbstractArray, T::Type, size::SizeLike, sizes::SizeLike...) =
    similar(A, T, (size, sizes...))

function similar(A::AbstractArray, T::Type, given::Tuple)
    sizes = checked_sizes(given)
    return has_own_similar(A, T, sizes) ? similar(innermost(A), T, sizes) : allocate(T, sizes)
end

similar(::Type{A}, sizes::SizeLike...) where {A<:Array} = similar(A, sizes)
similar(::Type{A}, sizes::Tuple) where {A<:Array} = allocate(eltype(A), checked_sizes(sizes))

fill(x, sizes::SizeLike...) = fill(x, sizes)
fill(x, sizes::Tuple) = tabulate(Returns(x), checked_sizes(sizes))
zeros(sizes::Union{SizeLike,Tuple}...) = zeros(Float64, sizes...)
ones(sizes::Union{SizeLike,Tuple}...) = ones(Float64, sizes...)
zeros(T::Type, sizes::Union{SizeLike,Tuple}...) = fill(zero(T), sizes...)
ones(T::Type, sizes::Union{SizeLike,Tuple}...) = fill(one(T), sizes...)
trues(sizes...) = fill(true, sizes...)
falses(sizes...) = fill(false, sizes...)
zero(A::AbstractArray) = eltype(A) in (Real, Number, Integer, AbstractFloat) ? map(Returns(zero(eltype(A))), A) :
                         converted_with(map(zero, plain(A)), A)

function vect(items...)
    isempty(items) && return allocate(Any, (0,))
    items isa Tuple{Vararg{Number}} || all_of(x -> !(x isa Splat), items) ||
        return vcat(map(x -> x isa Splat ? splatted_vector(x.items) : [x], items)...)
    return Core.pack(nothing, items)
end

# A literal of what has come out of a container of several types takes the type that its items really have.
function pack_mixed(items)
    types = Core.union_members(Union{map(x -> Core.result_type(identity, x), items)...})
    numbers = filter(T -> T <: Number, types)
    for T in numbers
        all_of(x -> x isa T, items) && return Core.pack(T, map(x -> x::T, items))
    end
    length(numbers) == length(types) && return Core.pack(promote_type(numbers...), items)
    length(numbers) > 1 && all_of(x -> x isa Number, items) &&
        return Core.pack(promote_type(numbers...), map(x -> x::Number, items))
    return Core.pack(Any, items)
end

# `[items...]` takes its type from the items, as far as inference knows them to have one.
function splatted_vector(items)
    v = vec(collect(items))
    isconcretetype(eltype(v)) && return v
    narrow = narrowed(v)
    return isconcretetype(eltype(narrow)) ? narrow : v
end

function getindex(T::Type, items...)
    isempty(items) && return allocate(T, (0,))
    items isa Tuple{Vararg{Number}} || all_of(x -> !(x isa Splat), items) ||
        return fold_tuple((v, x) -> x isa Splat ? append!(v, x.items) : push!(v, x), T[], items)
    return Core.pack(T, items)
end

fill!(A::AbstractArray{T}, x) where {T} = (assign!(A, fill(convert_to(T, x), size(A))); A)

# What the `!` form of a function does with the result of the plain one.
function overwritten(destination, values)
    size(destination) == size(values) || dimension_mismatch(
        "the destination has size ", size(destination), ", but the result has size ", size(values))
    assign!(destination, values)
    return destination
end

function copyto!(destination::AbstractArray, items)
    values = collect(items)
    length(values) <= length(destination) ||
        argument_error("cannot copy ", length(values), " items to ", length(destination), " places")
    return copyto!(destination, values)
end

function copyto!(destination::AbstractArray, source::AbstractArray)
    if ndims(destination) == ndims(source) && size(destination) == size(source)
        copy_elements!(destination, source)
    else
        vec(destination)[1:length(source)] = vec(source)
    end
    return destination
end

function copyto!(destination::AbstractArray, to::Integer, items, from::Integer=1, count...)
    from >= 1 || argument_error("the items count from 1, and have no place ", from)
    later = Iterators.drop(items, from - 1)
    values = collect(isempty(count) ? later : Iterators.take(later, count...))
    return copyto!(destination, to, values, 1, something(count..., length(values)))
end

function copyto!(destination::AbstractVecOrMat, rows::AbstractRange, columns::AbstractRange,
    source::AbstractVecOrMat, from_rows::AbstractRange, from_columns::AbstractRange)
    to, from = CartesianIndices((rows, columns)), CartesianIndices((from_rows, from_columns))
    return copyto!(destination, to, source, from)
end

unsafe_copyto!(destination::Array, to, source::Array, from, count) =
    copyto!(destination, to, source, from, count)
circcopy!(destination::AbstractArray, source::AbstractArray) = overwritten(destination, source)

copyto!(destination::AbstractArray, first::Integer, source::AbstractArray) =
    copyto!(destination, first, source, 1, length(source))

function copyto!(destination::AbstractArray, to::Integer, source::AbstractArray, from::Integer)
    checkbounds(source, from)
    return copyto!(destination, to, source, from, length(source) - from + 1)
end

function copyto!(
    destination::AbstractArray, to::Integer, source::AbstractArray, from::Integer, count::Integer)
    count >= 0 || argument_error("cannot copy ", count, " elements")
    part(A, start) = subarray(checked(A, (from_length(Int(start), Int(count)),))...)
    copy_elements!(part(destination, to), part(source, from))
    return destination
end

function copyto!(
    destination::AbstractArray, to::CartesianIndices, source::AbstractArray, from::CartesianIndices)
    isempty(to) && return destination
    size(to) == size(from) ||
        argument_error("cannot copy a block of size ", size(from), " to one of size ", size(to))
    destination[to.indices...] = view(source, from.indices...)
    return destination
end

function copy!(destination::AbstractArray, source::AbstractArray)
    # Resizing a vector that nothing else resizes would take it off the device.
    if destination isa Vector
        is_certain(test) = Core.is_constant(test) && test
        differs = is_certain(isempty(destination)) || is_certain(length(destination) != length(source))
        (differs || Core.is_resized(destination)) && resize!(destination, length(source))
    end
    size(destination) == size(source) ||
        argument_error("`copy!` cannot resize ", size(destination), " to ", size(source))
    return copyto!(destination, source)
end
