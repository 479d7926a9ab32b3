# The user's own array types, which define `size`, `getindex` and perhaps `setindex!` and `similar`.

const Wrapper = Union{SubArray,ReshapedArray,Turned,PermutedDimsArray,ReinterpretArray,
    SplitElements,JoinedElements}

innermost(A) = A isa Wrapper ? innermost(A.parent) : A
is_own(A) = A isa AbstractArray && !(A isa Array) && Core.calls_user_method(size, A)

# The same elements, in an array whose copies and maps are the library's.
plain(A) = is_own(innermost(A)) ? dense(A) : A

function own_indices(A, indices)
    check_axes(A)
    return IndexStyle(A) isa IndexLinear ? (to_linear(size(A), indices),) : indices
end

starts_at_one(r) = r isa OneTo || (Core.is_constant(first(r)) && first(r) == 1)
check_axes(A) = A isa Array || all_of(starts_at_one, axes(A)) ||
    unsupported("an array whose `axes` do not start at 1", "shift the index where it is used")

at(A::AbstractArray, indices...) = A[own_indices(A, indices)...]
set_at!(A::AbstractArray, x, indices...) = setindex!(A, x, own_indices(A, indices)...)

function assign!(A::AbstractArray, values)
    source = collect(values)
    assign_in_order!((position...) -> at(source, position...), A)
end

# Each element is stored before the next is computed.
function assign_in_order!(f, A)
    for index in CartesianIndices(A)
        set_at!(A, f(index.I...), index.I...)
    end
end

has_own_bounds(A, indices) = is_own(A) &&
    (Core.calls_user_method(checkbounds, A, indices...) ||
     Core.calls_user_method(checkbounds, Bool, A, indices...))

has_own_similar(A, T, sizes) = is_own(innermost(A)) &&
    Core.calls_user_method(similar, innermost(A), T, sizes)

filled_with(destination, values) = (assign!(destination, values); destination)

# `values`, where Julia would have put them in `similar(A, T, sizes)`.
function similar_with(values, A)
    A isa Array && return values
    has_own_similar(A, eltype(values), size(values)) || return values
    return filled_with(similar(A, eltype(values), size(values)), values)
end

# Likewise for `similar(A, T)`, and for `similar(A)`.
converted_with(values, A) = is_own(A) && Core.calls_user_method(similar, A, eltype(values)) ?
    filled_with(similar(A, eltype(values)), values) : similar_with(values, A)
copy_with(values, A) = is_own(A) && Core.calls_user_method(similar, A) ?
    filled_with(similar(A), values) : converted_with(values, A)

# For the functions that Julia writes element by element, which a structured matrix may not allow.
rewritten(values, A) = copy_with(values, A)
reconverted(values, A) = converted_with(values, A)
