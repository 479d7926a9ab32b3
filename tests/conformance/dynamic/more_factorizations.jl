# Schur's and Hessenberg's forms, LQ, LDLᵀ, Bunch and Kaufman's method, and functions of a matrix.
using LinearAlgebra

function forms(A::Matrix{Float64}, B::Matrix{Float64})
    F, G = schur(A), schur(A, B)
    ordered = (ordschur(F, real.(F.values) .< 0).T, ordschur(G, abs.(G.values) .< 1).S)
    reduced = (Matrix(hessenberg(A).Q), Matrix(hessenberg(Symmetric(A)).H), lq(A[1:2, :]).L)
    return F.Z, G.Q, ordered, reduced, lyap(A, B), sylvester(A, B, A), complex(eigen(A, B).vectors)
end

function symmetric(A::Matrix{Float64}, rook::Bool)
    F, G = bunchkaufman(Symmetric(A), rook), bunchkaufman(Symmetric(A, :L), rook)
    chain = ldlt(SymTridiagonal(A[:, 1] .+ 3, A[2:end, 2]))
    return Matrix(F.U), F.p, F \ A[:, 1], inertia(F), Matrix(G.D), det(G), chain \ A[:, 1]
end

described(X) = (complex(X), eltype(X) <: Real)
functions(A::Matrix{Float64}) = map(described, (sqrt(A), log(A), cbrt(A), acos(A)))

#? forms(data(Float64, 4, 4), data(Float64, 4, 4; seed=2))
#? symmetric(data(Float64, 7, 7) .* (1 .- I(7)), false)
#? symmetric(data(Float64, 7, 7) .* (1 .- I(7)), true)
#? functions([0.1 -0.5; 0.4 0.3])
#? functions([0.1 0.5; 0.5 0.3])
#? functions([0.5 100; 0 0.5])
