# Making sparse arrays: from their parts, from triplets, from other arrays, and at random.

function SparseMatrixCSC(m::Integer, n::Integer, colptr::Vector, rowval::Vector, nzval::Vector)
    Ti = promote_type(eltype(colptr), eltype(rowval))
    A = csc(checked_sizes((m, n))..., dense(Ti, colptr), dense(Ti, rowval), nzval)
    length(colptr) == n + 1 && colptr[1] == 1 && issorted(colptr) ||
        argument_error("`colptr` has to rise from 1, with one more element than there are columns")
    length(rowval) == length(nzval) == colptr[end] - 1 || argument_error("`colptr` counts ",
        colptr[end] - 1, " entries, for ", length(rowval), " rows and ", length(nzval), " values")
    return A
end

function SparseVector(n::Integer, nzind::Vector{Ti}, nzval::Vector{Tv}) where {Tv,Ti<:Integer}
    length(nzind) == length(nzval) ||
        argument_error("there are ", length(nzind), " indices for ", length(nzval), " values")
    return SparseVector{Tv,Ti}(checked_sizes((n,))[1], nzind, nzval)
end

# Triplets.

const Indices = AbstractVector{<:Integer}

combination_for(values) = eltype(values) === Bool ? (|) : (+)
highest(indices) = Int(maximum(indices; init=0))
listed_values(V, count) = V isa Number ? fill(V, count) : narrowed(V)

function checked_indices(indices, count, size)
    length(indices) == count ||
        argument_error("there are ", length(indices), " indices for ", count, " values")
    for i in indices
        1 <= i <= size || argument_error("the index ", i, " is not in 1:", size)
    end
    return dense(Int, indices)
end

# Where the items with each key start, once they are sorted by it.
function bucket_starts(keys, count)
    starts = zeros(Int, count + 1)
    for key in keys
        starts[key+1] += 1
    end
    starts[1] = 1
    for key in 1:count
        starts[key+1] += starts[key]
    end
    return starts
end

# The positions in `order`, sorted by their keys. Equal ones keep their order.
function sorted_by_key(order, keys, count)
    next, sorted = bucket_starts(keys, count), zeros(Int, length(keys))
    for k in order
        sorted[next[keys[k]]] = k
        next[keys[k]] += 1
    end
    return sorted
end

function from_triplets(Ti, rows, columns, values, m, n, combine)
    # A list of each row would be too long for a vector with few entries.
    by_row = m > 8 * length(rows) ? sortperm(rows) : sorted_by_key(1:length(rows), rows, m)
    order, starts = sorted_by_key(by_row, columns, n), bucket_starts(columns, n)
    return by_columns(eltype(values), Ti, m, n, length(values)) do made, j
        for position in starts[j]:starts[j+1]-1
            k, kept = order[position], made.values
            if position > starts[j] && rows[order[position-1]] == rows[k]
                kept.items[kept.count] = combine(kept.items[kept.count], values[k])
            else
                add!(made, rows[k], values[k])
            end
        end
    end
end

function sparse(I::AbstractVector, J::AbstractVector, V::Union{Number,AbstractVector},
    m::Integer=highest(I), n::Integer=highest(J), combine=nothing)
    values, (height, width) = listed_values(V, length(I)), checked_sizes((m, n))
    rows, columns = checked_indices(I, length(values), m), checked_indices(J, length(values), n)
    Ti = eltype(I) === eltype(J) && eltype(I) <: BitInteger ? eltype(I) : Int
    return from_triplets(
        Ti, rows, columns, values, height, width, something(combine, combination_for(values)))
end

function sparsevec(I::AbstractVector, V::Union{Number,AbstractVector}, n::Integer=highest(I),
    combine=nothing)
    return as_vector(sparse(I, ones(eltype(I) <: BitInteger ? eltype(I) : Int, length(I)), V, n, 1,
        combine))
end

sparsevec(I::AbstractVector, V::Union{Number,AbstractVector}, combine::Function) =
    sparsevec(I, V, highest(I), combine)
sparsevec(d::AbstractDict, n::Integer...) = sparsevec(collect(keys(d)), collect(values(d)), n...)
sparsevec(v::AbstractVector) = sparse(v)

function sparsevec(A::AbstractMatrix)
    rows, columns, values = findnz(compressed(A))
    return SparseVector(length(A), rows .+ size(A, 1) .* (columns .- 1), values)
