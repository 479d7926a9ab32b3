function ising_sweeps(start::Matrix{Int}, draws::Vector{Float64}, beta::Float64, sweeps::Int)
    spins, n, used = copy(start), size(start, 1), 0
    for _ in 1:sweeps, j in 1:n, i in 1:n
        field = spins[mod1(i - 1, n), j] + spins[mod1(i + 1, n), j] +
                spins[i, mod1(j - 1, n)] + spins[i, mod1(j + 1, n)]
        cost = 2 * spins[i, j] * field
        used = used == length(draws) ? 1 : used + 1
        if cost <= 0 || draws[used] < exp(-beta * cost)
            spins[i, j] = -spins[i, j]
        end
    end
    return sum(spins)
end

inputs() = (2 .* rand(0:1, 100, 100) .- 1, rand(100_003), 0.42, 1000)
