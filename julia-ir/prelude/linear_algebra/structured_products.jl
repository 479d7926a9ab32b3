# Products and quotients of triangular and banded matrices.
#
# The zeros that a type implies take no part, so they never meet an Inf or a NaN.

may_be_nonzero(A, i, j) = true
may_be_nonzero(A::AbstractTriangular, i, j) = A isa Lower ? i >= j : i <= j
may_be_nonzero(A::Diagonal, i, j) = i == j
may_be_nonzero(A::Bidiagonal, i, j) = (i == j) | (j - i == ifelse(A.is_upper, 1, -1))
may_be_nonzero(A::Union{Tridiagonal,SymTridiagonal}, i, j) = abs(i - j) <= 1

Base.unchecked_product(A::Patterned, B) = patterned_product(A, B)
Base.unchecked_product(A, B::Patterned) = patterned_product(A, B)
Base.unchecked_product(A::Patterned, B::Patterned) = patterned_product(A, B)

Base.product_of_blocks(D::Diagonal, B) = D.diag .* as_columns(B)
Base.product_of_blocks(A, D::Diagonal) = as_columns(A) .* permutedims(D.diag)
Base.product_of_blocks(D::Diagonal, E::Diagonal) = dense(D * E)

function patterned_product(A, B)
    A isa Banded || B isa Banded || return triangular_product(A, B)
    return tabulate(banded_entries(A, B), (size(A, 1), size(B, 2)))
end

# The function from a position to that element of `A * B`, where one factor is banded.
function banded_entries(A, B)
    left, right = A isa Banded ? A : as_columns(A), B isa Banded ? B : as_columns(B)
    none = zero(product_type(A, B))
    by_left(x, k, j) = may_be_nonzero(B, k, j) ? x * at(right, k, j) : none
    by_right(i, k, y) = may_be_nonzero(A, i, k) ? at(left, i, k) * y : none
    A isa Diagonal && return (i, j) -> oftype(none, by_left(at(A.diag, i), i, j))
    B isa Diagonal && return (i, j) -> oftype(none, by_right(i, j, at(B.diag, j)))
    n = size(A, 2)
    A isa Banded && return function (i, j)
        before = (i > 1) & has_band(A, -1) ? by_left(below(A, i - 1), i - 1, j) : none
        after = (i < n) & has_band(A, 1) ? by_left(above(A, i), i + 1, j) : none
        return before + by_left(on_diagonal(A, i), i, j) + after
    end
    return function (i, j)
        before = (j > 1) & has_band(B, 1) ? by_right(i, j - 1, above(B, j - 1)) : none
        after = (j < n) & has_band(B, -1) ? by_right(i, j + 1, below(B, j)) : none
        return before + by_right(i, j, on_diagonal(B, j)) + after
    end
end

has_band(A, k) = may_be_nonzero(A, 0, k)

# A dense product of the finite elements. The terms of any others are added one by one.
function triangular_product(A, B)
    left, right = as_columns(A), as_columns(B)
    T = product_type(A, B)
    is_float_type(T) || return unchecked_product(left, right)
    product = unchecked_product(finite_or_zero.(left), finite_or_zero.(right))
    all(isfinite, left) & all(isfinite, right) && return product
    X, Y = Core.detach(left), Core.detach(right)
    rest = tabulate(size(product)) do i, j
        total = zero(T)
        for k in 1:size(X, 2)
            x, y = at(X, i, k), at(Y, k, j)
            counts = may_be_nonzero(A, i, k) & may_be_nonzero(B, k, j) & !(isfinite(x) & isfinite(y))
            total += ifelse(counts, convert(T, x * y), zero(T))
        end
        total
    end
    return product .+ rest
end

# The structure of a product or a quotient of the two, or `nothing` if it has none.
function product_shape(A, B)
    A isa Diagonal && return unconstrained(B)
    B isa Diagonal && return unconstrained(A)
    A isa Bidiagonal && B isa AbstractTriangular && return triangle_with(B, A)
    B isa Bidiagonal && A isa AbstractTriangular && return triangle_with(A, B)
    A isa Upper && B isa Upper || A isa Lower && B isa Lower || return nothing
    return B isa UnitTriangular ? A : B
end

triangle_with(A, B::Bidiagonal) = B.is_upper == (A isa Upper) ? unconstrained(A) : nothing
triangle_of(X, B::Bidiagonal) = triangular(X, !B.is_upper, false)

function Base.:*(A::Patterned, B::Patterned)
    check_factors(A, B)
    shape = product_shape(A, B)
    (has_blocks(A) || has_blocks(B)) && return restructured(multiply(A, B), shape)
    shape isa Banded && return shaped_like(banded_entries(A, B), shape, size(A, 1))
    return restructured(wrap_like(unchecked_product(A, B), backing(A), backing(B)), shape)
