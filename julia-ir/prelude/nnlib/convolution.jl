# Convolution and pooling. An input's dimensions are (spatial..., channels, batch).

export conv, conv!, depthwiseconv, ∇conv_data, ∇conv_filter, ConvDims, DenseConvDims,
    DepthwiseConvDims, PoolDims, maxpool, maxpool!, meanpool, meanpool!, lpnormpool

spatial_sizes(sizes::Tuple) = ntuple(d -> sizes[d], length(sizes) - 2)

per_dimension(value::Integer, rank) = ntuple(Returns(Int(value)), rank)

function per_dimension(values::Tuple, rank)
    length(values) == 1 && return per_dimension(values[1], rank)
    length(values) == rank || dimension_mismatch("expected 1 or ", rank, " values, but got ",
        values)
    return map(Int, values)
end

# As (low₁, high₁, low₂, high₂, ...).
function per_side(pad, rank)
    pad isa Tuple && length(pad) == 2rank && return map(Int, pad)
    both = per_dimension(pad, rank)
    return ntuple(k -> both[(k+1)÷2], 2rank)
end

reach(window, dilation) = (window - 1) * dilation + 1

# How many positions a window takes along each spatial dimension.
function window_counts(input, window, stride, pad, dilation)
    all_of(>(0), (stride..., dilation..., window...)) ||
        argument_error("a window, a stride and a dilation must all be positive")
    return ntuple(length(window)) do d
        slack = input[d] + pad[2d-1] + pad[2d] - reach(window[d], dilation[d])
        slack >= 0 || dimension_mismatch(
            "a window of size ", window, " does not fit an input of size ", input, " with padding ",
            pad)
        slack ÷ stride[d] + 1
    end
end

abstract type ConvDims{N} end

struct DenseConvDims{N,P} <: ConvDims{N}
    stride::NTuple{N,Int}
    padding::P
    dilation::NTuple{N,Int}
    groups::Int
    flipkernel::Bool
end

sizes_of(x) = x isa Tuple ? x : size(x)

function DenseConvDims(x, w; stride=1, padding=0, dilation=1, groups=1, flipkernel=false)
    input, kernel = sizes_of(x), sizes_of(w)
    length(input) == length(kernel) >= 3 ||
        dimension_mismatch("the input has size ", input, " and the kernel ", kernel,
            ", but their ranks must match")
    rank = length(input) - 2
    input[rank+1] == kernel[rank+1] * groups || dimension_mismatch(
        "the input has ", input[rank+1], " channels, but the kernel takes ",
        kernel[rank+1] * groups)
    kernel[rank+2] % groups == 0 ||
        dimension_mismatch(kernel[rank+2], " output channels do not divide into ", groups,
            " groups")
    return DenseConvDims(per_dimension(stride, rank), per_side(padding, rank),
        per_dimension(dilation, rank), Int(groups), flipkernel)
end

function flip_spatial(w)
    rank = ndims(w) - 2
    mirrored(position) = ntuple(d -> d <= rank ?
        size(w, d) + 1 - position[d] : position[d], ndims(w))
    return tabulate((position...) -> at(w, mirrored(position)...), size(w))
end

# `settings(d)` is (stride, low padding, high padding, input dilation, kernel dilation).
function cross_correlate(x, w, groups, settings, spatial)
    T = promote_type(eltype(x), eltype(w))
    flat = fold_tuple((all, one) -> (all..., one...), (), ntuple(settings, length(spatial)))
    y = Core.convolution(dense(T, x), dense(T, w), groups, flat...)
    return Core.reshape(y, (spatial..., size(w, ndims(w)), size(x, ndims(x))))
end

function conv(x::AbstractArray, w::AbstractArray; stride=1, pad=0, dilation=1, flipped=false,
        groups=1)
    return conv(x, w, DenseConvDims(x, w; stride, padding=pad, dilation, groups,
        flipkernel=flipped))
end

# A true convolution reverses its kernel, where XLA's does not; `flipkernel` says it already is.
function conv(x::AbstractArray, w::AbstractArray, dims::DenseConvDims)
    (; stride, padding, dilation, groups) = dims
    DenseConvDims(x, w; groups)
    spatial = window_counts(spatial_sizes(size(x)), spatial_sizes(size(w)), stride, padding,
        dilation)
    settings(d) = (stride[d], padding[2d-1], padding[2d], 1, dilation[d])
    return cross_correlate(x, dims.flipkernel ? w : flip_spatial(w), groups, settings, spatial)
