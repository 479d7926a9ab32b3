# Sparse matrices and vectors, their stored entries, and the way to and from dense arrays.

using LinearAlgebra, Random

export AbstractSparseArray, AbstractSparseMatrix, AbstractSparseVector, SparseMatrixCSC,
    SparseVector, blockdiag, droptol!, dropzeros, dropzeros!, findnz, fkeep!, ftranspose!, issparse,
    nnz, nonzeros, nzrange, permute, rowvals, sparse, sparse_hcat, sparse_hvcat, sparse_vcat,
    sparsevec, spdiagm, sprand, sprandn, spzeros
public AbstractSparseMatrixCSC, getcolptr, nonzeroinds

abstract type AbstractSparseArray{Tv,Ti,N} <: AbstractArray{Tv,N} end
const AbstractSparseVector = AbstractSparseArray{Tv,Ti,1} where {Tv,Ti}
const AbstractSparseMatrix = AbstractSparseArray{Tv,Ti,2} where {Tv,Ti}
abstract type AbstractSparseMatrixCSC{Tv,Ti} <: AbstractSparseArray{Tv,Ti,2} end

# The rows of each column rise.
struct SparseMatrixCSC{Tv,Ti<:Integer} <: AbstractSparseMatrixCSC{Tv,Ti}
    m::Int
    n::Int
    colptr::Vector{Ti}
    rowval::Vector{Ti}
    nzval::Vector{Tv}
end

struct SparseVector{Tv,Ti<:Integer} <: AbstractSparseArray{Tv,Ti,1}
    n::Int
    nzind::Vector{Ti}
    nzval::Vector{Tv}
end

const Sparse = Union{SparseMatrixCSC,SparseVector}
const TurnedSparse = Turned{T,<:SparseMatrixCSC} where {T}
const SparseRow = Turned{T,<:SparseVector} where {T}
const SparseTriangle = AbstractTriangular{T,<:Union{SparseMatrixCSC,TurnedSparse}} where {T}
const SparseMirror = Mirrored{T,<:Union{SparseMatrixCSC,TurnedSparse}} where {T}
const SparseBlock = SubArray{T,2,<:SparseMatrixCSC} where {T}
const SparseMatrixLike = Union{SparseMatrixCSC,TurnedSparse,SparseTriangle,SparseMirror,SparseBlock}
const SparseLike = Union{SparseMatrixLike,SparseVector,SparseRow}

Base.size(A::SparseMatrixCSC) = (A.m, A.n)
Base.size(v::SparseVector) = (v.n,)
Base.has_sparse(parts::Tuple) = !all_of(x -> !(x isa SparseLike), parts)
issparse(A) = A isa Sparse || A isa Union{Wrapper,Structured} && issparse(backing_of(A))
backing_of(A) = A isa Structured ? backing(A) : parent(A)
index_type(A) = A isa Sparse ? eltype(rowvals(A)) : A isa SparseLike ? index_type(parent(A)) : Int

nnz(A::Sparse) = length(A.nzval)
nnz(A::Union{SparseLike,SubArray{T,1,<:Sparse} where T}) = nnz(sparse(A))
nonzeros(A::Sparse) = A.nzval
rowvals(A::SparseMatrixCSC) = A.rowval
rowvals(v::SparseVector) = v.nzind
nonzeroinds(v::SparseVector) = v.nzind
getcolptr(A::SparseMatrixCSC) = A.colptr
nzrange(A::SparseMatrixCSC, j::Integer) = Int(A.colptr[j]):Int(A.colptr[j+1])-1
nzrange(v::SparseVector, j::Integer) = j == 1 ? (1:nnz(v)) : throw(BoundsError(v, (:, j)))
row_of(A, k) = Int(rowvals(A)[k])
findnz(v::SparseVector) = (copy(v.nzind), copy(v.nzval))
findnz(A::SparseMatrixLike) = findnz(compressed(A))

function findnz(A::SparseMatrixCSC)
    columns = zero(A.rowval)
    each_stored((_, j, k) -> (columns[k] = j), A)
    return copy(A.rowval), columns, copy(A.nzval)
end

# Calls `visit(row, column, position in storage)`.
function each_stored(visit, A)
    for j in 1:size(A, 2), k in nzrange(A, j)
        visit(row_of(A, k), j, k)
    end
end

# Inside a gradient, a number that happens to be zero may have a slope.
may_have_slope(x) = Core.derivative_order() > 0 && x isa FloatNumber
is_absent(x) = !may_have_slope(x) && iszero(x)

