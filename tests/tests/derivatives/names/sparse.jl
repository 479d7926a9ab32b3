# Sparse arrays, at points where entries are zero.

using SparseArrays

const VECTORS = ([0, 0], [1, 0], [1, -1])

#? sparse nonzeros by v -> nonzeros(2 * sparse([1, 2], [2, 1], v)) .^ 2 at VECTORS

# These only move entries, count them or draw them.
#- sparsevec spzeros spdiagm blockdiag permute findnz dropzeros dropzeros! droptol! fkeep! sparse_hcat
#- sparse_vcat sparse_hvcat nnz rowvals nzrange getcolptr nonzeroinds issparse sprand sprandn
#- SparseMatrixCSC SparseVector AbstractSparseArray AbstractSparseMatrix AbstractSparseVector
#- AbstractSparseMatrixCSC
