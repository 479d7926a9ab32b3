# A vector grows for a number of trips that depends on an array element.
function push_in_while_loop(v::Vector{Int})
    n = v[1]
    trail = [n]
    while n > 1
        n ÷= 2
        push!(trail, n)
    end
    return trail
end

#? push_in_while_loop([37])
#? push_in_while_loop([1, 2])
