# Every name that Statistics exports in Julia 1.12. One without a definition is "not supported".

export cor, cov, mean, mean!, median, median!, middle, quantile, quantile!, std, stdm, var,
    varm

mean(items; dims=:) = mean(identity, items; dims)
mean(r::OrdinalRange; dims=:) =
    !(dims isa Colon) ? mean(identity, r; dims) : isempty(r) ? NaN : middle(first(r), last(r))

function mean(f, items; dims=:)
    # Dividing first makes the terms floats, whose sum cannot wrap round.
    term(x) = f(x) / 1
    if items isa AbstractArray
        count = lane_length(items, dims)
        f in (identity, abs, abs2) && return sum(map(term, items); dims) / count
        # Julia calls it once more, to find the type of the sum.
        isempty(items) || f(first(items))
        return sum(term, items; dims) / count
    end
    is_indexed(items) && return sum(term, items) / length(items)
    items isa SkipMissing && return mean(f, collect(items))
    total, seen = mapfoldl(x -> (term(x), 1), (a, b) -> (a[1] + b[1], a[2] + 1), items)
    return total / seen
end

Base.accepts_literal(::Union{typeof(mean),typeof(var),typeof(std),typeof(median)}, place) =
    place === :dims

lane_length(A, dims) = dims isa Colon ? length(A) :
    product_of(map((size, reduced) -> reduced ? size : 1, size(A), reduced_dimensions(A, dims)))

mean!(destination::AbstractArray, A::AbstractArray) =
    overwritten(destination, sum!(float(destination), A) / (length(A) ÷ length(destination)))

as_array(items) = items isa AbstractArray ? items : collect(items)

function var(items; corrected::Bool=true, mean=nothing, dims=:)
    A = as_array(items)
    return varm(A, mean === nothing ? Statistics.mean(A; dims) : mean; corrected, dims)
end

function varm(items, centre; corrected::Bool=true, dims=:)
    A = as_array(items)
    count = max(lane_length(A, dims) - corrected, 0)
    dims isa Colon && return reduce(+, map(x -> abs2.(x - centre), A)) / count
    T = typeof(abs2(zero(eltype(A))) / 2)
    sizes = map((size, reduced) -> reduced ? 1 : size, size(A), reduced_dimensions(A, dims))
    centre isa AbstractArray && check_same_size(centre, CartesianIndices(sizes))
    centres = centre isa AbstractArray ? Core.reshape(dense(centre), sizes) : centre
    return sum(((x, m) -> convert(T, abs2(x - m))).(A, centres); dims) / count
end

std(items; keywords...) = sqrt.(var(items; keywords...))
stdm(items, centre; keywords...) = sqrt.(varm(items, centre; keywords...))

# Covariance and correlation.

# One centred variable in each column.
function centred(A::AbstractVecOrMat, dims)
    columns = ndims(A) == 1 ? reshape(A, :, 1) : dims == 1 ? A : transpose(A)
    return columns .- mean(columns; dims=1)
end

products(X, Y) = transpose(X) * conj(Y)
no_observations() = argument_error("there are no observations to relate")
scalar_for_vectors(C, X, Y) = ndims(X) == 1 && ndims(Y) == 1 ? at(C, 1, 1) : C

cov(x::AbstractVector{<:Number}; corrected::Bool=true) =
    sum(abs2, x .- mean(x)) / (length(x) - corrected)
cov(X::AbstractMatrix; keywords...) = cov(X, X; keywords...)
cov(observations::AbstractVector{<:AbstractVector}; corrected::Bool=true) =
    cov(stack(observations); dims=2, corrected)

function cov(X::AbstractVecOrMat, Y::AbstractVecOrMat; dims::Int=1, corrected::Bool=true)
    left, right = centred(X, dims), centred(Y, dims)
    ndims(X) == ndims(Y) == 1 && isempty(X) && X !== Y && no_observations()
    return scalar_for_vectors(products(left, right) / (size(left, 1) - corrected), X, Y)
end

cor(x::AbstractVector{<:Number}) = one(float(eltype(x)))

cor(X::AbstractMatrix; dims::Int=1) = (A = dense(X); cor(A, A; dims))

function cor(X::AbstractVecOrMat, Y::AbstractVecOrMat; dims::Int=1)
    left, right = centred(X, dims), centred(Y, dims)
    isempty(left) && ndims(X) == ndims(Y) == 1 && X !== Y && no_observations()
    spread(A) = sqrt.(vec(sum(abs2, A; dims=1)))
    C = products(left, right) ./ spread(left) ./ transpose(spread(right))
    # A variable agrees with itself, even a constant one.
    is_same = X === Y
    entry(i, j) = (c = at(C, i, j); is_same & (i == j) ? one(c) : c isa Real ? clamp(c, -1, 1) : c)
    return scalar_for_vectors(tabulate(entry, size(C)), X, Y)
end

# Order statistics.

middle(x::Number) = x / 1
middle(x::Number, y::Number) = x / 2 + y / 2
middle(A::AbstractArray) = middle(extrema(A)...)

median(items; dims=:) = dims isa Colon ? median_of(vec(collect(items))) : medians(items, dims)
median!(v::AbstractArray) = median_of(sort!(vec(v)))
medians(A, dims) = mapslices(median_of ∘ vec, A; dims)

function median_of(v)
    isempty(v) && argument_error("`median` was given no values")
    sorted, count = sort(v), length(v)
    low, high = at(sorted, (count + 1) ÷ 2), at(sorted, count ÷ 2 + 1)
    largest = at(sorted, count)
    largest isa Missing && return missing
    return isnan(largest) ? middle(largest) : isodd(count) ? middle(low) : middle(low, high)
end

quantile!(v::AbstractVector, p; sorted::Bool=false, keywords...) =
    quantile(sorted ? v : sort!(v), p; sorted=true, keywords...)
quantile!(destination::AbstractArray, v::AbstractVector, p::AbstractArray; keywords...) =
    overwritten(destination, quantile!(v, p; keywords...))

function quantile(items, p; sorted::Bool=false, alpha::Real=1.0, beta::Real=alpha)
    v = vec(collect(items))
    isempty(v) && argument_error("`quantile` was given no values")
    ordered = sorted ? v : sort(v)
    may_be_missing(eltype(v)) && return quantile(map(known_for_rank, v), p; sorted, alpha, beta)
    any(isnan.(v)) && argument_error("`quantile` cannot rank a NaN")
    (0 <= alpha <= 1) & (0 <= beta <= 1) || argument_error("`alpha` and `beta` lie from 0 to 1")
    return map(share -> interpolated(ordered, share, alpha, beta), p)
end

known_for_rank(x) = x isa Missing ? argument_error("`quantile` cannot rank `missing`") : x

function interpolated(sorted, share, alpha, beta)
    0 <= share <= 1 || argument_error("a probability lies from 0 to 1, unlike ", share)
    count = length(sorted)
    place = count * share + oftype(share, alpha + share * (1 - alpha - beta))
    k = clamp(place isa Exact ? trunc(Int, place) : unsafe_trunc(Int, place), 1, max(count - 1, 1))
    weight = clamp(place - k, 0, 1)
    low, high = at(sorted, k), at(sorted, min(k + 1, count))
    is_level = low == high && isfinite(low)
    return is_level ? low + weight * (high - low) : (1 - weight) * low + weight * high
end
