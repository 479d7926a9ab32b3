# Whether arrays have elements in common.
#
# Graph building nearly always knows the answer, so a branch on it costs nothing at run time.

# False only if no write to one of them can show in the other.
might_alias(A, B) = Core.shares(A, B)

function might_alias(A::SubArray, B::SubArray)
    Core.shares(A, B) || return false
    A.parent isa Array && typeof(A.parent) === typeof(B.parent) || return true
    length(A.indices) == length(B.indices) == ndims(A.parent) || return true
    is_same_array(A.parent, B.parent) || return true
    return fold_tuple(&, true, map(might_meet, A.indices, B.indices))
end

# Whether two indices along one dimension may pick the same position.
might_meet(i, j) = true
might_meet(i::Int, j::Int) = i == j
might_meet(i::Int, r::OrdinalRange) = i in r
might_meet(r::OrdinalRange, i::Int) = i in r

function might_meet(a::OrdinalRange, b::OrdinalRange)
    (a_low, a_high), (b_low, b_high) = minmax(first(a), last(a)), minmax(first(b), last(b))
    stride = Int(step(a))
    interleave = (abs(stride) == abs(step(b))) & !iszero((Int(a_low) - Int(b_low)) % stride)
    return !isempty(a) & !isempty(b) & (a_low <= b_high) & (b_low <= a_high) & !interleave
end

# True only if each element of one is the element at the same position in the other.
is_same_array(A, B) = false
is_same_array(A::Array, B::Array) = Core.shares(A, B) && size(A) === size(B)

function is_same_array(A::SubArray, B::SubArray)
    are_ranges(indices) = all_of(i -> i isa Union{Int,OrdinalRange}, indices)
    return are_ranges(A.indices) && A.indices === B.indices && is_same_array(A.parent, B.parent)
end

# Whether a write to one element may change another.
may_repeat(A) = A isa SubArray && !all_of(i -> i isa Union{Int,AbstractRange}, A.indices)
has_linked_elements(A) = A isa Wrapper ? may_repeat(A) || has_linked_elements(A.parent) : is_own(A)

# Julia copies a source that overlaps its destination, but does not look inside the user's types.
function has_hidden_overlap(source, destination)
    from, to = innermost(source), innermost(destination)
    is_own(from) || is_own(to) || return false
    return (typeof(from) !== typeof(to) || is_own(source) && is_own(destination)) &&
           Core.shares(source, destination)
end

# Copies as many elements as `source` has, given that `destination` has as many.
function copy_elements!(destination, source)
    sizes = size(destination)
    has_hidden_overlap(source, destination) ||
        return assign!(destination, reshaped(dense(source), sizes))
    assign_in_order!((position...) -> nth(source, to_linear(sizes, position)), destination)
end
