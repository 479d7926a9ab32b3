# Loss functions, of a prediction and then a target.

public binarycrossentropy, crossentropy, hinge_loss, huber_loss, kldivergence, label_smoothing,
    logitbinarycrossentropy, logitcrossentropy, Losses, mae, mse, msle, poisson_loss,
    squared_hinge_loss

const Losses = Flux

function check_sizes(ŷ, y)
    ŷ isa AbstractArray && y isa AbstractArray || return nothing
    all_of(d -> size(ŷ, d) == size(y, d), ntuple(identity, max(ndims(ŷ), ndims(y)))) ||
        dimension_mismatch("a prediction of size ", size(ŷ), " has a target of size ", size(y))
    return nothing
end

elementwise_loss(f, ŷ, y, agg) = (check_sizes(ŷ, y); agg(f.(ŷ, y)))
smallest_step(x) = eps(float(eltype(x)))
xlogx(x) = iszero(x) ? zero(x * log(one(x))) : x * log(x)

# Zero wherever `x` is, and still linear in `x` there.
function xlogy(x, y)
    product = x * log(y)
    x isa Bool && return ifelse(x, product, zero(product))
    return ifelse(iszero(x) & isnan(product), without_slope(oftype(product, x)), product)
end

mae(ŷ, y; agg=mean) = elementwise_loss((a, b) -> abs(a - b), ŷ, y, agg)
mse(ŷ, y; agg=mean) = elementwise_loss((a, b) -> abs2(a - b), ŷ, y, agg)
msle(ŷ, y; agg=mean, eps=smallest_step(ŷ)) =
    elementwise_loss((a, b) -> log((a + eps) / (b + eps))^2, ŷ, y, agg)
poisson_loss(ŷ, y; agg=mean) = elementwise_loss((a, b) -> a - xlogy(b, a), ŷ, y, agg)
hinge_loss(ŷ, y; agg=mean) = elementwise_loss((a, b) -> max(0, 1 - a * b), ŷ, y, agg)
squared_hinge_loss(ŷ, y; agg=mean) = elementwise_loss((a, b) -> max(0, 1 - a * b)^2, ŷ, y, agg)
logitbinarycrossentropy(ŷ, y; agg=mean) =
    elementwise_loss((a, b) -> (1 - b) * a - logσ(a), ŷ, y, agg)
binarycrossentropy(ŷ, y; agg=mean, eps=smallest_step(ŷ)) =
    elementwise_loss((a, b) -> -xlogy(b, a + eps) - xlogy(1 - b, 1 - a + eps), ŷ, y, agg)

function huber_loss(ŷ, y; agg=mean, delta=1)
    δ = convert(float(eltype(ŷ)), delta)
    penalty(error) = abs(error) < δ ? abs2(error) / 2 : δ * (abs(error) - δ / 2)
    return elementwise_loss((a, b) -> penalty(a - b), ŷ, y, agg)
end

function crossentropy(ŷ, y; dims=1, agg=mean, eps=smallest_step(ŷ))
    check_sizes(ŷ, y)
    return agg(.-sum(xlogy.(y, ŷ .+ eps); dims))
end

function logitcrossentropy(ŷ, y; dims=1, agg=mean)
    check_sizes(ŷ, y)
    return agg(.-sum(y .* logsoftmax(ŷ; dims); dims))
end

kldivergence(ŷ, y; dims=1, agg=mean, eps=smallest_step(ŷ)) =
    agg(sum(xlogx.(y); dims)) + crossentropy(ŷ, y; dims, agg, eps)

function label_smoothing(y, α::Number; dims::Integer=1)
    0 < α < 1 || argument_error("a smoothing of ", α, " is not above 0 and below 1")
    dims in (0, 1) || argument_error("labels are smoothed with `dims=0` or `dims=1`")
    return y .* (1 - α) .+ α / (dims == 0 ? 2 : size(y, 1))
end
