# Running totals and differences.

cumsum(items; dims=nothing) = accumulate(add_sum, items; dims=scan_dimension(items, dims))
cumprod(items; dims=nothing) = accumulate(mul_prod, items; dims=scan_dimension(items, dims))
cumsum!(destination, A; dims=nothing) =
    accumulate!(add_sum, destination, A; dims=something(scan_dimension(A, dims), 1))
cumprod!(destination, A; dims=nothing) =
    accumulate!(mul_prod, destination, A; dims=something(scan_dimension(A, dims), 1))

function scan_dimension(A, dims)
    dims === nothing && A isa AbstractArray && ndims(A) != 1 && Core.refuse(
        "UndefKeywordError: the keyword `dims` needs a value", "say along which: `dims=1`")
    return dims
end

scan_start(op, init, x) = init isa NoValue ? reduce_first(op, x) : op(init, x)

function accumulate(op, t::Tuple; dims::Nothing=nothing, init=NoValue())
    isempty(t) && return ()
    start = (scan_start(op, init, t[1]),)
    return fold_tuple((totals, x) -> (totals..., op(last(totals), x)), start, tail(t))
end

function accumulate(op, items; dims=nothing, init=NoValue())
    A = items isa AbstractArray ? dense(items) : collect(items)
    dims === nothing && ndims(A) != 1 && return Core.reshape(scan_vector(op, vec(A), init), size(A))
    totals = scan(op, A, something(dims, 1), init, scan_type(op, A, init))
    return items isa AbstractArray ? reconverted(totals, items) : totals
end

function accumulate!(op, destination, A; dims=nothing, init=NoValue())
    dims === nothing && ndims(A) != 1 && argument_error("`accumulate!` needs `dims` for a matrix")
    dimension = something(dims, 1)
    dims === nothing && isempty(A) && return destination
    size(destination) == size(A) || dimension_mismatch(
        "the destination has size ", size(destination), ", but the source has size ", size(A))
    if might_alias(destination, A) && !is_same_array(destination, A) && 1 <= dimension <= ndims(A)
        scan_in_order!(op, destination, A, dimension, init)
    else
        assign!(destination, scan(op, dense(A), dimension, init, eltype(destination)))
    end
    return destination
end

# The totals as an array of `S`. Along the first dimension Julia keeps a total in its own type, and
# along the others it reads the last one back from that array.
function scan(op, A::Array, dimension, init, S)
    dimension >= 1 || argument_error("an array has no dimension ", dimension)
    dimension > ndims(A) && return Core.copy(dense(S, A))
    ndims(A) == 1 && return dense(S, scan_vector(op, A, init))
    lanes, T = as_lanes(A, dimension), scan_type(op, A, init)
    totals(carried) = Core.reshape(dense(S, scan_lanes(op, lanes, init, carried)), size(A))
    return S === T || dimension == 1 ? totals(T) : totals(S)
end

function scan_in_order!(op, destination, A, dimension, init)
    sizes = lane_sizes(A, dimension)
    source, totals = reshaped(A, sizes), reshaped(destination, sizes)
    isempty(A) && return
    if dimension == 1
        for j in 1:sizes[3]
            store(total, k) = (set_at!(totals, total, 1, k, j); total)
            start = store(scan_start(op, init, at(source, 1, 1, j)), 1)
            fold((total, k) -> store(op(total, at(source, 1, k, j)), k), start, 2:sizes[2])
        end
    else
        for j in 1:sizes[3], i in 1:sizes[1]
            set_at!(totals, scan_start(op, init, at(source, i, 1, j)), i, 1, j)
        end
        for j in 1:sizes[3], k in 2:sizes[2], i in 1:sizes[1]
            set_at!(totals, op(at(totals, i, k - 1, j), at(source, i, k, j)), i, k, j)
        end
    end
end

# Three dimensions: all before `dimension`, that one, and all after it.
function lane_sizes(A, dimension)
    extent(is_counted) = product_of(ntuple(d -> is_counted(d) ? size(A, d) : 1, ndims(A)))
    return (extent(<(dimension)), size(A, dimension), extent(>(dimension)))
end

as_lanes(A, dimension) = Core.reshape(dense(A), lane_sizes(A, dimension))

scan_type(op, A, init) = Core.result_type(x -> op(scan_start(op, init, x), x), nth(A, 1))

# The type in which XLA can form the totals, when each is carried on as a `T`, or else `nothing`.
function window_type(op, A, init, T)
    is_primitive(eltype(A)) && is_primitive(T) && init isa Union{NoValue,Primitive} &&
        op isa Union{Addition,typeof(max),typeof(min)} || return nothing
    W = Core.result_type(op, zero(T), zero(eltype(A)))
    starts_alike = init isa NoValue || Core.result_type(op, init, zero(eltype(A))) === W
    return W !== Bool && starts_alike ? W : nothing
end

function scan_by_windows(op, A, dimension, init, T)
    count = size(A, dimension)
    isempty(A) && return zeros(T, size(A))
    window(d) = d == dimension ? (count, 1, count - 1, 0) : (1, 1, 0, 0)
    windows = fold_tuple((all, d) -> (all..., window(d)...), (), ntuple(identity, ndims(A)))
    terms = map(x -> x isa BitInteger && T <: BitInteger ? x % T : convert(T, x), A)
    totals = Core.reshape(Core.reduce_window(kernel(op, T), terms, windows...), size(A))
    return init isa NoValue ? totals : map(total -> op(init, total), totals)
end

# Full of the first totals, since an element may have parts that its type cannot lay out.
function started_scan(op, A, dimension, init, T)
    starts = tabulate(replaced_at(size(A), dimension, min(size(A, dimension), 1))) do position...
        convert(T, scan_start(op, init, at(A, position...)))
    end
    return tabulate((position...) -> at(starts, replaced_at(position, dimension, 1)...), size(A))
end

function scan_vector(op, v, init)
    T = scan_type(op, v, init)
    W = window_type(op, v, init, T)
    W === nothing || return scan_by_windows(op, v, 1, init, W)
    totals = started_scan(op, v, 1, init, T)
    isempty(v) && return totals
    total = at(totals, 1)
    for k in 2:length(v)
        total = op(total, at(v, k))
        set_at!(totals, total, k)
    end
    return totals
end

function scan_lanes(op, A, init, T)
    W = window_type(op, A, init, T)
    W === nothing || return scan_by_windows(op, A, 2, init, W)
    totals = started_scan(op, A, 2, init, T)
    before, count, after = size(A)
    for k in 2:count
        next = tabulate((i, j) -> op(at(totals, i, k - 1, j), at(A, i, k, j)), (before, after))
        assign!(subarray(totals, (axis(before), k, axis(after))), next)
    end
    return totals
end

function diff(A::AbstractArray; dims=nothing)
    dimension = something(scan_dimension(A, dims), 1)
    check_dimension(A, dimension)
    count = size(A, dimension) - 1
    return tabulate(replaced_at(size(A), dimension, max(count, 0))) do position...
        next = ntuple(d -> position[d] + (d == dimension), ndims(A))
        at(A, next...) - at(A, position...)
    end
end
