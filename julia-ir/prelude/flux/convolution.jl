# Convolution and pooling layers.

export Conv, CrossCor, ConvTranspose, DepthwiseConv, SamePad, MaxPool, MeanPool, GlobalMaxPool,
    GlobalMeanPool, AdaptiveMaxPool, AdaptiveMeanPool, Upsample, PixelShuffle

struct SamePad end

# An odd total puts the extra cell on the low side.
split_padding(totals) = ntuple(k -> (isodd(k) ? cld : fld)(totals[(k+1)÷2], 2), 2length(totals))
layer_padding(pad, window, dilation) = per_side(pad, length(window))
layer_padding(::SamePad, window, dilation) = split_padding(map(reach, window, dilation) .- 1)

function convfilter(window::Tuple, (inputs, outputs)::Pair; init=glorot_uniform, groups=1)
    is_even = inputs % groups == 0 && outputs % groups == 0
    @assert is_even "the groups cannot share the channels evenly"
    sizes = (window..., inputs ÷ groups, outputs)
    weight = init(sizes...)
    size(weight) == sizes ||
        dimension_mismatch("`init` was asked for the size ", sizes, ", and gave ", size(weight))
    return weight
end

struct Conv{N,M,F,A,V}
    σ::F
    weight::A
    bias::V
    stride::NTuple{N,Int}
    pad::NTuple{M,Int}
    dilation::NTuple{N,Int}
    groups::Int
end

function Conv(weight::AbstractArray, bias=true, σ=identity; stride=1, pad=0, dilation=1, groups=1)
    window = spatial_sizes(size(weight))
    dilations = per_dimension(dilation, length(window))
    strides, sides = per_dimension(stride, length(window)), layer_padding(pad, window, dilations)
    offsets = create_bias(weight, bias, last(size(weight)))
    return Conv(σ, weight, offsets, strides, sides, dilations, groups)
end

function Conv(window::Tuple, channels::Pair, σ=identity; init=glorot_uniform, bias=true, groups=1,
        keywords...)
    return Conv(convfilter(window, channels; init, groups), bias, σ; groups, keywords...)
end

function DepthwiseConv(window::Tuple, channels::Pair, σ=identity; init=glorot_uniform, bias=true,
        stride=1, pad=0, dilation=1)
    return Conv(window, channels, σ; groups=channels.first, init, bias, stride, pad, dilation)
end

function activate(layer, y)
    (; σ, bias, stride) = layer
    offsets = bias isa Bool ? bias : reshape(bias, map(one, stride)..., length(bias))
    return add_and_activate(σ, y, offsets)
end

function (layer::Conv)(x::AbstractArray)
    (; weight, stride, pad, dilation, groups) = layer
    return activate(layer, conv(match_eltype(weight, x), weight; stride, pad, dilation, groups))
end

struct CrossCor{N,M,F,A,V}
    σ::F
    weight::A
    bias::V
    stride::NTuple{N,Int}
    pad::NTuple{M,Int}
    dilation::NTuple{N,Int}
end

function CrossCor(first::Union{AbstractArray,Tuple}, rest...; keywords...)
    haskey(keywords, :groups) && Core.refuse("MethodError: CrossCor has no keyword `groups`")
    (; σ, weight, bias, stride, pad, dilation) = Conv(first, rest...; keywords...)
    return CrossCor(σ, weight, bias, stride, pad, dilation)
end

function (layer::CrossCor)(x::AbstractArray)
    (; weight, stride, pad, dilation) = layer
    y = conv(match_eltype(weight, x), weight; stride, pad, dilation, flipped=true)
    return activate(layer, y)
end

struct ConvTranspose{N,M,F,A,V}
    σ::F
    weight::A
    bias::V
    stride::NTuple{N,Int}
    pad::NTuple{M,Int}
    outpad::NTuple{N,Int}
    dilation::NTuple{N,Int}
    groups::Int
end

