# Matrix products.

product_type(A, B) = typeof(zero(eltype(A)) * zero(eltype(B)) + zero(eltype(A)) * zero(eltype(B)))

# Products of the matrices in the first two dimensions, for each index of the others.
matrix_product(A::Array{T}, B::Array{T}) where {T<:Primitive} = Core.matrix_product(A, B)

function matrix_product(A::Array, B::Array)
    return tabulate((size(A, 1), tail(size(B))...)) do i, j, batch...
        terms = Generator(k -> at(A, i, k, batch...) * at(B, k, j, batch...), axes(A, 2))
        foldl(+, terms; init=zero(product_type(A, B)))
    end
end

function check_factors(A, B)
    size(A, 2) == size(B, 1) || dimension_mismatch(
        "factors of the sizes ", size(A), " and ", size(B), " do not fit: a product needs ",
        size(A, 2), " and ", size(B, 1), " to be equal")
end

function multiply(A, B)
    check_factors(A, B)
    return has_blocks(A) || has_blocks(B) ? product_of_blocks(A, B) : unchecked_product(A, B)
end

# Whether its elements have no zero that their type would tell, as matrices have not.
has_blocks(A) = !(eltype(A) <: MaybeNumber) && !applicable(zero, eltype(A))
zero_like(A, i, j) = has_blocks(A) ? zero(at(A, i, j)) : zero(eltype(A))

function product_of_blocks(A, B)
    left, right = as_columns(A), as_columns(B)
    return tabulate((size(A, 1), size(B, 2))) do i, j
        mapfoldl(k -> at(left, i, k) * at(right, k, j), +, axes(left, 2))
    end
end

# Always a `Matrix`. Structured matrices extend it.
function unchecked_product(A, B)
    (may_be_missing(eltype(A)) || may_be_missing(eltype(B))) && return product_with_missing(A, B)
    (has_mixed_numbers(A) || has_mixed_numbers(B)) && return unchecked_product(narrowed(A), narrowed(B))
    T = product_type(A, B)
    as_matrix(X) = Core.reshape(T <: Number ? dense(T, X) : dense(X), (size(X, 1), size(X, 2)))
    product = matrix_product(as_matrix(A), as_matrix(B))
    is_open = T <: Rational && (eltype(A) === Rational || eltype(B) === Rational)
    return is_open ? declared(Rational, product) : product
end

# On the host, turning the matrix would take longer than the product.
function unchecked_product(A::Turned{T,Matrix{T}}, x::Vector{T}) where {T<:Union{Float32,Float64}}
    Core.is_host() || return matrix_product(dense(A), Core.reshape(x, (length(x), 1)))
    return Core.reshape(matrix_product(Core.reshape(x, (1, length(x))), A.parent), (size(A, 1), 1))
end

# A `false` skips its term, even an infinite one.
function unchecked_product(mask::Matrix{Bool}, x::Vector{<:AbstractFloat})
    return sum(tabulate((i, k) -> at(mask, i, k) * at(x, k), size(mask)); dims=2)
end

finite_or_zero(x) = ifelse(isfinite(x), x, zero(x))

# `x * factor`, where a factor of zero discards even a NaN. It then gives `-0.0`, which changes no
# sum, and keeps its slope.
function weighted(x::Number, factor::Number)
    product = x * factor
    none = zero(product)
    product isa Union{Integer,Rational} && return product
    (factor isa Integer || Core.is_constant(factor)) && return iszero(factor) ? -none : product
    return ifelse(iszero(factor), -(none - finite_or_zero(x) * factor), product)
end

weighted(x, factor) = weighted.(x, factor)

# The array that a structured matrix or a factorisation keeps its elements in.
backing(A) = A

# A multiple of the identity, of any size, with the factor in its field `λ`.
abstract type ScaledIdentity end

product_like(C, A, B) = wrap_like(similar_with(C, B), backing(A), backing(B))

*(A::AbstractVecOrMat, B::AbstractMatrix) = product_like(multiply(A, B), A, B)
*(A::AbstractMatrix, x::AbstractVector) = product_like(vec(multiply(A, x)), A, x)
*(column::AbstractVector{<:Number}, row::RowVector) = column .* row
*(row::RowVector, x::AbstractVector) = nth(multiply(row, x), 1)
*(row::RowVector, column::Turned{<:Any,<:RowVector}) = nth(multiply(row, column), 1)

# A number beside two such factors scales their product, as in `mul!`.
const DenseFactor = Union{StridedMatrix{<:Number},Turned{T,<:StridedMatrix} where {T}}

