# Broadcasts, sums, comparisons and reductions, which visit only the stored entries if they can.

# An argument of a broadcast. Where none of these has an entry, the result is its *background*.
struct Leading{M}
    matrix::M
end

Base.element(x::Leading, position) = entry(x.matrix, position...)

# `b` with `f` of each argument that is not a broadcast itself, and a tuple of those arguments.
with_leaves(f, x) = f(x)
with_leaves(f, b::Broadcasted) = Broadcasted(b.f, map(x -> with_leaves(f, x), b.args), b.sizes)
leaves(x) = (x,)
leaves(b::Broadcasted) = fold_tuple((found, x) -> (found..., leaves(x)...), (), b.args)

function as_leaf(x, sizes)
    m, n = sizes[1], get(sizes, 2, 1)
    x isa Union{SparseMatrixLike,Banded} || x isa SparseVector && length(sizes) == 1 ||
        return x isa SparseLike ? dense(x) : x
    A = compressed(x)
    size(A) == (m, n) && return Leading(A)
    return Leading(selected(A, min.(1:m, A.m), min.(1:n, A.n)))
end

# The places that either matrix stores.
function merged_pattern(A, B)
    return by_columns(Bool, Int, A.m, A.n, max(nnz(A), nnz(B))) do made, j
        left, right = nzrange(A, j), nzrange(B, j)
        a, b = first(left), first(right)
        while a <= last(left) || b <= last(right)
            i = a <= last(left) ? row_of(A, a) : typemax(Int)
            k = b <= last(right) ? row_of(B, b) : typemax(Int)
            add!(made, min(i, k), true)
            a, b = a + (i <= k), b + (k <= i)
        end
    end
end

function Base.sparse_broadcast(given)
    m, n = given.sizes[1], get(given.sizes, 2, 1)
    length(given.sizes) <= 2 && Core.result_type(element, given, map(one, given.sizes)) <: Number ||
        return materialize(with_leaves(x -> x isa SparseLike ? dense(x) : x, given))
    b = with_leaves(x -> as_leaf(x, given.sizes), given)
    T = eltype(narrowed(tabulate(i -> element(b, (i, 1)), (0,))))
    leading = map(x -> x.matrix, filter(x -> x isa Leading, leaves(b)))
    pattern = isempty(leading) ? spzeros(Bool, m, n) : foldl(merged_pattern, leading)
    background = background_of(b)
    varies(d) = !all_of(x -> get(broadcast_sizes(x), d, 1) == 1, leaves(background))
    is_blank(i, j) = stays_zero(element(background, (i, j)), b)
    # Where the background is the same in each column, one look at it serves them all.
    is_filled = nnz(pattern) == Float64(m) * n
    has_blank_columns = is_filled || !varies(2) && all(i -> is_blank(i, 1), 1:(varies(1) ? m : 1))
    # As in Julia, a function that gives zero another value stores every element.
    stores_all = !has_blank_columns && !varies(1) && !varies(2)
    Ti = isempty(leading) ? Int : index_type(leading[1])
    result = by_columns(T, Ti, m, n, nnz(pattern)) do made, j
        is_patterned = has_blank_columns || !varies(1) && is_blank(1, j)
        for k in (is_patterned ? nzrange(pattern, j) : 1:m)
            i = is_patterned ? row_of(pattern, k) : k
            x = element(b, (i, j))
            (stores_all || !is_absent(x)) && add!(made, i, x)
        end
    end
    return length(given.sizes) == 1 ? as_vector(result) : result
end

background_of(b) = with_leaves(x -> x isa Leading ? Scalar(zero(eltype(x.matrix))) : x, b)

# Inside a gradient, a zero may have a slope, as that of `A .+ x` has at `x == 0`. Only a background
# that is zero whatever it meets is trusted there.
stays_zero(x, b) = iszero(x) && (!may_have_slope(x) || vanishes(b))
vanishes(x) = x isa Leading

function vanishes(b::Broadcasted)
    are_zero = map(vanishes, b.args)
    b.f === (*) && return any(are_zero)
    b.f === (/) && return are_zero[1]
    are_fixed = map((x, is_zero) -> Core.is_constant(x) | is_zero, b.args, are_zero)
    return Core.is_constant(b.f) && all(are_fixed) && iszero(element(background_of(b), (1, 1)))
end

function Base.materialize!(A::Sparse, given)
    source = prepared(given)
    sizes = broadcast_sizes(source)
    isempty(sizes) && !(source isa Broadcasted) && return fill!(A, element(source, ()))
    check_fits(A, sizes)
    return replace_entries!(A, broadcast((_, x) -> x, zero(A), source))
end

function Base.map(f, A::Union{Sparse,TurnedSparse}, others::Union{Sparse,TurnedSparse}...)
    foreach(B -> check_same_size(A, B), others)
    return broadcast(f, A, others...)
end

Base.map!(f, destination::Sparse, A::Sparse, others::Sparse...) =
    assign_exactly!(destination, map(f, A, others...))

