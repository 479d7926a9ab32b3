function knapsack(weights::Vector{Int}, values::Vector{Int}, capacity::Int)
    best = zeros(Int, capacity + 1)
    for i in eachindex(weights), room in capacity:-1:weights[i]
        best[room+1] = max(best[room+1], best[room+1-weights[i]] + values[i])
    end
    return best[end]
end

inputs() = (rand(1:500, 2000), rand(1:1000, 2000), 80_000)
