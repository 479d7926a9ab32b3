function merge_sort(v::Vector{Int})
    length(v) <= 1 && return v
    middle = length(v) ÷ 2
    left, right = merge_sort(v[1:middle]), merge_sort(v[middle+1:end])
    merged, i, j = similar(v), 1, 1
    for k in eachindex(merged)
        if j > length(right) || (i <= length(left) && left[i] <= right[j])
            merged[k] = left[i]
            i += 1
        else
            merged[k] = right[j]
            j += 1
        end
    end
    return merged
end

inputs() = (rand(1:10^9, 700_000),)
