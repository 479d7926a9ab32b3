# Running totals and differences.

cumsum(items; dims=nothing) = accumulate(add_sum, items; dims=scan_dimension(items, dims))
cumprod(items; dims=nothing) = accumulate(mul_prod, items; dims=scan_dimension(items, dims))
cumsum!(destination, A; dims=nothing) = overwritten(destination, cumsum(A; dims))
cumprod!(destination, A; dims=nothing) = overwritten(destination, cumprod(A; dims))

accumulate!(op, destination, A; dims=nothing, keywords...) =
    overwritten(destination, accumulate(op, A; dims=scan_dimension(A, dims), keywords...))

function scan_dimension(A, dims)
    dims === nothing && A isa AbstractArray && ndims(A) != 1 && Core.refuse(
        "UndefKeywordError: the keyword `dims` needs a value", "say along which: `dims=1`")
    return dims
end

scan_start(op, init, x) = init isa NoValue ? reduce_first(op, x) : op(init, x)

function accumulate(op, t::Tuple; dims=nothing, init=NoValue())
    isempty(t) && return ()
    start = (scan_start(op, init, t[1]),)
    return fold_tuple((totals, x) -> (totals..., op(last(totals), x)), start, tail(t))
end

function accumulate(op, items; dims=nothing, init=NoValue())
    A = items isa AbstractArray ? dense(items) : collect(items)
    dims === nothing && return Core.reshape(scan_vector(op, vec(A), init), size(A))
    dims >= 1 || argument_error("dims must be a positive integer")
    ndims(A) == 1 && dims == 1 && return scan_vector(op, A, init)
    return Core.reshape(scan_lanes(op, as_lanes(A, dims), init), size(A))
end

# Three dimensions: all before `dimension`, that one, and all after it.
function as_lanes(A, dimension)
    extent(is_counted) = product_of(ntuple(d -> is_counted(d) ? size(A, d) : 1, ndims(A)))
    return Core.reshape(dense(A), (extent(<(dimension)), size(A, dimension), extent(>(dimension))))
end

scan_type(op, A, init) = Core.result_type(x -> op(scan_start(op, init, x), x), nth(A, 1))

function has_window_kernel(op, A, init)
    return eltype(A) <: Primitive && init isa Union{NoValue,Primitive} &&
           op isa Union{Addition,typeof(max),typeof(min)} && scan_type(op, A, init) !== Bool
end

function scan_by_windows(op, A, dimension, init)
    T, count = scan_type(op, A, init), size(A, dimension)
    isempty(A) && return zeros(T, size(A))
    window(d) = d == dimension ? (count, 1, count - 1, 0) : (1, 1, 0, 0)
    windows = fold_tuple((all, d) -> (all..., window(d)...), (), ntuple(identity, ndims(A)))
    totals = Core.reduce_window(kernel(op, T), dense(T, A), windows...)
    sized = Core.reshape(totals, size(A))
    return init isa NoValue ? sized : map(total -> op(init, total), sized)
end

# Full of the first totals, since an element may have parts that its type cannot lay out.
function started_scan(op, A, dimension, init)
    T = scan_type(op, A, init)
    start(position...) = scan_start(op, init, at(A, replaced_at(position, dimension, 1)...))
    return tabulate((position...) -> convert(T, start(position...)), size(A))
end

function scan_vector(op, v, init)
    has_window_kernel(op, v, init) && return scan_by_windows(op, v, 1, init)
    totals = started_scan(op, v, 1, init)
    isempty(v) && return totals
    total = at(totals, 1)
    for k in 2:length(v)
        total = op(total, at(v, k))
        set_at!(totals, total, k)
    end
    return totals
end

function scan_lanes(op, A, init)
    has_window_kernel(op, A, init) && return scan_by_windows(op, A, 2, init)
    totals = started_scan(op, A, 2, init)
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
