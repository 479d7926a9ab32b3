# Sums, products, quotients and broadcasts keep the structure that Julia keeps.
using LinearAlgebra

const Floats = Vector{Float64}
const KINDS = (Diagonal, Bidiagonal, Tridiagonal, SymTridiagonal, UpperTriangular,
    UnitUpperTriangular, LowerTriangular, UnitLowerTriangular, Symmetric, Hermitian)

kind(A) = sum(ntuple(k -> A isa KINDS[k] ? k : 0, 10))
summarised(A) = kind(A) * 10.0 + sum(Matrix(A) .* (1:3) ./ (2:4)') / 100
each(matrices...) = collect(map(summarised, matrices))

function samples(d, e, A)
    return Diagonal(d), Bidiagonal(d, e, :U), SymTridiagonal(d, e), UnitUpperTriangular(A),
        Symmetric(A, :L)
end

function sums(d::Floats, e::Floats, A::Matrix{Float64})
    D, B, T, U, S = samples(d, e, A)
    return each(D + B, B - B, B + B', T - D, B + T, U + D, B - U, U + B', T + U, S - T, D + S,
        Hermitian(A) - S, T + Hermitian(A))
end

function products(d::Floats, e::Floats, A::Matrix{Float64})
    D, B, T, U, S = samples(d, e, A)
    return each(D * B, T * D, B * B, U * U, U * D, B * U, U * U', U^2, T^2, D \ T, B / D, U \ U,
        B \ D, inv(B))
end

function elementwise(d::Floats, e::Floats, A::Matrix{Float64}, x::Float64)
    D, B, T, U, S = samples(d, e, A)
    return each(D .* x, D .+ x, sin.(B), cos.(B), T .^ 2, T .* D, abs.(U), U .* x, U .+ D, U .* B,
        map(-, T), D .* d, S .* 2, triu(T), tril(U), one(B), reverse(B), reverse(U), reverse(S),
        real(complex(U)), x \ T, kron(D, B)[1:3, 1:3], convert(AbstractMatrix{Float32}, B))
end

scaled(d::Floats, x::Float64) = Diagonal(d) .* x

function generic(d::Floats)
    D = Diagonal(d) .* 2
    return sum(sqrt, D), maximum(D), Tuple(argmax(D)), findmin(D; dims=1)[1], extrema(D), any(isnan, D),
        norm(D, 1), D ≈ D .+ 1, replace(D, 0 => 0), count(iszero, D), sum(D; dims=2), [D; D], exp(D)
end

function written(d::Floats, e::Floats, i::Int)
    T = SymTridiagonal(d, e) .* 2
    T .= T .* 3 .+ T
    lmul!(0.5, T)
    B = Tridiagonal(e, d, e) .+ T
    B[1, i] = 9
    return T, B
end

function shared(z::Vector{ComplexF64}, e::Floats)
    D, side = Diagonal(copy(z)), copy(e)
    turned, T = D', Tridiagonal(side, zeros(3), side)
    D[1, 1] = 2im
    turned[2, 2] = 3im
    T[1, 2] = 7
    return D, turned, turned', T
end

function symmetric_writes(A::Matrix{Float64}, how::Int)
    S = Symmetric(copy(A), :L)
    how == 1 && (S .= 4)
    how == 2 && copyto!(S, Symmetric(A))
    how == 3 && (S .*= 2)
    return how == 4 ? Matrix(Hermitian(S, :U)) : Matrix(Hermitian(S))
end

function through_views(A::Matrix{Float64}, k::Int)
    S, T = Symmetric(copy(A)), SymTridiagonal(A[:, 1], A[1:1, 2])
    S[diagind(S)] .+= 1
    copyto!(T, Diagonal([4.0]))
    return S, triu!(T, k), T
end

function blocks(A::Matrix{Float64})
    T = SymTridiagonal([A, 2A], [3A])
    return tr(Diagonal([A, 2A])), det(Diagonal([A, 2A])), transpose(Diagonal([A, 2A])).diag[2], tr(T),
        Symmetric(fill(A, 2, 2))[2, 1], Symmetric(fill(A, 2, 2))[2, 2]
end

rows(x::Floats) = [1 x'] * [x; 2], broadcast(+, x', 2) * x, zero(x') * x, mul!(zeros(1, 2), x, 2.0)

#? through_views(data(Float64, 2, 2), 1)
#? through_views(data(Float64, 2, 2), 4)
#? blocks(data(Float64, 2, 2))
#? rows([1.0, 2])
#? sums([5.0, 6, 7], [1.0, 2], data(Float64, 3, 3))
#? products([5.0, 6, 7], [1.0, 2], data(Float64, 3, 3))
#? elementwise([5.0, 6, 7], [1.0, 2], data(Float64, 3, 3), 2.0)
#? scaled([5.0, 6], 2.0)
#? scaled([5.0, 6], Inf)
#? scaled(Float64[], 2.0)
#? generic([5.0, 6, 7])
#? written([5.0, 6, 7], [1.0, 2], 2)
#? written([5.0, 6, 7], [1.0, 2], 3)
#? shared([1.0 + 2im, 3 - 4im], [1.0, 2])
#? symmetric_writes(data(Float64, 2, 2), 1)
#? symmetric_writes(data(Float64, 2, 2), 2)
#? symmetric_writes(data(Float64, 2, 2), 3)
#? symmetric_writes(data(Float64, 2, 2), 4)
