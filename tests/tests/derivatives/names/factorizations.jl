using LinearAlgebra

const TURNING = [0.5 -0.3; 0.2 0.4]
const POINTS = (TURNING, [0.5 0; 0 0.5], [0.5 0.2; 0 0.5])
const MASSES = [2 0.5; 0.5 1]

# A gradient through any of these is a compile error.
#- schur schur! ordschur ordschur! hessenberg hessenberg! bunchkaufman bunchkaufman!
#- Schur GeneralizedSchur Hessenberg BunchKaufman CholeskyPivoted GeneralizedEigen LDLt LQ
#- LAPACKException RankDeficientException inertia isposdef!

#? sqrt by A -> real(sqrt(A)) at POINTS

#? eigen! by A -> abs2.(eigen!(A).vectors) at (TURNING, [1 0.5; 0.5 3])

#? lyap sylvester by A -> (lyap(A, MASSES), sylvester(MASSES, A, A)) at POINTS

#? lq lq! factorize UpperHessenberg by A -> (lq(A).L .^ 2, lq!(A) \ [1, 2], factorize(A) \ [1, 2],
#+ UpperHessenberg(A) * A) at POINTS
#? ldlt ldlt! by v -> (ldlt(SymTridiagonal(v, [v[1] / 4])) \ v, ldlt!(SymTridiagonal(2v, [0.5])).d)
#+ at ([1, 2],)
#? lowrankupdate lowrankdowndate lowrankupdate! lowrankdowndate! by v -> F(cholesky(MASSES), v).U
#+ at ([0.3, 0.1], [0, 0.0])
