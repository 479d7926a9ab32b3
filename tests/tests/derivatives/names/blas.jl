# The routines under their Fortran names.

using LinearAlgebra, LinearAlgebra.BLAS

const A = [3 1; -1 2.0]
const x = [1, -2.0]
const SCALES = ((0, 0), (1, 0), (-1, 2))

#- BlasComplex BlasFloat BlasInt BlasReal AdjointAbsMat AdjointAbsVec AdjOrTrans AdjOrTransAbsMat
#- AdjOrTransAbsVec HermOrSym RealHermSym RealHermSymComplexHerm RealHermSymComplexSym
#- TransposeAbsMat TransposeAbsVec iamax get_num_threads set_num_threads
# These only pass their arguments on, to functions that have entries.
#- blascopy! dotc dotu gemm gemmt gemv geru! hemm hemm! hemv hemv! her! her2k herk rot! scal scal!
#- symm symm! symv symv! syr! syr2k syrk trmm trmm! trmv trmv! trsm trsm! trsv trsv! gemmt! herk!
#- her2k! gemm! gemv! ger! nrm2

#? asum syrk! syr2k! by (a, b) -> (asum(x .+ a / 4), syrk!('U', 'N', a, A, b, copy(A)),
#+ syr2k!('L', 'T', a, A, A * b, b, copy(A))) at SCALES
