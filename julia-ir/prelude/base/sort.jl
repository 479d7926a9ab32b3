# Sorting, searching what is sorted, and permutations. Every sort is stable.

# Accepted as `alg`, which cannot change the answer of a stable sort.
struct SortingAlgorithm end
const InsertionSort = SortingAlgorithm()
const MergeSort = SortingAlgorithm()
const QuickSort = SortingAlgorithm()
const DEFAULT_STABLE = SortingAlgorithm()
const DEFAULT_UNSTABLE = SortingAlgorithm()
PartialQuickSort(ranks::Ranks) = SortingAlgorithm()

const Sort = Base

# An integer that is ordered as `isless` orders `x`.
order_key(x::BitInteger) = x
order_key(x::Bool) = Core.convert(Int8, x)

function order_key(x::HardwareFloat)
    bits = signed_bits(x)
    return ifelse(isnan(x), typemax(bits), ifelse(signbit(x), xor(bits, typemax(bits)), bits))
end

has_order_key(T) = is_primitive(T) || T <: Tuple && all_of(has_order_key, fieldtypes(T))

# Whether `a` must come before `b`.
function precedes(; lt=isless, by=identity, rev=false, order=Forward)
    is_less, is_reversed = without_order(lt, rev, order)
    return (a, b) -> is_reversed ? is_less(by(b), by(a)) : is_less(by(a), by(b))
end

along(A, order, dimension) = rearranged(size(A), A) do position...
    at(A, replaced_at(position, dimension, at(order, position...))...)
end

function order_by_keys(keys::Array{<:Primitive}, dimension, rev)
    directed(x) = (key = order_key(x); ifelse(rev, ~key, key))
    return Core.sort_permutation(map(directed, keys), dimension - 1)
end

# The later fields first, so that the earlier ones prevail.
function order_by_keys(keys::Array{<:Tuple}, dimension, rev)
    fieldcount(eltype(keys)) == 1 && return order_by_keys(map(first, keys), dimension, rev)
    minor = order_by_keys(map(tail, keys), dimension, rev)
    major = order_by_keys(along(map(first, keys), minor, dimension), dimension, rev)
    return along(minor, major, dimension)
end

# Seven bytes after the first `skipped`, and then how many of eight there are.
function text_key(text, skipped)
    bytes, key = utf8(text), UInt(0)
    count = min(length(bytes) - skipped, 8)
    for k in 1:min(count, 7)
        key |= UInt(at(bytes, skipped + k)) << (64 - 8k)
    end
    return key | count % UInt
end

# By their first bytes, and then each run of ties by its next bytes.
function order_of_texts(texts, rev)
    order, pending = collect(axis(length(texts))), [(0, length(texts), 0)]
    while !isempty(pending)
        before, count, skipped = pop!(pending)
        places = tabulate(k -> at(order, before + k), (count,))
        keys = map(place -> text_key(at(texts, place), skipped), places)
        ranks, start = order_by_keys(keys, 1, rev), 0
        for k in 1:count
            key = at(keys, at(ranks, k))
            set_at!(order, at(places, at(ranks, k)), before + k)
            k < count && at(keys, at(ranks, k + 1)) == key && continue
            k > start + 1 && key & 0xff == 8 && push!(pending, (before + start, k - start, skipped + 7))
            start = k
        end
    end
    return order
end

const INSERTED_RUN = 8

# A merge sort of the positions `1:count`, from short runs upwards.
function order_by_merging(is_before, count)
    order, merged, width = zeros(Int, count), zeros(Int, count), INSERTED_RUN
    for next in 1:count
        place, start = next, next - (next - 1) % INSERTED_RUN
        while place > start && is_before(next, at(order, place - 1))
            set_at!(order, at(order, place - 1), place)
            place -= 1
        end
        set_at!(order, next, place)
    end
    while width < count
        for start in 1:2width:count
            merge_runs!(is_before, merged, order, start, min(start + width, count + 1),
                min(start + 2width, count + 1))
        end
        assign!(order, merged)
        width *= 2
    end
    return order
end

function merge_runs!(is_before, merged, order, start, middle, stop)
    left, right = start, middle
    while (left < middle) & (right < stop)
        a, b = at(order, left), at(order, right)
        takes_right = is_before(b, a)
        set_at!(merged, ifelse(takes_right, b, a), left + right - middle)
        left, right = left + !takes_right, right + takes_right
    end
    done, rest = left + right - middle, ifelse(left < middle, left, right)
    for k in done:stop-1
        set_at!(merged, at(order, rest + k - done), k)
    end
end

# The indices along `dimension` that sort each lane.
function sorting_order(A, dimension;
    lt=isless, by=identity, rev=false, order=Forward, alg=nothing, scratch=nothing)
    check_dimension(A, dimension)
    keys = dense(map(by, plain(A)))
    return order_by_comparison(keys, dimension, without_order(lt, rev, order)...)
