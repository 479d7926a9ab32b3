function epidemic_events(draws::Matrix{Float64}, population::Int)
    state, times, infected = [population - 100, 100, 0], [0.0], [100]
    changes = [[-1, 1, 0], [0, -1, 1], [1, 0, -1]]
    for k in axes(draws, 2)
        rates = [0.3 * state[1] * state[2] / population, 0.1 * state[2], 0.02 * state[3]]
        total = sum(rates)
        total == 0 && break
        state += changes[findfirst(>=(draws[1, k] * total), cumsum(rates))]
        push!(times, times[end] - log(1 - draws[2, k]) / total)
        push!(infected, state[2])
    end
    return times[end], maximum(infected)
end

inputs() = (0.999 .* rand(2, 1_500_000), 10_000)
