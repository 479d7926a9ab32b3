function strong_components(from::Vector{Int}, to::Vector{Int}, n::Int)
    edges = [Int[] for _ in 1:n]
    foreach((a, b) -> push!(edges[a], b), from, to)
    number, low, is_open = zeros(Int, n), zeros(Int, n), falses(n)
    open, path, sizes, seen = Int[], Tuple{Int,Int}[], Int[], 0
    for root in 1:n
        number[root] == 0 && push!(path, (root, 0))
        while !isempty(path)
            node, done = pop!(path)
            if done == 0
                number[node] = low[node] = seen += 1
                push!(open, node)
                is_open[node] = true
            elseif is_open[edges[node][done]]
                low[node] = min(low[node], low[edges[node][done]])
            end
            if done < length(edges[node])
                next = edges[node][done+1]
                push!(path, (node, done + 1))
                number[next] == 0 && push!(path, (next, 0))
            elseif low[node] == number[node]
                members = splice!(open, findlast(==(node), open):length(open))
                is_open[members] .= false
                push!(sizes, length(members))
            end
        end
    end
    return length(sizes), maximum(sizes)
end

inputs() = (rand(1:300_000, 600_000), rand(1:300_000, 600_000), 300_000)
