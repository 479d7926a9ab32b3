# How far apart an array's elements are in Julia's storage.

packed_strides(first, sizes) = isempty(sizes) ? () : cumprod((first, front(sizes)...))

strides(A::Array) = packed_strides(1, size(A))
strides(A::PermutedDimsArray{T,N,order}) where {T,N,order} = picked(strides(A.parent), order)

function strides(V::SubArray)
    V.indices isa Tuple{Vararg{Union{Int,AbstractRange}}} || unevenly_spaced(V)
    kept(found, (i, stride)) = i isa Int ? found : (found..., stride * Int(step(i)))
    return fold_tuple(kept, (), map(tuple, V.indices, strides(V.parent)))
end

function strides(A::Union{Adjoint{<:Real},Transpose})
    own = strides(A.parent)
    return length(own) == 1 ? (length(A) * own[1], own[1]) : reverse(own)
end

function strides(R::Union{ReshapedArray,ReinterpretArray})
    own = strides(R.parent)
    R isa ReinterpretArray && sizeof(eltype(R)) == sizeof(eltype(R.parent)) && return own
    isempty(own) && return packed_strides(1, size(R))
    own == packed_strides(own[1], size(R.parent)) && (R isa ReshapedArray || own[1] == 1) ||
        unevenly_spaced(R)
    return packed_strides(own[1], size(R))
end

unevenly_spaced(A) = argument_error("the elements of this ", typeof(A), " are not evenly spaced")

# Past the last dimension any number would do, and these are Julia's.
function stride(A::AbstractArray, dimension::Integer)
    own = strides(A)
    dimension <= ndims(A) && return own[dimension]
    ndims(A) == 0 && return 1
    A isa Array && return length(A)
    A isa SubArray && return last(own) * last(size(A))
    return sum(size(A) .* own)
end
