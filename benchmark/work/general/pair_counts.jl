function pair_counts(tokens::Vector{Int})
    counts = Dict{Tuple{Int,Int},Int}()
    for k in 2:length(tokens)
        pair = (tokens[k-1], tokens[k])
        counts[pair] = get(counts, pair, 0) + 1
    end
    total = length(tokens) - 1
    return length(counts), -sum(n / total * log2(n / total) for n in values(counts))
end

inputs() = (rand(1:200, 5_000_000),)
