# The array interface, and `Array` itself.
#
# An array type defines `size` and `at(A, i, j, ...)`, which takes one `Int` for each dimension and
# checks nothing. A writable one adds `set_at!`, and `assign!` to write all elements at once.
#
# A module works on whole arrays. Where a loop can do far less work, as by stopping early, host code
# takes that behind `Core.is_host()`.

const AbstractVector = AbstractArray{T,1} where {T}
const AbstractMatrix = AbstractArray{T,2} where {T}
const AbstractVecOrMat = Union{AbstractVector{T},AbstractMatrix{T}} where {T}
const DenseVector = DenseArray{T,1} where {T}
const DenseMatrix = DenseArray{T,2} where {T}
const DenseVecOrMat = Union{DenseVector{T},DenseMatrix{T}} where {T}
const Vector = Array{T,1} where {T}
const Matrix = Array{T,2} where {T}
const VecOrMat = Union{Vector{T},Matrix{T}} where {T}
const BitArray = Array{Bool,N} where {N}
const BitVector = Array{Bool,1}
const BitMatrix = Array{Bool,2}

abstract type IndexStyle end
struct IndexLinear <: IndexStyle end
struct IndexCartesian <: IndexStyle end
IndexStyle(A::AbstractArray) = IndexStyle(typeof(A))
IndexStyle(::Type{<:AbstractArray}) = IndexCartesian()
IndexStyle(::Type{<:Union{Array,AbstractRange}}) = IndexLinear()
IndexStyle(A::AbstractArray, B::AbstractArray, rest::AbstractArray...) =
    IndexStyle(A) isa IndexLinear ? IndexStyle(B, rest...) : IndexCartesian()

size(A::Array) = Core.size(A)
at(A::Array, indices...) = Core.read(A, indices...)
set_at!(A::Array{T}, x, indices...) where {T} = Core.write!(A, convert_to(T, x), indices...)
assign!(A::Array{T}, values) where {T} =
    Core.overwrite!(A, isconcretetype(T) || eltype(values) === T ? dense(T, values) : declared(T,
        values))

eltype(x) = eltype(typeof(x))
eltype(::Type) = Any
eltype(::Type{<:AbstractArray{T}}) where {T} = T
ndims(A::AbstractArray) = ndims(typeof(A))
ndims(::Type{<:AbstractArray{<:Any,N}}) where {N} = N
length(A::AbstractArray) = product_of(size(A))
axis(size::Int) = OneTo(size, Val(:size))
axes(A) = map(axis, size(A))
axes(A, dimension::Integer) = (A isa AbstractArray && check_axes(A); axis(size(A, dimension)))
firstindex(A::AbstractArray, dimension=1) = (check_axes(A); 1)
lastindex(A::AbstractArray) = (check_axes(A); length(A))
lastindex(A::AbstractArray, dimension) = (check_axes(A); size(A, dimension))
keys(A::AbstractArray) = (check_axes(A); ndims(A) == 1 ? axis(length(A)) : CartesianIndices(A))
parent(A::AbstractArray) = A
parentindices(A::AbstractArray) = axes(A)
keys(style::IndexStyle, A::AbstractArray, others::AbstractArray...) = eachindex(style, A, others...)
valtype(A::Union{AbstractArray,Tuple,Type{<:AbstractArray},Type{<:Tuple}}) = eltype(A)
keytype(A::Union{AbstractArray,Type{<:AbstractArray}}) =
    ndims(A) == 1 ? Int : CartesianIndex{ndims(A)}
keytype(::Union{Tuple,Type{<:Tuple}}) = Int
sizeof(A::AbstractArray) = length(A) * sizeof(eltype(A))
sizeof(A::Union{AbstractRange,BitArray,Turned}) =
    unsupported(string("`sizeof` of a ", typeof(A)), "use `length(A) * sizeof(eltype(A))`")
require_one_based_indexing(arrays...) = true

function size(A::AbstractArray{T,N}, dimension::Integer) where {T,N}
    dimension >= 1 || (A isa Array ? error("an array has no dimension ", dimension) :
                       throw(BoundsError(size(A), dimension)))
    return dimension <= N ? nth(size(A), Int(dimension)) : 1
