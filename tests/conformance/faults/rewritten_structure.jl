# These write into a matrix of the argument's structure, which may have no room for the result.
using LinearAlgebra

turned(v::Vector{Float64}) = Matrix(rot180(Diagonal(v)))
turned_triangle(A::Matrix{Float64}) = Matrix(rot180(UpperTriangular(A)))
shifted(v::Vector{Float64}, k::Int) = Matrix(circshift(Diagonal(v), k))
totals(A::Matrix{Float64}, d::Int) = Matrix(cumsum(UpperTriangular(A); dims=d))
mirrored_totals(A::Matrix{Float64}) = Matrix(cumsum(Symmetric(A); dims=1))

#? turned([1.0, 2.0, 3.0])
#? turned_triangle([1.0 2; 3 4])
#? turned_triangle([1.0 0; 3 4])
#? shifted([1.0, 2.0, 3.0], 1)
#? shifted([1.0, 2.0, 3.0], 3)
#? totals([1.0 2; 3 4], 1)
#? totals([1.0 2; 3 4], 2)
#? mirrored_totals([1.0 2; 3 4])
