# Concatenation, and the array literals that are lowered to it.

block_eltype(x) = x isa AbstractArray ? eltype(x) : typeof(x)
block_sizes(x, rank) = ntuple(d -> x isa AbstractArray ? size(x, d) : 1, rank)
as_block(::Type{T}, x, rank) where {T} =
    Core.reshape(x isa AbstractArray ? dense(T, x) : Core.pack(T, (x,)), block_sizes(x, rank))
has_no_arrays(parts) = Core.fields(parts) isa Tuple{Vararg{Number}}

function cat_along(::Val{dimension}, parts...) where {dimension}
    (has_no_arrays(parts) || all_of(x -> x isa AnyTuple, parts)) &&
        return Core.reshape(vect(parts...), (ntuple(Returns(1), dimension - 1)..., length(parts)))
    has_sparse(parts) && return sparse_concatenation(dimension, parts)
    all_of(x -> !(x isa ScaledIdentity), parts) || return cat_identities(Val(dimension), parts)
    rank = fold_tuple(max, dimension, map(x -> x isa AbstractArray ? ndims(x) : 0, parts))
    expected = block_sizes(parts[1], rank)
    for part in parts
        sizes = block_sizes(part, rank)
        all_of(d -> (d == dimension) | (sizes[d] == expected[d]), ntuple(identity, rank)) ||
            dimension_mismatch(
                "cannot join sizes ", expected, " and ", sizes, " along dimension ", dimension)
    end
    T = promote_type(map(block_eltype, parts)...)
    # Nothing has yet asked arrays to keep an abstract type that none of the parts has.
    is_new = !isconcretetype(T) && all_of(x -> block_eltype(x) !== T, parts)
    kept(x) = x isa AbstractArray ? declared(T, x) : x isa Number ? x : declared(T, fill(x))
    blocks = map(x -> as_block(T, is_new ? kept(x) : x, rank), parts)
    return similar_with(wrap_like(Core.concatenate(dimension, blocks...), parts...), parts[1])
end

sizeless_identity() = argument_error("no other block says how large `I` is; write `I(n)`")

# `I` is as large as the blocks beside it ask.
function cat_identities(::Val{dimension}, parts) where {dimension}
    sized = filter(x -> !(x isa ScaledIdentity), parts)
    isempty(sized) && sizeless_identity()
    n = size(sized[1], 3 - dimension)
    block(x) = x isa ScaledIdentity ? Matrix(x, n, n) : x
    return cat_along(Val(dimension), map(block, parts)...)
end

vcat(parts...) = cat_along(Val(1), parts...)
hcat(parts...) = cat_along(Val(2), parts...)
hcat(row::RowVector, rows::RowVector...) = turn(row)(vcat(map(turn(row), (row, rows...))...))

function matrix_literal(::Val{rows}, parts...) where {rows}
    columns = length(parts) ÷ rows
    has_no_arrays(parts) && return permutedims(Core.reshape(vect(parts...), (columns, rows)))
    return joined_rows(ntuple(i -> ntuple(j -> parts[(i-1)*columns+j], columns), rows))
end

# The blocks of a row that has only `I`s share the width of the other rows.
function joined_rows(rows)
    is_sized(row) = !(row isa Tuple{Vararg{ScaledIdentity}})
    function joined(row)
        is_sized(row) && return hcat(row...)
        sized = filter(is_sized, rows)
        isempty(sized) && sizeless_identity()
        n = size(hcat(sized[1]...), 2) ÷ length(row)
        return hcat(map(J -> Matrix(J, n, n), row)...)
    end
    return vcat(map(joined, rows)...)
end

function hvcat(columns::Integer, parts...)
    length(parts) % columns == 0 ||
        argument_error(length(parts), " blocks do not make rows of ", columns)
    return matrix_literal(Val(length(parts) ÷ columns), parts...)
end