end

Base.:*(D::Diagonal, E::Diagonal) = (check_factors(D, E); Diagonal(D.diag .* E.diag))
Base.:*(D::Diagonal, row::RowVector) = as_row(multiply(D, row), row)
Base.:^(A::AbstractTriangular, p::Integer) =
    p < 0 && !(eltype(A) <: Integer) ? repeated_product(inv(A), -p) : repeated_product(A, p)

function repeated_product(A, p)
    factor = same_triangle(dense(product_type(A, A), A), A)
    return same_triangle(wrap_like(power_by_squaring(factor, p).data, backing(A)), A)
end

function Base.:\(A::Patterned, B::Patterned)
    A isa Diagonal && return divided((i, j) -> at(A.diag, i) \ at(B, i, j), B, A)
    X = solve_system(A, B)
    B isa Diagonal || return restructured(X, product_shape(A, B))
    return A isa Bidiagonal ? triangle_of(X, A) : X
end

function Base.:/(A::Patterned, B::Patterned)
    B isa Diagonal && return divided((i, j) -> at(A, i, j) / at(B.diag, j), A, B)
    X = solve_from_right(A, B)
    A isa Diagonal || return restructured(X, product_shape(A, B))
    return B isa Bidiagonal ? triangle_of(X, B) : X
end

function divided(entry, A, D::Diagonal)
    check_factors(D, A)
    check_nonsingular(D)
    return shaped_like(entry, unconstrained(A), size(A, 1))
end

Base.inv(A::Bidiagonal) = triangle_of(A \ identity_matrix(eltype(A), size(A, 1)), A)

# Scaling in place would have to change the zeros too, unless the factor is finite.
function check_scalable(A, x)
    iszero(zero(eltype(A)) * x) || size(A, 1) <= (A isa Union{Diagonal,Bidiagonal} ? 1 : 2) ||
        argument_error("a factor of ", x, " would change the zeros of a ", typeof(A))
end

lmul!(x::Number, A::Banded) = (check_scalable(A, x); assign_exactly!(A, x * A))
rmul!(A::Banded, x::Number) = (check_scalable(A, x); assign_exactly!(A, A * x))

# Inner products.

dot(D::Diagonal, E::Diagonal) = dot(D.diag, E.diag)
dot(D::Diagonal, A::AbstractMatrix) = (check_same_size(D, A); dot(D.diag, main_diagonal(A)))
dot(A::AbstractMatrix, D::Diagonal) = conj(dot(D, A))
dot(A::Hermitian{<:Number}, B::Hermitian{<:Number}) =
    (check_same_size(A, B); real(dot(dense(A), dense(B))))
dot(x::AbstractVector, A::Union{Banded,SelfAdjoint}, y::AbstractVector) = dot(x, A * y)

# Kronecker products.

function kronecker_entries(A, B)
    rows, columns = size(B)
    return function (i, j)
        (down, p), (across, q) = divrem(i - 1, rows) .+ 1, divrem(j - 1, columns) .+ 1
        x = at(A, down, across) * at(B, p, q)
        is_zero = A isa Diagonal && down != across || B isa Diagonal && p != q
        return ifelse(is_zero, zero(x), x)
    end
end

kronecker(A, B) = tabulate(kronecker_entries(A, B), size(A) .* size(B))

Base.kron(D::Diagonal, B::AbstractMatrix) = kronecker(D, B)
Base.kron(A::AbstractMatrix, D::Diagonal) = kronecker(A, D)
Base.kron(D::Diagonal, E::Diagonal) = Diagonal(kron(D.diag, E.diag))
Base.kron(D::Diagonal, B::Union{Bidiagonal,Tridiagonal,SymTridiagonal}) =
    shaped_like(kronecker_entries(D, B), B, size(D, 1) * size(B, 1))
Base.kron(A::UpperTriangular, B::UpperTriangular) = triangular_kronecker(A, B)
Base.kron(A::LowerTriangular, B::LowerTriangular) = triangular_kronecker(A, B)
Base.kron(A::Symmetric, B::Symmetric) = map_stored(kron, A, B)
Base.kron(A::Hermitian, B::Hermitian) = map_stored(kron, A, B)

function triangular_kronecker(A, B)
    entry, n = kronecker_entries(A, B), size(B, 1)
    kept(i, j) = (x = entry(i, j); may_be_nonzero(B, mod1(i, n), mod1(j, n)) ? x : zero(x))
    return shaped_like(kept, A, size(A, 1) * n)
end
