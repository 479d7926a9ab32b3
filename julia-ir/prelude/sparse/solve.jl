# `\` and `factorize`, which choose a method by the shape and the entries of a sparse matrix.

LinearAlgebra.factorize(A::Factorable) = fitting_factors(A)

function fitting_factors(given)
    A = for_solving(given)
    A.m == A.n || return orthogonal_factors(A)
    istril(A) && return LowerTriangular(copy(A))
    istriu(A) && return UpperTriangular(copy(A))
    # One triangle would get the slopes of both.
    if !may_have_slope(zero(eltype(A))) && ishermitian(A)
        F = hermitian_factors(A, nothing, true)
        F.info == 0 && return F
    end
    return lu(A)
end

Base.left_divide(A::Union{Factorable,SparseBlock}, B) = left_divide(fitting_factors(A), B)

function Base.left_divide(given::SparseTriangle, B)
    A = compressed(given.data)
    diagonal = given isa UnitTriangular ? nothing : main_diagonal(A)
    diagonal === nothing || check_nonsingular(Diagonal(diagonal))
    T = promote_type(eltype(A), eltype(B))
    return each_solution(diagonal === nothing ? T : field_type(T), A.n, B) do b
        substitute_columns!(b, A, diagonal, given isa Lower)
    end
end

Base.inv(A::Union{SparseMatrixCSC,TurnedSparse}) =
    error("the inverse of a sparse matrix is dense; solve with `\\`, or write `inv(Matrix(A))`")
Base.determinant(A::Union{SparseMatrixCSC,TurnedSparse}) = det(lu(A; check=false))
