# LAPACK's iterative methods: eigenvalues, singular values and Schur forms.

leading_values(values, count) = tabulate(k -> at(values, k), (count,))

# The eigenvalues of a Hermitian matrix at the places `wanted`, and their vectors or `nothing`.
function lapack_hermitian(A, is_upper, wanted, has_vectors)
    T, n = eltype(A), size(A, 1)
    sizes, letters = (n, n, first(wanted), last(wanted)), (triangle_letter(is_upper),)
    name = T <: Real ? (has_vectors ? :syevr : :syevr_values) : (has_vectors ? :heevr : :heevr_values)
    room = (zeros(real(T), n), (has_vectors ? (zeros(T, n, length(wanted)),) : ())...)
    results = lapack(name, T, sizes, letters, (A, room...))
    check_converged(results[end])
    return leading_values(results[2], length(wanted)), has_vectors ? results[3] : nothing
end

# Likewise, from the diagonal and from what lies beside it, filled up to the same length.
function lapack_tridiagonal(diagonal, side, wanted, has_vectors)
    T, n = eltype(diagonal), length(diagonal)
    if !has_vectors && length(wanted) == n
        values, _, info = lapack(:sterf, T, (n, n), (), (diagonal, side))
        check_converged(info)
        return leading_values(values, length(wanted)), nothing
    end
    room = (zeros(T, n), (has_vectors ? (zeros(T, n, length(wanted)),) : ())...)
    sizes = (n, n, first(wanted), last(wanted))
    results = lapack(has_vectors ? :stegr : :stegr_values, T, sizes, (), (diagonal, side, room...))
    check_converged(results[end])
    return leading_values(results[3], length(wanted)), has_vectors ? results[4] : nothing
end

# A real routine gives the real and the imaginary parts of its values apart.
room_for_values(T, n) = T <: Real ? (zeros(T, n), zeros(T, n)) : (zeros(T, n),)
joined_values(parts...) = length(parts) == 1 ? parts[1] : complex.(parts...)

# It gives those of the vectors of a conjugate pair in neighbouring columns.
function joined_vectors(values, V)
    eltype(V) <: Real || return V
    return tabulate(size(V)) do i, j
        side = Int(imag(at(values, j)) > 0) - Int(imag(at(values, j)) < 0)
        own, other = at(V, i, j), at(V, i, j + side)
        side == 0 ? Complex(own, zero(own)) : side > 0 ? Complex(own, other) : Complex(other, -own)
    end
end

# The eigenvalues of any square matrix, and their vectors or `nothing`. Both are complex.
function lapack_general(A, balancing, has_vectors)
    T, n = eltype(A), size(A, 1)
    parts = room_for_values(T, n)
    room = (A, parts..., (has_vectors ? (zero(A),) : ())...)
    results = lapack(has_vectors ? :geevx : :geevx_values, T, (n, n), (balancing,), room)
    check_converged(results[end])
    values = joined_values(ntuple(k -> results[1+k], length(parts))...)
    return values, has_vectors ? joined_vectors(values, results[end-1]) : nothing
end

# `A == Z * T * Z'`. A real `T` has a 2×2 block on its diagonal for each conjugate pair of `values`.
function lapack_schur(A)
    n = size(A, 1)
    results = lapack(:gees, eltype(A), (n, n), (), (A, room_for_values(eltype(A), n)..., zero(A)))
    check_converged(results[end])
    return (; T=results[1], Z=results[end-1], values=joined_values(front(front(tail(results)))...))
end

# Rotates each block of a real form into a complex triangle.
function triangular_form((; T, Z, values))
    eltype(T) <: Real || return (; T, Z, values)
    side(k) = Int(imag(at(values, k)) > 0) - Int(imag(at(values, k)) < 0)
    # A block is `[a b; c a]`, and `[b, im * imag(λ)]` is an eigenvector of it.
    weights = tabulate(size(values)) do k
        start = min(k, k + side(k))
        b, height = side(k) == 0 ? one(eltype(T)) : at(T, start, start + 1), imag(at(values, start))
        Complex(b, height) / hypot(b, height)
    end
    rotated(B) = tabulate(size(B)) do i, j
        real(at(weights, j)) * at(B, i, j) + im * (imag(at(weights, j)) * at(B, i, j + side(j)))
    end
    turned = rotated(conjugate_transpose(rotated(conjugate_transpose(T))))
    entry(i, j) = i == j ? at(values, i) : i < j ? at(turned, i, j) : zero(eltype(values))
    return (; T=tabulate(entry, size(T)), Z=rotated(Z), values)
end

# `U`, `S` and `Vt`.
function lapack_svd(A, is_full)
    T, (rows, columns), k = eltype(A), size(A), shorter_side(A)
    # The routine leaves an empty matrix alone.
    U, Vt = identity_matrix(T, rows, is_full ? rows : k), identity_matrix(T, is_full ? columns : k, columns)
    room = (A, zeros(real(T), k), U, Vt)
    _, S, left, right, info = is_full ? lapack(:gesdd_full, T, size(A), (), room) :
                              lapack(:gesdd, T, size(A), (), room)
    check_converged(info)
    return left, S, right
end

function lapack_singular_values(A)
    room = (A, zeros(real(eltype(A)), shorter_side(A)))
    _, values, info = lapack(:gesdd_values, eltype(A), size(A), (), room)
    check_converged(info)
    return values
end
