using LinearAlgebra, SparseArrays

function poisson(source::Matrix{Float64})
    m, n = size(source)
    curvature(k) = spdiagm(-1 => fill(-1.0, k - 1), 0 => fill(2.0, k), 1 => fill(-1.0, k - 1))
    laplacian = kron(I(n), curvature(m)) + kron(curvature(n), I(m))
    return reshape(laplacian \ vec(source), m, n)
end

inputs() = (rand(500, 500),)
