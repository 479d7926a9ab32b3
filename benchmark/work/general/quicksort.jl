function quicksort!(v, low, high)
    low >= high && return v
    pivot, i, j = v[(low+high)>>>1], low, high
    while i <= j
        while v[i] < pivot
            i += 1
        end
        while v[j] > pivot
            j -= 1
        end
        if i <= j
            v[i], v[j] = v[j], v[i]
            i, j = i + 1, j - 1
        end
    end
    quicksort!(v, low, j)
    return quicksort!(v, i, high)
end

quicksort(v::Vector{Float64}) = quicksort!(copy(v), 1, length(v))

inputs() = (rand(1_500_000),)
