function gram_schmidt(A::Matrix{Float64})
    Q, n = copy(A), size(A, 2)
    R, kept = zeros(n, n), Int[]
    for k in 1:n
        R[k, k] = sqrt(sum(Q[:, k] .^ 2))
        R[k, k] < 1e-10 && continue
        push!(kept, k)
        Q[:, k] /= R[k, k]
        for j in k+1:n
            R[k, j] = Q[:, k]' * Q[:, j]
            Q[:, j] -= R[k, j] * Q[:, k]
        end
    end
    return R[kept, kept]
end

inputs() = (randn(600, 400),)