*(α::Number, A::DenseFactor, B::Union{DenseFactor,StridedVector{<:Number}}) = *(A, B, α)
*(A::DenseFactor, B::Union{DenseFactor,StridedVector{<:Number}}, α::Number) =
    map(x -> (y = weighted(x, α); zero(y) + y), A * B)

function *(row::RowVector, B::AbstractMatrix)
    column = vec(dense(turn(row)(multiply(row, B))))
    return turn(row)(wrap_like(column, row.parent, backing(B)))
end

# A row vector stays one under arithmetic and `map`, though not under a dotted call.
function map_rows(f, row, rows...)
    t = turn(row)
    all_of(other -> turn(other) === t, rows) || return map(f, map(dense, (row, rows...))...)
    return t(map((xs...) -> t(f(map(t, xs)...)), map(t, (row, rows...))...))
end

function map(f, row::RowVector, rows::RowVector...)
    gives_numbers = Core.result_type(k -> f(map(r -> nth(r, k), (row, rows...))...), 1) <: Number
    return gives_numbers ? map_rows(f, row, rows...) : map(f, map(dense, (row, rows...))...)
end

+(a::RowVector, b::RowVector) = (check_same_size(a, b); map_rows(+, a, b))
-(a::RowVector, b::RowVector) = (check_same_size(a, b); map_rows(-, a, b))
-(row::RowVector) = map_rows(-, row)
*(x::Number, row::RowVector) = map_rows(Fix1(*, x), row)
*(row::RowVector, x::Number) = map_rows(Fix2(*, x), row)
/(row::RowVector, x::Number) = map_rows(Fix2(/, x), row)
\(x::Number, row::RowVector) = row / x
real(row::RowVector) = eltype(row) <: Real ? row : map_rows(real, row)
imag(row::RowVector) = map_rows(imag, row)
conj(A::Turned) = eltype(A) <: Real ? A : A isa Adjoint ? transpose(A.parent) : adjoint(A.parent)
zero(row::RowVector) = map_rows(zero, row)
float(row::RowVector) = is_float_type(eltype(row)) ? row : map_rows(float, row)
getindex(row::RowVector, ::Colon, columns::Union{Colon,AbstractVector{Int}}) =
    turn(row)(row.parent[columns])

# So it does beside numbers, in `hcat` and in a call of `broadcast` that is spelled out.
const RowOrNumber = Union{Number,RowVector}

function as_row(result, parts...)
    turns = fold_tuple((found, x) -> x isa Number ? found : (found..., turn(x)), (), parts)
    t = turns[1]
    all_of(other -> other === t, turns) && eltype(result) <: Number || return result
    return t(t.(vec(result)))
end

hcat(row::RowVector, x::Number, parts::RowOrNumber...) = joined_row(row, x, parts...)
hcat(x::Number, row::RowVector, parts::RowOrNumber...) = joined_row(x, row, parts...)
joined_row(parts...) = as_row(cat_along(Val(2), parts...), parts...)

broadcast(f, row::RowVector, parts::RowOrNumber...) = broadcast_row(f, row, parts...)
broadcast(f, x::Number, row::RowVector, parts::RowOrNumber...) = broadcast_row(f, x, row, parts...)
broadcast_row(f, parts...) = as_row(materialize(broadcasted(f, parts...)), parts...)

function checksquare(A)
    size(A, 1) == size(A, 2) || dimension_mismatch("expected a square, but the size is ", size(A))
    return size(A, 1)
end

checksquare(A, others...) = vect(map(checksquare, (A, others...))...)

one(A::AbstractMatrix{T}) where {T} = product_like(identity_matrix(T, checksquare(A)), A, A)
isone(A::AbstractMatrix) = size(A, 1) == size(A, 2) &&
    all(tabulate((i, j) -> i == j ? isone(at(A, i, j)) : iszero(at(A, i, j)), size(A)))

function ^(A::AbstractMatrix, p::Integer)
    checksquare(A)
    is_inverted = !(eltype(A) <: Integer) && p < 0
    power = is_inverted ? power_by_squaring(dense(inv(A)), -p) : power_by_squaring(dense(A), p)
    return wrap_like(power, backing(A))
end

muladd(A::AbstractMatrix, B::AbstractVecOrMat, C::Union{Number,AbstractArray}) = added(A * B, C)
muladd(column::AbstractVector, row::RowVector, C::Union{Number,AbstractArray}) =
    added(column * row, C)

# The addend is broadcast, but may not enlarge the product.
function added(product, addend)
    all_of(d -> size(addend, d) <= size(product, d), ntuple(identity, ndims(addend))) ||
        dimension_mismatch("an addend of size ", size(addend),
            " does not fit into a product of size ", size(product))
    total = product .+ addend
    return product isa RowVector && ndims(total) == 2 ?
        turn(product)(turn(product).(vec(total))) : total
end
