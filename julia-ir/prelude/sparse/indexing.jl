# Reading and writing elements and blocks of sparse arrays.

# Where the first entry of column `j` from row `i` on is stored, and whether it is at `i`.
function located(A, i, j)
    stored = nzrange(A, j)
    low, high = first(stored), last(stored) + 1
    while low < high
        middle = (low + high) >> 1
        low, high = row_of(A, middle) < i ? (middle + 1, high) : (low, middle)
    end
    return low, low <= last(stored) && row_of(A, low) == i
end

entry(A, i, j=1) = ((k, is_found) = located(A, i, j); is_found ? A.nzval[k] : zero(eltype(A)))

# What one index sees of a matrix.
const Flattened = ReshapedArray{T,1,<:SparseMatrixCSC} where {T}

entry(R::Flattened, k) = entry(R.parent, to_cartesian(size(R.parent), k)...)
Base.at(A::SparseMatrixCSC, i, j) = (check_small(A); entry(A, i, j))
Base.at(v::SparseVector, i) = entry(v, i)

function Base.at(V::SubArray{T,N,<:Union{SparseMatrixCSC,Flattened}}, position...) where {T,N}
    check_small(V)
    return entry(V.parent, parent_position(V.indices, position)...)
end

function Base.set_at!(A::Sparse, given, i, j=1)
    x = convert_to(eltype(A), given)
    k, is_found = located(A, i, j)
    if is_found
        A.nzval[k] = x
    elseif may_have_slope(x) || !isequal(x, zero(x))
        insert!(rowvals(A), k, i)
        insert!(A.nzval, k, x)
        A isa SparseMatrixCSC && foreach(later -> (A.colptr[later] += 1), j+1:A.n+1)
    end
    return nothing
end

# Selections.

is_list(index) = index isa Union{Int,AbstractVector{<:Integer}}
as_list(index) = index isa Int ? (index:index) : index

function Base.getindex(A::SparseMatrixCSC, i::Int, j::Int)
    is_within(A.m, i) & is_within(A.n, j) || throw(BoundsError(A, (i, j)))
    return entry(A, i, j)
end

function Base.getindex(A::Sparse, given...)
    target, found = checked(A, given)
    indices = without_masks(map(i -> i isa SparseVector ? dense(i) : i, found))
    target isa Sparse || length(given) > 1 || !(given[1] isa Colon) || return sparsevec(A)
    are_scalars(indices) && return at(subarray(target, indices))
    target isa Sparse && all_of(is_list, indices) ||
        return similar_with(dense(subarray(target, indices)), A)
    rows, columns = indices[1], get(indices, 2, 1)
    block = selected(compressed(A), as_list(rows), as_list(columns))
    return rows isa Int ? as_vector(transposed(identity, block)) :
           columns isa Int ? as_vector(block) : block
end

Base.getindex(A::TurnedSparse, i, j) = (x = A.parent[j, i]; turned_part(turn(A), x))
turned_part(f, x) = x isa Number ? f(x) : x isa SparseVector ? f.(x) : transposed(f, x)

function Base.getindex(A::Union{SparseTriangle,SparseMirror}, i, j)
    i isa Integer && j isa Integer || return compressed(A)[i, j]
    x, T = A.data[i, j], eltype(A)
    A isa SparseTriangle && return is_stored(A, i, j) ? x : T(A isa UnitTriangular && i == j)
    i == j && return A isa Hermitian ? T(real(x)) : x
    return (i < j) == A.is_upper ? x : A isa Hermitian ? conj(A.data[j, i]) : A.data[j, i]
end

function selected(A::SparseMatrixCSC{Tv,Ti}, rows::AbstractUnitRange, columns) where {Tv,Ti}
    top, bottom = Int(first(rows)), Int(last(rows))
    return by_columns(Tv, Ti, length(rows), length(columns)) do made, place
        j = Int(columns[place])
        for k in located(A, top, j)[1]:located(A, bottom + 1, j)[1]-1
            add!(made, row_of(A, k) - top + 1, A.nzval[k])
        end
    end
end

