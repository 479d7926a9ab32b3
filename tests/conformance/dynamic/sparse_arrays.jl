using LinearAlgebra, SparseArrays

function assembled(rows::Vector{Int}, columns::Vector{Int}, values::Vector{Float64})
    A = sparse(rows, columns, values, 9, 9)
    v = A[:, columns[1]]
    B = A * A' ./ 2
    B[1, :] .= 0
    B[9, 1] += 3
    x = collect(1.0:9.0)
    totals = (sum(A), maximum(A), norm(A), dot(v, x), nnz(B), nnz(dropzeros(B)), issymmetric(B))
    return findnz(B), totals, A' * x, Matrix(A[[3, 1, 1], 2:5]), sum(A; dims=2)
end

#? assembled(data(Int, 20), data(Int, 20; seed=2), data(Float64, 20))
#? assembled([1, 10], [1, 1], [1.0, 2.0])
