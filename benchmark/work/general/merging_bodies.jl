function merging_bodies(start::Matrix{Float64}, steps::Int)
    x, v = [start[:, k] for k in axes(start, 2)], [zeros(3) for _ in axes(start, 2)]
    mass = ones(length(x))
    for _ in 1:steps
        for i in eachindex(x), j in 1:i-1
            d = x[j] - x[i]
            pull = 1e-5 / (sum(abs2, d) + 0.01)^1.5
            v[i] += pull * mass[j] * d
            v[j] -= pull * mass[i] * d
        end
        x .+= 0.01 .* v
        near = findfirst(k -> sum(abs, x[k] - x[1]) < 0.2, 2:length(x))
        if near !== nothing
            mass[1] += mass[near+1]
            foreach(list -> deleteat!(list, near + 1), (x, v, mass))
        end
    end
    return length(x), sum(x)
end

inputs() = (rand(3, 120), 150)
