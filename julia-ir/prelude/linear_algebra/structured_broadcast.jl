# Elementwise results that keep the zeros of a triangular or banded matrix.

# The matrix of `entry(i, j)` with the structure of `A`, which only asks for the stored elements.
shaped_like(entry, A::Diagonal, n) = Diagonal(band_of(entry, n, 0))
shaped_like(entry, A::SymTridiagonal, n) =
    SymTridiagonal(band_of(entry, n, 0), band_of(entry, n, 1))
shaped_like(entry, A::Bidiagonal, n) =
    bidiagonal(band_of(entry, n, 0), band_of(entry, n, ifelse(A.is_upper, 1, -1), 1), A.is_upper)

function shaped_like(entry, A::Tridiagonal, n)
    diagonal, upper = band_of(entry, n, 0), band_of(entry, n, 1)
    return Tridiagonal(band_of(entry, n, -1), diagonal, upper)
end

# In an array, `false` is promoted to the zero of the other elements.
shaped_like(entry, A::AbstractTriangular, n) =
    same_triangle(tabulate((i, j) -> may_be_nonzero(A, i, j) ? entry(i, j) : false, (n, n)), A)

shaped_like(entry, ::Nothing, n) = tabulate(entry, (n, n))

band_of(entry, n, k, distance=abs(k)) =
    tabulate(i -> entry(i + max(-k, 0), i + max(k, 0)), (max(n - distance, 0),))

# A matrix with the same zeros, and no other constraint. Only its structure is ever used.
unconstrained(A) = A
unconstrained(A::SymTridiagonal) = Tridiagonal(A)
unconstrained(A::UnitTriangular) = triangular(A.data, A isa Lower, false)

# The structure of a broadcast over both, or `nothing` if it has none.
function joint_shape(A, B)
    (A === nothing || B === nothing) && return nothing
    A isa SymTridiagonal && B isa SymTridiagonal && return A
    A isa Diagonal && return unconstrained(B)
    B isa Diagonal && return unconstrained(A)
    A isa Bidiagonal && B isa Bidiagonal && A.is_upper == B.is_upper && return A
    A isa Banded && B isa Banded && return Tridiagonal(A)
    return A isa Upper && B isa Upper || A isa Lower && B isa Lower ? unconstrained(A) : nothing
end

# Whether a broadcast is of such matrices and single values alone.
has_zero_form(x) = x isa Union{Number,Scalar,Tuple{Any}} || x isa Patterned{<:Number} &&
                   !is_static(x)
has_zero_form(b::Broadcasted) = all_of(has_zero_form, b.args)

# What it gives where they all have zeros.
with_zeros(x) = x isa Patterned ? zero(eltype(x)) : element(x, (1, 1))
with_zeros(b::Broadcasted) = b.f(map(with_zeros, b.args)...)

function keeps_zeros(b)
    value = with_zeros(b)
    # One that only happens to be zero may have a slope.
    has_slope = Core.is_differentiating() && !Core.is_constant(value)
    return value isa Number && !has_slope && iszero(value)
end

keeps_ones(b) = b.f in (abs, round, trunc, floor, ceil, literal_pow) &&
    all_of(x -> x isa Union{UnitTriangular,Scalar}, b.args)

function Base.materialize_over(b, A::Patterned, others::Patterned...)
    entry(i, j) = element(b, (i, j))
    shape = fold_tuple(joint_shape, A isa UnitTriangular && !keeps_ones(b) ? unconstrained(A) : A,
        others)
    # Julia asks twice, which a function with side effects can tell.
    shape !== nothing && has_zero_form(b) && keeps_zeros(b) && keeps_zeros(b) &&
        return shaped_like(entry, shape, b.sizes[1])
    return tabulate(entry, b.sizes)
end

function Base.map(f, A::Patterned, others::Patterned...)
    foreach(B -> check_same_size(A, B), others)
    return broadcast(f, A, others...)
end

# These cannot be written one element at a time, but take one value for all, and a `SymTridiagonal`
# another.
function Base.materialize!(A::Union{SymTridiagonal,Mirrored}, given)
    source = prepared(given)
    isempty(broadcast_sizes(source)) && return fill!(A, element(source, ()))
    check_fits(A, broadcast_sizes(source))
    values = materialize(broadcasted(identity, source))
    A isa SymTridiagonal && values isa SymTridiagonal || size(A, 1) <= 1 || unpaired_write(A)
    return assign_exactly!(A, values)
end

# Parts and rearrangements.

masked(is_kept, A::AbstractTriangular) = restructured(masked(is_kept, expanded(A)), unconstrained(A))

function masked(is_kept, A::Banded)
    entry(i, j) = is_kept(i, j) ? at(A, i, j) : zero_like(A, i, j)
    return shaped_like(entry, unconstrained(A), size(A, 1))
end

# `k` counts towards the corner that is kept.
function check_band(A, k)
    abs(k - 1) <= size(A, 1) || argument_error("a matrix of size ", size(A), " has no such diagonal")
end

triu(A::Banded, k::Integer=0) = (check_band(A, k); masked((i, j) -> j - i >= k, A))
tril(A::Banded, k::Integer=0) = (check_band(A, -k); masked((i, j) -> j - i <= k, A))
triu!(A::SymTridiagonal, k::Integer=0) = with_diagonal_of!(A, triu(A, k), k > 1)
tril!(A::SymTridiagonal, k::Integer=0) = with_diagonal_of!(A, tril(A, k), k < -1)

# The result is no longer symmetric, so `A` takes only what both sides agree on.
function with_diagonal_of!(A, result, is_cleared)
    assign!(A.dv, result.d)
    is_cleared && fill!(A.ev, zero(eltype(A)))
    return Tridiagonal(result.dl, A.dv, result.du)
end

# A square matrix that is known to fit the structure.
restructured(X, ::Nothing) = X
restructured(X, shape::AbstractTriangular) = same_triangle(X, shape)
restructured(X, shape::Banded) = shaped_like((i, j) -> at(X, i, j), shape, size(X, 1))

Base.permutedims(A::Banded{<:Number}) = transpose(A)

function Base.reverse(A::Structured; dims=:)
    dims isa Colon || return reverse(dense(A); dims)
    A isa Mirrored && return same_symmetry(reverse(A.data), A, !A.is_upper)
    n = size(A, 1)
    return shaped_like((i, j) -> at(A, n + 1 - i, n + 1 - j), transpose(A), n)
end
