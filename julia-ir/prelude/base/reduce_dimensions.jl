# Reductions along dimensions. A *lane* is the elements that go into one element of the result.

function reduced_dimensions(A, dims)
    all(d -> d isa Integer && d >= 1, dims) ||
        argument_error("cannot reduce along `dims` = ", dims, ": dimensions count from 1")
    return ntuple(d -> d in dims, ndims(A))
end

reduced_sizes(A, is_reduced) = map((size, reduced) -> ifelse(reduced, 1, size), size(A), is_reduced)
has_empty_lanes(A, is_reduced) =
    !all_of(identity, map((size, reduced) -> !reduced | (size > 0), size(A), is_reduced))

function reduce_along(f, op, A::AbstractArray, dims, init)
    has_mixed_numbers(A) && f === identity && return reduce_along(f, op, narrowed(A), dims, init)
    is_reduced = reduced_dimensions(A, dims)
    start = init isa NoValue ? lane_start(f, op, A, is_reduced) : init
    return similar_with(reduce_lanes(f, op, A, is_reduced, start), A)
end

# What a lane starts from without an `init`. Julia finds that out by calling `f`, which may throw or
# have effects. Otherwise these calls are dead code.
lane_start(f, op, A, is_reduced) = Core.refuse(
    "MethodError: this reduction along dimensions has no value to start from", "give it an `init`")
lane_start(f, ::typeof(&), A, is_reduced) = true
lane_start(f, ::typeof(|), A, is_reduced) = false

function lane_start(f, op::Union{Addition,Multiplication}, A, is_reduced)
    eltype(A) <: Number || return NoValue()
    neutral = op isa Addition ? zero : one
    sample = f(neutral(eltype(A)))
    return sample isa Number ? op(neutral(sample), neutral(sample)) : NoValue()
end

function lane_start(f, op::Union{typeof(max),typeof(min)}, A, is_reduced)
    f === identity || is_magnitude(f) || visit_lane_starts(f, A, is_reduced)
    return NoValue()
end

function visit_lane_starts(f, A, is_reduced)
    has_empty_lanes(A, is_reduced) && empty_error()
    tabulate((position...) -> (f(at(A, position...)); true), reduced_sizes(A, is_reduced))
end

function reduce_lanes(f, op, A, is_reduced, init)
    T = Core.result_type(k -> f(nth(A, k)), 1)
    if !suits_kernel(op, T, init)
        # `f` meets the elements in the order of their storage.
        f !== identity && T <: Number && isconcretetype(T) &&
            return fold_lanes(identity, op, dense(collect(Generator(f, A))), is_reduced, init)
        return fold_lanes(f, op, A, is_reduced, init)
    end
    totals = run_kernel(op, summands(f, op, A, init), is_reduced)
    init isa NoValue || return map(total -> oftype(init, op(init, total)), totals)
    (op === max || op === min) && has_empty_lanes(A, is_reduced) || return totals
    return op === max && is_magnitude(f) ? zero(totals) : empty_error()
end

function fold_lanes(f, op, A, is_reduced, init)
    inner = map((size, reduced) -> ifelse(reduced, size, 1), size(A), is_reduced)
    return tabulate(reduced_sizes(A, is_reduced)) do position...
        lane = Generator(CartesianIndices(inner)) do offset
            f(at(A, map(ifelse, is_reduced, offset.I, position)...))
        end
        init isa NoValue || return oftype(init, foldl(op, lane; init))
        isempty(lane) ? reduce_empty(op, Core.result_type(first, lane)) : foldl(op, lane)
    end
end

# The dimensions of `A` in which `destination` has size 1.
function dimensions_lost_to(destination, A)
    fits(d) = (size(destination, d) == 1) | (size(destination, d) == size(A, d))
    ndims(destination) <= ndims(A) && all_of(fits, ntuple(identity, ndims(A))) ||
        dimension_mismatch("the size ", size(A), " does not reduce to ", size(destination))
    return ntuple(d -> size(destination, d) == 1, ndims(A))
end

# Unless `init`, the destination keeps what it held.
function reduce_into!(f, op, destination, A; init::Bool=true)
    is_reduced = dimensions_lost_to(destination, A)
    init && restart!(f, op, destination, A, is_reduced)
    if might_alias(destination, A) || Core.shares(f, destination)
        reduce_in_order!(f, op, reshaped(destination, reduced_sizes(A, is_reduced)), A, is_reduced)
    elseif !isempty(A)
        widened(x) = (y = f(x); convert(promote_type(typeof(y), eltype(destination)), y))
        totals = reshaped(reduce_lanes(widened, op, A, is_reduced, NoValue()), size(destination))
        assign!(destination, map(op, dense(destination), totals))
    end
    return destination
end

restart!(f, op::Union{Addition,Multiplication}, destination, A, is_reduced) =
    fill!(destination, (op isa Addition ? zero : one)(eltype(destination)))
restart!(f, op::Union{typeof(&),typeof(|)}, destination, A, is_reduced) =
    fill!(destination, op === (&))

function restart!(f, op, destination, A, is_reduced)
    has_empty_lanes(A, is_reduced) && empty_error()
    starts = tabulate((position...) -> f(at(A, position...)), reduced_sizes(A, is_reduced))
    assign!(destination, reshaped(starts, size(destination)))
end

# As Julia stores its totals: after each column that it reduces, and otherwise after each element.
function reduce_in_order!(f, op, totals, A, is_reduced)
    ndims(A) == 0 && return set_at!(totals, op(at(totals), f(at(A))))
    for column in CartesianIndices(tail(size(A)))
        place = map((reduced, k) -> ifelse(reduced, 1, k), tail(is_reduced), column.I)
        step(total, i) = op(total, f(at(A, i, column.I...)))
        if is_reduced[1]
            set_at!(totals, fold(step, at(totals, 1, place...), axes(A, 1)), 1, place...)
        else
            for i in axes(A, 1)
                set_at!(totals, step(at(totals, i, place...), i), i, place...)
            end
        end
    end
end

sum!(destination, A; keywords...) = sum!(identity, destination, A; keywords...)
prod!(destination, A; keywords...) = prod!(identity, destination, A; keywords...)
maximum!(destination, A; keywords...) = maximum!(identity, destination, A; keywords...)
minimum!(destination, A; keywords...) = minimum!(identity, destination, A; keywords...)
count!(destination, A; keywords...) = count!(identity, destination, A; keywords...)
any!(destination, A; keywords...) = any!(identity, destination, A; keywords...)
all!(destination, A; keywords...) = all!(identity, destination, A; keywords...)
sum!(f, destination, A; keywords...) = reduce_into!(f, add_sum, destination, A; keywords...)
prod!(f, destination, A; keywords...) = reduce_into!(f, mul_prod, destination, A; keywords...)
maximum!(f, destination, A; keywords...) = reduce_into!(f, max, destination, A; keywords...)
minimum!(f, destination, A; keywords...) = reduce_into!(f, min, destination, A; keywords...)
count!(f, destination, A; keywords...) = sum!(x -> f(x)::Bool, destination, A; keywords...)
any!(f, destination, A; keywords...) = reduce_into!(f, |, destination, A; keywords...)
all!(f, destination, A; keywords...) = reduce_into!(f, &, destination, A; keywords...)