function hvcat(counts::Tuple, parts...)
    sum(counts) == length(parts) ||
        argument_error(length(parts), " blocks do not make rows of ", counts)
    row(count, stop) = ntuple(j -> parts[stop-count+j], count)
    return joined_rows(map(row, counts, cumsum(counts)))
end

hvncat(dimension::Integer, parts...) = cat(parts...; dims=dimension)

function hvncat(counts::Dims, rows_first::Bool, parts...)
    isempty(counts) && length(parts) == 1 && return fill(parts[1])
    all_of(>(0), counts) && product_of(counts) == length(parts) ||
        argument_error(length(parts), " blocks do not make a grid of ", counts)
    is_turned = length(counts) > 1 && rows_first
    place(position) = is_turned ? to_linear(with_first_two_swapped(counts),
        with_first_two_swapped(position)) : to_linear(counts, position)
    has_no_arrays(parts) && return (v = vect(parts...); tabulate((i...) -> v[place(i)], counts))
    block(position) = length(position) == length(counts) ? parts[place(position)] :
        (d = length(counts) - length(position);
        cat_along(Val(d), ntuple(k -> block((k, position...)), counts[d])...))
    return block(())
end

with_first_two_swapped(t) = length(t) < 2 ? t : (t[2], t[1], destructured_rest(t, 3)...)

typed_literal(::Type{T}, A) where {T} = dense(T, A)

# The parts of `T[a b]` become `T`s before they are promoted to one another's type.
typed_part(T, x) = x
typed_part(::Type{T}, x::Number) where {T<:Number} = convert(T, x)
typed_part(::Type{T}, A::AbstractArray) where {T<:Number} = dense(T, A)

unwrapped(::Val{x}) where {x} = x

function cat(parts...; dims)
    dims isa Val && return cat(parts...; dims=unwrapped(dims))
    along = as_tuple(dims)
    all_of(>=(1), along) || argument_error("cannot join along ", dims, ": dimensions count from 1")
    if allequal(along)
        opened(part) = part isa Splat ? cat_all(part.items, along[1]) : part
        return cat_along(Val(along[1]), map(opened, parts)...)
    end
    blocks = map(part -> part isa Splat ? join_all_diagonally(part.items, along) : part, parts)
    length(blocks) == 1 && return cat_along(Val(maximum(along)), blocks[1])
    joined = fold_tuple((a, b) -> join_diagonally(a, b, along), blocks[1], tail(blocks))
    return similar_with(joined, blocks[1])
end

function join_diagonally(a, b, dims)
    T = promote_type(block_eltype(a), block_eltype(b))
    rank = max(ndims(a), ndims(b), dims...)
    before, after = block_sizes(a, rank), block_sizes(b, rank)
    all_of(d -> (d in dims) | (before[d] == after[d]), ntuple(identity, rank)) ||
        dimension_mismatch("cannot join sizes ", before, " and ", after, " along dimensions ", dims)
    offsets = ntuple(d -> d in dims ? before[d] : 0, rank)
    result = zeros(T, map(+, offsets, after))
    result[map(axis, before)...] = as_block(T, a, rank)
    result[map((offset, size) -> axis(size) .+ offset, offsets, after)...] = as_block(T, b, rank)
    return result
end

# Any number of blocks.

stackable(x) = has_length(x) ? collect(x) : no_method(axes, x)
stackable(A::AbstractArray) = has_own_similar(A, eltype(A), size(A)) ? A : dense(A)
stack(f, items, others...; dims=:) = stack(Generator(splat(f), zip(items, others...)); dims)

function stack(items; dims=:)
    is_indexed(items) || return stack(collect(items); dims)
    isempty(items) && argument_error("there is nothing to stack")
    blocks = collect(Generator(stackable, items))
    inner = size(nth(blocks, 1))
    rank = length(inner)
    all(map(block -> size(block) == inner, blocks)) ||
        dimension_mismatch("the first block has size ", inner, ", but a later one has another")
    whole = tabulate((inner..., size(blocks)...)) do position...
        block = at(blocks, destructured_rest(position, rank + 1)...)
        at(block, ntuple(d -> position[d], rank)...)
    end
    dims isa Colon && return similar_with(whole, nth(blocks, 1))
    1 <= dims <= rank + 1 || argument_error("cannot stack along dims = ", dims)
    order = ntuple(d -> d == dims ? rank + 1 : d - (d > dims), rank + 1)
    ordered = permutedims(Core.reshape(whole, (inner..., length(blocks))), order)
    return similar_with(ordered, nth(blocks, 1))
