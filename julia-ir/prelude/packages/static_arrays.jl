# Arrays with their sizes in their types. Each wraps an `Array`, and a size may be an argument's.

export FieldArray, FieldMatrix, FieldVector, MArray, MMatrix, MVector, SA, SA_F32, SA_F64, SArray,
    SDiagonal, SHermitianCompact, SMatrix, SOneTo, SVector, Size, Length, SizedArray,
    SizedMatrix, SizedVector, StaticArray, StaticMatrix, StaticScalar, StaticVecOrMat,
    StaticVector, deleteat, enumerate_static, insert, pop, popfirst, push, pushfirst, sacollect,
    setindex, similar_type

abstract type StaticArray{S,T,N} <: AbstractArray{T,N} end

# Marks the constructor that takes an array as it is.
struct Unchecked end

struct SArray{S,T,N,L} <: StaticArray{S,T,N}
    data::Array{T,N}
    SArray{S,T,N,L}(::Unchecked, data) where {S,T,N,L} = new{S,T,N,L}(data)
end

struct MArray{S,T,N,L} <: StaticArray{S,T,N}
    data::Array{T,N}
    MArray{S,T,N,L}(::Unchecked, data) where {S,T,N,L} = new{S,T,N,L}(data)
end

struct SizedArray{S,T,N} <: StaticArray{S,T,N}
    data::Array{T,N}
    SizedArray{S,T,N}(::Unchecked, data) where {S,T,N} = new{S,T,N}(data)
end

# The supertype of the user's structs whose fields are their elements.
abstract type FieldArray{S,T,N} <: StaticArray{S,T,N} end

const StaticVector = StaticArray{Tuple{N},T,1} where {N,T}
const StaticMatrix = StaticArray{Tuple{M,N},T,2} where {M,N,T}
const StaticVecOrMat = Union{StaticArray{S,T,1} where {S},StaticArray{S,T,2} where {S}} where {T}
const SVector = SArray{Tuple{N},T,1,N} where {N,T}
const SMatrix = SArray{Tuple{M,N},T,2,L} where {M,N,T,L}
const MVector = MArray{Tuple{N},T,1,N} where {N,T}
const MMatrix = MArray{Tuple{M,N},T,2,L} where {M,N,T,L}
const SizedVector = SizedArray{Tuple{N},T,1} where {N,T}
const SizedMatrix = SizedArray{Tuple{M,N},T,2} where {M,N,T}
const FieldVector = FieldArray{Tuple{N},T,1} where {N,T}
const FieldMatrix = FieldArray{Tuple{M,N},T,2} where {M,N,T}
const Wrapping = Union{SArray,MArray,SizedArray}
const Writable = Union{MArray,SizedArray}

# The array interface.

Base.size(::StaticArray{S}) where {S} = fieldtypes(S)
Base.size(::Type{<:StaticArray{S}}) where {S} = fieldtypes(S)
Base.size(A::Type{<:StaticArray}, dimension::Integer) = get(size(A), dimension, 1)
Base.length(A::Type{<:StaticArray}) = product_of(size(A))
Base.IndexStyle(::Type{<:StaticArray}) = IndexLinear()
Base.at(A::Wrapping, indices...) = Core.read(A.data, indices...)
Base.dense(A::Wrapping) = A.data
Base.set_at!(A::Writable, x, indices...) = set_at!(A.data, x, indices...)
Base.assign!(A::Writable, values) = assign!(A.data, values)
Base.reshaped(A::Writable, sizes) = Core.reshape(A.data, sizes)
Base.parent(A::SizedArray) = A.data

Base.set_at!(A::SArray, x, indices...) = refuse_writing(A)
Base.assign!(A::SArray, values) = refuse_writing(A)
refuse_writing(A) = Core.refuse(string("ErrorException: a ", typeof(A), " cannot be changed"),
    "use an `MVector` or `MMatrix`, or make a new one with `setindex`")

Base.at(A::FieldArray, indices...) = nth(Core.fields(A), to_linear(size(A), indices))
Base.dense(A::FieldArray) = Core.reshape(Core.pack(eltype(A), Core.fields(A)), size(A))

function Base.set_at!(A::FieldArray, x, indices...)
    for k in ntuple(identity, length(A))
        k == to_linear(size(A), indices) && setfield!(A, k, x)
    end
end

coordinate_index(name) = name === :x ? 1 : name === :y ? 2 : name === :z ? 3 : name === :w ? 4 : 0
has_coordinate(v, name) = ndims(v) == 1 && 1 <= coordinate_index(name) <= length(v) <= 4

function Base.getproperty(A::Union{SArray,MArray}, name::Symbol)
    name === :data && return Tuple(A)
    return has_coordinate(A, name) ? at(A, coordinate_index(name)) : getfield(A, name)
end

