# Activation functions, and softmax.

using ChainRulesCore, SpecialFunctions

export σ, sigmoid, hardσ, hardsigmoid, logσ, logsigmoid, sigmoid_fast, tanh_fast, hardtanh, relu,
    leakyrelu, relu6, rrelu, elu, gelu, gelu_tanh, gelu_erf, swish, hardswish, selu, celu, softplus,
    softsign, logcosh, mish, tanhshrink, softshrink, trelu, thresholdrelu, lisht, glu, softmax,
    softmax!, logsoftmax, logsoftmax!, logsumexp, bias_act!

like(x, constant) = oftype(float(x), constant)

# Like `clamp`, but flat at the two corners too, as NNlib's rules are.
flat_outside(x, low, high) = ifelse((low < x) & (x < high), x, Core.detach(clamp(x, low, high)))

relu(x::Number) = max(x, zero(x))
relu(x::HardwareFloat) = max(x, ifelse(x === -zero(x), -zero(x), zero(x)))
leakyrelu(x::Number, slope=like(x, 0.01)) = ifelse(x > 0, float(x), like(x, slope * x))
relu6(x::Number) = flat_outside(x, oftype(x, 0), oftype(x, 6))
hardtanh(x::Number) = flat_outside(x, oftype(x, -1), oftype(x, 1))
trelu(x::Number, threshold=1) = ifelse(x <= threshold, zero(x), x)
const thresholdrelu = trelu
elu(x::Number, α=1) = x >= 0 ? float(x) : like(x, α) * expm1(x)
celu(x::Number, α=1) = x > 0 ? float(x) : like(x, α) * expm1(x / like(x, α))
selu(x::Number) =
    like(x, 1.0507009873554805) * (x > 0 ? float(x) : like(x, 1.6732632423543772) * expm1(x))

# `exp` only ever sees a negative number, so it cannot overflow.
σ(x::Number) = x >= 0 ? inv(1 + exp(-x)) : (e = exp(x); e / (1 + e))
const sigmoid = σ
sigmoid_fast(x::Number) = σ(x)
tanh_fast(x::Number) = tanh(x)
hardσ(x::Number) = flat_outside((x + 3) / 6, 0, 1)
const hardsigmoid = hardσ
softplus(x::Number) = x > 0 ? x + log1p(exp(-x)) : log1p(exp(x))
logσ(x::Number) = -softplus(-x)
const logsigmoid = logσ
swish(x::Number) = x * σ(x)
hardswish(x::Number) = x * clamp((x + 3) / 6, 0, 1)
mish(x::Number) = x * tanh(softplus(x))
lisht(x::Number) = x * tanh(x)
softsign(x::Number) = x / (1 + abs(x))
softsign(x::FullFloat) = with_rule(x -> x / (1 + abs(x)), (_, dy) -> (dy / (1 + abs(x))^2,), x)
logcosh(x::Number) = x + softplus(-2x) - like(x, log(2))
tanhshrink(x::Number) = x - tanh(x)
softshrink(x::Number, λ=0.5) =
    (t = like(x, λ); ifelse(x < -t, x + t, ifelse(x <= t, zero(t), x - t)))
gelu_tanh(x::Number) = x * σ(like(x, 2sqrt(2 / π)) * (x + like(x, 0.044715) * x^3))
gelu_erf(x::Number) = x / 2 * (1 + erf(x / like(x, sqrt(2))))
const gelu = gelu_tanh

# On an array, an activation applies itself to each element.
relu(x::AbstractArray, args...) = relu.(x, args...)
leakyrelu(x::AbstractArray, args...) = leakyrelu.(x, args...)
relu6(x::AbstractArray, args...) = relu6.(x, args...)
hardtanh(x::AbstractArray, args...) = hardtanh.(x, args...)
elu(x::AbstractArray, args...) = elu.(x, args...)
celu(x::AbstractArray, args...) = celu.(x, args...)
selu(x::AbstractArray, args...) = selu.(x, args...)
σ(x::AbstractArray, args...) = σ.(x, args...)
sigmoid_fast(x::AbstractArray, args...) = sigmoid_fast.(x, args...)
tanh_fast(x::AbstractArray, args...) = tanh_fast.(x, args...)
hardσ(x::AbstractArray, args...) = hardσ.(x, args...)
softplus(x::AbstractArray, args...) = softplus.(x, args...)
logσ(x::AbstractArray, args...) = logσ.(x, args...)
swish(x::AbstractArray, args...) = swish.(x, args...)
hardswish(x::AbstractArray, args...) = hardswish.(x, args...)
mish(x::AbstractArray, args...) = mish.(x, args...)
softsign(x::AbstractArray, args...) = softsign.(x, args...)
gelu_tanh(x::AbstractArray, args...) = gelu_tanh.(x, args...)
gelu_erf(x::AbstractArray, args...) = gelu_erf.(x, args...)
trelu(x::AbstractArray, args...) = trelu.(x, args...)
lisht(x::AbstractArray, args...) = lisht.(x, args...)
logcosh(x::AbstractArray, args...) = logcosh.(x, args...)
tanhshrink(x::AbstractArray, args...) = tanhshrink.(x, args...)
softshrink(x::AbstractArray, args...) = softshrink.(x, args...)

bias_act!(f, x::AbstractArray, bias) = x .= f.(x .+ bias)

function glu(x::AbstractArray, dimension::Integer=1)
    half = size(x, dimension) ÷ 2
    @assert iseven(size(x, dimension)) "`glu` cannot halve a dimension of odd size"
    return selectdim(x, dimension, 1:half) .* σ.(selectdim(x, dimension, half+1:2half))
end

# Subtracting the largest element keeps `exp` finite. Where that is Inf, the infinite elements
# share everything.
function below_peak(x, dims)
    peak = ignore_derivatives(maximum(x; dims, init=typemin(float(eltype(x)))))
    gap(value, top) = top == Inf ? like(value, value == Inf ? 0 : -Inf) : value - top
    return gap.(x, peak)
end

function softmax(x::AbstractArray; dims=1)
    weights = exp.(below_peak(x, dims))
    return weights ./ sum(weights; dims)
end

function logsoftmax(x::AbstractArray; dims=1)
    gaps = below_peak(x, dims)
    return gaps .- log.(sum(exp, gaps; dims))
end

function logsumexp(x::AbstractArray; dims=:)
    peak = ignore_derivatives(maximum(x; dims, init=typemin(float(eltype(x)))))
    return peak .+ log.(sum(exp.(x .- peak); dims))
end

softmax!(x::AbstractArray; dims=1) = softmax!(x, x; dims)
softmax!(out::AbstractArray, x::AbstractArray; dims=1) = out .= softmax(x; dims)
logsoftmax!(x::AbstractArray; dims=1) = logsoftmax!(x, x; dims)
logsoftmax!(out::AbstractArray, x::AbstractArray; dims=1) = out .= logsoftmax(x; dims)

within_gradient(x) = Core.is_differentiating()
