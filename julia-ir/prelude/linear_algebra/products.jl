# Inner products, and arithmetic in place.

dot(x::Number, y::Number) = conj(x) * y
const ⋅ = dot

# A zero in `y` skips its column, or in `x` its row where the rows are what is stored.
function dot(x::AbstractVector, A::AbstractMatrix, y::AbstractVector)
    A isa RowVector && return dot(x, dense(A), y)
    all_of(v -> eltype(v) <: Number, (x, A, y)) || return dot(x, A * y)
    A isa Union{Adjoint,Transpose{<:Real}} && return conj(dot(y, A', x))
    check_factors(A, y)
    return sum_from_zero(weighted.(conj.(A' * x), y))
end

sum_from_zero(terms) = reduce(+, terms; init=zero(eltype(terms)) + zero(eltype(terms)))

function check_same_length(x, y)
    length(x) == length(y) ||
        dimension_mismatch("expected equal lengths, not ", length(x), " and ", length(y))
end

function dot(x::AbstractArray, y::AbstractArray)
    check_same_length(x, y)
    left, right = vec(dense(x)), vec(dense(y))
    return sum_from_zero(tabulate(k -> dot(at(left, k), at(right, k)), size(left)))
end

dot(x, y) = dot(collect(x), collect(y))
dot(x, A, y) = dot(x, A * y)
dot(x::Vector, from::AbstractRange, y::Vector, to::AbstractRange) =
    (check_same_length(from, to); dot(x[from], y[to]))

function cross(a::AbstractVector, b::AbstractVector)
    (length(a) == 3) & (length(b) == 3) ||
        dimension_mismatch("`cross` needs 3 elements each, not ", length(a), " and ", length(b))
    minor(i, j) = at(a, i) * at(b, j) - at(a, j) * at(b, i)
    return wrap_like(vect(minor(2, 3), minor(3, 1), minor(1, 2)), a, b)
end
const × = cross

whole_storage(A) = A isa Union{Turned,Mirrored} ? whole_storage(parent(A)) : A

# Julia throws this or, for some sizes and types, reads what it has already overwritten.
function check_unaliased(C, A, B)
    output, left, right = whole_storage(C), whole_storage(A), whole_storage(B)
    all_of(X -> X isa Union{Array,SubArray}, (output, left, right)) || return nothing
    is_output(X) =
        X isa Array && output isa Array ? might_alias(X, output) : is_same_array(X, output)
    (is_output(left) | is_output(right)) & !isempty(C) &&
        argument_error("`mul!` cannot write a product over one of its factors")
    return nothing
end

is_scaling(A, B) = A isa Union{Number,ScaledIdentity} || B isa Union{Number,ScaledIdentity}

# Scaling asks only for a destination with as many elements.
function product_for(C, A, B)
    check_unaliased(C, A, B)
    product = A isa RowVector && B isa AbstractVector ? multiply(A, B) : A * B
    is_scaling(A, B) && !(product isa Structured) || return (check_same_size(C, product); product)
    check_same_length(C, product)
    return Core.reshape(dense(product), size(C))
end

mul!(C::AbstractArray, A, B) = is_scaling(A, A) && is_scaling(B, B) ? mul!(C, A, B, true, false) :
                               assign_exactly!(C, product_for(C, A, B))

function mul!(C::AbstractArray, A, B, α::Number, β::Number)
    # Only a product of two arrays is skipped when `α` is zero.
    blend(x, y) = is_scaling(A, B) ? x * α + weighted(y, β) : blended(x, α, y, β)
    return assign_exactly!(C, blend.(product_for(C, A, B), C))
end

# `x * α + y * β`, without the terms whose factor is zero.
function blended(x, α, y, β)
    total = weighted(x, α) + weighted(y, β)
    return iszero(α) & iszero(β) ? zero(total) + total : total
end

lmul!(A, B::AbstractArray) = assign_exactly!(B, A * B)
rmul!(A::AbstractArray, B) = assign_exactly!(A, A * B)
ldiv!(Y::AbstractArray, A, B::AbstractArray) = assign_exactly!(Y, A \ B)
rdiv!(A::AbstractArray, B) = assign_exactly!(A, A / B)

function ldiv!(A, B::AbstractArray)
    A isa Array && return no_method(ldiv!, A, B)
    return assign_exactly!(B, A \ B)
end

function axpby!(α, x::AbstractArray, β, y::AbstractArray)
    # BLAS discards either term. Julia's own loop only returns early if `y` would not change.
    is_blas = eltype(x) === eltype(y) <: BlasFloat && x isa StridedArray && y isa StridedArray
    blend(a, b) = is_blas || iszero(α) & isone(β) ? blended(a, α, b, β) : a * α + b * β
    check_same_length(x, y)
    assign!(y, blend.(reshaped(dense(x), size(y)), y))
    return y
end

axpy!(α, x::AbstractArray, y::AbstractArray) = axpby!(α, x, true, y)

function axpy!(α, x::AbstractArray, from::AbstractArray, y::AbstractArray, to::AbstractArray)
    check_same_length(from, to)
    checkbounds(x, from)
    checkbounds(y, to)
    for (i, j) in zip(from, to)
        y[j] += α * x[i]
    end
    return y
end

function rotate!(x::AbstractVector, y::AbstractVector, c, s)
    check_same_size(x, y)
    first, second = c .* x .+ s .* y, c .* y .- conj(s) .* x
    return assign_exactly!(x, first), assign_exactly!(y, second)
end

function reflect!(x::AbstractVector, y::AbstractVector, c, s)
    check_same_size(x, y)
    first, second = c .* x .+ s .* y, conj(s) .* x .- c .* y
    return assign_exactly!(x, first), assign_exactly!(y, second)
end

transpose!(destination, A) = turned_into(transpose, destination, A)
adjoint!(destination, A) = turned_into(adjoint, destination, A)

function turned_into(f, destination, A)
    values = collect(f(A))
    ndims(A) == ndims(destination) == 2 && might_alias(destination, A) ||
        return assign_exactly!(destination, values)
    check_same_size(destination, values)
    # In order, since later reads see the earlier writes.
    for j in axes(A, 2), i in axes(A, 1)
        set_at!(destination, f(at(A, i, j)), j, i)
    end
    return destination
end