function Base.setproperty!(A::MArray, name::Symbol, x)
    has_coordinate(A, name) ? set_at!(A, x, coordinate_index(name)) : copyto!(A, x)
    return x
end

is_static_index(i) = i isa Union{Integer,Colon,CartesianIndex} ||
                     i isa StaticArray && eltype(i) !== Bool

function Base.getindex(A::Wrapping, indices...)
    picked = A.data[indices...]
    is_slice = !are_scalar_indices(indices) && all_of(is_static_index, indices)
    return is_slice ? static_like(picked, A) : picked
end

# Sizes as values.

struct Size{S} end

Size(sizes::Integer...) = Size{sizes}()
Size(sizes::Tuple) = Size{sizes}()
Size(A::Union{StaticArray,Type{<:StaticArray}}) = Size(size(A))
(::Type{Tuple})(::Size{S}) where {S} = S
Base.getindex(::Size{S}, dimension::Integer) where {S} = get(S, dimension, 1)
Base.length(::Size{S}) where {S} = length(S)
Base.prod(::Size{S}) where {S} = product_of(S)
Base.:(==)(::Size{S}, sizes::Tuple) where {S} = S == sizes
Base.:(==)(sizes::Tuple, ::Size{S}) where {S} = S == sizes

SOneTo(count::Integer) = SVector{count}(1:count)

# Building types.

family(::Type{<:StaticArray}) = SArray
family(::Type{<:MArray}) = MArray
family(::Type{<:SizedArray}) = SizedArray

function static_type(Family, T, sizes)
    A = Family{Tuple{sizes...},T,length(sizes)}
    return Family === SizedArray ? A : A{product_of(sizes)}
end

similar_type(A::AbstractArray, changes...) = similar_type(typeof(A), changes...)
similar_type(A::Type{<:StaticArray}, T::Type=eltype(A)) = similar_type(A, T, Size(A))
similar_type(A::Type{<:AbstractArray}, sizes::Size) = similar_type(A, eltype(A), sizes)

function similar_type(A::Type{<:AbstractArray}, T::Type, ::Size{sizes}) where {sizes}
    A <: FieldArray && eltype(A) === T && size(A) === sizes && return A
    return static_type(A <: StaticArray ? family(A) : SArray, T, sizes)
end

function Base.promote_rule(A::Type{<:SArray{S,T}}, ::Type{<:SArray{S,U}}) where {S,T,U}
    return similar_type(A, promote_type(T, U))
end

# Constructors. The type may leave its sizes or its element type open.

function Base.wrap_storage(A::Type{<:StaticArray}, data)
    A <: FieldArray && return A(Tuple(data)...)
    return static_type(family(A), eltype(data), size(data))(Unchecked(), data)
end

fixed_sizes(::Type) = nothing
fixed_sizes(::Type{<:StaticArray{S}}) where {S} = fieldtypes(S)
fixed_rows(::Type) = nothing
fixed_rows(::Type{<:StaticMatrix{M}}) where {M} = M

function sizes_for(A, source)
    fixed_sizes(A) === nothing || return fixed_sizes(A)
    A <: AbstractVector && return (length(source),)
    fixed_rows(A) === nothing || return (fixed_rows(A), length(source) ÷ fixed_rows(A))
    A <: AbstractMatrix && ndims(source) != 2 &&
        dimension_mismatch("the sizes of a ", A, " cannot be inferred from a list of elements")
    return size(source)
end

# Shares the storage of `source` where it can.
function fitted(A, source)
    sizes = sizes_for(A, source)
    keeps_shape = A <: SizedArray && ndims(source) > 1
    (keeps_shape ? size(source) == sizes : length(source) == product_of(sizes)) ||
        dimension_mismatch("a ", A, " cannot be made from an array of size ", size(source))
    elements = eltype(A) === Any ? dense(source) : dense(eltype(A), source)
    return Core.reshape(elements, sizes)
end

function (::Type{A})(source::AbstractArray) where {A<:StaticArray}
    if A <: SizedArray && !(source isa Union{Array,StaticArray}) && parent(source) !== source
        unsupported("a `SizedArray` that wraps a view", "use the view itself, or `copy` it first")
    end
    data = fitted(A, source)
    return wrap_storage(A, A <: SizedArray && source isa Array ? data : Core.copy(data))
end

function (::Type{A})(items::Tuple) where {A<:StaticArray}
    T = eltype(A) === Any ? nothing : eltype(A)
    elements = isempty(items) ? allocate(something(T, Float64), (0,)) : Core.pack(T, items)
    return wrap_storage(A, fitted(A, elements))
end

function (::Type{A})(items...) where {A<:StaticArray}
    A <: FieldArray && length(items) == length(fieldnames(A)) && return no_method(A, items...)
    return A(items)
end