end

conv!(y::AbstractArray, x::AbstractArray, w::AbstractArray, dims::ConvDims) = y .= conv(x, w, dims)

# The kernel is (spatial..., multiplier, channels).
function depthwiseconv(x::AbstractArray, w::AbstractArray; keywords...)
    channels = size(w, ndims(w))
    kernel = reshape(w, spatial_sizes(size(w))..., 1, size(w, ndims(w) - 1) * channels)
    return conv(x, kernel; groups=channels, keywords...)
end

# The adjoint of `conv`. The kernel is (spatial..., outputs ÷ groups, inputs).
function transposed_conv(x, w, stride, pad, outpad, dilation, groups)
    window, rank = spatial_sizes(size(w)), ndims(w) - 2
    outputs, inputs = size(w, rank + 1), size(w, rank + 2)
    size(x, rank + 1) == inputs ||
        dimension_mismatch("the input has ", size(x, rank + 1), " channels, but the kernel takes ",
            inputs)
    grouped = reshape(w, window..., outputs, inputs ÷ groups, groups)
    swapped = permutedims(grouped, (ntuple(identity, rank)..., rank + 2, rank + 1, rank + 3))
    kernel = reshape(swapped, window..., inputs ÷ groups, outputs * groups)
    margin(d) = reach(window[d], dilation[d]) - 1
    settings(d) = (1, margin(d) - pad[2d-1], margin(d) - pad[2d] + outpad[d], stride[d],
        dilation[d])
    extent(d) = reach(size(x, d), stride[d]) + margin(d) - pad[2d-1] - pad[2d] + outpad[d]
    return cross_correlate(x, kernel, groups, settings, checked_sizes(ntuple(extent, rank)))
end

struct PoolDims{N,P} <: ConvDims{N}
    window::NTuple{N,Int}
    stride::NTuple{N,Int}
    padding::P
end

function PoolDims(x, window; stride=window, padding=0)
    rank = length(sizes_of(x)) - 2
    return PoolDims(per_dimension(window, rank), per_dimension(stride, rank),
        per_side(padding, rank))
end

function pool(op, x, (; window, stride, padding))
    rank = length(window)
    spatial = window_counts(spatial_sizes(size(x)), window, stride, padding, per_dimension(1, rank))
    settings(d) = d <= rank ? (window[d], stride[d], padding[2d-1], padding[2d]) : (1, 1, 0, 0)
    flat = fold_tuple((all, one) -> (all..., one...), (), ntuple(settings, ndims(x)))
    y = Core.reduce_window(op, dense(x), flat...)
    return Core.reshape(y, (spatial..., size(x, rank + 1), size(x, rank + 2)))
end

maxpool(x::AbstractArray, dims::PoolDims) = pool(Core.max, x, dims)
# Padding counts as zeros, so every window has the same divisor.
meanpool(x::AbstractArray, dims::PoolDims) =
    (zero(eltype(x)) .+ pool(Core.add, x, dims)) ./ product_of(dims.window)
maxpool(x::AbstractArray, window::Tuple; pad=0, stride=window) =
    maxpool(x, PoolDims(x, window; stride, padding=pad))
meanpool(x::AbstractArray, window::Tuple; pad=0, stride=window) =
    meanpool(x, PoolDims(x, window; stride, padding=pad))
maxpool!(y::AbstractArray, x::AbstractArray, dims::PoolDims) = y .= maxpool(x, dims)
meanpool!(y::AbstractArray, x::AbstractArray, dims::PoolDims) = y .= meanpool(x, dims)

function lpnormpool(x::AbstractArray, p::Real, window::Tuple; pad=0, stride=window)
    isfinite(p) && p >= 0 || argument_error("`lpnormpool` takes a finite power from 0 up, not ", p)
    power = convert(eltype(x), p)
    return pool(Core.add, x .^ power, PoolDims(x, window; stride, padding=pad)) .^ inv(power)
end
