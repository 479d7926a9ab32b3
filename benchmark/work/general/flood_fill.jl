function flood_fill(open::Matrix{Bool})
    labels, sizes = zeros(Int, size(open)), Int[]
    for start in CartesianIndices(open)
        (open[start] && labels[start] == 0) || continue
        push!(sizes, 0)
        pending = [Tuple(start)]
        while !isempty(pending)
            i, j = pop!(pending)
            checkbounds(Bool, open, i, j) && open[i, j] && labels[i, j] == 0 || continue
            labels[i, j] = length(sizes)
            sizes[end] += 1
            push!(pending, (i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1))
        end
    end
    return length(sizes), maximum(sizes)
end

inputs() = (rand(2000, 2000) .< 0.58,)
