function sliced_elimination(A::Matrix{Float64})
    U, n = copy(A), size(A, 1)
    for k in 1:n-1
        pivot = k - 1 + argmax(abs.(U[k:n, k]))
        U[[k, pivot], :] = U[[pivot, k], :]
        for i in k+1:n
            U[i, k:n] -= U[i, k] / U[k, k] * U[k, k:n]
        end
    end
    return sum(log(abs(U[k, k])) for k in 1:n)
end

inputs() = (randn(450, 450),)