end

# Zeros and diagonals.

spzeros(sizes::Union{Integer,Tuple,Indices}...) = spzeros(Float64, sizes...)
spzeros(Tv::Type, sizes::Union{Integer,Tuple}...) = spzeros(Tv, Int, sizes...)
spzeros(Tv::Type, Ti::Type, sizes::Tuple) = spzeros(Tv, Ti, sizes...)
spzeros(Tv::Type, Ti::Type, n::Integer) = SparseVector(n, Ti[], Tv[])
spzeros(Tv::Type, Ti::Type, m::Integer, n::Integer) =
    csc(checked_sizes((m, n))..., ones(Ti, n + 1), Ti[], Tv[])
spzeros(Tv::Type, I::Indices, J::Indices, sizes::Integer...) = sparse(I, J, zero(Tv), sizes...)

spdiagm(v::AbstractVector) = spdiagm(0 => v)
spdiagm(m::Integer, n::Integer, v::AbstractVector) = spdiagm(m, n, 0 => v)

function spdiagm(band::Pair, others::Pair...)
    n = max(0, map(((k, v),) -> length(v) + abs(k), (band, others...))...)
    return spdiagm(n, n, band, others...)
end

function spdiagm(m::Integer, n::Integer, bands::Pair...)
    function triplets((k, v))
        down, across = max(-Int(k), 0), max(Int(k), 0)
        (length(v) + down <= m) & (length(v) + across <= n) ||
            dimension_mismatch("the diagonal ", k, " is too long for the size ", (m, n))
        places, values = v isa SparseVector ? findnz(v) : (collect(1:length(v)), dense(v))
        return places .+ down, places .+ across, values
    end
    parts = map(triplets, bands)
    return sparse(ntuple(k -> vcat(map(part -> part[k], parts)...), 3)..., m, n)
end

sparse(J::UniformScaling, sizes::Tuple) = sparse(J, sizes...)
sparse(J::UniformScaling, m::Integer, n::Integer) =
    spdiagm(m, n, fill(J.λ, iszero(J.λ) ? 0 : max(min(m, n), 0)))

# Other arrays. `compressed` gives a matrix for any of them, which may share its storage.

compressed(A::SparseMatrixCSC) = A
compressed(v::SparseVector{Tv,Ti}) where {Tv,Ti} = csc(v.n, 1, Ti[1, nnz(v)+1], v.nzind, v.nzval)
compressed(A::Union{TurnedSparse,SparseRow}) = transposed(turn(A), compressed(A.parent))
compressed(V::SparseBlock) = V.parent[V.indices...]
compressed(x::Number) = compressed([x])
compressed(A::Banded) = dropzeros(with_all_bands(A))

function compressed(A::AbstractVecOrMat)
    X = as_columns(isconcretetype(eltype(A)) ? A : narrowed(A))
    return by_columns(eltype(X), Int, size(X, 1), size(X, 2)) do made, j
        for i in 1:size(X, 1)
            is_absent(X[i, j]) || add!(made, i, X[i, j])
        end
    end
end

function compressed(A::SparseTriangle)
    part = kept((i, j, _) -> is_stored(A, i, j), compressed(A.data))
    return A isa UnitTriangular ? part + I : part
end

function compressed(A::SparseMirror)
    half = kept((i, j, _) -> (i == j) | ((i < j) == A.is_upper), compressed(A.data))
    rows, columns, values = findnz(half)
    mirror = A isa Hermitian ? conj : identity
    beside = findall(rows .!= columns)
    shown(i, j, x) = A isa Hermitian && i == j ? oftype(x, real(x)) : x
    own = map(shown, rows, columns, values)
    return sparse([rows; columns[beside]], [columns; rows[beside]], [own; mirror.(values[beside])],
        size(A)...)
end

function with_all_bands(A)
    band(k) = k => band_of((i, j) -> at(A, i, j), size(A, 1), k)
    A isa Diagonal && return spdiagm(A.diag)
    A isa Bidiagonal && return spdiagm(size(A)..., band(0), band(ifelse(A.is_upper, 1, -1)))
    return size(A, 1) == 0 ? spdiagm(band(0)) : spdiagm(band(-1), band(0), band(1))
end

