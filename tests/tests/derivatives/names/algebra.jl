using LinearAlgebra

const UNIT = [1 0 0; 0 1 0; 0 0 1]
const REPEATED = [2 0 0; 0 2 0; 0 0 5]
const DIAGONAL = [3 0 0; 0 1 0; 0 0 2]
const UPPER = [3 1 -1; 0 1 0.5; 0 0 2]
const LOWER = [3 0 0; 1 1 0; -1 0.5 2]
const COUPLED = [2 0.5 0.5; 0.5 2 0.5; 0.5 0.5 2]
const EXCHANGED = [0 2 1; 3 0 1; 1 1 0]
const RANK_TWO = [1 2 3; 4 5 6; 7 8 9]
const RANK_ONE = [1 2 3; 2 4 6; 3 6 9]
const ZERO = [0 0 0; 0 0 0; 0 0 0]

const DEFINITE = (UNIT, REPEATED, DIAGONAL, COUPLED) .* 1.0
const REGULAR = (DEFINITE..., UPPER, LOWER, EXCHANGED) .* 1.0
const SQUARES = (REGULAR..., RANK_TWO, RANK_ONE, ZERO) .* 1.0
# Their eigenvalues differ, and so do their singular values.
const SIMPLE = (DIAGONAL, UPPER, LOWER) .* 1.0
const COMPLEXES = (UNIT, REPEATED, UPPER, COUPLED + im * (UPPER - UPPER') / 4) .* (1.0 + 0im)
const TALL = ([1 0; 0 1; 0 0], [2 1; 0 3; 0 0], [1 1; 1 -1; 0 0], [0 1; 2 1; 1 3])
const LARGE = map(d -> [i == j ? d[i] : 0.0 for i in 1:5, j in 1:5],
    ([1, 1, 1, 1, 1], [0, 1, 2, 3, 1], [0, 1, 0, 3, 1], [0, 0, 0, 3, 0]))
const VECTORS = ([1, 0, 0], [1, 1, 1], [-1, 2, 0])
const SCALES = ((0, 0), (1, 0), (0, 1), (-1, 2))

symmetric(f) = A -> f(Symmetric(A))
spectral_sum(values) = sum(exp.(values ./ 4))
rebuilt(G::SVD) = G.U * Diagonal(G.S .^ 2) * G.Vt
rebuilt(G::LU) = (G.L * G.U)[invperm(G.p), :]
rebuilt(G::Union{QR,QRPivoted}) = G isa QR ? G.Q * G.R : G.Q * G.R * G.P'
unsigned_parts((G, r)) = (G.c^2, G.s * r, G.c * G.s)
# Each writes to a copy.
after(f!, A) = (B = copy(A); f!(B); B)

#- Factorization NoPivot RowMaximum ColumnNorm PosDefException SingularException ZeroPivotException
#- nullspace
#- diagind isdiag ishermitian isposdef issuccess issymmetric istril istriu rank Cholesky Eigen LU QR
#- QRPivoted SVD

#? det at SQUARES
#? det at LARGE

#? det lu by A -> det(lu(A; check=false)) at (UNIT, EXCHANGED, [1 0 0; 0 2 0; 0 0 0])

#? inv logdet logabsdet by A -> (inv(A), logdet(A * A), logabsdet(A)[1]) at REGULAR
#? \ / ^ by A -> (A \ A', UPPER / A, A^-2, A^0) at REGULAR

#? logdet at COMPLEXES

#? lu by A -> rebuilt(lu(A)) at REGULAR
#? lu lu! by A -> (lu(A).L, lu(A', NoPivot()).U, after(lu!, A)) at (TALL[1], TALL[2])

#? cholesky cholesky! by A -> (cholesky(Symmetric(A, :L)).U, after(cholesky! ∘ Symmetric, A))
#+ at DEFINITE
#? cholesky by A -> cholesky(Hermitian(A + 2I)).L at COMPLEXES

#? qr qr! by A -> (rebuilt(qr(A, ColumnNorm())), qr!(copy(A)).Q[:, 3] .^ 2) at TALL

#? qr by A -> (G = qr(A); (rebuilt(G), abs2.(G.R))) at COMPLEXES

#? \ pinv by A -> (A \ A[:, 1] .^ 2, A' \ [1, 2], pinv(A)) at TALL

#? eigvals! by A -> spectral_sum(eigvals!(Symmetric(A))) at SQUARES

#? eigen eigvecs eigmax eigmin by A -> (S = Symmetric(A);
#+ (eigvecs(eigen(S)) .^ 2, eigmax(S), eigmin(S))) at SIMPLE

#? eigvals by A -> real(sum(complex.(eigvals(A)) .^ 3)) at (SIMPLE..., [0 -1 0; 1 0 0; 0 0 2.0])

#? svdvals by A -> sum(svdvals(A) .^ 4) at SQUARES

#? svd svd! svdvals! opnorm cond by A -> (rebuilt(svd(A)), svd!(A).S, svdvals!(copy(A)), opnorm(A), cond(A)) at SIMPLE

#? sqrt ^ by symmetric(S -> (sqrt(S), S^-0.75)) at DEFINITE
#? log by symmetric(log) at DEFINITE

#? exp at (UNIT, REPEATED, UPPER, COUPLED, RANK_ONE / 9, ZERO) .* 1.0

#? givens by (f, g) -> unsigned_parts(givens(f, g, 1, 2))
#+ at ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1))
#? norm normalize normalize! by v -> (norm(v), norm(v, 4), normalize(v), after(normalize!, v))
#+ at VECTORS
#? opnorm by A -> (opnorm(A, 1), opnorm(A, Inf)) at ([1 2; 3 5], [2 -1; 1 4])
#? dot ⋅ cross × by v -> (u = v .^ 2; (dot(u, v), v ⋅ v, cross(u, v), v × [1, 2, 3])) at VECTORS
#? tr diag diagm diagview triu tril kron hermitianpart by A -> (tr(A), diag(A), diagm(diagview(A)),
#+ triu(A), tril(A), kron(A, A), hermitianpart(A)) at SQUARES
#? triu! tril! by A -> after(F, A) at SQUARES
#? adjoint! transpose! by A -> F(zero(A), A) at COMPLEXES
#? Adjoint Transpose by A -> F(A) * A at COMPLEXES

#? Diagonal Tridiagonal by A -> (B = F(A); (B * A, det(B), B \ [1, 2, 3])) at DEFINITE
#? Symmetric Hermitian by A -> F(A, :L) * A at COMPLEXES

#? UpperTriangular LowerTriangular UnitUpperTriangular UnitLowerTriangular
#+ by A -> (B = F(A); (B * A, det(B), B \ [1, 2, 3])) at DEFINITE

#? Bidiagonal SymTridiagonal by A -> (Bidiagonal(A, :U) \ A, SymTridiagonal(A + A') \ A) at DEFINITE
#? I UniformScaling by (a, b) -> (UPPER + a * I) * UniformScaling(b) at SCALES
#? mul! by (a, b) -> mul!(copy(LOWER), UPPER, COUPLED, a, b) at SCALES
#? axpy! axpby! by (a, b) -> (axpy!(a, UPPER, b * LOWER), axpby!(a, UPPER, b, copy(LOWER))) at SCALES
#? rotate! reflect! by (c, s) -> F([1.0, 2], [3.0, 0], c, s) at SCALES
#? lmul! rmul! kron! by (a, b) -> (lmul!(a, b * UPPER), rmul!(a * LOWER, b),
#+ kron!(zeros(4), [a, 1], [b, 1])) at SCALES
#? ldiv! rdiv! by A -> (ldiv!(lu(A), copy(UPPER)), rdiv!(copy(LOWER), lu(A))) at DEFINITE