end

function order_by_comparison(keys, dimension, lt, is_reversed)
    is_integer = eltype(keys) <: Integer
    if has_order_key(eltype(keys)) && (lt === isless || is_integer && (lt === (<) || lt === (>)))
        return order_by_keys(keys, dimension, is_reversed != (lt === (>)))
    end
    keys isa Vector{<:Union{String,SubString{String}}} && lt === isless && length(keys) > 32 &&
        return order_of_texts(keys, is_reversed)
    is_before, lanes = precedes(; lt, rev=is_reversed), as_lanes(keys, dimension)
    order = zeros(Int, size(lanes))
    for j in axes(lanes, 3), i in axes(lanes, 1)
        lane = order_by_merging(size(lanes, 2)) do a, b
            is_before(at(lanes, i, a, j), at(lanes, i, b, j))
        end
        assign!(subarray(order, (i, axes(lanes, 2), j)), lane)
    end
    return Core.reshape(order, size(keys))
end

sorted(A, dimension; keywords...) = along(A, sorting_order(A, dimension; keywords...), dimension)

function sorting_dimension(A, dims)
    ndims(A) == 1 && dims !== nothing && Core.refuse(
        "MethodError: a vector is sorted without `dims`", "leave the keyword out")
    return something(scan_dimension(A, dims), 1)
end

function sort(A::AbstractArray; dims=nothing, keywords...)
    dimension = sorting_dimension(A, dims)
    is_plain_range(A, keywords) && return ascends(A) ? A : reverse(A)
    return copy_with(wrap_like(sorted(plain(A), dimension; keywords...), A), A)
end

# A range stays one, unless it is sorted in some other way.
is_plain_range(A, keywords) = A isa AbstractRange && isempty(keywords)
ascends(r) = r isa AbstractUnitRange || length(r) <= 1 || step(r) >= 0

function sort(t::Tuple; keywords...)
    allequal(map(typeof, t)) || return no_method(sort, t)
    return isempty(t) ? t : Tuple(sort(collect(t); keywords...))
end

function sort!(A::AbstractArray; keywords...)
    A isa AbstractUnitRange && isempty(keywords) && return A
    A isa Vector && is_primitive(eltype(A)) && isempty(keywords) && Core.is_host() &&
        length(A) <= 32 && return insertion_sort!(A)
    return overwritten(A, sort(plain(A); keywords...))
end

function insertion_sort!(v)
    for next in 2:length(v)
        x, place = at(v, next), next
        while place > 1 && order_key(x) < order_key(at(v, place - 1))
            Core.write!(v, at(v, place - 1), place)
            place -= 1
        end
        Core.write!(v, x, place)
    end
    return v
end

function sortperm(A::AbstractArray; dims=nothing, keywords...)
    dimension = sorting_dimension(A, dims)
    if is_plain_range(A, keywords)
        A isa AbstractUnitRange && return eachindex(A)
        return from_length(ascends(A) ? 1 : length(A), ascends(A) ? 1 : -1, length(A))
    end
    order = sorting_order(A, dimension; keywords...)
    return ndims(A) == 1 ? order : along(LinearIndices(A), order, dimension)
end

function sortperm!(
    indices::AbstractArray{<:Integer}, A::AbstractArray; initialized=false, keywords...)
    haskey(keywords, :dims) == (ndims(A) > 1) ||
        argument_error("`sortperm!` takes `dims` for a matrix, and not for a vector")
    size(indices) == size(A) || argument_error(
        "the indices have size ", size(indices), ", but the array to sort has size ", size(A))
    return overwritten(indices, sortperm(A; keywords...))
end

const Ranks = Union{Integer,OrdinalRange}

partialsort(v::AbstractVector, k::Ranks; keywords...) =
    sort(v isa AbstractRange ? collect(v) : v; keywords...)[k]
partialsort!(v::AbstractVector, k::Ranks; keywords...) = maybeview(sort!(v; keywords...), k)
partialsortperm(v::AbstractVector, k::Ranks; keywords...) =
    dense(eltype(k), sortperm(v; keywords...))[k]
partialsortperm!(indices::AbstractVector{<:Integer}, v::AbstractVector, k::Ranks; keywords...) =
    maybeview(sortperm!(indices, v; keywords...), k)

function sortslices(A::AbstractArray; dims::Union{Integer,Tuple}, keywords...)
    chosen, slices = as_tuple(dims), eachslice(A; dims)
    order = sortperm(vec(slices); keywords...)
    function moved(position...)
        rank = to_linear(size(slices), picked(position, chosen))
        source = to_cartesian(size(slices), at(order, rank))
        placed(found, (d, i)) = replaced_at(found, d, i)
        return at(A, fold_tuple(placed, position, map(tuple, chosen, source))...)
    end
    return rewritten(rearranged(moved, size(A), A), A)
