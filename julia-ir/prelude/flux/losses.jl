# Loss functions, of a prediction and then a target.

public binary_focal_loss, binarycrossentropy, crossentropy, dice_coeff_loss, focal_loss, hinge_loss,
    huber_loss, kldivergence, label_smoothing, logitbinarycrossentropy, logitcrossentropy, mae,
    mse, msle, poisson_loss, siamese_contrastive_loss, squared_hinge_loss, tversky_loss

import Losses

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

in_type_of(ŷ, number) = number isa Integer ? number : convert(float(eltype(ŷ)), number)

function dice_coeff_loss(ŷ, y; smooth=1)
    check_sizes(ŷ, y)
    extra = in_type_of(ŷ, smooth)
    return 1 - (2 * sum(y .* ŷ) + extra) / (sum(abs2, y) + sum(abs2, ŷ) + extra)
end

function tversky_loss(ŷ, y; beta=0.7)
    check_sizes(ŷ, y)
    β, hits = in_type_of(ŷ, beta), sum(y .* ŷ) + 1
    return 1 - hits / (hits + β * sum((1 .- y) .* ŷ) + (1 - β) * sum(y .* (1 .- ŷ)))
end

# The surprise at an outcome of this chance, damped where that is high.
focal_term(chance, γ) = -(1 - chance)^γ * log(chance)

function binary_focal_loss(ŷ, y; agg=mean, gamma=2, eps=smallest_step(ŷ))
    γ = in_type_of(ŷ, gamma)
    return elementwise_loss((a, b) -> focal_term(b * (a + eps) + (1 - b) * (1 - (a + eps)), γ), ŷ, y, agg)
end

function focal_loss(ŷ, y; dims=1, agg=mean, gamma=2, eps=smallest_step(ŷ))
    check_sizes(ŷ, y)
    return agg(sum(y .* focal_term.(ŷ .+ eps, in_type_of(ŷ, gamma)); dims))
end

function siamese_contrastive_loss(ŷ, y; agg=mean, margin::Real=1)
    margin >= 0 || throw(DomainError(margin, "a margin starts at 0"))
    return elementwise_loss((a, b) -> (1 - b) * a^2 + b * max(0, margin - a)^2, ŷ, y, agg)
end

function label_smoothing(y, α::Number; dims::Integer=1)
    0 < α < 1 || argument_error("a smoothing of ", α, " is not above 0 and below 1")
    dims in (0, 1) || argument_error("labels are smoothed with `dims=0` or `dims=1`")
    return y .* (1 - α) .+ α / (dims == 0 ? 2 : size(y, 1))
end
