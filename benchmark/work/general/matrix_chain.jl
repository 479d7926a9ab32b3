function matrix_chain(sizes::Vector{Int})
    n = length(sizes) - 1
    cost = zeros(Int, n, n)
    for span in 1:n-1, i in 1:n-span
        j = i + span
        best = typemax(Int)
        for k in i:j-1
            best = min(best, cost[i, k] + cost[k+1, j] + sizes[i] * sizes[k+1] * sizes[j+1])
        end
        cost[i, j] = best
    end
    return cost[1, n]
end

inputs() = (rand(5:100, 800),)
