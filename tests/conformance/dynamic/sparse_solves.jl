using LinearAlgebra, SparseArrays

# Each kind of matrix takes another way through `\`.
function system(kind, g)
    ladder = spdiagm(0 => [g; 0.0] + [0.0; g] .+ 0.1, 1 => -g, -1 => -g)
    n = size(ladder, 1)
    unit = sparse(1.0I, n, n)
    grid = kron(ladder, unit) + kron(unit, ladder)
    kind == 1 && return grid
    kind == 2 && return grid - 1.7I
    kind == 3 && return grid[[2:n^2; 1][end:-1:1], :]
    kind == 4 && return [ladder unit; unit spzeros(n, n)]
    kind == 5 && return [grid; triu(grid, 1)]
    kind == 6 && return tril(grid)
    return tril(grid, -1) + triu(grid, 2)[:, ones(Int, n^2)]
end

function solved(kind::Int, g::Vector{Float64})
    A = system(kind, g)
    return A \ [1 / i for i in 1:size(A, 1)]
end

#? solved(1, abs.(data(Float64, 19)))
#? solved(2, abs.(data(Float64, 11)))
#? solved(3, abs.(data(Float64, 5)))
#? solved(4, data(Float64, 9))
#? solved(5, abs.(data(Float64, 4)))
#? solved(6, [1.0, 2.0])
#? solved(7, [1.0, 2.0])
