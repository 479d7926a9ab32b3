function sift!(v, root, last)
    while (child = 2root) <= last
        child < last && v[child] < v[child+1] && (child += 1)
        v[root] >= v[child] && return
        v[root], v[child] = v[child], v[root]
        root = child
    end
end

function heap_sort(given::Vector{Int})
    v = copy(given)
    for root in length(v)÷2:-1:1
        sift!(v, root, length(v))
    end
    for last in length(v):-1:2
        v[1], v[last] = v[last], v[1]
        sift!(v, 1, last - 1)
    end
    return v
end

inputs() = (rand(1:10^9, 1_000_000),)