function selected(A::SparseMatrixCSC{Tv,Ti}, rows, columns) where {Tv,Ti}
    if length(rows) > A.m ÷ max(length(columns), 1)
        turned = transposed(identity, selected(A, 1:A.m, columns))
        return transposed(identity, selected(turned, 1:turned.m, rows))
    end
    return by_columns(Tv, Ti, length(rows), length(columns)) do made, place
        for i in 1:length(rows)
            k, is_found = located(A, rows[i], Int(columns[place]))
            is_found && add!(made, i, A.nzval[k])
        end
    end
end

Base.findall(A::Union{SparseMatrixCSC{Bool},SparseVector{Bool}}) = findall(identity, A)

function Base.findall(f::Function, A::Sparse)
    nnz(A) < length(A) && f(zero(eltype(A))) && return findall(f, dense(A))
    rows, columns = findnz(kept((_, _, x) -> f(x), compressed(A)))
    return A isa SparseVector ? dense(Int, rows) : map(CartesianIndex, rows, columns)
end

# Assignment. An entry that becomes zero stays stored.

const SparseView = SubArray{T,N,<:Union{Sparse,Flattened}} where {T,N}

Base.dotview(A::Sparse, given...) = maybeview(A, given...)
Base.copy_elements!(V::SparseView, source) = assign!(V, source)
is_block(V) = V.parent isa Sparse && all_of(is_list, V.indices)
block_indices(V) = (as_list(V.indices[1]), as_list(get(V.indices, 2, 1)))

function Base.materialize!(V::SparseView, given)
    source = prepared(given)
    sizes = broadcast_sizes(source)
    isempty(sizes) && !(source isa Broadcasted) && return fill!(V, element(source, ()))
    check_fits(V, sizes)
    assign!(V, sizes == size(V) ? materialize(source) : spread(source, size(V)))
    return V
end

spread(source, sizes) = tabulate((position...) -> element(source, position), sizes)

function Base.fill!(A::Sparse, x)
    iszero(x) ? fill!(A.nzval, x) : assign!(A, fill(convert_to(eltype(A), x), size(A)))
    return A
end

function Base.fill!(V::SparseView, x)
    is_block(V) && iszero(x) ? clear_block!(V.parent, block_indices(V)...) :
    assign!(V, fill(x, size(V)))
    return V
end

# For each of `1:size`, its last place among the indices, or 0.
function last_places(indices, size)
    places = zeros(Int, size)
    for place in 1:length(indices)
        places[indices[place]] = place
    end
    return places
end

function clear_block!(A, rows, columns)
    places = rows isa AbstractRange ? nothing : last_places(rows, size(A, 1))
    for j in columns, k in nzrange(A, j)
        is_inside = places === nothing ? row_of(A, k) in rows : places[row_of(A, k)] > 0
        is_inside && (A.nzval[k] = zero(eltype(A)))
    end
end

const FEW_ELEMENTS = 256

function Base.assign!(V::SparseView, values)
    if is_block(V) && length(V) > FEW_ELEMENTS
        rows, columns = block_indices(V)
        return assign_block!(V.parent, rows, columns, sparsevec(values))
    end
    source = collect(values)
    return assign_in_order!((position...) -> nth(source, to_linear(size(V), position)), V)
end

# `values` lists the block column by column. The new entries are merged in one pass.
function assign_block!(A, rows, columns, values)
    clear_block!(A, rows, columns)
    row_places, column_places = last_places(rows, size(A, 1)), last_places(columns, size(A, 2))
    new_rows, new_columns, new_values = growing(Int, 0), growing(Int, 0), growing(eltype(A), 0)
    for k in 1:nnz(values)
        a, b = to_cartesian((length(rows), length(columns)), row_of(values, k))
        i, j = Int(rows[a]), Int(columns[b])
        row_places[i] == a && column_places[j] == b || continue
        place, is_found = located(A, i, j)
        is_found ? (A.nzval[place] = values.nzval[k]) :
        (add!(new_rows, i); add!(new_columns, j); add!(new_values, values.nzval[k]))
    end
    new_rows.count == 0 && return nothing
    triplets = map((old, new) -> [old; contents(new)], findnz(compressed(A)),
        (new_rows, new_columns, new_values))
    replace_entries!(A, sparse(triplets..., size(A, 1), size(A, 2)))
    return nothing
end
