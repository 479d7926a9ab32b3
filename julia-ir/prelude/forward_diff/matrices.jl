# Whole arrays of dual numbers. Their values and slopes are taken apart, so that the kernels for
# floats do the work, and all the lanes of a gradient share one factorisation.

values_in(A) = map(value, A)
slopes_in(A) = ntuple(k -> map(x -> slopes_of(x)[k], A), npartials(eltype(A)))

duals_like(A, values::Array, slopes) = tabulate(size(values)) do position...
    dual(tagtype(eltype(A)), at(values, position...), map(S -> at(S, position...), slopes))
end

# For an `f` that is linear.
each_array(f, A) = duals_like(A, f(values_in(A)), map(f, slopes_in(A)))

Base.kernel(op::Addition, ::Type{Dual{T,V,N}}) where {T,V,N} = kernel(op, V)
Base.run_kernel(op, A::Array{<:Dual}, is_reduced) =
    each_array(B -> run_kernel(op, B, is_reduced), A)

function Base.matrix_product(A::Array{D}, B::Array{D}) where {D<:Dual}
    X, Y = values_in(A), values_in(B)
    along(dX, dY) = matrix_product(dX, Y) .+ matrix_product(X, dY)
    return duals_like(A, matrix_product(X, Y), map(along, slopes_in(A), slopes_in(B)))
end

Base.solve_square(A::Matrix{<:Dual}, B::Matrix) = solve_duals(A, B)
Base.solve_square(A::Matrix{<:Dual}, B::Matrix{<:Dual}) = solve_duals(A, B)
Base.solve_square(A::Matrix{<:Real}, B::Matrix{<:Dual}) = each_array(C -> solve_square(A, C), B)

function solve_duals(given, sides)
    D = field_type(eltype(given), eltype(sides))
    D <: Dual || return solve_square(dense(D, given), dense(D, sides))
    A, B = dense(D, given), dense(D, sides)
    M = values_in(A)
    X = solve_square(M, values_in(B))
    along(dM, dB) = solve_square(M, dB .- dM * X)
    return duals_like(A, X, map(along, slopes_in(A), slopes_in(B)))
end

function Base.invert_square(A::Matrix{<:Dual})
    X = invert_square(values_in(A))
    return duals_like(A, X, map(dA -> -(X * dA * X), slopes_in(A)))
end

Base.pivot_weight(x::Dual) = abs(innermost_value(x))

function Base.determinant_value(A::Matrix{D}) where {D<:Dual}
    M = values_in(in_field(A))
    d = determinant_value(M)
    is_regular = isfinite(d) & !iszero(innermost_value(d))
    C = is_regular ? conjugate_transpose(invert_square(M)) .* d : cofactors(M)
    return dual(tagtype(D), d, map(dA -> sum_from_zero(C .* dA), slopes_in(A)))
end

cofactors(M) = tabulate(size(M)) do row, column
    entry(i, j) = j == column ? eltype(M)(i == row) : at(M, i, j)
    determinant_value(tabulate(entry, size(M)))
end

# `dU = Φ(U' \ dA / U) * U`, where `Φ` takes the upper triangle and halves its diagonal.
function LinearAlgebra.upper_factor(A::Matrix{<:Dual})
    U = triu(upper_factor(values_in(A)))
    under_adjoint(B) = substitute(conjugate_transpose(U), B, true, false)
    function along(dA)
        S = under_adjoint(conjugate_transpose(under_adjoint(dense(Symmetric(dA)))))
        return tabulate((i, j) -> at(S, i, j) * ((i < j) + (i <= j)) / 2, size(S)) * U
    end
    return duals_like(A, U, map(along, slopes_in(A)))
end

# The slope at zero is zero.
function Base.euclidean_norm(A::Array{D}) where {D<:Dual}
    X = values_in(A)
    r = euclidean_norm(X)
    unit = X ./ ifelse(iszero(innermost_value(r)), one(r), r)
    return dual(tagtype(D), r, map(dX -> sum_from_zero(unit .* dX), slopes_in(A)))
end

Base.euclidean_norm(A::Array{<:Complex{<:Dual}}) = euclidean_norm([vec(real(A)); vec(imag(A))])

# Spectra of symmetric matrices, whose eigenvalues must differ for the vectors to have slopes.

function eigen_of_duals(given)
    A = dense(given)
    λ, Q = eigen(Symmetric(values_in(A)))
    turned = map(dA -> Q' * dA * Q, slopes_in(A))
    rotation(S) = tabulate(size(S)) do i, j
        i == j ? zero(eltype(S)) : at(S, i, j) / (at(λ, j) - at(λ, i))
    end
    vectors = duals_like(A, Q, map(S -> Q * rotation(S), turned))
    return Eigen(duals_like(A, λ, map(main_diagonal, turned)), vectors)
end

const SymmetricDuals = Union{Symmetric{<:Dual},Hermitian{<:Dual},SymTridiagonal{<:Dual}}

LinearAlgebra.eigen(A::SymmetricDuals) = eigen_of_duals(A)
LinearAlgebra.eigvals(A::SymmetricDuals) = eigen_of_duals(A).values
