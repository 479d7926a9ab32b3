function placements(columns, n)
    row = length(columns) + 1
    row > n && return 1
    count = 0
    for column in 1:n
        if all(c != column && abs(c - column) != row - r for (r, c) in enumerate(columns))
            push!(columns, column)
            count += placements(columns, n)
            pop!(columns)
        end
    end
    return count
end

queens(n::Int) = placements(Int[], n)

inputs() = (12,)
