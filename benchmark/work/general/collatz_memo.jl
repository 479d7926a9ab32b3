function collatz_memo(limit::Int)
    lengths, trail = Dict(1 => 1), Int[]
    for start in 2:limit
        n = start
        while !haskey(lengths, n)
            push!(trail, n)
            n = iseven(n) ? n ÷ 2 : 3n + 1
        end
        steps = lengths[n]
        while !isempty(trail)
            lengths[pop!(trail)] = (steps += 1)
        end
    end
    return maximum(values(lengths)), length(lengths)
end

inputs() = (700_000,)