end

# Writes to the innermost arrays, which stay the same objects.
overwrite_within!(A::Array, source::Array) = copy!(A, source)
overwrite_within!(A::Array{<:Array}, source::Array) =
    foreach(k -> overwrite_within!(A[k], source[k]), 1:length(A))

function eachindex(A::AbstractArray, others::AbstractArray...)
    is_linear = ndims(A) == 1 && isempty(others) ||
                all_of(B -> IndexStyle(B) isa IndexLinear, (A, others...))
    return eachindex(is_linear ? IndexLinear() : IndexCartesian(), A, others...)
end

function eachindex(style::IndexStyle, A::AbstractArray, others::AbstractArray...)
    check_axes(A)
    for B in others
        (style isa IndexLinear ? length(A) == length(B) : size(A) == size(B)) || dimension_mismatch(
            "`eachindex` cannot serve both size ", size(A), " and size ", size(B))
    end
    return style isa IndexLinear ? axis(length(A)) : CartesianIndices(A)
end

eachindex(t::Tuple, others::Tuple...) = OneTo(max(length(t), map(length, others)...))
eachindex(t::NamedTuple) = keys(t)

to_linear(sizes::Tuple{}, indices) = 1
to_linear(sizes::Tuple{Int}, indices) = indices[1]
to_linear(sizes, indices) = indices[1] + sizes[1] * (to_linear(tail(sizes), tail(indices)) - 1)
to_cartesian(sizes::Tuple{}, k) = ()
to_cartesian(sizes::Tuple{Int}, k) = (k,)

function to_cartesian(sizes, k)
    later = to_cartesian(tail(sizes), Core.divide(k - 1, sizes[1]) + 1)
    return (Core.remainder(k - 1, sizes[1]) + 1, later...)
end

is_indexed(A::AbstractArray) =
    A isa Union{Array,AbstractRange} || !Core.calls_user_method(iterate, A)
has_static_size(::AbstractArray) = true
nth(A::AbstractArray, k) = at(A, to_cartesian(size(A), k)...)
nth(A::Array, k) = Core.read(A isa Vector ? A : Core.reshape(A, (length(A),)), k)

# The array of `f(i, j, ...)`. Nearly every array function comes down to this.
tabulate(f, sizes::Tuple) = Core.tabulate(f, sizes)

# Numbers of several types are promoted only if several turn up.
function tabulate_by_values(f, sizes, T)
    A = Core.tabulate(f, sizes, T)
    for S in Core.union_members(T)
        !isempty(A) && all(x -> x isa S, A) && return declared(S, A)
    end
    return narrowed(A)
end

# The same for elements of `A`, whose element type it keeps even if that is abstract.
rearranged(f, sizes, A) =
    innermost(A) isa Array && eltype(A) === eltype(innermost(A)) ? Core.tabulate(f, sizes, innermost(A)) :
    tabulate(f, sizes)

# The elements in an `Array`, which may share storage with `A`.
dense(A::Array) = A

function dense(::Type{T}, A) where {T}
    eltype(A) === T && return dense(A)
    # An empty `[]` has no element to take the type from.
    (Core.keeps_type(T) || eltype(A) === Any && A isa Array) && return declared(T, A)
    converted = map(x -> convert(T, x), dense(A))
    return isconcretetype(T) ? converted : Core.narrowed_from(T, converted)
end

# A copy whose element type is `T` even if that is abstract, and one whose element type is not.
declared(::Type{T}, A) where {T} = Core.tabulate((i...) -> convert(T, at(A, i...)), size(A), T)
narrowed(A) = Core.tabulate((i...) -> at(A, i...), size(A), nothing)

# Whether its elements are numbers of which the zero of its element type says nothing.
has_mixed_numbers(A) = eltype(A) <: Number && !isconcretetype(eltype(A)) && !(eltype(A) <: Rational) &&
                       isconcretetype(eltype(Core.result_type(narrowed, A)))

