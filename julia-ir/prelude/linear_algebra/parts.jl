# Diagonals and triangles of a matrix, and tests of its structure.

function diagonal_length(rows, columns, k)
    return max(0, min(rows + min(k, 0), columns - max(k, 0)))
end

diag(A::AbstractMatrix) = wrap_like(similar_with(main_diagonal(A), A), backing(A))

function diag(A::AbstractMatrix, k::Integer)
    down, across = max(-Int(k), 0), max(Int(k), 0)
    count = diagonal_length(size(A)..., Int(k))
    return similar_with(tabulate(i -> at(A, i + down, i + across), (count,)), A)
end

diagind(A::AbstractMatrix, k::Integer=0) = diagind(size(A)..., k)
diagind(A::AbstractMatrix, style::IndexStyle) = diagind(A, 0, style)
diagind(A::AbstractMatrix, k::Integer, style::IndexStyle) = diagind(style, size(A)..., k)
diagind(::IndexLinear, rows::Integer, columns::Integer, k::Integer=0) = diagind(rows, columns, k)
diagind(::IndexCartesian, rows::Integer, columns::Integer, k::Integer=0) = tabulate(
    i -> CartesianIndex(i + max(-k, 0), i + max(k, 0)), (diagonal_length(rows, columns, k),))
diag(::AbstractVector) = argument_error("a vector has no diagonal; `diagm` makes it one")
diagview(A::AbstractMatrix, k::Integer=0) = view(A, diagind(A, k))

function diagind(rows::Integer, columns::Integer, k::Integer=0)
    start = k <= 0 ? 1 - k : 1 + k * rows
    return range(start; step=rows + 1, length=diagonal_length(rows, columns, k))
end

diagm(v::AbstractVector) = wrap_like(diagm(length(v), length(v), v), v)
diagm(rows::Integer, columns::Integer, v::AbstractVector) = diagm(rows, columns, 0 => v)

function diagm(band::Pair, others::Pair...)
    n = max(0, map(((k, v),) -> length(v) + abs(k), (band, others...))...)
    return diagm(n, n, band, others...)
end

function diagm(rows::Integer, columns::Integer, bands::Pair...)
    T = promote_type(map(band -> eltype(band.second), bands)...)
    for (k, v) in bands
        (length(v) + max(-k, 0) <= rows) & (length(v) + max(k, 0) <= columns) ||
            dimension_mismatch("the diagonal ", k, " is too long for the size ", (rows, columns))
    end
    entry((k, v), i, j) = (j - i == k) & (min(i, j) <= length(v)) ? T(at(v, min(i, j))) : zero(T)
    return tabulate(checked_sizes((rows, columns))) do i, j
        convert(T, +(map(band -> entry(band, i, j), bands)...))
    end
end

tr(x::Number) = x
tr(A::AbstractMatrix) = (checksquare(A); reduce(+, main_diagonal(A)))

function masked(is_kept, A)
    kept = tabulate((i, j) -> is_kept(i, j) ? at(A, i, j) : zero_like(A, i, j), size(A))
    return wrap_like(similar_with(kept, A), backing(A))
end

triu(A::AbstractMatrix, k::Integer=0) = masked((i, j) -> j - i >= k, A)
tril(A::AbstractMatrix, k::Integer=0) = masked((i, j) -> j - i <= k, A)
triu!(A::AbstractMatrix, k::Integer=0) = assign_exactly!(A, triu(A, k))
tril!(A::AbstractMatrix, k::Integer=0) = assign_exactly!(A, tril(A, k))

istriu(A::AbstractMatrix, k::Integer=0) = is_zero_where((i, j) -> j - i < k, A)
istril(A::AbstractMatrix, k::Integer=0) = is_zero_where((i, j) -> j - i > k, A)
isdiag(A::AbstractMatrix) = is_zero_where(!=, A)
istriu(::Number) = true
istril(::Number) = true
isdiag(::Number) = true
issymmetric(A::AbstractMatrix) = A == transpose(A)
ishermitian(A::AbstractMatrix) = A == adjoint(A)
issymmetric(x::Number) = x == x
ishermitian(x::Number) = x == conj(x)

# Copies of a part.

function copytrito!(B::AbstractMatrix, A::AbstractMatrix, uplo::Char)
    is_upper, (rows, columns) = names_upper(uplo), size(A)
    needed = is_upper ? (min(rows, columns), columns) : (rows, min(rows, columns))
    all_of(identity, needed .<= size(B)) ||
        dimension_mismatch("a triangle of size ", needed, " does not fit the size ", size(B))
    is_copied(i, j) = (is_upper ? i <= j : i >= j) & (i <= rows) & (j <= columns)
    entry(i, j) = is_copied(i, j) ? convert(eltype(B), at(A, i, j)) : at(B, i, j)
    return assign_exactly!(B, tabulate(entry, size(B)))
end

copy_transpose!(B, rows, columns, A, from_rows, from_columns) =
    copyto!(B, rows, columns, transpose(A), from_columns, from_rows)
copy_adjoint!(B, rows, columns, A, from_rows, from_columns) =
    copyto!(B, rows, columns, adjoint(A), from_columns, from_rows)
