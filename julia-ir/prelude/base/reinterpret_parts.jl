# `reinterpret` between numbers and the tuples, complex numbers and structs that are made of them.

function part_types(T)
    T <: Primitive && return (T,)
    isconcretetype(T) && !(T <: AbstractArray) && fieldcount(T) > 0 ||
        unsupported(string("`reinterpret` of a ", T), "build the elements from their parts")
    return fold_tuple((found, F) -> (found..., part_types(F)...), (), fieldtypes(T))
end

function common_part(T)
    types = part_types(T)
    all_of(S -> S === types[1], types) || unsupported(
        string("`reinterpret` of a ", T, ", whose parts differ in type"), "copy the parts")
    return types[1]
end

part_count(T) = length(part_types(T))
byte_count(T) = part_count(T) * sizeof(common_part(T))

parts_of(x) = x isa Primitive ? (x,) :
              fold_tuple((found, field) -> (found..., parts_of(field)...), (), Core.fields(x))

# `part(k)` gives each of its numbers.
function from_parts(T, part, skipped=0)
    T <: Primitive && return part(skipped + 1)
    types = fieldtypes(T)
    before(k) = fold_tuple(+, skipped, ntuple(j -> part_count(types[j]), k - 1))
    fields = ntuple(k -> from_parts(types[k], part, before(k)), length(types))
    return T <: Tuple ? fields : Core.assemble(T, fields)
end

# The numbers in the elements of `parent`, along its first dimension.
struct SplitElements{T,N,P} <: AbstractArray{T,N}
    parent::P
end

# Elements that are each made of several of `parent`.
struct JoinedElements{T,N,P} <: AbstractArray{T,N}
    parent::P
end

size(R::SplitElements) =
    replaced_at(size(R.parent), 1, size(R.parent, 1) * part_count(eltype(R.parent)))
size(R::JoinedElements{T}) where {T} =
    replaced_at(size(R.parent), 1, size(R.parent, 1) ÷ part_count(T))

function at(R::SplitElements, i, rest...)
    k, part = divrem(i - 1, part_count(eltype(R.parent))) .+ 1
    return nth(parts_of(at(R.parent, k, rest...)), part)
end

function set_at!(R::SplitElements{T}, x, i, rest...) where {T}
    S = eltype(R.parent)
    k, part = divrem(i - 1, part_count(S)) .+ 1
    old = parts_of(at(R.parent, k, rest...))
    set_at!(R.parent, from_parts(S, j -> ifelse(j == part, convert(T, x), old[j])), k, rest...)
end

at(R::JoinedElements{T}, i, rest...) where {T} =
    from_parts(T, j -> at(R.parent, (i - 1) * part_count(T) + j, rest...))

function set_at!(R::JoinedElements{T}, x, i, rest...) where {T}
    for (j, part) in enumerate(parts_of(convert(T, x)))
        set_at!(R.parent, part, (i - 1) * part_count(T) + j, rest...)
    end
end

function reinterpret(::Type{T}, A::AbstractArray{S,N}) where {T,S,N}
    T === S && return A
    N > 0 && size(A, 1) * byte_count(S) % byte_count(T) == 0 ||
        argument_error("cannot reinterpret ", size(A, 1), " elements of ", S, " as ", T)
    given = S <: Primitive ? A : SplitElements{common_part(S),N,typeof(A)}(A)
    numbers = common_part(T) === eltype(given) ? given : reinterpret(common_part(T), given)
    return T <: Primitive ? numbers : JoinedElements{T,N,typeof(numbers)}(numbers)
end

# The first dimension is gained or lost.
function reinterpret(::typeof(reshape), ::Type{T}, A::AbstractArray{S}) where {T,S}
    from, to = byte_count(S), byte_count(T)
    from == to && return reinterpret(T, A)
    from % to == 0 && return reshape(reinterpret(T, vec(A)), from ÷ to, size(A)...)
    size(A, 1) * from == to ||
        argument_error("a ", T, " is not as wide as ", size(A, 1), " elements of ", S)
    return reshape(reinterpret(T, vec(A)), tail(size(A)))
end

function reinterpret(::Type{T}, x::Union{Number,Tuple}) where {T}
    S = typeof(x)
    byte_count(T) == byte_count(S) || argument_error(S, " and ", T, " differ in width")
    return at(reinterpret(T, [x]), 1)
end

reinterpret(::Type{Unsigned}, x::HardwareFloat) = reinterpret(unsigned(typeof(x)), x)
reinterpret(::Type{Signed}, x::HardwareFloat) = signed_bits(x)
