# An element that is an array keeps its identity.
function identity_of_elements(v::Vector{Float64})
    points = [v .+ i for i in 1:3]
    total = 0.0
    for p in points, q in points
        p === q && continue
        total += 1 / sum(abs2, p - q)
    end
    return total
end

#? identity_of_elements([1.0, 2])