# These keep the stored zeros.
each_value(f, A) = with_values(A, map(f, A.nzval))
Base.:-(A::Sparse) = each_value(-, A)
Base.:*(x::Number, v::SparseVector) = each_value(y -> x * y, v)
Base.:*(v::SparseVector, x::Number) = each_value(y -> y * x, v)
Base.real(A::Sparse) = eltype(A) <: Real ? A : each_value(real, A)
Base.conj(A::Sparse) = each_value(conj, A)
Base.float(A::Sparse) = is_float_type(eltype(A)) ? A : each_value(float, A)
LinearAlgebra.lmul!(x::Number, A::Sparse) = (lmul!(x, A.nzval); A)
LinearAlgebra.rmul!(A::Sparse, x::Number) = (rmul!(A.nzval, x); A)

# A sum with a dense matrix is dense.
const Additive = Union{typeof(+),typeof(-)}

Base.elementwise(op::Additive, A::SparseMatrixLike, B::AbstractMatrix) = added_matrices(op, A, B)
Base.elementwise(op::Additive, A::AbstractMatrix, B::SparseMatrixLike) = added_matrices(op, A, B)
Base.elementwise(op::Additive, A::SparseMatrixLike, B::SparseMatrixLike) = broadcast(op, A, B)
added_matrices(op, A, B) =
    A isa Banded || B isa Banded ? broadcast(op, A, B) : broadcast(op, collect(A), collect(B))

LinearAlgebra.shifted(A::Union{SparseMatrixCSC,TurnedSparse,SparseBlock}, λ) =
    A + sparse(λ * I, checksquare(A), size(A, 2))

# Comparisons.

Base.all_pairs(f, A::SparseLike, B::Union{SparseLike,Banded}) = all_stored_pairs(f, A, B)
Base.all_pairs(f, A::Banded, B::SparseLike) = all_stored_pairs(f, A, B)
Base.:(==)(A::SparseMatrixCSC, J::UniformScaling) = A.m == A.n && A == sparse(J, size(A))

function all_stored_pairs(f, left, right)
    A, B = compressed(left), compressed(right)
    for j in 1:A.n
        all(k -> f(A.nzval[k], entry(B, row_of(A, k), j)), nzrange(A, j)) &&
            all(k -> f(entry(A, row_of(B, k), j), B.nzval[k]), nzrange(B, j)) || return false
    end
    return true
end

# Reductions.

const Unordered = Union{Addition,Multiplication,typeof(max),typeof(min),typeof(&),typeof(|)}

# The reduction of `count` times the same `x`.
repeated(op, x, count) =
    op isa Addition ? x * oftype(op(x, x), count) : op isa Multiplication ? x^count : x

# The stored values, and a zero for all the others.
function distinct_values(given)
    A = compressed(given)
    return nnz(A) < length(A) ? [A.nzval; zero(eltype(A))] : A.nzval
end

function Base.reduce_all(f, op::Unordered, given::SparseLike, init)
    A = compressed(given)
    absent = length(A) - nnz(A)
    absent == 0 && return reduce_all(f, op, A.nzval, init)
    rest = reduce_first(op, repeated(op, f(zero(eltype(A))), absent))
    return reduce_all(f, op, A.nzval, init isa NoValue ? rest : op(init, rest))
end

function Base.reduce_along(f, op::Unordered, given::SparseMatrixLike, dims, init)
    down, across = reduced_dimensions(given, dims)
    isempty(given) || !(down | across) ? reduce_along(f, op, dense(given), dims, init) :
    down & across ? fill(reduce_all(f, op, given, init), 1, 1) :
    down ? reshape(column_totals(f, op, compressed(given), init), 1, size(given, 2)) :
    reshape(column_totals(f, op, transposed(identity, compressed(given)), init), size(given, 1), 1)
end

function column_totals(f, op, A, init)
    return tabulate((A.n,)) do j
        stored = nzrange(A, j)
        absent = A.m - length(stored)
        start = absent > 0 ? reduce_first(op, repeated(op, f(zero(eltype(A))), absent)) :
                reduce_first(op, f(A.nzval[first(stored)]))
        total = fold((x, k) -> op(x, f(A.nzval[k])), start, first(stored)+(absent==0):last(stored))
        init isa NoValue ? total : oftype(init, op(init, total))
    end
end

Base.any(f::Function, A::SparseLike; dims=:) =
    dims isa Colon ? any(f, distinct_values(A)) : mapreduce(f, |, A; dims)
Base.all(f::Function, A::SparseLike; dims=:) =
    dims isa Colon ? all(f, distinct_values(A)) : mapreduce(f, &, A; dims)
Base.iszero(A::SparseLike) = iszero(compressed(A).nzval)
Base.isreal(A::SparseLike) = isreal(compressed(A).nzval)
Base.isone(A::SparseMatrixCSC) = A == I
Base.magnitudes(A::SparseLike) = compressed(A).nzval
Base.extrema(A::SparseLike; dims=:) =
    dims isa Colon ? extrema(distinct_values(A)) : tuple.(minimum(A; dims), maximum(A; dims))
