# Initial weights. Without sizes, each gives a function that waits for them.

using SpecialFunctions

export glorot_normal, glorot_uniform, identity_init, kaiming_normal, kaiming_uniform, ones32,
    orthogonal, rand32, randn32, sparse_init, truncated_normal, zeros32

public lecun_normal

rand32(sizes...) = rand(Float32, sizes...)
rand32(rng::AbstractRNG, sizes...) = rand(rng, Float32, sizes...)
rand32(rng::AbstractRNG) = with_settings(rand32, rng, (;))
randn32(sizes...) = randn(Float32, sizes...)
randn32(rng::AbstractRNG, sizes...) = randn(rng, Float32, sizes...)
randn32(rng::AbstractRNG) = with_settings(randn32, rng, (;))
zeros32(sizes...) = zeros(Float32, sizes...)
ones32(sizes...) = ones(Float32, sizes...)

with_settings(init, rng, settings) = (sizes...; more...) -> init(rng, sizes...; settings..., more...)

# The inputs and the outputs that one weight connects.
nfan(length) = (1, length)
nfan(outputs, inputs) = (inputs, outputs)
nfan(sizes...) = product_of(spatial_sizes(sizes)) .* (sizes[end-1], sizes[end])

uniform_within(rng, bound, sizes) = (rand32(rng, sizes...) .- 0.5f0) .* Float32(2bound)

glorot_uniform(sizes::Integer...; keywords...) = glorot_uniform(default_rng(), sizes...; keywords...)
glorot_uniform(rng::AbstractRNG=default_rng(); keywords...) = with_settings(glorot_uniform, rng, keywords)
glorot_uniform(rng::AbstractRNG, sizes::Integer...; gain=1) =
    uniform_within(rng, gain * sqrt(6 / sum(nfan(sizes...))), sizes)

glorot_normal(sizes::Integer...; keywords...) = glorot_normal(default_rng(), sizes...; keywords...)
glorot_normal(rng::AbstractRNG=default_rng(); keywords...) = with_settings(glorot_normal, rng, keywords)
glorot_normal(rng::AbstractRNG, sizes::Integer...; gain=1) =
    randn32(rng, sizes...) .* Float32(gain * sqrt(2 / sum(nfan(sizes...))))

kaiming_uniform(sizes::Integer...; keywords...) = kaiming_uniform(default_rng(), sizes...; keywords...)
kaiming_uniform(rng::AbstractRNG=default_rng(); keywords...) = with_settings(kaiming_uniform, rng, keywords)
kaiming_uniform(rng::AbstractRNG, sizes::Integer...; gain=sqrt(2)) =
    uniform_within(rng, gain * sqrt(3 / nfan(sizes...)[1]), sizes)

kaiming_normal(sizes::Integer...; keywords...) = kaiming_normal(default_rng(), sizes...; keywords...)
kaiming_normal(rng::AbstractRNG=default_rng(); keywords...) = with_settings(kaiming_normal, rng, keywords)
kaiming_normal(rng::AbstractRNG, sizes::Integer...; gain=sqrt(2)) =
    randn32(rng, sizes...) .* Float32(gain / sqrt(nfan(sizes...)[1]))

lecun_normal(sizes::Integer...; keywords...) = lecun_normal(default_rng(), sizes...; keywords...)
lecun_normal(rng::AbstractRNG=default_rng(); keywords...) = with_settings(lecun_normal, rng, keywords)
lecun_normal(rng::AbstractRNG, sizes::Integer...; gain=1) =
    truncated_normal(rng, sizes...; std=gain / sqrt(nfan(sizes...)[1]))

truncated_normal(sizes::Integer...; keywords...) = truncated_normal(default_rng(), sizes...; keywords...)
truncated_normal(rng::AbstractRNG=default_rng(); keywords...) = with_settings(truncated_normal, rng, keywords)

function truncated_normal(rng::AbstractRNG, sizes::Integer...; mean=0, std=1, lo=-2, hi=2)
    low, high = map(bound -> erf((bound - mean) / (std * sqrt(2))), (lo, hi))
    quantile(share) = clamp(mean + std * sqrt(2) * erfinv(low + share * (high - low)), lo, hi)
    return Float32.(quantile.(rand32(rng, sizes...)))
end

orthogonal(sizes::Integer...; keywords...) = orthogonal(default_rng(), sizes...; keywords...)
orthogonal(rng::AbstractRNG=default_rng(); keywords...) = with_settings(orthogonal, rng, keywords)

function orthogonal(rng::AbstractRNG, sizes::Integer...; gain=1)
    rows, columns = product_of(front(sizes)), last(sizes)
    F = qr(randn32(rng, max(rows, columns), min(rows, columns)))
    # With these signs, every orthogonal matrix is as likely as any other.
    tall = Matrix(F.Q) .* (sign.(diag(F.R)) .* Float32(gain))'
    return reshape(tabulate((i, j) -> rows < columns ? at(tall, j, i) : at(tall, i, j), (rows, columns)), sizes)
end

sparse_init(sizes::Integer...; keywords...) = sparse_init(default_rng(), sizes...; keywords...)
sparse_init(rng::AbstractRNG=default_rng(); keywords...) = with_settings(sparse_init, rng, keywords)

function sparse_init(rng::AbstractRNG, sizes::Integer...; sparsity, std=0.01)
    length(sizes) == 2 || argument_error("`sparse_init` makes a matrix, not an array of size ", sizes)
    ranks = sortperm(rand(rng, sizes...); dims=1) .- sizes[1] .* (0:sizes[2]-1)'
    weights = randn32(rng, sizes...) .* Float32(std)
    return ifelse.(ranks .<= ceil(min(sparsity, 1) * sizes[1]), 0f0, weights)
end

identity_init(sizes::Integer...; keywords...) = identity_init(default_rng(), sizes...; keywords...)
identity_init(rng::AbstractRNG=default_rng(); keywords...) = with_settings(identity_init, rng, keywords)

function identity_init(::AbstractRNG, sizes::Integer...; gain=1, shift=0)
    length(sizes) == 1 && return zeros32(sizes...)
    is_one(place) = place[end-1] == place[end] && spatial_sizes(place) == cld.(spatial_sizes(sizes), 2)
    return circshift(tabulate((place...) -> Float32(gain) * is_one(place), sizes), shift)
end