# A matrix from parts that are known to fit, and the same storage seen as a vector or a column.
csc(m, n, colptr, rows, values) =
    SparseMatrixCSC{eltype(values),eltype(rows)}(m, n, colptr, rows, values)
as_vector(A::SparseMatrixCSC{Tv,Ti}) where {Tv,Ti} = SparseVector{Tv,Ti}(A.m, A.rowval, A.nzval)
with_rank_of(A, like) = ndims(like) == 1 ? as_vector(A) : A

with_values(A::SparseMatrixCSC, values) = csc(A.m, A.n, copy(A.colptr), copy(A.rowval), values)
with_values(v::SparseVector{Tv,Ti}, values) where {Tv,Ti} =
    SparseVector{eltype(values),Ti}(v.n, copy(v.nzind), values)

retyped(Tv, Ti, A::SparseMatrixCSC) =
    csc(A.m, A.n, dense(Ti, A.colptr), dense(Ti, A.rowval), dense(Tv, A.nzval))

# Makes `A` hold the entries of `B`, which shares nothing with it.
function replace_entries!(A, B)
    A isa SparseMatrixCSC && copyto!(A.colptr, B.colptr)
    copyto!(resize!(rowvals(A), nnz(B)), rowvals(B))
    copyto!(resize!(A.nzval, nnz(B)), B.nzval)
    return A
end

# A list that grows. Unlike `push!`, it leaves the lengths of the user's vectors known.
mutable struct Growing{T}
    items::Vector{T}
    count::Int
end

growing(T, room) = Growing{T}(allocate(T, (room,)), 0)
contents(list) = list.count == length(list.items) ? list.items : list.items[1:list.count]

function add!(list::Growing, x)
    list.count == length(list.items) && (list.items = enlarged(list.items))
    list.items[list.count+=1] = x
    return nothing
end

function enlarged(items)
    larger = allocate(eltype(items), (2 * length(items) + 8,))
    for k in 1:length(items)
        larger[k] = items[k]
    end
    return larger
end

# A matrix in the making, column after column.
struct Columns{Tv,Ti}
    starts::Growing{Ti}
    rows::Growing{Ti}
    values::Growing{Tv}
end

function no_columns(Tv, Ti, room)
    made = Columns{Tv,Ti}(growing(Ti, 8), growing(Ti, room), growing(Tv, room))
    end_column!(made)
    return made
end

add!(made::Columns, row, x) = (add!(made.rows, row); add!(made.values, x))
nzrange(made::Columns, j) = made.starts.items[j]:made.starts.items[j+1]-1
end_column!(made) = add!(made.starts, made.rows.count + 1)
finished(made, m) =
    csc(m, made.starts.count - 1, contents(made.starts), contents(made.rows), contents(made.values))

# `fill(made, j)` adds the entries of column `j`.
function by_columns(fill, Tv, Ti, m, n, room=0)
    made = no_columns(Tv, Ti, room)
    for j in 1:n
        fill(made, j)
        end_column!(made)
    end
    return finished(made, m)
end

# Dense forms.

const LARGEST_DENSE_FORM = 1 << 25

# The library's general code reads every element, which is an accident for a large matrix.
function check_small(A)
    product_of(map(Float64, size(A))) <= LARGEST_DENSE_FORM || argument_error(
        "this operation has no sparse form, and would visit every element of an array of size ",
        size(A), "; use `findnz(A)`, or `Matrix(A)` if it should be dense")
end

function filled_in(A::Sparse)
    result = zeros(eltype(A), size(A, 1), size(A, 2))
    each_stored((i, j, k) -> (result[i, j] = A.nzval[k]), A)
    return reshape(result, size(A))
end

Base.dense(A::SparseMatrixCSC) = (check_small(A); filled_in(A))
Base.dense(v::SparseVector) = filled_in(v)
Base.collect(A::SparseMatrixLike) = filled_in(compressed(A))
(::Type{Array{T,2}})(A::SparseMatrixLike) where {T} = dense(T, collect(A))
(::Type{Array{T}})(A::SparseMatrixLike) where {T} = dense(T, collect(A))

# What that code makes of a sparse array is sparse again.
Base.similar_with(values::Union{Vector{<:Number},Matrix{<:Number}}, A::Sparse) = sparse(values)
Base.assign!(A::Sparse, values) = replace_entries!(A, sparse(values))
Base.assign_exactly!(A::Sparse, values) =
    (check_same_size(A, values); replace_entries!(A, sparse(values)))
Base.copyto!(A::Sparse, B::SparseLike) =
    size(A) == size(B) ? assign_exactly!(A, B) : copyto!(A, dense(B))
Base.copy!(A::Sparse, B::SparseLike) = assign_exactly!(A, B)