sparse(A::Sparse) = copy(A)
sparse(A::Union{Bidiagonal,Tridiagonal,SymTridiagonal}) = with_all_bands(A)
sparse(A::AbstractVecOrMat) = with_rank_of(compressed(A), A)
LinearAlgebra.expanded(A::Union{SparseTriangle,SparseMirror}) = compressed(A)

SparseMatrixCSC(A::AbstractVecOrMat) = copy(compressed(A))
SparseVector(v::AbstractVector) = sparse(v)
(::Type{SparseMatrixCSC{Tv}})(A::AbstractMatrix) where {Tv} = SparseMatrixCSC{Tv,index_type(A)}(A)
(::Type{SparseMatrixCSC{Tv,Ti}})(A::AbstractMatrix) where {Tv,Ti} = retyped(Tv, Ti, sparse(A))
(::Type{SparseVector{Tv}})(v::AbstractVector) where {Tv} = SparseVector{Tv,index_type(v)}(v)
(::Type{SparseVector{Tv,Ti}})(v::AbstractVector) where {Tv,Ti} =
    as_vector(retyped(Tv, Ti, SparseMatrixCSC(v)))
(::Type{S})(J::UniformScaling, sizes::Union{Integer,Tuple}...) where {S<:SparseMatrixCSC} =
    S(sparse(J, sizes...))
Base.convert(::Type{S}, A::AbstractArray) where {S<:Sparse} = A isa S ? A : S(A)
Base.convert(::Type{AbstractArray{T}}, A::Sparse) where {T} =
    eltype(A) === T ? A : with_values(A, dense(T, A.nzval))

Base.copy(A::Sparse) = with_values(A, copy(A.nzval))
Base.copy(A::Union{TurnedSparse,SparseBlock}) = compressed(A)
Base.zero(A::Sparse) = spzeros(eltype(A), index_type(A), size(A))
Base.one(A::SparseMatrixCSC) = typeof(A)(I, checksquare(A), A.n)
Base.similar(A::Sparse, T::Type) = with_values(A, zeros(T, nnz(A)))
Base.similar(A::Sparse, T::Type, sizes::Tuple) =
    1 <= length(sizes) <= 2 ? spzeros(T, index_type(A), checked_sizes(sizes)) : zeros(T, sizes)

# Random entries. The gaps between them are geometric, so the work follows their number.

sprand(arguments...) = random_sparse(rand, arguments...)
sprandn(arguments...) = random_sparse(randn, arguments...)
random_sparse(draw, arguments...) = random_sparse(draw, default_rng(), arguments...)
random_sparse(draw, rng::AbstractRNG, arguments...) = random_entries(draw, rng, arguments...)
random_sparse(draw, m::Integer, n::Integer, p::Real, values::Function, T::Type...) =
    random_entries(draw, default_rng(), m, n, p, (_, count) -> values(count), T...)
random_sparse(draw, n::Integer, p::AbstractFloat, values::Function, T::Type...) =
    random_entries(draw, default_rng(), n, p, (_, count) -> values(count), T...)

function random_entries(draw, rng, T::Type, sizes_and_density::Real...)
    values(rng, count) = T === Bool ? trues(count) : draw(rng, T, count)
    return random_entries(draw, rng, sizes_and_density..., values)
end

random_entries(draw, rng, n::Integer, p::AbstractFloat) = random_entries(draw, rng, typeof(p), n, p)
random_entries(draw, rng, m::Integer, n::Integer, p::AbstractFloat) =
    random_entries(draw, rng, typeof(p), m, n, p)
random_entries(draw, rng, n::Integer, p::AbstractFloat, values::Function, T::Type...) =
    as_vector(random_entries(draw, rng, n, 1, p, values, T...))

function random_entries(draw, rng, m::Integer, n::Integer, p::Real, values::Function, T::Type...)
    0 <= p <= 1 || argument_error("a density of ", p, " is not between 0 and 1")
    height, width = checked_sizes((m, n))
    rate = -log1p(-Float64(p))
    pattern = by_columns(Bool, Int, height, width) do made, _
        row = floor(randexp(rng) / rate) + 1
        while p > 0 && row <= height
            add!(made, Int(row), true)
            row += floor(randexp(rng) / rate) + 1
        end
    end
    return with_values(pattern, dense(T..., values(rng, nnz(pattern))))
end