function dense(A::AbstractArray)
    # The user's `getindex` may only be able to throw, which leaves the elements without a type.
    is_own(A) && Core.is_constant(isempty(A)) && isempty(A) && return allocate(eltype(A), size(A))
    innermost(A) isa Array && Core.is_boxed(innermost(A)) && eltype(A) === eltype(innermost(A)) &&
        return declared(eltype(A), A)
    return tabulate((indices...) -> at(A, indices...), size(A))
end

collect(A::AbstractArray) = Core.copy(dense(A))
copy(A::AbstractArray) = copy_with(collect(A), A)

copy_parts(x, walk) = Core.has_one_type(x) ? copy_struct(x, walk) : Core.call_on_each_type(copy_parts, x, walk)

function copy_struct(x, walk)
    nfields(x) == 0 && return x
    x isa Function && !Core.has_user_type(x) && return copy_fields(x, walk)
    return Core.may_reach_itself(x) ? copy_linked(x, walk) : Core.once(x -> copy_fields(x, walk), walk, x)
end

copied_field(x, k, walk) = Core.map_field(x, k, field -> copy_parts(field, walk), walk)
copy_fields(x, walk) = Core.rebuild(x, ntuple(k -> copied_field(x, k, walk), nfields(x)))

# Every cycle passes a field that is assigned, or an element. Those are filled in once the walk has
# the copy. The other fields may lead back to `x`, and then the copy that is made there counts.
function copy_linked(x, walk)
    part(k) = Core.is_assigned_field(x, k) ? Core.map_field(x, k, identity, walk) : copied_field(x, k, walk)
    unfilled(_) = Core.rebuild(x, ntuple(part, nfields(x)))
    Core.is_new(walk, x) || return Core.once(unfilled, walk, x)
    made = unfilled(x)
    Core.is_new(walk, x) || return Core.once(unfilled, walk, x)
    Core.once(Returns(made), walk, x)
    ntuple(nfields(x)) do k
        Core.is_assigned_field(x, k) && isdefined(x, k) &&
            Core.setfield!(made, k, copy_parts(getfield(x, k), walk))
        nothing
    end
    return made
end

function copy_linked(v::Vector, walk)
    is_first = Core.is_new(walk, v)
    made = Core.once(v -> Core.allocate(v, size(v)), walk, v)
    fill_in(k) = Core.is_assigned(v, k) && set_at!(made, copy_parts(at(v, k), walk), k)
    is_first && foreach(fill_in, 1:length(v))
    return made
end

function copy_items(v, walk)
    Core.holds_references(v) || return copy(v)
    item(k) = copy_parts(at(v, k), walk)
    return rearranged(item, size(v), v)
end

# An array that is held twice stays one array, and its reshapes go on sharing its elements.
copy_parts(v::Vector, walk) =
    Core.is_boxed(v) ? copy_linked(v, walk) : Core.once(v -> copy_items(v, walk), walk, v)
copy_parts(A::Array, walk) =
    Core.once(A -> Core.reshape(copy_parts(Core.reshape(A, (length(A),)), walk), size(A)), walk, A)

new_walk() = [UInt64(0)]

deepcopy(x) = copy_parts(x, new_walk())

# An entry's argument, in the type `T` that names its sizes.
function sized_argument(T, array, expected::Tuple, name::String)
    size(array) == expected ||
        dimension_mismatch("`", name, "` has size ", size(array), ", but its type says ", expected)
    return wrap_storage(T, Core.reshape(array, expected))
end

# A type whose constructor copies has a method that does not.
wrap_storage(T, array) = T(array)

# Reshaping.

reshape(A::AbstractArray, sizes::Union{SizeLike,Colon}...) = reshape(A, sizes)
reshape(v::AbstractVector, ::Tuple{Colon}) = v

function reshape(A::AbstractArray, ::Val{rank}) where {rank}
    rank == ndims(A) && return A
    rank == 0 && return reshape(A, ())
    kept = ntuple(d -> size(A, d), rank - 1)
    return reshaped(A, (kept..., product_of(destructured_rest(size(A), rank))))
end

