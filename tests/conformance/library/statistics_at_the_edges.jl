# Result types, calls of a function, and variables that are empty or constant.
using Statistics, LinearAlgebra

about(v::Vector{Int}, m::Float32) = var(v; mean=m), varm(v, 2), std(v; mean=m)
columns(A::Matrix{Float32}, m::Matrix{Float64}) = var(A; mean=m, dims=1)
related(x::Vector{Float64}, y::Vector{Float64}) = cor(x, x), cov(x), cor([x y]), cor(x, y)
deep(A::Matrix{Float64}, m::Array{Float64,3}) = var(A; mean=m, dims=1), cor(complex(A[:, 1]))
covariance(x::Vector{Float64}) = cov(x), mean(abs2, x)

function calls(v::Vector{Float64})
    count = Ref(0)
    return mean(x -> (count[] += 1; x), v), mean(x -> (count[] += 1; x), (v[1], v[2])), count[]
end

function turned_in_place(A::Matrix{Float64})
    B = copy(A)
    return transpose!(B, B)
end

affine(A::Matrix{Float64}, x::Vector{Float64}, z::Matrix{Float64}) = muladd(x', A, z), muladd(x, x', z)

#? about([1, 2, 4], 2f0)
#? columns(data(Float32, 3, 2), [0.5 0.25])
#? columns(data(Float32, 3, 2), zeros(3, 2))
#? deep(data(Float64, 3, 2), zeros(1, 2, 1))
#? deep(data(Float64, 3, 2), zeros(1, 2, 2))
#? related([2.0, 2, 2], [1.0, 2, 4])
#? related([2.0, 3, 1], [1.0, 2, 4])
#? covariance(Float64[])
#? calls([1.0, 2, 4])
#? turned_in_place(data(Float64, 3, 3))
#? affine(data(Float64, 2, 2), [1.0, 2], [3.0 4])
#? affine(data(Float64, 2, 2), [1.0, 2], [3.0 4; 5 6])
