# Copies of parts, other views of storage, and names for types.

using LinearAlgebra, Random

const SQUARES = ([2 1; 1 3.0], [3 -1; 0.5 2])

#- AbstractSlices ColumnSlices RowSlices DenseVecOrMat Broadcast Callable IEEEFloat Checked Sort Fix
#- Cchar Cuchar Cshort Cushort Cint Cuint Clong Culong Clonglong Culonglong Cptrdiff_t Csize_t
#- Cssize_t Cfloat Cdouble Cvoid Some BitSet in! PartialQuickSort DEFAULT_STABLE DEFAULT_UNSTABLE
#- fieldname fieldtype isbits isbitstype ismutable isunordered promote_eltype promote_shape
#- promote_typeof has_offset_axes prevind reverseind to_indices rounding hton htol ltoh ntoh isbanded
#- add_with_overflow sub_with_overflow mul_with_overflow checked_cld checked_div checked_fld
#- checked_mod checked_pow checked_rem Sampler SamplerTrivial SamplerType randstring randsubseq
#- randsubseq! AbstractArray Number Real
# These only pass their arguments on, to functions that have entries.
#- circcopy! unsafe_copyto! copy_adjoint! copy_transpose! hermitianpart! hermitian symmetric condskeel

#? hvncat copytrito! fillstored! by A -> (hvncat((1, 2), true, A[1]^2, A[2]),
#+ copytrito!(A .^ 2, A, 'U'), LinearAlgebra.fillstored!(UpperTriangular(copy(A)), A[1]^2)) at SQUARES