function reshape(A::AbstractArray, given::Tuple)
    colons = count_colons(given)
    colons <= 1 || dimension_mismatch("`reshape` can work out only one `:`")
    known = checked_sizes(map(size -> size isa Colon ? 1 : size, given))
    omitted = colons == 0 ? 1 : omitted_size(length(A), product_of(known))
    sizes = map((size, value) -> size isa Colon ? omitted : value, given, known)
    product_of(sizes) == length(A) || dimension_mismatch(
        "cannot reshape ", length(A), " elements to size ", sizes)
    return reshaped(A, sizes)
end

count_colons(t::Tuple) = fold_tuple((count, x) -> count + (x isa Colon), 0, t)

function omitted_size(total, rest)
    exact = Core.exact_quotient(total, rest)
    if exact === nothing
        rest == 0 && return 0
        total % rest == 0 || dimension_mismatch(
            "cannot reshape ", total, " elements: the sizes beside `:` multiply to ", rest)
        return total ÷ rest
    end
    # Julia would say 0, where the types already say `exact`.
    rest == 0 && exact != 0 && argument_error("`reshape` cannot infer `:` beside a size of 0")
    return exact
end

reshaped(A::Array, sizes) = Core.reshape(A, sizes)
vec(A::AbstractArray) = ndims(A) == 1 ? A : reshaped(A, (length(A),))

# Whole arrays as numbers.

function check_same_size(A, B)
    rank = max(ndims(A), ndims(B))
    ntuple(d -> size(A, d), rank) == ntuple(d -> size(B, d), rank) ||
        dimension_mismatch("one array has size ", size(A), ", but the other has size ", size(B))
end

promote_shape(A::AbstractArray, B::AbstractArray) = promote_shape(axes(A), axes(B))
promote_shape(a::Dims, b::Dims) = common_shape(a, b)
promote_shape(a::Tuple, b::Tuple) =
    (common_shape(map(length, a), map(length, b)); length(a) < length(b) ? b : a)

# Unlike a broadcast, this keeps an array of no dimensions an array.
function elementwise(f, args...)
    result = broadcast(f, args...)
    return all_of(x -> ndims(x) == 0, args) ? fill(result) : result
end

+(A::AbstractArray, B::AbstractArray) = (check_same_size(A, B); elementwise(+, A, B))
-(A::AbstractArray, B::AbstractArray) = (check_same_size(A, B); elementwise(-, A, B))
+(A::AbstractArray) = A
+(A::Array) = copy(A)
-(A::AbstractArray) = elementwise(-, A)
*(x::Number, A::AbstractArray) = elementwise(*, x, A)
*(A::AbstractArray, x::Number) = elementwise(*, A, x)
/(A::AbstractArray, x::Number) = elementwise(/, A, x)
\(x::Number, A::AbstractArray) = elementwise(\, x, A)
real(A::AbstractArray) = eltype(A) <: Real ? A : elementwise(real, A)
imag(A::AbstractArray) = eltype(A) <: Real ? zero(A) : elementwise(imag, A)
conj(A::AbstractArray) = eltype(A) <: Real ? A : elementwise(conj, A)
is_float_type(T) = T <: Union{AbstractFloat,Complex{<:AbstractFloat}}
float(A::AbstractArray) = is_float_type(eltype(A)) ? A : converted_with(elementwise(float, A), A)
isreal(A::AbstractArray) = all(map(isreal, dense(A)))
iszero(A::AbstractArray) = all(map(iszero, dense(A)))
==(A::AbstractArray, B::AbstractArray) = size(A) == size(B) && all_pairs(==, A, B)
isequal(A::AbstractArray, B::AbstractArray) = size(A) == size(B) && all_pairs(isequal, A, B)

# Sizes may differ where this is never reached, so it must not check them.
function all_pairs(f, A, B)
    (may_be_missing(eltype(A)) || may_be_missing(eltype(B)) || Any in (eltype(A), eltype(B)) || Core.is_host()) &&
        return all(k -> f(nth(A, k), nth(B, k)), 1:length(A))
    return all(Core.tabulate((indices...) -> f(at(A, indices...), at(B, indices...)), size(A), Bool))
end

# `===` for an immutable array.
has_identical_elements(A, B) = all_pairs(===, A, B)
