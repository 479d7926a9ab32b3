# Each element has a type of its own.
function any_matrix(v::Vector{Float64}, n::Int)
    M = Matrix{Any}(undef, 2, 2)
    M[1] = 1
    M[2] = 2.5
    M[3] = v
    M[4] = nothing
    M[1] + M[2] + M[3][1]
end

#? any_matrix([3.0, -1, 4, 1, -5, 9, 2, 6], 5)
#? any_matrix([2.0, 7, 1], 2)