function ConvTranspose(weight::AbstractArray, bias=true, σ=identity; stride=1, pad=0, outpad=0,
        dilation=1, groups=1)
    window = spatial_sizes(size(weight))
    rank = length(window)
    strides, dilations = per_dimension(stride, rank), per_dimension(dilation, rank)
    sides = pad isa SamePad ? split_padding((window .- strides) .* dilations) : per_side(pad, rank)
    offsets = create_bias(weight, bias, size(weight, rank + 1) * groups)
    extra = per_dimension(outpad, rank)
    return ConvTranspose(σ, weight, offsets, strides, sides, extra, dilations, groups)
end

function ConvTranspose(window::Tuple, (inputs, outputs)::Pair, σ=identity;
        init=glorot_uniform, bias=true, groups=1, keywords...)
    weight = convfilter(window, outputs => inputs; init, groups)
    return ConvTranspose(weight, bias, σ; groups, keywords...)
end

function (layer::ConvTranspose)(x::AbstractArray)
    (; weight, stride, pad, outpad, dilation, groups) = layer
    y = transposed_conv(match_eltype(weight, x), weight, stride, pad, outpad, dilation, groups)
    return activate(layer, y)
end

pool_settings(window, pad, stride) =
    (window, layer_padding(pad, window, map(one, window)), per_dimension(stride, length(window)))

struct MaxPool{N,M}
    k::NTuple{N,Int}
    pad::NTuple{M,Int}
    stride::NTuple{N,Int}
end
MaxPool(window::Tuple; pad=0, stride=window) = MaxPool(pool_settings(window, pad, stride)...)
(layer::MaxPool)(x) = maxpool(x, layer.k; layer.pad, layer.stride)

struct MeanPool{N,M}
    k::NTuple{N,Int}
    pad::NTuple{M,Int}
    stride::NTuple{N,Int}
end
MeanPool(window::Tuple; pad=0, stride=window) = MeanPool(pool_settings(window, pad, stride)...)
(layer::MeanPool)(x) = meanpool(x, layer.k; layer.pad, layer.stride)

spatial_dimensions(x) = ntuple(identity, ndims(x) - 2)

struct GlobalMaxPool end
(::GlobalMaxPool)(x) = maximum(x; dims=spatial_dimensions(x))

struct GlobalMeanPool end
(::GlobalMeanPool)(x) = mean(x; dims=spatial_dimensions(x))

function adaptive_pool(pool, x, outputs)
    inputs = spatial_sizes(size(x))
    stride = inputs .÷ outputs
    return pool(x, inputs .- (outputs .- 1) .* stride; stride)
end

struct AdaptiveMaxPool{N}
    out::NTuple{N,Int}
end
(layer::AdaptiveMaxPool)(x) = adaptive_pool(maxpool, x, layer.out)

struct AdaptiveMeanPool{N}
    out::NTuple{N,Int}
end
(layer::AdaptiveMeanPool)(x) = adaptive_pool(meanpool, x, layer.out)

struct Upsample{mode,S,T}
    scale::S
    size::T
end

Upsample(scale::Union{Real,Tuple}, mode::Symbol=:nearest) = Upsample(mode; scale)
Functors.with_fields(layer::Upsample, _) = layer

function Upsample(mode::Symbol=:nearest; scale=nothing, size=nothing)
    mode in (:nearest, :bilinear, :trilinear) || argument_error("there is no way to upsample by ", mode)
    (scale === nothing) == (size === nothing) && argument_error("`Upsample` takes a scale or else a size")
    return Upsample{mode,typeof(scale),typeof(size)}(scale, size)
end

function (layer::Upsample{mode})(x::AbstractArray) where {mode}
    upsample = mode === :nearest ? upsample_nearest : upsample_linear
    return layer.scale === nothing ? upsample(x; layer.size) : upsample(x, layer.scale)
end

PixelShuffle(factor::Integer) = Fix2(pixel_shuffle, factor)
