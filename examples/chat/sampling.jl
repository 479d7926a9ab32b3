using Flux, Random

export seed, likeliest, sample, surprise

seed(number::Union{Nothing,Int}) = (isnothing(number) ? Random.seed!() : Random.seed!(number); nothing)

surprise(logits::Vector{Float32}, token::Int) = -logsoftmax(logits)[token]

likeliest(logits::Vector{Float32}) = argmax(logits)

"Draws from the fewest tokens whose probabilities add up to `top_p`."
function sample(logits::Vector{Float32}, temperature::Float32, top_p::Float32)
    p = softmax((logits .- maximum(logits)) ./ temperature)
    # Together, less likely tokens have less than the share that is left out.
    order = sort!(findall(>=((1 - top_p) / 2length(p)), p); by=token -> p[token], rev=true)
    sums = cumsum(p[order])
    kept = min(searchsortedfirst(sums, top_p), length(sums))
    return order[searchsortedfirst(sums, rand(Float32) * sums[kept])]
end