(::Type{A})(items::Generator) where {A<:StaticArray} = A(collect(items))
(::Type{A})(::UndefInitializer) where {A<:Writable} = wrap_storage(A, allocate(eltype(A), size(A)))
sacollect(A::Type{<:StaticArray}, items) = A(collect(items))
Base.convert(A::Type{<:StaticArray}, x::Union{AbstractArray,Tuple}) = x isa A ? x : A(x)

# `SA[1, 2]` and `SA_F32[1 2; 3 4]`.
struct SA{T} end

const SA_F32 = SA{Float32}
const SA_F64 = SA{Float64}

Base.getindex(::Type{SA}, items...) = SVector(items)
Base.getindex(::Type{SA{T}}, items...) where {T} = SVector{length(items),T}(items)
Base.typed_literal(::Type{SA}, A) = SArray(A)
Base.typed_literal(::Type{SA{T}}, A) where {T} = SArray(dense(T, A))

eltype_or_float(A) = eltype(A) === Any ? Float64 : eltype(A)
Base.fill(x, A::Type{<:StaticArray}) = A(fill(x, size(A)))
Base.zero(A::Type{<:StaticArray}) = fill(zero(eltype_or_float(A)), A)
Base.zeros(A::Type{<:StaticArray}) = zero(A)
Base.ones(A::Type{<:StaticArray}) = fill(one(eltype_or_float(A)), A)
Base.one(A::Type{<:StaticArray}) = A(one(dense(zero(A))))
Base.reduce_empty(::Union{typeof(+),typeof(add_sum)}, A::Type{<:StaticArray}) = zero(A)

Base.similar(A::StaticArray, T::Type) = similar(A, T, Size(A))
Base.similar(A::StaticArray, sizes::Size) = similar(A, eltype(A), sizes)
Base.similar(A::Type{<:StaticArray}, T::Type=eltype(A)) = MArray(allocate(T, size(A)))
Base.similar(A::StaticArray, T::Type, ::Size{sizes}) where {sizes} =
    wrap_storage(A isa SizedArray ? SizedArray : MArray, allocate(T, sizes))

# Results that stay static.

const StaticOperand = Union{StaticArray,Turned{T,<:StaticArray} where {T}}

# A result whose sizes no type can name stays an `Array`.
function static_like(result, A)
    all_of(Core.is_size, size(result)) || return result
    model = A isa Turned ? A.parent : A
    return wrap_storage(similar_type(model, eltype(result), Size(size(result))), dense(result))
end

Base.wrap_like(result::Array, A::StaticOperand, others::StaticOperand...) = static_like(result, A)

# These stay static beside an ordinary array, unlike a broadcast.
Base.:+(A::StaticArray, B::Array) = static_like(dense(A) + B, A)
Base.:+(A::Array, B::StaticArray) = static_like(A + dense(B), B)
Base.:-(A::StaticArray, B::Array) = static_like(dense(A) - B, A)
Base.:-(A::Array, B::StaticArray) = static_like(A - dense(B), B)
Base.:*(A::StaticMatrix, x::AbstractVector) = static_like(dense(A) * x, x isa StaticArray ? x : A)
Base.map(f, A::StaticArray, B::AbstractArray, others::AbstractArray...) =
    static_like((check_same_size(A, B); map(f, dense(A), B, others...)), A)

Base.copy(A::StaticArray) = static_like(collect(A), A)
Base.adjoint(A::StaticMatrix) = static_like(collect(adjoint(dense(A))), A)
Base.transpose(A::StaticMatrix) = static_like(collect(transpose(dense(A))), A)
Base.vec(A::StaticArray) = ndims(A) == 1 ? A : static_like(vec(dense(A)), A)
Base.reshape(A::StaticArray, ::Size{sizes}) where {sizes} = static_like(reshape(dense(A), sizes), A)
Base.reshape(A::Array, ::Size{sizes}) where {sizes} = wrap_storage(SizedArray, reshape(A, sizes))

# Changed copies.

Base.setindex(A::StaticArray, x, indices...) = static_like(setindex!(collect(A), x, indices...), A)
push(v::StaticVector, x) = insert(v, length(v) + 1, x)
pushfirst(v::StaticVector, x) = insert(v, 1, x)
pop(v::StaticVector) = deleteat(v, length(v))
popfirst(v::StaticVector) = deleteat(v, 1)

function insert(v::StaticVector, index::Integer, x)
    1 <= index <= length(v) + 1 || throw(BoundsError(v, index))
    item = convert(eltype(v), x)
    element(i) = i == index ? item : at(v, i - (i > index))
    return static_like(tabulate(element, (length(v) + 1,)), v)
end

function deleteat(v::StaticVector, index::Integer)
    checkbounds(v, index)
    return static_like(tabulate(i -> at(v, i + (i >= index)), (length(v) - 1,)), v)
end
