function breadth_first(from::Vector{Int}, to::Vector{Int}, n::Int)
    neighbours = [Int[] for _ in 1:n]
    for (a, b) in zip(from, to)
        push!(neighbours[a], b)
        push!(neighbours[b], a)
    end
    total = 0
    for source in 1:20
        distance = fill(-1, n)
        distance[source] = 0
        queue = [source]
        while !isempty(queue)
            node = popfirst!(queue)
            for next in neighbours[node]
                distance[next] >= 0 && continue
                distance[next] = distance[node] + 1
                push!(queue, next)
            end
        end
        total += sum(distance)
    end
    return total
end

inputs() = (rand(1:100_000, 400_000), rand(1:100_000, 400_000), 100_000)
