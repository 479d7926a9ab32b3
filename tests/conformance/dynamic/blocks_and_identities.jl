# Arrays of arrays, multiples of `I`, and conversions between structures.
using LinearAlgebra

function blocks(A::Matrix{ComplexF64}, B::Matrix{ComplexF64})
    G, v, D = reshape([A, B, A * B, 2B], 2, 2), [A, B], Diagonal([A, B])
    return copy(G')[1, 2], (G * G')[2], transpose(v) * D * v, dot(v, G, v), (G + 2I)[4], D[1, 2],
        UpperTriangular(G)[2, 1], ishermitian(G + G'), isone(one(D)), conj!(copy.(v))[2]
end

identities(A::Matrix{Float64}, s::Float64) =
    (sqrt(s * I)[1:2, 2], ((s * I) .^ 2)[1, 1], dot(A, s * I), [I I; A A], A[:, 1] / (s * I),
        mul!(copy(A), s * I, 2, 3, 1), det(I), isposdef(-s * I), s * I ≈ (s + 1e-12) * I)
sized(s::Float64) = det(s * I)

function structures(d::Vector{Int}, e::Vector{Int})
    T = SymTridiagonal{Float32}(d, e)
    return Tridiagonal{Float64}(e, d, 2e), convert(SymTridiagonal, Tridiagonal(T)), det(T; shift=1),
        Bidiagonal(d, e, 'L').uplo == 'L', copyto!(T, 3I), hermitianpart!(float(d * d' .+ d))
end
narrowed(A::Matrix{Float64}) = convert(Diagonal, A)

#? blocks(data(ComplexF64, 2, 2), data(ComplexF64, 2, 2; seed=2))
#? identities([1.0 2.0; 3.0 5.0], 2.25)
#? sized(2.0)
#? structures([4, 5, 7], [1, -2])
#? narrowed([1.0 0.0; 0.0 2.0])
#? narrowed([1.0 0.5; 0.0 2.0])