end

in_a_row(items) =
    is_indexed(items) ? Generator(k -> nth(items, k), axis(length(items))) : collect(items)

# The blocks along one more dimension, each with at least `rank` of its own.
function stacked_blocks(items, rank)
    isempty(items) && empty_error()
    blocks = stack(Generator(x -> x isa AbstractArray ? dense(x) : fill(x), in_a_row(items)))
    sizes = padded(front(size(blocks)), max(ndims(blocks) - 1, rank), 1)
    return Core.reshape(blocks, (sizes..., last(size(blocks))))
end

# `cat(items...; dims=dimension)`, for any number of blocks.
function cat_all(items, dimension)
    is_unrolled(items) && return cat_along(Val(dimension), items...)
    isempty(items) && empty_error()
    function block(x)
        A = x isa AbstractArray ? dense(x) : fill(x)
        return (Core.reshape(A, padded(size(A), max(ndims(A), dimension), 1)),)
    end
    wrapped = collect(Generator(block, in_a_row(items)))
    whole = Core.join(dimension, wrapped)
    whole === nothing || return whole
    types = Core.union_members(Core.result_type(k -> at(wrapped, k)[1], 1))
    T, rank = promote_type(map(eltype, types)...), fold_tuple(max, 0, map(ndims, types))
    promoted_block((A,)) = (Core.reshape(declared(T, A), padded(size(A), rank, 1)),)
    joined = Core.join(dimension, map(promoted_block, wrapped))
    may_be_real = T <: Complex && !all_of(A -> eltype(A) <: Complex, types)
    return may_be_real && all(map(((A,),) -> eltype(A) <: Real, wrapped)) ? real(joined) : joined
end

function join_all_diagonally(items, dims)
    blocks = stacked_blocks(items, maximum(dims))
    sizes, count, rank = front(size(blocks)), last(size(blocks)), ndims(blocks) - 1
    return tabulate(ntuple(d -> d in dims ? sizes[d] * count : sizes[d], rank)) do position...
        block(d) = Core.divide(position[d] - 1, sizes[d]) + 1
        within = ntuple(d -> Core.remainder(position[d] - 1, sizes[d]) + 1, rank)
        allequal(map(block, dims)) ? at(blocks, within..., block(dims[1])) : zero(eltype(blocks))
    end
end

const Joining = Union{typeof(vcat),typeof(hcat)}
joined_dimension(op) = op === vcat ? 1 : 2

function reduce(op::Joining, blocks::AbstractVector{<:AbstractVecOrMat}; keywords...)
    isempty(keywords) || return mapreduce(identity, op, blocks; keywords...)
    return cat_all(blocks, joined_dimension(op))
end

function mapreduce(f, op::Joining, items; init=NoValue())
    is_unrolled(items) && return mapfoldl(f, op, items; init)
    blocks = in_a_row(Generator(f, items))
    joined() = cat_all(blocks, joined_dimension(op))
    init isa NoValue ||
        return init isa Core.result_type(joined) && isempty(blocks) ? init : op(init, joined())
    # A single item is joined with nothing, so it keeps its own rank.
    Core.is_constant(length(blocks)) && length(blocks) == 1 && return nth(blocks, 1)
    T = Core.result_type(k -> nth(blocks, k), 1)
    T <: AbstractArray && ndims(T) >= joined_dimension(op) || length(blocks) != 1 || argument_error(
        "joining a single item would give it back as it is, which is not the type that joining ",
        "several gives; use `stack`, or give an empty `init`")
    return joined()
end
