# Functions of static arrays that keep their results static.

Base.cumsum(A::StaticArray; keywords...) = static_like(cumsum(dense(A); keywords...), A)
Base.cumprod(A::StaticArray; keywords...) = static_like(cumprod(dense(A); keywords...), A)
Base.circshift(v::StaticVector, shift::Integer) = static_like(circshift(dense(v), shift), v)
Base.permutedims(A::StaticMatrix) = static_like(permutedims(dense(A)), A)
Base.reduce_along(f, op, A::StaticArray, dims, init) =
    static_like(reduce_lanes(f, op, dense(A), reduced_dimensions(A, dims), init), A)

Base.draw(sample, rng::AbstractRNG, A::Type{<:StaticArray}) =
    A(draw(sample, rng, eltype_or_float(A), size(A)))

function Base.draw(sample, rng::AbstractRNG, A::Type{<:StaticArray}, sizes::Tuple)
    numbers = draw(sample, rng, eltype_or_float(A), (length(A), sizes...))
    element(position...) = A(tabulate(k -> at(numbers, k, position...), (length(A),)))
    return tabulate(element, checked_sizes(sizes))
end

Base.draw(sample, rng::AbstractRNG, A::Type{<:StaticArray}, size::Integer, sizes::Integer...) =
    draw(sample, rng, A, (size, sizes...))

function (::Type{A})(J::ScaledIdentity) where {A<:StaticArray}
    return A(tabulate((i, j) -> ifelse(i == j, J.λ, zero(J.λ)), size(A)))
end

# Up to three rows, cofactors take the place of elimination. As in StaticArrays, a singular matrix
# of that size gives infinities or NaN, and no exception.

is_small_square(A) = Core.is_constant(size(A)) && size(A, 1) == size(A, 2) && 1 <= size(A, 1) <= 3

function cofactor(A, i, j)
    n = size(A, 1)
    n == 1 && return one(eltype(A))
    n == 2 && return i == j ? at(A, 3 - i, 3 - j) : -at(A, 3 - i, 3 - j)
    beyond(down, across) = at(A, mod1(i + down, 3), mod1(j + across, 3))
    return beyond(1, 1) * beyond(2, 2) - beyond(1, 2) * beyond(2, 1)
end

expansion(A) = +(ntuple(i -> at(A, i, 1) * cofactor(A, i, 1), size(A, 1))...)

function adjugate(A)
    n = size(A, 1)
    return reshape(vect(ntuple(k -> cofactor(A, fld1(k, n), mod1(k, n)), n * n)...), n, n)
end

Base.determinant(A::StaticMatrix) =
    is_small_square(A) ? expansion(in_field(A)) : determinant(dense(A))

function Base.inv(A::StaticMatrix)
    B = in_field(A)
    return static_like(is_small_square(A) ? adjugate(B) ./ expansion(B) : inv(B), A)
end

function Base.left_divide(A::StaticMatrix, B)
    is_small_square(A) || return left_divide(dense(A), B)
    return (adjugate(in_field(A)) * B) ./ expansion(in_field(A))
end
