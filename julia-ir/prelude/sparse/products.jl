# Products with sparse factors. An entry that is not stored takes no part.

Base.multiply(A::SparseMatrixLike, B) = sparse_product(A, B)
Base.multiply(A, B::SparseMatrixLike) = sparse_product(A, B)
Base.multiply(A::SparseMatrixLike, B::SparseMatrixLike) = sparse_product(A, B)
Base.product_like(C, A, B::SparseLike) = C
Base.:*(v::SparseVector, row::RowVector) = compressed_product(compressed(v), compressed(row))
Base.:*(row::SparseRow, x::AbstractVector) = (check_factors(row, x); dot(row', x))
Base.:*(row::SparseRow, B::SparseMatrixLike) = turn(row)(turn(row)(B) * row.parent)

function sparse_product(A, B)
    check_factors(A, B)
    A isa Union{SparseLike,Banded} || return dense_times_sparse(as_columns(A), compressed(B))
    B isa Union{SparseLike,Banded} &&
        return with_rank_of(compressed_product(compressed(A), compressed(B)), B)
    X = dense(B)
    return add_product!(zeros(product_type(A, X), (size(A, 1), tail(size(X))...)), A, X, true)
end

# `Y += A * X * α`, for dense `X` and `Y` of one or two dimensions.
add_product!(Y, A, X, α) = (add_columns!(as_columns(Y), A, as_columns(X), α); Y)

function add_columns!(Y, given, X, α)
    A = compressed(given)
    for column in 1:size(X, 2), j in 1:A.n
        x = X[j, column] * α
        for k in nzrange(A, j)
            Y[row_of(A, k), column] += A.nzval[k] * x
        end
    end
end

function add_columns!(Y, given::TurnedSparse, X, α)
    A, f = given.parent, turn(given)
    for column in 1:size(X, 2), j in 1:A.n
        total = zero(product_type(A, X))
        for k in nzrange(A, j)
            total += f(A.nzval[k]) * X[row_of(A, k), column]
        end
        Y[j, column] += total * α
    end
end

function add_columns!(Y, given::SparseMirror, X, α)
    A, mirror = compressed(given.data), given isa Hermitian ? conj : identity
    for column in 1:size(X, 2), j in 1:A.n, k in nzrange(A, j)
        i, a = row_of(A, k), A.nzval[k]
        if i == j
            Y[j, column] += (given isa Hermitian ? real(a) : a) * (X[j, column] * α)
        elseif (i < j) == given.is_upper
            Y[i, column] += a * (X[j, column] * α)
            Y[j, column] += mirror(a) * (X[i, column] * α)
        end
    end
end

LinearAlgebra.mul!(Y::VecOrMat, A::SparseMatrixLike, X::VecOrMat) = mul!(Y, A, X, true, false)

function LinearAlgebra.mul!(Y::VecOrMat, A::SparseMatrixLike, X::VecOrMat, α::Number, β::Number)
    check_factors(A, X)
    (size(Y, 1), size(Y, 2)) == (size(A, 1), size(X, 2)) || dimension_mismatch(
        "a product of the sizes ", size(A), " and ", size(X), " does not fit the size ", size(Y))
    source = might_alias(Y, X) ? copy(X) : X
    β === false ? fill!(Y, zero(eltype(Y))) : (Y .= zero(eltype(Y)) .+ weighted.(Y, β))
    return add_product!(Y, A, source, α)
end

function dense_times_sparse(X, A)
    Y = zeros(product_type(X, A), size(X, 1), A.n)
    each_stored(A) do inner, j, k
        for i in 1:size(X, 1)
            Y[i, j] += X[i, inner] * A.nzval[k]
        end
    end
    return Y
end

# Each column is summed in a dense one, which `latest` marks.
function compressed_product(A, B)
    T = product_type(A, B)
    totals, latest, rows = zeros(T, A.m), zeros(Int, A.m), zeros(Int, A.m)
    unsorted = by_columns(T, index_type(A), A.m, B.n, max(nnz(A), nnz(B))) do made, j
        count = 0
        for b in nzrange(B, j), a in nzrange(A, row_of(B, b))
            i, term = row_of(A, a), A.nzval[a] * B.nzval[b]
            totals[i] = latest[i] == j ? totals[i] + term : term
            latest[i] == j || (rows[count+=1] = i)
            latest[i] = j
        end
        for k in 1:count
            add!(made, rows[k], totals[rows[k]])
        end
    end
    return with_sorted_rows(unsorted)
end

function Base.:^(A::SparseMatrixCSC, p::Integer)
    p >= 0 || argument_error("a negative power of a sparse matrix is dense; solve with `\\`")
    result = one(convert(AbstractArray{product_type(A, A)}, A))
    for bit in ndigits(p; base=2)-1:-1:0
        result = isodd(p >> bit) ? result * result * A : result * result
    end
    return result
end

Base.:\(D::Diagonal, A::SparseMatrixCSC) = (check_factors(D, A); scaled_by(\, D, A, 1))
Base.:/(A::SparseMatrixCSC, D::Diagonal) =
    (check_factors(A, D); scaled_by((d, x) -> x / d, D, A, 2))

function scaled_by(op, D, A, dimension)
    d = dense(D.diag)
    check_nonsingular(Diagonal(d))
    return with_values(A, op.(d[findnz(A)[dimension]], A.nzval))
end

# Inner products.

LinearAlgebra.dot(A::Sparse, B::AbstractArray) = stored_dot(A, B)
LinearAlgebra.dot(A::AbstractArray, B::Sparse) = conj(stored_dot(B, A))
LinearAlgebra.dot(A::Sparse, B::Sparse) = stored_dot(A, B)
LinearAlgebra.dot(x::AbstractVector, A::Union{SparseMatrixCSC,TurnedSparse}, y::AbstractVector) =
    dot(x, A * y)

function stored_dot(A, given)
    check_same_length(A, given)
    B, total = given isa SparseLike ? compressed(given) : given, zero(product_type(A, given))
    for j in 1:size(A, 2), k in nzrange(A, j)
        total += dot(A.nzval[k], B[row_of(A, k)+size(A, 1)*(j-1)])
    end
    return total
end

# Kronecker products.

const KroneckerFactor = Union{Sparse,TurnedSparse,SparseRow,SparseMirror,SparseBlock}

Base.kron(A::KroneckerFactor, B::AbstractVecOrMat) = sparse_kronecker(A, B)
Base.kron(A::AbstractVecOrMat, B::KroneckerFactor) = sparse_kronecker(A, B)
Base.kron(A::KroneckerFactor, B::KroneckerFactor) = sparse_kronecker(A, B)
Base.kron(A::Diagonal, B::KroneckerFactor) = sparse_kronecker(A, B)
Base.kron(A::KroneckerFactor, B::Diagonal) = sparse_kronecker(A, B)

function sparse_kronecker(left, right)
    A, B = compressed(left), compressed(right)
    T = typeof(zero(eltype(A)) * zero(eltype(B)))
    Ti = promote_type(index_type(A), index_type(B))
    result = by_columns(T, Ti, A.m * B.m, A.n * B.n, nnz(A) * nnz(B)) do made, column
        inner, outer = to_cartesian((B.n, A.n), column)
        for a in nzrange(A, outer), b in nzrange(B, inner)
            add!(made, (row_of(A, a) - 1) * B.m + row_of(B, b), A.nzval[a] * B.nzval[b])
        end
    end
    return ndims(left) == ndims(right) == 1 ? as_vector(result) : result
end
