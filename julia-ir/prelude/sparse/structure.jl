# Moving and dropping entries: transposes, permutations, triangles and concatenation.

# `f` of each entry, at its mirrored place. The rows of `A` need not be in order.
function transposed(f, A::SparseMatrixCSC{Tv,Ti}) where {Tv,Ti}
    next = bucket_starts(A.rowval, A.m)
    colptr, rows, values = Vector{Ti}(next), zero(A.rowval), allocate(Tv, (nnz(A),))
    each_stored(A) do i, j, k
        rows[next[i]], values[next[i]] = j, f(A.nzval[k])
        next[i] += 1
    end
    return csc(A.n, A.m, colptr, rows, values)
end

with_sorted_rows(A) = transposed(identity, transposed(identity, A))
Base.permutedims(A::SparseMatrixCSC) = transposed(identity, A)

function permute(A::SparseMatrixCSC, p::Indices, q::Indices)
    (length(p), length(q)) == size(A) || dimension_mismatch(
        "permutations of ", length(p), " and ", length(q), " do not fit the size ", size(A))
    isperm(p) && isperm(q) || argument_error("`permute` needs each row and each column once")
    return A[p, q]
end

function Base.reverse(A::Sparse; dims::Union{Colon,Integer,Tuple}=:)
    dims isa Colon || foreach(d -> check_dimension(A, d), dims)
    order(d) = dims isa Colon || d in dims ? (size(A, d):-1:1) : (1:1:size(A, d))
    return A[ntuple(order, ndims(A))...]
end

function Base.circshift(A::Sparse, shifts)
    order(d) = circshift(collect(1:size(A, d)), get(as_tuple(shifts), d, 0))
    return A[ntuple(order, ndims(A))...]
end

Base.repeat(A::SparseMatrixCSC, down::Integer, across::Integer=1) =
    A[repeat(collect(1:A.m), down), repeat(collect(1:A.n), across)]

# Dropping.

# The entries for which `is_kept(row, column, value)` holds.
function kept(is_kept, A::SparseMatrixCSC{Tv,Ti}) where {Tv,Ti}
    return by_columns(Tv, Ti, A.m, A.n, nnz(A)) do made, j
        for k in nzrange(A, j)
            is_kept(row_of(A, k), j, A.nzval[k]) && add!(made, row_of(A, k), A.nzval[k])
        end
    end
end

without(is_dropped, A) = with_rank_of(kept((_, _, x) -> !is_dropped(x), compressed(A)), A)
dropzeros(A::Sparse) = without(is_absent, A)
dropzeros!(A::Sparse) = replace_entries!(A, dropzeros(A))
droptol!(A::Sparse, tolerance::Real) = replace_entries!(A, without(x -> abs(x) <= tolerance, A))
fkeep!(f, A::SparseMatrixCSC) = replace_entries!(A, kept(f, A))
fkeep!(f, v::SparseVector) = replace_entries!(v, kept((i, _, x) -> f(i, x), compressed(v)))

# Triangles and diagonals.

LinearAlgebra.masked(is_kept, A::Union{SparseMatrixCSC,TurnedSparse,SparseMirror,SparseBlock}) =
    kept((i, j, _) -> is_kept(i, j), compressed(A))

function Base.is_zero_where(is_outside, given::SparseMatrixLike)
    A = compressed(given)
    for j in 1:A.n, k in nzrange(A, j)
        is_outside(row_of(A, k), j) && !is_absent(A.nzval[k]) && return false
    end
    return true
end

Base.main_diagonal(given::SparseMatrixLike) =
    (A = compressed(given); tabulate(k -> entry(A, k, k), (min(A.m, A.n),)))

function LinearAlgebra.diag(given::SparseMatrixLike, offset::Integer=0)
    A, down, across = compressed(given), max(-Int(offset), 0), max(Int(offset), 0)
    count = diagonal_length(A.m, A.n, Int(offset))
    column = by_columns(eltype(A), index_type(A), count, 1) do made, _
        for i in 1:count
            k, is_found = located(A, i + down, i + across)
            is_found && add!(made, i, A.nzval[k])
        end
    end
    return as_vector(column)
end

# Concatenation.

# Each block starts where the one before it ends, in the dimensions that `moves` picks.
function joined(blocks, moves)
    Tv, Ti = promote_type(map(eltype, blocks)...), promote_type(map(index_type, blocks)...)
    return joined_as(Tv, Ti, blocks, moves)
end

function joined_as(Tv, Ti, blocks, moves)
    rows, columns, values = growing(Int, 0), growing(Int, 0), growing(Tv, 0)
    sizes = ifelse.(moves, 0, size(first(blocks)))
    for A in blocks
        all(moves .| (size(A) .== sizes)) || dimension_mismatch(
            "cannot join a block of size ", size(A), " to blocks of size ", sizes)
        down, across = moves .* sizes
        for j in 1:A.n, k in nzrange(A, j)
            add!(rows, row_of(A, k) + down)
            add!(columns, j + across)
            add!(values, A.nzval[k])
        end
        sizes = sizes .+ moves .* size(A)
    end
    return from_triplets(Ti, map(contents, (rows, columns, values))..., sizes..., (_, x) -> x)
end

function Base.sparse_concatenation(dimension, parts)
    is_flat(x) = x isa Union{Number,ScaledIdentity,AbstractVecOrMat{<:Number}}
    dimension <= 2 && all_of(is_flat, parts) ||
        return cat_along(Val(dimension), map(x -> x isa SparseLike ? dense(x) : x, parts)...)
    n = size(filter(x -> !(x isa ScaledIdentity), parts)[1], 3 - dimension)
    blocks = map(x -> x isa ScaledIdentity ? sparse(x, n, n) : compressed(x), parts)
    whole = joined(blocks, (dimension == 1, dimension == 2))
    is_vector = dimension == 1 && all_of(x -> x isa Union{Number,AbstractVector}, parts)
    return is_vector ? as_vector(whole) : whole
end

function joined_list(items, moves)
    isempty(items) && empty_error()
    blocks = map(compressed, items)
    return joined_as(eltype(first(blocks)), index_type(first(blocks)), blocks, moves)
end

function Base.cat_all(items::AbstractVector{<:Sparse}, dimension)
    whole = joined_list(items, (dimension == 1, dimension == 2))
    dimension <= 2 || unsupported("stacking sparse arrays in a third dimension", "make them dense")
    return dimension == 1 && eltype(items) <: SparseVector ? as_vector(whole) : whole
end

blockdiag() = spzeros(0, 0)
blockdiag(blocks::SparseMatrixCSC...) = joined(blocks, (true, true))
Base.join_diagonally(A::SparseMatrixCSC, B::SparseMatrixCSC, dims) =
    all_of(<=(2), dims) ? blockdiag(A, B) : join_diagonally(dense(A), dense(B), dims)

as_sparse_block(x) = x isa Number ? sparse([x]) : x isa ScaledIdentity ? x : sparse(x)
sparse_hcat(parts...) = hcat(map(as_sparse_block, parts)...)
sparse_vcat(parts...) = vcat(map(as_sparse_block, parts)...)
sparse_hvcat(counts, parts...) = hvcat(counts, map(as_sparse_block, parts)...)
