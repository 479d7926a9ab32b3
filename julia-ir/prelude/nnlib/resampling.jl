# Making images larger: upsampling and padding.

export pad_circular, pad_constant, pad_reflect, pad_repeat, pad_symmetric, pad_zeros, pixel_shuffle,
    upsample_bilinear, upsample_linear, upsample_nearest, upsample_trilinear

function upsample_nearest(x::AbstractArray; size::Tuple)
    own = ntuple(d -> Base.size(x, d), length(size))
    all_of(iszero, size .% own) ||
        argument_error("the size ", size, " is not a whole multiple of the image's, ", own)
    return upsample_nearest(x, size .÷ own)
end

function upsample_nearest(x::AbstractArray, scale::Tuple)
    return repeat(x; inner=ntuple(d -> get(scale, d, 1), ndims(x)))
end
upsample_nearest(x::AbstractArray, scale::Integer) =
    upsample_nearest(x, per_dimension(scale, ndims(x) - 2))

function pad_constant(x::AbstractArray, pad, value=0; dims=:)
    padded = dims isa Colon ? ntuple(identity, ndims(x)) : (dims...,)
    sides = per_side(pad, length(padded))
    side(d, offset) = sum(ntuple(k -> padded[k] == d ? sides[2k-1+offset] : 0, length(padded)))
    y = fill(convert(eltype(x), value), ntuple(d -> side(d, 0) + size(x, d) + side(d, 1), ndims(x)))
    y[ntuple(d -> axes(x, d) .+ side(d, 0), ndims(x))...] = x
    return y
end
pad_zeros(x::AbstractArray, pad; dims=:) = pad_constant(x, pad, 0; dims)

pad_repeat(x::AbstractArray, pad; dims=nothing) = padded_from((k, n) -> clamp(k, 1, n), x, pad, dims, nothing)
pad_circular(x::AbstractArray, pad; dims=nothing) = padded_from(mod1, x, pad, dims, 0)
pad_reflect(x::AbstractArray, pad; dims=nothing) =
    padded_from((k, n) -> k < 1 ? 2 - k : k > n ? 2n - k : k, x, pad, dims, 1)
pad_symmetric(x::AbstractArray, pad; dims=nothing) =
    padded_from((k, n) -> k < 1 ? 1 - k : k > n ? 2n + 1 - k : k, x, pad, dims, 0)

# `source(k, n)` brings an index into `1:n`. A side has to be `spare` shorter than the image.
function padded_from(source, x, pad, dims, spare)
    count = pad isa Tuple ? length(pad) ÷ 2 : ndims(x) - 2
    padded = dims === nothing ? ntuple(identity, count) : (dims...,)
    sides = per_side(pad, length(padded))
    side(d, offset) = sum(ntuple(k -> padded[k] == d ? sides[2k-1+offset] : 0, length(padded)))
    spare === nothing || all_of(d -> max(side(d, 0), side(d, 1)) <= size(x, d) - spare, padded) ||
        argument_error("an image of size ", size(x), " is too small to give the padding ", pad)
    return tabulate(ntuple(d -> side(d, 0) + size(x, d) + side(d, 1), ndims(x))) do place...
        at(x, ntuple(d -> d in padded ? source(place[d] - side(d, 0), size(x, d)) : place[d], ndims(x))...)
    end
end

function upsample_linear(x::AbstractArray, scale::Union{Real,Tuple}; align_corners::Bool=true)
    scales = scale isa Tuple ? scale : ntuple(Returns(scale), ndims(x) - 2)
    return upsample_linear(x; size=floor.(Int, scales .* spatial_sizes(Base.size(x))), align_corners)
end

function upsample_linear(x::AbstractArray; size::Union{Integer,Tuple}, align_corners::Bool=true)
    sizes = per_dimension(size, ndims(x) - 2)
    along(y, d) = interpolated(y, d, sizes[d], align_corners)
    y = fold_tuple(along, float(x), ntuple(identity, length(sizes)))
    return eltype(x) <: Integer ? round.(eltype(x), y) : y
end

upsample_bilinear(x::AbstractArray{<:Any,4}, scale...; keywords...) = upsample_linear(x, scale...; keywords...)
upsample_trilinear(x::AbstractArray{<:Any,5}, scale...; keywords...) = upsample_linear(x, scale...; keywords...)

function interpolated(x, d, count, aligns_corners)
    T, own = real(eltype(x)), size(x, d)
    step = aligns_corners ? T(own - 1) / max(count - 1, 1) : T(own) / count
    return tabulate(Base.setindex(size(x), count, d)) do place...
        k = place[d] - 1
        position = aligns_corners ? step * k : max(step * (k + T(0.5)) - T(0.5), 0)
        below = unsafe_trunc(Int, position)
        sample(j) = at(x, Base.setindex(place, min(j + 1, own), d)...)
        (1 - (position - below)) * sample(below) + (position - below) * sample(below + 1)
    end
end

function pixel_shuffle(x::AbstractArray, factor::Integer)
    rank, spatial = ndims(x) - 2, spatial_sizes(size(x))
    channels, left = divrem(size(x, rank + 1), factor^rank)
    left == 0 || argument_error(size(x, rank + 1), " channels do not fill blocks of ", factor^rank)
    blocks = reshape(x, spatial..., ntuple(Returns(factor), rank)..., channels, size(x, rank + 2))
    order = ntuple(k -> k > 2rank ? k : isodd(k) ? rank + (k + 1) ÷ 2 : k ÷ 2, 2rank + 2)
    return reshape(permutedims(blocks, order), (spatial .* factor)..., channels, size(x, rank + 2))
end