end

issorted(items, order::Ordering) = issorted(items; order)

function issorted(items; keywords...)
    is_plain_range(items, keywords) && eltype(items) <: Integer && return ascends(items)
    is_before = precedes(; keywords...)
    items isa Counted || return is_sorted_stepwise(is_before, items)
    v = vec(items isa Array ? items : collect(items))
    isempty(keywords) && eltype(v) <: Primitive && !Core.is_host() ||
        return is_sorted_stepwise(is_before, v)
    return !any(tabulate(k -> is_before(at(v, k + 1), at(v, k)), (max(length(v) - 1, 0),)))
end

# This stops at the first inversion, so a later element cannot throw.
function is_sorted_stepwise(is_before, items)
    next = iterate(items)
    next === nothing && return true
    previous = next[1]
    next = iterate(items, next[2])
    while next !== nothing
        is_before(next[1], previous) && return false
        previous = next[1]
        next = iterate(items, next[2])
    end
    return true
end

# Vectors are ordered by their first difference.
function cmp(a::AbstractVector, b::AbstractVector)
    for k in 1:min(length(a), length(b))
        x, y = at(a, k), at(b, k)
        isequal(x, y) || return isless(x, y) ? -1 : 1
    end
    return cmp(length(a), length(b))
end

isless(a::AbstractVector, b::AbstractVector) = cmp(a, b) < 0

# How many elements satisfy `f`, given that those which do come first, and that there are `low` to
# `high` of them. Where there are two middles, `leans_up` picks the one that Julia looks at.
function count_leading(f, v, low, high, leans_up)
    while low < high
        middle = (low + high + 1 + leans_up) >>> 1
        low, high = f(at(v, middle)) ? (middle, high) : (low, middle - 1)
    end
    return low
end

count_before(is_before, v, x, low, high) = count_leading(Fix2(is_before, x), v, low, high, true)
count_up_to(is_before, v, x, low, high) = count_leading(!Fix1(is_before, x), v, low, high, false)

searchsortedfirst(v::AbstractVector, x; keywords...) =
    count_before(precedes(; keywords...), v, x, 0, length(v)) + 1
searchsortedlast(v::AbstractVector, x; keywords...) =
    count_up_to(precedes(; keywords...), v, x, 0, length(v))
searchsorted(r::AbstractRange, x; keywords...) =
    searchsortedfirst(r, x; keywords...):searchsortedlast(r, x; keywords...)

# One search until an equal element turns up, and then one on each side of it.
function searchsorted(v::AbstractVector, x; keywords...)
    is_before, low, high, found = precedes(; keywords...), 0, length(v), 0
    while (low < high) & (found == 0)
        middle = (low + high + 1) >>> 1
        y = at(v, middle)
        low, high, found = is_before(y, x) ? (middle, high, 0) :
                           is_before(x, y) ? (low, middle - 1, 0) : (low, high, middle)
    end
    start = count_before(is_before, v, x, low, max(found, low)) + 1
    return start:count_up_to(is_before, v, x, max(found - 1, low), high)
end

insorted(x, v::AbstractVector; keywords...) =
    is_plain_range(v, keywords) ? x in v : !isempty(searchsorted(v, x; keywords...))

# Julia finds a place inside a range of integers by rounding, which loses the sign of a zero.
function searchsortedlast(r::AbstractRange{<:Integer}, x::AbstractFloat; keywords...)
    is_inside = isempty(keywords) && iszero(x) && first(r) < 0 < last(r)
    return count_up_to(precedes(; keywords...), r, ifelse(is_inside, zero(x), x), 0, length(r))
end

# Permutations.

not_a_permutation() = argument_error("a permutation holds each of 1 to its length once")

isperm(t::Tuple) = all_of(in(t), ntuple(identity, length(t)))
isperm(v::AbstractVector) = all_pairs(==, sort(plain(v)), axis(length(v)))
isperm(items) = isperm(vec(collect(items)))

function invperm(t::Tuple)
    isperm(t) || not_a_permutation()
    places = ntuple(identity, length(t))
    return map(x -> fold_tuple((found, k) -> ifelse(t[k] == x, k, found), 0, places), places)
end

function invperm(v::AbstractVector)
    order = dense(sortperm(v))
    all_pairs(==, along(v, order, 1), axis(length(v))) || not_a_permutation()
    return copy_with(dense(eltype(v), order), v)
end

permute!(v::AbstractVector, order::AbstractVector) = (v .= plain(v)[order])
invpermute!(v::AbstractVector, order::AbstractVector) = (v[order] = collect(v); v)
